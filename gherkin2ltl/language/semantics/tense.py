"""Applies what a step's tense adds to its meaning. refusals/sentences.rules refuses the tenses that cannot be kept."""

import re
from dataclasses import replace

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import ActionPart, Expect, Part, Precondition
from gherkin2ltl.language.semantics.modifiers import negated
from gherkin2ltl.language.syntax.nodes import Node

_AS_IT_WAS = re.compile(r"\b(stay|remain|still|never|as before)\b")
_SHOWED = re.compile(r"\b((was|were|been) (\w+ )?(shown|displayed|visible|seen|present)|saw|appeared|showed)\b")
_EVER = re.compile(r"\b(had (not )?been|(was|were|has|had) never|never (have )?(been|saw|appeared|showed))\b")
_ACTED = re.compile(r"^(\w+ ){0,3}(\w+ed|went|chose|wrote|held|did|was)\b")
_ADDING = re.compile(r"\b(also|too|as well)\b")


def in_time(parts: list[Part], sentence: Node) -> list[Part]:
    """Apply the step's tense, and its "stays", "also" and "instead"."""
    words = " ".join(sentence.unquoted_words).lower()
    if _AS_IT_WAS.search(sentence.plain):
        parts = [replace(part, stays=True) if isinstance(part, Expect) else part for part in parts]
    timed: list[Part] = []
    for part in parts:
        if isinstance(part, ActionPart):
            is_past, adds = bool(_ACTED.search(words)), bool(_ADDING.search(words))
            timed.append(replace(part, is_past=is_past, adds=adds) if is_past or adds else part)
        elif not isinstance(part, Expect) or part.sought:
            timed.append(part)
        elif part.lasting and not part.absent and re.search(r"\b(stay|remain|still|not)\b", sentence.plain):
            timed += [part, *_unbroken(part, sentence)]
        else:
            timed.append(_looking_back(part, words) if part.observation.kind == AssertionKind.SHOWN else part)
    return timed


def _unbroken(expect: Expect, sentence: Node) -> list[Expect]:
    """Add that the opposite never holds. A button that is enabled for a moment has not stayed disabled."""
    if expect.observation.is_quantified or expect.observation.kind not in (
        AssertionKind.STATE,
        AssertionKind.VALUE,
        AssertionKind.NUMBER,
    ):
        return []
    return [Expect(negated(expect, sentence).observation, absent=True, lasting=expect.lasting, is_implied=True)]


def _looking_back(expect: Expect, words: str) -> Expect:
    if _EVER.search(words) and not expect.fades:
        expect = replace(expect, presumes=Precondition.ONE_ACTION)
    if expect.absent:
        return expect
    if re.search(r"\binstead\b(?! of)", words):
        return replace(expect, presumes=Precondition.AN_ABSENCE)
    return replace(expect, is_past=True) if _SHOWED.search(words) and "still" not in words else expect
