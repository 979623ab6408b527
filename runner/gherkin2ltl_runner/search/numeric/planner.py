"""Reaches a goal on figures: summarise, plan the anchors, join them with connectors, run, and refine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from random import Random

from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.numbers import COMPARISONS, read_number
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Screen
from gherkin2ltl_runner.search.actions import MacroAction
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.numeric.figures import Figures, conditions_in, figures_on
from gherkin2ltl_runner.search.numeric.summaries import ROUNDING, EffectLog, event_of
from gherkin2ltl_runner.search.policy.routes import Route, Routes

MAX_ROUNDS = 16  # plans and experiments, before the search takes over again
MAX_PROBES = 40  # on one screen
MAX_SCREENS = 4  # with anchors on them, whose orders are all weighed


class NumericPlanner:
    def __init__(self, env: Environment, restart: Callable[[], None], rng: Random) -> None:
        self._env, self._restart, self._rng = env, restart, rng
        self._conditions = list(conditions_in(env.objective.observations))
        self._log, self._is_proven, self._has_run = EffectLog(), False, False
        self._routes = Routes(env, hopeful=True, passable=self._only_navigates)
        if self._conditions:
            env.after_each_action = lambda: self._log.note(env.context.session.here, len(env.taken) == 1)

    def _only_navigates(self, move: MacroAction) -> bool:
        return not move.changes_data

    def _shows_the_goal(self, screen: Screen) -> bool:
        return all(condition.figure in figures_on(screen) for condition in self._conditions)

    @property
    def can_try(self) -> bool:
        screens = (self._env.start.screen, *self._env.context.app_model.names.values())
        return bool(self._conditions) and not self._has_run and any(map(self._shows_the_goal, screens))

    def try_to_reach(self) -> None:
        """It leaves the walker at the goal if it can."""
        self._has_run = True
        self._probe()
        failed: list[list[Action]] = []
        for _ in range(MAX_ROUNDS):
            if self._env.arrived or not self._log.effects():
                return
            anchors = self._plan()
            if anchors is None or anchors in failed:
                self._run(self._experiment(anchors or ()))
                continue
            self._restart()
            self._run(self._in_cheapest_order(anchors))
            if self._env.arrived or self._env.automaton.remaining < self._env.start_automaton.remaining:
                self._is_proven = True
                return
            failed.append(anchors)

    def _probe(self) -> None:
        """The search passes over events that are alike, such as a keypad's, and those that its map knows already."""
        env, app_model = self._env, self._env.context.app_model
        for screen in filter(figures_on, (env.start.screen, *list(app_model.names.values()))):
            state = env.action_space.state(screen).key
            for move in list(env.action_space.moves(screen).values())[:MAX_PROBES]:
                seen, event = app_model.tried.get(state, {}).get(move.key), event_of(move.actions[0])
                stays = seen is None or (seen.changed and env.action_space.state(seen.screen).key == state)
                if stays and len(move.actions) == 1 and event.target and event not in self._log.tried:
                    self._do(move.actions[0])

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

    def _experiment(self, suspects: Iterable[Action]) -> list[Action]:
        """Give each figure a new value, to see how the goal's figure answers, and what a failed plan's events do."""
        self._restart()
        effects, actions = self._log.effects(), []
        for name in self._log.written:
            events = [event for event in effects if name in effects[event]]
            growing = [
                event for event in events if effects[event][name].kind != "set" and effects[event][name].amount >= 0
            ]
            if name in self._log.switches:
                flips = [event for event in events if effects[event][name].amount != self._log.initial.get(name)]
                actions += flips[:1] * (self._rng.random() < 0.6)
            elif typing := [event for event in events if event.verb == Verb.TYPE]:
                actions.append(replace(typing[0], value=str(self._rng.randrange(1, 12))))
            elif growing:
                actions += self._rng.choices(growing, k=self._rng.randint(2, 3))
        return self._in_cheapest_order([*actions, *dict.fromkeys(suspects)])

    def _route(self, start: Route, action: Action | None) -> Route | None:
        """To a screen that takes the action or, with none, shows the goal."""
        return self._routes.to(
            [start], lambda at: is_offered(at.screen, action) if action else self._shows_the_goal(at.screen)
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
        try:
            self._env.take(action)
        except NotDone:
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
        """Once a plan has worked, the summaries can say that a shorter way will not."""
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
