"""Translates steps in other languages to English, by definitions that are tagged @translation.

A translation's other tag says what it translates: a whole @step, or a part such as a @widget. `<widget>` in a phrase
then stands for any such part. `"<name>"` stands for quoted text, `<number>` for a number and `<chord>` for Ctrl+S. In
a phrase, `a/b` is either word, and `(a)` is a word that may be left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gherkin2ltl.language.frontend.gherkin import PLACEHOLDER, ScenarioSource, StepError, parse_document
from gherkin2ltl.language.syntax.lexer import CHORD, NUMBER, QUOTED, Token, quote, tidy, tokenize
from gherkin2ltl.language.syntax.parser import MAX_WORDS

TAG = "@translation"
LANGUAGES = ("de", "es", "fr", "pt")  # those that are shipped


class _Slot(NamedTuple):
    """Holds a word of a phrase, or a placeholder."""

    kind: str | None  # None for a word
    words: frozenset[str] = frozenset()
    placeholder: str = ""
    is_optional: bool = False


@dataclass(frozen=True)
class Translation:
    language: str
    kind: str
    slots: tuple[_Slot, ...]
    english: str


def translation_of(written: ScenarioSource) -> Translation:
    kinds = [tag[1:] for tag in written.tags if tag != TAG]
    if len(written.steps) != 1 or len(kinds) > 1:
        raise StepError(
            "a translation has one step, its English, and at most one more tag, such as @widget", code="bad-translation"
        )
    slots, step = tuple(map(_slot, _spaced(written.name).split())), written.steps[0]
    if missing := set(step.placeholders) - {slot.placeholder for slot in slots}:
        raise StepError(f"<{min(missing)}> is not in the phrase '{written.name}'", code="bad-translation")
    return Translation(step.language, kinds[0] if kinds else "step", slots, step.text)


def _spaced(phrase: str) -> str:
    """Space out a text as steps are cut into words: "j'ouvre" and "l'écran" are two each."""
    return re.sub(r"(?<=[^\W\d])['’](?![/)])", "' ", phrase).replace(",", " , ").replace("( , )", "(,)")


def _slot(word: str) -> _Slot:
    if placeholder := PLACEHOLDER.search(word):
        return _Slot(QUOTED if word[0] == '"' else placeholder[1].rstrip("0123456789"), placeholder=placeholder[1])
    return _Slot(None, frozenset(word.strip("()").casefold().split("/")), is_optional=word[0] == "(")


@cache
def shipped(language: str) -> tuple[Translation, ...]:
    if language not in LANGUAGES:
        return ()
    text = files(__package__).joinpath("locales", f"{language}.steps").read_text("utf-8")
    return tuple(map(translation_of, parse_document(text, language).scenarios))


def to_english(step: str, translations: Iterable[Translation]) -> str | None:
    """Translate a step. Of several translations that fit, the one that is written first wins."""
    tokens = [piece for token in tokenize(tidy(step), frozenset()) for piece in _pieces(token)]
    return _Translator(tokens, translations).parts("step", 0).get(len(tokens)) if len(tokens) <= MAX_WORDS else None


def _pieces(token: Token) -> list[Token]:
    elided = re.fullmatch(r"([^\W\d]+)['’](.*)", token.text) if token.shape != QUOTED else None
    if elided is None:
        return [token]
    return [token._replace(text=f"{elided[1]}'"), *tokenize(elided[2], frozenset())]


class _Translator:
    def __init__(self, tokens: Sequence[Token], translations: Iterable[Translation]) -> None:
        words = {token.text.casefold() for token in tokens}
        self._tokens, self._translations = tokens, defaultdict[str, list[Translation]](list)
        for each in translations:
            if all(slot.kind or slot.is_optional or not slot.words.isdisjoint(words) for slot in each.slots):
                self._translations[each.kind].append(each)
        self._known: dict[tuple[str, int], dict[int, str]] = {}

    def parts(self, kind: str, start: int) -> dict[int, str]:
        """Map each place where a part of that kind can end to its English."""
        token = self._tokens[start] if start < len(self._tokens) else None
        if token and (kind, token.shape) == (QUOTED, QUOTED):
            return {start + 1: quote(token.text)[1:-1]}
        if token and (kind, token.shape) == ("number", NUMBER):
            return {start + 1: _number(token.text)}
        if token and (kind, token.shape) == ("chord", CHORD):
            return {start + 1: token.text}
        if token and (kind, start) not in self._known:
            found = self._known[kind, start] = {}
            size = -1
            while size < len(found):  # a phrase may begin with a part of its own kind
                size = len(found)
                for each in self._translations[kind]:
                    for end, values in list(self._matches(each.slots, start, {})):
                        found.setdefault(end, _filled(each.english, values))
        return self._known.get((kind, start), {})

    def _matches(self, slots: Sequence[_Slot], at: int, values: dict[str, str]) -> Iterator[tuple[int, dict[str, str]]]:
        if not slots:
            yield at, values
            return
        slot, token = slots[0], self._tokens[at] if at < len(self._tokens) else None
        if slot.kind:
            for end, english in self.parts(slot.kind, at).items():
                yield from self._matches(slots[1:], end, values | {slot.placeholder: english})
        elif token and token.shape != QUOTED and token.text.casefold() in slot.words:
            yield from self._matches(slots[1:], at + 1, values)
        if slot.is_optional:
            yield from self._matches(slots[1:], at, values)


def _filled(english: str, values: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], english)


def _number(text: str) -> str:
    if found := re.fullmatch(r"\D*([1-9]\d{0,2})[.,](\d{3})\D*", text):
        raise StepError(
            f"{text} can be read in two ways. Write {found[1]}{found[2]}, or a fraction such as 1,5",
            code="thousands-or-decimals",
        )
    return text
