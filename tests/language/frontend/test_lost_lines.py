"""No step, scenario or file is dropped without an error, and prose stays legal."""

from random import Random

import pytest

from gherkin2ltl.language.compiler import Compilation, Compiler
from gherkin2ltl.language.frontend import gherkin
from gherkin2ltl.language.frontend.definitions import Glossary
from tests.helpers import write

GOOD = 'Scenario: Good\nWhen I tap "Save"\nThen I see "Saved"\n'


def compiled_text(text):
    compilation = Compilation()
    Compiler().add(gherkin.parse_document(text, "a.feature"), Glossary(), compilation)
    return compilation


def steps_of(compilation):
    return [([step.text for step in each.written.steps], each.written.tags) for each in compilation.scenarios]


def mended(text, problems):
    lines = text.split("\n")
    for problem in (each for each in problems if each.fix):
        (start, end), line = problem.fix.span, lines[problem.line - 1]
        lines[problem.line - 1] = line[:start] + problem.fix.text + line[end:]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "line",
    [
        *(
            f'{mark}Given I see "Notes"'
            for mark in ("• ", "- ", "1. ", "a) ", "o\t", "> ", "- [x] ", "\u200b", "Step 1: ")
        ),
        *(f'{word} I see "Notes"' for word in ("**Given**", "*Given*", "<b>Given</b>", "GIVEN", "Given:", "Gvien")),
        '**Given I see "Notes"**',
        'I see "Notes"',
        '2. I see "Notes"',
    ],
)
def test_a_lost_first_step_is_an_error_that_shows_it_mended(line):
    text = f'Feature: F\nScenario: S\n  {line}\n  When I tap "Save"\n  Then I see "Saved"'
    compilation = compiled_text(text)
    [problem] = compilation.problems
    assert (problem.line, problem.severity) == (3, "error")
    assert 'Given I see "Notes"' in problem.advice
    assert not compilation.scenarios[0].compiled
    assert mended(text, [problem]).split("\n")[2] == '  Given I see "Notes"'


@pytest.mark.parametrize(
    ("pasted", "step"),
    [
        ("I am logged in as an administrator.", "I am logged in as an administrator."),
        ("I have 3 items in my basket", "I have 3 items in my basket"),
        ("User is logged in", "User is logged in"),
        ("\uf0b7\tThe customer pays by card", "The customer pays by card"),
        ("1.\tNavigate to billing and pick a plan.", "Navigate to billing and pick a plan."),
        ("Step 1: Sign in with valid credentials", "Sign in with valid credentials"),
        ("Log in as “admin”", "Log in as “admin”"),
        ("*Pre-condition:* the basket is empty", "the basket is empty"),
        ("*Given*\nthe moon has risen", "the moon has risen"),
        ("- the moon has risen\nAnd I go back", "the moon has risen"),
    ],
)
def test_a_keywordless_step_is_not_lost_for_being_unknown_to_the_grammar(pasted, step):
    [problem] = compiled_text(f'Feature: F\nScenario: S\n{pasted}\nWhen I tap "Save"\nThen I see "Saved"').problems
    assert (problem.code, problem.severity) == ("step-in-description", "error")
    assert f"    Given {step}" in problem.advice.split("\n")


def test_a_remark_may_stand_above_an_and_that_goes_on_from_the_background():
    text = 'Feature: F\nBackground:\nGiven I tap "a"\nScenario: S\nThe usual case\nAnd I tap "b"\nThen I see "c"'
    assert compiled_text(text).problems == []


@pytest.mark.parametrize("heading", ["Scenario 1: Bad", "**Scenario: Bad**", "h3. Scenario: Bad", "Scenario 2 - Bad"])
@pytest.mark.parametrize("above", ["", "Rule: R\n", "Background:\n"])
def test_a_lost_scenario_is_an_error_and_its_fixes_bring_it_back(above, heading):
    text = f'Feature: F\n{above}{heading}\n- When the moon rises\n- Then I see "Moon"\n{GOOD}'
    problems = compiled_text(text).problems
    assert len(problems) == 3
    assert steps_of(compiled_text(mended(text, problems)))[0][0] == ["the moon rises", 'I see "Moon"']


