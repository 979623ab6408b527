from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import LAST, Action, ActionPart, Expect, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.semantics.elaborate import read_phrase


def read(text):
    return read_phrase(Step(1, "When", text, "when", text))


ALIKE = {
    'I tap the "Save" button': [
        "the user clicks on the Save button",
        "The Save button is clicked",
        'Click to "Save" button',
        "Alice has pressed the button labelled 'Save'",
        "she is tapping “Save” button",
    ],
    'I type "Ada" into "name"': [
        'I enter name "Ada"',
        'user enters name as "Ada"',
        '"Ada" is entered in "name"',
        "I write Ada into name",
    ],
    'I see "Saved"': [
        'I should be able to see the text "Saved"',
        'I should be able to view "Saved" in the app',
        '"Saved" is displayed',
        '"Saved" is on the screen',
        'I see the login message "Saved"',
        'I see "Saved" displayed on the page',
        'I get a toast with the message "Saved"',
        'I should see an error of "Saved"',
        'the page contains "Saved"',
        'I expect that "Saved" is visible',
    ],
    'I do not see "Saved"': [
        "I can't see 'Saved'",
        '"Saved" should not be shown',
        'there is no "Saved"',
        'I see no "Saved"',
    ],
    'I see "A" within 2 seconds': [
        'within two seconds I see "A"',
        '"A" appears in under 2000 ms',
        'I see "A" no later than 2s',
    ],
    'I am on the "login" screen': ["I should be redirected to the login page", 'the "login" screen is displayed'],
    '"Dark" is not checked': ['"Dark" should be unchecked', '"Dark" is switched off'],
    'I check "Dark"': ['I turn "Dark" on', 'I tick "Dark"'],
    'I see 1 row in "cart"': ["there should be 1 item in the cart"],
    'I do not see "A" and "B"': ['I should not see "A" or "B"'],
    'I see "A" 1 time': ['I should see "A" only once'],
    'I tap "A" and I tap "B"': ['I click "A" and then "B"'],
    '"A" is disabled': ['"A" should be greyed out', 'I see "A" disabled', "I can't click 'A'"],
    'the "A" checkbox is checked': ['I should see the "A" checkbox checked'],
    '"A" is selected in "B"': ['I see "A" selected in "B"'],
    '"A" disappears': ['I see "A" disappear', '"A" is removed from the page'],
    'I fill in "A" with "B"': ['I fill in "B" for "A"', 'I update "A" with "B"'],
    '"A" is "B"': ['the value of "A" should be "B"', 'the value in "A" is "B"'],
    'I tap "A" in the menu': ['I click on "A" from the menu'],
    "I wait 0 seconds": ["I wait for the page to load", "I wait until the page has loaded"],
    'I scroll to "comments"': ["I scroll down to comments", "I swipe up to comments"],
    'I drag "A" to "Sprint 2"': ['I drag "A" to Sprint 2'],
    'I clear "A"': ['I leave "A" blank'],
    'I press Enter in the "A" field': ['I press "Enter" in the "A" field'],
    'I press Backspace in "A" 3 times': ['I press Backspace 3 times in "A"'],
    'I see "Teapot"': ['I see the product "Teapot"', 'I see the "Teapot" product', 'I see the order "Teapot"'],
    'I see "No Results"': ["I see No Results"],
    "I see at most 3 rows": ["I see up to 3 rows"],
    'I do not see "#cart"': ['I should not see an element with id "cart"'],
    'I see 2 elements with the selector "[id=\\"x.y\\"]"': ['I see 2 elements with the id "x.y"'],
    'I tap the element with the selector "#size option:nth-child(4)"': ['I tap "#size option:nth-child(4)"'],
    'I long press "Shift"': ['I long tap "Shift"'],
    'the "Password" field contains "x"': ['I see that the "Password" field contains "x"'],
    'I type "A" into the field': ['I type "A" into the text editor', 'I type "A" in the text-editor'],
    "I switch to the new tab": ["I navigate to new tab"],
    'the user taps "A"': ['the nurse taps "A"', 'the HR manager clicks "A"', 'the taxpayer taps "A"'],
    'I tap the "A" tab': ['I open the "A" tab'],
    'I fill in "title" with "A"': ['I change the title to "A"', 'I replace the text in "title" with "A"'],
    'I select "express" from "shipping method"': ["I select the express shipping method"],
    'I select "red" from "colour"': ["I pick the colour red", 'I choose "red" under "colour"'],
    'I tap "Express"': ['I choose the "Express" shipping method', 'I select the answer "Express"'],
    'I set the "volume" field to 5': ["I move the volume slider to 5"],
    '"status" is "Healthy"': ["the status is Healthy", 'the status is displayed as "Healthy"'],
    'I tap "A" in the "user" menu': ['I open "A" from the user menu'],
    'I am on the "getting started" screen': ["I should be on the getting started page"],
    'I tap the "first class" button': ["I tap the first class button"],
    'I go to the "payment" screen': ["I proceed to the payment page"],
    'I see only "A" in the cart': ['the cart contains only "A"'],
    "I tap the first result": ["I open the first result"],
    'I tap "Retrieve quote"': ["I click on Retrieve quote"],
    'I tap "Assign to me"': ["I click Assign to me"],
    'I tap "Buy" in "Starter"': ['I tap "Buy" under "Starter"'],
    'I fill in "A" with "1" and I fill in "B" with "2"': ['I fill in "A" with "1" and "B" with "2"'],
    'I select "Monthly" from "frequency"': ["I select Monthly as the frequency"],
    'I select "3" from "Beds"': ['I select "3" in the "Beds" filter'],
    'I type "sushi" into "Search"': ['I type sushi into "Search"'],
    "I scroll to the top": ["I scroll up to the top of the screen"],
    'I tap the second "A" button': ['I click the "2nd" "A" button', 'I tap the 2nd "A" button in the app'],
    'I am on the "home" screen': ["I should navigate to the home page", "I am on the application's home page"],
    'the title is "A"': ['I should see page title as "A"'],
    'I wait until "A" is not shown': ['I wait until I don\'t see "A"'],
    "I see 3 checkboxes": ["the page should have 3 checkboxes", "I see 3 checkboxes on this page"],
    'I type "x" into the "A" field': ['Input to "A" textbox with value "x"'],
    "I launch the app": ["I navigate to the application"],
    "I go back": ["I go back to the previous page", "I press the back button", "the user navigates back"],
    'I tap the "Sign in" button in the "Join" form': ["I click the Sign in button in the Join form"],
    'I type "A" into the "first name" field': ['I type "A" into the first name field'],
}


