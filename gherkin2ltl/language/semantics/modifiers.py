"""Words that bear on a whole sentence: "not", "only", "every" and a place. Each changes the meaning, or is refused."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.language.ir.assertions import Trait
from gherkin2ltl.language.ir.steps import (
    EVERY,
    OPPOSITE_OPERATORS,
    STATES,
    ActionPart,
    AssertionKind,
    Expect,
    Observation,
    Target,
)
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.pos import is_listed
from gherkin2ltl.language.semantics import locators
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

_DENIES = re.compile(r"\b(not|never|no|neither|none|nothing (about|like))\b(?! (longer|later|more|less|fewer))")
_CEASES = re.compile(r"\b(no longer|anymore|any more|any longer|become not)\b")


def negated(expect: Expect, at: Node) -> Expect:
    """An absence, unless the opposite also needs the widget, as "is not checked" does."""
    observation = expect.observation
    if observation.is_quantified:
        raise UnsupportedWording(at, 'With "every" or "all", that may mean none of them or only some.')
    if observation.aspect == AssertionKind.STATE:
        return replace(expect, observation=replace(observation, value=STATES[observation.value or ""]))
    if observation.aspect.has(Trait.HAS_OPPOSITE):
        return replace(expect, observation=replace(observation, operator=OPPOSITE_OPERATORS[observation.operator]))
    if observation.aspect.has(Trait.CAN_BE_ABSENT) or (observation.aspect, observation.operator) == (
        AssertionKind.DATE,
        "~",
    ):
        return replace(expect, absent=not expect.absent, fades=False)
    raise UnsupportedWording(at)


def is_denial(sentence: Node) -> bool:
    """ "It does not appear" is one. "It is no longer there" and "it is hidden" say that something stops."""
    words = sentence.plain if "within" in sentence else ""
    return _DENIES.search(words) is not None and not _CEASES.search(words)


def acted(parts: Sequence[ActionPart | Expect], node: Node, sentence: Node) -> Sequence[ActionPart | Expect]:
    everys = [each for each in node.deep("every") if len(parts) == 1 or "BOTH" not in each]
    if quantifier := everys or node.deep("any"):
        raise UnsupportedWording(
            quantifier[0], "An action takes one widget. Name each, or say which: the first, the last."
        )
    if not (place := sentence.get("throughout", "on_screen")):
        return parts
    if len(places := sentence.all("throughout", "on_screen")) > 1:
        raise UnsupportedWording(places[1])
    container = (
        Target(locators.screen_name(place), "screen") if "screen" in place else locators.place_of(place["widget"])
    )
    if any(each.nth == EVERY for each in container.chain):
        raise UnsupportedWording(place["widget"])
    return [_placed_action(part, container, place) for part in parts]


def _placed_action(part: ActionPart | Expect, container: Target, place: Node) -> ActionPart:
    if isinstance(part, ActionPart):
        action = part.action
        if action.target:
            to = action.to and locators.within(action.to, container)
            return replace(part, action=replace(action, target=locators.within(action.target, container), to=to))
        if action.verb == Verb.TYPE:
            return replace(part, action=replace(action, target=Target(role="field", inside=container)))
        if action.verb == Verb.KEY and len(place.sentence.deep("quoted_value") + place.sentence.deep("value")) > 0:
            return part  # it follows the typing
        if action.verb == Verb.KEY and container.role in (None, "field"):
            return replace(part, action=replace(action, target=container))
    raise UnsupportedWording(place)


def observed(expectations: list[Expect], node: Node, sentence: Node) -> list[Expect]:
    _refuse_two_readings(node)
    for place in sentence.all("throughout"):
        expectations = [_placed(expect, locators.place_of(place["widget"]), place) for expect in expectations]
    negations = [*sentence.all("no"), *node.all("no")]
    if only := sentence.deep("only"):
        if negations or len(only) > 1 or _may_limit_something_else(only[0], node, sentence):
            raise UnsupportedWording(only[0])
        expectations = _only(expectations, only[0])
    if negations:
        expectations = _negation(expectations, negations, node)
    _check_quantifiers(expectations, sentence)
    if "in_the_app" in sentence and any(each.absent or each.observation.needs_whole_screen for each in expectations):
        raise UnsupportedWording(
            sentence["in_the_app"], "That may speak of all its screens, and only this one is read. Leave it out."
        )
    for place in sentence.all("on_screen") + [node] * (node.name == "screen_shows"):
        where = Expect(
            Observation(AssertionKind.SCREEN, value=locators.screen_name(place)), sought=expectations[0].sought
        )
        if any(expect.observation.aspect == AssertionKind.SCREEN for expect in expectations):
            raise UnsupportedWording(place)
        expectations = [*expectations, where, *_shown_there(expectations, where)]
    return [replace(expect, eventually=True) for expect in expectations] if "eventually" in node else expectations


def _shown_there(expectations: list[Expect], where: Expect) -> list[Expect]:
    """Outcomes may follow one another, so the text might else be on one screen and the name on the next."""
    screen = Target(where.observation.value, "screen")
    return [
        Expect(replace(each.observation, target=locators.within(target, screen)), is_implied=True)
        for each in expectations
        if (target := each.observation.target)
        and each.observation.aspect == AssertionKind.SHOWN
        and not (each.absent or each.sought)
    ]


def _refuse_two_readings(node: Node) -> None:
    if node.name in ("holds", "has_part") and (some := node["widget"].get("any")):
        raise UnsupportedWording(some, 'That may mean each or at least one. Write "every", or: I see "…" in any row')
    subjects = (node.get("sight") or node).all("widget")
    follows_see = node.previous_token is not None and node.previous_token.shape in ("see", "notice")
    says_more = node.name in ("state", "gone", "hidden", "empty") and (follows_see or node.plain.startswith("see "))
    if says_more and len(subjects) > 1 and "both" not in node.plain:  # I see "Saved" and "Save" is disabled
        raise UnsupportedWording(subjects[1], "That may be said of the last or of all of them. Give each its own step.")


def _placed(expect: Expect, container: Target, place: Node) -> Expect:
    observation = expect.observation
    if observation.is_about_the_page:
        raise UnsupportedWording(place)
    target = locators.within(observation.target, container) if observation.target else container
    return replace(expect, observation=replace(observation, target=target))


def _negation(expectations: list[Expect], negations: list[Node], node: Node) -> list[Expect]:
    no = negations[-1]
    if node.name == "find":
        raise UnsupportedWording(
            no, 'The runner cannot show that no screen has it. For this screen, write: I do not see "…"'
        )
    is_double = len(negations) > 1 or node.name in ("see_none", "none_shows") or node.deep("none") or "neither" in node
    is_about_times = (
        node.name == "count" and re.search(r"\b(time|once|twice)\b", node.plain) and "comparison" not in node
    )
    if (
        is_double
        or is_about_times
        or "both" in node.plain.split()
        or any(each.sought or each.fades for each in expectations)
    ):
        raise UnsupportedWording(no)
    if len(expectations) > 1 and node.name in ("compared", "changed", "holds", "count", "rows"):
        raise UnsupportedWording(no)  # which of its parts is not so?
    opposites = [negated(expect, no) for expect in _each_alternative(expectations)]
    if no.plain == "never" and not all(expect.absent for expect in opposites):
        raise UnsupportedWording(no, 'Say for how long, as in: "…" is not … for 5 seconds')
    return opposites


def _each_alternative(expectations: list[Expect]) -> list[Expect]:
    """Not either of them is neither of them."""
    each: list[Expect] = []
    for expect in expectations:
        observation = expect.observation
        if observation.aspect != AssertionKind.EITHER:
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


def _may_limit_something_else(only: Node, node: Node, sentence: Node) -> bool:
    """As in 'only for 2 seconds', 'is only shown in the list' and 'I see "A" in the list only'."""
    has_a_place = sentence.deep("inside") or sentence.deep("beside") or "throughout" in sentence
    if "only" in node and (node.name in ("shown", "hidden", "gone") or (node.name == "see" and has_a_place)):
        return True
    is_an_adverb = only.next_token is None or only.next_token.shape not in ("Q", "the", "a")
    return is_an_adverb and not sentence.names.isdisjoint(("lasting", "within", "at_most", "on_screen"))


def _only(expectations: list[Expect], at: Node) -> list[Expect]:
    first = expectations[0].observation
    targets = [expect.observation.target or Target() for expect in expectations]
    if (
        len(expectations) == 1
        and first.aspect in (AssertionKind.COUNT, AssertionKind.COUNT_CHANGE)
        and first.operator == "="
    ):
        return expectations
    if (
        len(expectations) == 1
        and first.aspect in (AssertionKind.VALUE, AssertionKind.TITLE)
        and first.operator == "~"
        and not first.fit
    ):
        if first.target and first.target.role is None and is_listed(first.target.name or "", "places"):  # "the cart"
            return [Expect(Observation(AssertionKind.ONLY, first.target, items=(first.value or "",)))]
        return [Expect(replace(first, operator="="))]
    kinds = {
        (e.observation.aspect, e.observation.value, t.role, t.inside)
        for e, t in zip(expectations, targets, strict=True)
    }
    is_plain = all(each == Target(each.name, each.role, inside=each.inside) and each.name for each in targets)
    if len(kinds) > 1 or not is_plain or any(expect.absent or expect.sought for expect in expectations):
        raise UnsupportedWording(at)
    role, place, number = targets[0].role, targets[0].inside, str(len(targets))
    if first.aspect == AssertionKind.SHOWN and role in (None, "row"):
        return [Expect(Observation(AssertionKind.ONLY, place, items=tuple(each.name or "" for each in targets)))]
    if first.aspect == AssertionKind.SHOWN and role != "option":
        return [*expectations, Expect(Observation(AssertionKind.COUNT, Target(role=role, inside=place), "=", number))]
    if first.aspect == AssertionKind.STATE and (
        role or first.value in ("checked", "disabled", "invalid", "required", "expanded")
    ):
        alike = Target(role=role, inside=place, state=first.value)
        return [*expectations, Expect(Observation(AssertionKind.COUNT, alike, "=", number))]
    raise UnsupportedWording(at)


def _check_quantifiers(expectations: list[Expect], sentence: Node) -> None:
    everys = sentence.deep("every")
    for expect in expectations if everys else ():
        observation = expect.observation
        if not observation.is_quantified or observation.target is None:
            continue
        is_own = observation.target.nth == EVERY
        if len(everys) > 1 or expect.absent or observation.compares_with_before:
            raise UnsupportedWording(everys[-1])
        if is_own and not observation.aspect.has(Trait.OF_EACH):
            raise UnsupportedWording(everys[0], 'Say how many, as in: I see 3 "…" buttons')
    for word in sentence.deep("any"):
        if not all(each.observation.aspect == AssertionKind.SHOWN for each in expectations):
            raise UnsupportedWording(word)
    if any("BOTH" in every for every in everys):
        pairs = {
            each
            for expect in expectations
            for each in (expect.observation.target or Target()).chain
            if each.nth == EVERY
        }
        expectations += [Expect(Observation(AssertionKind.COUNT, replace(each, nth=None), "=", "2")) for each in pairs]
