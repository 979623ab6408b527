"""Monitors a trace online by progression, cached as an automaton that grows as the trace needs it."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable
from enum import Enum
from math import inf
from typing import NamedTuple

from gherkin2ltl.logic.formula import (
    ANY,
    Atom,
    Formula,
    atoms_of,
    bounds_of,
    has_time_bounds,
    time_limits,
    to_core,
)
from gherkin2ltl.logic.progression import (
    BROKEN,
    MET,
    NO_CLOCK,
    Facts,
    Obligation,
    Options,
    Phase,
    Progression,
    atoms_judged_next,
    biased_phase,
    holds_at_the_end,
    obligations_in,
    step_phase,
    substitute,
)

MAX_CACHED_MOVES = 20_000  # then the cache starts afresh, which keeps memory flat
_ROUNDING = 1e-6  # alarms ring this much early, and the exact comparison decides


class Verdict(Enum):
    PENDING = "pending"
    TRUE = "true"
    FALSE = "false"


class _State:
    __slots__ = ("clocks", "moves", "options", "rephased", "verdict", "windows")

    def __init__(self, options: Options) -> None:
        self.options = options
        self.verdict = Verdict.TRUE if options == MET else Verdict.FALSE if options == BROKEN else Verdict.PENDING
        running = {obligation for obligation in obligations_in(options) if obligation.clock != NO_CLOCK}
        self.windows = [(obligation, *bounds_of(obligation.formula)) for obligation in running]
        self.clocks = len({obligation.clock for obligation in running})
        self.moves: dict[Hashable, tuple[_State, _ClockChange | None]] = {}
        self.rephased: dict[tuple[tuple[Phase, Phase], ...], _State] = {}


class _ClockChange(NamedTuple):
    kept: tuple[int, ...] | None  # the old number of each clock, if any has moved
    started: int
    steps_to_alarm: float
    seconds_to_alarm: float


class Monitor:
    """Judges a trace one position at a time."""

    _optimistic = False  # it matters only where something is uncertain
    _factors = False

    def __init__(self, formula: Formula) -> None:
        core = to_core(formula)
        self._alphabet = frozenset(atom.name for atom in atoms_of(core))
        self._time_limits = [0.0, *time_limits(core)] if has_time_bounds(core) else None
        self._states: dict[Options, _State] = {}
        self._cached_moves = 0
        self._state = self._intern(frozenset({frozenset({Obligation(core, positive=True, strong=True)})}))
        self._index = -1
        self._clocks: dict[int, tuple[int, float]] = {}  # the position and the time at which each started
        self._step_alarm = self._time_alarm = inf
        self._time = self._sent = -inf
        self._sent_in_order = True

    def step(self, atoms: Iterable[str], time: float | None = None, sent: float | None = None) -> Verdict:
        """Add a position at which exactly `atoms` hold. `sent` is when its action began."""
        index = self._index + 1
        true_atoms = key = self._alphabet.intersection(atoms)
        if self._time_limits is not None:
            return self._timed_step(true_atoms, time, sent)
        self._index = index
        if index >= self._step_alarm:
            self._rephase()
        self._state, change = self._state.moves.get(key) or self._learn(key, Facts(true_atoms))
        if change:
            self._change_clocks(change)
        return self._state.verdict

    def finish(self) -> bool:
        """Return whether the formula holds on the trace as it stands. More positions may follow."""
        if self._index < 0:
            raise ValueError("a trace needs at least one position")
        return holds_at_the_end(self._state.options)

    def _timed_step(self, atoms: frozenset[str], time: float | None, sent: float | None) -> Verdict:
        if time is None:
            raise ValueError("the formula has time bounds, so each position needs a time")
        sent = time if sent is None else sent
        if not self._time <= time >= sent:
            raise ValueError(f"time runs backwards at {time}")
        self._index += 1
        self._sent_in_order &= sent >= self._sent
        self._time, self._sent = time, sent
        if self._index >= self._step_alarm or time >= self._time_alarm:
            self._rephase()
        limits, elapsed = self._time_limits or (), round(time - sent, 9)
        key = (atoms, bisect_left(limits, elapsed) + bisect_right(limits, elapsed), self._sent_in_order)
        self._state, change = self._state.moves.get(key) or self._learn(key, Facts(atoms, elapsed, elapsed))
        if change:
            self._change_clocks(change)
        return self._state.verdict

    def _change_clocks(self, change: _ClockChange) -> None:
        kept, started, steps, seconds = change
        if kept is not None:
            self._clocks = {new: self._clocks[old] for new, old in enumerate(kept)}
        if started != NO_CLOCK:
            self._clocks[started] = (self._index, self._sent)
            if self._index + steps < self._step_alarm:
                self._step_alarm = self._index + steps
            if seconds != inf:
                self._time_alarm = min(self._time_alarm, self._sent + seconds - _ROUNDING)
        elif not self._state.clocks:
            self._step_alarm = self._time_alarm = inf

    def _rephase(self) -> None:
        """Move each window to the phase that it has at this position, and set the next alarms."""
        state, phases = self._state, []
        self._step_alarm = self._time_alarm = inf
        for obligation, steps, seconds in state.windows:
            index, sent = self._clocks[obligation.clock]
            by_steps = step_phase(steps, self._index - index)
            by_time = (
                Phase.OPEN
                if seconds == ANY
                else biased_phase(seconds, *self._elapsed(index, sent), obligation.positive, self._optimistic)
            )
            phases.append((by_steps, by_time))
            self._step_alarm = min(self._step_alarm, index + _next_end(steps, by_steps))
            if seconds != ANY:
                self._time_alarm = min(self._time_alarm, sent + _next_end(seconds, by_time) - _ROUNDING)
        key = tuple(phases)
        if key not in state.rephased:
            moved = {d: d._replace(steps=s, time=t) for (d, _, _), (s, t) in zip(state.windows, key, strict=True)}
            state.rephased[key] = self._intern(substitute(state.options, moved))
        self._state = state.rephased[key]

    def _elapsed(self, index: int, sent: float) -> tuple[float, float]:
        """Return the shortest and the longest time that can have passed since a clock started."""
        return self._time - sent, self._time - sent

    def _learn(self, key: Hashable, facts: Facts) -> tuple[_State, _ClockChange | None]:
        state, new_clock = self._state, self._state.clocks
        options = Progression(facts, self._optimistic, new_clock, self._sent_in_order, self._factors).of(state.options)
        running = {obligation for obligation in obligations_in(options) if obligation.clock != NO_CLOCK}
        number = {old: new for new, old in enumerate(sorted({obligation.clock for obligation in running}))}
        kept = tuple(old for old in number if old != new_clock)
        started = [
            (obligation, bounds_of(obligation.formula)) for obligation in running if obligation.clock == new_clock
        ]
        change = _ClockChange(
            None if kept == tuple(range(len(kept))) else kept,
            number.get(new_clock, NO_CLOCK),
            min((_next_end(bounds.steps, obligation.steps) for obligation, bounds in started), default=inf),
            min((_next_end(bounds.seconds, obligation.time) for obligation, bounds in started), default=inf),
        )
        after = self._intern(
            substitute(
                options, {obligation: obligation._replace(clock=number[obligation.clock]) for obligation in running}
            )
        )
        state.moves[key] = (after, change if started or len(kept) < state.clocks else None)
        return state.moves[key]

    def _intern(self, options: Options) -> _State:
        self._cached_moves += 1
        if self._cached_moves > MAX_CACHED_MOVES:
            for state in self._states.values():
                state.moves.clear()
                state.rephased.clear()
            self._states.clear()
            self._cached_moves = 0
        if options not in self._states:
            self._states[options] = _State(options)
        return self._states[options]


class BranchingMonitor(Monitor):
    """Lets a search look ahead along many traces."""

    def after(self, atoms: Iterable[str]) -> "BranchingMonitor":
        branch = copy.copy(self)
        branch._clocks = dict(self._clocks)
        branch.step(atoms)
        return branch

    @property
    def residual(self) -> Options:
        return self._state.options

    @property
    def ages(self) -> tuple[int, ...]:
        """List the clocks' ages in steps. With no time bounds, the future depends only on these and `residual`."""
        return tuple(self._index - self._clocks[clock][0] for clock in range(self._state.clocks))


