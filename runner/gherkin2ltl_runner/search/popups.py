"""Recognises the pop-ups that interrupt a walk, and finds what closes them."""

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.actions import ActionSpace
from gherkin2ltl_runner.search.context import SearchContext
from gherkin2ltl_runner.search.macro_action import MacroAction


class Popups:
    def __init__(self, context: SearchContext, action_space: ActionSpace, is_frozen: bool) -> None:
        self._context, self._action_space, self._is_frozen = context, action_space, is_frozen
        self._has_closer: dict[str, bool] = {}

    def is_popup(self, screen: Screen) -> bool:
        """Return whether a screen comes at random times: the same move has been seen with it and without."""
        state = self._action_space.state(screen).key
        return self.closer(screen) is not None and self._context.app_model.comes_by_chance(state)

    def closer(self, screen: Screen) -> MacroAction | None:
        """Find the move that closes this screen, if it looks like a pop-up. A frozen run closes none."""
        if screen.content not in self._has_closer:
            self._has_closer[screen.content] = any(closes_a_popup(w.name) for w in screen.widgets if w.verbs)
        if self._is_frozen or not self._has_closer[screen.content]:
            return None
        moves = self._action_space.moves(screen).values()
        is_small = len(moves) <= 4 or any(widget.role == "dialog" for widget in screen.widgets)
        return next((move for move in moves if is_small and closes_a_popup(move.tapped)), None)


def closes_a_popup(name: str) -> bool:
    return lexicon.means("closes_an_interruption", as_name(name))
