"""The meaning of each observation rule in phrases.lark. Those about what is on the screen are in sights.py."""

import re
from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language import amounts, sights, widgets
from gherkin2ltl.language.actions import day_of, destination_of
from gherkin2ltl.language.documents import Step, StepError
from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.meaning import EVERY, STATES, Aspect, Expect, Fit, Observation, Target
from gherkin2ltl.language.numbers import read_number
from gherkin2ltl.language.widgets import CONTAINERS, target_of
from gherkin2ltl.language.word_classes import WordClass, class_of, is_kind


def _one(aspect: Aspect, target: Target | None, operator: str = "~", value: str | None = None) -> list[Expect]:
    return [Expect(Observation(aspect, target, operator, value))]


def _subjects(node: Node) -> list[Target]:
    """ "The checkboxes are…" speaks of every one."""
    nodes, targets = node.all("widget"), widgets.targets_of(node)
    for widget in nodes:
        widgets.require_on_screen(widget)
        _require_one_subject(widget, node)
        if "noun" not in widget and (sort := widget.get("sort")):
            raise Guess(sort)  # 'the user "Bob" is enabled' may be about data, and the "Milk" price is not "Milk"
    is_many = len(nodes) == 1 and widgets.is_plural(nodes[0]) and targets[0].nth is None
    return [replace(targets[0], nth=EVERY)] if is_many else targets


def _require_one_subject(widget: Node, node: Node) -> None:
    is_one_of_many = widget.tokens[0].shape == "a" and widgets.noun_of(widget) not in ("dialog", "alert")
    if is_one_of_many and widget.names.isdisjoint(("quoted", "words", "selector")):
        raise Guess(widget, "Say which, or how many, as in: at least 1 checkbox is checked")
    is_placed = "inside" in widget or "beside" in widget or "throughout" in node.sentence
    if "cell" in widget and "row" not in widget["cell"] and not is_placed:
        raise Guess(widget["cell"].tokens[-1], 'Say in which row, as in: the "…" column in every row')
    sort = None if "every" in widget else widgets.sort_of(widget)
    if (
        sort and not widget["words"].text.endswith(sort) and not is_kind(widget["words"].text, "places")
    ):  # "the products"
        raise Guess(widget["words"], 'For each, write "every row". For one of them, write: I see "…"')


def _at(node: Node, _step: Step) -> list[Expect]:
    return [Expect(Observation(Aspect.SCREEN, value=destination_of(node)), sought=node.name == "reach")]


def _find(node: Node, step: Step) -> list[Expect]:
    """What one "should find" is an outcome. What one "can find" may be searched for."""
    is_an_outcome = step.role == "then" and "should find" in node.sentence.plain
    return [replace(expect, sought=not is_an_outcome) for expect in sights.sight(node, step)]


def _state(node: Node, _step: Step) -> list[Expect]:
    for widget in node.all("widget"):
        if widgets.is_unquoted(widget) and not widget.text[0].isupper():
            raise Guess(widget["words"], name=widget["words"])  # "the terms of use are enabled"
    state, targets = widgets.state_of(node["STATE"]), _subjects(node)
    if "neither" in node:
        state = STATES[state]
        targets = [replace(targets[0], nth=EVERY)] if len(targets) == 1 and not targets[0].nth else targets
    elif "EITHER" in node:
        raise Guess(node["EITHER"])
    return [Expect(Observation(Aspect.STATE, target, "=", state)) for target in targets]


def _has_a_value(widget: Node, is_literal: bool) -> bool:
    """Of a name with no quotes. 'The price of "Tea"' is on the screen, and 'the length of "Name"' is not."""
    head = widget["words"].tokens[-1].text
    if " of " in widget.plain:
        return is_literal and "beside" in widget and (head == "status" or is_kind(head, "figures"))
    return is_literal or head in widgets.STATUSES


def _is_some_message(widget: Node) -> bool:
    is_bare = widget.names <= {"noun", "inside"} and widgets.noun_of(widget) == "message"
    return is_bare and re.match("error|success|warning|validation|flash|confirmation", widget["noun"].plain) is not None


