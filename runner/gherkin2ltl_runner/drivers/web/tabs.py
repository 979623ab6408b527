"""Watches one browser context: its pages, and all that they do behind the screen."""

import asyncio
import contextlib
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import (
    Browser,
    BrowserContext,
    Dialog,
    Error,
    Page,
    Request,
    Response,
    Route,
    ViewportSize,
    WebError,
)
from playwright.async_api import Download as FileDownload

from gherkin2ltl_runner.drivers.web.bundle import page_script
from gherkin2ltl_runner.drivers.web.caching import may_outlive_scenario
from gherkin2ltl_runner.drivers.web.profile import Profile
from gherkin2ltl_runner.drivers.web.traffic import Traffic
from gherkin2ltl_runner.drivers.web.write_guard import WriteGuard
from gherkin2ltl_runner.gui.driver import Incident, NotActionable
from gherkin2ltl_runner.gui.model.browser_state import Download
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER
from gherkin2ltl_runner.gui.model.origins import origin_of
from gherkin2ltl_runner.gui.model.screen import LoadState
from gherkin2ltl_runner.gui.text.matching import find_words

MAX_REDIRECTS = 20  # pages that one action may lead through, as browsers allow a server
MAX_DOWNLOAD_READ = 20_000_000  # bytes. A larger file counts as downloaded, and its contents are not read
# As Chromium, Firefox and WebKit word them.
_CALLED_OFF = re.compile(r"aborted|cancel|interrupted", re.IGNORECASE)
_REFUSED = re.compile(r"connection.refused|could not connect", re.IGNORECASE)


