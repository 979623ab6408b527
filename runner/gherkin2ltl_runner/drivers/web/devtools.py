"""Does what only Chromium can, through its DevTools protocol: a quick reset, and block coverage."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Error

from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.driver import Call
from gherkin2ltl_runner.gui.model.origins import origin_of

_START_THE_TAB = """if (window === top) {
  sessionStorage.clear();
  window.name = "";
  const stored = %s.find(({ origin }) => origin === location.origin);
  for (const { name, value } of stored?.localStorage ?? []) localStorage.setItem(name, value);
}"""


class DevTools:
    def __init__(self, tabs: Tabs, session: CDPSession) -> None:
        self._tabs, self._session, self._page = tabs, session, tabs.page
        self._to_store: list[Any] = []  # origins with their local storage, for the next load

    @classmethod
    async def attach(cls, tabs: Tabs) -> "DevTools":
        session = await tabs.context.new_cdp_session(tabs.page)
        await session.send("Page.enable")
        return cls(tabs, session)

    def serves(self, tabs: Tabs) -> bool:
        return tabs is self._tabs and not self._page.is_closed()

    async def wipe(self) -> None:
        """Clear all that a blank tab's context holds, but static files. It is as clean as a new one if only one origin was there."""
        tabs = self._tabs
        if tabs.has_cached_data:
            tabs.has_cached_data = False
            await self._session.send("Network.clearBrowserCache")
        await asyncio.gather(
            self._session.send("Storage.clearDataForOrigin", {"origin": min(tabs.visited), "storageTypes": "all"}),
            tabs.context.clear_cookies(),
            tabs.page.mouse.move(0, 0),
            tabs.restore_window(),
        )
        # Playwright's own way to restore a state would empty the cache.
        state = tabs.profile.storage_state or {}
        if state.get("cookies"):
            await tabs.context.add_cookies(state["cookies"])
        self._to_store = [each for each in state.get("origins", []) if each["origin"] in tabs.visited]

    async def as_a_new_tab(
        self, load: Callable[[], Awaitable[None]], guarded: Callable[[Coroutine[Any, Any, Any]], Awaitable[Any]]
    ) -> None:
        """Load the app with no session storage and no history. `guarded` gives up on a call that the page holds up."""
        source, self._to_store = _START_THE_TAB % json.dumps(self._to_store), []
        script = await self._session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        await load()
        await guarded(self._session.send("Page.removeScriptToEvaluateOnNewDocument", script))
        with contextlib.suppress(Error):  # the page may be on its way elsewhere already
            await self._session.send("Page.resetNavigationHistory")

    async def count_calls(self) -> None:
        await self._session.send("Profiler.enable")
        await self._session.send("Profiler.startPreciseCoverage", {"callCount": True, "detailed": True})
        await self._session.send("Profiler.takePreciseCoverage")

    async def calls(self, origins: Collection[str]) -> list[Call]:
        scripts = (await self._session.send("Profiler.takePreciseCoverage"))["result"]
        return [
            ((urlsplit(script["url"]).path, ranges[0][0]), ranges)
            for script in scripts
            if origin_of(script["url"]) in origins
            and script["url"].partition("?")[0].endswith((".js", ".mjs", ".html", "/"))
            for function in script["functions"]
            if (ranges := tuple((r["startOffset"], r["endOffset"], r["count"] > 0) for r in function["ranges"]))[0][2]
        ]
