"""Finds the widgets that a target describes, and a target that picks one widget alone."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from gherkin2ltl.language.ir.steps import EVERY, LAST, MatchMode, Target
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.semantics.locators import CONTAINERS, is_address
from gherkin2ltl_runner.gui.locators.collections import (
    caption_of,
    is_navigation,
    is_placeholder,
    opener_of,
    rows_of_sort,
)
from gherkin2ltl_runner.gui.locators.screen_names import is_named, screen_names
from gherkin2ltl_runner.gui.model.screen import GUESS_RANK, ID_RANK, Screen, Widget, passages
from gherkin2ltl_runner.gui.model.states import can_have, has_state
from gherkin2ltl_runner.gui.text.matching import (
    as_name,
    find_words,
    fits,
    fold,
    is_url,
    spellings,
    stands_apart,
    symbols,
)
from gherkin2ltl_runner.gui.text.negation import sees

Result = TypeVar("Result")
MAX_NAME_LENGTH = 80  # of a name that the runner writes into a step

# The roles that a noun means, and then those that it will settle for.
_ROLES = {
    "button": (("button",), ("link", "tab", "option", "row", "radio", "checkbox", "select", "file", "surface")),
    "link": (("link",), ("button", "tab", "option", "row")),
    "field": (("field", "select", "slider", "file"), ("checkbox", "radio", "text")),
    "checkbox": (("checkbox",), ("radio",)),
    "radio": (("radio",), ("checkbox", "option")),
    "select": (("select",), ("button", "field")),
    "option": (("option", "radio"), ("button", "link", "row", "checkbox", "tab")),
    "tab": (("tab",), ("button", "link", "row")),
    "heading": (("heading",), ("text", "link")),
    "image": (("image",), ("button", "link", "surface")),
    "group": (("group",), ("form", "list", "dialog", "row")),
    "row": (("row",), ("header",)),
    "list": (("list",), ("group",)),
    "form": (("form",), ("group", "dialog")),
}
_TAKEN_AS = {
    Verb.CLEAR: {Verb.TYPE},
    Verb.KEY: {Verb.TYPE, Verb.TAP},
    Verb.UNCHECK: {Verb.CHECK},
    Verb.EXPAND: {Verb.TAP},
    Verb.COLLAPSE: {Verb.TAP},
    Verb.SET: {Verb.TYPE, Verb.SELECT, Verb.CHECK},
}
_LAST_RANK = 4
_KINDS = {kind: kind for kind in ("date", "time", "number", "email", "password", "search", "url")} | {"phone": "tel"}
_TAP_ORDER = {"link": 1, "field": 2, "select": 2, "text": 3, "heading": 3}  # a button beats a link


def takes(widget: Widget, verb: Verb | None) -> bool:
    if verb is None:
        return not widget.concealed
    if verb.has(Trait.ON_ANY_WIDGET) or (verb == Verb.TAP and widget.selectors):
        return widget.enabled
    return widget.enabled and not widget.verbs.isdisjoint(_TAKEN_AS.get(verb, (verb,)))


def find(
    screen: Screen, target: Target, verb: Verb | None = None, among: Callable[[Widget], bool] | None = None
) -> list[Widget]:
    """Find the best matches among the widgets that take the verb. More than one means that it is ambiguous."""
    if target.sort and target.nth:
        return _nth_of_sort(screen, target, verb, among)
    any_one = replace(target, nth=EVERY) if target.nth else target
    found = _best(screen, any_one, verb, among) if among else _remembered(screen, _best, any_one, verb, None)
    if target.nth == EVERY:
        return [
            widget for widget in found if target.name or not (widget.role == "row" and is_navigation(screen, widget))
        ]
    if target.nth:
        return _nth(found, target.nth)
    found = _without_doubles(found, verb)
    if verb == Verb.TAP and len(found) > 1:
        found = _submit_among_drop_downs(screen, found) or found
    if (
        verb and len(found) > 1 and target.name and fold(target.name) != as_name(target.name)
    ):  # "Search…", not "Search:"
        found = [w for w in found if fold(target.name) in map(fold, (w.text, w.label, w.hint))] or found
    is_one_link = verb is not None and len({widget.link for widget in found}) == 1 and found[0].link
    return found[:1] if is_one_link or (verb == Verb.SET and _is_a_record_and_a_spare(screen, found)) else list(found)


def _nth(widgets: list[Widget], nth: int) -> list[Widget]:
    return widgets[-1:] if nth == LAST else widgets[nth - 1 : nth]


def _nth_of_sort(
    screen: Screen, target: Target, verb: Verb | None, among: Callable[[Widget], bool] | None
) -> list[Widget]:
    """Find "the second product", counting all its list's rows whether or not they take the verb."""
    assert target.sort and target.nth
    lists = rows_of_sort(screen, target.sort, scope(screen, target.inside))
    rows = _nth(lists[0], target.nth) if len(lists) == 1 else []
    found = [opener_of(screen, row) for row in rows] if verb == Verb.TAP else rows
    return [widget for widget in found if takes(widget, verb) and (not among or among(widget))]


