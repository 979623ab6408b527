"""Writes the reports that the settings ask for."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.files import discard, require_writable, write_atomically
from gherkin2ltl_runner.reports.html import to_html
from gherkin2ltl_runner.reports.machine import to_json, to_junit, to_trace
from gherkin2ltl_runner.reports.messages import to_messages
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.search.model.app_model import AppModel
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


@dataclass(frozen=True)
class RunRecord:
    """Holds all that reports are made from."""

    results: Sequence[Result]
    maps: Sequence[AppModel] = ()
    app: str = ""
    seconds: float = 0.0
    interrupted: bool = False


def report_path(settings: Settings) -> Path:
    return settings.report or settings.root / settings.cache / "report.html"


def discard_reports(settings: Settings) -> None:
    """Remove the files that this run is to write."""
    for path in filter(None, (settings.json_file, settings.junit, settings.messages, report_path(settings))):
        discard(path)


def check_paths(settings: Settings, secrets: Secrets) -> None:
    """Try the paths before the app starts, so that a long run does not end with nowhere to write."""
    paths = [path for path in (settings.json_file, settings.junit, settings.messages, settings.report) if path]
    for path in paths:
        if paths.count(path) > 1 and not path.is_char_device():
            raise UsageError(f"{path}: two reports cannot go to one file")
        require_writable(path)
    for folder in filter(None, (settings.traces, settings.playwright_traces)):
        require_writable(folder / "trace")
    try:
        require_writable(settings.root / settings.cache / "report.html")
    except UsageError:
        warning = f"Warning: the cache {settings.cache} cannot be written, so what this run learns will not be kept."
        print(safe(warning, secrets), file=sys.__stderr__, flush=True)


def write_reports(record: RunRecord, settings: Settings, secrets: Secrets) -> None:
    """Write each report. One that cannot be written does not cost the others."""
    results = record.results
    reports: list[tuple[Path | None, Callable[[], str]]] = [
        (settings.json_file, lambda: to_json(results, secrets, settings.shard)),
        (settings.junit, lambda: to_junit(results, secrets)),
        (settings.messages, lambda: to_messages(results, secrets)),
        (
            report_path(settings),
            lambda: to_html(
                results, record.maps, record.app, secrets, record.interrupted, report_path(settings).parent
            ),
        ),
    ]
    for result in (result for result in results if settings.traces and result.judgement):
        result.trace_file = settings.traces and settings.traces / f"{result.file_stem}.jsonl"
        reports.append((result.trace_file, partial(to_trace, result, secrets)))
    failures = []
    for path, render in reports:
        try:
            if path:
                write_atomically(path, render())
        except UsageError as error:
            is_in_the_cache = settings.report is None and path == report_path(settings)
            failures += [] if is_in_the_cache else [str(error)]
    if failures:
        raise UsageError("\n".join(failures))
