"""Takes the written actions, and looks for outcomes. Here the runner may only look, and the oracle judges."""

import logging
from collections.abc import Callable

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Expect
from gherkin2ltl.language.ir.verbs import SENDS, Trait, Verb
from gherkin2ltl.language.lowering.segments import Segment
from gherkin2ltl.language.lowering.stages import Act, Check, Gap, Outcomes
from gherkin2ltl.language.lowering.to_ltl import demands_of, formula_of, is_met_by_nothing, seconds_to_look
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.logic.formula import atoms_of
from gherkin2ltl_runner.execution.scenario.waiting import Test, look_for, look_for_a_control, wait_for
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.execution.verdict.cold_start import ColdStartLog
from gherkin2ltl_runner.execution.verdict.evidence import Met
from gherkin2ltl_runner.execution.verdict.result import NotPassed, Status
from gherkin2ltl_runner.gui.actions.resolve import Ambiguous, is_offered
from gherkin2ltl_runner.gui.driver import Incident, NotActionable
from gherkin2ltl_runner.gui.locators.resolve import find
from gherkin2ltl_runner.gui.locators.screen_names import page_of
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.gui.session.trace import Position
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
    """Carries out the steps of one trace, and keeps what the verdict needs to know of them."""

    def __init__(self, context: SearchContext, cold_starts: ColdStartLog) -> None:
        self._context, self._session, self._cold_starts = context, context.session, cold_starts
        self.notes: dict[str, None] = {}
        self.assumptions: list[Assumption] = []
        self.met: list[Met] = []
        self.timings: list[Timing] = []
        self.undecided: list[Diagnosis] = []  # of outcomes that the oracle left unknown
        self.incidents: list[Incident] = []
        self._acting_as: str | None = None  # the keyword of the actions since the last outcomes

    def act(self, stage: Act) -> None:
        session, step = self._session, stage.step
        action = resolved(stage.action, session.here.remembered)
        give_up = session.clock.now() + session.timeout
        look = look_for_a_control if action.verb == Verb.TAP else look_for
        self._past_banners(lambda screen: is_offered(screen, action), lambda test: look(session, test, give_up))
        self._set_old_mail_aside(stage)
        while True:
            try:
                position = session.act(stage.action, concrete=self._context.filler.concrete(session, stage.action))
                break
            except Ambiguous as error:
                raise StepFailed(Diagnosis(step, sentences.ambiguity(error, session.screen, action), True)) from None
            except NotActionable as error:
                if not (self._context.banners.dismiss(session) or self._wait_for_a_change(give_up)):
                    raise StepFailed(Diagnosis(step, sentences.no_target(action, error, session.screen))) from None
        self.require_running(step)
        if position.no_effect and action.verb == Verb.SEND_REQUEST:  # the step may be as much to blame as the app
            raise NotPassed(Status.INCONCLUSIVE, step, position.no_effect, reason=Reason.NOT_SEEDED)
        if position.no_effect and action.verb.has(Trait.OF_THE_SERVER):
            raise StepFailed(Diagnosis(step, position.no_effect))
        if position.no_effect:
            message = f"This step had no effect: {position.no_effect}.\n{sentences.on_screen(session.screen)}"
            raise StepFailed(Diagnosis(step, message))
        if action.verb in (Verb.CHECK, Verb.UNCHECK) and action.target and position.widget:
            wanted = action.verb == Verb.CHECK
            if position.widget.checked == wanted:
                self._note(step, f"the box was already {action.verb}ed, so this step did nothing")
            elif [box.checked for box in find(position.screen, action.target, action.verb)] == [not wanted]:
                self._note(step, f"the box was tapped, but it did not become {action.verb}ed")

    def _set_old_mail_aside(self, stage: Act) -> None:
        """Credit a run of actions with no mail that a Given, the search or an action that has been judged brought."""
        verb = stage.action.verb
        if verb in SENDS or not verb.traits & (Trait.SETS_UP | Trait.PASSIVE | Trait.REMEMBERS):
            if stage.step.role != self._acting_as or stage.gap != Gap.NONE:
                self._session.backend.set_old_mail_aside()
            self._acting_as = stage.step.role

    def _wait_for_a_change(self, give_up: float) -> bool:
        content = self._session.here.last_read.content
        return wait_for(self._session, lambda screen: screen.content != content, give_up)

    def _past_banners(self, test: Test, look: Callable[[Test], bool]) -> bool:
        """Look, closing any named banner that is there already or comes meanwhile."""
        session = self._session
        while not test(session.here.last_read) and self._context.banners.dismiss(session):
            pass
        return look(test) or (self._context.banners.dismiss(session) and look(test))

    def require_running(self, step: Step, thorough: bool = False) -> None:
        """Stop the run if the app has crashed. A thorough look also finds a crash that it restarted from."""
        incidents = self._session.incidents() if thorough else []
        if crash := next((each.detail for each in incidents if each.is_fatal), ""):
            self._session.note_crash(crash)
        if self._session.screen.crash:
            raise StepFailed(Diagnosis(step, f"The app crashed: {self._session.screen.crash}"))
        self.incidents += incidents

    def look_for(self, run: Outcomes, following: Segment | None) -> None:
        """Look for outcomes, and stop the run if the oracle finds them false."""
        session, is_last, self._acting_as = self._session, following is None, None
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
        must_stay = following is None or self._may_be_taken_back(run, following)
        if session.here.last_read.motion not in AT_REST and (not judgement.holds or (must_stay and not is_last)):
            if have_come:
                self._wait_for_timers(run, must_stay)
            session.here.waited_out = True  # `still` holds from here: the wait is over, or none was allowed
            judgement = judged()
        self._time(run, judgement)
        self.met.append(Met(run.checks, session.here))
        if not judgement.holds:
            self.undecided.append(diagnose(demands, judgement, session.trace))
        if judgement.holds is False:
            raise StepFailed(self.undecided[-1])

    def watch_until_still(self) -> None:
        """Add a position for each change that the last action's timers still bring."""
        session = self._session
        until = session.clock.now() + session.timeout
        while session.here.last_read.motion not in AT_REST and session.clock.now() < until:
            shown = session.here.last_read.content
            position = session.wait(until, lambda screen: (screen.content, screen.motion in AT_REST))
            if all(reading.screen.content == shown for reading in position.readings):
                session.trace.pop()  # a formula may count positions, and nothing happened in this one
                return

    def _may_be_taken_back(self, run: Outcomes, following: Segment) -> bool:
        """Return whether to watch outcomes in mid-scenario until the app is still, before going on."""
        here = self._session.here
        if here.last_read.motion in AT_REST or (isinstance(following, Act) and _cannot_wait(following.action, here)):
            return False
        lasting = (expect for _, expect in run.checks if expect.lasting is None)
        return any(expect.absent or not was_message(here, expect.observation)[-1] for expect in lasting)

    def _wait_for_timers(self, run: Outcomes, must_stay: bool) -> None:
        """Wait until the app is still, or else only until an absence's deadline, and not while a toast shows."""
        session = self._session
        until = session.clock.now() + session.timeout
        if not must_stay:
            limits = [check.expect.within or 0.0 for check in run.checks if is_met_by_nothing(check.expect)]
            has_toast = any(widget.message for widget in session.here.last_read.widgets)
            until = min(until, session.here.cause.sent + (0.0 if has_toast else max(limits, default=0.0)))
        _log.info("waiting for what the action has scheduled")
        wait_for(session, lambda screen: screen.motion in AT_REST, until)

    def _time(self, run: Outcomes, judgement: Judgement) -> None:
        for check in (check for check in run.checks if check.expect.within is not None):
            self.timings.append(timing := timing_of(*check, judgement))
            if judgement.holds and (took := self._cold_starts.missed_earlier(check, self._session.trace)):
                earlier = f"But earlier, while the runner was searching, the same action took over {seconds(took)}."
                message = f"{timing.measured} {earlier} Is it slow only the first time? Try --reset."
                self.assumptions.append(Assumption(Reason.SLOW_FIRST_TIME, check.step.line, message))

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
        if session.here.added and (look := session.here.action) and look.verb == Verb.HOVER:
            hover = describe(look)
            message = f"This showed only while the runner hovered. If it should, add before this step: {hover}"
            self.assumptions.append(
                Assumption(Reason.ONLY_ON_HOVER, step.line, message, Edit("insert", step.line, hover))
            )
        if expect.lasting is not None:
            wait_for(session, lambda screen: not test(screen), self._since(test) + expect.lasting + _JUST_AFTER)
        session.here.judged.append(expect)
        return True

    def _has_come_and_gone(self, expect: Expect, test: Test) -> bool:
        here = self._session.here
        if (
            expect.absent
            or expect.observation.kind not in (AssertionKind.SHOWN, AssertionKind.EITHER)
            or test(here.last_read)
        ):
            return False
        if expect.lasting is not None:
            return here.appearance(expect.observation) is not None
        return was_message(here, expect.observation)[-1]

    def _since(self, test: Test) -> float:
        """Date from when it has surely held. Only a written action's readings are all sampled."""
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

    def _note(self, step: Step, message: str) -> None:
        self.notes[f"line {step.line}: {message}"] = None


def _cannot_wait(action: Action, here: Position) -> bool:
    """Return whether the next action keeps its own time, or needs something that may pass, as a toast's Undo does."""
    if action.verb == Verb.WAIT or action.verb.has(Trait.OF_THE_BROWSER):
        return True
    screen, before, action = here.last_read, here.cause.previous, resolved(action, here.remembered)
    targets = find(screen, action.target, action.verb) if action.target else []
    if any(each.message or each.live for widget in targets for each in (widget, *screen.ancestors(widget))):
        return True
    is_new = before is not None and page_of(before) == page_of(screen) and not is_offered(before, action)
    return is_new and not any(screen.enclosing(widget, "row") for widget in targets)
