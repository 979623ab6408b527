"""Measures what `prove` finds in an edit that never reloads, on real apps, and what that costs.

python -m benchmarks.proving [shop URL RESET] [mlflow URL RESET]

The shop is that of benchmarks/shop/serve.sh. MLflow needs a registered model named churn-predictor, with no description.
With no arguments it takes the notes sample, which has only dead actions.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import table
from gherkin2ltl_runner.execution.verdict.proof import Fate
from gherkin2ltl_runner.proving.prover import prove_one
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS
from tests.helpers import feature

CONTROLS = 2
EDITS = {
    "sample": """
        When I type "Milk" into "Title"
        And I tap "Save"
        Then I see "note"
        """,
    "shop": """
        Given I click "Add to basket" in the row with "Teapot"
        When I type "3" into "Quantity"
        And I click "Update"
        Then "Order total" is "£60.00"
        """,
    "mlflow": """
        Given I open "/#/models/churn-predictor"
        And I tap "Edit"
        When I type "Predicts who leaves" into the field in the row with "Description"
        And I tap "Save"
        Then I do not see "Save"
        """,
}


def measure(name, app, reset):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        with Runner(Settings(root=root, app=app, reset=reset, browser_arg=BROWSER_ARGS)) as runner:
            [scenario], worker = runner.load([feature(root, EDITS[name])]), runner.worker()
            runner.run_one(scenario, worker)
            before = runner.run_one(scenario, worker)
            assert before.status == "passed", before.message
            proof = prove_one(runner, scenario, worker)
            replay = (before.seconds + runner.run_one(scenario, worker).seconds) / 2
    runs = len(proof.mutants) + CONTROLS
    missed = [
        f"{each.kind}: {' / '.join(each.offer.steps) if each.offer else 'no offer'}"
        for each in proof.with_fate(Fate.SURVIVED)
    ]
    return [
        name,
        len(proof.mutants),
        "; ".join(missed),
        f"{proof.replays / runs:.2f}",
        f"{proof.seconds / replay / runs:.2f}",
    ]


if __name__ == "__main__":
    given = [sys.argv[at : at + 3] for at in range(1, len(sys.argv), 3)] or [("sample", "sample:notes", None)]
    table(
        ["App", "Faults", "Missed, and the offer", "Replays for each fault and control", "The same in time"],
        (measure(*each) for each in given),
    )
