"""Runs a scenario at its first built-in step, and hands out the verdict step by step."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from gherkin2ltl.errors import Gherkin2LtlError, SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Compiler, Scenario
from gherkin2ltl.language.definitions import Glossary
from gherkin2ltl.language.documents import Document, Step, Written, read_document
from gherkin2ltl.language.stages import Act, Gap
from gherkin2ltl_runner.equipment import assistant_for, equip
from gherkin2ltl_runner.execution.credentials import add_secrets_in, unset_secrets
from gherkin2ltl_runner.execution.results import Result, Status
from gherkin2ltl_runner.execution.run import ScenarioRun
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.gui.session import Observer
from gherkin2ltl_runner.reports.printer import Printer, safe
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.reports.writing import write_reports
from gherkin2ltl_runner.settings import KEYS, load_settings

UsersMatch = Callable[[Any], Any]
_read_document = cache(read_document)


class _TestRun:
    current: "_TestRun | None" = None

    def __init__(self, context: Any, glossary: Glossary) -> None:
        # -D also carries the user's own data, so only what is a setting, or a slip away from one, is taken.
        given = {key: value for key, value in context.config.userdata.items() if _is_a_setting(key.replace("-", "_"))}
        self.settings = load_settings(given)
        self.secrets = Secrets()
        add_secrets_in(
            (_read_document(Path(each.filename)) for each in context._runner.features), [glossary], self.secrets
        )
        self.worker = equip(self.settings, self.secrets, assistant=assistant_for(self.settings, self.secrets))
        self.results: list[Result] = []
        context.add_cleanup(self._finish, layer="testrun")

    def _finish(self) -> None:
        _TestRun.current = None
        try:
            write_reports(self.results, [self.worker], self.settings, self.secrets)
        finally:
            self.worker.close()


def _is_a_setting(key: str) -> bool:
    return key in KEYS or any(len(known) > 6 and OSA.distance(key, known) == 1 for known in KEYS)


def run_step(context: Any, text: str, glossary: Glossary, users_match: UsersMatch) -> None:
    try:
        _TestRun.current = run = _TestRun.current or _TestRun(context, glossary)
        if "gherkin2ltl_scenario" not in context:
            context.gherkin2ltl_scenario = _BehaveScenario(run, context, glossary, users_match)
        context.gherkin2ltl_scenario.step(text)
    except Gherkin2LtlError as error:  # behave's formatters keep the message of an AssertionError only
        raise AssertionError(safe(str(error), _TestRun.current.secrets) if _TestRun.current else str(error)) from None


class _BehaveScenario(Observer):
    def __init__(self, run: _TestRun, context: Any, glossary: Glossary, users_match: UsersMatch) -> None:
        self._run, self._context, self._glossary = run, context, glossary
        self._steps = list(context.scenario.all_steps)
        self._users = {step.line: match for step in self._steps if (match := users_match(step))}
        self._scenario: Scenario | None = None
        self._scenario_run: ScenarioRun | None = None
        self._result: Result | None = None
        self._has_launched = False
        self._first_result = len(run.results)
        context.add_cleanup(self._record_own_failure, layer="scenario")

    def step(self, text: str) -> None:
        position = next(index for index, step in enumerate(self._steps) if step.status.name == "untested")
        line = self._steps[position].line
        if line in self._users:
            self._nested(text, line)
            return
        if self._scenario_run is None:
            self._scenario = self._compile(self._written())
            self._scenario_run = ScenarioRun(self._scenario, self._run.worker, continues=self._has_launched)
        if self._result is None and (not position or self._steps[position - 1].line in self._users):
            with self._run.worker.context.session.observed_by(self):
                self._result, self._has_launched = self._scenario_run.advance(), True
            if self._result:
                self._report(self._result)
        result = self._result
        if result is None and all(step.line in self._users for step in self._steps[position + 1 :]):
            raise UsageError("the scenario ended without a verdict")
        if result is None or result.status == Status.PASSED:
            return
        # If a step is undefined, behave says so itself when it gets there.
        if result.step is None or result.step.line <= line or position == len(self._steps) - 1:
            self._fail(result)

    def _record_own_failure(self) -> None:
        """Our reports say what behave says when it is one of the user's Python steps that fails."""
        failed = next((step for step in self._steps if step.line in self._users and step.status.has_failed()), None)
        if failed and self._scenario:
            step = next(step for step in self._scenario.written.steps if step.line == failed.line)
            result = self._result or Result(self._scenario, Status.FAILED)
            failure = replace(result, status=Status.FAILED, step=step, message=failed.error_message or "")
            self._run.results[self._first_result :] = [failure]

    def _written(self) -> Written:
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

    def _compile(self, written: Written, is_nested: bool = False) -> Scenario:
        compilation = Compilation()
        paper = self._run.settings.template == "paper" and not is_nested
        compiler = Compiler(paper, is_foreign=lambda _file, step: not is_nested and step.line in self._users)
        compiler.add(Document(written.file, [written]), self._glossary, compilation)
        remembered = self._run.worker.context.session.here.remembered if self._has_launched else {}
        if problems := [*compilation.malformed, *unset_secrets(compilation.scenarios[0], remembered)]:
            raise SpecError(problems)
        return compilation.scenarios[0]

    def _nested(self, text: str, line: int) -> None:
        """A step that the user's own runs through context.execute_steps."""
        context = self._context
        rows = (context.table.headings, *(row.cells for row in context.table)) if context.table else ()
        step = Step(
            line, "*", text, "then", text, table=tuple(map(tuple, rows)), doc_string=context.text and str(context.text)
        )
        scenario = self._compile(Written(context.scenario.filename, line, text, "", (), (step,)), is_nested=True)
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
        self._run.results.append(result)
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
        lines = account(result)[1 if result.step else 0 :]
        raise AssertionError(
            safe(f"{result.status}: " * (result.status != Status.FAILED) + "\n".join(lines), self._run.secrets)
        )


def _attach(context: Any, picture: bytes) -> None:
    kind = "png" if picture[1:4] == b"PNG" else "jpeg"
    context.attach(f"image/{kind}", picture)
    if "allure_behave" in sys.modules:  # its formatter does not see behave's attachments
        import allure

        allure.attach(picture, "What was on the screen", f"image/{kind}", kind)
