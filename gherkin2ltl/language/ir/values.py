"""Gives fields to the values of actions that have several parts.

Atoms, witnesses and the map store an action's value as one text. `str()` writes that text, and `read` takes it apart.
"""

from decimal import Decimal
from typing import NamedTuple, Self


class Spot(NamedTuple):
    """Says where to tap a widget, in per cent from its left and its top: "30,70"."""

    x: Decimal | int
    y: Decimal | int

    def __str__(self) -> str:
        return f"{self.x},{self.y}"

    @classmethod
    def read(cls, text: str | None) -> Self | None:
        parts = (text or "").split(",")
        return cls(*map(Decimal, parts)) if len(parts) == 2 else None

    @property
    def fractions(self) -> tuple[float, float]:
        return float(self.x) / 100, float(self.y) / 100


class WindowSize(NamedTuple):
    """Holds a window's sides, in pixels: "390x844"."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @classmethod
    def read(cls, text: str) -> Self:
        return cls(*map(int, text.split("x")))


class StoredItem(NamedTuple):
    """Holds a cookie or an item of local storage: "tour=done"."""

    name: str
    value: str

    def __str__(self) -> str:
        return f"{self.name}={self.value}"

    @classmethod
    def read(cls, text: str) -> Self:
        name, _, value = text.partition("=")
        return cls(name, value)


class Failure(NamedTuple):
    """Says with which status the requests to an address fail, or 0 for no answer: "503 /api"."""

    status: int
    address: str

    def __str__(self) -> str:
        return f"{self.status} {self.address}"

    @classmethod
    def read(cls, text: str) -> Self:
        status, _, address = text.partition(" ")
        return cls(int(status), address)


class Delay(NamedTuple):
    """Says how long the requests to an address take: "3 /api"."""

    seconds: float
    address: str

    def __str__(self) -> str:
        return f"{self.seconds:g} {self.address}"

    @classmethod
    def read(cls, text: str) -> Self:
        seconds, _, address = text.partition(" ")
        return cls(float(seconds), address)
