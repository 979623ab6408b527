"""Drives an app that was recorded as a graph of screens. Only this file reads the graph."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.driver import Gesture, Incident, Reading, ReadOptions, VirtualClock
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget

SECONDS_AN_ACTION = 0.1
_VERBS = {
    "button": frozenset({Verb.TAP}),
    "text": frozenset[Verb](),
    "field": frozenset({Verb.TYPE}),
    "checkbox": frozenset({Verb.TAP, Verb.CHECK}),
}


class RecordedWidget(BaseModel):
    role: Literal["button", "text", "field", "checkbox"]
    label: str
    checked: bool = False
    to: str | None = None


class RecordedScreen(BaseModel):
    widgets: list[RecordedWidget]
    name: str | None = None
    back: str | None = None


class Recording(BaseModel):
    format: Literal["gherkin2ltl-recording/1"]
    name: str = ""
    start: str
    screens: dict[str, RecordedScreen]

    @model_validator(mode="after")
    def _leads_to_known_screens(self) -> Self:
        for screen in self.screens.values():
            for name in (self.start, screen.back, *(widget.to for widget in screen.widgets)):
                if name is not None and name not in self.screens:
                    raise ValueError(f"there is no screen {name!r}")
        if not self.screens:
            raise ValueError("there are no screens")
        return self


def read_recording(path: Path) -> Recording:
    try:
        return Recording.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: cannot read the recording: {error}") from None
    except ValidationError as errors:
        first = errors.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UsageError(f"{path}: not a recording: {place and place + ': '}{first['msg']}") from None


class RecordingDriver:
    capabilities = Capabilities(has_side_effects=False)

    def __init__(self, recording: Recording) -> None:
        self.clock = VirtualClock()
        self._recording, self._at = recording, recording.start
        self._screens: dict[str, Screen] = {}

    def reset(self) -> None:
        self._at = self._recording.start

    def perform(self, gesture: Gesture) -> None:
        self.clock.sleep(SECONDS_AN_ACTION)
        here = self._recording.screens[self._at]
        if gesture.verb == Verb.BACK:
            self._at = here.back or self._at
        elif gesture.verb in (Verb.TAP, Verb.TYPE) and gesture.widget:
            self._at = here.widgets[gesture.widget.index].to or self._at

    def read(self, options: ReadOptions) -> Reading:
        if self._at not in self._screens:
            recorded = self._recording.screens[self._at]
            widgets = tuple(_widget(index, widget) for index, widget in enumerate(recorded.widgets))
            self._screens[self._at] = Screen(
                widgets,
                title=recorded.name or "",
                size=(400, max(800, 48 * len(widgets))),
                capabilities=self.capabilities,
            )
        return Reading(self._screens[self._at], self.clock.now(), self.clock.now())

    def incidents(self) -> list[Incident]:
        return []

    def screenshot(self) -> bytes | None:
        return None

    def close(self) -> None:
        pass


def _widget(index: int, recorded: RecordedWidget) -> Widget:
    role, is_field = recorded.role, recorded.role == "field"
    return Widget(
        index,
        role,
        text="" if is_field else recorded.label,
        label=recorded.label if is_field else "",
        verbs=_VERBS[role],
        value="" if is_field else None,
        checked=recorded.checked if role == "checkbox" else None,
        box=Box(0, 48 * index, 400, 48 * (index + 1)),
    )
