"""A project's Python steps and hooks, where behave is not the command."""

import pytest

from gherkin2ltl_runner import run
from tests.helpers import feature, write

APP = "sample:notes"
STEPS = """
from behave import given, step

@step('I note "{words}"')
def note(context, words):
    context.log.append(words)

@given("I have these notes")
def notes(context):
    for row in context.table:
        context.execute_steps(f'When later I type "{row["title"]}" into "Title"\\nAnd I tap "Save"')

@step("I break")
def broken(context):
    assert False, "broken on purpose"

@step('I tap "Search"')
def instead(context):
    note(context, context.text)
"""
HOOKS = """
from pathlib import Path

def before_all(context):
    context.log = [context.config.userdata["app"]]

def before_feature(context, feature):
    context.log.append(feature.name)

def before_tag(context, tag):
    assert tag != "refused", "no such fixture"
    context.add_cleanup(context.log.append, f"end of {tag}")

def after_all(context):
    Path(__file__).with_name("log.txt").write_text(", ".join(context.log))
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "pyproject.toml", "")
    write(tmp_path / "features/steps/own.py", STEPS)
    write(tmp_path / "features/environment.py", HOOKS)
    return tmp_path


def verdict(project, app, steps, tags=""):
    return run(feature(project, steps, tags), app=app).scenarios[0]


def test_steps_and_hooks_run_in_order_and_win_over_ours(project):
    steps = 'Given I note "a"\nWhen I tap "New note"\nAnd I tap "Search"\n"""\nb\n"""\nThen I see "Text note"'
    assert verdict(project, APP, steps, "@db").status == "passed"
    assert (project / "features/log.txt").read_text() == f"{APP}, Test, a, b, end of db"


def test_a_step_reads_its_table_and_runs_built_in_steps(project):
    steps = 'Given I have these notes\n| title |\n| Tea |\n| Milk |\nThen I see "2 notes"'
    assert verdict(project, APP, steps).status == "passed"
    assert verdict(project, f"{APP}?bug=dead-save", steps).status == "failed"


@pytest.mark.parametrize(
    ("steps", "line"),
    [("Given I break", 3), ('Given I break\nThen I see "Notes"', 3), ('Then I see "Notes"\nAnd I break', 4)],
)
def test_a_step_that_fails_is_blamed(project, steps, line):
    result = verdict(project, APP, steps)
    assert (result.status, result.failed_line, "broken on purpose" in result.message) == ("failed", line, True)


def test_a_hook_that_fails_is_an_error(project):
    result = verdict(project, APP, 'Then I see "Notes"', "@refused")
    assert (result.status, "no such fixture" in result.message) == ("error", True)


def test_a_file_that_cannot_be_loaded_is_named_with_its_line(project):
    write(project / "features/steps/other.py", "import json\nimport no_such_module")
    result = verdict(project, APP, 'Given I note "a"')
    assert (result.status, "other.py:2: cannot be loaded: ModuleNotFoundError" in result.message) == ("error", True)
