"""Implements the driver protocol for a browser."""

import asyncio
import contextlib
import time
from collections.abc import Collection, Coroutine
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urljoin

from playwright.async_api import Error

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ApiRequest
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl_runner.drivers.web import screens
from gherkin2ltl_runner.drivers.web.access import error_state
from gherkin2ltl_runner.drivers.web.browser import BrowserThread, first_line
from gherkin2ltl_runner.drivers.web.browser_state import read_browser_state
from gherkin2ltl_runner.drivers.web.frames import Frames, LargePage
from gherkin2ltl_runner.drivers.web.input import Input
from gherkin2ltl_runner.drivers.web.interception import WebInterceptor
from gherkin2ltl_runner.drivers.web.profile import Profile
from gherkin2ltl_runner.drivers.web.recorder import Recorder
from gherkin2ltl_runner.drivers.web.sending import send
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.drivers.web.users import Users
from gherkin2ltl_runner.gui.driver import (
    FAULT_UNMET,
    Call,
    DeviceError,
    Gesture,
    Incident,
    NotActionable,
    Reading,
    ReadOptions,
    SessionLost,
)
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.messages import Response
from gherkin2ltl_runner.gui.model.origins import origin_of
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen

UNRESPONSIVE_AFTER = 30.0  # seconds
LEAVING_SECONDS = 1.0  # from the answer that lets a page go, until the next is asked for
_SCHEDULED = (LoadState.UNDER_WAY, LoadState.EXPECTED)
Result = TypeVar("Result")


