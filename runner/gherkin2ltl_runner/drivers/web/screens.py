"""Turns what the page's script reports into a Screen."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.locators.nearby_labels import with_nearby_labels
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.screen import AppState, Box, InputConstraints, LoadState, Screen, Widget

ACCEPT, DISMISS, ANSWER, ALREADY_CLOSED = "dialog:accept", "dialog:dismiss", "dialog:answer", "dialog:closed"
CAPABILITIES = Capabilities(has_addresses=True, records_effects=True, reports_widget_state=True)
_TAP = frozenset({Verb.TAP})
_BUSIEST_LAST = list(LoadState)
Matrix = tuple[float, ...]  # a to f, as in CSS


class FrameReport(NamedTuple):
    number: int
    facts: Mapping[str, Any]
    widgets: str  # as JSON, which is parsed only when it has changed
    foreign: bool
    children: dict[int, tuple["FrameReport", Matrix]]  # by the index of each frame's own widget


def to_screen(frames: Sequence[FrameReport], widgets: tuple[Widget, ...]) -> Screen:
    page, own = frames[0].facts, [frame.facts for frame in frames if not frame.foreign]
    is_blank = page["collapsed"] or not any(widget.readable or widget.verbs or widget.covered for widget in widgets)
    if page["scrolls"]:
        as_list = _converted(page["list"] or {"more": []})
        widgets += (Widget(len(widgets), "group", verbs=frozenset({Verb.SCROLL}), **as_list),)
    return Screen(
        widgets,
        title=page["title"],
        heading=page["heading"],
        language=page["language"],
        url=page["url"],
        presence=AppState.BLANK if is_blank else AppState.IN_APP,
        motion=busiest(*(LoadState(facts["motion"]) for facts in own)),
        threw=page["threw"],
        busy=any(facts["busy"] for facts in own),
        partial=any(widget.more for widget in widgets),
        truncated=any(frame.facts["truncated"] for frame in frames),
        can_go_back=page["canGoBack"],
        awake=page["awake"],
        size=tuple(page["size"]),
        capabilities=CAPABILITIES,
    )


def busiest(*motions: LoadState) -> LoadState:
    return max(motions, key=_BUSIEST_LAST.index)


def widgets_of(page: FrameReport) -> tuple[Widget, ...]:
    """List the page's widgets, with each frame's inside the widget of that frame."""
    widgets: list[Widget] = []

    def add(frame: FrameReport, outer: Widget | None, matrices: tuple[Matrix, ...]) -> None:
        indexes: list[int] = []
        for raw in json.loads(frame.widgets):
            parent = raw["parent"]
            raw["parent"] = indexes[parent] if parent is not None else outer and outer.index
            raw["box"], raw["handle"] = _on_page(raw["box"], matrices), f"{frame.number}:{raw['handle']}"
            if frame.foreign:
                raw["leaves_app"] = True
            if outer and parent is None and raw["role"] == "field":  # an editor that is a whole document
                raw["nearby"] = outer.label
            indexes.append(len(widgets))
            widgets.append(Widget(len(widgets), **_converted(raw)))
            if inner := frame.children.get(len(indexes) - 1):
                add(inner[0], widgets[-1], (inner[1], *matrices))

    add(page, None, ())
    return with_nearby_labels(Screen(tuple(widgets))).widgets


@cache
def _verbs(*words: str) -> frozenset[Verb]:
    return frozenset(map(Verb, words))


_CONVERSIONS: dict[str, Any] = {
    "verbs": lambda words: _verbs(*words),
    "rules": lambda values: InputConstraints(*values),
    **dict.fromkeys(("attributes", "cut_off"), lambda pairs: tuple(map(tuple, pairs))),
    **dict.fromkeys(("selectors", "more"), frozenset),
    **dict.fromkeys(("ids", "options", "chosen", "scrolled"), tuple),
}


def _converted(raw: dict[str, Any]) -> dict[str, Any]:
    return raw | {name: _CONVERSIONS[name](raw[name]) for name in raw.keys() & _CONVERSIONS.keys()}


def _on_page(sides: list[int], matrices: tuple[Matrix, ...]) -> Box:
    for a, b, c, d, e, f in matrices:
        corners = [(a * x + c * y + e, b * x + d * y + f) for x in sides[::2] for y in sides[1::2]]
        sides = [round(pick(corner[axis] for corner in corners)) for pick in (min, max) for axis in (0, 1)]
    return Box(*sides)


def dialog_screen(behind: Screen, kind: str, message: str, answer: str) -> Screen:
    """Lay a confirm(), a prompt() or the question on leaving over the last screen. The page cannot be read meanwhile."""
    first, is_leaving = len(behind.widgets), kind == "beforeunload"
    message = "Leave site? Changes you made may not be saved." if is_leaving else message  # a page has no say in it
    parts = [Widget(0, "text", message)]
    if kind == "prompt":
        parts.append(
            Widget(0, "field", label=message, value=answer, verbs=frozenset({Verb.TYPE}), focused=True, handle=ANSWER)
        )
    parts += [
        Widget(0, "button", "Leave" if is_leaving else "OK", verbs=_TAP, handle=ACCEPT),
        Widget(0, "button", "Cancel", verbs=_TAP, handle=DISMISS),
    ]
    widgets = [replace(widget, verbs=frozenset(), focused=False) for widget in behind.widgets]
    widgets += [
        Widget(first, "dialog", message=True),
        *(replace(w, index=first + n, parent=first) for n, w in enumerate(parts, 1)),
    ]
    return replace(behind, widgets=tuple(widgets), motion=LoadState.STILL, presence=AppState.IN_APP, can_go_back=False)


def with_alerts(screen: Screen, alerts: Sequence[str]) -> Screen:
    """Add each alert() as a message. It was closed at once, so that a scenario may accept it or pass over it."""
    widgets = list(screen.widgets)
    for alert in alerts:
        first = len(widgets)
        widgets.append(Widget(first, "dialog", message=True))
        widgets.append(Widget(first + 1, "text", alert, parent=first, message=True))
        widgets.append(
            Widget(first + 2, "button", ids=("ok",), verbs=_TAP, parent=first, message=True, handle=ALREADY_CLOSED)
        )
    return replace(screen, widgets=tuple(widgets)) if alerts else screen
