"""Tests the states that a widget can be in."""

from collections.abc import Callable

from gherkin2ltl.language.ir.steps import STATES
from gherkin2ltl_runner.gui.model.screen import Widget


def _of_a_control(has: bool, widget: Widget) -> bool | None:
    return has if widget.role not in ("text", "heading") or not widget.enabled else None


def _of_a_field(has: bool, widget: Widget) -> bool | None:
    return has if widget.value is not None or widget.checked is not None else None


# None where a widget has neither the state nor its opposite.
_TESTS: dict[str, Callable[[Widget], bool | None]] = {
    "checked": lambda widget: widget.checked,
    "expanded": lambda widget: widget.expanded,
    "enabled": lambda widget: _of_a_control(widget.enabled, widget),
    "focused": lambda widget: _of_a_control(widget.focused, widget),
    "invalid": lambda widget: _of_a_field(widget.invalid, widget),
    "required": lambda widget: _of_a_field(widget.rules.required, widget),
    "empty": lambda widget: None if widget.value is None else not widget.value.strip(),
}


def can_have(widget: Widget, state: str) -> bool:
    return _TESTS[state if state in _TESTS else STATES[state]](widget) is not None


def has_state(widget: Widget, state: str) -> bool:
    return _TESTS[state](widget) is True if state in _TESTS else _TESTS[STATES[state]](widget) is False
