"""Keeps what the app has shown since the last action, so that a passing message and a delay can be recorded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.driver import Reading
from gherkin2ltl_runner.gui.model.screen import Box, Screen
from gherkin2ltl_runner.gui.session.stability import with_widgets
from gherkin2ltl_runner.gui.session.trace import Position

MAX_READINGS = 60  # a page may change for ever


@dataclass(frozen=True)
class Aftermath:
    action: Position | None = None
    readings: tuple[Reading, ...] = ()

    @classmethod
    def of(cls, trace: Sequence[Position]) -> "Aftermath":
        for at in reversed(range(len(trace))):
            position = trace[at]
            if position.action and not position.anchor and position.action.verb not in (Verb.SCROLL, Verb.LAUNCH):
                return cls(position, tuple(reading for each in trace[at:] for reading in each.readings))
        return cls()

    def with_reading(self, reading: Reading) -> "Aftermath":
        return replace(self, readings=(*self.readings, reading)) if len(self.readings) < MAX_READINGS else self

    def with_messages(self, screen: Screen) -> Screen:
        """Add the toasts that the action brought, which would otherwise go before anyone could point at them."""
        if not (self.action and self.action.previous):
            return screen
        known = {widget.text for each in (screen, self.action.previous) for widget in each.widgets}
        brought = [widget for widget in self.action.screen.widgets if widget.message and widget.text]
        texts = {widget.text for widget in brought}
        fresh = tuple(replace(w, untold=False) if w.message and w.text in texts else w for w in screen.widgets)
        gone = (replace(widget, box=Box(), untold=False) for widget in brought if widget.text not in known)
        return with_widgets(replace(screen, widgets=fresh), gone)

    def seconds_until(self, holds: Callable[[Screen], bool]) -> float | None:
        """Measure how long after the action something was first seen. Return None if it held before, or never."""
        if not (self.action and self.action.previous) or holds(self.action.previous):
            return None
        first = next((reading for reading in self.readings if holds(reading.screen)), None)
        return first.end - self.action.sent if first else None
