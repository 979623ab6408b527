"""Runs a test's actions, and records what each of them covers."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import segments_of
from gherkin2ltl.language.lowering.stages import Act, Gap
from gherkin2ltl.logic.formula import TRUE
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.scenario.steps import StepFailed
from gherkin2ltl_runner.execution.ways.solver import Gaps
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.driver import Call, RunsScripts, Unverifiable
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.search.model.abstraction import abstract_state, blurred
from gherkin2ltl_runner.search.model.execution_tree import TreeNode

Item = tuple[Hashable, ...]  # starts with "screen", "transition" or "block"


class Stop(NamedTuple):
    """Holds a test's state after one of its actions, or at its start."""

    position: Position
    state: str
    transition: Item | None
    calls: frozenset[Call] = frozenset()

    @property
    def action(self) -> Action:
        assert self.position.action
        return self.position.action


@dataclass
class Run:
    stops: list[Stop] = field(default_factory=list)

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(stop.action for stop in self.stops[1:])

    @property
    def states(self) -> list[str]:
        return [stop.state for stop in self.stops]


class CoverageRecorder:
    """Starts the app, with the set-up steps done, and notes what the actions taken from there cover."""

    def __init__(self, worker: Worker, set_up: Scenario | None, counts_blocks: bool = False) -> None:
        self.worker, self._session, context = worker, worker.context.session, worker.context
        gaps = Gaps(context, Random(0), worker.options.planning)
        self._executor = ScenarioExecutor(TRUE, segments_of(set_up) if set_up else [], gaps, worker.cold_starts)
        driver = context.session.driver
        self._scripts = driver if counts_blocks and isinstance(driver, RunsScripts) else None
        if self._scripts:
            self._scripts.count_script_calls()
        self._states: dict[str, str] = {}
        self._edges: dict[tuple[str, int], set[int]] = defaultdict(set)
        self._blocks: dict[Call, frozenset[Item]] = {}
        self._interned: dict[Call, Call] = {}
        self._has_started = False
        self.start_index = 0
        self.start_node: TreeNode | None = None

    def start(self) -> None:
        if self._has_started:
            self._executor.replay_up_to(len(self._executor.segments))
        else:
            self._executor.start()
            self._executor.play(0)
        self._has_started, self.start_index = True, len(self._session.trace) - 1
        self.start_node = self.worker.context.tree.here

    @contextlib.contextmanager
    def as_the_runners_own(self) -> Iterator[None]:
        """Hold all actions but the set-up's to `read-only`, though a replay takes them as written steps."""
        earlier, safety = self._session.may_write, self.worker.context.safety
        set_up = {segment.action for segment in self._executor.segments if isinstance(segment, Act)}
        self._session.may_write = lambda action: action in set_up or not safety.read_only
        try:
            yield
        finally:
            self._session.may_write = earlier

    def know_typed(self, actions: Iterable[Action]) -> None:
        typed = {fold(action.value or "") for action in actions if action.verb in (Verb.TYPE, Verb.SET)}
        self.worker.context.filler.typed |= {words for words in typed if len(words) > 3 and not words.isdigit()}
        self._states.clear()

    def stop_at(self, position: Position, before: Stop | None) -> Stop:
        screen, typed = position.screen, self.worker.context.filler.typed
        if screen.content not in self._states:
            self._states[screen.content] = abstract_state(screen, typed).key
        state, transition = self._states[screen.content], None
        if before and position.action:
            name = blurred(position.widget.name, typed) if position.widget else position.action.value
            transition = ("transition", before.state, position.action.verb, name, state)
        return Stop(position, state, transition)

    def run_of(self, trace: Sequence[Position]) -> Run:
        """Cut a trace where the app is left or crashes, or a write is blocked. A wait counts with the action before it."""
        run = Run()
        for position in trace:
            if position.screen.presence != AppState.IN_APP or position.blocked:
                break
            if run.stops and position.action and position.action.verb == Verb.WAIT:
                last = run.stops.pop().position
                position = Position(position.screen, last.action, last.previous, last.widget, picture=last.picture)
            run.stops.append(self.stop_at(position, run.stops[-1] if run.stops else None))
        return run

    def replay(self, actions: Sequence[Action], each: Callable[[], bool] = lambda: True) -> Run:
        """Take the actions as `run` would. Stop where one cannot be done, or once `each` says no."""
        session = self._session
        self.start()
        run = Run([self.stop_at(session.here, None)._replace(calls=self._calls())])
        for action in actions:
            timeout, began = session.timeout, len(session.trace)
            session.timeout = (
                timeout if session.screen.motion != LoadState.STILL or is_offered(session.screen, action) else 0
            )
            try:
                self._executor.steps.act(Act(_NO_STEP, action, Gap.NONE))
            except (StepFailed, Unverifiable):
                each()
                break
            finally:
                session.timeout = timeout
            if session.screen.presence != AppState.IN_APP or any(
                p.added and p.action != WAIT for p in session.trace[began:]
            ):
                each()
                break
            run.stops.append(self.stop_at(session.here, run.stops[-1])._replace(calls=self._calls()))
            if not each():
                break
        return run

    def _calls(self) -> frozenset[Call]:
        calls = self._scripts.script_calls() if self._scripts else []
        return frozenset(self._interned.setdefault(call, call) for call in calls)

    def fix_blocks(self) -> None:
        """Cut each function at every edge seen so far. The browser merges ranges that ran equally often, so its own are unsteady."""
        for function, ranges in self._interned:
            self._edges[function] |= {edge for start, end, _ in ranges for edge in (start, end) if edge < ranges[0][1]}
        self._blocks.clear()

    def items_at(self, stop: Stop) -> set[Item]:
        items: set[Item] = {("screen", stop.state), *filter(None, [stop.transition])}
        for call in stop.calls:
            if call not in self._blocks:
                function, ranges = call
                ran = (
                    edge
                    for edge in self._edges[function]
                    if [did for start, end, did in ranges if start <= edge < end][-1:] == [True]
                )
                self._blocks[call] = frozenset(("block", function, edge) for edge in ran)
            items |= self._blocks[call]
        return items

    def items(self, *runs: Run) -> set[Item]:
        return {item for run in runs for stop in run.stops for item in self.items_at(stop)}

    def figures(self, runs: Sequence[Run]) -> dict[str, int]:
        kinds = [item[0] for item in self.items(*runs)]
        counts = {f"{kind}s": kinds.count(kind) for kind in ("screen", "transition", "block")}
        return {"tests": len(runs), "actions": sum(len(run.actions) for run in runs), **counts}


_NO_STEP = Step(0, "When", "", "when", "")
