"""Joins a pytest session to a Runner: each feature file is a collector, and each scenario a test."""

import contextlib
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from gherkin2ltl.errors import Gherkin2LtlError, Problem, SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Scenario
from gherkin2ltl.language.frontend.discovery import find_files, relative_to_cwd
from gherkin2ltl_runner.app_server import interrupt_on_sigterm
from gherkin2ltl_runner.execution.verdict.expectations import is_tagged, left_out
from gherkin2ltl_runner.execution.verdict.result import Result, Status, skipped
from gherkin2ltl_runner.execution.workers.pool import WORKER, settings_for_workers
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.reports.machine import case_name, to_json
from gherkin2ltl_runner.reports.merging import parse_results, write_merged
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.reports.writing import report_path
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.selection import compile_paths, shard_of
from gherkin2ltl_runner.settings import Settings, load_settings

_OUTPUT = "gherkin2ltl"  # the key under which an xdist worker sends its results
_MARKER = re.compile(r"[^\W_][\w.+-]*")
# pytest would act on these, with arguments that a tag cannot give.
_RESERVED = frozenset({"skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout"})


class ScenarioWarning(UserWarning):
    """Carries a scenario's warning into pytest's summary."""


class _ExpectedFailure(Exception):
    pass


class PytestRun:
    """Holds the hooks of one pytest process: the only one, xdist's controller, or one of its workers."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._xdist: dict[str, Any] | None = getattr(config, "workerinput", None)
        self._joined: list[dict[str, Any]] = []  # what xdist's workers have sent
        self._has_lost_a_worker = False
        self._failure: Gherkin2LtlError | None = None  # of the set-up, which is not tried twice
        self._markers = {line.partition(":")[0] for line in config.getini("markers")}
        with self._as_usage_error():
            settings = load_settings(dict(map(_name_and_value, config.getoption("gherkin2ltl_set"))))
            self.runner = Runner(_for_xdist_worker(settings, self._xdist) if self._xdist else settings)
        config.add_cleanup(self.runner.close)

    @contextlib.contextmanager
    def _as_usage_error(self) -> Iterator[None]:
        try:
            yield
        except Gherkin2LtlError as error:
            raise pytest.UsageError(self.explained(error)) from None

    def explained(self, error: Gherkin2LtlError) -> str:
        problems = error.problems if isinstance(error, SpecError) else ()
        text = "\n".join(f"{each}\n{each.advice}".rstrip() for each in problems) or str(error)
        return safe(text, self.runner.secrets) if "runner" in vars(self) else text

    def pytest_sessionstart(self) -> None:
        if self._xdist or self._config.option.collectonly:
            return
        self.runner.discard_reports()
        interrupt_on_sigterm()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        with self._as_usage_error():
            each_workers = settings_for_workers(self.runner.settings.model_copy(update={"jobs": len(specs)}))
            if WORKER not in (self.runner.settings.start or ""):  # else each worker starts its own
                self.runner.start_app(each_workers)

    @cached_property
    def _misnamed(self) -> dict[Path, Problem]:
        return {Path(each.file): each for each in find_files(self.runner.settings.root / "features", ".feature")[1]}

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        is_ours = file_path.suffix.lower() == ".feature" or file_path in self._misnamed
        return FeatureFile.from_parent(parent, path=file_path, run=self) if is_ours else None

    def scenarios_in(self, path: Path) -> list[Scenario]:
        """Compile a file. What keeps one scenario from running is left to its test, which may be deselected."""
        if path in self._misnamed:
            raise SpecError([self._misnamed[path]])
        compilation = compile_paths([relative_to_cwd(path)], self.runner.settings)
        scenarios, compilation.scenarios = compilation.scenarios, []
        self.runner.preflight(compilation)
        return scenarios

    def declare(self, marker: str) -> None:
        if marker not in self._markers:
            self._markers.add(marker)
            self._config.addinivalue_line("markers", f"{marker}: a tag of a scenario")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        ours = [item for item in items if isinstance(item, ScenarioItem)]
        with self._as_usage_error():
            others = set[pytest.Item](ours) - set(shard_of(ours, self.runner.settings.shard))
        if others:
            self._config.hook.pytest_deselected(items=[item for item in ours if item in others])
            items[:] = [item for item in items if item not in others]

    @cached_property
    def _worker(self) -> Worker:
        if self._failure:
            raise self._failure
        try:
            self.runner.check_report_paths()
            return self.runner.worker()
        except Gherkin2LtlError as error:
            self._failure = error
            raise

    def run(self, scenario: Scenario) -> Result:
        try:
            self.runner.preflight(Compilation([scenario]))
            return self.runner.run_one(scenario, self._worker)
        except Gherkin2LtlError as error:
            return Result(scenario, Status.ERROR, message=self.explained(error))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(item, ScenarioItem):  # until it has a verdict: a mark may skip it, or Ctrl-C stop it
            is_left_out = is_tagged(item.scenario.written, "@skip")
            item.result = left_out(item.scenario) if is_left_out else skipped(item.scenario)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        self._has_lost_a_worker |= bool(error)
        if text := getattr(node, "workeroutput", {}).pop(_OUTPUT, None):
            self._joined += parse_results(text, node.gateway.id).entries

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        runner, items = self.runner, [item for item in getattr(session, "items", ()) if isinstance(item, ScenarioItem)]
        results = [item.result for item in items if item.result]
        if results and not self._xdist:
            results = [item.result or skipped(item.scenario) for item in items]
        try:
            if results:
                runner.report(runner.record(results, exitstatus == pytest.ExitCode.INTERRUPTED))
            if self._xdist:
                self._config.workeroutput[_OUTPUT] = to_json(results, runner.secrets)  # type: ignore[attr-defined]
            elif self._joined and not self._has_lost_a_worker and exitstatus != pytest.ExitCode.INTERRUPTED:
                write_merged(self._joined, runner.settings, runner.settings.shard)
        except Gherkin2LtlError as error:
            warnings.warn(self.explained(error), ScenarioWarning, stacklevel=1)
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR
        finally:
            runner.close()

    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> None:
        settings = self.runner.settings
        if (exitstatus or settings.report) and report_path(settings).exists() and not self._config.option.collectonly:
            terminalreporter.write_line(f"Report: {report_path(settings)}")


class FeatureFile(pytest.File):
    def __init__(self, run: PytestRun, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._run = run

    def collect(self) -> Iterator[pytest.Item]:
        try:
            scenarios = self._run.scenarios_in(self.path)
        except Gherkin2LtlError as error:
            raise self.CollectError(self._run.explained(error)) from None
        counts = Counter[str]()  # lines are no part of a name, so that --lf outlives an edit
        for scenario in scenarios:
            name = safe(case_name(scenario.written), self._run.runner.secrets).replace("::", ":") or "Untitled"
            counts[name] += 1
            name = name if counts[name] == 1 else f"{name} ({counts[name]})"
            yield ScenarioItem.from_parent(self, name=name, run=self._run, scenario=scenario)


class ScenarioItem(pytest.Item):
    def __init__(self, run: PytestRun, scenario: Scenario, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._run, self.scenario = run, scenario
        self.result: Result | None = None
        for tag in (tag[1:] for tag in scenario.written.tags):
            self.extra_keyword_matches.add(tag)
            if _MARKER.fullmatch(tag) and tag not in _RESERVED:
                run.declare(tag)
                self.add_marker(tag)
        if is_tagged(scenario.written, "@skip"):
            self.add_marker(pytest.mark.skip(reason="It is tagged @skip."))
        if is_tagged(scenario.written, "@xfail"):
            self.add_marker(pytest.mark.xfail(reason="It is tagged @xfail.", raises=_ExpectedFailure))

    def runtest(self) -> None:
        self.result = result = self._run.run(self.scenario)
        secrets = self._run.runner.secrets
        details = safe("\n".join([f"{result.status}: {self.name}", *account(result)]), secrets)
        if result.status == Status.XFAILED:
            raise _ExpectedFailure(details)
        if result.left_out:
            pytest.skip(safe(result.message, secrets))
        if not result.is_green:
            pytest.fail(details, pytrace=False)
        self.add_report_section("call", "gherkin2ltl", details)
        for warning in result.warnings:
            warnings.warn_explicit(safe(warning, secrets), ScenarioWarning, str(self.path), self.scenario.written.line)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _ExpectedFailure):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.written.line - 1, self.name


def _name_and_value(pair: str) -> tuple[str, str]:
    name, has_value, value = pair.partition("=")
    if not has_value:
        raise UsageError("write --gherkin2ltl-set as NAME=VALUE")
    return name, value


def _for_xdist_worker(settings: Settings, xdist: dict[str, Any]) -> Settings:
    """Give a worker its own app and device, and its own names for the reports that the controller cannot join."""
    name = xdist["workerid"]
    number = int(name.removeprefix("gw"))  # the successor of a worker that crashed has a higher one
    own = settings_for_workers(settings.model_copy(update={"jobs": max(xdist["workercount"], number + 1)}))[number]
    return own.model_copy(
        update={
            "start": own.start if WORKER in (settings.start or "") else None,
            "json_file": None,
            "junit": None,
            "messages": settings.messages and _suffixed(settings.messages, name),
            "report": settings.report and _suffixed(settings.report, name),
        }
    )


def _suffixed(path: Path, name: str) -> Path:
    return path.with_stem(f"{path.stem}-{name}")
