"""Defines what a search is after: a formula, and how far along it a trace has come."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from math import inf

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Observation, Target
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.segments import OFFERED
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.formula import (
    Atom,
    Formula,
    atoms_of,
    bounds_of,
    conjuncts,
    fold,
    has_time_bounds,
    operands_of,
    subformulas,
)
from gherkin2ltl.logic.monitor import BranchingMonitor
from gherkin2ltl.logic.progression import BROKEN, Options, obligations_in
from gherkin2ltl.logic.relaxation import relax
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search.block import Block
from gherkin2ltl_runner.search.numeric.figures import Condition, conditions_in
from gherkin2ltl_runner.secrets.redaction import resolved

Valuation = frozenset[str]
_TAKERS = {
    Verb.TAP: ("button", "link", "tab"),
    Verb.TYPE: ("field",),
    Verb.SET: ("field", "select"),
    Verb.SELECT: ("select",),
    Verb.CHECK: ("checkbox", "radio"),
    Verb.UNCHECK: ("checkbox",),
}


class AutomatonState:
    """Follows the formula without its time bounds, which a search cannot foresee."""

    def __init__(self, objective: "Objective", monitor: BranchingMonitor, started: bool = True) -> None:
        self._objective, self._monitor = objective, monitor
        self._next: dict[Valuation, AutomatonState] = {}
        self.accepting = started and monitor.finish()
        self.dead = monitor.residual == BROKEN
        self.stage = objective.stages.setdefault(monitor.residual, len(objective.stages))
        options = [
            sorted({obligation.formula for obligation in obligations_in([option])}, key=str)
            for option in monitor.residual
        ]
        sizes = [(sum(map(objective.size, option)), list(map(str, option)), option) for option in options]
        self.remaining: float = min(sizes)[0] if sizes else inf
        self._nearest = min(sizes)[2] if sizes else []
        self.atom_count = sum(map(objective.size, {formula for option in options for formula in option}))

    def after(self, valuation: Valuation) -> "AutomatonState":
        if valuation not in self._next:
            monitor = self._monitor.after(valuation)
            key = (monitor.residual, monitor.ages)
            if key not in self._objective.automaton_states:
                self._objective.automaton_states[key] = AutomatonState(self._objective, monitor)
            self._next[valuation] = self._objective.automaton_states[key]
        return self._next[valuation]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """List the words that the formula still mentions, soonest first."""
        named = (self._objective.words_of(atom) for formula in self._nearest for atom in atoms_of(formula))
        return tuple(dict.fromkeys(filter(None, named)))


class Objective:
    def __init__(
        self,
        formula: Formula,
        block: Block | None = None,
        subgoals: tuple[Formula, ...] = (),
        judged: Formula | None = None,
        sampling: Sampling = Sampling.OUTCOMES,
    ) -> None:
        """Take the formula and its prefixes, the `subgoals`. A failed search is blamed on the first not reached.

        The search follows the formula's relaxation. Where that says less, the oracle must confirm `judged`.
        """
        self.formula, self.block, self.subgoals = formula, block or Block(), subgoals
        self.atoms, self.ending = atoms_of(formula), self.block.first
        self.judged = judged or (formula if has_time_bounds(formula) else None)
        self.sampling = sampling if judged else Sampling.STEPS
        self.stages: dict[Options, int] = {}
        self.automaton_states: dict[tuple[Options, tuple[int, ...]], AutomatonState] = {}
        self._sizes: dict[Formula, int] = {}
        self.start = AutomatonState(self, BranchingMonitor(relax(formula)), started=False)
        self.lost = AutomatonState(self, BranchingMonitor(ltl.FALSE).after(frozenset()))

    def valuation(self, position: Position) -> Valuation:
        return frozenset(atom.name for atom in self.atoms if self._has(position, atom))

    def _has(self, position: Position, atom: Atom) -> bool:
        return self.offered(position, position.screen) if atom == OFFERED else position.has(atom)

    def offered(self, position: Position, screen: Screen) -> bool:
        ending = self.ending and resolved(self.ending, position.remembered)
        return ending is not None and is_offered(screen, ending) and self.block.accepts(screen)

    def obstruction(self, screen: Screen, remembered: Mapping[str, str]) -> str:
        """Say why the ending's target cannot take the action here. That is empty if it can, or is not on this screen."""
        action = resolved(self.ending, remembered) if self.ending else None
        if action is None or action.target is None or not action.target.name or is_offered(screen, action):
            return ""
        roles = _TAKERS.get(action.verb, ())
        for widget in (each for each in find(screen, action.target) if each.role in roles):
            if not widget.enabled:
                return "it is disabled"
            if widget.covered or not widget.verbs:
                return "something covers it"
            if widget.options and action.verb in (Verb.SELECT, Verb.SET):
                return f'it has no option "{action.value}"'
            if widget.role == "field" and Verb.TYPE not in widget.verbs:
                return "it is read-only"
        return ""

    @cached_property
    def targets(self) -> list[Target]:
        """List what a long list may have to be scrolled to."""
        shown = [each.target for each in self.observations if each.kind == AssertionKind.SHOWN]
        return [target for target in (self.ending.target if self.ending else None, *shown) if target and target.names]

    @cached_property
    def conditions(self) -> list[Condition]:
        """List what the formula asks of numbers, leaving out those that must come with a given action."""
        acting = (group for group in self._conjunctions if any(_actions_in(group)))
        tied = [meaning for group in acting for meaning in _meanings_in(group)]
        return list(conditions_in([each for each in self.observations if each not in tied]))

    @cached_property
    def _conjunctions(self) -> list[list[Formula]]:
        nodes = subformulas(self.formula)
        inner = {operand for node in nodes if isinstance(node, ltl.And) for operand in node.operands}
        return [conjuncts(node) for node in nodes if node not in inner]

    def size(self, formula: Formula) -> int:
        """Count the occurrences of atoms, which is FARLEAD's N."""
        return fold(formula, operands_of, lambda node, below: sum(below) + isinstance(node, Atom), self._sizes)

    def names_met_by(self, screen: Screen) -> set[str]:
        """Return the words of the atoms that name this screen."""
        return {self.words_of(atom) for atom in self._screen_names if Position(screen).has(atom)}

    @cached_property
    def _screen_names(self) -> list[Atom]:
        return [atom for atom in self.atoms if atom.clauses and atom.clauses[0].key == AssertionKind.SCREEN]

    def words_of(self, atom: Atom) -> str:
        """Return the words that an atom looks for, and on further lines where."""
        if atom == OFFERED:
            return " ".join(self.ending.target.names) if self.ending and self.ending.target else ""
        return "\n".join(clause.value for clause in atom.clauses if clause.quoted and clause.key != "input")

    @cached_property
    def counts_actions(self) -> bool:
        """Return whether it matters by which actions, or how soon, a screen is reached."""
        return bool(self.wanted) or any(bounds_of(node) != bounds_of(ltl.TRUE) for node in subformulas(self.formula))

    @cached_property
    def looks_back(self) -> bool:
        """Return whether an atom depends on more than the screen that a position shows."""
        return any(
            atom != OFFERED and (not atom.clauses or atoms.has_appeared_clause(atom) or not _is_about_one_screen(atom))
            for atom in self.atoms
        )

    @cached_property
    def may_be_met_in_passing(self) -> bool:
        """Return whether a screen on the way to a settled one can matter, as one with a brief message does."""
        return bool(self.judged or self.looks_back) or any(
            each.kind != AssertionKind.SCREEN for each in self.observations
        )

    @cached_property
    def observations(self) -> list[Observation]:
        meanings = (atoms.read_atom(atom) for atom in self.atoms if atom.clauses and atom != atoms.APP_GONE)
        return [meaning for meaning in meanings if isinstance(meaning, Observation)]

    @cached_property
    def wanted(self) -> list[Action]:
        """List the actions that the formula spells out."""
        actions = [action for group in self._conjunctions for action in _actions_in(group)]
        return list(dict.fromkeys([*actions, *([WAIT] if {atoms.WAIT, atoms.LOOK} & {*self.atoms} else [])]))


