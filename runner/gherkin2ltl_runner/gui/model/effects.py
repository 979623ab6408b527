"""Records what an action caused behind the screen. The record holds no bodies, query values or stored values."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

NO_ANSWER = 0  # the status of a request that failed on its way
_ID = re.compile(r"\d+|[\da-f-]{8,}|(?=\D*\d)[\w.~=%+-]{12,}|.*(@|%40).*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Request:
    """Records a request to one of the app's own origins. Its times are on the driver's clock, as a reading's are."""

    method: str
    path: str  # as `blank_ids` gives it
    is_write: bool = False
    status: int | None = None  # None while it is pending, or if the page called it off
    sent: float = 0.0
    answered: float | None = None
    is_planned: bool = False  # a step made it fail or be slow, or took the browser offline
    operation: str = ""  # of GraphQL, as in "mutation AddNote"
    has_only_errors: bool = False  # as a GraphQL server refuses a mutation, under a status of 200

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def call(self) -> str:
        """Name it apart from the other operations that its address serves."""
        return f"{self} ({self.operation})" if self.operation else str(self)

    @property
    def is_accepted(self) -> bool:
        return self.status is not None and NO_ANSWER < self.status < 400 and not self.has_only_errors


@dataclass(frozen=True, slots=True)
class Effects:
    """Records the work that descends from one action's input, or from a page load. Background work is left out."""

    requests: tuple[Request, ...] = ()
    errors: tuple[str, ...] = ()  # uncaught, as in "TypeError: x is null"
    storage: frozenset[str] = frozenset()  # the changed keys of local and session storage
    cookies: frozenset[str] = frozenset()  # the names of the changed cookies
    socket_messages: int = 0  # sent over a WebSocket, where a read cannot be told from a write
    blocked: tuple[Request, ...] = ()  # by `read-only`, whatever work sent them. One may since have turned out to read

    @property
    def writes(self) -> tuple[Request, ...]:
        return tuple(request for request in self.requests if request.is_write)

    @property
    def accepted_writes(self) -> tuple[Request, ...]:
        return tuple(request for request in self.writes if request.is_accepted)


def blank_ids(url: str) -> str:
    """Return the path of an address with `*` for each segment that looks like an id, as in "/orders/*/lines"."""
    return "/".join("*" if _ID.fullmatch(segment) else segment for segment in urlsplit(url).path.split("/")) or "/"
