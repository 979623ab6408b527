"""The default strategy: model-based reinforcement learning over the map × the formula's state.

If the map predicts a way to satisfy the formula, take it. Otherwise go to the move with the best promise for each
action of travel. A restart is one more route, at its price.
"""

from collections import deque
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from gherkin2ltl_runner.search.moves import Move
from gherkin2ltl_runner.search.promise import FIRST_PASS, MAX_REPEATS, Promise, Tuning
from gherkin2ltl_runner.search.routes import Routes, Trail
from gherkin2ltl_runner.search.strategy import Choice
from gherkin2ltl_runner.search.walker import Walker, Whereabouts

NEARBY = 40  # places weighed for an ordinary choice, which keeps it quick on a map of any size
BACKLOG = 200  # far places found by one wide look, which then serve many choices
AT_HAND = 0.6  # the distance of a move on this very screen: trying it now saves coming back for it


class Prospect(NamedTuple):
    score: float
    promise: float
    trail: Trail
    move: Move


class Planner:
    def __init__(self, walker: Walker, rng: Random, restart_cost: float | None, tuning: Tuning) -> None:
        self._walker, self._restart_cost = walker, restart_cost
        self.routes, self.promise = Routes(walker), Promise(walker, rng, tuning)
        self._plan: deque[tuple[str, Whereabouts | None]] = deque()
        self._after_restart: deque[tuple[str, Whereabouts | None]] = deque()
        self._backlog: deque[Trail] = deque()
        self._expected: Whereabouts | None = None
        self._goal_search_due = 0  # in moves from now
        self._known_valuations = self._known_looks = -1
        self._goal_is_mapped = True
        self.has_tried_everything_once = False

    def choose(self) -> Move | Choice:
        here = self._walker.here
        moves = self._walker.repertoire.moves(here.screen)
        self.promise.consult(here)
        if self._plan and self._plan[0][0] not in moves:
            self._plan.clear()
        if not self._plan:
            trail = self._route_to_goal() or self._route_to_prospect()
            if trail is None:
                return Choice.NOTHING_LEFT
            if trail.restarts:
                self._after_restart = self._plan
                return Choice.RESTART
        key, self._expected = self._plan.popleft()
        return moves[key]

    def observe(self, before: Whereabouts, move: Move) -> None:
        self.promise.observe(before, move, was_chosen=self._expected is None)
        self._goal_search_due -= 1
        here, expected = self._walker.here, self._expected
        if expected and (here.place, here.cursor.stage) != (expected.place, expected.cursor.stage):
            if self._plan or expected.cursor.accepting:
                self.routes.letdowns[before.place, move.key, expected.place] += 1
            self._plan.clear()
            self._goal_search_due = 0

    def restarted(self) -> None:
        self._plan, self._after_restart = self._after_restart, deque()
        self.promise.restarted()

    def _starts(self) -> list[Trail]:
        starts = [Trail(self._walker.here)]
        if self._restart_cost is not None and self._walker.taken:
            starts.append(Trail(self._walker.origin, self._restart_cost, restarts=True))
        return starts

    def _adopt(self, trail: Trail) -> Trail:
        self._plan = deque((step.move.key, step.at) for step in trail.steps() if step.move)
        return trail

    def _route_to_goal(self) -> Trail | None:
        has_news = len(self._walker.valuations) != self._known_valuations
        if not has_news and (self._goal_search_due > 0 or not self._goal_is_mapped):
            return None
        self._known_valuations, weighed = len(self._walker.valuations), 0
        for weighed, trail in enumerate(self.routes.nearest_first(self._starts(), tie_break=True)):  # noqa: B007
            if trail.at.cursor.accepting and trail.before:
                return self._adopt(trail)
        self._goal_search_due = weighed // NEARBY
        self._goal_is_mapped = len(self._walker.valuations | self.routes.valuations) > 1
        return None

    def _route_to_prospect(self) -> Trail | None:
        looks = len(self._walker.kit.app_map.names)
        self.has_tried_everything_once &= looks == self._known_looks
        reach = BACKLOG * 10 if self._known_looks < 0 else NEARBY  # a new goal's words may point far away
        self._known_looks = looks
        best, is_complete = None, True
        for weighed, trail in enumerate(self.routes.nearest_first(self._starts())):
            if weighed >= reach:
                is_complete = False
                break
            best = self._better(best, trail)
        if not is_complete and not self._will_do(best):
            best = self._far_prospect() or best
        if best is None:
            return None
        self.has_tried_everything_once |= best.promise < FIRST_PASS
        if best.trail.restarts and (way_out := self._untried_way_out()):
            best = best._replace(trail=Trail(self._walker.here), move=way_out)
        self._adopt(best.trail)
        self._plan.append((best.move.key, None))
        if self.promise.may_need_repeating(best.trail.at, best.move):
            self._plan.pop()
            self._plan += [(best.move.key, best.trail.at)] * MAX_REPEATS
        return best.trail

    def _untried_way_out(self) -> Move | None:
        """Back or Cancel may save the restart, now and every time that the search is here again."""
        app_map, here = self._walker.kit.app_map, self._walker.here
        moves = self._walker.repertoire.moves(here.screen).values()
        exits = [move for move in moves if move.turns_back and move.key not in app_map.tried.get(here.place[0], {})]
        return None if here.cursor.dead else min(exits, key=lambda move: move.actions[0].target is None, default=None)

    def _will_do(self, prospect: Prospect | None) -> bool:
        return prospect is not None and (prospect.promise >= FIRST_PASS or self.has_tried_everything_once)

    def _far_prospect(self) -> Prospect | None:
        for refilled in (False, True):
            if refilled:
                self._backlog = deque(self._open_places(self.routes.nearest_first(self._starts()[-1:])))
            while self._backlog:
                trail = self._backlog.popleft()
                # Each was worked out from where the walker then was, or from the origin.
                if (trail.restarts or refilled) and (best := self._better(None, trail)):
                    return best
        return None

    def _open_places(self, trails: Iterable[Trail]) -> list[Trail]:
        prospects: list[Prospect] = []
        worthwhile = 0
        for trail in trails:
            if best := self._better(None, trail):
                prospects.append(best)
                worthwhile += self._will_do(best)
                if worthwhile >= BACKLOG:
                    break
        return [prospect.trail for prospect in sorted(prospects, key=lambda each: -each.score)[:BACKLOG]]

    def _better(self, best: Prospect | None, trail: Trail) -> Prospect | None:
        at = trail.at
        # Where the formula has come further, a discovery is worth more; where it is lost, only the map gains.
        weight = 0.2 if at.cursor.dead else 3.0 ** min(self._walker.start_cursor.remaining - at.cursor.remaining, 8)
        for move in self._walker.repertoire.moves(at.screen).values():
            promise = self.promise.of(at, move)
            score = promise * weight / (trail.cost + AT_HAND * len(move.actions))
            if score > (best.score if best else 0):
                best = Prospect(score, promise, trail, move)
        return best
