"""Declares a driver that can save Playwright's own trace."""

from pathlib import Path
from typing import Protocol, runtime_checkable


@runtime_checkable
class KeepsTraces(Protocol):
    def save_trace(self, path: Path) -> bool:
        """Save all that the browser has done since the last reset, and return whether there was a trace to save."""
