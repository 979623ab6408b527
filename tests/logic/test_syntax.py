import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl import FormulaError, Monitor, parse_formula
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.printing import to_dot, to_latex, to_spot
from tests.logic.generators import formulas

bracketed = st.builds(lambda text: ltl.Atom.of(ltl.Clause("text", "~", text)), st.text(max_size=8))


@settings(max_examples=300)
@given(formulas() | formulas(leaves=bracketed))
def test_printing_then_parsing_gives_the_same_formula(formula):
    assert parse_formula(str(formula)) == formula


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("a U b U c", "a U (b U c)"),
        ("!a U b & c | d -> e", "((((!a) U b) & c) | d) -> e"),
        ("F a U b", "(F a) U b"),
        ("a U{1}[0,500ms] b", "a U{1,1}[0s,0.5s] b"),
        ('F [text~"A"]', 'F{0,inf}([text ~ "A"])'),
        ("Fine & Good", "(Fine) & (Good)"),
    ],
)
def test_precedence_and_spelling(text, grouped):
    assert parse_formula(text) == parse_formula(grouped)


@pytest.mark.parametrize(
    ("text", "column", "reason"),
    [("p &", 4, "ends too soon"), ("p ? q", 3, "'?'"), ("F{3,1} p", 2, "empty"), ("", 1, "ends"), ("U", 1, "side")],
)
def test_errors_have_a_place(text, column, reason):
    with pytest.raises(FormulaError) as error:
        parse_formula(text)
    assert error.value.column == column
    assert reason in error.value.reason


def test_deep_nesting_needs_no_recursion():
    text = "F(p & " * 3000 + "q" + ")" * 3000
    formula = parse_formula(text)
    assert str(formula) == text
    assert formula == parse_formula(text)
    monitor = Monitor(formula)
    monitor.step({"p", "q"})
    assert monitor.finish()


def test_other_notations():
    formula = parse_formula('X F{0,1} [text ~ "50%"]')
    atom = "\"[text ~ '50%']\""
    assert to_spot(formula) == f"X[!](({atom} | (true & X[!]({atom}))))"
    assert r'\texttt{[text \textasciitilde{} "50\%"]}' in to_latex(formula)
    assert 'n2 [label="[text ~ \\"50%\\"]", shape=box];' in to_dot(formula, "title")