def _is_about_one_screen(atom: Atom) -> bool:
    meaning = None if atom == atoms.APP_GONE else atoms.read_atom(atom)
    return meaning is None or (isinstance(meaning, Observation) and not meaning.compares_with_before)


def _meanings_in(group: list[Formula]) -> list[Observation | tuple[str, object]]:
    return [
        atoms.read_atom(each) for each in group if isinstance(each, Atom) and each.clauses and each != atoms.APP_GONE
    ]


def _actions_in(group: list[Formula]) -> Iterator[Action]:
    meanings = _meanings_in(group)
    facets: Mapping[str, object] = {each[0]: each[1] for each in meanings if not isinstance(each, Observation)}
    verb, target, to = facets.get("action", Verb.TAP), facets.get("target"), facets.get("destination")
    value = facets.get("input", facets.get("wish"))
    assert isinstance(verb, Verb) and isinstance(target, Target | None) and isinstance(to, Target | None)
    has_value = value is not None or (verb == Verb.TYPE and target)  # the filler makes one up
    if (target or not verb.has(Trait.NEEDS_TARGET)) and (has_value or not verb.has(Trait.NEEDS_VALUE)):
        if verb in (Verb.SCROLL, Verb.SWIPE) and not target and value is None:
            yield from (Action(verb, value=direction) for direction in ("down", "up", "left", "right"))
        else:
            yield Action(verb, target, None if value is None else str(value), to, described="wish" in facets)
