"""Holds a whole scenario to `max-seconds`: its search, and the runs that judge the way."""

import time
from collections.abc import Callable
from math import inf

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl_runner.execution.verdict.assumptions import Reason
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.session.session import Observer
from gherkin2ltl_runner.gui.session.trace import Position

SEARCH_SHARE = 0.8  # of the time. The rest is for judging a way that is found at the last moment


class _OutOfTime(BaseException):
    """Passes every handler on its way out of the run."""


class TimeLimit(Observer):
    """Stops one scenario after the first action that ends too late. The clock starts when this is made."""

    def __init__(self, scenario: Scenario, worker: Worker) -> None:
        self._scenario, self._worker = scenario, worker
        self._began, self._seconds = time.monotonic(), worker.settings.max_seconds or inf
        self._has_launched = False

    def run(self, advance: Callable[[], Result | None]) -> Result | None:
        session = self._worker.context.session
        try:
            with session.observed_by(self):
                return advance()
        except _OutOfTime:
            steps, done = self._scenario.written.steps, max(position.line or 0 for position in session.trace)
            step = next((step for step in steps if step.line > done), steps[-1])
            message = f"The scenario's {self._seconds:g} seconds ran out before it had a verdict. Raise --max-seconds."
            return self._worker.end(Result(self._scenario, Status.INCONCLUSIVE, step, message, reason=Reason.UNDECIDED))

    def after_action(self, position: Position) -> None:
        if not self._has_launched:  # a search that has no time left says so itself, and better
            self._has_launched = True
            self._worker.context.deadline = self._began + SEARCH_SHARE * self._seconds
        elif time.monotonic() > self._began + self._seconds:
            raise _OutOfTime
