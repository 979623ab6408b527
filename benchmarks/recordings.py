"""Measures each strategy's cost on a folder of recordings, each NAME.json with its NAME.feature.

    python -m benchmarks.recordings FOLDER [SEEDS] [--planner-only]

Cost is actions + 5 × resets over a whole feature from an empty map: the mean over seeds, then the geometric mean
over apps. A scenario's @shortest.N tag gives the floor. Each baseline gets the episode length that suits each app best.
"""

import sys
from pathlib import Path
from statistics import geometric_mean, mean, pstdev

from benchmarks.harness import ABLATIONS, cost, run, scenarios_in, table

EPISODE_LENGTHS = (6, 12, 25, 50)


def measure(app, scenarios, seeds, **options):
    runs = [run(scenarios, str(app), seed=seed, max_actions=20_000, **options) for seed in range(seeds)]
    costs = [cost(results) for results in runs]
    return mean(costs), pstdev(costs), mean(result.status == "passed" for results in runs for result in results)


def main():
    folder, seeds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20
    apps = {path: scenarios_in(path.with_suffix(".feature")) for path in sorted(folder.glob("*.json"))}
    variants = {"planner": {}, "planner, second run": {"second_run": True}}
    if "--planner-only" not in sys.argv:
        variants |= ABLATIONS
    rows = {name: [measure(*app, seeds, **options) for app in apps.items()] for name, options in variants.items()}
    for strategy in ("farlead", "random") if "--planner-only" not in sys.argv else ():
        rows[strategy] = [
            min(measure(*app, max(seeds // 4, 1), strategy=strategy, episode_length=n) for n in EPISODE_LENGTHS)
            for app in apps.items()
        ]
    distances = [[int(tag[10:]) for s in each for tag in s.written.tags if "shortest" in tag] for each in apps.values()]
    rows["floor"] = [(sum(each) + 5 * len(each), 0, 1) for each in distances if each]
    table(
        ["", *(path.stem for path in apps), "geometric mean", "found"],
        [
            [
                name,
                *(f"{c:.0f} ± {spread:.0f}" for c, spread, _ in cells),
                f"{geometric_mean(c for c, _, _ in cells):.0f}",
                f"{mean(found for _, _, found in cells):.0%}",
            ]
            for name, cells in rows.items()
            if cells
        ],
    )


if __name__ == "__main__":
    main()
