"""The Android driver."""

import re
from dataclasses import replace
from functools import lru_cache

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.drivers.android import dumps
from gherkin2ltl_runner.drivers.android.handset import BACK, KEYCODES, Handset, Point, crashes_in
from gherkin2ltl_runner.gui.driver import DeviceError, Gesture, Incident, NotDone, Reading, Watch
from gherkin2ltl_runner.gui.screen import Box, Presence, Screen, Widget

LAUNCH_SECONDS = 30.0
TOAST_SECONDS = 4.0  # the on-device server keeps the last toast for 3.5, even across a reset
_POLL = 0.1
_ASKS_FOR_THE_APP = re.compile(r"permissioncontroller|packageinstaller")


@lru_cache(maxsize=512)
def _understand(source: str, selectors: frozenset[str]) -> tuple[Screen, str, str]:
    """The screen, the package in front, and what tells its window from others."""
    root = dumps.parse(source)
    window = next(iter(dumps.windows(root)), None)
    screen = dumps.to_screen(root, selectors, dumps.toasts(root))
    if window is None:
        return screen, "", ""
    ids = sorted({node.get("resource-id", "") for node in window.iter()})
    return screen, window.get("package", ""), window.get("window-id") or f"{screen.heading} {ids}"


def _outline(screen: Screen) -> str:
    return f"{screen.heading} {[widget.name for widget in screen.widgets if widget.role == 'button'][:3]}"


