"""Groups a scenario's steps into stages, and decides where the runner may search."""

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from gherkin2ltl.immutable import immutable
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, FormulaStep, Precondition
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.server import in_context
from gherkin2ltl.language.semantics.resolver import ParsedStep
from gherkin2ltl.logic.formula import Formula


class Check(NamedTuple):
    step: Step
    expect: Expect


@immutable
class Goal:
    """Holds observations that the runner seeks, and that must be true together."""

    checks: tuple[Check, ...]

    @property
    def step(self) -> Step:
        return self.checks[0].step


class Gap(Enum):
    NONE = auto()  # the runner may only look
    FREE = auto()
    HELD = auto()  # it may search while the goal before holds


@immutable
class Act:
    step: Step
    action: Action
    gap: Gap


@immutable
class Outcomes:
    """Holds observations that the runner judges and does not seek: in written order, with the absences last."""

    checks: tuple[Check, ...]

    @property
    def step(self) -> Step:
        return self.checks[0].step


@immutable
class StatedFormula:
    """Holds a formula that the scenario states itself. Any trace that satisfies it will do."""

    step: Step
    formula: Formula


@immutable
class ExternalStep:
    """Marks where the user's own Python steps run, one or several."""

    step: Step


Stage = Goal | Act | Outcomes | StatedFormula | ExternalStep


def to_stages(parsed_steps: Iterable[ParsedStep]) -> tuple[Stage, ...]:
    builder = _Builder()
    for step, part in in_context([(parsed.step, part) for parsed in parsed_steps for part in parsed.parts]):
        if isinstance(builder.last, StatedFormula) and isinstance(part, ActionPart | Expect):
            raise StepError("a stated formula must come after the other steps", step.line, code="formula-not-last")
        if isinstance(part, ActionPart):
            builder.add_action(step, part)
        elif isinstance(part, Expect):
            builder.add_check(Check(step, part))
        elif isinstance(part, FormulaStep):
            builder.stages.append(StatedFormula(step, part.formula))
        elif builder.stages and not isinstance(builder.last, ExternalStep):
            builder.stages.append(ExternalStep(step))
    while isinstance(builder.last, ExternalStep):
        builder.stages.pop()
    _check_preconditions(builder.stages)
    return tuple(_absences_last(stage) if isinstance(stage, Outcomes) else stage for stage in builder.stages)


def _check_preconditions(stages: list[Stage]) -> None:
    actions = 0
    for stage in stages:
        actions += isinstance(stage, Act) and not _sets_up(stage) and stage.step.role != "given"
        for step, expect in stage.checks if isinstance(stage, Outcomes) else ():
            if (expect.presumes == Precondition.ONE_ACTION and actions > 1) or (
                expect.presumes == Precondition.AN_ABSENCE and not _has_an_absence(stage)
            ):
                raise StepError(expect.presumes, step.line, code="unmet-precondition")


def _has_an_absence(stage: Stage) -> bool:
    return isinstance(stage, Outcomes) and any(check.expect.absent for check in stage.checks)


def _absences_last(run: Outcomes) -> Outcomes:
    return Outcomes(tuple(sorted(run.checks, key=lambda check: check.expect.absent)))


class _Builder:
    def __init__(self) -> None:
        self.stages: list[Stage] = []
        self._last_acting: Step | None = None
        self._is_told_in_the_present = False
        self._user: str | None = None
        self._others: dict[str | None, Step | None] = {}  # the last acting step of each

    @property
    def last(self) -> Stage | None:
        return self.stages[-1] if self.stages else None

    def add_action(self, step: Step, part: ActionPart) -> None:
        if part.action.verb == Verb.TURN_TO_USER:
            self._others[self._user or part.action.value] = self._last_acting
            self._user, self._last_acting = part.action.value, self._others.get(part.action.value)
        if part.action.verb.has(Trait.SETS_UP):  # it needs no widget, and does not count as the first action
            self.stages.append(Act(step, part.action, Gap.NONE))
            return
        if part.adds and self._overwrites(part.action):
            raise StepError(
                "typing replaces what was just typed there. Give the whole value in one step",
                step.line,
                code="typing-replaces",
            )
        self.stages.append(Act(step, part.action, self._gap_before(step, part)))
        self._last_acting, self._is_told_in_the_present = step, not part.is_past

    def _overwrites(self, action: Action) -> bool:
        """Return whether it would replace what was just typed. After any other action, the field may be empty again."""
        actions = [action, *(stage.action for stage in reversed(self.stages) if isinstance(stage, Act))]
        typed = takewhile(lambda each: each.verb in (Verb.TYPE, Verb.SET), actions)
        fields = [each.target and replace(each.target, role=None) for each in typed]
        return any(field == fields[0] for field in fields[1:])

    def _gap_before(self, step: Step, part: ActionPart) -> Gap:
        last, acted = self.last, self._last_acting
        if part.later:
            return Gap.FREE
        if isinstance(last, Goal) and _is_given_observation(last.checks[-1]) and not last.step.background:
            return Gap.HELD
        before = next((each for each in reversed(self.stages) if not _sets_up(each)), None)
        if isinstance(before, Goal) and _is_given_observation(before.checks[-1]) and not before.step.background:
            return Gap.NONE  # a search after the set-up could leave the Given behind
        if acted is None or acted.background != step.background:
            return Gap.FREE
        return Gap.FREE if step.role == "when" and acted.role == "given" else Gap.NONE

    def add_check(self, check: Check) -> None:
        step, expect = check
        last = self.last
        timed = expect.awaited or expect.eventually or expect.within is not None or expect.lasting is not None
        if not expect.sought and (step.role != "given" or timed):
            if expect.is_past and self._is_told_in_the_present and not timed:  # so what "was shown" may have gone again
                check = Check(step, replace(expect, lasting=0.0))
            if isinstance(last, Outcomes):
                self.stages[-1] = Outcomes((*last.checks, check))
            else:
                self.stages.append(Outcomes((check,)))
        elif expect.is_implied:  # a Given's observations hold together as it is
            return
        elif isinstance(last, Goal) and _holds_together(last, check):
            self.stages[-1] = replace(last, checks=(*last.checks, check))
        else:
            self.stages.append(Goal((check,)))
        if expect.travels:
            self._last_acting = step


def _sets_up(stage: Stage) -> bool:
    return isinstance(stage, Act) and stage.action.verb.has(Trait.SETS_UP) and stage.action.verb != Verb.TURN_TO_USER


def _is_given_observation(check: Check) -> bool:
    return check.step.role == "given" and not check.expect.travels


def _names_screen(check: Check) -> bool:
    return check.expect.observation.kind in (AssertionKind.SCREEN, AssertionKind.ACTIVITY) and not check.expect.absent


def _holds_together(goal: Goal, check: Check) -> bool:
    if _names_screen(check) and any(map(_names_screen, goal.checks)):
        return False
    if check.expect.sought or goal.checks[-1].expect.sought:
        return goal.checks[-1].step is check.step and not check.expect.travels
    return goal.step.background == check.step.background
