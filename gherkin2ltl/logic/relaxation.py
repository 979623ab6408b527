"""Takes the time bounds out of a formula, for a search that cannot foresee time."""

from dataclasses import replace

from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import ANY, FALSE, Bounds, Formula, fold, to_core

_Signed = tuple[Formula, bool]


def relax(formula: Formula) -> Formula:
    """Return a formula with no time bounds, which every trace that satisfies the given one satisfies too."""
    return fold((to_core(formula), True), _operands, _relaxed)


def _operands(signed: _Signed) -> list[_Signed]:
    node, positive = signed
    return [(operand, positive != isinstance(node, ltl.Not)) for operand in node.operands]


def _relaxed(signed: _Signed, below: list[Formula]) -> Formula:
    node, positive = signed
    if isinstance(node, ltl.Until) and node.bounds.seconds != ANY:
        # false -> f U[c,d] g -> f U g. Under a negation, the stronger one weakens the whole.
        return ltl.Until(below[0], below[1], Bounds(node.bounds.steps)) if positive else FALSE
    if isinstance(node, ltl.Binary):
        return replace(node, left=below[0], right=below[1])
    return replace(node, operand=below[0]) if isinstance(node, ltl.Unary) else node
