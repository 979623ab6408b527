"""Finds which field a message on the screen is about."""

import re
from collections import defaultdict
from typing import NamedTuple

from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import find_words, fold


class ValidationFailure(NamedTuple):
    """Records that the app refused `value` in a field, with these words."""

    form: str
    field: str
    message: str
    value: str


def is_complaint(text: str) -> bool:
    return lexicon.mentions("complaint", fold(text))


def remarks(screen: Screen, form: list[Widget], fields: list[Widget]) -> list[tuple[Widget, str]]:
    """List each help text or message that the form shows, with its field."""
    found = [(field, text) for field in fields for text in (field.error, field.help) if text]
    own = " ".join(text for _, text in found)
    labels = {line for field in fields for line in (*field.label.split("\n"), field.nearby)}
    cues = [(each, "".join(re.findall(r"^\w+", fold(each.name)))) for each in fields]  # spare a long form most matching
    in_form, fields_in = {widget.index for widget in form}, defaultdict[int, list[Widget]](list)
    for each in fields:
        for outer in (each, *screen.ancestors(each)):
            fields_in[outer.index].append(each)
    for widget in screen.widgets:
        if widget.role == "text" and widget.text not in labels and widget.text not in own:
            for line in widget.text.split("\n"):
                folded = fold(line)
                field = _named_in(line, [each for each, cue in cues if cue in folded])
                if not field and widget.index in in_form:
                    near = next(filter(None, (fields_in[outer.index] for outer in screen.ancestors(widget))), [])
                    field = near[0] if len(near) == 1 else _nearest(widget, fields)
                field = field or _only_candidate(widget, line, fields)
                found += [(field, line)] if field else []
    return found


def _named_in(text: str, fields: list[Widget]) -> Widget | None:
    """Find the field that the text starts with or complains of. One after "than" or "after" is what it is compared to."""
    mentions = [(match, field) for field in fields for match in [mention(field, text)] if match]
    subjects = [
        (match.start(), -len(match[0]), field.index, field)
        for match, field in mentions
        if not re.search(
            r"\b(than|after|before|exceed|match|as|from|to|of)( the| your)? $", match.string[: match.start()]
        )
    ]
    return min(subjects)[3] if subjects else None


def mention(field: Widget, text: str) -> re.Match[str] | None:
    name = re.sub(r"\(.*\)", "", field.name)
    return find_words(name, text) or find_words(name.strip(": *") + "s", text) if name.strip() else None


def _nearest(text: Widget, fields: list[Widget]) -> Widget | None:
    above = next((field for field in reversed(fields) if field.index < text.index), None)
    below = next((field for field in fields if field.index > text.index), None)
    if below and below.invalid and not (above and above.invalid) and is_complaint(text.text):
        return below
    return above


def _only_candidate(widget: Widget, text: str, fields: list[Widget]) -> Widget | None:
    flagged = [field for field in fields if field.invalid] or fields
    return flagged[0] if len(flagged) == 1 and (widget.message or is_complaint(text)) else None
