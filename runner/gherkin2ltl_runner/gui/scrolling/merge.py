"""Merges the overlapping pages that scrolling showed of a list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import NamedTuple

from gherkin2ltl_runner.gui.model.screen import Box, Widget


class Node(NamedTuple):
    widget: Widget
    children: list["Node"]

    def lines(self) -> Iterator[str]:
        yield from filter(None, self.widget.readable.split("\n"))
        for child in self.children:
            yield from child.lines()


def flattened(roots: list[Node]) -> tuple[Widget, ...]:
    widgets: list[Widget] = []
    stack: list[tuple[Node, int | None]] = [(node, None) for node in reversed(roots)]
    while stack:
        node, parent = stack.pop()
        stack += [(child, len(widgets)) for child in reversed(node.children)]
        widgets.append(replace(node.widget, index=len(widgets), parent=parent))
    return tuple(widgets)


def by_overlap(pages: list[list[Node]]) -> list[Node]:
    """Merge the pages of a list that does not say where it is: each begins with the items that ended the last."""
    whole = list(pages[0])
    for upper, lower in pairwise(pages):
        overlaps = range(min(len(upper), len(lower)), 0, -1)
        overlap = next((n for n in overlaps if all(map(_same_item, upper[-n:], lower[:n]))), 0)
        for back, item in enumerate(reversed(lower[:overlap]), 1):
            whole[-back] = max(whole[-back], item, key=lambda node: len(list(node.lines())))
        whole += lower[overlap:]
    return whole


def _same_item(one: Node, other: Node) -> bool:
    """Return whether two items are one, allowing for an item that is cut off at the edge of a page."""
    lines = set(one.lines()), set(other.lines())
    return lines[0] <= lines[1] or lines[1] <= lines[0]


def by_position(pages: Iterable[tuple[list[Node], Widget]]) -> list[Node]:
    """Merge the pages of a list that says where it is. Equal rows stay apart, as do rows that reuse one element."""
    whole = _Merged(Widget(0, "list"), 0)
    for nodes, scroller in pages:
        whole.add(nodes, scroller.scrolled or (0, 0))
    return whole.nodes()


def _kind(widget: Widget) -> tuple[str, str]:
    """Return a widget's role and text. A container's text is left out, since a page may show only a part of it."""
    return widget.role, "" if widget.is_container else widget.text


@dataclass
class _Merged:
    widget: Widget  # placed as if the list had not been scrolled
    screen_top: int  # where it was on the screen
    children: list["_Merged"] = field(default_factory=list)
    known: dict[tuple[object, ...], "_Merged"] = field(default_factory=dict)
    has_grown: bool = False

    def add(self, nodes: list[Node], offset: tuple[int, int]) -> None:
        is_first_page, taken = not self.children, set()
        for node in nodes:
            widget = replace(node.widget, box=Box(*(side + offset[n % 2] for n, side in enumerate(node.widget.box))))
            is_wrapper = widget.is_container and widget.role != "row"
            element = widget.handle, widget.role, "" if is_wrapper else next(node.lines(), "")
            twin = None if is_first_page else self._twin(widget, element, node.widget.box.top, is_wrapper)
            if twin is None or id(twin) in taken:
                twin = self.known[_kind(widget), *widget.box[:2]] = _Merged(widget, node.widget.box.top)
                self.children.append(twin)
                self.has_grown |= not is_first_page
            elif len(widget.text) > len(twin.widget.text):
                twin.widget = widget
            self.known[element] = twin
            taken.add(id(twin))
            twin.add(node.children, offset)

    def _twin(self, widget: Widget, element: tuple[str, ...], screen_top: int, is_wrapper: bool) -> "_Merged | None":
        left, top, _, bottom = widget.box
        if twin := self.known.get(element):
            is_sticky = twin.screen_top == screen_top
            if (
                (is_wrapper and widget.box.area > 0 and widget.role != "group")
                or is_sticky
                or self.widget.role == "row"
            ):
                return twin
            if abs(twin.widget.box.top - top) < bottom - top:
                return twin
        places = ((_kind(widget), left + x, top + y) for x, y in product((0, -1, 1), repeat=2))  # rounding
        return next((self.known[place] for place in places if place in self.known), None)

    def nodes(self) -> list[Node]:
        side = 0 if self.widget.role in ("row", "header") else 1
        children = sorted(self.children, key=lambda each: each.widget.box[side]) if self.has_grown else self.children
        return [Node(each.widget, each.nodes()) for each in children]
