"""Gives fields to the values of the steps that reach past the screen. As in values.py, each is stored as one text."""

from collections.abc import Iterable
from typing import NamedTuple, Self

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
ANY_METHOD = "*"
TYPED_OTP = "the one-time code"  # the name under which the step that types one remembers it


class ApiRequest(NamedTuple):
    """Holds a request that a step sends. Its text is as in HTTP: a line, the headers, an empty line and the body."""

    method: str
    address: str
    headers: tuple[tuple[str, str], ...] = ()  # their names are in lower case
    body: str | None = None

    def __str__(self) -> str:
        head = "\n".join([f"{self.method} {self.address}", *(f"{name}: {value}" for name, value in self.headers)])
        return head if self.body is None else f"{head}\n\n{self.body}"

    @classmethod
    def read(cls, text: str) -> Self:
        head, has_a_body, body = text.partition("\n\n")
        first, *lines = head.split("\n")
        method, _, address = first.partition(" ")
        return cls(method, address, tuple(_pairs(lines).items()), body if has_a_body else None)

    @property
    def is_a_form(self) -> bool:
        return ("content-type", FORM) in self.headers


class Source(NamedTuple):
    """Says which email a step means, or where a value is to be found and under which name it is remembered."""

    name: str = ""
    key: str = ""  # the path in a response, the label of a link or a code, or the secret of a one-time code
    to: str = ""
    subject: str = ""
    containing: str = ""

    def __str__(self) -> str:
        return "\n".join(self.lines)

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(f"{field}: {value}" for field, value in self._asdict().items() if value)

    @classmethod
    def read(cls, text: str | Iterable[str]) -> Self:
        given = _pairs(text.split("\n") if isinstance(text, str) else text)
        return cls(*(given.get(field, "") for field in cls._fields))

    @property
    def email(self) -> "Source":
        """Return only what picks the email."""
        return self._replace(name="", key="")


def _pairs(lines: Iterable[str]) -> dict[str, str]:
    return {name: value for name, _, value in (line.partition(": ") for line in lines)}
