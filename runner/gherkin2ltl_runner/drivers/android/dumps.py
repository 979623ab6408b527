"""A UiAutomator page source as a Screen: from Views, Compose, Flutter or a WebView."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from lxml import etree

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.labels import with_nearby_labels
from gherkin2ltl_runner.gui.screen import Box, Motion, Rules, Screen, Widget

Node = etree._Element
_TOAST = "android.widget.Toast"
_ROLES = {
    "field": r"EditText|AutoCompleteTextView|SearchAutoComplete",
    "radio": r"RadioButton",
    "select": r"Spinner$",
    "slider": r"SeekBar|RatingBar|Slider",
    "progress": r"ProgressBar|ProgressIndicator",
    "tab": r"\$Tab$|TabView",
}
_LISTS = re.compile(r"RecyclerView|ListView|GridView")
_CANVASES = re.compile(r"\.View$|Surface|Texture|Canvas|Board")
_DIALOG_IDS = re.compile(r":id/(parentPanel|grant_dialog|design_bottom_sheet)$")
_INPUT_TYPES = {0x2: "numeric", 0x3: "tel", 0x4: "date", 0x21: "email", 0x11: "url", 0x2002: "decimal"}


def parse(source: str) -> Node:
    try:
        root = etree.fromstring(source.encode("utf-8", "replace"), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise DeviceError(f"the device's description of its screen is not well-formed XML: {error.msg}") from None
    return root


def windows(root: Node) -> list[Node]:
    return [child for child in root if isinstance(child.tag, str) and _class(child) != _TOAST]


def toasts(root: Node) -> list[str]:
    return [child.get("text", "") for child in root if isinstance(child.tag, str) and _class(child) == _TOAST]


def _class(node: Node) -> str:
    return node.get("class") or str(node.tag)


def _is(node: Node, attribute: str) -> bool:
    return node.get(attribute) == "true"


def _box(node: Node) -> Box:
    corners = [int(number) for number in re.findall(r"-?\d+", node.get("bounds", ""))]
    return Box(*corners) if len(corners) == 4 else Box()


def to_screen(root: Node, selectors: Collection[str] = (), shown_toasts: Collection[str] = ()) -> Screen:
    extent = [_box(window) for window in windows(root)] or [Box()]
    size = (
        int(root.get("width") or max(box.right for box in extent)),
        int(root.get("height") or max(box.bottom for box in extent)),
    )
    reader = _Reader({selector: _select(root, selector) for selector in selectors}, size)
    for window in windows(root):
        reader.visit(window, None, None)
    widgets = [Widget(index, **fields) for index, fields in enumerate(reader.widgets)]
    widgets += [Widget(index, "text", text, message=True) for index, text in enumerate(shown_toasts, len(widgets))]
    is_busy = any(widget.role == "progress" and widget.value is None for widget in widgets)
    screen = Screen(
        tuple(widgets),
        heading=reader.title or next((widget.text for widget in widgets if widget.role == "heading"), ""),
        motion=Motion.EXPECTED if is_busy else Motion.UNKNOWN,
        busy=is_busy,
        partial=any(Verb.SCROLL in widget.verbs for widget in widgets),
        size=size,
    )
    return _with_switches_named(with_nearby_labels(screen))


def _select(root: Node, selector: str) -> list[Node]:
    text = selector.removeprefix("xpath=")
    if not re.match(r"[(.]*/", text):
        wanted = text.removeprefix("#")
        return [
            node
            for node in root.iter()
            if wanted in (node.get("resource-id"), node.get("resource-id", "").rpartition("/")[2])
        ]
    try:
        found = root.getroottree().xpath(text)
    except etree.XPathError:
        return []
    return [node for node in found if isinstance(node, Node)] if isinstance(found, list) else []


def _with_switches_named(screen: Screen) -> Screen:
    """A switch in a clickable row goes by the row's words."""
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


