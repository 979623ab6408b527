"""States what is true of any screen, as z3 axioms over the atoms of one position."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

import z3

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import STATES, Observation
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import COMPARISONS, numbers_in
from gherkin2ltl.logic.formula import Atom


def axioms(values: Mapping[Atom, Any], position: str, choices: frozenset[Atom] = frozenset()) -> Iterator[Any]:
    """Yield the axioms. `choices` say that an option is selected, which a list may allow for several."""
    chosen = [atoms.read_atom(atom) for atom in choices]
    plain = [atom for atom in values if atom.clauses and atom != atoms.APP_GONE and not atoms.has_appeared_clause(atom)]
    meanings = [(atoms.read_atom(atom), values[atom]) for atom in plain]
    verbs = [
        (meaning[1], value) for meaning, value in meanings if isinstance(meaning, tuple) and meaning[0] == "action"
    ]
    verbs += [(Verb.WAIT, values[atoms.WAIT])] if atoms.WAIT in values else []
    for (verb, one), (other_verb, other) in permutations(verbs, 2):
        yield one == other if verb == other_verb else z3.Not(z3.And(one, other))
    observed = [
        (meaning, value) for meaning, value in meanings if isinstance(meaning, Observation) and meaning.is_plain
    ]
    for observation, value in observed:
        yield from _quantities(observation, value, position)
    for (observation, one), (other_observation, other) in permutations(observed, 2):
        if _excludes(observation, other_observation, observation in chosen or other_observation in chosen):
            yield z3.Not(z3.And(one, other))
        elif _implies(observation, other_observation):
            yield z3.Implies(one, other)


def is_constrained(observation: Observation) -> bool:
    """Return whether the axioms could decide it alone. A count is never below 0."""
    return observation.kind == AssertionKind.COUNT and (
        observation.value == "0" or not (observation.value or "").isdigit()
    )


def are_related(one: Observation, other: Observation) -> bool:
    """Return whether any axiom could speak of both."""
    if one.target is None and other.target is None:
        return one.kind == other.kind
    if one.target is None or other.target is None:
        return False
    first, second = (" ".join((each.name or "").casefold().split()) for each in (one.target, other.target))
    return first in second or second in first


def _quantities(observation: Observation, value: Any, position: str) -> Iterator[Any]:
    kind, limits = observation.kind, numbers_in(observation.value or "")
    subject = f"{observation.target!r} {position}".casefold()
    if kind == AssertionKind.SHOWN:
        yield value == (z3.Int(f"count {subject}") > 0)
    elif kind == AssertionKind.COUNT and limits:
        count = z3.Int(f"count {subject}")
        yield z3.And(count >= 0, value == COMPARISONS[observation.operator](count, z3.RealVal(str(limits[0]))))
    elif kind in (AssertionKind.NUMBER, AssertionKind.CHANGE) and limits:
        holds = COMPARISONS[observation.operator](z3.Real(f"{kind} {subject}"), z3.RealVal(str(limits[0])))
        yield value == z3.And(z3.Bool(f"shown {subject}"), holds)


def _same_subject(one: Observation, other: Observation) -> bool:
    return one.kind == other.kind and repr(one.target).casefold() == repr(other.target).casefold()


def _excludes(one: Observation, other: Observation, may_hold_several: bool) -> bool:
    if not _same_subject(one, other):
        return False
    first, second = (one.value or "").casefold(), (other.value or "").casefold()
    if one.kind == AssertionKind.STATE:
        return STATES[first] == second
    if one.kind == AssertionKind.ORDER:
        return len(one.items) == 2 and one.items == other.items[::-1]
    if one.kind == AssertionKind.ACTIVITY:
        return first not in second and second not in first
    if one.kind not in (AssertionKind.VALUE, AssertionKind.TITLE):
        return False
    return {
        ("=", "="): first != second and not may_hold_several,
        ("=", "~"): second not in first and not may_hold_several,
        ("=", "!="): first == second,
        ("=", "!~"): first == second != "",
        ("~", "!~"): first == second,
    }.get((one.operator, other.operator), False)


def _implies(one: Observation, other: Observation) -> bool:
    """Return whether seeing one text means seeing the other, as with "Note saved" and "saved"."""
    if not (one.kind == other.kind == AssertionKind.SHOWN and one.target and other.target):
        return False
    is_text = not any(each.role or each.selector or each.nth for each in (one.target, other.target))
    words, part = (f" {(each.name or '').casefold()} " for each in (one.target, other.target))
    return is_text and part in words and other.target.inside in (None, one.target.inside)