class Sample(NamedTuple):
    """Holds a position as observed: some atoms could not be told, and it came between `earliest` and `time`."""

    atoms: frozenset[str]
    time: float
    earliest: float
    sent: float | None = None  # when its action began. None: it has no action, and began when it came
    unknown: frozenset[str] = frozenset()


class _BiasedMonitor(Monitor):
    """Settles every doubt for the formula, or against it."""

    _factors = True  # a scenario's outcomes are many choices side by side

    def __init__(self, formula: Formula, optimistic: bool) -> None:
        super().__init__(formula)
        self._optimistic = optimistic
        self._earliest = self._latest_sent = -inf
        self._began_by: list[float] = []  # for each position

    def observe(self, sample: Sample) -> Verdict:
        time, earliest = sample.time, max(sample.earliest, self._earliest)
        first, last = (earliest, time) if sample.sent is None else (sample.sent, sample.sent)
        if self._time_limits is not None and not self._time <= time >= max(last, earliest):
            raise ValueError(f"time runs backwards at {time}")
        self._index += 1
        self._sent_in_order &= first >= self._sent and last >= self._latest_sent
        self._time, self._earliest, self._sent, self._latest_sent = time, earliest, first, last
        self._began_by.append(last)
        if self._index >= self._step_alarm or time >= self._time_alarm:
            self._rephase()
        took = (0.0, 0.0) if sample.sent is None else (round(max(earliest - last, 0), 9), round(time - last, 9))
        facts = Facts(self._alphabet & sample.atoms, *took, self._alphabet & sample.unknown)
        limits = self._time_limits or ()
        ranks = [bisect_left(limits, each) + bisect_right(limits, each) for each in took]
        key = (facts.atoms, facts.unknown, *ranks, self._sent_in_order)
        self._state, change = self._state.moves.get(key) or self._learn(key, facts)
        if change:
            self._change_clocks(change)
        return self._state.verdict

    def _elapsed(self, index: int, sent: float) -> tuple[float, float]:
        return max(self._earliest - self._began_by[index], 0), self._time - sent

    def next_time_bound(self, weak_only: bool = False) -> float:
        ends = (
            self._began_by[self._clocks[obligation.clock][0]] + _next_end(seconds, obligation.time)
            for obligation, _, seconds in self._state.windows
            if not (weak_only and obligation.strong)
        )
        return min((end for end in ends if end >= self._earliest), default=inf)


