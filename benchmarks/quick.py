"""Measures the search's headline figures, on few seeds, in some minutes.

python -m benchmarks.quick [FOLDER OF RECORDINGS]
"""

import sys
from pathlib import Path
from statistics import geometric_mean, mean

from benchmarks import choosing, journeys, recordings
from benchmarks.harness import scenarios_in, table
from benchmarks.search import NINE, one_of_nine


def main():
    if sys.argv[1:]:
        apps = [(path, scenarios_in(path.with_suffix(".feature"))) for path in sorted(Path(sys.argv[1]).glob("*.json"))]
        costs = [[recordings.measure(*app, 5, second_run=again)[0] for app in apps] for again in (False, True)]
        table(["Recordings", "First run", "Second run"], [["cost", *(f"{geometric_mean(each):.0f}" for each in costs)]])
    nine = [one_of_nine((index, "planner", 2)) for index in range(len(NINE))]
    witnessed = sum(share == 1 for _, _, share in nine)
    table(
        ["The nine, at three levels", "Witnessed", "Mean cost"],
        [["planner", witnessed, f"{mean(each[0] for each in nine):.0f}"]],
    )
    journeys.main(seeds=5)
    choosing.main()


if __name__ == "__main__":
    main()
