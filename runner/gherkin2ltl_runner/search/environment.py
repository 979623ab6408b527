"""Walks across a gap: takes actions, follows the formula, and teaches the map."""

import contextlib
import logging
from collections.abc import Callable, Hashable
from math import inf

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import OFFERED
from gherkin2ltl.logic.monitor import Monitor
from gherkin2ltl.logic.relaxation import relax
from gherkin2ltl_runner.gui.actions.overlays import is_dismissal
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.oracle.oracle import Judgement, judge
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search import editions
from gherkin2ltl_runner.search.actions import ActionSpace
from gherkin2ltl_runner.search.context import OutOfBudget, SearchContext
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.addresses import address_of, without_anchor
from gherkin2ltl_runner.search.model.app_model import Data, Evidence, RefinedState, Transition
from gherkin2ltl_runner.search.model.execution_tree import TreeNode
from gherkin2ltl_runner.search.model.refinement import History, data_written, effect_of
from gherkin2ltl_runner.search.numeric.summaries import EffectLog
from gherkin2ltl_runner.search.objective import Objective, Valuation
from gherkin2ltl_runner.search.popups import Popups
from gherkin2ltl_runner.search.product_state import ProductState
from gherkin2ltl_runner.search.safety import only_shows_more
from gherkin2ltl_runner.search.traits import has_layer

_log = logging.getLogger(__name__)

_JUST_AFTER = 0.001  # seconds, so that a wait surely ends past its bound


