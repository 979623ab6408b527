"""The rules of matching, on plain screens: true, false, or None where the screen does not tell."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.lowering.to_ltl import holds
from gherkin2ltl.logic.formula import Until
from gherkin2ltl_runner.gui.assertions.evaluate import _ASSERTIONS, evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.driver import Reading
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.oracle import judge
from gherkin2ltl_runner.oracle.sampler import Sampling
from tests.screens import expect_of, screen_of


def evaluated(sentence, screen):
    return evaluate(expect_of(sentence).observation, View(screen))


def passes(sentence, screen):
    """Ask the oracle, which adds the polarity and the rules for absences."""
    formula = holds(expect_of(sentence))
    trace = [Position(screen, readings=[Reading(screen, 0, 0)])]
    return judge(Until(formula, formula), trace, sampling=Sampling.STEPS).holds is True


def test_every_kind_of_assertion_has_an_evaluator():
    assert set(_ASSERTIONS) == set(AssertionKind)


@pytest.mark.parametrize(
    ("words", "text", "value"),
    [
        ("1 item", "11 items", False),
        ("5", "5.50", False),
        ("20.00", "-$20.00", False),
        ("200 €", "1 200 €", False),
        ("👍", "👎", False),
        ("Paid", "Not paid", False),
        ("paid", "Un-paid", False),
        ("Saved", "It could not be saved", False),
        ("errors", "There are no errors", False),
        ("Milk", "Could not delete Milk", True),
        ("error", "Se ha producido un error", True),
        ("servidor", "Erro no servidor", None),
        ("saved", "We could not get your note saved", None),
        ("saved", "It is not new, and was saved", True),
        ("saved", "We could not get it saved. Saved", True),
    ],
)
def test_words_are_seen_denied_or_unclear(words, text, value):
    assert evaluated(f'I see "{words}"', screen_of(text)).holds is value


TIPS = ["Check the spelling", "Use fewer words"]
WARES = ["Teapot", "Kettle"]


@pytest.mark.parametrize(
    ("parts", "two", "none"),
    [
        (["# Shop", WARES], True, False),
        (["# Shop", "# Products", WARES, "# Tips", ["Ask us"]], True, False),
        (["# Shop", "2 products"], True, False),
        (["# Shop"], False, True),
        (["# Shop", WARES, ["Mug", "Spoon"]], None, None),
        (["# Shop", "Try this:", TIPS], None, None),
        (["# Shop", "# Tips", TIPS], None, None),
        (["# Shop", TIPS, "Nothing matched your search."], None, None),
        (["# Shop", "No products found", TIPS], False, True),
        (["# Shop", ["Teapot"], ["Mug"]], False, None),
    ],
)
def test_rows_count_as_products_only_if_the_screen_is_clear(parts, two, none):
    screen = screen_of(*parts)
    assert (evaluated("I see 2 products", screen).holds, evaluated("I see 0 products", screen).holds) == (two, none)


@pytest.mark.parametrize(
    ("wanted", "address", "value"),
    [
        ("/", "/#/login", False),
        ("/", "/#/", True),
        ("/", "/#", True),
        ("/", "/#login", None),
        ("/#/login", "/#/login?next=cart", True),
        ("/cart", "/cart/?page=2", True),
        ("/cart", "/cart/old", False),
    ],
)
def test_a_route_is_part_of_the_address(wanted, address, value):
    assert evaluated(f'the URL is "{wanted}"', Screen(url=f"http://shop.test{address}")).holds is value


@pytest.mark.parametrize(("totals", "value"), [([5], True), ([6], False), ([5, 6], None), ([6, 7], False)])
def test_a_value_with_rivals_is_unclear_unless_all_are_wrong(totals, value):
    evaluation = evaluated('"Total" is 5', screen_of(*(f"Total: {total}" for total in totals)))
    assert (evaluation.holds, len(evaluation.widgets), bool(evaluation.rivals)) == (value, len(totals), len(totals) > 1)


@pytest.mark.parametrize("sentence", ['I see "Teapot"', 'I see the row with "Teapot"', '"Total" is 5'])
def test_what_is_behind_a_dialog_is_not_seen(sentence):
    screen = screen_of(WARES, "Total: 5")
    covered = replace(screen, widgets=tuple(replace(w, covered=bool(w.text)) for w in screen.widgets))
    assert (passes(sentence, screen), passes(sentence, covered)) == (True, False)
    assert "behind a dialog" in evaluated(sentence, covered).reason


def test_a_field_is_valid_only_if_the_platform_has_shown_that_it_marks_invalid_ones():
    def form(invalid, omits_states=True):
        field = Widget(0, "field", label="Email", value="a", invalid=invalid)
        return Screen((field,), capabilities=Capabilities(omits_states=omits_states))

    views = [View(form(False)), View(form(False), form(True)), View(form(True)), View(form(False, omits_states=False))]
    assert [evaluate(expect_of('"Email" is valid').observation, view).holds for view in views] == [
        None,
        True,
        False,
        True,
    ]


def test_an_evaluation_names_its_widgets_and_its_reason():
    evaluation = evaluated('I see only "Teapot"', screen_of(WARES))
    assert (evaluation.reason, [widget.role for widget in evaluation.widgets]) == ('There was also "Kettle".', ["row"])


WORDS = ["Milk", "Oat milk", "No milk", "Café no milk", "un milk", "Tea", "Not paid", "Could not get it paid"]
LEADS = ["2 products", "0 products", "No products found", "Nothing matched", "Try:", "# Products", "# Tips"]
TEXTS = st.sampled_from([*WORDS, *LEADS])


@st.composite
def screens(draw):
    screen = screen_of("# Shop", *draw(st.lists(TEXTS | st.lists(TEXTS, min_size=1, max_size=3), max_size=4)))
    covered = draw(st.sets(st.integers(1, 8), max_size=2))
    widgets: list[Widget] = [replace(w, covered=w.index in covered and bool(w.text)) for w in screen.widgets]
    return replace(screen, widgets=tuple(widgets), truncated=draw(st.integers(0, 9)) == 0)


THINGS = ['"milk"', '"paid"', '"Tea" in any row', 'the row with "Tea"']
POLARITIES = [(f"I see {thing}", f"I do not see {thing}") for thing in THINGS]


@given(screens(), st.sampled_from([*POLARITIES, ("I see at least 1 product", "I see no products")]))
def test_a_thing_and_its_absence_never_both_pass_and_neither_does_in_doubt(screen, sentences):
    present, absent = sentences
    passed = [passes(present, screen), passes(absent, screen)]
    assert sum(passed) <= (evaluated(present, screen).holds is not None)
    assert passed[0] == (evaluated(present, screen).holds is True)


@given(
    screens(), st.sampled_from([("no products", "0 products"), ("no rows", "0 rows"), ('no "milk"', '"milk" 0 times')])
)
def test_none_of_a_thing_agrees_with_a_count_of_zero(screen, sentences):
    none, zero = (passes(f"I see {each}", screen) for each in sentences)
    assert none == zero
