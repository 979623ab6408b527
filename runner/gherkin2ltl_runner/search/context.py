"""Holds what all searches of one worker share: the session, what has been learnt, and the budget."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl_runner.gui.actions.overlays import Banners
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.forms.filler import Filler
from gherkin2ltl_runner.search.model.app_model import AppModel
from gherkin2ltl_runner.search.model.costs import Costs
from gherkin2ltl_runner.search.model.execution_tree import ExecutionTree
from gherkin2ltl_runner.search.model.store import MapStore
from gherkin2ltl_runner.search.policy.priors import PriorModel
from gherkin2ltl_runner.search.safety import SafetyPolicy


class OutOfBudget(Gherkin2LtlError):
    pass


@dataclass
class SearchContext:
    session: Session
    filler: Filler
    safety: SafetyPolicy
    banners: Banners = field(default_factory=Banners)
    app_model: AppModel = field(default_factory=AppModel)
    tree: ExecutionTree = field(default_factory=ExecutionTree)
    prior_model: PriorModel = field(default_factory=PriorModel)
    costs: Costs = field(default_factory=Costs)
    store: MapStore | None = None
    blocked: dict[str, Position] = field(default_factory=dict)  # each write that ended a walk, with its action
    switches: dict[str, bool] = field(default_factory=dict)  # by move: whether it was found to change the edition
    action_limit: float = inf  # on the session's count
    deadline: float = inf  # on the monotonic clock

    @property
    def is_out_of_budget(self) -> bool:
        return self.session.actions >= self.action_limit or time.monotonic() >= self.deadline

    @contextlib.contextmanager
    def budget_of(self, actions: float, is_timed: bool = True) -> Iterator[None]:
        """Allow this many actions, in place of what is left of the scenario's."""
        limit, self.action_limit = self.action_limit, self.session.actions + actions
        deadline, self.deadline = self.deadline, self.deadline if is_timed else inf
        try:
            yield
        finally:
            self.action_limit, self.deadline = limit, deadline

    def recall(self) -> None:
        """Load the stored map, which only a search needs."""
        if self.store:
            self.filler.recall(self.store.load(self.app_model, self.session.driver.capabilities))

    def forget(self) -> None:
        self.app_model, self.prior_model, self.costs = AppModel(), PriorModel(), Costs()
        self.tree.forget()
        self.blocked.clear()
        self.switches.clear()