class Tabs:
    def __init__(self, context: BrowserContext, origins: set[str], profile: Profile, traffic: Traffic) -> None:
        self.context, self.origins, self.profile, self.traffic = context, origins, profile, traffic
        self._guard = WriteGuard(traffic)
        self.front: Page | None = None  # if a step has chosen one
        self.downloads: list[Download] = []
        self.errors: list[str] = []
        self.is_confined = False  # the last action was the runner's own
        self.asks_before_leaving = False  # only a written step is asked; the runner itself just leaves
        self.is_spent = False  # something was set up that only a new context undoes
        self.has_cached_data = False  # the cache may hold more than static files
        self._window: ViewportSize | None = None
        self._downloading = 0
        self._is_routed = False
        self.faults_met: dict[str, bool] = {}  # for each fault that a step planned: whether a request has had it
        self.dialog: Dialog | None = None
        self.answer = ""
        self.alerts: list[str] = []
        self.incidents: list[Incident] = []
        self.crash = ""
        self.unreachable = ""
        self.visited: set[str] = set()
        self.interrupted = asyncio.Event()  # a call into the page will not return for now
        self._statuses: dict[Page, str] = {}
        self.documents: dict[str, Response] = {}  # the last answer for each address that a tab has shown
        self._navigations: set[Request] = set()
        self.pages_entered = 0  # since the last gesture, or the last page that stayed
        context.on("page", self._on_page)
        context.on("dialog", self._on_dialog)
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfinished", self._on_finish)
        context.on("requestfailed", self._on_failure)
        context.on("weberror", self._on_error)

    @classmethod
    async def open(
        cls, browser: Browser, options: Mapping[str, Any], origins: set[str], profile: Profile, traffic: Traffic
    ) -> "Tabs":
        context = await browser.new_context(**options)
        if profile.is_traced:
            await context.tracing.start(screenshots=True, snapshots=True)
        if profile.today:
            await context.add_init_script(profile.clock_script())
        await context.add_init_script(page_script())
        tabs = cls(context, origins, profile, traffic)
        tabs._window = (await context.new_page()).viewport_size
        await tabs._route_if_needed()
        return tabs

    async def restore_window(self) -> None:
        if self._window and self.page.viewport_size != self._window:
            await self.page.set_viewport_size(self._window)

    async def adopt(self, profile: Profile) -> None:
        """Switch to a profile that differs only in what an open context can change."""
        old, self.profile, self.is_spent = self.profile, profile, True
        self.faults_met = {each.address: False for each in profile.faults} | self.faults_met
        if profile.offline != old.offline:
            await self.context.set_offline(profile.offline)
        await self._route_if_needed()
        for page in self.context.pages:
            await self._dress(page)

    async def _dress(self, page: Page) -> None:
        if window := self.profile.window:
            await page.set_viewport_size({"width": window[0], "height": window[1]})
        if theme := self.profile.theme:
            await page.emulate_media(color_scheme="dark" if theme == "dark" else "light")

    async def _route_if_needed(self) -> None:
        """Route requests only while there is a use for it, since that turns the browser's cache off."""
        if self._is_routed != bool(self.profile.faults or self._guard.is_needed):
            self._is_routed = not self._is_routed
            await (self.context.route("**/*", self._route) if self._is_routed else self.context.unroute("**/*"))

    async def guard_writes(self, is_read_only: bool) -> None:
        """Say whether the writes of the action that begins are to be blocked."""
        self._guard.begin_action(is_read_only)
        await self._route_if_needed()

    async def drop_the_guard(self) -> None:
        """Stop watching for writes, once the page that could send them has gone."""
        self._guard.reset()
        await self._route_if_needed()

    async def _route(self, route: Route) -> None:
        request = route.request
        faults = [each for each in self.profile.faults if each.matches(request.method, request.url)]
        self.faults_met |= {each.address: True for each in faults}
        await asyncio.sleep(sum(each.delay for each in faults))
        status = next((each.status for each in reversed(faults) if each.status is not None), None)
        with contextlib.suppress(Error):  # the page may have gone meanwhile
            if await self._guard.stops(request, lambda: self.is_navigating):
                # An empty answer leaves the page where it is.
                await (route.fulfill(status=204) if request.is_navigation_request() else route.abort("aborted"))
            elif status is None:
                await route.continue_()
            else:
                await (route.fulfill(status=status) if status else route.abort("failed"))

    @property
    def page(self) -> Page:
        """Return the tab in front. A new tab stays in front until it closes, or a step turns to another."""
        return self.front if self.front and not self.front.is_closed() else self.context.pages[-1]

    async def turn_to(self, which: str) -> None:
        """Bring up the "new", "first" or "previous" tab, or the one whose title or address follows a "="."""
        pages = self.context.pages
        if which.startswith("="):
            found = [page for page in pages if find_words(which[1:], await page.title()) or which[1:] in page.url]
        else:
            found = {"new": pages[1:][-1:], "first": pages[:1], "previous": pages[: pages.index(self.page)][-1:]}[which]
        if len(found) != 1:
            raise NotActionable(f"{len(found)} of the {len(pages)} open tabs fit")
        self.front = found[0]
        await self.front.bring_to_front()

    @property
    def server_error(self) -> str:
        return self._statuses.get(self.page, "")

    @property
    def is_navigating(self) -> bool:
        return bool(self._navigations)

    def begin_action(self) -> None:
        self.traffic.begin_gesture()
        self.alerts, self.pages_entered = [], 0

    def forget_what_happened(self) -> None:
        self.incidents, self.downloads, self.errors, self.unreachable, self.is_confined = [], [], [], "", False
        self.documents = {}
        self.traffic.begin_record()

    def forget_requests(self) -> None:
        self.traffic.forget_pending()
        self._navigations.clear()

    @property
    def motion(self) -> LoadState:
        return LoadState.LOADING if self._downloading else self.traffic.motion(self._has_a_fault)

    def _on_page(self, page: Page) -> None:
        self.front = None
        page.on("download", self._on_download)
        page.on("crash", lambda _page: self._on_crash())
        page.on("close", lambda _page: self.forget_requests())

    async def _on_download(self, download: FileDownload) -> None:
        self._downloading += 1
        try:
            with contextlib.suppress(Error), tempfile.TemporaryDirectory() as folder:  # one that fails is no download
                await download.save_as(path := Path(folder, "download"))
                self.downloads.append(Download(download.suggested_filename, _text_of(path)))
        finally:
            self._downloading -= 1

    def _on_crash(self) -> None:
        self.crash = "the browser's tab crashed"
        self.interrupted.set()

    async def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type in ("confirm", "prompt") or (dialog.type == "beforeunload" and self.asks_before_leaving):
            self.dialog, self.answer = dialog, dialog.default_value
            self.interrupted.set()
            return
        if dialog.type == "alert":
            self.alerts.append(dialog.message)
        await dialog.accept()

    def _on_request(self, request: Request) -> None:
        if urlsplit(request.url).username is not None:  # the browser remembers credentials as long as the context
            self.is_spent = True
        self.traffic.note_sent(request)
        if request.is_navigation_request():
            self.visited.add(origin_of(request.url))
            if self._page_of(request):
                self._navigations.add(request)
                self.pages_entered += 1
                if self.pages_entered >= MAX_REDIRECTS:
                    self.crash = f"it redirects without end, at {urlsplit(request.url).path}"
                self.interrupted.set()

    def _page_of(self, request: Request) -> Page | None:
        """Return the page that the request replaces, if it is a navigation."""
        try:
            frame = request.frame
        except Exception:  # a pop-up's first request comes before its frame, and Playwright raises
            return None
        return frame.page if request.is_navigation_request() and frame.parent_frame is None else None

    def _on_response(self, response: Response) -> None:
        request = response.request
        self._navigations.discard(request)
        self.traffic.note_status(request, response.status)
        self.has_cached_data |= not may_outlive_scenario(response)
        failure = f"{request.method} {urlsplit(request.url).path} answered {response.status}"
        if page := self._page_of(request):
            self._statuses[page] = failure if response.status >= 500 else ""
            self.documents[response.url] = response
            if response.status < 300:  # the old page's requests end without a word
                self.traffic.forget_pending(but=request)
        if response.status >= 400 and self._is_news(request):
            self.incidents.append(Incident("failed request", failure))

    def _is_news(self, request: Request) -> bool:
        """Return whether to report this request's failure: it is the app's own, and no step made it fail."""
        return origin_of(request.url) in self.origins and "favicon" not in request.url and not self.is_planned(request)

    def is_planned(self, request: Request) -> bool:
        """Return whether a step has made this request fail or be slow."""
        return self.profile.offline or self._has_a_fault(request)

    def _has_a_fault(self, request: Request) -> bool:
        return any(each.matches(request.method, request.url) for each in self.profile.faults)

    async def _on_finish(self, request: Request) -> None:
        await self.traffic.read_answer(request)
        self._on_end(request)

    def _on_end(self, request: Request) -> None:
        self.traffic.note_end(request)
        self._navigations.discard(request)

    def _on_failure(self, request: Request) -> None:
        self._on_end(request)
        if _CALLED_OFF.search(request.failure or ""):
            return
        self.traffic.note_status(request, NO_ANSWER)
        if self._is_news(request):
            self.incidents.append(
                Incident("failed request", f"{request.method} {urlsplit(request.url).path}: {request.failure}")
            )
            if _REFUSED.search(request.failure or ""):
                self.unreachable = request.url

    def _on_error(self, error: WebError) -> None:
        if self.traffic.blocked():  # the app is not to blame
            return
        self.errors.append(f"{error.error.name or 'Error'}: {error.error.message}")
        self.incidents.append(Incident("page error", self.errors[-1]))


def _text_of(path: Path) -> str | None:
    with contextlib.suppress(UnicodeDecodeError):
        return path.read_text("utf-8-sig") if path.stat().st_size <= MAX_DOWNLOAD_READ else None
    return None
