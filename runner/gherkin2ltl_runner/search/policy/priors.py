"""Estimates from a try's features how likely it is to lead to the goal. That orders the search and decides nothing."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from gherkin2ltl_runner.gui.text.matching import stems
from gherkin2ltl_runner.search.cues import Cue

# Of the online update. Much smaller, and an app's habits (a Back that does nothing) are learnt too late to matter; much
# larger, and one dead button discredits all buttons.
LEARNING_RATE = 0.05
# The odds of a first try never fall below this, since the models may be wrong about any move. Without it, the search
# leaves a screen's dull moves behind, and pays to come back for each.
DOUBT = 0.005
PAGE_DOUBT = 0.1  # the same for a site's menus and unknown pages, each of which shows many new names
# A download, another order of the same rows, a second way back or a screen that leads nowhere is worth the risk of
# leaving it. So are the remaining rows of a list, once its first rows have all led to one kind of screen.
_BARREN = frozenset({Cue.DULL_SCREEN, Cue.FILE, Cue.SAME_PAGE, Cue.OTHER_WAY_BACK})
_SAMPLED = frozenset({Cue.SAMPLED, Cue.LIKE_OTHERS})

_VAGUE = stems("new add create edit view all")  # "New ticket" is no nearer to "New milestone" for it

Features = Sequence[str]
Weights = Mapping[str, Mapping[str, float]]


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def logistic(weights: Mapping[str, float], features: Features) -> float:
    return 1 / (1 + math.exp(-sum([weights.get(feature, 0.0) for feature in features])))


def _doubt(features: Features) -> float:
    if Cue.FIRST_TRY not in features:
        return 0.0
    if Cue.NEXT_LEAF in features or Cue.NEXT_PAGE in features:
        return PAGE_DOUBT
    if not _BARREN.isdisjoint(features) or _SAMPLED.issubset(features):
        return 0.0
    return PAGE_DOUBT if Cue.UNKNOWN_PAGE in features or Cue.NEW_MENU in features else DOUBT


class PriorModel:
    """Holds two logistic models: that a try shows something new, and that the goal then lies that way.

    Both start from prior.toml, and each try teaches them. What is learnt of the first holds for the app; what is learnt
    of the second, only for one goal.
    """

    def __init__(self, prior: Weights | None = None) -> None:
        self._prior = prior or _table("prior.toml")
        self._new, self._on_the_way = dict(self._prior["new"]), dict(self._prior["on_the_way"])

    def begin_search(self) -> None:
        self._on_the_way = dict(self._prior["on_the_way"])

    def of(self, features: Features) -> float:
        return logistic(self._new, features) * logistic(self._on_the_way, features) + _doubt(features)

    def learn(self, features: Features, was_new: bool, has_advanced: bool = False) -> None:
        """Take a gradient step, so that moves that keep showing new screens, and never the goal, lose appeal."""
        for weights, outcome in [(self._new, was_new), (self._on_the_way, has_advanced)][: 1 + was_new]:
            error = outcome - logistic(weights, features)
            for feature in features:
                weights[feature] = weights.get(feature, 0.0) + LEARNING_RATE * error

    def reasons(self, features: Features) -> list[str]:
        """Sort the features from the most to the least favourable."""
        return sorted(features, key=lambda each: -self._new.get(each, 0.0) - self._on_the_way.get(each, 0.0))


@lru_cache(maxsize=1000)
def _signposts(goal: str) -> frozenset[str]:
    table = _table("signposts.toml")
    return frozenset().union(*(stems(labels) for about, labels in table.items() if stems(about) & stems(goal)))


def _are_akin(short: str, long: str) -> bool:
    """Match "note" to "notebook" and "color" to "watercolor", but not "stor" to "history" or "char" to "chart"."""
    return short == long or (3 < len(short) < len(long) - 2 and (long.startswith(short) or long.endswith(short)))


@lru_cache(maxsize=200_000)
def relevance(words: str, goal: str) -> tuple[str, ...]:
    """Return the ways in which the words bear on the goal, as features."""
    label, wanted = stems(words), stems(goal)
    shared = {b for b in wanted if any(_are_akin(*sorted((a, b), key=len)) for a in label)}
    match: list[str] = []
    if shared and shared >= (stems(goal.partition("\n")[0]) or wanted):
        match.append(Cue.NAMES_GOAL)
    else:
        if shared - _VAGUE:
            match.append(Cue.SHARES_A_WORD)
        if len(shared) > max(1, len(wanted) / 2):
            match.append("shares most of the goal's words")
    if label & (_signposts(goal) - wanted):
        match.append(Cue.POINTS_TO_GOAL)
    return tuple(match)
