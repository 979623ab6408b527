"""Works out a node's role (button, field, list…), whichever toolkit drew it."""

import re
from collections.abc import Iterable
from itertools import pairwise

from gherkin2ltl_runner.drivers.android.nodes import (
    Node,
    actions_of,
    are_side_by_side,
    box_of,
    class_of,
    has,
    id_of,
    is_in_web_view,
    width,
    words_of,
)

FLUTTER_TAB = re.compile(r"\nTab \d+ of \d+")
DATE_OR_TIME = 0x4  # the class of an input type
_ROLES = {
    "field": re.compile(r"EditText|AutoCompleteTextView|SearchAutoComplete"),
    "radio": re.compile(r"RadioButton"),
    "select": re.compile(r"Spinner$"),
    "slider": re.compile(r"SeekBar|RatingBar|Slider"),
    "progress": re.compile(r"ProgressBar|ProgressIndicator"),
    "tab": re.compile(r"\$Tab$|TabView"),
    "checkbox": re.compile(r"CheckBox|Switch(Compat|Material)?$"),
}
_LISTS = re.compile(r"RecyclerView|ListView|GridView")
_MARKS = re.compile(r"\.(Button|CheckBox|RadioButton|Spinner)$")
_CANVASES = re.compile(r"\.View$|Surface|Texture|Canvas|Board")
_VIEW = "android.view.View"


def is_flutter_root(node: Node) -> bool:
    """Recognise Flutter's root: nothing else hangs a bare View with children straight under a FrameLayout."""
    parent = node.getparent()
    return (
        class_of(node) == _VIEW and len(node) > 0 and parent is not None and class_of(parent).endswith(".FrameLayout")
    )


def is_mark(node: Node) -> bool:
    """Recognise the empty child to which Compose gives a control's class."""
    parent = node.getparent()
    return (
        _MARKS.search(class_of(node)) is not None
        and not (len(node) or words_of(node) or has(node, "clickable") or has(node, "checkable"))
        and parent is not None
        and class_of(parent) in (_VIEW, "android.widget.EditText")
        and any(has(parent, flag) for flag in ("clickable", "checkable"))
    )


def thumbs_of(node: Node) -> list[Node]:
    """List the thumbs of Material's slider, which is a SeekBar with no value and a SeekBar for each thumb."""
    return [child for child in node if class_of(child).endswith(".SeekBar")] if ".SeekBar" in class_of(node) else []


def is_unfilled_page(web_view: Node, size: tuple[int, int]) -> bool:
    """Recognise a WebView that has not built its tree yet. A small empty one is more likely a blank advert."""
    return not len(web_view) and box_of(web_view).area > size[0] * size[1] / 4


def kind_of(node: Node) -> str:
    return class_of(next((child for child in node if is_mark(child)), node))


def input_type(node: Node) -> int:
    written = node.get("input-type", "")
    return int(written) if written.isdecimal() else 0


def is_backdrop(node: Node, size: tuple[int, int]) -> bool:
    """Return whether it is too large to be a button, whose caption would be all the text inside it."""
    return box_of(node).area >= size[0] * size[1] / 2


def is_read_only_field(node: Node) -> bool:
    """Recognise Flutter's read-only field by its hint. In a WebView, a hint is any element's description."""
    return class_of(node) == _VIEW and bool(node.get("hint")) and not is_in_web_view(node)


def role_of(node: Node, size: tuple[int, int]) -> str | None:
    """Return the node's role, or None if it only lays others out."""
    kind, has_words = kind_of(node), bool(words_of(node) or node.get("tooltip-text"))
    if input_type(node) & 0xF == DATE_OR_TIME or is_read_only_field(node):
        return "field"  # the first is a WebView's date
    if role := next((role for role, pattern in _ROLES.items() if pattern.search(kind)), None):
        return role
    if has(node, "checkable"):
        return "checkbox"
    if kind.endswith("NumberPicker"):
        return None  # scrolling it changes its value
    if _is_list(node) or (has(node, "scrollable") and not _is_swiped_away(node)):
        return "list"
    if kind.endswith(".WebView"):
        return None
    if _is_tab(node, size):
        return "tab"
    if _is_row(node, kind):
        return "row"
    if not len(node) and box_of(node).area > size[0] * size[1] / 6 and not node.get("text") and _CANVASES.search(kind):
        return "surface" if has_words or has(node, "clickable") or id_of(node) else None
    if _takes_taps(node, size) or has(node, "long-clickable") or kind.endswith("Button"):
        return "button" if has_words or not is_backdrop(node, size) else None
    if not has_words:
        return None
    return "image" if "Image" in kind and not node.get("text") else "heading" if has(node, "heading") else "text"


def _takes_taps(node: Node, size: tuple[int, int]) -> bool:
    """Return whether a tap does something. The touchables of older React Native say only that they take the focus."""
    return has(node, "clickable") or (class_of(node).endswith("ViewGroup") and _takes_focus(node, size))


def _takes_focus(node: Node, size: tuple[int, int]) -> bool:
    return has(node, "focusable") and len(node) > 0 and not is_backdrop(node, size)


