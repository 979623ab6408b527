"""Defines where a walk is: a place on the map, and a state of the formula's automaton."""

from typing import NamedTuple

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.search.model.app_model import Place
from gherkin2ltl_runner.search.objective import AutomatonState

Node = tuple[Place, str, int]


class ProductState(NamedTuple):
    place: Place
    screen: Screen
    automaton: AutomatonState

    @property
    def node(self) -> Node:
        """Identify the state with its screen, since one place may offer other moves while a menu is open."""
        return self.place, self.screen.content, self.automaton.stage
