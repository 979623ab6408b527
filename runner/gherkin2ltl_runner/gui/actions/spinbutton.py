"""Recognises a spin button that does not say that it is one: a figure between a minus and a plus."""

import re
from decimal import Decimal
from typing import NamedTuple

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.gui.model.screen import Screen, Widget

REACH = 4  # widgets, from the figure to its buttons and from a label to the figure
_FIGURE = re.compile(r"[-−]?[\d.,]+")
_LESS = re.compile(r"^[-−–▼▾]$|\b(decrease|decrement|minus|fewer|less|down)\b", re.IGNORECASE)
_MORE = re.compile(r"^[+▲▴]$|\b(increase|increment|plus|more|up)\b", re.IGNORECASE)


class Stepper(NamedTuple):
    figure: Widget
    less: Widget
    more: Widget

    @property
    def value(self) -> Decimal:
        return next(iter(numbers_in(self.figure.value or self.figure.text)), Decimal(0))


def stepper_around(screen: Screen, figure: Widget) -> Stepper | None:
    near = sorted(
        screen.widgets[max(figure.index - REACH, 0) : figure.index + REACH + 1],
        key=lambda each: abs(each.index - figure.index),
    )
    middle = figure.box.point()[1]
    buttons = [w for w in near if Verb.TAP in w.verbs and w.value is None and abs(w.box.point()[1] - middle) < 40]
    less, more = (
        next((w for w in buttons if any(map(words.search, (w.text, w.label, *w.ids)))), None)
        for words in (_LESS, _MORE)
    )
    return Stepper(figure, less, more) if less and more and less is not more else None


def stepper_named_by(screen: Screen, label: Widget) -> Stepper | None:
    """Find a label's spin button. The label may be the text before it, the group around it, or the figure itself."""
    following = screen.widgets[label.index : label.index + REACH + 1]
    figure = next((each for each in following if _FIGURE.fullmatch(each.value or each.text)), None)
    return stepper_around(screen, figure) if figure else None
