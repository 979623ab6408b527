"""Crosses one gap by the plainest way, and leaves the app at its end.

The action that ends the gap is not taken here and the steps after it are not known here, so nothing that is chosen
can depend on an outcome. The exceptions are the readings that accept any witness, which hand over the whole formula.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from random import Random

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.meaning import Action, Verb
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Motion, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import WAIT
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.baselines import Farlead, RandomWalk
from gherkin2ltl_runner.search.planner import Planner
from gherkin2ltl_runner.search.promise import Tuning
from gherkin2ltl_runner.search.quest import Valuation
from gherkin2ltl_runner.search.reckoning.reckoner import Reckoner
from gherkin2ltl_runner.search.routes import Routes, Trail
from gherkin2ltl_runner.search.shrinking import Forecast, Way, length, shrink
from gherkin2ltl_runner.search.strategy import RESET_COST, Choice, Strategy
from gherkin2ltl_runner.search.walker import OutOfBudget, Walker

MAX_FALSE_STARTS = 3  # ways that were found and then did not run again, or did but too slowly
RECKON_AFTER = 150  # actions, if the search has not been everywhere once by then
MAX_MAP_ROUTES = 3  # tried for a shorter way before shrinking takes over


class Stop(Enum):
    BUDGET = "it used up its budget of actions (raise --max-actions to search for longer)"
    BUDGET_WHILE_SHRINKING = "it found a way, but used up its budget before that was the plainest (raise --max-actions)"
    NOTHING_LEFT = "nothing was left to try"
    UNSTEADY = "it found a way, but the same actions did not get there again"
    TOO_SLOW = "it found a way, but not within the time bounds"
    TOO_CLOSE = "a time bound fell between two readings of the screen"


class NotCrossed(Gherkin2LtlError):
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


class Crossing:
    def __init__(
        self,
        walker: Walker,
        restart: Callable[[], None] | None,
        rng: Random,
        options: SearchOptions,
        last_resort_words: Sequence[str] = (),
    ) -> None:
        """`restart` brings the app back to the start of the gap from a clean state, if that is allowed."""
        self._walker, self._restart_app, self._rng, self._options = walker, restart, rng, options
        self._session, self._words = walker.kit.session, list(last_resort_words)
        if not walker.arrived:
            walker.kit.recall()
        self._strategy = self._new_strategy()
        # By the screens' ids, which the position keeps from reuse: equal content may hide another focus or wake lock.
        self._foreseen: dict[tuple[int, Action, int], tuple[Position, Valuation]] = {}
        has_use = restart and options.strategy == "planner" and options.tuning.summaries
        self._reckoner = Reckoner(walker, self.restart, rng) if has_use else None
        self._is_at_the_end = False  # of the best way so far

    @property
    def has_tried_everything_once(self) -> bool:
        return self._strategy.has_tried_everything_once

    def _new_strategy(self) -> Strategy:
        options, can_restart = self._options, self._restart_app is not None
        if options.strategy == "planner":
            restart_cost = RESET_COST + len(self._session.trace) - len(self._walker.taken) - 1
            return Planner(self._walker, self._rng, restart_cost if can_restart else None, options.tuning)
        baseline = Farlead if options.strategy == "farlead" else RandomWalk
        return baseline(self._walker, self._rng, options.episode_length, can_restart)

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
                raise NotCrossed(Stop.BUDGET_WHILE_SHRINKING) from None
            self.restart()
            self._strategy = self._new_strategy()
        raise NotCrossed(Stop.UNSTEADY)

    def search(self) -> Way:
        """Any way at all."""
        walker, too_slow = self._walker, 0
        began, first_pass = self._session.actions, None
        try:
            while not walker.arrived:
                if walker.timekeeper and walker.cursor.accepting:
                    too_slow += self._wait_out_the_bounds(is_last_try=too_slow + 1 == MAX_FALSE_STARTS)
                    continue
                spent = self._session.actions - began
                if first_pass is None and self._strategy.has_tried_everything_once:
                    first_pass = spent
                if self._reckoner and (first_pass is not None or spent > RECKON_AFTER) and self._reckoner.can_try:
                    self._reckoner.try_to_reach()
                    self._strategy.restarted()
                    continue
                has_failed = first_pass is not None and spent > 2 * first_pass + 20
                if self._words and (has_failed or spent > (walker.kit.action_limit - began) / 3):
                    self._start_typing_words()
                if not self.step() and not self._start_typing_words():
                    raise NotCrossed(Stop.NOTHING_LEFT)
        except OutOfBudget:
            raise NotCrossed(Stop.TOO_SLOW if too_slow else Stop.BUDGET) from None
        self._is_at_the_end = True
        return walker.way

    def step(self) -> bool:
        """One choice of the strategy's. False if it has none."""
        choice = self._strategy.choose()
        if choice == Choice.RESTART:
            self.restart()
        elif not isinstance(choice, Choice):
            before = self._walker.here
            self._walker.make(choice)
            self._strategy.observe(before, choice)
        return choice != Choice.NOTHING_LEFT

    def _start_typing_words(self) -> bool:
        words, self._words = self._words, []
        if words:
            self._walker.repertoire.also_type(words)
            self._strategy = self._new_strategy()
        return bool(words)

    def _wait_out_the_bounds(self, is_last_try: bool) -> bool:
        """All but time is satisfied. Whether this try has failed."""
        walker = self._walker
        assert walker.timekeeper
        if walker.timekeeper.is_torn:
            raise NotCrossed(Stop.TOO_CLOSE)
        if not walker.timekeeper.lost and walker.follow((), patient=True):
            return False
        if is_last_try or self._restart_app is None:
            raise NotCrossed(Stop.TOO_SLOW)
        self.restart()
        return True

    def restart(self) -> None:
        assert self._restart_app
        if self._session.actions >= self._walker.kit.action_limit:
            raise OutOfBudget
        self._is_at_the_end = False
        self._restart_app()
        self._walker.begin()
        self._strategy.restarted()

    def plainest(self, way: Way) -> Way:
        if not length(way):
            return way
        routes = Routes(self._walker)
        for _ in range(MAX_MAP_ROUTES):
            trail = routes.to([Trail(self._walker.origin)], lambda at: at.cursor.accepting, tie_break=True)
            mapped = tuple(action for move in trail.moves() for action in move.actions) if trail else way
            if trail is None or mapped == way or length(mapped) > length(way):
                break
            taken = self._attempt(mapped) if self._foresee(mapped) != Forecast.FAILS else None
            if taken is not None and length(taken) <= length(way):
                way = taken
                break
            last = trail.steps()[-1]
            assert last.before and last.move
            routes.letdowns[last.before.at.place, last.move.key, last.at.place] += MAX_MAP_ROUTES
        way = shrink(way, self._attempt, self._foresee)
        self._is_at_the_end &= self._walker.way == way
        return way

    def _attempt(self, way: Way, patient: bool = False) -> Way | None:
        self.restart()
        self._is_at_the_end = self._walker.follow(way, patient)
        return self._walker.way if self._is_at_the_end else None

    def _foresee(self, way: Way) -> Forecast:
        walker = self._walker
        if self._reckoner and self._reckoner.rules_out(way):
            return Forecast.FAILS
        screen, cursor, remembered = walker.start.screen, walker.start_cursor, walker.start.remembered
        screens = walker.kit.trials.foresee(walker.start_branch, way)
        for action in way:
            if walker.is_popup(screen):
                return Forecast.UNKNOWN
            if not is_offered(screen, resolved(action, remembered)) or _is_idle(action, screen):
                break
            after = next(screens, None)
            if after is None:
                return Forecast.UNKNOWN
            if (step := (id(screen), action, id(after))) not in self._foreseen:
                position = Position(after, action, screen, remembered=remembered)
                self._foreseen[step] = position, walker.quest.valuation(position)
            screen, cursor = after, cursor.after(self._foreseen[step][1])
            if cursor.accepting:
                return Forecast.WORKS
        may_yet_change = screen.motion not in (Motion.STILL, Motion.UNKNOWN) and WAIT not in way[-1:]
        return Forecast.UNKNOWN if (may_yet_change or walker.is_popup(screen)) and not cursor.dead else Forecast.FAILS


def _is_idle(action: Action, screen: Screen) -> bool:
    """A scroll where nothing scrolls, or Back where it leaves the app."""
    if action.verb == Verb.SCROLL:
        return not any(Verb.SCROLL in widget.verbs for widget in screen.widgets)
    return action.verb == Verb.BACK and not screen.can_go_back
