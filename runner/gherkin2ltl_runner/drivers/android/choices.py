"""Choosing an option from a spinner, an exposed drop-down or a field's suggestions."""

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import fields, keys
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.dumps import Dump
from gherkin2ltl_runner.gui.actions.resolve import Missing
from gherkin2ltl_runner.gui.driver import NoEffect
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words


def choose(display: Display, control: Widget, option: str, closed: Dump) -> None:
    """The control has been tapped. `closed` is the screen before that: what was on it is no option."""
    known = {(widget.role, widget.name, widget.box) for widget in closed.screen.widgets}

    def is_new(widget: Widget) -> bool:
        return widget.value is None and (widget.role, widget.name, widget.box) not in known

    def matches(screen: Screen) -> list[Widget]:
        return find(screen, Target(option), Verb.TAP, among=is_new)

    def list_of(screen: Screen) -> Widget | None:
        return next((w for w in reversed(screen.widgets) if Verb.SCROLL in w.verbs and is_new(w)), None)

    if Verb.TYPE in control.verbs and not matches(display.screen) and (field := fields.focused_field(display.screen)):
        # Many offer no suggestion that equals what is typed, and Android's own offers none for a single letter.
        for typed in filter(None, (option[:-1], option)):
            fields.fill(display, display.counterpart(field) or field, typed)
            if display.wait_for(matches) or list_of(display.screen):
                break
    elif not list_of(display.screen):
        display.wait_for(matches)
    if not display.scroll_to(matches, list_of):
        offered = [w.name for w in display.screen.widgets if Verb.TAP in w.verbs and w.name and is_new(w)]
        if _is_open(display.dump, closed):
            display.changes(lambda: display.handset.press(keys.BACK))
        raise Missing(
            f'"{control.name}" has no option "{option}"' + f"; it offers {', '.join(offered[:12])}" * bool(offered)
        )
    chosen = matches(display.screen)[-1]
    if not (chosen.role == "checkbox" and chosen.checked and accept_button(display.screen)):
        display.changes(lambda: display.tap(chosen))
    if _is_open(display.dump, closed) and matches(display.screen) and (button := accept_button(display.screen)):
        display.changes(lambda: display.tap(button))
    if not (chosen.checked or display.wait_for(lambda _screen: _has_taken(display, control, option))):
        raise NoEffect(f'"{option}" was tapped, but "{control.name}" did not take it')


def accept_button(screen: Screen) -> Widget | None:
    dialog = fields.dialog_of(screen)
    buttons = [widget for widget in screen.contents(dialog) if widget.role == "button"] if dialog else []
    return next(
        (w for w in buttons if "android:id/button1" in w.ids or lexicon.means("accepts", as_name(w.name))), None
    )


def _is_open(now: Dump, closed: Dump) -> bool:
    has_new_dialog = fields.dialog_of(now.screen) not in (None, fields.dialog_of(closed.screen))
    return now.window != closed.window or len(now.popups) > len(closed.popups) or has_new_dialog


def _has_taken(display: Display, control: Widget, option: str) -> bool:
    """It may show the option in other words, as "EUR" for "Euro", or be gone. A plain button need show nothing."""
    now = display.counterpart(control)
    if now is None or now.value is None:
        return True
    return bool(find_words(option, now.value)) or now.value not in (control.value, option[:-1])
