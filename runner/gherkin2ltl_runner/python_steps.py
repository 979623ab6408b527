"""Finds the steps and hooks that a project defines for behave, without running its code."""

import ast
import contextlib
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.definitions import Definition, steps_folders
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import PythonStep

_DECORATORS = frozenset({"given", "when", "then", "step", "observation"})


class PythonCode(NamedTuple):
    """Says where the steps and hooks for a feature file are."""

    folders: tuple[Path, ...]
    environment: Path | None

    @property
    def base(self) -> Path:
        return (self.environment or self.folders[0]).parent

    def is_needed_by(self, scenario: Scenario) -> bool:
        """Return whether the scenario has hooks or Python steps. An undefined step may be one that a file imports."""
        may_be_imported = scenario.undefined and any(any(folder.glob("*.py")) for folder in self.folders)
        return bool(self.environment or python_lines_of(scenario) or may_be_imported)

    def place_of(self, error: Exception) -> str:
        """Name the innermost line of the project's own in the error's traceback."""
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [
            f"{file}:{line}"
            for file, line in places
            if (path := Path(os.path.abspath(file))) == self.environment or path.parent in self.folders  # noqa: PTH100
        ]
        return own[-1] if own else str(self.base)


def python_code_for(feature: Path) -> PythonCode:
    """Find its steps folders, and the nearest environment.py up to the outermost of them, as behave does."""
    folders = tuple(folder.absolute() for folder in steps_folders(feature))
    above = [each for each in feature.absolute().parents if folders and each.is_relative_to(folders[-1].parent)]
    return PythonCode(folders, next(filter(Path.is_file, (each / "environment.py" for each in above)), None))


def python_lines_of(scenario: Scenario) -> set[int]:
    return {parsed.step.line for parsed in scenario.parsed_steps if parsed.parts == (PythonStep(),)}


def is_python_step(file: str, step: Step) -> bool:
    return place_of_python_step(file, step) is not None


def place_of_python_step(file: str, step: Step) -> tuple[str, int] | None:
    """Return the file and line of the decorator that takes a step of this feature file."""
    fitting = (each for each in _steps(file) if each.name in ("step", step.role) and each.pattern.fullmatch(step.text))
    return next(((each.file, each.line) for each in fitting), None)


def declared_observations(folders: Iterable[Path]) -> list[Definition]:
    """List the observations whose phrase is written out in their decorator."""
    return [Definition(each.text, each.file, each.line) for each in _decorators(folders) if each.name == "observation"]


def forget_python_steps() -> None:
    """Read the files anew when they are next needed."""
    _steps.cache_clear()


class _Decorator(NamedTuple):
    name: str
    text: str
    pattern: re.Pattern[str]
    file: str
    line: int


@cache
def _steps(feature: str) -> list[_Decorator]:
    return list(_decorators(steps_folders(Path(feature))))


def _decorators(folders: Iterable[Path]) -> Iterator[_Decorator]:
    for path in (path for folder in folders for path in sorted(folder.glob("*.py"))):
        with contextlib.suppress(SyntaxError, ValueError, OSError, re.error):  # behave reports those
            yield from _decorators_in(path)


def _decorators_in(path: Path) -> Iterator[_Decorator]:
    source = path.read_bytes()
    is_regex = re.search(rb"""use_step_matcher\(["']re""", source)
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", getattr(call.func, "attr", "")).lower()
        text = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
        if name in _DECORATORS and isinstance(text, str):
            plain = ".+".join(map(re.escape, re.split(r"\{[^{}]*\}", text)))
            pattern = re.compile(text if is_regex and name != "observation" else plain)
            yield _Decorator(name, text, pattern, str(path), call.lineno)
