"""Runs a scenario at its first built-in step, and hands out the verdict step by step."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from gherkin2ltl.errors import Gherkin2LtlError, SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Compiler, Mode, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step, read_document
from gherkin2ltl.language.lowering.stages import Act, Gap
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.verdict.result import Result, Status, skipped, strictly
from gherkin2ltl_runner.gui.session.session import Observer
from gherkin2ltl_runner.reports.pictures import media_type
from gherkin2ltl_runner.reports.printer import Printer, safe
from gherkin2ltl_runner.reports.text import account, step_times, why_not
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import KEYS, load_settings
from gherkin2ltl_runner.under_behave.timing import StepTimer

UsersMatch = Callable[[Any], Any]
_read_document = cache(read_document)


class _TestRun:
    current: "_TestRun | None" = None

    def __init__(self, context: Any, glossary: Glossary) -> None:
        # -D also carries the user's own data, so only what is a setting, or a slip away from one, is taken.
        given = {key: value for key, value in context.config.userdata.items() if _is_a_setting(key.replace("-", "_"))}
        self.runner = runner = Runner(load_settings(given))
        self.settings, self.secrets = runner.settings, runner.secrets
        documents = [_read_document(Path(each.filename)) for each in context._runner.features]
        runner.preflight(Compilation(documents=documents, glossaries={(): glossary}))
        runner.announce()
        self.worker = runner.worker()
        self.results: dict[tuple[str, int], Result] = {}  # by place, so that a scenario that is retried has one
        self.timer = StepTimer(context._runner)
        self._context = context
        context.add_cleanup(self._finish, layer="testrun")
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # CI cancels a job with it

    def _finish(self) -> None:
        _TestRun.current = None
        with self.runner as runner:
            runner.report(runner.record([*self.results.values(), *self._not_run()], self._context.aborted))

    def _not_run(self) -> Iterator[Result]:
        context = self._context
        for feature in context._runner.features if context.aborted else ():
            due = {
                s.line for s in feature.walk_scenarios() if s.should_run(context.config) and s.status.name != "passed"
            }
            for written in _read_document(Path(feature.filename)).scenarios:
                if written.line in due and (feature.filename, written.line) not in self.results:
                    yield skipped(Scenario(written, (), Mode.PLAINEST))


def _is_a_setting(key: str) -> bool:
    return key in KEYS or any(len(known) > 6 and OSA.distance(key, known) == 1 for known in KEYS)


def run_step(context: Any, running: list[Any], glossary: Glossary, users_match: UsersMatch) -> None:
    """`running` is behave's step, and then those that it runs inside of."""
    try:
        _TestRun.current = run = _TestRun.current or _TestRun(context, glossary)
        name = "gherkin2ltl_scenario" if "scenario" in context else "gherkin2ltl_feature_hook"
        if name not in context:
            setattr(context, name, _BehaveScenario(run, context, glossary, users_match))
        getattr(context, name).step(running)
    except Gherkin2LtlError as error:  # behave's formatters keep the message of an AssertionError only
        raise AssertionError(safe(str(error), _TestRun.current.secrets) if _TestRun.current else str(error)) from None


