"""The numbers and switches on a screen, by name, and the goals that speak of them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from gherkin2ltl.language.meaning import Aspect, Observation
from gherkin2ltl.language.numbers import NUMBER, numbers_in, read_number
from gherkin2ltl_runner.gui.names import letters
from gherkin2ltl_runner.gui.screen import Screen, Widget

Figures = dict[str, Fraction]


class Condition(NamedTuple):
    figure: str
    operator: str
    value: Fraction


def _name(text: str) -> str:
    return letters(NUMBER.sub("", text).strip("$€£% ")).removesuffix("s")


def figures_on(screen: Screen) -> Figures:
    figures: Figures = {}
    previous = ""
    for widget in screen.widgets:
        if widget.checked is not None:
            figures[_name(widget.name)] = Fraction(widget.checked)
        elif widget.role == "field":
            if (number := read_number(widget.value or "0")) is not None:
                figures[_name(widget.name)] = Fraction(number)
        elif widget.role in ("text", "heading"):
            for line in widget.text.split("\n"):
                if len(numbers := numbers_in(line)) == 1:
                    figures.setdefault(_name(line) or _name(previous) or _id_of(screen, widget), Fraction(numbers[0]))
                previous = "" if numbers else line
    figures.pop("", None)
    return figures


def _id_of(screen: Screen, widget: Widget) -> str:
    return next((_name(each.name) for each in (widget, *screen.ancestors(widget)) if each.ids and not each.text), "")


def conditions_in(observations: Iterable[Observation]) -> Iterator[Condition]:
    for observation in observations:
        name = observation.target.name or "" if observation.target else ""
        numbers = numbers_in(name if observation.aspect == Aspect.SHOWN else observation.value or "")
        if observation.aspect in (Aspect.SHOWN, Aspect.VALUE, Aspect.NUMBER) and len(numbers) == 1 and _name(name):
            operator = {"~": "=", "!~": "!="}.get(observation.operator, observation.operator)
            yield Condition(_name(name), operator, Fraction(numbers[0]))
