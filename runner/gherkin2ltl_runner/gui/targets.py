"""From a description to widgets, and from a widget to a description that picks it alone."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from gherkin2ltl.language.meaning import LAST, Target
from gherkin2ltl.language.verbs import Trait, Verb
from gherkin2ltl_runner.gui.names import as_name, find_words, stands_apart
from gherkin2ltl_runner.gui.screen import ID_RANK, Screen, Widget, passages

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
    Verb.SET: {Verb.TYPE, Verb.SELECT, Verb.CHECK},
}
_TAP_ORDER = {"link": 1, "field": 2, "select": 2, "text": 3, "heading": 3}  # a button beats a link


def takes(widget: Widget, verb: Verb | None) -> bool:
    if verb is None:
        return not widget.concealed
    if verb.has(Trait.ON_ANY_WIDGET) or (verb == Verb.TAP and widget.selectors):
        return widget.enabled
    return widget.enabled and not widget.verbs.isdisjoint(_TAKEN_AS.get(verb, (verb,)))


def find(
    screen: Screen, target: Target, verb: Verb | None = None, among: Callable[[Widget], bool] = lambda _widget: True
) -> list[Widget]:
    """The best matches, among the widgets that take the verb. More than one means that the target is ambiguous."""
    candidates = [(rank, widget) for widget, rank in _candidates(screen, target) if among(widget)]
    ranked = [(rank, widget) for rank, widget in candidates if takes(widget, verb)]
    if any(rank[1] == 0 and widget.verbs and not widget.enabled for rank, widget in candidates):
        ranked = [(rank, widget) for rank, widget in ranked if rank[1] != ID_RANK]  # an id is no stand-in for it
    if verb == Verb.TAP and not target.nth:
        ranked = [((*rank, _TAP_ORDER.get(widget.role, 0)), widget) for rank, widget in ranked]
    best = min((rank for rank, _ in ranked), default=None)
    found = _innermost(screen, [widget for rank, widget in ranked if rank == best])
    if target.nth:
        return found[-1:] if target.nth == LAST else found[target.nth - 1 : target.nth]
    is_one_link = verb is not None and len({widget.link for widget in found}) == 1 and found[0].link
    return found[:1] if is_one_link else found


def scope(screen: Screen, container: Target | None) -> list[Widget]:
    """The widgets inside a container, or all."""
    if container is None:
        return list(screen.widgets)
    inside = {widget.index: widget for outer in containers(screen, container) for widget in screen.contents(outer)}
    return list(inside.values())


def containers(screen: Screen, target: Target) -> list[Widget]:
    found = find(screen, target)
    if target.role or target.selector:
        return found
    # A heading or a cell stands for what it heads or belongs to.
    return [screen.widgets[w.parent] if w.role in ("text", "heading") and w.parent is not None else w for w in found]


def _candidates(screen: Screen, target: Target) -> Iterator[tuple[Widget, tuple[int, ...]]]:
    allowed = {widget.index for widget in scope(screen, target.inside)} if target.inside else None
    meant, tolerated = _ROLES.get(target.role or "", ((target.role,), ()))
    for widget, rank in _named(screen, target):
        if allowed is not None and widget.index not in allowed:
            continue
        if target.role is None or widget.role in meant or (target.role == "alert" and widget.message):
            yield widget, (0, rank)
        elif widget.role in tolerated and target.name:
            yield widget, (1, rank)


def _named(screen: Screen, target: Target) -> Iterable[tuple[Widget, int]]:
    name = target.name
    if name is None:
        return ((widget, 0) for widget in screen.widgets)
    if target.selector and (matched := [(widget, 0) for widget in screen.widgets if name in widget.selectors]):
        return matched
    ranks = dict(screen.by_name.get(as_name(name), {}))
    if target.partial:
        for text, having in screen.by_name.items():
            if as_name(name) in text:
                ranks |= {index: min(rank, ranks.get(index, rank)) for index, rank in having.items()}
    if target.role in ("row", "form", "dialog", "group", "list"):
        ranks = _by_contents(screen, target, ranks) | ranks
    return ((screen.widgets[index], rank) for index, rank in sorted(ranks.items()))


def _by_contents(screen: Screen, target: Target, named: dict[int, int]) -> dict[int, int]:
    """A container also goes by what it holds: best by the whole name of something in it, else by words."""
    ranks = {
        outer.index: 0 if target.role == "row" else 3
        for index, rank in named.items()
        for outer in screen.ancestors(screen.widgets[index])
        if rank < ID_RANK and (target.role not in ("group", "list") or screen.widgets[index].role == "heading")
    }
    if target.role in ("row", "dialog"):
        for outer in screen.widgets:
            if outer.role == target.role and outer.index not in ranks:
                ranks |= {outer.index: 4} if _has_words(screen.contents(outer), target) else {}
    return ranks


def _has_words(contents: list[Widget], target: Target) -> bool:
    words = target.name or ""
    if target.role == "row" and not target.partial:
        texts = [line for widget in contents for line in widget.readable.split("\n")]
        return any(stands_apart(words, text) for text in [*texts, *passages(contents)])
    return any(find_words(words, text) for text in passages(contents))


def _innermost(screen: Screen, widgets: list[Widget]) -> list[Widget]:
    if len(widgets) < 2:
        return widgets
    outer = {ancestor.index for widget in widgets for ancestor in screen.ancestors(widget)}
    return [widget for widget in widgets if widget.index not in outer]


def row_name(screen: Screen, widget: Widget) -> str | None:
    """What tells this widget's row from the others."""
    row = screen.enclosing(widget, "row")
    names = (each.name for each in screen.contents(row) if each.text and each is not widget) if row else ()
    return next(filter(_can_be_written, names), None)


def _can_be_written(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_LENGTH and "${" not in name and name.isprintable()


def describe_widget(screen: Screen, widget: Widget, verb: Verb) -> Target | None:
    """The simplest target that picks this widget and no other, or a link to the same place."""
    name = widget.name if _can_be_written(widget.name) else None
    role = widget.role if widget.role in _ROLES else None
    row = row_name(screen, widget)
    plain = [Target(name), Target(name, role)] if name else [Target(role=role)] if role else []
    in_row = [replace(target, inside=Target(row, "row")) for target in plain[:1]] if row else []
    # A name that only an id gives is the same in every row, so say which row even while there is one.
    anonymous = not (widget.text or widget.label or widget.hint or widget.nearby)
    for target in in_row + plain if anonymous else plain + in_row:
        found = find(screen, target, verb)
        if len(found) == 1 and (found[0] is widget or (widget.link and found[0].link == widget.link)):
            return target
    for target in plain:
        alike = (find(screen, replace(target, nth=nth), verb) for nth in range(1, 51))
        for nth, found in enumerate(alike, 1):
            if not found:
                break
            if found[0] is widget:
                return replace(target, nth=nth)
    return None
