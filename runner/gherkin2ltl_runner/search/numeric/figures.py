"""Reads the numbers and switches on a screen, by name, and the goals that speak of them."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Observation, Target
from gherkin2ltl.language.lexicon.numbers import NUMBER, numbers_in, read_number
from gherkin2ltl.language.lexicon.stemming import in_either_number, stem
from gherkin2ltl_runner.gui.locators.labelled_values import shown_values
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text.matching import fold, letters

Figures = dict[str, Fraction]


class Condition(NamedTuple):
    figure: str
    operator: str
    value: Fraction
    words: str = ""  # of the goal
    nth: int = 0  # of the numbers in them
    holder: Target | None = None  # what shows the figure, if the goal names that

    def read(self, screen: Screen) -> Fraction | None:
        if self.holder:
            texts = [text for _, text in shown_values(screen, self.holder)]
        else:
            shape = _shape(self.words)
            texts = [found[0] for text in screen.passages if (found := shape.search(fold(text)))]
        return next((Fraction(number) for text in texts for number in numbers_in(text)[self.nth :]), None)


def _shape(words: str) -> re.Pattern[str]:
    """Match the same words with any numbers, in the singular or the plural."""
    parts = NUMBER.sub("\0", fold(words)).split("\0")
    patterns = map(in_either_number, parts)
    return re.compile(r"(?<!\w)" + r"-?\d+(?:[.,]\d+)*".join(patterns) + r"(?!\w)")


def _name(text: str) -> str:
    return stem(letters(NUMBER.sub("", text).strip("$€£% ")))


def figures_on(screen: Screen, conditions: Iterable[Condition] = ()) -> Figures:
    figures: Figures = {}
    label = ""

    def add(name: str, value: Fraction) -> None:
        while name in figures:  # each row of a list may have its own "Quantity"
            name += "'"
        figures[name] = value

    for widget in screen.widgets:
        if widget.checked is not None:
            add(_name(widget.name), Fraction(widget.checked))
        elif widget.role == "field" and (number := read_number(widget.value or "0")) is not None:
            add(_name(widget.name), Fraction(number))
        for line in widget.text.split("\n") if widget.role in ("text", "heading") else ():
            if len(numbers := numbers_in(line)) == 1:
                add(_name(line) or label, Fraction(numbers[0]))
            label = label if numbers else _name(line)
    shown = {each.figure: value for each in conditions if (value := each.read(screen)) is not None}
    return figures | shown


def conditions_in(observations: Iterable[Observation]) -> Iterator[Condition]:
    for observation in observations:
        name, is_text = (
            observation.target.name or "" if observation.target else "",
            observation.kind == AssertionKind.SHOWN,
        )
        words = name if is_text else observation.value or ""
        operator = {"~": "=", "!~": "!="}.get(observation.operator, observation.operator)
        if (is_text and not words.isdigit()) or observation.kind in (AssertionKind.VALUE, AssertionKind.NUMBER):
            for nth, number in enumerate(numbers_in(words)):
                holder = None if is_text else observation.target
                yield Condition(_name(name) + "'" * nth, operator, Fraction(number), words, nth, holder)
