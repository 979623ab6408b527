"""Gives each view of a page its place on the screen."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gherkin2ltl_runner.gui.model.screen import Box
from gherkin2ltl_runner.samples.toolkit import Handler, Page, View, icon, rows, text

BAR = 160
ROW = 120
LETTER = 19  # pixels, on average
MAX_SUGGESTIONS = 3


@dataclass
class Placed:
    view: View
    box: Box
    children: list["Placed"] = field(default_factory=list)
    above: int = 0  # of a list: the rows that are scrolled out of sight
    below: int = 0

    def walk(self) -> Iterator["Placed"]:
        yield self
        for child in self.children:
            yield from child.walk()


def lay_out(page: Page, size: tuple[int, int], scrolled: int, go_up: Handler | None) -> Placed:
    width, height = size
    if page.is_dialog:
        title = [text(page.title, "android:id/alertTitle")] if page.title else []
        name = "design_bottom_sheet" if page.is_sheet else "android:id/parentPanel"
        panel = View("LinearLayout", id=name, children=[*title, *page.views])
        box = Box(0, height // 2, width, height) if page.is_sheet else Box(60, height // 5, width - 60, height - 60)
        return _place(View("FrameLayout", children=[panel]), box, scrolled)
    up = [icon("Navigate up", go_up)] if go_up else []
    bar = View(
        "android.view.ViewGroup",
        id="toolbar",
        children=[*up, text(page.title), *page.actions],
        side_by_side=True,
        height=BAR,
    )
    return _place(View("FrameLayout", children=[bar, *page.views]), Box(0, 0, width, height), scrolled)


def lay_out_suggestions(anchor: Placed) -> Placed:
    shown = anchor.view.suggestions[:MAX_SUGGESTIONS]
    box = anchor.box._replace(top=anchor.box.bottom, bottom=anchor.box.bottom + ROW * len(shown))
    return _place(View("FrameLayout", children=[rows(*shown)]), box, 0)


def _place(view: View, box: Box, scrolled: int) -> Placed:
    if view.link:
        box = box._replace(right=box.left + LETTER * len(view.text))
    placed, children = Placed(view, box), list(view.children)
    if view.side_by_side:
        edges = [box.left + (box.right - box.left) * n // len(children) for n in range(len(children) + 1)]
        placed.children = [
            _place(c, box._replace(left=edges[n], right=edges[n + 1]), 0) for n, c in enumerate(children)
        ]
        return placed
    if view.id == "list":
        overflow = max(len(children) - (box.bottom - box.top) // ROW, 0)
        placed.above = min(scrolled, overflow)
        placed.below = overflow - placed.above
        children = children[placed.above :]
    top = box.top
    for child in children:
        fills = child.id == "list" or (len(children) == 1 and view.id != "list")
        bottom = box.bottom if fills else top + min(child.height, max((box.bottom - box.top) // 2, ROW))
        if bottom <= box.bottom:
            placed.children.append(_place(child, box._replace(top=top, bottom=bottom), scrolled))
        top = bottom
    return placed
