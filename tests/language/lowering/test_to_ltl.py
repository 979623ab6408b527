"""The outline's table, row by row, and what may not change a formula."""

import re

import pytest

from gherkin2ltl import parse_formula
from tests.helpers import compiled, write

SHORT = {
    "P": '[text ~ "p"]',
    "S": '[screen ~ "s"]',
    "T": '[screen ~ "t"]',
    "Q": '[action = tap] & [target ~ "q"]',
    "A": '[text ~ "a"]',
    "NO_A": '![text ~ "a"] & ![app = gone]',
    "A_CAME": '[text ~ "a", appeared = true]',
}
TABLE = {
    'Then I can find "a" within 4 steps': "F{0,4} A",
    'When I tap "q"; Then I should find "a"': "X F(Q & X look U A)",
    'When I go to the "s" screen; And I tap "q"': "F(S & X(look U (Q)))",
    'Given I see "p"; And I am on the "s" screen; And I am on the "t" screen': "F(P & S & F T)",
    'Given I see "p"; When I tap "q"; Then I see "a"': "F(P & X(P U (Q & X look U A)))",
    'Given I see "p"; When later I tap "q"': "F(P & X F(Q))",
    'When I tap "q"; And I tap "q"': "X F(Q & X(look U (Q)))",
    'Given I tap "q"; And I tap "q"; When I tap "q"': "X F(Q & X(look U (Q & X F(Q))))",
    'When I see "a"; Then I tap "q"': "X look U (A & X F(Q))",
    'When I tap "q"; Then I do not see "a"; And I see "p"': "X F(Q & X look U (P & X wait U (NO_A & !A_CAME)))",
    'When I tap "q"; Then "a" disappears': "X F(Q & X wait U (NO_A))",
    'When I tap "q"; Then I see "p"; And I see "a" within 3 seconds': "X F(Q & F[0,3s] A & X look U (P & X look U A))",
    'When I tap "q"; Then I see "a" for 2 seconds': "X F(Q & X look U ((A & X wait) U[2s,inf] A))",
    'When I tap "q"; Then "a" was shown': "X F(Q & X look U A)",
    'Background:; Given I see "p"; Scenario: S; When I tap "q"': "F(P & X F(Q))",
    'Background:; Given I tap "q"; Scenario: S; Given I tap "q"': "X F(Q & X F(Q))",
    'Given I open up; When I tap "q"': "X F(Q & X look U (A & X F(Q)))",
    'Given it is up; When I tap "q"; Then it is up within 1 second': "F(A & X(A U (Q & F[0,1s] A & X look U A)))",
}


def formula_of(folder, text, paper=False):
    write(
        folder / "steps/a.steps",
        'Feature: W\nScenario: I open up\nWhen I tap "q"\nThen it is up\nScenario: it is up\nThen I see "a"',
    )
    (folder / "a.feature").write_bytes(text.encode())
    return compiled(folder / "a.feature", paper)[0].skeleton


def as_feature(steps):
    return "\n".join(["Feature: F", *["Scenario: S"] * ("Scenario" not in steps), *steps.split("; ")])


def expected(short):
    return parse_formula(re.sub(r"\b[A-Z_]+\b", lambda word: SHORT.get(word[0], word[0]), short))


@pytest.mark.parametrize("steps", TABLE)
def test_the_table(tmp_path, steps):
    assert formula_of(tmp_path, as_feature(steps)) == expected(TABLE[steps])


def test_the_papers_template(tmp_path):
    steps = 'Given I see "p"; When I tap "q"; Then I see "a"'
    assert formula_of(tmp_path, as_feature(steps), paper=True) == expected("F(P & X(P U (Q & X F A)))")


def in_steps(change):
    return lambda text: re.sub(r"(?m)^(Given|When|Then|And) (.*)", lambda step: f"{step[1]} {change(step[2])}", text)


VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub(r"\n(\w+) ", "\n\t\\1\t", text),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', r"“\1”", text),
    "single quotes": lambda text: text.replace('"', "'"),
    "capitals": in_steps(
        lambda step: re.sub(r'".*?"|\w+', lambda word: word[0] if '"' in word[0] else word[0].upper(), step)
    ),
    "doubled spaces": in_steps(lambda step: step.replace(" ", "  ")),
    "no-break spaces": in_steps(lambda step: step.replace(" ", "\u00a0")),
    "a full stop": in_steps(lambda step: step + "."),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_how_a_file_was_typed_changes_no_formula(tmp_path, variant):
    for steps, short in TABLE.items():
        assert formula_of(tmp_path, VARIANTS[variant](as_feature(steps))) == expected(short), steps


@pytest.mark.long
def test_a_scenario_of_500_steps_runs(tmp_path):
    from tests.helpers import verdict

    steps = 'When I tap "Home basket"\nThen "Home" rose by 2\n' * 250
    result = verdict(tmp_path, "sample:scores", steps)
    assert (result.status, result.actions) == ("passed", 250)
