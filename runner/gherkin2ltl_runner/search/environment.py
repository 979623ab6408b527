"""One walk across a gap: takes actions, follows the formula, and teaches the map."""

import contextlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language import atoms
from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.logic.monitor import Monitor
from gherkin2ltl.logic.relaxation import relax
from gherkin2ltl_runner.gui.banners import Banners, is_dismissal
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import WAIT, Session
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.oracle.oracle import Judgement, judge
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search.actions import ActionSpace, MacroAction
from gherkin2ltl_runner.search.forms.filler import Filler
from gherkin2ltl_runner.search.model.app_model import AppModel, Effect, Evidence, Place, RefinedState, Transition
from gherkin2ltl_runner.search.model.execution_tree import ExecutionTree, TreeNode
from gherkin2ltl_runner.search.objective import AutomatonState, Objective, Valuation
from gherkin2ltl_runner.search.policy.priors import closes_an_interruption
from gherkin2ltl_runner.search.safety import SafetyPolicy

MAX_STREAK = 5
_JUST_AFTER = 0.001  # seconds, so that a wait surely ends past its bound
BRIEF_TIMEOUT = 1.0  # seconds, for a candidate way on a screen that gives no sign of changing
MAX_SETTINGS = 12  # remembered as circumstances


class OutOfBudget(Gherkin2LtlError):
    pass


@dataclass
class SearchContext:
    """What all searches of one worker share."""

    session: Session
    filler: Filler
    safety: SafetyPolicy
    banners: Banners = field(default_factory=Banners)
    app_model: AppModel = field(default_factory=AppModel)
    tree: ExecutionTree = field(default_factory=ExecutionTree)
    action_limit: float = float("inf")  # on the session's count
    on_crash: Callable[[], None] = lambda: None
    recall: Callable[[], None] = lambda: None  # loads the stored map, once a search needs it

    def forget(self) -> None:
        self.app_model = AppModel()
        self.tree.forget()


class ProductState(NamedTuple):
    place: Place
    screen: Screen
    automaton: AutomatonState


