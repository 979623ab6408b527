"""Finds which of a scenario's opening steps can be left to the runner, without changing what is tested."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.lowering.segments import SearchSegment, segments_of
from gherkin2ltl.language.lowering.stages import Act
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.result import NotPassed
from gherkin2ltl_runner.execution.ways.solver import Gaps
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.locators.screen_names import page_of
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.goal_search import NoWay

MAX_SEARCH_ACTIONS = 60  # a place that takes more to find is better written down
MAX_RIVAL_ACTIONS = 20  # spent on looking for a second page that the next action fits


class Dropping(NamedTuple):
    lines: Sequence[int]  # that may go
    message: str


class _Arrival(NamedTuple):
    """Holds the trace up to the moment before an action."""

    trace: list[Position]
    action: Action
    executor: ScenarioExecutor

    @property
    def screen(self) -> Screen:
        return self.trace[-1].last_read

    @property
    def hops(self) -> list[Position]:
        return [each for each in self.trace if each.action and each.anchor is None]

    @property
    def way(self) -> list[str]:
        return [describe(each.action) for each in self.hops if each.action]


def steps_to_drop(
    scenario: Scenario, lines: Sequence[int], without: Callable[[Sequence[int]], Scenario], worker: Worker
) -> Dropping:
    """Try leaving out all those lines, and then ever fewer. No step after them is carried out."""
    following = [step.line for step in scenario.written.steps if step.line > lines[0]]
    obstacle = ""
    for count in range(len(lines), 0, -1):
        line = following[count - 1]
        written = _arrive(scenario, line, worker)
        found = written and _arrive(without(lines[:count]), line, worker)
        if not (doubt := _doubt(written, found)):
            steps = "the first step" if count == 1 else f"the first {count} steps"
            return Dropping(lines[:count], f"Dropped {steps}: the runner finds the same place. {obstacle}".strip())
        obstacle = f"{'The step stays' if count == 1 else 'The next stays'}: without it, {doubt}."
    return Dropping((), obstacle)


def _arrive(scenario: Scenario, line: int, worker: Worker) -> _Arrival | None:
    """Run a scenario as far as the action at a line, searching as a first run would."""
    segments, context = segments_of(scenario), worker.context
    stop, act = next((at, each) for at, each in enumerate(segments) if isinstance(each, Act) and each.step.line == line)
    worker.begin(scenario, lambda: None)
    context.action_limit = min(context.action_limit, context.session.actions + MAX_SEARCH_ACTIONS)
    gaps = Gaps(
        context, Random(f"{worker.settings.seed} {scenario.written.name}"), replace(worker.options, advice=None)
    )
    executor = ScenarioExecutor(scenario.judged_formula, segments[:stop], gaps, worker.cold_starts)
    executor.start()
    try:
        return _Arrival(list(context.session.trace), act.action, executor) if executor.play(0) == stop else None
    except NotPassed:
        return None


def _doubt(written: _Arrival | None, found: _Arrival | None) -> str:
    if not (written and found):
        return "the runner does not find the place"
    action = describe(written.action)
    if not _is_same_place(written, found):
        return f"the runner would carry out {action} {f'after {found.way[-1]}' if found.way else 'on the first screen'}"
    if rival := _rival_of(found):  # a search under another name, or with no map, could end there
        return f"{action} also fits {f'the {quote(rival.heading)} screen' if rival.heading else 'another screen'}"
    return ""


def _rival_of(found: _Arrival) -> Screen | None:
    """Search for another page on which the action could be carried out."""
    executor, at = found.executor, len(found.executor.segments) - 1
    gap, context = executor.segments[at], executor.context
    if not (isinstance(gap, SearchSegment) and executor.gaps.ways.get(at)):
        return None
    page = page_of(found.screen)
    context.action_limit = context.session.actions + MAX_RIVAL_ACTIONS
    try:
        executor.gaps.look_elsewhere(at, gap, lambda screen: page_of(screen) == page, lambda: executor.replay_up_to(at))
    except (NoWay, NotPassed):
        return None
    return context.session.screen


def _is_same_place(written: _Arrival, found: _Arrival) -> bool:
    """Ask for more than an equal screen, which may hide what was chosen on the way to it."""
    if found.way == written.way:
        return True
    link = found.hops[-1].widget if found.hops else None
    is_no_other_choice = set(found.way) <= set(written.way) or bool(link and link.link)
    looks_alike = (found.screen.content, found.screen.storage) == (written.screen.content, written.screen.storage)
    return is_no_other_choice and looks_alike
