"""Reads a UiAutomator page source as a Screen: from Views, Compose, Flutter, React Native or a WebView."""

import copy
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import roles, scales, states, values
from gherkin2ltl_runner.drivers.android.dialogs import PANE_TITLES, dialog_in
from gherkin2ltl_runner.drivers.android.nodes import (
    Node,
    actions_of,
    box_of,
    class_of,
    device_path,
    drop_invisible,
    has,
    id_of,
    parse,
    words_of,
)
from gherkin2ltl_runner.drivers.android.windows import Windows, path_of, sort_windows
from gherkin2ltl_runner.gui.locators.nearby_labels import with_nearby_labels
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.screen import Box, LoadState, Screen, Widget, digest

MAX_DEPTH = 500  # the most that the on-device server allows. Its default is 70
APP_BAR_SHARE = 1 / 7  # of the screen's height, with the status bar
CAPABILITIES = Capabilities(omits_states=True, sends_slowly=True, labels_by_position=True)


class Dump(NamedTuple):
    screen: Screen = Screen()
    package: str = ""  # of the window in front
    window: str = ""  # what tells that window from others
    toasts: tuple[str, ...] = ()
    covers: tuple[Box, ...] = ()  # system bars, the keyboard and other apps' overlays
    popups: tuple[tuple[int, Box], ...] = ()  # the app's own: the index of each one's first widget, and its box
    has_keyboard: bool = False
    sliders: Mapping[int, scales.AnnouncedValue] = {}  # by the widget's index


@lru_cache(maxsize=512)
def read(
    source: str,
    app: str,
    selectors: frozenset[str] = frozenset(),
    attributes: frozenset[str] = frozenset(),
    max_depth: int = MAX_DEPTH,
) -> Dump:
    root = parse(source)
    drop_invisible(root)
    windows = sort_windows(root, app)
    reader = _Reader(_matches(root, windows, selectors), attributes, windows.size, max_depth)
    starts = [reader.read_window(window) for window in windows.front]
    widgets = [Widget(index, **fields) for index, fields in enumerate(reader.widgets)]
    is_busy = reader.is_loading or any(widget.role == "progress" and widget.value is None for widget in widgets)
    screen = Screen(
        tuple(widgets),
        title=reader.page_title,
        heading=reader.title or _heading(widgets, windows.size),
        motion=LoadState.EXPECTED if is_busy else LoadState.UNKNOWN,
        busy=is_busy,
        partial=any(Verb.SCROLL in widget.verbs and widget.more != frozenset() for widget in widgets),
        truncated=reader.is_cut or windows.hides_content,
        veiled=any(widget.role == "dialog" for widget in widgets) or windows.is_menu,
        size=windows.size,
        capabilities=CAPABILITIES,
    )
    base = windows.front[0] if windows.front else etree.Element("none")
    return Dump(
        scales.with_sliders_as_shown(_with_switches_named(with_nearby_labels(screen)), reader.sliders),
        base.get("package", ""),
        base.get("window-id") or digest(screen.heading, sorted({id_of(node) for node in base.iter()})),
        tuple(windows.toasts),
        tuple(windows.covers),
        tuple(zip(starts[1:], map(box_of, windows.front[1:]), strict=True)),
        windows.has_keyboard,
        reader.sliders,
    )


def _heading(widgets: list[Widget], size: tuple[int, int]) -> str:
    """Return the first heading, or else the first text in the app bar: Compose and React Native often mark none."""
    in_bar = [w for w in widgets if w.role == "text" and w.parent is None and w.box.bottom <= size[1] * APP_BAR_SHARE]
    headings = [widget for widget in widgets if widget.role == "heading"] or sorted(in_bar, key=lambda w: w.box.left)
    return headings[0].text if headings else ""


def _matches(root: Node, windows: Windows, selectors: frozenset[str]) -> dict[str, list[Node]]:
    """Find each selector's nodes. An XPath sees only the app's windows, as in Appium's inspector."""
    if not selectors:
        return {}
    alone = etree.Element(root.tag)
    alone.extend(map(copy.deepcopy, windows.front))
    originals = dict(zip(alone.iterdescendants(), (n for w in windows.front for n in w.iter()), strict=True))
    return {each: [originals[node] for node in _select(alone, each) if node is not alone] for each in selectors}


