"""Runs a project's Python steps and hooks outside the behave command, on behave's own machinery."""

import contextlib
import sys
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from behave import model
from behave.configuration import Configuration
from behave.parser import Parser
from behave.runner import Context, ModelRunner
from behave.runner_util import exec_file, load_step_modules
from gherkin.parser import Parser as GherkinParser

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Compiler, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in
from gherkin2ltl_runner.python_steps import PythonCode, python_lines_of
from gherkin2ltl_runner.under_behave.bridge import Bridge, Preflight
from gherkin2ltl_runner.under_behave.matching import registry_of_its_own

_loading = threading.Lock()  # behave's decorators write to one global registry


class Host(Bridge):
    """Gives one worker a behave run of its own: `before_all` runs at its first scenario, `after_all` when it closes."""

    def __init__(self, code: PythonCode, worker: Worker, preflight: Preflight) -> None:
        with _loading:
            hooks, registry = _load(code)
        config = Configuration(["--no-capture", "--no-capture-hooks"], load_config=False)
        config.userdata.update(Configuration([]).userdata, app=worker.settings.app)
        behave = ModelRunner(config, step_registry=registry)
        behave.hooks, behave.context = hooks, Context(behave)
        super().__init__(behave, preflight)
        self._worker, self._feature_layer = worker, contextlib.ExitStack()
        self._code = code
        self._given: Scenario | None = None
        self._is_set_up = behave.run_hook("before_all")
        worker.resources.callback(self._close)

    @property
    def worker(self) -> Worker:
        return self._worker

    def document(self, file: str) -> Document:
        assert self._given
        return Document(file, [self._given.written])

    @property
    def glossary(self) -> Glossary:
        return Compiler(predicates=definitions_in).glossary(self._code.folders)

    def compiled(self, python_lines: Iterable[int]) -> Scenario | None:
        assert self._given
        return self._given if set(python_lines) == python_lines_of(self._given) else None

    def run(self, scenario: Scenario, keeps_witness: bool) -> Result:
        behave, written = self.behave, scenario.written
        if not self._is_set_up:
            return Result(scenario, Status.ERROR, message="The hook before_all failed.")
        self._given, self.keeps_witness = scenario, keeps_witness
        self.results.clear()
        if behave.feature is None or behave.feature.source != (written.file, written.source):
            self._feature_layer.close()
            self._feature_layer.enter_context(self._in_feature(written))
        if behave.feature.hook_failed:
            return Result(scenario, Status.ERROR, message=behave.feature.error_message or "A feature's hook failed.")
        theirs = _scenario_of(written, behave.feature)
        if behave.feature.should_skip:
            theirs.skip(behave.feature.skip_reason)
        depth = len(behave.context._stack)
        try:
            theirs.run(behave)
        finally:
            while len(behave.context._stack) > depth:  # it was stopped, and its cleanups are still due
                behave.context._pop()
        if behave.aborted:  # behave has caught Ctrl-C
            raise KeyboardInterrupt
        return self.result_of(theirs)

    @contextlib.contextmanager
    def _in_feature(self, written: ScenarioSource) -> Iterator[None]:
        behave = self.behave
        behave.feature = feature = _feature_of(written)
        behave.context._push(layer="feature")
        behave.context.feature, behave.context.tags = feature, set(feature.tags)
        behave.run_hook_tags("before_tag", feature.tags)
        behave.run_hook("before_feature", feature)
        yield
        behave.run_hook("after_feature", feature)
        behave.run_hook_tags("after_tag", feature.tags)
        with contextlib.suppress(Exception):  # behave has printed it
            behave.context._pop()

    def _close(self) -> None:
        self._feature_layer.close()
        self.behave.run_hook("after_all")
        with contextlib.suppress(Exception):  # behave has printed it
            self.behave.context._do_remaining_cleanups()


@cache
def _load(code: PythonCode) -> tuple[dict[str, Any], Any]:
    """Run the project's files, once in a process, and return their hooks and their step registry."""
    hooks: dict[str, Any] = {}
    sys.path[:0] = [str(each) for each in (Path.cwd(), code.base) if str(each) not in sys.path]
    try:
        with registry_of_its_own() as registry:
            if code.environment:
                exec_file(str(code.environment), hooks)
            load_step_modules([str(folder) for folder in code.folders])
    except Exception as error:
        raise UsageError(f"{code.place_of(error)}: cannot be loaded: {type(error).__name__}: {error}") from error
    return hooks, registry


def _feature_of(written: ScenarioSource) -> Any:
    parsed: Any = GherkinParser().parse(written.source or "Feature:")["feature"]
    tags = [model.Tag(tag["name"][1:], tag["location"]["line"]) for tag in parsed["tags"]]
    feature = model.Feature(written.file, parsed["location"]["line"], parsed["keyword"], written.feature, tags)
    feature.parser = Parser(parsed["language"])  # for context.execute_steps
    feature.source = written.file, written.source
    return feature


def _scenario_of(written: ScenarioSource, feature: Any) -> Any:
    tags = [model.Tag(tag[1:], written.line) for tag in written.tags if tag[1:] not in feature.tags]
    steps = [_step_of(step, written.file) for step in written.steps]
    scenario = model.Scenario(written.file, written.line, "Scenario", written.name, tags, steps)
    feature.add_scenario(scenario)
    return scenario


def _step_of(step: Step, file: str) -> Any:
    table = model.Table(list(step.table[0]), [*map(list, step.table[1:])], step.line + 1) if step.table else None
    text = None if step.doc_string is None else model.Text(step.doc_string, line=step.line + 1)
    return model.Step(file, step.line, step.keyword, step.role, step.text, text, table)
