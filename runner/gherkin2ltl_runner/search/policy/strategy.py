"""What a search strategy must do."""

from enum import Enum
from typing import Protocol

from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import ProductState

RESET_COST = 5  # actions


class Choice(Enum):
    RESTART = "restart"
    NOTHING_LEFT = "nothing left"


class Strategy(Protocol):
    @property
    def has_tried_everything_once(self) -> bool: ...

    def choose(self) -> MacroAction | Choice: ...

    def observe(self, before: ProductState, move: MacroAction) -> None:
        """The walker has made the move."""

    def restarted(self) -> None:
        """The walker is no longer where the strategy left it."""
