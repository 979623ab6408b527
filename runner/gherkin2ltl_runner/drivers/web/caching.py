"""Says which answers may stay in the browser's cache from one scenario to the next."""

import re

from playwright.async_api import Response

_STATIC = ("script", "stylesheet", "font", "image")
_REUSED_UNASKED = (300, 301, 308, 410)  # statuses that a browser caches for good, unless it is told otherwise


def may_outlive_scenario(response: Response) -> bool:
    """Return whether the cache would never answer with this, or it is a file that its server declares static."""
    headers, request = response.headers, response.request
    control = headers.get("cache-control", "").lower()
    if request.method != "GET" or "no-store" in control or not request.url.startswith("http"):
        return True
    age = re.search(r"max-age=(\d+)", control)
    if "no-cache" in control or (age and not int(age[1]) and "stale-while-revalidate" not in control):
        return "etag" in headers or "last-modified" not in headers  # a date is too coarse to validate by
    if not (age or "expires" in headers):
        return "last-modified" not in headers and response.status not in _REUSED_UNASKED
    is_personal = "private" in control or re.search(r"(?i)cookie|authorization", headers.get("vary", ""))
    return request.resource_type in _STATIC and response.status in (200, 304) and not is_personal
