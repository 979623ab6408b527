"""Takes the written actions, and looks for outcomes. Here the runner may only look, and the oracle judges."""

import logging
from collections.abc import Callable

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import AssertionKind, Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.stages import Act, Check, Outcomes
from gherkin2ltl.language.lowering.to_ltl import demands_of, formula_of, is_met_by_nothing, seconds_to_look
from gherkin2ltl.logic.formula import atoms_of
from gherkin2ltl_runner.execution.scenario.waiting import Test, look_for, wait_for
from gherkin2ltl_runner.execution.verdict.cold_start import ColdStartLog
from gherkin2ltl_runner.gui.actions.resolve import Ambiguous, is_offered
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.text.wording import seconds
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.diagnostics import Diagnosis, Timing, diagnose, timing_of
from gherkin2ltl_runner.oracle.health import is_broken, is_loading
from gherkin2ltl_runner.oracle.oracle import Judgement, judge
from gherkin2ltl_runner.oracle.sampler import date_of
from gherkin2ltl_runner.oracle.valuation import AT_REST, was_message
from gherkin2ltl_runner.search.context import SearchContext
from gherkin2ltl_runner.secrets.redaction import resolved

_JUST_AFTER = 0.001  # seconds, so that a wait surely ends past its bound
_log = logging.getLogger(__name__)


class StepFailed(Gherkin2LtlError):
    def __init__(self, diagnosis: Diagnosis) -> None:
        super().__init__(diagnosis.message)
        self.diagnosis = diagnosis


