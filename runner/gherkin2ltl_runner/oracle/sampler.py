"""Turns readings into the timed positions of a trace. This is the only code that dates a change.

A change lies between the start of the last reading without it and the end of the first with it, and not before the
action returned.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from gherkin2ltl.language.ir.atoms import LOOK, WAIT
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.logic.formula import Atom
from gherkin2ltl.logic.monitor import Sample
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.unobservable import delay_in_sending
from gherkin2ltl_runner.oracle.valuation import ReadingRef, Valuation


class Sampling(Enum):
    STEPS = auto()  # a position for each action, on its settled screen: what `X` and `{steps}` count
    CHANGES = auto()  # also one for each reading that changes an atom, and one when the screen has settled
    OUTCOMES = auto()  # changes where outcomes were looked for, and steps elsewhere


class TimeInterval(NamedTuple):
    earliest: float
    latest: float


def date_of(position: Position, reading: int) -> TimeInterval:
    """Date a change that this reading was the first to show."""
    readings, at = position.readings_since_action, len(position.earlier_readings) + reading
    return TimeInterval(
        max(readings[at - 1].start, position.cause.done) if at else position.cause.done, readings[at].end
    )


class Sampler:
    def __init__(
        self,
        trace: Sequence[Position],
        valuation: Valuation,
        awaited: Callable[[], list[Atom]],
        noted: Sequence[Atom],
        allows_for_sending: bool = False,
    ) -> None:
        """Prepare to sample. `awaited` is asked at each position, to spare a long scenario's other atoms."""
        self._trace, self._valuation, self._awaited = trace, valuation, awaited
        self._noted, self._allows_for_sending = noted, allows_for_sending
        self._last: ReadingRef | None = None
        self._date = TimeInterval(0.0, 0.0)
        self._origin = 0.0

    def samples(self, start: int, sampling: Sampling) -> Iterator[tuple[Sample, Screen]]:
        self._origin = self._trace[start].sent
        for at in range(start, len(self._trace)):
            position = self._trace[at]
            if sampling == Sampling.CHANGES or (sampling == Sampling.OUTCOMES and position.judging):
                may_be_written = sampling == Sampling.CHANGES and position.action not in (None, Action(Verb.WAIT))
                yield from self._changes(at, may_be_written or (position.action is not None and not position.added))
            else:
                yield self._step(at, is_settled=sampling == Sampling.STEPS)[1]

    def _step(self, at: int, is_settled: bool = False) -> tuple[int, tuple[Sample, Screen]]:
        """Sample a settled screen, dated by the first reading that agrees with it. Also return that reading."""
        position, atoms = self._trace[at], self._awaited()
        last = len(position.readings) - 1
        settled = ReadingRef(at, last, is_action=True, is_settled=is_settled, with_messages=True)
        values = self._values(atoms, settled)

        def agrees(reading: int) -> bool:
            return self._values(atoms, settled._replace(reading=reading, with_messages=False)) == values

        first = next((reading for reading in range(last, -1, -1) if agrees(reading)), last)
        while first and agrees(first - 1):
            first -= 1
        date = date_of(position, first)
        if position.anchor and self._last and not first and not self._has_changed(atoms, settled):
            date = TimeInterval(
                position.readings[-1].start, position.readings[-1].end
            )  # a wait in which nothing happened
        return first, self._sample(settled, date, position.sent)

    def _changes(self, at: int, is_written: bool) -> Iterator[tuple[Sample, Screen]]:
        position, first = self._trace[at], 0
        goes_on = not is_written and position.anchor is not None and self._last is not None and self._last.is_settled
        if is_written:
            yield self._sample(ReadingRef(at, 0, is_action=True), date_of(position, 0), position.sent)
        elif not goes_on:  # how a launch or the runner's own action got to its screen is no outcome
            first, sample = self._step(at)
            yield sample
        for reading in range(first, len(position.readings)):
            moment = ReadingRef(at, reading)
            is_first = reading == first and not (goes_on and self._valuation.of(WAIT, moment))
            if is_first or self._has_changed(self._awaited(), moment):
                yield self._sample(moment, date_of(position, reading))
        last = position.readings[-1]
        yield self._sample(
            ReadingRef(at, len(position.readings) - 1, is_settled=True), TimeInterval(last.start, last.end)
        )

    def _values(self, atoms: list[Atom], moment: ReadingRef) -> list[bool | None]:
        return [self._valuation.of(atom, moment) for atom in atoms]

    def _has_changed(self, atoms: list[Atom], moment: ReadingRef) -> bool:
        """Return whether the screen has changed since the last sample, whatever role each reading has."""
        assert self._last
        of_the_screen = [atom for atom in atoms if atom not in (LOOK, WAIT)]
        last, now = (each._replace(is_action=False, is_settled=False) for each in (self._last, moment))
        return self._values(of_the_screen, last) != self._values(of_the_screen, now)

    def _sample(self, moment: ReadingRef, date: TimeInterval, sent: float | None = None) -> tuple[Sample, Screen]:
        atoms = [*self._awaited(), *self._noted]
        values = list(zip(atoms, self._values(atoms, moment), strict=True))
        if self._allows_for_sending:
            date = date._replace(earliest=date.earliest - delay_in_sending(self._trace[moment.at]))
        earliest, latest = (round(end - self._origin, 6) for end in date)
        self._last, self._date = (
            moment,
            TimeInterval(max(earliest, self._date.earliest), max(latest, self._date.latest)),
        )
        return Sample(
            frozenset(atom.name for atom, value in values if value),
            self._date.latest,
            self._date.earliest,
            None if sent is None else round(sent - self._origin, 6),
            frozenset(atom.name for atom, value in values if value is None),
        ), self._valuation.screen(moment)
