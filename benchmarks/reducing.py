"""Measures what reducing a random suite saves.

python -m benchmarks.reducing [APP...]
"""

import sys

from benchmarks import apps
from benchmarks.exploring import coverage_on, explore
from benchmarks.harness import table
from gherkin2ltl_runner.suites.reducing import Reducer, cost

RANDOM_ACTIONS = 5000


def measure(name):
    with apps.started(name) as app:
        tests = [run.actions for run in explore(app, "random", RANDOM_ACTIONS)]
        with coverage_on(*app, counts_blocks=True) as coverage:
            reducer = Reducer(coverage, tests)
            reducer.reduce()
            before, after = coverage.items(*reducer.original), coverage.items(*reducer.suite)
    kinds = [{item for item in before if item[0] == kind} for kind in ("screen", "transition", "block")]
    ratios = cost(tests) / cost([run.actions for run in reducer.suite]), reducer.spent / cost(tests)
    return [name, *(f"{ratio:.1f}" for ratio in ratios), *(f"{len(each & after)} of {len(each)}" for each in kinds)]


if __name__ == "__main__":
    table(
        ["App", "Times less to run", "Reducing, times the input", "Screens kept", "Transitions", "Blocks"],
        map(measure, sys.argv[1:] or apps.NAMES[:-1]),
    )