class WebDriver:
    capabilities = screens.CAPABILITIES

    def __init__(self, url: str, browser: BrowserThread, profile: Profile | None = None) -> None:
        self._url, self._thread = url, browser
        self._users = Users(url, browser, profile or Profile(), self._unless_interrupted)
        self._origins, self.clock = self._users.origins, self._users.clock
        self._recorder = Recorder()
        self._touched: set[Tabs] = set()  # in which the user has done something
        self._frames = Frames(self._origins)
        self._home_urls: tuple[str, ...] = ()
        self._page_screen = Screen()
        self._last: tuple[Screen, dict[str, Any], Screen] = Screen(), {}, Screen()
        self._just_acted = self._counts_calls = self._was_loading = False

    def reset(self) -> None:
        self._call(self._reset())

    def leave(self) -> list[str]:
        self._thread.start_soon()
        everyone = self._users.everyone
        with contextlib.suppress(SessionLost):  # the reset connects anew
            self._call(self._users.leave())
        return [write for tabs in everyone for write in tabs.traffic.take_writes(self._origins)]

    def perform(self, gesture: Gesture) -> None:
        self._call(self._perform(gesture))

    def read(self, options: ReadOptions) -> Reading:
        return self._call(self._skip_and_read(options))

    @property
    def origins(self) -> frozenset[str]:
        return frozenset(self._origins)

    def send(self, request: ApiRequest, listed: Collection[str]) -> Response:
        return self._call(send(self._open_tabs, self._url, request, listed))

    def is_at_work(self, options: ReadOptions) -> bool:
        return self._call(self._is_at_work(options))

    def begin_record(self, gesture: Gesture) -> None:
        self._call(self._begin_record(gesture))

    def effects(self) -> Effects:
        return self._call(self._recorder.effects(self._tabs)) if self._tabs else Effects()

    @property
    def seconds_skipped(self) -> float:
        return self.clock.skipped

    @property
    def _tabs(self) -> Tabs | None:
        return self._users.tabs

    def incidents(self) -> list[Incident]:
        found: list[Incident] = []
        for tabs in self._users.everyone:
            found += tabs.incidents
            found += [Incident("crash", tabs.crash)] if tabs.crash and tabs is not self._tabs else []
            unmet = [address for address, is_met in tabs.faults_met.items() if not is_met]
            found += [Incident(FAULT_UNMET, f'no request went to "{address}"') for address in unmet]
            tabs.incidents = []
        return found

    @property
    def has_new_writes(self) -> bool:
        return any(tabs.traffic.new_writes(self._origins) for tabs in self._users.everyone)

    def writes(self) -> list[str]:
        return [write for tabs in self._users.everyone for write in tabs.traffic.take_writes(self._origins)]

    def interceptor(self) -> WebInterceptor:
        return WebInterceptor(lambda: self._open_tabs, self._call)

    def screenshot(self) -> bytes | None:
        tabs = self._tabs
        if tabs is None or tabs.dialog or tabs.crash or tabs.is_navigating:
            return None
        with contextlib.suppress(Error):
            return self._thread.call(tabs.page.screenshot(type="jpeg", quality=60, timeout=3000, caret="initial"))
        return None

    def save_trace(self, path: Path) -> bool:
        if (tabs := self._tabs) and tabs.profile.is_traced:
            with contextlib.suppress(Error):  # the browser has gone, which the verdict tells
                self._thread.call(tabs.context.tracing.stop(path=path))
                return True
        return False

    def count_script_calls(self) -> None:
        """Count the calls of the app's functions, from the next reset on."""
        self._counts_calls = True

    def script_calls(self) -> list[Call]:
        """List the app's own functions that have run since the last time, from the browser's block coverage."""
        devtools, tabs = self._users.devtools, self._open_tabs
        if devtools is None or not devtools.serves(tabs) or tabs.dialog or tabs.is_navigating:
            return []
        return self._call(devtools.calls(self._origins))

    def abort(self) -> bool:
        for tabs in self._users.everyone:
            tabs.is_spent = True  # a page that hangs can only be closed
        return self._thread.abort()

    def close(self) -> None:
        self._thread.close()

    def _call(self, work: Coroutine[Any, Any, Result]) -> Result:
        try:
            return self._thread.call(work)
        except Error as error:
            self._users.tabs = None
            raise SessionLost(f"the browser failed: {first_line(error)}") from None

    @property
    def _open_tabs(self) -> Tabs:
        if self._tabs is None or not self._tabs.context.pages:
            self._users.tabs = None
            raise SessionLost("the browser's page was closed")
        return self._tabs

    async def _reset(self) -> None:
        self._touched.clear()
        self._forget_the_page()
        self._recorder = Recorder()
        try:
            await self._users.reset(self._counts_calls)
        except NotActionable as error:
            raise UsageError(str(error)) from None

    async def _begin_record(self, gesture: Gesture) -> None:
        tabs = self._open_tabs
        await self._recorder.begin(tabs, gesture)
        if not (tabs.dialog or tabs.is_navigating):  # what an answer sets off goes on from the action that asked
            await self._unless_interrupted(self._frames.begin_cause(gesture.verb == Verb.TYPE, gesture.read_only))

    def _forget_the_page(self) -> None:
        self._page_screen, self._just_acted = Screen(), True

    async def _unless_interrupted(self, work: Coroutine[Any, Any, Result]) -> Result | None:
        """Await a call into the page, or give it up: it does not return while a dialog is open or a page is awaited."""
        tabs = self._open_tabs
        if not (tabs.dialog or tabs.crash):
            tabs.interrupted.clear()
        task, interruption = asyncio.ensure_future(work), asyncio.ensure_future(tabs.interrupted.wait())
        patience = UNRESPONSIVE_AFTER + self._frames.seconds_to_read
        done, _ = await asyncio.wait([task, interruption], timeout=patience, return_when="FIRST_COMPLETED")
        interruption.cancel()
        if not done:
            tabs.crash = f"the page has not responded for {patience:.0f} seconds"
        return task.result() if task in done else None

    async def _perform(self, gesture: Gesture) -> None:
        tabs = self._open_tabs
        if gesture.verb == Verb.LOAD_ANEW and tabs in self._touched:  # else, as after any set-up, the app starts again
            gesture = _loading_anew(tabs, gesture)
        page, value = tabs.page, gesture.value or ""
        self._just_acted = True
        if gesture.verb == Verb.TURN_TO_USER:  # what an earlier action started there is still awaited
            self._forget_the_page()
            await self._users.turn_to(value)
            return
        tabs.begin_action()
        await tabs.guard_writes(gesture.read_only)
        tabs.is_confined = tabs.is_confined if gesture.verb.has(Trait.PASSIVE) else gesture.confined
        tabs.asks_before_leaving = not (
            tabs.is_confined or gesture.verb == Verb.RESTART or gesture.verb.has(Trait.SETS_UP)
        )
        self._touched |= set() if gesture.verb.has(Trait.SETS_UP) else {tabs}
        if tabs.dialog:
            await self._answer(tabs, gesture)
        elif gesture.verb.has(Trait.SETS_UP):
            await self._users.set_up(tabs, gesture.verb, value, is_untouched=tabs not in self._touched)
            self._touched |= {self._open_tabs} if tabs in self._touched else set()
        elif gesture.verb == Verb.TURN_TO_TAB:
            await tabs.turn_to(value)
        elif gesture.verb == Verb.CLOSE_TAB:
            if len(tabs.context.pages) == 1:
                raise NotActionable("it is the only tab")
            await page.close()
        elif gesture.widget and gesture.widget.handle == screens.ALREADY_CLOSED:
            pass
        elif gesture.verb == Verb.RESTART:
            self._forget_the_page()
            await self._users.launch(tabs)
        elif gesture.verb == Verb.BACK and not self._page_screen.can_go_back and len(tabs.context.pages) > 1:
            await page.close()
        elif gesture.verb == Verb.ROTATE and page.viewport_size:
            short, long = sorted((page.viewport_size["width"], page.viewport_size["height"]))
            wide = gesture.value == "landscape" if gesture.value else page.viewport_size["width"] == short
            await page.set_viewport_size({"width": long if wide else short, "height": short if wide else long})
        else:
            try:
                await self._unless_interrupted(self._in_page(tabs, gesture))
                if gesture.verb in (Verb.RELOAD, Verb.OPEN, Verb.BACK) and tabs.is_navigating:
                    self._forget_the_page()  # what it showed says nothing of the page that is coming
            except Error as error:
                # A pop-up may close under the very tap, and an address may turn out to be a file.
                if not page.is_closed() and "Download is starting" not in str(error):
                    raise NotActionable(first_line(error)) from None

    async def _in_page(self, tabs: Tabs, gesture: Gesture) -> None:
        if gesture.verb in (Verb.OPEN, Verb.OPEN_TAB):
            if gesture.verb == Verb.OPEN_TAB:
                await tabs.context.new_page()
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
            tabs.interrupted.clear()
            await (dialog.accept(tabs.answer) if choice == screens.ACCEPT else dialog.dismiss())
            if dialog.type == "beforeunload" and choice == screens.ACCEPT:
                with contextlib.suppress(TimeoutError):  # a page from the history may need no request
                    await asyncio.wait_for(tabs.interrupted.wait(), LEAVING_SECONDS)
        else:
            raise NotActionable("a dialog is open: accept or dismiss it first")

    async def _skip_and_read(self, options: ReadOptions) -> Reading:
        may_skip = self._last[2].motion in _SCHEDULED and self._frames.has_one_clock and not self._just_acted
        self.clock.skip(await self._skip(options) if may_skip else 0.0)
        start = self.clock.now()
        screen = await self._read(options)
        return Reading(screen, start, self.clock.now(), self._recorder.take_quiet())

    async def _is_at_work(self, options: ReadOptions) -> bool:
        tabs = self._open_tabs
        # What shows before a write is answered is evidence, if the write is then refused.
        if tabs.unreachable or tabs.crash or tabs.dialog or (tabs in self._touched and tabs.traffic.awaits_a_write):
            return False
        if tabs.is_navigating:
            return True
        was_loading = tabs.motion == LoadState.LOADING
        with contextlib.suppress(Error):  # the document was replaced under the script
            if len(tabs.page.frames) == 1 and (
                motion := await self._unless_interrupted(self._frames.motion_of(tabs.page, options))
            ):
                self._recorder.note(tabs, self._frames.take_news(), tabs.page.url)
                motion = screens.busiest(motion, LoadState.LOADING if was_loading else tabs.motion)
                self.clock.skip(await self._skip(options) if motion == LoadState.UNDER_WAY else 0.0)
                return motion in (LoadState.UNDER_WAY, LoadState.LOADING)
        return False

    async def _skip(self, options: ReadOptions) -> float:
        """Run the page's timers at once until one changes it or sends a request, and return the seconds that this saved."""
        tabs, skipped = self._open_tabs, 0.0
        if len(tabs.context.pages) > 1:
            return skipped
        with contextlib.suppress(Error):  # a timer may lead to another page
            while skipped < options.may_skip and not (tabs.traffic.takes_real_time or tabs.dialog or tabs.crash):
                step = await self._unless_interrupted(
                    self._frames.advance(tabs.page, options, options.may_skip - skipped)
                )
                seconds, has_changed = step or (0.0, True)
                skipped += seconds
                if has_changed or not seconds:
                    break
        return skipped

    async def _read(self, options: ReadOptions) -> Screen:
        began = time.monotonic()
        while True:
            tabs = self._open_tabs
            if tabs.unreachable:
                raise DeviceError(
                    f"the app's server has stopped answering at {origin_of(tabs.unreachable)}\nStart it again."
                )
            if tabs.crash:
                return Screen(presence=AppState.CRASHED, crash=tabs.crash)
            if tabs.dialog:
                return screens.dialog_screen(self._page_screen, tabs.dialog.type, tabs.dialog.message, tabs.answer)
            if tabs.is_navigating:  # the old page stays up until the server answers
                return replace(self._page_screen, motion=LoadState.LOADING)
            try:
                if await self._unless_interrupted(self._read_page(tabs, options)):
                    screen = self._with_context(tabs, self._page_screen)
                    if not (options.browser_kinds or tabs.profile.today or tabs.profile.time_zone):
                        return screen
                    clipboard = (
                        await self._users.clipboard()
                        if AssertionKind.CLIPBOARD in options.browser_kinds and self._thread.engine == "chromium"
                        else None
                    )
                    if state := await self._unless_interrupted(
                        read_browser_state(tabs, options.browser_kinds, clipboard)
                    ):
                        return replace(screen, browser_state=state)
            except LargePage:
                continue
            except Error:  # the document was replaced under the script
                if time.monotonic() - began > UNRESPONSIVE_AFTER or not (await self._thread.browser()).contexts:
                    raise
                await asyncio.sleep(0.01)

    async def _read_page(self, tabs: Tabs, options: ReadOptions) -> bool:
        after_frame, self._just_acted = not self._just_acted, False
        self._was_loading = tabs.motion == LoadState.LOADING  # an answer that comes meanwhile is not on this reading
        self._page_screen = await self._frames.read(tabs.page, options, after_frame, self._was_loading)
        self._recorder.note(tabs, self._frames.take_news(), self._page_screen.url)
        return True

    def _with_context(self, tabs: Tabs, screen: Screen) -> Screen:
        """Add to a screen what the page's own script cannot know."""
        if tabs not in self._touched:
            self._home_urls = (self._url, screen.url if origin_of(screen.url) in self._origins else self._url)
        document = tabs.documents.get(screen.url.partition("#")[0])
        changes: dict[str, Any] = {"home_urls": self._home_urls, "storage": self._recorder.storage_digest}
        if (
            motion := screens.busiest(screen.motion, LoadState.LOADING if self._was_loading else tabs.motion)
        ) != screen.motion:
            changes["motion"] = motion
        if motion != LoadState.LOADING:
            tabs.pages_entered = 0
        if len(tabs.context.pages) > 1:
            changes["can_go_back"] = True
        if origin_of(screen.url) not in self._origins and not screen.url.startswith("about:"):
            changes["presence"] = AppState.OUTSIDE
        elif tabs.server_error:
            changes |= {"presence": AppState.CRASHED, "crash": f"the server failed: {tabs.server_error}"}
        elif document and (state := error_state(document, screen)):
            changes["presence"] = state
        if self._last[0] is not screen or self._last[1] != changes:  # a Screen keeps its indexes, so one is reused
            self._last = screen, changes, replace(screen, **changes)
        return screens.with_alerts(self._last[2], tabs.alerts)


def _loading_anew(tabs: Tabs, gesture: Gesture) -> Gesture:
    """Reload the page, or visit its address if a reload would send a form again."""
    address = tabs.page.url.partition("#")[0]
    document = tabs.documents.get(address)
    if document and document.request.method != "GET":
        return replace(gesture, verb=Verb.OPEN, value=address)
    return replace(gesture, verb=Verb.RELOAD)
