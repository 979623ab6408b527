"""Reconciles the value that a slider announces with the figure beside it, which is what a person sees."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.drivers.android.nodes import Node, class_of, height, id_of, width
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget

_READOUT = re.compile(r"(?:(?P<name>[^\d\n]+?)\s*[:=]\s*)?\W{0,2}\d[\d.,]*\s?[^\d\s]{0,3}")
_CLOCK = re.compile(r"\d:\d\d")


class Scale(Enum):
    OWN = auto()  # the app's own number, which can also be set without a finger
    SAID = auto()  # the app's own number, in a description
    STEPS = auto()  # counted from 0: by React Native, and by a RatingBar, whose step is often half a star
    PERCENT = auto()  # of the track: Flutter's default


class AnnouncedValue(NamedTuple):
    scale: Scale
    number: Decimal | None


def announced_by(node: Node, value: str | None) -> AnnouncedValue:
    written = (value or "").replace(",", ".")
    number = Decimal(written) if re.fullmatch(r"-?\d+(\.\d+)?(E-?\d+)?", written) else None
    if not node.get("text"):
        return AnnouncedValue(Scale.PERCENT if "%" in node.get("content-desc", "") else Scale.SAID, number)
    # A ConstraintLayout is a plain ViewGroup too, but what is in it has an id of the app's.
    parent = node.getparent()
    is_react = parent is not None and class_of(parent).endswith(".ViewGroup") and ":id/" not in id_of(node)
    return AnnouncedValue(Scale.STEPS if is_react or "RatingBar" in class_of(node) else Scale.OWN, number)


def agrees(shown: Decimal, announced: Decimal) -> bool:
    """Return whether two figures are equal but for rounding, or one is the other as a percentage."""
    last_digit = Decimal(1).scaleb(int(shown.as_tuple().exponent))
    is_share = 0 <= announced <= 1
    is_rounded = abs(shown - announced) < last_digit and (last_digit < 1 or not is_share)
    return shown == announced or is_rounded or (is_share and abs(shown - 100 * announced) < last_digit)


def is_on_line(one: Box, other: Box) -> bool:
    return one.top < other.point()[1] < one.bottom or other.top < one.point()[1] < other.bottom


def figures_near(screen: Screen, slider: Widget) -> list[Widget]:
    """List the widgets with a number on the slider's line, or just above or below it. Clocks are left out."""
    box, reach = slider.box, min(width(slider.box), height(slider.box))
    return [
        each
        for each in screen.widgets
        if each.role not in ("slider", "progress")
        and numbers_in(words := each.value or each.text)
        and not _CLOCK.search(words)
        and each.box.top < box.bottom + reach
        and box.top - reach < each.box.bottom
    ]


def with_sliders_as_shown(screen: Screen, sliders: Mapping[int, AnnouncedValue]) -> Screen:
    widgets = list(screen.widgets)
    for index, (scale, announced) in sliders.items():
        slider = widgets[index]
        near = [each for each in figures_near(screen, slider) if _READOUT.fullmatch(each.text)]
        near = [each for each in near if is_on_line(each.box, slider.box)] or near
        shown = numbers_in(near[0].text)[0] if len(near) == 1 else None
        is_known = scale in (Scale.OWN, Scale.SAID) and announced is not None
        if shown is not None and (not is_known or agrees(shown, announced or Decimal())):
            slider = replace(slider, value=str(shown))
        elif scale in (Scale.STEPS, Scale.PERCENT):
            slider = replace(slider, untold=True)
        if (label := _READOUT.fullmatch(slider.nearby)) and label["name"]:  # "Tip: 10%" stays "Tip" as it moves
            slider = replace(slider, nearby=f"{label['name']}\n{slider.nearby}")
        widgets[index] = slider
    return replace(screen, widgets=tuple(widgets)) if sliders else screen
