"""Combines two people's edits of one feature file."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from gherkin2ltl_runner.authoring.keywords import openings_of


class _Edit(NamedTuple):
    start: int
    end: int
    opens_a_scenario: bool  # so it does not continue what stands above it
    lines: tuple[str, ...]


def merge(base: str, theirs: str, ours: str) -> str | None:
    """Merge by lines. Return None if both sides changed one place, unless one only added a scenario there."""
    old, openings = _lines(base), ("@", *openings_of(base, "rule", "scenario", "scenario_outline"))
    edits = dict.fromkeys(edit for text in (theirs, ours) for edit in _edits(old, _lines(text), openings))
    merged, done = list[str](), -1
    for start, end, opens_a_scenario, lines in sorted(edits, key=lambda edit: edit[:3]):
        if start < done or (start == done and not opens_a_scenario):
            return None
        merged += [*old[max(done, 0) : start], *lines]
        done = end
    ending = _ending(theirs if _ending(ours) == _ending(base) else ours)
    return "\n".join([*merged, *old[max(done, 0) :]]) + ending


def _lines(text: str) -> list[str]:
    return text.rstrip("\n").split("\n")


def _ending(text: str) -> str:
    return text[len(text.rstrip("\n")) :]


def _edits(base: list[str], changed: list[str], openings: tuple[str, ...]) -> Iterator[_Edit]:
    # Scenarios often end alike. Matching the common beginning first keeps a new one from being cut in two.
    same = len([*takewhile(lambda pair: pair[0] == pair[1], zip(base, changed, strict=False))])
    for kind, start, end, first, last in SequenceMatcher(None, base[same:], changed[same:]).get_opcodes():
        if kind != "equal":
            lines = tuple(changed[same + first : same + last])
            opening = next((line.strip() for line in lines if line.strip()[:1] not in ("", "#")), "")
            yield _Edit(same + start, same + end, kind == "insert" and opening.startswith(openings), lines)
