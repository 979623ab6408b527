"""Drives an Android app through Appium. It clears the app's data."""

import contextlib
import re
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element as Node

from appium import webdriver
from appium.options.common.base import AppiumOptions
from appium.webdriver.webdriver import WebDriver
from selenium.common.exceptions import WebDriverException

from .expecting import SHORT_TIMER, Expecting, Texts, run_reset
from .rules import affirms, is_emulator

MAX_SCROLLS = 30
LAUNCH_SECONDS = 30
_NO_ENTER_ACTION = 0x40000000  # IME_FLAG_NO_ENTER_ACTION


@dataclass(frozen=True)
class Options:
    package: str
    server: str = field(repr=False)
    capabilities: Mapping[str, Any] = field(repr=False)
    timeout: float = 5.0
    reset: str | None = field(default=None, repr=False)
    clear_data: bool = False  # whether the app's data may be erased on a physical device


@dataclass(frozen=True)
class By:
    """Describes one view. Each part that is given must fit."""

    text: str | None = None  # its text, description or hint
    id: str | None = None  # its resource id, without the package
    kind: str | None = None  # its class, without the package
    near: str | None = None  # the text of a view that shares its ancestor `up` levels above it
    up: int = 1
    nth: int | None = None  # from 0

    def fits(self, node: Node) -> bool:
        return (
            self.text in (None, *names_of(node))
            and self.id in (None, id_of(node))
            and self.kind in (None, kind_of(node))
        )


def bounds(node: Node) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", node.get("bounds", ""))]


def names_of(node: Node) -> list[str]:
    return [name for key in ("text", "content-desc", "hint", "tooltip-text") if (name := node.get(key, "").strip())]


def id_of(node: Node) -> str:
    return node.get("resource-id", "").rpartition("/")[2]


def kind_of(node: Node) -> str:
    return node.tag.rpartition(".")[2]


def _words_on(node: Node) -> str:
    return node.get("text") or node.get("content-desc") or node.get("tooltip-text", "")


def _lines_of(nodes: list[Node]) -> list[str]:
    texts = [_words_on(node) for node in nodes if "EditText" not in node.tag and "WebView" not in node.tag]
    return [text for text in (*texts, *(node.get("error", "") for node in nodes)) if text]


def _can_scroll(node: Node, direction: str) -> bool:
    actions = node.get("actions", "")
    onward = "SCROLL_FORWARD" if direction in ("down", "right") else "SCROLL_BACKWARD"
    if direction in ("up", "down") and re.search("Horizontal|Pager|Picker|Spinner", node.tag):
        return False
    return node.get("scrollable") == "true" and (onward in actions or "SCROLL_" not in actions)


def _blank_invisible(node: Node) -> Node:
    """Empty the invisible views. Material's sliders and Compose's holders of Views only claim to be so."""
    for child in node:
        if child.get("displayed") == "false" and not (len(child) and re.search("viewinterop|SeekBar", child.tag)):
            child.clear()
        _blank_invisible(child)
    return node


