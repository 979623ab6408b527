"""The meaning of each action rule in phrases.lark."""

from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language import widgets
from gherkin2ltl.language.documents import Step, StepError
from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.meaning import Action, Aspect, Do, Expect, Observation, Target
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.language.widgets import CONTAINERS, target_of

Meaning = list[Do | Expect]

KEYS = {"enter": "Enter", "return": "Enter", "escape": "Escape", "esc": "Escape", "tab": "Tab", "space": "Space"}
KEYS |= {"spacebar": "Space", "backspace": "Backspace"}
_SIDES = ("up", "down", "left", "right")
KEYS |= {name: f"Arrow{side.title()}" for side in _SIDES for name in (f"arrow {side}", f"{side} arrow", f"arrow{side}")}
_MORE_KEYS = {
    "delete": "Delete",
    "home": "Home",
    "end": "End",
    "menu": "Menu",
    "pageup": "PageUp",
    "pagedown": "PageDown",
}
_TABLE_HEADERS = frozenset({"field", "name", "label", "key", "input"})


def _do(verb: Verb, target: Target | None = None, value: str | None = None) -> Meaning:
    return [Do(Action(verb, target, value))]


def _widget(node: Node) -> Target | None:
    return target_of(widget) if (widget := node.get("widget", "noun_first")) else None


