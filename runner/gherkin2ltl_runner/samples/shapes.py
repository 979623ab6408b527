"""Turns a laid-out page into the accessibility tree that each toolkit would give it.

The shapes follow page sources of real apps, and for what those lack, the toolkits' own sources: Compose's
AndroidComposeViewAccessibilityDelegateCompat and Flutter's AccessibilityBridge.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

from gherkin2ltl_runner.gui.model.screen import Box
from gherkin2ltl_runner.samples.layout import Placed
from gherkin2ltl_runner.samples.toolkit import Page, View

VIEW, GROUP = "android.view.View", "android.view.ViewGroup"


@dataclass
class Node:
    kind: str
    box: Box
    attributes: dict[str, str | bool | None] = field(default_factory=dict)
    children: Sequence["Node"] = ()

    def to_xml(self, package: str, window: int, covers: Sequence[Box] = ()) -> str:
        """Write the node. What another window wholly covers is marked invisible (AccessibilityInteractionController)."""
        box, attributes = self.box, self.attributes
        if any(
            c.left <= box.left and c.top <= box.top and box.right <= c.right and box.bottom <= c.bottom for c in covers
        ):
            attributes = attributes | {"displayed": "false"}
        kind = self.kind if "." in self.kind else f"android.widget.{self.kind}"
        written = "".join(
            f" {name}={quoteattr('true' if value is True else value)}"
            for name, value in attributes.items()
            if value and name not in ("text", "disabled")
        )
        inside = "".join(child.to_xml(package, window, covers) for child in self.children)
        return (
            f'<{kind} class="{kind}" package="{package}" text={quoteattr(str(self.attributes.get("text") or ""))}'
            f' enabled="{str(not self.attributes.get("disabled")).lower()}" window-id="{window}"'
            f' bounds="[{box.left},{box.top}][{box.right},{box.bottom}]"{written}>{inside}</{kind}>'
        )


def _value(view: View) -> str:
    return "" if view.attributes.get("showing-hint") == "true" else view.text


def _words(placed: Placed) -> str:
    return "\n".join(words for each in placed.walk() if (words := each.view.text or each.view.description))


def _thumb(box: Box, share: float) -> Box:
    x, reach = box.point(share)[0], (box.bottom - box.top) // 2
    return box._replace(left=x - reach, right=x + reach)


def _is_labelled_spinner(placed: Placed) -> bool:
    return [child.view.kind for child in placed.children] == ["TextView", "Spinner"]


class Views:
    """Shapes the tree as Android's own widgets do. A subclass overrides what its toolkit does otherwise."""

    one_activity = False
    dialogs_are_windows = True
    predicts_text = False  # the tree shows a text that was set, whether or not the app took it
    enter_unfocuses = False

    def __init__(self, package: str, focused: Box | None, unheard: Mapping[Box, str], left: Box | None = None) -> None:
        """Take the state. `unheard` has the texts that fields show and the app lacks. `left` last had the focus."""
        self._package, self._focused, self._unheard, self._left = package, focused, unheard, left

    def window(self, page: Page, root: Placed, screen: Box) -> Node:
        return self.nodes(root)[0]

    def nodes(self, placed: Placed) -> list[Node]:
        view = placed.view
        identifier = view.id if ":" in view.id or not view.id else f"{self._package}:id/{view.id}"
        words = {"text": view.text, "content-desc": view.description, "resource-id": identifier, **view.attributes}
        if view.track and view.track.is_newest:  # Material 1.13 hides the track, and shows a thumb (BaseSlider.java)
            said = ",".join(filter(None, [view.description, f"Value, {float(view.text):g}"]))
            thumb = Node("SeekBar", _thumb(placed.box, view.track.share), {"text": view.text, "content-desc": said})
            return [Node("SeekBar", placed.box, {**words, "text": "", "displayed": "false"}, [thumb])]
        return [Node(view.kind, placed.box, self._states(placed) | words, self._inside(placed))]

    def _inside(self, placed: Placed) -> list[Node]:
        return [node for child in placed.children for node in self.nodes(child)]

    def _states(self, placed: Placed) -> dict[str, str | bool | None]:
        view = placed.view
        is_clickable = bool(view.on_tap or view.on_touch or view.on_text)
        scrolls = ["ACTION_SCROLL_FORWARD"] if placed.below > 0 else []
        scrolls += ["ACTION_SCROLL_BACKWARD"] if placed.above > 0 else []
        return {
            "disabled": not view.enabled,
            "checkable": view.checked is not None,
            "checked": view.checked,
            "selected": view.selected,
            "clickable": is_clickable,
            "focusable": is_clickable or view.selected,
            "long-clickable": bool(view.on_long_press),
            "scrollable": bool(scrolls),
            "focused": bool(view.on_text) and placed.box == self._focused,
            "actions": ",".join(scrolls),
        }


def _decor(box: Box, *children: Node) -> Node:
    return Node("FrameLayout", box, {}, [Node("FrameLayout", box, {"resource-id": "android:id/content"}, children)])