def _select(root: Node, selector: str) -> list[Node]:
    text = selector.removeprefix("xpath=")
    if not re.match(r"[(.]*/", text):
        wanted = text.removeprefix("#")
        return [node for node in root.iter() if wanted in (id_of(node), id_of(node).rpartition("/")[2])]
    try:
        found = root.getroottree().xpath(text)
    except etree.XPathError:
        return []
    return [node for node in found if isinstance(node, Node)] if isinstance(found, list) else []


def _with_switches_named(screen: Screen) -> Screen:
    """Name each bare switch after the clickable row that it is in."""
    widgets = list(screen.widgets)
    for switch in screen.widgets:
        outer = screen.widgets[switch.parent] if switch.parent is not None else None
        is_bare = switch.checked is not None and switch.text.lower() in ("on", "off", "")
        if is_bare and switch.label:
            widgets[switch.index] = replace(switch, text="")
        elif is_bare and outer and Verb.TAP in outer.verbs and outer.text:
            enabled = switch.enabled and outer.enabled
            widgets[switch.index] = replace(switch, text="", nearby=outer.text, enabled=enabled)
    return replace(screen, widgets=tuple(widgets))


class _Within(NamedTuple):
    """Holds what a node inherits from those around it."""

    depth: int = 1
    parent: int | None = None
    owner: int | None = None  # the clickable widget whose caption any text here belongs to
    flutter: bool = False
    snackbar: bool = False


class _Reader:
    def __init__(
        self, matches: dict[str, list[Node]], attributes: frozenset[str], size: tuple[int, int], max_depth: int
    ) -> None:
        self._matches, self._attributes, self._size, self._max_depth = matches, attributes, size, max_depth
        self._dialog: Node | None = None
        self._skipped: list[Node] = []
        self._paths = ("", "")  # the window's in the source, and the one that stays true
        self.widgets: list[dict[str, Any]] = []
        self.sliders: dict[int, scales.AnnouncedValue] = {}
        self.title = self.page_title = ""
        self.is_cut = self.is_loading = False

    def read_window(self, window: Node) -> int:
        """Add a window's widgets, and return the index of the first."""
        first = len(self.widgets)
        self._dialog, self._skipped = dialog_in(window, self._size)
        self._paths = device_path(window), path_of(window)
        self._visit(window, _Within())
        return first

    def _visit(self, node: Node, within: _Within) -> None:
        if node in self._skipped or roles.is_mark(node):
            return
        self.is_cut |= within.depth >= self._max_depth  # the on-device server drops its children without a word
        within = within._replace(
            depth=within.depth + 1,
            flutter=within.flutter or roles.is_flutter_root(node),
            snackbar=within.snackbar or (has(node, "dismissable") and node.get("live-region", "0") != "0"),
        )
        # A wrapper may have no size, or be marked invisible, and still have children that show.
        if node.get("displayed") != "false" and box_of(node).area and not roles.thumbs_of(node):
            within = self._add(node, within)
        for child in reversed(node) if roles.lists_lowest_first(node) else node:
            self._visit(child, within)

    def _add(self, node: Node, within: _Within) -> _Within:
        """Add the node's widget, if it makes one, and return what its children inherit."""
        role = "dialog" if node is self._dialog else roles.role_of(node, self._size)
        selectors = frozenset(each for each, nodes in self._matches.items() if node in nodes)
        text, label = _texts(node, within.flutter and role != "surface")
        if class_of(node).endswith(".WebView"):
            self.page_title, text = self.page_title or text, ""
            self.is_loading |= roles.is_unfilled_page(node, self._size)
        owner = within.owner
        if owner is None:
            self._note_title(node, text, label)
        elif role in ("text", "heading", "image") and not has(node, "text-has-clickable-span"):
            self._add_to_caption(self.widgets[owner], text, label)
            # Its id or selector may still be asked for; its words are the owner's.
            role = "group" if text and id_of(node) and not id_of(node).startswith("android:") else None
        if not (role or selectors):
            return within
        fields = self._fields(node, role or "group", within) | {"text": text, "label": label}
        fields |= {"selectors": selectors, "message": within.snackbar or "snackbar" in id_of(node)}
        fields |= self._details(node, role)
        if role == "field" and within.flutter and values.is_only_predicted(node):
            fields["value"] = ""
        self.widgets.append(fields)
        index = len(self.widgets) - 1
        if text and role in ("row", "list", "dialog") and not self.widgets[index]["verbs"] - {Verb.SCROLL}:
            self.widgets[index]["text"] = ""  # a container is not read, so its own words become a text in it
            self.widgets.append({"role": "text", "text": text, "box": box_of(node), "parent": index})
        if role in ("list", "dialog") or "hint" in fields:
            owner = None
        elif Verb.TAP in self.widgets[index]["verbs"] and not roles.is_backdrop(node, self._size):
            owner = index
        return within._replace(parent=index, owner=owner)

    def _add_to_caption(self, owner: dict[str, Any], text: str, label: str) -> None:
        key = "text" if text else "label"
        if (text or label) not in owner[key].split("\n"):
            owner[key] = f"{owner[key]}\n{text or label}".strip()

    def _note_title(self, node: Node, text: str, label: str) -> None:
        parent, pane = node.getparent(), node.get("pane-title", "")
        outer = f"{class_of(parent)} {id_of(parent)}" if parent is not None else ""
        in_bar = re.search(r"toolbar|action_?bar", outer, re.IGNORECASE) and not has(node, "clickable")
        self.title = (
            self.title
            or (text if in_bar or id_of(node).endswith("/alertTitle") else "")
            or ("" if PANE_TITLES.fullmatch(pane) else pane)
            or (label if id_of(node).endswith("/collapsing_toolbar") else "")
        )

    def _fields(self, node: Node, role: str, within: _Within) -> dict[str, Any]:
        path = self._paths[1] + device_path(node).removeprefix(self._paths[0])
        return {
            "role": role,
            "parent": within.parent,
            "ids": (id_of(node),) if id_of(node) and "obfuscated" not in id_of(node) else (),
            "verbs": _verbs(node, role),
            "checked": states.checked(node, role),
            "expanded": states.expanded(node),
            "enabled": node.get("enabled") != "false",
            "focused": role in ("field", "select") and states.focused(node, within.flutter),
            "box": box_of(node),
            "handle": path,
            "locator": path,
            "has_links": has(node, "text-has-clickable-span"),
            "attributes": tuple((name, node.get(name)) for name in sorted(self._attributes) if name in node.attrib),
        }

    def _details(self, node: Node, role: str | None) -> dict[str, Any]:
        if role == "list" and has(node, "scrollable"):
            return {"more": roles.more_in(node, self._size)}
        if role in ("slider", "progress"):
            details = values.range_details(node)
            self.sliders |= {len(self.widgets): scales.announced_by(node, details["value"])} if role == "slider" else {}
            return details
        if role not in ("field", "select"):
            return {}
        details = values.field_details(node) if role == "field" else values.select_details(node)
        if "hint" in details:  # these children have become its label and its error
            self._skipped += [
                c for c in node if c is values.label_of(node) or (words_of(c) or None) == details["error"]
            ]
        return details


