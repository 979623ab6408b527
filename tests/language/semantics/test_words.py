"""No word is dropped: each changes the formula, or the step is refused with advice that helps."""

import random
import re
from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl.language.frontend.gherkin import StepError
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import ActionPart, Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.catalog import all_examples
from gherkin2ltl.language.printing.english import claim
from gherkin2ltl.language.syntax.lexer import tokenize
from gherkin2ltl.language.syntax.parser import vocabulary
from gherkin2ltl.logic.formula import atoms_of
from gherkin2ltl_runner.gui.actions.resolve import gesture_for
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.negation import affirms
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