def _is_list(node: Node) -> bool:
    return _LISTS.search(class_of(node)) is not None or has(node, "is-collection")


def _is_swiped_away(node: Node) -> bool:
    """Recognise a Flutter snackbar or swipe-to-delete row. It says that it scrolls, but that would dismiss it."""
    parent = node.getparent()
    is_item = parent is not None and (has(parent, "is-collection") or class_of(parent).endswith(".ScrollView"))
    if class_of(node) != _VIEW or is_in_web_view(node):
        return False
    return bool(words_of(node) or has(node, "dismissable") or is_item)


def _is_tab(node: Node, size: tuple[int, int]) -> bool:
    """Recognise one of several nodes side by side, of which one is selected. That one is often not clickable."""
    parent = node.getparent()
    if parent is None or not (has(node, "clickable") or has(node, "selected")):
        return False
    if FLUTTER_TAB.search(words_of(node)) or (
        has(node, "selected") and not has(node, "clickable") and _takes_focus(node, size)
    ):
        return True
    box = box_of(node)
    if not any(has(other, "selected") for other in parent):
        return False
    peers = [other for other in parent if (box_of(other).top, class_of(other)) == (box.top, class_of(node))]
    return sum(has(peer, "selected") for peer in peers) == 1 and are_side_by_side(peers) and has(node, "focusable")


def _is_row(node: Node, kind: str) -> bool:
    parent = node.getparent()
    if parent is None:
        return False
    if _LISTS.search(class_of(parent)):
        return len(node) > 0 or has(node, "clickable") or has(parent, "clickable")
    if kind.endswith("Button"):
        return False
    if has(parent, "is-collection") or has(node, "is-collection-item"):
        return len(node) > 0 or has(node, "clickable")
    # Flutter and React Native mark no rows: theirs are the like blocks that fill the width of what scrolls.
    scroller = parent if len(parent) > 1 and _scrolls(parent) else parent.getparent()
    if scroller is None or not _scrolls(scroller) or (scroller is not parent and len(scroller) > 1):
        return False
    box, neighbours = box_of(node), (node.getprevious(), node.getnext())
    return (
        has(node, "clickable")
        and width(box) > width(box_of(scroller)) * 0.8
        and any(other is not None and has(other, "clickable") and kind_of(other) == kind for other in neighbours)
    )


def _scrolls(node: Node) -> bool:
    return has(node, "scrollable") or class_of(node).endswith(".ScrollView")


def more_in(scroller: Node, size: tuple[int, int]) -> frozenset[str] | None:
    """Return the directions in which a list says that it has more to show, or None if it does not say."""
    more = _as_announced(scroller, size)
    if more and is_inverted(scroller):
        return frozenset({"up": "down", "down": "up"}.get(direction, direction) for direction in more)
    return more


def is_inverted(scroller: Node) -> bool:
    """Recognise a React Native chat, which is drawn upside down, so that its first item is the lowest."""
    items = scroller[0] if class_of(scroller).endswith(".ScrollView") and len(scroller) == 1 else ()
    return _rise(items) and class_of(scroller[0]).endswith(".ViewGroup")


def lists_lowest_first(node: Node) -> bool:
    """Return whether the children are listed from the bottom up, as in that chat or Compose's reversed list."""
    parent = node.getparent()
    return (has(node, "is-collection") and _rise(node)) or (parent is not None and is_inverted(parent))


def _rise(items: Iterable[Node]) -> bool:
    tops = [box_of(item).top for item in items]
    return len(tops) > 1 and all(a > b for a, b in pairwise(tops))


def _as_announced(scroller: Node, size: tuple[int, int]) -> frozenset[str] | None:
    actions, children = actions_of(scroller), list(scroller)
    is_sideways = (
        are_side_by_side(children)
        or {"SCROLL_LEFT", "SCROLL_RIGHT"} & set(actions)
        or "Horizontal" in class_of(scroller)
    )
    if _is_pager(scroller) or (is_sideways and box_of(scroller).area > size[0] * size[1] / 2):
        return frozenset()  # its other pages are other screens
    if named := {
        direction for direction in ("up", "down", "left", "right") if f"SCROLL_{direction.upper()}" in actions
    }:
        return frozenset(named)
    if len(children) < 2 and not (is_sideways or re.search("ScrollView|ListView|WebView", class_of(scroller))):
        return None  # one child does not show which way it scrolls
    ends = zip(("SCROLL_BACKWARD", "SCROLL_FORWARD"), ("left", "right") if is_sideways else ("up", "down"), strict=True)
    return frozenset(direction for action, direction in ends if action in actions) or None


def _is_pager(scroller: Node) -> bool:
    parent = scroller.getparent()
    is_inner_list = (
        parent is not None and "ViewPager" in class_of(parent) and [box_of(c) for c in scroller] == [box_of(scroller)]
    )
    return (
        "ViewPager" in class_of(scroller)
        or is_inner_list
        or bool({"PAGE_LEFT", "PAGE_RIGHT"} & set(actions_of(scroller)))
    )
