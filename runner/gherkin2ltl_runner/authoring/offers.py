"""Offers the sentences that act on a widget or check it.

Each candidate is read back by the grammar and tried on the screen, so one that is offered means this widget alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import Literal, NamedTuple

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Part, Target
from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.semantics.elaborate import read_phrase
from gherkin2ltl.language.syntax.lexer import escape, quote
from gherkin2ltl_runner.authoring.aftermath import Aftermath
from gherkin2ltl_runner.gui.actions.resolve import gesture_for
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import MAX_NAME_LENGTH, containers, describe_widget, row_name
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.gui.text.wording import seconds

BLANK = "…"  # in a sentence, stands for words that the author types in
_TEXTS = ("text", "heading")
MAX_LABEL_DISTANCE = 3  # texts before a value, among which its label is sought
DEADLINE_MARGIN = 2  # times what was measured, so that a slower machine does not fail the step


class Offer(NamedTuple):
    sentence: str
    kind: Literal["action", "check"]
    asks: str = ""  # what its blank is for
    choices: tuple[str, ...] = ()
    note: str = ""


def filled_in(sentence: str, words: str) -> str:
    return sentence.replace(quote(BLANK), quote(words), 1)


def can_be_pointed_at(widget: Widget) -> bool:
    return bool(widget.verbs - {Verb.SCROLL} or widget.readable) and not widget.covered


def names_on(screens: Sequence[Screen]) -> list[str]:
    """List the names of the screens and their widgets, as they are written between quotes."""
    names = {widget.name for screen in screens for widget in screen.widgets if can_be_pointed_at(widget)}
    names |= {name for screen in screens for name in screen_names(screen)[:1]}
    return sorted(escape(name) for name in names if 0 < len(name) <= MAX_NAME_LENGTH)


def offers_for_screen(screen: Screen) -> list[Offer]:
    here = [f"I am on the {quote(name)} screen" for name in screen_names(screen)[:1]]
    return [
        *([Offer("I go back", "action")] if screen.can_go_back else []),
        Offer("I reload the page" if screen.capabilities.has_addresses else "I restart the app", "action"),
        *(Offer(sentence, "check") for sentence in here),
        Offer(f"I see {quote(BLANK)}", "check", "Words"),
        Offer(f"I do not see {quote(BLANK)}", "check", "Words"),
    ]


def offers_for(screen: Screen, widget: Widget, point: tuple[int, int] = (50, 50)) -> list[Offer]:
    """List what acts on a widget and what is true of it. `point` is in percent of the widget."""
    taker = _taker(screen, widget)
    actions = list(actions_for(screen, taker, point))
    about = [taker, widget] if _is_label_of(widget, taker) else [widget]
    checks = (text for each in about for text in _checks(screen, each) if _holds_of(screen, each, text))
    offers = [Offer(sentence, "check") for sentence in dict.fromkeys(checks)]
    return offers + actions if taker.role in _TEXTS else actions + offers  # a page's words are seldom for tapping


def _taker(screen: Screen, widget: Widget) -> Widget:
    """Find what a click on a widget acts on: a label's control, or the row or link that a text is in."""
    if labelled := [each for each in screen.widgets if _is_label_of(widget, each)]:
        (x, y), reach = widget.box.point(), widget.box.bottom - widget.box.top
        nearest = min(labelled, key=lambda each: (abs(each.box.point()[1] - y), abs(each.box.point()[0] - x)))
        if nearest.box.top - 2 * reach <= y <= nearest.box.bottom + reach:
            return nearest
    return next((each for each in (widget, *screen.ancestors(widget)) if each.verbs - {Verb.SCROLL}), widget)


def _is_label_of(text: Widget, control: Widget) -> bool:
    has_a_state = control.checked is not None or control.value is not None
    return text.role == "text" and has_a_state and bool(text.name) and as_name(text.name) == as_name(control.name)


