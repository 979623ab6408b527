"""Holds what a browser keeps beside the page."""

import datetime
from typing import NamedTuple


class Download(NamedTuple):
    name: str
    text: str | None  # None: it is not a text file


class BrowserState(NamedTuple):
    downloads: tuple[Download, ...] = ()  # since the launch
    errors: tuple[str, ...] = ()  # uncaught, since the launch
    tabs: int = 1
    cookies: tuple[tuple[str, str], ...] = ()
    storage: tuple[tuple[str, str], ...] = ()
    clipboard: str = ""
    today: datetime.date | None = None  # if the page's is not this machine's