class Environment:
    def __init__(
        self,
        context: SearchContext,
        objective: Objective,
        is_searching: bool = True,
        only_navigates: bool = False,
        is_frozen: bool = False,
        after_each_action: Callable[[], None] = lambda: None,
    ) -> None:
        """Begin a walk where the session is. It spends the budget of actions only if it `is_searching`."""
        self.is_searching, self._after_each_action = is_searching, after_each_action
        self.context, self.objective, self._session = context, objective, context.session
        goal_words = " ".join(map(objective.words_of, objective.atoms))
        safety = context.safety.for_a_witness() if is_frozen else context.safety
        self.action_space = ActionSpace(safety, context.filler, objective.wanted, goal_words, objective.targets)
        self.popups = Popups(context, self.action_space, is_frozen)
        self._only_navigates = only_navigates
        self.confine(None)
        self.subgoals_reached = 0
        self.valuations: set[Valuation] = set()
        self.effects = EffectLog(objective.conditions)
        self.may_jump = False  # to an address. The way is then run again, by real actions
        self.required: set[frozenset[Action]] = set()  # for each form that was filled in
        self.seen: dict[str, Screen] = {}  # by abstract state
        self.furthest, self._progress = self.screen, (-inf, 0)  # by the formula, then by the pages of a flow
        self.obstacle: tuple[int, Screen] | None = None  # when the target was first seen unable to take its action
        self.near_name: tuple[Screen, str] | None = None  # where the block fits but for a slip in its first name
        self.begin()
        if self.screen.capabilities.has_addresses and (launch := self._session.trace[0]).readings:
            context.costs.note_load(launch.readings[-1].end - launch.sent)

    def confine(self, is_near: Callable[[MacroAction], bool] | None) -> None:
        """Offer only the moves that pass this test. With None, offer all that the search may make."""
        self._is_near = is_near
        self.action_space.allow_only(
            lambda move: (
                not (self._only_navigates and move.changes_data)
                and not (self.context.switches.get(move.key) and not self._is_named(move))
                and (is_near is None or is_near(move))
            )
        )

    def _is_named(self, move: MacroAction) -> bool:
        return as_name(move.tapped) in self.context.safety.named

    def begin(self) -> None:
        """Start the gap where the session is."""
        assert self.context.tree.here
        self.taken: list[Action] = []
        self.made: list[tuple[ProductState, MacroAction]] = []  # each with the state that it was made in
        self.start: Position = self._session.here
        self.start_node: TreeNode = self.context.tree.here
        self.automaton = self.objective.start
        self.is_spoilt = False  # a write was blocked, so the screen may show what the server does not have
        self.must_restart = False
        self.closed: list[Action] = []  # what dealt with pop-ups that a known way does not mention
        self._judgement: Judgement | None = None
        self._subgoals = [Monitor(relax(formula)) for formula in self.objective.subgoals]
        # By place in `taken`: the route that each stands for, and whether that is from the start.
        self.jumps: dict[int, tuple[tuple[Action, ...], bool]] = {}
        self._history = History(self._session.trace)
        self.start_data = self.data
        for count, position in enumerate(self._session.trace, 1):
            self._note_offered(position.screen, data_written(self._session.trace[:count]))
        self._advance(self.start)
        self.relocate()
        self.start_refined = self.refined
        self.start_automaton = self.automaton

    @property
    def screen(self) -> Screen:
        return self._session.screen

    @property
    def data(self) -> Data:
        return self._history.data

    @property
    def settings(self) -> dict[str, str]:
        return self._history.settings

    @property
    def is_as_at_the_start(self) -> bool:
        return not self._history.has_changed_data and self.automaton is self.start_automaton

    @property
    def restart_cost(self) -> int:
        """Return what it takes to run the steps before the gap again, or to open an address if that will do."""
        if self.may_jump and self.is_as_at_the_start:
            return self.context.costs.of_load
        return self.context.costs.of_reset + len(self._session.trace) - len(self.taken) - 1

    @property
    def here(self) -> ProductState:
        return ProductState(self.context.app_model.place(self.refined), self.screen, self.automaton)

    @property
    def origin(self) -> ProductState:
        return ProductState(self.context.app_model.place(self.start_refined), self.start.screen, self.start_automaton)

    @property
    def arrived(self) -> bool:
        if not self.automaton.accepting:
            return False
        return (judgement := self.judgement()) is None or (judgement.holds is True and not judgement.is_watching)

    def judgement(self) -> Judgement | None:
        """Judge the walk so far, if the objective needs the oracle."""
        objective, trace = self.objective, self._session.trace
        if self._judgement is None and objective.judged:
            start = len(trace) - len(self.taken) - 1
            self._judgement = judge(objective.judged, trace, start, objective.sampling, offered=objective.offered)
        return self._judgement

    def make(self, move: MacroAction, eager: bool = True) -> None:
        """Make a move. With `eager`, stop as soon as the goal is reached, even within it."""
        before, source, data, began = self.screen, self.refined, self.data, self._session.clock.now()
        self.required.add(move.required)
        self.made.append((self.here, move))
        for count, action in enumerate(move.actions, 1):
            try:
                submitted = self.screen
                self.take(action)
            except NotActionable:
                break
            if self.is_spoilt:
                self._teach_as_blocked(source, before, move)
                return
            if eager and self.arrived and count < len(move.actions):
                return
        else:
            if move.actions[-1].verb in (Verb.TAP, Verb.KEY) and len(move.actions) > 1:
                self.context.filler.learn(submitted, self.screen)
        self.context.costs.note(move.label, self._session.clock.now() - began)
        position = self._session.here.cause
        is_unchecked = self.is_searching and move.key not in self.context.switches and not self._is_named(move)
        if is_unchecked and editions.is_named_as_a_switch(move, position):
            self._rule_out_switch(move)
            return
        self.close_any_popup()
        self.teach(source, before, data, move)
        if is_unchecked and self.may_jump and editions.may_be_a_switch(move, position, self.start.cause):
            self._check_the_start(move, position)

    def _check_the_start(self, move: MacroAction, position: Position) -> None:
        """Open the gap's first page, to see whether the move has made it another app's."""
        self.context.switches[move.key] = False
        self._open(self.start.screen, (), from_the_start=False)
        if editions.has_changed_the_start(move, position, self.start.screen, self.screen):
            self._rule_out_switch(move)

    def _rule_out_switch(self, move: MacroAction) -> None:
        """Rule the move out for good, and end this walk, so that a restart undoes it."""
        _log.info("that changes the app's edition, language or role, so it is undone")
        self.context.switches[move.key] = True
        self.context.app_model.unsaved = {
            step: None for step in self.context.app_model.unsaved if step.move != move.key
        }
        self.confine(self._is_near)
        self.relocate()
        self.is_spoilt, self.automaton, self.must_restart = True, self.objective.lost, True

    def jump(self, to: ProductState, route: tuple[Action, ...], from_the_start: bool) -> bool:
        """Open a page's address in place of the route to it. Whether it is as the map says.

        If another page shows, there are no more jumps.
        """
        self._open(to.screen, route, from_the_start)
        is_as_expected = self.refined.state == to.place[0]
        self.may_jump = is_as_expected or (self.screen.url, self.screen.heading) == (to.screen.url, to.screen.heading)
        return is_as_expected

    def _open(self, page: Screen, route: tuple[Action, ...], from_the_start: bool) -> None:
        self.jumps[len(self.taken)], began = (route, from_the_start), self._session.clock.now()
        with contextlib.suppress(NotActionable):
            self.take(Action(Verb.OPEN, value=address_of(page.url)))
        self.context.costs.note_load(self._session.clock.now() - began)
        self.relocate()

    def close_any_popup(self) -> None:
        if not self.arrived and self.popups.is_popup(self.screen) and (closer := self.popups.closer(self.screen)):
            with contextlib.suppress(NotActionable):
                self.take(closer.actions[0])
                self.closed += closer.actions

    @property
    def way(self) -> tuple[Action, ...]:
        """Return the actions taken, less those that only closed pop-ups: any run closes those as they come."""
        way: list[Action] = []
        for index, position in enumerate(self._session.trace[len(self._session.trace) - len(self.taken) :]):
            if index in self.jumps:
                route, from_the_start = self.jumps[index]
                way = [*(() if from_the_start else way), *route]
            elif (
                position.action
                and not is_dismissal(position)
                and not (position.previous and self.popups.is_popup(position.previous))
            ):
                way.append(position.action)
        return tuple(way)

    def teach(self, source: RefinedState, before: Screen, data: Data, move: MacroAction) -> None:
        """Put the move that was just made on the map."""
        app_model, state = self.context.app_model, self.action_space.state(self.screen)
        stayed, changed = state.key == source.state, self.screen.content != before.content
        self._history.note_move(move, before, self.screen, "" if stayed else source.state)
        self.relocate()
        step = Transition(source, move.key, move.label, move.kind, self.refined, effect_of(move, stayed))
        app_model.record(step, Evidence(self.screen, state.controls, changed))
        if move.control:
            app_model.of_control[move.control] = step
        if not stayed and has_layer(self.screen) and not has_layer(before) and self.screen.url == before.url:
            app_model.beneath[state.key] = source, Evidence(before, self.action_space.state(before).controls, True)
        app_model.data_under[move.address or (source.state, move.key)].add(data)
        if self._history.written_at(self._session.here):
            app_model.writers.add(move.key)

    def _teach_as_blocked(self, source: RefinedState, before: Screen, move: MacroAction) -> None:
        """Note that the move leads nowhere, for this run only. One whose request has turned out to read is tried again."""
        self.relocate()
        if any(request.is_write for request in self._session.here.blocked):
            app_model = self.context.app_model
            step = Transition(source, move.key, move.label, move.kind, source)
            app_model.record(step, Evidence(before, self.action_space.state(before).controls, False))
            app_model.unsaved.pop(step, None)

    def _note_blocked(self, position: Position) -> None:
        writes = [str(request) for request in position.blocked if request.is_write]
        if position.blocked and not (writes and only_shows_more(position.cause)):
            self.is_spoilt, self.automaton = True, self.objective.lost
        self.context.blocked |= dict.fromkeys(writes, position.cause)

    def _note_offered(self, screen: Screen, data: Data) -> None:
        app_model = self.context.app_model
        if not data or (screen.capabilities.has_addresses and without_anchor(screen.url) not in app_model.visited):
            app_model.visited.add(without_anchor(screen.url))
            app_model.first_offered.update(widget.name for widget in screen.widgets if widget.verbs)

    def take(self, action: Action, timeout: float | None = None, is_stored: bool = False) -> None:
        if self.is_searching and self.context.is_out_of_budget:
            raise OutOfBudget
        if action == WAIT:
            until = self._session.clock.now() + (self._session.timeout if timeout is None else timeout)
            bound = judgement.next_time_bound if (judgement := self.judgement()) else inf
            if bound != inf:  # only a walk that awaits nothing but the time may stop waiting at a near bound
                until = bound + _JUST_AFTER if self.automaton.accepting else max(until, bound + _JUST_AFTER)
            position = self._session.wait(until, self._watched)
            position.waited_out = self._session.clock.now() - position.cause.readings[-1].end >= self._session.timeout
        else:
            read_only = self.context.safety.blocks_writes(is_stored or action in self.objective.wanted)
            concrete = self.context.filler.concrete(self._session, action)
            with self._session.reading_only_settled(self.is_searching and not self.objective.may_be_met_in_passing):
                position = self._session.act(action, added=True, concrete=concrete, read_only=read_only)
        self.taken.append(action)
        self._history.note(position)
        self._note_offered(position.screen, self.data)
        self._note_blocked(position)
        self.effects.note(position, is_first=len(self.taken) == 1)
        self._advance(position)
        self._after_each_action()

    def relocate(self) -> None:
        self.refined = self._history.refine(self.screen, self.action_space.state(self.screen))
        self.context.app_model.users[self.refined.state] = self.refined.user

    def _watched(self, screen: Screen) -> Hashable:
        here = self._session.here
        valuation = self.objective.valuation(
            Position(screen, WAIT, here.screen, anchor=here.cause, remembered=here.remembered)
        )
        if self.objective.sampling == Sampling.CHANGES and self.automaton.accepting:
            return valuation, screen.content, screen.motion
        counts_waits = atoms.WAIT in self.objective.atoms
        return valuation if counts_waits else (valuation, self.action_space.state(screen).key)

    def _advance(self, position: Position) -> None:
        valuation = self.objective.valuation(position)
        self.valuations.add(valuation)
        is_due = (
            self.is_searching and not self.obstacle and self.objective.obstruction(position.screen, position.remembered)
        )
        if is_due and self.automaton.after(valuation | {OFFERED.name}).accepting:
            self.obstacle = self._session.actions, position.screen
        self.automaton = self.automaton.after(valuation)
        self._judgement = None
        progress = -self.automaton.remaining, sum(move.continues for _, move in self.made[-1:]) and len(self.data) + 1
        is_new = (
            self.is_searching
            and self.seen.setdefault(self.action_space.state(position.screen).key, position.screen) is position.screen
        )
        if is_new and not self.near_name and (name := self.objective.block.near_name(position.screen)):
            self.near_name = position.screen, name
        if (
            is_new
            and (progress > self._progress or (progress[1] and progress == self._progress))
            and position.screen.presence == AppState.IN_APP
        ):
            self.furthest, self._progress = position.screen, progress
        for monitor in self._subgoals:
            monitor.step(valuation)
        self.subgoals_reached = max(self.subgoals_reached, sum(monitor.finish() for monitor in self._subgoals))

    def dismiss_banner(self) -> bool:
        if not self.context.banners.dismiss(self._session):
            return False
        here = self._session.here
        assert here.action
        self.taken.append(here.action)
        self._advance(here)
        self.relocate()
        return True

    def survey_if_undecided(self) -> bool:
        """Read all of a long screen if an absence is unknown until then. Return whether it did."""
        judgement = self.judgement() if self.automaton.accepting else None
        if judgement is None or judgement.holds is not None or not self.screen.partial or self._session.here.survey:
            return False
        self._session.survey()
        self._judgement = None
        return True
