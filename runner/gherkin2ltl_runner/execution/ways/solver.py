"""Gets across a scenario's gaps: by the stored way, or else by a search."""

import contextlib
import logging
from collections.abc import Callable, Mapping
from random import Random

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status
from gherkin2ltl_runner.execution.ways.not_found import NotFoundReport
from gherkin2ltl_runner.gui.actions.resolve import has_targets, named_by_id_alone
from gherkin2ltl_runner.gui.locators.screen_names import page_of
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.changes import changes_data
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search.context import SearchContext
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.goal_search import GoalSearch, NoWay, SearchOptions, Stop
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.shrinking import Way

_log = logging.getLogger(__name__)

# To look for a page that fits the steps better. A scenario that fails for a missing field spends them all, on each run.
ELSEWHERE_ACTIONS = 100


class Gaps:
    def __init__(
        self,
        context: SearchContext,
        rng: Random,
        options: SearchOptions,
        stored: Mapping[int, Way] | None = None,
        frozen: bool = False,
        sampling: Sampling = Sampling.OUTCOMES,
    ) -> None:
        """Take the stored ways, each under its segment's index."""
        self.context, self.rng, self.options, self.sampling = context, rng, options, sampling
        self._stored, self._frozen = dict(stored or {}), frozen
        self.has_witness = bool(stored)
        self.ways: dict[int, Way] = {}
        self.notes: dict[str, None] = {}
        self.assumptions: dict[Assumption, None] = {}
        self.arranged: list[int] = []  # the gaps before an outcome in which the runner changed data
        self.broken_at: int | None = None  # the gap that the stored way no longer crosses
        self.dead_end: Screen | None = None  # where that way ended, if all its actions could be taken
        self.may_reset = True  # until a Python step has had the app

    def objective(
        self, gap: SearchSegment, may_end_on: Callable[[Screen], bool] = lambda _screen: True, hint: str = ""
    ) -> Objective:
        return Objective(gap.subgoals[-1], gap.ending, gap.subgoals[:-1], gap.judged, self.sampling, may_end_on, hint)

    def follow(self, gap: SearchSegment, way: Way) -> bool:
        def fits(screen: Screen) -> bool:
            return has_targets(screen, gap.form) and not (gap.ending and named_by_id_alone(screen, gap.ending))

        env = Environment(self.context, self.objective(gap), is_searching=False, is_frozen=self._frozen)
        is_across = env.follow(way, patient=True, fits=fits if gap.ending else None)
        for action in env.closed if is_across else ():
            self._note(gap.steps[-1], f"the runner closed a pop-up that is not on the stored way: {describe(action)}")
        return is_across

    def replay_stored(self, index: int, gap: SearchSegment) -> bool:
        session = self.context.session
        began = len(session.trace)
        if index not in self._stored:
            return False
        if not self.follow(gap, self._stored[index]):
            taken = [position.action for position in session.trace[began:]]
            self.broken_at = index
            if all(action in taken for action in self._stored[index]):
                self.dead_end = session.screen
            return False
        self._keep(index, gap, self._stored[index], began)
        return True

    def search(self, index: int, gap: SearchSegment, began: int, restart: Callable[[], None]) -> None:
        """Find a way across a gap. `began` is the length that the trace had at the gap's start."""
        session, step = self.context.session, gap.steps[-1]
        is_repair = index in self._stored
        if is_repair and self._frozen:
            message = "The stored way no longer gets here, and --frozen forbids a repair."
            raise NotPassed(Status.NOT_FOUND, step, f"{message}\n{sentences.on_screen(session.screen)}")
        self._stored = {}
        if self.may_reset and any(position.anchor is None for position in session.trace[began:]):
            restart()
        # The step's text may hold a password that is not known as one yet.
        _log.info("line %d: searching for a way", step.line)
        env = Environment(self.context, self.objective(gap), only_navigates=not self.may_reset)
        search = GoalSearch(env, restart if self.may_reset else None, self.rng, self.options, gap.given_words)
        try:
            way = search.cross()
        except NoWay as error:
            raise NotFoundReport(
                gap.steps[env.subgoals_reached], env, error.stop, search.is_still_finding
            ).verdict() from None
        if not search.is_plainest and changes_data(session.trace[-len(env.taken) - 1 :]):
            if self.context.is_out_of_budget:
                message = "The budget ran out on a way that changes data, which may be the cause. Raise it."
                self._assume(Reason.UNCHECKED_CHOICE, step, message)
            self._note(
                step, "the runner stopped looking for a plainer way, so this one may change more than it needs to"
            )
        if is_repair:
            self._note(step, "the stored way no longer got here, so the runner repaired it")
        if way and not self.may_reset:
            self._note(step, "after a Python step the app is not reset, so this way is not the plainest")
        self._keep(index, gap, way, len(session.trace) - len(env.taken))

    def find_a_labelled_target(self, index: int, gap: SearchSegment, restart: Callable[[], None]) -> bool:
        """Look for a widget that shows the name that the target has only as its id. Return whether it searched."""
        ending, step = gap.ending, gap.steps[-1]
        if not (ending and self.ways[index] and (widget := named_by_id_alone(self.context.session.screen, ending))):
            return False
        objective = self.objective(gap, lambda screen: not named_by_id_alone(screen, ending))
        reason = Reason.CHECKED_CHOICE
        try:
            if self.may_reset:
                self.look_elsewhere(index, objective, restart)
                return True
        except NoWay as error:
            if error.stop == Stop.BUDGET:  # the one that is meant may be on a page not yet seen
                reason = Reason.UNCHECKED_CHOICE
        wanted = describe_target(ending.target or Target())
        message = (
            f'The runner took "{widget.name}" for {wanted} at line {step.line}, by its id, which may be the cause.'
        )
        self._assume(reason, step, message)
        return self.may_reset

    def find_another_form(
        self, index: int, gap: SearchSegment, count: int, first: Screen, restart: Callable[[], None]
    ) -> None:
        """Search for another page than the `first` whose form has the next `count` targets."""

        def may_end_on(screen: Screen) -> bool:
            return page_of(screen) != page_of(first) and has_targets(screen, gap.form[:count])

        lacking = gap.form[count - 1].target or Target()
        with contextlib.suppress(NoWay):
            self.look_elsewhere(index, self.objective(gap, may_end_on, lacking.name or ""), restart)
            message = f"the first form with this field lacked {describe_target(lacking)}, so the runner took another"
            self._note(gap.steps[-1], message)

    def look_elsewhere(self, index: int, objective: Objective, restart: Callable[[], None]) -> None:
        """Search again, only navigating, or the runner might bring out a missing target by an entry of its own."""
        restart()
        context = self.context
        env = Environment(context, objective, only_navigates=True)
        with context.budget_of(min(context.action_limit - context.session.actions, ELSEWHERE_ACTIONS)):
            self.ways[index] = GoalSearch(env, restart, self.rng, self.options).cross()

    def _keep(self, index: int, gap: SearchSegment, way: Way, began: int) -> None:
        self.ways[index], step = way, gap.steps[-1]
        if typed := [words for words in gap.given_words if any(action.value == words for action in way)]:
            self._note(gap.steps[0], f"no other way was found, so the runner typed {listed(typed)}")
            message = f"The runner typed {listed(typed)} to meet line {gap.steps[0].line}, which may be the cause."
            self._assume(Reason.CHECKED_CHOICE, gap.steps[0], message)
        is_an_outcome = step.role == "then" and bool(gap.goals) and not gap.ending
        if is_an_outcome and changes_data(self.context.session.trace[began - 1 :]):
            self.arranged.append(index)
            self._note(step, "the runner changed data on its way here, so it may have made this true")

    def _assume(self, reason: Reason, step: Step, message: str) -> None:
        self.assumptions[Assumption(reason, step.line, message)] = None

    def _note(self, step: Step, message: str) -> None:
        self.notes[f"line {step.line}: {message}"] = None
