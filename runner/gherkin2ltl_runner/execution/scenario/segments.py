"""Runs a scenario's segments in order, and has the oracle judge the trace."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.lowering.segments import SearchSegment, Segment, step_of
from gherkin2ltl.language.lowering.stages import Act, Check, ExternalStep, Outcomes
from gherkin2ltl.logic.formula import Atom, Formula, atoms_of
from gherkin2ltl_runner.execution.scenario.steps import StepExecutor, StepFailed
from gherkin2ltl_runner.execution.verdict.cold_start import ColdStartLog
from gherkin2ltl_runner.execution.verdict.evidence import Met
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status, unsteady
from gherkin2ltl_runner.execution.ways.solver import Gaps
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.diagnostics import Diagnosis
from gherkin2ltl_runner.oracle.oracle import Judgement, judge
from gherkin2ltl_runner.oracle.sampler import Sampling

MAX_NOTED = 40  # atoms. Evaluating more at every position would slow a long scenario down
_ADVICE = "If the app keeps state on a server, give --reset a command that restores it."


class Search(NamedTuple):
    """Holds a gap that was searched, by its segment's index, and the screens at its two ends."""

    at: int
    start: Screen
    end: Screen


class ScenarioExecutor:
    def __init__(
        self,
        formula: Formula,
        segments: Sequence[Segment],
        gaps: Gaps,
        cold_starts: ColdStartLog,
        first: int = 0,
        watches_to_the_end: bool = False,
    ) -> None:
        """Prepare a scenario that starts at the position `first` of the session's trace.

        With `watches_to_the_end`, it ends in a stated formula, which is judged only once the app is still.
        """
        self.segments, self.gaps, self.context = segments, gaps, gaps.context
        self._formula, self._cold_starts, self._first = formula, cold_starts, first
        self._noted = _worth_noting(formula)
        self._watches_to_the_end = watches_to_the_end
        self.searched = [index for index, segment in enumerate(segments) if isinstance(segment, SearchSegment)]
        self.steps = StepExecutor(self.context, cold_starts)
        self.ways_passed: list[tuple[list[Position], StepExecutor]] = []  # more than one under @always
        self.ends: dict[int, Screen] = {}  # of each gap, on the plainest way
        self.seconds: dict[int, float] = {}  # spent, by line
        self.last_search: Search | None = None  # None if a witness gave the way

    @property
    def last_step(self) -> Step:
        return step_of(self.segments[-1])

    def start(self) -> None:
        self.steps = StepExecutor(self.context, self._cold_starts)
        with self.context.session.reading_only_settled(self._leads_to_an_action(0)):
            self.context.session.reset()

    def _leads_to_an_action(self, index: int) -> bool:
        """Return whether the next step from that segment on is an action, so that the oracle samples only a settled screen."""
        following = next(iter(self.segments[index:]), None)
        is_action = isinstance(following, Act) or (
            isinstance(following, SearchSegment) and following.ending is not None and not following.goals
        )
        outcomes = (check.expect for each in self.segments if isinstance(each, Outcomes) for check in each.checks)
        # What is to disappear must have been seen, if only for a moment.
        return is_action and self.gaps.sampling == Sampling.OUTCOMES and not any(each.fades for each in outcomes)

    def play(self, start: int) -> int:
        """Run from that segment to the end, or to the next one that the user's own code runs."""
        self.last_search = None
        for index in range(start, len(self.segments)):
            segment = self.segments[index]
            if isinstance(segment, ExternalStep):
                return index
            began, line = time.monotonic(), step_of(segment).line
            try:
                if isinstance(segment, SearchSegment):
                    source = self.context.session.screen
                    self._cross(index, segment)
                    self.ends[index] = self.context.session.screen
                    if not self.gaps.has_witness:
                        self.last_search = Search(index, source, self.context.session.screen)
                else:
                    self.perform(index)
            finally:
                self.seconds[line] = self.seconds.get(line, 0.0) + time.monotonic() - began
        return len(self.segments)

    def _cross(self, index: int, gap: SearchSegment) -> None:
        began, step = len(self.context.session.trace), gap.steps[-1]
        with self._judging():
            is_across = self.gaps.replay_stored(index, gap)
            self.steps.require_running(step)
            if not is_across:
                self.gaps.search(index, gap, began, lambda: self.replay_up_to(index))
                self.steps.require_running(step)
        self.context.session.here.judged += gap.goals
        if step.role == "then" and gap.goals and not gap.ending:
            self.steps.met.append(Met(tuple(Check(step, goal) for goal in gap.goals), self.context.session.here))

    def perform(self, index: int) -> None:
        segment, trace = self.segments[index], self.context.session.trace
        with self._judging():
            if isinstance(segment, Act):
                with self.context.session.reading_only_settled(self._leads_to_an_action(index + 1)):
                    self.steps.act(segment)
                trace[-1].line = segment.step.line
            elif isinstance(segment, Outcomes):
                self.steps.look_for(segment, next(iter(self.segments[index + 1 :]), None))

    def judgement(self) -> Judgement:
        return judge(self._formula, self.context.session.trace, self._first, self.gaps.sampling, noted=self._noted)

    def conclude(self) -> Judgement:
        """Have the oracle judge a trace that has run to its end, and stop the run unless it holds."""
        with self._judging():
            if isinstance(self.segments[-1], SearchSegment) and self._watches_to_the_end:
                self.steps.watch_until_still()
            self.steps.require_running(self.last_step, thorough=True)
        judgement = self.judgement()
        if not judgement.holds:
            unexplained = Diagnosis(self.last_step, _unexplained(judgement))
            raise _verdict(judgement, next(iter(self.steps.undecided), unexplained))
        self.ways_passed.append((self.context.session.trace[self._first :], self.steps))
        return judgement

    @contextlib.contextmanager
    def _judging(self) -> Iterator[None]:
        try:
            yield
        except StepFailed as stop:
            raise _verdict(self.judgement(), stop.diagnosis) from None

    def replay_up_to(self, stop: int) -> None:
        """Replay from a clean state. All of this has passed once, so a failure means that the app is unsteady."""
        self.start()
        for index, segment in enumerate(self.segments[:stop]):
            try:
                if not isinstance(segment, SearchSegment):
                    self.perform(index)
                elif not self.gaps.follow(segment, self.gaps.ways[index]):
                    raise NotPassed(Status.FAILED, segment.steps[-1], sentences.on_screen(self.context.session.screen))
            except NotPassed as error:
                opening = "The same way gave different results. This step held at first, but on a later run:"
                raise unsteady(error.step, f"{opening}\n{error}\n{_ADVICE}") from None


def _worth_noting(formula: Formula) -> list[Atom]:
    """Choose the atoms to write down at every position. A user's predicate is called only where its step asks."""
    noted = [atom for atom in atoms_of(formula) if not atom.clauses or atom.clauses[0].key != AssertionKind.PREDICATE]
    return noted if len(noted) <= MAX_NOTED else []


def _verdict(judgement: Judgement, diagnosis: Diagnosis) -> NotPassed:
    return NotPassed(Status.INCONCLUSIVE if judgement.holds is None else Status.FAILED, *diagnosis)


def _unexplained(judgement: Judgement) -> str:
    if judgement.holds is None:
        unknown = sorted({atom for sample in judgement.samples for atom in sample.unknown})
        return f"The readings of the screen could not decide {', '.join(unknown) or 'a time bound'}."
    crash = next((screen.crash for screen in judgement.screens if screen.crash), "")
    return f"The app crashed: {crash}" if crash else "The run as a whole does not satisfy the scenario's formula."