def _without_doubles(found: list[Widget], verb: Verb | None) -> list[Widget]:
    """Treat a slider and the field beside it, with its name and value, as one control. Keys go to the field."""
    pair = {widget.role: widget for widget in found if widget.value is not None}
    if pair.keys() != {"slider", "field"} or sum(widget.value is not None for widget in found) != 2:
        return found
    slider, field = pair["slider"], pair["field"]
    if slider.value != field.value or not field.box.top <= slider.box.point()[1] <= field.box.bottom:
        return found
    return [widget for widget in found if widget is not (field if verb in (None, Verb.SET) else slider)]


def _submit_among_drop_downs(screen: Screen, found: list[Widget]) -> list[Widget]:
    """Pick the button of a form that has been typed in, if the others only show its word as their choice."""
    plain = [widget for widget in found if widget.expanded is None and Verb.SELECT not in widget.verbs]
    if len(plain) != 1 or plain[0].role != "button":
        return []
    form = screen.enclosing(plain[0], "form") or screen.enclosing(plain[0], "dialog")
    fields = screen.contents(form) if form else [widget for widget in screen.widgets if widget.focused]
    return plain if any(Verb.TYPE in field.verbs and field.value for field in fields) else []


def _is_a_record_and_a_spare(screen: Screen, fields: list[Widget]) -> bool:
    """Return whether the fields are in a table's one record and in the blank row for one more."""
    if len(fields) != 2 or not fields[0].value or fields[1].value != "":
        return False
    record, spare = (screen.enclosing(field, "row") for field in fields)
    if not record or not spare or record is spare or record.parent != spare.parent:
        return False
    labels = [[w.text for w in screen.contents(row) if not w.verbs and as_name(w.text)] for row in (record, spare)]
    return set(labels[1]) <= set(labels[0])  # a row with a name of its own is another record


def one_by_one(screen: Screen, target: Target) -> list[Target]:
    """Spell "every row" out as the first row, the second, and so on."""
    if target.inside and any(each.nth == EVERY for each in target.inside.chain):
        return [replace(target, inside=place) for place in one_by_one(screen, target.inside)]
    meant = {widget.index for widget in find(screen, target)}
    matches = enumerate(_remembered(screen, _best, target, None, None), 1)
    return [replace(target, nth=nth) for nth, widget in matches if widget.index in meant]


def _remembered(screen: Screen, function: Callable[..., Result], *arguments: Hashable) -> Result:
    """Cache a call on the screen itself, which never changes and is too big to hash."""
    results: dict[Hashable, Result] = vars(screen).setdefault("_matches", {})
    key = (function, *arguments)
    if key not in results:
        results[key] = function(screen, *arguments)
    return results[key]


def _best(screen: Screen, target: Target, verb: Verb | None, among: Callable[[Widget], bool] | None) -> list[Widget]:
    if target.role == "column":
        return [widget for widget in _cells(screen, target) if takes(widget, verb) and (not among or among(widget))]
    candidates = [
        (rank, widget)
        for widget, rank in _candidates(screen, target)
        if (not among or among(widget)) and (not target.state or can_have(widget, target.state))
    ]
    ranked = [(rank, widget) for rank, widget in candidates if takes(widget, verb)]
    if not ranked and verb == Verb.TAP and target.role == "group" and not among:  # "I tap the menu" means its button
        return _best(screen, replace(target, role=None), verb, lambda widget: bool(widget.icon))
    if any(rank[1] == 0 and widget.verbs and not widget.enabled for rank, widget in candidates):
        ranked = [
            (rank, widget) for rank, widget in ranked if rank[1] not in (ID_RANK, GUESS_RANK)
        ]  # no stand-ins for it
    if verb and target.role == "button" and not (target.name or target.nth):  # "the button" is no mere picture
        ranked = [(rank, w) for rank, w in ranked if not w.is_inferred or w.text or w.label or w.icon] or ranked
    if verb == Verb.TAP and not target.nth:
        ranked = [((*rank, _TAP_ORDER.get(widget.role, 0)), widget) for rank, widget in ranked]
    best = min((rank for rank, _ in ranked), default=None)
    found = innermost(screen, [widget for rank, widget in ranked if rank == best])
    return [widget for widget in found if has_state(widget, target.state)] if target.state else found


def scope(screen: Screen, container: Target | None) -> Sequence[Widget]:
    """List the widgets inside a container, or all of them, in reading order."""
    return screen.widgets if container is None else _remembered(screen, _inside, container)


