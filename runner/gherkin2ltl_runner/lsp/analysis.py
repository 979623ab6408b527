"""Answers questions about an open file from the compiler and the map. None of it runs the project's Python."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.errors import Problem, Span
from gherkin2ltl.language.frontend.gherkin import parse_document
from gherkin2ltl.language.printing.by_step import parts_by_step
from gherkin2ltl.language.printing.catalog import all_examples
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl_runner.authoring.drafts import Drafts
from gherkin2ltl_runner.authoring.keywords import keywords_of
from gherkin2ltl_runner.authoring.offers import names_on
from gherkin2ltl_runner.authoring.project import Project
from gherkin2ltl_runner.checking import known_screens
from gherkin2ltl_runner.lsp.incremental import IncrementalCheck
from gherkin2ltl_runner.python_steps import forget_python_steps, place_of_python_step
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.selection import compiler_for
from gherkin2ltl_runner.settings import Settings


class Completion(NamedTuple):
    span: Span  # of the line, which the text replaces
    text: str
    note: str = ""
    is_phrase: bool = False
    argument: tuple[str, ...] = ()  # the lines of a table or a doc string


class Analysis:
    """Holds what is on disk as it was when this was made: the map, and the definitions that checks were made with."""

    def __init__(self, path: Path, settings: Settings) -> None:
        forget_python_steps()
        project = Project(Path(path.anchor))  # the editor decides which files are open
        self._name, self.file = str(path), str(project.path(str(path)))
        self._drafts = Drafts(project, Runner(settings), compiler_for(settings, runs_python=False))
        self._screens = known_screens(settings)
        self._check = IncrementalCheck(
            self.file, lambda text: self._drafts.check(self._name, text, 0, self._screens).problems
        )

    def problems(self, text: str) -> list[Problem]:
        return self._check.problems(text)

    def completions(self, text: str, line: int, column: int) -> Iterator[Completion]:
        """Offer names inside quotes, and phrases after a step's keyword."""
        whole, keywords = text.split("\n")[line - 1], keywords_of(text)
        openers = sorted({word for kind in ("given", "when", "then", "and", "but") for word in keywords[kind]})
        step = re.match(rf"\s*({'|'.join(map(re.escape, reversed(openers)))})", whole[:column])
        if step is None:
            return
        quotes = [each.end() for each in re.finditer(r'(?<!\\)"', whole[:column])]
        if len(quotes) % 2:
            closing = whole.find('"', column)
            span = Span(quotes[-1], column if closing < 0 else closing)
            yield from (Completion(span, name) for name in names_on(self._screens))
            return
        span = Span(step.end(), column)
        for definition in self._drafts.glossary(self._name).definitions:
            yield Completion(span, definition.phrase, f"{definition.file}:{definition.line}", is_phrase=True)
        for example in all_examples():
            yield Completion(span, example.text, example.note or example.section, True, example.argument)

    def meaning(self, text: str, line: int) -> tuple[list[str], str] | None:
        """Return the step's reading in English, and its part of the formula."""
        scenario = self._drafts.check(self._name, text, line).scenario
        if scenario is None or not scenario.compiled:
            return None
        for reading, part in zip(read_back(scenario), parts_by_step(scenario), strict=True):
            if reading.step.line == line:
                return list(reading.sentences), part.formula
        return None

    def definitions(self, text: str, line: int) -> list[tuple[str, int]]:
        """List the files and lines where the project defines the step."""
        steps = (step for each in parse_document(text, self.file).scenarios for step in each.steps)
        step = next((each for each in steps if each.line == line), None)
        if step is None:
            return []
        if place := place_of_python_step(self.file, step):
            return [place]
        return [(each.file, each.line) for each, _ in self._drafts.glossary(self._name).matches(step.phrase)]
