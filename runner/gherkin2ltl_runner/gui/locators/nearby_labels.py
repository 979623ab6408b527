"""Names the controls that their app left unnamed, from the text beside or above them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import Screen, Widget

_TAKE_A_VALUE = ("field", "select", "slider", "file", "checkbox", "radio")
_ASIDE = re.compile(r"\(.*\)|\*|required|optional", re.IGNORECASE)  # between a label and its field
_FIGURE = re.compile(r"\W?[\d.,]+\s?\S{0,3}")  # a slider's value or scale
MAX_LABEL = 60  # characters
TABLE_REACH = 40  # widgets between a heading and the first field under it
REACH = 12  # widgets between a control and its label


def with_nearby_labels(screen: Screen) -> Screen:
    controls = [w for w in screen.widgets if w.role in _TAKE_A_VALUE or Verb.SELECT in w.verbs]
    neighbourhood = _Neighbourhood(screen, controls)
    named = {w.index: replace(w, nearby=names) for w in controls if (names := neighbourhood.names_for(w)) != w.nearby}
    return replace(screen, widgets=tuple(named.get(w.index, w) for w in screen.widgets)) if named else screen


class _Neighbourhood:
    def __init__(self, screen: Screen, controls: list[Widget]) -> None:
        self._screen = screen
        self._labels = Counter(line for control in controls for line in control.label.split("\n"))
        rows = (screen.enclosing(control, "row") for control in controls if control.checked is not None)
        self._headings: dict[tuple[str, int], str] = {}  # by the place and the left edge of the fields under each
        self._boxes_in = Counter(row.index for row in rows if row)

    def names_for(self, control: Widget) -> str:
        is_box = control.checked is not None
        if is_box:
            beside = "" if control.label or control.text or control.nearby else self._of_box(control)
        else:
            beside = self._before(control)
        # In a table, the text before a field is the last cell's, and the heading says more.
        column = control.column or ("" if is_box or control.label else self._heading_over(control))
        names = [control.nearby, beside, column] if is_box else [control.nearby, column, beside]
        return "\n".join(dict.fromkeys(filter(None, names)))

    def _side(self, control: Widget, step: int) -> Iterator[Widget]:
        """Yield its neighbours, nearest first, without containers, asides and its own parts."""
        widgets, (left, top, right, bottom) = self._screen.widgets, control.box
        for index in islice(range(control.index + step, len(widgets) if step > 0 else -1, step), REACH):
            each = widgets[index]
            x, y = each.box.point()
            is_part = (
                left <= x <= right and top <= y <= bottom and control.checked is None and Verb.SELECT in control.verbs
            )
            is_scale = control.role == "slider" and (
                all(map(_FIGURE.fullmatch, each.text.splitlines())) and (each.text or each.role != "slider")
            )
            is_in_a_button = each.parent is not None and widgets[each.parent].role == "button"
            is_a_wrapper = each.is_container or each.role == "cell" or each in self._screen.ancestors(control)
            is_blank = (is_a_wrapper or is_in_a_button) and not each.text
            if not (is_part or is_scale or is_blank or _ASIDE.fullmatch(each.text)):
                yield each

    def _is_label(self, text: Widget | None, control: Widget) -> bool:
        if text is None or len(text.text) >= MAX_LABEL or not _are_close(text, control):
            return False
        if text.role != "text" and not (_is_a_label_with_a_menu(text, control) or self._share_a_row(text, control)):
            return False
        return not self._labels[text.text]  # never the label of another control

    def _share_a_row(self, link: Widget, field: Widget) -> bool:
        """Return whether a link and a field with no name are all that a row holds."""
        row = self._screen.enclosing(field, "row") if link.role == "link" and not (field.label or field.hint) else None
        return row is not None and self._screen.contents(row)[1:] == [link, field]

    def _before(self, control: Widget) -> str:
        text = next(self._side(control, -1), None)
        is_in_another_cell = text and control.column and text.column != control.column
        if text and is_in_another_cell and (control.label or control.hint or text.box.bottom <= control.box.top):
            return ""
        return text.text if text and self._is_label(text, control) else ""

    def _heading_over(self, field: Widget) -> str:
        """Find a field's heading in a table that is only laid out as one. The first row finds it for the rest."""
        if not self._screen.enclosing(field, "row"):
            return ""
        key = field.place, field.box.left
        if key not in self._headings:
            earlier = self._screen.widgets[max(field.index - TABLE_REACH, 0) : field.index]
            above = [w for w in earlier if (w.text or w.value is not None) and w.box.bottom <= field.box.top]
            over = [w for w in above if w.box.left < field.box.right and field.box.left < w.box.right]
            heading = max(over, key=lambda each: each.box.bottom, default=field)
            line = [w for w in above if w.box.top < heading.box.point()[1] < w.box.bottom]
            is_header = len(line) > 1 and all(w.role in ("text", "heading") and len(w.text) < MAX_LABEL for w in line)
            self._headings[key] = heading.text if is_header and not self._labels[heading.text] else ""
        return self._headings[key]

    def _of_box(self, box: Widget) -> str:
        row = self._screen.enclosing(box, "row")
        if row and self._boxes_in[row.index] == 1:
            return next((other.text for other in self._screen.contents(row) if other.text), "")
        before, after = (self._run(box, step) for step in (-1, 1))
        # "A ☐ B ☐" begins with a text and ends with a box, and "☐ A ☐ B" the other way round.
        labels_lead = len(before) % 2 == 1 and len(after) % 2 == 0
        text = next(iter(before if labels_lead else after if after and len(after) % 2 else []), None)
        return text.text if text and text.column == box.column and self._is_label(text, box) else ""

    def _run(self, box: Widget, step: int) -> list[Widget]:
        """List the texts and boxes that alternate with it on its line."""
        run: list[Widget] = []
        for each in self._side(box, step):
            fits = each.checked is not None if len(run) % 2 else each.role == "text"
            if not fits or not _are_close(each, box):
                break
            run.append(each)
        return run


def _is_a_label_with_a_menu(button: Widget, field: Widget) -> bool:
    """Return whether a button stands where a label would: right above the start of a field that has no other name."""
    is_over_its_start = button.box.bottom <= field.box.top and button.box.left <= field.box.left < button.box.right
    return (button.role, field.role) == ("button", "field") and is_over_its_start and not (field.label or field.hint)


def _are_close(text: Widget, control: Widget) -> bool:
    height = text.box.bottom - text.box.top
    beside = text.box.top < control.box.bottom and control.box.top < text.box.bottom
    reach = (3 if control.role == "slider" else 1.5) * height
    return beside or (control.checked is None and 0 <= control.box.top - text.box.bottom < reach)
