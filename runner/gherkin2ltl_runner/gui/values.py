"""The value that a name stands for: a field's content, or the figure after a label."""

import re
from decimal import Decimal
from itertools import takewhile

from gherkin2ltl.language.meaning import Target
from gherkin2ltl.language.numbers import numbers_in
from gherkin2ltl_runner.gui.names import as_name, fold
from gherkin2ltl_runner.gui.screen import Screen, Widget
from gherkin2ltl_runner.gui.targets import find, scope

_FIGURE = re.compile(r"\W{0,3}([A-Z]{1,3}\W{0,2})?\d")


def shown_values(screen: Screen, target: Target) -> list[tuple[Widget, str]]:
    """Every best match. More than one means that the target is ambiguous."""
    found = find(screen, target)
    if fields := [(widget, widget.value) for widget in found if widget.value is not None]:
        return fields
    name = as_name(target.name or "")
    # Found by id, label or selector, its own text is the value.
    if holders := [(w, text) for w in found if as_name(text := _text_in(screen, w)) != name and not _leads(text, name)]:
        return holders
    if target.role == "button" or not name:
        return [(widget, widget.text) for widget in found]
    nearby = scope(screen, target.inside)
    labelled = [(widget, rest) for widget in nearby if (rest := _after_label(widget.text, name))]
    for label in found:
        if label.role in ("text", "heading") and as_name(label.text) == name:
            labelled += [(w, w.text if w.value is None else w.value) for w in _labelled_by(screen, label, nearby)]
    # A heading "Total" over a page is not the label of its first paragraph when "Total: 5" is there too.
    figures = [(widget, text) for widget, text in labelled if _FIGURE.match(text)]
    return list(dict(figures or labelled).items())


def _labelled_by(screen: Screen, label: Widget, nearby: list[Widget]) -> list[Widget]:
    """The cells under a column's heading, the figure over a caption, or else what comes next."""
    texts = [widget for widget in nearby if widget.text or widget.value is not None]
    if screen.enclosing(label, "header") and (table := screen.enclosing(label, "list")):
        cells = [w for w in screen.contents(table) if w in texts and screen.enclosing(w, "row")]
        return [cell for cell in cells if cell.box.left < label.box.right and label.box.left < cell.box.right]
    at = texts.index(label)
    if _figures_lead(texts, at):
        return [texts[at - 1]]
    # What comes next but stands higher up is the top of the next column.
    return [after for after in texts[at + 1 : at + 2] if after.box.bottom > label.box.top or not after.box.area]


def _figures_lead(texts: list[Widget], at: int) -> bool:
    """As in "12 Open, 3 Closed": the run of figures and captions begins with a figure and ends with a caption."""

    def run_length(side: list[Widget]) -> int:
        fits = (
            _is_figure(w) if step % 2 else w.place == texts[at].place and not _is_figure(w)
            for step, w in enumerate(side, 1)
        )
        return sum(takewhile(bool, fits))

    return run_length(texts[:at][::-1]) % 2 == 1 and run_length(texts[at + 1 :]) % 2 == 0


def _is_figure(widget: Widget) -> bool:
    return _FIGURE.match(widget.text if widget.value is None else widget.value) is not None


def _text_in(screen: Screen, widget: Widget) -> str:
    return widget.text or " ".join(inner.text for inner in screen.contents(widget) if inner.text)


def _leads(text: str, name: str) -> bool:
    return bool(name) and _after_label(text, name) is not None


def _after_label(text: str, name: str) -> str | None:
    """ "120" from "Total: 120", "Total 120" or a line "Total" above a line "120"; not from "Total tax: 120"."""
    lines = [fold(line) for line in text.split("\n")]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if as_name(line) == name and below:
            return below
        label = rf"(?:^|[|·•,;] ){re.escape(name)}(?:\s*[:=]\s*|\s+(?:is\s+)?(?=\W{{0,2}}\d))"
        if match := re.search(label + r"(.+?)(?: [|·•] |$)", line):
            return match[1]
    return None


def shown_value(screen: Screen, target: Target) -> str | None:
    found = shown_values(screen, target)
    return found[0][1] if len(found) == 1 else None


def shown_number(screen: Screen, target: Target) -> Decimal | None:
    found = shown_values(screen, target)
    if len(found) != 1:
        return None
    widget, text = found[0]
    # After an empty value comes the next label, and the figure in "Items 3" is that label's.
    is_another_label = not _FIGURE.match(text) and widget not in find(screen, target) and text == widget.text
    return None if is_another_label else next(iter(numbers_in(text)), None)
