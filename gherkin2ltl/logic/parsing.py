"""Parses a formula's text."""

import json
from decimal import Decimal
from functools import cache

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import Bounds, Clause, Formula, Interval

_UNITS = {"ms": Decimal("0.001"), "min": Decimal(60), "s": Decimal(1), "": Decimal(1)}
_OPERATORS = frozenset({"X", "WX", "F", "G", "U", "R"})


class FormulaError(UsageError, ValueError):
    """Reports a formula that does not parse. `line` and `column` count from 1, within its text."""

    def __init__(self, reason: str, line: int, column: int) -> None:
        super().__init__(f"{reason} (line {line}, column {column} of the formula)")
        self.reason, self.line, self.column = reason, line, column


def parse_formula(text: str) -> Formula:
    try:
        formula = _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            lines = text.rstrip().split("\n")
            raise FormulaError("the formula ends too soon", len(lines), len(lines[-1]) + 1) from None
        found = text[error.pos_in_stream :].split()[0][:20]
        raise FormulaError(f"did not expect {found!r} here", error.line, error.column) from None
    assert isinstance(formula, Formula)
    return formula


def _error_at(token: Token, reason: str) -> FormulaError:
    return FormulaError(reason, token.line or 1, token.column or 1)


def _amount(text: str) -> float:
    unit = next(unit for unit in _UNITS if text.endswith(unit))
    return float(Decimal(repr(float(text.removesuffix(unit)))) * _UNITS[unit])


def _interval(token: Token | None) -> Interval:
    if token is None:
        return ltl.ANY
    ends = [_amount(end.strip()) for end in token[1:-1].split(",")]
    if ends[0] > ends[-1] or ends[0] == float("inf"):
        raise _error_at(token, f"the bound {token} is empty: it starts after it ends")
    return Interval(ends[0], ends[-1])


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    implies = ltl.Implies
    either = ltl.Or
    both = ltl.And
    negation = ltl.Not
    next = ltl.Next
    weak_next = ltl.WeakNext

    def until(self, left: Formula, bounds: Bounds, right: Formula) -> Formula:
        return ltl.Until(left, right, bounds)

    def release(self, left: Formula, bounds: Bounds, right: Formula) -> Formula:
        return ltl.Release(left, right, bounds)

    def eventually(self, bounds: Bounds, operand: Formula) -> Formula:
        return ltl.Eventually(operand, bounds)

    def always(self, bounds: Bounds, operand: Formula) -> Formula:
        return ltl.Always(operand, bounds)

    def true(self) -> Formula:
        return ltl.TRUE

    def false(self) -> Formula:
        return ltl.FALSE

    def name(self, name: Token) -> Formula:
        if name in _OPERATORS:
            raise _error_at(name, f"{name} needs a formula on each side")
        return ltl.Atom(str(name))

    def bracketed(self, *clauses: Clause) -> Formula:
        return ltl.Atom.of(*clauses)

    def clause(self, key: Token, operator: Token, value: Token) -> Clause:
        quoted = value.type == "STRING"
        return Clause(str(key), str(operator), json.loads(value, strict=False) if quoted else str(value), quoted)

    def bounds(self, steps: Token | None, seconds: Token | None) -> Bounds:
        return Bounds(_interval(steps), _interval(seconds))


@cache
def _parser() -> Lark:
    return Lark.open("formula.lark", rel_to=__file__, parser="lalr", transformer=_Builder())
