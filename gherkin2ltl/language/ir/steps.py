"""Defines what a step can say: actions, observations, and the widgets that they are about."""

from dataclasses import field
from enum import StrEnum, auto

from gherkin2ltl.immutable import immutable
from gherkin2ltl.language.ir.assertions import AssertionKind, Trait
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.logic.formula import Formula

LAST = -1
EVERY = -2
MYSELF = "I"


class MatchMode(StrEnum):
    """Says where in a text some words must stand."""

    WHOLE = auto()
    START = auto()
    END = auto()


@immutable
class Target:
    """Describes a widget. It is resolved against each screen anew."""

    name: str | None = None
    role: str | None = None
    partial: bool = False
    selector: bool = False  # the name is CSS, XPath or a resource id
    nth: int | None = None  # from 1, or LAST, or EVERY
    inside: "Target | None" = None
    fit: MatchMode | None = None  # of the name
    state: str | None = None  # one of STATES
    sort: str | None = None  # of rows: what they stand for, such as "product"

    @property
    def chain(self) -> list["Target"]:
        """List this target and all that it is inside."""
        return [self, *(self.inside.chain if self.inside else ())]

    @property
    def names(self) -> list[str]:
        """List its own name and those of what it is inside."""
        return [each.name for each in self.chain if each.name]


@immutable
class Action:
    verb: Verb
    target: Target | None = None  # with none, typing goes to the focused field
    value: str | None = None  # text, key, option, direction, address, seconds, or a point "30,70"
    to: Target | None = None
    described: bool = False  # the value is a wish, such as "a valid email", not the text itself
    seconds: float | None = None  # of a long press


# Each state's opposite. Both need the widget to be there.
STATES = {
    "checked": "unchecked",
    "enabled": "disabled",
    "invalid": "valid",
    "focused": "unfocused",
    "required": "optional",
    "empty": "filled",
    "expanded": "collapsed",
}
STATES |= {opposite: state for state, opposite in STATES.items()}
DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
OPPOSITE_OPERATORS = {"~": "!~", "=": "!=", ">": "<=", "<": ">="}
OPPOSITE_OPERATORS |= {opposite: operator for operator, opposite in OPPOSITE_OPERATORS.items()}


@immutable
class Observation:
    kind: AssertionKind
    target: Target | None = None
    operator: str = "~"  # "~" is "has these words"
    value: str | None = None
    items: tuple[str, ...] = ()
    fit: MatchMode | None = None  # of the value

    @property
    def is_quantified(self) -> bool:
        """Return whether it is like "every row shows…", where several matches are no ambiguity."""
        return self.target is not None and any(each.nth == EVERY for each in self.target.chain)

    @property
    def is_plain(self) -> bool:
        """Return whether its kind, operator, value and its target's names and roles say all that it asks."""
        chain = self.target.chain if self.target else ()
        is_narrowed = any(each.fit or each.state or each.sort or each.role == "column" for each in chain)
        return not (self.fit or is_narrowed or self.is_quantified)

    @property
    def needs_whole_screen(self) -> bool:
        return self.kind.has(Trait.WHOLE_SCREEN) or self.is_quantified

    @property
    def compares_with_before(self) -> bool:
        return self.kind.has(Trait.SINCE_BEFORE)

    @property
    def is_about_the_page(self) -> bool:
        return self.kind.has(Trait.OF_THE_PAGE)


@immutable
class ActionPart:
    action: Action
    later: bool = False
    is_past: bool = field(default=False, compare=False)  # "I tapped"
    adds: bool = field(default=False, compare=False)  # "I also type"
    description: tuple[str, ...] = field(default=(), compare=False)  # nouns that only say what sort of thing is named
    who: str | None = field(default=None, compare=False)  # a name, or MYSELF


class Precondition(StrEnum):
    """Says what the steps before must be like, for a check to mean all its words. Each is its own error message."""

    ONE_ACTION = 'this is checked only since the last action. Write "I do not see" after each action that matters'
    AN_ABSENCE = 'nothing says what should be gone. Write: I see "…" instead of "…"'


@immutable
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
    presumes: Precondition | None = field(default=None, compare=False)
    is_past: bool = field(default=False, compare=False)  # "was shown"
    stays: bool = field(default=False, compare=False)  # "still": the action is meant to change nothing
    is_implied: bool = False  # it only tightens the check before it, and has no part in the skeleton
    is_a_choice: bool = field(default=False, compare=False)  # "is selected in": others may be selected too
    description: tuple[str, ...] = field(default=(), compare=False)
    who: str | None = field(default=None, compare=False)  # a name, or MYSELF

    @property
    def must_not_appear(self) -> bool:
        return self.absent and not (self.fades or self.eventually or self.within is not None)


@immutable
class FormulaStep:
    formula: Formula


@immutable
class PythonStep:
    """Stands for a step that the user's own Python code runs."""


Part = ActionPart | Expect | FormulaStep | PythonStep