class Environment:
    def __init__(
        self,
        context: SearchContext,
        objective: Objective,
        is_searching: bool = True,
        only_navigates: bool = False,
        closes_popups: bool = True,
    ) -> None:
        """Only a search spends the budget of actions."""
        self._is_searching, self._closes_popups = is_searching, closes_popups
        self.after_each_action: Callable[[], None] = lambda: None
        self.context, self.objective, self._session = context, objective, context.session
        goal_words = " ".join(map(objective.words_of, objective.atoms))
        self.action_space = ActionSpace(context.safety, context.filler, objective.wanted, goal_words, only_navigates)
        self.subgoals_reached = 0
        self.valuations: set[Valuation] = set()
        self.begin()

    def begin(self) -> None:
        """The gap starts where the session is."""
        assert self.context.tree.here
        self.taken: list[Action] = []
        self.start: Position = self._session.here
        self.start_node: TreeNode = self.context.tree.here
        self.automaton = self.objective.start
        self.closed: list[Action] = []  # what dealt with pop-ups that a known way does not mention
        self._judgement: Judgement | None = None
        self._subgoals = [Monitor(relax(formula)) for formula in self.objective.subgoals]
        self.settings: dict[str, str] = {}
        self._last_move, self._streak, self._came_from = "", 0, ""
        self._advance(self.start)
        self.refined = self.start_refined = self._refine(self.start.screen)
        self.start_automaton = self.automaton

    @property
    def screen(self) -> Screen:
        return self._session.screen

    @property
    def here(self) -> ProductState:
        return ProductState(self.context.app_model.place(self.refined), self.screen, self.automaton)

    @property
    def origin(self) -> ProductState:
        return ProductState(self.context.app_model.place(self.start_refined), self.start.screen, self.start_automaton)

    @property
    def arrived(self) -> bool:
        return self.automaton.accepting and ((judgement := self.judgement()) is None or judgement.holds is True)

    def judgement(self) -> Judgement | None:
        """Of the walk so far, if the objective needs the oracle."""
        objective, trace = self.objective, self._session.trace
        if self._judgement is None and objective.judged:
            start = len(trace) - len(self.taken) - 1
            self._judgement = judge(objective.judged, trace, start, objective.sampling, offered=objective.offered)
        return self._judgement

    def make(self, move: MacroAction, eager: bool = True) -> None:
        """With `eager`, stop as soon as the goal is reached, even within the move."""
        before, source = self.screen, self.refined
        for count, action in enumerate(move.actions, 1):
            try:
                submitted = self.screen
                self.take(action)
            except NotDone:
                break
            if eager and self.arrived and count < len(move.actions):
                return
        else:
            if move.actions[-1].verb in (Verb.TAP, Verb.KEY) and len(move.actions) > 1:
                self.context.filler.learn(submitted, self.screen)
        self._close_any_popup()
        self._teach(source, before, move)

    def is_popup(self, screen: Screen) -> bool:
        """One that comes at random times: the same move has been seen with it and without."""
        state = self.action_space.state(screen).key
        return self.context.app_model.comes_by_chance(state) and self._closer(screen) is not None

    def _close_any_popup(self) -> None:
        if not self.arrived and self.is_popup(self.screen) and (closer := self._closer(self.screen)):
            with contextlib.suppress(NotDone):
                self.take(closer.actions[0])
                self.closed += closer.actions

    @property
    def way(self) -> tuple[Action, ...]:
        """What was taken, without what only dealt with pop-ups: any run closes those as they come."""
        positions = self._session.trace[len(self._session.trace) - len(self.taken) :]
        own = [p for p in positions if not is_dismissal(p) and not (p.previous and self.is_popup(p.previous))]
        return tuple(position.action for position in own if position.action)

    def _teach(self, source: RefinedState, before: Screen, move: MacroAction) -> None:
        state = self.action_space.state(self.screen)
        stayed = state.key == source.state
        self._streak = min(self._streak + 1 if move.key == self._last_move else 1, MAX_STREAK) if stayed else 0
        self._last_move, self._came_from = move.key, self._came_from if stayed else source.state
        changed = self.screen.content != before.content
        if changed and not move.on_data:
            self._note_settings(before, move.actions[0])
        self.refined = self._refine(self.screen)
        step = Transition(source, move.key, move.label, move.kind, self.refined, _effect(move, stayed))
        self.context.app_model.record(step, Evidence(self.screen, state.controls, changed))

    def _note_settings(self, before: Screen, action: Action) -> None:
        """The switches and choices that are no longer as they were at the start."""
        was = {widget.name: widget.checked for widget in before.widgets if widget.role == "checkbox"}
        changes = {
            w.name: "flipped"
            for w in self.screen.widgets
            if w.role == "checkbox" and was.get(w.name) == (not w.checked)
        }
        if action.target and (action.verb == Verb.SELECT or (action.verb == Verb.CHECK and not changes)):
            changes[action.target.name or ""] = action.value or "chosen"
        for name, value in changes.items():
            if self.settings.pop(f"setting {name}", None) != "flipped" and len(self.settings) < MAX_SETTINGS:
                self.settings[f"setting {name}"] = value

    def _refine(self, screen: Screen) -> RefinedState:
        state = self.action_space.state(screen)
        filled = "".join(str(int(bool(widget.value))) for widget in screen.widgets if widget.role == "field")
        # In the order in which they are tried as explanations: a number sorts before "setting …", and "~" after.
        features = {"1 wording": state.wording, "2 filled": filled, **self.settings}
        features |= {"~1 came from": self._came_from, "~2 streak": str(self._streak or "")}
        mode = state.wording if any(widget.role == "surface" for widget in screen.widgets) else ""
        return RefinedState(state.key, tuple(sorted(item for item in features.items() if item[1])), mode)

    def take(self, action: Action, timeout: float | None = None) -> None:
        if self._is_searching and self._session.actions >= self.context.action_limit:
            raise OutOfBudget
        if action == WAIT:
            until = self._session.clock.now() + (self._session.timeout if timeout is None else timeout)
            bound = judgement.next_time_bound if (judgement := self.judgement()) else inf
            position = self._session.wait(until if bound == inf else bound + _JUST_AFTER, self._watched)
            position.waited_out = self._session.clock.now() - position.cause.readings[-1].end >= self._session.timeout
        else:
            position = self._session.act(
                action, added=True, concrete=self.context.filler.concrete(self._session, action)
            )
        self.taken.append(action)
        self._advance(position)
        if position.screen.presence == Presence.CRASHED:
            self.context.on_crash()
        self.after_each_action()

    def relocate(self) -> None:
        """After an action that the map is not taught."""
        self.refined = self._refine(self.screen)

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
        self.automaton = self.automaton.after(valuation)
        self._judgement = None
        for monitor in self._subgoals:
            monitor.step(valuation)
        self.subgoals_reached = max(self.subgoals_reached, sum(monitor.finish() for monitor in self._subgoals))

    def follow(self, way: Sequence[Action], patient: bool, eager: bool = True) -> bool:
        """Take a known way from the start of the gap. With `eager`, whether it reaches the goal; else whether it runs."""
        for action in way:
            if eager and self.arrived:
                return True
            self._close_any_popup()
            wanted = resolved(action, self._session.here.remembered)
            is_optional = closes_an_interruption(action.target.name or "") if action.target else False
            if (is_optional or self.context.banners.is_closer(action)) and not is_offered(self.screen, wanted):
                continue  # it has not come up this time
            if not self._await(lambda wanted=wanted: is_offered(self.screen, wanted), patient):  # type: ignore[misc]
                return False
            if not self.action_space.permits(self.screen, action) or not self._take_known(action):
                return False
        return not eager or self._await(lambda: self.arrived, patient)

    def _take_known(self, action: Action) -> bool:
        source, before = self.refined, self.screen
        try:
            self.take(action)
        except NotDone:
            return self._dismiss_banner() and self._take_known(action)
        # Working out a screen's moves is not worth it when a stored witness is all that runs.
        moves = self.action_space.known_moves(before)
        if move := next((move for move in moves if move.actions == (action,)), None):
            self._teach(source, before, move)
        else:
            self.relocate()
        return True

    def _await(self, ready: Callable[[], bool], patient: bool) -> bool:
        clock, began = self._session.clock, self._session.clock.now()
        for _ in range(MAX_STREAK):
            if ready() or self.automaton.dead or self.screen.presence == Presence.CRASHED:
                break
            if self._dismiss_banner() or self._survey_if_undecided():
                continue
            if closer := self._closer(self.screen):
                self.make(closer)
                self.closed += closer.actions
                continue
            timeout = {Motion.STILL: 0.0, Motion.UNKNOWN: BRIEF_TIMEOUT}.get(self.screen.motion, self._session.timeout)
            left = began + (self._session.timeout if patient else timeout) - clock.now()
            if left <= 0 and not (self.objective.judged and self.automaton.accepting):
                break
            self.take(WAIT, max(left, 0))
        return ready()

    def _dismiss_banner(self) -> bool:
        if not self.context.banners.dismiss(self._session):
            return False
        here = self._session.here
        assert here.action
        self.taken.append(here.action)
        self._advance(here)
        self.relocate()
        return True

    def _survey_if_undecided(self) -> bool:
        """An absence on a long screen is unknown until all of it has been read."""
        judgement = self.judgement() if self.automaton.accepting else None
        if judgement is None or judgement.holds is not None or not self.screen.partial or self._session.here.survey:
            return False
        self._session.survey()
        self._judgement = None
        return True

    def _closer(self, screen: Screen) -> MacroAction | None:
        if not self._closes_popups or not any(closes_an_interruption(w.name) for w in screen.widgets if w.verbs):
            return None
        moves = self.action_space.moves(screen).values()
        is_small = len(moves) <= 4 or any(widget.role == "dialog" for widget in screen.widgets)
        return next((move for move in moves if is_small and closes_an_interruption(move.tapped)), None)


def _effect(move: MacroAction, stayed: bool) -> Effect:
    last = move.actions[-1].verb
    if move.changes_data:
        return Effect.SUBMITS if len(move.actions) > 1 else Effect.NONE if last == Verb.TYPE else Effect.SETS
    return Effect.COUNTS if stayed and last == Verb.TAP else Effect.NONE
