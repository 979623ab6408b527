"""Runs a scenario's segments in order, finding a way across each leg or following the one that is known."""

import re
from collections.abc import Sequence
from random import Random

from gherkin2ltl.language.documents import Step
from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.stages import Act, ExternalStep, Outcomes
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.language.wording import describe_target
from gherkin2ltl_runner.execution.plan import SearchSegment, Segment, step_of
from gherkin2ltl_runner.execution.results import NotPassed, Status
from gherkin2ltl_runner.execution.steps import StepExecutor
from gherkin2ltl_runner.gui.observing import screen_names
from gherkin2ltl_runner.gui.screen import Presence
from gherkin2ltl_runner.gui.targets import containers
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.search.environment import Environment, SearchContext
from gherkin2ltl_runner.search.goal_search import GoalSearch, NoWay, SearchOptions, Stop
from gherkin2ltl_runner.search.shrinking import Way

_COMMITS = re.compile(r"\b(save|add|create|submit|apply|delete|remove|clear)\b", re.IGNORECASE)


def _changes_data(action: Action) -> bool:
    name = action.target.name if action.target else None
    return action.verb in (Verb.TYPE, Verb.CHECK, Verb.UNCHECK, Verb.SELECT) or bool(_COMMITS.search(name or ""))


class ScenarioExecutor:
    def __init__(
        self,
        segments: Sequence[Segment],
        context: SearchContext,
        step_executor: StepExecutor,
        rng: Random,
        options: SearchOptions,
    ) -> None:
        self.segments, self.context, self.step_executor, self.rng, self.options = (
            segments,
            context,
            step_executor,
            rng,
            options,
        )
        self.gaps = [index for index, segment in enumerate(segments) if isinstance(segment, SearchSegment)]
        self.ways: dict[int, Way] = {}  # by segment
        self.stored: dict[int, Way] = {}
        self.frozen = False
        self.may_reset = True
        self.notes: dict[str, None] = {}

    @property
    def last_step(self) -> Step:
        return step_of(self.segments[-1])

    def start(self) -> None:
        self.step_executor.begin_run()
        self.context.session.reset()

    def play(self, start: int) -> int:
        """From that segment to the end, or to the next one that the user's own code runs."""
        for index in range(start, len(self.segments)):
            segment = self.segments[index]
            if isinstance(segment, ExternalStep):
                return index
            if isinstance(segment, SearchSegment):
                self.ways[index] = self._cross(index, segment)
                self.step_executor.require_running(segment.steps[-1])
                self.context.session.here.judged += segment.goals
            else:
                self.perform(index)
        return len(self.segments)

    def perform(self, index: int) -> None:
        segment = self.segments[index]
        if isinstance(segment, Act):
            self.step_executor.act(segment)
        elif isinstance(segment, Outcomes):
            self.step_executor.judge(segment, is_last=index == len(self.segments) - 1)

    def replay_up_to(self, stop: int) -> None:
        """From a clean state. All of this has passed once, so a failure now means that the app is unsteady."""
        self.start()
        for index, segment in enumerate(self.segments[:stop]):
            try:
                if not isinstance(segment, SearchSegment):
                    self.perform(index)
                elif not self.follow(segment, self.ways[index]):
                    raise NotPassed(Status.FAILED, segment.steps[-1], sentences.on_screen(self.context.session.screen))
            except NotPassed as error:
                advice = "If the app keeps state on a server, give --reset a command that restores it."
                message = f"The same way gave different results. This step held at first, but on a later run:\n{error}\n{advice}"
                raise NotPassed(Status.INCONCLUSIVE, error.step, message) from None

    def follow(self, gap: SearchSegment, way: Way) -> bool:
        return Environment(self.context, gap.objective(), is_searching=False).follow(way, patient=True)

    def _cross(self, index: int, gap: SearchSegment) -> Way:
        session = self.context.session
        if index in self.stored:
            began = len(session.trace)
            if self.follow(gap, self.stored[index]):
                return self.stored[index]
            self.step_executor.require_running(gap.steps[-1])
            if self.frozen:
                message = "The stored way no longer gets here, and --frozen forbids a repair."
                raise NotPassed(Status.NOT_FOUND, gap.steps[-1], f"{message}\n{sentences.on_screen(session.screen)}")
            self.stored = {}
            self.notes[f"line {gap.steps[-1].line}: the stored way no longer got here, so the runner repaired it"] = (
                None
            )
            if self.may_reset and any(position.anchor is None for position in session.trace[began:]):
                self.replay_up_to(index)
        env = Environment(self.context, gap.objective(), only_navigates=not self.may_reset)
        restart = (lambda: self.replay_up_to(index)) if self.may_reset else None
        search = GoalSearch(env, restart, self.rng, self.options, gap.given_words)
        try:
            way = search.cross()
        except NoWay as error:
            self.notes = {note: None for note in self.notes if "repaired" not in note}
            raise self.not_found(gap.steps[env.subgoals_reached], env, error.stop) from None
        if typed := [words for words in gap.given_words if any(action.value == words for action in way)]:
            self.notes[
                f"line {gap.steps[0].line}: no other way was found, so the runner typed {sentences.listed(typed)}"
            ] = None
        if (step := gap.steps[-1]).role == "then" and not gap.ending and any(map(_changes_data, way)):
            self.notes[f"line {step.line}: the runner changed data on its way here, so it may have made this true"] = (
                None
            )
        if way and not self.may_reset:
            self.notes[
                f"line {gap.steps[-1].line}: after a Python step the app is not reset, so this way is not the plainest"
            ] = None
        return way

    def not_found(self, step: Step, env: Environment, stop: Stop) -> NotPassed:
        states = [
            screen
            for screen in (env.start.screen, *self.context.app_model.names.values())
            if screen.presence == Presence.IN_APP
        ]
        lines = [f"The runner found no way to this step: {stop.value}."]
        if env.timekeeper and stop in (Stop.TOO_SLOW, Stop.TOO_CLOSE):
            lines.append(
                "The last change came between {:.2f} and {:.2f} seconds after its action.".format(
                    *env.timekeeper.last_change
                )
            )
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
