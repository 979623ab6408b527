"""Crosses one gap by the plainest way, and leaves the app at its end.

The actions that follow the gap are not taken here and the outcomes are not known here, so nothing that is chosen
can depend on an outcome. The exceptions are the readings that accept any witness, which hand over the whole formula.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import inf
from random import Random

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.block import Flaw
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.following import follow
from gherkin2ltl_runner.search.minimize import Shrinker
from gherkin2ltl_runner.search.model.addresses import address_of
from gherkin2ltl_runner.search.model.app_model import user_in
from gherkin2ltl_runner.search.model.refinement import data_written
from gherkin2ltl_runner.search.numeric.planner import NumericPlanner
from gherkin2ltl_runner.search.policy.baselines import Farlead, RandomWalk
from gherkin2ltl_runner.search.policy.planner import Advice, Planner
from gherkin2ltl_runner.search.policy.strategy import Choice, Strategy
from gherkin2ltl_runner.search.shrinking import Way
from gherkin2ltl_runner.search.traits import has_layer

_log = logging.getLogger(__name__)

MAX_FALSE_STARTS = 3  # ways that were found and then did not run again, or did but too slowly
# Actions in which to enable or uncover a target that is on the screen: enough to fill in its form or to add an item.
OBSTACLE_ACTIONS = 40
# Once it only repeats itself, the search ends when this many actions, and half of all, have brought no new screen.
FRUITLESS_ACTIONS = 300
OWN_PAGE_ACTIONS = 15  # on the menus of a page that a step has opened, before any other page
BETTER_FIT_ACTIONS = 30  # for a screen that fits the block better than one that is known


class Stop(Enum):
    BUDGET = "it used up its budget"
    NOTHING_LEFT = "nothing was left to try"
    FRUITLESS = "nothing was left to try but what had brought nothing new"
    OBSTACLE = "the target is on the screen, but cannot take the action"
    NEAR_NAME = "no control has that name, and all that lies as near as a like one has been tried"
    UNSTEADY = "it found a way, but the same actions did not get there again"
    TOO_SLOW = "it found a way, but not within the time bounds"
    TOO_CLOSE = "a time bound fell between two readings of the screen"


class NoWay(Gherkin2LtlError):
    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.value)
        self.stop = stop


@dataclass(frozen=True)
class SearchOptions:
    strategy: str = "planner"
    episode_length: int = 30  # for the baselines
    advice: Advice | None = None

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
        """Prepare a search. `restart` brings the app back to the gap's start from a clean state, if allowed."""
        self._env, self._restart_app, self._rng, self._options = env, restart, rng, options
        self._session, self._words = env.context.session, list(last_resort_words)
        if not env.arrived:
            env.context.recall()
        self._strategy = self._new_strategy()
        self._own_page_until = self._better_fit_until = inf  # on the session's count of actions
        self._wished_fit = env.objective.block.tolerated
        self.has_checked_the_fit = True  # False if the budget ended the look for a screen that fits better
        has_use = restart and options.strategy == "planner"
        self._numeric = NumericPlanner(env, self.restart, rng) if has_use else None
        self.is_plainest = True  # False if the look for a plainer way was cut short
        self._began = self._last_news = self._session.actions  # when a screen was last new to this search

    @property
    def has_tried_everything_once(self) -> bool:
        return self._strategy.has_tried_everything_once

    @property
    def is_still_finding(self) -> bool:
        """Return whether a larger budget could help: the last third of the search has brought a new screen."""
        spent, since = self._session.actions - self._began, self._session.actions - self._last_news
        return self._env.context.is_out_of_budget and (3 * since <= spent or not self.has_tried_everything_once)

    def _new_strategy(self) -> Strategy:
        options, can_restart = self._options, self._restart_app is not None
        if options.strategy == "planner":
            return Planner(self._env, self._rng, can_restart, options.advice)
        baseline = Farlead if options.strategy == "farlead" else RandomWalk
        return baseline(self._env, self._rng, options.episode_length, can_restart)

    def cross(self) -> Way:
        env = self._env
        env.may_jump = (
            self._restart_app is not None and env.screen.capabilities.has_addresses and not env.objective.counts_actions
        )
        self._keep_to_the_opened_page()
        for _ in range(MAX_FALSE_STARTS):
            way = self._search_or_settle()
            if self._restart_app is None:
                return way
            shrinker = Shrinker(env, self._restart, self._numeric.rules_out if self._numeric else lambda _way: False)
            way, self.is_plainest = shrinker.plainest(way), shrinker.is_complete
            if shrinker.go_to_the_end(way):
                return way
            env.may_jump = False
            self._restart()
            self._strategy = self._new_strategy()
        raise NoWay(Stop.UNSTEADY)

    def _keep_to_the_opened_page(self) -> None:
        """Begin with what a step that opened a page or a dialog has brought, and take what fits there."""
        env = self._env
        step, before = env.start.cause, env.start.cause.previous
        is_opening = step.action and not step.added and step.action.verb in (Verb.TAP, Verb.OPEN)
        if not (is_opening and before) or (step.effects and step.effects.writes) or user_in(data_written([step])):
            return
        if env.action_space.state(before).page == env.action_space.state(env.screen).page and not has_layer(env.screen):
            return
        if step.widget and lexicon.means("answers", as_name(step.widget.name)):  # "Save" closes a page, and opens none
            return
        frame, folder = set(env.action_space.moves(before)), address_of(env.screen.url).rstrip("/")
        env.confine(
            lambda move: (
                move.key not in frame
                and not move.turns_back
                and not move.changes_data
                and (not move.address or move.address.startswith(folder))
            )
        )
        self._own_page_until = self._session.actions + OWN_PAGE_ACTIONS
        env.objective.block.tolerated = Flaw.LACKS_A_TARGET
        env.objective.block.passed_over.clear()
        env.begin()

    def _widen(self, is_stuck: bool) -> bool:
        """Leave the page that a step opened, or accept a screen that fits less well, once it is time to."""
        env, block, now = self._env, self._env.objective.block, self._session.actions
        if self._own_page_until < inf:
            if not (is_stuck or now >= self._own_page_until or self._strategy.has_looked_around(env.start.screen, 1)):
                return False
            env.confine(None)
            self._own_page_until, block.tolerated = inf, self._wished_fit
            self._strategy = self._new_strategy()
            return True
        if not block.passed_over:
            return False
        self._better_fit_until = min(self._better_fit_until, now + BETTER_FIT_ACTIONS)
        best = min(block.passed_over)
        if not (is_stuck or now >= self._better_fit_until or self._strategy.has_looked_around(block.passed_over[best])):
            return False
        _log.info("no screen near by fits the steps better")
        block.tolerated = best
        block.passed_over.clear()
        self._restart()
        self._strategy = self._new_strategy()
        return True

    def _search_or_settle(self) -> Way:
        """Search. If the budget ends while a screen that fits less well is known, go there by the map."""
        try:
            return self.search()
        except NoWay as error:
            if not self._env.objective.block.passed_over:
                raise
            self.has_checked_the_fit = error.stop != Stop.BUDGET
        with self._env.context.budget_of(BETTER_FIT_ACTIONS, is_timed=False):
            self._widen(is_stuck=True)
            return self.search()

    def search(self) -> Way:
        """Find any way at all."""
        env, too_slow = self._env, 0
        began, first_pass = self._session.actions, None
        env.is_searching = True
        try:
            while not env.arrived:
                if env.automaton.accepting:
                    too_slow += self._wait_out_the_bounds(is_last_try=too_slow + 1 == MAX_FALSE_STARTS)
                    continue
                if self._widen(is_stuck=False):
                    continue
                if (
                    (near := env.near_name)
                    and not env.objective.block.passed_over
                    and self._strategy.has_looked_around(near[0])
                ):
                    raise NoWay(Stop.NEAR_NAME)
                if env.obstacle and self._session.actions > env.obstacle[0] + OBSTACLE_ACTIONS:
                    raise NoWay(Stop.OBSTACLE)
                spent = self._session.actions - began
                if first_pass is None and self._own_page_until == inf and self._strategy.has_tried_everything_once:
                    first_pass = spent
                if self._plan_numbers(is_last_chance=first_pass is not None):
                    continue
                # A Given's words are typed once the search has gone round twice, or has spent a third of its budget.
                if (first_pass is not None and spent > 2 * first_pass) or 3 * spent > env.context.action_limit - began:
                    self._start_typing_words()
                # Actions that a formula spells out may need only another state of the screens that are known.
                is_repeating = first_pass is not None and not env.objective.wanted
                if is_repeating and self._session.actions - self._last_news > max(FRUITLESS_ACTIONS, spent / 2):
                    raise NoWay(Stop.FRUITLESS)
                if not (
                    self.step()
                    or self._widen(is_stuck=True)
                    or self._plan_numbers(is_last_chance=True)
                    or self._start_typing_words()
                ):
                    raise NoWay(Stop.OBSTACLE if env.obstacle else Stop.NOTHING_LEFT)
        except OutOfBudget:
            raise NoWay(Stop.TOO_SLOW if too_slow else Stop.BUDGET) from None
        return env.way

    def _plan_numbers(self, is_last_chance: bool) -> bool:
        has_tried = self._numeric is not None and self._numeric.try_to_reach(is_last_chance)
        if has_tried:
            self._last_news = self._session.actions
            self._strategy.restarted()
        return has_tried

    def step(self) -> bool:
        """Carry out one choice of the strategy's. Return False if it has none."""
        choice = Choice.RESTART if self._env.must_restart and self._restart_app else self._strategy.choose()
        if choice == Choice.RESTART:
            self.restart()
        elif not isinstance(choice, Choice):
            before, known = self._env.here, len(self._env.seen)
            self._env.make(choice)
            self._strategy.observe(before, choice)
            if len(self._env.seen) > known:
                self._last_news = self._session.actions
        return choice != Choice.NOTHING_LEFT

    def _start_typing_words(self) -> bool:
        """Allow typing a Given's words, but no figure's: an item named "Total: 36" is no total of 36."""
        words, self._words = [each for each in self._words if not self._env.effects.has_seen_shape_of(each)], []
        if words:
            _log.info("no way was found without the Given's words, so they may now be typed")
            self._env.action_space.also_type(words)
            self._last_news = self._session.actions
            self._strategy = self._new_strategy()
        return bool(words)

    def _wait_out_the_bounds(self, is_last_try: bool) -> bool:
        """Wait until the oracle can judge the time bounds of a walk that has arrived. Return True on a miss."""
        env = self._env
        judgement = env.judgement()
        assert judgement
        if judgement.decided_at is None and follow(env, (), patient=True):
            return False
        if (judgement := env.judgement()) and judgement.holds is None:
            raise NoWay(Stop.TOO_CLOSE)
        if is_last_try or self._restart_app is None:
            raise NoWay(Stop.TOO_SLOW)
        self.restart()
        return True

    def restart(self) -> None:
        if self._env.context.is_out_of_budget:
            raise OutOfBudget
        self._restart()

    def _restart(self) -> None:
        assert self._restart_app
        began = self._session.clock.now()
        self._restart_app()
        self._env.context.costs.note("reset", self._session.trace[0].readings[-1].end - began)
        self._env.begin()
        self._strategy.restarted()
