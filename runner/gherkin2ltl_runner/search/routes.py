"""Travel over the product of the map and the formula's states."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gherkin2ltl_runner.gui.screen import Screen
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.app_map import Place
from gherkin2ltl_runner.search.moves import Move
from gherkin2ltl_runner.search.quest import Valuation
from gherkin2ltl_runner.search.walker import Walker, Whereabouts

MAX_LETDOWNS = 3  # of one predicted result, before it is no longer counted on


class Trail(NamedTuple):
    """A route, from its end back. One that starts at the origin has `restarts` set."""

    at: Whereabouts
    cost: float = 0.0
    restarts: bool = False
    move: Move | None = None
    before: "Trail | None" = None

    def steps(self) -> list["Trail"]:
        steps, trail = [], self
        while trail.before:
            steps.append(trail)
            trail = trail.before
        return steps[::-1]

    def moves(self) -> list[Move]:
        return [step.move for step in self.steps() if step.move]


class Routes:
    def __init__(
        self, walker: Walker, hopeful: bool = False, passable: Callable[[Move], bool] = lambda _move: True
    ) -> None:
        """A `hopeful` route expects a move that is untried here to do what it did elsewhere."""
        self._hopeful, self._passable = hopeful, passable
        self._walker, self._map = walker, walker.kit.app_map
        self._valuations: dict[tuple[str, str, str], Valuation] = {}
        self.letdowns: Counter[tuple[Place, str, Place]] = Counter()

    @property
    def valuations(self) -> set[Valuation]:
        """All that the routes weighed so far have met."""
        return set(self._valuations.values())

    def nearest_first(self, starts: Sequence[Trail], tie_break: bool = False) -> Iterator[Trail]:
        """Dijkstra. With `tie_break`, of equal routes the plainest: navigation first, then reading order."""
        tick = count()
        heap = [(start.cost, (0, tuple[int, ...]()), next(tick), start) for start in starts]
        heapq.heapify(heap)
        seen: set[tuple[Place, int]] = set()
        while heap:
            cost, (changes, orders), _, trail = heapq.heappop(heap)
            at = trail.at
            if (at.place, at.cursor.stage) in seen:
                continue
            seen.add((at.place, at.cursor.stage))
            yield trail
            for move, result, price in self._known_results(at):
                if (result.place, result.cursor.stage) not in seen:
                    plainness = (changes + move.changes_data, (*orders, move.order)) if tie_break else (0, ())
                    onward = Trail(result, cost + price, trail.restarts, move, trail)
                    heapq.heappush(heap, (onward.cost, plainness, next(tick), onward))

    def to(
        self, starts: Sequence[Trail], is_goal: Callable[[Whereabouts], bool], tie_break: bool = False
    ) -> Trail | None:
        return next((trail for trail in self.nearest_first(starts, tie_break) if is_goal(trail.at)), None)

    def _known_results(self, at: Whereabouts) -> Iterator[tuple[Move, Whereabouts, float]]:
        edges = self._map.edges.get(at.place, {})
        if self._hopeful:
            moves = self._walker.repertoire.moves(at.screen)
            elsewhere = (self._map.latest.get(key) for key, move in moves.items() if not move.turns_back)
            known = [step for step in elsewhere if step in self._map.evidence and step]
            edges = {step.move: {self._map.place(step.result): self._map.evidence[step]} for step in known} | edges
        if not edges:
            return
        moves = self._walker.repertoire.moves(at.screen)
        for key, results in edges.items():
            if (move := moves.get(key)) is None or not self._passable(move):
                continue
            total = sum(seen.count for seen in results.values()) if len(results) > 1 else 0
            for place, seen in results.items():
                letdowns = self.letdowns.get((at.place, key, place), 0)
                if letdowns < MAX_LETDOWNS:
                    # An unlikely result costs as many tries as it would take.
                    price = len(move.actions) * (total / seen.count if total else 1) + 2 * letdowns
                    yield (
                        move,
                        Whereabouts(place, seen.screen, at.cursor.after(self._valuation(at, move, seen.screen))),
                        price,
                    )

    def _valuation(self, at: Whereabouts, move: Move, screen: Screen) -> Valuation:
        quest = self._walker.quest
        key = (at.screen.content, move.key, screen.content) if quest.looks_back else ("", "", screen.content)
        if key not in self._valuations:
            position = Position(screen, move.actions[-1], at.screen, remembered=self._walker.start.remembered)
            self._valuations[key] = quest.valuation(position)
        return self._valuations[key]
