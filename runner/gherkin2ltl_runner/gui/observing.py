"""Whether an observation holds on a screen."""

import re
from decimal import Decimal
from urllib.parse import unquote, urlsplit

from gherkin2ltl.language.meaning import Aspect, Observation, Target
from gherkin2ltl.language.numbers import COMPARISONS, numbers_in
from gherkin2ltl_runner.gui.names import as_name, find_words, fold, letters
from gherkin2ltl_runner.gui.predicates import predicate_holds
from gherkin2ltl_runner.gui.screen import Presence, Screen, Widget, passages
from gherkin2ltl_runner.gui.targets import find, scope
from gherkin2ltl_runner.gui.values import shown_number, shown_values


def holds(observation: Observation, screen: Screen, before: Screen | None = None) -> bool:
    """`before` is the screen before the last action."""
    target, value = observation.target or Target(), observation.value or ""
    if screen.presence == Presence.CRASHED:
        return False
    match observation.aspect:
        case Aspect.SHOWN:
            return is_shown(screen, target)
        case Aspect.SCREEN:
            return _is_named(value, screen_names(screen))
        case Aspect.ACTIVITY:
            return _is_named(value, _activity_names(screen.activity))
        case Aspect.URL:
            return _url_matches(screen.url, observation.operator, value)
        case Aspect.TITLE:
            title = screen.title or screen.heading
            return as_name(title) == as_name(value) if observation.operator == "=" else bool(find_words(value, title))
        case Aspect.VALUE:
            found = shown_values(screen, target)
            return len(found) == 1 and _value_matches(*found[0], observation.operator, value)
        case Aspect.NUMBER:
            return _compares(shown_number(screen, target), observation)
        case Aspect.CHANGE:
            return before is not None and _has_changed(observation, screen, before)
        case Aspect.COUNT:
            return screen.presence == Presence.IN_APP and _compares(Decimal(count(screen, target)), observation)
        case Aspect.STATE:
            widgets = with_state(screen, target, value)
            return len(widgets) == 1 and state_of(widgets[0], value)
        case Aspect.ORDER:
            return _in_order(observation.items, "\n".join(passages(scope(screen, observation.target))))
        case Aspect.UNCHANGED:
            return before is not None and lasting_content(before) == lasting_content(screen)
        case Aspect.AWAKE:
            return screen.awake
        case Aspect.PREDICATE:
            return predicate_holds(value, screen)


def is_shown(screen: Screen, target: Target) -> bool:
    if target.role == "option" and target.inside and (selects := [w for w in find(screen, target.inside) if w.options]):
        return as_name(target.name or "") in map(as_name, selects[0].options)
    if target.role or target.nth or (target.selector and find(screen, target)):
        return bool(find(screen, target))
    name = target.name or ""
    if target.inside is None:
        return any(find_words(name, text) for text in screen.passages)
    inside = scope(screen, target.inside)
    if len(inside) == 1 and inside[0].value is not None:  # 'I see "Ada" in "Name"' asks for the field's value
        return bool(find_words(name, inside[0].value))
    return any(find_words(name, text) for text in passages(inside))


def count(screen: Screen, target: Target) -> int:
    if target.role or target.selector:
        return len(find(screen, target))
    widgets = [widget for widget in scope(screen, target.inside) if find_words(target.name or "", widget.readable)]
    outer = {ancestor.index for widget in widgets for ancestor in screen.ancestors(widget)}
    return sum(widget.index not in outer for widget in widgets)


def screen_names(screen: Screen) -> list[str]:
    names = [screen.heading, screen.title, re.split(r" [|·•:–—-] ", screen.title)[0]]
    names += _activity_names(screen.activity)
    if screen.url and screen.presence != Presence.MISSING:
        url = urlsplit(unquote(screen.url))
        path, fragment = re.sub(r"(index)?\.(html?|php|aspx?)$", "", url.path), url.fragment.partition("?")[0]
        names += [screen.url, path, path.rstrip("/").rpartition("/")[2], fragment, fragment.rpartition("/")[2]]
        names += ["home"] if not path.strip("/") and not fragment.strip("/!") else []
    return list(dict.fromkeys(name for name in names if name.strip()))


def _activity_names(activity: str) -> list[str]:
    simple = re.split(r"[.$]", activity)[-1]
    return [simple.removesuffix("Activity"), simple, activity] if activity else []


def _is_named(wanted: str, names: list[str]) -> bool:
    return any(letters(name) == letters(wanted) for name in names)


def _url_matches(url: str, operator: str, wanted: str) -> bool:
    url, wanted = unquote(url), unquote(wanted)
    if operator == "~":
        return wanted in url
    local = re.sub(r"^\w+://[^/]*", "", url)
    return bool(url) and wanted.rstrip("/") in (url.rstrip("/"), local.rstrip("/"), urlsplit(url).path.rstrip("/"))


def _value_matches(widget: Widget, actual: str, operator: str, wanted: str) -> bool:
    if operator.endswith("~"):
        matches = bool(find_words(wanted, actual))
    elif widget.role == "field":  # what is typed keeps its case
        matches = fold(actual) == fold(wanted) and re.findall(r"\w", actual) == re.findall(r"\w", wanted)
    else:
        matches = fold(actual) == fold(wanted)
    return matches != operator.startswith("!")


def _compares(actual: Decimal | None, observation: Observation) -> bool:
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
    if state in ("checked", "unchecked"):
        return find(screen, target, among=lambda widget: widget.checked is not None)
    if state in ("enabled", "disabled", "focused", "unfocused"):
        return find(screen, target, among=lambda widget: widget.role not in ("text", "heading") or not widget.enabled)
    return find(screen, target, among=lambda widget: widget.value is not None or widget.checked is not None)


def state_of(widget: Widget, state: str) -> bool:
    positive = {
        ("checked", "unchecked"): bool(widget.checked),
        ("enabled", "disabled"): widget.enabled,
        ("invalid", "valid"): widget.invalid,
        ("focused", "unfocused"): widget.focused,
        ("required", "optional"): widget.rules.required,
    }
    return next(has == (state == pair[0]) for pair, has in positive.items() if state in pair)


def _in_order(items: tuple[str, ...], text: str) -> bool:
    """By where each item first stands, so that a later mention cannot make a wrong order right."""
    found = [find_words(item, text) for item in items]
    starts = [match.start() for match in found if match]
    return len(starts) == len(items) and starts == sorted(set(starts))


def lasting_content(screen: Screen) -> list[tuple[object, ...]]:
    shown = [(w.role, w.readable, w.value, w.checked, w.enabled) for w in screen.widgets if not w.message]
    return [(screen.activity, screen.presence), *(item for item in shown if any(item[1:4]))]
