"""Runs scenarios on one or more workers, each with its own browser or device."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Sequence

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl_runner.drivers import hands_out_devices, is_android, is_web
from gherkin2ltl_runner.execution.scenario.run import run_scenario
from gherkin2ltl_runner.execution.verdict.result import Result, Status, compacted, skipped
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.session.session import Interrupted
from gherkin2ltl_runner.settings import Settings

TURN = 0.2  # seconds
WORKER = "{worker}"
GRACE = 3.0  # seconds for workers to close their sessions after an interrupt; one that is stuck is left behind


def settings_for_workers(settings: Settings) -> list[Settings]:
    app, jobs = settings.app or "", settings.jobs
    if jobs > 1 and settings.reset and not (WORKER in app and WORKER in settings.reset):
        raise UsageError(
            f"with --jobs, one worker's --reset would wipe the app under another. Give each its own: write {WORKER}"
            " in both --app and --reset, where it stands for 0, 1, 2…"
        )
    if jobs > 1 and settings.mail_port and not (WORKER in settings.mail_port and (WORKER in app or not is_web(app))):
        raise UsageError(
            f"with several workers, one would read another's mail. Give each its own app and mailbox: write {WORKER}"
            f' in both `app` and `mail-port`, as in mail-port = "102{WORKER}"'
        )
    if (
        jobs > 1
        and is_android(app)
        and len(settings.device) < jobs
        and (settings.device or not hands_out_devices(settings))
    ):
        raise UsageError(f"--jobs {jobs} needs {jobs} devices: name each with --device, as `adb devices` lists it")
    numbered = {name: getattr(settings, name) for name in ("app", "reset", "start", "start_url", "mail_port")}
    return [
        settings.model_copy(
            update={
                **{name: text.replace(WORKER, str(number)) for name, text in numbered.items() if text},
                "request_origins": [each.replace(WORKER, str(number)) for each in settings.request_origins],
                "device": settings.device[number : number + 1],
            }
        )
        for number in range(jobs)
    ]


class WorkerPool:
    def __init__(
        self,
        workers: Sequence[Worker],
        on_result: Callable[[Result], None],
        run: Callable[[Scenario, Worker], Result] = run_scenario,
        readers: Collection[int] | None = None,
    ) -> None:
        """Prepare a pool. With `readers`, the workers share one server, and only those scenarios run side by side."""
        self._readers, self._left = readers, list(workers)
        self._workers, self._on_result, self._run = workers, on_result, run
        self._running: dict[Worker, tuple[int, Scenario]] = {}
        self._changed = threading.Condition()
        self._queue: deque[tuple[int, Scenario]] = deque()
        self._results: dict[int, Result] = {}
        self._working, self._busy = len(workers), 0
        self._bug: BaseException | None = None

    def results(self, scenarios: Sequence[Scenario]) -> list[Result]:
        return [self._results.get(number) or skipped(scenario) for number, scenario in enumerate(scenarios)]

    def run(self, scenarios: Sequence[Scenario], readers_first: bool = False) -> None:
        """Run them all. On Ctrl-C each worker ends its action and closes its session, and the results so far are kept."""
        first = self._readers if readers_first and self._readers else ()
        self._queue.extend(sorted(enumerate(scenarios), key=lambda job: job[0] not in first))
        threads = [threading.Thread(target=self._work, args=(worker,), daemon=True) for worker in self._workers]
        try:
            for thread in threads:
                thread.start()
            with self._changed:
                while self._working:  # in short turns: on Windows, Ctrl-C does not end a wait
                    self._changed.wait(TURN)
        finally:
            give_up = time.monotonic() + GRACE if self._working else None
            for worker in self._workers:
                worker.context.session.interrupted = True
            with self._changed:
                self._queue.clear()
                self._changed.notify_all()
            for thread in threads:
                thread.join(give_up and max(give_up - time.monotonic(), 0))
            for worker, (number, scenario) in self._running.copy().items():
                self._results.setdefault(number, worker.with_costs(skipped(scenario)))
        if self._bug:
            raise self._bug

    def _work(self, worker: Worker) -> None:
        try:
            while (job := self._take(worker)) and self._finish(job, self._run(job[1], worker), worker):
                pass
        except BaseException as error:
            with self._changed:
                self._bug = None if isinstance(error, Interrupted) else error
                self._queue.clear()
                self._busy, self._working = self._busy - 1, self._working - 1
                self._changed.notify_all()
        finally:
            worker.close()

    def _take(self, worker: Worker) -> tuple[int, Scenario] | None:
        with self._changed:
            # A worker stays while another is busy, since that one's device may yet die.
            self._changed.wait_for(lambda: self._may_take(worker) if self._queue else not self._busy)
            if self._queue:
                self._busy += 1
                self._running[worker] = self._queue.popleft()
                self._changed.notify_all()
                return self._running[worker]
            self._working -= 1
            self._changed.notify_all()
            return None

    def _may_take(self, worker: Worker) -> bool:
        """Return whether the next scenario may start here and now. Those that may write all go to one worker."""
        if self._readers is None:
            return True
        if self._queue[0][0] in self._readers:
            return all(number in self._readers for number, _ in self._running.values())
        return worker is self._left[0] and not self._running

    def _finish(self, job: tuple[int, Scenario], result: Result, worker: Worker) -> bool:
        """Record or hand over a job, and return whether this worker can go on."""
        with self._changed:
            if worker.context.session.interrupted:
                raise Interrupted
            del self._running[worker]
            hands_over = result.device_lost and self._working > 1
            if hands_over:
                self._queue.appendleft(job)
                self._left.remove(worker)
            else:
                self._record(job[0], result)
                while result.device_lost and not result.actions and self._queue:  # the app cannot even be launched
                    number, scenario = self._queue.popleft()
                    self._record(number, Result(scenario, Status.ERROR, message=result.message, device_lost=True))
            self._busy, self._working = self._busy - 1, self._working - hands_over
            self._changed.notify_all()
            return not hands_over

    def _record(self, number: int, result: Result) -> None:
        self._results[number] = compacted(result)
        self._on_result(result)
