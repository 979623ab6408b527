"""Drives an app and writes down the trace: every action, reading and reset goes through here."""

import contextlib
import logging
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path

from gherkin2ltl.language.ir.assertions import OF_THE_SERVER
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import SENDS, Trait, Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.gui.actions.context import ActionContext
from gherkin2ltl_runner.gui.actions.perform import operate
from gherkin2ltl_runner.gui.actions.resolve import Missing, gesture_for, is_offered
from gherkin2ltl_runner.gui.backend.backend import Backend
from gherkin2ltl_runner.gui.driver import (
    Clock,
    Driver,
    Gesture,
    Incident,
    NoEffect,
    NotActionable,
    Purpose,
    Reading,
    ReadOptions,
    RecordsEffects,
)
from gherkin2ltl_runner.gui.model.effects import Effects
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget
from gherkin2ltl_runner.gui.scrolling.pager import FullScroll, seek
from gherkin2ltl_runner.gui.session.reset import run_reset_command
from gherkin2ltl_runner.gui.session.stability import AT_WORK, settle, settled_screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.secrets.redaction import Secrets, resolved

_log = logging.getLogger(__name__)

WAIT_POLL = 0.05
FRESH_FOR = 0.5  # seconds after which a screen is read again before a widget on it is touched

WAIT = Action(Verb.WAIT)
SCROLL = Action(Verb.SCROLL, value="down")


class Interrupted(BaseException):
    """Says that another thread has asked this session to stop."""


class Observer:
    """Hears of what a session does. A subclass overrides what it needs."""

    def after_reset_command(self) -> None:
        pass

    def after_action(self, position: Position) -> None:
        pass

    def stubs(self, position: Position) -> bool:
        """Hear of an action that is about to be taken, and return whether to leave its gestures out."""
        return False

    def picture_of(self, screen: Screen) -> bytes | None:
        """Return a picture to keep with the action that is about to be taken on this screen."""
        return None


