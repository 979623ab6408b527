"""Gets across a scenario's gaps: by the stored way, or else by a search."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from random import Random

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.lowering.segments import SearchSegment
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status
from gherkin2ltl_runner.execution.ways.not_found import NotFoundReport
from gherkin2ltl_runner.gui.actions.resolve import named_by_id_alone
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.gui.text.wording import listed
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.changes import changes_data
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search.block import Block, Flaw
from gherkin2ltl_runner.search.context import SearchContext
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.following import follow
from gherkin2ltl_runner.search.goal_search import GoalSearch, NoWay, SearchOptions
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.shrinking import Way

_log = logging.getLogger(__name__)

# To look for a second page that takes the steps. A scenario that fails for a missing target may spend them all.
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
        is_the_stored_page: Callable[[int, Screen], bool] = lambda _index, _screen: True,
    ) -> None:
        """Take the stored ways, each under its segment's index."""
        self.context, self.rng, self.options, self.sampling = context, rng, options, sampling
        self._stored, self._frozen, self._is_the_stored_page = dict(stored or {}), frozen, is_the_stored_page
        self.has_witness = bool(stored)
        self.ways: dict[int, Way] = {}
        self.notes: dict[str, None] = {}
        self.assumptions: dict[Assumption, None] = {}
        self.arranged: list[int] = []  # the gaps before an outcome in which the runner changed data
        self.cut_short: set[int] = set()  # the gaps that were crossed before their stored ways had ended
        self.broken_at: int | None = None  # the gap that the stored way no longer crosses
        self.dead_end: Screen | None = None  # where that way ended, if all its actions could be taken
        self.may_reset = True  # until a Python step has had the app

    def objective(self, gap: SearchSegment, block: Block | None = None) -> Objective:
        """Build the gap's objective. With no `block`, any screen that takes the next action may end it."""
        return Objective(
            gap.subgoals[-1], block or Block(gap.ending, gap.form), gap.subgoals[:-1], gap.judged, self.sampling
        )

    def follow(self, gap: SearchSegment, way: Way, is_its_page: Callable[[Screen], bool] = lambda _: True) -> bool:
        """Take a known way. While it can go on, it ends early only on its own page."""

        def fits(screen: Screen) -> bool:
            return not Block(gap.ending, gap.form).flaw_of(screen) and is_its_page(screen)

        env = Environment(self.context, self.objective(gap), is_searching=False, is_frozen=self._frozen)
        is_across = follow(env, way, patient=True, fits=fits if gap.ending else None)
        for action in env.closed if is_across else ():
            self._note(gap.steps[-1], f"the runner closed a pop-up that is not on the stored way: {describe(action)}")
        return is_across

    def replay_stored(self, index: int, gap: SearchSegment) -> bool:
        session = self.context.session
        began = len(session.trace)
        if index not in self._stored:
            return False
        is_across = self.follow(gap, self._stored[index], partial(self._is_the_stored_page, index))
        taken = [position.action for position in session.trace[began:]]
        has_ended = all(action in taken for action in self._stored[index] if action != WAIT)
        if not is_across:
            self.broken_at, self.dead_end = index, session.screen if has_ended else None
            return False
        if not has_ended:
            self.cut_short.add(index)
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
        block = Block(gap.ending, gap.form)
        if self.may_reset and not gap.goals:  # or the Given says where, or the runner could not come back
            is_at_hand = block.flaw_of(session.screen) in (Flaw.EDITS, Flaw.ONLY_BY_ID)
            block.tolerated = block.flaw_of(session.screen) if is_at_hand else Flaw.NONE
        env = Environment(self.context, self.objective(gap, block), only_navigates=not self.may_reset)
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
        if doubt := _doubt_about(block, session.screen, step, has_moved=bool(way)):
            self._assume(Reason.CHECKED_CHOICE if search.has_checked_the_fit else Reason.UNCHECKED_CHOICE, step, doubt)
        if (first := block.passed_over.get(Flaw.LACKS_A_TARGET)) and (action := block.lacking(first)):
            lacked = describe_target(action.target or Target())
            self._note(step, f"the first form with this field lacked {lacked}, so the runner took another")
        if is_repair:
            self._note(step, "the stored way no longer got here, so the runner repaired it")
        if way and not self.may_reset:
            self._note(step, "after a Python step the app is not reset, so this way is not the plainest")
        self._keep(index, gap, way, len(session.trace) - len(env.taken))

    def look_elsewhere(
        self, index: int, gap: SearchSegment, is_ruled_out: Callable[[Screen], bool], restart: Callable[[], None]
    ) -> None:
        """Cross a gap again to another page. It only navigates, or it might bring out a target by an entry of its own."""
        restart()
        context = self.context
        objective = self.objective(gap, Block(gap.ending, gap.form, is_ruled_out=is_ruled_out))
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


def _doubt_about(block: Block, screen: Screen, step: Step, has_moved: bool) -> str:
    """Say how the screen that the runner went to falls short of the steps, if it does."""
    flaw = block.flaw_of(screen)
    if not (flaw and has_moved and block.first):
        return ""
    wanted = describe_target(block.first.target or Target())
    if flaw == Flaw.ONLY_BY_ID and (widget := named_by_id_alone(screen, block.first)):
        return f'The runner took "{widget.name}" for {wanted} at line {step.line}, by its id, which may be the cause.'
    if flaw == Flaw.EDITS and block.tolerated == Flaw.EDITS:
        return f"At line {step.line} the runner found no blank {wanted} near by, and typed over a value."
    if flaw == block.tolerated == Flaw.LACKS_A_TARGET:
        return f"The runner took the first form that it found with {wanted}. If you meant another, begin with the step that opens it."
    return ""
