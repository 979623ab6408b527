"""The web driver."""

import asyncio
import contextlib
import time
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

from playwright.async_api import CDPSession, Error

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.drivers.web import screens
from gherkin2ltl_runner.drivers.web.browser import BrowserThread, first_line
from gherkin2ltl_runner.drivers.web.frames import Frames
from gherkin2ltl_runner.drivers.web.input import Input
from gherkin2ltl_runner.drivers.web.tabs import Tabs, origin_of
from gherkin2ltl_runner.gui.driver import (
    Call,
    DeviceError,
    Gesture,
    Incident,
    NotDone,
    Reading,
    SessionLost,
    WallClock,
    Watch,
)
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen

UNRESPONSIVE_AFTER = 30.0  # seconds
Result = TypeVar("Result")


class WebDriver:
    has_side_effects = True
    clock = WallClock()

    def __init__(self, url: str, browser: BrowserThread) -> None:
        self._url, self._thread = url, browser
        self._origins = {origin_of(url)}
        self._tabs: Tabs | None = None
        self._devtools: CDPSession | None = None
        self._frames = Frames(self._origins)
        self._home_urls: tuple[str, ...] = ()
        self._is_untouched = True  # since the launch
        self._page_screen = Screen()
        self._last: tuple[Screen, dict[str, Any], Screen] = Screen(), {}, Screen()
        self._just_acted = self._counts_calls = False

    def reset(self) -> None:
        self._call(self._reset())

    def perform(self, gesture: Gesture) -> None:
        self._call(self._perform(gesture))

    def read(self, watch: Watch) -> Reading:
        start = time.monotonic()
        screen = self._call(self._read(watch))
        return Reading(screen, start, time.monotonic())

    def incidents(self) -> list[Incident]:
        if self._tabs is None:
            return []
        found, self._tabs.incidents = self._tabs.incidents, []
        return found

    def writes(self) -> list[str]:
        if self._tabs is None:
            return []
        found, self._tabs.writes = self._tabs.writes, []
        return found

    def screenshot(self) -> bytes | None:
        tabs = self._tabs
        if tabs is None or tabs.dialog or tabs.crash or tabs.is_navigating:
            return None
        with contextlib.suppress(Error):
            return self._thread.call(tabs.page.screenshot(type="jpeg", quality=60, timeout=3000, caret="initial"))
        return None

    def count_script_calls(self) -> None:
        """From the next reset on."""
        self._counts_calls = True

    def script_calls(self) -> list[Call]:
        """The app's own functions that have run since the last time, from the browser's block coverage."""
        if self._devtools is None or self._open_tabs.dialog or self._open_tabs.is_navigating:
            return []
        scripts = self._call(self._devtools.send("Profiler.takePreciseCoverage"))["result"]
        return [
            ((urlsplit(script["url"]).path, ranges[0][0]), ranges)
            for script in scripts
            if origin_of(script["url"]) in self._origins
            and script["url"].partition("?")[0].endswith((".js", ".mjs", ".html", "/"))
            for function in script["functions"]
            if (ranges := tuple((r["startOffset"], r["endOffset"], r["count"] > 0) for r in function["ranges"]))[0][2]
        ]

    def close(self) -> None:
        self._thread.close()

    def _call(self, work: Coroutine[Any, Any, Result]) -> Result:
        try:
            return self._thread.call(work)
        except Error as error:
            self._tabs = None
            raise SessionLost(f"the browser failed: {first_line(error)}") from None

    @property
    def _open_tabs(self) -> Tabs:
        if self._tabs is None or not self._tabs.context.pages:
            self._tabs = None
            raise SessionLost("the browser's page was closed")
        return self._tabs

    async def _reset(self) -> None:
        tabs = self._tabs
        is_sound = tabs and len(tabs.context.pages) == 1 and not (tabs.dialog or tabs.crash or tabs.is_navigating)
        # Wiping a page is twice as fast as a new context, and as clean while only one origin has been there.
        if tabs and self._devtools and is_sound and len(tabs.visited) == 1:
            await tabs.page.goto("about:blank")
            await asyncio.gather(
                self._devtools.send("Storage.clearDataForOrigin", {"origin": min(tabs.visited), "storageTypes": "all"}),
                self._devtools.send("Network.clearBrowserCache"),
                tabs.context.clear_cookies(),
                tabs.page.mouse.move(0, 0),
                tabs.page.set_viewport_size({"width": 1280, "height": 800}),
            )
        else:
            if tabs:
                await tabs.context.close()
            tabs = self._tabs = await Tabs.open(await self._thread.browser(), self._origins)
            self._devtools = await tabs.context.new_cdp_session(tabs.page)
            await self._devtools.send("Page.enable")
        if self._counts_calls:
            await self._devtools.send("Profiler.enable")
            await self._devtools.send("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})
            await self._devtools.send("Profiler.takePreciseCoverage")
        tabs.incidents, tabs.unreachable = [], ""
        await self._launch(tabs)
        self._origins.add(origin_of(tabs.page.url))  # the start address may redirect

    async def _launch(self, tabs: Tabs) -> None:
        assert self._devtools
        for popup in tabs.context.pages[1:]:
            await popup.close()
        tabs.begin_action()
        tabs.forget_requests()
        self._page_screen, self._just_acted, self._is_untouched = Screen(), True, True
        forget = {"source": "if (window === top) { sessionStorage.clear(); window.name = ''; }"}
        script = await self._devtools.send("Page.addScriptToEvaluateOnNewDocument", forget)
        try:
            await tabs.page.goto(self._url, wait_until="commit", timeout=UNRESPONSIVE_AFTER * 1000)
        except Error as error:
            self._tabs = None
            cause = first_line(error).removeprefix("Page.goto: ")
            raise DeviceError(f"the app did not load: {cause}\nStart it, or check the address in --app.") from None
        await self._unless_interrupted(self._devtools.send("Page.removeScriptToEvaluateOnNewDocument", script))
        with contextlib.suppress(Error):  # the page may be on its way elsewhere already
            await self._devtools.send("Page.resetNavigationHistory")

    async def _unless_interrupted(self, work: Coroutine[Any, Any, Result]) -> Result | None:
        """A call into the page does not return while a dialog is open or the server has yet to answer."""
        tabs = self._open_tabs
        if not (tabs.dialog or tabs.crash):
            tabs.interrupted.clear()
        task, interruption = asyncio.ensure_future(work), asyncio.ensure_future(tabs.interrupted.wait())
        done, _ = await asyncio.wait([task, interruption], timeout=UNRESPONSIVE_AFTER, return_when="FIRST_COMPLETED")
        interruption.cancel()
        if not done:
            tabs.crash = f"the page has not responded for {UNRESPONSIVE_AFTER:g} seconds"
        return task.result() if task in done else None

    async def _perform(self, gesture: Gesture) -> None:
        tabs = self._open_tabs
        tabs.begin_action()
        self._just_acted, self._is_untouched = True, False
        page = tabs.page
        if tabs.dialog:
            await self._answer(tabs, gesture)
        elif gesture.widget and gesture.widget.handle == screens.ALREADY_CLOSED:
            pass
        elif gesture.verb == Verb.RESTART:
            await tabs.context.pages[0].goto("about:blank")
            await self._launch(tabs)
        elif gesture.verb == Verb.BACK and not self._page_screen.can_go_back and len(tabs.context.pages) > 1:
            await page.close()
        elif gesture.verb == Verb.ROTATE and page.viewport_size:
            short, long = sorted((page.viewport_size["width"], page.viewport_size["height"]))
            wide = gesture.value == "landscape" if gesture.value else page.viewport_size["width"] == short
            await page.set_viewport_size({"width": long if wide else short, "height": short if wide else long})
        else:
            try:
                await self._unless_interrupted(self._in_page(tabs, gesture))
            except Error as error:
                if not page.is_closed():  # a pop-up may close under the very tap
                    raise NotDone(first_line(error)) from None

    async def _in_page(self, tabs: Tabs, gesture: Gesture) -> None:
        if gesture.verb == Verb.OPEN:
            await tabs.page.goto(urljoin(self._url, gesture.value or ""), wait_until="commit")
        elif gesture.verb == Verb.RELOAD:
            await tabs.page.reload(wait_until="commit")
        elif gesture.verb == Verb.BACK:
            await tabs.page.go_back(wait_until="commit")
        else:
            await Input(tabs.page, self._frames, gesture).perform()

    async def _answer(self, tabs: Tabs, gesture: Gesture) -> None:
        assert tabs.dialog
        handle = gesture.widget.handle if gesture.widget else None
        choice = (
            {"Enter": screens.ACCEPT, "Escape": screens.DISMISS}.get(gesture.value or "")
            if gesture.verb == Verb.KEY
            else handle
        )
        if choice == screens.ANSWER:
            tabs.answer = gesture.value or ""
        elif choice in (screens.ACCEPT, screens.DISMISS):
            dialog, tabs.dialog = tabs.dialog, None
            await (dialog.accept(tabs.answer) if choice == screens.ACCEPT else dialog.dismiss())
        else:
            raise NotDone("a dialog is open: accept or dismiss it first")

    async def _read(self, watch: Watch) -> Screen:
        began = time.monotonic()
        while True:
            tabs = self._open_tabs
            if tabs.unreachable:
                raise DeviceError(
                    f"the app's server has stopped answering at {origin_of(tabs.unreachable)}\nStart it again."
                )
            if tabs.crash:
                return Screen(presence=Presence.CRASHED, crash=tabs.crash)
            if tabs.dialog:
                answer = tabs.answer if tabs.dialog.type == "prompt" else None
                return screens.dialog_screen(self._page_screen, tabs.dialog.message, answer)
            if tabs.is_navigating:  # the old page stays up until the server answers
                return replace(self._page_screen, motion=Motion.LOADING)
            try:
                if await self._unless_interrupted(self._read_page(tabs, watch)):
                    return self._with_context(tabs, self._page_screen)
            except Error:  # the document was replaced under the script
                if time.monotonic() - began > UNRESPONSIVE_AFTER or not (await self._thread.browser()).contexts:
                    raise
                await asyncio.sleep(0.01)

    async def _read_page(self, tabs: Tabs, watch: Watch) -> bool:
        after_frame, self._just_acted = not self._just_acted, False
        self._page_screen = await self._frames.read(tabs.page, watch, after_frame)
        return True

    def _with_context(self, tabs: Tabs, screen: Screen) -> Screen:
        """What the page's own script cannot know."""
        if self._is_untouched:
            self._home_urls = (self._url, screen.url)
        changes: dict[str, Any] = {"home_urls": self._home_urls}
        if (motion := screens.busiest(screen.motion, tabs.motion)) != screen.motion:
            changes["motion"] = motion
        if len(tabs.context.pages) > 1:
            changes["can_go_back"] = True
        if origin_of(screen.url) not in self._origins and not screen.url.startswith("about:"):
            changes["presence"] = Presence.OUTSIDE
        elif tabs.server_error:
            changes |= {"presence": Presence.CRASHED, "crash": f"the server failed: {tabs.server_error}"}
        elif screen.url.partition("#")[0] in tabs.missing_pages:
            changes["presence"] = Presence.MISSING
        if self._last[0] is not screen or self._last[1] != changes:  # a Screen keeps its indexes, so one is reused
            self._last = screen, changes, replace(screen, **changes)
        return screens.with_alerts(self._last[2], tabs.alerts)
