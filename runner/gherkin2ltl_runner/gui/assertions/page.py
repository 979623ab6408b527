"""Evaluates the assertions about a screen as a whole."""

import re
from dataclasses import replace
from urllib.parse import unquote

from gherkin2ltl.language.ir.steps import MatchMode, Observation
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.assertions.evaluation import NO_ACTION, Evaluation, View, unsure
from gherkin2ltl_runner.gui.assertions.user_predicates import predicate_holds
from gherkin2ltl_runner.gui.assertions.values import has_words
from gherkin2ltl_runner.gui.locators.screen_names import activity_names, is_named, screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen
from gherkin2ltl_runner.gui.text.matching import is_same_name, is_url
from gherkin2ltl_runner.gui.text.wording import listed


def screen_name(observation: Observation, view: View) -> Evaluation:
    """Go by the address alone only once the page has come: a router changes that first."""
    screen = view.screen
    evaluation = _goes_by(observation, screen_names(screen))
    is_awaited = evaluation.holds and screen.motion == LoadState.LOADING
    if is_awaited and not _goes_by(observation, screen_names(replace(screen, url=""))).holds:
        return unsure("Only its address said so, and the page was still waiting for the server.")
    return evaluation


def activity(observation: Observation, view: View) -> Evaluation:
    return _goes_by(observation, activity_names(view.screen.activity))


def _goes_by(observation: Observation, names: list[str]) -> Evaluation:
    holds = is_named(observation.value or "", names)
    return Evaluation(holds, lambda: f"The screen went by the names {listed(names[:4]) or '(none)'}.")


def url(observation: Observation, view: View) -> Evaluation:
    actual, wanted = unquote(view.screen.url), unquote(observation.value or "")
    holds: bool | None
    if observation.operator == "=":
        holds = is_url(observation.value or "", view.screen.url)
    elif observation.fit == MatchMode.START:
        holds = actual.startswith(wanted) or re.sub(r"^\w+://[^/]*", "", actual).startswith(wanted)
    else:
        holds = actual.endswith(wanted) if observation.fit == MatchMode.END else wanted in actual
    if holds is None:
        return unsure(f'It was {quote(view.screen.url)}, whose "#" may lead to another screen. Write that part too.')
    return Evaluation(holds, lambda: f"It was {quote(view.screen.url)}.")


def title(observation: Observation, view: View) -> Evaluation:
    actual, wanted = view.screen.title or view.screen.heading, observation.value or ""
    holds = is_same_name(wanted, actual) if observation.operator == "=" else has_words(actual, observation)
    return Evaluation(holds, lambda: f"It was {quote(actual)}.")


def unchanged(_observation: Observation, view: View) -> Evaluation:
    if view.before is None:
        return Evaluation(False, lambda: NO_ACTION)
    old, new = lasting_content(view.before), lasting_content(view.screen)

    def explain() -> str:
        was, now = ([" ".join(str(part) for part in item[1:4] if part) for item in each[1:]] for each in (old, new))
        gone, came = [text for text in was if text not in now], [text for text in now if text not in was]
        if not gone and not came:
            return "The screen had not changed." if old == new else "The screen had changed."
        return f"The screen had changed. Gone: {listed(gone) or 'nothing'}. New: {listed(came) or 'nothing'}."

    return Evaluation(old == new, explain)


def lasting_content(screen: Screen) -> list[tuple[object, ...]]:
    """List what the screen shows, without its passing messages."""
    shown = [(w.role, w.readable, w.value, w.checked, w.enabled) for w in screen.widgets if not w.message]
    return [(screen.activity, screen.presence), *(item for item in shown if any(item[1:4]))]


def awake(_observation: Observation, view: View) -> Evaluation:
    if view.screen.awake:
        return Evaluation(True, lambda: "The app kept the device awake.")
    return Evaluation(False, lambda: "The app held no wake lock, so the device may sleep.")


def running(_observation: Observation, view: View) -> Evaluation:
    holds = view.screen.presence == AppState.IN_APP
    return Evaluation(holds, lambda: f"The app was {'' if holds else 'not '}running.")


def predicate(observation: Observation, view: View) -> Evaluation:
    phrase = observation.value or ""
    holds = predicate_holds(phrase, view.screen)
    return Evaluation(holds, lambda: f"The Python observation {quote(phrase)} returned {holds}.")
