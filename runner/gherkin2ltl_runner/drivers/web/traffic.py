"""Tracks one browser context's requests: whose work each is, which are awaited, and what they add to the effects."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Error, Request

from gherkin2ltl_runner.drivers.web.clock import SkippingClock
from gherkin2ltl_runner.drivers.web.reads import SAFE_METHODS, ReadShapes, has_only_errors, operation_of
from gherkin2ltl_runner.gui.model import effects
from gherkin2ltl_runner.gui.model.screen import LoadState

LONG_REQUEST = 5.0  # seconds. An address that has once taken this long is taken for a long poll
_SECONDS_FOR_A_BODY = 1.0
_AWAITED = ("document", "xhr", "fetch", "script", "stylesheet")
_RECORDED = ("document", "xhr", "fetch")


@dataclass
class Habits:
    """Holds what has been learnt of the app's requests, in any context."""

    reads: ReadShapes = field(default_factory=ReadShapes)
    long_polls: set[str] = field(default_factory=set)


@dataclass
class _Exchange:
    sent: float
    began: float = field(default_factory=time.monotonic)
    standing: str | None = None  # as the page's script names it. A request that no script reports is the action's own
    status: int | None = None
    answered: float | None = None
    is_read_only: bool | None = None  # of the earlier action that it descends from, if there is one
    is_blocked: bool = False
    has_only_errors: bool = False

    @property
    def is_own(self) -> bool:
        return self.standing in (None, "own")


