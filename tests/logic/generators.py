"""Random formulas and traces, and the definition of the logic written out directly."""

import math

from hypothesis import strategies as st

from gherkin2ltl.logic import formula as ltl

ATOMS = ["p", "q", "r"]


def intervals(ends):
    pairs = st.tuples(st.sampled_from(ends), st.sampled_from([*ends, math.inf]))
    return st.just(ltl.ANY) | pairs.map(lambda pair: ltl.Interval(*sorted(pair)))


def formulas(timed=True, leaves=None):
    seconds = intervals([0, 0.25, 0.5, 1, 2.5]) if timed else st.just(ltl.ANY)
    bounds = st.builds(ltl.Bounds, intervals([0, 1, 2, 3, 5]), seconds)
    leaves = st.sampled_from([*map(ltl.Atom, ATOMS * 3), ltl.TRUE, ltl.FALSE]) if leaves is None else leaves

    def larger(smaller):
        return st.one_of(
            *(st.builds(kind, smaller) for kind in (ltl.Not, ltl.Next, ltl.WeakNext)),
            *(st.builds(kind, smaller, bounds) for kind in (ltl.Eventually, ltl.Always)),
            *(st.builds(kind, smaller, smaller) for kind in (ltl.And, ltl.Or, ltl.Implies)),
            *(st.builds(kind, smaller, smaller, bounds) for kind in (ltl.Until, ltl.Release)),
        )

    return st.recursive(leaves, larger, max_leaves=7)


def random_trace(rng, length):
    """Positions as (atoms, time, sent)."""
    time, trace = 0.0, []
    for _ in range(length):
        time += rng.choice([0, 0.25, 0.25, 0.5, 1])
        trace.append(({atom for atom in ATOMS if rng.random() < 0.6}, time, time - rng.choice([0, 0, 0, 0.25, 1])))
    return trace


def holds(formula, trace, i=0):
    match formula:
        case ltl.Constant():
            return formula.value
        case ltl.Atom():
            return formula.name in trace[i][0]
        case ltl.Not():
            return not holds(formula.operand, trace, i)
        case ltl.And():
            return holds(formula.left, trace, i) and holds(formula.right, trace, i)
        case ltl.Or():
            return holds(formula.left, trace, i) or holds(formula.right, trace, i)
        case ltl.Implies():
            return not holds(formula.left, trace, i) or holds(formula.right, trace, i)
        case ltl.Next():
            return i + 1 < len(trace) and holds(formula.operand, trace, i + 1)
        case ltl.WeakNext():
            return i + 1 == len(trace) or holds(formula.operand, trace, i + 1)
    (a, b), (c, d) = formula.bounds
    window = [j for j in range(i, len(trace)) if a <= j - i <= b and c <= trace[j][1] - trace[i][2] <= d]
    match formula:
        case ltl.Eventually():
            return any(holds(formula.operand, trace, j) for j in window)
        case ltl.Always():
            return all(holds(formula.operand, trace, j) for j in window)
        case ltl.Until():
            return any(
                holds(formula.right, trace, j) and all(holds(formula.left, trace, k) for k in range(i, j))
                for j in window
            )
    return all(
        holds(formula.right, trace, j) or any(holds(formula.left, trace, k) for k in range(i, j)) for j in window
    )
