"""A pretend Android device that hosts one sample app."""

import re
import traceback
from collections.abc import Callable, Mapping
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from gherkin2ltl_runner.gui.driver import Clock, NotDone
from gherkin2ltl_runner.gui.screen import Box
from gherkin2ltl_runner.samples.layout import Placed, lay_out, to_xml
from gherkin2ltl_runner.samples.toolkit import App, Handler, Page, Window, text

TOAST_SECONDS = 3.5
LAUNCHER = "com.android.launcher3"
_HOME = Window(".Launcher", lambda: Page("Home screen", [text("Phone"), text("Camera")]), 0, package=LAUNCHER)
_BACK, _HOME_KEY, _ENTER = 4, 3, 66
Point = tuple[int, int]


class Device:
    def __init__(self, app: type[App], switches: Mapping[str, str], clock: Clock) -> None:
        self.clock, self.package = clock, app.package
        self._make, self._switches = app, switches
        self._data: dict[str, Any] = {}
        self.app: App | None = None
        self.in_front = self._landscape = False
        self._log: list[str] = []
        self._toast, self._toast_ends = "", 0.0
        self._focused: Box | None = None
        self._drawn: tuple[Placed, str] | None = None

    @property
    def window(self) -> Window:
        return self.app.stack[-1] if self.app and self.app.stack and self.in_front else _HOME

    @property
    def size(self) -> tuple[int, int]:
        return (1920, 1080) if self._landscape else (1080, 1920)

    def _run(self, handler: Handler | None) -> None:
        """An exception in the app's code is a crash, as on a real device."""
        app, window = self.app, self.window
        self._drawn = None
        try:
            if handler:
                handler()
            if app and app.stack:
                app.stack[-1].draw()
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1].name
            lines = ["FATAL EXCEPTION: main", f"Process: {self.package}, PID: 4242", f"{type(error).__name__}: {error}"]
            self._log += [
                f"01-01 00:00:00.000  4242  4242 E AndroidRuntime: {line}"
                for line in (*lines, f"\tat {self.package}.{place}")
            ]
            self.app = None
        if app and app.toasts:
            self._toast, self._toast_ends = (
                re.sub(r"[\x00-\x08\x0b-\x1f]", "?", app.toasts[-1]),
                self.clock.now() + TOAST_SECONDS,
            )
            app.toasts.clear()
        if self.app and not self.app.stack:
            self.app = None
        self._focused = self._focused if self.window is window else None

    def _screen(self) -> tuple[Placed, str]:
        while self.app and (due := [timer for timer in self.app.timers if timer[0] <= self.clock.now()]):
            self.app.timers.remove(due[0])
            self._run(due[0][1])
        if self._drawn is None:
            window, app = self.window, self.app
            go_up = app.back if app and len(app.stack) > 1 and window is not _HOME else None
            placed = lay_out(window.draw(), self.size, window.scrolled, go_up)
            self._drawn = placed, to_xml(placed, window.package or self.package, window.number, self._focused)
        return self._drawn

    def _at(self, point: Point, takes: Callable[[Placed], object]) -> Placed | None:
        x, y = point
        hits = [p for p in self._screen()[0].walk() if p.box.left <= x < p.box.right and p.box.top <= y < p.box.bottom]
        return next((placed for placed in reversed(hits) if takes(placed) and placed.view.enabled), None)

    def source(self) -> str:
        xml, (width, height) = self._screen()[1], self.size
        if self.clock.now() < self._toast_ends:
            xml += f'<android.widget.Toast class="android.widget.Toast" package="com.android.settings" text={quoteattr(self._toast)}/>'
        return f'<hierarchy class="hierarchy" rotation="{int(self._landscape)}" width="{width}" height="{height}">{xml}</hierarchy>'

    def activity(self) -> str:
        return self.window.activity

    def clear_data(self) -> None:
        self.stop()
        self._data = {}

    def launch(self) -> None:
        self.in_front = True
        if self.app is None:
            self.app = self._make(self._data, self._switches, self.clock.now)
            self._run(self.app.start)
        self._drawn = None

    def stop(self) -> None:
        self.app = self._drawn = self._focused = None

    def new_log_lines(self) -> list[str]:
        lines, self._log = self._log, []
        return lines

    def holds_wake_lock(self) -> bool:
        return self.app is not None and self.in_front and self.app.keeps_screen_on

    def tap(self, point: Point) -> None:
        placed = self._at(point, lambda each: each.view.on_tap or each.view.on_touch or each.view.on_text)
        if placed is None:
            return
        view, box = placed.view, placed.box
        if touch := view.on_touch:
            self._run(
                lambda: touch(
                    (point[0] - box.left) / (box.right - box.left), (point[1] - box.top) / (box.bottom - box.top)
                )
            )
        else:
            self._focused = box if view.on_text else self._focused
            self._run(view.on_tap)

    def double_tap(self, point: Point) -> None:
        self.tap(point)
        self.tap(point)

    def long_press(self, point: Point) -> None:
        placed = self._at(point, lambda each: each.view.on_long_press)
        if placed:
            self._run(placed.view.on_long_press)
        else:
            self.tap(point)

    def _stroke(self, point: Point, kind: str) -> None:
        placed = self._at(point, lambda each: each.view.on_stroke)
        if placed and (stroke := placed.view.on_stroke):
            self._run(lambda: stroke(kind))

    def drag(self, start: Point, end: Point) -> None:
        self._stroke(start, "drag")

    def swipe(self, area: Box, direction: str) -> None:
        self._stroke(area.point(), direction)
        self.scroll(area, {"up": "down", "down": "up"}.get(direction, ""))

    def scroll(self, area: Box, direction: str) -> None:
        if placed := self._at(area.point(), lambda each: each.overflow):
            step = max(len(placed.children) * 7 // 10, 1) * {"down": 1, "up": -1}.get(direction, 0)
            self.window.scrolled = min(max(self.window.scrolled + step, 0), placed.overflow)
            self._drawn = None

    def field_at(self, xpath: str) -> Placed | None:
        found = etree.fromstring(self.source()).getroottree().xpath(xpath)
        bounds = (
            found[0].get("bounds", "")
            if isinstance(found, list) and found and isinstance(found[0], etree._Element)
            else ""
        )
        box = Box(*map(int, re.findall(r"\d+", bounds)))
        return next((placed for placed in self._screen()[0].walk() if placed.box == box and placed.view.on_text), None)

    def set_text(self, xpath: str, text: str) -> None:
        placed = self.field_at(xpath)
        if placed is None or (on_text := placed.view.on_text) is None:
            raise NotDone("the field is no longer on the screen")
        self._run(lambda: on_text(re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "?", text)))

    def press(self, keycode: int) -> None:
        if keycode == _BACK and self.app and self.in_front:
            self._run(self.app.back)
        elif keycode == _HOME_KEY:
            self._run(self.window.on_pause)
            self.in_front = False
        elif (
            keycode == _ENTER
            and self._focused
            and (placed := self._at(self._focused.point(), lambda each: each.view.on_enter))
        ):
            self._run(placed.view.on_enter)

    def pause_and_resume(self) -> None:
        self.press(_HOME_KEY)
        self.launch()

    def rotate(self, landscape: bool) -> None:
        self._landscape, self._focused = landscape, None
        self._run(self.window.on_pause)

    def open_link(self, url: str) -> None:
        self.launch()
        if app := self.app:
            self._run(lambda: app.open_link(url))

    def screenshot(self) -> bytes | None:
        return None

    def close(self) -> None:
        pass
