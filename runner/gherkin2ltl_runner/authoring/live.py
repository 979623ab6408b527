"""Runs the live app: one worker, which does one job at a time and tells what it sees."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError, UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.stages import Act, Gap
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.authoring.aftermath import Aftermath
from gherkin2ltl_runner.authoring.draft_witnesses import DraftWitnesses
from gherkin2ltl_runner.authoring.dropping import Dropping, steps_to_drop
from gherkin2ltl_runner.checking import known_screens
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.verdict.proof import Proof
from gherkin2ltl_runner.execution.verdict.result import Frame, Result
from gherkin2ltl_runner.gui.driver import Aborts, DeviceError, VirtualClock
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import Interrupted, Observer
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.proving.prover import Progress, prove_one
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph, is_same_screen
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

LOOK_EVERY = 1.0  # seconds between readings of an app that is left alone, while a page is watching
MAX_FRAMES = 20  # that can still be pointed at
MAX_LOG = 6  # actions shown while a scenario runs
MAX_SCREENS = 200  # seen live, whose names are offered for completion
STOP_GRACE = 1.0  # seconds for a job to stop by itself, before the driver's call is cut short

Activity = Literal["idle", "starting", "acting", "playing", "running", "proving", "checking"]


class Verdict(NamedTuple):
    number: int
    file: str
    text: str  # of the draft that was run, to whose lines the result refers
    result: Result
    proof: Proof | None = None  # of which the result is the run on the sound app


@dataclass(frozen=True)
class View:
    version: int = 0
    activity: Activity = "idle"
    problem: str = ""
    frame: int = 0  # its number; 0 while there is nothing to show
    log: tuple[tuple[str, bool], ...] = ()  # the last actions, and whether the runner added each
    actions: int = 0
    doing: str = ""  # which replay of a proof
    is_stopped: bool = False  # the last job was asked to stop
    verdict: Verdict | None = None


class LiveApp(Observer):
    def __init__(self, settings: Settings, secrets: Secrets) -> None:
        self._settings = settings
        self.runner = Runner(settings, secrets)
        self._worker = self.runner.worker()
        self._worker.wants_pictures = True
        self._session = self._worker.context.session
        self._device = threading.Lock()
        self._changed = threading.Condition()
        self._numbers = count(1)
        self._frames: dict[int, Frame] = {}
        self._seen: deque[Screen] = deque(maxlen=MAX_SCREENS)
        self._tags: tuple[str, ...] = ()  # of the scenario that launched the app: they may pick a sample
        self._job = 0
        self._is_cut_short = False  # the driver's call was, so the app is in no known state
        self.view = View()
        self.aftermath = Aftermath()
        self.witnesses = DraftWitnesses(settings, secrets)
        self.graph = ScreenGraph([])
        self.mapped = tuple(known_screens(self._settings))
        self.navigation: set[str] = set()  # the recorded sentences that only led to another screen

    @property
    def screens(self) -> tuple[Screen, ...]:
        return (*self.mapped, *self._seen.copy())

    def frame(self, number: int) -> Frame | None:
        return self._frames.get(number)

    def watch(self, version: int) -> View:
        """Wait a moment for a newer view than that version. With none, look at the app."""
        with self._changed:
            has_changed = self._changed.wait_for(lambda: self.view.version != version, LOOK_EVERY)
        if (
            not has_changed
            and self.view.activity == "idle"
            and self.view.frame
            and self._device.acquire(blocking=False)
        ):
            try:
                if isinstance(self._session.clock, VirtualClock):  # a sample's time passes only when it is told to
                    self._session.clock.sleep(LOOK_EVERY)
                self._look()
            finally:
                self._device.release()
        return self.view

    def play(self, scenario: Scenario, activity: Activity) -> None:
        """Take steps from a clean start, to leave the app where they end. No witness is kept."""

        def job() -> None:
            self._require_pass(self._launch(scenario, keeps_witness=False))

        self._in_background(activity, job)

    def run(self, scenario: Scenario, file: str, text: str, is_saved: bool, updates_witness: bool = False) -> None:
        def job() -> None:
            self._use_witnesses(scenario, file, is_saved, updates_witness)
            result = self._launch(scenario)
            problem = result.message if result.device_lost else ""
            self._publish(verdict=Verdict(next(self._numbers), file, text, result), problem=problem)

        self._in_background("running", job, verdict=None)

    def prove(self, scenario: Scenario, file: str, text: str, is_saved: bool) -> None:
        """Find which faults a scenario would notice."""

        def tell(progress: Progress) -> None:
            self._publish(doing=f"replay {progress.replay}, {progress.doing}")

        def job() -> None:
            self._use_witnesses(scenario, file, is_saved)
            with self._from_the_start(scenario):
                proof = prove_one(self.runner, scenario, self._worker, tell)
            self._publish(verdict=Verdict(next(self._numbers), file, text, proof.control, proof))

        self._in_background("proving", job, verdict=None)

    def _use_witnesses(self, scenario: Scenario, file: str, is_saved: bool, updates: bool = False) -> None:
        folder = self._settings.witnesses if is_saved else self.witnesses.folder_for(scenario, file)
        changes = {"update_witnesses": True, "frozen": False} if updates else {}
        self._worker.settings = self._settings.model_copy(update={"witnesses": folder, **changes})

    def ignore(self, entry: str) -> None:
        """Add to the `ignore` setting, for the runs to come."""
        self._settings = self._settings.model_copy(update={"ignore": [*self._settings.ignore, entry]})

    @property
    def may_replay(self) -> bool:
        """Say whether the steps that led here can be taken again, with nothing left on the server from this time."""
        effects = (position.effects for position in self._session.trace)
        return bool(self._settings.reset) or not any(each and (each.writes or each.socket_messages) for each in effects)

    def try_dropping(
        self, scenario: Scenario, lines: Sequence[int], without: Callable[[Sequence[int]], Scenario]
    ) -> Dropping:
        """Find which of those opening steps the runner makes up for. This leaves the app wherever that ends."""
        with self._in_foreground("checking"), self._from_the_start(scenario):
            return steps_to_drop(scenario, lines, without, self._worker)

    def perform(self, scenario: Scenario) -> None:
        """Take one step on the screen as it is, and raise if it does not pass."""
        if not self.view.frame:
            raise UsageError("the app is not running. Start it first")
        stages = tuple(replace(stage, gap=Gap.NONE) if isinstance(stage, Act) else stage for stage in scenario.stages)
        scenario = replace(scenario, stages=stages, written=replace(scenario.written, tags=self._tags))
        with self._in_foreground("acting"):
            before = self._session.resume()
            self._require_pass(ScenarioRun(scenario, self._worker, continues=True).advance())
            if _only_navigates(before.screen, self._session.here):
                self.navigation.add(scenario.written.steps[0].text)

    def stop(self) -> None:
        with self._changed:
            if self.view.activity != "idle" and not self.view.is_stopped:
                self._session.interrupted = True
                self._publish(is_stopped=True)
                threading.Thread(target=self._abort, args=[self._job], daemon=True).start()

    def _abort(self, job: int) -> None:
        """Cut the driver's calls short for as long as a stopped job goes on, as it does when the app hangs."""
        with self._changed:
            while not self._changed.wait_for(lambda: self._job != job or self.view.activity == "idle", STOP_GRACE):
                if isinstance(driver := self._session.driver, Aborts) and driver.abort():
                    self._is_cut_short = True

    def close(self) -> None:
        self.stop()
        self._device.acquire()  # for good
        self.runner.close()

    def after_action(self, position: Position) -> None:
        """Show the picture that was taken for the action: taking another could make an outcome late."""
        if position.action and position.previous and position.action.verb not in (Verb.WAIT, Verb.LAUNCH):
            frame = Frame(position.previous, position.picture, position.widget.box if position.widget else None)
            log = (*self.view.log, (describe(position.action), position.added))[-MAX_LOG:]
            self._publish(frame=self._keep(frame), log=log, actions=self.view.actions + 1)

    def _launch(self, scenario: Scenario, keeps_witness: bool = True) -> Result:
        with self._from_the_start(scenario):
            return self.runner.run_one(scenario, self._worker, keeps_witness)

    @contextlib.contextmanager
    def _from_the_start(self, scenario: Scenario) -> Iterator[None]:
        """Show the actions of work that resets the app, and then the map that it has added to."""
        self._tags = tuple(tag for tag in scenario.written.tags if tag.startswith("@app="))
        try:
            with self._session.observed_by(self):
                yield
        finally:
            self._worker.save_map()
            self._worker.context.recall()
            start = self._session.trace[0].screen if self._session.trace else None
            self.graph = ScreenGraph([self._worker.context.app_model], start=start)
            self.mapped = tuple(known_screens(self._settings))

    def _require_pass(self, result: Result | None) -> None:
        if result and not result.has_held:
            step = f"{result.step.text}\n" if result.step else ""
            raise (DeviceError if result.device_lost else UsageError)(step + result.message)

    def _claim(self, activity: Activity, **changes: object) -> None:
        with self._changed:
            if self.view.activity != "idle":
                raise UsageError("the app is busy. Wait, or press Stop")
            self._session.interrupted, self._job = False, self._job + 1
            self._publish(activity=activity, problem="", log=(), actions=0, doing="", is_stopped=False, **changes)

    @contextlib.contextmanager
    def _working(self, shown: type[Gherkin2LtlError]) -> Iterator[None]:
        """Hold the device for a job. Errors of the kind `shown` go into the view as well."""
        with self._device:
            try:
                yield
            except shown as error:
                self._publish(problem=str(error))
                raise
            finally:
                self.aftermath = Aftermath.of(self._session.trace)
                self._look(anew=True)
                self._publish(activity="idle")

    @contextlib.contextmanager
    def _in_foreground(self, activity: Activity) -> Iterator[None]:
        self._claim(activity)
        try:
            with self._working(DeviceError):
                yield
        except Interrupted:
            raise UsageError("it was stopped") from None

    def _in_background(self, activity: Activity, job: Callable[[], None], **changes: object) -> None:
        def work() -> None:
            with contextlib.suppress(Gherkin2LtlError, Interrupted), self._working(Gherkin2LtlError):
                job()

        self._claim(activity, **changes)
        threading.Thread(target=work, daemon=True).start()

    def _look(self, anew: bool = False) -> None:
        """Show the screen if it has changed, or else only with `anew`."""
        if self._is_cut_short:
            self._session.trace, self._is_cut_short = [], False
        if not self._session.trace:
            self._publish(frame=0)
            return
        try:
            reading = self._session.driver.read(self._session.read_options)
            screen, shown = reading.screen, self._frames.get(self.view.frame)
            if shown is None or shown.touched or shown.screen != screen:
                self.aftermath = self.aftermath.with_reading(reading)
                self._seen.append(screen)
                self._publish(frame=self._keep(Frame(screen, self._worker.picture(screen))))
            elif anew:
                self._publish(frame=self._keep(shown))
        except DeviceError as error:
            self._publish(frame=0, problem=self.view.problem or str(error))
        except Interrupted:
            self._is_cut_short = True
            self._look()

    def _keep(self, frame: Frame) -> int:
        number = next(self._numbers)
        self._frames = dict([*self._frames.items(), (number, frame)][-MAX_FRAMES:])
        return number

    def _publish(self, **changes: object) -> None:
        with self._changed:
            self.view = replace(self.view, version=self.view.version + 1, **changes)  # type: ignore[arg-type]
            self._changed.notify_all()


def _only_navigates(before: Screen, here: Position) -> bool:
    action, widget = here.cause.action, here.cause.widget
    if (
        action is None
        or action.verb.has(Trait.CHANGES_DATA)
        or here.cause.writes
        or is_same_screen(before, here.screen)
    ):
        return False
    name = as_name(widget.name) if widget else ""
    if lexicon.mentions("ends_things", name):
        return False
    return bool(widget and widget.link) or (
        before.storage == here.screen.storage and not lexicon.mentions("submits", name)
    )
