"""Turns gestures into a device's inputs, and its page sources into screens."""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import replace

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import fields, interruptions, keys, pickers, sliders
from gherkin2ltl_runner.drivers.android.device import AndroidDevice, Refused, crashes_in
from gherkin2ltl_runner.drivers.android.display import MAX_SCROLLS, Display
from gherkin2ltl_runner.drivers.android.dumps import CAPABILITIES, Dump
from gherkin2ltl_runner.drivers.android.links import tap_link
from gherkin2ltl_runner.drivers.android.nodes import Point
from gherkin2ltl_runner.drivers.android.toasts import Toasts
from gherkin2ltl_runner.drivers.android.windows import is_ours
from gherkin2ltl_runner.gui.actions.combobox import PICKER
from gherkin2ltl_runner.gui.driver import (
    DeviceError,
    Gesture,
    Incident,
    NoEffect,
    NotActionable,
    Reading,
    ReadOptions,
    Unverifiable,
)
from gherkin2ltl_runner.gui.model.browser_state import BrowserState
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget

LAUNCH_SECONDS = 30.0
TOAST_SECONDS = 4.0  # the on-device server keeps the last toast for 3.5, even across a reset
BACKGROUND_SECONDS = 1.0  # enough for onStop
LONG_PRESS_SECONDS = 0.8  # twice Android's threshold
_END_WITH_A_READING = {Verb.TYPE, Verb.SELECT, Verb.EXPAND, Verb.COLLAPSE, Verb.SCROLL, Verb.RESTART, Verb.PAUSE_RESUME}


def _outline(screen: Screen) -> str:
    return f"{screen.heading} {[widget.name for widget in screen.widgets if widget.role == 'button'][:3]}"


def _checks_its_effect(gesture: Gesture) -> bool:
    """Return whether the driver reads the screen after the last input of this gesture."""
    if gesture.verb == Verb.TAP:
        return bool(gesture.words) or (gesture.widget is not None and gesture.widget.role == "checkbox")
    return gesture.verb in _END_WITH_A_READING


