"""Finds values that meet a form's constraints and stay near the plausible ones. z3 is asked only when those fail."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, islice
from typing import Any, NamedTuple

from gherkin2ltl.language.lexicon.numbers import COMPARISONS
from gherkin2ltl_runner.search.forms.constraints import CLASSES, Constraint

SOLVER_MILLISECONDS = 2000
MAX_LENGTH = 5000
_CLASSES = CLASSES | {"space": " "}
_SAMPLES = {"upper": "QWXZ", "lower": "qwxz", "digit": "7391", "symbol": "!#@$", "letter": "qwxz", "space": " "}


class Contradiction(NamedTuple):
    field: str
    sources: tuple[str, ...]


class Quantity(NamedTuple):
    """Read a number, or a date as a count of days."""

    near: Decimal
    is_date: bool
    constraints: Sequence[Constraint]
    fixed: bool = False


def _limit(constraint: Constraint) -> Decimal:
    if constraint.about == "date":
        return Decimal(datetime.date.fromisoformat(constraint.value).toordinal())
    return Decimal(constraint.value)


def _conditions(
    name: str, quantities: Mapping[str, Quantity], values: Mapping[str, Any], number: Any
) -> Iterable[tuple[Constraint, Any]]:
    """Pair each constraint with its condition, over plain numbers or z3's terms alike."""
    quantity = quantities[name]
    for each in quantity.constraints:
        if each.about == ("date" if quantity.is_date else "amount"):
            yield each, COMPARISONS[each.operator](values[name], number(_limit(each)))
        elif each.about == "field" and each.value in quantities:
            yield each, COMPARISONS[each.operator](values[name], values[each.value])


def solve_quantities(quantities: Mapping[str, Quantity]) -> dict[str, Decimal] | Contradiction:
    near = {name: quantity.near for name, quantity in quantities.items()}
    steps = [(name, c) for name, quantity in quantities.items() for c in quantity.constraints if c.about == "multiple"]
    holds = all(met for name in quantities for _, met in _conditions(name, quantities, near, Decimal))
    if holds and all((near[name] - Decimal(step.operator)) % Decimal(step.value) == 0 for name, step in steps):
        return near
    for unit in (Decimal(1), Decimal("0.01")):  # whole numbers read better
        solution = _solve_in_units(quantities, steps, unit)
        if not isinstance(solution, Contradiction):
            break
    return solution


def _solve_in_units(
    quantities: Mapping[str, Quantity], steps: list[tuple[str, Constraint]], unit: Decimal
) -> dict[str, Decimal] | Contradiction:
    import z3

    context = z3.Context()
    solver = z3.Optimize(ctx=context)
    solver.set(timeout=SOLVER_MILLISECONDS)

    def number(value: Decimal) -> Any:
        return z3.RealVal(str(Fraction(value)), context)

    counts = {name: z3.Int(f"count {index}", context) for index, name in enumerate(quantities)}
    units = {name: Decimal(1) if quantity.is_date else unit for name, quantity in quantities.items()}
    values = {name: z3.ToReal(count) * number(units[name]) for name, count in counts.items()}
    conditions = [(name, *each) for name in quantities for each in _conditions(name, quantities, values, number)]
    for index, (name, step) in enumerate(steps):
        multiple = z3.ToReal(z3.Int(f"multiple {index}", context)) * number(Decimal(step.value))
        conditions.append((name, step, values[name] == number(Decimal(step.operator)) + multiple))
    for index, (_, _, condition) in enumerate(conditions):
        solver.assert_and_track(condition, z3.Bool(str(index), context))
    for name, quantity in quantities.items():
        if quantity.fixed:
            solver.add(values[name] == number(quantity.near))
    solver.minimize(z3.Sum([z3.Abs(values[name] - number(each.near)) for name, each in quantities.items()]))
    answer = solver.check()
    if answer == z3.unsat:
        core = [conditions[index] for index in sorted(int(str(each)) for each in solver.unsat_core())] or conditions
        return Contradiction(core[0][0], tuple(dict.fromkeys(constraint.source for _, constraint, _ in core)))
    if answer != z3.sat:
        return {name: quantity.near for name, quantity in quantities.items()}
    return {
        name: solver.model().eval(count, model_completion=True).as_long() * units[name]
        for name, count in counts.items()
    }


def as_regex(constraint: Constraint) -> str | None:
    """List the patterns that a whole text must match."""
    value = constraint.value
    match constraint.about:
        case "has":
            return f"(.*[{_CLASSES[constraint.operator]}]){{{int(Decimal(value))}}}.*"
        case "only":
            return f"[{value}]*"
        case "lacks":
            return f"[^{value}]*"
        case "starts":
            return re.escape(value) + ".*"
        case "ends":
            return ".*" + re.escape(value)
    return value if constraint.about == "pattern" and _compiles(value) else None


def _compiles(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except re.error:
        return False  # JavaScript's syntax is not all Python's
    return True


def meets(text: str, constraints: Iterable[Constraint]) -> bool:
    return all(
        COMPARISONS[each.operator](len(text), Decimal(each.value))
        if each.about == "length"
        else (regex := as_regex(each)) is None or re.fullmatch(regex, text) is not None
        for each in constraints
    )


def solve_text(name: str, near: str, constraints: Sequence[Constraint]) -> str | Contradiction:
    examples = [_from_example(each.value) for each in constraints if each.about == "example"]
    for candidate in (*examples, near, _repaired(near, constraints)):
        if meets(candidate, constraints):
            return candidate
    from gherkin2ltl_runner.search.forms.strings import solve_string  # imports z3

    solution = solve_string(constraints)
    return Contradiction(name, solution) if isinstance(solution, tuple) else solution or near


def _from_example(example: str) -> str:
    """Make a value from an example. "AA-####" and "XXX-999" are layouts; "AB-1234" serves as it is."""
    example = re.sub(r"@.*", "@example.com", example)
    if re.fullmatch(r"[X\W]+", example) and "#" not in example:
        return example.replace("X", "7")
    return re.sub(r"#|(?<![A-MO-Za-z])N+(?![A-Za-z])", lambda run: "7" * len(run[0]), example)


def _repaired(text: str, constraints: Sequence[Constraint]) -> str:
    """Mend the plausible value in the least way that usually does: filter it, add to it, pad it or cut it."""
    by_kind = {
        about: [c for c in constraints if c.about == about] for about in ("only", "lacks", "has", "starts", "ends")
    }
    filters = [*by_kind["only"], *by_kind["lacks"]]

    def permitted(chars: str) -> str:
        variants = ([each for each in (char, char.lower(), char.upper()) if meets(each, filters)] for char in chars)
        return "".join(found[0] for found in variants if found)

    start, end = ("".join(each.value for each in by_kind[about][:1]) for about in ("starts", "ends"))
    if "@" in text and not filters:
        text, domain = text.partition("@")[0], "@" + text.partition("@")[2]
        end = end if "@" in end else domain
    wanted = (islice(cycle(_SAMPLES[c.operator]), int(Decimal(c.value))) for c in by_kind["has"])
    end = "".join(" a" if char == " " else char for chars in wanted for char in chars) + end
    body = permitted(text) or permitted("Sample2468")
    lengths = [each for each in constraints if each.about == "length"]
    sizes = sorted(range(len(start + end), MAX_LENGTH), key=lambda size: abs(size - len(start + body + end)))
    size = next((size for size in sizes if meets("x" * size, lengths)), len(start + body + end))
    return start + re.sub(r" $", "a", "".join(islice(cycle(body), size - len(start + end)))) + end
