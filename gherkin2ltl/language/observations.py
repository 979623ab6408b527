"""The meaning of each observation rule in phrases.lark."""

import re
from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language import widgets
from gherkin2ltl.language.actions import field_rows
from gherkin2ltl.language.documents import Step, StepError
from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.meaning import OPPOSITE_OPERATORS, STATES, Aspect, Expect, Observation, Target
from gherkin2ltl.language.numbers import read_number
from gherkin2ltl.language.widgets import CONTAINERS, noun_of, target_of

_STATE_WORDS = {
    "checked": ("check", "tick", "on", "select"),
    "unchecked": ("uncheck", "untick", "off", "unselect"),
    "enabled": ("enable", "clickable"),
    "disabled": ("disable", "out", "inactive"),
    "focused": ("focus",),
    "required": ("require",),
}
_HOLDS_ONE_VALUE = ("field", "select", "label", "button", "heading")
_SAYS_HOW = re.compile(r"\w\w(ed|en|ing)\b|^(button|link|field|text|label|row|message) ")


def negated(expect: Expect) -> Expect:
    """An absence, unless the opposite also needs the widget, as "is not checked" does."""
    observation = expect.observation
    match observation.aspect:
        case Aspect.STATE:
            return replace(expect, observation=replace(observation, value=STATES[observation.value or ""]))
        case Aspect.VALUE | Aspect.NUMBER | Aspect.CHANGE | Aspect.COUNT:
            return replace(expect, observation=replace(observation, operator=OPPOSITE_OPERATORS[observation.operator]))
        case Aspect.ORDER:
            raise Guess
    return replace(expect, absent=not expect.absent, fades=False)


def _one(aspect: Aspect, target: Target | None, operator: str = "~", value: str | None = None) -> list[Expect]:
    return [Expect(Observation(aspect, target, operator, value))]


def _seen(widget: Node, container: Target | None) -> Observation:
    noun, words, inside = noun_of(widget), widget.get("words"), widget.get("inside")
    if words and "quoted" not in widget:
        capital = words.text[0].isupper() or words.text[0].isdigit()
        # "I see the current time" and "an error message" describe; "I see Welcome" quotes.
        if (noun is None and (not capital or widget.plain.startswith(("the ", "a ")))) or (
            noun in ("message", "alert", "label") and not capital
        ):
            raise Guess
    # 'the "New" badge' says what a thing is. '"Milk" struck out' says how it looks, and that would go unchecked.
    if (more := widgets.trailing_words(widget)) and (widget.plain.startswith("Q") or _SAYS_HOW.search(more)):
        raise Guess
    target = target_of(widget)
    if inside and noun is None and not target.selector and noun_of(inside["widget"]) in _HOLDS_ONE_VALUE:
        return Observation(Aspect.VALUE, target.inside, "~", target.name)
    if target.role is None:
        target = replace(target, partial=False)  # text is found by its words anyway
    return Observation(Aspect.SHOWN, widgets.within(target, container))


def _sight(node: Node, step: Step) -> list[Expect]:
    sight, container = node["sight"], widgets.container_of(node)
    if origin := node.get("widget"):  # "disappears from the list"
        container = target_of(origin)
    if "exist" in node.plain.split() and any("descriptor" in w or "words" in w for w in sight.all("widget")):
        raise Guess  # 'a published guide "Beards" exists' is about data, not the screen
    seen = [Expect(_seen(widget, container)) for widget in sight.all("widget")]
    if "none" in node:  # "A but not B"
        seen += _absent(node["none"], step)
    if screen := sight.get("screen"):
        if seen and ("no" in node or node.name not in ("see", "shown", "there")):
            raise Guess
        seen += _one(Aspect.SCREEN, None, value=widgets.screen_name(screen))
    return seen


def _absent(node: Node, step: Step) -> list[Expect]:
    return [replace(negated(expect), fades=node.name == "gone") for expect in _sight(node, step)]


def _count(node: Node, _step: Step) -> list[Expect]:
    *owner, counted = node.all("widget")
    if "noun" not in counted and "quoted" not in counted and "selector" not in counted:
        raise Guess  # "I see 3 products": nothing says what a product looks like
    target = widgets.within(target_of(counted), target_of(owner[0]) if owner else None)
    return _one(Aspect.COUNT, target, widgets.operator_of(node), str(widgets.times_of(node)))


def _there(node: Node, step: Step) -> list[Expect]:
    return _absent(node["none"], step) if "none" in node else _sight(node, step)


def _see_table(node: Node, step: Step) -> list[Expect]:
    container = widgets.container_of(node)
    if step.doc_string is not None and step.doc_string.strip():
        return _one(Aspect.SHOWN, Target(step.doc_string, inside=container))
    rows = [[cell for cell in row if cell] for row in step.table if any(row)]
    if not rows:
        raise StepError("this step needs a table or a doc string under it, with what is to be seen")
    if "in_order" in node:
        return [Expect(Observation(Aspect.ORDER, container, items=tuple(" ".join(row) for row in rows)))]
    if [cell.lower() for cell in rows[0]] == ["field", "value"]:
        pairs = field_rows(step)
        return [Expect(Observation(Aspect.VALUE, Target(name, inside=container), "=", value)) for name, value in pairs]
    seen = []
    for first, *rest in rows:
        row = Target(first, "row", inside=container)
        seen += [Target(cell, inside=row) for cell in rest] or [Target(first, inside=container)]
    return [Expect(Observation(Aspect.SHOWN, target)) for target in seen]


def _order(node: Node, _step: Step) -> list[Expect]:
    items = tuple(item.text for item in node.all("quoted_value"))
    return [Expect(Observation(Aspect.ORDER, widgets.container_of(node), items=items[:: -1 if "AFTER" in node else 1]))]


