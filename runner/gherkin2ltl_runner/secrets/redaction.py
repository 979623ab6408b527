"""Masks secrets in all that is written, and fills in ${NAME} from the environment or from what a step remembered."""

import json
import os
import re
import threading
from bisect import insort
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from gherkin2ltl.language.ir.steps import Action, Observation, Target
from gherkin2ltl_runner.secrets.encodings import WORD, Spelling, spellings
from gherkin2ltl_runner.secrets.heuristics import credentials_in_addresses, credentials_inside, is_opaque

REFERENCE = re.compile(r"\$\{([^{}]+)\}")
HIDDEN = "***"
MIN_STORED = 3  # characters of a cookie's or a stored item's value
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
Described = TypeVar("Described", Action, Observation, Target)


class _Entry(NamedTuple):
    spelling: Spelling
    placeholder: str
    is_a_word: bool  # a password that may also be an ordinary word


class Secrets:
    """Masks secrets for every writer. Any thread may add to it while others mask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: list[_Entry] = []  # by the length of their longest word. Replaced, never changed
        self._known: set[tuple[str, str, bool]] = set()
        self._passwords: set[str] = set()
        self._placeholders: set[str] = set()

    def add_from_environment(self, names: Iterable[str]) -> None:
        for name in names:
            self.add(os.environ.get(name, ""), f"${{{name}}}")

    def add(self, secret: str, placeholder: str = HIDDEN) -> None:
        """Mask this wherever it stands, in any letter case."""
        self._add(secret, placeholder, is_a_word=False)

    def add_password(self, password: str) -> None:
        """Mask this as a whole word in its own letter case, since a test's password is often a plain word.

        One that looks generated is masked wherever it stands.
        """
        if password.strip() and not REFERENCE.search(password):
            self._passwords.add(password)
            self._add(password, HIDDEN, is_a_word=not is_opaque(password))

    def add_stored(self, value: str) -> None:
        """Mask the value of a cookie, a header or a stored item, unless it is a flag such as "1" or "en"."""
        if len(value) >= MIN_STORED and value not in ("true", "false", "null"):
            self.add_password(value)

    def _add(self, secret: str, placeholder: str, is_a_word: bool) -> None:
        if not secret.strip():
            return
        with self._lock:
            if (secret, placeholder, is_a_word) in self._known:
                return
            self._known.add((secret, placeholder, is_a_word))
            self._placeholders.add(placeholder)
            entries = list(self._entries)
            for spelling in spellings(secret.strip(), whole_word=is_a_word):
                insort(entries, _Entry(spelling, placeholder, is_a_word), key=lambda entry: len(entry.spelling.word))
            self._entries = entries
        for inner in credentials_inside(secret):
            self.add_stored(inner)

    def is_password(self, text: str) -> bool:
        return text in self._passwords

    def mask(self, text: str, passwords: bool = True) -> str:
        """Replace each secret, in any of its encodings, and each credential in an address.

        With `passwords` off, those that may be ordinary words are left, for text that must still fit the app.
        """
        # Of those that start together the longest wins, and then a ${NAME}, which says more than stars do.
        found = sorted(self._find(text, passwords), key=lambda each: (each[0], -each[1], each[2] == HIDDEN))
        if not found:
            return text
        kept = [match.span() for match in REFERENCE.finditer(text) if match[0] in self._placeholders]
        pieces, done = [], 0
        for start, end, placeholder in found:
            if not any(first <= start and end <= last for first, last in kept):
                pieces += [text[done:start], placeholder] if start >= done else []
                done = max(done, end)
        return "".join([*pieces, text[done:]])

    def _find(self, text: str, passwords: bool) -> Iterator[tuple[int, int, str]]:
        for start, end in credentials_in_addresses(text):
            if not REFERENCE.search(text, start, end):
                yield start, end, HIDDEN
        if entries := self._entries:
            lowered = text.lower()
            longest = max(map(len, WORD.findall(lowered)), default=0)
            for spelling, placeholder, is_a_word in entries:
                if len(spelling.word) > longest:
                    break
                if spelling.word in lowered and (passwords or not is_a_word):
                    yield from ((start, end, placeholder) for start, end in spelling.spans(text))

    def mask_all(self, data: Any, keep: frozenset[str] = frozenset()) -> Any:
        """Mask each string in JSON-like data, except under the keys in `keep`."""
        if isinstance(data, dict):
            return {key: value if key in keep else self.mask_all(value, keep) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.mask_all(item, keep) for item in data]
        return self.mask(data) if isinstance(data, str) else data

    def mask_atom(self, name: str) -> str:
        """Mask only what an atom or a formula quotes, so that it still parses."""
        return _QUOTED.sub(lambda match: json.dumps(self.mask(json.loads(match[0])), ensure_ascii=False), name)


def resolved(thing: Described, remembered: Mapping[str, str]) -> Described:
    """Replace each ${NAME} with its value."""
    changes: dict[str, Any] = {}
    for key in thing.__match_args__:
        value = getattr(thing, key)
        if isinstance(value, Target) and (inner := resolved(value, remembered)) is not value:
            changes[key] = inner
        elif isinstance(value, str) and "${" in value:
            changes[key] = filled(value, remembered)
        elif isinstance(value, tuple) and value:
            changes[key] = tuple(filled(item, remembered) for item in value)
    return replace(thing, **changes) if changes else thing


def filled(text: str, remembered: Mapping[str, str]) -> str:
    return REFERENCE.sub(lambda match: remembered.get(match[1], os.environ.get(match[1], match[0])), text)
