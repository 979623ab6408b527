"""Presses keys for characters of any script."""

from itertools import groupby

from playwright.async_api import Page

_VK_PACKET = 231  # the key code of a character that is on no key of the US layout


def is_chromium(page: Page) -> bool:
    browser = page.context.browser
    return browser is not None and browser.browser_type.name == "chromium"


async def type_keys(page: Page, text: str, pace: float = 0) -> None:
    """Press a key for each character, `pace` ms apart. Playwright does so only for ASCII, and inserts the rest."""
    for is_ascii, characters in groupby(text, str.isascii):
        if is_ascii or not is_chromium(page):
            await page.keyboard.type("".join(characters), delay=pace)
            continue
        devtools = await page.context.new_cdp_session(page)
        for character in characters:
            key = {"key": character, "windowsVirtualKeyCode": _VK_PACKET}
            await devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "text": character, **key})
            await devtools.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})
        await devtools.detach()