def _at(node: Node, _step: Step) -> list[Expect]:
    place = node["place"]
    name = widgets.screen_name(place)
    if "words" in place and place["words"].text == place.text and not (name[0].isupper() or widgets.is_address(name)):
        raise Guess
    return [Expect(Observation(Aspect.SCREEN, value=name), sought=node.name == "reach")]


def _state(node: Node, _step: Step) -> list[Expect]:
    widget, word = node["widget"], node["STATE"].plain.split()[-1]
    if (widgets.is_unquoted(widget) and not widget.text[0].isupper()) or "descriptor" in widget:
        raise Guess  # "the terms of use are enabled"
    state = next((state for state, words in _STATE_WORDS.items() if word in words), word)
    return _one(Aspect.STATE, target_of(widget), "=", state)


def _holds(node: Node, _step: Step) -> list[Expect]:
    widget, value = node["widget"], node["value"]
    if "descriptor" in widget or (value.plain not in ("Q", "9", "N") and "CONTAINS" not in node):
        raise Guess  # "the job is updated"
    if widgets.is_unquoted(widget) and (value.plain not in ("Q", "9") or " of " in widget.plain):
        raise Guess
    target = target_of(widget)
    if target.role in (*CONTAINERS, "alert") and "CONTAINS" in node:
        return _one(Aspect.SHOWN, Target(value.text, inside=target if target.role != "alert" else None))
    if target.role == "select" and "CONTAINS" in node and node["CONTAINS"].plain == "include":
        return _one(Aspect.SHOWN, Target(value.text, "option", inside=target))
    if "CONTAINS" in node and node["CONTAINS"].plain.endswith(("error", "message")):
        return _one(Aspect.STATE, target, "=", "invalid") + _one(Aspect.SHOWN, Target(value.text))
    if value.plain == "9" and read_number(value.text) is not None:
        return _one(Aspect.NUMBER, target, "=", value.text)
    return _one(Aspect.VALUE, target, "~" if "CONTAINS" in node and value.text else "=", value.text)


def _number(value: Node) -> str:
    if "${" in value.text:
        return value.text
    return value.text if value.is_quoted and read_number(value.text) is not None else str(widgets.amount_of(value))


def _compared(node: Node, _step: Step) -> list[Expect]:
    operators = [widgets.operator_of(node)] if "comparison" in node else [">=", "<="]
    if len(operators) > 1 and "no" in node:
        raise Guess
    target, values = target_of(node["widget"]), node.all("value")
    if operators == ["="] and read_number(values[0].text) is None:
        return _one(Aspect.VALUE, target, "=", values[0].text)
    if values[0].is_quoted and read_number(values[0].text) is None and "${" not in values[0].text:
        raise StepError(f'"{values[0].text}" is not a number. For an order, write: "A" comes before "B"')
    return [Expect(Observation(Aspect.NUMBER, target, op, _number(v))) for op, v in zip(operators, values, strict=True)]


def _changed(node: Node, _step: Step) -> list[Expect]:
    target = target_of(node["widget"])
    if "value" not in node:
        return _one(Aspect.CHANGE, target, "=" if "SAME" in node else ">" if "RISE" in node else "<", "0")
    if "SAME" in node or "%" in node["value"].text:
        raise Guess
    return _one(Aspect.CHANGE, target, "=", ("-" if "FALL" in node else "") + _number(node["value"]))


def _chosen(node: Node, _step: Step) -> list[Expect]:
    target, value = target_of(node["widget"]), node.all("quoted_value", "value")[0].text
    if target.role in CONTAINERS:
        return _one(Aspect.STATE, Target(value, inside=target), "=", "checked")
    return _one(Aspect.VALUE, target, "=", value)


def _about_page(node: Node, _step: Step) -> list[Expect]:
    address, aspect = node["address"], Aspect(node.all("URL", "TITLE", "ACTIVITY", "SCREEN")[0].name.lower())
    if "SCREEN" in node and node["SCREEN"].plain == "activity":
        aspect = Aspect.ACTIVITY
    if aspect == Aspect.SCREEN and "CONTAINS" in node:
        return _one(Aspect.SHOWN, Target(address.text))
    if address.plain not in ("Q", "N") and not widgets.is_address(address.text):
        raise Guess
    exact = aspect in (Aspect.URL, Aspect.TITLE) and "CONTAINS" not in node
    return _one(aspect, None, "=" if exact else "~", address.text)


OBSERVATIONS: dict[str, Callable[[Node, Step], list[Expect]]] = {
    "see": _sight,
    "shown": _sight,
    "present": _sight,
    "page_shows": _sight,
    "find": lambda node, step: [replace(expect, sought=True) for expect in _sight(node, step)],
    "see_none": _absent,
    "hidden": _absent,
    "gone": _absent,
    "there": _there,
    "count": _count,
    "rows": _count,
    "see_table": _see_table,
    "order": _order,
    "ranked": _order,
    "at": _at,
    "reach": _at,
    "state": _state,
    "barred": lambda node, _: _one(Aspect.STATE, target_of(node["widget"]), "=", "disabled"),
    "holds": _holds,
    "empty": lambda node, _: _one(Aspect.VALUE, target_of(node["widget"]), "!=" if "any_text" in node else "=", ""),
    "compared": _compared,
    "changed": _changed,
    "chosen": _chosen,
    "about_page": _about_page,
    "unchanged": lambda _node, _step: _one(Aspect.UNCHANGED, None),
    "awake": lambda _node, _step: _one(Aspect.AWAKE, None),
    "asleep": lambda _node, _step: [Expect(Observation(Aspect.AWAKE), absent=True)],
}
