"""Works out the meaning of the rules in phrases.lark that say what is on the screen, and how many."""

import re
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import EVERY, Expect, Observation, Target
from gherkin2ltl.language.lexicon.pos import singular
from gherkin2ltl.language.semantics import locators, quantities
from gherkin2ltl.language.semantics.actions import day_of, field_rows
from gherkin2ltl.language.semantics.locators import CONTAINERS, noun_of, target_of
from gherkin2ltl.language.semantics.modifiers import negated
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl.language.syntax.nodes import Node

_HOLDS_ONE_VALUE = ("field", "select", "label", "button", "heading")


def _is_many(widget: Node) -> bool:
    last = widget["words"].text.split()[-1] if locators.is_unquoted(widget) else ""
    return locators.is_plural(widget) or singular(last) != last


def _things(widget: Node) -> Target:
    """Make the target for what is counted. "3 products" are rows of that sort."""
    target = _by_id(widget, target_of(widget))
    return Target(role="row", inside=target.inside, sort=sort) if (sort := locators.sort_of(widget)) else target


def _by_id(widget: Node, target: Target) -> Target:
    """Turn an id into a selector, since a name with no role is looked for among the screen's words."""
    name = widget.get("quoted")
    if name is None or name.shape_before != "id" or target.role or target.selector:
        return target
    is_plain = re.fullmatch(r"[A-Za-z_][\w-]*", name.text)
    return replace(target, name=f"#{name.text}" if is_plain else f"[id={quote(name.text)}]", selector=True)


def _seen(widget: Node, target: Target, is_absent: bool) -> Observation:
    is_some = is_absent and "quoted" not in widget and locators.sort_of(widget) and _is_many(widget)
    if is_some and not widget.plain.startswith(("the ", "my ")):  # "no products"
        return Observation(AssertionKind.SHOWN, replace(_things(widget), inside=target.inside))
    target, inside = _by_id(widget, target), widget.get("inside")
    is_a_value = inside and noun_of(inside["widget"]) in _HOLDS_ONE_VALUE and not inside.plain.startswith("under ")
    if is_a_value and "noun" not in widget and target == Target(target.name, inside=target.inside):
        return Observation(AssertionKind.VALUE, target.inside, "~", target.name)
    is_part_of_a_text = target.partial and not target.role
    return Observation(AssertionKind.SHOWN, replace(target, partial=False) if is_part_of_a_text else target)


def sight(node: Node, step: Step, container: Target | None = None, is_absent: bool = False) -> list[Expect]:
    """Read what is seen. `node` has a sight, and perhaps a place for it and a "but not"."""
    seen, container = node["sight"], container or locators.container_of(node)
    if node.name == "shown" and "widget" in node:  # "is added to the list"
        container = target_of(node["widget"])
    is_absent = is_absent or "no" in node or "no" in node.sentence
    if screen := seen.get("screen"):
        if container:
            raise refusal("has-no-place", screen)
        return [Expect(Observation(AssertionKind.SCREEN, value=locators.screen_name(screen)))]
    if day := seen.get("day"):
        return [
            Expect(Observation(AssertionKind.DATE, _place(locators.container_of(seen), container), value=day_of(day)))
        ]
    if "none" in seen:
        return _except(seen, step, container)
    nodes, targets = seen.all("widget"), [locators.within(each, container) for each in locators.targets_of(seen)]
    observations = [_seen(widget, target, is_absent) for widget, target in zip(nodes, targets, strict=True)]
    if "either" in seen and not is_absent:
        observations = [_either(seen, observations)]
    if len(targets) == 1 and ("both" in seen or nodes[0].plain.startswith("both ")):
        observations = [Observation(AssertionKind.COUNT, replace(targets[0], nth=None), "=", "2")]
    expectations = list(map(Expect, observations))
    if none := node.get("none"):  # '"A" but not "B" in the list'
        absent = absence(none, step, container)
        place = next((e.observation.target.inside for e in absent if e.observation.target), None)
        if place and not any(target.inside for target in targets):
            expectations = [
                Expect(_seen(w, locators.within(t, place), False)) for w, t in zip(nodes, targets, strict=True)
            ]
        elif not place and targets[-1].inside:
            absent = absence(none, step, targets[-1].inside)
        expectations += absent
    return expectations


def _place(inner: Target | None, outer: Target | None) -> Target | None:
    return locators.within(inner, outer) if inner else outer


def _either(seen: Node, observations: list[Observation]) -> Observation:
    targets = [each.target for each in observations if each.kind == AssertionKind.SHOWN and each.target]
    is_text = all(target == Target(target.name, inside=targets[0].inside) for target in targets)
    if not is_text or not 1 < len(targets) == len(observations):
        raise refusal("either-texts", seen["either"])
    return Observation(AssertionKind.EITHER, targets[0].inside, items=tuple(target.name or "" for target in targets))


