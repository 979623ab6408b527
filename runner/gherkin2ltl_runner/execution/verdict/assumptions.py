"""Defines what a verdict can rest on without the formula saying so, and which verdicts each such thing puts in doubt."""

from enum import StrEnum
from typing import Literal, NamedTuple

_PASS, _FAILURE = (True,), (False,)
_ANY = (True, False, None)


class Reason(StrEnum):
    """Says, as a code for programs, why a verdict is not green. `doubts` has the oracle's answers that it lowers."""

    doubts: tuple[bool | None, ...]

    def __new__(cls, code: str, doubts: tuple[bool | None, ...] = ()) -> "Reason":
        reason = str.__new__(cls, code)
        reason._value_, reason.doubts = code, doubts
        return reason

    NOT_MET = "not-met"  # the formula is false
    UNDECIDED = "undecided", _ANY  # the readings cannot decide it
    UNSTEADY = "unsteady", _ANY
    SLOW_FIRST_TIME = "slow-first-time", _PASS
    CHECKED_CHOICE = "checked-choice"  # no other way was found, so it is only told first
    UNCHECKED_CHOICE = "unchecked-choice", _FAILURE
    TWO_PAGES = "two-pages", _FAILURE
    AMBIGUOUS = "ambiguous", _FAILURE  # a step of a scenario that has never passed fits several widgets
    SHOWS_NOTHING = "shows-nothing", _PASS
    REFUSED = "refused", _PASS
    NOT_SEEDED = "not-seeded", _ANY  # a request that a step sent was refused
    WRITE_GONE = "write-gone", _PASS
    TEST_MOVED = "test-moved", _PASS
    ONLY_ON_HOVER = "only-on-hover", _PASS
    ARRANGED = "arranged", _PASS
    FAULT_UNMET = "fault-unmet", _PASS
    ONE_USER = "one-user", _PASS
    STRICT = "strict", _PASS


class Edit(NamedTuple):
    """Describes the change that settles an assumption, so that an editor can offer it."""

    # replace: `text` is the step's new text. insert: it is a new step to go before that line.
    # ignore: it is an entry for that setting. update-witness: run with --update-witnesses.
    kind: Literal["replace", "insert", "ignore", "update-witness"]
    line: int
    text: str = ""


class Assumption(NamedTuple):
    """Records something that must be taken on trust for the oracle's answer to be the verdict."""

    reason: Reason
    line: int | None = None
    message: str = ""
    edit: Edit | None = None
