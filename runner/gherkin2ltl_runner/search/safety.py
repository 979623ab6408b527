"""Decides what the runner does not do unasked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.gui.actions.resolve import submit_button
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, id_words
from gherkin2ltl_runner.search.model.addresses import address_of

_RISKY_ADDRESS = re.compile(r"(log|sign)[-_]?(out|off)|(account|user)s?/([\w-]+/)?delete", re.IGNORECASE)


@dataclass(frozen=True)
class SafetyPolicy:
    allow: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    has_side_effects: bool = True
    read_only: bool = False  # the writes of the runner's own actions are blocked
    trusts_what_is_written: bool = True  # a stored way, or an action that a formula spells out, may still write
    stored_ways: frozenset[tuple[Action, ...]] = frozenset()
    named: frozenset[str] = frozenset()  # the targets of the scenario's own actions
    reads_words: bool = True

    def for_a_witness(self) -> "SafetyPolicy":
        """Stop going by risky words, which grow from release to release: a committed witness must still replay."""
        return replace(self, reads_words=False)

    def blocks_writes(self, is_written: bool) -> bool:
        return self.read_only and not (is_written and self.trusts_what_is_written)

    def may_choose(self, screen: Screen, widget: Widget, option: str = "") -> bool:
        """Say whether the runner may pick this by itself. Ticking a radio button does nothing yet, but its form will."""
        is_a_radio = widget.role == "radio" and not option
        return self.permits(screen, replace(widget, checked=None) if is_a_radio else widget, option)

    def permits(self, screen: Screen, widget: Widget, option: str = "") -> bool:
        """Say whether the runner may act on the widget, or select that option of it."""
        names = [option] if option else [widget.text, widget.label, widget.nearby if widget.checked is None else ""]
        names = [as_name(name) for name in names if name]
        if is_icon := not any(char.isalpha() for name in names for char in name):
            names += map(id_words, (*widget.ids, widget.icon))
        if any(name in self.named for name in names) or _mentions(names, self.allow):
            return True
        address = address_of(widget.link)
        if _mentions([*names, address], self.avoid):
            return False
        if not self.has_side_effects:
            return True
        if widget.leaves_app or _RISKY_ADDRESS.search(address):
            return False
        if not self.reads_words:
            return True
        if widget.checked is not None or widget.role == "field":  # "Send me news" only sets an option
            return True
        # In a row, a bin deletes that row, as a plain "Delete" does. Elsewhere nothing says how much it deletes.
        icons = ("risky_icons",) if screen.enclosing(widget, "row") else ("risky_icons", "deleting_icons")
        if is_icon and any(lexicon.mentions(kind, name) for kind in icons for name in names):
            return False
        if _sets_a_password(screen, widget) and any(lexicon.mentions("password", name) for name in self.named):
            return False  # the scenario could never sign in again
        return not any(map(_is_risky, names)) and not _confirms_a_risk(screen, widget, names)


def _mentions(names: Iterable[str], listed: tuple[str, ...]) -> bool:
    return any(find_words(words, name) for name in names for words in listed)


def _is_risky(name: str) -> bool:
    return (lexicon.mentions("risky", name) or lexicon.mentions("signs_out", name)) and not lexicon.means(
        "harmless", name
    )


def _sets_a_password(screen: Screen, widget: Widget) -> bool:
    """Say whether it submits a form that has only password fields, and several."""
    form = screen.enclosing(widget, "form", "dialog") if widget.role == "button" else None
    contents = screen.contents(form) if form else []
    kinds = [each.rules.kind for each in contents if each.role == "field" and not each.concealed]
    return len(kinds) > 1 and set(kinds) == {"password"} and widget is submit_button(contents)


def _confirms_a_risk(screen: Screen, widget: Widget, names: list[str]) -> bool:
    """Recognise a plain "OK" under "Delete your account?", or a plain "Delete" on an account's own page."""
    if any(map(lexicon.turns_back, names)):
        return False
    if any(lexicon.means("deletes", name) for name in names) and lexicon.mentions("account", as_name(screen.heading)):
        return True
    dialog = screen.enclosing(widget, "dialog")
    return any(
        "?" in each.text and _is_risky(as_name(each.text)) for each in (screen.contents(dialog) if dialog else ())
    )


def only_shows_more(position: Position) -> bool:
    """Say whether the action only navigated, or opened or closed something, so that a blocked write was beside its point."""
    before, after, widget = position.previous, position.screen, position.widget
    if before is None or widget is None or widget.submits or widget.role == "field" or widget.checked is not None:
        return False
    name = as_name(widget.name)
    banner = before.enclosing(widget, "dialog", "group")
    around = before.contents(banner) if banner else before.widgets[max(widget.index - 3, 0) : widget.index + 1]
    is_about_cookies = lexicon.means("accepts", name) and any("cookie" in each.text.lower() for each in around)
    closes = is_about_cookies or lexicon.means("closes_an_interruption", name) or lexicon.means("cancels", name)
    opens = widget.role == "tab" or widget.expanded is not None or _dialogs(after) > _dialogs(before)
    return before.url != after.url or opens or closes


def _dialogs(screen: Screen) -> int:
    return sum(widget.role == "dialog" and not widget.message for widget in screen.widgets)
