"""Registers and runs the observations that a team writes in Python."""

import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.frontend.definitions import Definition, steps_folders
from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl_runner.gui.locators.labelled_values import shown_value
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text.negation import sees

Predicate = TypeVar("Predicate", bound=Callable[..., bool])
_registered: dict[Definition, Callable[..., bool]] = {}
# A formula names an observation only by its phrase, which two folders may each define. Each worker has its own thread.
_folders_in_use: ContextVar[frozenset[Path]] = ContextVar("folders_in_use", default=frozenset())


class ScreenView:
    """Shows the screen to a predicate."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    @property
    def texts(self) -> list[str]:
        """List all that a person could read, in reading order."""
        return list(self._screen.passages)

    @property
    def url(self) -> str:
        return self._screen.url

    def sees(self, words: str) -> bool:
        """Return whether "I see" would find the words."""
        return bool(sees(words, self._screen.widgets, self._screen.passages))

    def value(self, name: str) -> str | None:
        """Return what the field or the labelled figure of that name shows."""
        return shown_value(self._screen, Target(name))


def observation(phrase: str) -> Callable[[Predicate], Predicate]:
    """Make a step of a function of the screen. Each <placeholder> arrives as a keyword argument."""

    def register(predicate: Predicate) -> Predicate:
        code = predicate.__code__
        _registered[Definition(phrase, str(Path(code.co_filename).absolute()), code.co_firstlineno)] = predicate
        return predicate

    return register


def definitions_in(folders: Iterable[Path]) -> list[Definition]:
    """List the folders' observations. Run the files that use the decorator, unless behave has already."""
    found = []
    for path in sorted(path.absolute() for folder in folders for path in folder.glob("*.py")):
        source = path.read_bytes()
        if re.search(rb"@(\w+\.)?observation\(", source) and all(each.file != str(path) for each in _registered):
            try:
                exec(compile(source, path, "exec"), {"__file__": str(path), "__name__": path.stem})
            except Exception as error:
                raise UsageError(f"{path}: cannot be loaded: {type(error).__name__}: {error}") from error
        found += [definition for definition in _registered if definition.file == str(path)]
    return found


def use_observations_of(feature: Path) -> None:
    """Prefer, in this thread, the observations that the feature file was compiled with."""
    _folders_in_use.set(frozenset(folder.absolute() for folder in steps_folders(feature)))


def predicate_holds(phrase: str, screen: Screen) -> bool:
    matches = [(each, values) for each in reversed(_registered) if (values := each.match(phrase)) is not None]
    if not matches:
        raise UsageError(f"no Python observation has the phrase {phrase!r}")
    own = [match for match in matches if Path(match[0].file).parent in _folders_in_use.get()]
    definition, values = min(own or matches, key=lambda match: len(match[1]))
    try:
        return bool(_registered[definition](ScreenView(screen), **values))
    except Exception as error:
        raise UsageError(f"{definition.file}:{definition.line}: {type(error).__name__}: {error}") from error
