"""Decides which requests to stop, so that the runner's own actions change nothing on a server."""

import asyncio
import time
from collections.abc import Callable

from playwright.async_api import Request

from gherkin2ltl_runner.drivers.web.traffic import Traffic

# Seconds for which a write is held until the page has said whose work it is. A worker's request is never spoken for.
PATIENCE = 1.0
PATIENCE_OF_A_WRITTEN_STEP = 0.3
POLL = 0.01


class WriteGuard:
    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self.is_read_only = False  # the latest action is
        self.is_needed = False  # an action since the reset was, and its timers may still write

    def begin_action(self, is_read_only: bool) -> None:
        self.is_read_only = is_read_only
        self.is_needed |= is_read_only

    def reset(self) -> None:
        self.is_read_only = self.is_needed = False

    async def stops(self, request: Request, is_leaving: Callable[[], bool]) -> bool:
        """Say whether the request is a write of a read-only action's, and note it as blocked if so.

        It goes by the action that the request descends from: a "Delete" may send it seconds later, once "Undo" has gone.
        The wait for the page's word also lets a request that loads a page's data be known as a read.
        """
        traffic, is_read_only = self._traffic, self.is_read_only
        if not (self.is_needed and traffic.is_write(request)):
            return False
        give_up = time.monotonic() + (PATIENCE if is_read_only else PATIENCE_OF_A_WRITTEN_STEP)
        while traffic.awaits_a_claim(request) and time.monotonic() < give_up and not is_leaving():
            await asyncio.sleep(POLL)
        if (of_its_cause := traffic.is_of_a_read_only_action(request)) is not None:
            is_read_only = of_its_cause
        if is_stopped := is_read_only and traffic.is_write(request):
            traffic.note_blocked(request)
        return is_stopped
