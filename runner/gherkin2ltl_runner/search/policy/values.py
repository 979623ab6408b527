"""The value function over the map × the formula's automaton. Values are in actions.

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

from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import Node, ProductState
from gherkin2ltl_runner.search.model.app_model import Data
from gherkin2ltl_runner.search.policy.priors import Features
from gherkin2ltl_runner.search.policy.routes import Route, Routes

GOAL = 10_000.0  # the reward for satisfying the formula: more than any route costs, so a known way beats every try
# Values go stale as the odds are learnt, so they are weighed afresh once there has been a choice for every so many
# states. Fewer is more exact and slower; this keeps that work under one choice in a hundred on a large map.
STATES_A_CHOICE = 4

Key = tuple[Node, Data]


class Try(NamedTuple):
    worth: float
    move: MacroAction
    features: Features


class Plan(NamedTuple):
    value: float
    route: Route
    last: Try | None  # None if the route itself satisfies the formula


class ValueFunction:
    def __init__(self, routes: Routes, best_try: Callable[[ProductState, Data], Try | None]) -> None:
        self._routes, self._best_try = routes, best_try
        self._values: dict[Key, float] = {}
        self._sources: dict[Key, dict[Key, float]] = defaultdict(dict)  # the states that lead to each, and the cost
        self._choices = 0

    def forget(self) -> None:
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

    def _search(self, starts: Sequence[tuple[Route, Data]]) -> Plan | None:
        tick, best = count(), None
        heap = [(route.cost - GOAL, next(tick), route, data) for route, data in starts]
        costs: dict[Key, float] = {}
        own: dict[Key, float] = {}  # the value of each state that was weighed, leaving aside its moves to the others
        while heap and (best is None or -heap[0][0] > best.value):
            _, _, route, data = heapq.heappop(heap)
            key = route.at.node, data
            if route.cost >= costs.get(key, inf):
                continue
            costs[key] = route.cost
            if route.at.automaton.accepting and route.before:
                best = Plan(GOAL - route.cost, route, None)
                break
            tried = self._best_try(route.at, data)
            own[key] = tried.worth if tried else -inf
            if tried and (best is None or tried.worth - route.cost > best.value):
                best = Plan(tried.worth - route.cost, route, tried)
            for move, result, cost in self._routes.results(route.at):
                self._sources[result.node, data][key] = cost
                onward = Route(result, route.cost + cost, route.restarts, move, route)
                if (value := self._values.get((result.node, data), GOAL)) > -inf:
                    heapq.heappush(heap, (onward.cost - value, next(tick), onward, data))
        self._values |= own
        self._sweep([*own, *((route.at.node, data) for _, _, route, data in heap)])
        if best and not best.last:
            self.forget()
        return best

    def _sweep(self, changed: list[Key]) -> None:
        """The highest values first, so that each state is raised once."""
        queue = [(-self._values.get(key, GOAL), order, key) for order, key in enumerate(dict.fromkeys(changed))]
        heapq.heapify(queue)
        while queue:
            priority, order, key = heapq.heappop(queue)
            for source, cost in self._sources[key].items():
                if -priority - cost > self._values[source]:
                    self._values[source] = -priority - cost
                    heapq.heappush(queue, (priority + cost, order, source))
