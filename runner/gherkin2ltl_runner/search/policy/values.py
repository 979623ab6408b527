"""Computes the value function over the map × the formula's automaton. Values are in actions.

    V(s) = max( worth of the best try at s,  max over known moves a of  V(result of a) − cost of a )

A state that has not been weighed is as good as the goal. A choice searches forward, best first by V, which lowers the
values that were too hopeful; prioritised sweeping then backs the new values up through the states that lead there.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from math import inf
from typing import NamedTuple

from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.app_model import Data, Place
from gherkin2ltl_runner.search.policy.priors import Features
from gherkin2ltl_runner.search.policy.routes import Route, Routes
from gherkin2ltl_runner.search.product_state import Node, ProductState

GOAL = 10_000.0  # the reward for satisfying the formula: more than any route costs, so a known way beats every try
# Values go stale as the odds are learnt, so they are weighed afresh once there has been a choice for every so many
# states. Fewer is more exact and slower; this keeps that work under one choice in a hundred on a large map.
STATES_A_CHOICE = 4
# The actions that a plan may fall short of the best, for each state that its choice has weighed. Without it, a choice on
# a large map weighs hundreds of near ties.
IMPATIENCE = 0.5

Key = int  # of a product state under some data. A large map hashes millions of them


class Edge(NamedTuple):
    move: MacroAction
    result: ProductState
    cost: float
    key: Key  # of the result


class Try(NamedTuple):
    worth: float
    move: MacroAction
    features: Features
    out_of: int = 1  # the tries at its state that are no repeats
    rank: float = 0


class Plan(NamedTuple):
    value: float
    route: Route
    last: Try | None  # None if the route itself satisfies the formula


class ValueFunction:
    def __init__(self, routes: Routes, best_try: Callable[[ProductState, Data], Try | None]) -> None:
        self._routes, self._best_try = routes, best_try
        self._keys: dict[tuple[Node, Data], Key] = {}
        self._values: dict[Key, float] = {}
        self._sources: dict[Key, dict[Key, float]] = defaultdict(dict)  # the states that lead to each, and the cost
        self._exhausted: dict[Place, dict[Key, list[Edge]]] = defaultdict(dict)  # states with no try, and their moves
        self._choices = 0

    def moved_from(self, place: Place) -> None:
        self._exhausted.pop(place, None)

    def forget(self) -> None:
        self._exhausted.clear()
        self._values.clear()
        self._sources.clear()
        self._choices = 0

    def best_plan(self, starts: Sequence[tuple[Route, Data]]) -> Plan | None:
        self._choices += 1
        if self._choices * STATES_A_CHOICE > len(self._values):
            self.forget()
        if self._values and (plan := self._search(starts)):
            return plan
        self.forget()  # only fresh values can show that nothing is left
        return self._search(starts)

    def _key(self, at: ProductState, data: Data) -> Key:
        return self._keys.setdefault((at.node, data), len(self._keys))

    def _search(self, starts: Sequence[tuple[Route, Data]]) -> Plan | None:
        tick, best = count(), None
        heap: list[tuple[float, int, Key, Data, Route, Edge | None]] = [
            (route.cost - GOAL, next(tick), self._key(route.at, data), data, route, None) for route, data in starts
        ]
        costs: dict[Key, float] = {}
        own: dict[Key, float] = {}  # the value of each state that was weighed, leaving aside its moves to the others
        edges: dict[Key, list[Edge]] = {}
        while heap and (best is None or -heap[0][0] > best.value + IMPATIENCE * len(own)):
            _, _, key, data, route, edge = heapq.heappop(heap)
            if edge:
                route = Route(edge.result, route.cost + edge.cost, route.restarts, edge.move, route)
            if route.cost >= costs.get(key, inf):
                continue
            costs[key] = route.cost
            if route.at.automaton.accepting and route.before:
                self.forget()
                return Plan(GOAL - route.cost, route, None)
            tried, edges[key] = self._weigh(key, route.at, data)
            own[key] = tried.worth if tried else -inf
            if tried and (best is None or tried.worth - route.cost > best.value):
                best = Plan(tried.worth - route.cost, route, tried)
            for edge in edges[key]:
                if (value := self._values.get(edge.key, GOAL)) > -inf:
                    heapq.heappush(heap, (route.cost + edge.cost - value, next(tick), edge.key, data, route, edge))
        # A state that was not weighed keeps its value, so the moves to it can be allowed for at once.
        for key, onward in edges.items():
            beyond = [self._values.get(edge.key, GOAL) - edge.cost for edge in onward if edge.key not in own]
            own[key] = max([own[key], *beyond])
        self._sweep(own)
        return best

    def _weigh(self, key: Key, at: ProductState, data: Data) -> tuple[Try | None, list[Edge]]:
        exhausted = self._exhausted[at.place]
        # Screens that show the same have one key, though only one may offer Back or a wait.
        if (edges := exhausted.get(key)) and self._routes.offers(at, (edge.move for edge in edges)):
            return None, edges
        tried = self._best_try(at, data)
        edges = [Edge(move, result, cost, self._key(result, data)) for move, result, cost in self._routes.results(at)]
        for edge in edges:
            self._sources[edge.key][key] = edge.cost
        if not tried:
            exhausted[key] = edges
        return tried, edges

    def _sweep(self, weighed: dict[Key, float]) -> None:
        """Propagate new values through their sources, the highest first, so that each state is raised once."""
        before = {key: self._values.get(key, -inf) for key in weighed}
        self._values |= weighed
        queue = [(-value, key) for key, value in weighed.items()]
        heapq.heapify(queue)
        while queue:
            priority, key = heapq.heappop(queue)
            sources = self._sources[key]
            # A start page has thousands of sources, and they already allow for a value that has not risen.
            for source in sources if -priority > before.get(key, -inf) else weighed.keys() & sources.keys():
                if (value := -priority - sources[source]) > self._values[source]:
                    self._values[source] = value
                    heapq.heappush(queue, (-value, source))
