"""`gherkin2ltl monitor`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic.parsing import parse_formula
from gherkin2ltl.logic.traces import judge_trace
from gherkin2ltl_runner.cli.exits import Exit


def monitor(
    formula: Annotated[str, typer.Argument(metavar="FORMULA")],
    trace: Annotated[
        Path, typer.Argument(metavar="TRACE", help='JSON Lines: {"time": 0.4, "atoms": ["p"]}. - is standard input.')
    ],
) -> None:
    """Judge a trace against a formula."""
    parsed = parse_formula(formula)
    try:
        source = sys.stdin.buffer if str(trace) == "-" else trace.open("rb")
        with io.TextIOWrapper(source, encoding="utf-8-sig") as lines:
            holds, decided_at = judge_trace(parsed, lines, str(trace))
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{trace}: cannot be read: {error}") from None
    verdict = "unknown" if holds is None else str(holds).lower()
    print(f"{verdict}, decided at {f'line {decided_at}' if decided_at else 'the end of the trace'}")
    raise typer.Exit(Exit.PASSED if holds else Exit.NOT_PASSED)