@pytest.mark.parametrize(
    "prose",
    [
        'As a shopper, I want to tap "Pay"\nSo that I get my goods',
        "In order to save time\nAs a shopper\nI want to pay with one tap",
        'I want to see "Saved" after each change',
        "This covers what the shop does\nwhen a card is declined.",
        "- The total includes tax\n- but not shipping, which comes later.\n1. Owner: @ada",
        "**Background:** the shop opened in 2019.\nRule 1: prices are rounded",
        "The user saves.\nThe cart is empty.\nNotes are saved\nUsers can delete notes\nSee the wiki",
        "See JIRA-123\n- See the wiki\nAdd up the basket correctly\nCustomer pays by card\nI think this is flaky",
        "The user is charged twice without this.\n- Users can delete notes\n- Check with Ada, who wrote it",
        'The "Save" button is the main action.\nGiven-When-Then is new to this team',
    ],
)
def test_prose_is_legal_under_every_heading(prose):
    text = f'Feature: F\n{prose}\nRule: R\n{prose}\nScenario: S\n{prose}\nWhen I tap "a"\nThen I see "b"'
    assert compiled_text(text).problems == []


@pytest.mark.parametrize(
    ("language", "feature", "prose"),
    [
        ("en", "Feature", 'When a user taps "Save", the note is kept.\nThen, later, it is synced.'),
        ("nl", "Functionaliteit", 'Als klant wil ik op "Betalen" tikken\nEn snel klaar zijn, zonder account'),
        ("de", "Funktionalität", "Als Kunde möchte ich bezahlen.\nWenn die Karte abgelehnt wird, bleibt der Korb."),
        ("fr", "Fonctionnalité", "En tant que client\nJe veux payer\nEt recevoir ma facture"),
        ("es", "Característica", "Como cliente\nQuiero pagar\nY recibir mi factura"),
        ("ru", "Функция", "Как покупатель\nЯ хочу платить картой\nИ получать чек"),
        ("zh-CN", "功能", "作为顾客\n当我付款时，我希望收到收据。"),
    ],
)
def test_a_features_prose_may_start_with_a_keyword(language, feature, prose):
    assert compiled_text(f"# language: {language}\n{feature}: F\n{prose}\n").problems == []


FEATURES = [
    """Feature: Notes
    As a writer, I want to keep notes
    Background:
    Given I am on "Notes"
    @always
    Scenario: Save
    Given I see "New note"
    When I tap "Save"
    Then I see "Saved"
    Rule: Titles
    Scenario Outline: Name it
    When I type "<title>" into "Title"
    And I go back
    Then I see "<title>"
    Examples:
    | title |
    | Tea |
    Examples: Long
    | title |
    | Green tea |""",
    'Feature: One\n@slow\nScenario: A\nThen I see "a"\nScenario: B\nWhen I go back\nThen I see "b"',
    '# language: de\nFunktionalität: N\nSzenario: A\nWenn ich auf "Neu" tippe\nDann sehe ich "Titel"\n'
    'Szenario: B\nDann sehe ich "Neu"',
    '# language: ru\nФункция: З\nСценарий: А\nДано открыт список\nКогда я нажимаю "Да"\nТогда я вижу "Нет"\n'
    'Сценарий: Б\nТогда я вижу "Да"',
    '# language: ja\n機能: メモ\nシナリオ: 保存\nもし"保存"を押す\nならば"完了"が見える\nシナリオ: 次\nならば"次"が見える',
]
MARKS = [
    "• ",
    "•\t",
    "- ",
    "– ",
    "+ ",
    "◦ ",
    "\uf0b7\t",
    "1. ",
    "12) ",
    "1.2 ",
    "(a) ",
    "iv. ",
    "> ",
    "☐ ",
    "✅ ",
    "\ufeff",
]
WRAPS = [
    ("**", "**"),
    ("*", "*"),
    ("_", "_"),
    ("`", "`"),
    ("<b>", "</b>"),
    ("{color:red}", "{color}"),
    ("<li>", "</li>"),
]


def decorated(line, rng):
    first, space, rest = line.partition(" ")
    opening, closing = rng.choice(WRAPS)
    return rng.choice(
        [
            rng.choice(MARKS) + line,
            opening + line + closing,
            opening + first + closing + space + rest,
            rng.choice(MARKS) + opening + first + closing + space + rest,
            line.replace(":", f" {rng.randrange(1, 20)}:", 1),
            line.replace(":", rng.choice([" :", "：", " -"]), 1),
            line.replace(" ", rng.choice("\t\u00a0\u2003"), 1),
            line if line[0] in "@|" else rng.choice([first.upper(), first.lower()]) + space + rest,
        ]
    )


