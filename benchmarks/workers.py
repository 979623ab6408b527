"""Times four workers against one, on simulated devices that take real time over each tap."""

import tempfile
import time
from pathlib import Path

from benchmarks.harness import scenarios_from, table
from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.execution.workers.pool import WorkerPool
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

LATENCY = 0.1
SCENARIO = 'Scenario: {0}\nWhen I type "Note {0}" into "Title"\nAnd I tap "Save"\nThen I see "Note {0}"\n'


class SlowDevice(SimulatedDevice):
    def tap(self, point):
        time.sleep(LATENCY)
        super().tap(point)


def seconds(jobs, folder):
    scenarios = scenarios_from("Feature: Many\n" + "".join(map(SCENARIO.format, range(60))))
    drivers = [AndroidDriver(SlowDevice(*open_sample("notes"), VirtualClock())) for _ in range(jobs)]
    pool = WorkerPool(
        [Worker(Settings(root=Path(folder), app="sample:notes"), Secrets(), each) for each in drivers],
        lambda _result: None,
    )
    began = time.monotonic()
    pool.run(scenarios)
    assert {result.status for result in pool.results} == {"passed"}
    return time.monotonic() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as pool, tempfile.TemporaryDirectory() as alone:
        runs = ("a first run, from an empty map", "the next, with stored witnesses")
        rows = [[run, f"{seconds(4, pool) / seconds(1, alone):.2f}"] for run in runs]
    table(["Workers", "The time of four, over one"], rows)
