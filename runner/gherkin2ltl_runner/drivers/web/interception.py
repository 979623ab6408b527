"""Stands between a page and its server, to lose a write, change a value or delay an answer."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from typing import Any

from playwright.async_api import Error, Request, Response, Route

from gherkin2ltl_runner.drivers.web.payloads import changed_address, changed_body
from gherkin2ltl_runner.drivers.web.profile import NetworkFault
from gherkin2ltl_runner.drivers.web.tabs import Tabs
from gherkin2ltl_runner.gui.driver import SessionLost
from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.tampering import Answer, ChangeValue, DelayAnswers, Exchange, LoseWrites, Tampering

BODY_SECONDS = 0.5  # to wait for a body, once the run is over
_EVERYWHERE = re.compile("")  # not the pattern of the tabs' own route, which they remove by that name
_OF_THE_TRANSFER = ("content-encoding", "content-length", "transfer-encoding")
_PROBE = "987654321"  # stands in for a value, to see whether a request carries it


class WebInterceptor:
    def __init__(self, tabs: Callable[[], Tabs], call: Callable[[Coroutine[Any, Any, Any]], Any]) -> None:
        """Take `tabs`, which gives those of the user whose turn it is, and `call`, which runs work on the browser's thread."""
        self._tabs, self._call = tabs, call
        self._undo = contextlib.AsyncExitStack()
        self._action = 0
        self._listened_to: list[Tabs] = []
        self._sent: list[tuple[int, Tabs, Request]] = []
        self._bodies: dict[Request, asyncio.Task[bytes | None]] = {}
        self._has_tampered: Callable[[], bool] = lambda: False

    @property
    def has_tampered(self) -> bool:
        return self._has_tampered()

    def listen(self, action: int) -> None:
        self._call(self._listen(action, self._tabs()))

    def exchanges(self, typed: Sequence[str]) -> list[Exchange]:
        return list(self._call(self._exchanges(typed)))

    def tamper(self, tampering: Tampering) -> None:
        if isinstance(tampering, DelayAnswers):
            self._call(self._delay(self._tabs(), tampering))
        else:
            self._call(self._route(self._tabs(), tampering))

    def close(self) -> None:
        with contextlib.suppress(SessionLost):  # the next reset connects anew
            self._call(self._undo.aclose())

    async def _listen(self, action: int, tabs: Tabs) -> None:
        def note_request(request: Request) -> None:
            if request.resource_type in ("document", "xhr", "fetch"):
                self._sent.append((self._action, tabs, request))

        def note_response(response: Response) -> None:
            if tabs.traffic.is_write(response.request):  # at once: a browser lets go of it when the page leaves
                self._bodies[response.request] = task = asyncio.create_task(_body_of(response))
                self._undo.callback(task.cancel)

        self._action = action
        if tabs not in self._listened_to:
            self._listened_to.append(tabs)
            tabs.context.on("request", note_request)
            tabs.context.on("response", note_response)
            self._undo.callback(tabs.context.remove_listener, "request", note_request)
            self._undo.callback(tabs.context.remove_listener, "response", note_response)

    async def _exchanges(self, typed: Sequence[str]) -> list[Exchange]:
        if self._bodies:
            await asyncio.wait(self._bodies.values(), timeout=BODY_SECONDS)
        return [
            Exchange(
                action,
                _shape_of(request),
                tabs.traffic.is_write(request),
                frozenset(value for value in typed if _changes(request, value, _PROBE)),
                await self._answer_to(request),
            )
            for action, tabs, request in self._sent.copy()
        ]

    async def _answer_to(self, request: Request) -> Answer | None:
        with contextlib.suppress(Error):  # its tab has closed
            if (task := self._bodies.get(request)) and (response := await request.response()):
                body = task.result() if task.done() else b""  # a body that the page never reads does not finish
                headers = {name: text for name, text in (await response.all_headers()).items() if name[0] != ":"}
                kept = {name: text for name, text in headers.items() if name not in _OF_THE_TRANSFER}
                return None if body is None else Answer(response.status, kept, body)
        return None

    async def _delay(self, tabs: Tabs, delay: DelayAnswers) -> None:
        faults = [NetworkFault(shape, delay.seconds) for shape in delay.shapes]
        await tabs.adopt(replace(tabs.profile, faults=(*tabs.profile.faults, *faults)))
        self._has_tampered = lambda: any(tabs.faults_met[shape] for shape in delay.shapes)

    async def _route(self, tabs: Tabs, tampering: LoseWrites | ChangeValue) -> None:
        answers = list(tampering.answers) if isinstance(tampering, LoseWrites) else []

        async def handle(route: Route) -> None:
            request, shape = route.request, _shape_of(route.request)
            with contextlib.suppress(Error):  # the page may have gone meanwhile
                if (due := next((each for each in answers if each[0] == shape), None)) and tabs.traffic.is_write(
                    request
                ):
                    answers.remove(due)
                    await route.fulfill(status=due[1].status, headers=dict(due[1].headers), body=due[1].body)
                elif (
                    isinstance(tampering, ChangeValue)
                    and shape in tampering.shapes
                    and (changes := _changes(request, tampering.old, tampering.new))
                ):
                    await route.fallback(**changes)
                else:
                    return await route.fallback()
                self._has_tampered = lambda: True
            return None

        async def stop() -> None:
            with contextlib.suppress(Error):  # a step may have closed this context
                await tabs.context.unroute(_EVERYWHERE, handle)

        await tabs.context.route(_EVERYWHERE, handle)
        self._undo.push_async_callback(stop)


def _shape_of(request: Request) -> str:
    return f"{request.method} {blank_ids(request.url)}"


def _changes(request: Request, old: str, new: str) -> dict[str, Any]:
    """Return the parts of a request that carry a value, with the new one in its place, as a route takes them."""
    body, kind = request.post_data_buffer or b"", request.headers.get("content-type", "")
    parts = {
        "url": (request.url, changed_address(request.url, old, new)),
        "post_data": (body, changed_body(body, kind, old, new)),
    }
    return {name: after for name, (before, after) in parts.items() if after != before}


async def _body_of(response: Response) -> bytes | None:
    if response.status == 204 or 300 <= response.status < 400 or response.headers.get("content-length") == "0":
        return b""
    with contextlib.suppress(Error):
        return await response.body()
    return None
