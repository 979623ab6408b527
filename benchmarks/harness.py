"""Runs scenarios in this process, from nothing, for all the benchmarks."""

import tempfile
from pathlib import Path

from benchmarks.ablations import altered_search
from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl_runner.execution.scenario.run import run_scenario
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.search.model.costs import RESET_COST
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

ROOT = Path(__file__).parents[1]
ABLATIONS = {
    "planner, no word priors": {"without": "words"},
    "planner, no label records": {"without": "labels"},
    "planner, no online learning": {"without": "learning"},
    "planner, a new map each scenario": {"forgets": True},
}


def scenarios_in(path):
    compilation = Compiler().compile([path])
    assert not compilation.problems, compilation.problems
    return compilation.scenarios


def scenarios_from(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "benchmark.feature")
        path.write_text(text, "utf-8")
        return scenarios_in(path)


def run(
    scenarios,
    app,
    without=None,
    forgets=False,
    second_run=False,
    driver=None,
    baseline=None,
    prior_model=None,
    on_result=None,
    **settings,
):
    """Run the scenarios. `prior_model` is called with each worker, and its result replaces the shipped model."""
    with tempfile.TemporaryDirectory() as folder, altered_search(without, baseline):
        for _ in range(1 + second_run):
            chosen = Settings(root=Path(folder), app=app, **settings)
            worker = Worker(chosen, Secrets(), driver, second_run)
            if prior_model:
                worker.context.prior_model = prior_model(worker)
            results = []
            for scenario in scenarios:
                results.append(run_scenario(scenario, worker))
                if on_result:
                    on_result(results[-1])
                if forgets:
                    worker.context.forget()
            worker.close()
        return results


def cost(results):
    return sum(result.actions + RESET_COST * result.resets for result in results)


def table(headings, rows):
    print()
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def plot(name, quantity, labels, series, log=False):
    """Save a bar chart in docs/."""
    from matplotlib.figure import Figure

    axes = Figure(figsize=(9, 3), layout="constrained").subplots()
    for number, (label, values) in enumerate(series.items()):
        width = 0.8 / len(series)
        axes.bar(
            [index - 0.4 + width * (number + 0.5) for index in range(len(labels))], values, width, label=label, log=log
        )
    axes.set_xticks(range(len(labels)), labels)
    axes.set_ylabel(quantity)
    axes.legend(ncols=len(series), loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    axes.figure.savefig(ROOT / "docs" / f"{name}.png", dpi=90)
