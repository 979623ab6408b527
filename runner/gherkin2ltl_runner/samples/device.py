"""Simulates an Android device that hosts one sample app. Where it copies a real one, it names the source file."""

import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from lxml import etree

from gherkin2ltl_runner.gui.driver import Clock, NotActionable
from gherkin2ltl_runner.gui.model.screen import Box
from gherkin2ltl_runner.samples.layout import ROW, Placed, lay_out, lay_out_suggestions
from gherkin2ltl_runner.samples.shapes import SHAPES, Node, Views
from gherkin2ltl_runner.samples.toolkit import App, Handler, Page, System, View, Window, text

TOAST_SECONDS = 3.5  # the on-device server keeps the last one for so long (NotificationListener.java)
LAUNCHER, SYSTEM_UI, KEYBOARD = "com.android.launcher3", "com.android.systemui", "com.android.inputmethod.latin"
SYSTEM_BAR = 48
BACK_ZONE = 60  # with gesture navigation, a sideways swipe that starts so near an edge is Back
_HOME = Window(".Launcher", lambda: Page("Home screen", [text("Phone"), text("Camera")]), 0, package=LAUNCHER)
_BACK, _HOME_KEY, _ENTER, _BACKSPACE, _A, _CONTROL = 4, 3, 66, 67, 29, 0x1000
_DONE = 6  # EditorInfo.IME_ACTION_DONE
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_TYPED = {str(0x2): r"\D", str(0x2002): r"[^\d.]"}  # by input type (DigitsKeyListener.java)
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
Point = tuple[int, int]


class Drawn(NamedTuple):
    layers: list[Placed]  # what takes touches, the topmost first
    xml: str


def _holds(box: Box, point: Point) -> bool:
    return box.left <= point[0] < box.right and box.top <= point[1] < box.bottom


def _landing(area: Box, direction: str) -> Point:
    """Return where a swipe starts: on the area's edge, which on the right and bottom is outside it (Gestures.java)."""
    x, y = area.point()
    return {"left": (area.right, y), "right": (area.left, y), "up": (x, area.bottom), "down": (x, area.top)}[direction]


