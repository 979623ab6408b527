"""Keeps the web driver's clock, which runs ahead of the wall's by the time that has been skipped."""

import time


class SkippingClock:
    def __init__(self) -> None:
        self.skipped = 0.0
        self._has_just_skipped = False

    def now(self) -> float:
        return time.monotonic() + self.skipped

    def skip(self, seconds: float) -> None:
        self.skipped += seconds
        self._has_just_skipped = seconds > 0

    def sleep(self, seconds: float) -> None:
        """Pause between two readings, unless the first of them has moved the clock on already."""
        if not self._has_just_skipped:
            time.sleep(seconds)
        self._has_just_skipped = False
