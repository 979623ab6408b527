"""behave, as a subprocess: the only way in which its registry behaves as it does for users."""

import json
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT, command, feature, write

OWN_STEPS = """
import asyncio
from behave import given, step
from gherkin2ltl_runner import observation

@step('I note "{words}"')
def note(context, words):
    asyncio.run(asyncio.sleep(0))
    with open("log.txt", "a") as log:
        print(words, file=log)

@given("I have a note")
def nested(context):
    context.execute_steps('When I type "Tea" into "Title"\\nAnd I tap "Save"')

@step('I tap "Mine"')
def mine(context):
    note(context, "mine")

@step("I break")
def broken(context):
    assert False, "broken on purpose"

@observation("there are <count> texts or more")
def enough(screen, count):
    return len(screen.texts) >= int(count)
"""


@pytest.fixture(params=["a_first.py", "z_last.py"])
def behave(tmp_path, request):
    write(tmp_path / "steps" / request.param, "import gherkin2ltl_runner.behave_steps")
    write(tmp_path / "steps" / "own.py", OWN_STEPS)

    def behave(steps, *more, app="sample:notes"):
        feature(tmp_path, steps)
        done = command(
            tmp_path, "features", "-D", f"app={app}", "-f", "json", "-o", "out.json", *more, program="behave"
        )
        done.steps = [
            step.get("result", {})
            for step in json.loads((tmp_path / "out.json").read_text())[0]["elements"][0]["steps"]
        ]
        done.statuses = [step.get("status") for step in done.steps]
        done.log = (tmp_path / "log.txt").read_text().split() if (tmp_path / "log.txt").exists() else []
        return done

    return behave


def test_the_verdict_lands_on_the_step_that_earned_it(behave, tmp_path):
    done = behave(
        'When I tap "Save"\nThen I see "1 note"\nAnd I see "Milk"\nAnd I see "1 note"',
        "--junit",
        "-D",
        "report=report.html",
    )
    assert (done.returncode, done.statuses) == (1, ["passed", "passed", "failed", None])
    assert '"Milk" was not on the screen' in str(done.steps[2]["error_message"])
    assert ElementTree.parse(next((tmp_path / "reports").iterdir())).find(".//failure") is not None
    assert "Milk" in (tmp_path / "report.html").read_text()


def test_own_steps_run_before_between_and_after_ours(behave):
    steps = """
        Given I note "before"
        When I type "Milk" into "Title"
        And I tap "Mine"
        And I tap "Save"
        Then there are 2 texts or more
        And I note "between"
        And I can find "Version"
        And I note "after"
    """
    done = behave(steps, "-D", "reset=echo reset >> log.txt")
    assert done.returncode == 0, done.output
    assert done.log[-5:] == ["reset", "before", "mine", "between", "after"]


def test_what_follows_several_own_steps_is_still_judged(behave):
    done = behave('When I tap "New note"\nAnd I note "one"\nAnd I note "two"\nThen I see "Unicorn"')
    assert (done.returncode, done.statuses) == (1, ["passed", "passed", "passed", "failed"])


@pytest.mark.parametrize("ending", ["", '\nThen I see "Text note"'])
def test_a_failure_in_an_own_step_reaches_our_reports(behave, tmp_path, ending):
    behave(f'When I tap "New note"\nAnd I break{ending}', "-D", "json=ours.json")
    [scenario] = json.loads((tmp_path / "ours.json").read_text())["scenarios"]
    assert (scenario["status"], "broken on purpose" in scenario["message"]) == ("failed", True)


def test_nested_steps_are_not_wiped_by_a_reset(behave):
    done = behave('Given I have a note\nWhen I tap "Tea"\nThen the "Title" field contains "Tea"')
    assert done.returncode == 0, done.output


def test_an_undefined_step_starts_no_app(behave):
    done = behave('When I tap "Save"\nThen the moon is full', "-D", "reset=echo reset >> log.txt")
    assert (done.returncode, done.statuses[1], done.log) == (1, "undefined", [])
    assert "Scenario: the moon is full" in done.output


def test_a_mistyped_keyword_is_not_passed_over(tmp_path):
    write(tmp_path / "steps/ours.py", "import gherkin2ltl_runner.behave_steps")
    feature(tmp_path, 'Gvien I see "Unicorn"\nWhen I tap "Save"')
    done = command(tmp_path, "features", "-D", "app=sample:notes", program="behave")
    assert (done.returncode, "test.feature:3: error" in done.output, "looks like a step" in done.output) == (
        1,
        True,
        True,
    )


def test_the_projects_own_features_pass_under_a_bare_behave(tmp_path):
    done = command(ROOT, "-D", f"witnesses={tmp_path}", "-D", f"cache={tmp_path}", program="behave")
    assert (done.returncode, "0 failed" in done.stdout) == (0, True), done.output


def test_check_knows_the_projects_python_steps_and_run_runs_them(tmp_path):
    write(tmp_path / "steps" / "own.py", OWN_STEPS)
    feature(tmp_path, 'Given I have a note\nWhen I tap "Tea"\nThen I note "done"')
    assert command(tmp_path, "check").returncode == 0
    assert command(tmp_path, "run", "--app", "sample:notes").returncode == 0
    assert (tmp_path / "log.txt").read_text() == "done\n"


def test_the_starter_project_takes_hooks_and_refuses_a_mistyped_setting(tmp_path):
    command(tmp_path, "init")
    write(tmp_path / "features/environment.py", "def before_all(context):\n    print('hooked')")
    done = command(tmp_path, "-D", "devices=mine", "-D", "junit=out.xml", program="behave")
    assert (done.returncode, "hooked" in done.stdout, (tmp_path / "out.xml").exists()) == (0, True, True)
    done = command(tmp_path, "-D", "frozn=true", program="behave")
    assert (done.returncode, "the nearest is 'frozen'" in done.stdout) == (1, True)
    write(tmp_path / "features/unreadable.feature", "nonsense")
    assert command(tmp_path, "-D", "junit=out.xml", program="behave").returncode == 1
    assert not (tmp_path / "out.xml").exists()
