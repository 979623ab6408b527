"""Tries the driver's gestures and readings on the device's own Settings app, and changes no setting."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import fields, keys
from gherkin2ltl_runner.drivers.android.device import AndroidDevice
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.driver import LONG_PRESS_SECONDS, AndroidDriver
from gherkin2ltl_runner.drivers.android.nodes import Point
from gherkin2ltl_runner.gui.driver import DeviceError, Gesture, NotActionable, ReadOptions, SessionLost
from gherkin2ltl_runner.gui.model.screen import Screen, Widget

SETTINGS_APP = "com.android.settings"
WORD = "wallpaperwallpaper"  # long, so that a finger near the field's start lands on it
OK, FAILED, NOT_TRIED = "ok", "FAILED", "not tried"
_LEFT_ALONE = {
    "rotate": "it would turn auto-rotate off",
    "go offline, dark mode, locale": "they are settings",
    "set the clipboard": "it would replace yours",
    "install, clear data, open a link": "they need your app",
}


class Row(NamedTuple):
    """Holds one check's result, with nothing from the screen, so that it can be pasted in public."""

    check: str
    result: str
    detail: str = ""
    seconds: float | None = None


class _NotTried(Exception):
    pass


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise NotActionable(otherwise)


def check_device(device: AndroidDevice) -> Iterator[Row]:
    """Run the checks, and yield a row as each ends. The device must be connected, with Settings as its app."""
    checks, clock, is_lost = _Checks(device), device.clock, False
    for name, check in checks.in_order().items():
        start = clock.now()
        try:
            if is_lost:
                raise _NotTried("the session was lost")
            yield Row(name, OK, check() or "", clock.now() - start)
        except _NotTried as reason:
            yield Row(name, NOT_TRIED, str(reason))
        except (NotActionable, DeviceError) as error:
            is_lost = isinstance(error, SessionLost)
            yield Row(name, FAILED, " ".join(str(error).split()), clock.now() - start)
    yield from (Row(name, NOT_TRIED, reason) for name, reason in _LEFT_ALONE.items())