def _texts(node: Node, describes_its_text: bool) -> tuple[str, str]:
    """Return the visible text and the accessible name. Flutter gives all visible text as a description."""
    text, label = node.get("text", "").strip(), node.get("content-desc", "").strip()
    if describes_its_text and not text and "Image" not in class_of(node):
        text, label = roles.FLUTTER_TAB.sub("", label), ""
    return text, label or node.get("tooltip-text", "")


def _verbs(node: Node, role: str) -> frozenset[Verb]:
    parent = node.getparent()
    # The rows of a ListView take taps through it, and are not marked clickable themselves.
    through_list = role == "row" and parent is not None and (has(parent, "clickable") or "ListView" in class_of(parent))
    is_control = role in ("button", "checkbox", "radio", "tab", "surface", "select") or roles.is_read_only_field(node)
    verbs = {
        Verb.TAP: role not in ("list", "dialog") and (has(node, "clickable") or through_list or is_control),
        Verb.LONG_PRESS: has(node, "long-clickable") and role not in ("field", "list"),
        Verb.CHECK: role in ("checkbox", "radio"),
        Verb.TYPE: role in ("field", "slider") or (role == "select" and _is_editable(node)),
        Verb.SELECT: role == "select",
        Verb.SCROLL: role == "list" and has(node, "scrollable"),
    }
    return frozenset(verb for verb, takes in verbs.items() if takes)


def _is_editable(select: Node) -> bool:
    """Return whether a person can type into this drop-down. Material's read-only one takes a text from no finger."""
    return class_of(select).endswith("EditText") and "SET_TEXT" in actions_of(select)
