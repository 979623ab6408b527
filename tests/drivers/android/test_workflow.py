"""The starter workflow for an emulator. `make test-oracles` also gives it to actionlint."""

import re
from importlib.resources import files

import pytest

WORKFLOW = (files("gherkin2ltl_runner.cli") / "starter_files" / "android.yml").read_text()


@pytest.mark.parametrize(
    ("part", "key"),
    [
        ("runs-on:", "timeout-minutes:"),
        ("setup-node", "package-manager-cache: false"),
        ("android-emulator-runner", "profile:"),
        ("android-emulator-runner", "target: google_apis"),
    ],
)
def test_it_overrides_the_defaults_that_break_a_first_run(part, key):
    [step] = [step for step in re.split(r"(?m)^      - ", WORKFLOW) if part in step]
    assert key in step
