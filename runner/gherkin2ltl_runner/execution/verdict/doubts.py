"""Sorts what a passing run noticed into doubts, which `decide` weighs, and notes, which are only told."""

from collections.abc import Iterator, Sequence

from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.ir.steps import FormulaStep, PythonStep
from gherkin2ltl.language.lowering.actors import taken_for_one
from gherkin2ltl.language.lowering.segments import step_of
from gherkin2ltl.language.lowering.stages import Act
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.scenario.steps import StepExecutor
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.evidence import lacking_evidence
from gherkin2ltl_runner.execution.verdict.refusals import is_ignored, refusals
from gherkin2ltl_runner.execution.verdict.result import IN_THE_BACKGROUND
from gherkin2ltl_runner.gui.driver import FAULT_UNMET


def doubts_about_a_pass(scenario: Scenario, executor: ScenarioExecutor, ignored: Sequence[str]) -> list[Assumption]:
    """List every assumption of a run whose formula held, the likeliest signs of a broken app first."""
    asks_for_evidence = scenario.mode in (Mode.PLAINEST, Mode.ALWAYS)  # the others ask only for some witness
    found: list[Assumption] = []
    for trace, steps in executor.ways_passed:
        if asks_for_evidence:
            found += refusals(trace, steps.met, ignored)
        found += steps.assumptions
    found += [*executor.gaps.assumptions, *_arranged(executor)]
    trace, steps = executor.ways_passed[0]
    for incident in (each for each in steps.incidents if each.kind == FAULT_UNMET):
        message = f"A step planned a fault, but {incident.detail}. Correct that address, or take the step out."
        found.append(Assumption(Reason.FAULT_UNMET, None, message))
    if subjects := taken_for_one(scenario.parsed_steps):
        message = f"{' and '.join(subjects)} were run as one user. For two, give each a name; for one, use one subject."
        found.append(Assumption(Reason.ONE_USER, None, message[0].upper() + message[1:]))
    if asks_for_evidence and not _has_other_outcomes(scenario):
        found += lacking_evidence(trace, steps.met)
    return list(dict.fromkeys(found))


def _arranged(executor: ScenarioExecutor) -> Iterator[Assumption]:
    """Doubt an outcome that the search may have brought about in place of an action. With none, that is its job."""
    for index in executor.gaps.arranged:
        if any(isinstance(each, Act) and each.step.role == "when" for each in executor.segments[:index]):
            message = (
                "The runner changed data on its way here, so it may have done what the steps before should have.\n"
                'Write the steps that lead here, and then "I see" in place of "I can find".'
            )
            yield Assumption(Reason.ARRANGED, step_of(executor.segments[index]).line, message)


def _has_other_outcomes(scenario: Scenario) -> bool:
    """Return whether a stated formula or the user's own Python code checks something too."""
    parts = ((parsed.step, part) for parsed in scenario.parsed_steps for part in parsed.parts)
    return any(isinstance(part, FormulaStep | PythonStep) and step.role == "then" for step, part in parts)


def notes_on(steps: StepExecutor, ignored: Sequence[str]) -> list[str]:
    incidents = (f"{IN_THE_BACKGROUND} {each.kind}: {each.detail}" for each in steps.incidents)
    return list(dict.fromkeys([*steps.notes, *(note for note in incidents if not is_ignored(note, ignored))]))
