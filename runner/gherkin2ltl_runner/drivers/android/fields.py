"""Typing into a field and setting a slider. Appium reports success either way, so each checks what arrived."""

import re
from functools import partial

from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.handset import Refused
from gherkin2ltl_runner.gui.driver import NoEffect, NotDone
from gherkin2ltl_runner.gui.screen import Screen, Widget

MAX_SLIDER_TAPS = 12  # each halves the stretch of the track that is left
SLIDER_REACTION = 0.3  # seconds. Near the end, a tap often leaves the value as it was
EXACT = 1e-4  # a slider's value is a 32-bit float
_TAKEN = {"numeric": r"\d*", "decimal": r"\d*\.?\d*", "tel": r"[\d+]*"}  # Android drops other characters


def present(display: Display, widget: Widget) -> Widget:
    if found := display.counterpart(widget):
        return found
    raise NotDone(f'"{widget.name}" is no longer on the screen')


def focused_field(screen: Screen) -> Widget | None:
    return next((widget for widget in reversed(screen.widgets) if widget.focused), None)


def focus(display: Display, field: Widget) -> Widget | None:
    """Taps it, as a person does. Returns what has the focus then: a search bar may open a field of its own."""
    if field.focused:
        return field
    before = display.dump

    def place(screen: Screen) -> object:
        now = focused_field(screen)
        return now and (now.handle, now.name)

    def has_moved(screen: Screen) -> bool:
        return focused_field(screen) is not None and (place(screen), display.dump.window) != (
            place(before.screen),
            before.window,
        )

    display.tap(field)
    display.wait_for(lambda screen: has_moved(screen) or dialog_of(screen) != dialog_of(before.screen))
    return focused_field(display.screen) if has_moved(display.screen) else None


def dialog_of(screen: Screen) -> Widget | None:
    return next((widget for widget in reversed(screen.widgets) if widget.role == "dialog"), None)


def fill(display: Display, field: Widget, text: str) -> None:
    """The field has the focus. The app may change what it is given, but something must arrive."""
    handset = display.handset
    if field.value == text or _arrives(display, field, text):
        return
    if (
        not re.fullmatch(_TAKEN.get(field.rules.kind, "(?s).*"), text)
        or field.value == text[: field.rules.max_length or None]
    ):
        return  # the field's own rules have left it as it was
    # Some fields listen only to a keyboard. The field may also have made of this text what it already had.
    if field.value:
        _arrives(display, field, "")
    if not (text and not present(display, field).value and display.changes(lambda: handset.type_keys(text))):
        raise NoEffect(f'the text did not arrive in "{field.name}"' if text else f'"{field.name}" kept its text')


def _arrives(display: Display, field: Widget, text: str) -> bool:
    before = display.current().screen.content
    try:
        display.handset.set_text(field.handle, text)
    except Refused:
        return False
    return display.wait_for(lambda screen: screen.content != before)


def slide(display: Display, slider: Widget, text: str) -> None:
    number = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*%?\s*", text)
    if number is None:
        raise NotDone(f'"{slider.name}" is a slider, which takes a number')
    wanted = float(number[1])

    def error() -> float:
        return float((present(display, slider).value or "nan").replace(",", ".")) - wanted

    # A finger comes first, since many apps store the value only when it lifts.
    low, high, takes_a_number = 0.0, 1.0, slider.index not in display.dump.touch_sliders
    errors = {error()}
    for _ in range(MAX_SLIDER_TAPS):
        if not abs(error()) > EXACT:
            break
        middle = (low + high) / 2
        display.changes(partial(display.handset.tap, slider.box.point(middle)), SLIDER_REACTION)
        low, high = (middle, high) if error() < 0 else (low, middle)
        errors.add(error())
    if takes_a_number and len(errors) > 1 and abs(error()) > EXACT:  # only to finish what a finger could begin
        display.changes(partial(display.handset.set_text, slider.handle, number[1]))
    if not abs(error()) < EXACT:
        raise NoEffect(f'"{slider.name}" did not go to {text}: it is at {present(display, slider).value}')
