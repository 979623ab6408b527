"""What the Android driver needs from a device, and the reading of its log."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from gherkin2ltl_runner.drivers.android.nodes import Point
from gherkin2ltl_runner.gui.driver import Clock, Incident, NotActionable
from gherkin2ltl_runner.gui.model.screen import Box

EXCERPT_LINES = 8


class Refused(NotActionable):
    """The device would not do it: the field takes no text that way, or the app has locked its orientation."""


class AndroidDevice(Protocol):
    """An action that had no effect raises nothing."""

    @property
    def clock(self) -> Clock: ...

    @property
    def package(self) -> str: ...

    @property
    def max_depth(self) -> int:
        """A page source leaves out whatever lies deeper."""

    def clear_data(self) -> None:
        """Also connects, if there is no session."""

    def launch(self) -> None:
        """As the launcher does: an app that is in the background comes back as it was."""

    def stop(self) -> None: ...

    def source(self) -> str:
        """It has no window of an app that is frozen."""

    def activity(self) -> str: ...

    def language(self) -> str:
        """Return the code of the device's language, such as "de"."""

    def new_log_lines(self) -> list[str]: ...

    def notification_tickers(self) -> list[str]: ...

    def activity_and_tickers(self) -> tuple[str, list[str]]:
        """Both in one call, where the device allows it."""

    def holds_wake_lock(self) -> bool: ...

    def screenshot(self) -> bytes | None: ...

    def tap(self, point: Point) -> None: ...

    def double_tap(self, point: Point) -> None: ...

    def long_press(self, point: Point, seconds: float) -> None: ...

    def drag(self, start: Point, end: Point) -> None: ...

    def swipe(self, area: Box, direction: str) -> None:
        """From one edge of the area to the other."""

    def scroll(self, area: Box, direction: str) -> bool:
        """True if the app reported that it scrolled, and not to the end. False tells nothing."""

    def set_text(self, xpath: str, text: str) -> None: ...

    def type_keys(self, text: str) -> None:
        """Into whatever has the focus, as a keyboard does."""

    def press(self, keycode: int, modifiers: int = 0) -> None: ...

    def keyboard_action(self) -> int | None:
        """What a keyboard's action key would send to the focused field: 0 for a plain Enter, None if it is unknown."""

    def press_keyboard_action(self, action: int) -> None: ...

    def hide_keyboard(self) -> None: ...

    def rotate(self, landscape: bool) -> None: ...

    def open_link(self, url: str) -> None: ...

    def set_offline(self, offline: bool) -> None: ...

    def set_dark_mode(self, dark: bool | None) -> None:
        """None is as the device had it."""

    def clipboard(self) -> str: ...

    def set_clipboard(self, text: str) -> None: ...

    def close(self) -> None: ...


def crashes_in(log: Sequence[str], package: str) -> Iterator[Incident]:
    """Of this package only: other apps crash too."""
    lines = [re.sub(r"^\d\d-\d\d \S+\s+\d+\s+\d+ \w \S+\s*: ?", "", line) for line in log]
    name = re.escape(package) + r"(?![\w.])"
    for index, line in enumerate(lines):
        after = "\n".join(lines[index : index + EXCERPT_LINES])
        if line.startswith("FATAL EXCEPTION") and re.search(rf"Process: {name}", "\n".join(lines[index : index + 3])):
            yield Incident("crash", re.sub(r", PID: \d+", "", after))
        elif re.search(rf">>> {name}", line):
            yield Incident("crash", after)
        elif re.match(rf"ANR in {name}", line):
            yield Incident("ANR", after)
