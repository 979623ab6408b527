"""Everything that touches an app. These names are the public API; the rest may change."""

from gherkin2ltl_runner.gui.predicates import ScreenView, observation

__all__ = ["ScreenView", "observation"]
