"""Tells a message, which may fade and still count as seen, from a text that the app took back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import find_words, fold
from gherkin2ltl_runner.oracle.health import has_broken_down

TROUBLE = ("failure", "breakdown", "alarm", "trouble")  # lists of words in the lexicon
Test = Callable[[Screen], bool]


def seen_as_message(shows: Test, words: str, screens: Iterable[Screen], before: Screen | None) -> Iterator[bool]:
    """Yield, for each reading since an action, whether the words are in a toast or in a notice that has faded."""
    in_a_toast, last_shown = False, None
    for screen in screens:
        if shows(screen):
            in_a_toast, last_shown = in_a_toast or rests_on(shows, screen, lambda widget: widget.message), screen
            yield in_a_toast
        elif last_shown is None:
            yield False
        else:
            known = {widget.text for each in (before or last_shown, last_shown) for widget in each.widgets}
            news = (widget for widget in screen.widgets if widget.text and widget.text not in known)
            is_retracted = any(map(_is_bad_news, news)) and not _tells_of(TROUBLE, words)
            tells_of_work = rests_on(shows, last_shown, partial(_tells_of_work, words))
            yield tells_of_work or (not is_retracted and (in_a_toast or _has_faded(shows, last_shown, screen, known)))


def _tells_of(kinds: Iterable[str], text: str) -> bool:
    return any(lexicon.mentions(kind, fold(text)) for kind in kinds)


def _is_bad_news(widget: Widget) -> bool:
    """Return whether it takes good news back. Outside a message, words such as "offline" may be mere content."""
    return _tells_of(TROUBLE if widget.message or widget.live else ("failure",), widget.text)


def rests_on(shows: Test, screen: Screen, among: Callable[[Widget], bool]) -> bool:
    """Return whether the thing would not show without those widgets."""
    rest = tuple(Widget(w.index, "group", parent=w.parent) if among(w) else w for w in screen.widgets)
    return any(map(among, screen.widgets)) and not shows(replace(screen, widgets=rest))


def _has_faded(shows: Test, shown: Screen, now: Screen, known: set[str]) -> bool:
    if shown.motion == LoadState.LOADING and now.url == shown.url:  # the server has overruled it
        return False
    if now.presence != AppState.IN_APP or has_broken_down(now, shown):
        return False
    has_moved_on = (now.url, now.activity) != (shown.url, shown.activity)
    unchanged = {(widget.place, widget.text) for widget in shown.widgets}
    successors = [w for w in now.widgets if w.text and (w.place, w.text) not in unchanged and not has_moved_on]

    def is_a_notice(widget: Widget) -> bool:
        in_its_place = [other.text for other in successors if other.place == widget.place]
        is_text = widget.role in ("text", "heading")
        if not (is_text or (widget.live and widget.is_inferred)) or shown.enclosing(widget, "row"):
            return False
        earlier = (other.text for other in reversed(shown.widgets[: widget.index]) if other.text)
        lead = next(earlier, "") if widget.glue is not None else ""
        label, colon, _ = (lead + widget.text).partition(":")
        if colon and not widget.live and any(other.text.startswith(label + colon) for other in now.widgets):
            return False  # a record's value has gone back, as "Status: Sent" may to "Status: Draft"
        if lexicon.mentions("notice", fold(widget.readable)):  # a status line may go back to what it said before
            return known.issuperset(in_its_place)
        return is_text and widget.live and not in_its_place

    return rests_on(shows, shown, is_a_notice)


def _tells_of_work(words: str, widget: Widget) -> bool:
    """Return whether the step is about the work that the widget announces: "Loading invoices…" shows no invoices."""
    text = fold(widget.text)
    is_passing = any(lexicon.means(kind, text) for kind in ("loading", "busy", "fleeting"))
    return widget.role == "progress" or (is_passing and find_words(text.split()[0].rstrip(".!,"), words) is not None)
