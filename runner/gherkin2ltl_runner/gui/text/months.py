"""Looks up the names of the months, in Babel's copy of the Unicode locale data."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

LANGUAGES = ("en", "de", "es", "fr", "it", "pt")  # those of the lexicon


def _bare(name: str) -> str:
    return name.casefold().rstrip(".")


@cache
def names(language: str, width: Literal["wide", "abbreviated"]) -> tuple[str, ...]:
    """Return the twelve names as they stand in a date, or none for a language that Babel does not know."""
    from babel import UnknownLocaleError
    from babel.dates import get_month_names

    try:
        by_number = get_month_names(width, locale=language)
    except (UnknownLocaleError, ValueError):
        return ()
    return tuple(by_number[month] for month in range(1, 13))


@cache
def _numbers(languages: tuple[str, ...]) -> dict[str, int]:
    """Map each name to its month. Where two languages disagree, the first wins."""
    return {
        _bare(name): number
        for language in reversed(languages)
        for listed in (names(language, "wide"), names(language, "abbreviated"))
        for number, name in enumerate(listed, 1)
    }


def number_of(name: str, languages: Sequence[str] = LANGUAGES) -> int | None:
    return _numbers(tuple(languages)).get(_bare(name))


def with_number(text: str, languages: Sequence[str] = LANGUAGES) -> tuple[str, int | None]:
    """Put the month's number in place of its name. Return the text, and that number if there was a name.

    Only the last name counts, since a weekday may be spelt alike: "mar, 5 ene 2030".
    """
    for word in reversed(list(re.finditer(r"\d*[^\s\d.,/-]+", text))):
        if number := number_of(word[0], languages):
            return f"{text[: word.start()]}{number}{text[word.end() :]}", number
    return text, None


def abbreviation(month: int, like: str, languages: Sequence[str] = LANGUAGES) -> str | None:
    """Return a month's short name in the first language that has a month called `like`."""
    listed = (names(language, "abbreviated") for language in languages if number_of(like, [language]))
    return next((each[month - 1] for each in listed), None)
