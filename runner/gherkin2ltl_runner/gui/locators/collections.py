"""Finds the rows that stand for things of a sort, as in "3 products" and "the first result"."""

import re
from collections.abc import Sequence

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.pos import singular
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, id_words

_FRAME = frozenset({"navigation", "header", "footer"})
_GENERIC_NOUNS = ("item", "entry", "row", "result", "record", "card", "line")  # any list holds these


def rows_of_sort(screen: Screen, sort: str, widgets: Sequence[Widget]) -> list[list[Widget]]:
    """List each group of rows that the noun may stand for. If the screen is clear, there is just one, maybe empty."""
    noun = sort.split()[-1]
    rows = [widget for widget in widgets if widget.role == "row" and not is_navigation(screen, widget)]
    rows = [row for row in rows if not is_placeholder(screen, row)]
    if marked := _outermost(screen, [row for row in rows if _goes_by(noun, _own_names(row))]):
        return [marked]
    lists: dict[int | None, list[Widget]] = {}
    for row in _outermost(screen, rows):
        lists.setdefault(row.parent, []).append(row)
    if named := [rows for parent, rows in lists.items() if _goes_by(noun, _list_names(screen, parent, rows[0]))]:
        return named
    unnamed = list(lists.values())
    notices = _notices_of_nothing(screen, widgets) if unnamed else []
    if any(_goes_by(noun, [notice]) for notice in notices):  # "No products found"
        return [[]]
    if len(unnamed) == 1 and not notices and not _is_about_something_else(screen, noun, unnamed[0], widgets):
        return unnamed
    return [*unnamed, []]


def _notices_of_nothing(screen: Screen, widgets: Sequence[Widget]) -> list[str]:
    """List the sentences outside any row that say that there is nothing to list."""
    texts = (widget.readable for widget in widgets if not widget.verbs and not screen.enclosing(widget, "row"))
    sentences = (sentence.strip() for text in texts for sentence in re.split(r"[.!\n]", as_name(text)))
    return [sentence for sentence in sentences if lexicon.means("empty_list", sentence)]


def _is_about_something_else(screen: Screen, noun: str, rows: list[Widget], widgets: Sequence[Widget]) -> bool:
    """Return whether the rows are plain lines under a lead-in or a heading of their own, as tips are."""
    if any(widget.verbs or widget.column for row in rows for widget in screen.contents(row)):
        return False
    lead = next((widget for widget in reversed(widgets) if widget.index < rows[0].index and widget.text), None)
    if lead is None or lead is widgets[0] or lead.text == screen.heading or noun in _GENERIC_NOUNS:
        return False
    introduces = lead.role == "heading" or lead.text.endswith(":")
    return introduces and not any(_goes_by(each, [lead.text]) for each in (noun, *_GENERIC_NOUNS))


def is_placeholder(screen: Screen, row: Widget) -> bool:
    """Return whether it is a list's only row, with nothing but words such as "No orders yet"."""
    contents = screen.contents(row)
    texts = [widget.text for widget in contents if widget.text]
    if len(texts) != 1 or not lexicon.means("empty_list", as_name(texts[0]).rstrip(".!")):
        return False
    has_others = any(each.role == "row" and each.parent == row.parent and each is not row for each in screen.widgets)
    return not has_others and not any(widget.role in ("button", "checkbox", "link") for widget in contents)


def opener_of(screen: Screen, row: Widget) -> Widget:
    """Find what a person taps to open a row's thing: the row, or else its link if all its links lead to one place."""
    links = [widget for widget in screen.contents(row) if widget.link and Verb.TAP in widget.verbs]
    return links[0] if Verb.TAP not in row.verbs and len({each.link for each in links}) == 1 else row


def is_navigation(screen: Screen, widget: Widget) -> bool:
    """Return whether it is in the page's frame, and not among the things that the page is about."""
    return any(not _FRAME.isdisjoint(outer.ids) for outer in screen.ancestors(widget))


def caption_of(screen: Screen, widget: Widget) -> str:
    """Return the heading that stands right before it."""
    before = screen.widgets[widget.index - 1] if widget.index else None
    return before.text if before and before.role == "heading" else ""


def _outermost(screen: Screen, rows: list[Widget]) -> list[Widget]:
    indexes = {row.index for row in rows}
    return [row for row in rows if indexes.isdisjoint(outer.index for outer in screen.ancestors(row))]


def _own_names(widget: Widget) -> list[str]:
    return [*widget.ids, widget.place.rpartition("/")[2]]


def _list_names(screen: Screen, parent: int | None, first_row: Widget) -> list[str]:
    if parent is None:
        return [caption_of(screen, first_row)]
    holder = screen.widgets[parent]
    first_column = next((widget.column for widget in screen.contents(first_row) if widget.column), "")
    return [*_own_names(holder), holder.label, caption_of(screen, holder), first_column]


def _goes_by(noun: str, names: Sequence[str]) -> bool:
    return any(singular(word) == noun for name in names for word in id_words(name).split())
