"""Runs one scenario, from launch to result. Every front end comes here."""

import logging
import time
import traceback
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.verbs import Trait
from gherkin2ltl.language.lowering.actors import taken_for_one
from gherkin2ltl.language.lowering.segments import SearchSegment, Segment, segments_of, whole_formula_segment
from gherkin2ltl.language.lowering.stages import Act, ExternalStep, Goal, StatedFormula
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.execution.modes.always_invariant import check_everywhere
from gherkin2ltl_runner.execution.modes.always_paths import SURVEY_ACTIONS, AlternativePaths
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.scenario.shortcuts import with_shortcuts
from gherkin2ltl_runner.execution.scenario.steps import StepExecutor
from gherkin2ltl_runner.execution.scenario.way import changes_from, places_of, way_of
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.causes import likeliest_cause
from gherkin2ltl_runner.execution.verdict.decide import STRICT, decided
from gherkin2ltl_runner.execution.verdict.doubts import doubts_about_a_pass, notes_on
from gherkin2ltl_runner.execution.verdict.drift import drift_from
from gherkin2ltl_runner.execution.verdict.result import Frame, NotPassed, Result, Status
from gherkin2ltl_runner.execution.verdict.two_pages import find_second_page
from gherkin2ltl_runner.execution.ways.pages import page_at
from gherkin2ltl_runner.execution.ways.solver import Gaps
from gherkin2ltl_runner.execution.ways.witness_store import (
    Counterexample,
    Witness,
    WitnessFile,
    summarize,
    to_texts,
    to_way,
)
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.actions.overlays import is_dismissal
from gherkin2ltl_runner.gui.driver import DeviceError, SessionLost, VirtualClock
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.oracle import Judgement
from gherkin2ltl_runner.oracle.sampler import Sampling

MAX_LOST_SESSIONS = 2  # for one scenario. Each is followed by a new session and a clean start
_NEEDS_RESETS = (
    "@always, @possible and the paper's template need resets, and the app is not reset once a Python step has had it"
)
_NO_WITNESS = "There is no stored witness, and --frozen forbids a search. Run once without it."
_log = logging.getLogger(__name__)


def run_scenario(scenario: Scenario, worker: Worker) -> Result:
    result = ScenarioRun(scenario, worker).advance()
    assert result
    return result


class _Passed(NamedTuple):
    """Holds the way that a pass shows, though `@always` goes on to try others."""

    trace: list[Position]
    steps: StepExecutor
    judgement: Judgement


