"""Prints a formula: in our own syntax, Spot's or LaTeX, or as a Graphviz tree."""

import json
import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import cast

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import ANY, UNBOUNDED, Bounds, Formula, bounds_of, fold, operands_of

MAX_SPOT_STEPS = 1000  # Spot has no bounded U, so a bound is unrolled for it

_TIGHTEST = 4
_BINDING: Mapping[type, int] = {ltl.Implies: 0, ltl.Or: 1, ltl.And: 2, ltl.Until: 3, ltl.Release: 3}
_SYMBOLS: Mapping[type, tuple[str, str]] = {
    ltl.Not: ("!", r"\lnot"),
    ltl.Next: ("X", r"\mathsf{X}"),
    ltl.WeakNext: ("WX", r"\mathsf{WX}"),
    ltl.Eventually: ("F", r"\mathsf{F}"),
    ltl.Always: ("G", r"\mathsf{G}"),
    ltl.Until: ("U", r"\mathsf{U}"),
    ltl.Release: ("R", r"\mathsf{R}"),
    ltl.And: ("&", r"\land"),
    ltl.Or: ("|", r"\lor"),
    ltl.Implies: ("->", r"\rightarrow"),
}
_LATEX_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def to_text(formula: Formula) -> str:
    return _layout(formula, _text_symbol, _text_operator, gap="")


def to_latex(formula: Formula) -> str:
    """Write a formula for LaTeX's maths mode."""
    return _layout(formula, _latex_leaf, _latex_operator, gap=r"\,")


def _layout(formula: Formula, leaf: Callable[[Formula], str], operator: Callable[[type, Bounds], str], gap: str) -> str:
    pieces: list[str] = []
    stack = [(formula, 0, "", 0)]  # a node, how tightly it must bind, the text before it, and the brackets after it
    while stack:
        node, tightness, before, closing = stack.pop()
        if isinstance(node, ltl.Binary):
            if (binding := _BINDING[type(node)]) < tightness:
                before, closing = before + "(", closing + 1
            between = f" {gap}{operator(type(node), getattr(node, 'bounds', UNBOUNDED))}{gap} "
            stack += (node.right, binding, between, closing), (node.left, binding + 1, before, 0)
        elif isinstance(node, ltl.Unary):
            space = gap or ("" if isinstance(node, ltl.Not) or isinstance(node.operand, ltl.Binary) else " ")
            before += operator(type(node), getattr(node, "bounds", UNBOUNDED)) + space
            stack.append((node.operand, _TIGHTEST, before, closing))
        else:
            pieces += before, leaf(node), ")" * closing
    return "".join(pieces)


def _number(value: float) -> str:
    return str(int(value)) if math.isfinite(value) and value == int(value) else repr(value)


def _duration(seconds: float) -> str:
    milliseconds = round(seconds * 1000) if seconds < 1 else 0
    if milliseconds and milliseconds / 1000 == seconds:
        return f"{milliseconds}ms"
    return _number(seconds) + ("s" if 0 < seconds < math.inf else "")


def bounds_text(bounds: Bounds) -> str:
    steps, seconds = bounds
    text = "" if steps == ANY else "{" + ",".join(map(_number, dict.fromkeys(steps))) + "}"
    return text if seconds == ANY else f"{text}[{_duration(seconds.low)},{_duration(seconds.high)}]"


def _text_symbol(node: Formula) -> str:
    if isinstance(node, ltl.Atom):
        return node.name
    if isinstance(node, ltl.Constant):
        return str(node.value).lower()
    return _text_operator(cast(type, type(node)), bounds_of(node))


@lru_cache(maxsize=1000)
def _text_operator(kind: type, bounds: Bounds) -> str:
    return _SYMBOLS[kind][0] + bounds_text(bounds)


def _latex_leaf(node: Formula) -> str:
    return rf"\texttt{{{_text_symbol(node).translate(_LATEX_ESCAPES)}}}"


def _latex_operator(kind: type, bounds: Bounds) -> str:
    text = bounds_text(bounds).translate(_LATEX_ESCAPES).replace("inf", r"\infty")
    return _SYMBOLS[kind][1] + (rf"_{{\mathrm{{{text}}}}}" if text else "")


def to_spot(formula: Formula) -> str:
    """Write a formula for Spot's finite traces, where a plain `X` is weak. An atom stands for each time window."""

    def spell(node: Formula, below: list[str]) -> str:
        match node:
            case ltl.Atom():
                return json.dumps(node.name.replace('"', "'"), ensure_ascii=False)
            case ltl.Next():
                return f"X[!]({below[0]})"
            case ltl.Not():
                return f"!({below[0]})"
            case ltl.Until():
                return _spot_until(below[0], below[1], node.bounds)
            case ltl.Binary():
                return f"({below[0]} {_text_symbol(node)} {below[1]})"
        return _text_symbol(node)

    return fold(ltl.to_core(formula), operands_of, spell)


def _spot_until(left: str, right: str, bounds: Bounds) -> str:
    low, high = bounds.steps
    if bounds.seconds != ANY:
        right = f'("in {bounds_text(Bounds(seconds=bounds.seconds))}" & {right})'
    if (low if high == math.inf else high) > MAX_SPOT_STEPS:
        raise UsageError(f"a bound of more than {MAX_SPOT_STEPS} steps is too large for Spot")
    # f U{a,b} g  =  f & X(f U{a-1,b-1} g)   and   f U{0,b} g  =  g | (f & X(f U{0,b-1} g))
    if high == math.inf:
        text = f"F({right})" if left == "true" else f"({left} U {right})"
    else:
        text = f"({right} | ({left} & X[!](" * int(high - low) + right + ")))" * int(high - low)
    return f"({left} & X[!](" * int(low) + text + "))" * int(low)


def to_dot(formula: Formula, title: str) -> str:
    lines = [f"digraph {{\n  label={json.dumps(title, ensure_ascii=False)}; labelloc=t; ordering=out;"]
    queue = [formula]
    for number, node in enumerate(queue):
        label = json.dumps(_text_symbol(node), ensure_ascii=False)
        lines.append(f"  n{number} [label={label}, shape={'ellipse' if node.operands else 'box'}];")
        for operand in node.operands:
            lines.append(f"  n{number} -> n{len(queue)};")
            queue.append(operand)
    return "\n".join([*lines, "}"])
