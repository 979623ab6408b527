"""Asks a model for values for fields (QTypist), guidance (GPTDroid) and unusual inputs (InputBlaster)."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.assist import replies
from gherkin2ltl_runner.assist.client import Model
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.search.forms.plausible import kind_of
from gherkin2ltl_runner.search.forms.validation_messages import ValidationFailure
from gherkin2ltl_runner.search.macro_action import MacroAction
from gherkin2ltl_runner.secrets.redaction import Secrets

MAX_TEXTS = 25
MAX_MOVES = 25
_BOOSTS = (4.0, 2.5, 1.7)


def harmless(value: str) -> str | None:
    """Make a model's value safe to type, or return None: it must not name a secret, nor reach a real person."""
    if "${" in value or not value.isprintable() or not value.strip():
        return None
    return re.sub(r"(?<=@)[\w.-]+|(?<=://)[\w.-]+", "example.com", value.strip())


class Assistant:
    def __init__(self, model: Model, secrets: Secrets) -> None:
        self.model, self._secrets = model, secrets

    def outline(self, screen: Screen) -> dict[str, Any]:
        """Sum a screen up for a prompt. Texts are masked before they are cut, so that no half of a secret is left."""
        return {
            "name": screen.heading or screen.title,
            "texts": [self._secrets.mask(text)[:100] for text in screen.passages[:MAX_TEXTS]],
        }

    def context(self, screen: Screen, field: Widget) -> dict[str, Any]:
        return {
            "screen": self.outline(screen),
            "field": {"name": field.name, "hint": field.hint, "type": field.rules.kind, "help": field.help},
        }

    def field_value(self, screen: Screen, field: Widget, refusals: Sequence[ValidationFailure]) -> str | None:
        told = [
            {"value": "" if field.rules.kind == "password" else each.value, "error": each.message}
            for each in refusals[-3:]
        ]
        reply = self.model.ask("value", replies.Value, refusals=told, **self.context(screen, field))
        value = harmless(reply.value) if reply else None
        is_real_number = (
            value and kind_of(field) == "phone" and "555" not in value and "7700900" not in value.replace(" ", "")
        )
        return None if is_real_number else value

    def rank(
        self, screen: Screen, untried: Sequence[MacroAction], goals: Sequence[str], tried: Sequence[str]
    ) -> Mapping[str, float]:
        """Give a boost to the moves that the model favours. It answers in numbers, so it can name only those on offer."""
        offered = untried[:MAX_MOVES]
        texts = [describe(move.actions[-1]) for move in offered]
        reply = (
            self.model.ask(
                "guidance", replies.Ranking, screen=self.outline(screen), moves=texts, goals=goals[:2], tried=tried
            )
            if goals
            else None
        )
        chosen = [number for number in dict.fromkeys(reply.best if reply else ()) if 1 <= number <= len(offered)]
        return {offered[number - 1].key: boost for number, boost in zip(chosen, _BOOSTS, strict=False)}

    def unusual_values(self, screen: Screen, field: Widget, valid: str) -> list[str]:
        reply = self.model.ask("unusual", replies.Mutations, valid=valid, **self.context(screen, field))
        return [value for each in (reply.mutations if reply else ()) if (value := harmless(_mutated(valid, each)))]


def _mutated(valid: str, mutation: replies.Mutation) -> str:
    return {
        "replace": mutation.text,
        "append": valid + mutation.text,
        "prepend": mutation.text + valid,
        "repeat": (mutation.text or valid) * 100,
        "truncate": valid[: len(valid) // 2],
    }[mutation.rule]
