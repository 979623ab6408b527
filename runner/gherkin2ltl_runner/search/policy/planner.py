"""The default strategy: model-based reinforcement learning over the map × the formula's state.

If the map predicts a way to satisfy the formula, take it. Otherwise go to the move with the best promise for each
action of travel. A restart is one more route, at its price.
"""

from collections import deque
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import Environment, ProductState
from gherkin2ltl_runner.search.policy.routes import Route, Routes
from gherkin2ltl_runner.search.policy.strategy import Choice
from gherkin2ltl_runner.search.policy.values import FIRST_PASS, MAX_REPEATS, ActionValues, Tuning

NEARBY = 40  # places weighed for an ordinary choice, which keeps it quick on a map of any size
BACKLOG = 200  # far places found by one wide look, which then serve many choices
AT_HAND = 0.6  # the distance of a move on this very screen: trying it now saves coming back for it


class Candidate(NamedTuple):
    score: float
    promise: float
    route: Route
    move: MacroAction


class Planner:
    def __init__(self, env: Environment, rng: Random, restart_cost: float | None, tuning: Tuning) -> None:
        self._env, self._restart_cost = env, restart_cost
        self.routes, self.promise = Routes(env), ActionValues(env, rng, tuning)
        self._plan: deque[tuple[str, ProductState | None]] = deque()
        self._after_restart: deque[tuple[str, ProductState | None]] = deque()
        self._backlog: deque[Route] = deque()
        self._expected: ProductState | None = None
        self._goal_search_due = 0  # in moves from now
        self._known_valuations = self._known_states = -1
        self._goal_is_mapped = True
        self.has_tried_everything_once = False

    def choose(self) -> MacroAction | Choice:
        here = self._env.here
        moves = self._env.action_space.moves(here.screen)
        self.promise.consult(here)
        if self._plan and self._plan[0][0] not in moves:
            self._plan.clear()
        if not self._plan:
            route = self._route_to_goal() or self._route_to_candidate()
            if route is None:
                return Choice.NOTHING_LEFT
            if route.restarts:
                self._after_restart = self._plan
                return Choice.RESTART
        key, self._expected = self._plan.popleft()
        return moves[key]

    def observe(self, before: ProductState, move: MacroAction) -> None:
        self.promise.observe(before, move, was_chosen=self._expected is None)
        self._goal_search_due -= 1
        here, expected = self._env.here, self._expected
        if expected and (here.place, here.automaton.stage) != (expected.place, expected.automaton.stage):
            if self._plan or expected.automaton.accepting:
                self.routes.mispredictions[before.place, move.key, expected.place] += 1
            self._plan.clear()
            self._goal_search_due = 0

    def restarted(self) -> None:
        self._plan, self._after_restart = self._after_restart, deque()
        self.promise.restarted()

    def _starts(self) -> list[Route]:
        starts = [Route(self._env.here)]
        if self._restart_cost is not None and self._env.taken:
            starts.append(Route(self._env.origin, self._restart_cost, restarts=True))
        return starts

    def _adopt(self, route: Route) -> Route:
        self._plan = deque((step.move.key, step.at) for step in route.steps() if step.move)
        return route

    def _route_to_goal(self) -> Route | None:
        has_news = len(self._env.valuations) != self._known_valuations
        if not has_news and (self._goal_search_due > 0 or not self._goal_is_mapped):
            return None
        self._known_valuations, weighed = len(self._env.valuations), 0
        for weighed, route in enumerate(self.routes.nearest_first(self._starts(), tie_break=True)):  # noqa: B007
            if route.at.automaton.accepting and route.before:
                return self._adopt(route)
        self._goal_search_due = weighed // NEARBY
        self._goal_is_mapped = len(self._env.valuations | self.routes.valuations) > 1
        return None

    def _route_to_candidate(self) -> Route | None:
        states = len(self._env.context.app_model.names)
        self.has_tried_everything_once &= states == self._known_states
        reach = BACKLOG * 10 if self._known_states < 0 else NEARBY  # a new goal's words may point far away
        self._known_states = states
        best, is_complete = None, True
        for weighed, route in enumerate(self.routes.nearest_first(self._starts())):
            if weighed >= reach:
                is_complete = False
                break
            best = self._better(best, route)
        if not is_complete and not self._will_do(best):
            best = self._far_candidate() or best
        if best is None:
            return None
        self.has_tried_everything_once |= best.promise < FIRST_PASS
        if best.route.restarts and (way_out := self._untried_way_out()):
            best = best._replace(route=Route(self._env.here), move=way_out)
        self._adopt(best.route)
        self._plan.append((best.move.key, None))
        if self.promise.may_need_repeating(best.route.at, best.move):
            self._plan.pop()
            self._plan += [(best.move.key, best.route.at)] * MAX_REPEATS
        return best.route

    def _untried_way_out(self) -> MacroAction | None:
        """Back or Cancel may save the restart, now and every time that the search is here again."""
        app_model, here = self._env.context.app_model, self._env.here
        moves = self._env.action_space.moves(here.screen).values()
        exits = [move for move in moves if move.turns_back and move.key not in app_model.tried.get(here.place[0], {})]
        return (
            None if here.automaton.dead else min(exits, key=lambda move: move.actions[0].target is None, default=None)
        )

    def _will_do(self, candidate: Candidate | None) -> bool:
        return candidate is not None and (candidate.promise >= FIRST_PASS or self.has_tried_everything_once)

    def _far_candidate(self) -> Candidate | None:
        for refilled in (False, True):
            if refilled:
                self._backlog = deque(self._open_places(self.routes.nearest_first(self._starts()[-1:])))
            while self._backlog:
                route = self._backlog.popleft()
                # Each was worked out from where the walker then was, or from the origin.
                if (route.restarts or refilled) and (best := self._better(None, route)):
                    return best
        return None

    def _open_places(self, routes: Iterable[Route]) -> list[Route]:
        candidates: list[Candidate] = []
        worthwhile = 0
        for route in routes:
            if best := self._better(None, route):
                candidates.append(best)
                worthwhile += self._will_do(best)
                if worthwhile >= BACKLOG:
                    break
        return [candidate.route for candidate in sorted(candidates, key=lambda each: -each.score)[:BACKLOG]]

    def _better(self, best: Candidate | None, route: Route) -> Candidate | None:
        at = route.at
        # Where the formula has come further, a discovery is worth more; where it is lost, only the map gains.
        weight = (
            0.2 if at.automaton.dead else 3.0 ** min(self._env.start_automaton.remaining - at.automaton.remaining, 8)
        )
        for move in self._env.action_space.moves(at.screen).values():
            promise = self.promise.of(at, move)
            score = promise * weight / (route.cost + AT_HAND * len(move.actions))
            if score > (best.score if best else 0):
                best = Candidate(score, promise, route, move)
        return best
