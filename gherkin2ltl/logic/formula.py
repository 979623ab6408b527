"""Defines formulas, which are immutable.

A long scenario nests thousands deep, so nothing here recurses: walks go through `fold`.
"""

import json
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar, dataclass_transform

_quoted = json.JSONEncoder(ensure_ascii=False).encode
Node = TypeVar("Node", bound=Hashable)
Result = TypeVar("Result")


def fold(
    root: Node,
    children: Callable[[Node], Sequence[Node]],
    combine: Callable[[Node, list[Result]], Result],
    known: dict[Node, Result] | None = None,
) -> Result:
    """Compute a value for each node from those of its children, leaves first."""
    results = {} if known is None else known
    stack: list[tuple[Node, Sequence[Node] | None]] = [(root, None)]
    while stack:
        node, below = stack.pop()
        if below is not None:
            results[node] = combine(node, [results[child] for child in below])
        elif node not in results:
            below = children(node)
            stack.append((node, below))
            stack.extend((child, None) for child in reversed(below))
    return results[root]


class Interval(NamedTuple):
    """Holds a range that is closed at both ends."""

    low: float = 0
    high: float = math.inf


ANY = Interval()


class Bounds(NamedTuple):
    steps: Interval = ANY
    seconds: Interval = ANY


UNBOUNDED = Bounds()


class Formula:
    """Compares by structure. `str` gives the text that `parse_formula` reads."""

    _hash: int | None = None  # worked out when first asked for, since a formula that is only printed needs none

    @property
    def operands(self) -> tuple["Formula", ...]:
        return ()

    @property
    def _own(self) -> Hashable:
        """Return what tells this node from another of its class with the same operands."""
        return None

    def __hash__(self) -> int:
        stack = [self]
        while self._hash is None:
            node, operands = stack[-1], stack[-1].operands
            if unhashed := [each for each in operands if each._hash is None]:
                stack += unhashed
            else:
                stack.pop()._hash = hash((type(node), node._own, operands))
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula):
            return NotImplemented
        pairs = [(self, other)]
        while pairs:
            one, two = pairs.pop()
            if one is not two:
                if hash(one) != hash(two) or type(one) is not type(two) or one._own != two._own:
                    return False
                pairs.extend(zip(one.operands, two.operands, strict=True))
        return True

    def __str__(self) -> str:
        from gherkin2ltl.logic.printing import to_text  # printing imports this module

        return to_text(self)

    def __repr__(self) -> str:
        return f"parse_formula({str(self)!r})"


@dataclass_transform(frozen_default=True, eq_default=False)
def _node(cls: type[Result]) -> type[Result]:
    """Make a dataclass of a node. As with `immutable`, only the type checker guards the fields."""
    return dataclass(eq=False, repr=False)(cls)


@_node
class Constant(Formula):
    value: bool

    @property
    def _own(self) -> Hashable:
        return self.value


TRUE = Constant(True)
FALSE = Constant(False)


class Clause(NamedTuple):
    """Holds one comparison in a bracketed atom, such as `text ~ "Saved"`."""

    key: str
    operator: str
    value: str
    quoted: bool = True

    def __str__(self) -> str:
        return f"{self.key} {self.operator} {_quoted(self.value) if self.quoted else self.value}"


@_node
class Atom(Formula):
    """Is true at a position whose set of atoms holds `name`. The logic does not read the clauses."""

    name: str
    clauses: tuple[Clause, ...] = ()

    @classmethod
    def of(cls, *clauses: Clause) -> "Atom":
        return cls(f"[{', '.join(map(str, clauses))}]", clauses)

    @property
    def _own(self) -> Hashable:
        return self.name


@_node
class Unary(Formula):
    operand: Formula

    @property
    def operands(self) -> tuple[Formula, ...]:
        return (self.operand,)


@_node
class Binary(Formula):
    left: Formula
    right: Formula

    @property
    def operands(self) -> tuple[Formula, ...]:
        return (self.left, self.right)


@_node
class BoundedUnary(Unary):
    bounds: Bounds = UNBOUNDED

    @property
    def _own(self) -> Hashable:
        return self.bounds


@_node
class BoundedBinary(Binary):
    bounds: Bounds = UNBOUNDED

    @property
    def _own(self) -> Hashable:
        return self.bounds


class Not(Unary): ...


class Next(Unary): ...


class WeakNext(Unary): ...


class Eventually(BoundedUnary): ...


class Always(BoundedUnary): ...


class And(Binary): ...


class Or(Binary): ...


class Implies(Binary): ...


class Until(BoundedBinary): ...


class Release(BoundedBinary): ...


def all_of(*formulas: Formula) -> Formula:
    """Join formulas with "and", leaving out `true`. It nests to the right, which prints with no brackets."""
    whole, stack = formulas[-1] if formulas else TRUE, list(formulas[:-1])
    while stack:
        part = stack.pop()
        if isinstance(part, And):
            stack += (part.left, part.right)
        elif part is not TRUE:
            whole = part if whole is TRUE else And(part, whole)
    return whole


def conjuncts(formula: Formula) -> list[Formula]:
    found, stack = [], [formula]
    while stack:
        node = stack.pop()
        if isinstance(node, And):
            stack += (node.right, node.left)
        else:
            found.append(node)
    return found


def operands_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.operands


def subformulas(formula: Formula) -> list[Formula]:
    """List each distinct node once, operands first, from left to right."""
    seen: dict[Formula, None] = {}
    fold(formula, operands_of, lambda _node, _below: None, seen)
    return list(seen)


def atoms_of(formula: Formula) -> list[Atom]:
    return [node for node in subformulas(formula) if isinstance(node, Atom)]


def bounds_of(formula: Formula) -> Bounds:
    return formula.bounds if isinstance(formula, BoundedUnary | BoundedBinary) else UNBOUNDED


def has_time_bounds(formula: Formula) -> bool:
    return any(bounds_of(node).seconds != ANY for node in subformulas(formula))


def time_limits(formula: Formula) -> list[float]:
    """List the finite ends, other than zero, of all time bounds, in rising order."""
    return sorted({end for node in subformulas(formula) for end in bounds_of(node).seconds if 0 < end < math.inf})


def rewrite(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """Apply `change` to every node, operands first."""

    def rebuild(node: Formula, operands: list[Formula]) -> Formula:
        if isinstance(node, Unary):
            node = replace(node, operand=operands[0])
        elif isinstance(node, Binary):
            node = replace(node, left=operands[0], right=operands[1])
        return change(node)

    return fold(formula, operands_of, rebuild)


def to_core(formula: Formula) -> Formula:
    """Rewrite a formula in terms of `!`, `&`, `|`, `X` and `U`."""

    def expand(node: Formula) -> Formula:
        match node:
            case Implies():  # f -> g  =  !f | g
                return Or(Not(node.left), node.right)
            case WeakNext():  # WX f  =  !X !f
                return Not(Next(Not(node.operand)))
            case Eventually():  # F f  =  true U f
                return Until(TRUE, node.operand, node.bounds)
            case Always():  # G f  =  !(true U !f)
                return Not(Until(TRUE, Not(node.operand), node.bounds))
            case Release():  # f R g  =  !(!f U !g)
                return Not(Until(Not(node.left), Not(node.right), node.bounds))
        return node

    return rewrite(formula, expand)
