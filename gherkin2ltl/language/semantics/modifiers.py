"""Applies the words that bear on a whole sentence: "not", "only", "every" and a place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.assertions import AssertionKind, Trait
from gherkin2ltl.language.ir.steps import EVERY, OPPOSITE_OPERATORS, STATES, ActionPart, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.pos import WordList
from gherkin2ltl.language.semantics import locators
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.nodes import Node

_DENIES = re.compile(r"\b(not|never|no|neither|none|nothing (about|like))\b(?! (longer|later|more|less|fewer))")
_CEASES = re.compile(r"\b(no longer|anymore|any more|any longer|become not)\b")


def negated(expect: Expect, at: Node) -> Expect:
    """Negate a check. That is an absence, unless the opposite also needs the widget, as "is not checked" does."""
    observation = expect.observation
    if observation.is_quantified:
        raise refusal("not-every", at)
    if observation.kind == AssertionKind.STATE:
        return replace(expect, observation=replace(observation, value=STATES[observation.value or ""]))
    if observation.kind.has(Trait.HAS_OPPOSITE):
        return replace(expect, observation=replace(observation, operator=OPPOSITE_OPERATORS[observation.operator]))
    if observation.kind.has(Trait.CAN_BE_ABSENT) or (observation.kind, observation.operator) == (
        AssertionKind.DATE,
        "~",
    ):
        return replace(expect, absent=not expect.absent, fades=False)
    raise refusal("no-opposite", at)


def is_denial(sentence: Node) -> bool:
    """Return whether it says that something does not happen. "No longer there" and "hidden" say that it stops."""
    words = sentence.plain if "within" in sentence else ""
    return _DENIES.search(words) is not None and not _CEASES.search(words)


def acted(parts: Sequence[ActionPart | Expect], sentence: Node) -> Sequence[ActionPart | Expect]:
    """Put a clause's actions in the place that the whole sentence names."""
    if not (place := sentence.get("throughout", "on_screen")):
        return parts
    if "screen" in place:
        container = Target(locators.screen_name(place), "screen")
    else:
        container = locators.target_of(place["widget"])
    return [_placed_action(part, container, place) for part in parts]


def _placed_action(part: ActionPart | Expect, container: Target, place: Node) -> ActionPart:
    if isinstance(part, ActionPart):
        action = part.action
        if action.target:
            to = action.to and locators.within(action.to, container)
            return replace(part, action=replace(action, target=locators.within(action.target, container), to=to))
        if action.verb == Verb.TYPE:
            return replace(part, action=replace(action, target=Target(role="field", inside=container)))
        if action.verb == Verb.KEY and place.sentence.deep("quoted_value", "value"):
            return part  # it follows the typing
        if action.verb == Verb.KEY and container.role in (None, "field"):
            return replace(part, action=replace(action, target=container))
    raise refusal("has-no-place", place)


def observed(expectations: list[Expect], node: Node, sentence: Node) -> list[Expect]:
    """Apply the words that bear on a whole sentence to one clause's checks."""
    for place in sentence.all("throughout"):
        expectations = [_placed(expect, locators.target_of(place["widget"]), place) for expect in expectations]
    if only := sentence.deep("only"):
        expectations = _only(expectations, only[0])
    if no := node.get("no") or sentence.get("no"):
        expectations = _negation(expectations, no, node)
    _check_quantifiers(expectations, sentence)
    if "in_the_app" in sentence and any(each.absent or each.observation.needs_whole_screen for each in expectations):
        raise refusal("all-its-screens", sentence["in_the_app"])
    for place in [*sentence.all("on_screen"), *([node] if node.name == "screen_shows" else [])]:
        where = Expect(
            Observation(AssertionKind.SCREEN, value=locators.screen_name(place)), sought=expectations[0].sought
        )
        if any(expect.observation.kind == AssertionKind.SCREEN for expect in expectations):
            raise refusal("has-no-place", place)
        expectations = [*expectations, where, *_shown_there(expectations, where)]
    for expect in expectations:
        _require_legible(expect.observation, node)
    return [replace(expect, eventually=True) for expect in expectations] if "eventually" in node else expectations


def _shown_there(expectations: list[Expect], where: Expect) -> list[Expect]:
    """Tie each text to the named screen. Outcomes may follow one another, so they might else be on two screens."""
    screen = Target(where.observation.value, "screen")
    return [
        Expect(replace(each.observation, target=locators.within(target, screen)), is_implied=True)
        for each in expectations
        if (target := each.observation.target)
        and each.observation.kind == AssertionKind.SHOWN
        and not (each.absent or each.sought)
    ]


