"""Plans short tests for apps whose Back follows a history.

Cutting a loop out of such a test changes where each later Back leads. So the ways are planned afresh, with the history
modelled as a stack of states.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.search.macro_action import BACK
from gherkin2ltl_runner.suites.coverage import Run, Stop

History = tuple[str, ...]  # the state of each page in it, ending with the one that shows


class HistoryPlanner:
    def __init__(self, runs: Iterable[Run]) -> None:
        self._moves: dict[str, dict[Action, tuple[Stop, Stop]]] = defaultdict(dict)  # by state; all but Back
        self._back: Stop | None = None
        for before, stop in (pair for run in runs for pair in pairwise(run.stops)):
            if stop.action != BACK:
                self._moves[before.state].setdefault(stop.action, (before, stop))
            elif stop.position.screen.capabilities.has_addresses:
                self._back = stop

    def through(self, run: Run, essential: Sequence[int]) -> list[Stop] | None:
        """Plan a test that takes the run's actions at these indexes, in order and each to the same effect."""
        if self._back is None:
            return None
        stops, history = run.stops[:1], tuple(run.states[:1])
        for index in essential:
            before, stop = run.stops[index - 1], run.stops[index]
            goes_back = stop.action == BACK and _changes_page(before, stop)
            found = self._way(history, (stop.state, before.state) if goes_back else (before.state,), limit=index)
            if found is None:
                return None
            way, history = found
            stops += [*way, stop]
            history = history[:-1] if goes_back else _after(history, before, stop)
        return stops

    def _way(self, start: History, ending: History, limit: int) -> tuple[list[Stop], History] | None:
        """Search breadth first for a history with this ending. Of equally long ones, only the last two pages count."""
        queue, seen = deque([(list[Stop](), start)]), {(start[-2:], len(start))}
        while queue:
            way, history = queue.popleft()
            if history[-len(ending) :] == ending:
                return way, history
            for stop, onward in self._steps_from(history) if len(way) < limit else ():
                if (key := (onward[-2:], len(onward))) not in seen:
                    seen.add(key)
                    queue.append(([*way, stop], onward))
        return None

    def _steps_from(self, history: History) -> Iterator[tuple[Stop, History]]:
        for before, stop in self._moves[history[-1]].values():
            yield stop, _after(history, before, stop)
        if self._back and len(history) > 1:
            yield self._back._replace(state=history[-2]), history[:-1]


def _changes_page(before: Stop, stop: Stop) -> bool:
    return before.position.screen.url != stop.position.screen.url


def _after(history: History, before: Stop, stop: Stop) -> History:
    return (*(history if _changes_page(before, stop) else history[:-1]), stop.state)
