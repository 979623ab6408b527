"""Chooses moves by model-based reinforcement learning over the map × the formula's automaton.

Each choice is the plan of the highest value: a route that the map predicts, and at its end the goal or a try. A
restart is one more route, at its cost. docs/methods.md states the algorithm.
"""

import logging
import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.gui.model.screen import Screen, digest
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.macro_action import BACK, MacroAction
from gherkin2ltl_runner.search.model.app_model import Data
from gherkin2ltl_runner.search.policy.features import MAX_REPEATS, UNFINISHED, Candidates
from gherkin2ltl_runner.search.policy.priors import DOUBT
from gherkin2ltl_runner.search.policy.routes import Route, Routes
from gherkin2ltl_runner.search.policy.strategy import Choice
from gherkin2ltl_runner.search.policy.survey import Survey
from gherkin2ltl_runner.search.policy.values import Plan, Try, ValueFunction
from gherkin2ltl_runner.search.product_state import ProductState

_log = logging.getLogger(__name__)

# Rewards, in actions.
# For a try that is e times as likely. Less, and the search exhausts each screen; more, and it dashes from one to another.
LIKELIER = 4.0
RETURN_TO_A_PAGE = 1.0  # by its address or a link. More, and the search lingers on dull pages
PROGRESS = 4.0  # for each atom that the formula no longer awaits, so that a try there counts as e times as likely
FINISHING = 10.0  # for going on with a form or a flow: more than a long form costs to fill in
LOST = -2 * PROGRESS  # once the formula is false, a try only adds to the map
# For each rank that a try lies beyond the frontier. Not on a phone, where a screen that is left is dear to come back to.
DEEPER = LIKELIER
JITTER = 0.3  # at most, from the seed, to break ties

# A language model's factors on the odds of untried moves.
Advice = Callable[[Screen, Sequence[MacroAction], Sequence[str], Sequence[str]], Mapping[str, float]]


