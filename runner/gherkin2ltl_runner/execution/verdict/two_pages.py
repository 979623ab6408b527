"""Tells a broken app from steps that fit two of its pages, of which the runner took the wrong one.

It runs after a failure, and can only lower that to `inconclusive`. A pass on another page is never the verdict: the
first page may be the one that was meant, and broken.
"""

import contextlib
import logging
from collections.abc import Iterable

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.language.lowering.stages import Act, ExternalStep
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.result import NotPassed
from gherkin2ltl_runner.gui.actions.resolve import has_targets, is_offered
from gherkin2ltl_runner.gui.locators.screen_names import page_of
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.health import is_broken
from gherkin2ltl_runner.search.block import Block
from gherkin2ltl_runner.search.goal_search import NoWay
from gherkin2ltl_runner.search.traits import has_layer

_log = logging.getLogger(__name__)

MAX_OTHER_PAGES = 3  # each costs a search and a run of the steps


def find_second_page(executor: ScenarioExecutor, failed: Step, has_reset_command: bool) -> Assumption | None:
    """Look for another page on which the scenario holds, if the runner chose the page on which it failed."""
    gaps, session = executor.gaps, executor.context.session
    if not executor.last_search or any(isinstance(segment, ExternalStep) for segment in executor.segments):
        return None
    at, start, first = executor.last_search
    gap = executor.segments[at]
    assert isinstance(gap, SearchSegment)
    is_the_runners_choice = page_of(first) != page_of(start)
    if not (gap.ending and is_the_runners_choice and _is_healthy(executor)):
        return None
    actions = [each.action for each in executor.segments if isinstance(each, Act) and each.step is failed]
    # As when "Edit" has opened a comment, and the next step wants a user's field.
    has_moved_on = page_of(session.screen) != page_of(first) or has_layer(session.screen) > has_layer(first)
    lacks_its_target = has_moved_on and not has_targets(session.screen, actions[:1])
    if not (lacks_its_target or _fits_another_page(gap, first, executor.context.app_model.names.values())):
        return None
    _log.info("line %d failed; looking for another page that line %d may mean", failed.line, gap.steps[-1].line)
    tried = {page_of(first)}
    with contextlib.suppress(NotPassed, NoWay):
        for _ in range(MAX_OTHER_PAGES):
            # With no reset command, what the steps have written stays, and is not written a second time.
            has_written = any(each.writes for each in session.trace if (each.line or 0) >= gap.steps[-1].line)
            if has_written and not has_reset_command:
                break
            gaps.look_elsewhere(at, gap, lambda screen: page_of(screen) in tried, lambda: executor.replay_up_to(at))
            tried.add(page_of(session.screen))
            if _holds_from(executor, at, gap):
                way = ", ".join(describe(action) for action in gaps.ways[at] if action != WAIT)
                message = (
                    f"Line {gap.steps[-1].line} fits two pages, and the scenario does not say which. "
                    f"It holds on the one after: {way}.\n"
                    "Before that line, add the steps that open the page you mean. On the first page that the runner found:"
                )
                return Assumption(Reason.TWO_PAGES, gap.steps[-1].line, message)
    return None


def _fits_another_page(gap: SearchSegment, chosen: Screen, known: Iterable[Screen]) -> bool:
    """Return whether the map has another page with the name that a Given gives or, with no Given, one that takes the steps."""
    names = [
        each.observation for each in gap.goals if each.observation.kind == AssertionKind.SCREEN and not each.absent
    ]
    others = (screen for screen in known if page_of(screen) != page_of(chosen))
    if gap.goals or not gap.ending:
        return bool(names) and any(all(Position(screen).observes(name) for name in names) for screen in others)
    return any(is_offered(screen, gap.ending) and not Block(gap.ending, gap.form).flaw_of(screen) for screen in others)


def _is_healthy(executor: ScenarioExecutor) -> bool:
    """Return whether the app still works. A crash or an error page is a fault, whichever page was meant."""
    session = executor.context.session
    screen, last = session.screen, len(session.trace) - 1
    return screen.presence == AppState.IN_APP and not screen.crash and not is_broken(session.trace, last, screen)


def _holds_from(executor: ScenarioExecutor, at: int, gap: SearchSegment) -> bool:
    executor.context.session.here.judged += gap.goals
    try:
        executor.play(at + 1)
        executor.conclude()
    except NotPassed:
        return False
    return True
