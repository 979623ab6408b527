"""Lays a page out and writes it as UiAutomator would."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

from gherkin2ltl_runner.gui.screen import Box
from gherkin2ltl_runner.samples.toolkit import Handler, Page, View, icon, text

BAR = 160


@dataclass
class Placed:
    view: View
    box: Box
    children: list["Placed"] = field(default_factory=list)
    overflow: int = 0  # of a list: how many of its rows do not fit

    def walk(self) -> Iterator["Placed"]:
        yield self
        for child in self.children:
            yield from child.walk()


def lay_out(page: Page, size: tuple[int, int], scrolled: int, go_up: Handler | None) -> Placed:
    width, height = size
    if page.is_dialog:
        title = [text(page.title, "android:id/alertTitle")] if page.title else []
        panel = View("LinearLayout", id="android:id/parentPanel", children=[*title, *page.views])
        return _place(View("FrameLayout", children=[panel]), Box(60, height // 5, width - 60, height - 60), scrolled)
    up = [icon("Navigate up", go_up)] if go_up else []
    bar = View(
        "android.view.ViewGroup",
        id="toolbar",
        children=[*up, text(page.title), *page.actions],
        side_by_side=True,
        height=BAR,
    )
    return _place(View("FrameLayout", children=[bar, *page.views]), Box(0, 0, width, height), scrolled)


def _place(view: View, box: Box, scrolled: int) -> Placed:
    placed, children = Placed(view, box), list(view.children)
    if view.side_by_side:
        edges = [box.left + (box.right - box.left) * n // len(children) for n in range(len(children) + 1)]
        placed.children = [
            _place(c, box._replace(left=edges[n], right=edges[n + 1]), 0) for n, c in enumerate(children)
        ]
        return placed
    if view.id == "list":
        placed.overflow = max(len(children) - (box.bottom - box.top) // 120, 0)
        children = children[min(scrolled, placed.overflow) :]
    top = box.top
    for child in children:
        fills = child.id in ("list", "android:id/parentPanel") or (len(children) == 1 and view.id != "list")
        bottom = box.bottom if fills else top + min(child.height, (box.bottom - box.top) // 2)
        if bottom <= box.bottom:
            placed.children.append(_place(child, box._replace(top=top, bottom=bottom), scrolled))
        top = bottom
    return placed


def class_of(view: View) -> str:
    return view.kind if "." in view.kind else f"android.widget.{view.kind}"


def to_xml(placed: Placed, package: str, window: int, focused: Box | None) -> str:
    view, box = placed.view, placed.box
    flags = {
        "checkable": view.checked is not None,
        "checked": view.checked,
        "clickable": view.on_tap or view.on_touch or view.on_text,
        "long-clickable": view.on_long_press,
        "scrollable": placed.overflow,
        "focused": view.on_text and box == focused,
    }
    attributes = {"text": view.text, "content-desc": view.description, **view.attributes}
    attributes["resource-id"] = view.id if ":" in view.id or not view.id else f"{package}:id/{view.id}"
    written = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items() if value or name == "text")
    written += "".join(f' {name}="true"' for name, value in flags.items() if value)
    inside = "".join(to_xml(child, package, window, focused) for child in placed.children)
    kind, bounds = class_of(view), f"[{box.left},{box.top}][{box.right},{box.bottom}]"
    common = f'class="{kind}" package="{package}" enabled="{str(view.enabled).lower()}" bounds="{bounds}" window-id="{window}"'
    return f"<{kind} {common}{written}>{inside}</{kind}>"
