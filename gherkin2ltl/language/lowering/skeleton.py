"""Makes a scenario's skeleton: the order of its goals, actions and outcomes, as a formula over settled screens.

The search steers by it, and the paper's template is judged by it. Its text is hashed into the names of committed
witnesses, so it must never change. What an outcome takes to hold is in to_ltl.py.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.atoms import LOOK, WAIT, condition
from gherkin2ltl.language.ir.steps import Expect
from gherkin2ltl.language.lowering.stages import Act, Check, Gap, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.logic.formula import TRUE, Bounds, Eventually, Formula, Interval, Next, Not, Until, all_of


class SkeletonPart(NamedTuple):
    """Holds some steps' part of a formula. It wraps `k`, the formula of all that follows."""

    steps: tuple[Step, ...]
    wrap: Callable[[Formula], Formula]


def join(pieces: Sequence[SkeletonPart], formula: Formula = TRUE) -> Formula:
    for piece in reversed(pieces):
        formula = piece.wrap(formula)
    return formula


def conditions(checks: Sequence[Check]) -> Formula:
    return all_of(*(condition(check.expect) for check in checks))


def bounds_of(expect: Expect) -> Bounds:
    steps, seconds = (math.inf if end is None else end for end in (expect.steps, expect.within))
    return Bounds(Interval(0, steps), Interval(0, seconds))


def skeleton_parts(stages: Sequence[Stage], paper: bool = False) -> list[SkeletonPart]:
    pieces: list[SkeletonPart] = []
    for index, stage in enumerate(stages):
        match stage:
            case Goal():
                pieces.append(goal_piece(stage))
            case Act():
                pieces.append(action_piece(stage, stages[index - 1], paper))
            case Outcomes():
                run = Outcomes(tuple(check for check in stage.checks if not check.expect.is_implied))
                pieces += [_paper_outcomes(run)] if paper else _outcomes(run)
            case StatedFormula():
                pieces.append(_also(stage.step, stage.formula))
            case _:  # a Python step may do anything to the app
                pieces.append(SkeletonPart((stage.step,), lambda k: Next(Eventually(k))))
    return pieces


def _steps(checks: Sequence[Check]) -> tuple[Step, ...]:
    return tuple(check.step for check in checks)


def _also(step: Step, formula: Formula) -> SkeletonPart:
    return SkeletonPart((step,), lambda k: all_of(formula, k))


def goal_piece(goal: Goal) -> SkeletonPart:
    p, bounds = conditions(goal.checks), bounds_of(goal.checks[0].expect)
    return SkeletonPart(_steps(goal.checks), lambda k: Eventually(all_of(p, k), bounds))


def action_piece(act: Act, before: Stage, paper: bool) -> SkeletonPart:
    q = atoms.action_formula(act.action)
    if act.gap == Gap.FREE or (paper and act.gap == Gap.NONE):
        return SkeletonPart((act.step,), lambda k: Next(Eventually(all_of(q, k))))
    meanwhile = conditions(before.checks) if act.gap == Gap.HELD and isinstance(before, Goal) else LOOK
    return SkeletonPart((act.step,), lambda k: Next(Until(meanwhile, all_of(q, k))))


def _outcomes(run: Outcomes) -> Iterator[SkeletonPart]:
    for step, expect in run.checks:
        if expect.within is not None:
            yield _also(step, Eventually(condition(expect), bounds_of(expect)))
    yield from map(_outcome, run.checks)
    for step, expect in run.checks:
        if expect.must_not_appear:
            yield _also(step, Not(atoms.appeared_atom(expect.observation)))


def _outcome(check: Check) -> SkeletonPart:
    r, lasting = condition(check.expect), check.expect.lasting

    def wrap(k: Formula) -> Formula:
        then = all_of(r, k)
        if lasting is not None and not (check.expect.is_past and lasting == 0):
            then = Until(all_of(r, Next(WAIT)), then, Bounds(seconds=Interval(lasting, math.inf)))
        return Until(Next(WAIT if check.expect.absent else LOOK), then)

    return SkeletonPart((check.step,), wrap)


def _paper_outcomes(run: Outcomes) -> SkeletonPart:
    r = conditions(run.checks)
    bounds = min(bounds_of(check.expect) for check in run.checks)
    return SkeletonPart(_steps(run.checks), lambda k: Next(Eventually(all_of(r, k), bounds)))
