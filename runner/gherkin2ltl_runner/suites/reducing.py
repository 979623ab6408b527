"""Reduces a suite by DetReduce (Choi, Sen, Necula and Wang, 2018): drops tests, drops loops, then splices."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise, permutations, takewhile

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.search.model.costs import RESET_COST
from gherkin2ltl_runner.suites.coverage import CoverageRecorder, Item, Run, Stop
from gherkin2ltl_runner.suites.history import HistoryPlanner

MAX_EFFORT = 5  # times the cost of the input; then what there is, is the result
MAX_TRIES = 6  # infeasible candidates for one test
MAX_FRAGMENTS = 3

Test = tuple[Action, ...]
_BY_LOOK: Callable[[Stop], Hashable] = lambda stop: stop.state  # noqa: E731
_BY_CONTENT: Callable[[Stop], Hashable] = lambda stop: stop.position.screen.content  # noqa: E731


def cost(tests: Sequence[Test]) -> int:
    return sum(len(test) + RESET_COST for test in tests)


class Reducer:
    """Reduces a suite. `suite` is whole at every moment, and holds only runs that have been replayed as they stand."""

    def __init__(self, coverage: CoverageRecorder, tests: Sequence[Test]) -> None:
        self._coverage, self._tests, self._session = coverage, tests, coverage.worker.context.session
        self.suite: list[Run] = []
        self.original: list[Run] = []  # each test's first replay, as far as it went
        self.cut_short: dict[int, int] = {}  # for each test that does not replay the same, how many actions do
        self._infeasible: set[Test] = set()
        self._items: dict[int, tuple[Run, list[set[Item]]]] = {}
        self._limit = self.spent + MAX_EFFORT * cost(tests)

    @property
    def spent(self) -> int:
        return self._session.actions + RESET_COST * self._session.resets

    def reduce(self) -> None:
        self._coverage.know_typed(action for test in self._tests for action in test)
        runs = dict(enumerate(map(self._coverage.replay, self._tests)))
        self._coverage.fix_blocks()
        self.original = list(runs.values())
        self._history = HistoryPlanner(self.original)
        self.cut_short = {index: len(run.actions) for index, run in runs.items() if run.actions != self._tests[index]}
        self._drop_redundant(runs)
        for _ in range(3):  # each pass makes room for the other
            before = cost([run.actions for run in self.suite])
            self._drop_loops()
            self._splice()
            if cost([run.actions for run in self.suite]) == before:
                break

    def _at(self, run: Run) -> list[set[Item]]:
        if id(run) not in self._items:
            self._items[id(run)] = run, [self._coverage.items_at(stop) for stop in run.stops]
        return self._items[id(run)][1]

    def _covered(self, *runs: Run) -> set[Item]:
        return set().union(*(items for run in runs for items in self._at(run)))

    def _drop_redundant(self, runs: dict[int, Run]) -> None:
        """Choose tests greedily. Each must replay the same again, or else competes with the part of it that does."""
        covers, chosen = {index: self._covered(run) for index, run in runs.items()}, set[Item]()
        while covers:
            index = max(covers, key=lambda each: len(covers[each] - chosen))
            if not (own := covers.pop(index)) - chosen:
                break
            again = self._coverage.replay(runs[index].actions)
            if again.states == runs[index].states:
                self.suite.append(again)
                chosen |= own
            else:
                pairs = zip(again.states, runs[index].states, strict=False)
                steady = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
                self.cut_short[index] = max(steady - 1, 0)
                if steady:
                    runs[index] = Run(again.stops[:steady])
                    covers[index] = self._covered(runs[index])
        self._goal = chosen & self._covered(*self.suite)

    def _needed_from(self, *runs: Run) -> set[Item]:
        others = [run for run in self.suite if not any(run is each for each in runs)]
        return (self._goal & self._covered(*runs)) - self._covered(*others)

    def _replace(self, old: Sequence[Run], test: Test, expected: Sequence[str]) -> bool:
        """Put the test in place of the old runs if, run for real, it covers all that only they did."""
        if self.spent > self._limit or any(test[:size] in self._infeasible for size in range(len(test) + 1)):
            return False
        run = self._coverage.replay(test)
        if run.actions == test and self._needed_from(*old) <= self._covered(run):
            self.suite = [each for each in self.suite if not any(each is gone for gone in old)] + [run]
            return True
        strays = next(
            (n for n, (got, wanted) in enumerate(zip(run.states, expected, strict=False)) if got != wanted), None
        )
        self._infeasible.add(test[: len(run.stops) if strays is None else strays])
        return False

    def _drop_loops(self) -> None:
        for run in list(reversed(self.suite)):
            if not self._needed_from(run):
                self.suite = [each for each in self.suite if each is not run]
                continue
            for _ in range(MAX_TRIES):
                candidates = (stops for stops in self._without_loops(run) if len(stops) < len(run.stops))
                if not any(
                    self._replace([run], Run(stops).actions, Run(stops).states)
                    for _, stops in zip(range(MAX_TRIES), candidates, strict=False)
                ):
                    break
                run = self.suite[-1]

    def _essential(self, run: Run, needed: set[Item]) -> list[int]:
        """List the stops that first cover each needed item. A rare item's stop is made to serve for others too."""
        at, kept, left = self._at(run), set[int](), needed - self._at(run)[0]
        counts = Counter(item for items in at for item in items & left)
        for item in sorted(left, key=lambda item: (counts[item], str(item))):
            if item in left:
                kept.add(index := next(index for index, items in enumerate(at) if item in items))
                left = left - at[index]
        return sorted(kept)

    def _without_loops(self, run: Run) -> Iterator[list[Stop]]:
        """Yield shorter versions of the run, the boldest first."""
        essential = self._essential(run, self._needed_from(run))
        if planned := self._history.through(run, essential):
            yield planned
        stops = run.stops[: max(essential, default=0) + 1]
        spans = list(zip([0, *essential], essential, strict=False))
        seen: set[Test] = set()
        for same, cut in [
            (_BY_LOOK, spans),
            (_BY_CONTENT, spans),
            *((_BY_LOOK, [span]) for span in sorted(spans, key=lambda s: s[0] - s[1])),
        ]:
            kept = stops[:1]
            for start, end in spans:
                kept += _shortest(stops[start:end], same)[1:] if (start, end) in cut else stops[start + 1 : end]
                kept.append(stops[end])
            if Run(kept).actions not in seen:
                seen.add(Run(kept).actions)
                yield kept

    def _splice(self) -> None:
        """Join two tests: the first up to its last needed stop, a fragment that leads across, and the rest of the second."""
        while True:
            failures = 0
            for _, old, stops in sorted(self._joins(), key=lambda join: -join[0]):
                test = Run(stops).actions
                if any(test[:size] in self._infeasible for size in range(len(test) + 1)):
                    continue
                if self._replace(old, test, Run(stops).states):
                    break
                failures += 1
                if failures >= MAX_TRIES * 5 or self.spent > self._limit:
                    return
            else:
                return

    def _joins(self) -> Iterator[tuple[int, list[Run], list[Stop]]]:
        bridges: dict[tuple[str, str], list[Stop]] = {}
        for run in self.original:
            for start, first in enumerate(run.stops):
                for end in range(start, min(start + 5, len(run.stops))):
                    key, fragment = (first.state, run.stops[end].state), run.stops[start + 1 : end + 1]
                    bridges[key] = min(bridges.get(key, fragment), fragment, key=len)
        firsts = {
            id(run): min(self._essential(run, self._needed_from(run)), default=len(run.stops)) for run in self.suite
        }
        longest = max((len(run.actions) for run in self.original), default=0) * MAX_FRAGMENTS
        for one, other in permutations(self.suite, 2):
            ways = [
                bridge + other.stops[at + 1 :]
                for at in range(firsts[id(other)])
                if (bridge := bridges.get((one.states[-1], other.states[at]))) is not None
            ]
            rest = min(ways, key=len, default=None)
            if (
                rest is not None
                and (saved := len(other.actions) + RESET_COST - len(rest)) > 0
                and len(one.actions) + len(rest) <= longest
            ):
                yield saved, [one, other], one.stops + rest


def _shortest(stops: list[Stop], same: Callable[[Stop], Hashable]) -> list[Stop]:
    """Leave the loops out of a way from the first stop to one that is the same as the last."""
    best: dict[Hashable, list[Stop]] = {same(stops[0]): stops[:1]}
    for before, stop in pairwise(stops):
        way = [*best[same(before)], stop]
        best[same(stop)] = min(best.get(same(stop), way), way, key=len)
    return best[same(stops[-1])]