def _inside(screen: Screen, container: Target) -> list[Widget]:
    inside = {widget.index: widget for outer in containers(screen, container) for widget in screen.contents(outer)}
    return [inside[index] for index in sorted(inside)]


def containers(screen: Screen, target: Target) -> list[Widget]:
    if target.role == "screen":
        is_here = is_named(target.name or "", screen_names(screen))
        return [widget for widget in screen.widgets if widget.parent is None and is_here]
    found = find(screen, target)
    if target.role == "column" and not found:  # a board's column is no table's, and goes by its heading
        return containers(screen, replace(target, role=None))
    if target.role or target.selector:
        return found
    # A heading or a cell stands for what it heads or belongs to.
    return [screen.widgets[w.parent] if w.role in ("text", "heading") and w.parent is not None else w for w in found]


def _candidates(screen: Screen, target: Target) -> Iterator[tuple[Widget, tuple[int, ...]]]:
    meant, tolerated = _ROLES.get(target.role or "", ((target.role,), ()))
    for widget, rank in _named(screen, target):
        if rank == GUESS_RANK:
            if target.role is None or widget.role in (*meant, *tolerated):
                yield widget, (2, rank)
        elif target.role is None or widget.role in meant or (target.role == "alert" and widget.message):
            yield widget, (0, rank)
        elif widget.role in tolerated and target.name:
            yield widget, (1, rank)


def _named(screen: Screen, target: Target) -> list[tuple[Widget, int]]:
    widgets = scope(screen, target.inside)
    if target.name is None:
        return [(w, 0) for w in widgets if not (w.role == target.role == "row" and is_placeholder(screen, w))]
    ranks = _remembered(screen, _ranks, replace(target, nth=None, inside=None, state=None))
    if target.inside:
        named = [(widget, ranks[widget.index]) for widget in widgets if widget.index in ranks]
    else:
        named = [(screen.widgets[index], rank) for index, rank in sorted(ranks.items())]
    if target.role is None or any(widget.role == target.role for widget, _ in named):
        return named
    return named + [(w, _LAST_RANK) for w in widgets if w.role == target.role and _also_goes_by(screen, w, target)]


def _ranks(screen: Screen, target: Target) -> dict[int, int]:
    """Map the index of each widget that has the name to the name's rank there."""
    name = target.name or ""
    if target.selector and (matched := {widget.index: 0 for widget in screen.widgets if name in widget.selectors}):
        return matched
    ranks = dict(screen.by_name.get(as_name(name), {}))
    if target.role in CONTAINERS:  # "my wish list"
        ranks = screen.by_name.get(as_name(f"{name} {target.role}"), {}) | ranks
    if target.partial or target.fit in (MatchMode.START, MatchMode.END):
        for text, having in screen.by_name.items():
            if fits(as_name(name), text, target.fit) if target.fit else as_name(name) in text:
                ranks |= {index: min(rank, ranks.get(index, rank)) for index, rank in having.items()}
    if symbols(name):
        ranks = {index: rank for index, rank in ranks.items() if _has_symbols(screen.widgets[index], target)}
    return _by_contents(screen, target, ranks) | ranks if target.role in CONTAINERS else ranks


def _has_symbols(widget: Widget, target: Target) -> bool:
    wanted = symbols(target.name or "")
    texts = "\n".join((widget.text, widget.label, widget.hint, widget.nearby))
    return any(wanted in symbols(line) if target.partial else wanted == symbols(line) for line in texts.split("\n"))


def _by_contents(screen: Screen, target: Target, named: dict[int, int]) -> dict[int, int]:
    """Rank the containers that go by the whole name of something in them."""
    return {
        outer.index: 0 if target.role == "row" else 3
        for index, rank in named.items()
        for outer in screen.ancestors(screen.widgets[index])
        if rank < ID_RANK and (target.role not in ("group", "list") or screen.widgets[index].role == "heading")
    }


def _also_goes_by(screen: Screen, widget: Widget, target: Target) -> bool:
    """Try the names of last resort, which depend on the widget's role."""
    name = target.name or ""
    match widget.role:
        case "row" | "dialog":
            return _has_words(screen.contents(_holder_of_words(screen, widget)), target)
        case "list" if target.partial:
            return _has_words(screen.contents(widget), target)
        case "list" | "form":
            return as_name(caption_of(screen, widget)) in (as_name(name), as_name(f"{name} {widget.role}"))
        case "field":  # "the date field"; a name from the screen would have its capital
            return _KINDS.get(name) == widget.rules.kind
        case "link":
            return is_address(name) and is_url(name, widget.link) is not False
    return False


def _holder_of_words(screen: Screen, row: Widget) -> Widget:
    """Return the row, or else the clickable wrapper of this row alone, which has taken its words."""
    wrapper = screen.enclosing(row, "button")
    is_its_own = wrapper and [each for each in screen.contents(wrapper) if each.role == row.role] == [row]
    return wrapper if wrapper and is_its_own else row


