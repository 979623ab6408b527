"""Infers from traces what each event does to the figures, and how the other figures derive from those."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon.numbers import COMPARISONS
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.model.abstraction import blurred
from gherkin2ltl_runner.search.numeric.figures import Condition, Figures, figures_on

MAX_TERMS = 3  # of a linear derivation
MAX_COMBINED = 10  # figures, of which every three are tried
ROUNDING = Fraction(1, 200)  # shown figures are rounded to cents


class Effect(NamedTuple):
    """Describes an event's effect: set, add, append (a digit), toggle, copy (from `source`) or input (typing)."""

    kind: str
    amount: Fraction = Fraction(0)
    source: str = ""

    def apply(self, old: Fraction, figures: Figures, typed: Fraction = Fraction(0)) -> Fraction:
        results = {"set": self.amount, "add": old + self.amount, "append": old * 10 + self.amount, "toggle": 1 - old}
        return (results | {"input": typed, "copy": figures.get(self.source, Fraction(0))})[self.kind]


class LinearModel(NamedTuple):
    """Computes constant + Σ weight × figure, where each switch in `guard` has its value."""

    guard: tuple[tuple[str, Fraction], ...]
    constant: Fraction
    weights: dict[str, Fraction]
    never_negative: bool

    def at(self, figures: Figures) -> Fraction:
        value = self.constant + sum(weight * figures[name] for name, weight in self.weights.items())
        return max(value, Fraction(0)) if self.never_negative else value


def event_of(action: Action) -> Action:
    """Return an action's event. All typing into one field is one event."""
    return replace(action, value=None) if action.verb == Verb.TYPE else action


def may_count(action: Action) -> bool:
    """Return whether it taps something like "+", "7" or "Add"."""
    name = as_name(action.target.name or "") if action.verb == Verb.TAP and action.target else "?"
    return re.fullmatch(r"[-+\d. ]+", name) is not None or lexicon.mentions("counts", name)


class EffectLog:
    def __init__(self, conditions: Sequence[Condition]) -> None:
        self.conditions = conditions
        self.initial: Figures = {}
        self.switches: set[str] = set()
        self.unseen: dict[str, Action] = {}  # counts that no screen shows: how often each of these events has happened
        self.tried: dict[Action, None] = {}
        self._now: Figures = {}
        self._has_typed = False
        self._figures: dict[str, Figures] = {}
        self._changes: dict[tuple[Action, str], list[tuple[Figures, Fraction]]] = defaultdict(list)
        self._sightings: dict[str, list[tuple[Figures, Fraction]]] = defaultdict(list)

    def figures(self, screen: Screen) -> Figures:
        if screen.content not in self._figures:
            self._figures[screen.content] = figures_on(screen, self.conditions)
        return self._figures[screen.content]

    def note(self, position: Position, is_first: bool) -> None:
        if not (self.conditions and position.previous and position.action):
            return
        screens, event = (position.previous, position.screen), event_of(position.action)
        before, after = map(self.figures, screens)
        stays = len({(screen.activity, blurred(screen.heading)) for screen in screens}) == 1
        self._now = ({} if is_first else self._now) | before
        self.initial = before | self.initial  # a figure is seen before any event on its screen changes it
        self.tried[event] = None
        changed = [name for name in after if stays and before.get(name, after[name]) != after[name]]
        for name in changed:
            self._changes[event, name].append((before, after[name]))
            self.switches |= {name} if event.verb in (Verb.CHECK, Verb.UNCHECK) else set()
        count, submits = describe(event), self._has_typed and not is_first and event.verb == Verb.TAP
        if count in self.unseen or (not changed and (submits or position.writes or (stays and may_count(event)))):
            self.unseen[count], self.initial[count] = event, Fraction(0)
            self._now[count] = self._now.get(count, Fraction(0)) + 1
        self._now |= after
        self._has_typed = event.verb == Verb.TYPE
        for name in after.keys() - (before.keys() if stays else ()):
            self._sightings[name].append((dict(self._now), after[name]))

    def has_seen_shape_of(self, words: str) -> bool:
        return any(each.words == words and each.figure in self.initial | self._now for each in self.conditions)

    @property
    def was_met_as_found(self) -> bool:
        """Return whether the goal's figures had their values when they were first seen."""
        first = self._now | self.initial
        return all(c.figure in first and COMPARISONS[c.operator](first[c.figure], c.value) for c in self.conditions)

    @property
    def has_seen_the_goal_change(self) -> bool:
        figures = [each.figure for each in self.conditions]
        return any(name in self.written or len({value for _, value in self._sightings[name]}) > 1 for name in figures)

    @property
    def written(self) -> list[str]:
        """List the figures that events change directly, the visible first. The rest are taken to derive from them."""
        visible = {event for event, _ in self._changes}
        counts = (name for name, event in self.unseen.items() if event not in visible)
        return list(dict.fromkeys([*(name for _, name in self._changes), *counts]))

    def effects(self) -> dict[Action, dict[str, Effect]]:
        effects: dict[Action, dict[str, Effect]] = defaultdict(dict)
        for (event, name), samples in self._changes.items():
            fits = (
                e
                for e in _hypotheses(event, name, *samples[0])
                if all(e.apply(b[name], b, new) == new for b, new in samples)
            )
            if effect := next(fits, None):
                effects[event][name] = effect
        for name in filter(self.unseen.__contains__, self.written):
            effects[self.unseen[name]][name] = Effect("add", Fraction(1))
        # A keypad's key does nothing while the display is full, or 0 while it is 0, so it is easily missed.
        appended = sorted(
            {name for each in effects.values() for name, effect in each.items() if effect.kind == "append"}
        )
        for event in self.tried:
            label = event.target.name or "" if event.target else ""
            is_known = any(name in appended for name in effects.get(event, ()))
            if appended and not is_known and event.verb == Verb.TAP and re.fullmatch(r"\d", label):
                effects[event] = dict.fromkeys(appended, Effect("append", Fraction(label)))
        return {event: each for event, each in effects.items() if each}

    def derivation(self, name: str) -> list[LinearModel]:
        """Fit the simplest lines that explain every sighting: one, or one for each state of a switch."""
        written = self.written
        rows = [
            ({each: known.get(each, self.initial.get(each, Fraction(0))) for each in written}, value)
            for known, value in self._sightings[name]
        ]
        rows = list({(tuple(figures.values()), value): (figures, value) for figures, value in rows}.values())
        terms = [each for each in written if each not in self.switches]
        if line := _fit(rows, terms, ()):
            return [line]
        for switch in (each for each in written if each in self.switches):
            cases = [[row for row in rows if row[0][switch] == state] for state in (0, 1)]
            lines = [_fit(case, terms, ((switch, Fraction(state)),)) for state, case in enumerate(cases)]
            if all(lines):
                return [line for line in lines if line]
        return []


