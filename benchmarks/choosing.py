"""Measures the planner's time to choose, and its memory, once its map has 10,000 screens."""

import resource
import time
from random import Random
from statistics import quantiles

from benchmarks import generated
from benchmarks.harness import table
from gherkin2ltl import parse_formula
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.goal_search import GoalSearch
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.policy.planner import Planner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

SCREENS, CHOICES = 10_000, 5000


def main():
    worker = Worker(
        Settings(app="a.json", max_actions=10**7), Secrets(), generated.generate(SCREENS + 2000, 0)[0], remembers=False
    )
    worker.begin(None, lambda: None)
    session, times, choose = worker.context.session, [], Planner.choose

    def timed(planner):
        began = time.thread_time()
        choice = choose(planner)
        times.append(time.thread_time() - began)
        return choice

    session.reset()
    search = GoalSearch(
        Environment(worker.context, Objective(parse_formula('F [text ~ "nowhere"]'))),
        session.reset,
        Random(0),
        worker.options,
    )
    while len(worker.context.app_model.names) < SCREENS:
        search.step()
    Planner.choose = timed
    while len(times) < CHOICES:
        search.step()
    centiles = quantiles(times, n=100)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    table(
        ["Choosing, with 10,000 screens", "Median", "99th percentile", "Peak memory"],
        [["planner", f"{centiles[49] * 1000:.1f} ms", f"{centiles[98] * 1000:.1f} ms", f"{memory:.0f} MB"]],
    )


if __name__ == "__main__":
    main()
