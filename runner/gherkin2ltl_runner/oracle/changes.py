"""Decides whether some actions changed the app's data, going by what was observed."""

import re
from collections import Counter
from collections.abc import Sequence

from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position


def changes_data(positions: Sequence[Position]) -> bool:
    """Return whether the actions after the first position changed data."""
    visited = {_place(positions[0].last_read): positions[0].last_read}
    for position in positions[1:]:
        screen, action = position.last_read, position.action
        has_stored = position.previous is not None and position.previous.storage not in ("", screen.storage)
        if position.writes or has_stored or (action and action.verb.has(Trait.CHANGES_DATA)):
            return True
        only_looked = action is not None and action.verb.has(Trait.PASSIVE)
        if not only_looked and _place(screen) in visited and _shows_other_data(visited[_place(screen)], screen):
            return True
        visited[_place(screen)] = screen
    return False


def _place(screen: Screen) -> tuple[object, ...]:
    """Identify where a screen is. Another tab of one page is another place."""
    tabs = [widget.name for widget in screen.widgets if widget.role == "tab" and widget.checked]
    return screen.activity, _without_figures(screen.heading), screen.url, *tabs


def _without_figures(text: str) -> str:
    return re.sub(r"\d+|s\b", "", text)


def _shows_other_data(old: Screen, new: Screen) -> bool:
    """Return whether a text or a state has turned into another. Unfolding or folding away is no change."""
    before, after = (
        Counter(
            (w.place, w.text, w.value, w.checked) for w in screen.widgets if not w.message and not _is_a_clock(w.text)
        )
        for screen in (old, new)
    )
    gone, came = before - after, after - before
    if {(place, _without_figures(text)) for place, text, *_ in gone} & {(p, _without_figures(t)) for p, t, *_ in came}:
        return True
    if _controls(old) != _controls(new):
        return False
    rows = [sum(widget.role == "row" for widget in screen.widgets) for screen in (old, new)]
    return rows[0] != rows[1] or bool({place for place, text, *_ in gone if text} & {place for place, *_ in came})


def _is_a_clock(text: str) -> bool:
    return re.search(r"\d:\d\d", text) is not None


def _controls(screen: Screen) -> list[str]:
    """Name the controls that are outside any row."""
    acting = (widget for widget in screen.widgets if widget.verbs - {Verb.SCROLL} and widget.role != "row")
    return [widget.name for widget in acting if not screen.enclosing(widget, "row")]
