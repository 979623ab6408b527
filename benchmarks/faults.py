"""Runs the faulty web app's planted faults under our translation and under the paper's."""

from benchmarks.harness import run, table
from tests.apps.server import BROWSER_ARGS, PAGES, serve
from tests.helpers import compiled


def passed_under_fault(site, paper):
    passed, total = [], 0
    for scenario in compiled(PAGES.with_name("faults.feature"), paper):
        for fault in (tag[1:] for tag in scenario.written.tags if tag != "@always"):
            site.faults, site.requests, total = {fault}, [], total + 1
            [result] = run(
                [scenario], site.url, timeout=1.5, max_actions=120 if paper else 400, browser_arg=BROWSER_ARGS
            )
            if result.status == "passed":
                passed.append(fault)
    return [f"{len(passed)} of {total}", ", ".join(passed)]


if __name__ == "__main__":
    with serve() as server:
        table(
            ["Translation", "Broken builds that pass", "Which"],
            [[name, *passed_under_fault(server, name == "paper")] for name in ("paper", "default")],
        )
