"""Finds the names that a screen goes by."""

import re
from urllib.parse import unquote, urlsplit

from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import fold, letters, symbols

MAX_BARE_WIDGETS = 5  # on a page that is no more than its error
_ADDRESS_OF_AN_ERROR = re.compile(r"(/(404|500)|error|not.?found)(\.\w+|/)?$", re.IGNORECASE)


def screen_names(screen: Screen) -> list[str]:
    names = [screen.heading, screen.title, re.split(r" [|·•:–—»-] | \[.*\]$", screen.title)[0]]
    names += re.findall(r"^(.+?) ?#\d+$", screen.heading)  # an issue's or an order's number
    names += activity_names(screen.activity)
    if screen.url and not shows_an_error_instead(screen):
        url = urlsplit(unquote(screen.url))
        path, fragment = re.sub(r"(index)?\.(html?|php|aspx?)$", "", url.path), url.fragment.partition("?")[0]
        names += [screen.url, path, path.rstrip("/").rpartition("/")[2], fragment, fragment.rpartition("/")[2]]
        names += (
            ["home"] if (not path.strip("/") and not fragment.strip("/!")) or _is_where_the_app_starts(screen) else []
        )
    return list(dict.fromkeys(name for name in names if name.strip()))


def shows_an_error_instead(screen: Screen) -> bool:
    """Return whether an error stands in for what the address names. A single-page app says so with no HTTP status."""
    if screen.presence in (AppState.MISSING, AppState.DENIED):
        return True
    if _ADDRESS_OF_AN_ERROR.search(screen.url.partition("?")[0]):
        return False
    heading = fold(screen.heading).strip(" .!")
    if lexicon.means("not_found", heading) or lexicon.means("breakdown", heading):
        return True
    is_bare = len(screen.widgets) <= MAX_BARE_WIDGETS and not heading
    return is_bare and any(lexicon.mentions("breakdown", fold(each.text)) for each in screen.widgets)


def _is_where_the_app_starts(screen: Screen) -> bool:
    """Return whether the app starts here. A login page never counts, since a failed login ends on it too."""
    is_there = screen.url.rstrip("/#") in (url.rstrip("/#") for url in screen.home_urls)
    return is_there and not any(widget.rules.kind == "password" for widget in screen.widgets)


def page_of(screen: Screen) -> tuple[str, ...]:
    """Identify the page that a screen is on, whatever its query and whatever it lists."""
    return screen.url.partition("?")[0].rstrip("#"), screen.activity, screen.heading


def activity_names(activity: str) -> list[str]:
    simple = re.split(r"[.$]", activity)[-1]
    return [simple.removesuffix("Activity"), simple, activity] if activity else []


def is_named(wanted: str, names: list[str]) -> bool:
    return any(letters(name) == letters(wanted) and symbols(wanted) in symbols(name) for name in names)
