"""How likely a try is to lead to the goal, from its features. It orders the search and decides nothing."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from gherkin2ltl_runner.gui.text.matching import stems

# Of the online update. Much smaller, and an app's habits (a Back that does nothing) are learnt too late to matter; much
# larger, and one dead button discredits all buttons.
LEARNING_RATE = 0.05
# The odds of a first try never fall below this, since the models may be wrong about any move. Without it, the search
# leaves a screen's dull moves behind, and pays to come back for each.
DOUBT = 0.005
# On the web, coming back is cheap. There the doubt is about pages, so that each section is seen before any is exhausted,
# and each page before its clutter. The first feature that a try has sets it.
_DOUBTS = {
    "to an unknown page that a goal names": 0.3,
    "a new control that bears on the goal": 0.1,
    "turns a page that shows a part of the goal": 0.1,
    "to another page of a list": 0.05,
    "to an area whose pages have no new fields": DOUBT,
    "to a new section": 0.1,
    "to an area whose pages have new fields": 0.05,
    "to a section of 8 known pages": DOUBT,
    "to an unknown page": 0.02,
    "stays where the formula has advanced": 0.02,
    "on the web": 0.0,
}
# A long list, a manual, a download, another order of the same rows or a second way back is worth the risk of leaving it.
_BARREN = frozenset(
    {
        "where at most 1 try in 16 has led on",
        "to a section of 20 known pages",
        "links to a file",
        "links to this page",
        "another way back is known",
    }
)

# So are the remaining rows of a phone's list, once its first rows have all led to one kind of screen.
_SAMPLED = frozenset({"4 of its kind were tried", "like others that led to one kind of screen"})
_PROMISING = frozenset(
    {"to an unknown page that a goal names", "turns a page that shows a part of the goal", "to another page of a list"}
)

_VAGUE = stems("new add create edit view all")  # "New ticket" is no nearer to "New milestone" for it

Features = Sequence[str]
Weights = Mapping[str, Mapping[str, float]]


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def logistic(weights: Mapping[str, float], features: Features) -> float:
    return 1 / (1 + math.exp(-sum([weights.get(feature, 0.0) for feature in features])))


def _doubt(features: Features) -> float:
    is_barren = not _BARREN.isdisjoint(features) and _PROMISING.isdisjoint(features)
    if is_barren or "a first try" not in features or ("on the web" not in features and _SAMPLED.issubset(features)):
        return 0.0
    return next((doubt for feature, doubt in _DOUBTS.items() if feature in features), DOUBT)


class PriorModel:
    """Two logistic models: that a try shows something new, and that the goal then lies that way.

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
        """One gradient step. So a kind of move that keeps showing new screens, and never the goal, loses its appeal."""
        for weights, outcome in [(self._new, was_new), (self._on_the_way, has_advanced)][: 1 + was_new]:
            error = outcome - logistic(weights, features)
            for feature in features:
                weights[feature] = weights.get(feature, 0.0) + LEARNING_RATE * error

    def reasons(self, features: Features) -> list[str]:
        """The features, from the most to the least favourable."""
        return sorted(features, key=lambda each: -self._new.get(each, 0.0) - self._on_the_way.get(each, 0.0))


@lru_cache(maxsize=1000)
def _signposts(goal: str) -> frozenset[str]:
    table = _table("signposts.toml")
    return frozenset().union(*(stems(labels) for about, labels in table.items() if stems(about) & stems(goal)))


def _are_akin(short: str, long: str) -> bool:
    """As "note" is to "notebook" and "color" to "watercolor", but not "stor" to "history", nor "char" to "chart"."""
    return short == long or (3 < len(short) < len(long) - 2 and (long.startswith(short) or long.endswith(short)))


@lru_cache(maxsize=200_000)
def relevance(words: str, goal: str) -> tuple[str, ...]:
    """The ways in which the words bear on the goal, as features."""
    label, wanted = stems(words), stems(goal)
    shared = {b for b in wanted if any(_are_akin(*sorted((a, b), key=len)) for a in label)}
    is_named = shared and shared >= (stems(goal.partition("\n")[0]) or wanted)
    match = ("names the goal",) if is_named else ("shares a word with the goal",) * bool(shared - _VAGUE)
    match += ("shares most of the goal's words",) * (not is_named and len(shared) > max(1, len(wanted) / 2))
    return match + ("points to the goal",) * bool(label & (_signposts(goal) - wanted))
