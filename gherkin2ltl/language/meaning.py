"""What a step can say: actions, observations, and the widgets that they are about."""

from dataclasses import dataclass
from enum import StrEnum, auto

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.logic.formula import Formula

LAST = -1


@dataclass(frozen=True)
class Target:
    """A description of a widget. It is resolved against each screen anew."""

    name: str | None = None
    role: str | None = None
    partial: bool = False
    selector: bool = False  # the name is CSS, XPath or a resource id
    nth: int | None = None  # from 1, or LAST
    inside: "Target | None" = None

    @property
    def names(self) -> list[str]:
        """Its own, and those of what it is inside."""
        return [*filter(None, [self.name]), *(self.inside.names if self.inside else ())]


@dataclass(frozen=True)
class Action:
    verb: Verb
    target: Target | None = None  # with none, typing goes to the focused field
    value: str | None = None  # text, key, option, direction, address, seconds, or a point "30,70"
    to: Target | None = None
    described: bool = False  # the value is a wish, such as "a valid email", not the text itself


class Aspect(StrEnum):
    SHOWN = auto()
    SCREEN = auto()
    ACTIVITY = auto()
    URL = auto()
    TITLE = auto()
    VALUE = auto()
    NUMBER = auto()
    CHANGE = auto()  # of a number, since before the last action
    COUNT = auto()
    STATE = auto()
    ORDER = auto()
    UNCHANGED = auto()
    AWAKE = auto()
    PREDICATE = auto()  # a user's Python function


# Each state's opposite. Both need the widget to be there.
STATES = {
    "checked": "unchecked",
    "enabled": "disabled",
    "invalid": "valid",
    "focused": "unfocused",
    "required": "optional",
}
STATES |= {opposite: state for state, opposite in STATES.items()}
OPPOSITE_OPERATORS = {"~": "!~", "=": "!=", ">": "<=", "<": ">="}
OPPOSITE_OPERATORS |= {opposite: operator for operator, opposite in OPPOSITE_OPERATORS.items()}


@dataclass(frozen=True)
class Observation:
    aspect: Aspect
    target: Target | None = None
    operator: str = "~"  # "~" is "has these words"
    value: str | None = None
    items: tuple[str, ...] = ()  # for ORDER


@dataclass(frozen=True)
class Do:
    action: Action
    later: bool = False


@dataclass(frozen=True)
class Expect:
    observation: Observation
    absent: bool = False
    sought: bool = False  # "I can find", "I go to": a goal under any keyword
    travels: bool = False  # "I go to" reads as an action
    awaited: bool = False  # "I wait for": an outcome under any keyword
    eventually: bool = False
    fades: bool = False  # "disappears": it may first appear
    within: float | None = None
    lasting: float | None = None
    steps: int | None = None

    @property
    def must_not_appear(self) -> bool:
        return self.absent and not (self.fades or self.eventually or self.within is not None)


@dataclass(frozen=True)
class Stated:
    formula: Formula


@dataclass(frozen=True)
class Foreign:
    """A step that the user's own Python code runs."""


Part = Do | Expect | Stated | Foreign
