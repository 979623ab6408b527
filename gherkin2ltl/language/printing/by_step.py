"""Prints each step's part of a scenario's formula, for reading with a product owner."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.atoms import condition, observation_atom
from gherkin2ltl.language.ir.steps import Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.skeleton import goal_piece, skeleton_parts
from gherkin2ltl.language.lowering.stages import Act, Goal, Outcomes
from gherkin2ltl.language.lowering.to_ltl import PartKind, act, demands_of, seconds_to_look, seek
from gherkin2ltl.logic.formula import Atom, Bounds, Formula, Interval, all_of
from gherkin2ltl.logic.printing import bounds_text

REST = Atom("…")  # stands for the steps that follow
MAX_PARTS_SHOWN = 2
PASSES_WHEN = {
    Mode.PLAINEST: "It passes if the plainest way through it meets every outcome.",
    Mode.ALWAYS: "It passes if every way that is tried meets every outcome.",
    Mode.POSSIBLE: "It passes if any way satisfies the formula: the search may aim at the outcomes.",
    Mode.PAPER: "It passes if any way satisfies the formula, so a broken app may pass.",
}


class StepFormula(NamedTuple):
    step: Step
    formula: str


def parts_by_step(scenario: Scenario) -> list[StepFormula]:
    parts: dict[int, list[Formula]] = defaultdict(list)
    if scenario.compiled:
        for step, part in _short_parts(scenario):
            parts[step.line].append(part)
    return [StepFormula(step, _line(parts[step.line])) for step in scenario.written.steps]


def _line(parts: list[Formula]) -> str:
    """Join a step's parts. One that a table or a definition makes long shows only its start."""
    line = REST.name if parts else ""
    for part in parts[:MAX_PARTS_SHOWN]:
        before, _, after = line.rpartition(REST.name)
        line = f"{before}{part}{after}"
    return line + (f"  (and {len(parts) - MAX_PARTS_SHOWN} more parts)" if len(parts) > MAX_PARTS_SHOWN else "")


def _short_parts(scenario: Scenario) -> Iterator[tuple[Step, Formula]]:
    """Yield each step's part: goals and actions as in the formula, and an outcome's parts by their names."""
    stages, paper = scenario.stages, scenario.mode == Mode.PAPER
    for index, stage in enumerate(stages):
        if isinstance(stage, Outcomes) and not paper:
            demands = demands_of(stage, scenario.timeout, is_last=index == len(stages) - 1)
            staying = {id(demand.check) for demand in demands if demand.kind == PartKind.STAYS}
            for check in stage.checks:
                yield check.step, _named(check.expect, scenario.timeout, id(check) in staying)
        elif isinstance(stage, Act) and stage.action.verb == Verb.TURN_TO_USER:
            continue  # the step's own subject says it
        elif isinstance(stage, Act) and not paper:
            yield stage.step, act(stage, stages[index - 1], REST)
        elif isinstance(stage, Goal):
            first, *others = stage.checks
            yield first.step, goal_piece(Goal((first,))).wrap(REST) if paper else seek(Goal((first,)), REST)
            yield from ((step, all_of(condition(expect), REST)) for step, expect in others)
        else:
            piece = skeleton_parts(stages[max(index - 1, 0) : index + 1], paper)[-1]
            first_step, *rest = piece.steps
            yield first_step, piece.wrap(REST)
            yield from ((step, Atom(f"(with line {first_step.line})")) for step in rest if step is not first_step)


def _named(expect: Expect, timeout: float, stays: bool) -> Formula:
    name, limit = ("comes", seconds_to_look(expect, timeout)) if expect.within is None else ("due", expect.within)
    subject = f"{'absent ' if expect.absent else ''}{observation_atom(expect.observation)}"
    names = [f"{name}{bounds_text(Bounds(seconds=Interval(0, limit)))}({subject})"]
    names += [] if expect.lasting is None else [f"lasts[{expect.lasting:g}s]"]
    if expect.must_not_appear:
        names.append("!appeared")
    if stays:
        names.append("stays")
    return all_of(*map(Atom, names), REST)
