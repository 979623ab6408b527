"""Names for controls that their app left unnamed, from the text beside them."""

import re
from dataclasses import replace

from gherkin2ltl_runner.gui.screen import Screen, Widget

_TAKE_A_VALUE = ("field", "select", "slider", "file", "checkbox", "radio")
_ASIDE = re.compile(r"\(.*\)|\*|required|optional", re.IGNORECASE)  # between a label and its field


def with_nearby_labels(screen: Screen) -> Screen:
    unlabelled = [
        widget for widget in screen.widgets if widget.role in _TAKE_A_VALUE and not (widget.label or widget.hint)
    ]
    if not unlabelled:
        return screen
    widgets = list(screen.widgets)
    for widget in unlabelled:
        if widget.checked is None or not widget.text:
            widgets[widget.index] = replace(widget, nearby=_text_beside(screen, widget))
    return replace(screen, widgets=tuple(widgets))


def _text_beside(screen: Screen, widget: Widget) -> str:
    before, after = (
        next((each for each in side if (each.text or not each.is_container) and not _ASIDE.fullmatch(each.text)), None)
        for side in (reversed(screen.widgets[: widget.index]), screen.widgets[widget.index + 1 :])
    )
    row = screen.enclosing(widget, "row")
    if widget.checked is not None and row:
        return next((other.text for other in screen.contents(row) if other.text), "")
    for other in (after, before) if widget.checked is not None else (before,):
        if other and other.role == "text" and len(other.text) < 60 and _are_close(other, widget):
            return other.text
    return ""


def _are_close(text: Widget, control: Widget) -> bool:
    height = text.box.bottom - text.box.top
    beside = text.box.top < control.box.bottom and control.box.top < text.box.bottom
    return beside or (control.checked is None and 0 <= control.box.top - text.box.bottom < 1.5 * height)
