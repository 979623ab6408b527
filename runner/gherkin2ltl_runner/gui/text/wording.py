"""Words the parts that many messages share: lists of texts, durations and near misses."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.text.matching import fold

MAX_LISTED = 12
MAX_TEXT = 80


def seconds(amount: float) -> str:
    return f"{round(amount, 2):g} second{'' if amount == 1 else 's'}"


def listed(texts: Iterable[str]) -> str:
    """Quote the texts and cut them to fit a message. A text is cut between words, so that a secret stays whole."""
    lines = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    shown = [quote(line if len(line) <= MAX_TEXT else line[:MAX_TEXT].rpartition(" ")[0] + " …") for line in lines]
    return ", ".join(shown[:MAX_LISTED]) + (f" and {len(lines) - MAX_LISTED} more" if len(lines) > MAX_LISTED else "")


def nearest(wanted: str, names: Iterable[str], limit: int = 3) -> list[str]:
    """Return the names most like the wanted one, by spelling or by shared words."""

    def likeness(name: str) -> float:
        return max(fuzz.ratio(fold(wanted), fold(name)), 0.8 * fuzz.token_set_ratio(fold(wanted), fold(name)))

    ranked = sorted(((likeness(name), name) for name in dict.fromkeys(names)), key=lambda scored: -scored[0])
    return [name for score, name in ranked[:limit] if score >= 55]
