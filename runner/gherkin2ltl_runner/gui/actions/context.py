"""Carries out one action that takes several gestures, with a look at the screen between them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from gherkin2ltl_runner.gui.driver import Clock, Gesture, Reading
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen, Widget
from gherkin2ltl_runner.gui.session.stability import settle

POLL = 0.05


class ActionContext:
    """Runs one action of several gestures. `commit` marks the one that deadlines and readings count from."""

    def __init__(
        self,
        perform: Callable[[Gesture], None],
        read: Callable[[], Reading],
        clock: Clock,
        timeout: float,
        screen: Screen,
        confined: bool = False,
        is_at_work: Callable[[], bool] = lambda: False,
    ) -> None:
        self._is_at_work = is_at_work
        self._perform, self._read, self.clock, self._timeout, self._confined = perform, read, clock, timeout, confined
        self._screen: Screen | None = screen
        self._readings: list[Reading] = []
        self.sent = self.done = clock.now()

    def do(self, gesture: Gesture) -> None:
        self._perform(replace(gesture, confined=self._confined))
        self._screen = None

    def commit(self, gesture: Gesture) -> None:
        """Perform the gesture that deadlines count from, and drop the readings before it."""
        self._readings, self.sent = [], self.clock.now()
        try:
            self.do(gesture)
        finally:
            self._screen, self.done = None, self.clock.now()

    @property
    def screen(self) -> Screen:
        """Return the screen as it has settled after the last gesture."""
        if self._screen is None:
            self._readings += settle(self._read, self.clock, self._timeout, is_at_work=self._is_at_work)
            self._screen = self._readings[-1].screen
        return self._screen

    def readings(self, only_last: bool = False) -> list[Reading]:
        if not self._readings:
            self._screen = None
        self._screen = self.screen
        return self._readings[-1:] if only_last else self._readings

    def overlook(self, widgets: Iterable[Widget]) -> None:
        """Hide from the earlier readings what the gestures opened themselves, since its closing is no response of the app."""
        own = {(widget.handle, widget.text) for widget in widgets}
        for at, reading in enumerate(self._readings[:-1]):
            rest = (replace(w, concealed=True) if (w.handle, w.text) in own else w for w in reading.screen.widgets)
            self._readings[at] = reading._replace(screen=replace(reading.screen, widgets=tuple(rest)))

    def comes(self, test: Callable[[Screen], object], grace: float = 0.0) -> bool:
        """Wait until the test holds: while the app has something under way, and for `grace` seconds in any case."""
        start = self.clock.now()
        while not test(self.screen):
            is_idle = self.screen.motion in (LoadState.STILL, LoadState.UNKNOWN) and not self.screen.busy
            if self.clock.now() - start >= (grace if is_idle else max(grace, self._timeout)):
                return False
            self.clock.sleep(POLL)
            self._screen = None
        return True


def _identity(widget: Widget) -> tuple[object, ...]:
    """Return what stays the same when a widget is redrawn. Only an option's text counts: another's may be its value."""
    return widget.place, widget.ids, widget.label, widget.nearby, widget.text if widget.role == "option" else ""


def counterpart(screen: Screen, widget: Widget) -> Widget | None:
    """Find the same widget on a later screen, though it may have been drawn anew."""
    alike = [each for each in screen.widgets if each.role == widget.role]
    same = [
        each
        for each in alike
        if (each.handle, each.place) == (widget.handle, widget.place) and (each.place or each.ids == widget.ids)
    ] or [each for each in alike if _identity(each) == _identity(widget)]
    if len(same) > 1:
        same = [each for each in same if each.text == widget.text and each.box[:2] == widget.box[:2]]
    return same[0] if len(same) == 1 else None