class Traffic:
    def __init__(self, clock: SkippingClock, habits: Habits) -> None:
        self._clock, self._habits = clock, habits
        self._pending: dict[Request, _Exchange] = {}
        self._record: dict[Request, _Exchange] = {}  # since the action began
        self._unreported: list[Request] = []  # by `take_writes`
        self._early_claims: list[Sequence[Any]] = []  # of requests that the browser has yet to tell of
        self._acted_at = 0.0

    def is_write(self, request: Request) -> bool:
        return self._habits.reads.is_write(request)

    def begin_record(self) -> None:
        self._record = {}

    def begin_gesture(self) -> None:
        self._acted_at = time.monotonic()

    def note_sent(self, request: Request) -> None:
        earlier = request.redirected_from and self._record.get(request.redirected_from)
        exchange = _Exchange(self._clock.now(), standing=earlier.standing if earlier else None)
        if request.resource_type in _AWAITED:
            self._pending[request] = exchange
        if request.resource_type in _RECORDED:
            self._record[request] = exchange
        if request.method not in SAFE_METHODS:
            self._unreported.append(request)
        self._early_claims = [claim for claim in self._early_claims if not self._claim(*claim)]

    def note_status(self, request: Request, status: int) -> None:
        if (exchange := self._record.get(request)) and exchange.status is None:
            exchange.status, exchange.answered = status, self._clock.now()

    async def read_answer(self, request: Request) -> None:
        """Look for a refusal in the answer to a mutation, which has come whole."""
        exchange = self._record.get(request)
        if exchange and exchange.status == HTTPStatus.OK and operation_of(request).startswith("mutation"):
            with contextlib.suppress(Error, TimeoutError):  # the page may have left, or be held up by a dialog
                async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                    response = await request.response()
                    exchange.has_only_errors = response is not None and has_only_errors(await response.body())

    def note_end(self, request: Request) -> None:
        self._pending.pop(request, None)

    def forget_pending(self, but: Request | None = None) -> None:
        self._pending = {request: exchange for request, exchange in self._pending.items() if request is but}

    def note_claims(self, claims: Iterable[Sequence[Any]]) -> None:
        """Take the page's word for whose work each of its latest requests was."""
        self._early_claims = [claim for claim in claims if not self._claim(*claim)]

    def _claim(self, method: str, url: str, standing: str, is_of_a_load: bool, is_read_only: bool | None) -> bool:
        for request, exchange in (self._record | self._pending).items():
            is_open = exchange.standing is None and request.resource_type != "document"
            if is_open and (request.method, request.url) == (method, url):
                exchange.standing, exchange.is_read_only = standing, is_read_only
                if is_of_a_load:
                    self._habits.reads.learn(request)
                return True
        return False

    def awaits_a_claim(self, request: Request) -> bool:
        exchange = self._record.get(request)
        return exchange is not None and exchange.standing is None and request.resource_type in ("xhr", "fetch")

    def is_of_a_read_only_action(self, request: Request) -> bool | None:
        exchange = self._pending.get(request)
        return exchange.is_read_only if exchange else None

    def note_blocked(self, request: Request) -> None:
        if exchange := self._pending.get(request):
            exchange.is_blocked = True
        self._unreported = [each for each in self._unreported if each is not request]

    def blocked(self) -> tuple[effects.Request, ...]:
        """List what was blocked since the action began, to any origin and by any work."""
        requests = (request for request, exchange in self._record.items() if exchange.is_blocked)
        return tuple(
            effects.Request(each.method, effects.blank_ids(each.url), self.is_write(each)) for each in requests
        )

    def learn_as_reads(self) -> None:
        """Note that the action only followed a link."""
        for request, exchange in self._record.items():
            if exchange.is_own:
                self._habits.reads.learn(request)

    def new_writes(self, origins: Iterable[str]) -> list[str]:
        """List the writes that have not been taken, by any work and to any origin. A beacon to another site is none."""
        sites = set(map(_site, origins))
        counted = (each for each in self._unreported if each.resource_type in _RECORDED or _site(each.url) in sites)
        return [f"{request.method} {urlsplit(request.url).path}" for request in filter(self.is_write, counted)]

    def take_writes(self, origins: Iterable[str]) -> list[str]:
        count, writes = len(self._unreported), self.new_writes(origins)
        del self._unreported[:count]  # the browser's thread may have added one meanwhile
        return writes

    def recorded(self, origins: Iterable[str], is_planned: Callable[[Request], bool]) -> tuple[effects.Request, ...]:
        sites = set(map(_site, origins))
        return tuple(
            effects.Request(
                request.method,
                effects.blank_ids(request.url),
                self.is_write(request),
                exchange.status,
                exchange.sent,
                exchange.answered,
                is_planned(request),
                operation_of(request),
                exchange.has_only_errors,
            )
            for request, exchange in self._record.items()
            if exchange.is_own and not exchange.is_blocked and _site(request.url) in sites
        )

    def motion(self, is_planned: Callable[[Request], bool]) -> LoadState:
        now, long_polls = time.monotonic(), self._habits.long_polls
        slow = (request for request, exchange in self._pending.items() if now - exchange.began > LONG_REQUEST)
        long_polls |= {_address(request) for request in slow if not is_planned(request)}
        started = {
            request: exchange
            for request, exchange in self._pending.items()
            if exchange.began >= self._acted_at and exchange.standing != "background"
        }
        own = (request for request, exchange in started.items() if exchange.is_own)
        is_unheard_of = any(standing == "own" for _, _, standing, *_ in self._early_claims)
        if is_unheard_of or any(
            request.resource_type == "document" or _address(request) not in long_polls for request in own
        ):
            return LoadState.LOADING
        return LoadState.EXPECTED if started else LoadState.UNKNOWN if self._pending else LoadState.STILL

    @property
    def awaits_a_write(self) -> bool:
        return any(exchange.is_own and self.is_write(request) for request, exchange in self._pending.items())

    @property
    def takes_real_time(self) -> bool:
        """Return whether any action's request is pending, so that skipping time might run a timer that races it."""
        return any(
            exchange.standing != "background" and _address(request) not in self._habits.long_polls
            for request, exchange in self._pending.items()
        )


def _address(request: Request) -> str:
    return request.url.partition("?")[0]


def _site(url: str) -> str:
    """Return the host less its first label, if it has three or more: an app's API is often on another port or subdomain."""
    labels = (urlsplit(url).hostname or "").replace("127.0.0.1", "localhost").split(".")
    return ".".join(labels[1:] if len(labels) > 2 and not labels[-1].isdigit() else labels)
