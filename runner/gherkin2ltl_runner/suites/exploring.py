"""Crawls an app within a budget, under the care rules."""

import contextlib
from dataclasses import dataclass, field
from random import Random

from gherkin2ltl.logic.formula import FALSE, Eventually
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.goal_search import GoalSearch
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.suites.coverage import CoverageRecorder, Run
from gherkin2ltl_runner.suites.findings import Findings
from gherkin2ltl_runner.suites.unusual import Extra, try_unusual_inputs


@dataclass
class Exploration:
    """Holds a crawl's episodes and findings. It is whole at every moment, so that Ctrl-C loses nothing."""

    coverage: CoverageRecorder
    findings: Findings
    episodes: list[list[Position]] = field(default_factory=list)

    def crawl(self, unusual: bool = False, extra: Extra | None = None) -> None:
        worker, session = self.coverage.worker, self.coverage.worker.context.session
        self._start()

        def note() -> None:
            self.episodes[-1].append(session.here)
            self.findings.look(env.taken)

        env = Environment(worker.context, Objective(Eventually(FALSE)), after_each_action=note)
        search = GoalSearch(env, self._start, Random(worker.settings.seed), worker.options)
        limit = worker.context.action_limit
        if unusual:
            worker.context.action_limit -= worker.settings.max_actions // 2
        with contextlib.suppress(OutOfBudget):
            while search.step():
                if len(env.taken) >= worker.settings.episode_length:  # a test that a person can still read
                    search.restart()
        if unusual:
            worker.context.action_limit, kept = limit, len(self.episodes)
            with contextlib.suppress(OutOfBudget):
                try_unusual_inputs(env, search.restart, extra)
            del self.episodes[kept:]  # they are for findings, not for the suite

    def _start(self) -> None:
        self.coverage.start()
        self.episodes.append([self.coverage.worker.context.session.here])
        self.findings.look(())

    def runs(self) -> list[Run]:
        self.coverage.know_typed(
            position.action for episode in self.episodes for position in episode if position.action
        )
        runs = [run for run in map(self.coverage.run_of, self.episodes) if run.stops]
        return [run for run in runs if run.actions] or runs[:1]
