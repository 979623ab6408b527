"""Fits the planner's prior, search/policy/prior.toml, and scores it on apps that are left out of the fit.

    python -m benchmarks.prior collect TRIES [--recordings FOLDER]          # simulated apps
    python -m benchmarks.prior collect TRIES --web NAME URL FEATURE RESET   # one real app
    python -m benchmarks.prior fit TRIES [--write] [--recordings FOLDER]

`collect` adds each try to TRIES/APP.jsonl: its features, whether it showed something new, and whether it was on the way
that was kept. It searches with prior_guesses.toml, so no earlier fit leaks into the tries. `fit` is logistic regression
with an L2 penalty towards those guesses. With a folder of recordings, it gives their cost with each app's own tries left out.
"""

import argparse
import json
import tomllib
from pathlib import Path
from random import Random
from statistics import geometric_mean, mean

import numpy

from benchmarks import generated, journeys
from benchmarks.harness import ROOT, cost, run, scenarios_from, scenarios_in, table
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.search.model.abstraction import abstract_state
from gherkin2ltl_runner.search.policy.priors import PriorModel

PRIOR = ROOT / "runner/gherkin2ltl_runner/search/policy/prior.toml"
PENALTY = 40.0  # the precision of a Gaussian on each weight: a feature that is rarely seen stays near its guess
GUESSES = tomllib.loads(Path(__file__).with_name("prior_guesses.toml").read_text("utf-8"))
TRIES_AN_APP = 500  # an app weighs at most as much as this many tries, or the cheap ones would drown the real ones
SAMPLE_GOALS = {
    "notes": ["Export notes", "MIT", "Pen colour", "Shortcuts", "1 note", "Version", "Dark theme"],
    "chess": ["Resign", "Version", "Your move"],
}


class Recorder(PriorModel):
    def __init__(self, worker, tries):
        super().__init__(GUESSES)
        self._session, self._tries = worker.context.session, tries

    def learn(self, features, was_new, has_advanced=False):
        super().learn(features, was_new, has_advanced)
        here = self._session.here
        self._tries.append((list(features), was_new, step_of(describe(here.action), here.previous, here.widget)))


def step_of(text, screen, widget=None):
    """Identify a step. A link is the same step from whichever page it is tapped."""
    if widget and widget.link:
        return text
    return text, (screen.url and (screen.heading or screen.title)) or abstract_state(screen, ()).key


def record(folder, name, scenarios, app, **options):
    tries, rows = [], []

    def label(result):
        on_the_way = {each for step in result.way for each in (step.text, step_of(step.text, step.before.screen))}
        # Of several tries of one step, only the last can have been the one that led on.
        last = {step: index for index, (_, _, step) in enumerate(tries)}
        rows.extend([f, new, step in on_the_way and last[step] == i] for i, (f, new, step) in enumerate(tries))
        tries.clear()

    run(scenarios, app, prior_model=lambda worker: Recorder(worker, tries), on_result=label, **options)
    with (folder / f"{name}.jsonl").open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def finding(texts):
    return scenarios_from(
        "Feature: F\n" + "".join(f'Scenario: {n}\nThen I can find "{t}"\n' for n, t in enumerate(texts))
    )


def collect_recordings(folder, recordings, seeds):
    """Record searches for labels drawn at random, not for those that the app's feature asks for."""
    for path in sorted(recordings.glob("*.json")):
        screens = json.loads(path.read_text("utf-8"))["screens"].values()
        # Later goals are mostly on the map already, so each run has only two.
        for seed in range(5 * seeds.start, 5 * seeds.stop):
            rng = Random(seed)
            labels = ([w["label"] for w in screen["widgets"] if w["role"] != "field"] for screen in screens)
            plain = [[each for each in some if each.replace(" ", "").isalpha()] for some in labels]
            goals = [rng.choice(some) for some in rng.sample([some for some in plain if some], 2)]
            record(folder, path.stem, finding(goals), str(path), seed=seed, max_actions=300)


