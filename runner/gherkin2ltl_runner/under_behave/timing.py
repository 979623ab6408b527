"""Gives behave's steps their real durations, although one step function runs the steps that follow it too."""

from collections.abc import Mapping
from typing import Any

from behave.formatter.base import Formatter, StreamOpener


class StepTimer(Formatter):  # type: ignore[misc]
    """Corrects a step's duration. It stands first among behave's formatters, so that no other sees the wrong one."""

    def __init__(self, runner: Any) -> None:
        super().__init__(StreamOpener(), runner.config)
        self._corrections: dict[int, float] = {}  # by the step's id, since equal steps compare equal
        runner.formatters.insert(0, self)

    def share_out(self, running: Any, later: list[Any], seconds: Mapping[int, float]) -> None:
        """Move the seconds that were spent on later steps, by line, from the running step to them."""
        self._corrections = {id(step): seconds.get(step.line, 0.0) for step in later}
        self._corrections[id(running)] = -sum(self._corrections.values())

    def result(self, step: Any) -> None:
        step.duration = max(step.duration + self._corrections.pop(id(step), 0.0), 0.0)
