"""Travel over the product of the map and the formula's states."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gherkin2ltl_runner.gui.screen import Screen
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import Environment, ProductState
from gherkin2ltl_runner.search.model.app_model import Place
from gherkin2ltl_runner.search.objective import Valuation

MAX_MISPREDICTIONS = 3  # of one predicted result, before it is no longer counted on


class Route(NamedTuple):
    """A route, from its end back. One that starts at the origin has `restarts` set."""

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


class Routes:
    def __init__(
        self, env: Environment, hopeful: bool = False, passable: Callable[[MacroAction], bool] = lambda _move: True
    ) -> None:
        """A `hopeful` route expects a move that is untried here to do what it did elsewhere."""
        self._hopeful, self._passable = hopeful, passable
        self._env, self._map = env, env.context.app_model
        self._valuations: dict[tuple[str, str, str], Valuation] = {}
        self.mispredictions: Counter[tuple[Place, str, Place]] = Counter()

    @property
    def valuations(self) -> set[Valuation]:
        """All that the routes weighed so far have met."""
        return set(self._valuations.values())

    def nearest_first(self, starts: Sequence[Route], tie_break: bool = False) -> Iterator[Route]:
        """Dijkstra. With `tie_break`, of equal routes the plainest: navigation first, then reading order."""
        tick = count()
        heap = [(start.cost, (0, tuple[int, ...]()), next(tick), start) for start in starts]
        heapq.heapify(heap)
        seen: set[tuple[Place, int]] = set()
        while heap:
            cost, (changes, orders), _, route = heapq.heappop(heap)
            at = route.at
            if (at.place, at.automaton.stage) in seen:
                continue
            seen.add((at.place, at.automaton.stage))
            yield route
            for move, result, price in self._known_results(at):
                if (result.place, result.automaton.stage) not in seen:
                    plainness = (changes + move.changes_data, (*orders, move.order)) if tie_break else (0, ())
                    onward = Route(result, cost + price, route.restarts, move, route)
                    heapq.heappush(heap, (onward.cost, plainness, next(tick), onward))

    def to(
        self, starts: Sequence[Route], is_goal: Callable[[ProductState], bool], tie_break: bool = False
    ) -> Route | None:
        return next((route for route in self.nearest_first(starts, tie_break) if is_goal(route.at)), None)

    def _known_results(self, at: ProductState) -> Iterator[tuple[MacroAction, ProductState, float]]:
        edges = self._map.edges.get(at.place, {})
        if self._hopeful:
            moves = self._env.action_space.moves(at.screen)
            elsewhere = (self._map.latest.get(key) for key, move in moves.items() if not move.turns_back)
            known = [step for step in elsewhere if step in self._map.evidence and step]
            edges = {step.move: {self._map.place(step.result): self._map.evidence[step]} for step in known} | edges
        if not edges:
            return
        moves = self._env.action_space.moves(at.screen)
        for key, results in edges.items():
            if (move := moves.get(key)) is None or not self._passable(move):
                continue
            total = sum(seen.count for seen in results.values()) if len(results) > 1 else 0
            for place, seen in results.items():
                mispredictions = self.mispredictions.get((at.place, key, place), 0)
                if mispredictions < MAX_MISPREDICTIONS:
                    # An unlikely result costs as many tries as it would take.
                    price = len(move.actions) * (total / seen.count if total else 1) + 2 * mispredictions
                    yield (
                        move,
                        ProductState(place, seen.screen, at.automaton.after(self._valuation(at, move, seen.screen))),
                        price,
                    )

    def _valuation(self, at: ProductState, move: MacroAction, screen: Screen) -> Valuation:
        objective = self._env.objective
        key = (at.screen.content, move.key, screen.content) if objective.looks_back else ("", "", screen.content)
        if key not in self._valuations:
            position = Position(screen, move.actions[-1], at.screen, remembered=self._env.start.remembered)
            self._valuations[key] = objective.valuation(position)
        return self._valuations[key]
