"""Keeps two shortcuts honest: skipping time, and skipping the reset command. Neither may make a scenario red."""

from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.stages import Act, ExternalStep, Goal, Outcomes
from gherkin2ltl.logic.formula import has_time_bounds
from gherkin2ltl_runner.execution.server_needs import lines_that_read_mail
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.decide import decide, decided
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.worker import Worker

_RED = (Status.FAILED, Status.INCONCLUSIVE)
_NOT_REPEATED = (
    "the page's timers were run at once, and with no `reset` the steps' writes were not sent again to check that "
    "this made no difference. `real-time = true` turns that off"
)


def states_a_time(scenario: Scenario) -> bool:
    stages = scenario.stages
    expects = [check.expect for stage in stages if isinstance(stage, Goal | Outcomes) for check in stage.checks]
    actions = [stage.action for stage in stages if isinstance(stage, Act)]
    return (
        any(each.within is not None or each.lasting is not None for each in expects)
        or any(each.verb == Verb.DELAY_REQUESTS or (each.verb == Verb.WAIT and each.value) for each in actions)
        or has_time_bounds(scenario.skeleton)
    )


def needs_real_time(scenario: Scenario) -> bool:
    """Return whether it states a time, or waits for mail, another user or Python code, whose clocks run on."""
    is_shared = any(
        isinstance(stage, ExternalStep) or (isinstance(stage, Act) and stage.action.verb == Verb.TURN_TO_USER)
        for stage in scenario.stages
    )
    return is_shared or states_a_time(scenario) or bool(lines_that_read_mail(scenario))


def with_shortcuts(
    scenario: Scenario, worker: Worker, run: Callable[[], Result | None], run_again: Callable[[], Result | None]
) -> Result | None:
    """Run a scenario with time skipped where it may be. If it is red after a shortcut, judge it once more with none."""
    session, settings = worker.context.session, worker.settings
    seconds, resets = session.seconds_skipped, session.skipped_resets
    session.skips_time = not (settings.real_time or needs_real_time(scenario))
    try:
        first = run()
    finally:
        session.skips_time = False
    taken = {"real-time": session.seconds_skipped > seconds, "always-reset": session.skipped_resets > resets}
    if first is None or first.status not in _RED or first.reason == Reason.TWO_PAGES or not any(taken.values()):
        return first
    if not settings.reset and any(position.may_have_written for position in session.trace):
        return replace(first, warnings=[*first.warnings, _NOT_REPEATED])
    second = run_again()
    assert second
    result = second if second.status in (first.status, Status.ERROR) else _in_doubt(first, second, taken)
    actions, resets, seconds = (
        first.actions + second.actions,
        first.resets + second.resets,
        first.seconds + second.seconds,
    )
    return replace(result, actions=actions, resets=resets, seconds=seconds)


def _in_doubt(first: Result, second: Result, taken: dict[str, bool]) -> Result:
    words = {
        "real-time": "with the page's timers run at once",
        "always-reset": "with no reset after a scenario that only read",
    }
    how = " and ".join(words[name] for name in taken if taken[name])
    hint = " and ".join(f"`{name} = true`" for name in taken if taken[name])
    message = (
        f"The same steps gave different results: {first.status} {how}, and {second.status} otherwise. "
        f"If the app needs it, set {hint}."
    )
    result = decided(first, [Assumption(Reason.UNSTEADY, first.step.line if first.step else None, message)])
    return replace(result, reason=decide(first.judgement.holds if first.judgement else None, result.assumptions).reason)
