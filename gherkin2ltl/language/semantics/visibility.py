"""The meaning of the rules in phrases.lark that say what is on the screen, and how many."""

import re
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.steps import EVERY, AssertionKind, Expect, MatchMode, Observation, Target
from gherkin2ltl.language.lexicon.pos import WordClass, class_of, is_kind, is_listed, is_thing, singular
from gherkin2ltl.language.semantics import locators, quantities
from gherkin2ltl.language.semantics.actions import day_of, field_rows
from gherkin2ltl.language.semantics.descriptions import says_something
from gherkin2ltl.language.semantics.locators import CONTAINERS, noun_of, target_of
from gherkin2ltl.language.semantics.modifiers import negated
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

_NARROWER_THAN_A_ROLE = re.compile(
    "slider|spin button|switch|toggle.*|text ?area|.*editor|box|picker|tree|confirmation dialog"
)
_HOLDS_ONE_VALUE = ("field", "select", "label", "button", "heading")


def _is_many(widget: Node) -> bool:
    last = widget["words"].text.split()[-1] if locators.is_unquoted(widget) else ""
    return locators.is_plural(widget) or singular(last) != last


def _things(widget: Node) -> Target:
    """What is counted. "3 products" are rows of that sort."""
    target = _not_as_words(widget, target_of(widget))
    _require_that_it_shows(widget, target)
    if sort := locators.sort_of(widget):
        if target.state or target.nth:
            raise UnsupportedWording(widget)
        if beside := widget.get("beside"):  # 'no results for "xyz"'
            raise UnsupportedWording(
                beside, 'That says what they are about. Leave it out, or write: … in the row with "…"'
            )
        return Target(role="row", inside=target.inside, sort=sort)
    if locators.is_unquoted(widget):
        raise UnsupportedWording(widget["words"], name=widget["words"])
    return target


def _not_as_words(widget: Node, target: Target) -> Target:
    """A name with no role is looked for among the screen's words, where no id or tag is."""
    name = widget.get("quoted")
    if name is None or name.previous_token is None or target.role or target.selector:
        return target
    if name.previous_token.shape == "a" and locators.is_a_tag(name.text) and widget.names.isdisjoint(("noun", "sort")):
        raise UnsupportedWording(
            name, 'For a tag, write: an element with the selector "…". For words, leave out the article.'
        )
    if name.previous_token.shape != "id":
        return target
    if re.match(r"[^Q]*(test|accessibility) id Q", widget.plain):
        raise UnsupportedWording(
            name.previous_token, "Say what kind of widget it is, such as a button, or give a selector."
        )
    is_plain = re.fullmatch(r"[A-Za-z_][\w-]*", name.text)
    return replace(target, name=f"#{name.text}" if is_plain else f"[id={quote(name.text)}]", selector=True)


def _require_that_it_shows(widget: Node, target: Target) -> None:
    """An action fails on the wrong widget. A look passes on it, so the words must not say more than is checked."""
    if "noun" not in widget or target.selector:
        return
    noun, link = widget["noun"], widget["named"].plain if "named" in widget else ""
    if noun.plain.startswith("column "):
        raise UnsupportedWording(noun, 'Those words anywhere would do. Write: I see the "…" column')
    if noun.plain in ("icon", "chip", "filter", "arrow", "picklist", "selector", "tile"):
        raise UnsupportedWording(noun, 'Words would do for that too. Write "image" or "button", or give a selector.')
    if target.name is None and _NARROWER_THAN_A_ROLE.fullmatch(noun.plain):
        raise UnsupportedWording(noun, f'Any {noun_of(widget)} would do. Give its name, as in: the "…" {noun.text}')
    if re.search("tooltip|placeholder|hint", link):
        raise UnsupportedWording(
            widget["named"].tokens[-1], 'Any label would do. Write: the attribute "…" of "…" is "…"'
        )
    is_inside_it = link in ("with", "have", "that have") or (target.role != "button" and link.endswith("value"))
    if target.role in ("field", "select", "checkbox") and (
        is_inside_it
        or link.endswith(" text")
        or target.partial
        or target.fit
        or re.search("(say|read) Q", widget.plain)
    ):
        raise UnsupportedWording(
            noun, 'For its label, write: the "…" field. For its value, write: the "…" field contains "…"'
        )
    if target.role in ("group", "tab") and is_inside_it:
        raise UnsupportedWording(widget["named"], f'For what is in it, write: I see "…" in the {noun.text}')


