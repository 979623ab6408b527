"""No word is dropped: each changes the formula, or the step is refused with advice that helps."""

import random
import re
import textwrap
from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.frontend.gherkin import StepError
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import ActionPart, Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.catalog import all_examples
from gherkin2ltl.language.printing.english import claim, read_back
from gherkin2ltl.language.printing.json import to_json
from gherkin2ltl.language.syntax.lexer import tokenize
from gherkin2ltl.language.syntax.parser import vocabulary
from gherkin2ltl.logic.formula import atoms_of
from gherkin2ltl_runner.gui.actions.resolve import gesture_for
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.negation import affirms
from tests.helpers import compiled, feature, write
from tests.language.semantics.test_phrases import WORDS, read

PHRASES = [each.text for each in all_examples() if not each.argument]
INSERTED = [
    "not",
    "never",
    "no",
    "nor",
    "without",
    "except",
    "outside",
    "hardly",
    "all",
    "every",
    "both",
    "few",
    "most",
    "several",
    "another",
    "other",
    "only",
    "half",
    "red",
    "crimson",
    "bold",
    "hidden",
    "disabled",
    "missing",
    "wrong",
    "overdue",
    "unread",
    "greyed-out",
    "blinking",
    "previous",
    "slowly",
    "almost",
    "twice",
]


def meaning(text):
    try:
        return read(text)
    except StepError:
        return None


def insertions(phrase, word):
    cuts = [token.start for token in tokenize(phrase, frozenset())]
    return [f"{phrase[:cut]}{word} {phrase[cut:]}" for cut in cuts] + [f"{phrase} {word}"]


@pytest.mark.parametrize("phrase", PHRASES)
def test_an_inserted_word_changes_the_meaning_or_is_refused(phrase):
    texts = [text for word in random.Random(phrase).sample(INSERTED, 2) for text in insertions(phrase, word)]
    # These do mean the same: 'only 3 rows', 'both "A" and "B"', 'all requests to "/api"'.
    texts = [text for text in texts if not re.search(r'only (see )?\d|both "\w+" and|all requests', text)]
    assert [text for text in texts if meaning(text) == read(phrase)] == []


# Each has a place for any word.
OPEN_PLACES = [
    'I see the "Milk" {}', 'I see the {} "Milk"', 'I tap the "Milk" {} button', 'I tap the {} link "Milk"', "I see the {}",
    'I tap the {} button labelled "Milk"', 'I see "2" in the row with the {} "Milk"', 'I am on the "Milk" {} page',
    'I am on the {} page for "Milk"', 'I open the "Milk" {}', "I go to the {}", 'I see "Milk" in the {}', "I see 3 {}s",
    'I type {} into "Name"', 'I type a valid {} into "Name"', 'I enter the {} "Milk"', "I do not see the {}",
    'I select the {} "Euro" from "Currency"', "I do not see the {} button", "I see the {} image", "I see the list {}",
]  # fmt: skip


@pytest.mark.parametrize("place", OPEN_PLACES)
def test_a_noun_that_no_list_has_is_refused(place):
    lists = files("gherkin2ltl.language.lexicon").joinpath("data")
    foreseen = {*re.findall(r"\w+", lists.joinpath("classes.toml").read_text("utf-8")), *vocabulary()}
    foreseen |= set(lists.joinpath("concrete.txt").read_text("utf-8").split())
    nouns = [each for each in lists.joinpath("nouns.txt").read_text("utf-8").split() if each not in foreseen]
    texts = [place.format(noun) for noun in random.Random(place).sample(nouns, 30)]
    assert [text for text in texts if meaning(text)] == []


@pytest.mark.parametrize("place", ["I tap the {}", 'I type "5" into the {}', 'the {} is "5"', 'the {} is not "5"'])
@pytest.mark.parametrize("name", ["publisher", "net pay", "arrival date", "available balance", "items per page"])
def test_plain_nouns_name_a_widget_that_must_be_found(place, name):
    assert meaning(place.format(name)) == read(place.replace("the {}", f'"{name}"'))


