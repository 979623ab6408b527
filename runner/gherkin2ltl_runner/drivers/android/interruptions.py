"""Finds the buttons that close Android's own dialogs, which cover the app through no doing of the scenario."""

from collections.abc import Collection

from gherkin2ltl_runner.drivers.android.dumps import Dump
from gherkin2ltl_runner.drivers.android.windows import ERROR_BUTTONS, FULL_SCREEN_NOTICE, SYSTEM
from gherkin2ltl_runner.gui.actions.overlays import Banners
from gherkin2ltl_runner.gui.model.screen import Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name


def closing_button(dump: Dump, is_launching: bool, dismiss: Collection[str]) -> Widget | None:
    """Return the button that closes another app's window, if the driver may tap it.

    Error dialogs and "Viewing full screen" are always closed. Over a launch, so is what `dismiss` names, and a notice
    of Android's, such as "built for an older version". A question, which can be declined, is never answered.
    """
    widgets = dump.screen.widgets
    if buttons := [widget for widget in widgets if _has_id(widget, *ERROR_BUTTONS)]:
        return buttons[-1]
    if any(_has_id(widget, *FULL_SCREEN_NOTICE) for widget in widgets):
        return next((widget for widget in widgets if _has_id(widget, f"{dump.package}:id/ok")), None)
    if not (is_launching and dump.screen.veiled):
        return None
    if named := next(Banners(tuple(dismiss)).closers(dump.screen), None):
        return named
    buttons = [widget for widget in widgets if widget.role == "button"]
    if dump.package not in SYSTEM or any(map(_declines, buttons)):
        return None
    return next((button for button in buttons if _acknowledges(button)), None)


def describe(dump: Dump) -> str:
    """Name the window in front, with its first words."""
    words = [f'"{widget.name}"' for widget in dump.screen.widgets if widget.name and not widget.is_container]
    return f"{dump.package}, with {', '.join(words[:6]) or 'no words'}" if dump.package else "nothing that can be read"


def _has_id(widget: Widget, *ids: str) -> bool:
    return not set(ids).isdisjoint(widget.ids)


def _declines(button: Widget) -> bool:
    return _has_id(button, "android:id/button2") or lexicon.means("cancels", as_name(button.name))


def _acknowledges(button: Widget) -> bool:
    return _has_id(button, "android:id/button1") or as_name(button.name) in ("ok", "got it")
