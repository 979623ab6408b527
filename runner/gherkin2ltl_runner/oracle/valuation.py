"""Gives the value of an atom on one reading of a run: true, false, or None where the reading cannot tell."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from gherkin2ltl.language.ir import atoms, marks
from gherkin2ltl.language.ir.steps import Observation
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import OFFERED
from gherkin2ltl.logic.formula import Atom
from gherkin2ltl_runner.gui.assertions.evaluate import looks_anywhere, without_old_toasts
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, unsure
from gherkin2ltl_runner.gui.locators.resolve import containers
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.health import is_broken, is_loading
from gherkin2ltl_runner.oracle.messages import seen_as_message
from gherkin2ltl_runner.oracle.unobservable import may_be_under_a_dialog
from gherkin2ltl_runner.secrets.redaction import resolved

Offered = Callable[[Position, Screen], bool]
AT_REST = (LoadState.STILL, LoadState.UNKNOWN)


class ReadingRef(NamedTuple):
    """Points at one reading of one position, with the role that it has in the sampled trace."""

    at: int  # in the session's trace
    reading: int
    is_action: bool = False  # it stands for the action itself, and not for a look at what followed
    is_settled: bool = False
    with_messages: bool = False  # those that came and went count as shown


def was_message(position: Position, observation: Observation) -> list[bool]:
    """Return, for each reading since the action, whether the observation has been a passing message."""
    screens = (without_old_toasts(reading.screen) for reading in position.readings_since_action)
    words = " ".join([*(observation.target.names[:1] if observation.target else ()), *observation.items])
    return list(seen_as_message(partial(position.observes, observation), words, screens, position.cause.previous))


class Valuation:
    def __init__(self, trace: Sequence[Position], offered: Offered | None = None, unsurveyed: bool = False) -> None:
        """Take a trace. With `unsurveyed`, nobody has scrolled through its long screens to check an absence."""
        self._trace, self._offered, self._unsurveyed = trace, offered, unsurveyed
        self._screens = [position.screen for position in trace]
        self._known: dict[tuple[Atom, int, int], bool | None] = {}
        self._histories: dict[tuple[Atom, int], list[bool]] = {}  # a value for each reading since the action

    def screen(self, moment: ReadingRef) -> Screen:
        position = self._trace[moment.at]
        return position.screen if moment.with_messages else position.readings[moment.reading].screen

    def of(self, atom: Atom, moment: ReadingRef) -> bool | None:
        position, screen = self._trace[moment.at], self.screen(moment)
        if not atom.clauses:
            return self._mark(atom, moment, position, screen)
        if atom == atoms.APP_GONE:
            return screen.presence != AppState.IN_APP
        if qualified := marks.read_qualified(atom):
            return self._qualified(atom, *qualified, moment)
        meaning = atoms.read_atom(atom)
        if not isinstance(meaning, Observation):
            return moment.is_action and position.has(atom)
        if atoms.has_appeared_clause(atom):
            return self._has_appeared(atom, meaning, moment)
        key = (atom, moment.at, id(screen))
        if key not in self._known:
            self._known[key] = self.evaluate(meaning, moment.at, screen).holds
        is_unread = self._unsurveyed and moment.is_settled and screen.partial and not self._surveyed(moment.at)
        return self._known[key] or None if is_unread and looks_anywhere(meaning) else self._known[key]

    def _has_appeared(self, atom: Atom, observation: Observation, moment: ReadingRef) -> bool:
        position = self._trace[moment.at]
        if (atom, moment.at) not in self._histories:
            first = position.appearance(observation)
            screens = [reading.screen for reading in position.readings_since_action[:-1]]
            at = next((n for n, screen in enumerate(screens) if screen is first), len(screens)) if first else math.inf
            self._histories[atom, moment.at] = [n >= at for n in range(len(screens) + 1)]
        return self._histories[atom, moment.at][len(position.earlier_readings) + moment.reading]

    def _mark(self, atom: Atom, moment: ReadingRef, position: Position, screen: Screen) -> bool | None:
        match atom:
            case atoms.LOOK | atoms.WAIT if moment.is_action:
                return position.has(atom)
            case atoms.LOOK:
                return True
            case atoms.WAIT:  # what a scroll or a hover brings in is not waited for
                is_revealed = position.anchor and position.action and position.action.verb != Verb.WAIT
                return moment.is_settled or not is_revealed
            case marks.ADDED:
                return position.added or not moment.is_action
            case marks.SETTLED:
                return moment.is_settled
            case marks.STILL:
                return moment.is_settled and (screen.motion in AT_REST or position.waited_out)
            case marks.CRASHED:
                return screen.presence == AppState.CRASHED
            case marks.RESUMED:
                return moment.is_action and position.action is None and position.previous is not None
            case marks.WORKING:
                if screen.presence != AppState.IN_APP or is_broken(self._trace, moment.at, screen):
                    return False
                return None if moment.is_settled and is_loading(screen) else True
        return atom == OFFERED and self._offered is not None and self._offered(position, screen)

    def _qualified(self, atom: Atom, qualifier: str, observation: Observation, moment: ReadingRef) -> bool | None:
        position = self._trace[moment.at]
        if qualifier == marks.MESSAGE:
            if (atom, moment.at) not in self._histories:
                self._histories[atom, moment.at] = was_message(position, observation)
            return self._histories[atom, moment.at][len(position.earlier_readings) + moment.reading]
        if qualifier == marks.COVERED:
            screen = self._whole(moment.at, self.screen(moment))
            if may_be_under_a_dialog(self._trace, moment.at, observation, screen):
                return None
            return screen.uncovered is not screen and position.evaluate(observation, screen.uncovered).holds
        place, screen = resolved(observation, position.remembered).target, self._whole(moment.at, self.screen(moment))
        assert place
        if qualifier == marks.UNIQUE:
            return len(containers(screen, place)) <= 1
        earlier = self._seen_by_this_user(moment.at)
        return bool(containers(screen, place)) or any(containers(each, place) for each in earlier)

    def _seen_by_this_user(self, at: int) -> Iterator[Screen]:
        """Yield their screens back to the start of their turn, and what they last saw before it."""
        for position in reversed(self._trace[: at + 1]):
            yield position.survey or position.screen
            if position.action and position.action.verb == Verb.TURN_TO_USER:
                yield from filter(None, [position.previous])
                return

    def evaluate(self, observation: Observation, at: int, screen: Screen) -> Evaluation:
        """Evaluate on one reading, with all that scrolling through it brought in."""
        position = self._trace[at]
        whole = self._whole(at, screen) if looks_anywhere(observation) or observation.needs_whole_screen else screen
        is_unread = screen.partial and whole is screen and (position.judging or self._unsurveyed)
        if observation.needs_whole_screen and is_unread:
            return unsure("This needs the whole screen, and a list on it was not scrolled through.")
        evaluation = position.evaluate(observation, whole, self._screens)
        if evaluation.holds or whole is screen or observation.needs_whole_screen:
            return evaluation
        in_view = position.evaluate(observation, screen, self._screens)  # a survey keeps no passing messages
        return evaluation if in_view.holds is False else in_view

    def _surveyed(self, at: int) -> list[Position]:
        """List the positions since the same action that were scrolled through, nearest first."""
        cause, found = self._trace[at].cause, []
        for side in (range(at, len(self._trace)), range(at - 1, -1, -1)):
            for position in map(self._trace.__getitem__, side):
                if position.cause is not cause:
                    break
                found += [position] if position.survey else []
        return found

    def _whole(self, at: int, screen: Screen) -> Screen:
        """Add what scrolling brought in, if this very screen was scrolled through."""
        for position in self._surveyed(at) if screen.partial else ():
            if position.survey and screen.content in (position.screen.content, position.last_read.content):
                return position.survey
        return screen
