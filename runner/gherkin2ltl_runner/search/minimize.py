"""Turns any way across a gap into the plainest that a small share of effort can find."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.following import follow
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.addresses import address_of
from gherkin2ltl_runner.search.objective import Valuation
from gherkin2ltl_runner.search.policy.routes import MAX_MISPREDICTIONS, Route, Routes
from gherkin2ltl_runner.search.product_state import ProductState
from gherkin2ltl_runner.search.shrinking import Forecast, Way, length, shrink
from gherkin2ltl_runner.search.traits import is_unfinished
from gherkin2ltl_runner.secrets.redaction import resolved

_log = logging.getLogger(__name__)

# The share is this many times the actions of the first way found, and at least MIN_ACTIONS. That is enough to drop every
# detour from a short way. A long one may keep some optional fields.
SHARE = 3
MIN_ACTIONS = 60
MAX_MAP_ROUTES = 3  # that are run and fail, before the map is taken to be missing something

Anchor = tuple[ProductState, MacroAction, ProductState]  # a move that may matter, between its two states


class Shrinker:
    """Tries, from the cheapest: the map's shortest route; fewer changes, joined by the map; contiguous cuts.

    Each candidate is run from a clean state, so the best way known has always been seen to work.
    """

    def __init__(
        self, env: Environment, restart: Callable[[], None], is_ruled_out: Callable[[Way], bool] = lambda _way: False
    ) -> None:
        self._env, self._restart, self._is_ruled_out = env, restart, is_ruled_out
        self._best: Way = ()
        self._goal_url = env.screen.url  # waiting on another page is no way there
        self._limit = 0  # on the session's count of actions
        self.is_complete = True  # False if the share ran out first
        # By the screens' ids, which the position keeps from reuse: equal content may hide another focus or wake lock.
        self._foreseen: dict[tuple[int, Action, int], tuple[Position, Valuation]] = {}

    def plainest(self, way: Way) -> Way:
        self._best, self._env.is_searching = way, False  # a run that has begun is never cut off
        self._limit = self._env.context.session.actions + max(SHARE * length(way), MIN_ACTIONS)
        if length(way):
            _log.info("found a way of %d actions; looking for a plainer one", length(way))
            anchors = self._anchors()
            with contextlib.suppress(OutOfBudget):
                is_named_by_a_tooltip = self._has_tapped_the_target()
                if not self._follow_the_map():
                    self._drop_changes(anchors)
                if is_named_by_a_tooltip and self._best[-1:] == way[-1:]:
                    self._attempt((*self._best[:-1], replace(way[-1], verb=Verb.HOVER)))
                shrink(self._best, self._attempt, self._foresee)
        return self._best

    def _has_tapped_the_target(self) -> bool:
        """Return whether the last action tapped the very control that the next step names, as its tooltip now shows."""
        ending, here = self._env.objective.ending, self._env.context.session.here
        if not (ending and ending.target and here.widget and here.action and here.action.verb == Verb.TAP):
            return False
        targets = find(here.screen, ending.target, ending.verb)
        return any(each.nearby and each.handle == here.widget.handle for each in targets)

    def go_to_the_end(self, way: Way) -> bool:
        """Take the way by real actions from a clean state, unless that is how the app came to where it is."""
        if self._env.arrived and not self._env.jumps and self._env.way == way:
            return True
        self._restart()
        return follow(self._env, way, patient=True)

    def _attempt(self, way: Way) -> Way | None:
        context = self._env.context
        if context.session.actions >= self._limit or context.is_out_of_budget:
            may_run = (
                self.is_complete and self._foresee(way) == Forecast.WORKS
            )  # some way must be run again in any case
            self.is_complete = False
            if not may_run:
                raise OutOfBudget
        self._restart()
        if not follow(self._env, way, patient=False) or length(self._env.way) > length(self._best):
            return None
        self._best = self._env.way
        return self._best

    def _works(self, way: Way) -> bool:
        if way == self._best or length(way) > length(self._best):
            return way == self._best
        return self._foresee(way) != Forecast.FAILS and self._attempt(way) is not None

    def _follow_the_map(self) -> bool:
        """Try the map's shortest routes. Return whether that gave a way by navigation alone."""
        routes = Routes(self._env, is_timed=False)
        for _ in range(MAX_MAP_ROUTES):
            route = routes.to(Route(self._env.origin), lambda at: at.automaton.accepting)
            if not (route and route.before and route.move):
                break
            if self._works(route.actions()):
                return not any(move.changes_data for move in route.moves())
            routes.mispredictions[route.before.at.place, route.move.key, route.at.place] += MAX_MISPREDICTIONS
        return False

    def _anchors(self) -> list[Anchor]:
        """List the walk's last move, and those of its moves that changed data, their screen or the formula."""
        env = self._env
        results = [*(at for at, _ in env.made[1:]), env.here]
        return [
            (at, move, result)
            for (at, move), result in zip(env.made, results, strict=False)
            if result is results[-1]
            or move.changes_data
            or move.key in env.context.app_model.writers
            or (at.place[0] == result.place[0] and at.screen.content != result.screen.content)
            or at.automaton.stage != result.automaton.stage
        ]

    def _drop_changes(self, anchors: list[Anchor]) -> None:
        """Try the last few anchors with at most one other. Failing that, drop halves, then quarters, and so on."""
        routes = Routes(self._env, hopeful=True, is_timed=False, passable=lambda move: not move.changes_data)

        def will_do(kept: list[Anchor]) -> bool:
            way = self._joined(kept, routes)
            return way is not None and self._works(way)

        split = next((at for at in reversed(range(len(anchors))) if self._joined(anchors[at:], routes)), 0)
        others, last = anchors[:split], anchors[split:]
        distinct = {anchor[1].key: [anchor] for anchor in reversed(others)}
        if any(will_do(few + last) for few in ([], *distinct.values())):
            return
        size = len(others) // 2
        while size:
            for start in reversed(range(0, len(others), size)):
                kept = others[:start] + others[start + size :]
                others = kept if will_do(kept + last) else others
            size //= 2

    def _joined(self, anchors: Sequence[Anchor], routes: Routes) -> Way | None:
        def takes(source: ProductState, move: MacroAction, at: ProductState) -> bool:
            """Return whether a state takes the move. A form goes by its fields, since each refusal changes its key."""
            if at.place[0] == source.place[0]:
                return move.changes_data or move.key in self._env.action_space.moves(at.screen)
            is_same_address = at.screen.capabilities.has_addresses and address_of(at.screen.url) == address_of(
                source.screen.url
            )
            return is_same_address and bool(move.afresh) and all(is_offered(at.screen, each) for each in move.afresh)

        route = Route(self._env.origin)
        for source, move, result in anchors:
            if (there := routes.to(route, partial(takes, source, move))) is None:
                return None
            route = Route(result, move=replace(move, actions=move.afresh or move.actions), before=there)
        return route.actions()

    def _foresee(self, way: Way) -> Forecast:
        env, kept = self._env, set(way)
        leaves_a_required_field = (
            fields <= {*self._best} and 0 < len(fields & kept) < len(fields) for fields in env.required
        )
        if any(leaves_a_required_field) or self._is_ruled_out(way):
            return Forecast.FAILS
        screen, automaton, remembered = env.start.screen, env.start_automaton, env.start.remembered
        screens = env.context.tree.foresee(env.start_node, way)
        for action in way:
            if env.popups.is_popup(screen):
                return Forecast.UNKNOWN
            after = next(screens, None)
            if (step := (id(screen), action, id(after))) not in self._foreseen:
                if not is_offered(screen, resolved(action, remembered)) or _is_idle(action, screen):
                    break
                if after is None:
                    return Forecast.UNKNOWN
                position = Position(after, action, screen, remembered=remembered)
                self._foreseen[step] = position, env.objective.valuation(position)
            screen, automaton = self._foreseen[step][0].screen, automaton.after(self._foreseen[step][1])
            if automaton.accepting:
                return Forecast.WORKS
        may_yet_change = is_unfinished(screen) and screen.url == self._goal_url and WAIT not in way[-1:]
        return (
            Forecast.UNKNOWN
            if (may_yet_change or env.popups.is_popup(screen)) and not automaton.dead
            else Forecast.FAILS
        )


def _is_idle(action: Action, screen: Screen) -> bool:
    """Return whether it is a scroll where nothing scrolls, or Back where that leaves the app."""
    if action.verb == Verb.SCROLL:
        return not any(Verb.SCROLL in widget.verbs for widget in screen.widgets)
    return action.verb == Verb.BACK and not screen.can_go_back
