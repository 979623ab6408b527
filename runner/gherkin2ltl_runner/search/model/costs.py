"""Estimates what a reset, a page load and each move take on this app, counted in ordinary actions."""

import math

from gherkin2ltl_runner.search.macro_action import MacroAction

RESET_COST = 5  # until one is seen to be much slower. It also throws away the state that the search has built up
# Times are noisy, and a seed must give the same search twice. So an ordinary action counts as at least this many
# seconds, and a cost is a power of STEP: only what is plainly slow changes a choice.
ORDINARY_SECONDS = 0.5
STEP = 4


class Costs:
    def __init__(self) -> None:
        self._least: dict[str, float] = {}  # seconds by label. Load only ever adds to them
        self._total = 0.0
        self._slow: dict[str, int] = {}
        self.of_load = 1

    def note(self, label: str, seconds: float) -> None:
        self._total -= self._least.get(label, 0.0)
        self._least[label] = least = min(seconds, self._least.get(label, seconds))
        others = self._total / max(len(self._least) - 1, 1)
        self._total += least
        self._slow[label] = STEP ** int(math.log(max(least / max(others, ORDINARY_SECONDS), 1), STEP))

    def note_load(self, seconds: float) -> None:
        """Note what it took to open an address. The slowest counts, as a route's own may need no loading."""
        self.of_load = max(self.of_load, STEP if seconds > STEP * ORDINARY_SECONDS else 1)

    def of(self, move: MacroAction) -> int:
        """Return a move's cost. What the formula asks for has to be done, however slow."""
        return max(len(move.actions), 1 if move.wanted else self._slow.get(move.label, 1))

    @property
    def of_reset(self) -> int:
        return max(RESET_COST, self._slow.get("reset", 1))
