"""Drives a web app through Playwright."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

from playwright.sync_api import Browser, Error, Locator, Page, Position, Request, Response, sync_playwright

from .expecting import SHORT_TIMER, Expecting, Texts, run_reset
from .rules import affirms, blank_ids, find_chromium, is_url, origin_of, own_origins

LONG_PRESS = 800  # milliseconds
_HEADINGS = (":is(main, [role=main]) h1", "h1:not(header *)", "h1", "h2")
_SPINNERS = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])"


@dataclass(frozen=True)
class Options:
    url: str = field(repr=False)
    timeout: float = 5.0
    reset: str | None = field(default=None, repr=False)
    engine: str = "chromium"
    browser: str | None = None
    browser_args: Sequence[str] = ()
    device: str | None = None
    window: tuple[int, int] | None = None
    locale: str | None = None
    time_zone: str | None = None
    storage_state: Path | None = None
    basic_auth: str | None = field(default=None, repr=False)  # user:password
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    ignore_https_errors: bool = False


class App(Expecting):
    def __init__(self, page: Page, options: Options) -> None:
        super().__init__(options.timeout)
        self.page, self._url = page, options.url
        self._pending: set[Request] = set()
        self._accepted: list[str] = []
        self._errors: list[str] = []
        self._status = 200  # of the document
        page.add_init_script(path=Path(__file__).with_name("page.js"))
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfailed", lambda request: self._pending.discard(request))
        page.on("pageerror", lambda error: self._errors.append(error.message))
        page.goto(options.url)
        page.set_default_timeout(max(options.timeout, 1) * 1000)

    def _on_request(self, request: Request) -> None:
        if request.resource_type in ("document", "script", "xhr", "fetch"):
            self._pending.add(request)

    def _on_response(self, response: Response) -> None:
        request = response.request
        name = f"{request.method} {blank_ids(request.url)}"
        if request.is_navigation_request() and request.frame == self.page.main_frame:
            self._status = response.status
        if request in self._pending and response.status < 400:
            self._accepted.append(name)
        elif request in self._pending and response.status >= 500:
            self._errors.append(f"{name} got {response.status}")
        self._pending.discard(request)

    def _sleep(self, seconds: float) -> None:
        self.page.wait_for_timeout(seconds * 1000)  # unlike time.sleep, it lets Playwright deliver events

    def _texts(self) -> Texts:
        texts = Texts([], [])
        for frame in self.page.frames:
            with contextlib.suppress(Error):  # it is between two documents
                legible, possible = frame.evaluate("exportedTest.read(document.body)")
                texts.possible.extend(possible)
                if frame == self.page.main_frame or frame.frame_element().is_visible():
                    texts.legible.extend(legible)
        return texts

    def _is_busy(self, horizon: float) -> bool:
        with contextlib.suppress(Error):
            return bool(self.page.evaluate("ms => exportedTest.hasTimer(ms)", horizon * 1000) or self._pending)
        return True

    def _require_working_screen(self) -> None:
        lines = self.read().legible
        assert lines, "the page is blank"
        assert self._is_in_the_app(), "this is an error page, or another site"
        assert not self._errors, f"the page had an error: {self._errors[0]}"
        is_loading = self._pending or any(re.fullmatch(r"(?i)loading\b.{0,30}", line) for line in lines)
        assert not (is_loading or self.page.locator(_SPINNERS).filter(visible=True).count()), "it is still loading"

    def _is_in_the_app(self) -> bool:
        is_refused = self._status in (401, 403, 404, 410) or self._status >= 500
        return not is_refused and origin_of(self.page.url) in own_origins(self._url)

    def _act(self, element: Locator | None = None) -> None:
        """Let the last action end, and start the record of the next. A control that shows on hover is hovered."""
        self.settle(SHORT_TIMER)
        if element:
            element.wait_for(state="attached")
            if not element.is_visible():
                element.locator("xpath=ancestor::*").filter(visible=True).last.hover()
        self.page.evaluate("exportedTest.forgetTimers()")
        self._pending, self._accepted, self._errors = set(), [], []
        self._acting()

    def tap(self, element: Locator, point: str | None = None, count: int = 1, delay: float = 0) -> None:
        """Click an element, or a `point` in percent of it, as "30,70"."""
        self._act(element)
        position = None
        if point and (box := element.bounding_box()):
            across, down = map(float, point.split(","))
            position = Position(x=box["width"] * across / 100, y=box["height"] * down / 100)
        element.click(position=position, click_count=count, delay=delay)

    def double_tap(self, element: Locator, point: str | None = None) -> None:
        self.tap(element, point, count=2)

    def long_press(self, element: Locator, point: str | None = None) -> None:
        self.tap(element, point, delay=LONG_PRESS)

    def hover(self, element: Locator) -> None:
        self._act(element)
        element.hover()

    def type(self, element: Locator, text: str) -> None:
        self._act(element)
        element.fill(text)

    def select(self, element: Locator, option: str) -> None:
        self._act(element)
        element.select_option(label=option)

    def check(self, element: Locator) -> None:
        self._act(element)
        element.check()

    def uncheck(self, element: Locator) -> None:
        self._act(element)
        element.uncheck()

    def key(self, name: str, element: Locator | None = None) -> None:
        self._act(element)
        (element or self.page.keyboard).press(name)

    def scroll(self, direction: str) -> None:
        self.key({"up": "PageUp", "top": "Home", "bottom": "End"}.get(direction, "PageDown"))

    def back(self) -> None:
        self._act()
        self.page.go_back()

    def open(self, address: str) -> None:
        self._act()
        self.page.goto(urljoin(self._url, address))

    def reload(self) -> None:
        self._act()
        self.page.reload()

    def restart(self) -> None:
        self._act()
        self.page.goto("about:blank")
        self.page.goto(self._url)

    def sees(self, words: str, inside: Locator | None = None) -> bool:
        """Return whether a person can read the words, whole and not negated."""
        if inside is None:
            return any(affirms(words, line) for line in self.read().legible)
        places = inside.evaluate_all("all => all.map((each) => exportedTest.read(each)[0])")
        return len(places) == 1 and any(affirms(words, line) for line in places[0])

    def shows(self, element: Locator) -> bool:
        return element.is_visible() and element.evaluate(
            "(each) => each.checkVisibility({opacityProperty: true}) && !each.closest('[inert]')"
        )

    def has_heading(self, text: str) -> bool:
        candidates = (self.page.locator(selector).filter(visible=True).all_inner_texts() for selector in _HEADINGS)
        return " ".join(next(filter(None, candidates), [""])[0].split()) == text

    def has_title(self, text: str) -> bool:
        return " ".join(self.page.title().split()) == text

    def is_at(self, address: str) -> bool:
        return self._is_in_the_app() and is_url(address, self.page.url) is True

    def address_has(self, text: str) -> bool:
        return self._is_in_the_app() and unquote(text) in unquote(self.page.url)

    def value(self, element: Locator) -> str | None:
        return element.input_value() if self.shows(element) else None

    def is_checked(self, element: Locator) -> bool:
        return element.is_checked()

    def is_enabled(self, element: Locator) -> bool:
        assert element.is_visible(), "the control is hidden"
        return element.is_enabled()

    def expect_write(self, request: str) -> None:
        """Wait for the server to accept a request of the last action, such as "POST /orders/*/lines"."""
        self.until(lambda: self.read() and request in self._accepted, f"{request} was not sent, or not accepted")


@contextlib.contextmanager
def launch(options: Options) -> Iterator[App]:
    """Reset the app, and open it in a new browser."""
    run_reset(options.reset)
    with sync_playwright() as playwright:
        program = options.browser or (find_chromium() if options.engine == "chromium" else None)
        browser = playwright[options.engine].launch(executable_path=program, args=options.browser_args)
        if options.headers:
            _send_headers(browser, options)
        page = browser.new_page(**_context_options(options, playwright.devices))
        yield App(page, options)
        browser.close()


def _context_options(options: Options, devices: Mapping[str, Any]) -> dict[str, Any]:
    by_name = {name.casefold(): each for name, each in devices.items()}
    given: dict[str, Any] = dict(by_name[options.device.casefold()]) if options.device else {}
    if options.window:
        given["viewport"] = {"width": options.window[0], "height": options.window[1]}
    if options.basic_auth:
        username, _, password = options.basic_auth.partition(":")
        given["http_credentials"] = {"username": username, "password": password, "origin": origin_of(options.url)}
    return given | {
        "locale": options.locale,
        "timezone_id": options.time_zone,
        "storage_state": options.storage_state,
        "ignore_https_errors": options.ignore_https_errors,
    }


def _send_headers(browser: Browser, options: Options) -> None:
    """Add the headers to requests to the app alone. Playwright's own option would send them to every site."""
    session, origins = browser.new_browser_cdp_session(), own_origins(options.url)

    def add(event: dict[str, Any]) -> None:
        extra = options.headers if origin_of(event["request"]["url"]) in origins else {}
        sent = {name.lower(): value for name, value in (*extra.items(), *event["request"]["headers"].items())}
        entries = [{"name": name, "value": value} for name, value in sent.items()]
        with contextlib.suppress(Error):  # the page may have gone meanwhile
            session.send("Fetch.continueRequest", {"requestId": event["requestId"], "headers": entries})

    session.on("Fetch.requestPaused", add)
    session.send("Fetch.enable", {"patterns": [{"urlPattern": f"{origin}/*"} for origin in origins]})