class Compose(Views):
    """Shapes it as Compose does: layouts leave no node, and a control is a bare View with words and class as children."""

    one_activity = True

    def window(self, page: Page, root: Placed, screen: Box) -> Node:
        content, box = self.nodes(root), screen if page.is_sheet else root.box
        if page.is_sheet:
            scrim = Node(VIEW, screen._replace(bottom=root.box.top), {"content-desc": "Close sheet", "clickable": True})
            content = [scrim, Node(VIEW, root.box, {"pane-title": "Bottom Sheet"}, content)]
        host = GROUP if page.is_dialog else "androidx.compose.ui.platform.ComposeView"
        return _decor(box, Node(host, box, {}, [Node(VIEW, box, {}, content)]))

    def nodes(self, placed: Placed) -> list[Node]:
        view, box, states = placed.view, placed.box, self._states(placed)
        tag = {"resource-id": "" if ":" in view.id or view.id == "list" else view.id}
        if _is_labelled_spinner(placed):
            label, spinner = placed.children
            marks = [Node("TextView", spinner.box, {"text": label.view.text}), Node("Spinner", spinner.box)]
            return [Node("EditText", spinner.box, self._states(spinner) | {"text": _words(spinner)}, marks)]
        if "hint" in view.attributes:
            error = view.attributes.get("error")
            texts = [Node("TextView", box, {"text": words}) for words in (view.attributes["hint"], error) if words]
            return [Node("EditText", box, states | {"text": _value(view), "content-invalid": bool(error)}, texts)]
        if view.kind in ("TextView", "SeekBar"):
            return [Node(view.kind, box, states | tag | {"text": view.text, **view.attributes})]
        if view.id == "list":
            return [Node(VIEW, box, states | {"is-collection": True}, self._inside(placed))]
        if not (states["focusable"] or states["checkable"]):
            return self._inside(placed)
        if view.on_touch:
            return [Node(VIEW, box, states | {"content-desc": view.description})]
        own = [Node("TextView", box, {"text": view.text})] if view.text else []
        own += [Node(VIEW, box, {"content-desc": view.description})] if view.description else []
        mark = [Node("Button", box)] if view.kind.endswith("Button") else []
        return [Node(VIEW, box, states, [*own, *self._inside(placed), *mark])]


class Flutter(Views):
    """Shapes it as Flutter does: one window, words as descriptions, and a control that merges all the words in it."""

    one_activity = True
    dialogs_are_windows = False
    predicts_text = True  # RenderEditable takes a text only with the focus, and the bridge always says yes
    enter_unfocuses = True  # _finalizeEditing in editable_text.dart

    def window(self, page: Page, root: Placed, screen: Box) -> Node:
        content = self.nodes(root)
        if page.is_dialog:
            name, box = ("Scrim", screen._replace(bottom=root.box.top)) if page.is_sheet else ("Dismiss", screen)
            content = [Node(VIEW, root.box, {}, content), Node(VIEW, box, {"content-desc": name, "clickable": True})]
        return _decor(screen, Node("FrameLayout", screen, {"focusable": True}, [Node(VIEW, screen, {}, content)]))

    def nodes(self, placed: Placed) -> list[Node]:
        view, box, states = placed.view, placed.box, self._states(placed) | {"focusable": True}
        if view.id == "toolbar":
            parts = self._inside(placed)
            next(part for part in parts if part.kind == VIEW).attributes["heading"] = True
            return [Node(VIEW, box, {}, parts)]
        if _is_labelled_spinner(placed):
            spinner = placed.children[1]
            return [Node("Button", spinner.box, self._states(spinner) | {"content-desc": _words(placed)})]
        if "hint" in view.attributes:
            return [self._field(view, box, states)]
        if track := view.track:  # the newest has only the thumb's box (slider.dart, since pull request 184168)
            box = _thumb(box, track.share) if track.is_newest else box
            return [Node("SeekBar", box, states | {"content-desc": f"{track.share:.0%}"})]
        if view.link:
            before, link, after = view.text.partition(view.link)
            edges = [box.point(n / len(view.text))[0] for n in (0, len(before), len(before + link), len(view.text))]
            return [
                Node(VIEW, box._replace(left=left, right=right), {"content-desc": words, "clickable": words == link})
                for words, left, right in zip((before, link, after), edges, edges[1:], strict=False)
                if words
            ]
        if view.id == "list":
            return [Node("ScrollView" if states["scrollable"] else VIEW, box, states, self._inside(placed))]
        if switch := next(
            (child.view for child in placed.children if view.on_tap and child.view.checked is not None), None
        ):
            states |= {"content-desc": _words(placed), "checkable": True, "checked": switch.checked}
            return [Node("Switch", box, states)]
        if view.selected is not None:
            return [Node(VIEW, box, states | {"content-desc": f"{view.description}\nTab 1 of 2", "clickable": True})]
        if view.kind == "ImageButton":
            return [Node("Button", box, states | {"tooltip-text": view.description})]
        if states["clickable"] or not placed.children:
            return [Node("Button" if view.kind == "Button" else VIEW, box, states | {"content-desc": _words(placed)})]
        return self._inside(placed)

    def _field(self, view: View, box: Box, states: dict[str, str | bool | None]) -> Node:
        """Shape a field, with RenderEditable's actions. A read-only or disabled one has no tap (text_field.dart)."""
        error, is_editable = view.attributes.get("error"), bool(view.on_text) and view.enabled
        said = [Node(VIEW, box, {"content-desc": error, "live-region": "1"})] if error else []
        actions = ["SET_SELECTION", "SET_TEXT"] if box == self._focused else []
        actions += ["PREVIOUS_AT_MOVEMENT_GRANULARITY"] if _value(view) else []
        own: dict[str, str | bool | None] = {
            "text": self._unheard.get(box, _value(view)),
            "hint": view.attributes["hint"],
            "clickable": is_editable,
            "focused": box == (self._focused or self._left),  # the bridge never hears that the focus has gone
            "actions": ",".join(f"ACTION_{action}" for action in ("ACCESSIBILITY_FOCUS", *actions)),
        }
        return Node("EditText" if is_editable else VIEW, box, states | own, said)