def _holds(node: Node, _step: Step) -> list[Expect]:
    widget, value, fit = node["widget"], node["value"], widgets.fit_of(node)
    contains = "CONTAINS" in node or "fit" in node
    is_literal = value.plain in ("Q", "9") or not value.text[0].isalpha()
    if not is_literal and value.plain != "N" and (not contains or class_of(value.text) != WordClass.UNKNOWN):
        raise Guess(value, name=value)  # "the job is updated"
    if widgets.is_unquoted(widget) and not _has_a_value(widget, is_literal):
        raise Guess(widget["words"], name=widget["words"])
    if _is_some_message(widget) and value.text.strip():  # its words are checked, and not how they are shown
        said = Target(value.text, inside=widgets.container_of(widget), fit=fit or (None if contains else Fit.WHOLE))
        return _one(Aspect.SHOWN, said)
    target = sights.holder_of(widget) if "every" in widget and "CONTAINS" in node else _subjects(node)[0]
    verb = node["CONTAINS"].plain if "CONTAINS" in node else ""
    if target.sort and not verb and not fit and value.text.strip():
        return _one(Aspect.SHOWN, Target(value.text, inside=target, fit=Fit.WHOLE))
    if target.role == "row" and node.sentence.deep("no") and not verb and not fit:
        raise Guess(widget, 'A row with more in it is never just that. Write "does not contain".')
    if target.role == "select" and verb == "contain":
        raise Guess(node["CONTAINS"], 'Write "includes" for one of its options, or "is" for the one that is selected.')
    if verb and (target.role in (*CONTAINERS, "alert") or (target.role == "select" and verb == "include")):
        if not value.text.strip():
            raise Guess(value)
        if fit == Fit.WHOLE and target.role == "list":
            return [Expect(Observation(Aspect.ONLY, target, items=(value.text,)))]
        role = "option" if target.role == "select" else None
        return _one(Aspect.SHOWN, Target(value.text, role, inside=None if target.role == "alert" else target, fit=fit))
    if verb.endswith("message") and target.role != "field":
        raise Guess(node["CONTAINS"].tokens[-1], 'Write "has the error" for a field, or "contains" for a text.')
    if verb.endswith(("error", "message")) and value.text.strip():
        return _one(Aspect.STATE, target, "=", "invalid") + _one(Aspect.SHOWN, Target(value.text))
    if "fit" in node:
        if target.role in CONTAINERS - {"row"}:
            raise Guess(node["fit"], 'For a list, write: "…" is first in the list')
        return [Expect(Observation(Aspect.VALUE, target, "~", value.text, fit=fit))]
    if value.plain == "9" and read_number(value.text) is not None:
        return _one(Aspect.NUMBER, target, "=", value.text)
    return _one(Aspect.VALUE, target, "~" if verb and value.text and not fit else "=", value.text)


def _empty(node: Node, _step: Step) -> list[Expect]:
    if whole := next((each for each in node.all("widget") if each.plain in ("the page", "the screen")), None):
        raise Guess(whole)
    operator = "!=" if "any_text" in node else "="
    return [Expect(Observation(Aspect.VALUE, target, operator, "")) for target in _subjects(node)]


def _number(value: Node) -> str:
    if "${" in value.text:
        return value.text
    return value.text if value.is_quoted and read_number(value.text) is not None else str(amounts.amount_of(value))


def _compared(node: Node, _step: Step) -> list[Expect]:
    operators = [amounts.operator_of(node)] if "comparison" in node else [">=", "<="]
    target, values = _subjects(node)[0], node.all("value")
    if operators == ["="] and read_number(values[0].text) is None:
        return _one(Aspect.VALUE, target, "=", values[0].text)
    if values[0].is_quoted and read_number(values[0].text) is None and "${" not in values[0].text:
        raise StepError(f'"{values[0].text}" is not a number. For an order, write: "A" comes before "B"')
    return [Expect(Observation(Aspect.NUMBER, target, op, _number(v))) for op, v in zip(operators, values, strict=True)]


def _changed(node: Node, _step: Step) -> list[Expect]:
    target = _subjects(node)[0]
    if target.role == "list" and "SAME" not in node:
        raise Guess(node.get("RISE", "FALL"), 'A list is no number. Write: I see 2 more rows in the "…" list')
    if "value" not in node:
        change = _one(Aspect.CHANGE, target, "=" if "SAME" in node else ">" if "RISE" in node else "<", "0")
        return change + [
            each for new in node.all("new_value") for each in _one(Aspect.NUMBER, target, "=", _number(new))
        ]
    if "SAME" in node or "%" in node["value"].text or node["value"].text.startswith(("-", "−")):
        raise Guess(node["value"])
    operator, amount = amounts.operator_of(node), _number(node["value"])
    if "FALL" in node:
        operator, amount = amounts.mirrored(operator), f"-{amount}"
    # To rise by at most 5 is still to rise.
    is_open = operator.startswith(">" if "FALL" in node else "<")
    direction = _one(Aspect.CHANGE, target, "<" if "FALL" in node else ">", "0") if is_open else []
    return direction + _one(Aspect.CHANGE, target, operator, amount)


