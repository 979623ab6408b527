"""The learnt map, laid out for drawing: a column for each distance from the start."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gherkin2ltl_runner.gui.observing import screen_names
from gherkin2ltl_runner.gui.screen import Presence, Screen
from gherkin2ltl_runner.search.model.app_model import AppModel

MAX_PLACES = 60
WIDTH, HEIGHT, COLUMN, ROW = 150, 26, 200, 36


class Spot(NamedTuple):
    x: int
    y: int
    name: str
    on_way: bool


class Link(NamedTuple):
    path: str
    on_way: bool


@dataclass(frozen=True)
class Drawing:
    spots: list[Spot]
    links: list[Link]
    width: int
    height: int
    left_out: int


def title_of(screen: Screen) -> str:
    if screen.presence == Presence.CRASHED:
        return "(crash)"
    words = [widget.name for widget in screen.widgets if widget.readable and not widget.message]
    return screen.heading or (
        " / ".join(words[:3]) if screen.activity or not screen_names(screen) else screen_names(screen)[0]
    )


def draw_map(maps: Iterable[AppModel], way: Sequence[tuple[str, Screen]] = ()) -> Drawing:
    screens, onward = dict(way), dict[str, dict[str, None]]()
    taken = [(one, other) for (one, _), (other, _) in pairwise(way)]
    pairs = list(taken)
    for app_model in maps:
        screens = app_model.names | screens
        pairs += [(step.source.state, step.result.state) for step in app_model.evidence]
    for source, result in pairs:
        onward.setdefault(source, {})[result] = None
    on_way = dict(way)
    depths = dict.fromkeys([*on_way, *onward][:1], 0)
    queue = list(depths)
    for state in queue:
        for result in onward.get(state, ()):
            if result not in depths and (len(depths) < MAX_PLACES or result in on_way):
                depths[result] = depths[state] + 1
                queue.append(result)
    rows, names, spots = Counter[int](), Counter[str](), dict[str, Spot]()
    for state, depth in depths.items():
        name = title_of(screens[state]) if state in screens else "Start"
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""  # the same title over other controls
        spots[state] = Spot(4 + depth * COLUMN, 4 + rows[depth] * ROW, name, state in on_way)
        rows[depth] += 1
    links = [
        Link(_curve(spots[source], spots[result]), (source, result) in taken)
        for source, result in dict.fromkeys(reversed(pairs))
        if source != result and source in spots and result in spots
        if depths[result] > depths[source] or (source, result) in taken  # the ways back would hide the rest
    ]
    size = len(rows) * COLUMN, max(rows.values(), default=0) * ROW + 8
    return Drawing(
        list(spots.values()), sorted(links, key=lambda link: link.on_way), *size, len(screens.keys() - spots.keys())
    )


def _curve(start: Spot, end: Spot) -> str:
    x, y, to_y = start.x + WIDTH, start.y + HEIGHT // 2, end.y + HEIGHT // 2
    if end.x > start.x:
        return f"M{x},{y} C{x + 25},{y} {end.x - 25},{to_y} {end.x},{to_y}"
    from_x = x if end.x == start.x else start.x
    return f"M{from_x},{y + 6} C{end.x + WIDTH + 30},{y + 6} {end.x + WIDTH + 30},{to_y + 6} {end.x + WIDTH},{to_y + 6}"
