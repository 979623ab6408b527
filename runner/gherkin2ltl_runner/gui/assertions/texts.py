"""Evaluates the assertions that look for words or widgets anywhere in a place."""

from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Observation, Target
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl_runner.gui.assertions import lists, values
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, View, agreed, any_of, missing, subject, unsure
from gherkin2ltl_runner.gui.locators.resolve import find, scope
from gherkin2ltl_runner.gui.model.screen import Screen, Widget, passages
from gherkin2ltl_runner.gui.text import dates
from gherkin2ltl_runner.gui.text.matching import find_words, fits, is_same_name
from gherkin2ltl_runner.gui.text.negation import affirms, denials, sees
from gherkin2ltl_runner.gui.text.wording import listed


def shown(observation: Observation, view: View) -> Evaluation:
    screen, target = view.screen, observation.target or Target()
    holds = is_shown(screen, target)

    def explain() -> str:
        return f"{subject(target)} was still there." if holds else _why_not_shown(screen, target, holds)

    return Evaluation(holds, explain, lambda: _showing(screen, target))


def is_shown(screen: Screen, target: Target) -> bool | None:
    """Return whether a person would see the target, or None if that depends on how the screen is read."""
    if target.role == "option" and target.inside and (selects := [w for w in find(screen, target.inside) if w.options]):
        options = selects[0].chosen if target.state == "checked" else selects[0].options
        return any(is_same_name(target.name or option, option) for option in options)
    if target.sort and not target.nth:
        return agreed(count > 0 for count in lists.possible_counts(screen, target))
    if _names_a_widget(screen, target):
        return any(not screen.is_behind_a_dialog(widget) for widget in find(screen, target))
    inside = scope(screen, target.inside)
    is_there = _has_the_words(screen, target, inside)
    return None if is_there and _cut_short(target.name or "", inside) else is_there


def _has_the_words(screen: Screen, target: Target, inside: Sequence[Widget]) -> bool | None:
    name = target.name or ""
    if target.fit:
        texts = [text for widget in inside for text in (widget.readable, *widget.readable.split("\n"))]
        return any(fits(name, text, target.fit) for text in (*texts, *passages(inside)))
    if target.inside is None:
        return sees(name, inside, screen.passages)
    if len(inside) == 1 and inside[0].value is not None:  # 'I see "Ada" in "Name"' asks for the field's value
        return affirms(name, inside[0].value)
    return sees(name, inside)


def _cut_short(words: str, widgets: Sequence[Widget]) -> list[str]:
    """List what is left of the texts that are cut short, if the words cannot be read for that."""
    if not any(widget.cut_off for widget in widgets) or not any(find_words(words, each) for each in passages(widgets)):
        return []
    if any(find_words(words, each) for each in passages(widget.as_cut() for widget in widgets)):
        return []
    cut = [widget for widget in widgets if widget.cut_off]
    return [widget.as_cut().text for widget in [each for each in cut if find_words(words, each.text)] or cut]


def _names_a_widget(screen: Screen, target: Target) -> bool:
    return bool(target.role or target.nth or target.state or (target.selector and find(screen, target)))


def _showing(screen: Screen, target: Target) -> Sequence[Widget]:
    if _names_a_widget(screen, target):
        return find(screen, target)
    return [widget for widget in scope(screen, target.inside) if sees(target.name or "", [widget])]


def _why_not_shown(screen: Screen, target: Target, holds: bool | None) -> str:
    if holds is None and target.sort:
        return lists.which_list(target)
    if holds is None and (left := _cut_short(target.name or "", scope(screen, target.inside))):
        return f"{subject(target)} was cut off, as in {listed(left)}. Quote only what shows, or widen the window."
    if denied := denials(target.name or "", scope(screen, target.inside)):
        if holds is None:
            return f"{subject(target)} may or may not be negated in {listed(denied)}. Quote more of that text."
        return f"{subject(target)} was there only negated, in {listed(denied)}."
    if screen.uncovered is not screen and is_shown(screen.uncovered, target):
        return f"{subject(target)} was behind a dialog or a menu, or blurred. If one should be open, close it first."
    if target.name and any(w.concealed and affirms(target.name, w.text) for w in scope(screen, target.inside)):
        return f"{subject(target)} shows only on hover. If it should, add a step before this one: I hover over …"
    fields = (w for w in scope(screen, target.inside) if w.role == "field" and w.rules.kind != "password")
    if typed := next(
        (w for w in fields if target.name and not target.role and affirms(target.name, w.value or "")), None
    ):
        return f"{subject(target)} was only typed into {listed([typed.name]) if typed.name else 'a field'}, and showed nowhere else."
    if target.state and is_shown(screen, replace(target, state=None)):
        return f"There was no {describe_target(target).removeprefix('the ')}: none was {target.state}."
    is_elsewhere = target.inside and target.name and is_shown(screen, Target(target.name))
    return missing(screen, target).reason + (" It was elsewhere on the screen." if is_elsewhere else "")


def either(observation: Observation, view: View) -> Evaluation:
    place, items = observation.target, observation.items
    if observation.operator == "=":
        each = [values.value(Observation(AssertionKind.VALUE, place, "=", item), view) for item in items]
        return each[0]._replace(holds=any_of(one.holds for one in each))
    each = [shown(Observation(AssertionKind.SHOWN, Target(item, inside=place)), view) for item in items]
    holds = any_of(one.holds for one in each)
    return next((one for one in each if one.holds is holds is not False), None) or Evaluation(
        False, lambda: f"One of {listed(items)} was not there."
    )


def date(observation: Observation, view: View) -> Evaluation:
    screen, day = view.screen, observation.value or ""
    if observation.operator == "=":
        return values.of_value(
            screen,
            observation.target or Target(),
            lambda widget, text: dates.is_in(day, " ".join((text, *widget.chosen)), screen),
        )
    holds = dates.is_in(day, "\n".join(passages(scope(screen, observation.target))), screen)
    if holds is None:
        return unsure(f"A date was {day}'s only with day and month swapped: the page is in {screen.language}.")
    return Evaluation(holds, lambda: f"{day.title()}'s date was {'still' if holds else 'not'} there.")


def order(observation: Observation, view: View) -> Evaluation:
    """Go by where each item first stands, so that a later mention cannot make a wrong order right."""
    items, widgets = observation.items, scope(view.screen, observation.target)
    text = "\n".join(passages(widgets))
    starts = [match.start() for item in items if (match := find_words(item, text))]
    holds = len(starts) == len(items) and starts == sorted(set(starts))
    if holds and (denied := [item for item in items if not sees(item, widgets) or _cut_short(item, widgets)]):
        return unsure(f"{listed(denied)} was there only negated or cut off.")
    return Evaluation(holds, lambda: f"{listed(items)} were {'' if holds else 'not '}all there in that order.")