def _chosen(node: Node, _step: Step) -> list[Expect]:
    target, value = target_of(node["widget"]), node.all("quoted_value", "value")[0]
    if target.role in CONTAINERS:
        if not value.text.strip():
            raise Guess(value)
        return _one(Aspect.STATE, Target(value.text, inside=target), "=", "checked")
    return [Expect(Observation(Aspect.VALUE, target, "=", value.text), is_a_choice="quoted_value" in node)]


def _one_of(node: Node, _step: Step) -> list[Expect]:
    items = tuple(item.text for item in node.all("quoted_value"))
    return [Expect(Observation(Aspect.EITHER, _subjects(node)[0], "=", items=items))]


def _dated(node: Node, _step: Step) -> list[Expect]:
    target = _subjects(node)[0]
    return _one(Aspect.DATE, target, "~" if target.role in CONTAINERS else "=", day_of(node["day"]))


def _attribute(node: Node, _step: Step) -> list[Expect]:
    name = "class" if "CSS_CLASS" in node else node["attribute_name"].text.lower()
    value = node["value"].text if "value" in node else ""
    is_part = not value or not node.names.isdisjoint(("CONTAINS", "fit", "partial", "CSS_CLASS"))
    operator = "=" if "value" in node and not (is_part and value) else "~"
    return [Expect(Observation(Aspect.ATTRIBUTE, _subjects(node)[0], operator, value, (name,), widgets.fit_of(node)))]


def _about_page(node: Node, _step: Step) -> list[Expect]:
    address, aspect = node["address"], Aspect(node.all("URL", "TITLE", "ACTIVITY", "SCREEN")[0].name.lower())
    if "SCREEN" in node and node["SCREEN"].plain == "activity":
        aspect = Aspect.ACTIVITY
    is_a_name = address.is_quoted or (address.plain == "N" and class_of(address.text) != WordClass.MODIFIER)
    if (not is_a_name and not widgets.is_address(address.text)) or (
        not address.text.strip() and aspect != Aspect.TITLE
    ):
        raise Guess(address, name=address)
    if "fit" in node and aspect not in (Aspect.URL, Aspect.TITLE):
        raise Guess(node["fit"])
    if aspect == Aspect.SCREEN and "CONTAINS" in node:
        return _one(Aspect.SHOWN, Target(address.text))
    exact = aspect in (Aspect.URL, Aspect.TITLE) and "CONTAINS" not in node and "fit" not in node
    return [Expect(Observation(aspect, None, "=" if exact else "~", address.text, fit=widgets.fit_of(node)))]


OBSERVATIONS: dict[str, Callable[[Node, Step], list[Expect]]] = {
    "see": sights.sight,
    "shown": sights.sight,
    "present": sights.sight,
    "find": _find,
    "see_none": sights.absence,
    "hidden": sights.absence,
    "gone": sights.absence,
    "there": sights.there,
    "page_shows": sights.there,
    "screen_shows": sights.there,
    "has_part": sights.has_part,
    "none_shows": sights.none_shows,
    "count": sights.count,
    "rows": sights.count,
    "see_table": sights.table,
    "order": sights.order,
    "ranked": sights.order,
    "rank": sights.rank,
    "at": _at,
    "reach": _at,
    "state": _state,
    "barred": lambda node, _: _one(Aspect.STATE, _subjects(node)[0], "=", "disabled"),
    "holds": _holds,
    "empty": _empty,
    "compared": _compared,
    "changed": _changed,
    "chosen": _chosen,
    "one_of": _one_of,
    "dated": _dated,
    "attribute": _attribute,
    "about_page": _about_page,
    "in_page": lambda node, _: _one(
        Aspect.URL if "URL" in node else Aspect.TITLE, None, "~", node["quoted_value"].text
    ),
    "unchanged": lambda _node, _step: _one(Aspect.UNCHANGED, None),
    "awake": lambda _node, _step: _one(Aspect.AWAKE, None),
    "asleep": lambda _node, _step: [Expect(Observation(Aspect.AWAKE), absent=True)],
    "stays_up": lambda _node, _step: _one(Aspect.RUNNING, None),
}
