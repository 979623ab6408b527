"""One project with every kind of verdict, for each front end to run."""

import json

from tests.helpers import write

FEATURE = """
Feature: Notes
  @smoke
  Scenario: Saving
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "1 note"
  Scenario: Wrong
    When I tap "New note"
    Then I see "Unicorn"
  Scenario Outline: Seeded <count>
    Given I have <count> notes
    Then I see "2 notes"
    Examples:
      | count |
      | 2     |
      | 3     |
  Scenario: Only Python
    Given I break
  Scenario: Unknown
    When I tap "New note"
    Then the moon is full
  @skip
  Scenario: Left out
    Given I break
    When I type "${NOT_SET}" into "Title"
  @xfail
  Scenario: Known bug
    Then I see "Unicorn"
  @xfail
  Scenario: Known bug in Python
    Given I break
  @xfail
  Scenario: Mended bug
    Then I see "Notes"
"""
STEPS = """
from behave import given
import gherkin2ltl_runner.behave_steps

@given("I have {count:d} notes")
def notes(context, count):
    for _ in range(count):
        context.execute_steps(f'When later I type "{context.title}" into "Title"\\nAnd I tap "Save"')

@given("I break")
def broken(context):
    assert False, "broken on purpose"
"""
VERDICTS = {
    "Saving": ("passed", True),
    "Wrong": ("failed", False),
    "Seeded 2": ("passed", True),
    "Seeded 3": ("failed", False),
    "Only Python": ("failed", False),
    "Unknown": ("undefined", False),
    "Left out": ("skipped", True),
    "Known bug": ("xfailed", True),
    "Known bug in Python": ("xfailed", True),
    "Mended bug": ("failed", False),
}


def write_project(folder):
    write(folder / "pyproject.toml", '[tool.gherkin2ltl]\napp = "sample:notes"\njson = "out.json"')
    write(folder / "features/notes.feature", FEATURE)
    write(folder / "features/steps/own.py", STEPS)
    write(folder / "features/environment.py", "def before_all(context):\n    context.title = 'Tea'")
    return folder


def verdicts_in(path):
    return {each["name"]: (each["status"], each["ok"]) for each in json.loads(path.read_text())["scenarios"]}
