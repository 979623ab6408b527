"""Compares the strategies on the FARLEAD paper's nine scenarios, SwiftHand's licence screens, and generated apps.

python -m benchmarks.search [SEEDS]

Each run starts from an empty map. As in the paper, a baseline gets 500 episodes of 6 steps on the nine; the seventh
scenario needs a longer episode on this app, and gets 12.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import mean, pstdev

from benchmarks import generated
from benchmarks.baselines import Monkey, qbe_for
from benchmarks.harness import ABLATIONS, ROOT, cost, plot, run, scenarios_from, scenarios_in, table

SHIPPED = ("planner", "farlead", "random")
STRATEGIES = (*SHIPPED, "monkey", "qbe")
NINE = [each for each in scenarios_in(ROOT / "features/formulas.feature") if "@timing" not in each.written.tags]
SIZES = (100, 1000, 10_000)


def summary(runs):
    costs, found = list(map(cost, runs)), mean(result.status == "passed" for results in runs for result in results)
    return mean(costs), f"{mean(costs):.0f} ± {pstdev(costs):.0f}" + (f" ({found:.0%})" if found < 1 else ""), found


def one_of_nine(job):
    index, strategy, seeds = job
    length = 12 if NINE[index].written.name.startswith("7") else 6
    options = {"strategy": strategy, "episode_length": length, "max_actions": 500 * length}
    if strategy not in SHIPPED:
        sample = "chess" if any("sample:chess" in tag for tag in NINE[index].written.tags) else "notes"
        options |= {"strategy": "random", "baseline": Monkey if strategy == "monkey" else qbe_for(sample)}
    return summary([run([NINE[index]], "sample:notes", seed=seed, **options) for seed in range(seeds)])


def generated_app(job):
    size, seeds, options = job
    runs = []
    for seed in range(100, 100 + seeds):  # the planner was tuned on seeds below 100
        driver, facts = generated.generate(size, seed)
        goals = scenarios_from(generated.feature_for(facts, seed, count=3))
        runs.append(
            run(
                goals,
                "generated.json",
                driver=driver,
                seed=seed,
                max_actions=20_000 + 10 * size * (not options),
                episode_length=25,
                **options,
            )
        )
    return summary(runs)


def main():
    seeds = int(sys.argv[1]) if sys.argv[1:] else 100
    counts = dict(zip(STRATEGIES, (seeds, max(seeds // 10, 1), *[max(seeds // 50, 1)] * 3), strict=True))
    with ProcessPoolExecutor() as pool:
        nine = {
            s: list(pool.map(one_of_nine, [(index, s, counts[s]) for index in range(len(NINE))])) for s in STRATEGIES
        }
        rows = [[n + 1, *(nine[s][3 * n + level][1] for s in STRATEGIES for level in range(3))] for n in range(9)]
        table(["Scenario", *(f"{s} {level}" for s in STRATEGIES for level in "abc")], rows)
        witnessed = [[s, *(sum(cell[2] > 0 for cell in nine[s][level::3]) for level in range(3))] for s in STRATEGIES]
        table(["Scenarios witnessed, of nine", *"abc"], witnessed)
        plot(
            "search",
            "cost (actions + 5 × resets)",
            [each.written.name[:2] for each in NINE],
            {s: [c for c, _, _ in nine[s]] for s in nine},
            log=True,
        )

        goal = scenarios_from('Feature: Licences\nScenario: Past them\nThen I can find "Welcome"')
        licences = {
            s: [run(goal, "a.json", driver=generated.licence_screens(), strategy=s, seed=n)[0] for n in range(seeds)]
            for s in SHIPPED
        }
        table(
            ["Licence screens", "Actions", "Resets"],
            [
                [s, *(f"{mean(getattr(r, key) for r in each):.1f}" for key in ("actions", "resets"))]
                for s, each in licences.items()
            ],
        )

        variants = {"planner": {}, **ABLATIONS, "farlead": {"strategy": "farlead"}, "random": {"strategy": "random"}}
        jobs = {
            (name, size): (size, 3 if size < 10_000 else 1, options)
            for name, options in variants.items()
            for size in SIZES
            if size == 100 or name == "planner"
        }
        cells = dict(zip(jobs, pool.map(generated_app, jobs.values()), strict=True))
        table(
            ["Generated screens", *SIZES],
            [[name, *(cells.get((name, size), ("", ""))[1] for size in SIZES)] for name in variants],
        )


if __name__ == "__main__":
    main()
