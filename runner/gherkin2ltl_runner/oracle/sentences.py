"""Sentences for a product owner: what was expected, and what was there instead."""

from collections.abc import Iterable
from dataclasses import replace

from rapidfuzz import fuzz

from gherkin2ltl.language.ir.steps import BACKSTAGE, Action, AssertionKind, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.actions.resolve import Ambiguous
from gherkin2ltl_runner.gui.assertions import lists
from gherkin2ltl_runner.gui.assertions.evaluate import (
    cases_of,
    holds,
    is_shown,
    lasting_content,
    screen_names,
    with_state,
)
from gherkin2ltl_runner.gui.locators.labelled_values import shown_value, shown_values
from gherkin2ltl_runner.gui.locators.resolve import containers, describe_widget, find, row_name, scope
from gherkin2ltl_runner.gui.model.screen import AppState, Box, Screen, Widget, passages
from gherkin2ltl_runner.gui.model.states import has_state
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.gui.text.negation import denials

MAX_LISTED = 12
MAX_TEXT = 80


def seconds(amount: float) -> str:
    return f"{round(amount, 2):g} second{'' if amount == 1 else 's'}"


def listed(texts: Iterable[str]) -> str:
    """Quoted, and cut to a length that fits a message. A text is cut between words, so that a secret stays whole."""
    lines = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    shown = [quote(line if len(line) <= MAX_TEXT else line[:MAX_TEXT].rpartition(" ")[0] + " …") for line in lines]
    return ", ".join(shown[:MAX_LISTED]) + (f" and {len(lines) - MAX_LISTED} more" if len(lines) > MAX_LISTED else "")


def name_of(screen: Screen) -> str:
    names = screen_names(screen)
    return f"the {quote(names[0])} screen" if names else "the screen"


def on_screen(screen: Screen) -> str:
    if screen.presence == AppState.CRASHED:
        return f"The app had crashed: {screen.crash}"
    if screen.presence == AppState.BLANK:
        return "The screen was blank."
    if screen.presence == AppState.MISSING:
        return f"The server had no page at {screen.url}, and showed: {listed(_texts(screen))}."
    if screen.presence == AppState.DENIED:
        return f"The server refused access to {screen.url}, and showed: {listed(_texts(screen))}."
    if screen.presence == AppState.OUTSIDE:
        return f"The app had been left for {name_of(screen)}."
    name = name_of(screen)
    return f"{name[0].upper()}{name[1:]} showed: {listed(_texts(screen))}."


def _texts(screen: Screen) -> list[str]:
    """A sentence stays whole, and things that merely stand on one line do not run together."""
    return passages(
        replace(widget, box=Box(), glue=widget.glue if widget.role == "text" else None) for widget in screen.widgets
    )


def nearest(wanted: str, names: Iterable[str], limit: int = 3) -> list[str]:
    """By spelling, or by shared words."""

    def likeness(name: str) -> float:
        return max(fuzz.ratio(fold(wanted), fold(name)), 0.8 * fuzz.token_set_ratio(fold(wanted), fold(name)))

    ranked = sorted(((likeness(name), name) for name in dict.fromkeys(names)), key=lambda scored: -scored[0])
    return [name for score, name in ranked[:limit] if score >= 55]


def _nearest_on(screen: Screen, wanted: str | None) -> str:
    names = [line for w in screen.widgets for line in (w.readable or w.name).split("\n") if len(line) > 2]
    found = nearest(wanted, names) if wanted else []
    return f" Nearest to it: {listed(found)}." if found else ""


def no_target(action: Action, reason: str, screen: Screen) -> str:
    target = action.target
    others = [w for w in find(screen, target) if not w.is_container] if target else []
    if target and others and not find(screen, target, action.verb) and "has no option" not in reason:
        why = "it is disabled" if not others[0].enabled else "something covers it, or it does not take that action"
        reason = f"{describe_target(target)} is there, but {why}"
    hint = "" if others or not target else _missing_container(screen, target) or _nearest_on(screen, target.name)
    return f"This step could not be done: {reason}.{hint}\n{on_screen(screen)}"


