"""Waits for outcomes, and checks that they stay. Where it is in doubt, it fails."""

import os
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from .rules import affirms

POLL = 0.05  # seconds between readings
SHORT_TIMER = 1.0  # seconds. The next action waits for timers up to this long, as a person would for a debounce


def env(name: str) -> str:
    """Read a secret from the environment."""
    assert name in os.environ, f"set the environment variable {name}"
    return os.environ[name]


def run_reset(command: str | None) -> None:
    """Run the command, and show neither it nor what it prints, since both may hold a secret."""
    if command:
        code = subprocess.call(command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        assert code == 0, f"the reset command failed with exit code {code}"


class Texts(NamedTuple):
    legible: list[str]  # the lines that a person can surely read
    possible: list[str]  # also labels, hints and whatever is covered

    def may_have(self, words: str) -> bool:
        return any(affirms(words, line) is not False for line in self.possible)


class Expecting(ABC):
    """Judges what follows each action. Time bounds count from when the action was sent."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._sent = time.monotonic()
        self._before = Texts([], [])
        self._readings: list[Texts] = []  # since the action
        self._rechecks: list[Callable[[], None]] = []

    @abstractmethod
    def _texts(self) -> Texts: ...

    @abstractmethod
    def _is_busy(self, horizon: float) -> bool:
        """Return whether the last action may have work left that is due within this many seconds."""

    @abstractmethod
    def _require_working_screen(self) -> None:
        """Fail on a crash, an error page or a blank one, where anything would be absent."""

    def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def _may_show(self, words: str) -> bool:
        return self.read().may_have(words)

    def read(self) -> Texts:
        self._readings.append(self._texts())
        return self._readings[-1]

    def until(self, holds: Callable[[], object], failure: str, deadline: float | None = None) -> None:
        deadline = deadline or time.monotonic() + self.timeout
        while not holds():
            assert time.monotonic() < deadline, failure
            self._sleep(POLL)

    def _acting(self) -> None:
        """Start the record of an action. Call it just before the action is sent."""
        self._before, self._readings, self._rechecks = self._texts(), [], []
        self._sent = time.monotonic()

    def wait(self, seconds: str) -> None:
        self.settle(SHORT_TIMER)
        self._acting()
        self._sleep(float(seconds))

    def expect(self, holds: Callable[[], object], within: float | None = None, may_fade: bool = False) -> None:
        """Wait for an outcome, which must then stay. A notice `may_fade`, if nothing new takes its place."""
        self._meet(lambda: self.read() and holds(), within, "the outcome did not come")
        known: set[str] = set()

        def recheck() -> None:
            lines = self._readings[-1].legible
            if not known:
                known.update(lines)
            assert holds() or (may_fade and known.issuperset(lines)), "the outcome held only for a moment"

        self._rechecks.append(recheck)

    def expect_no(self, words: str, within: float | None = None, may_appear: bool = False) -> None:
        """Wait for words to go, on a working screen. Unless they `may_appear` first, they must not have flashed up."""
        if may_appear:
            self._rest(SHORT_TIMER if within is None else 0)
        self._meet(lambda: not self._may_show(words), within, f"{words!r} is still there")
        start = len(self._readings) - 1 if may_appear else 0

        def recheck() -> None:
            shown = [each.may_have(words) for each in self._readings[start:]]
            was_shown = not may_appear and self._before.may_have(words)
            assert [was_shown, *shown] == sorted([was_shown, *shown], reverse=True), f"{words!r} appeared"

        self._rechecks.append(recheck)
        self._rest(SHORT_TIMER)
        self._require_working_screen()
        self._rechecks.append(lambda: None if self._is_busy(0) else self._require_working_screen())

    def _meet(self, holds: Callable[[], object], within: float | None, failure: str) -> None:
        self.until(holds, failure, None if within is None else self._sent + within)
        assert within is None or time.monotonic() <= self._sent + within, f"it took over {within} seconds"

    def settle(self, horizon: float | None = None) -> None:
        """Wait for the last action's requests and timers, and check all the while that its outcomes stay."""
        self._rest(self.timeout if horizon is None else horizon)
        self._rechecks = []

    def _rest(self, horizon: float) -> None:
        deadline = time.monotonic() + self.timeout
        while True:
            is_last = not self._is_busy(horizon) or time.monotonic() > deadline
            self.read()
            for recheck in self._rechecks:
                recheck()
            if is_last and len(self._readings) > 1 and (self._readings[-1] == self._readings[-2]):
                return
            if time.monotonic() > deadline + SHORT_TIMER:  # the screen never stands still
                return
            self._sleep(POLL)
