"""What a screen's lists hold: how many things of a sort, which alone, and which first."""

import re
from collections.abc import Sequence

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.lexicon.pos import singular
from gherkin2ltl_runner.gui.locators.collections import rows_of_sort
from gherkin2ltl_runner.gui.locators.resolve import containers, find, scope
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import stands_apart
from gherkin2ltl_runner.gui.text.negation import sees


def count(screen: Screen, target: Target) -> int | None:
    """None if the screen has several lists, and does not say which of them holds things of the target's sort."""
    if target.sort:
        return _count_of_sort(screen, target.sort, target)
    if target == Target(role="option", inside=target.inside) and target.inside:
        closed = [widget for widget in find(screen, target.inside) if widget.options]
        if closed:
            return len(closed[0].options)
    if target.role or target.selector or target.state or target.fit:
        return len(find(screen, target))
    return len(_holders(screen, target))


def _holders(screen: Screen, text: Target) -> list[Widget]:
    """The innermost widgets that have the words."""
    widgets = [widget for widget in scope(screen, text.inside) if sees(text.name or "", [widget], [widget.readable])]
    outer = {ancestor.index for widget in widgets for ancestor in screen.ancestors(widget)}
    return [widget for widget in widgets if widget.index not in outer]


def _count_of_sort(screen: Screen, sort: str, target: Target) -> int | None:
    """Its rows, or else the figure that the screen gives."""
    noun, widgets = sort.split()[-1], scope(screen, target.inside)
    if (rows := rows_of_sort(screen, sort, widgets)) != []:
        return None if rows is None else len(rows)
    # A card that the driver took for no row still has its class, and each card repeats the same first text.
    card = re.compile(rf"[.#_-]{re.escape(noun)}([_-]?(card|item|tile|row|entry))?(/|$)", re.IGNORECASE)
    if places := [widget.place for widget in widgets if widget.text and card.search(widget.place)]:
        return places.count(places[0])
    figures = (re.findall(r"(?<![\w.,])(\d+) ([^\W\d]+)", widget.readable) for widget in widgets)
    stated = {int(figure) for found in figures for figure, word in found if singular(word.lower()) == noun}
    return None if len(stated) > 1 else max(stated, default=0)


def _entry(screen: Screen, widget: Widget) -> Widget:
    return screen.enclosing(widget, "row") or widget


def _peers(screen: Screen, entry: Widget) -> list[Widget]:
    """The rows of its list or, of a text in no row, the texts that are built like it."""
    siblings = screen.widgets if entry.parent is None else screen.contents(screen.widgets[entry.parent])
    alike = (each for each in siblings if (each.parent, each.role) == (entry.parent, entry.role))
    return [each for each in alike if entry.role == "row" or _build(each) == _build(entry)]


def _build(widget: Widget) -> str:
    return re.sub(r"#[^./]*", "", widget.place)


def _is_about(screen: Screen, entry: Widget, name: str) -> bool:
    lines = [line for widget in screen.contents(entry) for line in widget.readable.split("\n")]
    return any(stands_apart(name, line) for line in lines)


def _entries(screen: Screen, name: str, place: Target | None) -> list[Widget]:
    entries = {
        (entry := _entry(screen, widget)).index: entry for widget in _holders(screen, Target(name, inside=place))
    }
    about = [entry for entry in entries.values() if _is_about(screen, entry, name)]
    return [entry for entry in about if entry.role == "row"] or about


def others(screen: Screen, names: Sequence[str], place: Target | None) -> list[Widget] | None:
    """What else there is of the named things' kind. None if one of them is missing."""
    entries = [_entries(screen, name, place) for name in names]
    if not all(entries):
        return None
    if place and any(outer.role == "row" for outer in containers(screen, place)):  # a row's own texts
        kind = [widget for widget in scope(screen, place) if widget.role == "text"]
        names = [*names, *place.names]
    else:
        one_of_each_list = {(entry.parent, _build(entry)): entry for found in entries for entry in found}
        kind = [peer for entry in one_of_each_list.values() for peer in _peers(screen, entry)]
        kind += [widget for widget in scope(screen, place) if widget.role == "row"] if place else []
    unique = {widget.index: widget for widget in kind}.values()
    return [widget for widget in unique if not any(_is_about(screen, widget, name) for name in names)]


def rank(screen: Screen, target: Target) -> tuple[int, int] | None:
    """Which entry of its list the target is, from 1, and how many there are. None unless it is in exactly one."""
    if target.role or target.selector:
        entries = [
            widget if widget.role in ("row", "tab", "option") else _entry(screen, widget)
            for widget in find(screen, target)
        ]
    else:
        entries = _entries(screen, target.name or "", target.inside)
    if len(entries) != 1:
        return None
    peers = [peer.index for peer in _peers(screen, entries[0])]
    return peers.index(entries[0].index) + 1, len(peers)
