"""Goals on numbers, with and without event summaries, on the simulated device."""

from statistics import mean

from benchmarks.harness import cost, run, scenarios_from, table
from gherkin2ltl_runner.search.promise import Tuning

BUDGET = 5000
SEEDS = 3
# Each with the length of its shortest way, worked out from the sample's code.
GOALS = [
    ("tax", '"Taxable" is less than 0', 6),
    ("tax", 'I see "Tax: 12345.25"', 6),
    ("scores", '"Home" is 77', 26),
    ("scores", 'I see "Total: 100"', 36),
]


def measure(sample, goal, summaries):
    scenarios = scenarios_from(f"Feature: Figures\nScenario: Goal\nGiven {goal}")
    tuning = Tuning(summaries=summaries)
    runs = [run(scenarios, f"sample:{sample}", tuning, seed=seed, max_actions=BUDGET)[0] for seed in range(SEEDS)]
    found = [result for result in runs if result.status == "passed"]
    return [
        f"{mean(cost([result]) for result in runs):.0f}",
        f"{len(found)}/{SEEDS}",
        max((len(r.way) for r in found), default=""),
    ]


if __name__ == "__main__":
    table(
        ["Goal", "Shortest", "Cost with summaries", "Found", "Longest way", "Cost without", "Found", "Longest way"],
        [
            [f"`{goal}`", shortest, *measure(sample, goal, True), *measure(sample, goal, False)]
            for sample, goal, shortest in GOALS
        ],
    )
