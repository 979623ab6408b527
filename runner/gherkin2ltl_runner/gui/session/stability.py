"""Reads a screen until it has settled, and keeps the messages that came and went meanwhile."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from gherkin2ltl_runner.gui.driver import Clock, Reading
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen, Widget

MAX_ANIMATION = 1.0  # seconds for which a screen that merely keeps changing is given to come to rest
POLL = 0.02
AT_WORK = (LoadState.UNDER_WAY, LoadState.LOADING)


def settle(
    read: Callable[[], Reading],
    clock: Clock,
    timeout: float,
    first: Reading | None = None,
    is_at_work: Callable[[], bool] = lambda: False,
) -> list[Reading]:
    """Read until two readings agree and the action's own work is done. `timeout` caps the wait for that work.

    No reading is taken while `is_at_work`.
    """
    began = first.start if first else clock.now()

    def sit_out_the_work() -> None:
        while clock.now() - began <= timeout and is_at_work():
            clock.sleep(POLL)

    if first is None:
        sit_out_the_work()
    readings = [first or read()]
    working_at = readings[0].start
    while True:
        last = readings[-1]
        if last.screen.motion in AT_WORK:
            if last.end - began > timeout:
                return readings
            clock.sleep(POLL)
            paused_at = clock.now()
            sit_out_the_work()
            working_at = last.end + clock.now() - paused_at
        elif len(readings) > 1 and (_agree(readings[-2], last) or _is_restless(readings, working_at)):
            return readings
        readings.append(read())


def _is_restless(readings: list[Reading], since: float) -> bool:
    """Return whether the screen has kept changing for too long. A page that is busy drawing makes a reading slow too."""
    earlier, last = readings[-2:]
    return (earlier.start if last.screen.capabilities.records_effects else last.end) - since > MAX_ANIMATION


def _agree(earlier: Reading, later: Reading) -> bool:
    """Return whether two readings are equal, but for what background work has changed."""
    return earlier.screen == later.screen or (later.is_quiet and earlier.screen.motion not in AT_WORK)


def settled_screen(readings: list[Reading], before: Screen | None) -> Screen:
    final = readings[-1].screen
    if before is None:
        return final
    earlier = {id(reading.screen): reading.screen for reading in readings if reading.screen is not final}.values()
    known = {widget.text for screen in (before, final) for widget in screen.widgets} if earlier else set()
    places = {widget.place for widget in final.widgets if widget.text}
    passing = {
        widget.text: widget
        for screen in earlier
        for widget in screen.widgets
        if widget.text not in known and widget.text and _is_passing_message(screen, widget, places)
    }
    return with_widgets(final, (replace(widget, message=True, role="text") for widget in passing.values()))


def _is_passing_message(screen: Screen, widget: Widget, final_places: set[str]) -> bool:
    """Return whether a text that has gone was a message, and not a row taken back, an interim value or a guess."""
    if widget.message:
        return True
    replaced = widget.place in final_places
    is_plain = widget.role == "text" and not screen.enclosing(widget, "row") and "{{" not in widget.text
    return is_plain and not replaced and screen.motion != LoadState.LOADING


def with_widgets(screen: Screen, extra: Iterable[Widget]) -> Screen:
    """Add widgets that can be seen, but no longer acted on."""
    added = [
        replace(widget, index=index, parent=None, verbs=frozenset())
        for index, widget in enumerate(extra, len(screen.widgets))
    ]
    return replace(screen, widgets=(*screen.widgets, *added)) if added else screen
