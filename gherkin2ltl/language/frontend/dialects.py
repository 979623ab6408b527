"""Tells which of Gherkin's languages a file is written in."""

import re
from typing import Any, NamedTuple, cast

import gherkin.dialect

# By language code: its "name" in English, and its keywords by kind. The library's own type lacks the name.
DIALECTS = cast(dict[str, dict[str, Any]], gherkin.dialect.DIALECTS)

_FIRST_LINE = re.compile(r"^[^\S\n]*([^\s#@].*)", re.MULTILINE)  # that is no comment and no tag
_DECLARATION = re.compile(r"^[^\S\n]*#\s*language\s*:\s*([a-zA-Z_-]+)[^\S\n]*$", re.MULTILINE)


class FeatureLine(NamedTuple):
    number: int
    keyword: str
    language: str


def declared_language(text: str) -> str:
    """Return the language that Gherkin will read the text in."""
    first = _FIRST_LINE.search(text)
    declaration = _DECLARATION.search(text[: first.start()] if first else text)
    return declaration[1] if declaration else "en"


def language_of_feature_line(text: str) -> FeatureLine | None:
    """Find the language whose word for Feature opens the text. Where several share it, take the one that fits best."""
    first = _FIRST_LINE.search(text)
    if not first or ":" not in first[1]:
        return None
    keyword = first[1].partition(":")[0]
    languages = [code for code, dialect in DIALECTS.items() if keyword in dialect["feature"]]
    if not languages:
        return None
    best = max(languages, key=lambda code: (count_step_lines(text, code), code == "en"))
    return FeatureLine(text.count("\n", 0, first.start()) + 1, keyword, best)


def count_step_lines(text: str, language: str) -> int:
    """Count the lines that start with a step's keyword, far faster than parsing would."""
    dialect = DIALECTS.get(language, DIALECTS["en"])
    keywords = {keyword for role in ("given", "when", "then", "and", "but") for keyword in dialect[role]}
    return len(re.findall(rf"(?m)^[^\S\n]*(?:{'|'.join(map(re.escape, keywords))})", text))
