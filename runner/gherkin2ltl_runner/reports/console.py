"""Prints a run's results to the console."""

import sys
from collections import Counter
from collections.abc import Sequence

from gherkin2ltl_runner.execution.verdict.result import IN_THE_BACKGROUND, Result, Status
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.text import account, cost, counted

_COLOURS = {Status.PASSED: "green", Status.FAILED: "red", Status.ERROR: "red"}
_LINE_STYLES = {"Note: ": "yellow", "  + ": "green", "  - ": "red", "Tested on ": "dim"}  # by how a line begins


def print_result(printer: Printer, result: Result) -> None:
    written = result.scenario.written
    status = (f"{result.status:<12}", f"bold {_COLOURS.get(result.status, 'yellow')}")
    printer.line(
        status,
        f" {written.name}  ",
        (f"{written.file}:{written.line}, {cost(result.actions, result.resets, result.seconds)}", "dim"),
    )
    for line in account(result):
        if line in printer.told and result.status == Status.PASSED:
            continue
        if line.startswith(f"Note: {IN_THE_BACKGROUND}"):
            printer.told.add(line)
        printer.line(
            ("    " + line, next((style for start, style in _LINE_STYLES.items() if line.startswith(start)), ""))
        )
    if not result.is_green:
        annotate(printer, result)
    sys.stdout.flush()


def annotate(printer: Printer, result: Result) -> None:
    """Mark the result's step as an error, for GitHub."""
    written = result.scenario.written
    line = result.step.line if result.step else written.line
    printer.annotate(written.file, line, "error", f"{result.status}: {written.name}", result.message)


def print_summary(printer: Printer, results: Sequence[Result], seconds: float) -> None:
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]) or "none finished"
    total = cost(sum(result.actions for result in results), sum(result.resets for result in results), seconds)
    printer.line()
    printer.line((f"{counted(len(results), 'scenario')}: {tally}", "bold"), (f"  ({total})", "dim"))
