"""What exploring covers for its cost, and what reducing a random suite saves.

python -m benchmarks.exploring [APP...]    sample:NAME, or todomvc
"""

import contextlib
import sys

from benchmarks.harness import plot, table
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.judge.workbench import Workbench
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.suites.coverage import Track
from gherkin2ltl_runner.suites.exploring import Exploration
from gherkin2ltl_runner.suites.findings import Findings
from gherkin2ltl_runner.suites.reducing import Reducer, cost
from tests.apps.server import BROWSER_ARGS, TODOMVC, serve

APPS = ["sample:notes", "sample:chess", "sample:tax", "sample:scores", "todomvc"]
RANDOM_ACTIONS = 5000


@contextlib.contextmanager
def track_on(app, counts_blocks=False, **settings):
    bench = Workbench(Settings(app=app, browser_arg=BROWSER_ARGS, **settings), Secrets(), remembers=False)
    bench.begin(None, lambda: None)
    with contextlib.closing(bench):
        yield Track(bench, None, counts_blocks)


def explore(app, strategy, actions):
    with track_on(app, strategy=strategy, max_actions=actions) as track:
        exploration = Exploration(track, Findings(track))
        exploration.crawl()
        return exploration.runs()


def transitions_within(runs, budget):
    stops = [stop for run in runs for stop in (*[run.stops[0]] * 5, *run.stops[1:])]  # a reset costs five
    return len({stop.transition for stop in stops[:budget] if stop.transition})


def measure(name, app):
    planned, random = explore(app, "planner", 300), explore(app, "random", RANDOM_ACTIONS)
    budget, tests = min(cost([run.actions for run in planned]), 300), [run.actions for run in random]
    with track_on(app, counts_blocks=True) as track:
        reducer = Reducer(track, tests)
        reducer.reduce()
        before, after = track.items(*reducer.original), track.items(*reducer.suite)
    kinds = [{item for item in before if item[0] == kind} for kind in ("screen", "transition", "block")]
    kept = [f"{len(items & after)} of {len(items)}" if items else "" for items in kinds]
    ratios = cost(tests) / cost([run.actions for run in reducer.suite]), reducer.spent / cost(tests)
    return [
        name,
        budget,
        transitions_within(planned, budget),
        transitions_within(random, budget),
        *(f"{r:.1f}" for r in ratios),
        *kept,
    ]


def main():
    with serve(TODOMVC / "backbone") as site:
        rows = [measure(name, site.url if name == "todomvc" else name) for name in sys.argv[1:] or APPS]
    table(
        [
            "App",
            "Cost",
            "Transitions: planner",
            "random",
            "Reduced, times less",
            "Reducing, times the input",
            "Screens kept",
            "Transitions",
            "Blocks",
        ],
        rows,
    )
    plot(
        "exploring",
        "transitions covered at equal cost",
        [row[0] for row in rows],
        {"planner": [row[2] for row in rows], "random": [row[3] for row in rows]},
    )


if __name__ == "__main__":
    main()