def _is_a_likely_label(word: str, noun: str | None) -> bool:
    is_any_noun_likely = noun == "field" and class_of(word) == WordClass.NOUN
    return is_any_noun_likely or is_thing(word) or is_kind(word, "commands", "fields", "places")


def _seen(widget: Node, target: Target, is_absent: bool) -> Observation:
    noun, words, inside = noun_of(widget), widget.get("words"), widget.get("inside")
    if target.sort and is_absent:  # none is found either if it is unclear which list is meant
        raise UnsupportedWording(widget["ordinal"], "Say how many there are, as in: I see at most 2 products")
    if words and "quoted" not in widget and not target.sort:
        if is_absent and _is_many(widget) and locators.sort_of(widget) and not widget.plain.startswith(("the ", "my ")):
            return Observation(AssertionKind.SHOWN, replace(_things(widget), inside=target.inside))
        capital = not any(token.text[0].islower() for token in (words.tokens if noun is None else words.tokens[:1]))
        # "I see the current time" and "an error message" describe; "I see Welcome" quotes.
        if (noun is None and (not capital or widget.plain.startswith(("the ", "a ")))) or (
            noun in ("message", "alert", "label") and not capital
        ):
            raise UnsupportedWording(words, name=words)
        # A name that is on no screen makes an absence true, so there it must not be a description.
        if is_absent and not capital and (noun == "row" or _is_many(widget)):
            raise UnsupportedWording(words, name=words)
        odd = [each for each in words.tokens if not (_is_a_likely_label(each.text, noun) or "idiom" in words)]
        if is_absent and not capital and odd:
            raise UnsupportedWording(odd[0], name=words)
    target = _not_as_words(widget, target)
    _require_that_it_shows(widget, target)
    if (
        inside
        and noun is None
        and target == Target(target.name, inside=target.inside)
        and noun_of(inside["widget"]) in _HOLDS_ONE_VALUE
        and not inside.plain.startswith("under ")
    ):
        if noun_of(inside["widget"]) == "select":
            raise UnsupportedWording(
                inside, 'Write "the dropdown includes" for an option, or "is selected in" for the chosen one.'
            )
        if noun_of(inside["widget"]) == "field" and inside.plain.startswith("on "):
            raise UnsupportedWording(inside, 'Write "in" for its value, or "the field has the error" for a message.')
        return Observation(AssertionKind.VALUE, target.inside, "~", target.name)
    return Observation(
        AssertionKind.SHOWN, replace(target, partial=False) if target.partial and not target.role else target
    )


def sight(node: Node, step: Step, container: Target | None = None, is_absent: bool = False) -> list[Expect]:
    """`node` has a sight, and perhaps a place for it and a "but not"."""
    seen, container = node["sight"], container or locators.container_of(node)
    if node.name == "shown" and "widget" in node:  # "is added to the list"
        container = locators.place_of(node["widget"])
    is_absent = is_absent or "no" in node or "no" in node.sentence
    if "exist" in node.plain.split() and (data := [w for w in seen.all("widget") if "sort" in w or "words" in w]):
        raise UnsupportedWording(data[0])  # 'a published guide "Beards" exists' is about data, not the screen
    if screen := seen.get("screen"):
        if container:
            raise UnsupportedWording(screen)
        return [Expect(Observation(AssertionKind.SCREEN, value=locators.screen_name(screen)))]
    if day := seen.get("day"):
        return [
            Expect(Observation(AssertionKind.DATE, _place(locators.container_of(seen), container), value=day_of(day)))
        ]
    if "none" in seen:
        return _except(seen, step, container)
    nodes, targets = seen.all("widget"), [locators.within(each, container) for each in locators.targets_of(seen)]
    if len(targets) > 1 and targets[0].fit == MatchMode.WHOLE and targets[1].fit is None:
        raise UnsupportedWording(nodes[0])  # "exactly A and B" may be "only"
    is_some = len(nodes) == 1 and locators.is_plural(nodes[0]) and nodes[0].names.isdisjoint(("any", "every"))
    if is_some and not is_absent and "both" not in seen:
        raise UnsupportedWording(nodes[0]["noun"], 'Say how many, as in: I see at least 2 "…" buttons')
    observations = [_seen(widget, target, is_absent) for widget, target in zip(nodes, targets, strict=True)]
    if ("EITHER" in seen or "either" in seen) and not is_absent:
        observations = [_either(seen, observations)]
    if len(targets) == 1 and ("both" in seen or nodes[0].plain.startswith("both ")):
        if is_absent:
            raise UnsupportedWording(seen, 'To say that there is none, leave out "both".')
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
    if "either" not in seen:
        raise UnsupportedWording(seen["EITHER"], 'If one of them is enough, write: I see either "…" or "…"')
    targets = [each.target for each in observations if each.aspect == AssertionKind.SHOWN and each.target]
    is_text = all(target == Target(target.name, inside=targets[0].inside) for target in targets)
    if not is_text or not 1 < len(targets) == len(observations):
        raise UnsupportedWording(seen["either"], 'It takes quoted texts in one place: I see either "…" or "…"')
    return Observation(AssertionKind.EITHER, targets[0].inside, items=tuple(target.name or "" for target in targets))


