"""Saves with a trace what `decide` was given, and decides again from the saved trace."""

import json
from collections.abc import Iterable
from itertools import chain

from pydantic import BaseModel, ValidationError

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic.formula import Formula
from gherkin2ltl.logic.parsing import FormulaError, parse_formula
from gherkin2ltl.logic.traces import judge_trace
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Reason
from gherkin2ltl_runner.execution.verdict.decide import Decision, decide
from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.secrets.redaction import Secrets


class _SavedAssumption(BaseModel):
    reason: Reason
    line: int | None = None
    message: str = ""


class _Header(BaseModel):
    """Holds the fields that a trace's first line has besides its position."""

    formula: str = "true"
    assumptions: list[_SavedAssumption] = []


def header_of(result: Result, secrets: Secrets) -> dict[str, object]:
    """Give the run's assumptions, with the formula that they are about. A run with none needs neither."""
    saved = [
        _SavedAssumption(reason=each.reason, line=each.line, message=secrets.mask(each.message))
        for each in result.assumptions
    ]
    if not saved:
        return {}
    return _Header(formula=secrets.mask_atom(str(result.scenario.judged_formula)), assumptions=saved).model_dump()


def audit(formula: Formula, lines: Iterable[str], file: str) -> tuple[Decision, int | None]:
    """Decide as the run did, and give the line that settled the formula, if one did.

    The saved assumptions apply only to the run's own formula. Any other is judged on the positions alone.
    """
    rest = iter(lines)
    first = next(rest, "")
    holds, decided_at = judge_trace(formula, chain([first], rest), file)
    try:
        header = _Header.model_validate(json.loads(first.strip() or "{}"))
        is_own = bool(header.assumptions) and parse_formula(header.formula) == formula
    except (ValidationError, FormulaError):
        raise UsageError(f'{file}:1: its "assumptions" or its "formula" are damaged') from None
    assumptions = [Assumption(each.reason, each.line, each.message) for each in header.assumptions if is_own]
    return decide(holds, assumptions), decided_at
