"""Lays the map out from left to right, as a tree.

Most screens link to most others, and all those arrows would hide the app's shape. So the layout is that of the shortest
way to each screen. The other arrows are drawn too, and the page shows them for one screen or one scenario at a time.
"""

from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from gherkin2ltl_runner.reports.screen_graph import Node, ScreenGraph

WIDTH, HEIGHT = 196, 64  # of a node
COLUMN, ROW = WIDTH + 200, HEIGHT + 16  # the gap between columns holds an arrow's label
BEND = 76  # of that gap, the part in which an arrow changes rows
MARGIN = 28

Point = tuple[int, int]


class Arrow(NamedTuple):
    source: Node
    target: Node
    path: str
    label: str
    kind: str  # "shortest": it replays. "seen": the only way in that is known, which may not. "other": any further one


class Drawing(NamedTuple):
    graph: ScreenGraph
    corners: dict[Node, Point]
    arrows: list[Arrow]
    size: Point
    node_size: Point = (WIDTH, HEIGHT)


def draw_map(graph: ScreenGraph) -> Drawing:
    parents = _parents(graph)
    corners = _lay_out(parents)
    arrows = []
    for node, parent in parents.items():
        if parent and node.parent:
            label = ", ".join(sentence.removeprefix("I ") for sentence in node.way_from_parent)
            arrows.append(Arrow(parent, node, _path(corners[parent], corners[node]), label, "shortest"))
        for target, sentences in node.moves.items():
            if target.parent is not node:
                label, kind = min(sentences, key=len).removeprefix("I "), "seen" if parents[target] is node else "other"
                arrows.append(Arrow(node, target, _path(corners[node], corners[target]), label, kind))
    width = max((x for x, _ in corners.values()), default=0) + WIDTH + 2 * MARGIN
    height = max((y for _, y in corners.values()), default=0) + HEIGHT + MARGIN
    return Drawing(graph, corners, arrows, (width, height))


def _parents(graph: ScreenGraph) -> dict[Node, Node | None]:
    """Find each node's parent. One with no way that replays hangs from the first node that was seen to lead to it."""
    parents = {node: node.parent for node in (*graph.starts, *graph.nodes) if node.way is not None}
    queue = list(parents)
    for root in (None, *graph.nodes):
        if root and root not in parents:
            parents[root], queue = None, [root]
        while queue:
            node = queue.pop(0)
            fresh = [target for target in node.moves if target not in parents]
            parents |= dict.fromkeys(fresh, node)
            queue += fresh
    return parents


def _lay_out(parents: dict[Node, Node | None]) -> dict[Node, Point]:
    """Give each depth a column. Children follow their parents' order, so no two of the tree's arrows cross."""
    children: dict[Node | None, list[Node]] = defaultdict(list)
    for node, parent in parents.items():
        children[parent].append(node)
    corners: dict[Node, Point] = {}
    column, x = children[None], MARGIN
    while column:
        wanted = [corners[above][1] if (above := parents[node]) else 0 for node in column]
        corners |= {node: (x, y) for node, y in zip(column, _packed(wanted), strict=True)}
        column, x = [child for node in column for child in children[node]], x + COLUMN
    top = min((y for _, y in corners.values()), default=0)
    return {node: (corners[node][0], corners[node][1] - top + MARGIN) for node in parents}


def _packed(wanted: list[int]) -> list[int]:
    """Place rows in this order, as near as can be to those wanted: isotonic regression, by pooling adjacent violators."""
    pools: list[list[int]] = []
    for number, y in enumerate(wanted):
        pools.append([y - number * ROW])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    tops = [round(fmean(pool)) for pool in pools for _ in pool]
    return [top + number * ROW for number, top in enumerate(tops)]


def _path(source: Point, target: Point) -> str:
    x, y, to_x, to_y = source[0] + WIDTH, source[1] + HEIGHT // 2, target[0], target[1] + HEIGHT // 2
    if to_x > x:
        return f"M{x},{y}C{x + BEND // 2},{y} {x + BEND // 2},{to_y} {x + BEND},{to_y}H{to_x}"
    y, to_y, to_x = y + HEIGHT // 4, to_y + HEIGHT // 4, to_x + WIDTH  # a way back enters on the right
    if to_x == x:
        return f"M{x},{y}C{x + BEND},{y} {x + BEND},{to_y} {to_x},{to_y}"
    return f"M{source[0]},{y}C{source[0] - 2 * BEND},{y} {to_x + 2 * BEND},{to_y} {to_x},{to_y}"
