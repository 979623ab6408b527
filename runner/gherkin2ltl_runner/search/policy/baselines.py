"""Implements the strategies that the planner is measured against. Both work in episodes of a fixed length."""

import math
from collections import defaultdict
from random import Random

from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.objective import AutomatonState
from gherkin2ltl_runner.search.policy.strategy import Choice
from gherkin2ltl_runner.search.product_state import ProductState


def shaped_reward(old: AutomatonState, new: AutomatonState) -> float:
    if new.accepting or new.dead:
        return 1.0 if new.accepting else -1.0
    return abs(old.atom_count - new.atom_count) / ((old.atom_count + new.atom_count) or 1)


class RandomWalk:
    has_tried_everything_once = False

    def __init__(self, env: Environment, rng: Random, episode_length: int, can_restart: bool) -> None:
        self._env, self._rng, self._episode_length, self._can_restart = env, rng, episode_length, can_restart
        self._steps = 0

    def has_looked_around(self, screen: Screen, further: int = 0) -> bool:
        return False

    def choose(self) -> MacroAction | Choice:
        moves = list(self._env.action_space.moves(self._env.screen).values())
        is_over = not moves or self._env.automaton.dead or self._steps >= self._episode_length
        if is_over and self._can_restart and self._steps:
            return Choice.RESTART
        self._steps += 1
        return self._pick(moves) if moves else Choice.NOTHING_LEFT

    def _pick(self, moves: list[MacroAction]) -> MacroAction:
        return self._rng.choice(moves)

    def restarted(self) -> None:
        self._steps = 0

    def observe(self, before: ProductState, move: MacroAction) -> None:
        pass


class Farlead(RandomWalk):
    """Implements FARLEAD-Android (Koroglu and Sen, 2019).

    The update rule and the constants are our choice: Q-learning with eligibility traces, and softmax.
    """

    TAIL = 1  # the state is the last this many moves and screens
    LEARNING_RATE = 0.7
    DISCOUNT = 0.9
    TRACE_DECAY = 0.7
    TEMPERATURE = 0.05
    EXPLORATION = 0.1  # the share of choices made at random

    def __init__(self, env: Environment, rng: Random, episode_length: int, can_restart: bool) -> None:
        super().__init__(env, rng, episode_length, can_restart)
        self._values: dict[tuple[tuple[str, ...], str], float] = {}
        self._label_values: dict[str, float] = defaultdict(float)
        self._eligible: dict[tuple[tuple[str, ...], str], float] = {}
        self._tail: tuple[str, ...] = ()

    def _value(self, move: MacroAction) -> float:
        """Return a move's Q-value. A new pair starts from the value of its label."""
        return self._values.get((self._tail, move.key), self._label_values[move.label])

    def _pick(self, moves: list[MacroAction]) -> MacroAction:
        if self._rng.random() < self.EXPLORATION:
            return self._rng.choice(moves)
        values = [self._value(move) for move in moves]
        return self._rng.choices(moves, [math.exp((value - max(values)) / self.TEMPERATURE) for value in values])[0]

    def observe(self, before: ProductState, move: MacroAction) -> None:
        env, pair, old = self._env, (self._tail, move.key), self._value(move)
        self._tail = (*self._tail, move.key, env.refined.state)[-2 * self.TAIL :]
        reward = shaped_reward(before.automaton, env.automaton)
        onward = () if env.automaton.dead else env.action_space.moves(env.screen).values()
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
