"""Gets across a scenario's gaps: by the stored way, or else by a search."""

import logging
from collections.abc import Callable, Mapping
from random import Random

from gherkin2ltl.language.documents import Step
from gherkin2ltl.language.plan import SearchSegment
from gherkin2ltl.language.wording import describe, describe_target
from gherkin2ltl_runner.execution.results import NotPassed, Status
from gherkin2ltl_runner.gui.observing import screen_names
from gherkin2ltl_runner.gui.screen import Presence
from gherkin2ltl_runner.gui.targets import containers
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.changes import changes_data
from gherkin2ltl_runner.oracle.sampler import Sampling
from gherkin2ltl_runner.search.environment import Environment, SearchContext
from gherkin2ltl_runner.search.goal_search import GoalSearch, NoWay, SearchOptions, Stop
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.search.shrinking import Way

_log = logging.getLogger(__name__)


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
        """Ways go by their segment's index."""
        self.context, self.rng, self.options, self.sampling = context, rng, options, sampling
        self._stored, self._frozen = dict(stored or {}), frozen
        self.ways: dict[int, Way] = {}
        self.notes: dict[str, None] = {}
        self.preface = ""  # the first line of any verdict that is not green
        self.may_reset = True  # until a Python step has had the app

    def objective(self, gap: SearchSegment) -> Objective:
        return Objective(gap.subgoals[-1], gap.ending, gap.subgoals[:-1], gap.judged, self.sampling)

    def follow(self, gap: SearchSegment, way: Way) -> bool:
        env = Environment(self.context, self.objective(gap), is_searching=False, closes_popups=not self._frozen)
        is_across = env.follow(way, patient=True)
        for action in env.closed if is_across else ():
            self._note(gap.steps[-1], f"the runner closed a pop-up that is not on the stored way: {describe(action)}")
        return is_across

    def replay_stored(self, index: int, gap: SearchSegment) -> bool:
        began = len(self.context.session.trace)
        if index not in self._stored or not self.follow(gap, self._stored[index]):
            return False
        self._keep(index, gap, self._stored[index], began)
        return True

    def search(self, index: int, gap: SearchSegment, began: int, restart: Callable[[], None]) -> None:
        """`began` is the length that the trace had at the gap's start."""
        session, step = self.context.session, gap.steps[-1]
        is_repair = index in self._stored
        if is_repair and self._frozen:
            message = "The stored way no longer gets here, and --frozen forbids a repair."
            raise NotPassed(Status.NOT_FOUND, step, f"{message}\n{sentences.on_screen(session.screen)}")
        self._stored = {}
        if self.may_reset and any(position.anchor is None for position in session.trace[began:]):
            restart()
        _log.info("line %d: searching for a way to: %s", step.line, step.text)
        env = Environment(self.context, self.objective(gap), only_navigates=not self.may_reset)
        try:
            way = GoalSearch(env, restart if self.may_reset else None, self.rng, self.options, gap.given_words).cross()
        except NoWay as error:
            raise self._not_found(gap.steps[env.subgoals_reached], env, error.stop) from None
        if is_repair:
            self._note(step, "the stored way no longer got here, so the runner repaired it")
        if way and not self.may_reset:
            self._note(step, "after a Python step the app is not reset, so this way is not the plainest")
        self._keep(index, gap, way, len(session.trace) - len(env.taken))

    def _keep(self, index: int, gap: SearchSegment, way: Way, began: int) -> None:
        self.ways[index], step = way, gap.steps[-1]
        if typed := [words for words in gap.given_words if any(action.value == words for action in way)]:
            self._note(gap.steps[0], f"no other way was found, so the runner typed {sentences.listed(typed)}")
        is_an_outcome = step.role == "then" and bool(gap.goals) and not gap.ending
        if is_an_outcome and changes_data(self.context.session.trace[began - 1 :]):
            self._note(step, "the runner changed data on its way here, so it may have made this true")

    def _note(self, step: Step, message: str) -> None:
        self.notes[f"line {step.line}: {message}"] = None

    def _not_found(self, step: Step, env: Environment, stop: Stop) -> NotPassed:
        states = [
            screen
            for screen in (env.start.screen, *self.context.app_model.names.values())
            if screen.presence == Presence.IN_APP
        ]
        lines = [f"The runner found no way to this step: {stop.value}."]
        if stop in (Stop.TOO_SLOW, Stop.TOO_CLOSE) and (judgement := env.judgement()):
            sent, last = self.context.session.here.cause.sent - env.start.sent, judgement.samples[-1]
            between = f"{last.earliest - sent:.2f} and {last.time - sent:.2f}"
            lines.append(f"The last change came between {between} seconds after its action.")
        for field, sources in self.context.filler.contradictions:
            lines.append(
                f'No value can satisfy the field "{field}", which asks for all of: {sentences.listed(sources)}.'
            )
        refused = [
            lesson for lesson in self.context.filler.lessons_of_scenario if not self.context.filler.contradictions
        ]
        if refused:
            lines.append(
                f'The last that a form refused was "{refused[-1].field}": {sentences.listed([refused[-1].message])}.'
            )
        places = {
            name: screen
            for screen in reversed(states)
            for name in (*screen_names(screen)[:2], *(w.name for w in screen.widgets))
            if name
        }
        wanted = [words for words in map(env.objective.words_of, env.objective.atoms) if words]
        own = [words for words in wanted if words in step.text] or wanted
        near = sentences.nearest(own[-1], places) if own else []
        if near:
            lines.append(
                "The nearest names seen: "
                + "; ".join(f"{sentences.listed([name])} on {sentences.name_of(places[name])}" for name in near)
                + "."
            )
        inside = env.objective.ending and env.objective.ending.target and env.objective.ending.target.inside
        if inside and not any(containers(screen, inside) for screen in states):
            lines.append(f"It never saw {describe_target(inside)}.")
        if avoided := list(env.action_space.avoided):
            lines.append(
                f"To be safe it did not tap {sentences.listed(avoided[:6])}. If the way needs one of those, list it under `allow`."
            )
        status = Status.INCONCLUSIVE if stop in (Stop.TOO_CLOSE, Stop.UNSTEADY) else Status.NOT_FOUND
        return NotPassed(status, step, "\n".join(lines))
