"""Runs a scenario at its first built-in step, and hands out the verdict step by step."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from gherkin2ltl.errors import Gherkin2LtlError, SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Compiler, Mode, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step
from gherkin2ltl.language.lowering.stages import Act, Gap
from gherkin2ltl_runner.execution.scenario.run import ScenarioRun
from gherkin2ltl_runner.execution.scenario.time_limit import TimeLimit
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.decide import STRICT, decided
from gherkin2ltl_runner.execution.verdict.expectations import left_out
from gherkin2ltl_runner.execution.verdict.result import Result, Status, skipped
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.session.session import Observer
from gherkin2ltl_runner.reports.pictures import media_type
from gherkin2ltl_runner.reports.text import step_times, why_not
from gherkin2ltl_runner.under_behave.timing import StepTimer

UsersMatch = Callable[[Any], Any]
Preflight = Callable[[Compilation, Iterable[str]], list[Scenario]]  # also takes the names remembered so far
_NOT_GREEN = {"undefined": Status.UNDEFINED, "pending": Status.UNDEFINED, "hook_error": Status.ERROR}  # else failed


class Bridge(ABC):
    """Serves the built-in steps of one behave run, and collects its results."""

    def __init__(self, behave: Any, preflight: Preflight) -> None:
        self.behave, self.preflight = behave, preflight
        self.results: dict[tuple[str, int], Result] = {}  # by place, so that a scenario that is retried has one
        self.earlier_attempt: Result | None = None
        self.keeps_witness = True
        behave.gherkin2ltl = self

    @property
    @abstractmethod
    def worker(self) -> Worker: ...

    @property
    @abstractmethod
    def glossary(self) -> Glossary: ...

    @abstractmethod
    def document(self, file: str) -> Document: ...

    def compiled(self, python_lines: Iterable[int]) -> Scenario | None:
        """Return the current scenario, if it has been compiled already with Python steps at these lines."""
        return None

    def masked(self, text: str) -> str:
        return text

    def on_result(self, result: Result) -> None:  # noqa: B027
        pass

    def on_failure(self, result: Result) -> None:  # noqa: B027
        pass

    @cached_property
    def timer(self) -> StepTimer:
        return StepTimer(self.behave)

    def run_step(self, context: Any, running: list[Any], users_match: UsersMatch) -> None:
        """Run a built-in step. `running` is behave's step, and then those that it runs inside of."""
        try:
            name = "gherkin2ltl_scenario" if "scenario" in context else "gherkin2ltl_feature_hook"
            if name not in context:
                setattr(context, name, _BehaveScenario(self, context, users_match))
            getattr(context, name).step(running)
        except Gherkin2LtlError as error:  # behave's formatters keep the message of an AssertionError only
            raise _Refusal(self.masked(str(error))) from None

    def result_of(self, theirs: Any) -> Result:
        """Join our verdict on one of behave's scenarios with what its Python steps and hooks have made of it."""
        ours = self.results.get((theirs.filename, theirs.line))
        if ours and ours.status != Status.PASSED:
            return ours
        result = ours or Result(self._uncompiled(theirs), Status.PASSED, seconds=theirs.duration)
        if theirs.status.name == "passed":
            return result
        if self.behave.aborted or theirs.status.name == "untested":
            return skipped(result.scenario)
        if theirs.status.name == "skipped":
            return left_out(result.scenario, theirs.skip_reason or "It was skipped.")
        failed = next((step for step in theirs.all_steps if step.status.has_failed()), None)
        if failed is None or theirs.hook_failed:
            return replace(result, status=Status.ERROR, message=theirs.error_message or "A hook or a cleanup failed.")
        step = next((step for step in result.scenario.written.steps if step.line == failed.line), None)
        is_ours = isinstance(failed.exception, _Refusal)
        status = Status.ERROR if is_ours else _NOT_GREEN.get(failed.status.name, Status.FAILED)
        return replace(result, status=status, step=step, message=failed.error_message or "This step is not defined.")

    def _uncompiled(self, theirs: Any) -> Scenario:
        ours = (each for each in self.document(theirs.filename).scenarios if each.line == theirs.line)
        unread = ScenarioSource(theirs.filename, theirs.line, theirs.name, theirs.feature.name, (), ())
        return Scenario(next(ours, unread), (), Mode.PLAINEST)


class _Refusal(AssertionError):
    """Reports a built-in step that could not be run at all."""


