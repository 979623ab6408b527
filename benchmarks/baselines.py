"""Implements the two strategies of the FARLEAD paper's comparison that we do not ship. Neither reads the formula."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache

from benchmarks.harness import run, scenarios_from
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.search.policy.baselines import RandomWalk

SAMPLES = ("chess", "notes", "tax", "scores")
SYSTEM_ACTIONS = [
    MacroAction(describe(action), (action,), describe(action), "", "", ())
    for action in (
        Action(Verb.PAUSE_RESUME),
        Action(Verb.ROTATE),
        Action(Verb.RESTART),
        Action(Verb.KEY, value="Enter"),
    )
]


def single(moves):
    """Keep the single actions: neither baseline fills in a form at once, or takes an action that the formula names."""
    return [move for move in moves if len(move.actions) == 1 and (not move.wanted or move.turns_back)]


class Monkey(RandomWalk):
    """Imitates Android's Monkey: random touches, which hit a control in proportion to its area, and system actions.

    The mix is ours. No touch misses every control, which favours it.
    """

    SYSTEM_SHARE = 0.3

    def _pick(self, moves):
        widgets = self._env.screen.widgets
        touches = [move for move in single(moves) if move.order < len(widgets)]
        if not touches or self._rng.random() < self.SYSTEM_SHARE:
            return self._rng.choice([*SYSTEM_ACTIONS, *(move for move in single(moves) if move not in touches)])
        orders = [move.order for move in touches]
        return self._rng.choices(touches, [widgets[order].box.area / orders.count(order) + 1 for order in orders])[0]


class Qbe(RandomWalk):
    """Imitates QBE (Koroglu and others, 2018): Q-learning for screen coverage, trained on other apps and then fixed.

    A state is how many actions a screen offers, an action is a verb, and reaching another screen earns 1. It draws
    verbs in proportion to their values. The bounds and constants are ours.
    """

    BOUNDS = (1, 3, 8, 15)
    LEARNING_RATE, DISCOUNT = 0.05, 0.5
    FLOOR = 0.02  # so that no verb is ruled out
    values: dict
    is_training = False

    def _pick(self, moves):
        by_verb = defaultdict(list)
        for move in (*single(moves), *SYSTEM_ACTIONS):
            by_verb[move.actions[0].verb].append(move)
        self._state = bisect_left(self.BOUNDS, len(moves))
        weights = [1 if self.is_training else self.values[self._state][verb] + self.FLOOR for verb in by_verb]
        return self._rng.choice(self._rng.choices(list(by_verb.values()), weights)[0])

    def observe(self, before, move):
        if self.is_training:
            screen, values, verb = self._env.screen, self.values[self._state], move.actions[0].verb
            reward = (screen.activity, screen.heading) != (before.screen.activity, before.screen.heading)
            onward = self.values[bisect_left(self.BOUNDS, len(self._env.action_space.moves(screen)))].values()
            values[verb] += self.LEARNING_RATE * (reward + self.DISCOUNT * max(onward, default=0) - values[verb])


@cache
def qbe_for(sample):
    """Make a QBE that has been trained for 1,000 actions on each of the other samples."""
    values = defaultdict(lambda: defaultdict(float))
    learner = type("Learner", (Qbe,), {"values": values, "is_training": True})
    nowhere = scenarios_from('Feature: F\nScenario: S\nThen I can find "nothing of the kind"')
    for other in (each for each in SAMPLES if each != sample):
        run(nowhere, f"sample:{other}", strategy="random", baseline=learner, max_actions=1000)
    return type("Trained", (Qbe,), {"values": values})
