"""Implements `gherkin2ltl merge`."""

from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.options import with_settings
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.settings import Settings


@with_settings("json", "junit", "report")
def merge(
    settings: Settings,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="What each shard wrote with --json.")],
) -> None:
    """Join the results of several shards into one report, and exit as one run would."""
    from gherkin2ltl_runner.cli.running import exit_code
    from gherkin2ltl_runner.reports.console import print_result, print_summary
    from gherkin2ltl_runner.reports.merging import read_all_shards, write_merged
    from gherkin2ltl_runner.reports.writing import check_paths, discard_reports, report_path
    from gherkin2ltl_runner.secrets.redaction import Secrets

    settings, printer = settings.model_copy(update={"messages": None, "traces": None}), Printer()
    for path in (settings.json_file, settings.junit, report_path(settings)):
        if path and path.resolve() in (file.resolve() for file in files):
            raise UsageError(f"{path}: merge never overwrites its input. Name another file")
    discard_reports(settings)
    check_paths(settings, Secrets())
    record = write_merged(read_all_shards(files), settings)
    for result in (result for result in record.results if not result.is_green):
        print_result(printer, result)
    print_summary(printer, record.results, record.seconds)
    printer.line((f"Report: {report_path(settings)}", "dim"))
    raise typer.Exit(exit_code(record.results))
