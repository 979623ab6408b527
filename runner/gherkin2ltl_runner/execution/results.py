"""A verdict, as data for the reports to render."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.documents import Step
from gherkin2ltl_runner.gui.screen import Box, Screen


class Status(StrEnum):
    PASSED = auto()
    FAILED = auto()
    NOT_FOUND = auto()
    INCONCLUSIVE = auto()
    UNDEFINED = auto()
    ERROR = auto()


class NotPassed(Gherkin2LtlError):
    def __init__(self, status: Status, step: Step, message: str, ambiguous: bool = False) -> None:
        super().__init__(message)
        self.status, self.step, self.ambiguous = status, step, ambiguous


class Frame(NamedTuple):
    """A screen, with the widget that the next action touched."""

    screen: Screen
    picture: bytes | None
    touched: Box | None = None


class WayStep(NamedTuple):
    text: str
    added: bool
    before: Frame


class Timing(NamedTuple):
    """When an outcome came, in seconds after its action was sent. None: it did not come."""

    line: int
    limit: float
    earliest: float
    latest: float | None


@dataclass
class Result:
    scenario: Scenario
    status: Status
    step: Step | None = None
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    actions: int = 0
    resets: int = 0
    seconds: float = 0.0
    way: list[WayStep] = field(default_factory=list)
    last: Frame | None = None
    timings: list[Timing] = field(default_factory=list)
    places: list[tuple[str, Screen]] = field(
        default_factory=list
    )  # the looks that the way passes, for drawing it on the map
    device_lost: bool = False
