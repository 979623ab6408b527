"""Tells screens apart as a person would: one for each page or dialog, whatever state it is in and whatever it lists."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from urllib.parse import urlsplit

from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.search.model.abstraction import blurred

_AWAY = {AppState.CRASHED: "Crash", AppState.OUTSIDE: "Outside the app", AppState.BLANK: "Blank screen"}
_LONG_ID = re.compile(r"\b[\da-f-]{8,}\b", re.IGNORECASE)
_INPUTS = ("field", "select", "file")


class ScreenIdentity:
    """Knows which numbered addresses are the items of a list.

    `/orders/1` and `/orders/2` are one screen if another page lists them. `/wizard/1` and `/wizard/2` are two.
    """

    def __init__(self, screens: Iterable[Screen] = ()) -> None:
        linked: dict[str, set[str]] = defaultdict(set)
        for screen in screens:
            own = blurred(short_address(screen).rstrip("/"))
            for widget in screen.widgets:
                if widget.link and (widget.role == "row" or screen.enclosing(widget, "row")):
                    path = _path_of(widget.link).rstrip("/")
                    if (pattern := blurred(path)) != own:
                        linked[pattern].add(path)
        self._listed = {pattern for pattern, paths in linked.items() if len(paths) > 1}

    def of(self, screen: Screen) -> Hashable:
        """Return a key that is equal for two readings of one screen."""
        if screen.presence in _AWAY:
            return screen.presence, blurred(screen.crash)
        title, address = title_of(screen), _LONG_ID.sub("0", short_address(screen))
        if not title:
            parts = [widget for widget in screen.widgets if widget.verbs]
        elif re.search(r"\d", title + address):  # "Step 1" and "Step 2" ask for different things
            parts = [w for w in screen.widgets if w.role in _INPUTS and not screen.enclosing(w, "row")]
        else:
            parts = []
        return blurred(title), self._without_item(address), frozenset(blurred(widget.name) for widget in parts)

    def _without_item(self, address: str) -> str:
        """Blank the number of a listed item, also in the addresses under it, such as `/orders/1/lines`."""
        segments = address.casefold().split("/")
        for length in range(len(segments), 0, -1):
            if (pattern := blurred("/".join(segments[:length]))) in self._listed:
                return "/".join([pattern, *segments[length:]])
        return "/".join(segments)


def count_screens(screens: Iterable[Screen]) -> int:
    """Count the app's own screens among these readings."""
    own = [screen for screen in screens if screen.presence == AppState.IN_APP]
    return len(set(map(ScreenIdentity(own).of, own)))


def title_of(screen: Screen) -> str:
    """Return what a screen or its open dialog calls itself. A menu has no title."""
    if screen.presence in _AWAY:
        return _AWAY[screen.presence]
    if dialogs := [widget for widget in screen.widgets if widget.role == "dialog"]:
        texts = (w for w in screen.contents(dialogs[-1]) if w.role in ("heading", "text") and w.text)
        return dialogs[-1].label or next((w.name for w in texts if not screen.enclosing(w, "row")), "")
    return screen.heading or screen.title or (screen_names(screen)[0] if screen.activity else "")


def short_address(screen: Screen) -> str:
    """Return a screen's activity, or its path and route with no query."""
    return screen.activity.rpartition(".")[2] or _path_of(screen.url)


def _path_of(address: str) -> str:
    try:
        url = urlsplit(address)
    except ValueError:  # a page may link to anything
        return address
    route = url.fragment.partition("?")[0].strip("!").rstrip("/")
    return url.path + (f"#{route}" if route else "")
