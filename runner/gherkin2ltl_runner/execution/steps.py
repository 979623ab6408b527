"""Carries out the steps that have no gap before them, and judges outcomes. Here the runner may only look."""

from collections.abc import Callable

from gherkin2ltl.language.documents import Step
from gherkin2ltl.language.meaning import Aspect, Expect
from gherkin2ltl.language.stages import Act, Check, Outcomes
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl.language.wording import describe_target
from gherkin2ltl_runner.execution.deadlines import SlowResponses, bracket, meets
from gherkin2ltl_runner.execution.looking import Test, look_for, wait_for
from gherkin2ltl_runner.execution.results import NotPassed, Status, Timing
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.gestures import Ambiguous, is_offered
from gherkin2ltl_runner.gui.observing import holds
from gherkin2ltl_runner.gui.screen import Motion, Presence, Screen
from gherkin2ltl_runner.gui.secrets import resolved
from gherkin2ltl_runner.gui.session import Session
from gherkin2ltl_runner.gui.targets import containers, find
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.oracle import sentences
from gherkin2ltl_runner.oracle.sentences import seconds
from gherkin2ltl_runner.search.forms.filler import Filler

EVENTUALLY_SECONDS = 60.0
_NEEDS_THE_WHOLE_SCREEN = (Aspect.COUNT, Aspect.ORDER)
_SCROLLING_CANNOT_HELP = (Aspect.SCREEN, Aspect.ACTIVITY, Aspect.URL, Aspect.TITLE, Aspect.UNCHANGED, Aspect.AWAKE)


def _is_met_by_nothing(expect: Expect) -> bool:
    """An absence, or a count that an empty screen would meet."""
    observation = expect.observation
    return expect.absent or (observation.aspect == Aspect.COUNT and holds(observation, Screen()))


