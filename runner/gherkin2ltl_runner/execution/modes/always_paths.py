"""Runs `@always` with actions: the outcomes must hold on every way tried, from different states of the app."""

import contextlib
import math
from collections.abc import Iterator
from itertools import combinations, islice

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.logic.formula import FALSE, TRUE, Eventually, bounds_of, subformulas
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status, unsteady
from gherkin2ltl_runner.gui.model.screen import AppState
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.following import follow
from gherkin2ltl_runner.search.goal_search import GoalSearch, NoWay
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.policy.routes import Route, Routes
from gherkin2ltl_runner.search.product_state import ProductState
from gherkin2ltl_runner.search.shrinking import Way, shrink

SURVEY_ACTIONS = 12  # for each way asked for, to learn which moves change the app's state
GAP_ACTIONS = 40  # to cross a gap from a state that the map has not seen
SUBMISSIONS = 3  # of a form, to find values that it takes
MANY = (3, 5)
RESTART = Action(Verb.RESTART)

Change = str  # the key of a move
Recipe = tuple[Change | None, ...]  # None restarts the app


class AlternativePaths:
    """Tries other ways through a scenario: a detour at the start of a gap, and then the steps as written."""

    def __init__(self, executor: ScenarioExecutor, ways: int) -> None:
        self._executor, self._session, self._ways = executor, executor.context.session, ways
        self._start_node = executor.context.tree.here
        self.ways_tried = 1
        self.states: set[object] = {(self._session.screen.content, ())}
        self.counterexample: tuple[int, Way] | None = None

    def replay(self, gap: int, detour: Way) -> None:
        with self._executor.context.budget_of(math.inf):
            self._try(gap, detour, can_shrink=False)

    def spread(self) -> None:
        executor = self._executor
        open_gaps = [index for index in executor.searched if self._can_vary(index)]
        try:
            for index in open_gaps:
                share = max((self._ways - 1) // len(open_gaps), 1)
                for recipe in islice(_recipes(self._find_changes(index)), share):
                    if detour := self._prepare(index, recipe):
                        self._try(index, detour, can_shrink=True, recipe=recipe)
        except OutOfBudget:
            message = (
                f"The budget of actions ran out after {self.ways_tried} of {self._ways} ways. Raise --max-actions."
            )
            if self.ways_tried == 1:
                raise NotPassed(Status.NOT_FOUND, executor.last_step, message) from None
            executor.gaps.notes[message] = None

    def _gap(self, index: int) -> SearchSegment:
        gap = self._executor.segments[index]
        assert isinstance(gap, SearchSegment)
        return gap

    def _can_vary(self, index: int) -> bool:
        """Return whether a detour may go here: not in a Background, nor where it would use up a bound."""
        gap = self._gap(index)
        is_bounded = any(bounds_of(node) != bounds_of(TRUE) for node in subformulas(gap.subgoals[-1]))
        return not is_bounded and not (gap.steps[-1].background and index != self._executor.searched[-1])

    def _wanderer(self, index: int) -> Environment:
        self._executor.replay_up_to(index)
        env = Environment(self._executor.context, Objective(Eventually(FALSE)))
        self._start_node = env.start_node
        return env

    def _find_changes(self, index: int) -> list[Change]:
        executor = self._executor
        search = GoalSearch(
            self._wanderer(index),
            lambda: executor.replay_up_to(index),
            executor.gaps.rng,
            executor.gaps.options.planning,
        )
        stop = self._session.actions + SURVEY_ACTIONS * self._ways
        while self._session.actions < stop and not search.has_tried_everything_once and search.step():
            pass
        return list(dict.fromkeys([*self._submit_its_own_form(index), *executor.context.app_model.changes()]))

    def _submit_its_own_form(self, index: int) -> list[Change]:
        """Submit the scenario's own form, since more of what it makes is the likeliest to break it."""
        if not self._gap(index).form:
            return []
        env, made = self._wanderer(index), list[Change]()
        is_there = follow(env, self._executor.gaps.ways[index], patient=True, eager=False)
        for _ in range(SUBMISSIONS if is_there else 0):
            forms = [move for move in env.action_space.moves(env.screen).values() if Cue.FORM in move.traits]
            if not forms or (made and Cue.MENDS not in forms[0].traits):
                break
            env.make(forms[0])
            made = [forms[0].key]
        return made

    def _prepare(self, index: int, recipe: Recipe) -> Way:
        env = self._wanderer(index)
        routes = Routes(env, hopeful=True)
        for change in recipe:
            if change is None:
                env.take(RESTART)
                env.relocate()
            elif not _make(env, routes, change):
                return ()
        return tuple(env.taken) if env.screen.presence == AppState.IN_APP and not env.is_spoilt else ()

    def _try(self, index: int, detour: Way, can_shrink: bool, recipe: Recipe | None = None) -> None:
        failure = self._finish(index, recipe) if recipe else self._run(index, detour)
        if failure is None:
            return
        self.counterexample = index, detour
        if can_shrink:

            def fails_too(candidate: Way) -> Way | None:
                again = self._run(index, candidate, counts=False)
                return candidate if again and again.step is failure.step else None

            # A counterexample is worth shrinking even when the search for it has used the budget up.
            with self._executor.context.budget_of(3 * SURVEY_ACTIONS * self._ways), contextlib.suppress(OutOfBudget):
                tree = self._executor.context.tree
                detour = shrink(detour, fails_too, lambda way: tree.forecast(self._start_node, way))
            self.counterexample = index, detour
            with self._executor.context.budget_of(math.inf):
                again = self._run(index, detour, counts=False)
            if again is None:
                raise unsteady(failure.step, f"This failed once, and held when the same way ran again:\n{failure}")
            raise again
        raise failure

    def _run(self, index: int, detour: Way, counts: bool = True) -> NotPassed | None:
        env = self._wanderer(index)
        return self._finish(index, detour if counts else None) if follow(env, detour, False, eager=False) else None

    def _finish(self, start: int, state: object) -> NotPassed | None:
        """Run the rest, and return its failure. A way that ends early, or where a name fits two things, is none."""
        executor = self._executor
        try:
            for index in range(start, len(executor.segments)):
                if index in executor.searched:
                    self._cross(index)
                else:
                    executor.perform(index)
            executor.conclude()
        except NoWay:
            return None
        except NotPassed as failure:
            if failure.ambiguous:
                return None
            self.ways_tried += state is not None
            return failure
        if state is not None:
            self.ways_tried += 1
            settings = tuple(
                p.action for p in self._session.trace if p.added and p.action and p.action.verb in _STATEFUL
            )
            self.states.add((self._session.screen.content, settings))
        return None

    def _cross(self, index: int) -> None:
        executor = self._executor
        env = Environment(executor.context, executor.gaps.objective(self._gap(index)))
        known = tuple(action for action in executor.gaps.ways[index] if action != WAIT)
        with self._executor.context.budget_of(GAP_ACTIONS + len(known)):
            if not env.arrived and not follow(env, known, patient=False):
                GoalSearch(env, None, executor.gaps.rng, executor.gaps.options.planning).search()


_STATEFUL = (Verb.CHECK, Verb.UNCHECK, Verb.SELECT, Verb.RESTART)


def _make(env: Environment, routes: Routes, key: Change) -> bool:
    """Make a change, by the route from the start if possible: the nearest Save may edit an item and add none."""

    def offers(at: ProductState) -> bool:
        return key in env.action_space.moves(at.screen)

    first = routes.to(Route(env.origin), offers)
    keys = [key, *(move.key for move in reversed(first.moves() if first else []))]
    for _ in range(GAP_ACTIONS if first else 0):
        moves = env.action_space.moves(env.screen)
        move = next((moves[each] for each in keys if each in moves), None)
        if move is None and (route := routes.to(Route(env.here), offers)):
            move = route.moves()[0]
        if (move := move or next((each for each in moves.values() if each.turns_back), None)) is None:
            break
        env.make(move)
        if move.key == key:
            return True
    return False


def _recipes(changes: list[Change]) -> Iterator[Recipe]:
    """Yield the states to try: many items, one, a restart, then other settings and mixtures."""
    yield from ((change,) * MANY[0] for change in changes[:4])
    yield from ((change,) for change in changes[:1])
    yield (*changes[:1], None)
    yield from ((change,) for change in reversed(changes[1:][-3:]))
    yield from ((change,) * MANY[1] for change in changes[:1])
    yield from ((one,) * 2 + (other,) for one, other in combinations(changes[:6], 2))
    yield from ((change,) * MANY[0] + (None,) for change in changes)
