"""Looks up the words that the runner knows on a screen. The lists are in the TOML files, one for each language."""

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
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(_entries()[kind])})(?!\w)")


def means(kind: str, folded: str) -> bool:
    """Return whether the whole text is in that list."""
    return _pattern(kind).fullmatch(folded) is not None


def mentions(kind: str, folded: str) -> bool:
    """Return whether some whole words of the text are in that list."""
    return _pattern(kind).search(folded) is not None


def turns_back(folded: str) -> bool:
    return means("cancels", folded) or means("goes_back", folded)
