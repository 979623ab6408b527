"""Works out the meaning of each observation rule in phrases.lark, with visibility.py for what is shown."""

import re
from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind, Trait
from gherkin2ltl.language.ir.steps import EVERY, STATES, Expect, MatchMode, Observation, Target
from gherkin2ltl.language.lexicon.numbers import read_number
from gherkin2ltl.language.semantics import locators, quantities, visibility
from gherkin2ltl.language.semantics.actions import day_of
from gherkin2ltl.language.semantics.locators import CONTAINERS, target_of
from gherkin2ltl.language.syntax.nodes import Node


def _one(kind: AssertionKind, target: Target | None, operator: str = "~", value: str | None = None) -> list[Expect]:
    return [Expect(Observation(kind, target, operator, value))]


def _subjects(node: Node) -> list[Target]:
    """List the targets that a statement is about. "The checkboxes are…" speaks of every one."""
    nodes, targets = node.all("widget"), locators.targets_of(node)
    is_many = len(nodes) == 1 and locators.is_plural(nodes[0]) and targets[0].nth is None
    return [replace(targets[0], nth=EVERY)] if is_many else targets


def _at(node: Node, _step: Step) -> list[Expect]:
    return [
        Expect(
            Observation(AssertionKind.SCREEN, value=locators.screen_name(node["place"])), sought=node.name == "reach"
        )
    ]


def _find(node: Node, step: Step) -> list[Expect]:
    """Read "find". What one "should find" is an outcome, and what one "can find" may be searched for."""
    is_an_outcome = step.role == "then" and "should find" in node.sentence.plain
    return [replace(expect, sought=not is_an_outcome) for expect in visibility.sight(node, step)]


def _state(node: Node, _step: Step) -> list[Expect]:
    state, targets = locators.state_of(node["STATE"]), _subjects(node)
    if "neither" in node:
        state = STATES[state]
        targets = [replace(targets[0], nth=EVERY)] if len(targets) == 1 and not targets[0].nth else targets
    return [Expect(Observation(AssertionKind.STATE, target, "=", state)) for target in targets]


def _is_some_message(widget: Node) -> bool:
    is_bare = widget.names <= {"noun", "inside"} and locators.noun_of(widget) == "message"
    return is_bare and re.match("error|success|warning|validation|flash|confirmation", widget["noun"].plain) is not None


def _holds(node: Node, _step: Step) -> list[Expect]:
    widget, value, fit = node["widget"], node["value"], locators.fit_of(node)
    contains = "CONTAINS" in node or "fit" in node
    if _is_some_message(widget) and value.text.strip():  # its words are checked, and not how they are shown
        said = Target(
            value.text, inside=locators.container_of(widget), fit=fit or (None if contains else MatchMode.WHOLE)
        )
        return _one(AssertionKind.SHOWN, said)
    target = visibility.holder_of(widget) if "every" in widget and "CONTAINS" in node else _subjects(node)[0]
    verb = node["CONTAINS"].plain if "CONTAINS" in node else ""
    if target.sort and not verb and not fit and value.text.strip():
        return _one(AssertionKind.SHOWN, Target(value.text, inside=target, fit=MatchMode.WHOLE))
    if verb and (target.role in (*CONTAINERS, "alert") or (target.role == "select" and verb == "include")):
        if fit == MatchMode.WHOLE and target.role == "list":
            return [Expect(Observation(AssertionKind.ONLY, target, items=(value.text,)))]
        role = "option" if target.role == "select" else None
        return _one(
            AssertionKind.SHOWN, Target(value.text, role, inside=None if target.role == "alert" else target, fit=fit)
        )
    if verb.endswith(("error", "message")) and value.text.strip():
        return _one(AssertionKind.STATE, target, "=", "invalid") + _one(AssertionKind.SHOWN, Target(value.text))
    if "fit" in node:
        return [Expect(Observation(AssertionKind.VALUE, target, "~", value.text, fit=fit))]
    if value.plain == "9" and read_number(value.text) is not None:
        return _one(AssertionKind.NUMBER, target, "=", value.text)
    return _one(AssertionKind.VALUE, target, "~" if verb and value.text and not fit else "=", value.text)


def _empty(node: Node, _step: Step) -> list[Expect]:
    operator = "!=" if "any_text" in node else "="
    return [Expect(Observation(AssertionKind.VALUE, target, operator, "")) for target in _subjects(node)]


def _number(value: Node) -> str:
    if "${" in value.text:
        return value.text
    return value.text if value.is_quoted and read_number(value.text) is not None else str(quantities.amount_of(value))


def _compared(node: Node, _step: Step) -> list[Expect]:
    operators = [quantities.operator_of(node)] if "comparison" in node else [">=", "<="]
    target, values = _subjects(node)[0], node.all("value")
    if operators == ["="] and read_number(values[0].text) is None:
        return _one(AssertionKind.VALUE, target, "=", values[0].text)
    if values[0].is_quoted and read_number(values[0].text) is None and "${" not in values[0].text:
        raise StepError(
            f'"{values[0].text}" is not a number. For an order, write: "A" comes before "B"', code="not-a-number"
        )
    return [
        Expect(Observation(AssertionKind.NUMBER, target, op, _number(v)))
        for op, v in zip(operators, values, strict=True)
    ]


