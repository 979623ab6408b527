"""A scenario step by step, for reading with a product owner: each step's part of the formula, and what it means."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.documents import Step
from gherkin2ltl.language.meaning import Expect
from gherkin2ltl.language.stages import Act, Gap, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.logic.formula import Atom

REST = Atom("…")  # stands for the steps that follow
PASSES_WHEN = {
    Mode.PLAINEST: "It passes if the plainest way through it meets every outcome.",
    Mode.ALWAYS: "It passes if every way that is tried meets every outcome.",
    Mode.POSSIBLE: "It passes if any way satisfies the formula: the search may aim at the outcomes.",
    Mode.PAPER: "It passes if any way satisfies the formula, so a broken app may pass.",
}
_GAPS = {
    Gap.NONE: "done next; the runner may only wait, scroll and hover first",
    Gap.FREE: "the runner searches for a screen where it can do this",
    Gap.HELD: "the runner searches for a way to do this while the Given still holds",
}


class StepAccount(NamedTuple):
    step: Step
    formula: str
    english: str


def parts_by_step(scenario: Scenario) -> list[StepAccount]:
    formulas: dict[int, list[str]] = defaultdict(list)
    english: dict[int, dict[str, None]] = defaultdict(dict)
    if scenario.compiled:
        for piece in scenario.pieces:
            formulas[piece.steps[0].line].append(str(piece.wrap(REST)))
            for step in piece.steps[1:]:
                formulas[step.line] = formulas[step.line] or [f"(with line {piece.steps[0].line})"]
        for stage in scenario.stages:
            for step, sentence in _explain(stage, scenario.mode):
                english[step.line][sentence] = None
    return [
        StepAccount(step, "\n".join(formulas[step.line]), "; then ".join(english[step.line]))
        for step in scenario.written.steps
    ]


def _explain(stage: Stage, mode: Mode) -> Iterator[tuple[Step, str]]:
    if isinstance(stage, Goal):
        for index, (step, expect) in enumerate(stage.checks):
            bound = f", in at most {expect.steps} steps" if expect.steps is not None else _deadline(expect)
            yield (
                step,
                "it must hold there too" if index else f"the runner searches for a screen where this holds{bound}",
            )
    elif isinstance(stage, Act):
        yield stage.step, _GAPS[Gap.FREE if mode == Mode.PAPER and stage.gap == Gap.NONE else stage.gap]
    elif isinstance(stage, Outcomes):
        for step, expect in stage.checks:
            yield step, "the runner searches for this too" if mode == Mode.PAPER else _judged(expect)
    else:
        yield (
            stage.step,
            "the runner searches for any way that satisfies this"
            if isinstance(stage, StatedFormula)
            else "your code runs",
        )


def _deadline(expect: Expect) -> str:
    return "" if expect.within is None else f", within {expect.within:g} s of the action"


def _judged(expect: Expect) -> str:
    lasting = "" if expect.lasting is None else f", and it must last {expect.lasting:g} s"
    may = "wait" if expect.absent else "wait, scroll and hover"
    appearing = ". It fails if the thing appears even briefly" if expect.must_not_appear else ""
    return f"judged{_deadline(expect)}{lasting}; the runner may only {may}{appearing}"
