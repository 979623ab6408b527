"""Decides a status from the oracle's answer and the run's assumptions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.result import ANSWERS, STATUSES, Result, Status

STRICT = Assumption(Reason.STRICT, None, "It held, but with a note, and --strict allows none.")


class Decision(NamedTuple):
    status: Status
    reason: Reason | None  # None for a pass
    doubts: Sequence[Assumption] = ()  # those that lowered it


def decide(holds: bool | None, assumptions: Sequence[Assumption] = ()) -> Decision:
    """Give the oracle's answer as a status, or `inconclusive` if an assumption puts that answer in doubt."""
    if doubts := [each for each in assumptions if holds in each.reason.doubts]:
        return Decision(Status.INCONCLUSIVE, doubts[0].reason, doubts)
    return Decision(STATUSES[holds], {True: None, False: Reason.NOT_MET, None: Reason.UNDECIDED}[holds])


def decided(result: Result, assumptions: Sequence[Assumption]) -> Result:
    """Apply `decide` to a result, and put the assumptions that bear on it into its message."""
    if result.status not in ANSWERS:
        return result
    status, reason, doubts = decide(ANSWERS[result.status], assumptions)
    outcome = replace(result, status=status, reason=result.reason or reason)
    outcome.assumptions = [*result.assumptions, *assumptions]
    if result.status != Status.PASSED:
        causes = [each.message for each in assumptions if each in doubts or each.reason == Reason.CHECKED_CHOICE]
        outcome.message = "\n".join(filter(None, [*causes, result.message]))
    elif doubts:
        first, *others = doubts
        outcome.step = next((step for step in result.scenario.written.steps if step.line == first.line), None)
        more = (f"Line {each.line}: {each.message}" if each.line else each.message for each in others)
        outcome.message, outcome.edit = "\n".join([first.message, *more]), first.edit
    return outcome
