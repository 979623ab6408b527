"""Progresses a formula: finds what the rest of a trace must still satisfy after one more position.

A bound is never unrolled. An obligation names a clock and the phase of its window, and the monitor holds the
clocks' values. So one state serves for a bound of 10 as for one of 100,000, and its moves can be cached.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import ANY, UNBOUNDED, Formula, Interval, bounds_of, fold

NO_CLOCK = -1
MAX_CHOICE_DEPTH = 4  # deeper ones are multiplied out, or a nested U would grow with the trace
Item = TypeVar("Item")


class Phase(IntEnum):
    EARLY = 0
    OPEN = 1
    LAST = 2  # steps only: the window closes with this position
    OVER = 3  # time only


def step_phase(window: Interval, age: int) -> Phase:
    return Phase.EARLY if age < window.low else Phase.OPEN if age < window.high else Phase.LAST


def time_phase(window: Interval, at_opening: float, at_closing: float) -> Phase:
    """Place an elapsed time before, in or after a window. The two times differ only where a date is uncertain."""
    if round(at_closing, 9) > window.high:  # rounded, so that 0.4 - 0.1 is within 0.3
        return Phase.OVER
    return Phase.EARLY if round(at_opening, 9) < window.low else Phase.OPEN


class Obligation(NamedTuple):
    """Says that `formula` must have the value `positive` at the next position. If there is none, a strong one fails."""

    formula: Formula
    positive: bool
    strong: bool
    clock: int = NO_CLOCK  # a lower number was started earlier
    steps: Phase = Phase.OPEN
    time: Phase = Phase.OPEN


class Choice(NamedTuple):
    """Keeps a disjunction inside a conjunction. Multiplied out, n of them would make 2^n options."""

    options: "Options"
    depth: int


Option = frozenset[Obligation | Choice]  # all of these
Options = frozenset[Option]  # any of these
MET: Options = frozenset({frozenset()})
BROKEN: Options = frozenset()
_Signed = tuple[Formula, bool]


class Facts(NamedTuple):
    """Holds what is known of one position. Its own action took from `shortest` to `longest` seconds."""

    atoms: frozenset[str]
    shortest: float = 0.0
    longest: float = 0.0
    unknown: frozenset[str] = frozenset()


def biased_phase(window: Interval, shortest: float, longest: float, positive: bool, optimistic: bool) -> Phase:
    """Place an uncertain time against a window: in the formula's favour if `optimistic`, and against it if not."""
    return time_phase(window, longest, shortest) if positive == optimistic else time_phase(window, shortest, longest)


