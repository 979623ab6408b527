"""Holds what a browser keeps beside the page."""

import datetime
from typing import NamedTuple

from gherkin2ltl_runner.gui.model.effects import Request
from gherkin2ltl_runner.gui.model.messages import Email, Response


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
    # The session adds the rest, if a step asks about any of it.
    response: Response | None = None  # to the last request that a step sent
    requests: tuple[Request, ...] = ()  # the last action's own
    emails: tuple[Email, ...] = ()  # since the actions whose outcomes are judged
    old_emails: tuple[Email, ...] = ()