class AndroidDriver:
    capabilities = CAPABILITIES

    def __init__(self, device: AndroidDevice, dismiss: Collection[str] = ()) -> None:
        """Drive this device. `dismiss` names dialogs, or their buttons, to close if they cover the app as it starts."""
        self.device, self.clock, self._dismiss = device, device.clock, dismiss
        self._display = Display(device)
        self._activities: dict[tuple[str, str], str] = {}  # by package and window: asking costs a call through adb
        self._is_toast: dict[str, bool] = {}
        self._toasts = Toasts()
        self._crash = ""
        self._home: tuple[str, str] | None = None  # the screen at launch, where Back leaves the app
        self._incidents: list[Incident] = []
        self._typed: dict[tuple[str, str], tuple[str, str]] = {}  # by window and handle: the field's name and the text
        self._has_rotated = self._clipboard_is_clean = False
        self._is_launching = False  # no gesture has been made since the launch

    def reset(self) -> None:
        """Clear the app's data and launch it, with the device online, upright and in the theme that it had."""
        device, display = self.device, self._display
        device.clear_data()
        device.set_offline(False)
        device.set_dark_mode(None)
        if self._has_rotated:
            with contextlib.suppress(Refused):  # a launcher may be locked in landscape
                device.rotate(False)
            self._has_rotated = False
        if display.dump.toasts:
            self.clock.sleep(max(self._toasts.listed_until() - self.clock.now(), 0))
            display.wait_for(lambda _screen: not display.dump.toasts, TOAST_SECONDS)
        self.start()

    def start(self) -> None:
        """Forget all that happened before, such as a crash that is still in the log, and launch the app."""
        self.device.new_log_lines()
        self._toasts = Toasts()
        self._incidents, self._home, self._clipboard_is_clean = [], None, False
        self._launch()

    def _launch(self) -> None:
        """Launch the app and wait for it. Appium's own wait gives up on a splash screen or a permission dialog."""
        display, self._crash, self._activities, self._typed = self._display, "", {}, {}
        display.is_stuck, self._is_launching = False, True
        self.device.launch()
        if not display.wait_for(lambda _screen: self._comes_to_front() or self._crash, LAUNCH_SECONDS):
            hint = "Name the button to tap with --dismiss." if display.screen.veiled else "Unlock the device."
            raise DeviceError(
                f"{self.device.package} did not come to the front. In front was {interruptions.describe(display.dump)}"
                f"\n{hint} Check that the app starts by hand."
            )

    def _comes_to_front(self) -> bool:
        """Return whether the app is in front. If not, look in the log for a crash, and close a system dialog."""
        display, package = self._display, self.device.package
        if not (is_ours(display.dump.package, package) or self._crash or self._find_crash()) and (
            button := interruptions.closing_button(display.dump, self._is_launching, self._dismiss)
        ):
            display.changes(lambda: self.device.tap(button.box.point()))
        return is_ours(display.dump.package, package)

    def _find_crash(self) -> str:
        found = list(crashes_in(self.device.new_log_lines(), self.device.package))
        self._incidents += found
        self._crash = self._crash or next((incident.detail for incident in found), "")
        return self._crash

    def read(self, options: ReadOptions) -> Reading:
        device, display = self.device, self._display
        start = display.read(options)
        if display.dump.has_keyboard:  # the widgets under it are not in the source
            device.hide_keyboard()
            start = display.read(options)
        self._comes_to_front()
        if display.is_reusable:  # a system dialog has been closed
            start = display.read(options)
        dump, end = display.dump, self.clock.now()
        window = dump.package, dump.window
        self._ask_about(dump)
        presence = AppState.IN_APP if dump.screen.widgets else AppState.BLANK
        if dump.package and not is_ours(dump.package, device.package):
            presence = AppState.OUTSIDE
        place = (self._activities[window], _outline(dump.screen))
        self._home = self._home or (place if presence == AppState.IN_APP else None)
        screen = replace(
            dump.screen,
            widgets=self._widgets(dump, start, end),
            activity=self._activities[window],
            presence=AppState.CRASHED if self._crash else presence,
            crash=self._crash,
            truncated=dump.screen.truncated or display.is_stuck,
            can_go_back=place != self._home,
            awake=options.wake_lock and device.holds_wake_lock(),
            browser_state=BrowserState(
                clipboard=self._clipboard() if AssertionKind.CLIPBOARD in options.browser_kinds else ""
            ),
        )
        return Reading(screen, start, end)

    def _ask_about(self, dump: Dump) -> None:
        """Ask for what the source lacks: a new window's activity, and whether a new toast is really a notification."""
        device, window = self.device, (dump.package, dump.window)
        unknown, tickers = [text for text in dump.toasts if text not in self._is_toast], list[str]()
        if not dump.package:
            self._activities[window] = ""
        if window not in self._activities and unknown:
            self._activities[window], tickers = device.activity_and_tickers()
        elif window not in self._activities:
            self._activities[window] = device.activity()
        elif unknown:
            tickers = device.notification_tickers()
        self._is_toast |= {text: text not in tickers for text in unknown}

    def _clipboard(self) -> str:
        """Read the clipboard. Empty it at its first use after a reset, or an earlier run's text could pass for new."""
        if not self._clipboard_is_clean:
            self.device.set_clipboard("")
            self._clipboard_is_clean = True
        return self.device.clipboard()

    def _widgets(self, dump: Dump, start: float, end: float) -> tuple[Widget, ...]:
        widgets = dump.screen.widgets
        if pickers.is_picker(dump.screen):
            widgets = tuple(replace(w, rules=PICKER) if w.role == "dialog" else w for w in widgets)
        if self._typed:
            widgets = tuple(self._as_typed(widget, dump.window) for widget in widgets)
        toasts = self._toasts.may_have_gone(filter(self._is_toast.get, dump.toasts), start, end)
        numbered = enumerate(toasts, len(widgets))
        return *widgets, *(Widget(index, "text", text, message=True, untold=toasts[text]) for index, text in numbered)

    def _as_typed(self, widget: Widget, window: str) -> Widget:
        """Restore what typing hid: a password, which reads as dots, and a name that was only a placeholder."""
        if widget.role != "field" or (window, widget.handle) not in self._typed:
            return widget
        name, text = self._typed[window, widget.handle]
        if widget.rules.kind == "password" and len(widget.value or "") == len(text):
            widget = replace(widget, value=text)
        return replace(widget, nearby=name) if widget.value == text and not (widget.label or widget.hint) else widget

    def perform(self, gesture: Gesture) -> None:
        display = self._display
        display.is_stuck &= gesture.verb == Verb.SCROLL
        self._is_launching = display.is_reusable = ends_with_a_reading = False
        try:
            if gesture.widget and gesture.verb not in (Verb.KEY, Verb.SCROLL, Verb.SWIPE):
                self._perform_on(gesture.widget, gesture)
            else:
                self._perform(gesture)
            ends_with_a_reading = _checks_its_effect(gesture)
        except Unverifiable:
            if not (gesture.confined or self._find_crash()):  # an action that the runner chose promises nothing
                raise
        except (NotActionable, NoEffect):
            if not self._find_crash():  # a frozen app takes no input, and the next reading says why
                raise
        finally:
            display.is_outdated = True
            display.is_reusable &= ends_with_a_reading

    def _perform_on(self, widget: Widget, gesture: Gesture) -> None:
        device, value = self.device, gesture.value
        match gesture.verb:
            case Verb.TAP if gesture.words:
                tap_link(self._display, widget, gesture.words)
            case Verb.TAP if widget.role == "checkbox":  # so that a slow switch is not taken for a dead one
                before = self._display.screen.content
                device.tap(self._point(widget, value))
                self._display.wait_for(lambda screen: screen.content != before)
            case Verb.EXPAND | Verb.COLLAPSE:
                self._display.changes(lambda: self._display.tap(widget))
            case Verb.TAP:
                device.tap(self._point(widget, value))
            case Verb.DOUBLE_TAP:
                device.double_tap(self._point(widget, value))
            case Verb.LONG_PRESS:
                device.long_press(self._point(widget, value), gesture.seconds or LONG_PRESS_SECONDS)
            case Verb.DRAG if gesture.to:
                device.drag(self._point(widget), self._point(gesture.to))
            case Verb.TYPE if widget.role == "slider":
                sliders.slide(self._display, fields.present(self._display, widget), value or "")
            case Verb.TYPE:
                self._type(fields.present(self._display, widget), value or "")
            case Verb.SELECT if pickers.is_picker(self._display.current().screen):
                pickers.pick(self._display, widget.name, value or "")
            case Verb.DISMISS:  # its list. With none open, Back would leave the screen
                if self._display.current().popups or not self._display.counterpart(widget):
                    self._display.changes(lambda: device.press(keys.BACK))
            case _:
                raise NotActionable(f"there is no way to {gesture.verb} on Android")

    def _perform(self, gesture: Gesture) -> None:
        device, display, widget, value = self.device, self._display, gesture.widget, gesture.value
        match gesture.verb:
            case Verb.KEY:
                self._press(widget, value or "")
            case Verb.BACK:
                device.press(keys.BACK)
            case Verb.SCROLL if value in ("top", "bottom"):
                for _ in range(MAX_SCROLLS):
                    if not display.scroll(widget and display.counterpart(widget), "up" if value == "top" else "down"):
                        break
            case Verb.SCROLL if value:
                display.scroll(widget and display.counterpart(widget), value)
            case Verb.SCROLL:
                pass  # "I scroll to": it is in view
            case Verb.SWIPE:
                device.swipe(display.area_of(widget), value or "left")
            case Verb.GO_OFFLINE | Verb.GO_ONLINE:
                self.device.set_offline(gesture.verb == Verb.GO_OFFLINE)
            case Verb.SET_THEME:
                self.device.set_dark_mode(value == "dark")
            case Verb.COPY:
                self.device.set_clipboard(value or "")
            case Verb.PAUSE_RESUME:
                with self._away():
                    device.launch()
                    display.wait_for(lambda _screen: self._comes_to_front())
            case Verb.ROTATE:
                self._has_rotated = True
                device.rotate(value == "landscape" if value else not self._is_landscape())
            case Verb.OPEN:
                device.open_link(value or "")
            case Verb.RESTART:
                with self._away():
                    device.stop()
                    self._launch()
            case _:
                raise NotActionable(f"there is no way to {gesture.verb} on Android")

    def _point(self, widget: Widget, percentages: str | None = None) -> Point:
        if spot := Spot.read(percentages):
            return widget.box.point(*spot.fractions)
        return self._display.point_on(widget)

    def _type(self, field: Widget, text: str) -> None:
        display = self._display
        was_picking = pickers.is_picker(display.screen)
        focused = fields.focus(display, field)
        if focused is None:
            display.settle()  # a picker may be opening
        if not was_picking and pickers.is_picker(display.screen):
            pickers.pick(display, field.name, text)
        elif focused:
            self._typed[display.dump.window, focused.handle] = field.name, text
            fields.fill(display, focused, text)
        else:
            raise NoEffect(f'"{field.name}" was tapped, but it did not take the focus')

    def _press(self, widget: Widget | None, key: str) -> None:
        code, modifiers = keys.key_event(key)
        if widget and Verb.TYPE not in widget.verbs:  # a finger cannot give it the focus without activating it
            if key not in ("Enter", "Space"):
                raise NotActionable(f'on Android, "{widget.name}" takes no key but Enter or Space')
            self._display.tap(widget)
        elif widget and not fields.focus(self._display, fields.present(self._display, widget)):
            raise NoEffect(f'"{widget.name}" was tapped, but it did not take the focus')
        elif (code, modifiers) == (keys.ENTER, 0) and (field := fields.focused_field(self._display.current().screen)):
            fields.press_enter(self._display, field)
        else:
            self.device.press(code, modifiers)

    @contextlib.contextmanager
    def _away(self) -> Iterator[None]:
        """Go to the home screen first, which is when many apps save. Afterwards, redo a rotation that this undid."""
        was_turned = self._has_rotated and self._is_landscape()
        self.device.press(keys.HOME)
        self.clock.sleep(BACKGROUND_SECONDS)
        yield
        if was_turned and not self._is_landscape():
            self._display.is_reusable = False
            with contextlib.suppress(Refused):  # the app may start on a screen that is locked upright
                self.device.rotate(True)

    def _is_landscape(self) -> bool:
        across, down = self._display.current().screen.size
        return across > down

    def incidents(self) -> list[Incident]:
        self._find_crash()
        found, self._incidents = self._incidents, []
        return found

    def screenshot(self) -> bytes | None:
        return self.device.screenshot()

    def close(self) -> None:
        self.device.close()
