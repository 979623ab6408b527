"""Reads the credentials that a web app's server asks for from the settings. No error here quotes one."""

import os
import re
from urllib.parse import unquote, urlsplit

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.secrets.redaction import REFERENCE
from gherkin2ltl_runner.settings import Settings

# The browser sets these itself, and would drop ours or fail the request.
_RESERVED = re.compile(
    r"host|cookie|content-length|connection|upgrade|te|trailer|transfer-encoding|keep-alive|proxy-.*"
)


def basic_auth(settings: Settings) -> tuple[str, str] | None:
    """Return the user's name and password, from `basic-auth` or else from the app's address."""
    if settings.basic_auth is not None:
        user, colon, password = _from_environment(settings.basic_auth, "basic-auth").partition(":")
        if not colon:
            raise UsageError("basic-auth: write it as user:password")
        return user, password
    if found := re.match(r"https?://([^/?#:]*):?([^/?#]*)@", settings.app or ""):
        return unquote(found[1]), unquote(found[2])
    return None


def without_credentials(url: str) -> str:
    """Drop `user:password@`, with which a page cannot fetch a relative address."""
    netloc = urlsplit(url).netloc
    return url.replace(netloc, netloc.rpartition("@")[2], 1)


def extra_headers(settings: Settings) -> dict[str, str]:
    headers = {name: _from_environment(value, "header").strip() for name, value in settings.header.items()}
    if headers and settings.engine != "chromium":
        raise UsageError("header: only the chromium engine can keep headers from reaching other sites")
    for name, value in headers.items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not value.isprintable():
            raise UsageError("header: write it as Name=value, on one line")
        if _RESERVED.fullmatch(name.lower()):
            raise UsageError(f"header: only the browser may set {name}")
    return headers


def _from_environment(text: str, setting: str) -> str:
    try:
        return REFERENCE.sub(lambda match: os.environ[match[1]], text)
    except KeyError as error:
        raise UsageError(f"{setting}: ${{{error.args[0]}}} is not set in the environment") from None
