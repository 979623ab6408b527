"""Writes traces as JSON Lines, and judges them."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from gherkin2ltl.errors import UsageError
from gherkin2ltl.logic.formula import Formula, has_time_bounds
from gherkin2ltl.logic.monitor import Sample, ThreeValuedMonitor, Verdict
from gherkin2ltl.logic.parsing import parse_formula

FORMAT = "gherkin2ltl-trace/2"  # the first line of a trace that we write says so
_READABLE = ("gherkin2ltl-trace/1", FORMAT)
_SHAPE = 'each line must be an object such as {"time": 0.4, "atoms": ["p"]}'


def to_lines(samples: Iterable[Sample], header: Mapping[str, object] | None = None) -> Iterator[str]:
    """Write one position a line. The first line also has the format and the fields of the `header`."""
    for index, sample in enumerate(samples):
        line: dict[str, object] = {} if index else {"format": FORMAT, **(header or {})}
        line |= {} if sample.sent is None else {"sent": sample.sent}
        line |= {"earliest": sample.earliest, "time": sample.time, "atoms": sorted(sample.atoms)}
        line |= {"unknown": sorted(sample.unknown)} if sample.unknown else {}
        yield json.dumps(line, ensure_ascii=False) + "\n"


def judge_trace(formula: Formula, lines: Iterable[str], file: str) -> tuple[bool | None, int | None]:
    """Return whether the formula holds, and the line that decided it, if one did. None: the trace cannot tell."""
    monitor, decided_at, is_empty = ThreeValuedMonitor(formula), None, True
    is_timed = has_time_bounds(formula)
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                verdict = monitor.step(_sample(line, is_timed))
            except (ValueError, RecursionError) as error:
                raise UsageError(f"{file}:{number}: {getattr(error, 'msg', error)}") from None
            decided_at, is_empty = decided_at or (None if verdict == Verdict.PENDING else number), False
    if is_empty:
        raise UsageError(f"{file}: the trace is empty")
    return monitor.finish(), decided_at


def _sample(line: str, needs_time: bool) -> Sample:
    data = json.loads(line, parse_int=float)
    if not isinstance(data, dict):
        raise ValueError(_SHAPE)
    if str(data.get("format")).startswith("gherkin2ltl-trace/") and data["format"] not in _READABLE:
        raise ValueError("this trace is from a newer gherkin2ltl. Upgrade to read it")
    atoms, unknown = _names(data.get("atoms")), _names(data.get("unknown", []))
    time, sent, earliest = dates = [data.get(key) for key in ("time", "sent", "earliest")]
    if not all(date is None or (isinstance(date, float) and math.isfinite(date)) for date in dates):
        raise ValueError('"time", "sent" and "earliest" must be numbers')
    if time is None and needs_time:
        raise ValueError("the formula has time bounds, so each position needs a time")
    return Sample(atoms, time or 0.0, (time or 0.0) if earliest is None else earliest, sent, unknown)


def _names(atoms: object) -> frozenset[str]:
    if not isinstance(atoms, list) or not all(isinstance(atom, str) for atom in atoms):
        raise ValueError(_SHAPE)
    return frozenset(_as_printed(atom) if atom.startswith("[") else atom for atom in atoms)


@lru_cache(maxsize=1000)
def _as_printed(atom: str) -> str:
    return str(parse_formula(atom))
