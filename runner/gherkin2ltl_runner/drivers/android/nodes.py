"""Parses a UiAutomator page source, and reads its nodes' attributes and boxes."""

import re
from itertools import pairwise

from lxml import etree

from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.model.screen import Box

Node = etree._Element
Point = tuple[int, int]
_PATH = "path-on-device"


def parse(source: str) -> Node:
    # By default lxml refuses a tree that is more than 256 deep.
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return etree.fromstring(source.encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        raise DeviceError(f"the device's description of its screen is not well-formed XML: {error.msg}") from None


def drop_invisible(root: Node) -> None:
    """Remove the invisible nodes. Each node that stays keeps the path that it has on the device."""
    hidden = [node for node in root.iterfind("*//*[@displayed='false']") if not _only_says_so(node)]
    if hidden:
        gone = {inner for node in hidden for inner in node.iter()}
        for node in root.iterdescendants():
            if node not in gone:
                node.set(_PATH, device_path(node))
    for node in hidden:
        if (parent := node.getparent()) is not None:
            parent.remove(node)


def _only_says_so(node: Node) -> bool:
    """Return whether a node marked invisible has children that show, as Material's slider and Compose's Views do."""
    return re.search(r"\.viewinterop\.|\.SeekBar$", class_of(node)) is not None and any(
        child.get("displayed") != "false" or _only_says_so(child) for child in node
    )


def device_path(node: Node) -> str:
    return node.get(_PATH) or node.getroottree().getpath(node)


def class_of(node: Node) -> str:
    return node.get("class") or str(node.tag)


def id_of(node: Node) -> str:
    return node.get("resource-id", "")


def has(node: Node, flag: str) -> bool:
    return node.get(flag) == "true"


def words_of(node: Node) -> str:
    return node.get("text", "").strip() or node.get("content-desc", "").strip()


def actions_of(node: Node) -> list[str]:
    return [action.removeprefix("ACTION_") for action in node.get("actions", "").split(",") if action]


def is_in_web_view(node: Node) -> bool:
    return any(class_of(outer).endswith(".WebView") for outer in node.iterancestors())


def box_of(node: Node) -> Box:
    corners = [int(number) for number in re.findall(r"-?\d+", node.get("bounds", ""))]
    return Box(*corners) if len(corners) == 4 else Box()


def width(box: Box) -> int:
    return box.right - box.left


def height(box: Box) -> int:
    return box.bottom - box.top


def overlap(one: Box, other: Box) -> Box:
    """Return the intersection, whose area is 0 if the boxes do not meet."""
    return Box(
        max(one.left, other.left), max(one.top, other.top), min(one.right, other.right), min(one.bottom, other.bottom)
    )


def holds(box: Box, point: Point) -> bool:
    return box.left <= point[0] < box.right and box.top <= point[1] < box.bottom


def are_side_by_side(nodes: list[Node]) -> bool:
    boxes = sorted(box for node in nodes if (box := box_of(node)).area)
    return len(boxes) > 1 and all(
        box.top < boxes[0].bottom and boxes[0].top < box.bottom and before.point()[0] < box.left
        for before, box in pairwise(boxes)
    )
