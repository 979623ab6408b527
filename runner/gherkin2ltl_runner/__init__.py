"""Runs scenarios against an app. These names are the public API; the rest may change."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gherkin2ltl_runner.api import RunResult, ScenarioResult, run, run_text
    from gherkin2ltl_runner.execution.verdict.result import Status
    from gherkin2ltl_runner.gui.assertions.user_predicates import ScreenView, observation

__all__ = ["RunResult", "ScenarioResult", "ScreenView", "Status", "observation", "run", "run_text"]


def __getattr__(name: str) -> Any:
    """Import a public name at its first use: pytest imports this package in every run, for the plugin."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "gui.assertions.user_predicates" if name in ("ScreenView", "observation") else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)


# The log is not masked until -v gives it a handler, so it must not reach behave's capture or anyone else's.
logging.getLogger(__name__).propagate = False
logging.getLogger(__name__).setLevel(logging.WARNING)
