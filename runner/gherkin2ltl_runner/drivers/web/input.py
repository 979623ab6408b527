"""Performs gestures as real mouse and keyboard input."""

import asyncio
import contextlib
import re
from pathlib import Path

from playwright.async_api import Error, Page, Request

from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.attaching import attach
from gherkin2ltl_runner.drivers.web.entering import enter
from gherkin2ltl_runner.drivers.web.frames import Element, Frames
from gherkin2ltl_runner.drivers.web.keyboard import type_keys
from gherkin2ltl_runner.drivers.web.pointer import STROKE_STEPS, Pointer
from gherkin2ltl_runner.drivers.web.reads import SAFE_METHODS
from gherkin2ltl_runner.gui.driver import Gesture, NotActionable, NothingLifted
from gherkin2ltl_runner.gui.model.screen import Widget

LONG_PRESS_SECONDS = 0.8
SWIPE_LENGTH = 300  # pixels, or as many as there are to the window's edge
_SWIPES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Input:
    def __init__(self, page: Page, frames: Frames, gesture: Gesture) -> None:
        self._page, self._frames, self._gesture = page, frames, gesture
        self._pointer = Pointer(page, frames)

    async def perform(self) -> None:
        gesture, pointer = self._gesture, self._pointer
        element, value = self._element(gesture.widget), gesture.value or ""
        match gesture.verb:
            case Verb.TAP:
                await self._click()
            case Verb.RIGHT_CLICK:
                await self._click(button="right")
            case Verb.DOUBLE_TAP:
                await self._click(click_count=2)
                await pointer.finish_double_click(element)
            case Verb.LONG_PRESS:
                await self._click(delay=(gesture.seconds or LONG_PRESS_SECONDS) * 1000)
            case Verb.EXPAND | Verb.COLLAPSE:
                await pointer.click(element, part="toggle")
            case Verb.HOVER:
                await self._page.mouse.move(*await pointer.aim(element))
                await element.other().call("landed")
            case Verb.DISMISS:
                await pointer.close_popup(element, by_key=value != "outside")
            case Verb.TYPE:
                await enter(pointer, element, value, gesture.commits)
            case Verb.KEY:
                await self._press(element, value)
            case Verb.SELECT:
                await element.call("choose", text=value)
            case Verb.SCROLL:
                await element.call("scroll", way=gesture.value, isPage=bool(gesture.widget and not element.handle))
            case Verb.PAUSE_RESUME:
                await element.call("pauseAndResume")
            case Verb.ATTACH:
                await attach(pointer, element, Path(value))
            case Verb.DRAG:
                await self._drag(element, self._element(gesture.to))
            case Verb.SWIPE:
                await self._swipe(element, *_SWIPES.get(value, _SWIPES["left"]))
            case _:
                raise NotActionable(f"a browser cannot {gesture.verb}")

    def _element(self, widget: Widget | None) -> Element:
        return Element(*self._frames.locate(widget), self._gesture.confined)

    async def _click(self, **how: object) -> None:
        widget, at = self._gesture.widget, Spot.read(self._gesture.value)
        spot = at.fractions if at else None
        await self._pointer.click(self._element(widget), spot, None, widget.box if widget else None, **how)

    async def _press(self, element: Element, key: str) -> None:
        if key == "Menu":
            raise NotActionable("a browser has no Menu key")
        await element.call("readyForKey")
        if len(key) == 1 and not key.isascii():
            await type_keys(self._page, key)
            return
        # A Mac edits with Command, and a scenario should run on any machine.
        await self._page.keyboard.press(re.sub(r"^Control(?=\+[acvxz]$)", "ControlOrMeta", key))

    async def _drag(self, element: Element, destination: Element) -> None:
        """Drag it, after holding it for the gesture's seconds. Without those, raise NothingLifted if nothing stirred."""
        methods: set[str] = set()

        def note(request: Request) -> None:
            methods.add(request.method)

        self._page.on("request", note)
        try:
            has_stirred = await self._carry(element, destination) or await _is_lifted(element)
        finally:
            self._page.remove_listener("request", note)
        if not (has_stirred or self._gesture.seconds or methods.difference(SAFE_METHODS)):
            raise NothingLifted

    async def _carry(self, element: Element, destination: Element) -> bool:
        """Press, move and release. Return whether the element was seen to be lifted on the way."""
        mouse = self._page.mouse
        x, y = await self._pointer.aim(element)
        await element.other().call("landed")
        await element.call("beforeDrag")
        await mouse.move(x, y)
        await mouse.down()
        try:
            await asyncio.sleep(self._gesture.seconds or 0)
            await mouse.move(x + 4, y + 4)
            end = await self._pointer.aim(destination)
            await destination.other().call("landed")
            await mouse.move(*end, steps=STROKE_STEPS)
            return await _is_lifted(element)
        finally:
            await mouse.up()

    async def _swipe(self, element: Element, across: int, down: int) -> None:
        top = self._element(None)
        device = await top.call("device")
        width, height = device["size"]
        x, y = await self._pointer.aim(element) if element.handle else (width / 2, height / 2)
        await element.other().call("landed")
        end = min(max(x + across * SWIPE_LENGTH, 1), width - 1), min(max(y + down * SWIPE_LENGTH, 1), height - 1)
        await self._pointer.swipe(top, (x, y), end, device["hasTouch"])


async def _is_lifted(element: Element) -> bool:
    with contextlib.suppress(Error):  # the drop has led to another page
        return bool((await element.other().call("lifted"))["isLifted"])
    return True
