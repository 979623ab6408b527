"""Reads a page and its frames as one screen, and calls the script of the right frame."""

import asyncio
import json
from collections.abc import Collection
from typing import Any

from playwright.async_api import ElementHandle, Frame, Page

from gherkin2ltl_runner.drivers.web import screens
from gherkin2ltl_runner.drivers.web.screens import CAPABILITIES, FrameReport
from gherkin2ltl_runner.gui.driver import DeviceError, NotActionable, Purpose, ReadOptions
from gherkin2ltl_runner.gui.model.origins import origin_of
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget

MAX_FRAMES = 10
MAX_WIDGETS = 100_000  # in each frame
ORDINARY_PAGE = 20_000  # elements
Point = tuple[float, float]


class LargePage(Exception):
    """Says that the page was too large and has not been read. Read again, and allow `seconds_to_read`."""


class Frames:
    """Holds the frames as last read. A widget's handle is its frame's number and the script's handle, as in "0:12"."""

    def __init__(self, origins: Collection[str]) -> None:
        self._origins = origins
        self._frames: list[Frame] = []
        self._reports: dict[Frame, FrameReport] = {}
        self._handles: dict[Frame, str] = {}  # of each frame's element, in its parent
        self._layout: object = None
        self._widgets: tuple[Widget, ...] = ()
        self._screen = Screen()
        self._max_elements = ORDINARY_PAGE
        self._news: list[dict[str, Any]] = []

    @property
    def seconds_to_read(self) -> float:
        """Allow enough time for the largest page so far, which must not be taken for one that hangs."""
        return (self._max_elements - ORDINARY_PAGE) / 1000

    async def read(self, page: Page, options: ReadOptions, after_frame: bool, is_loading: bool) -> Screen:
        request = {
            "selectors": sorted(options.selectors),
            "attributes": sorted(options.attributes),
            "patience": _patience(options),
            "maxWidgets": MAX_WIDGETS,
            "locators": options.locators,
            "afterFrame": after_frame,
            "isLoading": is_loading,
            "view": None,
        }
        reports: dict[Frame, FrameReport] = {}
        top = await self._read_frame(page.main_frame, request, reports)
        earlier, self._frames, self._reports = self._reports, list(reports), reports
        self._handles = {frame: handle for frame, handle in self._handles.items() if not frame.is_detached()}
        if top is None:
            return Screen(url=page.url, presence=AppState.BLANK, capabilities=CAPABILITIES)
        if reports != earlier:
            layout = [(each.facts["version"], each.facts["frames"], each.foreign) for each in reports.values()]
            if layout != self._layout:
                self._layout, self._widgets = layout, screens.widgets_of(top)
            self._screen = screens.to_screen(list(reports.values()), self._widgets)
        return self._screen

    async def _read_frame(
        self, frame: Frame, request: dict[str, Any], reports: dict[Frame, FrameReport]
    ) -> FrameReport | None:
        last = self._reports.get(frame)
        given = request | {"known": last.facts["version"] if last else "", "maxElements": self._max_elements}
        answer = await frame.evaluate("given => window.__gherkin2ltl?.read(given)", given)
        if not answer:
            return None
        facts = json.loads(answer[0])
        if "failure" in facts:
            raise DeviceError(f"this page could not be read: {facts['failure']}")
        if "elements" in facts:
            self._max_elements = 2 * facts["elements"]
            raise LargePage
        self._news.append(json.loads(answer[2]))
        is_foreign = frame.url.startswith("http") and origin_of(frame.url) not in self._origins
        widgets = last.widgets if last and answer[1] is None else answer[1]
        report = reports[frame] = FrameReport(len(reports), facts, widgets, is_foreign and bool(frame.parent_frame), {})
        children = [child for child in frame.child_frames if child.url] if facts["frames"] else []
        by_handle = {await self._handle_of(child): child for child in children}
        for window in (each for each in facts["frames"] if each["handle"] in by_handle):
            if len(reports) >= MAX_FRAMES:
                facts["truncated"] = True
                break
            inner = request | {"view": window["view"], "afterFrame": False, "locators": False}  # no XPath reaches in
            if child := await self._read_frame(by_handle[window["handle"]], inner, reports):
                report.children[window["index"]] = child, tuple(window["matrix"])
        return report

    def take_news(self) -> list[dict[str, Any]]:
        """Return what each frame has reported for the record of effects since the last call, the top frame first."""
        news, self._news = self._news, []
        return news

    async def begin_cause(self, is_typing: bool, is_read_only: bool) -> None:
        """Tell each frame that an action begins."""
        calls = (
            each.evaluate(
                "given => window.__gherkin2ltl?.begin(given)", {"isTyping": is_typing, "isReadOnly": is_read_only}
            )
            for each in self._frames
        )
        await asyncio.gather(*calls, return_exceptions=True)  # a frame may have gone

    async def motion_of(self, page: Page, options: ReadOptions) -> LoadState | None:
        """Ask the top frame whether it will change by itself, and take its news, without reading what it shows."""
        if answer := await page.evaluate("patience => window.__gherkin2ltl?.glance(patience)", _patience(options)):
            self._news.append(json.loads(answer[1]))
        return LoadState(answer[0]) if answer else None

    async def advance(self, page: Page, options: ReadOptions, limit: float) -> tuple[float, bool]:
        """Skip to the page's next timer. Return the seconds skipped, and whether the page may have changed."""
        how = {"limit": 1000 * limit, "patience": _patience(options), "settling": options.purpose != Purpose.WAITING}
        step = await page.evaluate("how => __gherkin2ltl.advance(how)", how)
        return step["skipped"] / 1000, step["isWorthReading"]

    @property
    def has_one_clock(self) -> bool:
        """Return whether only one of the frames is the app's."""
        return sum(not report.foreign for report in self._reports.values()) == 1

    async def _handle_of(self, frame: Frame) -> str:
        if frame not in self._handles:
            element = await frame.frame_element()
            self._handles[frame] = await element.evaluate("frame => __gherkin2ltl.handleOf(frame)")
        return self._handles[frame]

    def locate(self, widget: Widget | None) -> tuple[Frame, str]:
        number, _, handle = (widget.handle if widget and widget.handle else "0:").partition(":")
        if int(number) >= len(self._frames):
            raise NotActionable("it is no longer on the page")
        return self._frames[int(number)], handle

    def outwards(self, frame: Frame) -> list[tuple[Frame, str]]:
        """List each frame around this one, with the handle of the element through which it shows."""
        return (
            [(frame.parent_frame, self._handles[frame]), *self.outwards(frame.parent_frame)]
            if frame.parent_frame
            else []
        )


def _patience(options: ReadOptions) -> dict[str, object]:
    return {"horizon": 1000 * options.horizon, "beforeAction": options.purpose == Purpose.ACTING}


class Element:
    """Points at something on the page for the script to act on. With no handle, that is the frame itself."""

    def __init__(self, frame: Frame, handle: str, confined: bool) -> None:
        self.frame, self.handle, self._confined = frame, handle, confined

    async def call(self, name: str, **given: Any) -> Any:
        given |= {"name": name, "handle": self.handle, "confined": self._confined}
        answer = await self.frame.evaluate("given => __gherkin2ltl.call(given)", given)
        if "problem" in answer:
            raise NotActionable(answer["problem"])
        return answer

    def other(self, handle: str = "", frame: Frame | None = None) -> "Element":
        return Element(frame or self.frame, handle, self._confined)

    async def node(self) -> ElementHandle:
        found = await self.frame.evaluate_handle("handle => __gherkin2ltl.elementAt(handle)", self.handle)
        if node := found.as_element():
            return node
        raise NotActionable("it is no longer on the page")