@pytest.mark.parametrize("noun", ["pizza", "giraffe", "sensor", "vehicle", "workout"])
def test_a_concrete_noun_only_says_what_sort_of_thing_is_named(noun):
    assert meaning(f'I see the {noun} "Rex"') and meaning(f'I click the "Rex" {noun}') and meaning(f"I see 3 {noun}s")
    assert not meaning(f'I see the "Rex" {noun} price') and not meaning('I see the "Rex" star')


SCREEN = Screen(
    (
        Widget(0, "list", label="Items"),
        Widget(1, "row", parent=0),
        Widget(2, "text", "Milk", parent=1),
        Widget(3, "button", "Save", parent=1, verbs=frozenset({Verb.TAP})),
        Widget(4, "field", label="Name", value="Ada", verbs=frozenset({Verb.TYPE, Verb.TAP})),
    )
)


@settings(max_examples=300, derandomize=True)
@given(st.sampled_from(PHRASES), st.integers(0, 9), st.integers(0, 2), st.lists(st.sampled_from(WORDS), max_size=2))
def test_whatever_is_accepted_can_be_evaluated_and_read_back(phrase, at, dropped, added):
    words = phrase.split()
    for part in meaning(" ".join([*words[:at], *added, *words[at + dropped :]])) or ():
        if isinstance(part, Expect):
            observation = atoms.read_atom(atoms.observation_atom(part.observation))
            view = View(SCREEN, SCREEN)
            assert evaluate(observation, view).holds == evaluate(part.observation, view).holds
            assert claim(part) != claim(replace(part, absent=not part.absent)) or not part.absent
        elif isinstance(part, ActionPart):
            assert all(map(atoms.read_atom, atoms_of(atoms.action_formula(part.action))))
            try:
                assert gesture_for(SCREEN, part.action).verb
            except NotActionable as error:
                assert str(error)


def problem(folder, step):
    path = feature(folder, step)
    [found] = Compiler().compile([path]).problems
    return found, step.splitlines()[0][found.span_in(step.splitlines()[0]).start :]


