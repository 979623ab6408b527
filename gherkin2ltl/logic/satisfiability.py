"""Decides whether any trace up to some length satisfies formulas, by bounded model checking with z3."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import Any

import z3

from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import Atom, Formula, atoms_of, bounds_of, fold, operands_of, to_core

SOLVER_MILLISECONDS = 5000
Axioms = Callable[[Mapping[Atom, Any], str], Iterable[Any]]  # over the atoms at one position, given a name for it


def enough_positions(formula: Formula) -> int:
    """Estimate a length that gives each temporal operator room to be met. It is a rule of thumb, so results state it."""

    def room(node: Formula, below: list[int]) -> int:
        is_temporal = isinstance(node, ltl.Next | ltl.WeakNext | ltl.BoundedUnary | ltl.BoundedBinary)
        return sum(below) + (max(int(bounds_of(node).steps.low), 1) if is_temporal else 0)

    return fold(formula, operands_of, room) + 1


def clashing(formulas: Sequence[Formula], length: int, axioms: Axioms) -> list[int] | None:
    """Find the indexes of a smallest set of formulas that no trace of at most `length` positions satisfies together.

    None if there is such a trace, or if z3 cannot tell in time.
    """
    solver = z3.Solver()
    solver.set(timeout=SOLVER_MILLISECONDS, **{"core.minimize": True})
    trace = _Trace(length, dict.fromkeys(atom for formula in formulas for atom in atoms_of(formula)))
    solver.add(trace.well_formed())
    for position in range(length):
        solver.add(*axioms({atom: values[position] for atom, values in trace.atoms.items()}, str(position)))
    for index, formula in enumerate(formulas):
        solver.assert_and_track(fold(to_core(formula), operands_of, trace.encode)[0], str(index))
    return sorted(int(str(each)) for each in solver.unsat_core()) if solver.check() == z3.unsat else None


class _Trace:
    def __init__(self, length: int, atoms: Iterable[Atom]) -> None:
        self._positions = range(length)
        self._exists = [z3.Bool(f"exists {i}") for i in self._positions]
        self._time, self._sent = ([z3.Real(f"{name} {i}") for i in self._positions] for name in ("time", "sent"))
        self.atoms = {atom: [z3.Bool(f"atom {n} {i}") for i in self._positions] for n, atom in enumerate(atoms)}

    def well_formed(self) -> list[Any]:
        later = self._positions[1:]
        return [
            self._exists[0],
            *(z3.Implies(self._exists[i], self._exists[i - 1]) for i in later),
            *(self._time[i - 1] <= self._sent[i] for i in later),
            *(self._sent[i] <= self._time[i] for i in self._positions),
        ]

    def encode(self, node: Formula, below: list[list[Any]]) -> list[Any]:
        """Encode the node's value at each position."""
        match node:
            case Atom():
                return self.atoms[node]
            case ltl.Constant():
                return [z3.BoolVal(node.value) for _ in self._positions]
            case ltl.Not():
                return list(map(z3.Not, below[0]))
            case ltl.Next():
                return [*map(z3.And, self._exists[1:], below[0][1:]), z3.BoolVal(False)]
            case ltl.Until():
                return [self._until(node.bounds, below[0], below[1], start) for start in self._positions]
        return list(map(z3.And if isinstance(node, ltl.And) else z3.Or, below[0], below[1]))

    def _until(self, bounds: ltl.Bounds, left: list[Any], right: list[Any], start: int) -> Any:
        (first, last), (low, high) = bounds
        holds = z3.BoolVal(False)
        for end in reversed(self._positions[start : None if last == inf else start + int(last) + 1]):
            elapsed = self._time[end] - self._sent[start]
            in_time = [elapsed >= z3.RealVal(str(Fraction(str(low))))] if low else []
            in_time += [elapsed <= z3.RealVal(str(Fraction(str(high))))] if high != inf else []
            holds = z3.And(left[end], holds)
            if end - start >= first:
                holds = z3.Or(z3.And(self._exists[end], right[end], *in_time), holds)
        return holds
