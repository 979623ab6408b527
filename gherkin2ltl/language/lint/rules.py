"""Finds problems in scenarios that compile: ones that cannot pass, cannot fail, or test nothing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Compilation, Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.atoms import APP_GONE, condition, observation_atom
from gherkin2ltl.language.ir.steps import ActionPart, Expect, PythonStep
from gherkin2ltl.language.lexicon.pos import WordList
from gherkin2ltl.language.lint.axioms import are_related, axioms, is_constrained
from gherkin2ltl.language.lowering.stages import Act, Check, ExternalStep, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.logic.formula import Atom, Formula, Not, all_of, conjuncts
from gherkin2ltl.logic.satisfiability import clashing, enough_positions

MAX_POSITIONS = 40


def check(compilation: Compilation, is_whole_project: bool = True) -> list[Problem]:
    problems = [problem for document in compilation.documents for problem in document.behave_problems]
    for scenario in compilation.scenarios:
        problems += _check_scenario(scenario) if scenario.compiled else []
    used = {definition for glossary in compilation.glossaries.values() for definition in glossary.used}
    for definition in (each for glossary in compilation.glossaries.values() for each in glossary.definitions):
        if is_whole_project and definition not in used:
            problems.append(
                Problem(
                    definition.file,
                    definition.line,
                    f"no step uses '{definition.phrase}'",
                    "warning",
                    code="unused-definition",
                )
            )
    return list(dict.fromkeys(problems))


@lru_cache(maxsize=10_000)
def _clash(formulas: tuple[Formula, ...], length: int, choices: frozenset[Atom] = frozenset()) -> list[int] | None:
    return clashing(formulas, length, partial(axioms, choices=choices))


def _choices(checks: Sequence[Check]) -> frozenset[Atom]:
    return frozenset(observation_atom(expect.observation) for _, expect in checks if expect.is_a_choice)


def _check_scenario(scenario: Scenario) -> Iterator[Problem]:
    file, stages = scenario.written.file, scenario.stages
    own = [stage for stage in stages if not stage.step.background]
    ends_in_python = scenario.parsed_steps[-1].parts == (PythonStep(),)
    if not ends_in_python and not any(
        isinstance(stage, Outcomes | StatedFormula) or (isinstance(stage, Goal) and stage.step.role == "then")
        for stage in own
    ):
        message = "this scenario has no outcome, so it only shows that its actions can be done. Add a Then"
        yield Problem(file, scenario.written.line, message, "warning", code="no-outcome")
    yield from _looks_taken_for_names(scenario)
    for index, stage in enumerate(stages):
        if isinstance(stage, Goal | Outcomes):
            yield from _contradictions(file, stage)
        if isinstance(stage, Outcomes):
            yield from _weak_outcomes(file, stage, stages[:index])
        if isinstance(stage, StatedFormula):
            yield from _stated(file, stage.step, scenario.expanded(stage.formula))


def _looks_taken_for_names(scenario: Scenario) -> Iterator[Problem]:
    """Warn of a name that tells a widget's looks. It is no error: "the gear button" finds one whose id is "gear"."""
    for parsed in scenario.parsed_steps:
        targets = [part.action.target for part in parsed.parts if isinstance(part, ActionPart)]
        targets += [part.observation.target for part in parsed.parts if isinstance(part, Expect)]
        for name in (name for target in targets if target for name in target.names if name.islower()):
            if f" {name} " in f"{parsed.step.text} " and _tells_its_looks(name):
                message = f'the runner looks for a widget named "{name}", and cannot tell what one looks like'
                advice = 'Give its accessible name in quotes, as in "More options". If this is its name, quote it.'
                span = scenario.written.span_of(parsed.step, name)
                yield Problem(
                    scenario.written.file,
                    parsed.step.line,
                    message,
                    "warning",
                    span=span,
                    advice=advice,
                    code="named-by-looks",
                )


def _tells_its_looks(name: str) -> bool:
    return WordList.FURNITURE.has(name) or any(WordList.SHAPES.has(word) for word in name.split())


def _may_interact(checks: Sequence[Check]) -> bool:
    """Return whether the solver is needed. Most checks are about different things."""
    observations = [check.expect.observation for check in checks]
    return any(map(is_constrained, observations)) or any(are_related(*pair) for pair in combinations(observations, 2))


def _is_immediate(check: Check) -> bool:
    expect = check.expect
    return not (expect.eventually or expect.fades or expect.within is not None)


def _contradictions(file: str, stage: Goal | Outcomes) -> Iterator[Problem]:
    checks = [check for check in stage.checks if isinstance(stage, Goal) or _is_immediate(check)]
    conditions = tuple(condition(check.expect) for check in checks)
    if _may_interact(checks) and (core := _clash(conditions, 1, _choices(checks))):
        steps = list({checks[index].step.line: checks[index].step for index in core}.values())
        advice = "\n".join(f"line {step.line}: {step.keyword} {step.text}" for step in steps)
        advice += (
            ""
            if isinstance(stage, Goal) or len(steps) < 2
            else '\nIf the screen changes by itself in between, say "eventually".'
        )
        lines = " and ".join(str(step.line) for step in steps)
        what = f"the steps at lines {lines} contradict each other" if len(steps) > 1 else "this step contradicts itself"
        yield Problem(
            file,
            steps[-1].line,
            f"{what}: no screen can satisfy this, on a trace of any length",
            advice=advice,
            code="contradiction",
        )


def _weak_outcomes(file: str, run: Outcomes, before: Sequence[Stage]) -> Iterator[Problem]:
    sought = before[-1].checks if before and isinstance(before[-1], Goal) else ()
    has_acted = any(isinstance(stage, Act | ExternalStep | Goal) for stage in before)
    for step, expect in run.checks:
        assumed = [condition(check.expect) for check in sought]
        checks = [Check(step, expect), *sought]
        is_worth_solving = expect.lasting is None and _may_interact(checks)
        core = (
            _clash((Not(condition(expect)), Not(APP_GONE), *assumed), 1, _choices(checks)) if is_worth_solving else None
        )
        if core and 0 in core:
            lines = [str(sought[index - 2].step.line) for index in core if index >= 2]
            reason = (
                f"the runner has just searched for it, at line {' and '.join(lines)}"
                if lines
                else "it holds on any screen"
            )
            yield Problem(file, step.line, f"this outcome cannot fail: {reason}", "warning", code="cannot-fail")
        if expect.within == 0:
            yield Problem(
                file,
                step.line,
                "this deadline is impossible: reading the screen takes more than 0 seconds",
                code="impossible-deadline",
            )
        if expect.observation.compares_with_before and not has_acted:
            yield Problem(
                file,
                step.line,
                "this compares with the screen before the last action, and no action comes before it",
                code="nothing-before",
            )


def _stated(file: str, step: Step, formula: Formula) -> Iterator[Problem]:
    length, parts = enough_positions(formula), tuple(conjuncts(formula))
    if length > MAX_POSITIONS:
        yield Problem(
            file,
            step.line,
            f"this formula was not checked: it needs traces of over {MAX_POSITIONS} positions",
            "warning",
            code="formula-unchecked",
        )
    elif core := _clash(parts, length):
        advice = f"These parts clash: {all_of(*(parts[index] for index in core))}"
        yield Problem(
            file,
            step.line,
            f"no trace of up to {length} positions can satisfy this formula",
            advice=advice,
            code="contradiction",
        )
    elif _clash((Not(formula),), length):
        message = f"this formula cannot fail: every trace of up to {length} positions satisfies it"
        yield Problem(file, step.line, message, "warning", code="cannot-fail")
