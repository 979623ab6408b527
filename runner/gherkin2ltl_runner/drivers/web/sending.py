"""Sends a step's request with the browser's session, to the allowed origins alone."""

import contextlib
from collections.abc import Collection
from urllib.parse import unquote, urljoin, urlsplit

from playwright.async_api import APIResponse, Error

from gherkin2ltl.language.ir.server import ApiRequest
from gherkin2ltl_runner.drivers.web.browser import first_line
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.driver import NoEffect, Unverifiable
from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.model.messages import Response
from gherkin2ltl_runner.gui.model.origins import advice_to_list, origin_of

MAX_REDIRECTS = 10
SECONDS_TO_ANSWER = 30.0
MAX_BODY = 5_000_000  # bytes
_REDIRECTS, _SEND_AGAIN = (301, 302, 303, 307, 308), (307, 308)
# Each cookie, in lower case, with the header in which its framework wants it back.
_CSRF_COOKIES = {
    "csrftoken": "x-csrftoken",  # Django
    "xsrf-token": "x-xsrf-token",  # Angular, Axios, Laravel, Spring, ASP.NET
    "_xsrf": "x-xsrftoken",  # Tornado
    "csrf_token": "x-csrf-token",
    "csrf-token": "x-csrf-token",
}
_TOKENS_IN_THE_PAGE = """() => ({
  "x-csrf-token": document.querySelector("meta[name=csrf-token], meta[name=_csrf]")?.content,
  "x-csrftoken": document.querySelector("input[name=csrfmiddlewaretoken]")?.value,
})"""


async def send(tabs: Tabs, app: str, request: ApiRequest, listed: Collection[str]) -> Response:
    """Send it and follow its redirects, one by one. What the step itself adds stays at the origin that it names."""
    url = _allowed(app, request.address, tabs.origins | set(listed), "the request was not sent")
    first, status = origin_of(url), None
    for _ in range(MAX_REDIRECTS):
        answer = await _fetch(tabs, url, request, app)
        location = answer.headers.get("location") if answer.status in _REDIRECTS else None
        status = status or (None if location and answer.status in _SEND_AGAIN else answer.status)
        body = await answer.body()
        await answer.dispose()
        if location is None:
            if len(body) > MAX_BODY:
                raise Unverifiable(f"a step can read a response of up to {MAX_BODY // 1_000_000} MB")
            content_type = answer.headers.get("content-type", "")
            text = body.decode(errors="replace")
            return Response(status or answer.status, answer.status, blank_ids(url), content_type, text)
        url = _allowed(url, location, tabs.origins | set(listed), "the request's redirect was not followed")
        kept = tuple(each for each in request.headers if origin_of(url) == first or each[0] == "content-type")
        if answer.status in _SEND_AGAIN:
            request = request._replace(headers=kept)
        else:
            request = ApiRequest("GET", url, tuple(each for each in kept if each[0] != "content-type"))
    raise NoEffect(f"The request was still being redirected after {MAX_REDIRECTS} times.")


def _allowed(base: str, address: str, origins: Collection[str], otherwise: str) -> str:
    """Resolve an address. Build it anew from the origin that was checked, so that no parser can read another host."""
    try:
        url = urljoin(base, address)
        origin, parts = origin_of(url), urlsplit(url)
    except ValueError:
        raise Unverifiable(f"{otherwise}: its address is not valid") from None
    if origin not in origins:
        raise Unverifiable(f"{otherwise}: {advice_to_list(origin)}")
    return f"{origin}{parts.path or '/'}{'?' if parts.query else ''}{parts.query}"


async def _fetch(tabs: Tabs, url: str, request: ApiRequest, app: str) -> APIResponse:
    is_own = origin_of(url) in tabs.origins
    home = origin_of(url if is_own else app)
    headers = {name.lower(): value for name, value in tabs.profile.headers.items()} if is_own else {}
    if request.method not in ("GET", "HEAD"):
        headers |= {"origin": home, "referer": f"{home}/", **await _csrf_headers(tabs, url)}
    try:
        return await tabs.context.request.fetch(
            url,
            method=request.method,
            headers=headers | dict(request.headers),
            data=None if request.body is None else request.body.encode(),
            max_redirects=0,
            timeout=SECONDS_TO_ANSWER * 1000,
        )
    except Error as error:  # its later lines quote the headers
        raise NoEffect(f"The request got no answer: {first_line(error).partition(': ')[2]}") from None


async def _csrf_headers(tabs: Tabs, url: str) -> dict[str, str]:
    """Give the token where the usual frameworks look for it. A cookie is newer than the page, so it wins."""
    found: dict[str, str | None] = {}
    if origin_of(tabs.page.url) == origin_of(url) and not (tabs.dialog or tabs.is_navigating):
        with contextlib.suppress(Error):  # a script may be taking the page elsewhere
            found = await tabs.page.evaluate(_TOKENS_IN_THE_PAGE)
    for cookie in await tabs.context.cookies(url):
        if header := _CSRF_COOKIES.get(cookie["name"].lower().removeprefix("__host-").removeprefix("__secure-")):
            found[header] = unquote(cookie["value"])
    return {name: value for name, value in found.items() if value}