class ScenarioRun:
    def __init__(self, scenario: Scenario, worker: Worker, continues: bool = False, keeps_witness: bool = True) -> None:
        """Prepare a run. With `continues`, it takes the app as other steps have left it, with no reset."""
        settings, self._session = worker.settings, worker.context.session
        if scenario.timeout != settings.timeout:
            scenario = replace(scenario, timeout=settings.timeout)
        self._scenario, self._worker, self._settings = scenario, worker, settings
        self._continues, self._keeps_witness = continues, keeps_witness and not continues
        self._first_position = len(self._session.trace) - 1 if continues else 0
        self._executor: ScenarioExecutor | None = None
        self._file: WitnessFile | None = None
        self._witness: Witness | None = None
        self._passed: _Passed | None = None
        self._next = 0  # the segment to go on from
        self._began, self._summary = time.monotonic(), ""
        self._crashes: dict[str, str] = {}
        self._is_whole_formula = self._has_looked_elsewhere = False

    @property
    def step_seconds(self) -> dict[int, float]:
        """Return the seconds spent so far, by line."""
        return self._executor.seconds if self._executor else {}

    def advance(self) -> Result | None:
        """Run on and return the verdict, or None when it is the turn of one of the user's Python steps."""
        scenario = self._scenario
        if scenario.undefined:
            problem = scenario.undefined[0]
            step = next(step for step in scenario.written.steps if step.line == problem.line)
            return Result(scenario, Status.UNDEFINED, step, f"{problem.message}\n{problem.advice}".rstrip())
        if not scenario.compiled:
            raise UsageError(f"{scenario.written.file}:{scenario.written.line}: this scenario does not compile")
        if self._executor or self._continues:
            return self._attempt()
        return with_shortcuts(scenario, self._worker, self._attempt, self._attempt_again)

    def _attempt_again(self) -> Result | None:
        again = ScenarioRun(self._scenario, self._worker, keeps_witness=self._keeps_witness)
        again._has_looked_elsewhere = self._has_looked_elsewhere
        return again._attempt()

    def _attempt(self) -> Result | None:
        try:
            return self._advance()
        except (DeviceError, UsageError) as error:
            return self._error(str(error), device_lost=isinstance(error, DeviceError))
        except Exception as error:  # a bug of ours must not cost the other scenarios
            _log.info("%s", traceback.format_exc())
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})"
            return self._error(
                f"gherkin2ltl itself failed on this scenario: {cause}\n-v shows where. Please report it."
            )

    def _advance(self) -> Result | None:
        if self._executor is None:
            _log.info("scenario: %s", self._scenario.written.name)
            self._session.trace = self._session.trace if self._continues else []
            self._worker.begin(self._scenario, self._note_crash)
        try:
            has_ended = self._run_through_lost_sessions()
        except NotPassed as verdict:
            return self._end(self._not_passed(verdict))
        return self._end(self._pass()) if has_ended else None

    def _pass(self) -> Result:
        executor, settings = self._executor, self._settings
        assert executor and self._passed
        result = self._result(Status.PASSED, None, self._summary)
        assumptions = doubts_about_a_pass(self._scenario, executor, settings.ignore)
        if self._continues:  # these steps are only a part of their scenario
            assumptions = [each for each in assumptions if each.reason != Reason.SHOWS_NOTHING]
        is_own = self._file is not None and self._file.source.parent == self._file.path.parent  # not another variant's
        if (
            self._witness
            and is_own
            and not self._is_whole_formula
            and (settings.frozen or not settings.update_witnesses)
        ):
            assumptions += drift_from(self._witness, executor, self._worker.secrets, settings.ignore)
        if settings.strict and set(result.warnings) - set(_dismissals(self._passed.trace)):
            assumptions.append(STRICT)
        result = self._worker.with_playwright_trace(decided(result, assumptions))
        # The way to a pass that shows nothing still serves once the step says "still".
        if all(each.reason == Reason.SHOWS_NOTHING or True not in each.reason.doubts for each in assumptions):
            self._store(executor)
        return result

    def _not_passed(self, verdict: NotPassed) -> Result:
        self._passed, executor = None, self._executor
        result = self._worker.with_playwright_trace(self._result(verdict.status, verdict.step, str(verdict)))
        result.last = result.last or verdict.nearest
        if not executor:
            return result
        if verdict.status == Status.FAILED and not (verdict.ambiguous or self._session.screen.crash):
            cause = likeliest_cause(self._session.trace[self._first_position :], self._witness, self._settings.ignore)
            result.message = f"{cause} {result.message}".lstrip()
        assumptions = [each for each in executor.gaps.assumptions if True not in each.reason.doubts]
        if verdict.reason:  # first, so that it is the saved trace's reason too, whatever the oracle says of that
            assumptions.insert(0, Assumption(verdict.reason, verdict.step.line))
        elif verdict.ambiguous and (self._witness is None or self._witness.failed):
            assumptions.append(Assumption(Reason.AMBIGUOUS, verdict.step.line))
        if verdict.status == Status.NOT_FOUND:
            return replace(result, message="\n".join([*(each.message for each in assumptions), result.message]))
        ways = [executor.gaps.ways.get(index, ()) for index in executor.searched]
        may_look = self._keeps_witness and self._scenario.mode == Mode.PLAINEST and not self._has_looked_elsewhere
        is_failure = decided(result, assumptions).status == Status.FAILED
        if is_failure and may_look and (other := find_second_page(executor, verdict.step, bool(self._settings.reset))):
            assumptions.append(other)
        self._has_looked_elsewhere |= is_failure
        result = decided(result, assumptions)
        may_store = result.status == Status.FAILED and not self._settings.frozen
        if self._file and may_store and ((stored := self._file.read()) is None or stored.failed):
            self._file.write(ways, self._is_whole_formula, failed=True)
        return result

    def _run_through_lost_sessions(self) -> bool:
        for lost in range(MAX_LOST_SESSIONS + 1):
            try:
                return self._go_on() if self._next else self._start()
            except SessionLost:
                if self._next or self._continues or lost == MAX_LOST_SESSIONS:
                    raise
        raise AssertionError

    def _start(self) -> bool:
        scenario, settings = self._scenario, self._settings
        if not self._keeps_witness:
            return self._begin(segments_of(scenario), None)
        folder = settings.root / settings.witnesses
        self._file = WitnessFile(folder, scenario, self._worker.secrets, settings)
        witness = self._file.read()
        self._witness = witness = None if witness and witness.failed and not settings.frozen else witness
        if witness is None and settings.frozen:
            raise NotPassed(Status.NOT_FOUND, scenario.written.steps[0], _NO_WITNESS)
        if scenario.mode != Mode.PLAINEST and any(isinstance(stage, ExternalStep) for stage in scenario.stages):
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
        scenario, worker = self._scenario, self._worker
        searched = [index for index, segment in enumerate(segments) if isinstance(segment, SearchSegment)]
        if self._file and witness and len(witness.gaps) != len(searched):
            raise UsageError(
                f"{self._file.path}: this witness is damaged (its gaps are not the scenario's). Restore or delete it."
            )
        stored = dict(zip(searched, map(to_way, witness.gaps), strict=True)) if witness else {}
        if witness:
            worker.context.safety = replace(worker.context.safety, stored_ways=witness.ways_that_may_write)
        options, sampling = worker.options, Sampling.OUTCOMES
        if self._is_whole_formula:  # this search sees the outcomes, and a model never does
            options = replace(options, advice=None)
            sampling = Sampling.STEPS if _counts_steps(scenario) else Sampling.CHANGES
        rng = Random(f"{self._settings.seed} {scenario.written.name}")
        pages = dict(zip(searched, witness.pages, strict=False)) if witness else {}

        def is_the_stored_page(index: int, screen: Screen) -> bool:
            now, start = (page_at(each, worker.secrets) for each in (screen, self._session.trace[0].screen))
            return index not in pages or pages[index].is_like(now, start)

        gaps = Gaps(worker.context, rng, options, stored, self._settings.frozen, sampling, is_the_stored_page)
        self._executor = ScenarioExecutor(
            scenario.judged_formula,
            segments,
            gaps,
            worker.cold_starts,
            self._first_position,
            isinstance(scenario.stages[-1], StatedFormula),
        )
        if self._continues:
            gaps.may_reset = False
        else:
            self._executor.start()
        return self._play(0)

    def _go_on(self) -> bool:
        assert self._executor
        self._executor.gaps.may_reset = False
        self._session.resume()
        return self._play(self._next)

    def _play(self, start: int) -> bool:
        executor = self._executor
        assert executor
        stop = executor.play(start)
        if stop < len(executor.segments):
            self._next = stop + 1
            return False
        judgement = executor.conclude()
        self._passed = _Passed(list(self._session.trace), executor.steps, judgement)
        if self._scenario.mode == Mode.ALWAYS:
            if not self._keeps_witness:
                raise UsageError(_NEEDS_RESETS)
            self._try_other_ways(executor)
        return True

    def _try_other_ways(self, executor: ScenarioExecutor) -> None:
        own = [stage for stage in self._scenario.stages if not stage.step.background]
        if not any(isinstance(stage, Act) and not stage.action.verb.has(Trait.SETS_UP) for stage in own):
            screens = check_everywhere(executor, own, 2 * SURVEY_ACTIONS * self._settings.ways)
            self._summary = f"It held on every screen where it applies: {screens} tried."
            return
        alternatives = AlternativePaths(executor, self._settings.ways)
        stored = self._witness.counterexample if self._witness else None
        try:
            if stored and 0 <= stored.gap < len(executor.searched):
                alternatives.replay(executor.searched[stored.gap], to_way(stored.detour))
            alternatives.spread()
        except NotPassed as verdict:
            if not (found := alternatives.counterexample):
                raise
            self._store(executor, Counterexample(gap=executor.searched.index(found[0]), detour=to_texts(found[1])))
            message = f"{verdict}\nThe plainest way passes; this was way {alternatives.ways_tried} of those tried."
            raise NotPassed(verdict.status, verdict.step, message, reason=verdict.reason) from None
        if alternatives.ways_tried == 1:
            executor.gaps.notes["@always found no second way to try"] = None
            return
        states = len(alternatives.states)
        self._summary = f"It held on all {alternatives.ways_tried} ways tried, in {states} different states of the app."

    def _store(self, executor: ScenarioExecutor, counterexample: Counterexample | None = None) -> None:
        if self._file and not self._settings.frozen:
            counterexample = counterexample or (self._witness.counterexample if self._witness else None)
            ways = [executor.gaps.ways[index] for index in executor.searched]
            self._file.write(
                ways,
                self._is_whole_formula,
                counterexample,
                effects=summarize(executor.ways_passed[0][0]),
                refresh=self._settings.update_witnesses,
                pages=[page_at(executor.ends[index], self._worker.secrets) for index in executor.searched],
            )

    def _note_crash(self) -> None:
        way = ", ".join(step.text for step in way_of(self._session.trace))
        known = self._crashes.get(self._session.screen.crash)
        self._crashes[self._session.screen.crash] = min(way, known or way, key=len)

    def _error(self, message: str, device_lost: bool = False) -> Result:
        return self._end(Result(self._scenario, Status.ERROR, None, message, device_lost=device_lost))

    def _end(self, result: Result) -> Result:
        return self._worker.end(replace(result, seconds=time.monotonic() - self._began))

    def _result(self, status: Status, step: Step | None, message: str) -> Result:
        worker, executor, passed = self._worker, self._executor, self._passed
        trace = passed.trace if passed else self._session.trace
        result = Result(self._scenario, status, step, message, simulated=isinstance(self._session.clock, VirtualClock))
        if executor:
            steps = passed.steps if passed else executor.steps
            result.warnings, result.timings = (
                [*notes_on(steps, self._settings.ignore), *executor.gaps.notes],
                steps.timings,
            )
            result.judgement, result.step_seconds = (
                passed.judgement if passed else executor.judgement(),
                executor.seconds,
            )
        result.warnings += [
            f"while searching, the app crashed after {way}: {crash}"
            for crash, way in self._crashes.items()
            if crash not in message
        ]
        if status != Status.PASSED and (subjects := taken_for_one(self._scenario.parsed_steps)):
            result.warnings.append(f"{' and '.join(subjects)} were one user. For two, give each a name")
        result.warnings += _dismissals(trace)
        if executor and status != Status.NOT_FOUND:
            wants_picture = trace[-1] is self._session.here and (not passed or worker.wants_pictures)
            result.way, result.last = (
                way_of(trace, executor.segments, self._first_position),
                Frame(trace[-1].screen, worker.picture() if wants_picture else None),
            )
            result.way_changes = changes_from(self._witness, executor.segments, executor.gaps.ways)
        if executor:
            result.places = places_of(trace[:1] if status == Status.NOT_FOUND else trace, worker.context.filler.typed)
        return result


def _dismissals(trace: list[Position]) -> list[str]:
    closed = (describe(position.action) for position in trace if position.action and is_dismissal(position))
    return [f"the runner dismissed a banner, as `dismiss` asks: {text}" for text in closed]


def _counts_steps(scenario: Scenario) -> bool:
    goals = [check.expect for stage in scenario.stages if isinstance(stage, Goal) for check in stage.checks]
    is_stated = any(isinstance(stage, StatedFormula) for stage in scenario.stages)
    return scenario.mode == Mode.PAPER or is_stated or any(goal.steps is not None for goal in goals)
