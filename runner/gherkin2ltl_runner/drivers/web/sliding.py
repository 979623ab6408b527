"""Brings a slider or a spin button to a value: by its keys if it has any, and otherwise by dragging."""

import contextlib
import math
from itertools import zip_longest

from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.drivers.web.frames import Element
from gherkin2ltl_runner.drivers.web.pointer import Pointer
from gherkin2ltl_runner.gui.driver import NoEffect, NotActionable

MAX_PRESSES = 40  # a value that is further off than this many steps is first approached by dragging
HALVINGS = 12  # of the track, which leaves less than a pixel
_KEYS = (("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft"))


async def slide(pointer: Pointer, element: Element, text: str) -> None:
    slider = _Slider(pointer, element, _number(text), await element.call("gauge"))
    await slider.move()
    _require(slider.gauge, slider.readout, slider.wanted)


async def verify(element: Element, text: str) -> None:
    _require(await element.call("gauge"), 0, _number(text))


def _number(text: str) -> float:
    if not (numbers := numbers_in(text)):
        raise NotActionable(f'a slider takes a number, and "{text}" is not one')
    return float(numbers[0])


def _require(gauge: dict[str, list[float]], readout: int | None, wanted: float) -> None:
    if readout is None:
        raise NoEffect("the slider does not move, or shows no value")
    if not math.isclose(gauge["values"][readout], wanted, abs_tol=1e-9):
        raise NoEffect(f"it stops at {gauge['values'][readout]:g}, not at {wanted:g}")


class _Slider:
    def __init__(self, pointer: Pointer, element: Element, wanted: float, gauge: dict[str, list[float]]) -> None:
        self._pointer, self._element, self.wanted, self.gauge = pointer, element, wanted, gauge
        self.readout = 0 if gauge["stated"] else None  # which of the gauge's numbers is the slider's value

    @property
    def _distance(self) -> float:
        return math.inf if self.readout is None else self.wanted - self.gauge["values"][self.readout]

    async def _has_moved(self) -> float:
        """Return how far the value has moved since the last look."""
        before, self.gauge = self.gauge["values"], await self._element.call("gauge")
        now = self.gauge["values"]
        if self.readout is None and now != before:
            self.readout = next(n for n, (old, new) in enumerate(zip_longest(before, now)) if old != new)
        if self.readout is not None and self.readout >= len(now):
            self.gauge["values"] = now = before  # it shows only while the thumb is held
        return 0 if self.readout is None or len(now) != len(before) else now[self.readout] - before[self.readout]

    async def _press(self, key: str, times: int = 1) -> float:
        await self._element.call("focus")
        for _ in range(times):
            await self._pointer.page.keyboard.press(key)
        return await self._has_moved()

    async def move(self) -> None:
        if not self._distance:
            return
        with contextlib.suppress(NotActionable):  # it takes no focus
            for keys in _KEYS:
                first, second = keys if self._distance > 0 else reversed(keys)
                for key, other in ((first, second), (first, second), (second, first)):
                    if step := await self._press(key):
                        await self._step(*((key, other) if step > 0 else (other, key)), abs(step))
                        return
        await self._drag()

    async def _step(self, up: str, down: str, step: float) -> None:
        if abs(self._distance) > MAX_PRESSES * step:
            await self._drag()
        while times := round(abs(self._distance) / step):
            before = abs(self._distance)
            await self._press(up if self._distance > 0 else down, min(times, MAX_PRESSES))
            if abs(self._distance) >= before:
                break

    async def _drag(self) -> None:
        mouse, places = self._pointer.page.mouse, await self._element.call("track")
        if not places["ends"]:
            return
        (x0, y0), (x1, y1) = [await self._pointer.on_page(self._element, [end]) for end in places["ends"]]
        await mouse.move(*await self._pointer.aim(self._element, part="thumb"))
        await self._element.other().call("landed")
        await mouse.down()
        low, high = 0.0, 1.0
        for halving in range(HALVINGS):
            share = (low + high) / 2 if self.readout is not None else 0.3 + 0.4 * (halving % 2)
            is_known = self.readout is not None
            await mouse.move(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, steps=2)
            await self._has_moved()
            if not self._distance:
                break
            if is_known:
                low, high = (share, high) if self._distance > 0 else (low, share)
        await mouse.up()
        await self._has_moved()
