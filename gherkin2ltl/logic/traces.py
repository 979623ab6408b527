"""Traces as JSON Lines."""

import json
import math
from collections.abc import Iterable
from functools import lru_cache

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic.formula import Formula
from gherkin2ltl.logic.monitor import Monitor, Verdict
from gherkin2ltl.logic.parsing import parse_formula


def judge_trace(formula: Formula, lines: Iterable[str], file: str) -> tuple[bool, int | None]:
    """Whether the formula holds, and the line that decided it, if one did."""
    monitor, decided_at, is_empty = Monitor(formula), None, True
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                verdict = monitor.step(*_position(line))
            except (ValueError, RecursionError) as error:
                raise UsageError(f"{file}:{number}: {getattr(error, 'msg', error)}") from None
            decided_at, is_empty = decided_at or (None if verdict == Verdict.PENDING else number), False
    if is_empty:
        raise UsageError(f"{file}: the trace is empty")
    return monitor.finish(), decided_at


def _position(line: str) -> tuple[list[str], float | None, float | None]:
    data = json.loads(line, parse_int=float)
    atoms = data.get("atoms") if isinstance(data, dict) else None
    if not isinstance(atoms, list) or not all(isinstance(atom, str) for atom in atoms):
        raise ValueError('each line must be an object such as {"time": 0.4, "atoms": ["p"]}')
    if not all(
        data.get(key) is None or (isinstance(data[key], float) and math.isfinite(data[key])) for key in ("time", "sent")
    ):
        raise ValueError('"time" and "sent" must be numbers')
    return [_as_printed(atom) if atom.startswith("[") else atom for atom in atoms], data.get("time"), data.get("sent")


@lru_cache(maxsize=1000)
def _as_printed(atom: str) -> str:
    return str(parse_formula(atom))
