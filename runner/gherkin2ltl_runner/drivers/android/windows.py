"""Sorts a page source's windows into the app's and those that only lie over it."""

import re
from typing import NamedTuple

from gherkin2ltl_runner.drivers.android.nodes import Node, box_of, class_of, height, id_of, overlap, width, words_of
from gherkin2ltl_runner.gui.model.screen import Box

ERROR_BUTTONS = ("android:id/aerr_wait", "android:id/aerr_close")  # of "… isn't responding" and "… keeps stopping"
SYSTEM = ("android", "com.android.systemui")
FULL_SCREEN_NOTICE = tuple(f"{package}:id/immersive_cling_title" for package in SYSTEM)
BAR_SHARE = 1 / 8  # of the screen: the thickest status, navigation or task bar
_ASKS_FOR_THE_APP = re.compile(r"permissioncontroller|packageinstaller")


class Windows(NamedTuple):
    front: list[Node]  # the screen and then its pop-ups, from the bottom up
    covers: list[Box]  # system bars, the keyboard and other apps' overlays
    hides_content: bool  # the keyboard or an overlay is large enough to hide whole widgets
    has_keyboard: bool
    toasts: list[str]
    size: tuple[int, int]

    @property
    def is_menu(self) -> bool:
        """Return whether a pop-up is in front. One that takes every touch is listed without the screen under it."""
        return bool(self.front) and box_of(self.front[0]).area < self.size[0] * self.size[1] / 2


def is_ours(package: str, app: str) -> bool:
    return package == app or _ASKS_FOR_THE_APP.search(package) is not None


def has_id(window: Node, *ids: str) -> bool:
    return any(id_of(node) in ids and box_of(node).area for node in window.iter())


def sort_windows(root: Node, app: str) -> Windows:
    """Sort the source's windows, which it lists topmost first, into the app's and those that cover it."""
    toasts = [node.get("text", "") for node in root if class_of(node) == "android.widget.Toast"]
    every = [node for node in root if box_of(node).area]
    size = (  # the root's own figures leave out the navigation bar and the camera's cut-out
        max([int(root.get("width", 0)), *(box_of(node).right for node in every)]),
        max([int(root.get("height", 0)), *(box_of(node).bottom for node in every)]),
    )
    own = [node for node in every if is_ours(node.get("package", ""), app)]
    bars = [node for node in every if node not in own and _is_bar(box_of(node), size)]
    keyboards = [node for node in every if node not in own + bars and has_id(node, "android:id/inputArea")]
    foreign = [node for node in every if node not in own + bars + keyboards]
    blocking = [node for node in foreign if has_id(node, *ERROR_BUTTONS, *FULL_SCREEN_NOTICE)]
    front = _uncovered(
        blocking[:1] or own or [node for node in foreign if node.get("package") == foreign[-1].get("package")]
    )
    overlays = [node for node in foreign if front and every.index(node) < every.index(front[-1])]
    return Windows(
        front,
        [box_of(node) for node in bars + keyboards + overlays],
        bool(keyboards) or any(_hides_content(node, size) for node in overlays),
        bool(keyboards),
        toasts,
        size,
    )


def _is_bar(box: Box, size: tuple[int, int]) -> bool:
    lies_along_an_edge = box.top <= 0 or box.bottom >= size[1], box.left <= 0 or box.right >= size[0]
    return (lies_along_an_edge[0] and height(box) <= size[1] * BAR_SHARE) or (
        lies_along_an_edge[1] and width(box) <= size[0] * BAR_SHARE
    )


def _hides_content(overlay: Node, size: tuple[int, int]) -> bool:
    """Return whether an overlay can hide widgets. A floating button is too small, and a wordless one is clear."""
    return box_of(overlay).area > size[0] * size[1] / 25 and any(map(words_of, overlay.iter()))


def _uncovered(windows: list[Node]) -> list[Node]:
    """Drop the windows under a dialog or an activity. A pop-up, which has no content frame, blocks none."""
    kept: list[Node] = []
    for window in windows:
        if not any(
            overlap(box_of(window), box_of(upper)).area and has_id(upper, "android:id/content") for upper in kept
        ):
            kept.append(window)
    return kept[::-1]


def path_of(window: Node) -> str:
    """Return an XPath that stays true when a pop-up, the keyboard or a notification opens above the window."""
    package = window.get("package", "")
    beneath = sum(other.get("package") == package and box_of(other).area > 0 for other in window.itersiblings())
    return f"/hierarchy/*[@package='{package}'][@bounds][last(){f'-{beneath}' if beneath else ''}]"