class Device:
    max_depth = 500

    def __init__(self, app: type[App], switches: Mapping[str, str], clock: Clock) -> None:
        self.clock, self.package = clock, app.package
        self._make, self._switches, self._shape = app, switches, SHAPES[switches.get("toolkit", "views")]
        self._data: dict[str, Any] = {}
        self.app: App | None = None
        self.system = System()
        self.in_front = self._landscape = False
        self.has_keyboard = False  # Appium's hideKeyboard capability puts an invisible one in its place
        self._log: list[str] = []
        self._toast, self._toast_ends = "", 0.0
        self._tickers: list[str] = []
        self._focused: Box | None = None
        self._left: Box | None = None  # the field that Enter took the focus from
        self._keyboard_is_up = self._all_selected = False
        self._unheard: dict[Box, str] = {}
        self._drawn: Drawn | None = None
        self._system_dialog: Window | None = None

    @property
    def window(self) -> Window:
        if self._system_dialog:
            return self._system_dialog
        return self.app.stack[-1] if self.app and self.app.stack and self.in_front else _HOME

    def show_system_dialog(self, package: str, message: View, *buttons: View) -> None:
        """Cover the app with a modal dialog of Android's own, which any of its buttons closes."""
        close = partial(setattr, self, "_system_dialog", None)
        page = Page("", [message, *(replace(button, on_tap=close) for button in buttons)], is_dialog=True)
        self._system_dialog, self._drawn = Window(self.window.activity, lambda: page, 999, package=package), None

    @property
    def size(self) -> tuple[int, int]:
        return (1920, 1080) if self._landscape else (1080, 1920)

    @property
    def shows_keyboard(self) -> bool:
        return self.has_keyboard and self._keyboard_is_up and self._focused is not None

    def _run(self, handler: Handler | None) -> None:
        """Run the app's code. An exception in it is a crash, as on a real device."""
        app, window = self.app, self.window
        self._drawn, self._unheard = None, {}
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
            self._announce(app.toasts[-1])
            app.toasts.clear()
        if self.app and not self.app.stack:
            self.app = None
        if self.window is not window:
            self._focused = self._left = None

    def _announce(self, words: str) -> None:
        self._toast, self._toast_ends = _NOT_IN_XML.sub("?", words), self.clock.now() + TOAST_SECONDS

    def notify(self, ticker: str) -> None:
        """Post a notification, which the on-device server takes for a toast (NotificationListener.java)."""
        self._tickers.append(ticker)
        self._announce(ticker)

    def _screen(self) -> Drawn:
        while self.app and (due := [timer for timer in self.app.timers if timer[0] <= self.clock.now()]):
            self.app.timers.remove(due[0])
            self._run(due[0][1])
        self._drawn = self._drawn or self._draw()
        return self._drawn

    def _draw(self) -> Drawn:
        """Draw the windows from the top down, and none that a modal one blocks (AccessibilityWindowManager.java)."""
        window, app, screen = self.window, self.app, Box(0, 0, *self.size)
        page, package = window.draw(), window.package or self.package
        go_up = app.back if app and len(app.stack) > 1 and window is not _HOME else None
        root = lay_out(page, self.size, window.scrolled, go_up)
        toolkit = Views if page.is_native or window.package else self._shape
        shape = toolkit(package, self._focused, self._unheard, self._left)
        has_own_window = not shape.one_activity or (page.is_dialog and shape.dialogs_are_windows)
        above = [
            (SYSTEM_UI, Node("FrameLayout", screen._replace(top=screen.bottom - SYSTEM_BAR))),
            (SYSTEM_UI, Node("TextView", screen._replace(bottom=SYSTEM_BAR), {"text": "Battery full"})),
        ]
        if self.shows_keyboard:
            keys = screen._replace(top=screen.bottom * 3 // 5)
            area = Node("FrameLayout", keys, {"resource-id": "android:id/inputArea", "content-desc": "Space"})
            above.append((KEYBOARD, Node("LinearLayout", keys, {"resource-id": "android:id/parentPanel"}, [area])))
        layers = [Placed(View(node.kind), node.box) for _, node in above]
        if anchor := next((p for p in root.walk() if p.view.suggestions and p.box == self._focused), None):
            layers.append(lay_out_suggestions(anchor))
            above.append((package, Views(package, None, {}).window(page, layers[-1], screen)))
        xml = "".join(node.to_xml(owner, 1000 + number) for number, (owner, node) in enumerate(above))
        covers = [layer.box for layer in layers]
        xml += shape.window(page, root, screen).to_xml(package, window.number if has_own_window else 1, covers)
        return Drawn([*layers, root], xml)

    def _at(self, point: Point, takes: Callable[[Placed], object]) -> Placed | None:
        layer = next((layer for layer in self._screen().layers if _holds(layer.box, point)), None)
        hits = [placed for placed in layer.walk() if _holds(placed.box, point)] if layer else []
        return next((placed for placed in reversed(hits) if takes(placed) and placed.view.enabled), None)

    def source(self) -> str:
        xml, (width, height) = self._screen().xml, self.size
        if self.clock.now() < self._toast_ends:  # with no bounds, and always this package (UiElementSnapshot.java)
            xml += f'<android.widget.Toast class="android.widget.Toast" package="com.android.settings" text={quoteattr(self._toast)}/>'
        return f'<hierarchy class="hierarchy" rotation="{int(self._landscape)}" width="{width}" height="{height}">{xml}</hierarchy>'

    def activity(self) -> str:
        return ".MainActivity" if self._shape.one_activity and not self.window.package else self.window.activity

    def clear_data(self) -> None:
        self.stop()
        self._data = {}

    def launch(self) -> None:
        self.in_front = True
        if self.app is None:
            self.app = self._make(self._data, self._switches, self.clock.now, self.system)
            self._run(self.app.start)
        self._drawn = None

    def stop(self) -> None:
        self.app = self._drawn = self._focused = self._left = None

    def language(self) -> str:
        return self.system.language

    def new_log_lines(self) -> list[str]:
        lines, self._log = self._log, []
        return lines

    def notification_tickers(self) -> list[str]:
        return self._tickers

    def activity_and_tickers(self) -> tuple[str, list[str]]:
        return self.activity(), self._tickers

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
            return
        if view.on_text:
            if box != self._focused and (left := self._view_in(self._focused)) and left.on_blur:
                self._run(left.on_blur)
            self._focused, self._keyboard_is_up, self._all_selected = box, True, False
        self._run(view.on_tap)

    def double_tap(self, point: Point) -> None:
        self.tap(point)
        self.tap(point)
        self._select_word_at(point)

    def _select_word_at(self, point: Point) -> None:
        """Select the word at a point. Only a field of one word is catered for."""
        self._all_selected = self._focused is not None and _holds(self._focused, point)

    def long_press(self, point: Point, seconds: float) -> None:
        placed = self._at(point, lambda each: each.view.on_long_press)
        if placed and seconds >= 0.4:  # ViewConfiguration's long-press timeout
            self._run(placed.view.on_long_press)
        else:
            self.tap(point)
            self._select_word_at(point)

    def _stroke(self, point: Point, kind: str) -> None:
        placed = self._at(point, lambda each: each.view.on_stroke)
        if placed and (stroke := placed.view.on_stroke):
            self._run(lambda: stroke(kind))

    def drag(self, start: Point, end: Point) -> None:
        if (placed := self._at(start, lambda each: each.view.track)) and (touch := placed.view.on_touch):
            self._run(lambda: touch((end[0] - placed.box.left) / (placed.box.right - placed.box.left), 0.5))
        self._stroke(start, "drag")
        self._scroll_by(start, start[1] - end[1])

    def _scroll_by(self, point: Point, pixels: int) -> None:
        if pixels and (placed := self._at(point, lambda each: each.above + each.below)):
            step = max(abs(pixels) // ROW, 1)
            self.window.scrolled = placed.above + (min(step, placed.below) if pixels > 0 else -min(step, placed.above))
            self._drawn = None

    def swipe(self, area: Box, direction: str, share: float = 1.0) -> None:
        x, y = _landing(area, direction)
        if direction in ("left", "right") and not BACK_ZONE <= x < self.size[0] - BACK_ZONE:
            if x < self.size[0]:
                self.press(_BACK)
            return
        self._stroke((x, y), direction)
        self._scroll_by((x, y), int((area.bottom - area.top) * share) * {"up": 1, "down": -1}.get(direction, 0))

    def scroll(self, area: Box, direction: str, share: float = 1.0) -> bool:
        """Swipe the other way, and end at rest (GestureController.java). Not every list reports that it scrolled."""
        self.swipe(area, _OPPOSITE[direction], share)
        return False

    def _view_in(self, box: Box | None) -> View | None:
        views = (p.view for p in self._screen().layers[-1].walk() if p.box == box)
        return next((view for view in views if view.on_text), None)

    def box_at(self, xpath: str) -> Box | None:
        found = etree.fromstring(self.source(), etree.XMLParser(huge_tree=True)).getroottree().xpath(xpath)
        if isinstance(found, list) and found and isinstance(found[0], etree._Element):
            track = next(found[0].iterancestors("android.widget.SeekBar"), found[0])
            return Box(*map(int, re.findall(r"-?\d+", track.get("bounds", ""))))
        return None

    def set_text(self, xpath: str, text: str) -> None:
        """Set a field's text or a slider's number by an accessibility action, with no focus (SendKeysToElement.java)."""
        box = self.box_at(xpath)
        if box is None or (view := self._view_in(box)) is None:
            raise NotActionable("the field is no longer on the screen")
        predicts = self._shape.predicts_text and "hint" in view.attributes
        if "keys-only" not in view.attributes and (box == self._focused or not predicts):
            self._tell(view, text)
        if predicts and (now := self._view_in(box)) and now.text == view.text:  # no update corrects the prediction
            self._unheard, self._drawn = {box: text}, None

    def _tell(self, view: View, text: str) -> None:
        self._all_selected = False
        if on_text := view.on_text:
            self._run(lambda: on_text(_NOT_IN_XML.sub("?", text)))

    def _kept(self, view: View) -> str:
        return "" if self._all_selected or view.attributes.get("showing-hint") == "true" else view.text

    def type_keys(self, text: str) -> None:
        """Type into the focused field. A number field filters keys, and not a text that is set (TextView.java)."""
        if view := self._view_in(self._focused):
            dropped = _NOT_TYPED.get(view.attributes.get("input-type", ""))
            self._tell(view, self._kept(view) + (re.sub(dropped, "", text) if dropped else text))

    def press(self, keycode: int, modifiers: int = 0) -> None:
        field = self._view_in(self._focused)
        if keycode == _BACK and self.shows_keyboard:
            self.hide_keyboard()
        elif keycode == _BACK and field and field.suggestions:
            self._focused = self._drawn = None
        elif keycode == _BACK and self.app and self.in_front:
            self._run(self.app.back)
        elif keycode == _HOME_KEY:
            self._run(self.window.on_pause)
            self.in_front = self._landscape = False  # a phone's launcher is upright (RotationButtonController.java)
        elif keycode == _ENTER and field and not field.action_only:  # an older TextView.java sends IME_NULL for it
            self._enter(field)
        elif keycode == _BACKSPACE and field:
            self._tell(field, self._kept(field)[:-1])
        elif keycode == _A and modifiers & _CONTROL:
            self._all_selected = True
        elif _A <= keycode < _A + 26 and not modifiers:
            self.type_keys(chr(ord("a") + keycode - _A))

    def keyboard_action(self) -> int | None:
        field = self._view_in(self._focused)
        return (field.action_only or _DONE) if field else 0

    def press_keyboard_action(self, action: int) -> None:
        if (field := self._view_in(self._focused)) and field.action_only in (0, action):
            self._enter(field)

    def _enter(self, field: View) -> None:
        if self._shape.enter_unfocuses:
            self._focused, self._left = None, self._focused
        self._run(field.on_enter)

    def hide_keyboard(self) -> None:
        self._keyboard_is_up, self._drawn = False, None

    def rotate(self, landscape: bool) -> None:
        self._landscape, self._focused = landscape, None
        self._run(self.window.on_pause)

    def open_link(self, url: str) -> None:
        self.launch()
        if app := self.app:
            self._run(lambda: app.open_link(url))

    def set_offline(self, offline: bool) -> None:
        self.system.offline, self._drawn = offline, None

    def set_dark_mode(self, dark: bool | None) -> None:
        self.system.dark, self._drawn = bool(dark), None

    def clipboard(self) -> str:
        return self.system.clipboard

    def set_clipboard(self, text: str) -> None:
        self.system.clipboard = text

    def screenshot(self) -> bytes | None:
        return None

    def close(self) -> None:
        pass