class _BehaveScenario(Observer):
    """One attempt at a scenario, with the steps that its hooks run. A feature's hooks get one with no steps of its own."""

    def __init__(self, run: _TestRun, context: Any, glossary: Glossary, users_match: UsersMatch) -> None:
        self._run, self._context, self._glossary = run, context, glossary
        self._owner = context.scenario if "scenario" in context else context.feature
        self._place = self._owner.filename, self._owner.line
        self._steps = list(context.scenario.all_steps) if "scenario" in context else []
        self._users = {step.line: match for step in self._steps if (match := users_match(step))}
        self._scenario: Scenario | None = None
        self._scenario_run: ScenarioRun | None = None
        self._result: Result | None = None
        self._has_launched = self._is_ahead = False
        self._earlier_attempt = run.results.pop(self._place, None)
        context.add_cleanup(self._record_own_failure)

    def step(self, running: list[Any]) -> None:
        position = next((n for n, step in enumerate(self._steps) if step is running[0]), None)
        if position is None:
            outer = next((step for step in self._steps if any(step is each for each in running)), None)
            self._nested(running[0].name, outer.line if outer else self._owner.line)
            return
        line = self._steps[position].line
        if self._scenario_run is None:
            self._scenario = self._compile(self._written())
            self._scenario_run = ScenarioRun(self._scenario, self._run.worker, continues=self._has_launched)
        if self._result is None and (not position or self._steps[position - 1].line in self._users):
            with self._run.worker.context.session.observed_by(self):
                self._result, self._has_launched = self._scenario_run.advance(), True
            if self._result:
                self._report(self._with_history(self._result))
            seconds = step_times(self._result) if self._result else self._scenario_run.step_seconds
            self._run.timer.share_out(running[0], self._steps[position + 1 :], seconds)
        result, rest = self._result, self._steps[position + 1 :]
        self._is_ahead = bool(rest) and rest[0].line not in self._users
        if result is None and all(step.line in self._users for step in rest):
            raise UsageError("the scenario ended without a verdict")
        if result is None or result.status == Status.PASSED:
            return
        # If a step is undefined, behave says so itself when it gets there.
        if result.step is None or result.step.line <= line or not rest:
            self._is_ahead = False
            self._fail(result)

    def _with_history(self, result: Result) -> Result:
        own = len(result.warnings)
        if earlier := self._earlier_attempt:
            first_line = earlier.message.partition("\n")[0]
            result.warnings.append(f"behave ran this scenario again, after it was {earlier.status}: {first_line}")
        if "gherkin2ltl_feature_hook" in self._context:
            result.warnings.append("the app was reset after the steps of the feature's hook. Move them to a Background")
        return strictly(result) if self._run.settings.strict and len(result.warnings) > own else result

    def _record_own_failure(self) -> None:
        """Our reports say what behave says when it is one of the user's Python steps that fails."""
        failed = next((step for step in self._steps if step.line in self._users and step.status.has_failed()), None)
        if failed and self._scenario and not self._context.aborted:
            step = next(step for step in self._scenario.written.steps if step.line == failed.line)
            result = self._result or Result(self._scenario, Status.FAILED)
            message = failed.error_message or ""
            self._run.results[self._place] = replace(result, status=Status.FAILED, step=step, message=message)

    def _written(self) -> ScenarioSource:
        """We read the file ourselves, so that a scenario means the same as under `gherkin2ltl run`."""
        scenario = self._context.scenario
        document = _read_document(Path(scenario.filename))
        if document.problems or self._glossary.problems:
            raise SpecError([*document.problems, *self._glossary.problems])
        written = next((each for each in document.scenarios if each.line == scenario.line), None)
        if written is None or [step.line for step in written.steps] != [step.line for step in self._steps]:
            raise UsageError(
                f"{scenario.location}: behave and Gherkin read this scenario differently; `gherkin2ltl check` may say why"
            )
        return written

    def _compile(self, written: ScenarioSource, is_nested: bool = False) -> Scenario:
        compilation = Compilation()
        paper = self._run.settings.template == "paper" and not is_nested
        compiler = Compiler(paper, is_foreign=lambda _file, step: not is_nested and step.line in self._users)
        document = Document(written.file) if is_nested else _read_document(Path(written.file))
        compiler.add(replace(document, scenarios=[written]), self._glossary, compilation)
        remembered = self._run.worker.context.session.here.remembered if self._has_launched else {}
        return self._run.runner.preflight(compilation, remembered=remembered)[0]

    def _nested(self, text: str, line: int) -> None:
        """A step that one of the user's own, or a hook, runs through context.execute_steps."""
        if self._is_ahead and self._steps[-1].status.name == "untested":
            raise UsageError("a step hook cannot run built-in steps here: those that follow have run already")
        context = self._context
        rows = (
            (context.table.headings, *(row.cells for row in context.table)) if getattr(context, "table", None) else ()
        )
        step = Step(
            line, "*", text, "then", text, table=tuple(map(tuple, rows)), doc_string=context.text and str(context.text)
        )
        scenario = self._compile(
            ScenarioSource(self._owner.filename, self._owner.line, self._owner.name, "", (), (step,)), is_nested=True
        )
        if (
            self._has_launched
            and scenario.stages
            and isinstance(first := scenario.stages[0], Act)
            and not text.startswith("later")
        ):
            scenario = replace(scenario, stages=(replace(first, gap=Gap.NONE), *scenario.stages[1:]))
        result = ScenarioRun(scenario, self._run.worker, continues=self._has_launched, keeps_witness=False).advance()
        self._has_launched = True
        if result and result.status != Status.PASSED:
            if self._result is None or self._result.status == Status.PASSED:
                self._report(result)
            self._fail(result)

    def after_reset_command(self) -> None:
        """The reset command has wiped out what the user's opening steps did."""
        for step in self._steps:
            if step.line not in self._users:
                break
            self._context.table, self._context.text = step.table, step.text
            self._users[step.line].run(self._context)

    def _report(self, result: Result) -> None:
        self._run.results[self._place] = result
        if result.status in (Status.PASSED, Status.UNDEFINED) and (lines := account(result)):
            text = "\n".join(f"      {line}" for line in [f"{result.scenario.written.name}:", *lines])
            print(safe(text, self._run.secrets), file=sys.__stderr__, flush=True)

    def _fail(self, result: Result) -> None:
        written = result.scenario.written
        with contextlib.redirect_stdout(sys.__stdout__):
            line = result.step.line if result.step else written.line
            Printer(self._run.secrets).annotate(
                written.file, line, "error", f"{result.status}: {written.name}", result.message
            )
        if result.last and result.last.picture:
            _attach(self._context, result.last.picture)
        raise AssertionError(safe(why_not(result), self._run.secrets))


def _attach(context: Any, picture: bytes) -> None:
    kind = media_type(picture)
    context.attach(kind, picture)
    if "allure_behave" in sys.modules:  # its formatter does not see behave's attachments
        import allure

        allure.attach(picture, "What was on the screen", kind, kind.removeprefix("image/"))
