"""Works out the meaning of each action rule in phrases.lark."""

from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Observation, Target
from gherkin2ltl.language.ir.values import Spot
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon import keys
from gherkin2ltl.language.lexicon.pos import WordClass, WordList, class_of
from gherkin2ltl.language.semantics import locators, quantities
from gherkin2ltl.language.semantics.locators import CONTAINERS, target_of
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.nodes import Node

Meaning = list[ActionPart | Expect]

_TABLE_HEADERS = frozenset({"field", "name", "label", "key", "input"})


def _do(verb: Verb, target: Target | None = None, value: str | None = None) -> Meaning:
    return [ActionPart(Action(verb, target, value))]


def _widget(node: Node) -> Target | None:
    return target_of(widget) if (widget := node.get("widget", "noun_first")) else None


def _pointing(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        point = node.get("point")
        if point and not all(part.text.endswith("%") and 0 <= quantities.amount_of(part) <= 100 for part in point):
            raise StepError(
                'give a point as two percentages of the widget, as in: I tap "Board" at 30%, 70%', code="bad-point"
            )
        at = str(Spot(*map(quantities.amount_of, point))) if point else None
        source = locators.target_of(node["source"]["widget"]) if "source" in node else None
        targets = locators.targets_of(node["listed"]) if "listed" in node else list(map(target_of, node.all("widget")))
        return [ActionPart(Action(verb, locators.within(target, source), at)) for target in targets]

    return meaning


def _each(verb: Verb) -> Callable[[Node, Step], Meaning]:
    return lambda node, _: [ActionPart(Action(verb, target)) for target in locators.targets_of(node)]


def _choose(node: Node, _step: Step) -> Meaning:
    targets = locators.targets_of(node)
    return [ActionPart(Action(Verb.CHECK if each.role == "checkbox" else Verb.TAP, each)) for each in targets]


def _press(node: Node, _step: Step) -> Meaning:
    widget = node["widget"]
    target = target_of(widget)
    name = target.name or ""
    is_bare = "words" in widget and keys.squeezed(name) != "menu"  # "I press Delete", and not 'I press "Delete"'
    is_a_key = keys.is_chord(name) or keys.squeezed(name) in (keys.KEYS if is_bare else keys.PLAIN_KEYS)
    if (
        is_a_key
        and target == Target(name, inside=target.inside)
        and (is_bare or not target.inside or target.inside.role == "field")
    ):
        return _do(Verb.KEY, target.inside, _key_named(name))
    return _do(Verb.TAP, target)


def _key_named(name: str) -> str:
    if (key := keys.key_named(name)) is None:
        known = ", ".join(sorted({key for key in keys.KEYS.values() if not key[1:].isdigit()}))
        raise StepError(
            f"the key in {name!r} is not a letter, a digit, F1 to F12 or one of {known}", code="unknown-key"
        )
    return key


def _key(node: Node, _step: Step) -> Meaning:
    named = node.get("keyname") or node["value"]
    target = _widget(node)
    if target and target.role in CONTAINERS:
        target = Target(role="field", inside=target, state="focused")
    return _do(Verb.KEY, target, _key_named(named.text))


def _field_of(widget: Node) -> Target | None:
    """Make the target that text goes to. There, "the title" and "the message" are the names of fields."""
    if widget.names <= {"noun", "inside"} and WordList.FIELDS.has(widget["noun"].text):
        return Target(widget["noun"].text, inside=locators.container_of(widget))
    return _field(target_of(widget))


def _field(target: Target | None) -> Target | None:
    if target and target.role in CONTAINERS and (target.role in ("dialog", "row") or target.name is None):
        return Target(role="field", inside=target)  # "into the prompt"
    return replace(target, role=None) if target and target.role in CONTAINERS else target


def day_of(day: Node) -> str:
    return day.plain.removesuffix(" date").removesuffix("'s").replace("the current", "today")


def _input(value: Node) -> str:
    return "" if value.name == "nothing" else day_of(value) if value.name == "day" else value.text


def _entering(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        if entries := node.all("entry"):
            return [
                ActionPart(Action(verb, Target(entry["words"].text), entry["quoted_value"].text)) for entry in entries
            ]
        values = node.all("value", "quoted_value", "wish", "nothing", "day")
        fields = node.all("widget", "noun_first")
        targets = list(map(_field_of, fields)) or [None]
        return [
            ActionPart(Action(verb, target, _input(value), described=value.name in ("wish", "day")))
            for value, target in zip(values, targets, strict=True)
        ]

    return meaning


def _select(node: Node, _step: Step) -> Meaning:
    option, target = node["option"], target_of(node["widget"])
    if target.role in ("list", "field"):
        target = replace(target, role=None if target.name else "select")
    if ordinal := option.get("ordinal"):
        quantities.ordinal_of(ordinal)  # refuses "the 0th"
        return [ActionPart(Action(Verb.SELECT, target, ordinal.text, described=True))]
    value = option.all("value", "words", "quoted_value")[0]
    if target.role in CONTAINERS:
        return _do(Verb.TAP, Target(value.text, inside=target))
    return _do(Verb.SELECT, target, value.text)


def _select_kind(node: Node, _step: Step) -> Meaning:
    """Read an option and its field from "I select the express shipping method" or "I pick the colour red"."""
    field, option = node.all("of_a_kind", "one_kind")[0], node.all("words", "value")[0]
    if "one_kind" in node and option.is_quoted:
        return [ActionPart(Action(Verb.TAP, Target(option.text)), description=(field.text,))]
    return _do(Verb.SELECT, Target(field.text), option.text)


def _search(node: Node, _step: Step) -> Meaning:
    field = _widget(node)
    if field is None or (field.role in CONTAINERS and "search" not in (field.name or "").lower()):
        field = Target("search", "field", partial=True, inside=field)
    elif field.role in CONTAINERS:
        field = replace(field, role=None)  # "the search bar"
    return _do(Verb.TYPE, field, node["quoted_value"].text) + _do(Verb.KEY, value="Enter")


def _form(node: Node) -> Target | None:
    form = _widget(node)
    if form and form.role != "form":
        raise refusal("not-a-form", node["widget"])
    return form


def field_rows(step: Step) -> list[tuple[str, str]]:
    """Read a table of fields and values: two columns, or a row of names above a row of values."""
    rows = step.table
    if rows and len(rows[0]) == 2:
        has_header = rows[0][0].lower() in _TABLE_HEADERS and rows[0][1].lower() == "value"
        return [(name, value) for name, value in rows[has_header:]]
    if len(rows) == 2:
        return list(zip(rows[0], rows[1], strict=True))
    raise StepError(
        "this step needs a table under it: a row for each field, with its name and then its value", code="needs-a-table"
    )


def _fill_table(node: Node, step: Step) -> Meaning:
    target = _widget(node)
    if step.doc_string is not None and target:
        return _do(Verb.TYPE, target, step.doc_string)
    description: tuple[str, ...] = ()
    if target and locators.is_unquoted(node["widget"]) and _are_plain_nouns(node["widget"]["words"]):
        description, inside = (target.name or "",), target.inside  # "I fill in the shipping address:"
    elif target and target.role in ("group", "dialog"):
        inside = target
    else:
        form = _form(node)
        inside = form if form and (form.name or form.nth) else form and form.inside
    entries = [ActionPart(Action(Verb.SET, Target(name, inside=inside), value)) for name, value in field_rows(step)]
    if not entries or not all(entry.action.target and entry.action.target.name for entry in entries):
        raise StepError("each row of this table needs the name of a field", code="needs-a-table")
    return [replace(entries[0], description=description), *entries[1:]]


def _are_plain_nouns(words: Node) -> bool:
    return all(class_of(word.text) in (WordClass.NOUN, WordClass.LABEL) for word in words.words)


def _fill_form(node: Node, step: Step) -> Meaning:
    has_values = step.table or step.doc_string is not None
    return _fill_table(node, step) if has_values else _do(Verb.FILL_FORM, _form(node))


def _direction(node: Node) -> str | None:
    words = node["direction"].plain.split() if "direction" in node else []
    named = [word for word in words if word in ("up", "down", "left", "right", "top", "bottom", "end")]
    return named[-1].replace("end", "bottom") if named else None


def _scroll(node: Node, _step: Step) -> Meaning:
    target = _widget(node)
    if sought := node.get("sought"):
        return _do(Verb.SCROLL, locators.within(target_of(sought["widget"]), target))
    return _do(Verb.SCROLL, target, None if "into view" in node.plain else _direction(node) or "down")


def _swipe(node: Node, _step: Step) -> Meaning:
    direction, target = _direction(node) or "", _widget(node)
    on_screen = target is not None and target == Target(target.name) and target.name in ("screen", "page")
    return _do(Verb.SWIPE, None if on_screen else target, direction)


def _drag(node: Node, _step: Step) -> Meaning:
    source, destination = map(target_of, node.all("widget"))
    return [ActionPart(Action(Verb.DRAG, source, to=destination))]


def _go(node: Node, _step: Step) -> Meaning:
    place = node["place"]
    name = locators.screen_name(place)
    if "screen" not in place and (locators.is_address(name) or "URL" in place):
        return _do(Verb.OPEN, value=name)
    if "TAB" in place and node.plain.startswith("open"):
        return _do(Verb.TAP, Target(name, "tab"))
    return [Expect(Observation(AssertionKind.SCREEN, value=name), sought=True, travels=True)]


def _running(node: Node, step: Step) -> Meaning:
    """Read "the app is running". As an outcome it must not start the app, which would hide a crash."""
    starts = step.role == "given" or (step.role == "when" and node.text.endswith("ed"))
    return _do(Verb.LAUNCH) if starts else [Expect(Observation(AssertionKind.RUNNING))]


def _unfold(node: Node, _step: Step) -> Meaning:
    target = target_of(node["widget"])
    return _do(Verb.TAP, replace(target, role=None) if locators.noun_of(node["widget"]) == "group" else target)


def _plain(verb: Verb) -> Callable[[Node, Step], Meaning]:
    return lambda node, _: _do(verb, _widget(node), value.text if (value := node.get("quoted_value")) else None)


ACTIONS: dict[str, Callable[[Node, Step], Meaning]] = {
    # A rule that is named after its verb, with at most a widget and a quoted value, needs no entry of its own.
    **{verb.value: _plain(verb) for verb in Verb},
    "tap": _pointing(Verb.TAP),
    "tapped": _pointing(Verb.TAP),
    "press": _press,
    "choose": _choose,
    "double_tap": _pointing(Verb.DOUBLE_TAP),
    "long_press": _pointing(Verb.LONG_PRESS),
    "hover": _pointing(Verb.HOVER),
    "key": _key,
    "type": _entering(Verb.TYPE),
    "typed": _entering(Verb.TYPE),
    "set": _entering(Verb.SET),
    "clear": _each(Verb.CLEAR),
    "clear_focused": _plain(Verb.CLEAR),
    "select": _select,
    "select_kind": _select_kind,
    "check": _each(Verb.CHECK),
    "uncheck": _each(Verb.UNCHECK),
    "search": _search,
    "attach": lambda node, _: _do(Verb.ATTACH, _field(_widget(node)) or Target(role="file"), node["quoted_value"].text),
    "fill_table": _fill_table,
    "fill_form": _fill_form,
    "scroll": _scroll,
    "swipe": _swipe,
    "drag": _drag,
    "go": _go,
    "unfold": _unfold,
    "running": _running,
    "rotate": lambda node, _: _do(Verb.ROTATE, value=o.plain.split()[0] if (o := node.get("orientation")) else None),
    "wait": lambda node, _: _do(Verb.WAIT, value=f"{quantities.seconds_of(node['duration']):g}"),
    "settle": lambda _node, _step: _do(Verb.WAIT, value="0"),  # a screen is only ever read once it has settled
}
