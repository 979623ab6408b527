"""One walk across a gap: takes actions, follows the formula, and teaches the map."""

import contextlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language import atoms
from gherkin2ltl.language.meaning import Action, Verb
from gherkin2ltl.logic.monitor import Monitor
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import is_offered
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import WAIT, Session
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.search.app_map import AppMap, Effect, Evidence, Place, Situation, Transition
from gherkin2ltl_runner.search.care import Care
from gherkin2ltl_runner.search.forms.filler import Filler
from gherkin2ltl_runner.search.hunches import closes_an_interruption
from gherkin2ltl_runner.search.moves import Move, Repertoire
from gherkin2ltl_runner.search.quest import Cursor, Quest, Valuation
from gherkin2ltl_runner.search.timekeeper import Timekeeper
from gherkin2ltl_runner.search.trials import Branch, Trials

MAX_STREAK = 5
BRIEF_PATIENCE = 1.0  # seconds, for a candidate way on a screen that gives no sign of changing
MAX_SETTINGS = 12  # remembered as circumstances


class OutOfBudget(Gherkin2LtlError):
    pass


@dataclass
class Kit:
    """What all searches of one worker share."""

    session: Session
    filler: Filler
    care: Care
    app_map: AppMap = field(default_factory=AppMap)
    trials: Trials = field(default_factory=Trials)
    action_limit: float = float("inf")  # on the session's count
    on_crash: Callable[[], None] = lambda: None
    recall: Callable[[], None] = lambda: None  # loads the stored map, once a search needs it

    def forget(self) -> None:
        self.app_map = AppMap()
        self.trials.forget()


class Whereabouts(NamedTuple):
    place: Place
    screen: Screen
    cursor: Cursor


