"""Declares what a driver must do. Waiting, matching and judging are done once, above all drivers."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from gherkin2ltl.errors import Gherkin2LtlError, UsageError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ApiRequest
from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.messages import Response
from gherkin2ltl_runner.gui.model.screen import Screen, Widget


class DeviceError(Gherkin2LtlError):
    """Reports that the device, server or browser failed. The message gives the cause and a hint."""


class SessionLost(DeviceError):
    """Reports that the app's state is unknown. The next reset connects anew."""


class NotActionable(Gherkin2LtlError):
    """Reports an action that was not carried out: its widget has gone or is covered, or the driver cannot do it."""


class NoEffect(Gherkin2LtlError):
    """Reports an action that was carried out, and to which the widget did not respond. It is never tried again."""


class NothingLifted(NoEffect):
    """Reports a quick drag with which the widget was not seen to move."""


class Unverifiable(UsageError):
    """Reports that this device cannot tell whether the step did what it says. The app is neither passed nor blamed."""


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class WallClock:
    now = staticmethod(time.monotonic)
    sleep = staticmethod(time.sleep)


class VirtualClock:
    def __init__(self) -> None:
        self._now = 0.0

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += seconds


@dataclass(frozen=True)
class Gesture:
    """Holds an action whose widgets are found and whose value is final."""

    verb: Verb
    widget: Widget | None = None
    value: str | None = None
    to: Widget | None = None
    confined: bool = False  # the runner chose it, so it must not leave the app's origin
    read_only: bool = False  # the writes that it sets off are to be blocked
    seconds: float | None = None  # of a long press, or of the hold before a drag
    commits: bool = False  # of typing: leave the field and come back, since a value is often taken only then
    sought: Target | None = None  # of a scroll: what to page through the lists for
    nth: int | None = None  # of an option that is chosen by its position
    words: str = ""  # of a tap on a link inside the widget's text


class Purpose(Enum):
    """Says why a screen is read, which decides how much of the app's scheduled work counts."""

    SETTLING = auto()  # the action's response
    ACTING = auto()  # also a debounce that a person would not outrun
    WAITING = auto()  # all that is expected


class ReadOptions(NamedTuple):
    """Says what a reading must look for besides the widgets, since it costs extra."""

    selectors: frozenset[str] = frozenset()
    wake_lock: bool = False
    locators: bool = False
    attributes: frozenset[str] = frozenset()
    browser_kinds: frozenset[AssertionKind] = frozenset()
    horizon: float = 5.0  # seconds. What is scheduled for later than this is not expected
    may_skip: float = 0.0  # seconds by which the app's clock may be moved on first, if only its timers are awaited
    purpose: Purpose = Purpose.SETTLING


FAULT_UNMET = "step had no effect"  # the kind of incident for a planned fault that no request met


class Incident(NamedTuple):
    kind: str  # crash, ANR, page error, failed request or FAULT_UNMET
    detail: str

    @property
    def is_fatal(self) -> bool:
        return self.kind in ("crash", "ANR")


class Reading(NamedTuple):
    screen: Screen
    start: float
    end: float
    is_quiet: bool = False  # the driver knows that only background work has changed the screen since the last one


class Driver(Protocol):
    @property
    def clock(self) -> Clock: ...

    @property
    def capabilities(self) -> Capabilities: ...

    def reset(self) -> None:
        """Clear the app's data and launch it."""

    def perform(self, gesture: Gesture) -> None:
        """Carry it out once, or raise NotActionable."""

    def read(self, options: ReadOptions) -> Reading: ...

    def incidents(self) -> list[Incident]:
        """List what has gone wrong out of sight since the last call."""

    def screenshot(self) -> bytes | None: ...

    def close(self) -> None: ...


@runtime_checkable
class RecordsEffects(Protocol):
    @property
    def seconds_skipped(self) -> float:
        """Return how far the app's clock has been moved on, in all."""

    @property
    def has_new_writes(self) -> bool:
        """Return whether `writes` would list any. Any thread may ask."""

    def is_at_work(self, options: ReadOptions) -> bool:
        """Return whether a reading now would surely be of a screen that has yet to settle. It costs far less than one."""

    def begin_record(self, gesture: Gesture) -> None:
        """Start the record of an action, which this gesture stands for. A reset starts one too."""

    def effects(self) -> Effects:
        """Return what the action has caused so far."""

    def leave(self) -> list[str]:
        """Close the app before a reset, and list the writes that `writes` has not told of."""

    def writes(self) -> list[str]:
        """List the writes, such as "POST /basket", that any of the app's work has sent since the last call."""


Call = tuple[tuple[str, int], tuple[tuple[int, int, bool], ...]]  # a function, and whether each range of it ran


@runtime_checkable
class Aborts(Protocol):
    def abort(self) -> bool:
        """Make the call that is waiting for the app raise Interrupted, and say if there was one. Any thread may ask.

        The app then needs a reset.
        """


@runtime_checkable
class RunsScripts(Protocol):
    def count_script_calls(self) -> None: ...

    def script_calls(self) -> list[Call]: ...


@runtime_checkable
class KeepsTraces(Protocol):
    def save_trace(self, path: Path) -> bool:
        """Save Playwright's trace of all that the browser has done since the last reset, and return whether there was one."""


@runtime_checkable
class SendsRequests(Protocol):
    @property
    def origins(self) -> frozenset[str]:
        """Return the app's own."""

    def send(self, request: ApiRequest, listed: Collection[str]) -> Response:
        """Send a request with the user's session. Raise Unverifiable if it would leave the own and `listed` origins."""
