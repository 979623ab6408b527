"""Solves one form's text fields together, with all that is known of them."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from gherkin2ltl.language.lexicon.numbers import read_number
from gherkin2ltl_runner.gui.model.screen import Widget
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.search.forms.constraints import Constraint
from gherkin2ltl_runner.search.forms.plausible import DATE_KINDS, NUMERIC_KINDS
from gherkin2ltl_runner.search.forms.solver import Contradiction, Quantity, solve_quantities, solve_text

_REPEATS = re.compile(r"confirm|repeat|again|re-?(enter|type)|verif(y|ication)\b(?! code)")


@dataclass
class Entry:
    widget: Widget
    kind: str
    value: str  # plausible, or fixed
    fixed: bool = False
    constraints: list[Constraint] = field(default_factory=list)

    def about(self, *abouts: str) -> list[Constraint]:
        return [constraint for constraint in self.constraints if constraint.about in abouts]


def solve(entries: Mapping[str, Entry], today: datetime.date) -> tuple[dict[str, str], list[Contradiction]]:
    copies = _copies(entries)
    for copy, original in copies.items():
        entries[original].constraints += [each for each in entries[copy].constraints if each.about != "field"]
    own = {name: entry for name, entry in entries.items() if name not in copies}
    quantities = {name: quantity for name, entry in own.items() if (quantity := _quantity(entry, today))}
    values, contradictions = {name: entry.value for name, entry in own.items()}, []
    solved = solve_quantities(quantities)
    if isinstance(solved, Contradiction):
        contradictions.append(solved)
    else:
        values |= {name: _written(solved[name], quantities[name], own[name]) for name in solved if not own[name].fixed}
    for name, entry in own.items():
        if name not in quantities and not entry.fixed:
            text = solve_text(name, entry.value, entry.constraints)
            if isinstance(text, Contradiction):
                contradictions.append(text)
            else:
                values[name] = text
    return values | {copy: values[original] for copy, original in copies.items()}, contradictions


def _copies(entries: Mapping[str, Entry]) -> dict[str, str]:
    """Find the fields that repeat an earlier one: "Repeat the password", and any that a message says must match."""
    copies: dict[str, str] = {}
    names = list(entries)
    for index, (name, entry) in enumerate(entries.items()):
        earlier = [other for other in names[:index] if other not in copies]
        matched = [each.value for each in entry.about("field") if each.operator == "=" and each.value in earlier]
        alike = [other for other in earlier if entries[other].kind == entry.kind] or earlier
        is_second_password = entry.kind == "password" and alike and not re.search(r"old|current", fold(alike[-1]))
        if matched or (
            alike and (_REPEATS.search(fold(name)) or (is_second_password and entries[alike[-1]].kind == "password"))
        ):
            copies[name] = matched[0] if matched else alike[-1]
    return copies


def _quantity(entry: Entry, today: datetime.date) -> Quantity | None:
    if entry.kind in DATE_KINDS:
        try:
            near = Decimal(datetime.date.fromisoformat(entry.value).toordinal())
        except ValueError:
            return None
        ages = [_age_as_date(each, today) for each in entry.about("amount") if entry.kind == "birthday"]
        return Quantity(near, True, [*filter(_is_a_real_date, entry.constraints), *ages], entry.fixed)
    number = read_number(entry.value)
    if entry.kind not in NUMERIC_KINDS or number is None or entry.about("pattern", "length"):
        return None
    return Quantity(number, False, entry.constraints, entry.fixed)


def _is_a_real_date(constraint: Constraint) -> bool:
    try:
        return constraint.about != "date" or bool(datetime.date.fromisoformat(constraint.value))
    except ValueError:
        return False


def _age_as_date(age: Constraint, today: datetime.date) -> Constraint:
    """Turn a limit on age into one on the date of birth, with half a year to spare whichever way the limit points."""
    older = age.operator in (">", ">=")
    years = min(abs(float(age.value)), 150) + (1.5 if older else -1.5)
    born = today - datetime.timedelta(years * 365.25)
    return Constraint("date", "<=" if older else ">=", born.isoformat(), age.source)


def _written(value: Decimal, quantity: Quantity, entry: Entry) -> str:
    if not quantity.is_date:
        return f"{value.normalize():f}"
    date = datetime.date.fromordinal(int(value))
    layouts = entry.about("layout") if entry.widget.rules.kind != "date" else []
    layout = layouts[-1].value if layouts else "yyyy-mm-dd"
    return layout.replace("yyyy", f"{date.year:04}").replace("mm", f"{date.month:02}").replace("dd", f"{date.day:02}")