def _pointing(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        point = node.get("point")
        if point and not all(part.text.endswith("%") and 0 <= widgets.amount_of(part) <= 100 for part in point):
            raise StepError('give a point as two percentages of the widget, as in: I tap "Board" at 30%, 70%')
        at = ",".join(str(widgets.amount_of(part)) for part in point) if point else None
        source = target_of(node["source"]["widget"]) if "source" in node else None
        return [Do(Action(verb, widgets.within(target_of(widget), source), at)) for widget in node.all("widget")]

    return meaning


def _named_clearly(verb: Verb) -> Callable[[Node, Step], Meaning]:
    """For verbs that people also use loosely: "I select all aspects", "I check my mail"."""

    def meaning(node: Node, _step: Step) -> Meaning:
        widget = node["widget"]
        if (widgets.is_unquoted(widget) and not widget.text[0].isupper()) or widgets.trailing_words(widget):
            raise Guess
        target = target_of(widget)
        return _do(Verb.CHECK if verb == Verb.TAP and target.role == "checkbox" else verb, target)

    return meaning


def _press(node: Node, _step: Step) -> Meaning:
    target = target_of(node["widget"])
    key = KEYS.get((target.name or "").lower())
    return _do(Verb.KEY, value=key) if key and target == Target(target.name) else _do(Verb.TAP, target)


def _key(node: Node, _step: Step) -> Meaning:
    named = node.get("keyname") or node["value"]
    if named.plain == "tab" and node.plain.startswith(("tap", "click")):
        raise Guess  # "I click the tab"
    key = (KEYS | _MORE_KEYS).get(named.text.lower(), named.text if len(named.text) == 1 else None)
    if key is None:
        raise StepError(f"the key {named.text!r} is not one of {', '.join(sorted({*(KEYS | _MORE_KEYS).values()}))}")
    return _do(Verb.KEY, _widget(node), key)


def _field(target: Target | None) -> Target | None:
    if target and target.role == "dialog":  # "into the prompt"
        return Target(role="field", inside=target)
    return replace(target, role=None) if target and target.role in CONTAINERS else target


def _entering(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        if entries := node.all("entry"):
            return [Do(Action(verb, Target(entry["words"].text), entry["quoted_value"].text)) for entry in entries]
        values = node.all("value", "quoted_value", "wish")
        targets = [_field(target_of(widget)) for widget in node.all("widget", "noun_first")] or [None]
        return [
            Do(Action(verb, target, value.text, described=value.name == "wish"))
            for value, target in zip(values, targets, strict=True)
        ]

    return meaning


def _select(node: Node, _step: Step) -> Meaning:
    option, target = node["option"], target_of(node["widget"])
    if ordinal := option.get("ordinal"):
        widgets.ordinal_of(ordinal)
        return [Do(Action(Verb.SELECT, target, ordinal.text, described=True))]
    value = option["value"]
    if not value.is_quoted and widgets.is_unquoted(node["widget"]) and " as " in node.plain:
        raise Guess
    if target.role in CONTAINERS - {"list"}:
        return _do(Verb.TAP, Target(value.text, inside=target))
    return _do(Verb.SELECT, replace(target, role=None) if target.role in ("list", "field") else target, value.text)


def _search(node: Node, _step: Step) -> Meaning:
    field = _widget(node) or Target("search", "field", partial=True)
    return _do(Verb.TYPE, field, node["quoted_value"].text) + _do(Verb.KEY, value="Enter")


def _form(node: Node) -> Target | None:
    form = _widget(node)
    if form and form.role != "form":
        raise Guess
    return form


def field_rows(step: Step) -> list[tuple[str, str]]:
    """A table of fields and values: two columns, or a row of names above a row of values."""
    rows = step.table
    if rows and len(rows[0]) == 2:
        has_header = rows[0][0].lower() in _TABLE_HEADERS and rows[0][1].lower() == "value"
        return [(name, value) for name, value in rows[has_header:]]
    if len(rows) == 2:
        return list(zip(rows[0], rows[1], strict=True))
    raise StepError("this step needs a table under it: a row for each field, with its name and then its value")


def _fill_table(node: Node, step: Step) -> Meaning:
    target = _widget(node)
    if step.doc_string is not None and target:
        return _do(Verb.TYPE, target, step.doc_string)
    form = _form(node)
    inside = form if form and (form.name or form.nth) else None
    return [Do(Action(Verb.SET, Target(name, inside=inside), value)) for name, value in field_rows(step)]


def _fill_form(node: Node, step: Step) -> Meaning:
    has_values = step.table or step.doc_string is not None
    return _fill_table(node, step) if has_values else _do(Verb.FILL_FORM, _form(node))


def _direction(node: Node) -> str | None:
    words = node["direction"].plain.split() if "direction" in node else []
    return next(("bottom" if word == "end" else word for word in words if word not in ("to", "the")), None)


def _scroll(node: Node, _step: Step) -> Meaning:
    target = _widget(node)
    seeks = target and (" to " in node.plain or "until" in node.plain or "direction" not in node)
    return _do(Verb.SCROLL, target, None if seeks else _direction(node) or "down")


def _swipe(node: Node, _step: Step) -> Meaning:
    direction, target = _direction(node) or "", _widget(node)
    on_screen = target is not None and target == Target(target.name) and target.name in ("screen", "page")
    return _do(Verb.SWIPE, None if on_screen else target, {"top": "up", "bottom": "down"}.get(direction, direction))


def _drag(node: Node, _step: Step) -> Meaning:
    source, destination = map(target_of, node.all("widget"))
    return [Do(Action(Verb.DRAG, source, to=destination))]


def _go(node: Node, _step: Step) -> Meaning:
    place = node["place"]
    name = widgets.screen_name(place)
    if "screen" not in place and (widgets.is_address(name) or "URL" in place):
        return _do(Verb.OPEN, value=name)
    if "TAB" in place and node.plain.startswith("open"):
        return _do(Verb.TAP, Target(name, "tab"))
    if "words" in place and place["words"].text == place.text and not name[0].isupper():
        raise Guess  # "I go to add a translation"
    return [Expect(Observation(Aspect.SCREEN, value=name), sought=True, travels=True)]


def _unfold(node: Node, _step: Step) -> Meaning:
    widget = node["widget"]
    noun = widgets.noun_of(widget)
    if noun not in ("select", "link", "row") and not (noun == "group" and widget["noun"].plain == "menu"):
        raise Guess
    target = target_of(widget)
    return _do(Verb.TAP, replace(target, role=None) if noun == "group" else target)


def _plain(verb: Verb) -> Callable[[Node, Step], Meaning]:
    return lambda node, _: _do(verb, _widget(node), value.text if (value := node.get("quoted_value")) else None)


ACTIONS: dict[str, Callable[[Node, Step], Meaning]] = {
    # A rule that is named after its verb, with at most a widget and a quoted value, needs no entry of its own.
    **{verb.value: _plain(verb) for verb in Verb},
    "tap": _pointing(Verb.TAP),
    "tapped": _pointing(Verb.TAP),
    "press": _press,
    "choose": _named_clearly(Verb.TAP),
    "double_tap": _pointing(Verb.DOUBLE_TAP),
    "long_press": _pointing(Verb.LONG_PRESS),
    "hover": _pointing(Verb.HOVER),
    "key": _key,
    "type": _entering(Verb.TYPE),
    "typed": _entering(Verb.TYPE),
    "set": _entering(Verb.SET),
    "clear": _named_clearly(Verb.CLEAR),
    "clear_focused": _plain(Verb.CLEAR),
    "select": _select,
    "check": _named_clearly(Verb.CHECK),
    "uncheck": _named_clearly(Verb.UNCHECK),
    "search": _search,
    "attach": lambda node, _: _do(Verb.ATTACH, _field(_widget(node)) or Target(role="file"), node["quoted_value"].text),
    "fill_table": _fill_table,
    "fill_form": _fill_form,
    "submit": lambda node, _: _do(Verb.SUBMIT, _form(node)),
    "scroll": _scroll,
    "swipe": _swipe,
    "drag": _drag,
    "go": _go,
    "unfold": _unfold,
    "running": _plain(Verb.LAUNCH),
    "rotate": lambda node, _: _do(Verb.ROTATE, value=o.plain.split()[0] if (o := node.get("orientation")) else None),
    "wait": lambda node, _: _do(Verb.WAIT, value=f"{widgets.seconds_of(node['duration']):g}"),
    "settle": lambda _node, _step: _do(Verb.WAIT, value="0"),  # a screen is only ever read once it has settled
}
