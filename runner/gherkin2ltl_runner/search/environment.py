"""One walk across a gap: takes actions, follows the formula, and teaches the map."""

import contextlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language import atoms
from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.logic.monitor import Monitor
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import WAIT, Session
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.actions import ActionSpace, MacroAction
from gherkin2ltl_runner.search.forms.filler import Filler
from gherkin2ltl_runner.search.model.app_model import AppModel, Effect, Evidence, Place, RefinedState, Transition
from gherkin2ltl_runner.search.model.execution_tree import ExecutionTree, TreeNode
from gherkin2ltl_runner.search.objective import AutomatonState, Objective, Valuation
from gherkin2ltl_runner.search.policy.priors import closes_an_interruption
from gherkin2ltl_runner.search.safety import SafetyPolicy
from gherkin2ltl_runner.search.timekeeper import Timekeeper

MAX_STREAK = 5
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
        self, context: SearchContext, objective: Objective, is_searching: bool = True, only_navigates: bool = False
    ) -> None:
        """Only a search spends the budget of actions."""
        self._is_searching = is_searching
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
        self.timekeeper = Timekeeper(self.objective) if self.objective.is_timed else None
        self._subgoals = [Monitor(formula) for formula in self.objective.subgoals]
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
        return self.timekeeper.holds_late if self.timekeeper else self.automaton.accepting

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

    @property
    def way(self) -> tuple[Action, ...]:
        """What was taken, without what only dealt with pop-ups: any run closes those as they come."""
        positions = self._session.trace[len(self._session.trace) - len(self.taken) :]
        return tuple(p.action for p in positions if p.action and not (p.previous and self.is_popup(p.previous)))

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
            position = self._session.wait(
                self.timekeeper.wait_until(until) if self.timekeeper else until, self._watched
            )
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
        counts_waits = atoms.WAIT in self.objective.atoms
        return valuation if counts_waits else (valuation, self.action_space.state(screen).key)

    def _advance(self, position: Position) -> None:
        valuation = self.objective.valuation(position)
        self.valuations.add(valuation)
        self.automaton = self.automaton.after(valuation)
        if self.timekeeper:
            self.timekeeper.step(position, valuation)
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
            if (
                action.target
                and closes_an_interruption(action.target.name or "")
                and not is_offered(self.screen, wanted)
            ):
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
            return False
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
            if closer := self._closer(self.screen):
                self.make(closer)
                continue
            timeout = {Motion.STILL: 0.0, Motion.UNKNOWN: BRIEF_TIMEOUT}.get(self.screen.motion, self._session.timeout)
            left = began + (self._session.timeout if patient else timeout) - clock.now()
            if left <= 0 and not (self.timekeeper and self.automaton.accepting):
                break
            self.take(WAIT, max(left, 0))
        return ready()

    def _closer(self, screen: Screen) -> MacroAction | None:
        if not any(closes_an_interruption(widget.name) for widget in screen.widgets if widget.verbs):
            return None
        moves = self.action_space.moves(screen).values()
        is_small = len(moves) <= 4 or any(widget.role == "dialog" for widget in screen.widgets)
        return next((move for move in moves if is_small and closes_an_interruption(move.tapped)), None)


def _effect(move: MacroAction, stayed: bool) -> Effect:
    last = move.actions[-1].verb
    if move.changes_data:
        return Effect.SUBMITS if len(move.actions) > 1 else Effect.NONE if last == Verb.TYPE else Effect.SETS
    return Effect.COUNTS if stayed and last == Verb.TAP else Effect.NONE
