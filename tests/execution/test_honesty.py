"""Corners in which a run could turn green, or lose or leak something, without the app working."""

import pytest

from tests.helpers import command, feature, verdict, write

FULL_AT_THREE = "sample:notes?bug=full-at-three"
SAVING = """
    When I type "Milk" into "Title"
    And I tap "Save"
    Then I see "Milk"
"""


@pytest.mark.parametrize("step", ["Given I save a note", "Given I save a note eventually"])
def test_the_outcome_of_a_defined_phrase_is_never_sought(tmp_path, step):
    definition = 'Feature: Words\nScenario: I save a note\n* I tap "New note"\n* I go back\n* I see "1 note"'
    write(tmp_path / "steps" / "words.steps", definition)
    assert verdict(tmp_path, "sample:notes", step).status == "failed"


def test_a_then_that_searches_says_when_it_changed_data(tmp_path):
    result = verdict(tmp_path, "sample:notes", 'Then I can find "Version"')
    assert (result.status, result.warnings) == ("passed", [])
    result = verdict(tmp_path, "sample:notes", 'Then I can find "1 note"')
    assert (result.status, "may have made this true" in result.warnings[0]) == ("passed", True)


def test_the_app_is_not_blamed_for_a_way_that_the_budget_left_unshrunk(tmp_path):
    steps = 'Given I see "1 note"\nThen I see "Unicorn"'
    statuses = [verdict(tmp_path / str(n), "sample:notes", steps, max_actions=n).status for n in range(2, 30)]
    assert list(dict.fromkeys(statuses)) == ["not_found", "inconclusive", "failed"]


def test_always_does_not_pass_on_the_plainest_way_alone(tmp_path):
    result = verdict(tmp_path, FULL_AT_THREE, SAVING, "@always", max_actions=40)
    assert (result.status, "after 1 of" in result.message) == ("not_found", True)


def test_a_stored_counterexample_is_replayed_whatever_the_budget(tmp_path):
    assert verdict(tmp_path, FULL_AT_THREE, SAVING, "@always").status == "failed"
    assert verdict(tmp_path, FULL_AT_THREE, SAVING, "@always", max_actions=8).status == "failed"


def test_always_with_no_action_cannot_search_in_a_then(tmp_path):
    feature(tmp_path, 'Then I can find "Version" within 2 steps', "@always")
    done = command(tmp_path, "compile")
    assert (done.returncode, "test.feature:4" in done.output) == (2, True)


def test_a_line_with_no_scenario_is_refused(tmp_path):
    path = feature(tmp_path, 'Then I see "Notes"')
    done = command(tmp_path, "run", f"{path}:2", f"{path}:99", "--app", "sample:notes")
    assert (done.returncode, "test.feature:99" in done.output) == (2, True)


def test_a_cache_folder_of_the_users_own_keeps_its_gitignore(tmp_path):
    ignored = write(tmp_path / ".gitignore", "build/\n")
    assert verdict(tmp_path, "sample:notes", 'Then I can find "Version"', cache=".").status == "passed"
    assert ignored.read_text() == "build/\n"


@pytest.mark.parametrize("front", [("gherkin2ltl", "run", "--app"), ("behave", "-D", "app=")])
def test_a_secret_is_masked_before_its_own_scenario_runs(tmp_path, front):
    write(tmp_path / "steps" / "ours.py", "import gherkin2ltl_runner.behave_steps")
    feature(tmp_path, 'Then I see "Unicorn"\nScenario: Later\nWhen I type "${WORDS}" into "Title"')
    program, verb, option = front
    words = [verb, f"{option}sample:notes" if option.endswith("=") else f"{option}=sample:notes"]
    done = command(tmp_path, *words, program=program, env={"WORDS": "More options"})
    assert ('"Search", "${WORDS}"' in done.output, "More options" in done.output) == (True, False), done.output
