"""Each error production refuses its own example, at the marked word, and with a hint."""

import re
from pathlib import Path

import pytest

from gherkin2ltl.language import semantics
from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.semantics.elaborate import meaning_of
from gherkin2ltl.language.semantics.refusals.catalog import catalog
from gherkin2ltl.language.syntax.parser import UnsupportedWording
from tests.helpers import compiled, feature
from tests.language.corpus import step_of

SEMANTICS = Path(semantics.__file__).parent
PRODUCTIONS = [production for section in catalog().sections for production in section.productions]


@pytest.mark.parametrize("production", PRODUCTIONS, ids=lambda production: production.example)
def test_a_production_refuses_its_example(production):
    step = step_of(production.example.replace("^", ""))
    with pytest.raises(UnsupportedWording) as refused:
        meaning_of(step)
    refusal = refused.value
    assert (refusal.code, step.text[refusal.token.start :]) == (production.code, production.example.partition("^")[2])
    assert refusal.hint


@pytest.mark.parametrize(
    ("step", "fixed"),
    [
        ('When I clcik "Save"', 'When I click "Save"'),
        ("When I tap the red button", 'When I tap the "red" button'),
        ('When I type gibberish into "Name"', 'When I type "gibberish" into "Name"'),
        ('Then I see "Milk" in stock', 'Then I see "Milk" in "stock"'),
        ("Then I see the current time", 'Then I see the "current time"'),
        ("When I tap Bob's row", 'When I tap "Bob\'s" row'),
        ("Then I see Your order is on its way", 'Then I see "Your order is on its way"'),
        ("When I tap the Save and Close button", 'When I tap the "Save and Close" button'),
        ("Then the job is updated", 'Then the "job" is "updated"'),
        ("Then I see the logo", None),
        ('When I click outside "Menu"', None),
        ('Then I see the missing task "Milk"', None),
    ],
)
def test_a_refused_step_is_answered_with_its_quoted_form(tmp_path, step, fixed):
    [problem] = Compiler().compile([path := feature(tmp_path, step)]).problems
    line = path.read_text().split("\n")[problem.line - 1]
    if fixed is None:
        assert problem.fix is None
        return
    (start, end), text = problem.fix
    assert (line[:start] + text + line[end:]).strip() == fixed
    assert f"  {fixed.partition(' ')[2]}" in problem.advice.splitlines()
    assert compiled(feature(tmp_path, fixed))


def test_every_code_has_a_hint_and_an_example():
    raised = {code for path in SEMANTICS.glob("*.py") for code in re.findall(r'refusal\("(.+?)"', path.read_text())}
    assert raised == {production.code for production in PRODUCTIONS if not production.pattern}
    assert all(catalog().hints.values())