class App(Expecting):
    def __init__(self, driver: WebDriver, options: Options) -> None:
        super().__init__(options.timeout)
        self.driver, self._options = driver, options

    def _mobile(self, command: str, /, **arguments: object) -> Any:
        return self.driver.execute_script(f"mobile: {command}", arguments)

    def _act(self, command: str, **arguments: object) -> None:
        self.settle(SHORT_TIMER)
        self._acting()
        self._mobile(command, **arguments)

    def _screen(self) -> Node:
        return _blank_invisible(ElementTree.fromstring(self.driver.page_source))

    def windows(self) -> list[Node]:
        """List the app's windows, with any permission dialog, the topmost first."""
        ours = re.compile(rf"^{re.escape(self._options.package)}$|permissioncontroller")
        return [each for each in self._screen() if ours.search(each.get("package", "")) and bounds(each)]

    def _texts(self) -> Texts:
        windows = self.windows()
        nodes = [node for window in windows for node in window.iter()]
        toasts = self._toasts()
        hints = [node.get("text", "") for node in nodes if node.get("showing-hint") == "true"]
        on_top = _lines_of(list(windows[0].iter())) if windows else []
        return Texts([*on_top, *toasts], [*_lines_of(nodes), *hints, *toasts])

    def _toasts(self) -> list[str]:
        """List the toasts. The on-device server takes the ticker of any app's notification for one."""
        toasts = {each.get("text", "") for each in self._screen() if each.tag.endswith(".Toast")}
        posted = self._mobile("getNotifications")["statusBarNotifications"] if toasts else []
        return sorted(toasts - {each["notification"].get("tickerText") for each in posted})

    def _is_busy(self, horizon: float) -> bool:
        """Return whether a long horizon has yet to pass. Android does not tell of timers, so all of it is waited out."""
        return horizon > SHORT_TIMER and time.monotonic() < self._sent + horizon

    def _require_working_screen(self) -> None:
        nodes = [node for window in self.windows() for node in window.iter()]
        assert _lines_of(nodes), "the app is not in front, or shows nothing"
        assert not any(kind_of(node) == "ProgressBar" and not node.get("text") for node in nodes), "it is still loading"

    def _may_show(self, words: str) -> bool:
        return self._scroll_until(lambda: self.read().may_have(words))

    def matches(self, view: By, windows: list[Node]) -> list[Node]:
        """List the views that fit the description, in the topmost window that has any."""
        for window in windows:
            found = [node for node in window.iter() if bounds(node) and view.fits(node)]
            if view.near is not None:
                parents = {child: parent for parent in window.iter() for child in parent}
                places = [node for node in window.iter() if view.near in names_of(node)]
                for _ in range(view.up):
                    places = [parents.get(node, node) for node in places]
                found = [node for node in found if any(node in place.iter() for place in places)]
            if found:
                return found if view.nth is None else found[view.nth :][:1]
        return []

    def _node(self, view: By) -> Node:
        self.until(lambda: self.matches(view, self.windows()), f"there is no {view}")
        found = self.matches(view, self.windows())
        assert len(found) == 1, f"{len(found)} views fit {view}"
        return found[0]

    def _set_text(self, node: Node, text: str) -> None:
        element = self.driver.find_element("xpath", f'//{node.tag}[@bounds="{node.get("bounds")}"]')
        self._act("replaceElementValue", elementId=element.id, text=text)

    def _touch(self, node: Node, point: str = "50,50", gesture: str = "clickGesture", **more: object) -> None:
        assert node.get("enabled") == "true", "the view is disabled"
        left, top, right, bottom = bounds(node)
        across, down = (min(float(part) / 100, 0.999) for part in point.split(","))
        self._act(gesture, x=int(left + (right - left) * across), y=int(top + (bottom - top) * down), **more)

    def tap(self, view: By, point: str = "50,50") -> None:
        self._touch(self._node(view), point)

    def double_tap(self, view: By, point: str = "50,50") -> None:
        self._touch(self._node(view), point, "doubleClickGesture")

    def long_press(self, view: By, point: str = "50,50") -> None:
        self._touch(self._node(view), point, "longClickGesture", duration=800)

    def type(self, view: By, text: str) -> None:
        node = self._node(view)
        if kind_of(node) == "SeekBar":
            self._slide(view, text.strip(" %"))
            return
        if node.get("focused") != "true":  # Flutter takes no text without it
            self.tap(view)
            self.until(lambda: self._node(view).get("focused") == "true", "the field did not take the focus")
        if text.endswith("\\n"):  # the on-device server would take these two characters for Enter
            self._set_text(self._node(view), text.removesuffix("n"))
            self.key(42)  # KEYCODE_N
        else:
            self._set_text(self._node(view), text)

    def _slide(self, view: By, number: str) -> None:
        assert self._node(view).get("text"), "this slider does not announce its value"
        self._set_text(self._node(view), number)
        self.until(lambda: abs(float(self.value(view)) - float(number)) < 1e-4, "the slider did not move there")

    def select(self, view: By, option: str) -> None:
        def offered() -> list[Node]:
            return [each for each in self.windows()[0].iter() if _words_on(each).lower() == option.lower()]

        closed = self.driver.page_source
        self.tap(view)
        self.until(lambda: self.driver.page_source != closed, "the list did not open")
        self.until(lambda: self._scroll_until(offered), f"there is no option {option!r}")
        self._touch(offered()[-1])

    def check(self, view: By, wanted: bool = True) -> None:
        if self.is_checked(view) != wanted:
            self.tap(view)
        self.until(lambda: not self.matches(view, self.windows()) or self.is_checked(view) == wanted, "no effect")

    def uncheck(self, view: By) -> None:
        self.check(view, wanted=False)

    def key(self, code: int, modifiers: int = 0) -> None:
        """Press a key, given its Android key code and meta state."""
        self._act("pressKey", keycode=code, **({"metastate": modifiers} if modifiers else {}))

    def enter(self) -> None:
        """Press the keyboard's action key. What that sends is known only if Appium runs with the adb_shell flag."""
        said = ""
        with contextlib.suppress(WebDriverException):
            said = self._mobile("shell", command="dumpsys input_method")
        editor = re.search(
            r"mInputEditorInfo:\s+inputType=\w+ imeOptions=(\w+)[\s\S]*?actionLabel=(.*) actionId=(\d+)", said
        )
        action = 0
        if editor and not int(editor[1], 16) & _NO_ENTER_ACTION:
            usual = int(editor[1], 16) & 0xFF
            action = int(editor[3]) if editor[2] != "null" else usual if usual > 1 else 0
        if action:
            self._act("performEditorAction", action=action)
        else:
            self.key(66)  # KEYCODE_ENTER

    def scroll(self, direction: str) -> bool:
        """Return whether there was more that way. The finger lands on the edge of the area, so that is inset."""
        if direction in ("top", "bottom"):
            return all(self.scroll("up" if direction == "top" else "down") for _ in range(MAX_SCROLLS))
        before = self.windows()
        for node in [node for window in before for node in window.iter() if _can_scroll(node, direction)][::-1]:
            left, top, right, bottom = bounds(node)
            width, height = right - left, bottom - top
            corner = {"left": left + width * 15 // 100, "top": top + height * 15 // 100}
            size = {"width": width * 7 // 10, "height": height * 7 // 10}
            self._mobile("scrollGesture", **corner, **size, direction=direction, percent=1.0)
            if list(map(ElementTree.tostring, self.windows())) != list(map(ElementTree.tostring, before)):
                return True
            assert "SCROLL_" not in node.get("actions", "") or width > 2 * height, "a list does not scroll"
        return False

    def _scroll_until(self, holds: Callable[[], object]) -> bool:
        """Look through the lists. If it never holds, the screen is left scrolled as it was, or nearly."""
        moved = {"down": 0, "up": 0}
        for direction in moved:
            while not holds():
                if not self.scroll(direction):
                    break
                moved[direction] += 1
                assert moved[direction] < MAX_SCROLLS, "the list has no end"
            else:
                return True
        for _ in range(moved["up"] - moved["down"]):
            self.scroll("down")
        return False

    def back(self) -> None:
        self.key(4)  # KEYCODE_BACK

    def open(self, address: str) -> None:
        self._act("deepLink", url=address, package=self._options.package)

    def restart(self) -> None:
        self.key(3)  # KEYCODE_HOME, since many apps save when they are left
        time.sleep(1)
        self._mobile("terminateApp", appId=self._options.package, timeout=0)
        self.start()

    def start(self) -> None:
        package, capabilities = self._options.package, self._options.capabilities
        self._acting()
        if any(re.search("appActivity|^intent|IntentArguments", name) for name in capabilities):
            given = {**self.driver.capabilities, **capabilities}
            activity = given["appActivity"].rpartition("/")[2]
            component = shlex.quote(f"{package}/{activity if '.' in activity else '.' + activity}")
            action = given.get("intentAction", "android.intent.action.MAIN")
            category = given.get("intentCategory", "android.intent.category.LAUNCHER")
            more = f"-f {given.get('intentFlags', '0x10200000')} {given.get('optionalIntentArguments', '')}"
            self._mobile("startActivity", intent=f"-n {component} -a {action} -c {category} {more}")
        else:
            self._mobile("activateApp", appId=package)
        self.until(self.windows, "the app did not start", time.monotonic() + LAUNCH_SECONDS)

    def sees(self, words: str) -> bool:
        """Return whether a person can read the words, whole and not negated, if need be by scrolling."""
        return self._scroll_until(lambda: any(affirms(words, line) for line in self.read().legible))

    def shows(self, view: By) -> bool:
        return bool(self.matches(view, self.windows()[:1]))

    def is_on(self, activity: str, heading: str = "") -> bool:
        """Check the heading too, since Compose, Flutter and React Native have one activity for all screens."""
        return self.driver.current_activity == activity and heading in ["", *map(str.strip, self.read().possible)]

    def value(self, view: By) -> str:
        node = self._node(view)
        text = "" if node.get("showing-hint") == "true" else node.get("text", "")
        return text.removesuffix(".0") if kind_of(node) == "SeekBar" else text

    def is_checked(self, view: By) -> bool:
        node = self._node(view)
        return node.get("checked" if node.get("checkable") == "true" else "selected") == "true"

    def is_enabled(self, view: By) -> bool:
        return self._node(view).get("enabled") == "true"


@contextlib.contextmanager
def launch(options: Options) -> Iterator[App]:
    """Reset the app, clear its data, and start it."""
    run_reset(options.reset)
    capabilities = AppiumOptions().load_capabilities({"appPackage": options.package, **options.capabilities})
    driver = webdriver.Remote(options.server, options=capabilities)
    try:
        assert options.clear_data or is_emulator(driver.capabilities), "to erase the app's data here, set clear_data"
        driver.execute_script("mobile: clearApp", {"appId": options.package})
        if options.capabilities.get("autoGrantPermissions"):  # clearing the data has revoked them
            driver.execute_script("mobile: changePermissions", {"permissions": "all", "appPackage": options.package})
        app = App(driver, options)
        app.start()
        yield app
    finally:
        driver.quit()