class ThreeValuedMonitor:
    """Judges samples. True or false stands however the unknown atoms and the dates are filled in; else it is None."""

    def __init__(self, formula: Formula) -> None:
        self._monitors = _BiasedMonitor(formula, optimistic=False), _BiasedMonitor(formula, optimistic=True)

    def step(self, sample: Sample) -> Verdict:
        worst, best = (monitor.observe(sample) for monitor in self._monitors)
        return worst if worst == best else Verdict.PENDING

    def finish(self) -> bool | None:
        worst, best = (monitor.finish() for monitor in self._monitors)
        return worst if worst == best else None

    def awaited(self) -> list[Atom]:
        """List the atoms whose values matter at the next position."""
        return atoms_judged_next(frozenset().union(*(monitor._state.options for monitor in self._monitors)))

    def is_watching(self) -> bool:
        """Return whether a window in which something must not happen, as that of `G[0,3s]`, is still open."""
        return self._monitors[0].next_time_bound(weak_only=True) < inf

    def next_time_bound(self) -> float:
        """Return when the nearest time bound, lower or upper, will surely have passed."""
        return min(monitor.next_time_bound() for monitor in self._monitors)


def _next_end(window: tuple[float, float], phase: Phase) -> float:
    return window[phase] if phase <= Phase.OPEN else inf
