"""What a run says while it works. It goes to the real stderr, which behave does not capture."""

import logging
import sys
import time
from collections.abc import Callable

from gherkin2ltl_runner.execution.worker import Worker
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.gui.session import Observer
from gherkin2ltl_runner.gui.trace import Position
from gherkin2ltl_runner.reports.printer import safe

PROGRESS_EVERY = 5.0  # seconds


class Progress(Observer):
    """A line now and then while a search is long."""

    def __init__(self, worker: Callable[[], Worker]) -> None:
        self._worker, self._last = worker, time.monotonic()

    def after_action(self, position: Position) -> None:
        worker = self._worker()
        if (not position.added and position.action) or worker.actions_spent == 0:
            self._last = time.monotonic()
        elif time.monotonic() - self._last > PROGRESS_EVERY:
            self._last = time.monotonic()
            spent = f"{worker.actions_spent} of at most {worker.settings.max_actions} actions"
            screens = len(worker.context.app_model.names)
            print(f"  searching: {spent}, {screens} screens on the map", file=sys.__stderr__, flush=True)


class _MaskingFormatter(logging.Formatter):
    def __init__(self, secrets: Secrets) -> None:
        super().__init__("  %(module)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return safe(super().format(record), self._secrets)


def log_to_stderr(secrets: Secrets) -> None:
    handler, logger = logging.StreamHandler(sys.__stderr__), logging.getLogger("gherkin2ltl_runner")
    handler.setFormatter(_MaskingFormatter(secrets))
    logger.handlers = [handler]
    logger.setLevel(logging.INFO)
