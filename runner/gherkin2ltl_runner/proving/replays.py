"""Replays a scenario on the sound app or with one fault, from a copy of its witness that is thrown away."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.stages import Check, Outcomes
from gherkin2ltl_runner.execution.scenario.steps import StepExecutor, StepFailed
from gherkin2ltl_runner.execution.verdict.cold_start import ColdStartLog
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.ways.witness_store import Witness, WitnessFile, to_way
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.driver import NotActionable, SessionLost
from gherkin2ltl_runner.gui.session.session import Observer, Session
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.tampering import Exchange, Interceptor, Intercepts
from gherkin2ltl_runner.oracle.sentences import on_screen
from gherkin2ltl_runner.proving.faults import Fault, typed_value, written_actions
from gherkin2ltl_runner.runner import Runner


@dataclass(frozen=True)
class Replay:
    result: Result
    trace: Sequence[Position]
    exchanges: Sequence[Exchange] = ()  # of a run that listened
    has_met_its_fault: bool = False
    reloaded: Position | None = None  # what a reload showed afterwards, if one was asked for


class _Injector(Observer):
    """Injects a fault when its action comes. With no fault, it listens to the requests."""

    def __init__(self, session: Session, fault: Fault | None) -> None:
        self._session, self._fault = session, fault
        self.interceptor: Interceptor | None = None
        self._has_begun = False

    @property
    def has_met_its_fault(self) -> bool:
        return self._has_begun and (self.interceptor is None or self.interceptor.has_tampered)

    def stubs(self, position: Position) -> bool:
        driver, fault = self._session.driver, self._fault
        number = sum(each.is_written for each in self._session.trace)
        if position.added or (fault and fault.action != number):
            return False
        if fault and not fault.tampering:
            self._has_begun = True
            return True
        if isinstance(driver, Intercepts):
            self.interceptor = self.interceptor or driver.interceptor()
            if not fault:
                self.interceptor.listen(number)
            elif fault.tampering and not self._has_begun:
                self.interceptor.tamper(fault.tampering)
                self._has_begun = True
        return False


class Replayer:
    """Borrows a worker. What that learns from a faulty app is forgotten, and no witness of the project is written."""

    def __init__(self, runner: Runner, worker: Worker, folder: Path) -> None:
        self._runner, self._worker, self._folder = runner, worker, folder
        self.settings = worker.settings
        self.count = 0

    @classmethod
    @contextlib.contextmanager
    def on(cls, runner: Runner, worker: Worker) -> Iterator["Replayer"]:
        context, session = worker.context, worker.context.session
        own = worker.settings, worker.wants_pictures, context.store, session.may_write
        with tempfile.TemporaryDirectory() as folder:
            replayer = cls(runner, worker, Path(folder))
            worker.wants_pictures = False
            if replayer.blocks_writes:
                session.may_write = lambda _action: False
            try:
                yield replayer
            finally:
                if context.store is not own[2]:
                    context.forget()
                    context.store = context.store or own[2]
                worker.settings, worker.wants_pictures, _, session.may_write = own

    @property
    def blocks_writes(self) -> bool:
        return self._worker.context.session.driver.capabilities.records_effects and self.settings.is_read_only

    def _file(self, folder: Path, scenario: Scenario) -> WitnessFile:
        return WitnessFile(folder, scenario, self._worker.secrets, self.settings)

    def stored_witness(self, scenario: Scenario) -> Witness | None:
        """Read the project's own witness, if it is a way that has passed."""
        witness = self._file(self.settings.root / self.settings.witnesses, scenario).read()
        return None if witness is None or witness.failed or witness.whole_formula else witness

    def copied_witness(self, scenario: Scenario) -> Witness | None:
        return self._file(self._folder, scenario).read()

    def adopt(self, scenario: Scenario, witness: Witness | None) -> None:
        """Have the scenario replay by the ways of this witness."""
        if witness:
            self._file(self._folder, scenario).write([to_way(gap) for gap in witness.gaps])

    def first(self, scenario: Scenario) -> Replay:
        """Run it on the sound app, searching if `run` would, and keep what its actions sent."""
        with self._injecting(None) as injector:
            replay = self._run(scenario, self.settings.frozen)
            typed = [typed_value(each, self._worker.secrets) for each in written_actions(scenario, replay.trace)]
            if injector.interceptor and replay.result.has_held:
                return replace(replay, exchanges=injector.interceptor.exchanges([*filter(None, typed)]))
            return replay

    def sound(self, scenario: Scenario) -> Replay:
        return self._by_the_stored_way(scenario)

    def faulty(self, scenario: Scenario, fault: Fault) -> Replay:
        worker = self._worker
        cold_starts, worker.cold_starts, worker.context.store = worker.cold_starts, ColdStartLog(), None
        try:
            with self._injecting(fault) as injector:
                return replace(self._by_the_stored_way(scenario), has_met_its_fault=injector.has_met_its_fault)
        finally:
            worker.cold_starts = cold_starts

    def with_reload(self, replay: Replay) -> Replay:
        """Reload the page that the latest replay ended on, to see what the server has kept."""
        with contextlib.suppress(NotActionable, SessionLost):
            return replace(replay, reloaded=self._worker.context.session.act(Action(Verb.RELOAD)))
        return replay

    def goes_red(self, checks: Sequence[Check]) -> bool:
        """Look for more outcomes where the latest replay ended, and return whether the oracle finds them false."""
        try:
            StepExecutor(self._worker.context, ColdStartLog()).look_for(Outcomes(tuple(checks)), None)
        except StepFailed:
            return True
        except SessionLost:
            return False
        return False

    @contextlib.contextmanager
    def _injecting(self, fault: Fault | None) -> Iterator[_Injector]:
        session = self._worker.context.session
        injector = _Injector(session, fault)
        with session.observed_by(injector):
            try:
                yield injector
            finally:
                if injector.interceptor:
                    injector.interceptor.close()

    def _by_the_stored_way(self, scenario: Scenario) -> Replay:
        """Run it with no search. If the way is lost, say so with no word of --frozen, which the user did not ask for."""
        replay = self._run(scenario, frozen=True)
        if replay.result.status != Status.NOT_FOUND or not self.copied_witness(scenario):
            return replay
        message = f"The stored way no longer gets here.\n{on_screen(replay.trace[-1].screen)}"
        return replace(replay, result=replace(replay.result, message=message))

    def _run(self, scenario: Scenario, frozen: bool) -> Replay:
        changes = {"witnesses": self._folder, "frozen": frozen, "strict": False}
        changes["real_time"] = True  # or each caught fault would be judged twice
        self._worker.settings = self.settings.model_copy(update=changes)
        self.count += 1
        result = self._runner.run_one(scenario, self._worker)
        return Replay(result, list(self._worker.context.session.trace))
