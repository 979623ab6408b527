"""Writes values as Python source, with each secret read from the environment."""

import os
import re
from collections.abc import Mapping

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.secrets.redaction import HIDDEN, REFERENCE, Secrets

_PLACEHOLDER = re.compile(rf"(\$\{{[^{{}}]+\}}|{re.escape(HIDDEN)})")


class Literals:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self.variables: dict[str, str] = {}  # those that the test will need, with their values in this run

    def of(self, value: object, name: str = "SECRET") -> str:
        """Write a value. A secret in it that has no variable yet gets one with this name."""
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{self.of(key)}: {self.of(each, key)}" for key, each in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(self.of(each, name) for each in value) + "]"
        if not isinstance(value, str):
            return repr(value) if self._secrets.mask(repr(value)) == repr(value) else self._refuse(name)
        pieces = _PLACEHOLDER.split(self._secrets.mask(value))
        pattern = "".join("(.*)" if index % 2 else f"({re.escape(piece)})" for index, piece in enumerate(pieces))
        if (found := re.fullmatch(pattern, value, re.DOTALL)) is None:
            return self.secret(value, name)
        parts = [
            self._piece(piece, actual, name) for piece, actual in zip(pieces, found.groups(), strict=True) if piece
        ]
        return " + ".join(parts) or '""'

    def setting(self, value: str, name: str) -> str:
        """Write a setting, such as an address. If it holds a secret with no name, all of it is read from `name`."""
        return self.secret(value, name) if HIDDEN in self._secrets.mask(value) else self.of(value, name)

    def secret(self, value: str, name: str) -> str:
        """Write a value that must not be in the file at all."""
        if REFERENCE.search(value):
            return self.of(value, name)
        stem = re.sub(r"[^A-Z\d]+", "_", self._secrets.mask(name).upper()).strip("_") or "SECRET"
        names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(self.variables) + 2))
        known = next((each for each, its in self.variables.items() if its == value), None)
        return self._read(known or next(each for each in names if each not in self.variables), value)

    def _piece(self, piece: str, actual: str, name: str) -> str:
        if (reference := REFERENCE.fullmatch(piece)) and reference[1] in os.environ:
            return self._read(reference[1], os.environ[reference[1]])
        return quoted(piece) if piece == actual else self.secret(actual, name)

    def _read(self, variable: str, value: str) -> str:
        self.variables[variable] = value
        return f"env({quoted(variable)})"

    def _refuse(self, name: str) -> str:
        raise UsageError(f"export cannot keep the secret in {name} out of the file")


def quoted(text: str) -> str:
    """Write a string in double quotes, where that needs no escapes."""
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'
