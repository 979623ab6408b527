"""Runs a frozen suite many times on an app with random latency, polling, toasts and a debounce, while every core is busy."""

import argparse
import contextlib
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.harness import scenarios_in, table
from benchmarks.stress import busy_cores
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS, serve

NOISY = Path(__file__).with_name("noisy")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--already-busy", action="store_true", help="start no processes to keep the cores busy")
    options, scenarios = parser.parse_args(), scenarios_in(NOISY / "contacts.feature")
    tallies = {each.written.name: Counter() for each in scenarios}
    with tempfile.TemporaryDirectory() as folder, serve(NOISY) as site:

        def run(frozen):
            settings = Settings(root=Path(folder), app=site.url, reset="true", frozen=frozen, browser_arg=BROWSER_ARGS)
            with Runner(settings) as runner:
                return runner.run(scenarios).results

        run(frozen=False)
        with contextlib.nullcontext() if options.already_busy else busy_cores():
            for _ in range(options.runs):
                for result in run(frozen=True):
                    written = result.scenario.written
                    tallies[written.name][result.status] += 1
                    if result.status != ("failed" if "@broken" in written.tags else "passed"):
                        print(f"{written.name}: {result.status}. {result.message}", flush=True)
    rows = [[name, ", ".join(f"{count} {status}" for status, count in each.items())] for name, each in tallies.items()]
    table(["Scenario", "Verdicts"], rows)


if __name__ == "__main__":
    main()
