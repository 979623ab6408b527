"""Reads the name, value and state of a field, a drop-down or a slider."""

import re
from typing import Any

from gherkin2ltl_runner.drivers.android.nodes import (
    Node,
    actions_of,
    box_of,
    class_of,
    has,
    id_of,
    is_in_web_view,
    words_of,
)
from gherkin2ltl_runner.drivers.android.roles import DATE_OR_TIME, input_type, thumbs_of
from gherkin2ltl_runner.gui.model.screen import InputConstraints

# By android.text.InputType: a class with a variation or a flag, or else the class alone.
_KINDS = {0x21: "email", 0xD1: "email", 0x11: "url", 0x2002: "decimal", 0x24: "time"}
_KINDS |= {0x2: "numeric", 0x3: "tel", DATE_OR_TIME: "date"}
_FIGURE = re.compile(r"(?:^|(?<=\n)|(?<=, ))(?:Value, )?(-?\d+(?:[.,]\d+)?) ?%?(?:$|\n|, )")


def label_of(field: Node) -> Node | None:
    """Find the label or placeholder that Compose puts inside a field, before any supporting text."""
    return next((child for child in field if class_of(child).endswith("TextView") and words_of(child)), None)


def field_details(node: Node) -> dict[str, Any]:
    text, hint, label = node.get("text", ""), node.get("hint", ""), label_of(node)
    is_hint = has(node, "showing-hint") or (node.get("showing-hint") is None and bool(text) and text == hint)
    kind = _KINDS.get(input_type(node) & 0x2FFF) or _KINDS.get(input_type(node) & 0xF, "text")
    longest = node.get("max-text-length", "")
    # Compose marks the field and shows the reason inside it. Flutter only announces the reason.
    said = (c for c in node if c is not label and (has(node, "content-invalid") or c.get("live-region", "0") != "0"))
    error = node.get("error") or next((words_of(child) for child in said if words_of(child) and not len(child)), "")
    return {
        "text": "",
        "label": "\n".join(dict.fromkeys(filter(None, [node.get("content-desc", "").strip(), *_words_on(label)]))),
        "value": "" if is_hint else text,
        "hint": hint or (text if is_hint else ""),
        "error": error,
        "invalid": bool(error) or has(node, "content-invalid"),
        "rules": InputConstraints(
            "password" if has(node, "password") else kind, max_length=int(longest) if longest.isdecimal() else 0
        ),
    }


def is_only_predicted(field: Node) -> bool:
    """Recognise a text that Flutter shows though the app turned it down: the cursor has nothing to move over."""
    actions = actions_of(field)
    has_letters = any(action.endswith("AT_MOVEMENT_GRANULARITY") for action in actions)
    return "SET_SELECTION" in actions and not has_letters and not is_in_web_view(field)


def _words_on(label: Node | None) -> list[str]:
    return [] if label is None else [words_of(label), label.get("content-desc", "")]


def select_details(node: Node) -> dict[str, Any]:
    """Read a drop-down's choice: from a Spinner's child, or as a field's value if it is an exposed drop-down."""
    if not (node.get("hint") or node.get("text") or class_of(node).endswith("EditText")):
        return {"value": next((each.get("text") for each in node.iter() if each.get("text")), "")}
    field = field_details(node)
    return field | {"text": "\n".join(filter(None, [field["label"] or field["hint"], field["value"]]))}


def range_details(node: Node) -> dict[str, Any]:
    """Read a slider's name and value. The server writes a float; Flutter has it in the description instead."""
    description = node.get("content-desc", "").strip()
    said = _FIGURE.search(description)
    value = node.get("text", "").removesuffix(".0") or (said and said[1])
    details: dict[str, Any] = {"text": "", "label": _FIGURE.sub("", description, 1).strip(", \n"), "value": value}
    track = node.getparent()
    if track is not None and (thumbs := thumbs_of(track)):  # its name, its id and its length are the track's
        details |= {"label": track.get("content-desc", ""), "ids": tuple(filter(None, [id_of(track)]))}
        details |= {"box": box_of(track)} if len(thumbs) == 1 else {}
    return details | {"rules": InputConstraints("range")}