# The word after "^" is the one in the way.
REFUSED = """
    ^Nobody sees "Milk" / ^Nobody can see "Milk" / I see the ^completed task "Milk"
    I see the ^unread message "Hello" / I should not see ^duplicate rows / I am on a ^different page / I ^cannot find "Milk"
    I tap ^outside "Menu" / I click ^outside "Menu" / I click ^anywhere outside "Menu" / I click ^anywhere but "Menu"
    I click ^beside "Menu" / I click ^below "Menu" / I click ^off "Menu" / I tap ^anything except "Save"
    I hover ^outside "Menu" / I check ^everything except "Terms" / I check all ^except "Terms" / I check all ^but "Terms"
    I select ^everything except "Milk" / I clear ^everything except "Name" / I fill in ^everything except "Email"
    I fill in all ^fields except "Email" / I tap "Save" ^repeatedly / I tap ^every "Remove" / I tap ^all "Remove"
    I tap ^both "Remove" / I select ^nothing from "Currency" / I type ^whitespace into "Name"
    I enter password ^in "Password" / I write a memo ^called "Milk" / I see "Milk" within ^1,500 seconds
    I see the "Milk" ^price / I see "Milk" in ^stock / ^Quickly tap "Save" / I tap the ^red save button
    I see "Saved" and ^"Save" is disabled / I see "Milk" in the "Basket" and ^"Wishlist" lists / "Price" is under 50 ^cents
    "Date" is ^before "2026-01-01" / I see "Total" ^under "Subtotal" / I hold down ^Shift / I tap the ^left arrow
    I select the ^cheapest option from "Shipping" / I follow the ^user "Ada" / ^"Save" was tapped
    I see "Error" ^under the "Email" field / I tap the Save ^and Close button / I press ^Ctrl+K Ctrl+S / I see ^10+ products
    I see a row with "Milk" and ^"2" / "Milk" is in the last ^3 rows / I see "Milk" 3 times in a ^row
    I see the "Email" ^field error / I see the "Save" ^button tooltip / I tap the "Password" ^help icon
    I tap the ^footer link "Help" / I am on the "Order" ^confirmation page / the "Name" ^field label is "Full name"
    the ^dialog title is "Confirm" / I see "Milk" and ^tap "Buy"
    I pull down ^to refresh / I swipe left ^to delete / I scroll down ^to load more / I drag "Volume" to ^50%
    I drag "Milk" to the ^end of the list / I select ^2 options from "Toppings" / I see an image ^of "Teapot"
    I replace ^"Milk" with "Tea" in "Name" / I change ^"Milk" to "Tea" in the "Name" field
    I remember the ^URL as "before" / the ^URL is unchanged / the page ^title is unchanged
    no row contains both "Milk" ^and "Eggs" / the "Items" list ^ends with "Eggs" and "Tea" / the "Items" list has ^grown by 2
    I see the "Cart" ^badge / I see the ^tooltip "Save" / I see the ^total "5" / I see the "Teapot" ^review
    I see the "Email" ^error / I see the "Cart" ^icon / I tap the ^delete button with "Milk" / I see the ^logo
    I see 3 ^badges / I see 3 ^social links / I see 2 ^sliders / I see the ^last row "Milk" / I see a ^field with "Ada"
    I tap the ^product / I tap the ^last product / I do not see the ^third product / I tap the first ^products / I tap ^my name / I tap the ^Milk price / I tap ^Bob's row / I do not see the ^arrow button
    I see "Milk" in ^French / I type ^gibberish into "Name" / "Total" is ^>5 / I type a valid ^future date into "Date"
    ^"Reset" clears "Name" / ^"Milk" is on the "Cart" page / ^"Ada" is entered in "Name" / I ^return to the "Login" page
    "a.csv" is ^being downloaded / "Milk" is ^loading / "Name" ^cannot be empty / "Terms" does not ^have to be checked
    "Milk" is ^still shown in 5 seconds / "Ticket" is ^closed / the "Dark" switch is ^enabled / I ^find "Milk"
    I ^paste "x" into "Name" / I swipe right ^to "Archive" / I see ^everything except "Milk" / I press Escape ^to close
    I ^put "Milk" in "Basket" / I am in the "Sales" ^team / there is a ^user "Bob" / I type "a" ^3 times
    ^any row with "Late" contains "Pay" / ^any row has a "Pay" button / each ^product has an "Add" button
    no ^product shows "Sold out" / "Total" equals ^"Subtotal" / "Confirm password" is not equal to ^"Password"
    I hold ^"Shift" and click "Milk" / I hold down ^"Ctrl" / I press ^"Ctrl" and press "A" / I see an ^"img" in "#post"
    the "Password" field does not ^show "x" / "New password" ^displays "x" / I ^see "x" in the "PIN" field
    I do not ^see "x" in "Password" / I see an element with test ^id "cart" / I see the ^text editor
    ^"Ada" is in a text-editor / the browser opens ^the "Cart" page / ^the importer selects "A" / the ^anonymous user taps "Save"
    I select the ^cheapest shipping method / I pick the colour ^quickly / the ^length of "Name" is 5 / the ^job is "Done"
    I see "Done" ^after "Saving" / the "Password" field is ^hidden / the basket contains 2 ^"Milk" / I see 2 ^"Milk" in the cart
    I see the "Price" ^column header / I turn on the ^lights / I do not see "Milk" ^in the app
    I see no results ^for "xyz" / ^"Draft" changes to "Published" / ^the "Follow" button becomes "Unfollow" / I ^check my "Inbox"
    the ^app has 3 users / the "Currency" ^dropdown does not have "Euro" / I press ^Delete on the row with "Milk" / I tap "Edit" and then "Delete" ^in the row with "Milk"
"""


