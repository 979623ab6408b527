"""Reports on a run while it works, to the real stderr, which behave does not capture."""

import logging
import os
import shutil
import sys
import time
from collections.abc import Callable

from gherkin2ltl_runner.execution.workers.worker import ScenarioObserver, Worker
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.text import counted
from gherkin2ltl_runner.search.model.screens import count_screens
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

# Seconds. A terminal has one line that is redrawn; a log gets a new line each time.
REDRAW_EVERY = 0.25
LOG_EVERY = 5.0


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.__stderr__, flush=True)


class SearchProgress(ScenarioObserver):
    """Says how a search is going, once it has taken long enough to wonder."""

    def __init__(self, worker: Callable[[], Worker], settings: Settings) -> None:
        self._worker, self._last = worker, time.monotonic()
        self._began, self._is_drawn = self._last, False
        has_the_line = settings.jobs == 1 and not settings.verbose and os.environ.get("TERM") != "dumb"
        self._is_live = has_the_line and sys.__stderr__ is not None and sys.__stderr__.isatty()

    def after_action(self, position: Position) -> None:
        worker, now = self._worker(), time.monotonic()
        if worker.actions_spent == 0:
            self._began = self._last = now
        elif (
            position.added and not position.anchor and now - self._last > (REDRAW_EVERY if self._is_live else LOG_EVERY)
        ):
            self._last = now
            spent = (
                f"{worker.actions_spent} of at most {worker.settings.max_actions} actions, {now - self._began:.0f} s"
            )
            text = f"  searching: {spent}, {counted(count_screens(worker.context.app_model.names.values()), 'screen')} on the map"
            if not worker.context.app_model.names:  # a stored way is being replayed
                return
            self._is_drawn = self._is_live
            _say(
                f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K\r" if self._is_live else f"{text}\n", end=""
            )

    def after_scenario(self) -> None:
        if self._is_drawn:
            self._is_drawn = False
            _say("\x1b[K", end="")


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
