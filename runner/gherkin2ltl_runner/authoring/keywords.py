"""Looks up Gherkin's keywords for a text that may not parse."""

from gherkin2ltl.language.frontend.dialects import DIALECTS, declared_language

_HEADINGS = ("feature", "rule", "background", "scenario", "scenario_outline", "examples")


def keywords_of(text: str) -> dict[str, list[str]]:
    """List the keywords of each kind, in the language that the text declares."""
    dialect = DIALECTS.get(declared_language(text), DIALECTS["en"])
    kinds = (*_HEADINGS, "given", "when", "then", "and", "but")
    return {kind: dialect[kind.replace("_outline", "Outline")] for kind in kinds}


def openings_of(text: str, *kinds: str) -> tuple[str, ...]:
    """List what a heading of those kinds starts with."""
    keywords = keywords_of(text)
    return tuple(f"{word}:" for kind in kinds for word in keywords[kind])
