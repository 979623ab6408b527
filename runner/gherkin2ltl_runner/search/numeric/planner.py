"""Reaches a goal on figures: summarise, plan the anchors, join them with connectors, run, and refine."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from random import Random

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import COMPARISONS, read_number
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.numeric.figures import Figures
from gherkin2ltl_runner.search.numeric.summaries import ROUNDING, event_of, may_count
from gherkin2ltl_runner.search.policy.routes import Route, Routes

_log = logging.getLogger(__name__)

MAX_ROUNDS = 16  # plans and experiments at the last chance: enough to fit three terms under a switch
EARLY_ROUNDS = 7  # before that, while the events that matter may not have been found yet
MAX_SCREENS = 4  # with anchors on them, whose orders are all weighed


class NumericPlanner:
    def __init__(self, env: Environment, restart: Callable[[], None], rng: Random) -> None:
        self._env, self._restart, self._rng = env, restart, rng
        self._conditions, self._log, self._is_proven = env.objective.conditions, env.effects, False
        self._routes = Routes(env, hopeful=True, passable=lambda move: not move.changes_data)
        self._probed: set[Action] = set()
        self._looked_after: set[str] = set()  # the unseen counts
        self._tried_with: set[tuple[frozenset[str], bool]] = set()  # figures, and whether that was the last chance

    def _shows_the_goal(self, screen: Screen) -> bool:
        return all(condition.figure in self._log.figures(screen) for condition in self._conditions)

    def try_to_reach(self, is_last_chance: bool) -> bool:
        """Plan once the goal's figure has been seen, and again when more is known. Return whether it acted."""
        env, began = self._env, self._env.context.session.actions
        if not self._conditions or not all(self._log.has_seen_shape_of(each.words) for each in self._conditions):
            return False
        if self._log.was_met_as_found and not is_last_chance:  # "Invoice 2041" is no figure to reach
            return False
        while not env.arrived and (probe := self._next_probe(is_last_chance)):
            self._probed.add(event_of(probe))
            self._do(probe)
        if not env.arrived and self._log.unseen.keys() - self._looked_after:  # its only sign may be the goal's figure
            self._looked_after |= self._log.unseen.keys()
            self._travel(None)
        figures = self._suspects(is_last_chance)
        if figures and (figures, is_last_chance) not in self._tried_with:
            self._pursue(is_last_chance)
            self._tried_with.add((self._suspects(is_last_chance), is_last_chance))
        return env.context.session.actions > began

    def _suspects(self, is_last_chance: bool) -> frozenset[str]:
        """Name the figures that may feed the goal. Switches, fields and unseen counts do so only once its figure has moved."""
        if is_last_chance or self._log.has_seen_the_goal_change:
            return frozenset(self._log.written)
        tapped = (effects for event, effects in self._log.effects().items() if event.verb == Verb.TAP)
        return frozenset(name for effects in tapped for name in effects if name not in self._log.unseen)

    def _pursue(self, is_last_chance: bool) -> None:
        env, failed = self._env, list[list[Action]]()
        for done in range(MAX_ROUNDS if is_last_chance else EARLY_ROUNDS):
            if env.arrived or (done > (3 if is_last_chance else 1) and not self._log.has_seen_the_goal_change):
                return
            anchors = self._plan()
            if anchors is None or anchors in failed:
                _log.info("experimenting, to see what the goal's figure depends on")
                self._run(self._experiment(self._suspects(is_last_chance), anchors or ()))
                continue
            _log.info("the summaries of events predict the goal after %d of them", len(anchors))
            self._restart()
            self._run(self._in_cheapest_order(anchors))
            if env.arrived or env.automaton.remaining < env.start_automaton.remaining:
                self._is_proven = True
                return
            failed.append(anchors)

    def _next_probe(self, is_last_chance: bool) -> Action | None:
        """Find an untried event that may change a figure, such as the planner passes over for being alike."""
        env, app_model, effects = self._env, self._env.context.app_model, self._log.effects()
        for screen in (env.screen, env.start.screen, *app_model.names.values()):
            state, moves = env.action_space.state(screen).key, env.action_space.moves(screen).values()
            has_anchors = any(
                move.tapped and effects.get(move.actions[0], {}).keys() - self._log.unseen for move in moves
            )
            for move in moves if self._log.figures(screen) else ():
                seen, event = app_model.tried.get(state, {}).get(move.key), event_of(move.actions[0])
                stays = seen is not None and seen.changed and env.action_space.state(seen.screen).key == state
                is_a_page_number = move.address and move.tapped.isdigit()
                is_likely = (may_count(event) and not is_a_page_number) or (
                    (has_anchors or is_last_chance) and not move.on_data and not move.address
                )
                is_due = event not in self._log.tried and event not in self._probed
                if is_due and len(move.actions) == 1 and event.target and (stays or (seen is None and is_likely)):
                    return move.actions[0]
        return None

    def _plan(self) -> list[Action] | None:
        from gherkin2ltl_runner.search.numeric.anchors import AnchorPlan  # imports z3

        effects = self._log.effects()
        taboo = [
            Fraction(number) for words in self._env.context.filler.taboo if (number := read_number(words)) is not None
        ]
        wanted = {condition.value for condition in self._conditions}
        plan = AnchorPlan(effects, self._log.initial, [number for number in taboo if number not in wanted])
        if not all(plan.require(each, self._log.derivation(each.figure)) for each in self._conditions):
            return None
        routes = {event: self._route(Route(self._env.origin), event) for event in effects}
        return plan.solve({event: (route.at.place[0], 2 * route.cost) for event, route in routes.items() if route})

    def _experiment(self, figures: frozenset[str], suspects: Iterable[Action]) -> list[Action]:
        """Give each figure a new value, to see how the goal's figure answers, and what a failed plan's events do."""
        self._restart()
        effects, actions = self._log.effects(), []
        for name in filter(figures.__contains__, self._log.written):
            events = [event for event in effects if name in effects[event]]
            growing = [
                event for event in events if effects[event][name].kind != "set" and effects[event][name].amount >= 0
            ]
            if name in self._log.switches:
                flips = [event for event in events if effects[event][name].amount != self._log.initial.get(name)]
                if self._rng.random() < 0.6:
                    actions += flips[:1]
            elif typing := [event for event in events if event.verb == Verb.TYPE]:
                actions.append(replace(typing[0], value=str(self._rng.randrange(1, 12))))
            elif growing:
                actions += self._rng.choices(growing, k=self._rng.randint(1, 4))
        return self._in_cheapest_order([*actions, *dict.fromkeys(suspects)])

    def _route(self, start: Route, action: Action | None) -> Route | None:
        """Find a route to a screen that takes the action or, with none, shows the goal."""
        return self._routes.to(
            start, lambda at: is_offered(at.screen, action) if action else self._shows_the_goal(at.screen)
        )

    def _in_cheapest_order(self, anchors: Sequence[Action]) -> list[Action]:
        groups: dict[str, list[Action]] = {}
        homes = {anchor: self._route(Route(self._env.origin), anchor) for anchor in dict.fromkeys(anchors)}
        for anchor in anchors:
            groups.setdefault(route.at.place[0] if (route := homes[anchor]) else "", []).append(anchor)

        def connectors(order: Iterable[list[Action]]) -> float:
            route: Route | None = Route(self._env.origin)
            for action in (*(group[0] for group in order), None):
                route = route and self._route(route, action)
            return route.cost if route else float("inf")

        orders = permutations(groups.values()) if len(groups) <= MAX_SCREENS else [tuple(groups.values())]
        return [anchor for group in min(orders, key=connectors) for anchor in group]

    def _run(self, anchors: Iterable[Action]) -> None:
        if all(map(self._do, anchors)):
            self._travel(None)

    def _do(self, action: Action) -> bool:
        if self._env.arrived or not self._travel(action):
            return False
        moves = self._env.action_space.moves(self._env.screen).values()
        ending_so = (move for move in moves if move.actions[-1] == action)
        if move := max(
            ending_so, key=lambda move: action in self._log.unseen.values() and move.changes_data, default=None
        ):
            self._env.make(move)  # a form's button is tapped once the form is filled in
            return True
        try:
            self._env.take(action)
        except NotActionable:
            return False
        self._env.relocate()
        return True

    def _travel(self, action: Action | None) -> bool:
        env = self._env
        for _ in range(MAX_ROUNDS):
            route = self._route(Route(env.here), action)
            if route is not None and not route.moves():
                return True
            move = (
                route.moves()[0]
                if route
                else next((m for m in env.action_space.moves(env.screen).values() if m.turns_back), None)
            )
            if move is None or env.arrived:
                return False
            env.make(move)
        return False

    def rules_out(self, way: Sequence[Action]) -> bool:
        """Return whether the summaries of a plan that worked say that this shorter way will not."""
        if not self._is_proven:
            return False
        effects, figures = self._log.effects(), {name: self._log.initial[name] for name in self._log.written}
        lines = {
            each.figure: self._log.derivation(each.figure) for each in self._conditions if each.figure not in figures
        }

        def is_met(now: Figures) -> bool:
            derived = {
                name: line.at(now) for name in lines for line in lines[name] if all(now[n] == s for n, s in line.guard)
            }
            values = [((now | derived).get(each.figure), each) for each in self._conditions]
            return all(
                v is None or COMPARISONS[c.operator](v, c.value) or (c.operator == "=" and abs(v - c.value) <= ROUNDING)
                for v, c in values
            )

        for action in way:
            typed = Fraction(read_number(action.value or "") or 0)
            figures |= {
                name: e.apply(figures[name], figures, typed) for name, e in effects.get(event_of(action), {}).items()
            }
            if is_met(figures):
                return False
        return not is_met(figures)
