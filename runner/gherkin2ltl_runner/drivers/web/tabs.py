"""One browser context: its pages, and all that they do behind the screen."""

import asyncio
import time
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, Dialog, Page, Request, Response, WebError

from gherkin2ltl_runner.drivers.web.bundle import page_script
from gherkin2ltl_runner.gui.driver import Incident
from gherkin2ltl_runner.gui.screen import Motion

LONG_REQUEST = 5.0  # seconds. An address that has once taken this long is taken for a long poll
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
_AWAITED = ("document", "xhr", "fetch", "script", "stylesheet")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Tabs:
    def __init__(self, context: BrowserContext, origins: set[str]) -> None:
        self.context, self._origins = context, origins
        self.dialog: Dialog | None = None
        self.answer = ""
        self.alerts: list[str] = []
        self.incidents: list[Incident] = []
        self.writes: list[str] = []
        self.crash = ""
        self.unreachable = ""
        self.visited: set[str] = set()
        self.interrupted = asyncio.Event()  # a call into the page will not return for now
        self._statuses: dict[Page, str] = {}
        self.missing_pages: set[str] = set()
        self._pending: dict[Request, float] = {}
        self._navigations: set[Request] = set()
        self._long_polls: set[str] = set()
        self._acted_at = 0.0
        context.on("page", self._on_page)
        context.on("dialog", self._on_dialog)
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfinished", self._on_end)
        context.on("requestfailed", self._on_failure)
        context.on("weberror", self._on_error)

    @classmethod
    async def open(cls, browser: Browser, origins: set[str]) -> "Tabs":
        context = await browser.new_context(viewport={"width": 1280, "height": 800}, accept_downloads=False)
        await context.add_init_script(page_script())
        tabs = cls(context, origins)
        await context.new_page()
        return tabs

    @property
    def page(self) -> Page:
        """A pop-up has the attention until it closes."""
        return self.context.pages[-1]

    @property
    def server_error(self) -> str:
        return self._statuses.get(self.page, "")

    @property
    def is_navigating(self) -> bool:
        return bool(self._navigations)

    def begin_action(self) -> None:
        self._acted_at = time.monotonic()
        self.alerts = []

    def forget_requests(self) -> None:
        self._pending.clear()
        self._navigations.clear()

    @property
    def motion(self) -> Motion:
        now = time.monotonic()
        self._long_polls |= {_address(request) for request, at in self._pending.items() if now - at > LONG_REQUEST}
        started = [request for request, at in self._pending.items() if at >= self._acted_at]
        if any(request.resource_type == "document" or _address(request) not in self._long_polls for request in started):
            return Motion.LOADING
        return Motion.EXPECTED if started else Motion.UNKNOWN if self._pending else Motion.STILL

    def _on_page(self, page: Page) -> None:
        page.on("crash", lambda _page: self._on_crash())
        page.on("close", lambda _page: self.forget_requests())

    def _on_crash(self) -> None:
        self.crash = "the browser's tab crashed"
        self.interrupted.set()

    async def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.type in ("confirm", "prompt"):
            self.dialog, self.answer = dialog, dialog.default_value
            self.interrupted.set()
            return
        if dialog.type == "alert":
            self.alerts.append(dialog.message)
        await dialog.accept()

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _AWAITED and request.method not in _SAFE_METHODS:
            self.writes.append(f"{request.method} {urlsplit(request.url).path}")
        if request.resource_type in _AWAITED:
            self._pending[request] = time.monotonic()
        if request.is_navigation_request():
            self.visited.add(origin_of(request.url))
            if self._page_of(request):
                self._navigations.add(request)
                self.interrupted.set()

    def _page_of(self, request: Request) -> Page | None:
        """The page that the request replaces."""
        try:
            frame = request.frame
        except Exception:  # a pop-up's first request comes before its frame, and Playwright raises
            return None
        return frame.page if request.is_navigation_request() and frame.parent_frame is None else None

    def _on_response(self, response: Response) -> None:
        request = response.request
        self._navigations.discard(request)
        failure = f"{request.method} {urlsplit(request.url).path} answered {response.status}"
        if page := self._page_of(request):
            self._statuses[page] = failure if response.status >= 500 else ""
            self.missing_pages.discard(response.url)
            if response.status in (404, 410):
                self.missing_pages.add(response.url)
            if response.status < 300:  # the old page's requests end without a word
                self._pending = {request: time.monotonic()} if request in self._pending else {}
        if response.status >= 400 and origin_of(request.url) in self._origins and "favicon" not in request.url:
            self.incidents.append(Incident("failed request", failure))

    def _on_end(self, request: Request) -> None:
        self._pending.pop(request, None)
        self._navigations.discard(request)

    def _on_failure(self, request: Request) -> None:
        self._on_end(request)
        if origin_of(request.url) in self._origins and "ERR_ABORTED" not in (request.failure or ""):
            self.incidents.append(
                Incident("failed request", f"{request.method} {urlsplit(request.url).path}: {request.failure}")
            )
            if "ERR_CONNECTION_REFUSED" in (request.failure or ""):
                self.unreachable = request.url

    def _on_error(self, error: WebError) -> None:
        self.incidents.append(Incident("page error", f"{error.error.name or 'Error'}: {error.error.message}"))


def _address(request: Request) -> str:
    return request.url.partition("?")[0]