@pytest.mark.parametrize(("core", "other"), [(core, other) for core, others in ALIKE.items() for other in others])
def test_other_wordings_mean_the_same(core, other):
    assert read(other) == read(core) is not None


@pytest.mark.parametrize(
    "text",
    [
        "I log in as admin",
        "I should see the current time",
        "I see an error message",
        'the app opens the "Cart" screen',
        'a published guide "Beards" exists',
        "the job is updated",
        'I see "Milk" struck out',
        'I see the "Milk" row highlighted',
        'I see the "Save" button red',
        'I see "A" or "B"',
        "I go to add a translation",
        'I see "A" within 3 seconds of saving',
        'I tap "Save" within 2 seconds',
    ],
)
def test_what_needs_knowledge_of_the_app_is_not_guessed(text):
    assert read(text) is None


names = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6) | st.sampled_from(
    ['a "b" c', "C:\\", "in the row"]
)
names = names.filter(lambda name: name[0] not in "#.[/(:" and "." not in name)
rows = st.none() | st.builds(Target, names, st.just("row"))
roles = st.sampled_from([None, "button", "link", "field", "checkbox", "radio", "select", "tab", "option", "row"])
targets = st.builds(Target, names, roles, nth=st.sampled_from([None, 1, 3, 12, LAST]), inside=rows)


@settings(max_examples=150)
@given(
    st.builds(Action, st.sampled_from([Verb.LONG_PRESS, Verb.TAP, Verb.UNCHECK]), targets)
    | st.builds(Action, st.just(Verb.TYPE), st.builds(Target, names, inside=rows), names)
)
def test_the_runners_own_sentences_read_back_as_the_same_action(action):
    assert read(describe(action)) == [ActionPart(action)]


@pytest.mark.parametrize("example", [each for each in examples() if not each.argument], ids=lambda each: each.text)
def test_an_example_survives_printing_and_its_atom_says_it_all(example):
    for part in read(example.text):
        if isinstance(part, Expect):
            assert atoms.read_atom(atoms.observation_atom(part.observation)) == part.observation
        else:
            assert read(describe(part.action)) == [ActionPart(part.action)]


WORDS = sorted(
    {word for example in examples() for word in example.text.split()} | {'""', "0", "-1", "0th", "1e9", "1.2.3"}
)


@settings(max_examples=400)
@given(
    st.sampled_from([each.text.split() for each in examples()]),
    st.integers(0, 9),
    st.integers(0, 2),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=3),
)
def test_junk_is_read_or_refused_and_never_raises(words, at, dropped, added):
    try:
        parts = read(" ".join([*words[:at], *added, *words[at + dropped :]]))
    except StepError as error:
        parts = str(error)
    assert parts is None or len(parts) > 0


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,200.50", "1200.5"),
        ("1.200,50 €", "1200.5"),
        ("1 200", "1200"),
        ("−€5", "-5"),
        ("0,5", "0.5"),
        ("1.234", "1.234"),
        ("A-1", "1"),
    ],
)
def test_numbers_as_apps_show_them(text, number):
    assert numbers_in(text) == [Decimal(number)]
