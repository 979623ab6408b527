"""Runs the pipeline that every front end calls: compile, preflight, run, report."""

import contextlib
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from gherkin2ltl.errors import SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Scenario
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step, read_document
from gherkin2ltl_runner.app_server import AppServer
from gherkin2ltl_runner.execution.preflight import problems_of
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.scenario.time_limit import TimeLimit
from gherkin2ltl_runner.execution.verdict.expectations import is_tagged, left_out, with_xfail
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.pool import WorkerPool, settings_for_workers
from gherkin2ltl_runner.execution.workers.schedule import browsers_for, may_share_the_server, only_reads
from gherkin2ltl_runner.execution.workers.shared_server import SharedServer
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.factory import assistant_for, equip
from gherkin2ltl_runner.files import project_files
from gherkin2ltl_runner.gui.driver import DeviceError, Driver
from gherkin2ltl_runner.python_steps import PythonCode, python_code_for
from gherkin2ltl_runner.reports.writing import RunRecord, check_paths, discard_reports, write_reports
from gherkin2ltl_runner.secrets.discovery import add_secrets_in
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.selection import compile_paths, compiler_for, project_glossary, require_some, shard_of
from gherkin2ltl_runner.settings import Settings

if TYPE_CHECKING:
    from gherkin2ltl_runner.assist.assistant import Assistant
    from gherkin2ltl_runner.under_behave.host import Host


