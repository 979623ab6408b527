"""Samples the memory of Python, Playwright's driver and the browser over one run of many scenarios. It needs Linux."""

import argparse
import contextlib
import os
import re
import tempfile
from pathlib import Path

from benchmarks.harness import scenarios_from, table
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS, serve

SAMPLES = 10
PAGE = """<title>Greeter</title><button id=greet>Greet</button><p id=said></p>
<script>greet.onclick = () => fetch("/slow?0").then(() => said.textContent = "Hello")</script>"""
SCENARIO = """
  Scenario: Guest {0} is greeted
    When I tap "Greet"
    Then I see "Hello" but not "Error {0}"
"""


def children_of(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def descendants_of(pid):
    return [each for child in children_of(pid) for each in (child, *descendants_of(child))]


def megabytes(pids):
    """Sum the proportional set sizes, which count shared pages once."""
    kilobytes = 0
    for pid in pids:
        with contextlib.suppress(OSError, TypeError):  # it has just ended
            kilobytes += int(re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
    return round(kilobytes / 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, default=1000)
    count, done, rows = parser.parse_args().scenarios, [], []
    scenarios = scenarios_from("Feature: Greeting\n" + "".join(map(SCENARIO.format, range(count))))

    def note(result):
        done.append(result.status)
        if len(done) % (count // SAMPLES) == 0:
            drivers = children_of(os.getpid())
            browser = [pid for driver in drivers for pid in descendants_of(driver)]
            rows.append([len(done), *map(megabytes, ([os.getpid()], drivers, browser))])
            print(*rows[-1], flush=True)

    with tempfile.TemporaryDirectory() as folder, serve() as site:
        site.pages["/greeter"] = PAGE
        with Runner(Settings(root=Path(folder), app=f"{site.url}greeter", browser_arg=BROWSER_ARGS)) as runner:
            runner.run(scenarios, note)
    assert set(done) == {"passed"}, set(done)
    table(["Scenarios", "Python, MB", "Playwright's driver, MB", "Browser, MB"], rows)


if __name__ == "__main__":
    main()
