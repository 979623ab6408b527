"""Explains why a search found no way: how far it got, what stopped it there, and what to do about it."""

from collections.abc import Iterator, Sequence

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.assumptions import Reason
from gherkin2ltl_runner.execution.verdict.result import Frame, NotPassed, Status
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.locators.resolve import containers
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, stems
from gherkin2ltl_runner.gui.text.wording import listed, nearest
from gherkin2ltl_runner.oracle.sentences import name_of
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.forms.filler import forms_on, is_sign_in
from gherkin2ltl_runner.search.goal_search import Stop
from gherkin2ltl_runner.search.policy.priors import relevance

MAX_NAMED = 6  # controls or requests in one sentence
HOW_TO_ALLOW_WRITES = (
    "If the app's data is disposable, add this line to [tool.gherkin2ltl] in pyproject.toml: read-only = false"
)


class NotFoundReport:
    def __init__(self, step: Step, env: Environment, stop: Stop, was_still_finding: bool) -> None:
        """Gather what the search saw. `was_still_finding`: it kept meeting new screens, or had not looked everywhere once."""
        self._step, self._env, self._stop, self._was_still_finding = step, env, stop, was_still_finding
        known = (env.start.screen, *env.seen.values(), *env.context.app_model.names.values())
        self._screens = [screen for screen in known if screen.presence == AppState.IN_APP]
        wanted = [words.partition("\n")[0] for words in map(env.objective.words_of, env.objective.atoms) if words]
        target = env.objective.ending.target if env.objective.ending else None
        wanted = [target.name or ""] if target and (target.name or "\0") in step.text else wanted
        self._wanted = ([words for words in wanted if words in step.text] or wanted or [""])[-1]
        self._places = {
            name: screen
            for screen in reversed(self._screens)
            for name in (*screen_names(screen)[:2], *(widget.name for widget in screen.widgets))
            if name
        }
        self._near = nearest(self._wanted, self._places) if self._wanted else []

    def verdict(self) -> NotPassed:
        env, stop = self._env, self._stop
        if stop in (Stop.TOO_SLOW, Stop.TOO_CLOSE, Stop.UNSTEADY):
            lines, screen = list(self._timing()), env.screen
        elif env.obstacle:
            stop, screen = Stop.OBSTACLE, env.obstacle[1]
            lines = list(self._obstacle(screen))
        elif pinned := list(self._pinned()):
            return NotPassed(Status.NOT_FOUND, self._step, "\n".join(pinned), nearest=Frame(env.furthest, None))
        elif env.near_name:
            lines, screen = [*self._extent(), *self._budget()], env.near_name[0]
        else:
            barriers = [*self._forms(), *self._care()]
            lines = [*self._extent(), *barriers, *self._names(is_explained=bool(barriers)), *self._budget()]
            screen = self._barrier_screen() or (self._places[self._near[0]] if self._near else env.furthest)
        reason = {Stop.TOO_CLOSE: Reason.UNDECIDED, Stop.UNSTEADY: Reason.UNSTEADY}.get(stop)
        status = Status.INCONCLUSIVE if reason else Status.NOT_FOUND
        is_timing = stop in (Stop.TOO_SLOW, Stop.TOO_CLOSE, Stop.UNSTEADY)
        opening = [] if is_timing else list(self._read_only())
        causes = [] if is_timing or env.obstacle else [*self._near_name(), *self._editions()]
        message = "\n".join([*causes, *(opening or [f"The runner found no way to this step: {stop.value}."]), *lines])
        return NotPassed(status, self._step, message, nearest=Frame(screen, None), reason=reason)

    def _near_name(self) -> Iterator[str]:
        """Offer the step with the name that the app has, if a control is spelt almost as the step says."""
        ending = self._env.objective.ending
        if self._env.near_name and ending and ending.target and (wanted := ending.target.name):
            screen, name = self._env.near_name
            if wanted in self._step.text:
                yield f"There is no {quote(wanted)}, but {name_of(screen)} has {quote(name)}. If that is meant, write:"
                yield f"  {self._step.text.replace(wanted, name, 1)}"

    def _pinned(self) -> Iterator[str]:
        """Say so if the step can be taken, but only where the Given before it no longer holds."""
        objective = self._env.objective
        if not (objective.ending and objective.subgoals and self._env.subgoals_reached == len(objective.subgoals)):
            return
        if screen := next((each for each in self._screens if is_offered(each, objective.ending)), None):
            yield f"This step can be taken on {name_of(screen)}, but the Given before it must still hold. To let the runner leave, write:"
            yield f"  later {self._step.text}"

    def _editions(self) -> Iterator[str]:
        if switches := [move for move, is_a_switch in self._env.context.switches.items() if is_a_switch]:
            yield f"The runner does not change the app's edition, language or role. If that is meant, add the step: {switches[0]}"

    def _read_only(self) -> Iterator[str]:
        """Name the writes that were blocked, the latest first, and the line that lets them go."""
        safety, blocked = self._env.context.safety, self._env.context.blocked
        if not blocked:
            return
        why = "no `reset` is set" if safety.trusts_what_is_written else "`read-only` is set"
        yield f"The runner found no way to this step without changing data, which it may not do while {why}."
        yield HOW_TO_ALLOW_WRITES
        for request, position in list(blocked.items())[::-1][:MAX_NAMED]:
            if position.action and position.previous:
                yield f"It blocked {request} after: {describe(position.action)}, on {name_of(position.previous)}."
        yield "If the way needs one of those, you can also write its step, which may send anything."

    def _timing(self) -> Iterator[str]:
        env = self._env
        if self._stop == Stop.UNSTEADY:
            yield "If the app keeps state on a server, give --reset a command that restores it."
        elif judgement := env.judgement():
            sent, last = env.context.session.here.cause.sent - env.start.sent, judgement.samples[-1]
            yield f"The last change came between {last.earliest - sent:.2f} and {last.time - sent:.2f} seconds after its action."

    def _obstacle(self, screen: Screen) -> Iterator[str]:
        objective = self._env.objective
        assert objective.ending and objective.ending.target
        reason = objective.obstruction(screen, self._env.start.remembered)
        yield f"It saw {describe_target(objective.ending.target)} on {name_of(screen)}, but {reason}."
        yield "If something has to be done first, add that step before this one."

    def _extent(self) -> Iterator[str]:
        env = self._env
        if screen_names(env.furthest) and env.furthest.content != env.start.screen.content:
            yield f"It got as far as {name_of(env.furthest)}."

    def _barrier_screen(self) -> Screen | None:
        return next((screen for screen, _ in self._env.context.filler.unpassed.values()), None)

    def _forms(self) -> Iterator[str]:
        filler = self._env.context.filler
        for field, sources in filler.contradictions:
            yield f"No value can satisfy the field {quote(field)}, which asks for all of: {listed(sources)}."
        for screen, failure in [] if filler.contradictions else list(filler.unpassed.values())[-2:]:
            if any(map(is_sign_in, forms_on(screen))) and not filler.has_account:
                yield f"It could not sign in on {name_of(screen)}. Add the steps that sign in, before this one."
            else:
                yield f"The form on {name_of(screen)} was never passed. Of {quote(failure.field)} it said {listed([failure.message])}."
                yield f'If the way needs that form, add its step: I type "…" into {quote(failure.field)}'

    def _care(self) -> Iterator[str]:
        """List the controls that the safety policy skipped, if they bear on the goal or end the furthest screen."""
        env, avoided = self._env, self._env.action_space.avoided
        goal = " ".join(map(env.objective.words_of, env.objective.atoms))
        related = [name for name in avoided if relevance(name, goal)]
        related.sort(key=lambda name: -len(stems(name) & stems(goal)))
        last = [name for name, screen in avoided.items() if screen.heading == env.furthest.heading]
        likely = [name for name in (*related, *last) if name and not lexicon.mentions("signs_out", as_name(name))]
        if names := list(dict.fromkeys(likely))[:MAX_NAMED]:
            yield (
                "To be safe it did not tap " + "; ".join(f"{listed([n])} on {name_of(avoided[n])}" for n in names) + "."
            )
            yield f"If the way needs one of those, list it under `allow`, or add its step: I tap {quote(names[0])}"

    def _names(self, is_explained: bool) -> Iterator[str]:
        if self._near:
            yield (
                "The nearest names seen: "
                + "; ".join(f"{listed([n])} on {name_of(self._places[n])}" for n in self._near)
                + "."
            )
        target = self._env.objective.ending.target if self._env.objective.ending else None
        if target and target.inside and not any(containers(screen, target.inside) for screen in self._screens):
            yield f"It never saw {describe_target(target.inside)}."
        elif self._wanted and not self._was_still_finding and not _shows(self._screens, self._wanted):
            yield f"{'Otherwise, ' if is_explained else ''}{quote(self._wanted)} may be gone or renamed: no screen showed it."

    def _budget(self) -> Iterator[str]:
        context = self._env.context
        if self._stop == Stop.BUDGET and self._was_still_finding:
            option = "--max-actions" if context.session.actions >= context.action_limit else "--max-seconds"
            yield f"It had more to try. Raise {option}, or add a step that says where to go."


def _shows(screens: Sequence[Screen], words: str) -> bool:
    return any(
        find_words(words, f"{widget.name}\n{widget.readable}") for screen in screens for widget in screen.widgets
    )
