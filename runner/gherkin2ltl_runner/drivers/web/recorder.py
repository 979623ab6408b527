"""Puts together the record of one action's effects, from what the page's script and the browser each know."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urljoin

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.driver import Gesture
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.screen import digest

Stored = set[tuple[str, str]]  # each key with a digest of its value and its place


class Recorder:
    """Starts with the record of a launch."""

    def __init__(self) -> None:
        self.storage_digest = ""  # of local storage
        self._tabs: Tabs | None = None  # in which the action was taken
        self._url = self._start = self._link = ""
        self._storage: Stored = set()
        self._storage_before: Stored = set()
        self._cookies: Stored = set()
        self._cookies_before: Stored = set()
        self._errors_before = self._socket_messages = 0
        self._background_errors: list[str] = []
        self._is_quiet = False

    async def begin(self, tabs: Tabs, gesture: Gesture) -> None:
        tabs.traffic.begin_record()
        link = gesture.widget.link if gesture.widget and gesture.verb == Verb.TAP else ""
        link = gesture.value or "" if gesture.verb == Verb.OPEN else link
        target = urljoin(self._url, link)
        self._link = target if target != self._url and not link.endswith("#") else ""
        self._start = self._url
        self._cookies_before = self._cookies if tabs is self._tabs else await _cookies_in(tabs)
        self._tabs, self._storage_before, self._errors_before = tabs, self._storage, len(tabs.errors)
        self._socket_messages, self._background_errors = 0, []

    def note(self, tabs: Tabs, news: Sequence[Mapping[str, Any]], url: str) -> None:
        """Take in one reading's news from each frame, the top one first."""
        tabs.traffic.note_claims(claim for frame in news for claim in frame["requests"])
        self._background_errors += [message for frame in news for message in frame["backgroundErrors"]]
        self._socket_messages += sum(frame["socketMessages"] for frame in news)
        self._url, self._is_quiet = url, len(news) == 1 and news[0]["isQuiet"]
        if self._has_followed_link:
            tabs.traffic.learn_as_reads()
        if news:
            stores = news[0]["stored"]
            self.storage_digest = digest(stores[0])
            self._storage = {(key, f"{at} {value}") for at, store in enumerate(stores) for key, value in store}

    @property
    def _has_followed_link(self) -> bool:
        """Return whether the action led to its link's address, or below it, as a route with a default tab does."""
        is_below = self._url.startswith(self._link) and not self._start.startswith(self._link)
        return self._url == self._link or is_below

    def take_quiet(self) -> bool:
        """Return whether the page was read since the last call, and only background work had changed it."""
        is_quiet, self._is_quiet = self._is_quiet, False
        return is_quiet

    async def effects(self, current: Tabs) -> Effects:
        tabs = self._tabs if self._tabs and self._tabs.context.pages else current
        self._tabs, self._cookies = tabs, await _cookies_in(tabs)
        errors = tabs.errors[self._errors_before :]
        return Effects(
            tabs.traffic.recorded(tabs.origins, tabs.is_planned),
            tuple(error for error in errors if error.partition(": ")[2] not in self._background_errors),
            frozenset(key for key, _ in self._storage ^ self._storage_before if tabs is current),
            frozenset(name for name, _ in self._cookies ^ self._cookies_before),
            self._socket_messages,
            tabs.traffic.blocked(),
        )


async def _cookies_in(tabs: Tabs) -> Stored:
    return {
        (each["name"], digest(each["domain"], each["path"], each["value"])) for each in await tabs.context.cookies()
    }
