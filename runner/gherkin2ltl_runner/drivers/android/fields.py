"""Types into a field. Appium reports success whatever happens, so this checks what arrived."""

import re

from gherkin2ltl_runner.drivers.android import keys
from gherkin2ltl_runner.drivers.android.device import Refused
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.gui.driver import NoEffect, NotActionable, Unverifiable
from gherkin2ltl_runner.gui.model.screen import Screen, Widget

_TAKEN = {"numeric": r"\d*", "decimal": r"\d*\.?\d*", "tel": r"[\d+]*"}  # a field may drop other keys


def present(display: Display, widget: Widget) -> Widget:
    if found := display.counterpart(widget):
        return found
    raise NotActionable(f'"{widget.name}" is no longer on the screen')


def focused_field(screen: Screen) -> Widget | None:
    return next((widget for widget in reversed(screen.widgets) if widget.focused), None)


def focus(display: Display, field: Widget) -> Widget | None:
    """Tap the field, and return the one that then has the focus: a search bar may open a field of its own."""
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
    """Put a text into the focused field, or raise NoEffect. The app may reformat it, but something must arrive."""
    device = display.device
    # A text that is set passes by a number field's filter, and would put there what no person can.
    is_filtered = not re.fullmatch(_TAKEN.get(field.rules.kind, "(?s).*"), text)
    if field.value == text or (not is_filtered and _arrives(display, field, text)):
        return
    if not is_filtered and field.value == text[: field.rules.max_length or None]:
        return  # the field's own rules have left it as it was
    # Some fields listen only to a keyboard. The field may also have made of this text what it already had.
    if field.value:
        _arrives(display, field, "")
    is_ready = text and not present(display, field).value
    if not (is_ready and (display.changes(lambda: device.type_keys(text)) or is_filtered)):
        raise NoEffect(f'the text did not arrive in "{field.name}"' if text else f'"{field.name}" kept its text')


def _arrives(display: Display, field: Widget, text: str) -> bool:
    before = display.current().screen.content
    try:
        display.device.set_text(field.handle, text)
    except Refused:
        return False
    return display.wait_for(lambda screen: screen.content != before)


def press_enter(display: Display, field: Widget) -> None:
    """Press the keyboard's action key, as a person does. Many a TextView's listener ignores the hardware key."""
    device, before = display.device, display.current()
    if action := device.keyboard_action():
        device.press_keyboard_action(action)
        return
    device.press(keys.ENTER)
    if action is None and not display.wait_for(
        lambda screen: (screen.content, display.dump.toasts) != (before.screen.content, before.toasts)
    ):
        raise Unverifiable(
            f'Enter did nothing in "{field.name}", which may listen only for the action key of a keyboard\n'
            "To press that key, start Appium with `--allow-insecure uiautomator2:adb_shell`."
        )
