"""Recognises the server's refusals, and sends the app's credentials to its own origins alone."""

import contextlib
from collections.abc import Collection, Mapping
from typing import Any

from playwright.async_api import Browser, Error, Response

from gherkin2ltl_runner.gui.model.origins import origin_of
from gherkin2ltl_runner.gui.model.screen import AppState, Screen


def error_state(response: Response, screen: Screen) -> AppState | None:
    """Say whether the document is the server's refusal. A sign-in form that comes back after a wrong password is not."""
    if response.status in (404, 410):
        return AppState.MISSING
    if response.status not in (401, 403):
        return None
    asks_again = response.request.method == "POST" and any(each.rules.kind == "password" for each in screen.widgets)
    return None if asks_again else AppState.DENIED


async def send_headers(browser: Browser, origins: Collection[str], headers: Mapping[str, str]) -> None:
    """Add headers to each request to these origins that does not set them itself. Needs Chromium.

    Playwright's own ways would send them to every site, or along a redirect to one. This decides at each hop.
    """
    session = await browser.new_browser_cdp_session()

    async def add(event: dict[str, Any]) -> None:
        sent = dict(event["request"]["headers"])
        if origin_of(event["request"]["url"]) in origins:
            sent = {name.lower(): value for name, value in (*headers.items(), *sent.items())}
        entries = [{"name": name, "value": value} for name, value in sent.items()]
        with contextlib.suppress(Error):  # the page may have gone meanwhile
            await session.send("Fetch.continueRequest", {"requestId": event["requestId"], "headers": entries})

    session.on("Fetch.requestPaused", add)
    await session.send("Fetch.enable", {"patterns": [{"urlPattern": f"{origin}/*"} for origin in origins]})
