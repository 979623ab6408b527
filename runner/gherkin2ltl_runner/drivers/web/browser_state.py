"""Reads what a browser keeps beside the page: downloads, cookies, storage, the clipboard and the date."""

import contextlib
import datetime
from collections.abc import Collection

from playwright.async_api import Browser, Error, Page

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.model.browser_state import BrowserState
from gherkin2ltl_runner.gui.model.origins import origin_of

_NOWHERE = "https://clipboard.invalid/"  # answered inside the browser


class Clipboard:
    """Reaches the clipboard through a page of our own, since the app's may not be allowed to read it."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @classmethod
    async def open(cls, browser: Browser) -> "Clipboard":
        page = await browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        await _open_blank(page, _NOWHERE)
        return cls(page)

    async def read(self) -> str:
        return str(await self.page.evaluate("navigator.clipboard.readText()"))

    async def write(self, text: str) -> None:
        await self.page.evaluate("text => navigator.clipboard.writeText(text)", text)


async def _open_blank(page: Page, url: str) -> None:
    """Show an empty document at this address, without asking its server."""
    await page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
    await page.goto(url)


async def change_storage(tabs: Tabs, item: tuple[str, str] | None) -> None:
    """Set an item of the app's local storage, or with None clear it, even while the tab shows another site."""
    given = {"origins": list(tabs.origins), "item": item and list(item)}
    with contextlib.suppress(Error):  # a script may be taking the page elsewhere
        if await tabs.page.evaluate(_CHANGE_STORAGE, given):
            return
    front = tabs.front
    async with await tabs.context.new_page() as page:
        for origin in tabs.visited & tabs.origins:
            await _open_blank(page, origin)
            await page.evaluate(_CHANGE_STORAGE, given)
    tabs.front = front


async def _read_storage(tabs: Tabs) -> list[tuple[str, str]]:
    if origin_of(tabs.page.url) in tabs.origins:
        return [(key, value) for key, value in await tabs.page.evaluate(_STORAGE)]
    stores = [each for each in (await tabs.context.storage_state())["origins"] if each["origin"] in tabs.origins]
    return sorted((item["name"], item["value"]) for store in stores for item in store["localStorage"])


async def read_browser_state(tabs: Tabs, kinds: Collection[AssertionKind], clipboard: Clipboard | None) -> BrowserState:
    """Read the kinds that steps ask about. Cookies and storage are the app's, whichever site the tab shows."""
    page = tabs.page
    urls = [page.url] if origin_of(page.url) in tabs.origins else sorted(tabs.visited & tabs.origins)
    cookies = await tabs.context.cookies(urls) if AssertionKind.COOKIE in kinds else []
    storage = await _read_storage(tabs) if AssertionKind.STORAGE in kinds else []
    is_elsewhen = tabs.profile.today or tabs.profile.time_zone
    return BrowserState(
        downloads=tuple(tabs.downloads),
        errors=tuple(tabs.errors),
        tabs=len(tabs.context.pages),
        cookies=tuple((cookie["name"], cookie["value"]) for cookie in cookies),
        storage=tuple(storage),
        clipboard=await clipboard.read() if clipboard and AssertionKind.CLIPBOARD in kinds else "",
        today=datetime.date(*await page.evaluate(_TODAY)) if is_elsewhen else None,
    )


_CHANGE_STORAGE = """({origins, item}) => {
  if (!origins.includes(location.origin)) return false;
  if (item) localStorage.setItem(...item);
  else localStorage.clear();
  return true;
}"""
_STORAGE = "() => { try { return Object.entries(localStorage).sort(); } catch { return []; } }"
_TODAY = "() => { const now = new Date(); return [now.getFullYear(), now.getMonth() + 1, now.getDate()]; }"
