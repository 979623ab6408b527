"""Follows a formula with time bounds on two clocks.

A change on the screen is known only to lie between two readings, so one monitor gets its earliest date and the other
its latest.
"""

from dataclasses import replace
from math import inf

from gherkin2ltl.logic.monitor import BranchingMonitor, Verdict
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.objective import Objective, Valuation

_JUST_AFTER = 0.001


class Timekeeper:
    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._early, self._late = BranchingMonitor(objective.formula), BranchingMonitor(objective.formula)
        self._dates = (-inf, -inf)
        self.lost = False
        self.last_change = (0.0, 0.0)  # in seconds after the last action was sent

    def step(self, position: Position, valuation: Valuation) -> None:
        early, late = self._bracket(position, valuation)
        self._dates = early, late = max(early, self._dates[0]), max(late, self._dates[1])
        self.last_change = (early - position.cause.sent, late - position.cause.sent)
        verdicts = self._early.step(valuation, early, position.sent), self._late.step(valuation, late, position.sent)
        self.lost = verdicts == (Verdict.FALSE, Verdict.FALSE)

    def _bracket(self, position: Position, valuation: Valuation) -> tuple[float, float]:
        readings = position.readings
        agree = [
            self._objective.valuation(replace(position, screen=reading.screen)) == valuation for reading in readings
        ]
        if all(agree) and position.anchor:  # a wait in which nothing happened ends when it ends
            earlier = position.earlier_readings[-1]
            if self._objective.valuation(replace(position, screen=earlier.screen)) == valuation:
                return readings[-1].start, readings[-1].end
            return max(earlier.start, position.sent), readings[0].end
        first = agree.index(True) if any(agree) else len(agree) - 1
        return readings[first - 1].start if first else position.done, readings[first].end

    @property
    def holds_late(self) -> bool:
        return self._late.finish() and self._early.finish()

    @property
    def is_torn(self) -> bool:
        return self._late.finish() != self._early.finish()

    def wait_until(self, timeout_ends: float) -> float:
        """A wait lasts to the nearest time bound, however far, if there is one."""
        bound = self._early.next_time_bound
        return timeout_ends if bound == inf else bound + _JUST_AFTER