@pytest.mark.parametrize(
    "marked", [each.strip() for line in REFUSED.strip().splitlines() for each in line.split(" / ")]
)
def test_a_refusal_points_at_the_word(tmp_path, marked):
    assert problem(tmp_path, f"Then {marked.replace('^', '')}")[1] == marked.partition("^")[2]


@pytest.mark.parametrize(
    ("step", "offered"),
    [
        ('I clcik "Save"', ['I click "Save"']),
        ('I see the completed task "Milk"', ['I see the task "Milk"']),
        ("I tap the red button", ["I tap the button", 'I tap the "red" button']),
        ('I see the missing task "Milk"', []),
        ('I click outside "Menu"', []),
        ('I am logged in as "x"', []),
    ],
)
def test_only_the_step_itself_is_offered_mended(tmp_path, step, offered):
    lines = problem(tmp_path, f"When {step}")[0].advice.splitlines()
    assert [line.strip() for line in lines if line.startswith("  I ")] == offered


@pytest.mark.parametrize("existing", [None, "Feature: W\n", "# language: fr\nFonctionnalité: W\n"])
@pytest.mark.parametrize(
    "step",
    ["""Given I am logged in as "a \\"b\\"" or 'c'.""", "When I frob:\n| a | b |", 'Then it frobs:\n"""\na\n"""'],
)
def test_the_offered_definition_works_as_pasted(tmp_path, monkeypatch, step, existing):
    monkeypatch.chdir(tmp_path)
    file = write(tmp_path / "steps/Words.STEPS", existing) if existing else tmp_path / "steps/words.steps"
    before, _, pasted = problem(tmp_path, step)[0].advice.partition("in place of these:\n")
    assert file.name in before
    write(file, (existing or "") + textwrap.dedent(pasted))
    assert compiled(tmp_path / "features")[0].parsed_steps[0].definition


def test_the_definition_offered_for_an_outcome_has_a_blank_to_fill_in(tmp_path):
    advice = problem(tmp_path, 'Then I do not see both "A" and "B"')[0].advice
    assert 'Then I see "<value1>" in "…"' in advice


def test_a_scenario_is_read_back(tmp_path):
    steps = 'Given I am on the "Teapot" product page\nWhen I tap "Add"\nThen I do not see "Error" within 3 seconds'
    compilation = Compiler().compile([feature(tmp_path, steps)])
    given_, when, then = (reading.text for reading in read_back(compilation.scenarios[0]))
    assert (
        given_ == 'The runner searches until the screen is named "Teapot". Only description, and not checked: product.'
    )
    assert when == 'The runner will tap "Add". It may first search, as long as the Given still holds.'
    assert then.startswith('Checks that the screen does not show the words "Error"')
    assert "lasts 3 s" in then
    assert [each["reading"] for each in to_json(compilation)["scenarios"][0]["english"]] == [given_, when, then]


@pytest.mark.parametrize(
    ("words", "has_them", "lacks_them"),
    [
        ("20.00", ["$20.00", "Tea - $20.00", "$10.00-$20.00"], ["-$20.00", "($20.00)", "$-20.00", "−20.00", "20.00-"]),
        ("2", ["Cart (2)", "No 2"], ["-2", "2 500"]),
        ("200 €", ["Sum 200 €"], ["1 200 €", "1\u202f200 €", "1'200 €"]),
        ("👍", ["Vote 👍", "👍🏽"], ["Vote 👎"]),
        ("★★★", ["★★★ (3)"], ["★★★★★", "★☆☆"]),
        ("Delete", ["🗑 Delete"], ["Deleted"]),
        (
            "Saved",
            ["Not sent. Saved", "Saved, not sent"],
            ["could not be saved", "wasn't saved", "No changes were saved"],
        ),
        ("Milk", ["Could not delete Milk"], ["No Milk"]),
        ("bezahlt", ["Bezahlt"], ["Noch nicht bezahlt"]),
        ("Not paid", ["Not paid"], ["Paid"]),
    ],
)
def test_text_means_what_a_person_reads(words, has_them, lacks_them):
    assert [text for text in has_them + lacks_them if affirms(words, text)] == has_them
