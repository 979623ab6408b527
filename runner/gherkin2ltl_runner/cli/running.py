"""Implements `gherkin2ltl run`."""

from collections.abc import Sequence
from pathlib import Path

from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.console import print_result, print_summary
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.writing import report_path
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def run_features(paths: Sequence[Path] | None, settings: Settings, secrets: Secrets) -> Exit:
    printer = Printer(secrets)
    with Runner(settings, secrets) as runner:
        runner.discard_reports()
        record = runner.run(runner.load(paths), lambda result: print_result(printer, result))
        try:
            print_summary(printer, record.results, record.seconds)
        finally:
            runner.report(record)
    code = Exit.INTERRUPTED if record.interrupted else exit_code(record.results)
    if (code or settings.report) and report_path(settings).exists():
        preface = "Interrupted. " if record.interrupted else ""
        printer.line((f"{preface}Report: {report_path(settings)}", "dim"))
    return code


def exit_code(results: Sequence[Result]) -> Exit:
    def code(result: Result) -> Exit:
        if result.status in (Status.ERROR, Status.UNDEFINED):
            return Exit.ENVIRONMENT if result.device_lost else Exit.BAD_SPEC
        return Exit.PASSED if result.is_green else Exit.NOT_PASSED

    return max(map(code, results), default=Exit.PASSED)