def _changed(node: Node, _step: Step) -> list[Expect]:
    target = _subjects(node)[0]
    if "value" not in node:
        change = _one(AssertionKind.CHANGE, target, "=" if "SAME" in node else ">" if "RISE" in node else "<", "0")
        return change + [
            each for new in node.all("new_value") for each in _one(AssertionKind.NUMBER, target, "=", _number(new))
        ]
    operator, amount = quantities.operator_of(node), _number(node["value"])
    if "FALL" in node:
        operator, amount = quantities.mirrored(operator), f"-{amount}"
    # To rise by at most 5 is still to rise.
    is_open = operator.startswith(">" if "FALL" in node else "<")
    direction = _one(AssertionKind.CHANGE, target, "<" if "FALL" in node else ">", "0") if is_open else []
    return direction + _one(AssertionKind.CHANGE, target, operator, amount)


def _chosen(node: Node, _step: Step) -> list[Expect]:
    target, value = target_of(node["widget"]), node.all("quoted_value", "value")[0]
    if target.role in CONTAINERS:
        return _one(AssertionKind.STATE, Target(value.text, inside=target), "=", "checked")
    return [Expect(Observation(AssertionKind.VALUE, target, "=", value.text), is_a_choice="quoted_value" in node)]


def _one_of(node: Node, _step: Step) -> list[Expect]:
    items = tuple(item.text for item in node.all("quoted_value"))
    return [Expect(Observation(AssertionKind.EITHER, _subjects(node)[0], "=", items=items))]


def _dated(node: Node, _step: Step) -> list[Expect]:
    target = _subjects(node)[0]
    return _one(AssertionKind.DATE, target, "~" if target.role in CONTAINERS else "=", day_of(node["day"]))


def _attribute(node: Node, _step: Step) -> list[Expect]:
    name = "class" if "CSS_CLASS" in node else node["attribute_name"].text.lower()
    value = node["value"].text if "value" in node else ""
    is_part = not value or not node.names.isdisjoint(("CONTAINS", "fit", "partial", "CSS_CLASS"))
    operator = "=" if "value" in node and not (is_part and value) else "~"
    return [
        Expect(
            Observation(AssertionKind.ATTRIBUTE, _subjects(node)[0], operator, value, (name,), locators.fit_of(node))
        )
    ]


def _about_page(node: Node, _step: Step) -> list[Expect]:
    address, kind = node["address"], AssertionKind(node.all("URL", "TITLE", "ACTIVITY", "SCREEN")[0].name.lower())
    if "SCREEN" in node and node["SCREEN"].plain == "activity":
        kind = AssertionKind.ACTIVITY
    if kind == AssertionKind.SCREEN and "CONTAINS" in node:
        return _one(AssertionKind.SHOWN, Target(address.text))
    exact = kind in (AssertionKind.URL, AssertionKind.TITLE) and "CONTAINS" not in node and "fit" not in node
    return [Expect(Observation(kind, None, "=" if exact else "~", address.text, fit=locators.fit_of(node)))]


def _plain(node: Node, _step: Step) -> list[Expect]:
    kind, value = AssertionKind(node.name), node.get("value", "quoted_value")
    targets: list[Target | None] = [*_subjects(node)] or [None]
    if value and kind.has(Trait.NUMERIC):
        return [Expect(Observation(kind, target, quantities.operator_of(node), _number(value))) for target in targets]
    operator = "=" if value and "CONTAINS" not in node else "~"
    no_value = "" if kind.has(Trait.NEEDS_TARGET) else None  # as its atom is read back
    return [Expect(Observation(kind, target, operator, value.text if value else no_value)) for target in targets]


OBSERVATIONS: dict[str, Callable[[Node, Step], list[Expect]]] = {
    # A rule that is named after its kind, with at most widgets, a comparison and a value, needs no entry of its own.
    **{kind.value: _plain for kind in AssertionKind if kind != AssertionKind.ONLY},  # that rule is the word "only"
    "see": visibility.sight,
    "shown": visibility.sight,
    "present": visibility.sight,
    "find": _find,
    "see_none": visibility.absence,
    "hidden": visibility.absence,
    "gone": visibility.absence,
    "there": visibility.there,
    "page_shows": visibility.there,
    "screen_shows": visibility.there,
    "has_part": visibility.has_part,
    "none_shows": visibility.none_shows,
    "count": visibility.count,
    "rows": visibility.count,
    "see_table": visibility.table,
    "order": visibility.order,
    "ranked": visibility.order,
    "rank": visibility.rank,
    "at": _at,
    "reach": _at,
    "state": _state,
    "barred": lambda node, _: _one(AssertionKind.STATE, _subjects(node)[0], "=", "disabled"),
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
        AssertionKind.URL if "URL" in node else AssertionKind.TITLE, None, "~", node["quoted_value"].text
    ),
    "asleep": lambda _node, _step: [Expect(Observation(AssertionKind.AWAKE), absent=True)],
    "stays_up": lambda _node, _step: _one(AssertionKind.RUNNING, None),
}