def _hypotheses(event: Action, name: str, before: Figures, new: Fraction) -> Iterator[Effect]:
    """Yield the effects that fit a sample, the likeliest first."""
    old, label = before[name], event.target.name or "" if event.target else ""
    if event.verb == Verb.TYPE:
        yield Effect("input")
        return
    if re.fullmatch(r"\d", label):
        yield Effect("append", Fraction(label))
    if event.verb != Verb.TAP or (new == 0 and abs(old) > 3):
        yield Effect("set", new)
    yield from (Effect("add", new - old), Effect("set", new), Effect("toggle"))
    yield from (Effect("copy", source=other) for other in before if other != name)


def _fit(
    rows: Sequence[tuple[Figures, Fraction]], terms: Sequence[str], guard: tuple[tuple[str, Fraction], ...]
) -> LinearModel | None:
    """Fit a line, if there are more distinct points than it has unknowns: any two lie on a line."""
    positive = [row for row in rows if row[1] != 0]
    varying = [name for name in terms if len({figures[name] for figures, _ in rows}) > 1]
    for size in range(1, MAX_TERMS + 1):
        for names in combinations(varying if size < MAX_TERMS else varying[:MAX_COMBINED], size):
            for basis, never_negative in ((rows, False), (positive, True)):
                solution = _solve([[Fraction(1), *(figures[n] for n in names), value] for figures, value in basis])
                if solution and len({tuple(figures[n] for n in names) for figures, _ in basis}) > size + 1:
                    weights = {n: weight.limit_denominator(1000) for n, weight in zip(names, solution[1:], strict=True)}
                    line = LinearModel(guard, solution[0].limit_denominator(100), weights, never_negative)
                    if all(abs(line.at(figures) - value) <= ROUNDING for figures, value in rows):
                        return line
    return None


def _solve(matrix: list[list[Fraction]]) -> list[Fraction] | None:
    """Solve by Gauss-Jordan on the independent rows. Return None if they do not settle every unknown."""
    unknowns = len(matrix[0]) - 1 if matrix else 1
    for column in range(unknowns):
        pivot = max(range(column, len(matrix)), key=lambda row: abs(matrix[row][column]), default=None)
        if pivot is None or matrix[pivot][column] == 0:
            return None
        matrix[column], matrix[pivot] = matrix[pivot], matrix[column]
        top = [cell / matrix[column][column] for cell in matrix[column]]
        matrix = [
            top if index == column else [a - row[column] * b for a, b in zip(row, top, strict=True)]
            for index, row in enumerate(matrix)
        ]
    return [row[-1] for row in matrix[:unknowns]]
