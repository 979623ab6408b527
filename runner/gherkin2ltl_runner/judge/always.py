"""`@always`: the outcomes must hold on every way tried, and the ways are spread over states of the app."""

import contextlib
import math
from collections.abc import Iterator
from itertools import combinations, islice

from gherkin2ltl.language.meaning import Action, Verb
from gherkin2ltl.language.stages import Goal, Outcomes, Stage
from gherkin2ltl.language.translation import conditions
from gherkin2ltl.logic.formula import FALSE, TRUE, Eventually, Not, all_of, bounds_of, subformulas
from gherkin2ltl_runner.gui.screen import Presence
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.judge.course import Course
from gherkin2ltl_runner.judge.legs import Leg, step_of
from gherkin2ltl_runner.judge.results import NotPassed, Status
from gherkin2ltl_runner.search.crossing import Crossing, NotCrossed
from gherkin2ltl_runner.search.quest import Quest
from gherkin2ltl_runner.search.routes import Routes, Trail
from gherkin2ltl_runner.search.shrinking import Forecast, Way, shrink
from gherkin2ltl_runner.search.walker import OutOfBudget, Walker, Whereabouts

SURVEY_ACTIONS = 12  # for each way asked for, to learn which moves change the app's state
CROSSING_ACTIONS = 40  # to cross a gap from a state that the map has not seen
MANY = (3, 5)
RESTART = Action(Verb.RESTART)

Change = str  # the key of a move
Recipe = tuple[Change | None, ...]  # None restarts the app


