"""Finds the outcome that decided a judgement, and says why it was not met."""

from collections.abc import Sequence
from typing import NamedTuple

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import OF_THE_BROWSER
from gherkin2ltl.language.ir.steps import Expect
from gherkin2ltl.language.lowering import to_ltl
from gherkin2ltl.language.lowering.to_ltl import FormulaPart, PartKind, formula_of, is_met_by_nothing
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl.logic.formula import Formula
from gherkin2ltl_runner.gui.actions.resolve import Ambiguous
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation
from gherkin2ltl_runner.gui.locators.resolve import containers
from gherkin2ltl_runner.gui.model.screen import AppState
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.wording import seconds
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.health import is_broken, is_loading
from gherkin2ltl_runner.oracle.oracle import Judgement, holds_on
from gherkin2ltl_runner.oracle.sentences import on_screen
from gherkin2ltl_runner.oracle.unobservable import delay_in_sending, may_be_under_a_dialog
from gherkin2ltl_runner.oracle.valuation import Valuation
from gherkin2ltl_runner.secrets.redaction import resolved

_BLAMED_FIRST = [PartKind.NEVER_APPEARS, PartKind.DUE, PartKind.COMES, PartKind.LASTS]
_BETWEEN_READINGS = "The deadline fell between two readings of the screen."
_WHILE_SENDING = "The device does not tell just when this action reached the app."


class Diagnosis(NamedTuple):
    step: Step
    message: str
    ambiguous: bool = False


class Timing(NamedTuple):
    """Says when an outcome came to stay, in seconds after its action was sent. None: it did not come."""

    line: int
    limit: float
    earliest: float
    latest: float | None

    @property
    def measured(self) -> str:
        return f"It took between {self.earliest:.2f} and {self.latest:.2f} seconds; the limit is {seconds(self.limit)}."


def _stretches(judgement: Judgement, formula: Formula) -> list[range]:
    """List the runs of samples on which it may have held."""
    found: list[range] = []
    for index, sample in enumerate(judgement.samples):
        if holds_on(formula, [sample]) is not False:
            start = found.pop().start if found and found[-1].stop == index else index
            found.append(range(start, index + 1))
    return found


def timing_of(step: Step, expect: Expect, judgement: Judgement) -> Timing:
    stretches, samples = _stretches(judgement, to_ltl.seen(expect)), judgement.samples
    if not stretches or (judgement.holds is False and stretches[-1].stop < len(samples)):
        return Timing(step.line, expect.within or 0.0, samples[-1].earliest, None)
    first = samples[stretches[-1].start]
    return Timing(step.line, expect.within or 0.0, first.earliest, first.time)


def diagnose(demands: Sequence[FormulaPart], judgement: Judgement, trace: Sequence[Position]) -> Diagnosis:
    """Explain outcomes that the oracle did not find true."""
    demand = _decisive(demands, judgement)
    (step, expect), here = demand.check, trace[-1]
    evaluation = Valuation(trace).evaluate(expect.observation, len(trace) - 1, here.screen)
    if unclear := _unclear_view(step, expect, evaluation, trace):
        return unclear
    if judgement.holds is None:
        earlier = (here.evaluate(expect.observation, screen) for screen in judgement.screens if screen.has_old_toast)
        if doubt := next((each for each in earlier if each.holds is None), None):
            return Diagnosis(step, doubt.reason)
    instead = sentences.instead(expect, evaluation, here)
    stretches = _stretches(judgement, to_ltl.holds(expect))
    holds_now = holds_on(to_ltl.seen(expect), judgement.samples[-1:]) is not False
    if expect.observation.kind in OF_THE_BROWSER and not holds_now:
        return Diagnosis(step, instead)
    if demand.kind == PartKind.NEVER_APPEARS:
        screen = here.appearance(expect.observation) or here.screen
        was_there = here.cause.previous is not None and here.observes(expect.observation, here.cause.previous)
        opening = sentences.appearance(expect, here, screen, was_there)
        opening += ", if only for a moment." if holds_now else "."
        return Diagnosis(step, f"{opening}\n{on_screen(screen)}")
    if demand.kind == PartKind.LASTS and stretches:
        return Diagnosis(step, _too_brief(expect, judgement, stretches))
    if expect.within is not None and holds_now:
        unclear_date = _WHILE_SENDING if delay_in_sending(here) else _BETWEEN_READINGS
        opening = unclear_date if judgement.holds is None else "Too late."
        flickered = " It held earlier, but not for good." if len(stretches) > 1 else ""
        return Diagnosis(step, f"{opening} {timing_of(step, expect, judgement).measured}{flickered}")
    if holds_now:
        return Diagnosis(step, 'It came only as the time to look for it ran out. Say "eventually", or raise --timeout.')
    if expect.absent and here.survey and not here.observes(expect.observation, here.screen):
        return Diagnosis(step, f"Scrolling through the list brought it up.\n{instead}")
    came_late = expect.absent and expect.within is not None  # it was absent only because it had yet to come
    before = here.cause.previous
    only_at_first = len(stretches) == 1 and stretches[0].start == 0 and not expect.absent
    if only_at_first and before and here.observes(expect.observation, before):
        return Diagnosis(step, f"It was so before the action, but not after it.\n{instead}")
    if stretches and not came_late and judgement.screens[-1].presence != AppState.CRASHED:
        advice = "" if expect.absent else ' If it is meant to go, say how long it must show, as in "for 1 second".'
        return Diagnosis(step, f"It held only for a moment, and the app then took it back.{advice}\n{instead}")
    if expect.within is not None:
        waited = seconds(judgement.samples[-1].earliest)
        return Diagnosis(step, f"It had not happened after {waited}; the limit is {seconds(expect.within)}.\n{instead}")
    return Diagnosis(step, instead)


