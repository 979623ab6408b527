"""Sets a slider with a finger, since many apps store the value only when it lifts."""

import re
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.fields import present
from gherkin2ltl_runner.drivers.android.nodes import Point, height, holds, width
from gherkin2ltl_runner.drivers.android.scales import AnnouncedValue, Scale, agrees, figures_near, is_on_line
from gherkin2ltl_runner.gui.driver import NoEffect, NotActionable, Unverifiable
from gherkin2ltl_runner.gui.model.screen import Box, Widget

MAX_MOVES = 11  # each halves the stretch of the track that is left
REACTION = 0.3  # seconds. Near the end, a move often leaves the value as it was
EXACT = Decimal("1e-4")  # a slider's value is a 32-bit float
_Figure = tuple[str, int]  # a widget's handle, and which of its numbers
_ANNOUNCED: _Figure = ("", 0)
_ANNOUNCES = {Scale.STEPS: "only its step", Scale.PERCENT: 'only a percentage of its track (write that as "35%")'}


class _Stop(NamedTuple):
    share: float  # of the track
    numbers: dict[_Figure, Decimal]


def slide(display: Display, widget: Widget, text: str) -> None:
    number = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*(%?)\s*", text)
    if number is None:
        raise NotActionable(f'"{widget.name}" is a slider, which takes a number')
    slider, wanted = _Slider(display, widget), Decimal(number[1])
    is_meant = slider.announced.scale in (Scale.OWN, Scale.SAID) or (
        slider.announced.scale == Scale.PERCENT and bool(number[2])
    )
    at_first = slider.numbers()
    if is_meant and _ANNOUNCED in at_first and set(at_first.values()) == {wanted}:
        return
    low, high = slider.probe()
    figure = slider.figure_that_follows(low, high, is_meant)
    if figure is None:
        if slider.now.value != number[1]:
            slider.refuse_if_it_takes_drags()
            raise NoEffect(f'"{widget.name}" did not go to {text}: it is at {slider.now.value}')
        return

    def at(stop: _Stop) -> Decimal:
        if figure not in stop.numbers:
            raise slider.cannot_tell("lost its figure as it moved")
        return stop.numbers[figure]

    rises, last = at(high) > at(low), high
    before, beyond = None, None  # the nearest stops on either side of the value
    for moves in range(-2, MAX_MOVES):
        ends = before.share if before else 0.0, beyond.share if beyond else 1.0
        stop = (low, high)[moves] if moves < 0 else (last := slider.move(sum(ends) / 2))
        if abs(at(last) - wanted) < EXACT:
            return
        if (at(stop) < wanted) == rises and abs(at(stop) - wanted) >= EXACT:
            before = stop
        elif not (beyond and beyond.share < stop.share):
            beyond = stop
    if before and beyond:
        if slider.announced.scale != Scale.OWN or abs(at(last) - last.numbers[_ANNOUNCED]) >= 1:
            raise slider.cannot_tell(f"goes from {at(before)} to {at(beyond)} under a finger, and {text} lies between")
        display.changes(partial(display.device.set_text, slider.now.handle, number[1]))
        if abs(at(last := _Stop(0, slider.numbers())) - wanted) < EXACT:
            return
    raise NoEffect(f'"{widget.name}" did not go to {text}: it is at {at(last)}')


class _Slider:
    def __init__(self, display: Display, widget: Widget) -> None:
        self._display, self._widget, box = display, widget, widget.box
        self._is_upright = height(box) > 3 * width(box)
        self._is_thumb = not self._is_upright and width(box) < 1.5 * height(box)  # its track is not in the source

    @property
    def now(self) -> Widget:
        return present(self._display, self._widget)

    @property
    def announced(self) -> AnnouncedValue:
        index = self.now.index
        return self._display.dump.sliders[index]

    def cannot_tell(self, reason: str) -> Unverifiable:
        name = self._widget.name
        return Unverifiable(
            f'the slider "{name}" {reason}\nTap a place on its track instead, as in: I tap "{name}" at 30%, 50%'
        )

    def numbers(self) -> dict[_Figure, Decimal]:
        announced, near = self.announced.number, figures_near(self._display.screen, self._widget)
        shown = {(w.handle, n): number for w in near for n, number in enumerate(numbers_in(w.value or w.text))}
        return shown if announced is None else shown | {_ANNOUNCED: announced}

    def _point(self, share: float) -> Point:
        box = self._widget.box
        if self._is_thumb:
            return Box(0, box.top, self._display.screen.size[0], box.bottom).point(share)
        return box.point(down=1 - share) if self._is_upright else box.point(share)

    def move(self, share: float) -> _Stop:
        """Move the thumb to this share of the track. A lone thumb is dragged, then tapped, since a drag lags."""
        display, point = self._display, self._point(share)
        if self._is_thumb and not holds(self.now.box, point):
            display.changes(partial(display.device.drag, self.now.box.point(), point), REACTION)
        if not self._is_thumb or holds(self.now.box, point):
            display.changes(partial(display.device.tap, point), REACTION)
        return _Stop(share, self.numbers())

    def probe(self) -> tuple[_Stop, _Stop]:
        """Move to two stops far apart, which show which way the slider runs and which figure follows it."""
        box = self._widget.box
        for other in self._display.screen.widgets:
            abuts = box.left == other.box.right or box.right == other.box.left
            is_twin = other.role == "slider" and other != self._widget and is_on_line(box, other.box)
            if is_twin and not self._is_upright and (self._is_thumb or abuts):
                raise self.cannot_tell("has two thumbs, and a finger may move either")
        margin = 0.0 if self._is_thumb else 0.2
        return self.move(margin), self.move(1 - margin)

    def figure_that_follows(self, low: _Stop, high: _Stop, is_meant: bool) -> _Figure | None:
        """Return the figure that moved with it, or None. `is_meant`: the step's number may be the announced one."""
        moved = [key for key, number in high.numbers.items() if low.numbers.get(key, number) != number]
        shown, scale = [key for key in moved if key != _ANNOUNCED], self.announced.scale
        is_silent = _ANNOUNCED not in low.numbers or _ANNOUNCED not in high.numbers
        if is_silent and len(shown) != 1:
            raise self.cannot_tell("announces no number, and no one figure beside it follows it")
        if is_silent:
            return shown[0]
        if _ANNOUNCED not in moved:
            return None
        for key in shown:
            if all(agrees(stop.numbers[key], stop.numbers[_ANNOUNCED]) for stop in (low, high)):
                return key
        if not shown and is_meant:
            return _ANNOUNCED
        if scale not in _ANNOUNCES:
            figures = f"{float(high.numbers[_ANNOUNCED]):g} while the screen shows {high.numbers[shown[0]]}"
            raise self.cannot_tell(f"announces {figures}, so it is not clear which the step means")
        if len({high.numbers[key] for key in shown}) != 1:
            raise self.cannot_tell(f"announces {_ANNOUNCES[scale]}, and no one figure beside it follows it")
        return shown[0]

    def refuse_if_it_takes_drags(self) -> None:
        """Raise Unverifiable if the slider moves only when its thumb, which may be anywhere, is dragged."""
        display, (scale, at_first) = self._display, self.announced
        places = [float(at_first) / 100] if scale == Scale.PERCENT and at_first is not None else [0.05, 0.5, 0.95]
        for share in () if self._is_thumb else places:
            display.changes(partial(display.device.drag, self._point(share), self._point((share + 0.5) % 1)), REACTION)
            if self.announced.number != at_first:
                raise Unverifiable(f'the slider "{self._widget.name}" moves only when dragged, and so cannot be set')
