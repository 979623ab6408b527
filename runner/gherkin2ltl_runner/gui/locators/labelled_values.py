"""Finds the value that a name stands for: a field's content, or the figure after a label."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.gui.locators.collections import is_placeholder
from gherkin2ltl_runner.gui.locators.resolve import find, scope
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import as_name, fold, fold_keeping_symbols

_FIGURE = re.compile(r"\W{0,3}([A-Z]{1,3}\W{0,2})?\d")


def shown_values(screen: Screen, target: Target) -> list[tuple[Widget, str]]:
    """List every best match with its value. More than one means that the target is ambiguous."""
    found = find(screen, target)
    if target.role == "column":
        return _cell_values(screen, found)
    if fields := [(widget, widget.value) for widget in found if widget.value is not None]:
        return fields
    # A field that goes by the text beside it ranks below that text.
    if beside := find(screen, target, among=lambda widget: widget.value is not None and bool(widget.nearby)):
        return [(widget, _own_value(widget)) for widget in beside]
    name = as_name(target.name or "")
    if not name:
        return [(widget, _text_in(screen, widget)) for widget in found]
    # Found by id, label or selector, its own text is the value.
    if holders := [(w, text) for w in found if as_name(text := _text_in(screen, w)) != name and not _leads(text, name)]:
        return holders
    if target.role == "button":
        return [(widget, widget.text) for widget in found]
    nearby = scope(screen, target.inside)
    if target.inside and (cells := [widget for widget in nearby if widget.column and as_name(widget.column) == name]):
        return _cell_values(screen, cells)
    labelled = [
        (widget, rest) for widget in nearby if name in fold(widget.text) and (rest := _after_label(widget.text, name))
    ]
    for label in found:
        if label.role in ("text", "heading") and as_name(label.text) == name:
            labelled += [(w, _own_value(w)) for w in _labelled_by(screen, label, nearby)]
    # A heading "Total" over a page is not the label of its first paragraph when "Total: 5" is there too.
    figures = [(widget, text) for widget, text in labelled if _FIGURE.match(text)]
    return list(dict(figures or labelled).items())


def _cell_values(screen: Screen, widgets: list[Widget]) -> list[tuple[Widget, str]]:
    """Give one value for each row, however many widgets its cell has."""
    cells: dict[int, list[Widget]] = {}
    for widget in widgets:
        cells.setdefault((screen.enclosing(widget, "row") or widget).index, []).append(widget)
    return [(cell[0], " ".join(filter(None, map(_own_value, cell)))) for cell in cells.values()]


def _own_value(widget: Widget) -> str:
    return widget.text if widget.value is None else widget.value


def _labelled_by(screen: Screen, label: Widget, nearby: Sequence[Widget]) -> list[Widget]:
    """Find what a label labels: the cells under a heading, the figure over a caption, or else what comes next."""
    texts = [widget for widget in nearby if widget.text or widget.value is not None]
    if screen.enclosing(label, "header") and (table := screen.enclosing(label, "list")):
        indexes = {widget.index for widget in texts}
        cells = [w for w in screen.contents(table) if w.index in indexes and screen.enclosing(w, "row")]
        return [cell for cell in cells if cell.box.left < label.box.right and label.box.left < cell.box.right]
    at = next(n for n, widget in enumerate(texts) if widget is label)
    if _figures_lead(texts, at):
        return [texts[at - 1]]
    # What comes next but stands higher up is the top of the next column.
    return [after for after in texts[at + 1 : at + 2] if after.box.bottom > label.box.top or not after.box.area]


def _figures_lead(texts: list[Widget], at: int) -> bool:
    """Return whether figures stand before their captions, as in "12 Open, 3 Closed"."""

    def run_length(side: list[Widget]) -> int:
        fits = (
            _is_figure(w) if step % 2 else w.place == texts[at].place and not _is_figure(w)
            for step, w in enumerate(side, 1)
        )
        return sum(takewhile(bool, fits))

    return run_length(texts[:at][::-1]) % 2 == 1 and run_length(texts[at + 1 :]) % 2 == 0


def _is_figure(widget: Widget) -> bool:
    return _FIGURE.match(_own_value(widget)) is not None


def _text_in(screen: Screen, widget: Widget) -> str:
    """Join the texts in a widget, without a table's heading or the row that says that it is empty."""
    rows = [each for each in screen.contents(widget) if each.role == "row"] if widget.role == "list" else []
    if rows and all(is_placeholder(screen, row) for row in rows):
        return ""
    inside = (each for each in screen.contents(widget) if each.text and not screen.enclosing(each, "header"))
    return widget.text or " ".join(each.text for each in inside)


def _leads(text: str, name: str) -> bool:
    return bool(name) and _after_label(text, name) is not None


def _after_label(text: str, name: str) -> str | None:
    """Read "120" from "Total: 120", "Total 120" or a line under "Total", but not from "Total tax: 120"."""
    lines = [fold_keeping_symbols(line) for line in text.split("\n")]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if as_name(line) == name and below:
            return below
        label = rf"(?:^[^\w\s] |^|[|·•,;] ){re.escape(name)}(?:\s*[:=]\s*|\s+(?:is\s+)?(?=\W{{0,2}}\d))"
        if match := re.search(label + r"(.+?)(?: [|·•] |$)", line):
            return match[1]
    return None


def shown_value(screen: Screen, target: Target) -> str | None:
    found = shown_values(screen, target)
    return found[0][1] if len(found) == 1 else None


def shown_number(screen: Screen, target: Target) -> Decimal | None:
    found = shown_values(screen, target)
    return number_in(screen, target, *found[0]) if len(found) == 1 else None


def number_in(screen: Screen, target: Target, widget: Widget, text: str) -> Decimal | None:
    """Read the number in one of the target's shown values."""
    # After an empty value comes the next label, and the figure in "Items 3" is that label's.
    is_another_label = not _FIGURE.match(text) and widget not in find(screen, target) and text == widget.text
    return None if is_another_label else next(iter(numbers_in(text)), None)
