"""Evaluates an observation on a view. The oracle, the search, the messages and the report all come here.

A new kind of assertion needs one function, and one row in `_ASSERTIONS`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import EVERY, Observation
from gherkin2ltl_runner.gui.assertions import browser, lists, page, server, texts, values
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, View, missing, unsure
from gherkin2ltl_runner.gui.locators.resolve import one_by_one
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget


class Assertion(NamedTuple):
    evaluate: Callable[[Observation, View], Evaluation]
    looks_anywhere: bool = False  # so what it seeks may be in a part of the screen that was not read
    targets_a_place: bool = False  # its target is where to look, and not the thing itself


_ASSERTIONS = {
    AssertionKind.SHOWN: Assertion(texts.shown, looks_anywhere=True),
    AssertionKind.EITHER: Assertion(texts.either, looks_anywhere=True, targets_a_place=True),
    AssertionKind.DATE: Assertion(texts.date, looks_anywhere=True, targets_a_place=True),
    AssertionKind.ORDER: Assertion(texts.order, targets_a_place=True),
    AssertionKind.VALUE: Assertion(values.value),
    AssertionKind.NUMBER: Assertion(values.number),
    AssertionKind.CHANGE: Assertion(values.change),
    AssertionKind.STATE: Assertion(values.state),
    AssertionKind.ATTRIBUTE: Assertion(values.attribute),
    AssertionKind.COUNT: Assertion(lists.count),
    AssertionKind.COUNT_CHANGE: Assertion(lists.count_change),
    AssertionKind.ONLY: Assertion(lists.only, targets_a_place=True),
    AssertionKind.RANK: Assertion(lists.rank),
    AssertionKind.SCREEN: Assertion(page.screen_name),
    AssertionKind.ACTIVITY: Assertion(page.activity),
    AssertionKind.URL: Assertion(page.url),
    AssertionKind.TITLE: Assertion(page.title),
    AssertionKind.UNCHANGED: Assertion(page.unchanged),
    AssertionKind.AWAKE: Assertion(page.awake),
    AssertionKind.RUNNING: Assertion(page.running),
    AssertionKind.PREDICATE: Assertion(page.predicate),
    AssertionKind.DOWNLOAD: Assertion(browser.download),
    AssertionKind.FILE: Assertion(browser.file),
    AssertionKind.CLIPBOARD: Assertion(browser.clipboard),
    AssertionKind.COOKIE: Assertion(browser.cookie),
    AssertionKind.STORAGE: Assertion(browser.storage),
    AssertionKind.TABS: Assertion(browser.tabs),
    AssertionKind.NEW_TAB: Assertion(browser.new_tab),
    AssertionKind.ERRORS: Assertion(browser.errors),
    AssertionKind.RESPONSE_STATUS: Assertion(server.response_status),
    AssertionKind.RESPONSE: Assertion(server.response),
    AssertionKind.REQUEST: Assertion(server.request),
    AssertionKind.ACCEPTED: Assertion(server.request),
    AssertionKind.EMAIL: Assertion(server.email),
}


def evaluate(observation: Observation, view: View) -> Evaluation:
    """Return whether the observation holds, does not, or cannot be told, with the reason and the widgets."""
    screen = view.screen
    if screen.presence == AppState.CRASHED:
        return Evaluation(False, lambda: f"The app had crashed: {screen.crash}")
    evaluation = _evaluate_each_case(observation, view)
    if screen.truncated and (observation.needs_whole_screen or (looks_anywhere(observation) and not evaluation.holds)):
        return unsure("This needs the whole screen, and the screen is too long to read.")
    rest = without_old_toasts(screen)
    if rest is not screen and _evaluate_each_case(observation, view._replace(screen=rest)).holds != evaluation.holds:
        return unsure("This toast may have gone: Android does not tell whether one shows for 2 seconds or 3.5.")
    return evaluation


def looks_anywhere(observation: Observation) -> bool:
    return _ASSERTIONS[observation.kind].looks_anywhere


def without_old_toasts(screen: Screen) -> Screen:
    """Leave out the toasts that may have gone, which Android goes on listing."""
    if not screen.has_old_toast:
        return screen
    rest = (Widget(w.index, "group") if w.untold and w.message else w for w in screen.widgets)
    return replace(screen, widgets=tuple(rest))


def _evaluate_each_case(observation: Observation, view: View) -> Evaluation:
    """Evaluate it in each row that "every row" stands for, and return the first case that is furthest from true."""
    assertion, target = _ASSERTIONS[observation.kind], observation.target
    if target is None or not observation.is_quantified:
        return assertion.evaluate(observation, view)
    if not assertion.targets_a_place and all(each.nth != EVERY for each in target.chain[1:]):
        return assertion.evaluate(observation, view)
    cases = [_evaluate_each_case(replace(observation, target=each), view) for each in one_by_one(view.screen, target)]
    return min(cases, key=lambda case: (False, None, True).index(case.holds), default=missing(view.screen, target))