class StepExecutor:
    """For one trace."""

    def __init__(self, context: SearchContext, slow_responses: ColdStartLog) -> None:
        self._context, self._session, self._slow_responses = context, context.session, slow_responses
        self.warnings: dict[str, None] = {}
        self.timings: list[Timing] = []
        self.doubts: list[Diagnosis] = []  # of outcomes that the oracle left unknown
        self.slow_starts: list[Diagnosis] = []

    def act(self, stage: Act) -> None:
        session, step = self._session, stage.step
        action = resolved(stage.action, session.here.remembered)
        give_up = session.clock.now() + session.timeout
        self._past_banners(lambda screen: is_offered(screen, action), lambda test: look_for(session, test, give_up))
        while True:
            try:
                position = session.act(stage.action, concrete=self._context.filler.concrete(session, stage.action))
                break
            except Ambiguous as error:
                raise StepFailed(Diagnosis(step, sentences.ambiguity(error, session.screen, action), True)) from None
            except NotActionable as error:
                if not (self._context.banners.dismiss(session) or self._wait_for_a_change(give_up)):
                    raise StepFailed(Diagnosis(step, sentences.no_target(action, str(error), session.screen))) from None
        self.require_running(step)
        if position.no_effect:
            message = f"This step had no effect: {position.no_effect}.\n{sentences.on_screen(session.screen)}"
            raise StepFailed(Diagnosis(step, message))
        if action.verb in (Verb.CHECK, Verb.UNCHECK) and action.target and position.widget:
            wanted = action.verb == Verb.CHECK
            if position.widget.checked == wanted:
                self._warn(step, f"the box was already {action.verb}ed, so this step did nothing")
            elif [box.checked for box in find(position.screen, action.target, action.verb)] == [not wanted]:
                self._warn(step, f"the box was tapped, but it did not become {action.verb}ed")

    def _wait_for_a_change(self, give_up: float) -> bool:
        content = self._session.here.last_read.content
        return wait_for(self._session, lambda screen: screen.content != content, give_up)

    def _past_banners(self, test: Test, look: Callable[[Test], bool]) -> bool:
        """A banner may be there already, or come while the runner waits."""
        session = self._session
        while not test(session.here.last_read) and self._context.banners.dismiss(session):
            pass
        return look(test) or (self._context.banners.dismiss(session) and look(test))

    def require_running(self, step: Step, thorough: bool = False) -> None:
        """A thorough look also finds a crash from which the app has restarted by itself."""
        incidents = self._session.incidents() if thorough else []
        if crash := next((each.detail for each in incidents if each.is_fatal), ""):
            self._session.note_crash(crash)
        if self._session.screen.crash:
            raise StepFailed(Diagnosis(step, f"The app crashed: {self._session.screen.crash}"))
        self.warnings |= {f"on the way, a {each.kind}: {each.detail}": None for each in incidents}

    def look_for(self, run: Outcomes, is_last: bool) -> None:
        """Stops the run if the oracle finds these outcomes false."""
        session = self._session
        demands, began = demands_of(run, session.timeout, is_last), len(session.trace) - 1
        cause = next(at for at in range(began, -1, -1) if session.trace[at].anchor is None)
        formula = formula_of(demands)
        outcomes = atoms_of(formula)  # the diagnosis asks about each part, also after the verdict is known

        def judged() -> Judgement:
            for position in session.trace[began:]:
                position.judging = True
            return judge(formula, session.trace, cause, also=outcomes)

        have_come = all(map(self._look, run.checks))
        judgement = judged()
        if not judgement.holds and session.here.last_read.motion not in AT_REST:
            if have_come:
                self._wait_for_timers(run, is_last)
            session.here.waited_out = True  # `still` holds from here: the wait is over, or none was allowed
            judgement = judged()
        self._time(run, judgement)
        if not judgement.holds:
            self.doubts.append(diagnose(demands, judgement, session.trace))
        if judgement.holds is False:
            raise StepFailed(self.doubts[-1])

    def _wait_for_timers(self, run: Outcomes, is_last: bool) -> None:
        """In the middle of a scenario, only until an absence's deadline, and not while a toast shows."""
        session = self._session
        until = session.clock.now() + session.timeout
        if not is_last:
            limits = [check.expect.within or 0.0 for check in run.checks if is_met_by_nothing(check.expect)]
            has_toast = any(widget.message for widget in session.here.last_read.widgets)
            until = min(until, session.here.cause.sent + max(limits, default=0.0) * (not has_toast))
        _log.info("waiting for what the action has scheduled")
        wait_for(session, lambda screen: screen.motion in AT_REST, until)

    def _time(self, run: Outcomes, judgement: Judgement) -> None:
        for check in (check for check in run.checks if check.expect.within is not None):
            self.timings.append(timing := timing_of(*check, judgement))
            if judgement.holds and (took := self._slow_responses.missed_earlier(check, self._session.trace)):
                earlier = f"But earlier, while the runner was searching, the same action took over {seconds(took)}."
                message = f"{timing.measured} {earlier} Is it slow only the first time? Try --reset."
                self.slow_starts.append(Diagnosis(check.step, message))

    def _test(self, expect: Expect) -> Test:
        """Make the test for when to stop looking. The verdict is not taken from it."""
        session, needs_health = self._session, is_met_by_nothing(expect)

        def test(screen: Screen) -> bool:
            here = session.here
            holds = here.evaluate(expect.observation, screen.uncovered if expect.absent else screen).holds
            if holds is None:  # waiting on would only let a toast that may still show go for certain
                return screen.has_old_toast and not expect.absent
            if holds == expect.absent:
                return False
            return not needs_health or not (
                screen.presence != AppState.IN_APP
                or is_loading(screen)
                or is_broken(session.trace, len(session.trace) - 1, screen)
            )

        return test

    def _look(self, check: Check) -> bool:
        """Look for one outcome, and return whether it may have come."""
        session, (step, expect) = self._session, check
        test, cause = self._test(expect), session.here.cause
        _log.info("line %d: looking for: %s", step.line, step.text)
        give_up = session.clock.now() + seconds_to_look(expect, session.timeout)
        if expect.within is not None:  # it looks on past a deadline, to be able to say how late the outcome was
            give_up = cause.sent + expect.within + session.timeout
        if expect.must_not_appear and session.here.appearance(expect.observation):
            return False
        if not (self._has_come_and_gone(expect, test) or self._comes(expect, test, give_up)):
            return session.here.evaluate(expect.observation).holds is None
        if session.here.added and session.here.action and session.here.action.verb == Verb.HOVER:
            self._warn(step, "this showed only once the runner hovered over something")
        if expect.lasting is not None:
            wait_for(session, lambda screen: not test(screen), self._since(test) + expect.lasting + _JUST_AFTER)
        session.here.judged.append(expect)
        could_hold_before = not expect.absent and not expect.observation.compares_with_before
        if could_hold_before and cause.previous and not cause.added and test(cause.previous):
            self._warn(step, "this already held before the action, so it shows little. Check something that it changes")
        return True

    def _has_come_and_gone(self, expect: Expect, test: Test) -> bool:
        here = self._session.here
        if (
            expect.absent
            or expect.observation.aspect not in (AssertionKind.SHOWN, AssertionKind.EITHER)
            or test(here.last_read)
        ):
            return False
        if expect.lasting is not None:
            return here.appearance(expect.observation) is not None
        return was_message(here, expect.observation)[-1]

    def _since(self, test: Test) -> float:
        """From when it has surely held. Only a written action's own readings are all on the sampled trace."""
        here, cause = self._session.here, self._session.here.cause
        readings = here.readings_since_action
        first = len(readings)
        while first and test(readings[first - 1].screen):
            first -= 1
        is_sampled = first < len(cause.readings) and cause.action is not None and not cause.added
        return date_of(cause, first).latest if is_sampled else here.readings[-1].end

    def _comes(self, expect: Expect, test: Test, give_up: float) -> bool:
        session, observation = self._session, expect.observation
        if observation.is_about_the_page:
            return wait_for(session, test, give_up)
        if not (expect.absent or observation.needs_whole_screen):
            came = self._past_banners(test, lambda test: look_for(session, test, give_up))
            return came or self._has_come_and_gone(expect, test)
        while True:
            if expect.absent or not session.screen.partial:
                came = wait_for(session, test, give_up)
                if not came or not session.screen.partial:
                    return came
            session.survey()
            if test(session.here.survey or session.screen):
                return True
            if session.clock.now() >= give_up:
                return False
            session.wait(give_up, lambda screen: screen.content)

    def _warn(self, step: Step, message: str) -> None:
        self.warnings[f"line {step.line}: {message}"] = None
