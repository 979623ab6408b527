"""Runs features from Python. These functions and their results are public."""

import os
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gherkin2ltl.errors import Gherkin2LtlError, UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import parse_document
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import load_settings

TEXT = "<text>"  # stands for the file of a feature that is given as text


@dataclass(frozen=True)
class ScenarioResult:
    """Tells how one scenario fared. Secrets are masked. It is true only if `ok`."""

    file: str
    line: int
    name: str
    tags: tuple[str, ...]
    status: Status
    ok: bool  # it passed, failed as @xfail expects, or was left out by @skip
    reason: str | None  # a code for why it failed or is inconclusive
    failed_line: int | None
    message: str
    warnings: tuple[str, ...]
    way: tuple[str, ...]  # every action that was taken, as a sentence
    actions: int
    seconds: float
    details: str  # as the command line prints them

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return f"{self.status}: {self.name} ({self.file}:{self.line})\n{textwrap.indent(self.details, '    ')}".rstrip()


@dataclass(frozen=True)
class RunResult:
    """Holds a run's results, in the order of the files. It is true only if `ok`."""

    scenarios: tuple[ScenarioResult, ...]

    @property
    def ok(self) -> bool:
        return all(self.scenarios)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.scenarios))


def run(*paths: str | os.PathLike[str], **settings: object) -> RunResult:
    """Run feature files or folders (default `features`) as `gherkin2ltl run` does. Keywords are settings."""
    return _run(lambda runner: runner.load([*map(Path, paths)]), settings)


def run_text(text: str, **settings: object) -> RunResult:
    """Run a feature's text, with the project's definitions. It may also start at a scenario, or be bare steps."""

    def load(runner: Runner) -> list[Scenario]:
        file = os.path.relpath(runner.settings.root / "features" / TEXT)  # which decides where its steps are found
        document = parse_document(_as_feature(textwrap.dedent(text)), file)
        if scenarios := runner.load_document(document):
            return scenarios
        raise UsageError("this text has no scenario")

    return _run(load, settings)


def _run(load: Callable[[Runner], list[Scenario]], settings: dict[str, object]) -> RunResult:
    with Runner(load_settings(settings)) as runner:
        try:
            runner.discard_reports()
            record = runner.run(load(runner))
            runner.report(record)
        except Gherkin2LtlError as error:
            error.args = (runner.secrets.mask(str(error)),)
            raise error from None
    if record.interrupted:
        raise KeyboardInterrupt
    return RunResult(tuple(_public(result, runner.secrets) for result in record.results))


def _public(result: Result, secrets: Secrets) -> ScenarioResult:
    written, mask = result.scenario.written, secrets.mask
    return ScenarioResult(
        file=written.file,
        line=written.line,
        name=mask(written.name),
        tags=written.tags,
        status=result.status,
        ok=result.is_green,
        reason=result.reason and result.reason.value,
        failed_line=result.step.line if result.step else None,
        message=mask(result.message),
        warnings=tuple(map(mask, result.warnings)),
        way=tuple(mask(step.text) for step in result.way),
        actions=result.actions,
        seconds=result.seconds,
        details=mask("\n".join(account(result))),
    )


def _as_feature(text: str) -> str:
    """Put the English headings that are missing before the text."""
    lines = (line.strip() for line in text.splitlines())
    first = next((line for line in lines if line and not line.startswith(("#", "@"))), "")
    if first.startswith(("Given ", "When ", "Then ", "* ")):
        return f"Feature:\nScenario:\n{text}"
    return f"Feature:\n{text}" if first.startswith(("Scenario", "Example:", "Background:", "Rule:")) else text
