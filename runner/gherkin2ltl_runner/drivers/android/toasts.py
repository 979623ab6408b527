"""Tracks toasts' ages: the on-device server lists one for 3.5 seconds, and a short one has gone before that."""

from collections.abc import Iterable

SHORT_SECONDS = 2.5  # 2, and the time that it takes to fade in and out (NotificationManagerService.java)
LISTED_SECONDS = 3.5


class Toasts:
    def __init__(self) -> None:
        self._first_read: dict[str, tuple[float, float]] = {}  # the start and the end of that reading

    def listed_until(self) -> float:
        """Return the time by which the server will have dropped the toasts that were last read."""
        return max((end + LISTED_SECONDS for _, end in self._first_read.values()), default=0.0)

    def may_have_gone(self, listed: Iterable[str], start: float, end: float) -> dict[str, bool]:
        """Say of each listed toast whether it may have faded. One listed for too long has been shown anew."""
        known = {text: read for text, read in self._first_read.items() if start <= read[1] + LISTED_SECONDS}
        self._first_read = {text: known.get(text, (start, end)) for text in listed}
        return {text: start > read[0] + SHORT_SECONDS for text, read in self._first_read.items()}
