"""Implements `gherkin2ltl monitor`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic.parsing import parse_formula
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.execution.verdict.audit import audit
from gherkin2ltl_runner.execution.verdict.result import ANSWERS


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
            decision, decided_at = audit(parsed, lines, str(trace))
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{trace}: cannot be read: {error}") from None
    holds = ANSWERS[decision.status]
    if decision.doubts:
        print(f"unknown, whatever the formula gives: {decision.reason}. {decision.doubts[0].message}".rstrip())
    else:
        verdict = "unknown" if holds is None else str(holds).lower()
        print(f"{verdict}, decided at {f'line {decided_at}' if decided_at else 'the end of the trace'}")
    raise typer.Exit(Exit.PASSED if holds else Exit.NOT_PASSED)
