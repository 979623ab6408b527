"""Defines the root error, and problems that have a place in a file."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple


class Gherkin2LtlError(Exception):
    """Carries a message that is meant for the user."""


class UsageError(Gherkin2LtlError):
    """Reports a bad call, setting or input file."""


class Span(NamedTuple):
    """Marks part of a line, as a slice does: `line[start:end]`."""

    start: int
    end: int


class Fix(NamedTuple):
    """Mends a problem, by putting `text` in place of `span` in the problem's line."""

    span: Span
    text: str


@dataclass(frozen=True)
class Problem:
    """Reports something wrong at a place in a file. Code tells problems apart by `code`, never by `message`."""

    file: str
    line: int
    message: str
    severity: Literal["error", "warning"] = "error"
    _: KW_ONLY
    code: str  # in lower case with hyphens, such as "unused-definition"
    span: Span | None = None  # None if it is about the whole line
    advice: str = ""
    fix: Fix | None = None

    def span_in(self, line: str) -> Span:
        """Return the part of `line`, the text of the problem's line, that an editor should mark."""
        return self.span or Span(min(len(line) - len(line.lstrip()), len(line.rstrip())), len(line.rstrip()))

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message}"


class SpecError(UsageError):
    """Reports all that is wrong with some feature files."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))