def _decisive(demands: Sequence[FormulaPart], judgement: Judgement) -> FormulaPart:
    """Find the first part that, with those before it, already gives the verdict. Outcomes count in the order of looking."""
    checks = [id(demand.check) for demand in demands if demand.kind == PartKind.COMES]

    def rank(demand: FormulaPart) -> tuple[bool, int, int]:
        is_final = demand.kind == PartKind.STAYS
        return is_final, checks.index(id(demand.check)), 0 if is_final else _BLAMED_FIRST.index(demand.kind)

    ranked = sorted(demands, key=rank)
    for last in ranked[:-1]:
        so_far = [demand for demand in demands if rank(demand) <= rank(last)]
        if holds_on(formula_of(so_far), judgement.samples) == judgement.holds:
            return last
    return ranked[-1]


def _unclear_view(step: Step, expect: Expect, evaluation: Evaluation, trace: Sequence[Position]) -> Diagnosis | None:
    """Explain a match that is ambiguous or vacuous, or a screen that cannot be trusted."""
    here = trace[-1]
    screen, observation = here.survey or here.screen, resolved(expect.observation, here.remembered)
    if screen.presence != AppState.IN_APP:
        return None
    if observation.target and evaluation.rivals:
        return Diagnosis(
            step, sentences.ambiguity(Ambiguous(observation.target, list(evaluation.rivals)), screen), True
        )
    if evaluation.holds is None:
        return Diagnosis(step, evaluation.reason)
    place = observation.target.inside if observation.target else None
    found = containers(screen, place) if place and place.name is not None else None
    if place and found and len(found) > 1 and place.role == "row" and not (expect.absent or observation.is_quantified):
        return Diagnosis(step, sentences.ambiguity(Ambiguous(place, found), screen), ambiguous=True)
    is_refuted = expect.absent and evaluation.holds
    if expect.absent and not is_refuted and here.observes(expect.observation, screen.uncovered):
        return Diagnosis(step, f"It was still there, under a dialog or a menu.\n{on_screen(screen)}")
    if expect.absent and not is_refuted and may_be_under_a_dialog(trace, len(trace) - 1, observation, screen):
        return Diagnosis(
            step, "It may still be under the dialog or menu, where Android shows nothing. Close that first."
        )
    if is_refuted or not is_met_by_nothing(expect):
        return None
    if place and found == [] and not any(containers(position.screen, place) for position in trace):
        reason = f"There was no place to look: {describe_target(place)} never showed."
    elif is_broken(trace, len(trace) - 1, screen):
        reason = "An error had taken the place of the screen, so what it did not show means nothing."
    elif is_loading(screen):
        reason = "The screen was still loading, so what it did not show means nothing. Raise --timeout if it is slow."
    else:
        return None
    return Diagnosis(step, f"{reason}\n{on_screen(screen)}")


def _too_brief(expect: Expect, judgement: Judgement, stretches: list[range]) -> str:
    samples = judgement.samples

    def duration(stretch: range) -> tuple[float, float]:
        first, after = samples[stretch.start], samples[min(stretch.stop, len(samples) - 1)]
        return max(after.earliest - first.time, 0), after.time - first.earliest

    best = max(stretches, key=duration)
    shortest, longest = duration(best)
    message = f"It held for between {shortest:.2f} and {longest:.2f} seconds, not {seconds(expect.lasting or 0)}."
    return f"{message}\n{on_screen(judgement.screens[min(best.stop, len(samples) - 1)])}"