class AndroidDriver:
    has_side_effects = True

    def __init__(self, handset: Handset) -> None:
        self._handset, self.clock = handset, handset.clock
        self._screen = Screen()
        self._window: tuple[str, str] | None = None
        self._activity = self._crash = ""
        self._home: tuple[str, str] | None = None  # the screen at launch, where Back leaves the app
        self._unfocused: Widget | None = None  # the field that was typed into last
        self._incidents: list[Incident] = []
        self._passwords: dict[str, str] = {}
        self._landscape = False

    def reset(self) -> None:
        handset = self._handset
        handset.clear_data()
        if self._landscape:
            self._rotate(landscape=False)
        handset.new_log_lines()
        self._incidents, self._home = [], None
        self._launch()
        give_up = self.clock.now() + TOAST_SECONDS
        stale = {widget.text for widget in self._screen.widgets if widget.message}
        while stale and self.clock.now() < give_up and stale & set(dumps.toasts(dumps.parse(handset.source()))):
            self.clock.sleep(_POLL)

    def _launch(self) -> None:
        """Appium does not wait for a launch, and its own wait gives up on a splash screen or a permission dialog."""
        handset, give_up = self._handset, self.clock.now() + LAUNCH_SECONDS
        self._crash, self._window, self._passwords = "", None, {}
        handset.launch()
        while not self._is_ours(_understand(handset.source(), frozenset())[1]) and not self._find_crash():
            if self.clock.now() > give_up:
                raise DeviceError(
                    f"{handset.package} did not come to the front. Unlock the device, and check that the app starts."
                )
            self.clock.sleep(_POLL)

    def _is_ours(self, package: str) -> bool:
        return package == self._handset.package or _ASKS_FOR_THE_APP.search(package) is not None

    def _find_crash(self) -> str:
        found = list(crashes_in(self._handset.new_log_lines(), self._handset.package))
        self._incidents += found
        self._crash = self._crash or next((incident.detail for incident in found), "")
        return self._crash

    def read(self, watch: Watch) -> Reading:
        handset, start = self._handset, self.clock.now()
        source = handset.source()
        end = self.clock.now()
        screen, package, window = _understand(source, watch.selectors)
        if (package, window) != self._window:  # the activity and the log cost a call through adb
            self._window, self._activity = (package, window), handset.activity()
        presence = Presence.IN_APP if screen.widgets else Presence.BLANK
        if not self._is_ours(package) and not self._crash:
            self._find_crash()
            self._close_foreign_error(screen)
            presence = Presence.OUTSIDE if package else Presence.BLANK
        self._home = self._home or (self._activity, _outline(screen))
        self._screen = replace(
            self._with_passwords(screen),
            activity=self._activity,
            presence=Presence.CRASHED if self._crash else presence,
            crash=self._crash,
            can_go_back=(self._activity, _outline(screen)) != self._home,
            awake=watch.wake_lock and handset.holds_wake_lock(),
        )
        return Reading(self._screen, start, end)

    def _close_foreign_error(self, screen: Screen) -> None:
        """ "System UI isn't responding" is not our app's fault, and it covers our app."""
        buttons = [w for w in screen.widgets if {"android:id/aerr_wait", "android:id/aerr_close"} & set(w.ids)]
        if buttons and not self._crash:
            self._handset.tap(buttons[-1].box.point())

    def _with_passwords(self, screen: Screen) -> Screen:
        """A password field gives back dots."""
        if not self._passwords:
            return screen
        known = {
            w.index: text
            for w in screen.widgets
            if (text := self._passwords.get(w.handle)) and len(w.value or "") == len(text)
        }
        return replace(
            screen, widgets=tuple(replace(w, value=known[w.index]) if w.index in known else w for w in screen.widgets)
        )

    def perform(self, gesture: Gesture) -> None:
        handset, widget, value = self._handset, gesture.widget, gesture.value
        match gesture.verb:
            case Verb.TAP:
                handset.tap(self._point(widget, value))
            case Verb.DOUBLE_TAP:
                handset.double_tap(self._point(widget, value))
            case Verb.LONG_PRESS:
                handset.long_press(self._point(widget, value))
            case Verb.TYPE if widget:
                handset.set_text(widget.handle, value or "")
                self._passwords |= {widget.handle: value or ""} if widget.rules.kind == "password" else {}
                if not widget.focused and widget.role == "field":
                    self._unfocused = widget
            case Verb.KEY:
                self._press(widget, value or "")
            case Verb.BACK:
                handset.press(BACK)
            case Verb.SCROLL if value:
                self._scroll(widget, value)
            case Verb.SCROLL:
                pass  # "I scroll to": it is in view
            case Verb.SWIPE:
                handset.swipe(widget.box if widget else self._middle(), value or "left")
            case Verb.DRAG:
                handset.drag(self._point(widget), self._point(gesture.to))
            case Verb.PAUSE_RESUME:
                handset.pause_and_resume()
            case Verb.ROTATE:
                self._rotate(value == "landscape" if value else not self._landscape)
            case Verb.OPEN:
                handset.open_link(value or "")
            case Verb.RESTART:
                handset.stop()
                self._launch()
            case _:
                raise NotDone(f"there is no way to {gesture.verb} on Android")
        if gesture.verb != Verb.TYPE:
            self._unfocused = None

    def _press(self, widget: Widget | None, key: str) -> None:
        if key not in KEYCODES and key.lower() not in KEYCODES:
            raise NotDone(f"Android has no key {key!r}")
        # Setting a field's text does not focus it, and the key is meant for the field.
        field = widget or self._unfocused
        if field and not any(each.focused and each.handle == field.handle for each in self._screen.widgets):
            self._handset.tap(field.box.point())
        self._handset.press(KEYCODES.get(key) or KEYCODES[key.lower()])

    def _rotate(self, landscape: bool) -> None:
        self._landscape = landscape
        self._handset.rotate(landscape)

    def _scroll(self, widget: Widget | None, direction: str) -> None:
        scrollers = [each for each in self._screen.widgets if Verb.SCROLL in each.verbs]
        scroller = widget or max(scrollers, key=lambda each: each.box.area, default=None)
        area, to_the_end = scroller.box if scroller else self._middle(), {"top": "up", "bottom": "down"}
        for _ in range(30 if direction in to_the_end else 1):
            before = self._handset.source() if direction in to_the_end else ""
            self._handset.scroll(area, to_the_end.get(direction, direction))
            if not before or self._handset.source() == before:
                break

    def _middle(self) -> Box:
        """Clear of the edges, where a swipe belongs to the system."""
        width, height = self._screen.size
        return Box(width // 8, height // 5, width * 7 // 8, height * 4 // 5)

    def _point(self, widget: Widget | None, percentages: str | None = None) -> Point:
        assert widget
        if percentages:
            return widget.box.point(*(float(part) / 100 for part in percentages.split(",")))
        # A tap meant for a row must not land on a button inside it.
        inner = [each.box for each in self._screen.widgets if each.parent == widget.index and Verb.TAP in each.verbs]
        points = [widget.box.point(across) for across in (0.5, 0.3, 0.1, 0.7, 0.9)]
        return next(
            (p for p in points if not any(b.left <= p[0] < b.right and b.top <= p[1] < b.bottom for b in inner)),
            points[0],
        )

    def incidents(self) -> list[Incident]:
        self._find_crash()
        found, self._incidents = self._incidents, []
        return found

    def screenshot(self) -> bytes | None:
        return self._handset.screenshot()

    def close(self) -> None:
        self._handset.close()
