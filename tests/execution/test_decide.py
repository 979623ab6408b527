"""`decide` can only lower a verdict, and a saved trace gives the run's own."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gherkin2ltl import parse_formula
from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.audit import audit
from gherkin2ltl_runner.execution.verdict.decide import decide
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.console import print_result
from gherkin2ltl_runner.reports.printer import Printer
from tests.helpers import command, compiled, feature

ANSWERS = st.sampled_from([True, False, None])
ASSUMPTIONS = st.lists(st.builds(Assumption, st.sampled_from(Reason)), max_size=4)


@given(ANSWERS, ASSUMPTIONS, ASSUMPTIONS)
def test_an_assumption_keeps_a_verdict_or_makes_it_inconclusive(holds, some, more):
    assert decide(holds).status == {True: "passed", False: "failed", None: "inconclusive"}[holds]
    for fewer, further in (([], some), (some, [*more, *some])):
        assert decide(holds, further).status in (decide(holds, fewer).status, "inconclusive")
    assert (decide(holds, some).reason is None) == (decide(holds, some).status == "passed")


@pytest.mark.parametrize(
    ("reason", "statuses"),
    [
        (Reason.SHOWS_NOTHING, ["inconclusive", "failed"]),
        (Reason.TWO_PAGES, ["passed", "inconclusive"]),
        (Reason.UNSTEADY, ["inconclusive", "inconclusive"]),
        (Reason.CHECKED_CHOICE, ["passed", "failed"]),
    ],
)
def test_an_assumption_lowers_only_the_verdict_that_rests_on_it(reason, statuses):
    assert [decide(holds, [Assumption(reason)]).status for holds in (True, False)] == statuses


def test_a_trace_of_the_first_release_is_judged_and_a_damaged_one_is_refused():
    first = {"format": "gherkin2ltl-trace/1", "earliest": 0, "time": 0, "atoms": ["p"]}
    assert audit(parse_formula("p"), [json.dumps(first)], "t")[0].status == "passed"
    for change, words in (
        ({"format": "gherkin2ltl-trace/3"}, "newer"),
        ({"assumptions": [{"reason": "x"}]}, "damaged"),
    ):
        with pytest.raises(UsageError, match=f"t:1: .*{words}"):
            audit(parse_formula("p"), [json.dumps(first | change)], "t")


def test_an_error_in_the_background_is_printed_once_a_run(tmp_path, capsys):
    [scenario], printer = compiled(feature(tmp_path, 'Then I see "A"')), Printer()
    for status in (Status.PASSED, Status.PASSED, Status.FAILED):
        print_result(printer, Result(scenario, status, warnings=["on the way, a page error: boom", "line 3: repaired"]))
    output = capsys.readouterr().out
    assert (output.count("boom"), output.count("repaired")) == (2, 3)


def test_the_json_has_the_reason_and_the_edit_and_the_saved_trace_agrees(tmp_path):
    feature(tmp_path, 'When I type "Milk" into "Title"\nThen I do not see "Unicorn"')
    done = command(tmp_path, "run", "--app=sample:notes", "--json=out.json", "--traces=traces")
    [result] = json.loads((tmp_path / "out.json").read_text())["scenarios"]
    assert (done.returncode, result["reason"], result["failed_line"]) == (1, "shows-nothing", 4)
    assert result["edit"] == {"kind": "replace", "line": 4, "text": 'I still do not see "Unicorn"'}
    done = command(tmp_path, "monitor", result["formula"], result["trace"])
    assert (done.returncode, done.stdout.startswith("unknown"), "shows-nothing" in done.stdout) == (1, True, True)
    with (tmp_path / result["trace"]).open() as lines:  # the assumptions are not about another formula
        assert audit(parse_formula("F settled"), lines, "t")[0].status == "passed"