def test_decorated_lines_give_the_same_steps_or_an_error():
    rng, refused = Random(0), 0
    for _ in range(800):
        lines = [line.strip() for line in rng.choice(FEATURES).split("\n")]
        plain = compiled_text("\n".join(lines))
        assert not plain.malformed
        start = rng.randrange(len(lines))
        end, share = rng.randrange(start, len(lines)), rng.choice([0.4, 1])
        text = "\n".join(
            decorated(line, rng) if start <= number <= end and rng.random() < share else line
            for number, line in enumerate(lines)
        )
        result = compiled_text(text)
        refused += bool(result.malformed)
        assert result.malformed or steps_of(result) == steps_of(plain), text
    assert 400 < refused < 800


@pytest.mark.parametrize("heading", ["Scenario: S\v", "Scenario: S\u2028", "Background: "])
def test_a_step_on_its_headings_line_is_not_lost(heading):
    [problem] = compiled_text(f'Feature: F\n{heading}Given I see "a"\nThen I see "b"\n{GOOD}').problems
    assert (problem.line, problem.fix) == (2, None)
    assert "line of its own" in problem.advice


def test_a_definition_loses_no_step_and_a_defined_phrase_needs_its_keyword(tmp_path):
    write(tmp_path / "steps/a.steps", 'Feature: W\nScenario: all is well\n• Then I see "a"\nAnd I see "b"')
    path = write(tmp_path / "a.feature", 'Feature: F\nScenario: S\nall is well\nThen I see "c"')
    problems = Compiler().compile([path]).problems
    assert [(each.file.rpartition("/")[2], each.line) for each in problems] == [("a.feature", 3), ("a.steps", 3)]


def test_features_are_found_in_any_letter_case_and_through_links(tmp_path):
    for name in ("features/a.feature", "features/c.Feature", "features/d.FEATURE", "shared/e.feature"):
        write(tmp_path / name, f"Feature: F\n{GOOD}")
    (tmp_path / "features/linked").symlink_to(tmp_path / "shared")
    (tmp_path / "features/loop").symlink_to(tmp_path / "features")
    compilation = Compiler().compile([tmp_path / "features"])
    assert (len(compilation.scenarios), compilation.problems) == (4, [])


@pytest.mark.parametrize(
    ("name", "is_named"),
    [
        *((name, True) for name in ("b.feature.txt", "b.feature.docx", "b.feture", "b.features", "b.txt", "b")),
        ("steps/b.steps.txt", True),
        *((name, False) for name in ("b.feature.bak", "b.feature~", "b.feature.off", "b.md", ".b.feature.swp")),
    ],
)
def test_a_misnamed_file_is_named_and_one_that_was_put_aside_is_not(tmp_path, name, is_named):
    write(tmp_path / "a.feature", f"Feature: F\n{GOOD}")
    write(tmp_path / "notes.txt", "Ask Ada: which features?")
    path = write(tmp_path / name, f"Feature: F\n{GOOD}")
    problems = Compiler().compile([tmp_path]).problems
    assert {(each.file, each.severity) for each in problems} == ({(str(path), "error")} if is_named else set())


@pytest.mark.parametrize("first_line", ["", "# Language: ru\n", "# language: de\n"])
def test_a_file_in_an_undeclared_language_gets_one_error_that_says_so(first_line):
    [problem] = compiled_text(f'{first_line}Функция: З\nСценарий: А\nКогда я нажимаю "Да"\nТогда я вижу "Нет"').problems
    assert "Russian" in problem.message
    assert '"# language: ru"' in problem.message


@pytest.mark.parametrize(
    "body", [GOOD * 6, 'Scenario Outline: S\nThen I see "<a>"\nExamples:\n| a |\n' + "| b |\n" * 11]
)
def test_too_many_steps_are_refused_before_any_is_compiled(monkeypatch, body):
    monkeypatch.setattr(gherkin, "MAX_STEPS_IN_FILE", 10)
    compilation = compiled_text(f"Feature: F\n{body}")
    assert ([each.code for each in compilation.problems], compilation.scenarios) == (["file-too-large"], [])


def test_quoted_names_do_not_count_as_words():
    names = " and ".join(f'"Name {number}"' for number in range(30))
    assert compiled_text(f"Feature: F\nScenario: S\nThen I see {names}").problems == []
