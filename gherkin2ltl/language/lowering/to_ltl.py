"""Translates stages to the formula that is judged. All that a scenario means is here: see docs/formulas.md."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gherkin2ltl.language.ir import atoms, marks
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.atoms import LOOK, WAIT
from gherkin2ltl.language.ir.marks import SETTLED, STILL
from gherkin2ltl.language.ir.steps import Expect
from gherkin2ltl.language.lexicon.numbers import COMPARISONS, read_number
from gherkin2ltl.language.lowering.skeleton import bounds_of, conditions
from gherkin2ltl.language.lowering.stages import Act, Check, Gap, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.logic.formula import (
    TRUE,
    UNBOUNDED,
    Always,
    Bounds,
    Eventually,
    Formula,
    Implies,
    Interval,
    Next,
    Not,
    Or,
    Until,
    all_of,
)

EVENTUALLY_SECONDS = 60.0
_NEVER_CRASHES = Always(Not(marks.CRASHED))
_SEARCHING, _LOOKING, _WAITING = Next(marks.ADDED), Next(LOOK), Next(WAIT)


class PartKind(Enum):
    """Says what a demand asks of an outcome."""

    DUE = auto()
    LASTS = auto()
    STAYS = auto()
    COMES = auto()
    NEVER_APPEARS = auto()


class FormulaPart(NamedTuple):
    """Holds one part of an outcome's formula. It wraps `k`, the formula of all that follows."""

    check: Check
    kind: PartKind
    wrap: Callable[[Formula], Formula]
    from_action: bool = False  # its clock starts at the action, before the screen has settled


def translate(stages: Sequence[Stage], timeout: float) -> Formula:
    formula: Formula = TRUE
    timed: Formula = TRUE  # what the outcomes just translated ask from their action on
    for index in reversed(range(len(stages))):
        stage = stages[index]
        if isinstance(stage, Goal):
            formula = all_of(_on_arrival(stage, timed), seek(stage, formula))
            timed = TRUE
            continue
        formula, timed = all_of(timed, formula), TRUE
        if isinstance(stage, Act):
            formula = act(stage, stages[index - 1], formula)
        elif isinstance(stage, Outcomes):
            timed, formula = _split(demands_of(stage, timeout, is_last=index == len(stages) - 1), formula)
        elif isinstance(stage, StatedFormula):
            formula = all_of(stage.formula, formula)
        else:  # a Python step may do anything to the app
            formula = Next(Eventually(all_of(marks.RESUMED, formula)))
    is_verbatim = all(isinstance(stage, StatedFormula) for stage in stages)
    return formula if is_verbatim else all_of(timed, formula, _NEVER_CRASHES)


def seek(goal: Goal, k: Formula) -> Formula:
    reached, bounds = all_of(conditions(goal.checks), k), bounds_of(goal.checks[0].expect)
    return Until(_SEARCHING, reached) if bounds == UNBOUNDED else Eventually(reached, bounds)


def act(stage: Act, before: Stage, k: Formula) -> Formula:
    meanwhile: Formula = marks.ADDED if stage.gap == Gap.FREE else LOOK
    if stage.gap == Gap.HELD and isinstance(before, Goal):
        meanwhile = conditions(before.checks)
    return Next(Until(meanwhile, all_of(atoms.action_formula(stage.action), k)))


def _on_arrival(goal: Goal, timed: Formula) -> Formula:
    """Start the clock at the action that reached the goal, and not at a later look at the same screen."""
    if timed is TRUE:
        return TRUE
    arrival = all_of(timed, Until(_LOOKING, conditions(goal.checks)))
    return Or(arrival, Until(_SEARCHING, all_of(Not(LOOK), arrival)))


def formula_of(demands: Sequence[FormulaPart]) -> Formula:
    """Make the outcomes' formula, from the action before them on."""
    return all_of(*_split(demands, TRUE))


def _split(demands: Sequence[FormulaPart], k: Formula) -> tuple[Formula, Formula]:
    timed: Formula = TRUE
    for demand in reversed(demands):
        if demand.from_action:
            timed = demand.wrap(timed)
        else:
            k = demand.wrap(k)
    return timed, Until(Not(SETTLED), all_of(SETTLED, k))


def demands_of(run: Outcomes, timeout: float, is_last: bool) -> list[FormulaPart]:
    demands: list[FormulaPart] = []
    for check in run.checks:
        expect = check.expect
        if expect.within is not None:
            demands.append(FormulaPart(check, PartKind.DUE, _also(_due(expect, expect.within)), from_action=True))
        if expect.lasting is not None:
            demands.append(FormulaPart(check, PartKind.LASTS, _also(_lasts(expect, expect.lasting)), from_action=True))
    demands += _staying(run, is_last)
    demands += [FormulaPart(check, PartKind.COMES, _comes(check.expect, timeout)) for check in run.checks]
    for check in run.checks:
        if check.expect.must_not_appear:
            not_yet, lasting = Not(atoms.appeared_atom(check.expect.observation)), check.expect.lasting
            never = Always(not_yet, _up_to(lasting)) if lasting else Always(not_yet) if is_last else not_yet
            demands.append(FormulaPart(check, PartKind.NEVER_APPEARS, _also(never), from_action=bool(lasting)))
    return demands


