"""Makes a way shorter until no contiguous run of its actions can be dropped."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from itertools import accumulate

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Trait
from gherkin2ltl_runner.gui.session.session import WAIT

Way = tuple[Action, ...]


class Forecast(Enum):
    WORKS = auto()
    UNKNOWN = auto()
    FAILS = auto()


def length(way: Way) -> int:
    return sum(action != WAIT for action in way)


def shrink(way: Way, attempt: Callable[[Way], Way | None], foresee: Callable[[Way], Forecast]) -> Way:
    """Cut a way down. `attempt` runs a candidate, and returns the actions that it took or None if it failed."""
    failed: set[Way] = set()
    while True:
        for candidate in _in_order_of_hope(way, failed, foresee):
            taken = attempt(candidate)
            if taken is not None and length(taken) < length(way):
                way = taken
                break
            failed.add(candidate)
        else:
            return way


def _in_order_of_hope(way: Way, failed: set[Way], foresee: Callable[[Way], Forecast]) -> Iterator[Way]:
    """Yield shorter ways, first those that are expected to work."""
    unknown = []
    for candidate in _shorter(way, failed):
        forecast = foresee(candidate)
        if forecast == Forecast.WORKS:
            yield from dict.fromkeys((_shortest_foreseen(candidate, failed, foresee), candidate))
        elif forecast == Forecast.UNKNOWN:
            unknown.append(candidate)
    # Each run teaches something, so the forecast is made again.
    yield from (candidate for candidate in unknown if foresee(candidate) != Forecast.FAILS)


def _shortest_foreseen(way: Way, failed: set[Way], foresee: Callable[[Way], Forecast]) -> Way:
    """Cuts that are expected to work can all be tried in one run."""
    while (cut := next((each for each in _shorter(way, failed) if foresee(each) == Forecast.WORKS), None)) is not None:
        way = cut
    return way


def _shorter(way: Way, failed: set[Way]) -> Iterator[Way]:
    """Cuts that only drop navigation come first, and those that only leave fields empty last. The largest of each first."""
    changes = list(accumulate((action.verb.has(Trait.CHANGES_DATA) for action in way), initial=0))
    cuts = [(start, size) for size in range(len(way), 0, -1) for start in range(len(way) - size + 1)]
    dropped = {(start, size): changes[start + size] - changes[start] for start, size in cuts}
    cuts.sort(key=lambda cut: (dropped[cut] > 0, dropped[cut] == cut[1]))
    candidates = dict.fromkeys(way[:start] + way[start + size :] for start, size in cuts)
    return (each for each in candidates if each not in failed and length(each) < length(way))
