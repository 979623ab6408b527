"""The strategies that the planner is measured against. Both work in episodes of a fixed length."""

import math
from collections import defaultdict
from random import Random

from gherkin2ltl_runner.search.moves import Move
from gherkin2ltl_runner.search.quest import Cursor
from gherkin2ltl_runner.search.strategy import Choice
from gherkin2ltl_runner.search.walker import Walker, Whereabouts


def shaped_reward(old: Cursor, new: Cursor) -> float:
    if new.accepting or new.dead:
        return 1.0 if new.accepting else -1.0
    return abs(old.atom_count - new.atom_count) / ((old.atom_count + new.atom_count) or 1)


class RandomWalk:
    has_tried_everything_once = False

    def __init__(self, walker: Walker, rng: Random, episode_length: int, can_restart: bool) -> None:
        self._walker, self._rng, self._episode_length, self._can_restart = walker, rng, episode_length, can_restart
        self._steps = 0

    def choose(self) -> Move | Choice:
        moves = list(self._walker.repertoire.moves(self._walker.screen).values())
        is_over = not moves or self._walker.cursor.dead or self._steps >= self._episode_length
        if is_over and self._can_restart and self._steps:
            return Choice.RESTART
        self._steps += 1
        return self._pick(moves) if moves else Choice.NOTHING_LEFT

    def _pick(self, moves: list[Move]) -> Move:
        return self._rng.choice(moves)

    def restarted(self) -> None:
        self._steps = 0

    def observe(self, before: Whereabouts, move: Move) -> None:
        pass


class Farlead(RandomWalk):
    """FARLEAD-Android (Koroglu and Sen, 2019).

    The update rule and the constants are our choice: Q-learning with eligibility traces, and softmax.
    """

    TAIL = 1  # the state is the last this many moves and screens
    LEARNING_RATE = 0.7
    DISCOUNT = 0.9
    TRACE_DECAY = 0.7
    TEMPERATURE = 0.05
    EXPLORATION = 0.1  # the share of choices made at random

    def __init__(self, walker: Walker, rng: Random, episode_length: int, can_restart: bool) -> None:
        super().__init__(walker, rng, episode_length, can_restart)
        self._values: dict[tuple[tuple[str, ...], str], float] = {}
        self._label_values: dict[str, float] = defaultdict(float)
        self._eligible: dict[tuple[tuple[str, ...], str], float] = {}
        self._tail: tuple[str, ...] = ()

    def _value(self, move: Move) -> float:
        """A pair that is new starts from the value of its label."""
        return self._values.get((self._tail, move.key), self._label_values[move.label])

    def _pick(self, moves: list[Move]) -> Move:
        if self._rng.random() < self.EXPLORATION:
            return self._rng.choice(moves)
        values = [self._value(move) for move in moves]
        return self._rng.choices(moves, [math.exp((value - max(values)) / self.TEMPERATURE) for value in values])[0]

    def observe(self, before: Whereabouts, move: Move) -> None:
        walker, pair, old = self._walker, (self._tail, move.key), self._value(move)
        self._tail = (*self._tail, move.key, walker.situation.look)[-2 * self.TAIL :]
        reward = shaped_reward(before.cursor, walker.cursor)
        onward = () if walker.cursor.dead else walker.repertoire.moves(walker.screen).values()
        surprise = reward + self.DISCOUNT * max(map(self._value, onward), default=0.0) - old
        self._values[pair], self._eligible[pair] = old, 1.0
        for each, weight in self._eligible.items():
            self._values[each] += self.LEARNING_RATE * surprise * weight
        decay = self.DISCOUNT * self.TRACE_DECAY
        self._eligible = {each: weight * decay for each, weight in self._eligible.items() if weight > 0.01}
        self._label_values[move.label] += self.LEARNING_RATE * (reward - self._label_values[move.label])

    def restarted(self) -> None:
        super().restarted()
        self._tail, self._eligible = (), {}
