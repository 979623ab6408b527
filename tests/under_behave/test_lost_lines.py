"""behave has its own parser and finds its own files, and drops nothing silently either."""

from tests.helpers import command, write

GOOD = 'Feature: F\nScenario: Good\nThen I see "Notes"\n'


def behave(folder):
    write(folder / "steps/all.py", "import gherkin2ltl_runner.behave_steps")
    return command(folder, "features", "-D", "app=sample:notes", program="behave")


def test_what_behave_would_leave_out_stops_the_run(tmp_path):
    write(tmp_path / "features/a.feature", 'Feature: F\n**Scenario: Bad**\n- Then I see "Nothing"')
    write(tmp_path / "features/b.feature.txt", GOOD)
    write(tmp_path / "features/c.Feature", GOOD)
    done = behave(tmp_path)
    assert done.returncode == 1
    for words in ("a.feature:2: error", "    Scenario: Bad", "b.feature.txt:1: error", "c.Feature:1: error"):
        assert words in done.stdout, done.output


def test_a_line_that_behave_does_read_is_no_error(tmp_path):
    write(tmp_path / "steps/own.py", "from behave import step\n@step('all is well')\ndef _(context): pass")
    write(tmp_path / "features/a.feature", "Feature: F\nAs a user, I want it\nScenario: S\ngiven all is well")
    done = behave(tmp_path)
    assert (done.returncode, "1 step passed" in done.stdout) == (0, True), done.output
