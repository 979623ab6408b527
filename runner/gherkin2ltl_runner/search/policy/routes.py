"""Travel over the product of the map and the formula's states."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.macro_action import BACK, MacroAction
from gherkin2ltl_runner.search.model.app_model import Evidence, Place
from gherkin2ltl_runner.search.objective import Valuation
from gherkin2ltl_runner.search.product_state import Node, ProductState

MAX_MISPREDICTIONS = 3  # of one predicted result, before it is no longer counted on

Result = tuple[MacroAction, ProductState, float]


class Route(NamedTuple):
    """Links a route from its end back. One that starts at the origin has `restarts` set."""

    at: ProductState
    cost: float = 0.0
    restarts: bool = False
    move: MacroAction | None = None
    before: "Route | None" = None

    def steps(self) -> list["Route"]:
        steps, route = [], self
        while route.before:
            steps.append(route)
            route = route.before
        return steps[::-1]

    def moves(self) -> list[MacroAction]:
        return [step.move for step in self.steps() if step.move]

    def actions(self) -> tuple[Action, ...]:
        return tuple(action for move in self.moves() for action in move.actions)


class Routes:
    def __init__(
        self,
        env: Environment,
        hopeful: bool = False,
        is_timed: bool = True,
        passable: Callable[[MacroAction], bool] = lambda _move: True,
        guesses: bool = True,
    ) -> None:
        """Plan over the map. A `hopeful` route expects a move that is untried here to do what it did elsewhere.

        Unless it `is_timed`, a move costs its number of actions, however slow it is. Without `guesses`, only a link
        is predicted where it has not been tried.
        """
        self._cost = env.context.costs.of if is_timed else lambda move: len(move.actions)
        self._hopeful, self._passable, self._guesses = hopeful, passable, guesses
        self._env, self._map = env, env.context.app_model
        self._valuations: dict[tuple[str, str, str], Valuation] = {}
        self.mispredictions: Counter[tuple[Place, str, Place]] = Counter()

    def to(self, start: Route, is_goal: Callable[[ProductState], bool]) -> Route | None:
        """Find the cheapest route by Dijkstra's method. Of equal ones, navigation wins, and then reading order."""
        tick = count()
        heap = [(start.cost, (0, tuple[int, ...]()), next(tick), start)]
        seen: set[Node] = set()
        while heap:
            cost, (changes, orders), _, route = heapq.heappop(heap)
            if is_goal(route.at):
                return route
            if route.at.node not in seen:
                seen.add(route.at.node)
                for move, result, price in self.results(route.at):
                    plainness = (changes + move.changes_data, (*orders, move.order))
                    onward = Route(result, cost + price, route.restarts, move, route)
                    heapq.heappush(heap, (onward.cost, plainness, next(tick), onward))
        return None

    def offers(self, at: ProductState, moves: Iterable[MacroAction]) -> bool:
        offered = self._env.action_space.moves(at.screen)
        return all(move.key in offered for move in moves)

    def results(self, at: ProductState) -> Iterator[Result]:
        """Yield each move whose result the map predicts, with that result and its cost."""
        edges, wording = self._map.edges.get(at.place, {}), self._env.action_space.state(at.screen).wording
        for key, move in self._env.action_space.moves(at.screen).items():
            results = edges.get(key) or (self._guess(at, move) if self._guesses or move.address else {})
            total = sum(seen.count for seen in results.values())
            for place, seen in results.items() if self._passable(move) else ():
                if (mispredictions := self.mispredictions.get((at.place, key, place), 0)) < MAX_MISPREDICTIONS:
                    # Within one place, as with a menu that opens and closes, the result depends on the exact screen.
                    screen = (self._map.within.get((wording, key), seen) if place == at.place else seen).screen
                    result = ProductState(place, screen, at.automaton.after(self._valuation(at, move, screen)))
                    # An unlikely result costs as many tries as it would take.
                    yield move, result, self._cost(move) * total / seen.count + 2 * mispredictions

    def _guess(self, at: ProductState, move: MacroAction) -> dict[Place, Evidence]:
        """Predict a move that is untried here.

        A link leads to the page that was seen at its address, a control does what it did under other layers of its
        page, and closing a layer or working its toggle again shows what was beneath it.
        """
        if move.turns_back and move.actions != (BACK,) and (below := self._map.beneath.get(at.place[0])):
            return {self._map.place(below[0]): below[1]}
        step = self._map.page(move.address, at.place[0])
        if step is None and not move.changes_data and (step := self._map.of_control.get(move.control)):
            if step.result.state == at.place[0] != step.source.state and (screen := self._screen_of(step.source.state)):
                return {self._map.place(step.source): Evidence(screen, "", changed=True)}
            step = step if step.result.state not in (step.source.state, at.place[0]) else None
        is_a_menu = (
            at.screen.capabilities.has_addresses and Cue.COLLAPSED in move.traits and self._map.homes[move.tapped] > 2
        )
        if step is None and (self._hopeful or is_a_menu) and not move.turns_back:
            step = self._map.latest.get(move.key)
        return {self._map.place(step.result): self._map.evidence[step]} if step in self._map.evidence and step else {}

    def _screen_of(self, state: str) -> Screen | None:
        return self._env.start.screen if state == self._env.start_refined.state else self._map.names.get(state)

    def _valuation(self, at: ProductState, move: MacroAction, screen: Screen) -> Valuation:
        objective = self._env.objective
        key = (at.screen.content, move.key, screen.content) if objective.looks_back else ("", "", screen.content)
        if key not in self._valuations:
            position = Position(screen, move.actions[-1], at.screen, remembered=self._env.start.remembered)
            self._valuations[key] = objective.valuation(position)
        return self._valuations[key]
