"""Compiles the scenarios that paths, tags and shards select."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from cucumber_tag_expressions import TagExpressionError, parse

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Compilation, Compiler, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary, steps_folders
from gherkin2ltl.language.frontend.discovery import relative_to_cwd
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in
from gherkin2ltl_runner.python_steps import declared_observations, is_python_step
from gherkin2ltl_runner.settings import Settings

Item = TypeVar("Item")


def compiler_for(settings: Settings, runs_python: bool = True) -> Compiler:
    """Make the compiler. One that runs no Python knows the project's observations, but they cannot be evaluated."""
    observations = definitions_in if runs_python else declared_observations
    return Compiler(settings.template == "paper", observations, is_python_step, settings.timeout)


def compile_paths(paths: Sequence[Path] | None, settings: Settings) -> Compilation:
    """Compile the paths, and keep the scenarios that they and `tags` select."""
    places = [_split(path) for path in paths or [relative_to_cwd(settings.root / "features")]]
    compilation = compiler_for(settings).compile(path for path, _ in places)
    scenarios = compilation.scenarios
    for path, line in places:
        if line and not compilation.malformed and not any(_is_at(each, path, line) for each in scenarios):
            raise UsageError(f"{path}:{line}: there is no scenario at this line")
    if any(line for _, line in places):
        scenarios = [each for each in scenarios if any(_is_at(each, path, line) for path, line in places)]
    if settings.tags:
        try:
            expression = parse(settings.tags)
        except (TagExpressionError, IndexError, AssertionError) as error:
            raise UsageError(
                f"--tags {settings.tags!r} is not a tag expression: {str(error).splitlines()[0]}"
            ) from None
        scenarios = [
            s for s in scenarios if expression.evaluate([*s.written.tags, *(tag[1:] for tag in s.written.tags)])
        ]
    compilation.scenarios = scenarios
    return compilation


def project_glossary(settings: Settings) -> Glossary:
    return Compiler(predicates=definitions_in).glossary(steps_folders(settings.root / "features" / "any.feature"))


def require_some(compilation: Compilation, settings: Settings) -> None:
    if not compilation.scenarios and not compilation.malformed:
        raise UsageError("no scenario was selected" + (f" by --tags {settings.tags!r}" if settings.tags else ""))


def shard_of(scenarios: list[Item], shard: str | None) -> list[Item]:
    number, total = map(int, (shard or "1/1").split("/"))
    if number > total:
        raise UsageError(f"--shard {shard}: shards count from 1 to {total}")
    return scenarios[number - 1 :: total]


def _split(path: Path) -> tuple[Path, int | None]:
    match = None if path.exists() else re.fullmatch(r"(.+):(\d+)", str(path))
    return (Path(match[1]), int(match[2])) if match else (path, None)


def _is_at(scenario: Scenario, path: Path, line: int | None) -> bool:
    written = scenario.written
    lines = [written.line, *(step.line for step in written.steps if not step.background)]
    return Path(written.file).is_relative_to(path) and line in (None, *lines)
