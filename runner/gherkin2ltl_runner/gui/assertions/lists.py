"""Evaluates the assertions about lists: how many things there are, which alone, and which first."""

import re
from collections.abc import Sequence

from gherkin2ltl.language.ir.steps import Observation, Target
from gherkin2ltl.language.lexicon.pos import singular
from gherkin2ltl_runner.gui.assertions.evaluation import NO_ACTION, Evaluation, View, agreed, subject
from gherkin2ltl_runner.gui.assertions.values import compares
from gherkin2ltl_runner.gui.locators.collections import rows_of_sort
from gherkin2ltl_runner.gui.locators.resolve import containers, find, innermost, scope
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget, passages
from gherkin2ltl_runner.gui.text.matching import stands_apart
from gherkin2ltl_runner.gui.text.negation import sees
from gherkin2ltl_runner.gui.text.wording import listed


def count(observation: Observation, view: View) -> Evaluation:
    screen, target = view.screen, observation.target or Target()
    counts = possible_counts(screen, target)
    if 0 in counts:  # what is under a dialog has not gone
        counts |= possible_counts(screen.uncovered, target)
    return _compared(observation, screen, counts, f"The count was {_one_of(counts)}, where the step asks for")


def count_change(observation: Observation, view: View) -> Evaluation:
    if view.before is None:
        return Evaluation(False, lambda: NO_ACTION)
    old, new = (possible_counts(each, observation.target or Target()) for each in (view.before.uncovered, view.screen))
    finding = f"The count went from {_one_of(old)} to {_one_of(new)}, where the step asks for a change of"
    return _compared(observation, view.screen, {now - was for was in old for now in new}, finding)


def _compared(observation: Observation, screen: Screen, figures: set[int], finding: str) -> Evaluation:
    target, asked = observation.target or Target(), f"{observation.operator} {observation.value}".removeprefix("= ")
    holds = screen.presence == AppState.IN_APP and agreed(compares(figure, observation) for figure in figures)
    advice = f" {which_list(target)}" if len(figures) > 1 and target.sort else ""
    return Evaluation(holds, lambda: f"{finding} {asked}.{advice}", lambda: find(screen, target))


def _one_of(counts: set[int]) -> str:
    return " or ".join(map(str, sorted(counts)))


def which_list(target: Target) -> str:
    return (
        f'The screen does not show just what counts as one {target.sort}. Name its list, as in: 2 rows in the "…" list'
    )


def possible_counts(screen: Screen, target: Target) -> set[int]:
    """Count the target's matches. There are several answers if the screen can be read in several ways."""
    if target.sort:
        return _counts_of_sort(screen, target.sort, scope(screen, target.inside))
    if target == Target(role="option", inside=target.inside) and target.inside:
        closed = [widget for widget in find(screen, target.inside) if widget.options]
        if closed:
            return {len(closed[0].options)}
    if target.role or target.selector or target.state or target.fit:
        return {len(find(screen, target))}
    surely, maybe = len(_holders(screen, target)), len(_holders(screen, target, (True, None)))
    if not maybe:  # the words may stand across several widgets
        across = sees(target.name or "", scope(screen, target.inside))
        return {0, 1} if across is None else {int(across)}
    return set(range(min(surely, maybe), max(surely, maybe) + 1))


def _holders(screen: Screen, text: Target, values: Sequence[bool | None] = (True,)) -> list[Widget]:
    """Find the innermost widgets that have the words."""
    widgets = [w for w in scope(screen, text.inside) if sees(text.name or "", [w], [w.readable]) in values]
    return innermost(screen, widgets)


def _counts_of_sort(screen: Screen, sort: str, widgets: Sequence[Widget]) -> set[int]:
    """Count the rows for this noun. With none, use a text such as "3 products"."""
    noun = sort.split()[-1]
    if (lists := rows_of_sort(screen, sort, widgets)) != [[]]:
        return set(map(len, lists))
    # A card that the driver took for no row still has its class, and each card repeats the same first text.
    card = re.compile(rf"[.#_-]{re.escape(noun)}([_-]?(card|item|tile|row|entry))?(/|$)", re.IGNORECASE)
    if places := [widget.place for widget in widgets if widget.text and card.search(widget.place)]:
        return {places.count(places[0])}
    figures = (re.findall(r"(?<![\w.,])(\d+) ([^\W\d]+)", widget.readable) for widget in widgets)
    return {int(figure) for found in figures for figure, word in found if singular(word.lower()) == noun} or {0}


def _entry(screen: Screen, widget: Widget) -> Widget:
    return screen.enclosing(widget, "row") or widget


def _peers(screen: Screen, entry: Widget) -> list[Widget]:
    """List the rows of its list or, of a text in no row, the texts that are built like it."""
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


def only(observation: Observation, view: View) -> Evaluation:
    screen, names = view.screen, observation.items
    extra = _others(screen, names, observation.target)

    def explain() -> str:
        if extra is None:
            return f"No entry was just {listed(names)}."
        texts = (" ".join(passages(screen.contents(widget))) for widget in extra)
        return f"There was also {listed(texts)}." if extra else f"There was only {listed(names)}."

    return Evaluation(extra == [], explain, lambda: extra or ())


def _others(screen: Screen, names: Sequence[str], place: Target | None) -> list[Widget] | None:
    """List what else there is of the named things' kind, or return None if one of them is missing."""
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


def rank(observation: Observation, view: View) -> Evaluation:
    screen, target = view.screen, observation.target or Target()
    if target.role or target.selector:
        entries = [
            widget if widget.role in ("row", "tab", "option") else _entry(screen, widget)
            for widget in find(screen, target)
        ]
    else:
        entries = _entries(screen, target.name or "", target.inside)
    if len(entries) != 1:
        return Evaluation(False, lambda: f"{subject(target)} was not in exactly one row.", lambda: entries)
    peers = [peer.index for peer in _peers(screen, entries[0])]
    nth = peers.index(entries[0].index) + 1
    holds = str(nth) == (str(len(peers)) if observation.value == "last" else observation.value)
    return Evaluation(holds, lambda: f"{subject(target)} was number {nth} of {len(peers)}.", lambda: entries)
