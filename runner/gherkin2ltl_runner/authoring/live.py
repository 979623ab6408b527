"""The app that the studio shows: one worker, which does one job at a time and tells what it sees."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, NamedTuple

from gherkin2ltl.errors import Gherkin2LtlError, UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.stages import Act, Gap
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.verdict.result import Frame, Result
from gherkin2ltl_runner.gui.driver import DeviceError, VirtualClock
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import Interrupted, Observer
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph, is_same_screen
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.search.model.store import MapStore
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

LOOK_EVERY = 1.0  # seconds between readings of an app that is left alone, while a page is watching
MAX_FRAMES = 20  # that can still be pointed at
MAX_LOG = 6  # actions shown while a scenario runs
MAX_SCREENS = 200  # seen live, whose names are offered for completion

Activity = Literal["idle", "starting", "acting", "playing", "running"]


class Verdict(NamedTuple):
    number: int
    file: str
    text: str  # of the draft that was run, to whose lines the result refers
    result: Result


@dataclass(frozen=True)
class View:
    version: int = 0
    activity: Activity = "idle"
    problem: str = ""
    frame: int = 0  # its number; 0 while there is nothing to show
    log: tuple[tuple[str, bool], ...] = ()  # the last actions, and whether the runner added each
    actions: int = 0
    verdict: Verdict | None = None


class LiveApp(Observer):
    def __init__(self, settings: Settings, secrets: Secrets) -> None:
        self._settings = settings
        self.runner = Runner(settings, secrets)
        self._worker = self.runner.worker()
        self._worker.wants_pictures = True
        self._session = self._worker.context.session
        self._store = MapStore(settings.root / settings.cache, "", secrets)
        self._device = threading.Lock()
        self._changed = threading.Condition()
        self._numbers = count(1)
        self._frames: dict[int, Frame] = {}
        self._seen: deque[Screen] = deque(maxlen=MAX_SCREENS)
        self._tags: tuple[str, ...] = ()  # of the scenario that launched the app: they may pick a sample
        self.view = View()
        self.graph = ScreenGraph([])
        self.mapped = tuple(self._store.stored_screens())
        self.navigation: set[str] = set()  # the recorded sentences that only led to another screen

    @property
    def screens(self) -> tuple[Screen, ...]:
        return (*self.mapped, *self._seen.copy())

    def frame(self, number: int) -> Frame | None:
        return self._frames.get(number)

    def watch(self, version: int) -> View:
        """Waits a moment for a view that is newer than that one."""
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
        """From a clean start, to leave the app where these steps end. No witness is kept."""

        def job() -> None:
            self._require_pass(self._launch(scenario, keeps_witness=False))

        self._in_background(activity, job)

    def run(self, scenario: Scenario, file: str, text: str, is_saved: bool) -> None:
        def job() -> None:
            # A draft's witness is kept apart, since the draft may never be saved.
            witnesses = self._settings.witnesses if is_saved else self._settings.cache / "draft-witnesses"
            self._worker.settings = self._settings.model_copy(update={"witnesses": witnesses})
            result = self._launch(scenario)
            problem = result.message if result.device_lost else ""
            self._publish(verdict=Verdict(next(self._numbers), file, text, result), problem=problem)

        self._in_background("running", job)

    def perform(self, scenario: Scenario) -> None:
        """One step, on the screen as it is. Raises if it does not pass."""
        if not self.view.frame:
            raise UsageError("the app is not running. Start it first")
        stages = tuple(replace(stage, gap=Gap.NONE) if isinstance(stage, Act) else stage for stage in scenario.stages)
        scenario = replace(scenario, stages=stages, written=replace(scenario.written, tags=self._tags))
        self._claim("acting")
        try:
            with self._working():
                before = self._session.resume()
                self._require_pass(ScenarioRun(scenario, self._worker, continues=True).advance())
                if _only_navigates(before.screen, self._session.here):
                    self.navigation.add(scenario.written.steps[0].text)
        except Interrupted:
            raise UsageError("it was stopped") from None

    def stop(self) -> None:
        with self._changed:
            self._session.interrupted = self.view.activity != "idle"

    def close(self) -> None:
        self.stop()
        self._device.acquire()  # for good
        self.runner.close()

    def after_action(self, position: Position) -> None:
        """Shows the picture that was taken for the action: taking another could make an outcome late."""
        if position.action and position.previous and position.action.verb not in (Verb.WAIT, Verb.LAUNCH):
            frame = Frame(position.previous, position.picture, position.widget.box if position.widget else None)
            log = (*self.view.log, (describe(position.action), position.added))[-MAX_LOG:]
            self._publish(frame=self._keep(frame), log=log, actions=self.view.actions + 1)

    def _launch(self, scenario: Scenario, keeps_witness: bool = True) -> Result:
        self._tags = tuple(tag for tag in scenario.written.tags if tag.startswith("@app="))
        try:
            with self._session.observed_by(self):
                result = self.runner.run_one(scenario, self._worker, keeps_witness)
        finally:
            self._worker.save_map()
            self._worker.context.recall()
            start = self._session.trace[0].screen if self._session.trace else None
            self.graph = ScreenGraph([self._worker.context.app_model], start=start)
            self.mapped = tuple(self._store.stored_screens())
        return result

    def _require_pass(self, result: Result | None) -> None:
        if result and not result.has_held:
            step = f"{result.step.text}\n" if result.step else ""
            raise (DeviceError if result.device_lost else UsageError)(step + result.message)

    def _claim(self, activity: Activity) -> None:
        with self._changed:
            if self.view.activity != "idle":
                raise UsageError("the app is busy. Wait, or press Stop")
            self._session.interrupted = False
            self._publish(activity=activity, problem="", log=(), actions=0)

    @contextlib.contextmanager
    def _working(self) -> Iterator[None]:
        with self._device:
            try:
                yield
            except Gherkin2LtlError as error:
                self._publish(problem=str(error))
                raise
            finally:
                self._look()
                self._publish(activity="idle")

    def _in_background(self, activity: Activity, job: Callable[[], None]) -> None:
        def work() -> None:
            with contextlib.suppress(Gherkin2LtlError, Interrupted), self._working():  # the view tells of them
                job()

        self._claim(activity)
        threading.Thread(target=work, daemon=True).start()

    def _look(self) -> None:
        if not self._session.trace:
            self._publish(frame=0)
            return
        try:
            screen = self._session.driver.read(self._session.watch).screen
            shown = self._frames.get(self.view.frame)
            if shown is None or shown.touched or shown.screen != screen:
                self._seen.append(screen)
                self._publish(frame=self._keep(Frame(screen, self._worker.picture(screen))))
        except DeviceError as error:
            self._publish(frame=0, problem=self.view.problem or str(error))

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