class Planner:
    def __init__(self, env: Environment, rng: Random, can_restart: bool, advice: Advice | None) -> None:
        self._env, self._can_restart, self._advice, self._salt = env, can_restart, advice, rng.random()
        self._routes, self._tries = Routes(env), Candidates(env)
        self._values = ValueFunction(self._routes, self._best_try)
        self._survey = Survey(env, self._routes, self._least_rank)
        self._steps: deque[Route | Try] = deque()
        self._after_restart: deque[Route | Try] = deque()
        self._step: Route | Try | None = None  # the one under way
        self._aim = ""  # the state that the plan leads to
        self._missed: set[tuple[str, str]] = set()  # tries that were not there on arrival, and are worth no second trip
        self._has_just_jumped = False  # a jump teaches the map nothing, so a second could repeat it for ever
        self._jitter: dict[str, float] = {}
        self._advised: dict[str, Mapping[str, float]] = {}
        self._tapped: list[str] = []
        self._valuations = self._wordings = 0
        self.has_tried_everything_once = self._is_surveying = False
        env.context.prior_model.begin_search()

    def choose(self) -> MacroAction | Choice:
        env = self._env
        moves = env.action_space.moves(env.screen)
        if not (self._steps and self._steps[0].move and self._steps[0].move.key in moves):
            if self._steps and isinstance(self._steps[0], Try):
                self._missed.add((self._aim, self._steps[0].move.key))
            plan = self._known_way() or self._plan()
            if plan is None:
                return Choice.NOTHING_LEFT
            self._adopt(plan)
            if self._take_a_short_cut(plan.route):
                return Choice.MOVED
            if plan.route.restarts:
                self._after_restart = self._steps
                return Choice.RESTART
        self._step, self._wordings = self._steps.popleft(), len(env.context.app_model.wordings)
        assert self._step.move
        return moves[self._step.move.key]

    def observe(self, before: ProductState, move: MacroAction) -> None:
        env, step = self._env, self._step
        self._has_just_jumped = False
        self._tries.observe(before, move, was_chosen=isinstance(step, Try))
        if self._is_surveying:
            self._survey.note_move(before, move, env.here)
        self._values.moved_from(before.place)
        if move.tapped:
            self._tapped.append(move.key)
        is_new = len(env.context.app_model.wordings) > self._wordings
        self.has_tried_everything_once &= not is_new or env.refined.state == before.place[0]
        if isinstance(step, Try):
            if self._survey.note_try(step.rank):
                self._values.forget()
            has_advanced = env.automaton.remaining < before.automaton.remaining
            env.context.prior_model.learn(step.features, is_new or has_advanced, has_advanced)
        elif isinstance(step, Route):
            here, expected, following = env.here, step.at, self._steps[0].move if self._steps else None
            is_stuck = following is not None and following.key not in env.action_space.moves(here.screen)
            if is_stuck or (here.place, here.automaton.stage) != (expected.place, expected.automaton.stage):
                if self._steps or expected.automaton.accepting:
                    self._routes.mispredictions[before.place, move.key, expected.place] += 1
                self._steps.clear()

    def has_looked_around(self, screen: Screen, further: int = 0) -> bool:
        return self._survey.is_done_around(screen, further)

    def restarted(self) -> None:
        self._steps, self._after_restart = self._after_restart, deque()
        self._tries.restarted()

    def _known_way(self) -> Plan | None:
        """At first, take the way to the goal if the map has one. On a large map, the values might settle for a try."""
        if self._step or self._is_surveying:
            return None
        route = Routes(self._env, guesses=False).to(Route(self._env.here), lambda at: at.automaton.accepting)
        return Plan(0.0, route, None) if route and route.before else None

    def _plan(self) -> Plan | None:
        env, here = self._env, self._env.here
        self._is_surveying = True
        self._consult(here)
        if len(env.valuations) != self._valuations:  # the automaton has moves that no value has allowed for
            self._valuations = len(env.valuations)
            self._values.forget()
        starts = [(Route(here), env.data)]
        if self._can_restart and env.taken:
            starts.append((Route(env.origin, env.restart_cost, restarts=True), env.start_data))
        self._survey.note_state(env.origin, 0)
        self._survey.note_state(here, self._survey.depth(here))
        while True:
            if self._survey.update():
                self._values.forget()
            if (plan := self._values.best_plan(starts)) or not self._survey.give_up_the_frontier():
                break
        at_hand = self._best_try(here, env.data)
        if plan and at_hand:
            # A try here spares coming back for it. On a phone that may take a restart, which the screen's tries share.
            spared = (
                RETURN_TO_A_PAGE
                if here.screen.capabilities.has_addresses
                else env.restart_cost / max(at_hand.out_of, 1)
            )
            if at_hand.worth + spared > plan.value:
                return Plan(at_hand.worth, Route(here), at_hand)
        if plan and plan.last and plan.route.restarts and (way_out := self._way_out(here)):
            return Plan(plan.value, Route(here), way_out)
        return plan

    def _best_try(self, at: ProductState, data: Data) -> Try | None:
        context, advice, best = self._env.context, self._advised.get(at.place[0], {}), None
        survey = self._survey
        progress = (
            LOST if at.automaton.dead else PROGRESS * (self._env.start_automaton.remaining - at.automaton.remaining)
        )
        tries = list(self._tries.on(at, data))
        first_tries = sum(Cue.AGAIN not in features for _, features, _ in tries)
        for move, features, delay in tries:
            rank = survey.frontier if delay is None else survey.depth(at, move) + delay
            if not survey.admits(rank):
                continue
            if (at.place[0], move.key) in self._missed and at.screen is not self._env.screen:
                continue
            if move.key not in self._jitter:
                self._jitter[move.key] = JITTER * int(digest(self._salt, move.key)[:4], 16) / 0xFFFF
            chance = 1.0 if move.wanted and Cue.AGAIN not in features else context.prior_model.of(features)
            worth = progress + LIKELIER * math.log(chance * advice.get(move.key, 1.0)) - context.costs.of(move)
            if at.screen.capabilities.has_addresses:
                worth -= DEEPER * max(rank - survey.frontier, 0)
            is_a_repeat = Cue.AGAIN in features or (move.afresh and move.label in context.app_model.labels)
            if not is_a_repeat and not UNFINISHED.isdisjoint(features):
                worth += FINISHING
            if best is None or worth + self._jitter[move.key] > best.worth:
                best = Try(worth + self._jitter[move.key], move, features, first_tries, rank)
        return best

    def _least_rank(self, at: ProductState) -> float:
        """Return the least rank of the first tries at a state."""
        ranks = (
            self._survey.depth(at, move) + (delay or 0)
            for move, features, delay in self._tries.on(at, self._env.data)
            if Cue.FIRST_TRY in features and not move.turns_back and (at.place[0], move.key) not in self._missed
        )
        return min(ranks, default=math.inf)

    def _way_out(self, here: ProductState) -> Try | None:
        """Find an untried Back or Cancel, if it works often enough on this app to be cheaper than a restart."""
        app_model, cost = self._env.context.app_model, self._env.restart_cost
        moves = self._env.action_space.moves(here.screen).values() if not here.automaton.dead else ()
        for move in sorted(moves, key=lambda move: not move.tapped):
            is_spent = here.screen.capabilities.has_addresses and self._env.taken[-1:] == [
                BACK
            ]  # a browser's history has no end of pages
            if move.turns_back and not is_spent and move.key not in app_model.tried.get(here.place[0], {}):
                record = app_model.labels.get(move.label)
                if (cost - 1) * ((record.left + 1) / (record.tries + 1) if record else 1) > 1:
                    return Try(0.0, move, ())
        return None

    def _adopt(self, plan: Plan) -> None:
        route, last = plan.route, plan.last
        self._steps, self._aim = deque(route.steps()), route.at.place[0]
        if last and self._tries.may_need_repeating(route.at, last.move):
            self._steps += [Route(route.at, move=last.move)] * MAX_REPEATS
        elif last:
            self._steps.append(last)
            self.has_tried_everything_once |= (
                Cue.AGAIN in last.features and self._env.context.prior_model.of(last.features) < DOUBT
            )
        if _log.isEnabledFor(logging.INFO):
            travel = f"{'a restart and ' if route.restarts else ''}{len(route.steps())} known moves"
            prior_model = self._env.context.prior_model
            if last is None:
                _log.info("the map predicts the goal after %s", travel)
            elif last.features:
                action, reasons = last.move.actions[-1], ", ".join(prior_model.reasons(last.features))
                # A password is not known to be one until it has been typed.
                text = describe(replace(action, value="…") if action.verb in (Verb.TYPE, Verb.SET) else action)
                _log.info(
                    "value %.1f: %s, then %s, with odds %.3f (%s)",
                    plan.value,
                    travel,
                    text,
                    prior_model.of(last.features),
                    reasons,
                )
            else:
                _log.info("trying a way out, which may save a restart")

    def _take_a_short_cut(self, route: Route) -> bool:
        """Open the address of a page on the route, if that saves a restart or a move."""
        env, skipped = self._env, []
        if not env.may_jump or self._has_just_jumped or (route.restarts and not env.is_as_at_the_start):
            return False
        for step in route.steps():
            if (
                not step.move
                or step.move.changes_data
                or step.move.key in env.context.app_model.writers
                or step.at.automaton is not env.automaton
            ):
                break
            skipped.append(step)
        while skipped and not (skipped[-1].move and skipped[-1].move.address and "://" in skipped[-1].at.screen.url):
            skipped.pop()
        if len(skipped) <= env.context.costs.of_load and not route.restarts:
            return False
        self._has_just_jumped = True
        for _ in skipped:
            self._steps.popleft()
        if not env.jump(
            skipped[-1].at if skipped else env.origin, skipped[-1].actions() if skipped else (), route.restarts
        ):
            self._steps.clear()
        return True

    def _consult(self, at: ProductState) -> None:
        state, tried = at.place[0], self._env.context.app_model.tried.get(at.place[0], {})
        if self._advice and state not in self._advised:
            untried = [move for move in self._env.action_space.moves(at.screen).values() if move.key not in tried]
            self._advised[state] = (
                self._advice(at.screen, untried, at.automaton.words, self._tapped[-8:]) if untried[1:] else {}
            )