def _has_words(contents: list[Widget], target: Target) -> bool:
    words = target.name or ""
    lines = passages(contents)
    if not any(find_words(words, line) for line in lines) and not any(find_words(words, w.readable) for w in contents):
        return False
    lines += [line for widget in contents for line in widget.readable.split("\n")]
    if target.fit:
        return any(fits(words, line, target.fit) for line in lines)
    is_whole_name = target.role == "row" and not target.partial
    return any(stands_apart(words, line) for line in lines) if is_whole_name else bool(sees(words, contents))


def _cells(screen: Screen, target: Target) -> list[Widget]:
    """List the widgets in one column of a table. A column with no name goes by its number."""
    widgets = [w for w in scope(screen, target.inside) if not w.is_container and screen.enclosing(w, "row")]
    tables: dict[int | None, Widget | None] = {}
    found = []
    for widget in widgets:
        row = screen.enclosing(widget, "row") or widget
        if row.parent not in tables:
            tables[row.parent] = _column_head(screen, row, target.name or "")
        head = tables[row.parent]
        if head and (as_name(widget.column) == as_name(head.text) if widget.column else _is_under(widget, head)):
            found.append(widget)
    return found


def _column_head(screen: Screen, row: Widget, name: str) -> Widget | None:
    table = screen.enclosing(row, "list")
    header = next((each for each in screen.contents(table) if each.role == "header"), None) if table else None
    heads = [each for each in screen.contents(header or row) if each.text]
    if number := re.fullmatch(r"#(\d+|last)", name):
        return next(iter(heads[-1:] if number[1] == "last" else heads[int(number[1]) - 1 :]), None)
    return next((each for each in heads if header and as_name(name) in spellings(each.text)), None)


def _is_under(widget: Widget, head: Widget) -> bool:
    return widget.box.left < head.box.right and head.box.left < widget.box.right


def innermost(screen: Screen, widgets: list[Widget]) -> list[Widget]:
    """Drop the widgets that hold another of them."""
    if len(widgets) < 2:
        return widgets
    outer = {ancestor.index for widget in widgets for ancestor in screen.ancestors(widget)}
    return [widget for widget in widgets if widget.index not in outer]


def row_name(screen: Screen, widget: Widget) -> str | None:
    """Find the text that tells this widget's row from the others."""
    row = screen.enclosing(widget, "row")
    names = (each.name for each in screen.contents(row) if each.text and each is not widget) if row else ()
    return next(filter(_can_be_written, names), None)


def _can_be_written(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_LENGTH and "${" not in name and name.isprintable()


def face_of(screen: Screen, control: Widget) -> Widget | None:
    """Find the icon that is all that a control shows, if that takes taps too. The two are one thing to a person."""
    inner = [each for each in screen.contents(control)[1:] if not each.is_container]
    is_bare = len(inner) == 1 and inner[0].is_inferred and not (control.text or inner[0].text or inner[0].label)
    return inner[0] if is_bare and Verb.TAP in control.verbs and control.role != "row" else None


def hover_spot(screen: Screen, widget: Widget) -> Widget:
    """Find what a step can name in order to hover over a widget: its first text, or else its first control."""
    contents = screen.contents(widget)
    return next(chain((w for w in contents if w.text), (w for w in contents if Verb.TAP in w.verbs)), widget)


def describe_widget(screen: Screen, widget: Widget, verb: Verb) -> Target | None:
    """Find the simplest target that picks this widget and no other, or a link to the same place."""
    return _remembered(screen, _describe, widget, verb)


def _describe(screen: Screen, widget: Widget, verb: Verb) -> Target | None:
    name = widget.name if _can_be_written(widget.name) else None
    role = widget.role if widget.role in _ROLES else None
    row, face = row_name(screen, widget), face_of(screen, widget)
    plain = [Target(name), Target(name, role)] if name else [Target(role=role)] if role else []
    in_row = [replace(target, inside=Target(row, "row")) for target in plain[:1]] if row else []
    if role == "row" and not name and (own := next((w for w in screen.contents(widget) if w.text), None)):
        plain = [Target(own.name, "row"), *plain] if _can_be_written(own.name) else plain
    # A name that only an id gives is the same in every row, so say which row even while there is one.
    anonymous = not (widget.text or widget.label or widget.hint or widget.nearby)
    for target in in_row + plain if anonymous else plain + in_row:
        found = find(screen, target, verb)
        if len(found) == 1 and (found[0] in (widget, face) or (widget.link and found[0].link == widget.link)):
            return target
    for target in plain:
        alike = (find(screen, replace(target, nth=nth), verb) for nth in range(1, 51))
        for nth, found in enumerate(alike, 1):
            if not found:
                break
            if found[0] in (widget, face):
                return replace(target, nth=nth)
    return None