class Variations:
    """For a scenario with actions: a detour at the start of a gap, and then the scenario as written."""

    def __init__(self, course: Course, ways: int) -> None:
        self._course, self._session, self._ways = course, course.kit.session, ways
        self.ways_tried = 1
        self.states: set[object] = {(self._session.screen.content, ())}
        self.counterexample: tuple[int, Way] | None = None

    def replay(self, leg: int, detour: Way) -> None:
        with self._own_budget(math.inf):
            self._try(leg, detour, can_shrink=False)

    def spread(self) -> None:
        course = self._course
        open_legs = [index for index in course.legs if self._can_vary(index)]
        try:
            for index in open_legs:
                share = max((self._ways - 1) // len(open_legs), 1)
                for recipe in islice(_recipes(self._find_changes(index)), share):
                    if detour := self._prepare(index, recipe):
                        self._try(index, detour, can_shrink=True, recipe=recipe)
        except OutOfBudget:
            message = (
                f"The budget of actions ran out after {self.ways_tried} of {self._ways} ways. Raise --max-actions."
            )
            if self.ways_tried == 1:
                raise NotPassed(Status.NOT_FOUND, course.last_step, message) from None
            course.notes[message] = None

    def _leg(self, index: int) -> Leg:
        leg = self._course.segments[index]
        assert isinstance(leg, Leg)
        return leg

    def _can_vary(self, index: int) -> bool:
        """A Background only sets the scene, and a detour would use up a bound."""
        leg = self._leg(index)
        is_bounded = any(bounds_of(node) != bounds_of(TRUE) for node in subformulas(leg.milestones[-1]))
        return not is_bounded and not (leg.steps[-1].background and index != self._course.legs[-1])

    def _wanderer(self, index: int) -> Walker:
        self._course.replay_up_to(index)
        walker = Walker(self._course.kit, Quest(Eventually(FALSE)))
        self._start_branch = walker.start_branch
        return walker

    def _find_changes(self, index: int) -> list[Change]:
        course = self._course
        crossing = Crossing(
            self._wanderer(index), lambda: course.replay_up_to(index), course.rng, course.options.planning
        )
        stop = self._session.actions + SURVEY_ACTIONS * self._ways
        while self._session.actions < stop and not crossing.has_tried_everything_once and crossing.step():
            pass
        return course.kit.app_map.changes()

    def _prepare(self, index: int, recipe: Recipe) -> Way:
        walker = self._wanderer(index)
        routes = Routes(walker, hopeful=True)
        for change in recipe:
            if change is None:
                walker.take(RESTART)
                walker.relocate()
            elif not _make(walker, routes, change):
                return ()
        return tuple(walker.taken) if walker.screen.presence == Presence.IN_APP else ()

    def _try(self, index: int, detour: Way, can_shrink: bool, recipe: Recipe | None = None) -> None:
        failure = self._finish(index, recipe) if recipe else self._run(index, detour)
        if failure is None:
            return
        self.counterexample = index, detour
        if can_shrink:

            def fails_too(candidate: Way) -> Way | None:
                again = self._run(index, candidate, counts=False)
                return candidate if again and again.step is failure.step else None

            with self._own_budget(), contextlib.suppress(OutOfBudget):
                detour = shrink(detour, fails_too, self._foresee)
            self.counterexample = index, detour
            with self._own_budget(math.inf):
                again = self._run(index, detour, counts=False)
            if again is None:
                raise NotPassed(
                    Status.INCONCLUSIVE,
                    failure.step,
                    f"This failed once, and held when the same way ran again:\n{failure}",
                )
            raise again
        raise failure

    def _foresee(self, way: Way) -> Forecast:
        return Forecast.FAILS if self._course.kit.trials.blocks(self._start_branch, way) else Forecast.UNKNOWN

    @contextlib.contextmanager
    def _own_budget(self, actions: float | None = None) -> Iterator[None]:
        """A counterexample is worth shrinking even when the search for it has used the budget up."""
        kit, limit = self._course.kit, self._course.kit.action_limit
        kit.action_limit = self._session.actions + (actions or SURVEY_ACTIONS * self._ways * 3)
        try:
            yield
        finally:
            kit.action_limit = limit

    def _run(self, index: int, detour: Way, counts: bool = True) -> NotPassed | None:
        walker = self._wanderer(index)
        return self._finish(index, detour if counts else None) if walker.follow(detour, False, eager=False) else None

    def _finish(self, start: int, state: object) -> NotPassed | None:
        """A way that cannot be completed, or on which a name fits two things, is not a way through the scenario."""
        course = self._course
        try:
            for index in range(start, len(course.segments)):
                if index in course.legs:
                    self._cross(index)
                else:
                    course.perform(index)
            course.performance.require_running(course.last_step, thorough=True)
        except NotCrossed:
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
        course = self._course
        walker = Walker(course.kit, self._leg(index).quest())
        known = tuple(action for action in course.ways[index] if action != WAIT)
        with self._own_budget(CROSSING_ACTIONS + len(known)):
            if not walker.arrived and not walker.follow(known, patient=False):
                Crossing(walker, None, course.rng, course.options.planning).search()


_STATEFUL = (Verb.CHECK, Verb.UNCHECK, Verb.SELECT, Verb.RESTART)


def _make(walker: Walker, routes: Routes, key: Change) -> bool:
    """By the route from the start where it can: the nearest Save button may edit an item instead of adding one."""

    def offers(at: Whereabouts) -> bool:
        return key in walker.repertoire.moves(at.screen)

    first = routes.to([Trail(walker.origin)], offers)
    keys = [key, *(move.key for move in reversed(first.moves() if first else []))]
    for _ in range(CROSSING_ACTIONS if first else 0):
        moves = walker.repertoire.moves(walker.screen)
        move = next((moves[each] for each in keys if each in moves), None)
        if move is None and (trail := routes.to([Trail(walker.here)], offers)):
            move = trail.moves()[0]
        if (move := move or next((each for each in moves.values() if each.turns_back), None)) is None:
            break
        walker.make(move)
        if move.key == key:
            return True
    return False


def _recipes(changes: list[Change]) -> Iterator[Recipe]:
    """Many items, one, a restart, then other settings and mixtures."""
    yield from ((change,) * MANY[0] for change in changes[:4])
    yield from ((change,) for change in changes[:1])
    yield (*changes[:1], None)
    yield from ((change,) for change in reversed(changes[1:][-3:]))
    yield from ((change,) * MANY[1] for change in changes[:1])
    yield from ((one,) * 2 + (other,) for one, other in combinations(changes[:6], 2))
    yield from ((change,) * MANY[0] + (None,) for change in changes)


def check_everywhere(course: Course, stages: list[Stage], actions: int) -> int:
    """For a scenario with no action: judge it on each screen where its Given holds. Gives how many those were."""
    kit, session = course.kit, course.kit.session
    goals = [stage for stage in stages if isinstance(stage, Goal)]
    runs = [stage for stage in stages if isinstance(stage, Outcomes)]
    given = conditions(goals[-1].checks) if goals else TRUE
    start = next(i for i, each in enumerate(course.segments) if not step_of(each).background)
    holds_here, violated = Quest(given), all_of(given, Not(all_of(*(conditions(run.checks) for run in runs))))
    course.replay_up_to(start)
    walker = Walker(kit, Quest(Eventually(all_of(given, FALSE))))
    crossing = Crossing(walker, lambda: course.replay_up_to(start), course.rng, course.options.planning)
    judged: set[str] = set()
    stop = session.actions + actions

    def applies_here() -> bool:
        return holds_here.start.after(holds_here.valuation(session.here)).accepting

    def judge_here() -> None:
        for run in runs:
            course.performance.judge(run, is_last=False)

    def check() -> None:
        screen = session.screen
        if screen.presence == Presence.IN_APP and screen.content not in judged and applies_here():
            judged.add(screen.content)
            judge_here()

    walker.after_each_action = check
    try:
        with contextlib.suppress(OutOfBudget):
            while session.actions < stop and crossing.step():
                pass
    except NotPassed as failure:
        if failure.status != Status.FAILED:
            raise
        found = tuple(walker.taken)
        kit.action_limit = session.actions + actions
        course.replay_up_to(start)
        shortener = Crossing(
            Walker(kit, Quest(Eventually(violated))), lambda: course.replay_up_to(start), course.rng, course.options
        )
        with contextlib.suppress(OutOfBudget):
            found = shortener.plainest(found)
        course.replay_up_to(start)
        Walker(kit, Quest(Eventually(FALSE)), is_searching=False).follow(found, patient=True, eager=False)
        if applies_here():
            judge_here()
        raise failure from None
    return max(len(judged), 1)
