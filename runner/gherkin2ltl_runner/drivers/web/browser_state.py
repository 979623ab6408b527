"""What a browser keeps beside the page: downloads, cookies, storage, the clipboard and the date."""

import datetime
from collections.abc import Collection

from playwright.async_api import Browser, Page

from gherkin2ltl.language.ir.steps import AssertionKind
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.model.browser_state import BrowserState

_NOWHERE = "https://clipboard.invalid/"  # answered inside the browser


class Clipboard:
    """Reached through a page of our own, since the app's may not be allowed to read it."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @classmethod
    async def open(cls, browser: Browser) -> "Clipboard":
        page = await browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        await page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
        await page.goto(_NOWHERE)
        return cls(page)

    async def read(self) -> str:
        return str(await self.page.evaluate("navigator.clipboard.readText()"))

    async def write(self, text: str) -> None:
        await self.page.evaluate("text => navigator.clipboard.writeText(text)", text)


async def read_backstage(tabs: Tabs, aspects: Collection[AssertionKind], clipboard: Clipboard | None) -> BrowserState:
    page = tabs.page
    cookies = (
        await tabs.context.cookies(page.url) if AssertionKind.COOKIE in aspects and page.url.startswith("http") else []
    )
    storage = await page.evaluate(_STORAGE) if AssertionKind.STORAGE in aspects else []
    is_elsewhen = tabs.profile.today or tabs.profile.time_zone
    return BrowserState(
        downloads=tuple(tabs.downloads),
        errors=tuple(tabs.errors),
        tabs=len(tabs.context.pages),
        cookies=tuple((cookie["name"], cookie["value"]) for cookie in cookies),
        storage=tuple((key, value) for key, value in storage),
        clipboard=await clipboard.read() if clipboard and AssertionKind.CLIPBOARD in aspects else "",
        today=datetime.date(*await page.evaluate(_TODAY)) if is_elsewhen else None,
    )


_STORAGE = "() => { try { return Object.entries(localStorage).sort(); } catch { return []; } }"
_TODAY = "() => { const now = new Date(); return [now.getFullYear(), now.getMonth() + 1, now.getDate()]; }"