def _except(seen: Node, step: Step, container: Target | None) -> list[Expect]:
    """Read 'the list without "Milk"', which has none, and 'all products except "Milk"', which are at least one."""
    widget = seen.get("widget")
    if widget is None:
        return absence(seen["none"], step, container)
    if noun_of(widget) in CONTAINERS and not locators.is_plural(widget) and "every" not in widget:
        whole = locators.within(target_of(widget), container)
        return [Expect(Observation(AssertionKind.SHOWN, whole)), *absence(seen["none"], step, whole)]
    some = Target(role="row", inside=locators.container_of(widget), sort=locators.sort_of(widget))
    absent = absence(seen["none"], step, _place(some.inside, container))
    place = next((e.observation.target.inside for e in absent if e.observation.target), None)
    return [Expect(Observation(AssertionKind.COUNT, replace(some, inside=place), ">=", "1")), *absent]


def absence(node: Node, step: Step, container: Target | None = None) -> list[Expect]:
    if origin := node.get("widget"):  # "disappears from the list"
        container = target_of(origin)
    expectations = [negated(expect, node["sight"]) for expect in sight(node, step, container, is_absent=True)]
    return [replace(expect, fades=True) for expect in expectations] if node.name == "gone" else expectations


def there(node: Node, step: Step, container: Target | None = None) -> list[Expect]:
    return absence(node["none"], step, container) if "none" in node else sight(node, step, container)


def holder_of(widget: Node) -> Target:
    """Make the target for the subject of "… shows". In "every product shows…", the products are the rows."""
    target = target_of(widget)
    if "every" in widget and locators.sort_of(widget):
        return replace(target, name=None, role="row")
    if locators.is_unquoted(widget) and widget["words"].text.islower():
        return target if widget.plain.startswith(("the ", "my ")) else _things(widget)
    if target.nth is None and target.role in CONTAINERS and locators.is_plural(widget):
        return replace(target, nth=EVERY)
    return target


def has_part(node: Node, step: Step) -> list[Expect]:
    return there(node, step, holder_of(node["widget"]))


def none_shows(node: Node, step: Step) -> list[Expect]:
    rows = replace(_things(node["widget"]), sort=None)
    return [negated(expect, node) for expect in sight(node, step, rows, is_absent=True)]


def count(node: Node, _step: Step) -> list[Expect]:
    *owner, counted = node.all("widget")
    target = locators.within(_things(counted), holder_of(owner[0]) if owner else None)
    target = locators.within(target, locators.container_of(node))
    if state := node.get("STATE"):
        target = replace(target, state=locators.state_of(state))
    if "another" in node:
        more, two = (
            Observation(AssertionKind.COUNT_CHANGE, target, ">=", "1"),
            Observation(AssertionKind.COUNT, target, ">=", "2"),
        )
        return [Expect(more), Expect(two)]
    operator, number = quantities.operator_of(node), quantities.times_of(node)
    if "more" not in node:
        return [Expect(Observation(AssertionKind.COUNT, target, operator, str(number)))]
    if "FEWER_OF" in node["more"]:
        operator, number = quantities.mirrored(operator), -number
    return [Expect(Observation(AssertionKind.COUNT_CHANGE, target, operator, str(number)))]


def table(node: Node, step: Step) -> list[Expect]:
    container = locators.container_of(node)
    if step.doc_string is not None and step.doc_string.strip():
        return [Expect(Observation(AssertionKind.SHOWN, Target(step.doc_string, inside=container)))]
    rows = [[cell for cell in row if cell] for row in step.table if any(row)]
    if not rows:
        raise StepError(
            "this step needs a table or a doc string under it, with what is to be seen", code="needs-a-table"
        )
    if "in_order" in node:
        return [Expect(Observation(AssertionKind.ORDER, container, items=tuple(" ".join(row) for row in rows)))]
    if [cell.lower() for cell in rows[0]] == ["field", "value"]:
        pairs = field_rows(step)
        return [
            Expect(Observation(AssertionKind.VALUE, Target(name, inside=container), "=", value))
            for name, value in pairs
        ]
    seen = []
    for first, *rest in rows:
        row = Target(first, "row", inside=container)
        seen += [Target(cell, inside=row) for cell in rest] or [Target(first, inside=container)]
    return [Expect(Observation(AssertionKind.SHOWN, target)) for target in seen]


def order(node: Node, _step: Step) -> list[Expect]:
    items = tuple(item.text for item in node.all("quoted_value"))
    return [
        Expect(
            Observation(AssertionKind.ORDER, locators.container_of(node), items=items[:: -1 if "AFTER" in node else 1])
        )
    ]


def rank(node: Node, _step: Step) -> list[Expect]:
    widget, *places = node.all("widget")
    nth = quantities.ordinal_of(node["ordinal"]) if "ordinal" in node else 1 if node["edge"].plain == "top" else -1
    place = target_of(places[0]) if places else locators.container_of(node)
    target = locators.within(target_of(widget), place)
    return [Expect(Observation(AssertionKind.RANK, target, "=", "last" if nth < 0 else str(nth)))]
