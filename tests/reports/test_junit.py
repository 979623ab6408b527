from xml.etree import ElementTree

from gherkin2ltl_runner.execution.verdict.result import skipped
from gherkin2ltl_runner.reports.machine import to_junit
from gherkin2ltl_runner.secrets.redaction import Secrets
from tests.helpers import compiled, write


def test_every_case_has_a_name_of_its_own(tmp_path):
    twice = 'Scenario: Plain\nThen I see "a"\n' * 2
    outline = 'Scenario Outline: Pay\nThen I see "<a>"\nExamples:\n| a |\n| 1 |\n| 2 |\nExamples:\n| a |\n| 3 |'
    path = write(tmp_path / "a.feature", f"Feature: F\n{twice}Rule: Cards\n{outline}")
    cases = ElementTree.fromstring(to_junit(list(map(skipped, compiled(path))), Secrets())).iter("testcase")
    rows = [f"Cards - Pay - #{row}" for row in ("1.1", "1.2", "2.1")]
    assert [case.get("name") for case in cases] == ["Plain", f"Plain ({path}:4)", *rows]