class _Checks:
    """Runs the checks. They touch only the search and the top screen of Settings, where no row changes anything."""

    def __init__(self, device: AndroidDevice) -> None:
        self._device, self._driver, self._display = device, AndroidDriver(device), Display(device)
        self._is_launched = False

    def in_order(self) -> dict[str, Callable[[], str | None]]:
        return {
            "launch": self._launch,
            "read the screen": self._read,
            "read every window": self._windows,
            "read the activity": self._activity,
            "read the log": self._log,
            "read wake locks": self._wake_locks,
            "take a screenshot": self._screenshot,
            "scroll": self._scroll,
            "swipe": self._swipe,
            "drag": self._drag,
            "tap, go back": self._tap,
            "pause and resume": self._pause,
            "type": self._type,
            "type with a keyboard": self._type_keys,
            "press a key": lambda: self._deletes(lambda _point: None, WORD[:-1]),
            "press a chord": lambda: self._deletes(lambda _point: self._device.press(*keys.key_event("Control+a")), ""),
            "double tap": lambda: self._deletes(self._device.double_tap, ""),
            "long press": lambda: self._deletes(lambda point: self._device.long_press(point, LONG_PRESS_SECONDS), ""),
            "stop": self._device.stop,
        }

    def _launch(self) -> None:
        self._device.stop()
        self._driver.start()
        self._display.wait_for(lambda screen: any(widget.role == "row" for widget in screen.widgets))
        self._display.settle()
        self._is_launched = True

    def _top_screen(self) -> Screen:
        """Restart Settings, so that after a gesture that went wrong, the next cannot land on a switch."""
        if not self._is_launched:
            raise _NotTried("Settings did not start")
        self._launch()
        return self._display.screen

    def _read(self) -> str:
        screen = self._display.refresh().screen
        controls = [widget for widget in screen.widgets if Verb.TAP in widget.verbs]
        _require(controls, "nothing on it takes a tap")
        _require(not screen.truncated, "a part of it was hidden or cut off")
        return f"{sum(bool(widget.name) for widget in controls)} of {len(controls)} controls have a name"

    def _windows(self) -> str:
        _require(covers := self._display.refresh().covers, "no system bar was read, so pop-ups may be missed")
        return f"{len(covers)} besides the app's"

    def _activity(self) -> str:
        _require(activity := self._device.activity(), "it has no name")
        return activity

    def _log(self) -> str:
        self._device.stop()
        self._device.launch()  # Android logs that
        self._device.clock.sleep(0.5)
        _require(lines := self._device.new_log_lines(), "it is empty, so crashes may be missed")
        return f"{len(lines)} lines"

    def _wake_locks(self) -> None:
        try:
            self._driver.read(ReadOptions(wake_lock=True))
        except DeviceError as error:
            if "adb_shell" not in str(error):
                raise
            raise _NotTried("Appium runs without --allow-insecure uiautomator2:adb_shell") from None

    def _screenshot(self) -> str:
        _require(picture := self._device.screenshot(), "the device refused")
        return f"{len(picture or b'') // 1000} kB"

    def _list(self) -> Widget:
        scrollers = [widget for widget in self._top_screen().widgets if Verb.SCROLL in widget.verbs]
        if not scrollers:
            raise _NotTried("all of Settings fits on the screen")
        return max(scrollers, key=lambda each: each.box.area)

    def _scroll(self) -> None:
        _require("down" in (self._list().more or ()), "the list does not say that it has more below")
        _require(self._display.scroll(None, "down"), "the list did not move down")
        _require(self._display.scroll(None, "up"), "the list did not move back up")

    def _swipe(self) -> None:
        area = self._display.area_of(self._list())
        _require(self._display.changes(lambda: self._device.swipe(area, "up")), "the list did not move")

    def _drag(self) -> None:
        area = self._display.area_of(self._list())
        moved = self._display.changes(lambda: self._device.drag(area.point(down=0.9), area.point(down=0.1)))
        _require(moved, "the list did not follow the finger")

    def _tap(self) -> None:
        screen, display = self._top_screen(), self._display
        rows = [widget for widget in screen.widgets if widget.role == "row" and Verb.TAP in widget.verbs]
        plain = [row for row in rows if all(each.checked is None for each in screen.contents(row))]
        if len(plain) < 3:
            raise _NotTried("there is no row that is sure to open a screen")
        row = plain[len(plain) // 2]  # the first may be an account or a suggestion
        _require(display.changes(lambda: display.tap(row)), "the row did not open")
        _require(display.changes(lambda: self._device.press(keys.BACK)), "Back did nothing")

    def _pause(self) -> None:
        self._top_screen()
        self._driver.perform(Gesture(Verb.PAUSE_RESUME))
        _require(
            self._display.wait_for(lambda _screen: self._display.dump.package == SETTINGS_APP), "it did not return"
        )

    def _search_field(self) -> Widget:
        """Open the search field if need be, and return it with the focus."""
        display = self._display
        if field := self._is_launched and fields.focused_field(display.refresh().screen):
            return field
        bars = [w for w in self._top_screen().widgets if Verb.TAP in w.verbs and "search" in f"{w.ids}{w.name}".lower()]
        if not bars:
            raise _NotTried("no search bar was found")
        display.changes(lambda: display.tap(bars[0]))
        entries = [widget for widget in display.screen.widgets if widget.role == "field"]
        _require(field := fields.focus(display, entries[0]) if entries else None, "no search field took the focus")
        assert field
        return field

    def _holds(self, text: str) -> bool:
        return self._display.wait_for(lambda screen: (field := fields.focused_field(screen)) and field.value == text)

    def _put(self, text: str) -> Widget:
        self._device.set_text((field := self._search_field()).handle, text)
        _require(self._holds(text), "the text did not arrive" if text else "the field kept its text")
        return field

    def _type(self) -> None:
        self._put(WORD)

    def _type_keys(self) -> None:
        self._put("")
        self._device.type_keys(WORD)
        _require(self._holds(WORD), "the text did not arrive")

    def _deletes(self, select: Callable[[Point], object], left: str) -> None:
        """Check what a gesture selects in a word, by what Backspace then leaves of it."""
        self._put("")
        select(self._put(WORD).box.point(0.2))
        self._display.settle()
        self._device.press(*keys.key_event("Backspace"))
        _require(self._holds(left), "Backspace did not delete a letter" if left else "it did not select the word")
