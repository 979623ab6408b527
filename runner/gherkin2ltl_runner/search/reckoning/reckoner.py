"""Reaches a goal on figures: summarise, plan the anchors, join them with connectors, run, and refine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from random import Random

from gherkin2ltl.language.meaning import Action, Verb
from gherkin2ltl.language.numbers import COMPARISONS, read_number
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Screen
from gherkin2ltl_runner.search.moves import Move
from gherkin2ltl_runner.search.reckoning.figures import Figures, conditions_in, figures_on
from gherkin2ltl_runner.search.reckoning.summaries import ROUNDING, Ledger, event_of
from gherkin2ltl_runner.search.routes import Routes, Trail
from gherkin2ltl_runner.search.walker import Walker

MAX_ROUNDS = 16  # plans and experiments, before the search takes over again
MAX_PROBES = 40  # on one screen
MAX_SCREENS = 4  # with anchors on them, whose orders are all weighed


class Reckoner:
    def __init__(self, walker: Walker, restart: Callable[[], None], rng: Random) -> None:
        self._walker, self._restart, self._rng = walker, restart, rng
        self._conditions = list(conditions_in(walker.quest.observations))
        self._ledger, self._is_proven, self._has_run = Ledger(), False, False
        self._routes = Routes(walker, hopeful=True, passable=self._only_navigates)
        if self._conditions:
            walker.after_each_action = lambda: self._ledger.note(walker.kit.session.here, len(walker.taken) == 1)

    def _only_navigates(self, move: Move) -> bool:
        return not move.changes_data

    def _shows_the_goal(self, screen: Screen) -> bool:
        return all(condition.figure in figures_on(screen) for condition in self._conditions)

    @property
    def can_try(self) -> bool:
        screens = (self._walker.start.screen, *self._walker.kit.app_map.names.values())
        return bool(self._conditions) and not self._has_run and any(map(self._shows_the_goal, screens))

    def try_to_reach(self) -> None:
        """It leaves the walker at the goal if it can."""
        self._has_run = True
        self._probe()
        failed: list[list[Action]] = []
        for _ in range(MAX_ROUNDS):
            if self._walker.arrived or not self._ledger.effects():
                return
            anchors = self._plan()
            if anchors is None or anchors in failed:
                self._run(self._experiment(anchors or ()))
                continue
            self._restart()
            self._run(self._in_cheapest_order(anchors))
            if self._walker.arrived or self._walker.cursor.remaining < self._walker.start_cursor.remaining:
                self._is_proven = True
                return
            failed.append(anchors)

    def _probe(self) -> None:
        """The search passes over events that are alike, such as a keypad's, and those that its map knows already."""
        walker, app_map = self._walker, self._walker.kit.app_map
        for screen in filter(figures_on, (walker.start.screen, *list(app_map.names.values()))):
            look = walker.repertoire.look(screen).key
            for move in list(walker.repertoire.moves(screen).values())[:MAX_PROBES]:
                seen, event = app_map.tried.get(look, {}).get(move.key), event_of(move.actions[0])
                stays = seen is None or (seen.changed and walker.repertoire.look(seen.screen).key == look)
                if stays and len(move.actions) == 1 and event.target and event not in self._ledger.tried:
                    self._do(move.actions[0])

    def _plan(self) -> list[Action] | None:
        from gherkin2ltl_runner.search.reckoning.anchors import AnchorPlan  # imports z3

        effects = self._ledger.effects()
        taboo = [
            Fraction(number) for words in self._walker.kit.filler.taboo if (number := read_number(words)) is not None
        ]
        wanted = {condition.value for condition in self._conditions}
        plan = AnchorPlan(effects, self._ledger.initial, [number for number in taboo if number not in wanted])
        if not all(plan.require(each, self._ledger.derivation(each.figure)) for each in self._conditions):
            return None
        trails = {event: self._route(Trail(self._walker.origin), event) for event in effects}
        return plan.solve({event: (trail.at.place[0], 2 * trail.cost) for event, trail in trails.items() if trail})

    def _experiment(self, suspects: Iterable[Action]) -> list[Action]:
        """Give each figure a new value, to see how the goal's figure answers, and what a failed plan's events do."""
        self._restart()
        effects, actions = self._ledger.effects(), []
        for name in self._ledger.written:
            events = [event for event in effects if name in effects[event]]
            growing = [
                event for event in events if effects[event][name].kind != "set" and effects[event][name].amount >= 0
            ]
            if name in self._ledger.switches:
                flips = [event for event in events if effects[event][name].amount != self._ledger.initial.get(name)]
                actions += flips[:1] * (self._rng.random() < 0.6)
            elif typing := [event for event in events if event.verb == Verb.TYPE]:
                actions.append(replace(typing[0], value=str(self._rng.randrange(1, 12))))
            elif growing:
                actions += self._rng.choices(growing, k=self._rng.randint(2, 3))
        return self._in_cheapest_order([*actions, *dict.fromkeys(suspects)])

    def _route(self, start: Trail, action: Action | None) -> Trail | None:
        """To a screen that takes the action or, with none, shows the goal."""
        return self._routes.to(
            [start], lambda at: is_offered(at.screen, action) if action else self._shows_the_goal(at.screen)
        )

    def _in_cheapest_order(self, anchors: Sequence[Action]) -> list[Action]:
        groups: dict[str, list[Action]] = {}
        homes = {anchor: self._route(Trail(self._walker.origin), anchor) for anchor in dict.fromkeys(anchors)}
        for anchor in anchors:
            groups.setdefault(trail.at.place[0] if (trail := homes[anchor]) else "", []).append(anchor)

        def connectors(order: Iterable[list[Action]]) -> float:
            trail: Trail | None = Trail(self._walker.origin)
            for action in (*(group[0] for group in order), None):
                trail = trail and self._route(trail, action)
            return trail.cost if trail else float("inf")

        orders = permutations(groups.values()) if len(groups) <= MAX_SCREENS else [tuple(groups.values())]
        return [anchor for group in min(orders, key=connectors) for anchor in group]

    def _run(self, anchors: Iterable[Action]) -> None:
        if all(map(self._do, anchors)):
            self._travel(None)

    def _do(self, action: Action) -> bool:
        if self._walker.arrived or not self._travel(action):
            return False
        try:
            self._walker.take(action)
        except NotDone:
            return False
        self._walker.relocate()
        return True

    def _travel(self, action: Action | None) -> bool:
        walker = self._walker
        for _ in range(MAX_ROUNDS):
            trail = self._route(Trail(walker.here), action)
            if trail is not None and not trail.moves():
                return True
            move = (
                trail.moves()[0]
                if trail
                else next((m for m in walker.repertoire.moves(walker.screen).values() if m.turns_back), None)
            )
            if move is None or walker.arrived:
                return False
            walker.make(move)
        return False

    def rules_out(self, way: Sequence[Action]) -> bool:
        """Once a plan has worked, the summaries can say that a shorter way will not."""
        if not self._is_proven:
            return False
        effects, figures = self._ledger.effects(), {name: self._ledger.initial[name] for name in self._ledger.written}
        lines = {
            each.figure: self._ledger.derivation(each.figure) for each in self._conditions if each.figure not in figures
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
