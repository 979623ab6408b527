"""Values written as ${NAME}: from the environment, where they are secret, or remembered by a step."""

import html
import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus

from gherkin2ltl.language.ir.steps import Action, Observation, Target
from gherkin2ltl.language.syntax.lexer import escape

REFERENCE = re.compile(r"\$\{([^{}]+)\}")
HIDDEN = "***"
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
Described = TypeVar("Described", Action, Observation, Target)


class Secrets:
    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}
        self._pattern: re.Pattern[str] | None = None
        self._passwords: dict[str, None] = {}
        self._password_pattern: re.Pattern[str] | None = None

    def add_from_environment(self, names: Iterable[str]) -> None:
        for name in names:
            self.add(os.environ.get(name, ""), f"${{{name}}}")

    def add(self, secret: str, placeholder: str = HIDDEN) -> None:
        self._placeholders |= {form.lower(): placeholder for form in _forms(secret)}
        if self._placeholders:
            known = [*self._placeholders.values(), *sorted(self._placeholders, key=len, reverse=True)]
            self._pattern = re.compile("|".join(map(re.escape, known)), re.IGNORECASE)

    def add_password(self, password: str) -> None:
        """A test's password is often a plain word, so it is masked only as a whole and in its own letter case."""
        if password.strip() and password not in self._passwords and not REFERENCE.search(password):
            self._passwords[password] = None
            forms = sorted((form for each in self._passwords for form in _forms(each)), key=len, reverse=True)
            self._password_pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, forms))})(?![^\W_])")

    def is_password(self, text: str) -> bool:
        return text in self._passwords

    def mask(self, text: str, passwords: bool = True) -> str:
        """In any letter case, and as a URL, HTML or JSON would spell it."""
        if self._pattern:
            text = self._pattern.sub(lambda match: self._placeholders.get(match[0].lower(), match[0]), text)
        return self._password_pattern.sub(HIDDEN, text) if passwords and self._password_pattern else text

    def mask_all(self, data: Any, keep: frozenset[str] = frozenset()) -> Any:
        """Each string in JSON-like data, except under the keys in `keep`."""
        if self._pattern is None and self._password_pattern is None:
            return data
        if isinstance(data, dict):
            return {key: value if key in keep else self.mask_all(value, keep) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.mask_all(item, keep) for item in data]
        return self.mask(data) if isinstance(data, str) else data

    def mask_atom(self, name: str) -> str:
        """Only what it quotes, so that it still parses."""
        return _QUOTED.sub(lambda match: json.dumps(self.mask(json.loads(match[0])), ensure_ascii=False), name)


def _forms(secret: str) -> set[str]:
    forms = {secret, " ".join(secret.split()), quote(secret), quote(secret, safe=""), quote_plus(secret)}
    # As a form and a script put it into an address.
    forms |= {quote_plus(secret, safe="*").replace("~", "%7E"), quote(secret, safe="!'()*")}
    forms |= {
        html.escape(secret),
        json.dumps(secret)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        escape(secret),
    }
    forms |= {f"{secret[: gap.start()]} …" for gap in re.finditer(" ", secret)}  # as a message cuts a long text
    return {form for form in forms if form.strip()}


def resolved(thing: Described, remembered: Mapping[str, str]) -> Described:
    """With each ${NAME} replaced by its value."""
    changes: dict[str, Any] = {}
    for key in thing.__match_args__:
        value = getattr(thing, key)
        if isinstance(value, Target) and (inner := resolved(value, remembered)) is not value:
            changes[key] = inner
        elif isinstance(value, str) and "${" in value:
            changes[key] = _fill(value, remembered)
        elif isinstance(value, tuple) and value:
            changes[key] = tuple(_fill(item, remembered) for item in value)
    return replace(thing, **changes) if changes else thing


def _fill(text: str, remembered: Mapping[str, str]) -> str:
    return REFERENCE.sub(lambda match: remembered.get(match[1], os.environ.get(match[1], match[0])), text)