class Progression:
    """Applies one position to obligations. An unknown literal, negated or not, is true only if `optimistic`."""

    def __init__(self, facts: Facts, optimistic: bool, new_clock: int, sent_in_order: bool, factors: bool) -> None:
        self._factors = factors
        self._facts, self._optimistic, self._new_clock = facts, optimistic, new_clock
        self._sent_in_order = sent_in_order
        self._known: dict[_Signed, Options] = {}

    def of(self, options: Options) -> Options:
        return self._any([self._all([self._of_obligation(obligation) for obligation in option]) for option in options])

    def _of_obligation(self, obligation: Obligation | Choice) -> Options:
        if isinstance(obligation, Choice):
            return self.of(obligation.options)
        if obligation.clock == NO_CLOCK:
            return self._of_formula((obligation.formula, obligation.positive))
        left, right = (self._of_formula((operand, obligation.positive)) for operand in obligation.formula.operands)
        return self._until(obligation, left, right, then=obligation)

    def _of_formula(self, signed: _Signed) -> Options:
        return fold(signed, _judged_now, self._combine, self._known)

    def _combine(self, signed: _Signed, below: list[Options]) -> Options:
        node, positive = signed
        match node:
            case ltl.Constant():
                return MET if node.value == positive else BROKEN
            case ltl.Atom() if node.name in self._facts.unknown:
                return MET if self._optimistic else BROKEN
            case ltl.Atom():
                return MET if (node.name in self._facts.atoms) == positive else BROKEN
            case ltl.Not():
                return below[0]
            case ltl.Next():  # !X f  =  WX !f
                return _only(Obligation(node.operand, positive, strong=positive))
            case ltl.Until() if node.bounds == UNBOUNDED:
                obligation = Obligation(node, positive, strong=positive)
                return self._until(obligation, below[0], below[1], then=obligation)
            case ltl.Until():
                steps, seconds = node.bounds
                time = biased_phase(seconds, self._facts.shortest, self._facts.longest, positive, self._optimistic)
                obligation = Obligation(node, positive, positive, self._new_clock, step_phase(steps, 0), time)
                return self._until(obligation, below[0], below[1], then=obligation._replace(steps=step_phase(steps, 1)))
        return self._all(below) if isinstance(node, ltl.And) == positive else self._any(below)

    def _until(self, obligation: Obligation, left: Options, right: Options, then: Obligation) -> Options:
        # f U g  =  g | (f & X(f U g)), and its dual under negation
        either, both = (self._any, self._all) if obligation.positive else (self._all, self._any)
        ways = []
        if obligation.steps != Phase.EARLY and obligation.time == Phase.OPEN:
            ways.append(right)
        if obligation.steps != Phase.LAST and obligation.time != Phase.OVER:
            ways.append(both([left, _only(then)]))
        return either(ways)

    def _any(self, parts: Sequence[Options]) -> Options:
        return _needed({option for part in parts for option in part}, lambda kept, other: self._entails(other, kept))

    def _all(self, parts: Sequence[Options]) -> Options:
        whole, parts = MET, [part for part in parts if part != MET]
        if len(parts) == 1 or BROKEN in parts:
            return min(parts, key=len)
        for part in map(_as_one, parts) if self._factors else parts:
            whole = self._any([frozenset(_needed(one | two, self._implies) for one in whole for two in part)])
        return whole

    def _entails(self, option: Option, other: Option) -> bool:
        return all(goal in option or any(self._implies(obligation, goal) for obligation in option) for goal in other)

    def _implies(self, obligation: Obligation | Choice, other: Obligation | Choice) -> bool:
        """Return whether one run of a bounded `U` implies another, as when its remaining window lies inside the other's."""
        if isinstance(obligation, Choice) or isinstance(other, Choice):
            return False
        if NO_CLOCK in (obligation.clock, other.clock) or obligation[:2] != other[:2]:
            return False
        steps, seconds = bounds_of(obligation.formula)
        if seconds != ANY and not self._sent_in_order:
            return False
        inner, outer = (obligation, other) if obligation.positive else (other, obligation)
        if inner.clock < outer.clock:
            return Phase.EARLY not in (outer.steps, outer.time)
        return steps.high == seconds.high == math.inf


def _judged_now(signed: _Signed) -> list[_Signed]:
    node, positive = signed
    if isinstance(node, ltl.Next):
        return []
    return [(operand, positive != isinstance(node, ltl.Not)) for operand in node.operands]


def atoms_judged_next(options: Options) -> list[ltl.Atom]:
    reached: dict[_Signed, None] = {}
    for obligation in obligations_in(options):
        fold((obligation.formula, True), _judged_now, lambda _node, _below: None, reached)
    return list({node for node, _ in reached if isinstance(node, ltl.Atom)})


def obligations_in(options: Iterable[Option]) -> Iterator[Obligation]:
    for item in (item for option in options for item in option):
        yield from obligations_in(item.options) if isinstance(item, Choice) else (item,)


def holds_at_the_end(options: Options) -> bool:
    return any(
        all(holds_at_the_end(item.options) if isinstance(item, Choice) else not item.strong for item in option)
        for option in options
    )


def substitute(options: Options, changes: Mapping[Obligation, Obligation]) -> Options:
    def changed(item: Obligation | Choice) -> Obligation | Choice:
        return (
            item._replace(options=substitute(item.options, changes))
            if isinstance(item, Choice)
            else changes.get(item, item)
        )

    return frozenset(frozenset(map(changed, option)) for option in options)


def _as_one(options: Options) -> Options:
    depth = max((item.depth for option in options for item in option if isinstance(item, Choice)), default=0)
    return options if len(options) == 1 or depth >= MAX_CHOICE_DEPTH else _only(Choice(options, depth + 1))


def _only(obligation: Obligation | Choice) -> Options:
    return frozenset({frozenset({obligation})})


def _needed(items: Iterable[Item], covers: Callable[[Item, Item], bool]) -> frozenset[Item]:
    """Drop the items that another covers. Of two that cover each other, one stays."""
    kept: list[Item] = []
    for item in items:
        if not any(covers(other, item) for other in kept):
            kept = [other for other in kept if not covers(item, other)]
            kept.append(item)
    return frozenset(kept)
