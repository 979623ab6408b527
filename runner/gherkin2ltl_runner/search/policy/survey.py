"""Keeps the search near before far: it gives each control a depth, and bounds the depth of the next try.

A control's depth is the fewest moves after which it has been seen, counted from the start of the gap or from the
formula's last advance. The frontier is the least rank of any first try that is left. Each try within `WINDOW` of it earns
one try beyond. So what lies deeper can at most double the tries that a target takes, however large it is.
"""

import heapq
from collections import deque
from collections.abc import Callable, Hashable
from itertools import count
from math import inf

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.policy.routes import Routes
from gherkin2ltl_runner.search.product_state import ProductState

WINDOW = 2
HEAD_START = 30  # tries beyond the window, so that a small app's screens need not be left half tried


class Survey:
    def __init__(self, env: Environment, routes: Routes, least_rank: Callable[[ProductState], float]) -> None:
        """Take `least_rank`, which gives the least rank of the first tries that are left at a state."""
        self._env, self._routes, self._least_rank = env, routes, least_rank
        self._screens: dict[tuple[str, int], int] = {}
        self._controls: dict[Hashable, int] = {}
        self._open: list[tuple[float, int, ProductState]] = []  # a heap, by a lower bound on each state's least rank
        self._tick = count()
        self.frontier = 0.0
        self._credit = HEAD_START  # the tries that may yet be made beyond the window

    def depth(self, at: ProductState, move: MacroAction | None = None) -> int:
        """Return the depth of a move's control, or else of the screen."""
        of_screen = self._screens.get((at.screen.content, at.automaton.stage), int(self.frontier))
        return self._controls.get(self._control(at, move), of_screen) if move else of_screen

    def note_move(self, before: ProductState, move: MacroAction, result: ProductState) -> None:
        self.note_state(result, self._depth_after(before, move, result))

    def note_state(self, start: ProductState, depth: int) -> None:
        """Give depths to a state, its controls, and all that the map predicts beyond them."""
        queue = deque([(start, depth)])
        while queue:
            at, depth = queue.popleft()
            if depth >= self._screens.get((at.screen.content, at.automaton.stage), inf):
                continue
            self._screens[at.screen.content, at.automaton.stage] = depth
            for move in self._env.action_space.moves(at.screen).values():
                control = self._control(at, move)
                self._controls[control] = min(depth, self._controls.get(control, depth))
            if not at.automaton.dead:
                heapq.heappush(self._open, (0, next(self._tick), at))
            queue += ((result, self._depth_after(at, move, result)) for move, result, _ in self._routes.results(at))

    def update(self) -> bool:
        """Move the frontier past what has been tried. Return whether it has moved."""
        before = self.frontier
        while self._open and (rank := self._least_rank(self._open[0][2])) > self._open[0][0]:
            _, tick, at = heapq.heappop(self._open)
            if rank < inf:
                heapq.heappush(self._open, (rank, tick, at))
        self.frontier = self._open[0][0] if self._open else before
        return self.frontier != before

    def give_up_the_frontier(self) -> bool:
        """Drop the tries that hold the frontier, since no route leads to them. Return whether there were any."""
        had_any = bool(self._open)
        while self._open and self._open[0][0] <= self.frontier:
            heapq.heappop(self._open)
        return had_any

    def admits(self, rank: float) -> bool:
        return not self._open or self._credit > 0 or rank <= self.frontier + WINDOW

    def note_try(self, rank: float) -> bool:
        """Count a try against the credit. Return whether that changes which tries are admitted."""
        had_credit = self._credit > 0
        self._credit = self._credit + 1 if rank <= self.frontier + WINDOW else max(self._credit - 1, 0)
        return had_credit != (self._credit > 0)

    def is_done_around(self, screen: Screen, further: int) -> bool:
        """Return whether every first try has been made that is no deeper than this screen, or that much `further`."""
        depths = [self._screens.get((screen.content, stage), inf) for stage in self._env.objective.stages.values()]
        return self.frontier > min(depths) + further

    def _depth_after(self, at: ProductState, move: MacroAction, result: ProductState) -> int:
        if result.automaton.remaining < at.automaton.remaining:
            return 0
        return self.depth(at, move) + (not move.is_look)

    def _control(self, at: ProductState, move: MacroAction) -> Hashable:
        """Identify a control: a link by its address, and any other within its page, whatever layers are open."""
        return move.address or move.control or (at.place[0], move.key), at.automaton.stage
