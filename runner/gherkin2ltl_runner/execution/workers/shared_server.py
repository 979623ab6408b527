"""Shares the app's server among scenarios: those that only read run side by side, and need no reset between them."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from functools import partial

from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.gui.session.session import Session

TURN = 0.2  # seconds between looks at whether the run was interrupted


class SharedServer:
    """Locks the server's data for readers and writers, and knows whether it is as the reset command left it."""

    def __init__(self, always_resets: bool = False) -> None:
        self._always_resets = always_resets
        self._changed = threading.Condition()
        self._readers: dict[Session, int] = {}  # with the count of writers when each began
        self._owner: Session | None = None
        self._claimants = self._writers = 0
        self._is_clean = False

    def run(self, session: Session, run: Callable[[], Result], only_reads: bool, is_plain: bool = True) -> Result:
        """Run a scenario. `only_reads` is its witness's claim, and `is_plain` says that no Python code has a part in it.

        The claim is checked: a pass beside a scenario that did write is void, and its scenario runs again alone.
        """
        result, is_void = self._run_once(session, run, only_reads, is_plain)
        return self._run_once(session, run, False, is_plain)[0] if is_void and result.is_green else result

    def _run_once(
        self, session: Session, run: Callable[[], Result], only_reads: bool, is_plain: bool
    ) -> tuple[Result, bool]:
        usual, resets, leaves_it_clean = session.claim_server, session.resets, False
        session.claim_server = partial(self._claim, session, resets + 1 if is_plain else None, only_reads)
        try:
            result = run()
            if session.resets > resets:
                session.leave()
            # A search, which resets again, may have followed a link that writes.
            leaves_it_clean = is_plain and session.resets <= resets + 1 and not session.may_have_written
        finally:
            session.claim_server = usual
            with self._changed:
                others = (each.may_have_written for each in self._readers if each is not session)
                is_void = session in self._readers and (self._readers[session] != self._writers or any(others))
                self._release(session, has_written=not leaves_it_clean and (session.resets > resets or not is_plain))
        return result, is_void

    @contextlib.contextmanager
    def _claim(self, session: Session, first: int | None, only_reads: bool) -> Iterator[bool]:
        """Take the server for a reset, and say whether its command must run. Only a scenario's `first` may do without."""
        is_first = session.resets == first and not self._always_resets
        with self._changed:
            if is_first and only_reads:
                self._wait(session, lambda: self._owner is None and not self._claimants)
            if not (is_first and only_reads and self._is_clean):
                self._own(session, is_done=lambda: is_first and only_reads and self._is_clean)
            needs_command = not (is_first and self._is_clean)
        yield needs_command
        with self._changed:
            self._is_clean |= needs_command
            if is_first and only_reads:
                self._release(session, has_written=False)
                self._readers[session] = self._writers

    def _own(self, session: Session, is_done: Callable[[], bool]) -> None:
        """Wait to have the server alone, unless another has meanwhile done what this one wanted it for."""
        self._release(session, has_written=session in self._readers or self._owner is session)
        self._claimants += 1
        try:
            self._wait(session, lambda: self._owner is None and (not self._readers or is_done()))
        finally:
            self._claimants -= 1
        self._owner = session

    def _release(self, session: Session, has_written: bool) -> None:
        self._writers += session in self._readers and session.may_have_written
        self._readers.pop(session, None)
        self._owner = None if self._owner is session else self._owner
        self._is_clean &= not has_written
        self._changed.notify_all()

    def _wait(self, session: Session, is_free: Callable[[], bool]) -> None:
        while not self._changed.wait_for(is_free, TURN):
            session.stop_if_interrupted()
