"""Gestures as real mouse and keyboard input."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playwright.async_api import Frame, Page

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.driver import Gesture, NotDone
from gherkin2ltl_runner.gui.screen import Widget

LONG_PRESS_SECONDS = 0.8
MAX_HOVER_DEPTH = 4  # menus within menus
KEYSTROKES = 3  # the last characters go as key presses, for pages that listen for keys; the rest go at once
_SWIPES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Input:
    def __init__(self, page: Page, frames: Sequence[Frame], gesture: Gesture) -> None:
        self._page, self._frames, self._gesture = page, frames, gesture

    async def perform(self) -> None:
        gesture, mouse = self._gesture, self._page.mouse
        match gesture.verb:
            case Verb.TAP:
                await mouse.click(*await self._point(gesture.widget, gesture.value))
            case Verb.DOUBLE_TAP:
                await mouse.dblclick(*await self._point(gesture.widget, gesture.value))
            case Verb.LONG_PRESS:
                await mouse.click(*await self._point(gesture.widget, gesture.value), delay=LONG_PRESS_SECONDS * 1000)
            case Verb.HOVER:
                await mouse.move(*await self._point(gesture.widget))
            case Verb.TYPE:
                await self._type(gesture.value or "")
            case Verb.KEY:
                await self._press(gesture.value or "")
            case Verb.SELECT:
                await self._call("choose", gesture.widget, text=gesture.value)
            case Verb.SCROLL:
                await self._call("scroll", gesture.widget, text=gesture.value)
            case Verb.PAUSE_RESUME:
                await self._call("pauseAndResume", None)
            case Verb.ATTACH:
                await self._attach(Path(gesture.value or ""))
            case Verb.DRAG | Verb.SWIPE:
                await self._drag()
            case _:
                raise NotDone(f"a browser cannot {gesture.verb}")

    def _locate(self, widget: Widget | None) -> tuple[Frame, str]:
        number, _, handle = (widget.handle if widget and widget.handle else "0:").partition(":")
        return self._frames[int(number)], handle

    async def _call(self, function: str, widget: Widget | None, **arguments: Any) -> Any:
        frame, handle = self._locate(widget)
        arguments |= {"handle": handle, "confined": self._gesture.confined}
        answer = await frame.evaluate(f"given => __gherkin2ltl.{function}(given)", arguments)
        if "problem" in answer:
            raise NotDone(answer["problem"])
        return answer

    async def _point(self, widget: Widget | None, percentages: str | None = None) -> tuple[float, float]:
        across, down = (float(part) / 100 for part in percentages.split(",")) if percentages else (None, None)
        frame = self._locate(widget)[0]
        for _ in range(MAX_HOVER_DEPTH):
            aim = await self._call("aim", widget, across=across, down=down)
            left, top = await frame_corner(frame) or (0, 0)
            if not aim["hoverFirst"]:
                return aim["x"] + left, aim["y"] + top
            await self._page.mouse.move(aim["x"] + left, aim["y"] + top)
            await asyncio.sleep(0.03)
        raise NotDone("hovering does not reveal it")

    async def _type(self, text: str) -> None:
        keyboard = self._page.keyboard
        if (await self._call("startTyping", self._gesture.widget, text=text))["done"]:
            return
        if not text:
            await keyboard.press("Delete")
            return
        # A field that reformats as it goes must get each key. A line break must not become Enter.
        keyed = len(text) if len(text) <= 20 and any(map(str.isdigit, text)) else KEYSTROKES
        keyed = min(keyed, len(text.rpartition("\n")[2].rpartition("\t")[2]))
        if text[: len(text) - keyed]:
            await keyboard.insert_text(text[: len(text) - keyed])
        await keyboard.type(text[len(text) - keyed :])

    async def _press(self, key: str) -> None:
        if key == "Menu":
            raise NotDone("a browser has no Menu key")
        frame, handle = self._locate(self._gesture.widget)
        await self._call("confine", None)
        if handle:
            await frame.evaluate("handle => __gherkin2ltl.elementAt(handle).focus()", handle)
        await self._page.keyboard.press(key)

    async def _attach(self, path: Path) -> None:
        if not path.is_file():
            raise NotDone(f"there is no file {path}")
        frame, handle = self._locate(self._gesture.widget)
        element = (await frame.evaluate_handle("handle => __gherkin2ltl.elementAt(handle)", handle)).as_element()
        assert element
        await element.set_input_files(path)

    async def _drag(self) -> None:
        gesture, mouse = self._gesture, self._page.mouse
        size = self._page.viewport_size or {"width": 0, "height": 0}
        x, y = await self._point(gesture.widget) if gesture.widget else (size["width"] / 2, size["height"] / 2)
        await mouse.move(x, y)
        await mouse.down()
        try:
            await mouse.move(x + 4, y + 4)
            across, down = _SWIPES.get(gesture.value or "", (0, 0))
            end = await self._point(gesture.to) if gesture.to else (x + across * 300, y + down * 300)
            await mouse.move(*end, steps=6)
        finally:
            await mouse.up()


async def frame_corner(frame: Frame) -> tuple[int, int] | None:
    """Where the frame's content starts on the page, if it is visible."""
    if frame.parent_frame is None:
        return 0, 0
    element = await frame.frame_element()
    box = await element.bounding_box()
    if not box or box["width"] < 2 or box["height"] < 2:
        return None
    is_shown = "frame.checkVisibility({ opacityProperty: true, visibilityProperty: true })"
    border = await element.evaluate(f"frame => {is_shown} && [frame.clientLeft, frame.clientTop]")
    return (round(box["x"] + border[0]), round(box["y"] + border[1])) if border else None
