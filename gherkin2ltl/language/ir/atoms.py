"""Turns actions and observations into atoms, and back. An atom's text says all that the runner tests."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain, repeat

from gherkin2ltl.language.ir.assertions import AssertionKind, Trait
from gherkin2ltl.language.ir.steps import (
    DAYS,
    EVERY,
    LAST,
    OPPOSITE_OPERATORS,
    STATES,
    Action,
    Expect,
    MatchMode,
    Observation,
    Target,
)
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.logic.formula import Atom, Clause, Formula, Not, all_of

LOOK = Atom("look")
WAIT = Atom("wait")
IDLE = Atom("idle")  # the FARLEAD paper's word: the step from this position is a wait
APP_GONE = Atom.of(Clause("app", "=", "gone", quoted=False))
BUILT_IN = frozenset({LOOK, WAIT, APP_GONE})

# The paper's words, and the other names that people give to an action.
_KEY_SYNONYMS = {"actionDetail": "target", "actionType": "action"}
_VERB_SYNONYMS = {
    "click": "tap",
    "idle": "wait",
    "text": "type",
    "pauseresume": "pause_resume",
    "longclick": "long_press",
}
_FLAGS = {
    AssertionKind.UNCHANGED: ("screen", "unchanged"),
    AssertionKind.AWAKE: ("device", "awake"),
    AssertionKind.RUNNING: ("app", "running"),
}
_LISTS = {
    AssertionKind.ORDER: "then",
    AssertionKind.ONLY: "and",
    AssertionKind.EITHER: "or",
}  # the key of each item after the first
_NTH_WORDS = {"last": LAST, "every": EVERY}
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_DETAIL = re.compile(r"(in_)*(in|role|nth|containing|selector|fit|is|sort)|of|at|name|then|and|or|appeared")


class AtomError(ValueError):
    """Reports an atom in a stated formula that means nothing."""


def _word(key: str, value: str, operator: str = "=") -> Clause:
    return Clause(key, operator, value, quoted=False)


def _name(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_QUOTES)).split())


def _target_clauses(target: Target | None, name_key: str, prefix: str = "") -> Iterator[Clause]:
    if target is None:
        return
    if target.name is not None:
        yield Clause(name_key, "~", target.name if target.selector else _name(target.name))
    if target.role:
        yield _word(prefix + "role", target.role)
    if target.partial:
        yield _word(prefix + "containing", "true")
    if target.selector:
        yield _word(prefix + "selector", "true")
    if target.nth:
        yield _word(prefix + "nth", {LAST: "last", EVERY: "every"}.get(target.nth, str(target.nth)))
    if target.fit:
        yield _word(prefix + "fit", target.fit)
    if target.state:
        yield _word(prefix + "is", target.state)
    if target.sort:
        yield Clause(prefix + "sort", "=", target.sort)
    yield from _target_clauses(target.inside, prefix + "in", prefix + "in_")


def _read_target(clauses: Mapping[str, Clause], name_key: str, prefix: str = "") -> Target | None:
    values = {
        key: clauses[prefix + key].value for key in ("role", "nth", "fit", "is", "sort") if prefix + key in clauses
    }
    name = clauses[name_key].value if name_key in clauses else None
    if not name and not values:
        return None
    nth, state = values.get("nth"), values.get("is")
    if nth is not None and not re.fullmatch(r"last|every|[1-9]\d{0,5}", nth):
        raise AtomError('nth is a number from 1, "last" or "every"')
    return Target(
        name or None,
        values.get("role"),
        prefix + "containing" in clauses,
        prefix + "selector" in clauses,
        None if nth is None else _NTH_WORDS.get(nth) or int(nth),
        _read_target(clauses, prefix + "in", prefix + "in_"),
        _read_fit(values.get("fit")),
        state and _read_state(state),
        values.get("sort"),
    )


def _read_fit(word: str | None) -> MatchMode | None:
    if word not in (None, *MatchMode):
        raise AtomError(f"{word!r} is not one of {', '.join(MatchMode)}")
    return MatchMode(word) if word else None


def _read_state(word: str) -> str:
    if word not in STATES:
        raise AtomError(f"{word!r} is not one of the states: {', '.join(STATES)}")
    return word


def _about(key: str, target: Target | None) -> Atom:
    unnamed = [Clause(key, "~", "")] if target and target.name is None else []
    return Atom.of(*unnamed, *_target_clauses(target, key))


def same_target(one: Target, other: Target) -> bool:
    return one == other or list(_target_clauses(one, "")) == list(_target_clauses(other, ""))


@cache
def verb_atom(verb: Verb) -> Atom:
    return Atom.of(_word("action", verb))


@lru_cache(maxsize=4096)
def action_formula(action: Action) -> Formula:
    atoms = [verb_atom(action.verb)]
    if action.target:
        atoms.append(_about("target", action.target))
    if action.value is not None:
        atoms.append(Atom.of(Clause("wish" if action.described else "input", "=", action.value)))
    if action.to:
        atoms.append(_about("destination", action.to))
    if action.seconds is not None:
        atoms.append(Atom.of(_word("held", f"{action.seconds:g}")))
    return all_of(*atoms)


def has_detail(action: Action, facet: str, wanted: str) -> bool:
    """Return whether an action has that value for the facet "input", "wish" or "held"."""
    if facet == "held":
        return action.seconds is not None and f"{action.seconds:g}" == wanted
    return action.value == wanted and action.described == (facet == "wish")


@lru_cache(maxsize=4096)
def observation_atom(observation: Observation) -> Atom:
    kind, target = observation.kind, observation.target
    if kind in _FLAGS:
        return Atom.of(_word(*_FLAGS[kind]))
    if kind == AssertionKind.SHOWN:
        return _about("widget" if target and (target.role or target.selector) else "text", target)
    if kind in _LISTS:
        keys = chain([kind.value], repeat(_LISTS[kind]))
        items = [
            Clause(key, observation.operator, _name(item)) for item, key in zip(observation.items, keys, strict=False)
        ]
        return Atom.of(*items, *_target_clauses(target, "of"))
    value = _name(observation.value or "")
    is_word = kind.traits & (Trait.NUMERIC | Trait.ENUMERATED) and re.fullmatch(r"-?[\w.]+", value)
    return Atom.of(
        Clause(kind.value, observation.operator, value, not is_word),
        *([_word("at", observation.fit)] if observation.fit else []),
        *(Clause("name", "=", name) for name in observation.items),
        *_target_clauses(target, "of"),
    )


def appeared_atom(observation: Observation) -> Atom:
    """Make the atom for an observation having turned true, on any reading since the last action."""
    return Atom.of(*observation_atom(observation).clauses, _word("appeared", "true"))


def condition(expect: Expect) -> Formula:
    seen = observation_atom(expect.observation)
    return all_of(Not(seen), Not(APP_GONE)) if expect.absent else seen


def has_appeared_clause(atom: Atom) -> bool:
    return any(clause.key == "appeared" for clause in atom.clauses)


@lru_cache(maxsize=4096)
def read_atom(atom: Atom) -> Observation | tuple[str, Verb | Target | str]:
    """Read an atom as an observation, or as one facet of an action: ("action", verb), ("input", text) and so on."""
    head, clauses = atom.clauses[0], {clause.key: clause for clause in atom.clauses}
    key = _KEY_SYNONYMS.get(head.key, head.key)
    for clause in atom.clauses[1:]:
        if not _DETAIL.fullmatch(clause.key):
            raise AtomError(f"{clause.key!r} is not a detail that an atom can have")
    if key == "action":
        return key, _read_verb(head.value)
    if key in ("input", "wish", "held"):
        return key, head.value
    if key in ("target", "destination", "text", "widget"):
        target = _read_target(clauses, head.key)
        if target is None or head.operator not in ("~", "="):
            raise AtomError(f'write it as [{key} ~ "…"]')
        return (key, target) if key in ("target", "destination") else Observation(AssertionKind.SHOWN, target)
    return _read_observation(head, atom.clauses, _read_target(clauses, "of"))


def _read_verb(word: str) -> Verb:
    try:
        return Verb(_VERB_SYNONYMS.get(word.lower(), word.lower()))
    except ValueError:
        raise AtomError(f"{word!r} is not one of the actions: {', '.join(Verb)}") from None


def _read_observation(head: Clause, clauses: tuple[Clause, ...], target: Target | None) -> Observation:
    for kind, flag in _FLAGS.items():
        if head == _word(*flag):
            return Observation(kind)
    if head.key not in set(AssertionKind) - {*_FLAGS, AssertionKind.SHOWN}:
        raise AtomError(f"{head.key!r} is not something that the runner can observe; see the page on formulas")
    kind = AssertionKind(head.key)
    if kind in _LISTS:
        items = tuple(clause.value for clause in clauses if clause.key in (kind, _LISTS[kind]))
        return Observation(
            kind, target, "=" if (kind, head.operator) == (AssertionKind.EITHER, "=") else "~", items=items
        )
    if kind.has(Trait.OF_THE_BROWSER):
        return _read_of_the_browser(kind, head, tuple(clause.value for clause in clauses if clause.key == "name"))
    if kind.has(Trait.NUMERIC):
        operators = OPPOSITE_OPERATORS.keys() - {"~", "!~"}
    else:
        operators = {"~", "=", "!~", "!="} if kind.has(Trait.HAS_OPPOSITE) else {"~", "="}
    if head.operator not in operators:
        raise AtomError(f"{head.key} cannot be compared with {head.operator}")
    if target is None and kind.has(Trait.NEEDS_TARGET):
        raise AtomError(f'say which widget: [{head}, of ~ "…"]')
    if kind == AssertionKind.STATE:
        _read_state(head.value)
    if kind == AssertionKind.DATE and head.value not in DAYS:
        raise AtomError(f"{head.value!r} is not one of {', '.join(DAYS)}")
    names = tuple(clause.value for clause in clauses if clause.key == "name")
    if len(names) != (kind == AssertionKind.ATTRIBUTE):
        raise AtomError(
            'an attribute has one name, and nothing else has: [attribute = "/help", name = "href", of ~ "…"]'
        )
    fit = _read_fit(next((clause.value for clause in clauses if clause.key == "at"), None))
    return Observation(kind, target, head.operator, head.value, names, fit)


def _read_of_the_browser(kind: AssertionKind, head: Clause, names: tuple[str, ...]) -> Observation:
    is_a_number = head.value.isdecimal() and not head.operator.endswith("~")
    if not (is_a_number if kind == AssertionKind.TABS else head.operator in ("=", "~", "!=", "!~")):
        raise AtomError(f"{head.key} cannot be compared with {head.operator} {head.value}")
    return Observation(kind, None, head.operator, head.value, names)
