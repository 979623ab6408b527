"""Finds and starts a browser, on a thread of its own.

Playwright's event loop must not share a thread with a user's own steps, which may have a loop or a Playwright too.
"""

import asyncio
import contextlib
import json
import shutil
import threading
from collections.abc import Coroutine, Mapping, Sequence
from concurrent import futures
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser, BrowserType, Error, Playwright, async_playwright

from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.session.session import Interrupted

Result = TypeVar("Result")
_ERROR_HINTS = {
    "chromium": "Install Chromium or Chrome, or name its program with --browser.",
    "firefox": "Run `playwright install firefox`, or name Firefox's program with --browser.",
    "webkit": "Run `playwright install webkit`.",
}
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # they have no window, and open a page far sooner


def find_chromium(headed: bool = False) -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS if headed else _SHELLS + _PROGRAMS)), None)


class BrowserNotStarted(DeviceError):
    """Reports that the browser could not be launched, or its server reached."""


class BrowserThread:
    def __init__(
        self, program: str | None, arguments: Sequence[str], server: str | None, headed: bool, engine: str = "chromium"
    ) -> None:
        self.engine = engine
        self._program, self._arguments, self._server, self._headed = program, list(arguments), server, headed
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda _loop, _context: None)  # calls that a dialog or a close cut short
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._awaited: futures.Future[Any] | None = None

    def call(self, work: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        self._awaited = future
        while not future.done():  # on Windows, Ctrl-C cannot end an unlimited wait
            futures.wait([future], timeout=0.2)
        if future.cancelled():
            raise Interrupted
        return future.result()

    def abort(self) -> bool:
        """Cancel the call that another thread is waiting for, and return whether there was one."""
        return self._awaited is not None and not self._awaited.done() and self._awaited.cancel()

    async def browser(self) -> Browser:
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                self._browser = await self._start(self._playwright)
            return self._browser

    def start_soon(self) -> None:
        """Start the browser in the background. If that fails, its first use tries again and says why."""
        asyncio.run_coroutine_threadsafe(self.browser(), self._loop)

    async def devices(self) -> Mapping[str, Any]:
        await self.browser()
        assert self._playwright
        return self._playwright.devices

    async def _start(self, playwright: Playwright) -> Browser:
        engine: BrowserType = getattr(playwright, self.engine)
        try:
            if self._server:
                # The server launches the browser. It heeds these only if it was started with --unsafe.
                options = {"executablePath": self._program, "args": self._arguments or None}
                launch = json.dumps({name: value for name, value in options.items() if value})
                return await engine.connect(
                    self._server, timeout=30_000, headers={"x-playwright-launch-options": launch}
                )
            return await self._launch(engine)
        except Error as error:
            hint = (
                f"Is `playwright run-server` listening at {self._server}?"
                if self._server
                else _ERROR_HINTS[self.engine]
            )
            raise BrowserNotStarted(f"the browser did not start: {first_line(error)}\n{hint}") from None

    async def _launch(self, engine: BrowserType) -> Browser:
        """Launch the program that was named or is on the PATH, or else Playwright's own, or else Chrome."""
        launch = partial(engine.launch, args=self._arguments, headless=not self._headed, handle_sigint=False)
        has_full_build = Path(engine.executable_path).exists()
        if self.engine == "firefox" and (self._program or not has_full_build):
            # Mozilla's own build, over WebDriver BiDi.
            return await launch(executable_path=self._program or shutil.which("firefox"), channel="moz-firefox")
        if self.engine != "chromium":
            return await launch(executable_path=self._program)
        if program := self._program or find_chromium(self._headed):
            return await launch(executable_path=program)
        try:
            return await launch()
        except Error as error:  # Playwright does not tell where its headless shell would be
            if "Executable doesn't exist" not in str(error):
                raise
        return await launch(channel="chromium" if has_full_build else "chrome")

    def close(self) -> None:
        self.call(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    async def _close(self) -> None:
        async with self._starting:
            pass  # a start that is under way would leave its browser behind
        # After Ctrl-C, Playwright's own process may have gone first.
        for stop in (self._browser and self._browser.close, self._playwright and self._playwright.stop):
            with contextlib.suppress(Exception):
                if stop:
                    await asyncio.wait_for(stop(), 10)


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
