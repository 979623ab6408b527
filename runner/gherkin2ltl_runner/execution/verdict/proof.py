"""Holds what `prove` found, as data for the reports to render."""

from dataclasses import dataclass
from enum import StrEnum, auto

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl_runner.execution.verdict.result import Result


class FaultKind(StrEnum):
    DEAD_ACTION = "dead-action"
    LOST_WRITE = "lost-write"
    CHANGED_VALUE = "changed-value"
    LATE = "late"


class Fate(StrEnum):
    """Says what became of one fault."""

    CAUGHT = auto()
    SURVIVED = auto()
    PREPARES = auto()  # it survived, in an action that the scenario does not set out to test
    UNDECIDED = auto()  # it could not be injected, or its run gave no verdict


@dataclass(frozen=True)
class Offer:
    """Holds steps that were seen to pass on the sound app, and to catch a fault."""

    after_line: int
    steps: tuple[str, ...]  # each with its keyword


@dataclass(frozen=True)
class Mutant:
    """Holds the outcome of one replay with one fault."""

    kind: FaultKind
    step: Step  # where the fault is
    fault: str  # as a clause: `"Save" does nothing`
    fate: Fate
    caught_at: int | None = None  # the line that went red
    message: str = ""  # what that line said, or why it is undecided
    offer: Offer | None = None


class ProofStatus(StrEnum):
    PROVED = auto()  # it would notice every fault that counts
    WEAK = auto()  # a fault survived
    UNDECIDED = auto()  # none survived, but a fault or the closing control gave no verdict
    NO_FAULTS = auto()  # it has no written action to break
    NOT_PASSING = auto()  # on the sound app
    NEEDS_RESET = auto()  # it writes, and nothing would undo that
    SKIPPED = auto()


@dataclass(frozen=True)
class Proof:
    control: Result  # of the first run on the sound app
    status: ProofStatus
    mutants: tuple[Mutant, ...] = ()
    message: str = ""
    writes: tuple[str, ...] = ()  # what it would send, if it needs a reset
    replays: int = 0
    seconds: float = 0.0

    @property
    def scenario(self) -> Scenario:
        return self.control.scenario

    @property
    def is_green(self) -> bool:
        return self.status in (ProofStatus.PROVED, ProofStatus.NO_FAULTS, ProofStatus.SKIPPED)

    def with_fate(self, *fates: Fate) -> list[Mutant]:
        return [mutant for mutant in self.mutants if mutant.fate in fates]
