"""Judges a deadline on the readings of the screen, with the earliest and the latest date of the change."""

from collections.abc import Sequence

from gherkin2ltl.logic.formula import Atom, Bounds, Eventually, Interval
from gherkin2ltl.logic.monitor import Monitor
from gherkin2ltl_runner.execution.looking import Test
from gherkin2ltl_runner.gui.names import as_name
from gherkin2ltl_runner.gui.trace import Position

SLOW = 0.25  # seconds. A quicker response to the search's own action is not worth remembering
_OUTCOME = Atom("outcome")


def bracket(position: Position, test: Test) -> tuple[float, float | None]:
    """Between when and when the test turned true, in seconds after the action was sent."""
    cause = position.cause
    earliest = cause.done  # nothing can be seen of an action that still blocks
    for reading in position.readings_since_action:
        if test(reading.screen):
            return earliest - cause.sent, reading.end - cause.sent
        earliest = max(earliest, reading.start)
    return earliest - cause.sent, None


def meets(limit: float, date: float | None) -> bool:
    monitor = Monitor(Eventually(_OUTCOME, Bounds(seconds=Interval(0, limit))))
    monitor.step([] if date is None else [_OUTCOME.name], time=date or 0.0, sent=0.0)
    return monitor.finish()


class SlowResponses:
    """The search may take an action before the scenario does, and so warm up one that is slow only the first time."""

    def __init__(self) -> None:
        self._slowest: dict[tuple[str, str], tuple[float, Position]] = {}

    def note(self, position: Position) -> None:
        cause, final = position.cause, position.screen.content
        if cause.added and (key := _key(cause)):
            took = bracket(position, lambda screen: screen.content == final)[0]
            if took > self._slowest.get(key, (SLOW, None))[0]:
                self._slowest[key] = took, position

    def earlier_try(self, trace: Sequence[Position]) -> Position | None:
        """Of the action that the trace ends on, unless the trace itself has taken it before."""
        cause = trace[-1].cause
        key = _key(cause)
        if key not in self._slowest or any(_key(position) == key for position in trace if position is not cause):
            return None
        return self._slowest[key][1]


def _key(position: Position) -> tuple[str, str] | None:
    return (position.action.verb, as_name(position.widget.name)) if position.action and position.widget else None
