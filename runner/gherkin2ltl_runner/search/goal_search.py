"""Crosses one gap by the plainest way, and leaves the app at its end.

The action that ends the gap is not taken here and the steps after it are not known here, so nothing that is chosen
can depend on an outcome. The exceptions are the readings that accept any witness, which hand over the whole formula.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from random import Random

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Motion, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.environment import Environment, OutOfBudget
from gherkin2ltl_runner.search.numeric.planner import NumericPlanner
from gherkin2ltl_runner.search.objective import Valuation
from gherkin2ltl_runner.search.policy.baselines import Farlead, RandomWalk
from gherkin2ltl_runner.search.policy.planner import Planner
from gherkin2ltl_runner.search.policy.routes import Route, Routes
from gherkin2ltl_runner.search.policy.strategy import RESET_COST, Choice, Strategy
from gherkin2ltl_runner.search.policy.values import Tuning
from gherkin2ltl_runner.search.shrinking import Forecast, Way, length, shrink

MAX_FALSE_STARTS = 3  # ways that were found and then did not run again, or did but too slowly
NUMERIC_AFTER = 150  # actions, if the search has not been everywhere once by then
MAX_MAP_ROUTES = 3  # tried for a shorter way before shrinking takes over


class Stop(Enum):
    BUDGET = "it used up its budget of actions (raise --max-actions to search for longer)"
    BUDGET_WHILE_SHRINKING = "it found a way, but used up its budget before that was the plainest (raise --max-actions)"
    NOTHING_LEFT = "nothing was left to try"
    UNSTEADY = "it found a way, but the same actions did not get there again"
    TOO_SLOW = "it found a way, but the outcomes did not hold there within their time bounds"
    TOO_CLOSE = "the readings could not decide, as when a time bound falls between two of them"


class NoWay(Gherkin2LtlError):
    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.value)
        self.stop = stop


@dataclass(frozen=True)
class SearchOptions:
    strategy: str = "planner"
    episode_length: int = 30  # for the baselines
    tuning: Tuning = Tuning()  # noqa: RUF009

    @property
    def planning(self) -> "SearchOptions":
        return replace(self, strategy="planner")


class GoalSearch:
    def __init__(
        self,
        env: Environment,
        restart: Callable[[], None] | None,
        rng: Random,
        options: SearchOptions,
        last_resort_words: Sequence[str] = (),
    ) -> None:
        """`restart` brings the app back to the start of the gap from a clean state, if that is allowed."""
        self._env, self._restart_app, self._rng, self._options = env, restart, rng, options
        self._session, self._words = env.context.session, list(last_resort_words)
        if not env.arrived:
            env.context.recall()
        self._strategy = self._new_strategy()
        # By the screens' ids, which the position keeps from reuse: equal content may hide another focus or wake lock.
        self._foreseen: dict[tuple[int, Action, int], tuple[Position, Valuation]] = {}
        has_use = restart and options.strategy == "planner" and options.tuning.summaries
        self._numeric = NumericPlanner(env, self.restart, rng) if has_use else None
        self._is_at_the_end = False  # of the best way so far

    @property
    def has_tried_everything_once(self) -> bool:
        return self._strategy.has_tried_everything_once

    def _new_strategy(self) -> Strategy:
        options, can_restart = self._options, self._restart_app is not None
        if options.strategy == "planner":
            restart_cost = RESET_COST + len(self._session.trace) - len(self._env.taken) - 1
            return Planner(self._env, self._rng, restart_cost if can_restart else None, options.tuning)
        baseline = Farlead if options.strategy == "farlead" else RandomWalk
        return baseline(self._env, self._rng, options.episode_length, can_restart)

    def cross(self) -> Way:
        for _ in range(MAX_FALSE_STARTS):
            way = self.search()
            if self._restart_app is None:
                return way
            try:
                way = self.plainest(way)
                if self._is_at_the_end or self._attempt(way, patient=True) is not None:
                    return way
            except OutOfBudget:
                raise NoWay(Stop.BUDGET_WHILE_SHRINKING) from None
            self.restart()
            self._strategy = self._new_strategy()
        raise NoWay(Stop.UNSTEADY)

    def search(self) -> Way:
        """Any way at all."""
        env, too_slow = self._env, 0
        began, first_pass = self._session.actions, None
        try:
            while not env.arrived:
                if env.automaton.accepting:
                    too_slow += self._wait_out_the_bounds(is_last_try=too_slow + 1 == MAX_FALSE_STARTS)
                    continue
                spent = self._session.actions - began
                if first_pass is None and self._strategy.has_tried_everything_once:
                    first_pass = spent
                if self._numeric and (first_pass is not None or spent > NUMERIC_AFTER) and self._numeric.can_try:
                    self._numeric.try_to_reach()
                    self._strategy.restarted()
                    continue
                has_failed = first_pass is not None and spent > 2 * first_pass + 20
                if self._words and (has_failed or spent > (env.context.action_limit - began) / 3):
                    self._start_typing_words()
                if not self.step() and not self._start_typing_words():
                    raise NoWay(Stop.NOTHING_LEFT)
        except OutOfBudget:
            raise NoWay(Stop.TOO_SLOW if too_slow else Stop.BUDGET) from None
        self._is_at_the_end = True
        return env.way

    def step(self) -> bool:
        """One choice of the strategy's. False if it has none."""
        choice = self._strategy.choose()
        if choice == Choice.RESTART:
            self.restart()
        elif not isinstance(choice, Choice):
            before = self._env.here
            self._env.make(choice)
            self._strategy.observe(before, choice)
        return choice != Choice.NOTHING_LEFT

    def _start_typing_words(self) -> bool:
        words, self._words = self._words, []
        if words:
            self._env.action_space.also_type(words)
            self._strategy = self._new_strategy()
        return bool(words)

    def _wait_out_the_bounds(self, is_last_try: bool) -> bool:
        """The relaxation accepts, and the oracle does not yet. Wait for the time bounds; True if they were missed."""
        env = self._env
        judgement = env.judgement()
        assert judgement
        if judgement.decided_at is None and env.follow((), patient=True):
            return False
        if (judgement := env.judgement()) and judgement.holds is None:
            raise NoWay(Stop.TOO_CLOSE)
        if is_last_try or self._restart_app is None:
            raise NoWay(Stop.TOO_SLOW)
        self.restart()
        return True

    def restart(self) -> None:
        assert self._restart_app
        if self._session.actions >= self._env.context.action_limit:
            raise OutOfBudget
        self._is_at_the_end = False
        self._restart_app()
        self._env.begin()
        self._strategy.restarted()

    def plainest(self, way: Way) -> Way:
        if not length(way):
            return way
        routes = Routes(self._env)
        for _ in range(MAX_MAP_ROUTES):
            route = routes.to([Route(self._env.origin)], lambda at: at.automaton.accepting, tie_break=True)
            mapped = tuple(action for move in route.moves() for action in move.actions) if route else way
            if route is None or mapped == way or length(mapped) > length(way):
                break
            taken = self._attempt(mapped) if self._foresee(mapped) != Forecast.FAILS else None
            if taken is not None and length(taken) <= length(way):
                way = taken
                break
            last = route.steps()[-1]
            assert last.before and last.move
            routes.mispredictions[last.before.at.place, last.move.key, last.at.place] += MAX_MAP_ROUTES
        way = shrink(way, self._attempt, self._foresee)
        self._is_at_the_end &= self._env.way == way
        return way

    def _attempt(self, way: Way, patient: bool = False) -> Way | None:
        self.restart()
        self._is_at_the_end = self._env.follow(way, patient)
        return self._env.way if self._is_at_the_end else None

    def _foresee(self, way: Way) -> Forecast:
        env = self._env
        if self._numeric and self._numeric.rules_out(way):
            return Forecast.FAILS
        screen, automaton, remembered = env.start.screen, env.start_automaton, env.start.remembered
        screens = env.context.tree.foresee(env.start_node, way)
        for action in way:
            if env.is_popup(screen):
                return Forecast.UNKNOWN
            if not is_offered(screen, resolved(action, remembered)) or _is_idle(action, screen):
                break
            after = next(screens, None)
            if after is None:
                return Forecast.UNKNOWN
            if (step := (id(screen), action, id(after))) not in self._foreseen:
                position = Position(after, action, screen, remembered=remembered)
                self._foreseen[step] = position, env.objective.valuation(position)
            screen, automaton = after, automaton.after(self._foreseen[step][1])
            if automaton.accepting:
                return Forecast.WORKS
        may_yet_change = screen.motion not in (Motion.STILL, Motion.UNKNOWN) and WAIT not in way[-1:]
        return Forecast.UNKNOWN if (may_yet_change or env.is_popup(screen)) and not automaton.dead else Forecast.FAILS


def _is_idle(action: Action, screen: Screen) -> bool:
    """A scroll where nothing scrolls, or Back where it leaves the app."""
    if action.verb == Verb.SCROLL:
        return not any(Verb.SCROLL in widget.verbs for widget in screen.widgets)
    return action.verb == Verb.BACK and not screen.can_go_back
