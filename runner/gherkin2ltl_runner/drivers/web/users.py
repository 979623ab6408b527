"""Keeps a browser context for each named user, started clean and set up as the steps ask."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any

from playwright.async_api import Browser, Error, Page

from gherkin2ltl.language.ir.values import StoredItem
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.access import send_headers
from gherkin2ltl_runner.drivers.web.browser import BrowserThread, first_line
from gherkin2ltl_runner.drivers.web.browser_state import Clipboard, change_storage
from gherkin2ltl_runner.drivers.web.clock import SkippingClock
from gherkin2ltl_runner.drivers.web.devtools import DevTools
from gherkin2ltl_runner.drivers.web.profile import Profile
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.drivers.web.traffic import Habits, Traffic
from gherkin2ltl_runner.gui.driver import DeviceError, NotActionable
from gherkin2ltl_runner.gui.model.origins import origin_of, own_origins

LOAD_SECONDS = 30.0
UNLOAD_SECONDS = 1.0
MAX_WARM_STARTS = 100  # in one context, since Playwright keeps every request that a context has sent
_ERROR_HINTS = {
    "CERT|SEC_ERROR|certificate": "If its certificate is self-signed, set `ignore-https-errors = true`.",
    "AUTH_CREDENTIALS": "It asks for a name and password. Give them in `basic-auth`.",
    "HTTP_RESPONSE_CODE": "Its server sent an error. Check the address in --app, and `basic-auth` or `header` if it needs them.",
    "REDIRECT": "It redirects without end.",
    "": "Start it, or check the address in --app.",
}
Guard = Callable[[Coroutine[Any, Any, Any]], Awaitable[Any]]


class Users:
    def __init__(self, url: str, thread: BrowserThread, profile: Profile, guarded: Guard) -> None:
        """Start with no context. `guarded` gives up on a call that the page holds up."""
        self._url, self._thread, self._profile, self._guarded = url, thread, profile, guarded
        self.origins = own_origins(url)
        self.clock, self._habits = SkippingClock(), Habits()
        self.tabs: Tabs | None = None  # of the user whose turn it is
        self.devtools: DevTools | None = None
        self._others: dict[str, Tabs] = {}
        self._name = ""  # the first name that a step uses goes to the context that was launched
        self._clipboard: Clipboard | None = None
        self._clipboard_is_clean = False
        self._warm_starts = 0
        self._sending_headers: Browser | None = None

    @property
    def everyone(self) -> list[Tabs]:
        return [*filter(None, [self.tabs]), *self._others.values()]

    async def leave(self) -> None:
        """Close the app's pages. Keep one context, if a wipe will make it as good as new."""
        while self._others:
            await self._others.popitem()[1].context.close()
        if (tabs := self.tabs) and not self._can_be_wiped(tabs):
            self.tabs = None
            await tabs.context.close()
        elif tabs and tabs.page.url != "about:blank":
            tabs.asks_before_leaving = False
            await _unload(tabs.page)

    async def reset(self, counts_calls: bool) -> None:
        await self.leave()
        tabs, self._name, self._clipboard_is_clean = self.tabs, "", False
        if tabs and self.devtools:
            self._warm_starts += 1
            await self.devtools.wipe()
        else:
            self._warm_starts = 0
            tabs = self.tabs = await self._open(self._profile)
            self.devtools = await DevTools.attach(tabs) if self._thread.engine == "chromium" else None
        if counts_calls and self.devtools:
            await self.devtools.count_calls()
        tabs.forget_what_happened()
        await tabs.drop_the_guard()
        await self.launch(tabs)

    def _can_be_wiped(self, tabs: Tabs) -> bool:
        if self._profile.is_traced or self._warm_starts >= MAX_WARM_STARTS:  # a trace begins with its context
            return False
        is_busy = tabs.dialog or tabs.crash or tabs.is_navigating
        origins = (self._profile.storage_state or {}).get("origins", [])
        has_database = any(each.keys() - {"origin", "localStorage"} for each in origins)
        is_plain = len(tabs.context.pages) == len(tabs.visited) == 1 and not (tabs.is_spent or has_database)
        return bool(self.devtools and self.devtools.serves(tabs)) and is_plain and not is_busy

    async def _open(self, profile: Profile) -> Tabs:
        options = profile.context_options(await self._thread.devices(), origin_of(self._url))
        if self._thread.engine == "chromium":
            options["permissions"] = ["clipboard-read", "clipboard-write"]
        elif self._thread.engine == "firefox":
            options.pop("is_mobile", None)  # it has no such mode
        browser = await self._thread.browser()
        try:
            if profile.headers and browser is not self._sending_headers:
                await send_headers(browser, self.origins, profile.headers)
                self._sending_headers = browser
            return await Tabs.open(browser, options, self.origins, profile, Traffic(self.clock, self._habits))
        except Error as error:
            raise NotActionable(f"the browser cannot be set up so: {first_line(error).partition(': ')[2]}") from None

    async def launch(self, tabs: Tabs, url: str | None = None) -> None:
        """Load the app in a tab that is as good as new."""

        async def load() -> None:
            tabs.begin_action()
            tabs.forget_requests()
            try:
                await tabs.page.goto(url or self._url, wait_until="commit", timeout=LOAD_SECONDS * 1000)
            except Error as error:
                tabs.is_spent, cause = True, first_line(error).removeprefix("Page.goto: ")
                hint = next(
                    hint for sign, hint in _ERROR_HINTS.items() if re.search(sign, cause.partition(" at http")[0])
                )
                raise DeviceError(f"the app did not load: {cause}\n{hint}") from None

        for popup in tabs.context.pages[1:]:
            await popup.close()
        if self.devtools and self.devtools.serves(tabs):
            if tabs.page.url != "about:blank":
                await tabs.page.goto("about:blank")
            await self.devtools.as_a_new_tab(load, self._guarded)
            return
        if (used := tabs.page).url != "about:blank":
            await tabs.context.new_page()
            await used.close()
        await load()

    async def turn_to(self, name: str) -> None:
        assert self.tabs
        if self._name and name != self._name:
            self._others[self._name] = self.tabs
            self.tabs = self._others.pop(name, None)
            if self.tabs is None:
                self.tabs = await self._open(self._profile)
                await self.launch(self.tabs)
        self._name = name

    async def clipboard(self) -> Clipboard:
        """Return the clipboard, emptied if this is its first use since the reset."""
        if self._clipboard is None or self._clipboard.page.is_closed():
            self._clipboard = await Clipboard.open(await self._thread.browser())
        if not self._clipboard_is_clean:
            await self._clipboard.write("")
            self._clipboard_is_clean = True
        return self._clipboard

    async def set_up(self, tabs: Tabs, verb: Verb, value: str, is_untouched: bool) -> None:
        """Carry out a set-up step. If the user has done nothing yet, load the app again, so that it starts with it."""
        profile, (name, stored) = tabs.profile.after(verb, value), StoredItem.read(value)
        if is_untouched:
            tabs.forget_what_happened()
        if profile and profile.fixed_at_start != tabs.profile.fixed_at_start:
            await self._reopen(tabs, profile, None if is_untouched else tabs.page.url)
            return
        if profile:
            await tabs.adopt(profile)
        elif verb == Verb.SET_COOKIE:
            await tabs.context.add_cookies(
                [{"name": name, "value": stored, "url": each} for each in tabs.visited & self.origins]
            )
        elif verb == Verb.CLEAR_COOKIES:
            await tabs.context.clear_cookies()
        elif verb in (Verb.SET_STORAGE, Verb.CLEAR_STORAGE):
            await change_storage(tabs, (name, stored) if verb == Verb.SET_STORAGE else None)
        elif verb == Verb.COPY:
            await (await self.clipboard()).write(value)
        if is_untouched and verb != Verb.COPY and not tabs.profile.offline:
            await self.launch(tabs)

    async def _reopen(self, old: Tabs, profile: Profile, url: str | None) -> None:
        """Move to a new context, with the old one's cookies and storage."""
        state = await old.context.storage_state()
        tabs = await self._open(replace(profile, storage_state=state, offline=False))
        await old.context.close()
        tabs.downloads, tabs.errors, tabs.incidents, self.tabs = old.downloads, old.errors, old.incidents, tabs
        tabs.faults_met = old.faults_met
        await self.launch(tabs, url)
        await tabs.adopt(profile)


async def _unload(page: Page) -> None:
    """Empty a tab, by the page's own hand if it lets us. The blank page then inherits its Cross-Origin-Opener-Policy.

    With another policy, the next load would get a new process, and compile the app's scripts again.
    """
    with contextlib.suppress(Error, TimeoutError):
        async with asyncio.timeout(UNLOAD_SECONDS), page.expect_navigation(url="about:blank"):
            await page.evaluate("location.replace('about:blank')")
    if page.url != "about:blank":
        await page.goto("about:blank")
