"""Counts the transitions that the planner and a random walk cover for the same cost."""

import contextlib

from benchmarks import apps
from benchmarks.harness import plot, scenarios_from, table
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.search.model.costs import RESET_COST
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.suites.coverage import CoverageRecorder
from gherkin2ltl_runner.suites.exploring import Exploration
from gherkin2ltl_runner.suites.findings import Findings
from gherkin2ltl_runner.suites.reducing import cost
from tests.apps.server import BROWSER_ARGS

BUDGET = 300


@contextlib.contextmanager
def coverage_on(settings, set_up, counts_blocks=False, **more):
    opening = scenarios_from("\nGiven ".join(["Feature: F\nScenario: S", *set_up]))[0] if set_up else None
    worker = Worker(Settings(browser_arg=BROWSER_ARGS, **settings, **more), Secrets(), remembers=False)
    worker.begin(opening, lambda: None)
    with contextlib.closing(worker):
        yield CoverageRecorder(worker, opening, counts_blocks)


def explore(app, strategy, actions):
    with coverage_on(*app, strategy=strategy, max_actions=actions) as coverage:
        exploration = Exploration(coverage, Findings(coverage))
        exploration.crawl()
        return exploration.runs()


def transitions_within(runs, budget):
    stops = [stop for run in runs for stop in (*[run.stops[0]] * RESET_COST, *run.stops[1:])]
    return len({stop.transition for stop in stops[:budget] if stop.transition})


def measure(name):
    """Compare the two on one app. When the planner has nothing left to try, the random walk is cut off too."""
    with apps.started(name) as app:
        suites = [explore(app, strategy, BUDGET) for strategy in ("planner", "random")]
    budget = min(BUDGET, *(cost([run.actions for run in runs]) for runs in suites))
    return [name, budget, *(transitions_within(runs, budget) for runs in suites)]


if __name__ == "__main__":
    rows = list(map(measure, apps.NAMES))
    table(["App", "Cost", "Transitions: planner", "random"], rows)
    series = {"planner": [row[2] for row in rows], "random": [row[3] for row in rows]}
    plot("exploring", "transitions covered at equal cost", apps.NAMES, series)
