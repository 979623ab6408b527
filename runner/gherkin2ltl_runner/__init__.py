"""Everything that touches an app. These names are the public API; the rest may change."""

import logging

from gherkin2ltl_runner.gui.assertions.user_predicates import ScreenView, observation

__all__ = ["ScreenView", "observation"]

# The log is not masked until -v gives it a handler, so it must not reach behave's capture or anyone else's.
logging.getLogger(__name__).propagate = False
logging.getLogger(__name__).setLevel(logging.WARNING)
