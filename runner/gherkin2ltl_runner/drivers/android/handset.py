"""What the Android driver needs from a device, and the reading of its log."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from gherkin2ltl_runner.gui.driver import Clock, Incident
from gherkin2ltl_runner.gui.screen import Box

Point = tuple[int, int]
BACK, ENTER = 4, 66
KEYCODES = {
    "Enter": ENTER,
    "Escape": 111,
    "Tab": 61,
    "Space": 62,
    "Backspace": 67,
    "Delete": 112,
    "Home": 3,
    "Menu": 82,
}
KEYCODES |= {
    "ArrowUp": 19,
    "ArrowDown": 20,
    "ArrowLeft": 21,
    "ArrowRight": 22,
    "End": 123,
    "PageUp": 92,
    "PageDown": 93,
}
KEYCODES |= {chr(ord("a") + n): 29 + n for n in range(26)} | {str(n): 7 + n for n in range(10)}
EXCERPT_LINES = 8


class Handset(Protocol):
    @property
    def clock(self) -> Clock: ...

    @property
    def package(self) -> str: ...

    def clear_data(self) -> None:
        """Also connects, if there is no session."""

    def launch(self) -> None: ...

    def stop(self) -> None: ...

    def source(self) -> str: ...

    def activity(self) -> str: ...

    def new_log_lines(self) -> list[str]: ...

    def holds_wake_lock(self) -> bool: ...

    def screenshot(self) -> bytes | None: ...

    def tap(self, point: Point) -> None: ...

    def double_tap(self, point: Point) -> None: ...

    def long_press(self, point: Point) -> None: ...

    def drag(self, start: Point, end: Point) -> None: ...

    def swipe(self, area: Box, direction: str) -> None: ...

    def scroll(self, area: Box, direction: str) -> None: ...

    def set_text(self, xpath: str, text: str) -> None: ...

    def press(self, keycode: int) -> None: ...

    def pause_and_resume(self) -> None: ...

    def rotate(self, landscape: bool) -> None: ...

    def open_link(self, url: str) -> None: ...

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
