"""Finds the steps and hooks that a project defines for behave, without running its code."""

import ast
import contextlib
import os
import re
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.definitions import steps_folders
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import PythonStep

_DECORATORS = frozenset({"given", "when", "then", "step"})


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
    return any(keyword in ("step", step.role) and pattern.fullmatch(step.text) for keyword, pattern in _patterns(file))


@cache
def _patterns(feature: str) -> list[tuple[str, re.Pattern[str]]]:
    return [
        pattern
        for folder in steps_folders(Path(feature))
        for path in sorted(folder.glob("*.py"))
        for pattern in _patterns_in(path)
    ]


def _patterns_in(path: Path) -> Iterator[tuple[str, re.Pattern[str]]]:
    with contextlib.suppress(SyntaxError, ValueError, OSError, re.error):  # behave reports those
        source = path.read_bytes()
        is_regex = re.search(rb"""use_step_matcher\(["']re""", source)
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            keyword = getattr(call.func, "id", getattr(call.func, "attr", "")).lower()
            text = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
            if keyword in _DECORATORS and isinstance(text, str):
                yield (
                    keyword,
                    re.compile(text if is_regex else ".+".join(map(re.escape, re.split(r"\{[^{}]*\}", text)))),
                )
