"""Aims the mouse and the finger through any frames, and checks what they hit."""

import asyncio
import contextlib
from typing import Any

from playwright.async_api import Error, Page

from gherkin2ltl_runner.drivers.web.frames import Element, Frames, Point
from gherkin2ltl_runner.drivers.web.keyboard import is_chromium
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import Box

MAX_HOVER_DEPTH = 4  # menus within menus
MAX_MISSES = 3
STROKE_STEPS = 6


class Pointer:
    def __init__(self, page: Page, frames: Frames) -> None:
        self.page, self._frames = page, frames
        self._is_chromium = is_chromium(page)

    async def aim(
        self, element: Element, spot: Point | None = None, part: str | None = None, read_at: Box | None = None
    ) -> Point:
        """Find where a touch reaches it. `spot` is a share of its width and height, and `part` is "toggle" or "thumb"."""
        in_frame = element.frame.parent_frame is not None
        for _ in range(MAX_HOVER_DEPTH):
            found = await element.call("aim", spot=spot, part=part, readAt=read_at and list(read_at), all=in_frame)
            point = await self.on_page(element, found["points"])
            if not found["hoverFirst"]:
                return point
            await self.page.mouse.move(*point)
            await asyncio.sleep(0.03)
        raise NotActionable("hovering does not reveal it")

    async def on_page(self, element: Element, points: list[Any]) -> Point:
        """Pick the first of some points in the element's frame that no outer frame covers."""
        for frame, handle in self._frames.outwards(element.frame):
            points = (await element.other(handle, frame).call("aimThrough", points=points))["points"]
        return points[0][0], points[0][1]

    async def click(
        self,
        element: Element,
        spot: Point | None = None,
        part: str | None = None,
        read_at: Box | None = None,
        **how: Any,
    ) -> None:
        """Click it. The page gets no part of a click that misses, so that it can be tried again."""
        for tries_left in reversed(range(MAX_MISSES)):
            point = await self.aim(element, spot, part, read_at)
            await self.page.mouse.click(*point, **how)
            try:
                with contextlib.suppress(Error):  # the click has led to another page
                    await element.other().call("landed")
                return
            except NotActionable:
                if not tries_left:
                    raise

    async def finish_double_click(self, element: Element) -> None:
        if not self._is_chromium:
            with contextlib.suppress(Error):  # the clicks have led to another page
                await element.other().call("finishDoubleClick")

    async def close_popup(self, element: Element, by_key: bool = True) -> None:
        """Close the element's pop-up: by Escape, or inside a dialog, which that would close too, by a click on nothing."""
        blank = await element.call("blankSpot")
        if blank["point"] and (blank["inDialog"] or not by_key):
            await self.page.mouse.click(*await self.on_page(element, [blank["point"]]))
        else:
            await self.page.keyboard.press("Escape" if by_key else "Tab")

    async def swipe(self, top: Element, start: Point, end: Point, has_touch: bool) -> None:
        shares = [step / STROKE_STEPS for step in range(STROKE_STEPS + 1)]
        path = [(start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share) for share in shares]
        if not has_touch:
            await self.page.mouse.move(*start)
            await self.page.mouse.down()
            await self.page.mouse.move(*end, steps=STROKE_STEPS)
            await self.page.mouse.up()
        elif self._is_chromium:
            await self._touch_in_chromium(path)
        else:  # Playwright has no touch that moves
            await top.call("touch", path=[list(point) for point in path])

    async def _touch_in_chromium(self, path: list[Point]) -> None:
        devtools = await self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate(path):
            event = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            await devtools.send("Input.dispatchTouchEvent", event)
        await devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        await devtools.detach()