class _BehaveScenario(Observer):
    """Runs one attempt at a scenario, with the steps that its hooks run. A feature's hooks get one with no steps of its own."""

    def __init__(self, run: Bridge, context: Any, users_match: UsersMatch) -> None:
        self._run, self._context = run, context
        self._owner = context.scenario if "scenario" in context else context.feature
        self._place = self._owner.filename, self._owner.line
        self._steps = list(context.scenario.all_steps) if "scenario" in context else []
        self._users = {step.line: match for step in self._steps if (match := users_match(step))}
        self._scenario_run: ScenarioRun | None = None
        self._result: Result | None = None
        self._has_launched = self._is_ahead = False

    def step(self, running: list[Any]) -> None:
        position = next((n for n, step in enumerate(self._steps) if step is running[0]), None)
        if position is None:
            outer = next((step for step in self._steps if any(step is each for each in running)), None)
            self._nested(running[0].name, outer.line if outer else self._owner.line)
            return
        line = self._steps[position].line
        if self._scenario_run is None:
            scenario = self._run.compiled(self._users) or self._compile(self._written())
            self._scenario_run = ScenarioRun(scenario, self._run.worker, self._has_launched, self._run.keeps_witness)
            self._time_limit = TimeLimit(scenario, self._run.worker)
        if self._result is None and (not position or self._steps[position - 1].line in self._users):
            with self._run.worker.context.session.observed_by(self):
                self._result, self._has_launched = self._time_limit.run(self._scenario_run.advance), True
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
        if earlier := self._run.earlier_attempt:
            first_line = earlier.message.partition("\n")[0]
            note = f"behave ran this scenario again, after it was {earlier.status}: {first_line}"
            result.warnings.append(note)
            if earlier.status in (Status.FAILED, Status.INCONCLUSIVE) and result.status == Status.PASSED:
                result = decided(result, [Assumption(Reason.UNSTEADY, None, f"It passed only when {note}")])
        if "gherkin2ltl_feature_hook" in self._context:
            result.warnings.append("the app was reset after the steps of the feature's hook. Move them to a Background")
        is_refused = self._run.worker.settings.strict and len(result.warnings) > own and result.status == Status.PASSED
        return decided(result, [STRICT]) if is_refused else result

    def _written(self) -> ScenarioSource:
        scenario = self._context.scenario
        document = self._run.document(scenario.filename)
        if problems := [*document.problems, *self._run.glossary.problems]:
            raise SpecError(problems)
        written = next((each for each in document.scenarios if each.line == scenario.line), None)
        if written is None or [step.line for step in written.steps] != [step.line for step in self._steps]:
            raise UsageError(
                f"{scenario.location}: behave and Gherkin read this scenario differently; `gherkin2ltl check` may say why"
            )
        return written

    def _compile(self, written: ScenarioSource, is_nested: bool = False) -> Scenario:
        paper = self._run.worker.settings.template == "paper" and not is_nested
        compiler = Compiler(paper, is_python_step=lambda _file, step: not is_nested and step.line in self._users)
        document = Document(written.file) if is_nested else self._run.document(written.file)
        compilation = compiler.compile_document(replace(document, scenarios=[written]), self._run.glossary)
        remembered = self._run.worker.context.session.here.remembered if self._has_launched else {}
        return self._run.preflight(compilation, remembered)[0]

    def _nested(self, text: str, line: int) -> None:
        """Run a step that one of the user's own, or a hook, has passed to context.execute_steps."""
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
        """Repeat the user's opening steps, whose work the reset command has just wiped out."""
        for step in self._steps:
            if step.line not in self._users:
                break
            self._context.table, self._context.text = step.table, step.text
            self._users[step.line].run(self._context)

    def _report(self, result: Result) -> None:
        self._run.results[self._place] = result
        self._run.on_result(result)

    def _fail(self, result: Result) -> None:
        self._run.on_failure(result)
        if result.last and result.last.picture:
            _attach(self._context, result.last.picture)
        raise AssertionError(self._run.masked(why_not(result)))


def _attach(context: Any, picture: bytes) -> None:
    kind = media_type(picture)
    context.attach(kind, picture)
    if "allure_behave" in sys.modules:  # its formatter does not see behave's attachments
        import allure

        allure.attach(picture, "What was on the screen", kind, kind.removeprefix("image/"))
