"""Defines what a driver reads: a screen of widgets."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from itertools import chain
from typing import Annotated, NamedTuple

from pydantic import Field

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.semantics.locators import CONTAINERS
from gherkin2ltl_runner.gui.model.browser_state import BrowserState
from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.text.identifiers import is_generated
from gherkin2ltl_runner.gui.text.matching import as_name, id_words, spellings

ID_RANK = 2  # of a name that only an id gives
GUESS_RANK = 5  # of one that only an icon or a heading gives. Anything else with that name comes first
_ALSO_CALLED = {
    "more": ("menu", "more options", "more actions", "options", "actions", "ellipsis"),
    "add": ("plus",),
    "delete": ("trash", "bin", "remove"),
}
_CLOCK = re.compile(r"\b\d{1,2}:\d\d(:\d\d)?\b")


class Box(NamedTuple):
    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0

    def point(self, across: float = 0.5, down: float = 0.5) -> tuple[int, int]:
        x, y = self.left + (self.right - self.left) * across, self.top + (self.bottom - self.top) * down
        return min(int(x), self.right - 1), min(int(y), self.bottom - 1)

    @property
    def area(self) -> int:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)


class InputConstraints(NamedTuple):
    """Holds what a field's attributes say about its value."""

    kind: str = "text"  # as in HTML's input types
    required: bool = False
    low: str = ""
    high: str = ""
    step: str = ""
    min_length: int = 0
    max_length: int = 0
    pattern: str = ""
    purpose: str = ""  # HTML's autocomplete


@dataclass(frozen=True, slots=True)
class Widget:
    """Describes a control, a passage of text, or a container (a row, list, form, dialog or group)."""

    index: int  # in reading order
    role: str
    text: str = ""  # what a person reads on it
    glue: str | None = None  # what joins its text to the text before, in one sentence
    cut_off: tuple[tuple[int, int], ...] = ()  # the slices of its text that an ellipsis or a clamp hides
    label: str = ""  # its accessible name, or the text of its label
    hint: str = ""
    nearby: str = ""  # for a control with no name: the text beside it, or its tooltip
    section: str = ""  # for the only control of a row or section: its heading
    icon: str = ""  # for a control with no words: what its icon shows, such as "delete"
    column: str = ""  # in a table or grid: the heading over it
    ids: tuple[str, ...] = ()
    verbs: frozenset[Verb] = frozenset()
    value: str | None = None
    untold: bool = False  # a slider's `value` is only its step or percentage; a toast may have gone
    chosen: tuple[str, ...] = ()  # each option that is selected in it
    checked: bool | None = None
    expanded: bool | None = None
    enabled: bool = True
    focused: bool = False
    box: Box = Box()  # noqa: RUF009
    parent: int | None = None
    handle: str = ""  # the driver's own
    locator: str = ""  # an XPath, for an exported test
    place: str = ""  # where it is in the page's structure; the same when only its text changes
    concealed: bool = False  # it shows only on hover
    covered: bool = False  # it lies under an open dialog or menu, or is blurred
    more: frozenset[str] | None = None  # of a list: the directions in which it has more to show, if it says
    scrolled: tuple[int, int] | None = None  # of a list: how far right and down it is, if it says
    message: bool = False  # a toast, snackbar or alert
    live: bool = False  # in a status line or a floating layer, where what is said may fade
    tooltip: bool = False  # it is in one
    submits: bool = False
    is_inferred: bool = False  # its markup does not say that it is a button, but it takes a tap
    options: tuple[str, ...] = ()
    rules: InputConstraints = InputConstraints()  # noqa: RUF009
    invalid: bool = False
    error: str = ""
    help: str = ""
    link: str = ""
    has_links: bool = False  # some of its words are links, and the platform does not say which
    leaves_app: bool = False
    attributes: tuple[tuple[str, str], ...] = ()  # those of the watched attributes that it has
    selectors: frozenset[str] = frozenset()  # those of the watched selectors that it matches

    @property
    def is_container(self) -> bool:
        return self.role in CONTAINERS or self.role == "header"

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.text))

    @property
    def readable(self) -> str:
        """Return the text that "I see" can find in it."""
        if self.concealed or self.covered or (self.is_container and not self.verbs - {Verb.SCROLL}):
            return ""
        shown = [self.text or self.label, self.hint if not self.value else "", self.error]
        return "\n".join(dict.fromkeys(filter(None, shown)))

    def as_cut(self) -> "Widget":
        """Return it with an ellipsis in place of the words that are cut off."""
        text = self.text
        for start, end in reversed(self.cut_off):
            text = f"{text[:start]}…{text[end:]}"
        return replace(self, text=text, cut_off=()) if self.cut_off else self

    @property
    def name(self) -> str:
        """Return the name that a person would call it by, if it has any."""
        own = self.label if self.role in ("field", "select", "file") else self.text or self.label
        ids = (id_words(each) for each in self.ids if not is_generated(each))
        names = chain((own, self.hint, self.nearby, self.icon, self.section), ids)
        return next((" ".join(name.strip().split("\n")[0].split()) for name in names if name.strip()), "")

    def names(self) -> Iterator[tuple[str, int]]:
        """Yield each name with its rank. A lower one wins."""
        for text in (self.text if self.role != "select" else "", self.label, self.hint):
            if text:
                yield from ((name, 0) for name in spellings(text))
                yield from ((name, 0) for line in text.split("\n") for name in spellings(line))
        yield from ((name, 1) for line in self.nearby.split("\n") for name in spellings(line))
        for identifier in self.ids:
            yield from ((name, ID_RANK) for name in (as_name(identifier), as_name(identifier.rpartition("/")[2])))
            yield id_words(identifier), ID_RANK
        for guess in filter(None, (self.section, self.icon, *_ALSO_CALLED.get(self.icon, ()))):
            yield from ((name, GUESS_RANK) for name in spellings(guess))


