"""Every list of words that the runner looks for on a screen. The lists are in the TOML files, one for each language."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def _entries() -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for file in sorted(files(__package__).iterdir(), key=str):
        if file.name.endswith(".toml"):
            for kind, words in tomllib.loads(file.read_text("utf-8")).items():
                entries.setdefault(kind, []).extend(words)
    return entries


@cache
def _pattern(kind: str, edge: str) -> re.Pattern[str]:
    return re.compile(f"{edge}(?:{'|'.join(_entries()[kind])}){edge}")


def means(kind: str, folded: str) -> bool:
    """Whether the whole text is in that list."""
    return _pattern(kind, "").fullmatch(folded) is not None


def mentions(kind: str, folded: str) -> bool:
    """Whether some whole words of the text are in that list."""
    return _pattern(kind, r"\b").search(folded) is not None
