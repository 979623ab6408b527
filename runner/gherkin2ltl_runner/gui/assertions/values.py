"""Evaluates the assertions about one widget, or about each of a kind: a value, a number, a state, an attribute."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from gherkin2ltl.language.ir.steps import EVERY, STATES, MatchMode, Observation, Target
from gherkin2ltl.language.lexicon.numbers import COMPARISONS, numbers_in
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.assertions.evaluation import (
    Evaluation,
    View,
    all_of,
    any_of,
    missing,
    negation,
    subject,
    unsure,
)
from gherkin2ltl_runner.gui.locators.labelled_values import number_in, shown_number, shown_values
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.model.states import can_have, has_state
from gherkin2ltl_runner.gui.text.matching import find_words, fits, is_same
from gherkin2ltl_runner.gui.text.negation import affirms
from gherkin2ltl_runner.gui.text.wording import listed


def _of_matches(
    screen: Screen, target: Target, widgets: Sequence[Widget], values: list[bool | None], explain: Callable[[], str]
) -> Evaluation:
    """Join the value of each match. Without "every" there must be one match, unless all are false anyway."""
    if not widgets:
        return missing(screen, target)
    if target.nth != EVERY and (front := [n for n, each in enumerate(widgets) if not screen.is_behind_a_dialog(each)]):
        widgets, values = [widgets[n] for n in front], [values[n] for n in front]
    if all(values) and any(map(screen.is_behind_a_dialog, widgets)):
        return unsure(f"{subject(target)} was behind a dialog or a menu. Close that first.", widgets)
    if target.nth == EVERY or len(widgets) == 1:
        return Evaluation(all_of(values), explain, lambda: widgets)
    return Evaluation(False if any_of(values) is False else None, explain, lambda: widgets, rivals=widgets)


def of_value(screen: Screen, target: Target, test: Callable[[Widget, str], bool | None]) -> Evaluation:
    """Put a test to what the target shows as its value."""
    found = shown_values(screen, target)
    widgets, texts = [widget for widget, _ in found], [text for _, text in found]
    if any(widget.untold and not widget.message for widget in widgets):
        return unsure("This slider does not tell its value. Check a figure that the app shows.", widgets)

    def explain() -> str:
        if len(texts) > 1:
            return f"The values were {listed(texts)}."
        return f"{subject(target)} was {listed(texts) if texts[0] else 'empty'}."

    return _of_matches(screen, target, widgets, [test(*each) for each in found], explain)


def value(observation: Observation, view: View) -> Evaluation:
    wanted = observation.value or ""

    def matches(widget: Widget, actual: str) -> bool | None:
        if observation.operator.endswith("~"):
            is_typed = widget.role == "field" and not observation.fit  # it is data there, and denies nothing
            return bool(find_words(wanted, actual)) if is_typed else has_words(actual, observation)
        if any(is_same(wanted, option) for option in widget.chosen):
            return True
        keeps_case = widget.role != "field" or re.findall(r"\w", actual) == re.findall(r"\w", wanted)
        return is_same(wanted, actual) and keeps_case

    def test(widget: Widget, actual: str) -> bool | None:
        return negation(matches(widget, actual)) if observation.operator.startswith("!") else matches(widget, actual)

    return of_value(view.screen, observation.target or Target(), test)


def has_words(text: str, observation: Observation) -> bool | None:
    wanted = observation.value or ""
    return fits(wanted, text, observation.fit) if observation.fit else affirms(wanted, text)


def number(observation: Observation, view: View) -> Evaluation:
    screen, target = view.screen, observation.target or Target()
    return of_value(screen, target, lambda widget, text: compares(number_in(screen, target, widget, text), observation))


def compares(actual: Decimal | int | None, observation: Observation) -> bool:
    wanted = numbers_in(observation.value or "")
    return actual is not None and bool(wanted) and COMPARISONS[observation.operator](actual, wanted[0])


def change(observation: Observation, view: View) -> Evaluation:
    screen, before, target = view.screen, view.before, observation.target or Target()
    old_texts = [text for _, text in shown_values(before, target)] if before else []
    old = shown_number(before, target) if before else None

    def test(widget: Widget, text: str) -> bool:
        if old is not None and (new := number_in(screen, target, widget, text)) is not None:
            return compares(new - old, observation)
        is_about_sameness = observation.value == "0" and observation.operator in ("=", "!=") and bool(old_texts)
        return is_about_sameness and (text in old_texts) == (observation.operator == "=")

    def explain() -> str:
        was = (
            f"went from {listed(old_texts)}" if old_texts else "was not on the screen before the action, and then went"
        )
        return f"{subject(target)} {was} to {listed(text for _, text in shown_values(screen, target))}."

    evaluation = of_value(screen, target, test)
    return evaluation._replace(explain=explain) if evaluation.holds is not None and evaluation.widgets else evaluation


def state(observation: Observation, view: View) -> Evaluation:
    screen, target, wanted = view.screen, observation.target or Target(), observation.value or ""
    widgets = with_state(screen, target, wanted)
    if _is_untold(view, target, wanted):
        return unsure("Android does not tell this state of this control. Check a text that the app shows.", widgets)
    if wanted in ("enabled", "disabled") and _may_mean_on_or_off(view, target, widgets):
        advice = 'Write "is on", "is off", or: the "…" checkbox is clickable'
        return unsure(f"It can be tapped, but it is off. {advice}", widgets)

    def explain() -> str:
        others = [widget.name for widget in widgets if not has_state(widget, wanted)]
        if target.nth == EVERY and others:
            return f"Not {wanted}: {listed(others)}."
        return f"{subject(target)} was {'not ' if others else ''}{wanted}."

    return _of_matches(screen, target, widgets, [has_state(widget, wanted) for widget in widgets], explain)


def with_state(screen: Screen, target: Target, state: str) -> list[Widget]:
    """Find the matches that can have the state at all."""
    return find(screen, target, among=lambda widget: can_have(widget, state))


def _is_untold(view: View, target: Target, state: str) -> bool:
    """Return whether the platform leaves the state out: Android never says "required", nor that a chip is off."""
    screen = view.screen
    if not screen.capabilities.omits_states:
        return False
    if state == "valid":  # some toolkits never mark a field as invalid
        screens = filter(None, (screen, view.before, *view.history))
        return bool(with_state(screen, target, state)) and not any(w.invalid for each in screens for w in each.widgets)
    pair, controls = {state, STATES[state]}, find(screen, target, among=lambda widget: bool(widget.verbs))
    if "focused" in pair:
        return any(widget.role not in ("field", "select") for widget in controls)
    is_silent = bool(pair & {"checked", "expanded"}) and not with_state(screen, target, state)
    return bool(controls) and ("required" in pair or is_silent)


def _may_mean_on_or_off(view: View, target: Target, widgets: Sequence[Widget]) -> bool:
    """Return whether "enabled" may mean "on". If the switch has been seen greyed out, it does not."""
    if target.role == "checkbox" or target.selector:
        return False
    if not any(each.role == "checkbox" and each.enabled and not each.checked for each in widgets):
        return False
    screens = filter(None, (view.before, *view.history))
    return all(each.enabled for screen in screens for each in with_state(screen, target, "enabled"))


def attribute(observation: Observation, view: View) -> Evaluation:
    target, name = observation.target or Target(), observation.items[0]
    widgets = find(view.screen, target)
    actual = [dict(widget.attributes).get(name) for widget in widgets]

    def explain() -> str:
        had = "missing" if None in actual else listed(filter(None, actual)) or "empty"
        return f"Its attribute {quote(name)} was {had}."

    is_denied = observation.operator.startswith("!")
    return _of_matches(view.screen, target, widgets, [_has(each, observation) != is_denied for each in actual], explain)


def _has(actual: str | None, observation: Observation) -> bool:
    """Compare an attribute letter for letter. Any value contains the empty one, which so asks whether it is there."""
    wanted = observation.value or ""
    if actual is None:
        return False
    if observation.operator.endswith("="):
        return actual == wanted
    if observation.fit:
        return actual.startswith(wanted) if observation.fit == MatchMode.START else actual.endswith(wanted)
    return wanted in (["", *actual.split()] if observation.items[0] == "class" else actual)
