"""Sets a workbench up as the settings ask."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from gherkin2ltl_runner.execution.worker import Worker
from gherkin2ltl_runner.gui.driver import Driver
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.reports.console import show_progress
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.search.policy.values import Tuning
from gherkin2ltl_runner.settings import Settings

if TYPE_CHECKING:
    from gherkin2ltl_runner.assist.assistant import Assistant


def assistant_for(settings: Settings, secrets: Secrets) -> "Assistant | None":
    """One serves all workers, so that they share its budget and its one warning."""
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
    worker = Worker(settings, secrets, driver, remembers)
    show_progress(worker)
    if assistant:
        worker.context.filler.suggest = assistant.field_value
        worker.options = replace(worker.options, tuning=Tuning(advice=assistant.rank))
    return worker
