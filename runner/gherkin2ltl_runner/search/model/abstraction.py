"""Decides when two screens are one place. Clocks, counters and the contents of lists make no difference."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import Screen, Widget, digest
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.search.model.addresses import page_parameters, without_anchor

FEW_CONTROLS = 4  # two dialogs that offer only OK and Cancel differ in their words
LONG_LIST = 15  # rows. A longer list holds data, not a menu
_FIGURES = re.compile(r"\b[\da-f-]{8,}\b|\d+([.,:/-]\d+)*( ?[ap]m\b)?")


class AbstractState(NamedTuple):
    key: str
    controls: str  # the same for two pages that differ only in their title, as two products do
    wording: str
    data_rows: frozenset[int]
    page: str  # the same whatever menus, drawers and sections are open on it


def blurred(text: str, typed: Collection[str] = ()) -> str:
    """Blank a text's figures and plural endings, or all of it if it holds something that was typed."""
    text = fold(text)
    for words in typed:
        if words in text:
            return "…"
    return re.sub(r"(# \w+?)s\b", r"\1", _FIGURES.sub("#", text))


def abstract_state(screen: Screen, typed: Collection[str]) -> AbstractState:
    controls = [w for w in screen.widgets if w.verbs - {Verb.SCROLL} and w.enabled and not w.message]
    rows = {widget.index: widget if widget.role == "row" else screen.enclosing(widget, "row") for widget in controls}
    data_rows = _data_rows([(rows[widget.index], widget) for widget in controls])
    offered = sorted(
        {
            (widget.role, "" if (row := rows[widget.index]) and row.index in data_rows else blurred(widget.name, typed))
            for widget in controls
        }
    )
    texts = [w for w in screen.widgets if w.readable and not w.message]
    wording = sorted({blurred(widget.readable, typed) for widget in texts})
    address = urlsplit(without_anchor(screen.url))
    route = address.fragment.strip("#!/")  # a router's "#/" is the page that it opened on
    names = [blurred(name, typed) for name in (screen.activity, screen.heading, address.path, route)]
    names += map("=".join, page_parameters(screen.url, (widget.link for widget in screen.widgets if widget.link)))
    opening = [blurred(widget.text, typed) for widget in texts if widget.role in ("text", "heading")][:1]
    key = digest(screen.presence.value, names, offered, opening if len(offered) <= FEW_CONTROLS else "")
    is_told_apart = screen.capabilities.has_addresses or screen.heading
    return AbstractState(key, digest(offered), digest(wording), data_rows, digest(names) if is_told_apart else key)


def _data_rows(controls: list[tuple[Widget | None, Widget]]) -> frozenset[int]:
    # A setting's row and its switch have one name, and are one control.
    named = {(row, widget.name) for row, widget in controls if row and widget.role != "text"}
    controls_in = Counter(row for row, _ in named)
    rows = {row for row, _ in controls if row}
    rows_in = Counter(row.parent for row in rows)
    return frozenset(row.index for row in rows if controls_in[row] != 1 or rows_in[row.parent] > LONG_LIST)
