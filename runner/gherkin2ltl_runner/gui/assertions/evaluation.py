"""Defines what an assertion is evaluated on, and what comes of it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl_runner.gui.locators.resolve import containers
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.wording import listed, nearest

NO_ACTION = "No action came before this step, so there is nothing to compare with."


class View(NamedTuple):
    """Holds the screen that an assertion is about, and the earlier ones that it may look back at."""

    screen: Screen
    before: Screen | None = None  # the last action
    history: Sequence[Screen] = ()  # the run's other screens


class Evaluation(NamedTuple):
    """Holds an assertion's value on one view. The rest is worked out on demand: the search needs only the value."""

    holds: bool | None  # None: the screen does not tell
    explain: Callable[[], str]
    locate: Callable[[], Iterable[Widget]] = tuple
    rivals: Sequence[Widget] = ()  # the equal matches of a target that must be one widget

    @property
    def reason(self) -> str:
        """Say in a sentence what was there, whichever way the step wanted it."""
        return self.explain()

    @property
    def widgets(self) -> list[Widget]:
        """List the widgets that the value was read from."""
        return list(self.locate())


def unsure(reason: str, widgets: Iterable[Widget] = ()) -> Evaluation:
    return Evaluation(None, lambda: reason, lambda: widgets)


def missing(screen: Screen, target: Target) -> Evaluation:
    return Evaluation(False, lambda: f"{subject(target)} was not on the screen.{hint_for(screen, target)}")


def any_of(values: Iterable[bool | None]) -> bool | None:
    """Join values with Kleene's "or"."""
    seen: bool | None = False
    for value in values:
        if value:
            return True
        if value is None:
            seen = None
    return seen


def all_of(values: Iterable[bool | None]) -> bool | None:
    """Join values with Kleene's "and"."""
    return negation(any_of(map(negation, values)))


def negation(value: bool | None) -> bool | None:
    return None if value is None else not value


def agreed(values: Iterable[bool | None]) -> bool | None:
    """Return the value that every reading of an unclear screen gives, or None if they differ."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def subject(target: Target) -> str:
    """Name the target at the start of a sentence."""
    words = describe_target(target)
    return words[0].upper() + words[1:]


def hint_for(screen: Screen, target: Target) -> str:
    """Say why a target may be missing: its container is, or a name on the screen is nearly its own."""
    if target.inside and not containers(screen, target.inside):
        return f" There was no {describe_target(target.inside).removeprefix('the ')}."
    names = [line for w in screen.widgets for line in (w.readable or w.name).split("\n") if len(line) > 2]
    found = nearest(target.name, names) if target.name else []
    return f" Nearest to it: {listed(found)}." if found else ""
