"""Measures goals on numbers, with and without event summaries, on the simulated device.

A run may stop with nothing left to try, so the cost is that of all the seeds, for each goal found.
"""

from benchmarks.harness import cost, run, scenarios_from, table

BUDGET = 5000
SEEDS = 5
# Each with the length of its shortest way, worked out from the sample's code.
GOALS = [
    ("tax", '"Taxable" is less than 0', 6),
    ("tax", 'I see "Tax: 12345.25"', 6),
    ("scores", '"Home" is 77', 26),
    ("scores", 'I see "Total: 100"', 36),
]


def measure(sample, goal, **options):
    scenarios = scenarios_from(f"Feature: Figures\nScenario: Goal\nGiven {goal}")
    runs = [run(scenarios, f"sample:{sample}", seed=seed, max_actions=BUDGET, **options)[0] for seed in range(SEEDS)]
    ways = [len(result.way) for result in runs if result.status == "passed"]
    return (
        f"{cost(runs) / len(ways):.0f}, {len(ways)} found, way {max(ways)}" if ways else f"none found in {cost(runs)}"
    )


if __name__ == "__main__":
    variants = [{}, {"without": "summaries"}, {"strategy": "farlead"}]
    table(
        ["Goal", "Shortest way", "With summaries", "Without", "farlead"],
        [
            [f"`{goal}`", shortest, *(measure(sample, goal, **options) for options in variants)]
            for sample, goal, shortest in GOALS
        ],
    )
