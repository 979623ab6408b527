"""Whether an observation holds on a screen."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar
from urllib.parse import unquote

from gherkin2ltl.language.ir.steps import EVERY, AssertionKind, MatchMode, Observation, Target
from gherkin2ltl.language.lexicon.numbers import COMPARISONS, numbers_in
from gherkin2ltl_runner.gui.assertions import lists
from gherkin2ltl_runner.gui.assertions.user_predicates import predicate_holds
from gherkin2ltl_runner.gui.locators.labelled_values import shown_number, shown_values
from gherkin2ltl_runner.gui.locators.resolve import find, one_by_one, scope
from gherkin2ltl_runner.gui.locators.screen_names import activity_names, is_named
from gherkin2ltl_runner.gui.locators.screen_names import screen_names as screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget, passages
from gherkin2ltl_runner.gui.model.states import can_have, has_state
from gherkin2ltl_runner.gui.text import dates
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, fits, is_same, is_url, symbols
from gherkin2ltl_runner.gui.text.negation import affirms, sees

Match = TypeVar("Match")


def holds(observation: Observation, screen: Screen, before: Screen | None = None) -> bool:
    """`before` is the screen before the last action."""
    if screen.presence == AppState.CRASHED:
        return False
    if cases := cases_of(observation, screen):
        return all(holds(case, screen, before) for case in cases)
    return cases is None and _holds(observation, screen, before)


def cases_of(observation: Observation, screen: Screen) -> list[Observation] | None:
    """For an observation in "every row": the same in each of them. None for any other."""
    place = observation.target and observation.target.inside
    is_a_place = observation.aspect in (
        AssertionKind.ORDER,
        AssertionKind.ONLY,
        AssertionKind.EITHER,
        AssertionKind.DATE,
    )
    if observation.target is None or not observation.is_quantified:
        return None
    if not (is_a_place or (place and any(each.nth == EVERY for each in place.chain))):
        return None
    return [replace(observation, target=target) for target in one_by_one(screen, observation.target)]


def _holds(observation: Observation, screen: Screen, before: Screen | None) -> bool:
    target, value, items = observation.target or Target(), observation.value or "", observation.items
    match observation.aspect:
        case AssertionKind.SHOWN:
            return is_shown(screen, target)
        case AssertionKind.SCREEN:
            return is_named(value, screen_names(screen))
        case AssertionKind.ACTIVITY:
            return is_named(value, activity_names(screen.activity))
        case AssertionKind.URL:
            return _url_matches(screen.url, observation)
        case AssertionKind.TITLE:
            title = screen.title or screen.heading
            return _is_named_exactly(value, title) if observation.operator == "=" else _has(title, observation)
        case AssertionKind.VALUE:
            return _of_each(shown_values(screen, target), target, lambda found: _value_matches(*found, observation))
        case AssertionKind.NUMBER if target.nth == EVERY:
            figures = [next(iter(numbers_in(text)), None) for _, text in shown_values(screen, target)]
            return _of_each(figures, target, lambda figure: _compares(figure, observation))
        case AssertionKind.NUMBER:
            return _compares(shown_number(screen, target), observation)
        case AssertionKind.CHANGE:
            return before is not None and _has_changed(observation, screen, before)
        case AssertionKind.COUNT:
            return screen.presence == AppState.IN_APP and _compares(lists.count(screen, target), observation)
        case AssertionKind.COUNT_CHANGE:
            old, new = lists.count(before, target) if before else None, lists.count(screen, target)
            return (
                screen.presence == AppState.IN_APP
                and old is not None
                and new is not None
                and _compares(new - old, observation)
            )
        case AssertionKind.STATE:
            return _of_each(with_state(screen, target, value), target, lambda widget: has_state(widget, value))
        case AssertionKind.ATTRIBUTE:
            return _of_each(find(screen, target), target, lambda widget: _attribute_matches(widget, observation))
        case AssertionKind.ORDER:
            return _in_order(items, "\n".join(passages(scope(screen, observation.target))))
        case AssertionKind.ONLY:
            return lists.others(screen, items, observation.target) == []
        case AssertionKind.RANK:
            rank = lists.rank(screen, target)
            return rank is not None and str(rank[0]) == (str(rank[1]) if value == "last" else value)
        case AssertionKind.EITHER if observation.operator == "=":
            return any(_holds(Observation(AssertionKind.VALUE, target, "=", item), screen, before) for item in items)
        case AssertionKind.EITHER:
            return any(is_shown(screen, Target(item, inside=observation.target)) for item in items)
        case AssertionKind.DATE if observation.operator == "=":
            return _of_each(
                shown_values(screen, target),
                target,
                lambda found: dates.is_in(value, " ".join((found[1], *found[0].chosen)), screen),
            )
        case AssertionKind.DATE:
            return dates.is_in(value, "\n".join(passages(scope(screen, observation.target))), screen)
        case AssertionKind.UNCHANGED:
            return before is not None and lasting_content(before) == lasting_content(screen)
        case AssertionKind.AWAKE:
            return screen.awake
        case AssertionKind.RUNNING:
            return screen.presence == AppState.IN_APP
        case AssertionKind.PREDICATE:
            return predicate_holds(value, screen)
        case _:
            return screen.backstage.holds(observation, before.backstage if before else None)


def _of_each(found: list[Match], target: Target, test: Callable[[Match], bool]) -> bool:
    """Of the one match or, for "every", of each of at least one."""
    return (bool(found) if target.nth == EVERY else len(found) == 1) and all(map(test, found))


def is_shown(screen: Screen, target: Target) -> bool:
    if target.role == "option" and target.inside and (selects := [w for w in find(screen, target.inside) if w.options]):
        options = selects[0].chosen if target.state == "checked" else selects[0].options
        return any(_is_named_exactly(target.name or option, option) for option in options)
    if target.sort and not target.nth:
        return bool(lists.count(screen, target))
    if target.role or target.nth or target.state or (target.selector and find(screen, target)):
        return bool(find(screen, target))
    name, inside = target.name or "", scope(screen, target.inside)
    if target.fit:
        texts = [text for widget in inside for text in (widget.readable, *widget.readable.split("\n"))]
        return any(fits(name, text, target.fit) for text in (*texts, *passages(inside)))
    if target.inside is None:
        return sees(name, inside, screen.passages)
    if len(inside) == 1 and inside[0].value is not None:  # 'I see "Ada" in "Name"' asks for the field's value
        return affirms(name, inside[0].value)
    return sees(name, inside)


def _is_named_exactly(wanted: str, name: str) -> bool:
    return as_name(name) == as_name(wanted) and symbols(wanted) in ("", symbols(name))


def _url_matches(url: str, observation: Observation) -> bool:
    wanted = observation.value or ""
    if observation.operator == "=":
        return is_url(wanted, url)
    url, wanted = unquote(url), unquote(wanted)
    if observation.fit == MatchMode.START:
        return url.startswith(wanted) or re.sub(r"^\w+://[^/]*", "", url).startswith(wanted)
    return url.endswith(wanted) if observation.fit == MatchMode.END else wanted in url


def _has(text: str, observation: Observation) -> bool:
    wanted = observation.value or ""
    return fits(wanted, text, observation.fit) if observation.fit else affirms(wanted, text)


def _value_matches(widget: Widget, actual: str, observation: Observation) -> bool:
    wanted = observation.value or ""
    if observation.operator.endswith("~"):
        is_typed = widget.role == "field" and not observation.fit  # it is data there, and denies nothing
        matches = bool(find_words(wanted, actual)) if is_typed else _has(actual, observation)
    elif any(is_same(wanted, option) for option in widget.chosen):
        matches = True
    else:  # what is typed keeps its case
        matches = is_same(wanted, actual) and (
            widget.role != "field" or re.findall(r"\w", actual) == re.findall(r"\w", wanted)
        )
    return matches != observation.operator.startswith("!")


def _attribute_matches(widget: Widget, observation: Observation) -> bool:
    """Letter for letter, as code reads it. Any value contains the empty one, so that asks whether it is there."""
    actual, wanted = dict(widget.attributes).get(observation.items[0]), observation.value or ""
    if actual is None:
        matches = False
    elif observation.operator.endswith("="):
        matches = actual == wanted
    elif observation.fit:
        matches = actual.startswith(wanted) if observation.fit == MatchMode.START else actual.endswith(wanted)
    else:
        matches = wanted in (["", *actual.split()] if observation.items[0] == "class" else actual)
    return matches != observation.operator.startswith("!")


def _compares(actual: Decimal | int | None, observation: Observation) -> bool:
    wanted = numbers_in(observation.value or "")
    return actual is not None and bool(wanted) and COMPARISONS[observation.operator](actual, wanted[0])


def _has_changed(observation: Observation, screen: Screen, before: Screen) -> bool:
    target = observation.target or Target()
    old, new = shown_number(before, target), shown_number(screen, target)
    if old is not None and new is not None:
        return _compares(new - old, observation)
    texts = [[text for _, text in shown_values(each, target)] for each in (before, screen)]
    is_about_sameness = observation.value == "0" and observation.operator in ("=", "!=") and all(texts)
    return is_about_sameness and (texts[0] == texts[1]) == (observation.operator == "=")


def with_state(screen: Screen, target: Target, state: str) -> list[Widget]:
    """The matches that can have the state at all."""
    return find(screen, target, among=lambda widget: can_have(widget, state))


def _in_order(items: tuple[str, ...], text: str) -> bool:
    """By where each item first stands, so that a later mention cannot make a wrong order right."""
    found = [find_words(item, text) for item in items]
    starts = [match.start() for match in found if match]
    return len(starts) == len(items) and starts == sorted(set(starts))


def lasting_content(screen: Screen) -> list[tuple[object, ...]]:
    shown = [(w.role, w.readable, w.value, w.checked, w.enabled) for w in screen.widgets if not w.message]
    return [(screen.activity, screen.presence), *(item for item in shown if any(item[1:4]))]