def _except(seen: Node, step: Step, container: Target | None) -> list[Expect]:
    """'The list without "Milk"' has no "Milk" in it. 'All products except "Milk"' are at least one."""
    widget = seen.get("widget")
    if widget is None and seen["whatever"].plain in ("everything", "all"):
        raise UnsupportedWording(seen, 'The runner cannot know what else there should be. Write: I see "…" but not "…"')
    if widget is None:
        return absence(seen["none"], step, container)
    if noun_of(widget) in CONTAINERS and not locators.is_plural(widget) and "every" not in widget:
        whole = locators.within(target_of(widget), container)
        if whole.role == "row" and not (whole.name or whole.nth):
            raise UnsupportedWording(seen["none"])  # one such row, among others
        return [Expect(Observation(AssertionKind.SHOWN, whole)), *absence(seen["none"], step, whole)]
    if not (_is_many(widget) or "every" in widget) or not (locators.sort_of(widget) or noun_of(widget) == "row"):
        raise UnsupportedWording(seen["none"].previous_token)
    sort = locators.sort_of(widget)
    some = Target(role="row", inside=locators.container_of(widget), sort=sort)
    if (not sort and target_of(widget).name) or "adjective" in widget or "ordinal" in widget:
        raise UnsupportedWording(widget)
    absent = absence(seen["none"], step, _place(some.inside, container))
    place = next((e.observation.target.inside for e in absent if e.observation.target), None)
    return [Expect(Observation(AssertionKind.COUNT, replace(some, inside=place), ">=", "1")), *absent]


def absence(node: Node, step: Step, container: Target | None = None) -> list[Expect]:
    if origin := node.get("widget"):  # "disappears from the list"
        container = locators.place_of(origin)
    seen = node["sight"]
    if node.name == "see_none" and (no := seen.previous_token) and no.text == "No" and "Q" not in seen.plain:
        raise UnsupportedWording(no)  # "No Results" is on the screen, so the step is read a second time
    if "none" in seen or ("both" in seen and node.name not in ("gone", "hidden")):
        raise UnsupportedWording(seen)
    expectations = [negated(expect, seen) for expect in sight(node, step, container, is_absent=True)]
    return [replace(expect, fades=True) for expect in expectations] if node.name == "gone" else expectations


def there(node: Node, step: Step, container: Target | None = None) -> list[Expect]:
    return absence(node["none"], step, container) if "none" in node else sight(node, step, container)


def holder_of(widget: Node) -> Target:
    """The subject of "… shows". In "every product shows…", the products are the rows."""
    target = target_of(widget)
    if "every" in widget and locators.sort_of(widget):
        _require_a_list(widget)
        return replace(target, name=None, role="row")
    if locators.is_unquoted(widget) and widget["words"].text.islower():
        return locators.place_of(widget) if widget.plain.startswith(("the ", "my ")) else _things(widget)
    if target.role in ("field", "button", "link", "checkbox", "radio", "image", "heading") and "every" not in widget:
        raise UnsupportedWording(widget["noun"], 'That holds no other widgets. For its text, write: … contains "…"')
    if target.nth is None and target.role in CONTAINERS and locators.is_plural(widget):
        return replace(target, nth=EVERY)
    return target


def _require_a_list(things: Node) -> None:
    """A place is found by its role and not by its sort, so "every product" would be every row of every list."""
    if "inside" not in things and "throughout" not in things.sentence:
        raise UnsupportedWording(
            things["words"], 'Say in which list, as in: … in the "…" list. For all lists, write "row".'
        )