class _Reader:
    def __init__(self, matches: dict[str, list[Node]], size: tuple[int, int]) -> None:
        self._matches, self._size = matches, size
        self.widgets: list[dict[str, Any]] = []
        self.title = ""

    def visit(self, node: Node, parent: int | None, owner: int | None) -> None:
        """`owner` is the clickable thing whose caption any text here belongs to."""
        if not isinstance(node.tag, str) or node.get("displayed") == "false" or not _box(node).area:
            return
        role, selectors = self._role(node), frozenset(each for each, nodes in self._matches.items() if node in nodes)
        text, label = node.get("text", "").strip(), node.get("content-desc", "").strip()
        if owner is None:
            self._note_title(node, text, label)
        elif role == "button" and not (_is(node, "clickable") or _is(node, "long-clickable")):
            role = "text"  # Compose says that something clickable is a button with a child like this
        if owner is not None and role in ("text", "heading", "image"):
            caption = self.widgets[owner]
            key = "text" if text else "label"
            if (text or label) and (text or label) not in caption[key].split("\n"):
                caption[key] = f"{caption[key]}\n{text or label}".strip()
            # Its id or selector may still be asked for; its words are the owner's.
            is_named = selectors or (
                text and node.get("resource-id") and not node.get("resource-id", "").startswith("android:")
            )
            role = "group" if is_named else None
        if role or selectors:
            self.widgets.append(self._fields(node, role or "group", parent) | {"selectors": selectors})
            parent = len(self.widgets) - 1
            owner = parent if Verb.TAP in self.widgets[parent]["verbs"] and self._can_own(node) else owner
            if role in ("list", "dialog"):
                owner = None
        for child in node:
            self.visit(child, parent, owner)

    def _can_own(self, node: Node) -> bool:
        """A backdrop that takes taps is not a button with the whole screen for its caption."""
        return _box(node).area < self._size[0] * self._size[1] / 2

    def _note_title(self, node: Node, text: str, label: str) -> None:
        parent = node.getparent()
        outer = f"{_class(parent)} {parent.get('resource-id', '')}" if parent is not None else ""
        in_bar = re.search(r"toolbar|action_?bar", outer, re.IGNORECASE) and not _is(node, "clickable")
        own = node.get("resource-id", "")
        self.title = self.title or (text if in_bar or own.endswith("/alertTitle") else "")
        self.title = self.title or node.get("pane-title") or (label if own.endswith("/collapsing_toolbar") else "")

    def _role(self, node: Node) -> str | None:
        kind, parent = _class(node), node.getparent()
        has_words = bool(node.get("text", "").strip() or node.get("content-desc", "").strip())
        if role := next((role for role, pattern in _ROLES.items() if re.search(pattern, kind)), None):
            return role
        if _is(node, "checkable") or re.search(r"CheckBox|Switch", kind):
            return "checkbox"
        if _DIALOG_IDS.search(node.get("resource-id", "")) or kind.endswith("Dialog"):
            return "dialog"
        if _is(node, "scrollable") or _LISTS.search(kind):
            return "list"
        if (
            parent is not None
            and _LISTS.search(_class(parent))
            and (len(node) or _is(node, "clickable") or _is(parent, "clickable"))
        ):
            return "row"
        is_large = _box(node).area > self._size[0] * self._size[1] / 6
        if not len(node) and is_large and not node.get("text") and _CANVASES.search(kind):
            return "surface" if has_words or _is(node, "clickable") or node.get("resource-id") else None
        takes_focus = _is(node, "focusable") and len(node) > 0 and self._can_own(node)
        if takes_focus and _is(node, "selected") and not _is(node, "clickable"):
            return "tab"  # the one that is open stops being clickable
        is_touchable = takes_focus and kind.endswith("ViewGroup")  # in React Native
        if _is(node, "clickable") or _is(node, "long-clickable") or kind.endswith("Button") or is_touchable:
            return "button" if self._can_own(node) or has_words else None
        if has_words:
            return (
                "image" if "Image" in kind and not node.get("text") else "heading" if _is(node, "heading") else "text"
            )
        return None

    def _fields(self, node: Node, role: str, parent: int | None) -> dict[str, Any]:
        text, label, identifier = (
            node.get("text", "").strip(),
            node.get("content-desc", "").strip(),
            node.get("resource-id", ""),
        )
        fields: dict[str, Any] = {
            "role": role,
            "text": text,
            "label": label,
            "ids": (identifier,) if identifier and "obfuscated" not in identifier else (),
            "verbs": _verbs(node, role),
            "checked": _is(node, "checked")
            if role in ("checkbox", "radio")
            else _is(node, "selected")
            if role == "tab"
            else None,
            "enabled": node.get("enabled") != "false",
            "focused": _is(node, "focused") and role == "field",
            "box": _box(node),
            "parent": parent,
            "handle": (path := node.getroottree().getpath(node)),
            "locator": path,
            "message": "snackbar" in identifier,
        }
        if role == "field":
            return fields | _field_details(node)
        if role in ("slider", "progress"):
            return fields | {"text": "", "value": text or None, "rules": Rules("range")}
        if role == "select":
            return fields | {"value": text or next((each.get("text") for each in node.iter() if each.get("text")), "")}
        return fields


def _verbs(node: Node, role: str) -> frozenset[Verb]:
    parent = node.getparent()
    # The rows of a ListView take taps through it, and are not marked clickable themselves.
    through_list = role == "row" and parent is not None and (_is(parent, "clickable") or "ListView" in _class(parent))
    verbs = {
        Verb.TAP: role != "list"
        and (_is(node, "clickable") or through_list or role in ("button", "checkbox", "radio", "tab", "surface")),
        Verb.LONG_PRESS: _is(node, "long-clickable") and role not in ("field", "list"),
        Verb.CHECK: role in ("checkbox", "radio"),
        Verb.TYPE: role in ("field", "slider"),
        Verb.SELECT: role == "select",
        Verb.SCROLL: role == "list" and _is(node, "scrollable"),
    }
    return frozenset(verb for verb, takes in verbs.items() if takes)


def _field_details(node: Node) -> dict[str, Any]:
    text, hint = node.get("text", ""), node.get("hint", "")
    is_hint = _is(node, "showing-hint") or (node.get("showing-hint") is None and bool(text) and text == hint)
    input_type = int(kind) if (kind := node.get("input-type", "")).isdigit() else 0
    kind = _INPUT_TYPES.get(input_type & 0x2FFF) or _INPUT_TYPES.get(input_type & 0xF, "text")
    longest = node.get("max-text-length", "")
    return {
        "text": "",
        "value": "" if is_hint else text,
        "hint": hint or (text if is_hint else ""),
        "error": node.get("error", ""),
        "invalid": bool(node.get("error")) or _is(node, "content-invalid"),
        "rules": Rules(
            "password" if _is(node, "password") else kind, max_length=int(longest) if longest.isdigit() else 0
        ),
    }
