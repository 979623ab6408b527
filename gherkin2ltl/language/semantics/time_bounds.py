"""Applies "later", "3 times", "within 2 seconds" and the like to a step's meaning."""

from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import StepError
from gherkin2ltl.language.ir.assertions import AssertionKind, Trait
from gherkin2ltl.language.ir.steps import ActionPart, Expect, Part
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.semantics.quantities import seconds_of, times_of, whole_number_of
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.nodes import Node

MAX_REPEATS = 500
MAX_HOLD_SECONDS = 60
_BOUNDS = ("within", "lasting", "at_most", "steps")
_OF_TIME = (*_BOUNDS, "times", "awaited", "eventually", "later")


def with_timing(parts: list[Part], sentence: Node, is_denial: bool = False) -> list[Part]:
    """Apply the sentence's words of time. A denial says that something does not happen, and not that it stops."""
    if sentence.names.isdisjoint(_OF_TIME):
        return parts
    words = {node.name: node for node in (*sentence.all(*_OF_TIME), *sentence.deep("lasting"))}
    acts = any(isinstance(part, ActionPart) for part in parts)
    judges = any(isinstance(part, Expect) for part in parts)
    for name in (*_BOUNDS, "times"):
        if name in words and len(twice := sentence.all(name)) > 1:
            raise refusal("two-times", twice[1])
    if "later" in words and judges and not acts and sentence.deep("no") and words["later"].last == sentence.last:
        raise refusal("stays-away", words["later"])
    if "lasting" in words and not judges:
        parts = _held(parts, words.pop("lasting"))
    if not judges and (bound := next((words[name] for name in (*_BOUNDS, "awaited") if name in words), None)):
        raise refusal("time-of-an-action", bound)
    if "times" in words:
        if not acts:
            raise refusal("repeat-a-check", words["times"])
        count = times_of(words["times"])
        if not 1 <= count <= MAX_REPEATS:
            raise StepError(f"a step can be repeated from 1 to {MAX_REPEATS} times", code="out-of-range")
        parts = parts * count
    if isinstance(parts[0], ActionPart) and ("later" in words or ("eventually" in words and not judges)):
        parts = [replace(parts[0], later=True), *parts[1:]]
    timed = [_timed(part, words, acts, is_denial) if isinstance(part, Expect) else part for part in parts]
    # What is shown "for at most" some time must be shown at all, if only for an instant.
    shown = [
        replace(old, lasting=0.0)
        for old, new in zip(parts, timed, strict=True)
        if isinstance(old, Expect) and isinstance(new, Expect) and new.absent and not old.absent
    ]
    return [*timed, *shown]


def _held(parts: list[Part], lasting: Node) -> list[Part]:
    press, seconds = parts[0], seconds_of(lasting["duration"])
    if len(parts) > 1 or not isinstance(press, ActionPart) or press.action.verb not in (Verb.TAP, Verb.LONG_PRESS):
        raise refusal("time-of-an-action", lasting)
    if not 0 < seconds <= MAX_HOLD_SECONDS:
        raise StepError(f"a press can be held for up to {MAX_HOLD_SECONDS} seconds", code="out-of-range")
    return [replace(press, action=replace(press.action, verb=Verb.LONG_PRESS, seconds=seconds))]


def _timed(expect: Expect, words: dict[str, Node], after_action: bool, is_denial: bool) -> Expect:
    if bound := words.get("at_most") or words.get("within"):
        if "at_most" in words and words.keys() & {"within", "lasting"}:
            raise refusal("two-times", bound)
        expect = _bounded(expect, bound, words, is_denial)
    if "lasting" in words:
        seconds = seconds_of(words["lasting"]["duration"])
        if expect.sought or expect.lasting is not None or ("awaited" in words and "within" in words):
            raise refusal("two-times", words["lasting"])
        expect = replace(expect, within=seconds) if "awaited" in words else replace(expect, lasting=seconds)
    if "steps" in words:
        if not expect.sought:
            raise StepError(
                'a number of steps bounds a search. Write: I can find "…" within 4 steps', code="steps-without-search"
            )
        expect = replace(expect, steps=whole_number_of(words["steps"]["NUMBER"]))
    if "awaited" in words or "eventually" in words or ("later" in words and not after_action):
        expect = replace(expect, eventually=expect.within is None, awaited=expect.awaited or "awaited" in words)
    return expect


def _bounded(expect: Expect, bound: Node, words: dict[str, Node], is_denial: bool) -> Expect:
    seconds = seconds_of(bound["duration"])
    if "awaited" in words:
        return replace(expect, within=seconds)
    if bound.plain.startswith(("no more than", "at most", "up to", "a maximum of")):
        raise refusal("soon-or-long", bound)
    if is_denial and bound.name == "within" and not words.keys() & {"eventually", "later"}:
        if expect.absent:
            return replace(expect, lasting=seconds)
        # These two can be the "A" of 'I see "A" but not "B"'.
        if expect.observation.kind not in (AssertionKind.SHOWN, AssertionKind.SCREEN):
            raise refusal("not-within", bound)
    if bound.name == "at_most" or bound.plain.startswith("for "):
        if expect.absent or expect.sought or not expect.observation.kind.has(Trait.CAN_FADE):
            raise refusal("two-times", bound)
        return replace(expect, absent=True, fades=True, within=seconds)
    return replace(expect, within=seconds)
