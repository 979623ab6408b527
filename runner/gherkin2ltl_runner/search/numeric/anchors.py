"""Asks z3 for the fewest events that make the figures meet a goal.

Events that add commute, so only their counts are unknowns: equivalent orders are never weighed, and a plan of a hundred
events is as easy as one of three.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import z3

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.lexicon.numbers import COMPARISONS
from gherkin2ltl_runner.search.forms.solver import SOLVER_MILLISECONDS
from gherkin2ltl_runner.search.numeric.figures import Condition, Figures
from gherkin2ltl_runner.search.numeric.summaries import Effect, LinearModel

MAX_DIGITS = 8
MAX_COUNT = 400
_ORDER = ("set", "toggle", "input", "append", "add", "copy")


class AnchorPlan:
    def __init__(
        self, effects: Mapping[Action, Mapping[str, Effect]], initial: Figures, taboo: Collection[Fraction]
    ) -> None:
        self._effects, self._context = effects, z3.Context()
        self._solver = z3.Optimize(ctx=self._context)
        self._solver.set(timeout=SOLVER_MILLISECONDS)
        self._counts = {
            event: self._unknown(0, MAX_COUNT if self._kind(event) == "add" else 1)
            for event in effects
            if self._kind(event) != "append"
        }
        self._inputs = {event: self._unknown(0, 10**MAX_DIGITS) for event in effects if self._kind(event) == "input"}
        self._solver.add([typed != self._number(value) for typed in self._inputs.values() for value in taboo])
        self._digits: dict[str, list[tuple[Any, Any]]] = {}
        names = dict.fromkeys(name for each in effects.values() for name in each)
        uncopied = {name: self._final(name, initial.get(name, Fraction(0))) for name in names}
        self._finals = dict(uncopied)
        for event, name, effect in self._of_kind("copy"):
            self._finals[name] = z3.If(
                self._counts[event] > 0, uncopied.get(effect.source, uncopied[name]), self._finals[name]
            )

    def _kind(self, event: Action) -> str:
        return min((effect.kind for effect in self._effects[event].values()), key=_ORDER.index)

    def _of_kind(self, *kinds: str) -> list[tuple[Action, str, Effect]]:
        return [
            (event, name, e) for event, each in self._effects.items() for name, e in each.items() if e.kind in kinds
        ]

    def _unknown(self, low: int, high: int) -> Any:
        unknown = z3.FreshInt(ctx=self._context)
        self._solver.add(unknown >= low, unknown <= high)
        return unknown

    def _number(self, value: Fraction) -> Any:
        return z3.RealVal(str(value), self._context)

    def _final(self, name: str, initial: Fraction) -> Any:
        value = self._number(initial)
        for event, _, effect in (
            each for each in self._of_kind("set", "toggle", "input") if each[1] == name and each[0] in self._counts
        ):
            result = (
                z3.ToReal(self._inputs[event]) if event in self._inputs else self._number(effect.apply(initial, {}))
            )
            value = z3.If(self._counts[event] > 0, result, value)
        if keys := [effect.amount for _, written, effect in self._of_kind("append") if written == name]:
            # One unknown for the whole number: with one for each digit, z3 takes seconds over an inequality.
            typed, scale = self._unknown(0, 10**MAX_DIGITS - 1), value
            self._digits[name] = [(self._unknown(0, 1), typed / 10**place % 10) for place in range(MAX_DIGITS)]
            for place, (used, digit) in enumerate(self._digits[name]):  # from the last digit back
                self._solver.add(z3.Or(used > 0, typed < 10**place))
                self._solver.add([z3.Or(used == 0, digit != key) for key in range(10) if key not in keys])
                self._solver.add(used <= self._digits[name][max(place - 1, 0)][0])
                scale = z3.If(used > 0, value * 10 ** (place + 1), scale)
            value = scale + z3.ToReal(typed)
        for event, written, effect in self._of_kind("add"):
            if written == name and event in self._counts:
                value = value + z3.ToReal(self._counts[event]) * self._number(effect.amount)
        return value

    def _line(self, line: LinearModel) -> Any:
        value = self._number(line.constant) + z3.Sum(
            [self._number(w) * self._finals[n] for n, w in line.weights.items()]
        )
        return z3.If(value > 0, value, 0) if line.never_negative else value

    def require(self, condition: Condition, lines: Sequence[LinearModel]) -> bool:
        """Add a goal, with `lines` for a figure that no event writes. Return False if one of theirs is unknown."""
        compare, wanted = COMPARISONS[condition.operator], self._number(condition.value)
        if condition.figure in self._finals:
            self._solver.add(compare(self._finals[condition.figure], wanted))
            return True
        if not lines or any(name not in self._finals for line in lines for name in (*line.weights, *dict(line.guard))):
            return False
        guards = ([self._finals[name] == self._number(state) for name, state in line.guard] for line in lines)
        self._solver.add(
            z3.Or(
                [z3.And(*guard, compare(self._line(line), wanted)) for guard, line in zip(guards, lines, strict=True)]
            )
        )
        return True

    def solve(self, detours: Mapping[Action, tuple[str, float]]) -> list[Action] | None:
        """Plan the events. `detours` gives each one's screen and the cost of going there, to spare connectors."""
        events = z3.Sum([*self._counts.values(), *(used for digits in self._digits.values() for used, _ in digits)])
        visits = [
            z3.If(
                z3.Or([count > 0 for event, count in self._counts.items() if detours.get(event) == detour]),
                int(detour[1]),
                0,
            )
            for detour in dict.fromkeys(detours[event] for event in self._counts if event in detours)
        ]
        undoing = [
            self._counts[event]
            for event, _, effect in self._of_kind("add")
            if effect.amount < 0 and event in self._counts
        ]
        self._solver.minimize((events + z3.Sum(visits)) * MAX_COUNT + z3.Sum(undoing))
        self._solver.minimize(z3.Sum([z3.IntVal(0, self._context), *self._inputs.values()]))
        if self._solver.check() != z3.sat:
            return None
        return self._sequence(self._solver.model())

    def _sequence(self, model: Any) -> list[Action]:
        def value(unknown: Any) -> int:
            return int(model.eval(unknown, model_completion=True).as_long())

        ranked: list[tuple[int, bool, Action]] = []
        for event, count in self._counts.items():
            action = replace(event, value=str(value(self._inputs[event]))) if event in self._inputs else event
            lowers = any(effect.amount < 0 for effect in self._effects[event].values())  # last: a counter may stop at 0
            ranked += [(_ORDER.index(self._kind(event)), lowers, action)] * value(count)
        for name, digits in self._digits.items():
            keys = {int(effect.amount): event for event, written, effect in self._of_kind("append") if written == name}
            ranked += [
                (_ORDER.index("append"), False, keys[value(digit)]) for used, digit in reversed(digits) if value(used)
            ]
        return [action for _, _, action in sorted(ranked, key=lambda each: each[:2])]
