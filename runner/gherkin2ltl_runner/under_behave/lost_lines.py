"""Stops behave before it runs a suite from which it has dropped a step, a scenario or a file.

A dropped scenario calls no step of ours, so this cannot wait for the first one.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from behave.exception import ConfigError

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.discovery import find_files
from gherkin2ltl.language.frontend.gherkin import read_document
from gherkin2ltl_runner.python_steps import is_python_step


def require_whole_suite(runner: Any, glossary: Glossary) -> None:
    if problems := [*_unread_files(runner), *_unread_lines(runner, glossary)]:
        lines = (line for problem in problems for line in (str(problem), *_indented(problem.advice)))
        raise ConfigError("\n".join(["nothing was run, since part of the suite would be left out", *lines]))


def _indented(text: str) -> list[str]:
    return [f"    {line}" for line in text.splitlines()]


def _unread_files(runner: Any) -> Iterator[Problem]:
    for folder in filter(Path.is_dir, map(Path, runner.config.paths)):
        files, near_misses = find_files(folder, ".feature")
        message = "behave does not find this file: write its .feature in lower case"
        unseen = [Problem(str(file), 1, message, code="misnamed-file") for file in files if file.suffix != ".feature"]
        yield from (problem for problem in (*near_misses, *unseen) if not runner.config.exclude(problem.file))


def _unread_lines(runner: Any, glossary: Glossary) -> Iterator[Problem]:
    """Leave out what behave's more lenient parser does read: a project's own steps may rely on that."""
    compiler = Compiler(is_python_step=is_python_step)
    for feature in runner.features:
        blocks = [*feature.walk_scenarios(with_outlines=True)]
        read = {each.line for block in blocks for each in (block, *block.all_steps)}
        lost = compiler.lost_lines(read_document(Path(feature.filename)), glossary)
        yield from (problem for problem in lost if problem.line not in read)