def _missing_container(screen: Screen, target: Target) -> str:
    if target.inside and not containers(screen, target.inside):
        return f" There was no {describe_target(target.inside).removeprefix('the ')}."
    return ""


def ambiguity(error: Ambiguous, screen: Screen, action: Action | None = None) -> str:
    lines = [f"{error} on {name_of(screen)}. Say which one:"]
    for widget in error.matches[:MAX_LISTED]:
        target = describe_widget(screen, widget, action.verb if action else Verb.HOVER) or error.target
        choice = describe(Action(action.verb, target, action.value, action.to, action.described)) if action else None
        lines.append(f"  {choice or describe_target(target)}  ({_whereabouts(screen, widget)})")
    if len(error.matches) > MAX_LISTED:
        lines.append(f"  and {len(error.matches) - MAX_LISTED} more")
    return "\n".join(lines)


def _whereabouts(screen: Screen, widget: Widget) -> str:
    before = next((other.text for other in reversed(screen.widgets[: widget.index]) if other.text), None)
    beside = row_name(screen, widget) or before
    return f"a {widget.role}" + (f" near {listed([beside])}" if beside else "")


def rivals(observation: Observation, screen: Screen) -> list[Widget]:
    """The matches of an observation that must be about one widget."""
    if observation.is_quantified:
        return []
    if observation.target and observation.aspect == AssertionKind.ATTRIBUTE:
        return find(screen, observation.target)
    if observation.target and observation.aspect == AssertionKind.STATE:
        return with_state(screen, observation.target, observation.value or "")
    if observation.target and observation.aspect in (AssertionKind.VALUE, AssertionKind.NUMBER, AssertionKind.CHANGE):
        return [widget for widget, _ in shown_values(screen, observation.target)]
    return []


def instead(expect: Expect, observation: Observation, position: Position) -> str:
    """What was so, where an outcome did not hold."""
    screen, before = position.survey or position.screen, position.cause.previous
    if screen.presence == AppState.CRASHED or (expect.absent and screen.presence != AppState.IN_APP):
        return on_screen(screen)
    return f"{_finding(expect, observation, screen, before)}\n{_news(position.cause)}{on_screen(screen)}"


def _news(acted: Position) -> str:
    """On a long page, the few words that an action brought are the best clue, and would not be listed."""
    before, after = acted.previous, acted.last_read
    if before is None or len(texts := _texts(after)) <= MAX_LISTED or name_of(before) != name_of(after):
        return ""
    old = set(_texts(before))
    new = [text for text in texts if text not in old]
    return f"New after the action: {listed(new)}.\n" if new else ""


