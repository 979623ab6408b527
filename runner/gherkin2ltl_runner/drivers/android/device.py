"""Declares what the Android driver needs from a device, and finds crashes in its log."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from gherkin2ltl_runner.drivers.android.nodes import Point
from gherkin2ltl_runner.gui.driver import Clock, Incident, NotActionable
from gherkin2ltl_runner.gui.model.screen import Box

EXCERPT_LINES = 8


class Refused(NotActionable):
    """Reports that the device would not do it: the field takes no text that way, or the orientation is locked."""


class AndroidDevice(Protocol):
    """Stands for a device with one app under test. Its inputs raise nothing when they have no effect."""

    @property
    def clock(self) -> Clock: ...

    @property
    def package(self) -> str: ...

    @property
    def max_depth(self) -> int:
        """Return the depth below which a page source leaves nodes out."""

    def clear_data(self) -> None:
        """Stop the app and erase its data. Connect first, if there is no session."""

    def launch(self) -> None:
        """Start the app as the launcher does: one that is in the background comes back as it was."""

    def stop(self) -> None: ...

    def source(self) -> str:
        """Return the page source. A frozen app's windows are missing from it."""

    def activity(self) -> str: ...

    def language(self) -> str:
        """Return the code of the device's language, such as "de"."""

    def new_log_lines(self) -> list[str]: ...

    def notification_tickers(self) -> list[str]: ...

    def activity_and_tickers(self) -> tuple[str, list[str]]:
        """Return both, in one call where the device allows it."""

    def holds_wake_lock(self) -> bool: ...

    def screenshot(self) -> bytes | None: ...

    def tap(self, point: Point) -> None: ...

    def double_tap(self, point: Point) -> None: ...

    def long_press(self, point: Point, seconds: float) -> None: ...

    def drag(self, start: Point, end: Point) -> None: ...

    def swipe(self, area: Box, direction: str) -> None:
        """Swipe from one edge of the area to the other."""

    def scroll(self, area: Box, direction: str) -> bool:
        """Scroll by one area. Return True if the app reported scrolling short of the end; False tells nothing."""

    def set_text(self, xpath: str, text: str) -> None: ...

    def type_keys(self, text: str) -> None:
        """Type into whatever has the focus, as a keyboard does."""

    def press(self, keycode: int, modifiers: int = 0) -> None: ...

    def keyboard_action(self) -> int | None:
        """Return what the keyboard's action key would send to the focused field: 0 for Enter, None if unknown."""

    def press_keyboard_action(self, action: int) -> None: ...

    def hide_keyboard(self) -> None: ...

    def rotate(self, landscape: bool) -> None: ...

    def open_link(self, url: str) -> None: ...

    def set_offline(self, offline: bool) -> None: ...

    def set_dark_mode(self, dark: bool | None) -> None:
        """Switch the theme. None restores the one that the device had."""

    def clipboard(self) -> str: ...

    def set_clipboard(self, text: str) -> None: ...

    def close(self) -> None: ...


def crashes_in(log: Sequence[str], package: str) -> Iterator[Incident]:
    """Yield this package's crashes and ANRs from lines of logcat, in its threadtime format."""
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
