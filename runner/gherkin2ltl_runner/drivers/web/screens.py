"""What the page's script reports, as a Screen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.labels import with_nearby_labels
from gherkin2ltl_runner.gui.screen import Box, Motion, Presence, Rules, Screen, Widget

ACCEPT, DISMISS, ANSWER, ALREADY_CLOSED = "dialog:accept", "dialog:dismiss", "dialog:answer", "dialog:closed"
_TAP = frozenset({Verb.TAP})
_BUSIEST_LAST = list(Motion)


class FrameReport(NamedTuple):
    data: Mapping[str, Any]
    left: int = 0
    top: int = 0
    foreign: bool = False


def to_screen(frames: Sequence[FrameReport]) -> Screen:
    widgets: list[Widget] = []
    for number, frame in enumerate(frames):
        if failure := frame.data.get("failure"):
            raise DeviceError(f"this page could not be read: {failure}")
        widgets += list(_widgets(frame, number, len(widgets)))
    page = frames[0].data
    is_blank = page["collapsed"] or not any(widget.readable or widget.verbs for widget in widgets)
    if page["scrolls"]:
        widgets.append(Widget(len(widgets), "group", verbs=frozenset({Verb.SCROLL})))
    screen = Screen(
        tuple(widgets),
        title=page["title"],
        heading=page["heading"],
        url=page["url"],
        presence=Presence.BLANK if is_blank else Presence.IN_APP,
        motion=busiest(*(Motion(frame.data["motion"]) for frame in frames if not frame.foreign)),
        threw=page["threw"],
        busy=any(frame.data["busy"] for frame in frames if not frame.foreign),
        storage=page["storage"],
        truncated=any(frame.data["truncated"] for frame in frames),
        can_go_back=page["canGoBack"],
        awake=page["awake"],
        size=tuple(page["size"]),
    )
    return with_nearby_labels(screen)


def busiest(*motions: Motion) -> Motion:
    return max(motions, key=_BUSIEST_LAST.index)


def _widgets(frame: FrameReport, number: int, first: int) -> Iterator[Widget]:
    for raw in frame.data["widgets"]:
        left, top, right, bottom = raw["box"]
        converted = {
            "index": raw["index"] + first,
            "parent": None if raw["parent"] is None else raw["parent"] + first,
            "box": Box(left + frame.left, top + frame.top, right + frame.left, bottom + frame.top),
            "handle": f"{number}:{raw['handle']}",
            "verbs": frozenset(map(Verb, raw["verbs"])),
            "selectors": frozenset(raw.get("selectors", ())),
            "ids": tuple(raw.get("ids", ())),
            "options": tuple(raw.get("options", ())),
            "rules": Rules(*raw.get("rules", ())),
            "leaves_app": frame.foreign or raw.get("leaves_app", False),
        }
        yield Widget(**(raw | converted))


def dialog_screen(behind: Screen, message: str, answer: str | None) -> Screen:
    """A confirm() or, with an answer, a prompt(). The page cannot be read while one is open."""
    first = len(behind.widgets)
    parts = [Widget(0, "text", message)]
    if answer is not None:
        parts.append(
            Widget(0, "field", label=message, value=answer, verbs=frozenset({Verb.TYPE}), focused=True, handle=ANSWER)
        )
    parts += [
        Widget(0, "button", "OK", verbs=_TAP, handle=ACCEPT),
        Widget(0, "button", "Cancel", verbs=_TAP, handle=DISMISS),
    ]
    widgets = [replace(widget, verbs=frozenset(), focused=False) for widget in behind.widgets]
    widgets += [
        Widget(first, "dialog", message=True),
        *(replace(w, index=first + n, parent=first) for n, w in enumerate(parts, 1)),
    ]
    return replace(behind, widgets=tuple(widgets), motion=Motion.STILL, presence=Presence.IN_APP, can_go_back=False)


def with_alerts(screen: Screen, alerts: Sequence[str]) -> Screen:
    """An alert() is closed at once and kept as a message, so that a scenario may accept it or pass over it."""
    widgets = list(screen.widgets)
    for alert in alerts:
        first = len(widgets)
        widgets.append(Widget(first, "dialog", message=True))
        widgets.append(Widget(first + 1, "text", alert, parent=first, message=True))
        widgets.append(
            Widget(first + 2, "button", ids=("ok",), verbs=_TAP, parent=first, message=True, handle=ALREADY_CLOSED)
        )
    return replace(screen, widgets=tuple(widgets)) if alerts else screen
