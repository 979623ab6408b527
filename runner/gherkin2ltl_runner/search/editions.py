"""Recognises a move that turns the app into another one: a beta, a language, a role. No way may hold such a move.

A mode switch that stays in sight is navigation. So are a notice that is dismissed for good, and a gate such as a
page of terms, behind which the app only begins.
"""

from collections.abc import Sequence

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.actions import MANY, MacroAction, has_layer
from gherkin2ltl_runner.search.model.abstraction import blurred


def is_named_as_a_switch(move: MacroAction, position: Position) -> bool:
    """Return whether the move was remembered, and its words speak of an edition or a role."""
    target = move.actions[0].target
    words = as_name(f"{(target and target.name) or ''} {move.actions[0].value or ''}")
    is_kept = _has_stored(position) or bool(position.effects and position.effects.writes)
    return is_kept and not move.afresh and not move.address and lexicon.mentions("editions", words)


def may_be_a_switch(move: MacroAction, position: Position) -> bool:
    """Return whether a plain tap was remembered, and took its own control or most of the others away."""
    before = position.previous
    if not (before and _has_stored(position)) or move.changes_data or move.on_data or move.turns_back:
        return False
    if has_layer(before) and before.url == position.screen.url and not has_layer(position.screen):
        return _is_mostly_gone(_controls(before), _controls(position.screen))
    after = _controls(position.screen)
    return blurred(move.tapped) not in after or (not move.address and _is_mostly_gone(_controls(before), after))


def would_be_to_blame(move: MacroAction, start: Screen, walk: Sequence[Position]) -> bool:
    """Return whether a change of the start page can be put down to this move: it is there, or nothing else stored."""
    return blurred(move.tapped) in _controls(start) or sum(map(_has_stored, walk)) == 1


def has_changed_the_start(was: Screen, now: Screen, position: Position) -> bool:
    """Compare the start page from before a move with the one after it."""
    before, after = _controls(was), _controls(now)
    if _is_mostly_gone(before, after):
        return len(before) > MANY
    has_stayed = position.previous is not None and position.previous.url == position.screen.url
    is_a_dismissal = has_stayed and _words(now) <= _words(was)
    return bool(before - after) and not is_a_dismissal


def _has_stored(position: Position) -> bool:
    return bool(position.effects and (position.effects.storage or position.effects.cookies))


def _is_mostly_gone(before: set[str], after: set[str]) -> bool:
    return 2 * len(before & after) < len(before)


def _controls(screen: Screen) -> set[str]:
    """Name the page's own controls, even under a dialog, leaving out its data."""
    controls = (each for each in screen.widgets if each.role in ("button", "link", "tab") and not each.message)
    return {blurred(each.name) for each in controls if not screen.enclosing(each, "dialog") and not each.column}


def _words(screen: Screen) -> set[str]:
    return {blurred(each.text) for each in screen.widgets if not each.message}
