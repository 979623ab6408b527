"""Runs `@always` with no action: the outcomes must hold on each screen where the Given does."""

from itertools import takewhile

from gherkin2ltl.language.lowering.segments import step_of
from gherkin2ltl.language.lowering.skeleton import conditions
from gherkin2ltl.language.lowering.stages import Act, Goal, Outcomes, Stage
from gherkin2ltl.logic.formula import FALSE, TRUE, Eventually, Not, all_of
from gherkin2ltl_runner.execution.scenario.segments import ScenarioExecutor
from gherkin2ltl_runner.execution.verdict.assumptions import Reason
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status, unsteady
from gherkin2ltl_runner.gui.model.screen import AppState
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.following import follow
from gherkin2ltl_runner.search.goal_search import GoalSearch
from gherkin2ltl_runner.search.minimize import Shrinker
from gherkin2ltl_runner.search.objective import Objective


def check_everywhere(executor: ScenarioExecutor, stages: list[Stage], actions: int) -> int:
    """Explore and judge, and return how many screens were judged. Steps that only set the browser up come first."""
    context, session = executor.context, executor.context.session
    goals = [stage for stage in stages if isinstance(stage, Goal)]
    runs = [stage for stage in stages if isinstance(stage, Outcomes)]
    given = conditions(goals[-1].checks) if goals else TRUE
    own = [index for index, each in enumerate(executor.segments) if not step_of(each).background]
    before_outcomes = takewhile(lambda index: not isinstance(executor.segments[index], Outcomes), own)
    start = max([own[0], *(index + 1 for index in before_outcomes if isinstance(executor.segments[index], Act))])
    outcomes = [index for index, each in enumerate(executor.segments) if index >= start and isinstance(each, Outcomes)]
    holds_here, violated = Objective(given), all_of(given, Not(all_of(*(conditions(run.checks) for run in runs))))
    executor.replay_up_to(start)
    judged: set[str] = set()
    stop = session.actions + actions

    def applies_here() -> bool:
        return holds_here.start.after(holds_here.valuation(session.here)).accepting

    def judge_here() -> None:
        began = len(session.trace) - 1
        for index in outcomes:
            executor.perform(index)
        for step, message, _ in executor.steps.undecided:
            raise NotPassed(Status.INCONCLUSIVE, step, message, reason=Reason.UNDECIDED)
        for position in session.trace[began:]:  # these outcomes must not stand in for those of a later screen
            position.judging = False

    def check() -> None:
        screen = session.screen
        if screen.presence == AppState.IN_APP and screen.content not in judged and applies_here():
            judged.add(screen.content)
            judge_here()

    env = Environment(context, Objective(Eventually(all_of(given, FALSE))), after_each_action=check)
    search = GoalSearch(env, lambda: executor.replay_up_to(start), executor.gaps.rng, executor.gaps.options.planning)
    try:
        while session.actions < stop and search.step():
            pass
    except OutOfBudget:
        executor.gaps.notes[f"the budget of actions ran out after {len(judged)} screens. Raise --max-actions"] = None
    except NotPassed as failure:
        if failure.status != Status.FAILED:
            raise
        found = tuple(env.taken)
        context.action_limit = session.actions + actions
        executor.replay_up_to(start)
        env = Environment(context, Objective(Eventually(violated)))

        def restart() -> None:
            executor.replay_up_to(start)
            env.begin()

        found = Shrinker(env, restart).plainest(found)
        executor.replay_up_to(start)
        follow(Environment(context, Objective(Eventually(FALSE)), is_searching=False), found, patient=True, eager=False)
        if applies_here():
            judge_here()
        raise unsteady(failure.step, f"{failure}\nBut it held when the runner went there again.") from None
    return max(len(judged), 1)