class AppState(StrEnum):
    IN_APP = auto()
    BLANK = auto()
    MISSING = auto()  # the server's page for an address that it does not have
    DENIED = auto()  # the server's page for a visitor that it does not let in: a 401 or 403
    OUTSIDE = auto()  # the launcher, another app, another site
    CRASHED = auto()


class LoadState(StrEnum):
    """Says whether the screen will change by itself."""

    STILL = auto()  # the driver knows of nothing scheduled
    UNKNOWN = auto()
    EXPECTED = auto()  # a spinner, a long timer or a long request
    UNDER_WAY = auto()  # the action's own work is not done
    LOADING = auto()  # the same, and a server may yet overrule what is shown


@dataclass(frozen=True)
class Screen:
    widgets: tuple[Widget, ...] = ()
    activity: str = ""
    title: str = ""
    heading: str = ""
    language: str = ""  # as the page declares it, such as "en-GB"
    url: str = ""
    home_urls: tuple[str, ...] = ()  # the app's address, and where that led at the launch
    presence: AppState = AppState.IN_APP
    motion: LoadState = LoadState.STILL
    crash: str = ""
    threw: bool = False  # a script has failed since the last input
    busy: bool = False  # it shows a spinner or a skeleton in place of content
    storage: str = ""  # a digest of what the app keeps on the device, where that can be read
    partial: bool = False  # scrolling may bring in more widgets
    truncated: bool = False  # it has more widgets than a driver reads
    veiled: bool = False  # a dialog or a menu is open, and the platform does not describe what is under it
    can_go_back: bool = True
    awake: bool = False
    size: tuple[int, int] = (400, 800)
    browser_state: Annotated[BrowserState, Field(exclude=True)] = BrowserState()  # noqa: RUF009  # never stored: it has secrets
    capabilities: Annotated[Capabilities, Field(exclude=True)] = Capabilities()  # noqa: RUF009  # of its driver

    @cached_property
    def content(self) -> str:
        """Digest what the screen shows, wherever that is drawn and whatever the time of day."""
        shown = [
            (w.role, _CLOCK.sub("", w.text), w.label, w.value, w.checked, w.enabled, w.error) for w in self.widgets
        ]
        return digest(self.activity, self.heading, re.sub(r"^\w+://[^/]*", "", self.url), self.presence.value, shown)

    @cached_property
    def by_name(self) -> dict[str, dict[int, int]]:
        """Map each name to the indexes of the widgets that have it, and its rank there."""
        index: dict[str, dict[int, int]] = {}
        for widget in self.widgets:
            for name, rank in widget.names():
                index.setdefault(name, {}).setdefault(widget.index, rank)
        return index

    @cached_property
    def _children(self) -> dict[int | None, list[Widget]]:
        children: dict[int | None, list[Widget]] = {}
        for widget in self.widgets:
            children.setdefault(widget.parent, []).append(widget)
        return children

    @cached_property
    def uncovered(self) -> "Screen":
        """Return the screen with what an open dialog or menu hides: that is out of sight, but it has not gone."""
        if not any(widget.covered for widget in self.widgets):
            return self
        return replace(self, widgets=tuple(replace(w, covered=False) if w.covered else w for w in self.widgets))

    def is_behind_a_dialog(self, widget: Widget) -> bool:
        """Return whether an open dialog or menu covers the widget, or all the text in it."""
        texts = [each for each in self.contents(widget) if each.text] if self.uncovered is not self else []
        is_out_of_sight = widget.covered or (bool(texts) and all(each.covered for each in texts))
        return is_out_of_sight and not widget.verbs - {Verb.SCROLL}  # a control may lie under its own drawn face

    @cached_property
    def has_old_toast(self) -> bool:
        return any(widget.untold and widget.message for widget in self.widgets)

    def children(self, widget: Widget | None) -> list[Widget]:
        """List a widget's children or, given None, the widgets that have no parent."""
        return self._children.get(widget.index if widget else None, [])

    def with_enabled(self, widget: Widget) -> "Screen":
        if widget.enabled:
            return self
        return replace(self, widgets=tuple(replace(w, enabled=True) if w is widget else w for w in self.widgets))

    def ancestors(self, widget: Widget) -> Iterator[Widget]:
        while widget.parent is not None:
            widget = self.widgets[widget.parent]
            yield widget

    def enclosing(self, widget: Widget, *roles: str) -> Widget | None:
        return next((outer for outer in self.ancestors(widget) if outer.role in roles), None)

    def contents(self, widget: Widget) -> list[Widget]:
        """List the widget and all inside it, in reading order."""
        found, stack = [], [widget]
        while stack:
            found.append(stack.pop())
            stack += reversed(self._children.get(found[-1].index, []))
        return found

    @cached_property
    def passages(self) -> list[str]:
        return passages(self.widgets)


def passages(widgets: Iterable[Widget]) -> list[str]:
    """List the readable texts in order, with those that stand on one line joined."""
    lines: list[str] = []
    last: Widget | None = None
    for widget in widgets:
        if text := widget.readable:
            if last and not (widget.text and last.text) and text == last.readable:
                pass  # a control and its visible label
            elif last and widget.glue is not None:
                lines[-1] += widget.glue + text
            elif (
                last
                and last.box.right <= widget.box.left + 2
                and last.box.top < widget.box.point()[1] < last.box.bottom
            ):
                lines[-1] += " " + text
            else:
                lines.append(text)
            last = widget
    return lines


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()
