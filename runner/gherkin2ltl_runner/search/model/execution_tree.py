"""Remembers what this process has seen actions do, so that the shrinker can rule a candidate out unrun.

The stored map is not used for that: if it were stale, a plainer way could be missed, and so a verdict changed.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl_runner.gui.actions.resolve import is_offered
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.shrinking import Forecast

MAX_REMEMBERED = 20_000  # positions


@dataclass(slots=True)
class TreeNode:
    """Holds the screen after one exact sequence of actions from a clean state."""

    screen: Screen
    after: dict[Action | None, "TreeNode"] = field(default_factory=dict)


class ExecutionTree:
    def __init__(self) -> None:
        self.here: TreeNode | None = None
        self._root: TreeNode | None = None
        self._results: dict[tuple[str, Action | None], Screen | None] = {}  # None: the result has varied
        self._size = 0

    def forget(self) -> None:
        self._root, self._size = None, 0
        self._results.clear()

    def note(self, position: Position) -> None:
        if position.previous is None or self.here is None:
            if self._size > MAX_REMEMBERED:
                self.forget()
            self._root = self.here = self._root or TreeNode(position.screen)
        else:
            key = (self.here.screen.content, position.action)
            known = self._results.get(key, position.screen)
            self._results[key] = position.screen if known and known.content == position.screen.content else None
            self.here = self.here.after.setdefault(position.action, TreeNode(position.screen))
            self._size += 1
        self.here.screen = position.screen

    def forecast(self, start: TreeNode | None, actions: Sequence[Action]) -> Forecast:
        """Predict that a way fails if one of its actions is known to find no target."""
        screens = chain([start.screen], self.foresee(start, actions)) if start else ()
        is_open = all(is_offered(screen, action) for screen, action in zip(screens, actions, strict=False))
        return Forecast.UNKNOWN if is_open else Forecast.FAILS

    def foresee(self, start: TreeNode, actions: Iterable[Action]) -> Iterator[Screen]:
        """Yield the screens that the actions would lead to, for as long as that is known."""
        node: TreeNode | None = start
        screen: Screen | None = start.screen
        for action in actions:
            node = node.after.get(action) if node else None
            screen = node.screen if node else self._results.get((screen.content, action)) if screen else None
            if screen is None:
                return
            yield screen
