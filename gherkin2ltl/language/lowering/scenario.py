"""Holds a compiled scenario, and makes its formulas when they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.frontend.gherkin import ScenarioSource, Step
from gherkin2ltl.language.ir.steps import Action, ActionPart, Part
from gherkin2ltl.language.lowering.skeleton import SkeletonPart, join, skeleton_parts
from gherkin2ltl.language.lowering.stages import Stage, StatedFormula
from gherkin2ltl.language.lowering.to_ltl import translate
from gherkin2ltl.language.semantics.resolver import ParsedStep
from gherkin2ltl.logic.formula import Formula, rewrite

DEFAULT_TIMEOUT = 5.0  # seconds to look for an outcome


class Mode(Enum):
    PLAINEST = "plainest"
    ALWAYS = "always"
    POSSIBLE = "possible"
    PAPER = "paper"


@dataclass(frozen=True)
class Scenario:
    written: ScenarioSource
    parsed_steps: tuple[ParsedStep, ...]
    mode: Mode
    stages: tuple[Stage, ...] = ()
    compiled: bool = False
    meanings: Mapping[Formula, Formula] = field(default_factory=dict)  # of the bare atoms in a stated formula
    undefined: tuple[Problem, ...] = ()
    timeout: float = DEFAULT_TIMEOUT

    @property
    def parts(self) -> list[tuple[Step, Part]]:
        """List each part of each step, with that step."""
        return [(parsed.step, part) for parsed in self.parsed_steps for part in parsed.parts]

    @property
    def actions(self) -> list[tuple[Step, Action]]:
        """List each written action, with its step."""
        return [(step, part.action) for step, part in self.parts if isinstance(part, ActionPart)]

    @cached_property
    def pieces(self) -> list[SkeletonPart]:
        return skeleton_parts(self.stages, paper=self.mode == Mode.PAPER)

    @cached_property
    def skeleton(self) -> Formula:
        return self.expanded(join(self.pieces))

    @cached_property
    def formula(self) -> Formula:
        """Return the formula, with a stated one as it was written."""
        return join(self.pieces) if self.mode == Mode.PAPER else translate(self.stages, self.timeout)

    @cached_property
    def judged_formula(self) -> Formula:
        """Return the formula, with a stated one's bare atoms written out."""
        if self.mode == Mode.PAPER:
            return self.skeleton
        stages = [
            replace(s, formula=self.expanded(s.formula)) if isinstance(s, StatedFormula) else s for s in self.stages
        ]
        return translate(stages, self.timeout) if self.meanings else self.formula

    def expanded(self, formula: Formula) -> Formula:
        return rewrite(formula, lambda node: self.meanings.get(node, node)) if self.meanings else formula