def has_part(node: Node, step: Step) -> list[Expect]:
    widget = node["widget"]
    is_about_data = "sort" in widget or (
        locators.is_unquoted(widget) and "every" not in widget and not is_place(widget)
    )
    if is_about_data or (noun_of(widget) is None and "have" in node.plain.split() and "every" not in widget):
        raise UnsupportedWording(widget)  # 'the user "Bob" has a "Gold" badge'
    following, seen = widget.next_token, node.get("sight")
    if noun_of(widget) is None and "every" not in widget and seen and (places := seen.deep("inside")):
        raise UnsupportedWording(places[0], 'Put the place first, as in: "…" in the row with "…" contains "…"')
    if noun_of(widget) == "select" and not node.deep("OPTION"):
        raise UnsupportedWording(
            widget["noun"], 'Write "includes" for one of its options, or "is" for the one that is selected.'
        )
    if following and following.text == "list" and seen and (fit := seen.deep("fit")):  # "list" is no verb here
        raise UnsupportedWording(fit[0], 'For a list, write: "…" is first in the list')
    return there(node, step, holder_of(widget))


def is_place(widget: Node) -> bool:
    return is_listed(widget["words"].tokens[-1].text, "places")


def none_shows(node: Node, step: Step) -> list[Expect]:
    rows = _things(node["widget"])
    if rows.role != "row" or rows.nth:
        raise UnsupportedWording(node["widget"])
    if len(things := node["sight"].all("widget")) > 1 and "EITHER" not in node["sight"]:
        raise UnsupportedWording(
            things[-1].previous_token, 'That may forbid them only together. To forbid each, write "or".'
        )
    if rows.sort:
        _require_a_list(node["widget"])
    place = replace(rows, sort=None)
    return [negated(expect, node) for expect in sight(node, step, place, is_absent=True)]


def count(node: Node, _step: Step) -> list[Expect]:
    *owner, counted = node.all("widget")
    if node.plain.endswith("in a row"):
        raise UnsupportedWording(node.tokens[-1])  # one after another
    target = _things(counted)
    if target.nth:
        raise UnsupportedWording(counted)
    target = locators.within(
        locators.within(target, holder_of(owner[0]) if owner else None), locators.container_of(node)
    )
    is_in_a_basket = target.inside and (target.inside.name or "").lower().endswith(("basket", "cart", "bag"))
    if is_in_a_basket and target.role is None and not target.selector and re.search(r"9 Q", node.plain):
        raise UnsupportedWording(counted, 'That may be a quantity. Write: "Quantity" in the row with "…" is 2')
    if state := node.get("STATE"):
        if target.state or target.sort or "no" in node:
            raise UnsupportedWording(state)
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
        raise StepError("this step needs a table or a doc string under it, with what is to be seen")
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
    if node.plain.endswith(("be before Q", "be after Q")) and items[1][:1].isdigit() and not items[0][:1].isdigit():
        raise UnsupportedWording(
            node.get("BEFORE", "AFTER"), 'Dates cannot be compared. For an order, write "comes before".'
        )
    is_in_time = re.search(r"(appear|show|display|see Q) (before|after) Q", node.sentence.plain)
    if is_in_time and any(says_something(item) or item.endswith("ing") for item in items):
        raise UnsupportedWording(
            node.get("BEFORE", "AFTER"), 'For a place, write "above" or "below". For a time, write two steps.'
        )
    return [
        Expect(
            Observation(AssertionKind.ORDER, locators.container_of(node), items=items[:: -1 if "AFTER" in node else 1])
        )
    ]


def rank(node: Node, _step: Step) -> list[Expect]:
    widget, *places = node.all("widget")
    if "quoted" not in widget or noun_of(node) not in (None, "row", "option", "tab", "element"):
        raise UnsupportedWording(node.get("ordinal", "edge"))
    nth = quantities.ordinal_of(node["ordinal"]) if "ordinal" in node else 1 if node["edge"].plain == "top" else -1
    place = locators.place_of(places[0]) if places else locators.container_of(node)
    if places and place and place.role != "list":
        raise UnsupportedWording(node["edge"])  # "at the top of the page" is about the layout
    target = locators.within(target_of(widget), place)
    return [Expect(Observation(AssertionKind.RANK, target, "=", "last" if nth < 0 else str(nth)))]
