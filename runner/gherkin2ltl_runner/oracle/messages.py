"""Tells a message, which may fade and still count as seen, from a text that the app took back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from gherkin2ltl_runner.gui import lexicon
from gherkin2ltl_runner.gui.names import fold
from gherkin2ltl_runner.gui.screen import Motion, Screen, Widget

Test = Callable[[Screen], bool]


def seen_as_message(shows: Test, screens: Iterable[Screen], before: Screen | None) -> Iterator[bool]:
    """For each reading since an action: whether the thing has been in a toast, or in a notice that simply faded."""
    in_a_toast, last_shown = False, None
    for screen in screens:
        if in_a_toast or shows(screen):
            in_a_toast, last_shown = in_a_toast or _rests_on(shows, screen, lambda widget: widget.message), screen
            yield in_a_toast
        else:
            yield last_shown is not None and _has_faded(shows, last_shown, screen, before)


def _rests_on(shows: Test, screen: Screen, among: Callable[[Widget], bool]) -> bool:
    """Whether the thing would not show without those widgets."""
    rest = tuple(Widget(w.index, "group", parent=w.parent) if among(w) else w for w in screen.widgets)
    return any(map(among, screen.widgets)) and not shows(replace(screen, widgets=rest))


def _has_faded(shows: Test, shown: Screen, now: Screen, before: Screen | None) -> bool:
    if _rests_on(shows, shown, _tells_of_work):
        return True
    if shown.motion == Motion.LOADING:  # the server has overruled it
        return False
    known = {widget.text for screen in (before or shown, shown) for widget in screen.widgets}
    new = [widget for widget in now.widgets if widget.text and widget.text not in known]
    replaced = {widget.place for widget in new}

    def is_a_notice(widget: Widget) -> bool:
        is_plain = widget.role in ("text", "heading") and not shown.enclosing(widget, "row")
        return is_plain and widget.place not in replaced and (widget.live or _reads_as_a_notice(widget))

    return _rests_on(shows, shown, is_a_notice) and not any(map(_reads_as_a_notice, new))


def _reads_as_a_notice(widget: Widget) -> bool:
    return lexicon.mentions("notice", fold(widget.text))


def _tells_of_work(widget: Widget) -> bool:
    return widget.role == "progress" or any(lexicon.means(kind, fold(widget.text)) for kind in ("loading", "busy"))
