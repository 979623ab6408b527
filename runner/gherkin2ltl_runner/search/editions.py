"""Recognises a move that turns the app into another one: a beta, a language, a role. No way may hold such a move.

A mode switch that stays in sight is navigation. So are a notice that is dismissed for good, and a gate such as a
page of terms, behind which the app only begins.
"""

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.model.abstraction import blurred
from gherkin2ltl_runner.search.traits import MANY, has_layer


def is_named_as_a_switch(move: MacroAction, position: Position) -> bool:
    """Return whether the move was remembered, and its words speak of an edition or a role."""
    target = move.actions[0].target
    words = as_name(f"{(target and target.name) or ''} {move.actions[0].value or ''}")
    is_kept = _has_stored(position) or bool(position.effects and position.effects.writes)
    return is_kept and not move.afresh and not move.address and lexicon.mentions("editions", words)


def may_be_a_switch(move: MacroAction, position: Position, start: Position) -> bool:
    """Return whether a plain tap was remembered, and took away most controls, or its own, which the `start` has too.

    A start that a write led to may hold a message, and so is no page to compare with.
    """
    before = position.previous
    if not (before and _has_stored(position)) or move.changes_data or move.on_data or move.turns_back:
        return False
    if start.previous and start.effects and start.effects.writes:
        return False
    after, name = _controls(position.screen), blurred(move.tapped)
    if not move.address and before.url == position.screen.url and _is_mostly_gone(_controls(before), after):
        return True
    return name not in after and name in _controls(start.screen)


def has_changed_the_start(move: MacroAction, position: Position, was: Screen, now: Screen) -> bool:
    """Compare the start page from before a move with the one after it."""
    before, after = _controls(was), _controls(now)
    if _is_mostly_gone(before, after):
        return len(before) > MANY and not has_layer(was)
    has_stayed = position.previous is not None and position.previous.url == position.screen.url
    is_a_dismissal = has_stayed and _words(now) <= _words(was)
    return blurred(move.tapped) in before - after and not is_a_dismissal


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
