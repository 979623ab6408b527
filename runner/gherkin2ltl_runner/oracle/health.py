"""Decides whether a screen is the app at work, so that what it does not show means something."""

from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import fold

MAX_ERROR_LENGTH = 200  # characters. A longer text is prose that speaks of errors
MAX_BARE_TEXTS = 3  # on a page that has thrown and has no controls, before it counts as content


def is_loading(screen: Screen) -> bool:
    """Return whether content is yet to come. A "Loading more…" below the fold only waits to be scrolled to."""
    in_view = (w for w in screen.widgets if w.text and not w.concealed and w.box.top < screen.size[1])
    return (
        screen.motion == LoadState.LOADING
        or screen.busy
        or any(lexicon.means("loading", fold(w.text)) for w in in_view)
    )


def is_broken(trace: Sequence[Position], at: int, screen: Screen) -> bool:
    """Return whether the screen is an error page. A wait or a reload that leaves it as it is does not mend it."""
    before, threw = trace[at].cause.previous, screen.threw
    while before is not None and before.content == screen.content and at > 0:
        at -= 1
        before, threw = trace[at].cause.previous, threw or trace[at].screen.threw
    return has_broken_down(replace(screen, threw=threw) if threw != screen.threw else screen, before)


def has_broken_down(screen: Screen, before: Screen | None) -> bool:
    """Return whether an error has replaced the content. A script that fails and changes nothing does not count."""
    now = {widget.text: widget for widget in screen.widgets if widget.text and not widget.message}
    earlier = {widget.text for widget in before.widgets if widget.text} if before else set()
    news = [fold(text) for text, widget in now.items() if text not in earlier and not screen.enclosing(widget, "row")]
    kinds = ("breakdown", "alarm") if screen.threw else ("breakdown",)
    says_so = any(lexicon.mentions(kind, text) for text in news if len(text) < MAX_ERROR_LENGTH for kind in kinds)
    is_inert = not any(widget.verbs - {Verb.SCROLL} for widget in screen.widgets)
    if before is None:
        return (says_so and (screen.threw or is_inert)) or (screen.threw and is_inert and len(now) <= MAX_BARE_TEXTS)
    is_replaced = bool(earlier) and len(earlier & now.keys()) * 2 <= len(earlier)
    is_elsewhere = before.url != screen.url
    if says_so and (screen.threw or is_inert or not is_elsewhere):
        return bool(earlier - now.keys())
    return screen.threw and is_replaced and (is_inert or not is_elsewhere)
