"""The value that a name stands for: a field's content, or the figure after a label."""

import re
from decimal import Decimal

from gherkin2ltl.language.meaning import Target
from gherkin2ltl.language.numbers import numbers_in
from gherkin2ltl_runner.gui.names import as_name, fold
from gherkin2ltl_runner.gui.screen import Screen, Widget
from gherkin2ltl_runner.gui.targets import find, scope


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
        after = next((w for w in nearby if w.index > label.index and (w.text or w.value is not None)), None)
        if after and label.role in ("text", "heading") and as_name(label.text) == name:
            labelled.append((after, after.text if after.value is None else after.value))
    # A heading "Total" over a page is not the label of its first paragraph when "Total: 5" is there too.
    figures = [(widget, text) for widget, text in labelled if re.match(r"\W{0,3}\d", text)]
    return list(dict(figures or labelled).items())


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
    return next(iter(numbers_in(shown_value(screen, target) or "")), None)