class StepExecutor:
    def __init__(self, session: Session, filler: Filler, slow_responses: SlowResponses) -> None:
        self._session, self._filler, self._slow_responses = session, filler, slow_responses
        self.warnings: dict[str, None] = {}
        self.timings: list[Timing] = []

    def begin_run(self) -> None:
        self.warnings, self.timings = {}, []

    def act(self, stage: Act) -> None:
        session, step = self._session, stage.step
        action = resolved(stage.action, session.here.remembered)
        give_up = session.clock.now() + session.timeout
        look_for(session, lambda screen: is_offered(screen, action), give_up)
        while True:
            try:
                position = session.act(stage.action, concrete=self._filler.concrete(session, stage.action))
                break
            except Ambiguous as error:
                message = sentences.ambiguity(error, session.screen, action)
                raise NotPassed(Status.FAILED, step, message, ambiguous=True) from None
            except NotDone as error:
                covered = session.screen.content  # it may be uncovered in time
                if not wait_for(session, lambda screen, covered=covered: screen.content != covered, give_up):  # type: ignore[misc]
                    raise NotPassed(
                        Status.FAILED, step, sentences.no_target(action, str(error), session.screen)
                    ) from None
        if action.verb in (Verb.CHECK, Verb.UNCHECK) and action.target and position.widget:
            wanted = action.verb == Verb.CHECK
            if position.widget.checked == wanted:
                self._warn(step, f"the box was already {action.verb}ed, so this step did nothing")
            elif [box.checked for box in find(position.screen, action.target, action.verb)] == [not wanted]:
                self._warn(step, f"the box was tapped, but it did not become {action.verb}ed")
        self.require_running(step)

    def require_running(self, step: Step, thorough: bool = False) -> None:
        """A thorough look also finds a crash from which the app has restarted by itself."""
        incidents = self._session.incidents() if thorough else []
        crash = self._session.screen.crash or next((each.detail for each in incidents if each.is_fatal), "")
        if crash:
            raise NotPassed(Status.FAILED, step, f"The app crashed: {crash}")
        self.warnings |= {f"on the way, a {each.kind}: {each.detail}": None for each in incidents}

    def judge(self, run: Outcomes, is_last: bool) -> None:
        for check in run.checks:
            self._outcome(check)
        absences = [check for check in run.checks if _is_met_by_nothing(check.expect)]
        if absences and is_last:
            self._linger(absences)
        for check in absences:
            if check.expect.must_not_appear:
                self._require_no_appearance(check)

    def _linger(self, absences: list[Check]) -> None:
        """Nothing follows, so let whatever the action has scheduled come before saying that nothing came."""
        session = self._session
        held = [check for check in absences if self._test(check.expect, lambda: session.here)(session.screen)]
        give_up = session.clock.now() + session.timeout
        wait_for(session, lambda screen: screen.motion in (Motion.STILL, Motion.UNKNOWN), give_up)
        for check in held:
            if not self._test(check.expect, lambda: session.here)(session.screen):
                raise self._failure(check, "It held only for a moment.\n")

    def _test(self, expect: Expect, position: Callable[[], Position]) -> Test:
        if expect.absent:
            return lambda screen: (
                screen.presence == Presence.IN_APP and not position().observes(expect.observation, screen)
            )
        return lambda screen: position().observes(expect.observation, screen)

    def _outcome(self, check: Check) -> None:
        session, (step, expect) = self._session, check
        test, cause = self._test(expect, lambda: session.here), session.here.cause
        give_up = session.clock.now() + (EVENTUALLY_SECONDS if expect.eventually else session.timeout)
        if expect.within is not None:  # it looks on past a deadline, to be able to say how late the outcome was
            give_up = cause.sent + expect.within + session.timeout
        if expect.must_not_appear:
            self._require_no_appearance(check)
        came = self._comes(expect, test, give_up)
        if expect.within is not None:
            self._require_in_time(check, test, came)
        if not came:
            raise self._failure(check)
        self._require_a_clear_view(check)
        if session.here.added and session.here.action and session.here.action.verb == Verb.HOVER:
            self._warn(step, "this showed only once the runner hovered over something")
        if expect.lasting is not None:
            self._require_lasting(check, test, expect.lasting)
        session.here.judged.append(expect)
        shows_nothing = not expect.absent and expect.observation.aspect not in (Aspect.UNCHANGED, Aspect.CHANGE)
        if shows_nothing and cause.previous and not cause.added and test(cause.previous):
            self._warn(step, "this already held before the action, so it shows little about what the action does")

    def _require_a_clear_view(self, check: Check) -> None:
        """An outcome that holds for want of a place to look, or in one of two places, shows nothing."""
        session, (step, expect) = self._session, check
        screen = session.here.survey or session.screen
        if screen.truncated and (expect.absent or expect.observation.aspect in _NEEDS_THE_WHOLE_SCREEN):
            raise NotPassed(Status.INCONCLUSIVE, step, "This needs the whole page, and the page is too long to read.")
        target = resolved(expect.observation, session.here.remembered).target
        if target is None or target.inside is None or target.inside.name is None:
            return
        place, found = target.inside, containers(screen, target.inside)
        if not expect.absent and place.role == "row" and len(found) > 1:
            raise NotPassed(Status.FAILED, step, sentences.ambiguity(Ambiguous(place, found), screen), ambiguous=True)
        if not found and not any(containers(position.screen, place) for position in session.trace):
            message = f"There was no place to look: {describe_target(place)} never showed."
            raise NotPassed(Status.FAILED, step, f"{message}\n{sentences.on_screen(screen)}")

    def _comes(self, expect: Expect, test: Test, give_up: float) -> bool:
        session, aspect = self._session, expect.observation.aspect
        if aspect in _SCROLLING_CANNOT_HELP:
            return wait_for(session, test, give_up)
        if not (expect.absent or aspect in _NEEDS_THE_WHOLE_SCREEN):
            return look_for(session, test, give_up)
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

    def _failure(self, check: Check, opening: str = "") -> NotPassed:
        here = self._session.here
        observation = resolved(check.expect.observation, here.remembered)
        rivals = sentences.rivals(observation, here.screen)
        if len(rivals) > 1 and observation.target:
            message = sentences.ambiguity(Ambiguous(observation.target, rivals), here.screen)
            return NotPassed(Status.FAILED, check.step, message, ambiguous=True)
        return NotPassed(Status.FAILED, check.step, opening + sentences.instead(check.expect, observation, here))

    def _require_no_appearance(self, check: Check) -> None:
        if screen := self._session.here.appearance(check.expect.observation):
            is_gone = self._test(check.expect, lambda: self._session.here)(self._session.screen)
            opening = "It appeared, if only for a moment." if is_gone else "It appeared."
            raise NotPassed(Status.FAILED, check.step, f"{opening}\n{sentences.on_screen(screen)}")

    def _require_in_time(self, check: Check, test: Test, came: bool) -> None:
        session, (step, expect) = self._session, check
        limit = expect.within or 0.0
        earliest, latest = bracket(session.here, test)
        if came and latest is None:  # it took a survey to see it
            latest = session.clock.now() - session.here.cause.sent
        self.timings.append(Timing(step.line, limit, earliest, latest if came else None))
        if not came or latest is None:
            raise self._failure(
                check, f"It had not happened after {seconds(earliest)}; the limit is {seconds(limit)}.\n"
            )
        measured = f"It took between {earliest:.2f} and {latest:.2f} seconds; the limit is {seconds(limit)}."
        if not meets(limit, earliest):
            raise NotPassed(Status.FAILED, step, f"Too late. {measured}")
        if not meets(limit, latest):
            raise NotPassed(
                Status.INCONCLUSIVE, step, f"The deadline fell between two readings of the screen. {measured}"
            )
        if earlier := self._slow_responses.earlier_try(session.trace):
            first, arrived = bracket(earlier, self._test(expect, lambda: earlier))
            if first > limit and arrived is not None:
                message = f"{measured} But earlier, while the runner was searching, the same action took over {seconds(first)}."
                raise NotPassed(Status.INCONCLUSIVE, step, f"{message} Is it slow only the first time? Try --reset.")

    def _require_lasting(self, check: Check, test: Test, duration: float) -> None:
        session = self._session
        readings = session.here.readings_since_action
        # The last unbroken run of readings with it; a message may have come and gone already.
        last = max((index for index, reading in enumerate(readings) if test(reading.screen)), default=len(readings) - 1)
        first = last
        while first and test(readings[first - 1].screen):
            first -= 1
        began = readings[first - 1].start if first else session.here.cause.sent, readings[first].end
        if last == len(readings) - 1:
            wait_for(session, lambda screen: not test(screen), began[1] + duration)
        after = session.here.readings_since_action[first:]
        gone = next((index for index, reading in enumerate(after) if not test(reading.screen)), None)
        if gone is None:
            return
        shortest, longest = after[max(gone - 1, 0)].start - began[1], after[gone].end - began[0]
        if shortest < duration:
            message = f"It held for between {max(shortest, 0):.2f} and {longest:.2f} seconds, not {seconds(duration)}."
            status = Status.FAILED if longest < duration else Status.INCONCLUSIVE
            raise NotPassed(status, check.step, f"{message}\n{sentences.on_screen(after[gone].screen)}")

    def _warn(self, step: Step, message: str) -> None:
        self.warnings[f"line {step.line}: {message}"] = None