def collect_simulated(folder, seeds):
    for seed in seeds:
        for sample, goals in SAMPLE_GOALS.items():
            record(
                folder,
                "samples",
                finding(Random(seed).sample(goals, 3)),
                f"sample:{sample}",
                seed=seed,
                max_actions=150,
            )
        for kind in journeys.KINDS[:3]:
            driver, feature = journeys.journey(kind, seed)
            record(
                folder, "journeys", scenarios_from(feature), "sample:journey", driver=driver, seed=seed, max_actions=300
            )
        driver, facts = generated.generate(40, seed)
        record(
            folder,
            "generated",
            scenarios_from(generated.feature_for(facts, seed, 2)),
            "a.json",
            driver=driver,
            seed=seed,
        )


def regression(rows, guesses):
    """Fit a logistic regression by Newton's method, on rows of features, outcome and weight."""
    names = sorted({name for features, _, _ in rows for name in features} | guesses.keys())
    x = numpy.array([[name in features for name in names] for features in (set(row[0]) for row in rows)], float)
    y, counts = (numpy.array([row[column] for row in rows], float) for column in (1, 2))
    centre = numpy.array([guesses.get(name, 0) for name in names], float)
    weights = numpy.zeros(len(names))
    for _ in range(12):
        p = 1 / (1 + numpy.exp(-x @ weights))
        curvature = x.T @ (x * (counts * p * (1 - p))[:, None]) + PENALTY * numpy.eye(len(names))
        weights += numpy.linalg.solve(curvature, x.T @ (counts * (y - p)) - PENALTY * (weights - centre))
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def fit(apps):
    rows = [(*row, min(TRIES_AN_APP / len(tries), 1)) for tries in apps.values() for row in tries]
    return {
        "new": regression([(features, new, weight) for features, new, way, weight in rows], GUESSES["new"]),
        "on_the_way": regression(
            [(features, way, weight) for features, new, way, weight in rows if new], GUESSES["on_the_way"]
        ),
    }


def write(prior, apps):
    lines = [
        f"# Fitted by benchmarks/prior.py to {sum(map(len, apps.values())):,} tries on: {', '.join(apps)}.",
        "# A feature that none of those tries had keeps its weight from benchmarks/prior_guesses.toml.",
    ]
    for model, weights in prior.items():
        lines += ["", f"[{model}]", *(f'"{name}" = {weight}' for name, weight in weights.items())]
    PRIOR.write_text("\n".join(lines) + "\n", "utf-8")


def score(apps, recordings, seeds):
    costs = {}
    for path in sorted(recordings.glob("*.json")):
        prior = fit({name: tries for name, tries in apps.items() if name != path.stem})
        scenarios = scenarios_in(path.with_suffix(".feature"))
        runs = [run(scenarios, str(path), prior_model=lambda _, p=prior: PriorModel(p), seed=seed) for seed in seeds]
        assert all(result.status == "passed" for results in runs for result in results)
        costs[path.stem] = mean(map(cost, runs))
    table(
        ["", *costs, "geometric mean"],
        [["left out", *(f"{each:.0f}" for each in (*costs.values(), geometric_mean(costs.values())))]],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=["collect", "fit"])
    parser.add_argument("tries", type=Path)
    parser.add_argument("--recordings", type=Path)
    parser.add_argument("--web", nargs=4, metavar=("NAME", "URL", "FEATURE", "RESET"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0, help="for another sample of tries")
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    given.tries.mkdir(exist_ok=True)
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    if given.command == "fit":
        files = sorted(given.tries.glob("*.jsonl"))
        apps = {file.stem: [json.loads(line) for line in file.read_text("utf-8").splitlines()] for file in files}
        if given.write:
            write(fit(apps), apps)
        if given.recordings:
            score(apps, given.recordings, seeds)
    elif given.web:
        name, url, feature, reset = given.web
        for seed in seeds:
            record(given.tries, name, scenarios_in(Path(feature)), url, reset=reset, seed=seed, max_seconds=60)
    else:
        collect_simulated(given.tries, seeds)
        if given.recordings:
            collect_recordings(given.tries, given.recordings, seeds)


if __name__ == "__main__":
    main()
