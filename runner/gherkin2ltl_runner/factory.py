"""Sets a worker up as the settings ask."""

import sys
from typing import TYPE_CHECKING

from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.gui.driver import Driver
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.progress import SearchProgress, log_to_stderr
from gherkin2ltl_runner.search.goal_search import SearchOptions
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

if TYPE_CHECKING:
    from gherkin2ltl_runner.assist.assistant import Assistant


def assistant_for(settings: Settings, secrets: Secrets) -> "Assistant | None":
    """Make the assistant, if a model is set. One serves all workers, so that they share its budget and its warning."""
    if not (settings.model_url or settings.model):
        return None
    from gherkin2ltl_runner.assist.assistant import Assistant
    from gherkin2ltl_runner.assist.client import Model

    def warn(message: str) -> None:
        print(safe(f"Warning: {message}", secrets), file=sys.__stderr__, flush=True)

    return Assistant(Model(settings, secrets, warn), secrets)


def equip(
    settings: Settings,
    secrets: Secrets,
    driver: Driver | None = None,
    assistant: "Assistant | None" = None,
    remembers: bool = True,
) -> Worker:
    if settings.verbose:
        log_to_stderr(secrets)
    options = SearchOptions(settings.strategy, settings.episode_length, assistant.rank if assistant else None)
    progress = SearchProgress(lambda: worker, settings)
    worker = Worker(
        settings, secrets, driver, remembers, options, assistant.field_value if assistant else None, [progress]
    )
    return worker
