"""How long the planner takes to choose, and how much memory it holds, once its map has 10,000 screens."""

import resource
import time
from random import Random
from statistics import quantiles

from benchmarks import generated
from benchmarks.harness import table
from gherkin2ltl import parse_formula
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.judge.workbench import Workbench
from gherkin2ltl_runner.search.crossing import Crossing
from gherkin2ltl_runner.search.planner import Planner
from gherkin2ltl_runner.search.quest import Quest
from gherkin2ltl_runner.search.walker import Walker
from gherkin2ltl_runner.settings import Settings

SCREENS, CHOICES = 10_000, 5000


def main():
    bench = Workbench(
        Settings(app="a.json", max_actions=10**7), Secrets(), generated.generate(SCREENS + 2000, 0)[0], remembers=False
    )
    bench.begin(None, lambda: None)
    session, times, choose = bench.kit.session, [], Planner.choose

    def timed(planner):
        began = time.thread_time()
        choice = choose(planner)
        times.append(time.thread_time() - began)
        return choice

    session.reset()
    crossing = Crossing(
        Walker(bench.kit, Quest(parse_formula('F [text ~ "nowhere"]'))), session.reset, Random(0), bench.options
    )
    while len(bench.kit.app_map.names) < SCREENS:
        crossing.step()
    Planner.choose = timed
    while len(times) < CHOICES:
        crossing.step()
    centiles = quantiles(times, n=100)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    table(
        ["Choosing, with 10,000 screens", "Median", "99th percentile", "Peak memory"],
        [["planner", f"{centiles[49] * 1000:.1f} ms", f"{centiles[98] * 1000:.1f} ms", f"{memory:.0f} MB"]],
    )


if __name__ == "__main__":
    main()
