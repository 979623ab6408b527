"""Declares how a driver may be asked to tamper with an app's requests, from outside the app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable


@dataclass(frozen=True)
class Answer:
    """Holds a server's answer to a write. It may have secrets, so it is never stored or printed."""

    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)


@dataclass(frozen=True)
class Exchange:
    """Describes a request that a sound run sent."""

    action: int  # the number of the latest written action
    shape: str  # as in "POST /notes/*"
    is_write: bool
    values: frozenset[str] = field(repr=False)  # those of the typed values that it carries
    answer: Answer | None = None  # None for a read, or if the browser had already let go of the body


@dataclass(frozen=True)
class LoseWrites:
    """Keep the next writes of these shapes from the server, and give each its answer."""

    answers: Sequence[tuple[str, Answer]]


@dataclass(frozen=True)
class ChangeValue:
    """Put one value for another in the requests of these shapes."""

    shapes: frozenset[str]
    old: str
    new: str


@dataclass(frozen=True)
class DelayAnswers:
    shapes: frozenset[str]
    seconds: float


Tampering = LoseWrites | ChangeValue | DelayAnswers


class Interceptor(Protocol):
    """Stands between the app and its server for one run."""

    @property
    def has_tampered(self) -> bool: ...

    def listen(self, action: int) -> None:
        """Keep the requests from now on, as those of the written action with this number."""

    def exchanges(self, typed: Sequence[str]) -> list[Exchange]: ...

    def tamper(self, tampering: Tampering) -> None: ...

    def close(self) -> None: ...


@runtime_checkable
class Intercepts(Protocol):
    def interceptor(self) -> Interceptor: ...