def _also(formula: Formula) -> Callable[[Formula], Formula]:
    return lambda k: all_of(formula, k)


@lru_cache(maxsize=1000)
def _up_to(seconds: float) -> Bounds:
    return Bounds(seconds=Interval(0, seconds))


def is_met_by_nothing(expect: Expect) -> bool:
    """Return whether it is an absence, or a count that an empty screen would meet."""
    observation = expect.observation
    limit = read_number(observation.value or "") if observation.kind == AssertionKind.COUNT else None
    return expect.absent or (limit is not None and COMPARISONS[observation.operator](Decimal(0), limit))


@lru_cache(maxsize=4096)
def _message(expect: Expect) -> Formula | None:
    is_text = expect.observation.kind in (AssertionKind.SHOWN, AssertionKind.EITHER) and not expect.absent
    return marks.as_message(expect.observation) if is_text else None


@lru_cache(maxsize=4096)
def holds(expect: Expect) -> Formula:
    """Say that it holds on one reading. A match that is vacuous or ambiguous does not count."""
    seen, target = atoms.observation_atom(expect.observation), expect.observation.target
    place = target.inside if target and target.inside and target.inside.name is not None else None
    parts: list[Formula] = [Not(seen) if expect.absent else seen]
    if expect.absent and expect.observation.kind == AssertionKind.SHOWN:
        parts.append(Not(marks.covered(expect.observation)))
    if is_met_by_nothing(expect):
        parts += [marks.WORKING, marks.ever_shown(place) if place else TRUE]
    if place and place.role == "row" and not (expect.absent or expect.observation.is_quantified):
        parts.append(marks.unique(place))
    return all_of(*parts)


@lru_cache(maxsize=4096)
def seen(expect: Expect) -> Formula:
    """Say that it holds, or that it was a message that may have faded."""
    message = _message(expect)
    return Or(holds(expect), message) if message else holds(expect)


def seconds_to_look(expect: Expect, timeout: float) -> float:
    return EVENTUALLY_SECONDS if expect.eventually else timeout


@lru_cache(maxsize=4096)
def _comes(expect: Expect, timeout: float) -> Callable[[Formula], Formula]:
    r, looking = seen(expect), _WAITING if expect.absent else _LOOKING
    if expect.lasting is not None and not expect.absent:  # it may have had its time before the screen settled
        r = Or(r, atoms.appeared_atom(expect.observation))
    # Waiting has a limit. What a scroll or a hover brings in has none.
    waited = Until(looking, r, _up_to(seconds_to_look(expect, timeout)))
    in_time = waited if expect.absent else Or(waited, Until(looking, all_of(r, Not(WAIT))))
    met = all_of(r if expect.lasting is None else TRUE, SETTLED)
    has_own_clock = expect.within is not None or (expect.must_not_appear and expect.lasting is not None)
    return lambda k: all_of(TRUE if has_own_clock else in_time, Until(looking, all_of(met, k)))


def _due(expect: Expect, seconds: float) -> Formula:
    """Make a deadline. The time at which it came to stay counts, and not that of a flicker before."""
    r = seen(expect)
    return Until(_LOOKING, Until(r, all_of(r, STILL if is_met_by_nothing(expect) else SETTLED)), _up_to(seconds))


def _lasts(expect: Expect, seconds: float) -> Formula:
    watched_to_the_end = Until(_LOOKING, TRUE, Bounds(seconds=Interval(seconds, math.inf)))
    return Until(_LOOKING, all_of(LOOK, Always(holds(expect), _up_to(seconds)), watched_to_the_end))


def _staying(run: Outcomes, is_last: bool) -> Iterator[FormulaPart]:
    """Make outcomes outlive what their action scheduled, unless a later one is there to take their place."""
    expects = [check.expect for check in run.checks]
    present = [expect for expect in expects if not expect.absent]
    successors = [*present[-1:], *(expect for expect in expects if expect.absent and not expect.must_not_appear)]
    for check in run.checks:
        expect, r = check.expect, seen(check.expect)
        if expect.lasting is not None:
            continue
        later = [seen(other) for other in successors if other is not expect and not expect.absent]
        if not is_last:  # the next action ends the watch, and may itself take the outcome away
            waiting = all_of(WAIT, marks.ADDED)
            is_lost = Next(Until(waiting, all_of(waiting, STILL, Not(r))))
            yield FormulaPart(check, PartKind.STAYS, _also(Not(Until(_LOOKING, all_of(SETTLED, r, *later, is_lost)))))
            continue
        message = _message(expect)
        kept: Formula = Eventually(Always(r))
        if expect.within is not None:
            kept = Until(_LOOKING, Until(r, all_of(r, Not(_WAITING))), _up_to(expect.within))
        formula = all_of(kept, Eventually(Or(STILL, message) if message else STILL))
        if later:
            formula = Implies(Eventually(all_of(SETTLED, r, *later, Always(WAIT))), formula)
        yield FormulaPart(check, PartKind.STAYS, _also(formula), from_action=expect.within is not None)
