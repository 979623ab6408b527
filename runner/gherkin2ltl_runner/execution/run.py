"""One scenario, from launch to verdict. Both `gherkin2ltl run` and behave come here."""

import time
from dataclasses import replace
from random import Random

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.documents import Step
from gherkin2ltl.language.stages import Act, ExternalStep
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.language.wording import describe
from gherkin2ltl.logic.formula import without_time
from gherkin2ltl.logic.monitor import BranchingMonitor
from gherkin2ltl_runner.execution.executor import ScenarioExecutor
from gherkin2ltl_runner.execution.modes import SURVEY_ACTIONS, Variations, check_everywhere
from gherkin2ltl_runner.execution.plan import Segment, segments_of, whole_formula_segment
from gherkin2ltl_runner.execution.results import Frame, NotPassed, Result, Status, WayStep
from gherkin2ltl_runner.execution.steps import StepExecutor
from gherkin2ltl_runner.execution.witnesses import Counterexample, Witness, WitnessFile, to_texts, to_way
from gherkin2ltl_runner.execution.worker import Worker
from gherkin2ltl_runner.gui.driver import DeviceError, SessionLost
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.model.abstraction import abstract_state

MAX_LOST_SESSIONS = 2  # for one scenario. Each is followed by a new session and a clean start
_NEEDS_RESETS = "this reading needs resets, and the app is not reset once a Python step has had it"


def judge(scenario: Scenario, worker: Worker) -> Result:
    result = ScenarioRun(scenario, worker).advance()
    assert result
    return result