def _finding(expect: Expect, observation: Observation, screen: Screen, before: Screen | None) -> str:
    if observation.aspect in BACKSTAGE:
        return screen.backstage.finding(observation)
    target, value = observation.target or Target(), observation.value or ""
    thing = describe_target(target)
    thing = thing[0].upper() + thing[1:]
    missing = f"{thing} was not on the screen.{_missing_container(screen, target) or _nearest_on(screen, target.name)}"
    if cases := cases_of(observation, screen):
        failing = next((case for case in cases if not holds(case, screen, before)), cases[0])
        return _finding(expect, failing, screen, before)
    match observation.aspect:
        case AssertionKind.SHOWN:
            return f"{thing} was still there." if expect.absent else _not_shown(screen, target, thing, missing)
        case AssertionKind.VALUE | AssertionKind.NUMBER if observation.is_quantified:
            return f"The values were {listed(text for _, text in shown_values(screen, target)) or 'not on the screen'}."
        case AssertionKind.STATE if observation.is_quantified:
            others = [widget.name for widget in with_state(screen, target, value) if not has_state(widget, value)]
            return f"Not {value}: {listed(others)}." if others else missing
        case AssertionKind.ATTRIBUTE:
            found = [dict(widget.attributes).get(observation.items[0]) for widget in find(screen, target)]
            had = "was missing" if None in found else f"was {listed(filter(None, found)) or 'empty'}"
            return f"Its attribute {quote(observation.items[0])} {had}." if found else missing
        case AssertionKind.ONLY:
            extra = lists.others(screen, observation.items, observation.target)
            texts = (" ".join(passages(screen.contents(widget))) for widget in extra or ())
            return f"There was also {listed(texts)}." if extra else f"No entry was just {listed(observation.items)}."
        case AssertionKind.RANK:
            rank = lists.rank(screen, target)
            return f"{thing} was number {rank[0]} of {rank[1]}." if rank else f"{thing} was not in exactly one row."
        case AssertionKind.EITHER | AssertionKind.DATE if observation.operator == "~":
            wanted = f"One of {listed(observation.items)}" if observation.items else f"{value.title()}'s date"
            return f"{wanted} was {'still' if expect.absent else 'not'} there."
        case AssertionKind.RUNNING:
            return "The app was not running."
        case AssertionKind.SCREEN | AssertionKind.ACTIVITY:
            return f"The screen went by the names {listed(screen_names(screen)[:4]) or '(none)'}."
        case AssertionKind.URL | AssertionKind.TITLE:
            return f"It was {quote(screen.url if observation.aspect == AssertionKind.URL else screen.title or screen.heading)}."
        case AssertionKind.VALUE | AssertionKind.NUMBER | AssertionKind.EITHER | AssertionKind.DATE:
            actual = shown_value(screen, target)
            return missing if actual is None else f"{thing} was {listed([actual]) if actual else 'empty'}."
        case AssertionKind.CHANGE:
            old, new = shown_value(before, target) if before else None, shown_value(screen, target)
            was = "was not on the screen before the action, and then went" if old is None else f"went from {quote(old)}"
            return missing if new is None else f"{thing} {was} to {quote(new)}."
        case AssertionKind.COUNT | AssertionKind.COUNT_CHANGE:
            return _counted(observation, screen, before)
        case AssertionKind.STATE:
            return f"{thing} was not {value}." if with_state(screen, target, value) else missing
        case AssertionKind.ORDER:
            return f"{listed(observation.items)} were not all there in that order."
        case AssertionKind.UNCHANGED:
            return _differences(before, screen)
        case AssertionKind.AWAKE:
            return (
                "The app kept the device awake."
                if expect.absent
                else "The app held no wake lock, so the device may sleep."
            )
    return f"The Python observation {quote(value)} returned {expect.absent}."


def _not_shown(screen: Screen, target: Target, thing: str, missing: str) -> str:
    if denied := denials(target.name or "", scope(screen, target.inside)):
        return f"{thing} was there only negated, in {listed(denied)}."
    if target.state and is_shown(screen, replace(target, state=None)):
        return f"There was no {describe_target(target).removeprefix('the ')}: none was {target.state}."
    elsewhere = target.inside and target.name and is_shown(screen, Target(target.name))
    return missing + (" It was elsewhere on the screen." if elsewhere else "")


def _counted(observation: Observation, screen: Screen, before: Screen | None) -> str:
    target = observation.target or Target()
    now, asked = lists.count(screen, target), f"{observation.operator} {observation.value}".removeprefix("= ")
    if now is None:
        return f'The screen does not show which list holds each {target.sort}. Name it: … in the "…" list'
    if observation.aspect == AssertionKind.COUNT:
        return f"The count was {now}, where the step asks for {asked}."
    if before is None:
        return _differences(before, screen)
    return f"The count went from {lists.count(before, target)} to {now}, where the step asks for a change of {asked}."


def _differences(before: Screen | None, screen: Screen) -> str:
    if before is None:
        return "No action came before this step, so there is nothing to compare with."
    old, new = (
        [" ".join(str(part) for part in item[1:4] if part) for item in lasting_content(each)[1:]]
        for each in (before, screen)
    )
    gone, came = [text for text in old if text not in new], [text for text in new if text not in old]
    if not gone and not came:
        return "The screen had not changed." if old == new else "The screen had changed."
    return f"The screen had changed. Gone: {listed(gone) or 'nothing'}. New: {listed(came) or 'nothing'}."
