"""Finds the dialogs and bottom sheets among nodes. Each toolkit marks them in its own way, or not at all."""

import re

from gherkin2ltl_runner.drivers.android.nodes import Node, box_of, class_of, has, height, id_of, width, words_of
from gherkin2ltl_runner.drivers.android.roles import is_flutter_root
from gherkin2ltl_runner.drivers.android.windows import has_id

PANE_TITLES = re.compile(r"(?i)(alert ?)?dialog|bottom sheet")  # Compose's, which are not headings
_IDS = re.compile(r":id/(parentPanel|grant_dialog|design_bottom_sheet)$")
_SCRIMS = re.compile(r"(?i)dismiss|scrim|close (bottom )?sheet|bottom sheet backdrop")
FLUTTER_DIALOG_MARGIN = 0.09  # of the width. Its dialogs keep 40 dp from each side, and pages 16 to 24


def dialog_in(window: Node, size: tuple[int, int]) -> tuple[Node | None, list[Node]]:
    """Return the window's topmost dialog, and the nodes that it puts out of reach."""
    nodes = [node for node in window.iter() if box_of(node).area]
    for scrim in reversed(nodes):
        if _is_scrim(scrim, size) and (found := _beside_scrim(scrim)):
            return found
    marked = [node for node in nodes if _is_marked(node)]
    if marked:
        return marked[-1], []
    if _floats(window, size):
        return window, []
    return next((_lone_card(node, size) for node in nodes if is_flutter_root(node)), None), []


def _is_marked(node: Node) -> bool:
    return bool(
        _IDS.search(id_of(node))
        or class_of(node).endswith("Dialog")
        or PANE_TITLES.fullmatch(node.get("pane-title", ""))
    )


def _is_scrim(node: Node, size: tuple[int, int]) -> bool:
    """Return whether this is the dimmed area that closes a dialog when it is tapped."""
    if not has(node, "clickable") or not (has(node, "dismissable") or _SCRIMS.fullmatch(words_of(node))):
        return False
    box = box_of(node)
    return width(box) >= size[0] * 0.9 and box.top < size[1] / 10 and height(box) > size[1] / 10


def _beside_scrim(scrim: Node) -> tuple[Node, list[Node]] | None:
    """Find a scrim's dialog and what it covers. Compose and React Native put it after; Flutter, before or inside."""
    outer = scrim
    while (parent := outer.getparent()) is not None and len(parent) == 1 and parent.get("bounds"):
        outer = parent
    before = list(outer.itersiblings(preceding=True))
    for candidate in (*scrim, *outer.itersiblings(), *before):
        if any(map(words_of, candidate.iter())) and candidate.get("package") == scrim.get("package"):
            return candidate, [node for node in before if node is not candidate]
    return None


def _floats(window: Node, size: tuple[int, int]) -> bool:
    """Return whether this is a dialog's window: it has a content frame, but is smaller than the screen."""
    box = box_of(window)
    is_inset = box.left > 0 and box.right < size[0] and box.top > 0 and box.bottom < size[1]
    return (is_inset or box.top > size[1] / 8) and has_id(window, "android:id/content")


def _lone_card(node: Node, size: tuple[int, int]) -> Node | None:
    """Find a Flutter dialog that has no scrim, where all that is left of the screen is one centred card."""
    if width(box_of(node)) < size[0] * 0.9:
        return None
    while len(node) == 1:
        node = node[0]
    box = box_of(node)
    is_centred = (
        abs(box.left + box.right - size[0]) < size[0] / 50 and abs(box.top + box.bottom - size[1]) < size[1] / 10
    )
    is_card = is_centred and box.left >= size[0] * FLUTTER_DIALOG_MARGIN
    return node if is_card and any(class_of(inner).endswith(".Button") for inner in node.iterdescendants()) else None