class Runner:
    """Runs scenarios under one set of settings. Closing it closes every worker that it made."""

    def __init__(self, settings: Settings, secrets: Secrets | None = None) -> None:
        self.settings, self.secrets = settings, Secrets() if secrets is None else secrets
        self._workers: list[Worker] = []
        self._python_code: dict[str, PythonCode] = {}  # by feature file
        self._hosts: dict[tuple[PythonCode, Worker], Host] = {}
        self._started: set[str] = set()  # commands
        self._resources = contextlib.ExitStack()
        self._began = time.monotonic()
        self._searched_for_secrets: set[Path] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @cached_property
    def assistant(self) -> "Assistant | None":
        return assistant_for(self.settings, self.secrets)

    def load(self, paths: Sequence[Path] | None, allow_undefined: bool = True) -> list[Scenario]:
        """Compile the scenarios that the paths, `tags` and `shard` select, and put them through the preflight."""
        compilation = compile_paths(paths, self.settings)
        require_some(compilation, self.settings)
        compilation.scenarios = shard_of(compilation.scenarios, self.settings.shard)
        return self.preflight(compilation, allow_undefined)

    def load_document(self, document: Document, allow_undefined: bool = True) -> list[Scenario]:
        """Compile a feature that is in no file, with the project's definitions, and put it through the preflight."""
        glossary = project_glossary(self.settings)
        compilation = Compilation(glossaries={(): glossary}, malformed=list(glossary.problems))
        compiler_for(self.settings).add(document, glossary, compilation)
        return self.preflight(compilation, allow_undefined)

    def load_steps(self, texts: Sequence[str], origin: str) -> Scenario:
        """Compile sentences as one scenario's Given. `origin` stands for the file in messages."""
        steps = tuple(Step(line, "Given", text, "given", text) for line, text in enumerate(texts, 1))
        document = Document(origin, [ScenarioSource(origin, 1, origin, "", (), steps)])
        return self.load_document(document, allow_undefined=False)[0]

    def preflight(
        self, compilation: Compilation, allow_undefined: bool = True, remembered: Iterable[str] = ()
    ) -> list[Scenario]:
        """Register the scenarios' secrets, and raise SpecError for all that would keep them from running.

        An undefined step stops only its own scenario, unless `allow_undefined` is false.
        """
        add_secrets_in(compilation.documents, compilation.glossaries.values(), self.secrets)
        self._searched_for_secrets |= {Path(document.file).resolve() for document in compilation.documents}
        due = (each for each in compilation.scenarios if not is_tagged(each.written, "@skip"))
        blockers = [p for each in due for p in problems_of(each, self.settings, remembered)]
        if blockers or (compilation.malformed if allow_undefined else compilation.problems):
            raise SpecError(dict.fromkeys([*compilation.problems, *blockers]))
        return compilation.scenarios

    def start_app(self, each_workers: Sequence[Settings] = ()) -> None:
        """Run each distinct `start` command that is not running yet, and wait for its app. Closing stops them."""
        servers = []
        for each in each_workers or [self._single]:
            if each.start and each.start not in self._started:
                servers.append(AppServer(each.start, each.start_url or each.app or ""))
                self._resources.callback(servers[-1].stop)
                self._started.add(each.start)
        for server in servers:
            server.wait(self.settings.start_timeout)

    @property
    def _single(self) -> Settings:
        return settings_for_workers(self.settings.model_copy(update={"jobs": 1}))[0]

    def worker(self, driver: Driver | None = None, remembers: bool = True) -> Worker:
        """Make a worker. Its browser or device starts at its first reset. A given `driver` is the caller's to close."""
        worker = self._equip(self._single, driver, remembers)
        self.start_app()
        if driver is None:
            self._resources.callback(worker.close)
        return worker

    def _equip(self, settings: Settings, driver: Driver | None = None, remembers: bool = True) -> Worker:
        self._add_the_projects_secrets()
        worker = equip(settings, self.secrets, driver, self.assistant, remembers)
        self._workers.append(worker)
        return worker

    def _add_the_projects_secrets(self) -> None:
        """Register the secrets of the features that were not loaded too, since the app may show what they typed."""
        folder = self.settings.root / "features"
        if unread := {path.resolve() for path in project_files(folder, ".feature")} - self._searched_for_secrets:
            add_secrets_in(map(read_document, unread), [project_glossary(self.settings)], self.secrets)
            self._searched_for_secrets |= unread

    def run_one(self, scenario: Scenario, worker: Worker, keeps_witness: bool = True) -> Result:
        """Run one scenario from a clean start, in this thread, with the project's Python steps and hooks."""
        if is_tagged(scenario.written, "@skip"):
            return left_out(scenario)
        if self._needs_python(scenario):
            try:
                return with_xfail(self._host(self._code_of(scenario), worker).run(scenario, keeps_witness))
            except UsageError as error:
                return Result(scenario, Status.ERROR, message=str(error))
        result = TimeLimit(scenario, worker).run(ScenarioRun(scenario, worker, keeps_witness=keeps_witness).advance)
        assert result
        return with_xfail(result)

    def _code_of(self, scenario: Scenario) -> PythonCode:
        file = scenario.written.file
        return self._python_code.get(file) or self._python_code.setdefault(file, python_code_for(Path(file)))

    def _needs_python(self, scenario: Scenario) -> bool:
        return self._code_of(scenario).is_needed_by(scenario)

    def _host(self, code: PythonCode, worker: Worker) -> "Host":
        from gherkin2ltl_runner.under_behave.host import Host

        if (code, worker) not in self._hosts:
            self._hosts[code, worker] = Host(code, worker, lambda each, known: self.preflight(each, remembered=known))
        return self._hosts[code, worker]

    def run(
        self,
        scenarios: Sequence[Scenario],
        on_result: Callable[[Result], None] = lambda _: None,
        run_one: Callable[[Scenario, Worker], Result] | None = None,
    ) -> RunRecord:
        """Run the scenarios on `jobs` workers. After Ctrl-C the record says so, and holds the results so far."""
        self.check_report_paths()
        each_workers = settings_for_workers(self.settings)[: max(len(scenarios), 1)]
        if run_one:  # what it does to the server is not known, so no witness says who may share one
            pool = WorkerPool([self._equip(each) for each in each_workers], on_result, run_one)
        else:
            pool = self._pool(scenarios, each_workers, on_result)
        try:
            self.start_app(each_workers)
            pool.run(scenarios, readers_first=bool(self.settings.reset))  # with none, the order may matter
        except KeyboardInterrupt:
            return self.record(pool.results(scenarios), interrupted=True)
        except DeviceError as error:  # the app did not start
            self.report(self.record([Result(each, Status.ERROR, message=str(error)) for each in scenarios]))
            raise
        except Exception:  # the verdicts so far are still worth keeping
            self.report(self.record(pool.results(scenarios), interrupted=True))
            raise
        return self.record(pool.results(scenarios))

    def _pool(
        self, scenarios: Sequence[Scenario], each_workers: Sequence[Settings], on_result: Callable[[Result], None]
    ) -> WorkerPool:
        """Make the workers, which the pool closes. Unless `jobs` is set, they share one server, and only readers meet there."""
        settings = self.settings
        candidates = enumerate(scenarios if may_share_the_server(settings) else ())
        readers = {
            number
            for number, each in candidates
            if only_reads(each, settings, self.secrets) and not self._needs_python(each)
        }
        if (count := browsers_for(len(readers))) > 1:
            shared = SharedServer()
            servers = {self._equip(each_workers[0].model_copy(update={"jobs": count})): shared for _ in range(count)}
        else:
            servers = {self._equip(each): SharedServer(settings.always_reset) for each in each_workers}
        reading = {id(scenarios[number]) for number in readers}

        def run(scenario: Scenario, worker: Worker) -> Result:
            alone = partial(self.run_one, scenario, worker)
            return servers[worker].run(
                worker.context.session, alone, id(scenario) in reading, not self._needs_python(scenario)
            )

        return WorkerPool(list(servers), on_result, run, readers if len(each_workers) == 1 else None)

    def discard_reports(self) -> None:
        """Remove the last run's reports, so that a run that ends early cannot leave a green one behind."""
        discard_reports(self.settings)

    def check_report_paths(self) -> None:
        """Raise UsageError if a report cannot be written, before a long run ends with nowhere to write."""
        check_paths(self.settings, self.secrets)

    def record(self, results: Sequence[Result], interrupted: bool = False) -> RunRecord:
        """Join the results and what the workers have learnt into the data that reports are made from."""
        maps = [worker.context.app_model for worker in self._workers]
        return RunRecord(results, maps, self.settings.app or "", time.monotonic() - self._began, interrupted)

    def report(self, record: RunRecord) -> None:
        """Write the reports that the settings ask for."""
        write_reports(record, self.settings, self.secrets)

    def close(self) -> None:
        self._started.clear()
        self._resources.close()