class Walker:
    def __init__(self, kit: Kit, quest: Quest, is_searching: bool = True, only_navigates: bool = False) -> None:
        """Only a search spends the budget of actions."""
        self._is_searching = is_searching
        self.after_each_action: Callable[[], None] = lambda: None
        self.kit, self.quest, self._session = kit, quest, kit.session
        goal_words = " ".join(map(quest.words_of, quest.atoms))
        self.repertoire = Repertoire(kit.care, kit.filler, quest.wanted, goal_words, only_navigates)
        self.milestones_reached = 0
        self.valuations: set[Valuation] = set()
        self.begin()

    def begin(self) -> None:
        """The gap starts where the session is."""
        assert self.kit.trials.here
        self.taken: list[Action] = []
        self.start: Position = self._session.here
        self.start_branch: Branch = self.kit.trials.here
        self.cursor = self.quest.start
        self.timekeeper = Timekeeper(self.quest) if self.quest.is_timed else None
        self._milestones = [Monitor(formula) for formula in self.quest.milestones]
        self.settings: dict[str, str] = {}
        self._last_move, self._streak, self._came_from = "", 0, ""
        self._advance(self.start)
        self.situation = self.start_situation = self._situation(self.start.screen)
        self.start_cursor = self.cursor

    @property
    def screen(self) -> Screen:
        return self._session.screen

    @property
    def here(self) -> Whereabouts:
        return Whereabouts(self.kit.app_map.place(self.situation), self.screen, self.cursor)

    @property
    def origin(self) -> Whereabouts:
        return Whereabouts(self.kit.app_map.place(self.start_situation), self.start.screen, self.start_cursor)

    @property
    def arrived(self) -> bool:
        return self.timekeeper.holds_late if self.timekeeper else self.cursor.accepting

    def make(self, move: Move, eager: bool = True) -> None:
        """With `eager`, stop as soon as the goal is reached, even within the move."""
        before, source = self.screen, self.situation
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
                self.kit.filler.learn(submitted, self.screen)
        self._close_any_popup()
        self._teach(source, before, move)

    def is_popup(self, screen: Screen) -> bool:
        """One that comes at random times: the same move has been seen with it and without."""
        look = self.repertoire.look(screen).key
        return self.kit.app_map.comes_by_chance(look) and self._closer(screen) is not None

    def _close_any_popup(self) -> None:
        if not self.arrived and self.is_popup(self.screen) and (closer := self._closer(self.screen)):
            with contextlib.suppress(NotDone):
                self.take(closer.actions[0])

    @property
    def way(self) -> tuple[Action, ...]:
        """What was taken, without what only dealt with pop-ups: any run closes those as they come."""
        positions = self._session.trace[len(self._session.trace) - len(self.taken) :]
        return tuple(p.action for p in positions if p.action and not (p.previous and self.is_popup(p.previous)))

    def _teach(self, source: Situation, before: Screen, move: Move) -> None:
        look = self.repertoire.look(self.screen)
        stayed = look.key == source.look
        self._streak = min(self._streak + 1 if move.key == self._last_move else 1, MAX_STREAK) if stayed else 0
        self._last_move, self._came_from = move.key, self._came_from if stayed else source.look
        changed = self.screen.content != before.content
        if changed and not move.on_data:
            self._note_settings(before, move.actions[0])
        self.situation = self._situation(self.screen)
        step = Transition(source, move.key, move.label, move.kind, self.situation, _effect(move, stayed))
        self.kit.app_map.record(step, Evidence(self.screen, look.controls, changed))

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

    def _situation(self, screen: Screen) -> Situation:
        look = self.repertoire.look(screen)
        filled = "".join(str(int(bool(widget.value))) for widget in screen.widgets if widget.role == "field")
        # In the order in which they are tried as explanations: a number sorts before "setting …", and "~" after.
        circumstances = {"1 wording": look.wording, "2 filled": filled, **self.settings}
        circumstances |= {"~1 came from": self._came_from, "~2 streak": str(self._streak or "")}
        mode = look.wording if any(widget.role == "surface" for widget in screen.widgets) else ""
        return Situation(look.key, tuple(sorted(item for item in circumstances.items() if item[1])), mode)

    def take(self, action: Action, patience: float | None = None) -> None:
        if self._is_searching and self._session.actions >= self.kit.action_limit:
            raise OutOfBudget
        if action == WAIT:
            until = self._session.clock.now() + (self._session.patience if patience is None else patience)
            position = self._session.wait(
                self.timekeeper.wait_until(until) if self.timekeeper else until, self._watched
            )
        else:
            position = self._session.act(action, added=True, concrete=self.kit.filler.concrete(self._session, action))
        self.taken.append(action)
        self._advance(position)
        if position.screen.presence == Presence.CRASHED:
            self.kit.on_crash()
        self.after_each_action()

    def relocate(self) -> None:
        """After an action that the map is not taught."""
        self.situation = self._situation(self.screen)

    def _watched(self, screen: Screen) -> Hashable:
        here = self._session.here
        valuation = self.quest.valuation(
            Position(screen, WAIT, here.screen, anchor=here.cause, remembered=here.remembered)
        )
        counts_waits = atoms.WAIT in self.quest.atoms
        return valuation if counts_waits else (valuation, self.repertoire.look(screen).key)

    def _advance(self, position: Position) -> None:
        valuation = self.quest.valuation(position)
        self.valuations.add(valuation)
        self.cursor = self.cursor.after(valuation)
        if self.timekeeper:
            self.timekeeper.step(position, valuation)
        for monitor in self._milestones:
            monitor.step(valuation)
        self.milestones_reached = max(self.milestones_reached, sum(monitor.finish() for monitor in self._milestones))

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
            if not self.repertoire.permits(self.screen, action) or not self._take_known(action):
                return False
        return not eager or self._await(lambda: self.arrived, patient)

    def _take_known(self, action: Action) -> bool:
        source, before = self.situation, self.screen
        try:
            self.take(action)
        except NotDone:
            return False
        # Working out a screen's moves is not worth it when a stored witness is all that runs.
        moves = self.repertoire.known_moves(before)
        if move := next((move for move in moves if move.actions == (action,)), None):
            self._teach(source, before, move)
        else:
            self.relocate()
        return True

    def _await(self, ready: Callable[[], bool], patient: bool) -> bool:
        clock, began = self._session.clock, self._session.clock.now()
        for _ in range(MAX_STREAK):
            if ready() or self.cursor.dead or self.screen.presence == Presence.CRASHED:
                break
            if closer := self._closer(self.screen):
                self.make(closer)
                continue
            patience = {Motion.STILL: 0.0, Motion.UNKNOWN: BRIEF_PATIENCE}.get(
                self.screen.motion, self._session.patience
            )
            left = began + (self._session.patience if patient else patience) - clock.now()
            if left <= 0 and not (self.timekeeper and self.cursor.accepting):
                break
            self.take(WAIT, max(left, 0))
        return ready()

    def _closer(self, screen: Screen) -> Move | None:
        if not any(closes_an_interruption(widget.name) for widget in screen.widgets if widget.verbs):
            return None
        moves = self.repertoire.moves(screen).values()
        is_small = len(moves) <= 4 or any(widget.role == "dialog" for widget in screen.widgets)
        return next((move for move in moves if is_small and closes_an_interruption(move.tapped)), None)


def _effect(move: Move, stayed: bool) -> Effect:
    last = move.actions[-1].verb
    if move.changes_data:
        return Effect.SUBMITS if len(move.actions) > 1 else Effect.NONE if last == Verb.TYPE else Effect.SETS
    return Effect.COUNTS if stayed and last == Verb.TAP else Effect.NONE
