"""Holds a verdict as data for the reports to render."""

import time
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget, digest
from gherkin2ltl_runner.oracle.diagnostics import Timing
from gherkin2ltl_runner.oracle.oracle import Judgement
from gherkin2ltl_runner.search.model.app_model import RefinedState


class Status(StrEnum):
    PASSED = auto()
    FAILED = auto()
    NOT_FOUND = auto()
    INCONCLUSIVE = auto()
    UNDEFINED = auto()
    ERROR = auto()
    XFAILED = auto()  # it failed, as its tag @xfail expects
    SKIPPED = auto()  # it was left out, or the run was interrupted first


MAX_SHARED = 20_000  # widgets
IN_THE_BACKGROUND = "on the way, a"  # opens the note on an error that no step caused
STATUSES = {True: Status.PASSED, False: Status.FAILED, None: Status.INCONCLUSIVE}  # for each answer of the oracle
ANSWERS = {status: holds for holds, status in STATUSES.items()}


class NotPassed(Gherkin2LtlError):
    """Stops a run at a step that did not pass."""

    def __init__(
        self,
        status: Status,
        step: Step,
        message: str,
        ambiguous: bool = False,
        nearest: "Frame | None" = None,
        reason: Reason | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.step, self.ambiguous = status, step, ambiguous
        self.nearest = nearest  # of a search that failed: the screen that came closest
        self.reason = reason  # why the trace cannot be trusted, whatever the oracle says of it


def unsteady(step: Step, message: str) -> NotPassed:
    """Stop a run in which the same steps gave different results."""
    return NotPassed(Status.INCONCLUSIVE, step, message, reason=Reason.UNSTEADY)


class Frame(NamedTuple):
    """Holds a screen and its picture, with the widget that the next action touched."""

    screen: Screen
    picture: bytes | None
    touched: Box | None = None


class WayStep(NamedTuple):
    text: str
    added: bool
    before: Frame
    line: int | None = None  # of the step that asked for it, or that the runner added it to reach
    effects: Effects | None = None  # None if the driver cannot know
    did_nothing: bool = False


class WayChange(NamedTuple):
    """Holds the actions that crossed a gap, where they are not those of the witness."""

    line: int  # of the step that the gap leads to
    stored: list[str] | None  # None if there was no witness
    taken: list[str]


@dataclass
class Result:
    scenario: Scenario
    status: Status
    step: Step | None = None
    message: str = ""
    warnings: list[str] = field(default_factory=list)  # notes, which put no verdict in doubt
    actions: int = 0
    resets: int = 0
    seconds: float = 0.0
    way: list[WayStep] = field(default_factory=list)
    last: Frame | None = None
    timings: list[Timing] = field(default_factory=list)
    places: list[tuple[RefinedState, Screen]] = field(default_factory=list)  # before each action, and at the end
    way_changes: list[WayChange] = field(default_factory=list)
    device_lost: bool = False
    judgement: Judgement | None = None  # the oracle's own, before any assumption, of the trace that `way` tells
    trace_file: Path | None = None
    playwright_trace: Path | None = None
    step_seconds: dict[int, float] = field(
        default_factory=dict
    )  # by line; a search counts to the step that it leads to
    finished: float = field(default_factory=time.time)  # on the wall clock
    simulated: bool = False  # the trace's times are a virtual clock's
    reason: Reason | None = None  # of `failed` and `inconclusive`
    assumptions: list[Assumption] = field(default_factory=list)  # what `decide` was given besides the judgement
    edit: Edit | None = None  # what would settle the first doubt about a pass
    left_out: bool = False  # it was skipped because the project asked for that

    @property
    def file_stem(self) -> str:
        """Name the files that are kept of this scenario's run."""
        written = self.scenario.written
        return f"{Path(written.file).stem[:50]}-{written.line}-{digest(written.file)[:6]}"

    @property
    def has_held(self) -> bool:
        """Return whether every step ran and the formula held, whatever the evidence rules then made of that."""
        return self.status == Status.PASSED or (self.reason is not None and self.reason.doubts == (True,))

    @property
    def is_green(self) -> bool:
        """Return whether a run may succeed with this result in it."""
        return self.status in (Status.PASSED, Status.XFAILED) or self.left_out


def compacted(result: Result) -> Result:
    """Drop the indexes of a result's screens, and share equal widgets with other results. A run keeps them all."""
    copies: dict[int, Screen] = {}

    def compact(screen: Screen) -> Screen:
        if id(screen) not in copies:
            copies[id(screen)] = replace(screen, widgets=tuple(map(_shared, screen.widgets)))
        return copies[id(screen)]

    def framed(frame: Frame) -> Frame:
        return frame._replace(screen=compact(frame.screen))

    return replace(
        result,
        way=[step._replace(before=framed(step.before)) for step in result.way],
        last=result.last and framed(result.last),
        places=[(state, compact(screen)) for state, screen in result.places],
        judgement=result.judgement and replace(result.judgement, screens=[*map(compact, result.judgement.screens)]),
    )


@lru_cache(maxsize=MAX_SHARED)
def _shared(widget: Widget) -> Widget:
    return widget


def skipped(scenario: Scenario) -> Result:
    return Result(scenario, Status.SKIPPED, message="The run was interrupted before this scenario had a verdict.")