class ScenarioRun:
    def __init__(self, scenario: Scenario, worker: Worker, continues: bool = False, keeps_witness: bool = True) -> None:
        """With `continues`, it takes the app as other steps have left it: it does not reset it."""
        self._continues, self._keeps_witness = continues, keeps_witness and not continues
        self._first_position = len(worker.context.session.trace) - 1 if continues else 0
        self._scenario, self._worker, self._settings = scenario, worker, worker.settings
        self._executor: ScenarioExecutor | None = None
        self._next = 0  # the segment to go on from
        self._began, self._summary = time.monotonic(), ""
        self._trace: list[Position] | None = None  # the one to show, if it is not the session's last
        self._crashes: dict[str, str] = {}
        self._is_whole_formula = False

    def advance(self) -> Result | None:
        """The verdict, or None when it is the turn of one of the user's Python steps."""
        scenario = self._scenario
        if scenario.undefined:
            problem = scenario.undefined[0]
            step = next(step for step in scenario.written.steps if step.line == problem.line)
            return Result(scenario, Status.UNDEFINED, step, f"{problem.message}\n{problem.advice}".rstrip())
        if not scenario.compiled:
            raise UsageError(f"{scenario.written.file}:{scenario.written.line}: this scenario does not compile")
        try:
            if self._executor is None:
                self._worker.context.session.trace = self._worker.context.session.trace if self._continues else []
                self._worker.begin(scenario, self._note_crash)
            is_over = self._run_through_lost_sessions()
            return self._result(Status.PASSED, None, self._summary) if is_over else None
        except NotPassed as verdict:
            return self._result(verdict.status, verdict.step, str(verdict))
        except (DeviceError, UsageError) as error:
            self._trace = []
            result = self._result(Status.ERROR, None, str(error))
            return replace(result, device_lost=isinstance(error, DeviceError))

    def _run_through_lost_sessions(self) -> bool:
        for lost in range(MAX_LOST_SESSIONS + 1):
            try:
                return self._go_on() if self._next else self._start()
            except SessionLost:
                if self._next or self._continues or lost == MAX_LOST_SESSIONS:
                    raise
        raise AssertionError

    def _new_executor(self, segments: list[Segment]) -> ScenarioExecutor:
        context, scenario = self._worker.context, self._scenario
        step_executor = StepExecutor(context.session, context.filler, self._worker.slow_responses)
        rng = Random(f"{self._settings.seed} {scenario.written.name}")
        options = self._worker.options
        if self._is_whole_formula:  # this search sees the outcomes, and a model never does
            options = replace(options, tuning=replace(options.tuning, advice=None))
        self._executor = ScenarioExecutor(segments, context, step_executor, rng, options)
        self._executor.frozen = self._settings.frozen
        return self._executor

    def _start(self) -> bool:
        scenario, settings = self._scenario, self._settings
        if self._continues:
            self._new_executor(segments_of(scenario)).may_reset = False
            return self._play(0)
        if not self._keeps_witness:
            return self._begin(segments_of(scenario), None)
        self._file = WitnessFile(settings.root / settings.witnesses, scenario, self._worker.secrets)
        self._witness = witness = self._file.read()
        first = scenario.written.steps[0]
        if witness is None and settings.frozen:
            self._trace = []
            raise NotPassed(
                Status.NOT_FOUND,
                first,
                "There is no stored witness, and --frozen forbids a search. Run once without it.",
            )
        has_external_steps = any(isinstance(stage, ExternalStep) for stage in scenario.stages)
        if has_external_steps and scenario.mode != Mode.PLAINEST:
            raise UsageError(_NEEDS_RESETS)
        if scenario.mode == Mode.PAPER or (witness and witness.whole_formula):
            return self._any_witness(witness)
        try:
            return self._begin(segments_of(scenario), witness)
        except NotPassed as verdict:
            if scenario.mode != Mode.POSSIBLE or settings.frozen or verdict.status == Status.NOT_FOUND:
                raise
        return self._any_witness(None)

    def _any_witness(self, witness: Witness | None) -> bool:
        self._is_whole_formula = True
        return self._begin([whole_formula_segment(self._scenario)], witness)

    def _begin(self, segments: list[Segment], witness: Witness | None) -> bool:
        executor = self._new_executor(segments)
        if witness and len(witness.gaps) == len(executor.gaps):
            executor.stored = dict(zip(executor.gaps, map(to_way, witness.gaps), strict=True))
        elif witness:
            raise UsageError(
                f"{self._file.path}: this witness is damaged (its gaps are not the scenario's). Restore or delete it."
            )
        executor.start()
        return self._play(0)

    def _go_on(self) -> bool:
        assert self._executor
        self._executor.may_reset = False
        self._worker.context.session.resume()
        return self._play(self._next)

    def _play(self, start: int) -> bool:
        executor = self._executor
        assert executor
        stop = executor.play(start)
        if stop < len(executor.segments):
            self._next = stop + 1
            return False
        executor.step_executor.require_running(executor.last_step, thorough=True)
        self._require_formula(executor.last_step)
        if not self._keeps_witness:
            if self._scenario.mode == Mode.ALWAYS:
                raise UsageError(_NEEDS_RESETS)
            return True
        if self._scenario.mode == Mode.ALWAYS:
            self._try_other_ways(executor)
        self._store(executor)
        return True

    def _require_formula(self, step: Step) -> None:
        """The printed formula has the last word. Its time bounds have been judged already, on both dates."""
        formula = without_time(self._scenario.expanded(self._scenario.formula))
        monitor = BranchingMonitor(formula)
        for position in self._worker.context.session.trace[self._first_position :]:
            monitor.step(atom.name for atom in monitor.awaited() if position.has(atom))
        if not monitor.finish():
            raise NotPassed(
                Status.INCONCLUSIVE,
                step,
                "Each step held in turn, yet the run as a whole does not satisfy the formula.",
            )

    def _try_other_ways(self, executor: ScenarioExecutor) -> None:
        plain = list(executor.context.session.trace), executor.step_executor.warnings, executor.step_executor.timings
        own = [stage for stage in self._scenario.stages if not stage.step.background]
        if not any(isinstance(stage, Act) for stage in own):
            screens = check_everywhere(executor, own, 2 * SURVEY_ACTIONS * self._settings.ways)
            self._summary = f"It held on every screen where it applies: {screens} tried."
        else:
            variations = Variations(executor, self._settings.ways)
            stored = self._witness.counterexample if self._witness else None
            try:
                if stored and 0 <= stored.gap < len(executor.gaps):
                    variations.replay(executor.gaps[stored.gap], to_way(stored.detour))
                variations.spread()
            except NotPassed as verdict:
                if found := variations.counterexample:
                    self._store(executor, Counterexample(gap=executor.gaps.index(found[0]), detour=to_texts(found[1])))
                else:
                    raise
                message = f"{verdict}\nThe plainest way passes; this was way {variations.ways_tried} of those tried."
                raise NotPassed(verdict.status, verdict.step, message) from None
            self._summary = f"It held on all {variations.ways_tried} ways tried, in {len(variations.states)} different states of the app."
        self._trace, executor.step_executor.warnings, executor.step_executor.timings = plain

    def _store(self, executor: ScenarioExecutor, counterexample: Counterexample | None = None) -> None:
        if not self._settings.frozen:
            counterexample = counterexample or (self._witness.counterexample if self._witness else None)
            self._file.write([executor.ways[index] for index in executor.gaps], self._is_whole_formula, counterexample)

    def _note_crash(self) -> None:
        session = self._worker.context.session
        way = ", ".join(step.text for step in way_of(session.trace))
        known = self._crashes.get(session.screen.crash)
        self._crashes[session.screen.crash] = min(way, known or way, key=len)

    def _result(self, status: Status, step: Step | None, message: str) -> Result:
        worker, executor = self._worker, self._executor
        trace = worker.context.session.trace if self._trace is None else self._trace
        way = way_of(trace) if status != Status.NOT_FOUND else []
        warnings = [*executor.step_executor.warnings, *executor.notes] if executor else []
        warnings += [
            f"while searching, the app crashed after {way}: {crash}"
            for crash, way in self._crashes.items()
            if crash not in message
        ]
        result = Result(self._scenario, status, step, message, warnings, way=way)
        if trace and status != Status.NOT_FOUND:
            wants_picture = self._trace is None and (status != Status.PASSED or self._settings.report)
            result.last = Frame(trace[-1].screen, worker.picture() if wants_picture else None)
            result.places = [(abstract_state(p.screen, worker.context.filler.typed).key, p.screen) for p in trace]
        result.timings = executor.step_executor.timings if executor else []
        result.seconds = time.monotonic() - self._began
        return worker.end(result)


def way_of(trace: list[Position]) -> list[WayStep]:
    way = []
    for position in trace:
        if position.action and position.previous and position.action.verb not in (Verb.WAIT, Verb.LAUNCH):
            frame = Frame(position.previous, position.picture, position.widget.box if position.widget else None)
            way.append(WayStep(describe(position.action), position.added, frame))
    return way
