"""Declares what the exports for Playwright and for Appium each word in their own way."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from gherkin2ltl.language.ir.steps import Observation, Target
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, id_words, spellings
from gherkin2ltl_runner.reports.export.literals import Literals, quoted
from gherkin2ltl_runner.settings import Settings


class Dialect(ABC):
    helper: ModuleType  # has App, Options and launch
    files: ClassVar[tuple[str, ...]]  # of the helpers
    needs: ClassVar[str]
    error: ClassVar[type[Exception]]  # of its library
    preamble: ClassVar[tuple[str, ...]] = ()  # the first lines of a test

    def __init__(self, literals: Literals) -> None:
        self.literals = literals

    @abstractmethod
    def options(self, settings: Settings, folder: Path) -> dict[str, str]:
        """Write the arguments of the helper's `Options`, for a test in this folder."""

    @abstractmethod
    def locate(self, screen: Screen, widget: Widget, target: Target, evaluate: Callable[[str], Any]) -> str | None:
        """Write a locator that finds this widget alone in the live app, where `evaluate` runs code."""

    @abstractmethod
    def key(self, name: str) -> str:
        """Write the line that presses a key."""

    @abstractmethod
    def page_check(self, observation: Observation, screen: Screen) -> str | None:
        """Write a condition for an observation that is about no widget, and held on this screen."""

    def overridable(self, address: str, variable: str) -> str:
        """Write an address that the variable may replace. If it holds a secret, the variable must."""
        code = self.literals.setting(address, variable)
        return code if variable in self.literals.variables else f"os.environ.get({quoted(variable)}) or {code}"


def spelt_on(target: Target, texts: Iterable[str]) -> list[str]:
    """List those of a widget's texts, and of their lines, that the target's name stands for."""
    name = target.name or ""
    lines = dict.fromkeys(" ".join(line.split()) for text in texts for line in (text, *text.split("\n")))
    whole = [line for line in lines if as_name(name) in spellings(line)]
    return whole or [line for line in lines if find_words(name, line)]


def is_called(target: Target, identifier: str) -> bool:
    names = (identifier, identifier.rpartition("/")[2], id_words(identifier))
    return as_name(target.name or "") in map(as_name, names)
