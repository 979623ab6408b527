"""Remembers the search's slow actions, since it may warm up one that is slow only the first time."""

from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.lowering.stages import Check
from gherkin2ltl.language.lowering.to_ltl import seen
from gherkin2ltl.logic.formula import Bounds, Eventually, Interval, atoms_of
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.oracle.oracle import holds_on, judge
from gherkin2ltl_runner.oracle.sampler import Sampling, date_of

SLOW = 0.25  # seconds. A quicker response to the search's own action is not worth remembering


class ColdStartLog:
    def __init__(self) -> None:
        self._slowest: dict[tuple[str, str], tuple[float, Position]] = {}

    def note(self, position: Position) -> None:
        cause = position.cause
        if cause.added and (key := _key(cause)):
            whole = replace(cause, readings=position.readings_since_action)
            arrival = next(
                n for n, each in enumerate(whole.readings) if each.screen.content == position.last_read.content
            )
            took = date_of(whole, arrival).earliest - cause.sent
            if took > self._slowest.get(key, (SLOW, None))[0]:
                self._slowest[key] = took, whole

    def missed_earlier(self, check: Check, trace: Sequence[Position]) -> float | None:
        """Return how long the outcome took at least, if the search saw the trace's last action miss its deadline."""
        cause = trace[-1].cause
        key = _key(cause)
        if key not in self._slowest or any(_key(position) == key for position in trace if position is not cause):
            return None
        outcome, limit = seen(check.expect), Bounds(seconds=Interval(0, check.expect.within or 0))
        earlier = judge(Eventually(outcome, limit), [self._slowest[key][1]], 0, Sampling.CHANGES, atoms_of(outcome))
        dates = (sample.earliest for sample in earlier.samples if holds_on(outcome, [sample]))
        return next(dates, None) if earlier.holds is False else None


def _key(position: Position) -> tuple[str, str] | None:
    return (position.action.verb, as_name(position.widget.name)) if position.action and position.widget else None
