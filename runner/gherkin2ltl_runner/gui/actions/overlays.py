"""Closes the banners that the `dismiss` setting names, when one is in the way."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, find, takes
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words

MAX_IN_A_ROW = 3  # a banner that keeps coming back is left standing


@dataclass(frozen=True)
class Banners:
    names: tuple[str, ...] = ()  # of a button that closes one, or words that one shows
    spoken_of: Collection[str] = ()  # what the scenario says must be absent: closing that would arrange the outcome

    def is_closer(self, action: Action) -> bool:
        name = action.target.name if action.target else None
        return action.verb == Verb.TAP and as_name(name or "") in map(as_name, self.names)

    def dismiss(self, session: Session) -> bool:
        """Close one named banner, and return whether there was one to close."""
        recent = session.trace[-MAX_IN_A_ROW:]
        if not self.names or all(map(is_dismissal, recent)):
            return False
        screen = session.here.last_read
        for button in self.closers(screen):
            if not self._is_spoken_of(screen, button) and (target := describe_widget(screen, button, Verb.TAP)):
                with contextlib.suppress(NotActionable):
                    session.act(Action(Verb.TAP, target), added=True, as_look=True)
                    return True
        return False

    def closers(self, screen: Screen) -> Iterator[Widget]:
        """Yield the buttons that close a named banner, the likeliest first."""
        for name in self.names:
            yield from find(screen, Target(name), Verb.TAP)
            for text in (w for w in screen.widgets if find_words(name, w.text or w.label)):
                buttons = [w for w in _banner_around(screen, text) if takes(w, Verb.TAP) and w.value is None]
                for kind in ("closes_an_interruption", "cancels", "accepts"):
                    yield from (button for button in buttons if lexicon.means(kind, as_name(button.name)))

    def _is_spoken_of(self, screen: Screen, button: Widget) -> bool:
        banner = _banner_around(screen, button) or [button]
        return any(find_words(words, widget.readable) for words in self.spoken_of for widget in banner)


def _banner_around(screen: Screen, widget: Widget) -> list[Widget]:
    """List the widgets of the banner that one is in: its dialog, or else what floats with it, or else its section."""
    if dialog := widget if widget.role == "dialog" else screen.enclosing(widget, "dialog"):
        return screen.contents(dialog)
    if widget.live or widget.message:
        return [other for other in screen.widgets if other.live or other.message]
    group = widget if widget.role == "group" else screen.enclosing(widget, "group")
    return screen.contents(group) if group else []


def is_dismissal(position: Position) -> bool:
    return position.anchor is not None and position.action is not None and position.action.verb == Verb.TAP