def gestures_for(screen: Screen, widget: Widget) -> list[Offer]:
    """List the gestures that a widget does not announce, and may take all the same."""
    if not widget.box.area or (target := describe_widget(screen, widget, Verb.HOVER)) is None:
        return []
    has_pointer = screen.capabilities.has_addresses
    verbs = [Verb.DOUBLE_TAP, *([Verb.HOVER, Verb.RIGHT_CLICK] if has_pointer else []), Verb.LONG_PRESS]
    offers = [Offer(describe(Action(verb, target)), "action") for verb in verbs if verb not in widget.verbs]
    if has_pointer and widget.role == "button":  # it may open the browser's file chooser
        offers.append(Offer(describe(Action(Verb.ATTACH, target, BLANK)), "action", "File"))
    drag = Offer(describe(Action(Verb.DRAG, target, to=Target(BLANK))), "action", "Destination")
    return [*(offer for offer in offers if _acts_on(screen, widget, offer.sentence)), drag]


def with_destination(screen: Screen, drag: str, widget: Widget) -> str:
    """Fill in a drag's blank, so that it drops on a widget or on what that heads."""
    part, target = _read(drag), describe_widget(screen, widget, Verb.HOVER)
    if isinstance(part, ActionPart) and target and len(containers(screen, target)) == 1:
        return describe(replace(part.action, to=target))
    raise UsageError("no sentence picks out that place. Point at its heading or its name")


def with_deadline(offers: Sequence[Offer], aftermath: Aftermath) -> list[Offer]:
    """Follow the first check that the last action made true with the same under a deadline, from the time it took."""
    for at, offer in enumerate(offers):
        part = _read(offer.sentence) if offer.kind == "check" and not offer.asks else None
        took = aftermath.seconds_until(partial(_is_met, part)) if isinstance(part, Expect) else None
        if took is not None:
            timed = f"{offer.sentence} within {seconds(max(ceil(took * DEADLINE_MARGIN), 1))}"
            if isinstance(_read(timed), Expect):
                return [*offers[: at + 1], Offer(timed, "check", note=f"it took {took:.1f} s"), *offers[at + 1 :]]
    return list(offers)


def _is_met(expect: Expect, screen: Screen) -> bool:
    return evaluate(expect.observation, View(screen)).holds is (not expect.absent)


def actions_for(screen: Screen, widget: Widget, point: tuple[int, int] = (50, 50)) -> Iterator[Offer]:
    return (offer for offer in _actions(screen, widget, point) if _acts_on(screen, widget, offer.sentence))


def _actions(screen: Screen, widget: Widget, point: tuple[int, int]) -> Iterator[Offer]:
    verbs = widget.verbs - {Verb.SCROLL} if widget.enabled else frozenset()
    if verbs & {Verb.TYPE, Verb.CHECK, Verb.SELECT, Verb.ATTACH}:
        verbs -= {Verb.TAP}
    if Verb.TAP in verbs and any(each.role == "dialog" and each.message for each in screen.ancestors(widget)):
        yield from (Offer(describe(Action(verb)), "action") for verb in (Verb.ACCEPT, Verb.DISMISS))
    for verb in (verb for verb in Verb if verb in verbs):
        if (target := describe_widget(screen, widget, verb)) is None:
            continue
        if verb == Verb.TYPE:
            is_secret = widget.rules.kind == "password" or lexicon.mentions("password", as_name(widget.name))
            yield Offer(describe(Action(verb, target, BLANK)), "action", "Password" if is_secret else "Text")
            yield Offer(describe(Action(Verb.KEY, target, "Enter")), "action")
            if widget.value:
                yield Offer(describe(Action(Verb.CLEAR, target)), "action")
        elif verb in (Verb.SELECT, Verb.ATTACH):
            asks = "Option" if verb == Verb.SELECT else "File"
            yield Offer(describe(Action(verb, target, BLANK)), "action", asks, widget.options)
        elif verb == Verb.CHECK:
            if not (widget.checked and widget.role == "radio"):  # only choosing another undoes that
                yield Offer(describe(Action(Verb.UNCHECK if widget.checked else verb, target)), "action")
        else:
            at = str(Spot(*point)) if widget.role == "surface" else None
            yield Offer(describe(Action(verb, target, "left" if verb == Verb.SWIPE else at)), "action")


