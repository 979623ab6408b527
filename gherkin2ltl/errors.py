"""The root error, and problems that have a place in a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


class Gherkin2LtlError(Exception):
    """An error whose message is meant for the user."""


class UsageError(Gherkin2LtlError):
    """A bad call, setting or input file."""


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    message: str
    severity: Literal["error", "warning"] = "error"
    column: int = 0  # 0 stands for the line's first word
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message}"


class SpecError(UsageError):
    """All that is wrong with some feature files."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))
