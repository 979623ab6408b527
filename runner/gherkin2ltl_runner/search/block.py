"""Says how well a screen fits the written actions that end a gap, as far as can be seen without taking them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum

from rapidfuzz import fuzz

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.resolve import has_targets, is_offered, named_by_id_alone
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.search.forms.filler import is_search

NEAR = 85  # of 100: about one wrong letter in seven


class Flaw(IntEnum):
    """Says why a screen that takes the first action may not be the one that is meant. A higher one is worse."""

    NONE = 0
    EDITS = 1  # the field holds words, as on a form that edits what another form adds
    ONLY_BY_ID = 2  # the target shows another label
    LACKS_A_TARGET = 3  # of a later action


class Block:
    """Holds the action that ends a gap, and those that go on with its form. Outcomes are no part of it."""

    def __init__(
        self,
        first: Action | None = None,
        rest: Sequence[Action] = (),
        tolerated: Flaw = Flaw.LACKS_A_TARGET,
        is_ruled_out: Callable[[Screen], bool] = lambda _screen: False,
    ) -> None:
        self.first, self.rest, self.tolerated, self._is_ruled_out = first, rest, tolerated, is_ruled_out
        self.passed_over: dict[Flaw, Screen] = {}  # the first screen that was refused for each flaw

    def accepts(self, screen: Screen) -> bool:
        """Return whether the gap may end on this screen, which takes the first action."""
        if self._is_ruled_out(screen):
            return False
        if self.tolerated == Flaw.LACKS_A_TARGET or (flaw := self.flaw_of(screen)) <= self.tolerated:
            return True
        self.passed_over.setdefault(flaw, screen)
        return False

    def flaw_of(self, screen: Screen) -> Flaw:
        first = self.first
        if not (first and first.target):
            return Flaw.NONE
        widgets = find(screen, first.target, Verb.TYPE if first.verb == Verb.SET else first.verb)
        if self.lacking(screen) and not any(_brings_out_more(screen, each) for each in widgets):
            return Flaw.LACKS_A_TARGET
        if named_by_id_alone(screen, first):
            return Flaw.ONLY_BY_ID
        is_typed_over = first.verb in (Verb.TYPE, Verb.SET) and any(_has_words(each) for each in widgets)
        return Flaw.EDITS if is_typed_over else Flaw.NONE

    def near_name(self, screen: Screen) -> str:
        """Return the name of a control that is spelt almost as the first target is, on a screen that has the rest."""
        first = self.first
        if not (first and first.target and first.target.name) or self.lacking(screen) or is_offered(screen, first):
            return ""
        wanted = fold(first.target.name)
        names = [each.name for each in screen.widgets if each.verbs and fuzz.ratio(wanted, fold(each.name)) >= NEAR]
        names = [name for name in names if _figures(name) == _figures(wanted)]
        return next((n for n in names if is_offered(screen, replace(first, target=replace(first.target, name=n)))), "")

    def lacking(self, screen: Screen) -> Action | None:
        """Return the first of the later actions whose target is not on the screen."""
        return next((action for action in self.rest if not has_targets(screen, [action])), None)


def _has_words(field: Widget) -> bool:
    """Return whether a field holds words. A number may be only its default."""
    return any(map(str.isalpha, field.value or ""))


def _figures(name: str) -> list[str]:
    return [char for char in name if char.isdigit()]


def _brings_out_more(screen: Screen, widget: Widget) -> bool:
    """Return whether working it shows the later targets, as a search shows results and a row's tick shows "Delete"."""
    return is_search(widget) or (widget.checked is not None and screen.enclosing(widget, "row") is not None)
