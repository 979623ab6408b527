"""The oracle on the simulated device, where time is exact and long screens must be scrolled through."""

import pytest

from tests.helpers import compiled, feature, verdict

HELP = 'When I tap "More options"\nAnd I tap "Help"\n'
MOVE = 'When I tap "Board" at 55%, 80%\nAnd I tap "Board" at 55%, 55%\n'


def test_eventually_is_another_formula_and_another_verdict(tmp_path):
    steps = [f'{MOVE}Then I {adverb}see "Computer played"' for adverb in ("", "eventually ")]
    assert len({compiled(feature(tmp_path, each))[0].formula for each in steps}) == 2
    assert [verdict(tmp_path, "sample:chess?reply=9", each).status for each in steps] == ["failed", "passed"]


@pytest.mark.parametrize(("reply", "status"), [(1, "passed"), (3, "failed")])
def test_a_deadline_after_a_search_counts_from_its_last_action(tmp_path, reply, status):
    steps = f'{MOVE}And I can find "Moves made"\nThen I see "Computer played" within 2 seconds'
    assert verdict(tmp_path, f"sample:chess?reply={reply}", steps).status == status


def test_a_long_table_of_outcomes_is_judged(tmp_path):
    absent = ", ".join(f'"Topic {number}"' for number in range(20))
    assert verdict(tmp_path, "sample:notes", f'{HELP}Then I do not see {absent} or "Unicorn"').status == "passed"
    assert verdict(tmp_path, "sample:notes", f'{HELP}Then I do not see {absent} or "Shortcuts"').status == "failed"


def test_a_set_up_step_does_not_switch_always_off(tmp_path):
    steps = 'Given the device is in dark mode\nThen I do not see "Version"'
    result = verdict(tmp_path, "sample:notes", steps, "@always")
    assert (result.status, [step.text for step in result.way[1:]]) == (
        "failed",
        ['I tap "More options"', 'I tap "About"'],
    )


def test_a_set_up_step_does_not_free_the_search_from_a_given(tmp_path):
    steps = 'Given I see "0 notes"\nAnd I am offline\nWhen I tap "Save"'
    assert verdict(tmp_path, "sample:notes", steps).status == "failed"