class ReactNative(Views):
    """Shapes it as React Native does: a touchable repeats its words as a description, and an alert is Android's own."""

    one_activity = True

    def window(self, page: Page, root: Placed, screen: Box) -> Node:
        if page.is_dialog and not page.is_sheet:
            return Views(self._package, self._focused, {}).window(page, root, screen)
        content = self.nodes(root)
        if page.is_sheet:
            backdrop = Node("Button", screen, {"content-desc": "Bottom sheet backdrop", "clickable": True})
            content = [backdrop, Node(GROUP, root.box, {}, content)]
        return _decor(screen, Node(GROUP, screen, {}, content))

    def nodes(self, placed: Placed) -> list[Node]:
        view, box, states = placed.view, placed.box, self._states(placed)
        if "error" in view.attributes:
            [entry] = super().nodes(placed)
            return [entry, Node("TextView", box, {"text": entry.attributes.pop("error")})]
        if view.track:  # its SeekBar counts steps, and only the app is told the value (ReactSlider.java)
            return [Node("SeekBar", box, states | {"text": f"{view.track.step}.0", "content-desc": view.description})]
        if "hint" in view.attributes or view.on_touch or view.kind in ("TextView", "Switch", "Spinner"):
            return super().nodes(placed)
        if view.id == "list":
            return [Node("ScrollView", box, states, [Node(GROUP, box, {}, self._inside(placed))])]
        if not states["focusable"]:
            return self._inside(placed)
        caption = [Node("TextView", box, {"text": view.text})] if view.text else []
        return [Node(GROUP, box, states | {"content-desc": _words(placed)}, [*caption, *self._inside(placed)])]


class WebView(Views):
    """Shapes it as a WebView does: the root's text is the title, and what is off the screen stays, with no height."""

    one_activity = True
    dialogs_are_windows = False

    def window(self, page: Page, root: Placed, screen: Box) -> Node:
        content = self.nodes(root)
        content = [Node("android.app.Dialog", root.box, {}, content)] if page.is_dialog else content
        hidden = Node("TextView", screen._replace(top=screen.bottom), {"text": "Skip to content"})
        return _decor(screen, Node("android.webkit.WebView", screen, {"text": "Web app"}, [*content, hidden]))

    def nodes(self, placed: Placed) -> list[Node]:
        view, box, states = placed.view, placed.box, self._states(placed)
        if view.id == "toolbar":
            parts = self._inside(placed)
            next(part for part in parts if part.kind == "TextView").attributes["heading"] = True
            return parts
        if _is_labelled_spinner(placed):
            label, spinner = placed.children
            select = self._states(spinner) | {"text": _words(spinner), "hint": label.view.text}
            return [*self.nodes(label), Node("Spinner", spinner.box, select)]
        if "hint" in view.attributes:
            words = {**view.attributes, "text": _value(view), "showing-hint": "false"}
            return [Node("EditText" if view.on_text else "Spinner", box, states | words)]
        if view.link:
            parts = Flutter(self._package, None, {}).nodes(placed)
            return [
                Node(VIEW, p.box, p.attributes, [Node("TextView", p.box, {"text": p.attributes["content-desc"]})])
                for p in parts
            ]
        if view.id == "list":
            return [Node("ListView", box, states, self._inside(placed))]
        if view.kind.endswith("Button"):
            return [Node("Button", box, states | {"text": view.text or view.description})]
        if view.kind in ("TextView", "SeekBar", "Switch") or view.on_touch:
            return [Node(view.kind, box, states | {"text": view.text, "content-desc": view.description})]
        if states["focusable"]:
            return [Node(VIEW, box, states | {"text": view.description}, self._inside(placed))]
        return self._inside(placed)


SHAPES: dict[str, type[Views]] = {
    "views": Views,
    "compose": Compose,
    "flutter": Flutter,
    "react-native": ReactNative,
    "webview": WebView,
}