def _checks(screen: Screen, widget: Widget) -> Iterator[str]:
    lines = [" ".join(line.split()) for line in widget.readable.split("\n")]
    lines = [line for line in lines if line and "${" not in line]
    row = row_name(screen, widget)
    if widget.role == "heading" or (widget.text and widget.text == screen.heading):
        yield f"I am on the {quote(widget.name)} screen"
    if widget.role in _TEXTS and any(map(str.isdigit, widget.text)):
        yield from _figures(screen, widget)
    for line in lines if widget.value is None else ():
        is_repeated = sum(line in other.readable for other in screen.widgets) > 1
        if row and is_repeated and widget.role in _TEXTS and not screen.enclosing(widget, "header"):
            yield f"I see {quote(line)} in {describe_target(Target(row, 'row'))}"
        yield f"I see {quote(line)}"
    enabled = screen.with_enabled(widget)  # only what is enabled can be described
    target = describe_widget(enabled, enabled.widgets[widget.index], Verb.HOVER) if widget.verbs else None
    if target and widget.role not in (*_TEXTS, "row"):
        yield from _states(widget, describe_target(target))


def _figures(screen: Screen, widget: Widget) -> Iterator[str]:
    """Word a figure by its label, which is in the same text or in one near it: "Total" is "£20.00"."""
    label, colon, value = widget.name.partition(": ")
    if colon:
        yield f"{quote(label)} is {quote(value)}"
    before = [other.name for other in screen.widgets[: widget.index] if other.text and other.role in _TEXTS]
    for name in reversed(before[-MAX_LABEL_DISTANCE:]):
        if len(name) <= MAX_NAME_LENGTH and not any(map(str.isdigit, name)):
            yield f"{quote(name)} is {quote(widget.name)}"


def _states(widget: Widget, thing: str) -> Iterator[str]:
    if widget.checked is not None:
        yield f"{thing} is {'checked' if widget.checked else 'not checked'}"
    elif widget.value is not None and widget.rules.kind != "password":
        yield f"{thing} is {quote(widget.value) if widget.value else 'empty'}"
    if widget.invalid:
        yield f"{thing} is invalid"
    if widget.role == "button" or not widget.enabled:
        yield f"{thing} is {'enabled' if widget.enabled else 'disabled'}"


def _read(sentence: str) -> Part | None:
    try:
        parts = read_phrase(Step(0, "When", sentence, "when", sentence))
    except StepError:
        return None
    return parts[0] if parts and len(parts) == 1 else None


def _acts_on(screen: Screen, widget: Widget, sentence: str) -> bool:
    part = _read(filled_in(sentence, widget.options[0]) if widget.options else sentence)
    try:
        found = gesture_for(screen, part.action).widget if isinstance(part, ActionPart) else None
    except NotActionable:
        return False
    return found is not None and (found is widget or bool(widget.link and found.link == widget.link))


def _holds_of(screen: Screen, widget: Widget, sentence: str) -> bool:
    part = _read(sentence)
    if not isinstance(part, Expect):
        return False
    evaluation = evaluate(part.observation, View(screen))
    if evaluation.holds is None or evaluation.holds == part.absent:
        return False
    inside = part.observation.target and part.observation.target.inside
    if inside and len(containers(screen, inside)) != 1:
        return False
    about = [each.index for each in evaluation.widgets]
    return part.observation.kind in (AssertionKind.SHOWN, AssertionKind.SCREEN) or about == [widget.index]
