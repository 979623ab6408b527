"""Cucumber Messages, behave's timings, and pruning witnesses."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.apps.server import NODE_TOOLS
from tests.helpers import command, feature, write

MIXED = '''
    Feature: Mixed
      Background:
        Given I am on the "Notes" screen
      Rule: R
        @tag
        Scenario Outline: Saving <price (eur>
          When I fill in the following:
            | Title | <price (eur> |
          And I tap "Save"
          Then I see "5"
          And I see "1 note"
          Examples:
            | price (eur |
            | 5          |
            | 6          |
        Scenario: Unknown
          When I frobnicate
            """
            text
            """
        Scenario: Secret
          When I type "${CODE}" into "Title"
          And I tap "Save"
          Then I see "Unicorn"
        Scenario: Lost
          When I tap "Unicorn"
'''


def test_messages_are_valid_and_tell_each_steps_result(tmp_path):
    write(tmp_path / "features/a.feature", MIXED)
    command(
        tmp_path,
        "run",
        "--app",
        "sample:notes",
        "--max-actions",
        250,
        "--messages",
        "out.ndjson",
        env={"CODE": "hunter2"},
    )
    text = (tmp_path / "out.ndjson").read_text()
    assert "hunter2" not in text
    schema = json.loads((NODE_TOOLS / "node_modules/@cucumber/messages/messages.schema.json").read_text())
    validator, messages = Draft202012Validator(schema), {}
    for envelope in map(json.loads, text.splitlines()):
        validator.validate(envelope)
        [(kind, message)] = envelope.items()
        messages.setdefault(kind, []).append(message)
    pickles = {each["id"]: each for each in messages["pickle"]}
    results = {each["testStepId"]: each["testStepResult"] for each in messages["testStepFinished"]}
    found = {
        pickles[case["pickleId"]]["name"]: [results[step["id"]] for step in case["testSteps"]]
        for case in messages["testCase"]
    }
    assert {name: " ".join(step["status"] for step in steps) for name, steps in found.items()} == {
        "Saving 5": "PASSED PASSED PASSED PASSED PASSED",
        "Saving 6": "PASSED PASSED PASSED FAILED SKIPPED",
        "Unknown": "SKIPPED UNDEFINED",
        "Secret": "PASSED PASSED PASSED FAILED",
        "Lost": "PASSED FAILED",
    }
    assert found["Lost"][-1]["message"].startswith("not_found: ")
    assert messages["testRunFinished"][0]["success"] is False


def test_behave_gives_the_time_to_the_step_that_took_it(tmp_path):
    write(
        tmp_path / "steps/steps.py",
        """
        import time
        import gherkin2ltl_runner.behave_steps
        from gherkin2ltl_runner import observation

        @observation("a slow look")
        def slow(screen):
            time.sleep(0.2)
            return True
    """,
    )
    feature(tmp_path, 'When I tap "Search"\nThen a slow look')
    done = command(tmp_path, "features", "-D", "app=sample:notes", "-f", "json", "-o", "out.json", program="behave")
    assert (done.returncode, "LOG_" in done.output) == (0, False), done.output
    _tap, look = json.loads((tmp_path / "out.json").read_text())[0]["elements"][0]["steps"]
    assert look["result"]["duration"] >= 0.2


@pytest.fixture
def witnessed(tmp_path):
    feature(tmp_path, 'When I tap "Search"\nScenario: Old\nWhen I tap "New note"')
    write(tmp_path / "elsewhere/b.feature", 'Feature: B\nScenario: Kept\nWhen I tap "More options"')
    write(tmp_path / "pyproject.toml", '[tool.gherkin2ltl]\napp = "sample:notes"')
    command(tmp_path, "run", "features", "elsewhere")
    write(tmp_path / "witnesses/notes.json", "{}")
    return lambda: sorted(path.stem.partition("-")[0] for path in (tmp_path / "witnesses").iterdir())


def test_pruning_removes_only_the_witnesses_that_no_scenario_uses(tmp_path, witnessed):
    feature(tmp_path, "When I frobnicate")
    assert command(tmp_path, "witnesses", "prune").returncode == 2
    write(tmp_path / "features/test.feature", 'Feature: F\nScenario: Renamed\nWhen I tap "Search"')
    write(tmp_path / "pyproject.toml", '[tool.gherkin2ltl]\ntags = "@none"')
    assert "1 unused, 2 in use" in command(tmp_path, "witnesses", "prune", "--dry-run").stdout
    assert witnessed() == ["kept", "notes", "old", "test"]
    command(tmp_path, "witnesses", "prune")
    assert witnessed() == ["kept", "notes", "test"]