class Session:
    def __init__(
        self, driver: Driver, timeout: float = 5.0, reset_command: str | None = None, observers: Sequence[Observer] = ()
    ) -> None:
        self.driver, self.timeout = driver, timeout
        self._reset_command, self._observers = reset_command, tuple(observers)
        self.trace: list[Position] = []
        self.actions = self.resets = self.skipped_resets = 0
        self.read_options = ReadOptions()
        self._user = ""
        self._last_seen: dict[str, Screen] = {}  # by each user whose turn it is not
        self._recorded = Position(Screen())  # the action whose effects the driver is recording
        self.skips_time = False
        self._wants_only_settled = False
        self.may_write: Callable[[Action], bool] = lambda _action: True
        self._is_read_only = False  # the last action was, and so are the looks after it
        # Entered for each reset. It gives whether the reset command has to run.
        self.claim_server: Callable[[], AbstractContextManager[bool]] = lambda: contextlib.nullcontext(True)
        self._has_written = False
        self.interrupted = False
        self.files = Path()  # where attachments are
        self.backend = Backend(Secrets())

    @contextlib.contextmanager
    def observed_by(self, observer: Observer) -> Iterator[None]:
        self._observers += (observer,)
        try:
            yield
        finally:
            self._observers = tuple(each for each in self._observers if each is not observer)

    @contextlib.contextmanager
    def reading_only_settled(self, is_wanted: bool) -> Iterator[None]:
        """Leave the screens on the way to a settled one unread, where time may be skipped too. Reading slows the app down."""
        self._wants_only_settled = is_wanted and self.skips_time
        try:
            yield
        finally:
            self._wants_only_settled = False

    @property
    def clock(self) -> Clock:
        return self.driver.clock

    @property
    def _recorder(self) -> RecordsEffects | None:
        is_able = self.driver.capabilities.records_effects
        return self.driver if is_able and isinstance(self.driver, RecordsEffects) else None

    @property
    def seconds_skipped(self) -> float:
        return self._recorder.seconds_skipped if self._recorder else 0.0

    @property
    def here(self) -> Position:
        return self.trace[-1]

    @property
    def screen(self) -> Screen:
        return self.trace[-1].screen

    @property
    def may_have_written(self) -> bool:
        """Return whether the app may have changed its server since the last reset. Any thread may ask."""
        return bool(self._recorder and self._recorder.has_new_writes) or self._has_written

    def leave(self) -> None:
        """Close the app, if the driver can, so that it sends nothing more."""
        if self._recorder and self._recorder.leave():
            self._has_written = True

    def reset(self) -> Position:
        self.resets += 1
        self.leave()
        self.backend.listen()
        with self.claim_server() as needs_command:
            self._has_written = False
            if self._reset_command and needs_command:
                run_reset_command(self._reset_command, self.stop_if_interrupted)
                for observer in self._observers:
                    observer.after_reset_command()
            elif self._reset_command:
                self.skipped_resets += 1
        _log.info("reset")
        self.backend.forget()
        self.trace, self._user, self._last_seen = [], "", {}
        sent, self._is_read_only = self.clock.now(), False
        self.driver.reset()
        self._recorded = Position(Screen(), sent=sent)
        return self._record(self._recorded)

    def act(
        self,
        action: Action,
        added: bool = False,
        concrete: Callable[[Gesture], list[Gesture]] | None = None,
        as_look: bool = False,
        read_only: bool = False,
    ) -> Position:
        """Take an action. Raise NotActionable, with nothing done, if the screen does not take it.

        A look is no step of its own: what shows after it is still put down to the action before.
        With `read_only`, a driver that can do so blocks the writes that the action sets off.
        """
        as_look |= added and action.verb.has(Trait.PASSIVE)
        if not as_look:
            self._is_read_only = read_only or not self.may_write(action)
        if action.verb == Verb.TURN_TO_USER:
            return self._turn_to(action, added)
        if action.verb == Verb.WAIT and action.value is None:
            return self.wait(self.clock.now() + self.timeout, lambda screen: screen.content)
        try:
            return self._act_on(self._screen_for(action), action, added, as_look, concrete)
        except Missing:
            raise
        except NotActionable:  # it moved or was redrawn under the finger
            return self._act_on(self._settle()[-1].screen, action, added, as_look, concrete)

    def _turn_to(self, action: Action, added: bool) -> Position:
        """Switch users. What this one sees is put down to another's last action, and compared with what they last saw."""
        here, name = self.here, action.value or ""
        self._last_seen[self._user or name], self._user = here.last_read, name
        self.driver.perform(Gesture(Verb.TURN_TO_USER, value=name))
        before, cause = self._last_seen.get(name, Screen()), here.cause
        position = Position(
            before, action, before, None, added, None, cause.sent, cause.done, remembered=here.remembered
        )
        return self._record(position, self._settle())

    def _screen_for(self, action: Action) -> Screen:
        """Return the screen as it is now. Unless the last action brought the target, let that action's debounce run first."""
        here, last = self.here, self.here.readings[-1]
        may_be_stale = (
            self._recorder and last.screen.motion == LoadState.EXPECTED and not action.verb.has(Trait.PASSIVE)
        )
        if may_be_stale and here.cause.previous and is_offered(here.cause.previous, resolved(action, here.remembered)):
            read = partial(self._read, Purpose.ACTING)
            if (last := read()).screen.motion in AT_WORK:
                last = settle(read, self.clock, self.timeout, last)[-1]
                self._take_effects()
        return self._read().screen if self.clock.now() - last.end > FRESH_FOR else last.screen

    def _act_on(
        self,
        screen: Screen,
        action: Action,
        added: bool,
        as_look: bool,
        concrete: Callable[[Gesture], list[Gesture]] | None,
    ) -> Position:
        remembered = self.backend.renewed(self.here.remembered, action)
        gesture = gesture_for(screen, resolved(action, remembered))
        pictures = (each.picture_of(screen) for each in self._observers if action.verb != Verb.WAIT)
        picture = next(filter(None, pictures), None)
        position = Position(screen, action, screen, gesture.widget, added, sent=self.clock.now(), remembered=remembered)
        position.picture = picture
        if as_look:
            self._make_look(position)
        if action.verb == Verb.REMEMBER:
            position.remembered = {**remembered, action.value or "": gesture.value or ""}
        elif action.verb.has(Trait.OF_THE_SERVER):
            try:
                self._reach_the_server(position, action)
            except NoEffect as error:
                position.no_effect = str(error)
        elif action.verb == Verb.WAIT:
            self.actions += 1
            position.done = position.sent
            position.readings = self._watch_until(position.sent + float(action.value or 0), lambda _screen: None)
            return self._record(position, position.readings)
        else:
            if self._recorder and not as_look:
                self._recorder.begin_record(replace(gesture, read_only=self._is_read_only))
                self._recorded = position
            gestures = concrete(gesture) if concrete else [gesture]
            is_stubbed = any(each.stubs(position) for each in self._observers)
            context = self._action_context(screen, confined=added)
            try:
                for each in [] if is_stubbed else gestures:
                    self._operate(context, each, action.verb)
            except NoEffect as error:
                position.no_effect = str(error)
            position.sent, position.done = context.sent, context.done
            return self._record(position, context.readings())
        return self._record(position)

    def _reach_the_server(self, position: Position, action: Action) -> None:
        value, give_up = action.value or "", self.clock.now() + self.timeout

        def wait() -> bool:
            self.stop_if_interrupted()
            self.clock.sleep(WAIT_POLL)
            return self.clock.now() < give_up

        if action.verb not in SENDS:
            found = self.backend.fetch(action.verb, value, position.remembered, self.driver, wait)
            position.remembered = {**position.remembered, **found}
            return
        if self._is_read_only:
            raise Missing("the runner may send no request of its own while it only reads")
        if self._recorder:
            self._recorder.begin_record(Gesture(action.verb))
        self._recorded, self._has_written = position, True
        self.actions += 1
        self.backend.send(action.verb, value, position.remembered, self.driver)

    def _action_context(self, screen: Screen, confined: bool = True) -> ActionContext:
        return ActionContext(self._perform, self._read, self.clock, self.timeout, screen, confined, self._is_at_work)

    def _operate(self, context: ActionContext, gesture: Gesture, asked: Verb) -> None:
        if gesture.verb == Verb.LAUNCH:
            if self.screen.presence == AppState.IN_APP:
                return
            gesture = Gesture(Verb.RESTART)
        elif gesture.verb == Verb.ATTACH:
            gesture = replace(gesture, value=str(self.files / (gesture.value or "")))
        operate(context, gesture, asked)

    def _perform(self, gesture: Gesture) -> None:
        self.driver.perform(replace(gesture, read_only=self._is_read_only))
        # Paging through a list that says where it is costs next to nothing, and is part of one look.
        self.actions += not (gesture.verb == Verb.SCROLL and gesture.widget and gesture.widget.scrolled)

    def wait(self, until: float, watched: Callable[[Screen], Hashable]) -> Position:
        """Wait until what is watched changes, or the time comes. That is one step, however often it polls."""
        now, here = self.clock.now(), self.here
        position = Position(here.screen, WAIT, here.screen, None, True, sent=now, done=now, remembered=here.remembered)
        self._make_look(position)
        self.actions += 1
        return self._record(position, self._watch_until(until, watched))

    def _watch_until(self, until: float, watched: Callable[[Screen], Hashable]) -> list[Reading]:
        last, readings = self.screen, list[Reading]()
        at_first = watched(last)
        while True:
            reading = self._read(Purpose.WAITING, until - self.clock.now())
            if reading.screen != last and (watched(reading.screen) != at_first or reading.screen.crash):
                return readings + self._settle(reading)
            if len(readings) > 1 and readings[-2].screen == reading.screen == last:
                readings.pop()  # of a run of equal readings, the first and the last say all
            readings.append(reading)
            last = reading.screen
            if reading.start >= until:
                return readings
            self.clock.sleep(max(min(WAIT_POLL, until - self.clock.now()), 0.001))

    def _make_look(self, position: Position) -> None:
        position.anchor, position.earlier_readings = self.here.cause, tuple(self.here.readings_since_action)

    def resume(self) -> Position:
        """Take up the trace again after someone else has had the app."""
        here = self.here
        return self._record(Position(here.screen, None, here.screen, sent=self.clock.now(), remembered=here.remembered))

    def note_crash(self, crash: str) -> None:
        """Add to the trace a crash that only the log shows."""
        now, here = self.clock.now(), self.here
        if not here.screen.crash:
            screen = replace(here.last_read, presence=AppState.CRASHED, crash=crash)
            self.trace.append(
                Position(screen, WAIT, here.screen, sent=now, done=now, readings=[Reading(screen, now, now)])
            )

    def survey(self) -> None:
        """Read all of the lists that show only a part of their rows, and leave them scrolled as they were, or nearly."""
        if self.screen.partial and not self.here.survey:
            context = self._action_context(self._settle()[-1].screen)
            self.here.survey = FullScroll(context).screen()
            self.here.readings += context.readings(only_last=True)

    def seek(self, lists: Sequence[Widget], test: Callable[[Screen], bool]) -> None:
        """Page through lists until the test holds. That is one look, however many pages it takes."""
        here, context = self.here, self._action_context(self.here.last_read)
        position = Position(here.screen, SCROLL, here.screen, None, True, sent=context.sent, remembered=here.remembered)
        self._make_look(position)
        with contextlib.suppress(NotActionable):
            seek(context, lists, test)
        position.done = context.done
        self.actions += 1
        self._record(position, context.readings(only_last=True))

    def incidents(self) -> list[Incident]:
        return self.driver.incidents()

    def _read(self, purpose: Purpose = Purpose.SETTLING, seconds_left: float = inf) -> Reading:
        self.stop_if_interrupted()
        reading = self.driver.read(self._options(purpose, seconds_left))
        return self.backend.add_to(reading, self.driver) if self.read_options.browser_kinds & OF_THE_SERVER else reading

    def _is_at_work(self) -> bool:
        self.stop_if_interrupted()
        recorder = self._recorder if self._wants_only_settled else None
        return recorder is not None and recorder.is_at_work(self._options(Purpose.SETTLING, inf))

    def _options(self, purpose: Purpose, seconds_left: float) -> ReadOptions:
        may_skip = min(seconds_left, self.timeout) if self.skips_time else 0.0
        return self.read_options._replace(horizon=self.timeout, may_skip=may_skip, purpose=purpose)

    def stop_if_interrupted(self) -> None:
        if self.interrupted:
            raise Interrupted

    def _settle(self, first: Reading | None = None) -> list[Reading]:
        return settle(self._read, self.clock, self.timeout, first, self._is_at_work)

    def _take_effects(self) -> None:
        if self._recorder:
            self._recorded.effects = self._recorder.effects()

    def _record(self, position: Position, readings: list[Reading] | None = None) -> Position:
        if readings is None:
            position.done = self.clock.now()
        position.readings = readings or self._settle()
        position.screen = settled_screen(position.readings, position.previous)
        self.trace.append(position)
        if self._recorder:
            position.writes, position.effects = tuple(self._recorder.writes()), Effects()
        self._take_effects()
        self._has_written |= position.may_have_written
        for observer in self._observers:
            observer.after_action(position)
        if position.action and _log.isEnabledFor(logging.INFO):
            what = "waited" if position.action == WAIT else describe(position.action)
            _log.info("%s%s", what, " (added)" if position.added else "")
        return position
