"""Bad files, definitions, and what `check` finds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl.language.compiler import Compilation, Compiler
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import parse_document
from gherkin2ltl.language.lint.rules import check
from gherkin2ltl.language.printing.json import to_json
from tests.helpers import compiled, write

OUTLINE = 'Scenario Outline: S\nThen I see "<{}>"\nExamples:\n'.format
FORMULA = 'Scenario: S\nThen the formula holds:\n"""\n{}\n"""'.format
A = '[text ~ "a"]'


def problems(folder, body, steps=""):
    write(folder / "steps/a.steps", f"Feature: W\n{steps}")
    compilation = Compiler().compile([write(folder / "a.feature", f"Feature: F\n{body}")])
    return [(each.line, each.severity, each.message) for each in (*compilation.problems, *check(compilation))]


@pytest.mark.parametrize(
    ("body", "line", "severity", "words"),
    [
        ('Scenario: S\ngiven I see "a"\nThen I see "b"', 3, "error", "looks like a step"),
        ('Scenario: S\nGvien I see "a"\nThen I see "b"', 3, "error", "looks like a step"),
        ('Scenario: S\nGiven\u00a0I see "a"\nThen I see "b"', 3, "warning", "plain space"),
        ('Scenaro: S\nThen I see "a"', 2, "error", "looks like a heading"),
        ('Then I see "a"', 2, "error", "under no scenario"),
        ('Scenario: S\nWhen I tap "a"\nthen I see "b"', 4, "error", "expected a step"),
        ('Scenario: S\nWhen I tap "New note', 3, "error", "no partner"),
        ("Scenario: S", 2, "error", "no steps"),
        (OUTLINE("n") + "| n |", 2, "error", "no rows"),
        (OUTLINE("n") + "| n |\n| 2 | 250", 6, "error", 'does not end with "|"'),
        (OUTLINE("typo") + "| n |\n| 2 |", 3, "error", "<typo> is not a column"),
        ('Scenario: S\nThen I see "<n>"\nExamples:\n| n |\n| 2 |', 2, "warning", "behave"),
        ("Scenario: S\nThen I see the following:\n```\na\n```", 4, "warning", "behave"),
        ('Scenario: S\nThen I see "a"\n| b |', 3, "error", "no use for the table"),
        (f'Scenario: S\nThen I see "{"a" * 6000}"', 3, "error", "at most 5000"),
        ('Scenario: S\nWhen I tap "a" 1000000 times', 3, "error", "from 1 to 500"),
        (FORMULA("F(p &\n  ?)"), 6, "error", "did not expect"),
        (FORMULA("F [colour = red]"), 3, "error", "colour"),
        (FORMULA("F nobodyMoved"), 3, "error", "nobodyMoved"),
        ('Scenario: S\nWhen I tap "a"', 2, "warning", "no outcome"),
        (
            'Scenario: S\nGiven I see "Note saved"\nAnd I see "b"\nAnd I do not see "saved"\nThen I see "c"',
            5,
            "error",
            "lines 3 and 5",
        ),
        (
            'Scenario: S\nThen "T" is greater than 100\nAnd "U" is 3\nAnd "T" is less than "$50"',
            5,
            "error",
            "lines 3 and 5",
        ),
        ('Scenario: S\nThen "a" is enabled\nAnd "a" is disabled', 4, "error", "contradict"),
        ('Scenario: S\nThen "T" is "a"\nAnd "T" is "b"', 4, "error", "contradict"),
        ('Scenario: S\nThen "a" is selected in "T"\nAnd "a" is not selected in "T"', 4, "error", "contradict"),
        ('Scenario: S\nWhen I tap "a"\nThen I see "b" instead', 4, "error", "what should be gone"),
        ('Scenario: S\nWhen I tap "a"\nAnd I tap "b"\nThen "c" was never shown', 5, "error", "the last action"),
        ('Scenario: S\nWhen I type "a" in "T"\nAnd I also type "b" in the "T" field', 4, "error", "typing replaces"),
        ('Scenario: S\nWhen I tap the kebab menu\nThen I see "a"', 3, "warning", 'named "kebab"'),
        ('Scenario: S\nThen I see fewer than 0 "a" buttons', 3, "error", "contradicts itself"),
        ('Scenario: S\nGiven "T" is greater than 5\nThen "T" is greater than 3', 4, "warning", "cannot fail"),
        ('Scenario: S\nThen I see at least 0 "a" buttons', 3, "warning", "cannot fail"),
        ('Scenario: S\nThen I see "a" within 0 seconds', 3, "error", "impossible"),
        (FORMULA(f"F{{0,2}} {A} & G{{0,3}} !{A}"), 3, "error", "no trace of up to"),
        (FORMULA(f"F[0,1s] {A} & G[0,2s] !{A}"), 3, "error", "no trace of up to"),
        (FORMULA("F([action = tap] & [action = back])"), 3, "error", "no trace of up to"),
        (FORMULA(f"F {A} | G !{A}"), 3, "warning", "cannot fail"),
    ],
)
def test_a_problem_is_found_at_its_line(tmp_path, body, line, severity, words):
    [found] = problems(tmp_path, body)
    assert found[:2] == (line, severity)
    assert words in found[2]


@pytest.mark.parametrize(
    "body",
    [
        'Scenario: S\nThe user saves.\nWhen I tap "a"\nThen I see "Loading"\nAnd "Loading" disappears',
        'Scenario: S\nThen "Ham" is selected in "Toppings"\nAnd "Olives" is selected in "Toppings"',
        'Scenario: S\nGiven "Ham" is selected in "Toppings"\nThen "Olives" is not selected in "Toppings"',
        'Scenario: S\nWhen I tap "a" instead\nThen I do not see "a"\nAnd I see "b" instead',
        'Scenario: S\nWhen I tap the "kebab" menu\nThen "c" was never shown\nAnd "Name" equals "New name"',
        'Scenario: S\nThen every product in the "Shop" list shows "Add"\nAnd I see "Milk" in any row',
        'Scenario: S\nWhen I type "a" in "T"\nAnd I also type "b" in "U"\nThen I see "c"',
        'Scenario: S\nWhen I type "a" in "T" and press Enter\nAnd I type "b" in "T" too\nThen I see "c"',
        OUTLINE("price (eur)") + '| price (eur) |\n| 5 "big" ones |',
        FORMULA(f"F[2s,3s] {A} & G[0,1s] !{A}"),
    ],
)
def test_sound_files_have_none(tmp_path, body):
    assert problems(tmp_path, body) == []


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (
            "Scenario: it works\nThen all is well\nScenario: all is well\nThen it works",
            "'it works' → 'all is well' → 'it works'",
        ),
        ('Scenario: it works\nThen I see "a"\nScenario: It  works\nThen I see "b"', "already defined"),
        ('Scenario: it <x>\nThen I see "a"\nScenario: <y> works\nThen I see "b"', "more than one definition"),
        ('Scenario: it works\nThen I see "<what>"', "no value for <what>"),
        ("Scenario: it works\nThen pigs fly", "in the definition of 'it works'"),
        ('Scenario: it works\nThen I see "a"\nScenario: spare\nThen I see "b"', "no step uses 'spare'"),
        (
            "".join(
                f"Scenario: {'it works' if n == 0 else f'step {n}'}\n" + f"Then step {n + 1}\n" * 9 for n in range(15)
            )
            + 'Scenario: step 15\nThen I see "a"',
            "more than 2000",
        ),
    ],
)
def test_faults_in_definitions(tmp_path, steps, words):
    assert any(words in message for _, _, message in problems(tmp_path, "Scenario: S\nThen it works", steps))


def test_definitions_take_tables_any_language_and_win_over_the_grammar(tmp_path):
    write(
        tmp_path / "steps/fr.steps",
        '# language: fr\nFonctionnalité: Mots\nScénario: je saisis\nQuand I type "<mot>" into "Mot"\nScénario: I go back\nQuand I tap "Retour"',
    )
    path = write(
        tmp_path / "a.feature",
        '# language: fr\nFonctionnalité: F\nScénario: S\nQuand je saisis:\n| mot |\n| a" into "b |\n| deux |\nEt I go back',
    )
    actions = [stage.action for stage in compiled(path)[0].stages]
    assert [(each.target.name, each.value) for each in actions] == [
        ("Mot", 'a" into "b'),
        ("Mot", "deux"),
        ("Retour", None),
    ]


def test_json_has_every_scenario_that_could_be_read(tmp_path):
    path = write(
        tmp_path / "a.feature",
        'Feature: F\nScenario: A\nWhen I type "Milk" into the Name field\nScenario: B\nWhen I tapp "Save"',
    )
    output = to_json(Compiler().compile([path]))
    good, bad = output["scenarios"]
    assert good["steps"] == [
        {"line": 3, "text": 'I type "Milk" into the Name field', "kind": "type", "target": "Name", "value": "Milk"}
    ]
    assert (bad["formula"], bad["steps"][0]["kind"]) == (None, "undefined")
    assert 'I tap "Save"' in output["problems"][0]["message"]


LINES = [
    "Feature: F",
    "Rule: R",
    "Background:",
    "Scenario: S",
    "Scenario Outline: O",
    "Examples:",
    "| a | b |",
    "||",
    '"""',
    "@always",
    "@a b",
    "# language: xx",
]
LINES += [
    "Given",
    'When I tap "<a>"',
    "And I fill in the following:",
    "Then the formula holds:",
    "* I see the following:",
    "Then <b>",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=5), max_size=9))
def test_a_junk_file_never_raises(lines):
    compilation = Compilation()
    Compiler().add(parse_document("\n".join(["Feature: F", *lines]), "junk.feature"), Glossary(), compilation)
    assert all(each["formula"] or compilation.problems for each in to_json(compilation)["scenarios"])


@pytest.mark.parametrize(
    ("slip", "mended"),
    [
        ('Then I se "Total"', 'Then I see "Total"'),
        ("Then I see 2 rwos", "Then I see 2 rows"),
        ('then I see "Total"', 'Then I see "Total"'),
        ('Thn I see "Total"', 'Then I see "Total"'),
        ("Totals are shown", None),
    ],
)
def test_a_slip_after_the_first_step_has_a_fix(tmp_path, slip, mended):
    path = write(tmp_path / "a.feature", f"Feature: F\nScenario: S\nWhen I go back\n{slip}")
    (fix,) = (problem.fix for problem in Compiler().compile([path]).problems)
    assert (fix and slip[: fix.span.start] + fix.text + slip[fix.span.end :]) == mended
