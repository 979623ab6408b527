"""Defines the atoms that say what a position is, and how far its reading can be trusted. See docs/formulas.md."""

from functools import lru_cache

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Observation, Target
from gherkin2ltl.logic.formula import Atom, Clause

ADDED = Atom("added")
SETTLED = Atom("settled")
STILL = Atom("still")
WORKING = Atom("working")
CRASHED = Atom("crashed")
RESUMED = Atom("resumed")

# The last clause of an atom can be one of these, which then says something of the rest.
MESSAGE, COVERED, EVER, UNIQUE = "message", "covered", "ever", "unique"


def _qualified(observation: Observation, qualifier: str) -> Atom:
    return Atom.of(*atoms.observation_atom(observation).clauses, Clause(qualifier, "=", "true", quoted=False))


def as_message(observation: Observation) -> Atom:
    return _qualified(observation, MESSAGE)


def covered(observation: Observation) -> Atom:
    return _qualified(observation, COVERED)


def ever_shown(container: Target) -> Atom:
    return _qualified(Observation(AssertionKind.SHOWN, container), EVER)


def unique(container: Target) -> Atom:
    return _qualified(Observation(AssertionKind.SHOWN, container), UNIQUE)


@lru_cache(maxsize=4096)
def read_qualified(atom: Atom) -> tuple[str, Observation] | None:
    if len(atom.clauses) < 2 or atom.clauses[-1].key not in (MESSAGE, COVERED, EVER, UNIQUE):
        return None
    observation = atoms.read_atom(Atom.of(*atom.clauses[:-1]))
    assert isinstance(observation, Observation)
    return atom.clauses[-1].key, observation
