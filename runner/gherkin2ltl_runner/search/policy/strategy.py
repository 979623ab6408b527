"""Defines what a search strategy must do."""

from enum import Enum
from typing import Protocol

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.product_state import ProductState


class Choice(Enum):
    RESTART = "restart"
    MOVED = "moved"  # the strategy has taken a short cut by itself
    NOTHING_LEFT = "nothing left"


class Strategy(Protocol):
    @property
    def has_tried_everything_once(self) -> bool: ...

    def has_looked_around(self, screen: Screen, further: int = 0) -> bool:
        """Return whether every first try has been made that is no deeper than this screen, or that much `further`."""

    def choose(self) -> MacroAction | Choice: ...

    def observe(self, before: ProductState, move: MacroAction) -> None:
        """Learn from the move that has just been made."""

    def restarted(self) -> None:
        """Drop any plan, since the app is no longer where the strategy left it."""
