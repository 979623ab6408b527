"""Writes the reports that the settings ask for."""

from collections.abc import Sequence
from pathlib import Path

from gherkin2ltl_runner.execution.results import Result
from gherkin2ltl_runner.execution.worker import Worker
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.reports.html import to_html
from gherkin2ltl_runner.reports.machine import to_json, to_junit
from gherkin2ltl_runner.settings import Settings


def report_path(settings: Settings) -> Path:
    return settings.report or settings.root / settings.cache / "report.html"


def write_reports(results: Sequence[Result], workers: Sequence[Worker], settings: Settings, secrets: Secrets) -> None:
    if settings.json_file:
        write_atomically(settings.json_file, to_json(results, secrets))
    if settings.junit:
        write_atomically(settings.junit, to_junit(results, secrets))
    maps = [worker.context.app_model for worker in workers]
    write_atomically(report_path(settings), to_html(results, maps, settings.app or "", secrets))