def _require_legible(observation: Observation, node: Node) -> None:
    """Refuse "shows" of a password field, which has its value whether it shows that or dots."""
    field, words = observation.target, observation.value
    if field and observation.kind == AssertionKind.SHOWN:
        words, field = field.name, field.inside
    elif observation.kind != AssertionKind.VALUE:
        return
    if field and field.role in (None, "field") and locators.is_masked(field.name or ""):
        looks = [word for word in node.words if word.plain in ("see", "show", "display", "visible", "appear")]
        if looks and re.search(r"\w", words or ""):
            raise refusal("may-show-dots", looks[0])


def _placed(expect: Expect, container: Target, place: Node) -> Expect:
    observation = expect.observation
    if observation.is_about_the_page:
        raise refusal("has-no-place", place)
    target = locators.within(observation.target, container) if observation.target else container
    return replace(expect, observation=replace(observation, target=target))


def _negation(expectations: list[Expect], no: Node, node: Node) -> list[Expect]:
    has_parts = len(expectations) > 1 and node.name in ("compared", "changed", "holds", "count", "rows")
    if has_parts or any(each.sought or each.fades for each in expectations):
        raise refusal("not-which-part", no)
    opposites = [negated(expect, no) for expect in _each_alternative(expectations)]
    if no.plain == "never" and not all(expect.absent for expect in opposites):
        raise refusal("never-how-long", no)
    return opposites


def _each_alternative(expectations: list[Expect]) -> list[Expect]:
    """Split "either" into its alternatives, since not either of them is neither of them."""
    each: list[Expect] = []
    for expect in expectations:
        observation = expect.observation
        if observation.kind != AssertionKind.EITHER:
            each.append(expect)
        elif observation.operator == "=":
            each += [
                Expect(Observation(AssertionKind.VALUE, observation.target, "=", item)) for item in observation.items
            ]
        else:
            each += [
                Expect(Observation(AssertionKind.SHOWN, Target(item, inside=observation.target)))
                for item in observation.items
            ]
    return each


def _only(expectations: list[Expect], at: Node) -> list[Expect]:
    first = expectations[0].observation
    targets = [expect.observation.target or Target() for expect in expectations]
    if (
        len(expectations) == 1
        and first.kind in (AssertionKind.COUNT, AssertionKind.COUNT_CHANGE)
        and first.operator == "="
    ):
        return expectations
    if (
        len(expectations) == 1
        and first.kind in (AssertionKind.VALUE, AssertionKind.TITLE)
        and first.operator == "~"
        and not first.fit
    ):
        if first.target and first.target.role is None and WordList.PLACES.has(first.target.name or ""):  # "the cart"
            return [Expect(Observation(AssertionKind.ONLY, first.target, items=(first.value or "",)))]
        return [Expect(replace(first, operator="="))]
    kinds = {
        (e.observation.kind, e.observation.value, t.role, t.inside) for e, t in zip(expectations, targets, strict=True)
    }
    is_plain = all(each == Target(each.name, each.role, inside=each.inside) and each.name for each in targets)
    if len(kinds) > 1 or not is_plain or any(expect.absent or expect.sought for expect in expectations):
        raise refusal("only-what", at)
    role, place, number = targets[0].role, targets[0].inside, str(len(targets))
    if first.kind == AssertionKind.SHOWN and role in (None, "row"):
        return [Expect(Observation(AssertionKind.ONLY, place, items=tuple(each.name or "" for each in targets)))]
    if first.kind == AssertionKind.SHOWN and role != "option":
        return [*expectations, Expect(Observation(AssertionKind.COUNT, Target(role=role, inside=place), "=", number))]
    if first.kind == AssertionKind.STATE and (
        role or first.value in ("checked", "disabled", "invalid", "required", "expanded")
    ):
        alike = Target(role=role, inside=place, state=first.value)
        return [*expectations, Expect(Observation(AssertionKind.COUNT, alike, "=", number))]
    raise refusal("only-what", at)


def _check_quantifiers(expectations: list[Expect], sentence: Node) -> None:
    everys = sentence.deep("every")
    for expect in expectations if everys else ():
        observation = expect.observation
        if not observation.is_quantified or observation.target is None:
            continue
        is_own = observation.target.nth == EVERY
        if len(everys) > 1 or expect.absent or observation.compares_with_before:
            raise refusal("every-what", everys[-1])
        if is_own and not observation.kind.has(Trait.OF_EACH):
            raise refusal("how-many", everys[0])
    for word in sentence.deep("any"):
        if not all(each.observation.kind == AssertionKind.SHOWN for each in expectations):
            raise refusal("each-or-any", word)
    if any("BOTH" in every for every in everys):
        pairs = {
            each
            for expect in expectations
            for each in (expect.observation.target or Target()).chain
            if each.nth == EVERY
        }
        expectations += [Expect(Observation(AssertionKind.COUNT, replace(each, nth=None), "=", "2")) for each in pairs]
