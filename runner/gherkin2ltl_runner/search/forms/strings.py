"""Finds a text that matches regular expressions and lengths, with z3's theory of strings."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import z3

from gherkin2ltl.language.lexicon.numbers import COMPARISONS
from gherkin2ltl_runner.search.forms.constraints import Constraint
from gherkin2ltl_runner.search.forms.solver import SOLVER_MILLISECONDS, as_regex

_PARSER: Any = re._parser  # Python has no public parser for its regular expressions
_CATEGORIES = {"DIGIT": ["09"], "WORD": ["az", "AZ", "09", "__"], "SPACE": ["  "]}


def solve_string(constraints: Sequence[Constraint]) -> str | tuple[str, ...] | None:
    """Return a solution, or the sources of the constraints that clash, or None if time runs out."""
    context = z3.Context()
    text, regexes = z3.String("text", context), _Regexes(context)
    solver = z3.Solver(ctx=context)
    solver.set(timeout=SOLVER_MILLISECONDS, **{"core.minimize": True})
    solver.add(z3.InRe(text, z3.Plus(regexes.printable)))
    for index, each in enumerate(constraints):
        if each.about == "length":
            solver.assert_and_track(COMPARISONS[each.operator](z3.Length(text), int(Decimal(each.value))), str(index))
        elif regex := as_regex(each):
            solver.assert_and_track(z3.InRe(text, regexes.sequence(list(_PARSER.parse(regex)))), str(index))
    answer = solver.check()
    if answer == z3.unsat:
        return tuple(
            dict.fromkeys(constraints[index].source for index in sorted(int(str(c)) for c in solver.unsat_core()))
        )
    if answer != z3.sat:
        return None
    any_solution = solver.model()[text]
    solver.add(z3.InRe(text, z3.Plus(regexes.ranges(["az", "AZ", "09", "--", "!!", "..", "@@"]))))  # reads better
    return str((solver.model()[text] if solver.check() == z3.sat else any_solution).as_string())


class _Regexes:
    def __init__(self, context: Any) -> None:
        self._context = context
        self.printable = self.ranges([" ~"])
        self._anything = z3.Star(self.printable)

    def ranges(self, pairs: Sequence[str]) -> Any:
        return z3.Union([z3.Range(*(z3.StringVal(end, self._context) for end in pair)) for pair in pairs])

    def sequence(self, items: list[tuple[Any, Any]]) -> Any:
        whole = z3.Re("", self._context)
        for operation, argument in reversed(items):
            if str(operation) in ("ASSERT", "ASSERT_NOT") and argument[0] > 0:  # a look-ahead narrows all that follows
                ahead = z3.Concat(self.sequence(list(argument[1])), self._anything)
                whole = z3.Intersect(whole, ahead if str(operation) == "ASSERT" else z3.Complement(ahead))
            else:
                whole = z3.Concat(self._item(str(operation), argument), whole)
        return whole

    def _item(self, operation: str, argument: Any) -> Any:
        match operation:
            case "LITERAL":
                return self.ranges([chr(argument) * 2])
            case "RANGE":
                return self.ranges([chr(argument[0]) + chr(argument[1])])
            case "NOT_LITERAL":
                return self._except(self._item("LITERAL", argument))
            case "ANY":
                return self.printable
            case "CATEGORY":
                chars = self.ranges(_CATEGORIES[str(argument).rpartition("_")[2]])
                return self._except(chars) if "NOT" in str(argument) else chars
            case "IN":
                chars = z3.Union([self._item(str(kind), value) for kind, value in argument if str(kind) != "NEGATE"])
                return self._except(chars) if str(argument[0][0]) == "NEGATE" else chars
            case "BRANCH":
                return z3.Union([self.sequence(list(branch)) for branch in argument[1]])
            case "SUBPATTERN":
                return self.sequence(list(argument[3]))
            case "MAX_REPEAT" | "MIN_REPEAT":
                low, high, repeated = argument[0], argument[1], self.sequence(list(argument[2]))
                if high != _PARSER.MAXREPEAT:
                    return z3.Loop(repeated, low, high) if high else z3.Re("", self._context)
                return z3.Concat(z3.Loop(repeated, low, low), z3.Star(repeated)) if low else z3.Star(repeated)
        return z3.Re("", self._context)  # anchors, and what has no counterpart in z3

    def _except(self, chars: Any) -> Any:
        return z3.Intersect(self.printable, z3.Complement(chars))
