"""What a run prints."""

import sys
import time
from collections import Counter
from collections.abc import Sequence

from gherkin2ltl_runner.execution.results import Result, Status
from gherkin2ltl_runner.execution.worker import Worker
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.text import account, cost, counted

PROGRESS_EVERY = 5.0  # seconds
_COLOURS = {Status.PASSED: "green", Status.FAILED: "red", Status.ERROR: "red"}


def print_result(printer: Printer, result: Result) -> None:
    written = result.scenario.written
    status = (f"{result.status:<12}", f"bold {_COLOURS.get(result.status, 'yellow')}")
    printer.line(
        status,
        f" {written.name}  ",
        (f"{written.file}:{written.line}, {cost(result.actions, result.resets, result.seconds)}", "dim"),
    )
    for line in account(result):
        printer.line(("    " + line, "yellow" if line.startswith("Warning") else ""))
    if result.status != Status.PASSED:
        printer.annotate(
            written.file,
            result.step.line if result.step else written.line,
            "error",
            f"{result.status}: {written.name}",
            result.message,
        )
    sys.stdout.flush()


def print_summary(printer: Printer, results: Sequence[Result], seconds: float) -> None:
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status]) or "none finished"
    total = cost(sum(result.actions for result in results), sum(result.resets for result in results), seconds)
    printer.line()
    printer.line((f"{counted(len(results), 'scenario')}: {tally}", "bold"), (f"  ({total})", "dim"))


def show_progress(worker: Worker) -> None:
    """A line now and then while a search is long. It goes to the real stderr, which behave does not capture."""
    session, last = worker.context.session, time.monotonic()

    def note(position: Position) -> None:
        nonlocal last
        if (not position.added and position.action) or worker.actions_spent == 0:
            last = time.monotonic()
        elif time.monotonic() - last > PROGRESS_EVERY and session.trace:
            last = time.monotonic()
            spent = f"{worker.actions_spent} of at most {worker.settings.max_actions} actions"
            print(
                f"  searching: {spent}, {len(worker.context.app_model.names)} screens on the map",
                file=sys.__stderr__,
                flush=True,
            )

    session.listeners.append(note)
