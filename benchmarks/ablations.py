"""Swaps parts of the search for the length of one run, so that the product needs no switch for a benchmark."""

from contextlib import ExitStack
from unittest.mock import patch

from gherkin2ltl_runner.search import goal_search
from gherkin2ltl_runner.search.policy import planner
from gherkin2ltl_runner.search.policy.features import Candidates
from gherkin2ltl_runner.search.policy.priors import PriorModel


class WithoutWords(Candidates):
    def __init__(self, env):
        super().__init__(env)
        self._topic = ""

    def _goal_words(self, at):
        return ()


class WithoutLabels(Candidates):
    def _label_record(self, move):
        return None


REPLACEMENTS = {
    "words": (planner, "Candidates", WithoutWords),
    "labels": (planner, "Candidates", WithoutLabels),
    "learning": (PriorModel, "learn", lambda *_arguments: None),
    "summaries": (goal_search, "NumericPlanner", lambda *_arguments: None),
}


def altered_search(without=None, baseline=None):
    """Leave out one part of the planner, or put `baseline` in place of the random strategy."""
    stack = ExitStack()
    if without:
        stack.enter_context(patch.object(*REPLACEMENTS[without]))
    if baseline:
        stack.enter_context(patch.object(goal_search, "RandomWalk", baseline))
    return stack
