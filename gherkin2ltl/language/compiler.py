"""Compiles feature files to scenarios with their stages and formulas, and collects all their problems."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import get_args

from gherkin2ltl.errors import Fix, Problem, Span
from gherkin2ltl.language.frontend.definitions import Definition, Glossary, read_glossary, steps_folders
from gherkin2ltl.language.frontend.discovery import find_files
from gherkin2ltl.language.frontend.gherkin import Document, Role, ScenarioSource, Step, StepError, read_document
from gherkin2ltl.language.frontend.lost_lines import lost_lines
from gherkin2ltl.language.ir.steps import FormulaStep
from gherkin2ltl.language.lowering.actors import with_turns
from gherkin2ltl.language.lowering.scenario import DEFAULT_TIMEOUT, Mode, Scenario
from gherkin2ltl.language.lowering.stages import Act, Goal, Stage, StatedFormula, to_stages
from gherkin2ltl.language.semantics.resolver import ParsedStep, StepReader, Undefined
from gherkin2ltl.language.semantics.suggestions import Advice, Mended, advice_for
from gherkin2ltl.language.syntax.lexer import Token
from gherkin2ltl.logic.formula import Formula

__all__ = ["DEFAULT_TIMEOUT", "Compilation", "Compiler", "Mode", "Scenario"]

MAX_STEP_LENGTH = 5_000
MAX_ADVISED = 200  # undefined steps; for more, the nearest phrases cost more time than they save


@dataclass
class Compilation:
    scenarios: list[Scenario] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    glossaries: dict[tuple[Path, ...], Glossary] = field(default_factory=dict)
    malformed: list[Problem] = field(default_factory=list)  # these stop a run; an undefined step stops one scenario

    @property
    def problems(self) -> list[Problem]:
        found = [*self.malformed, *(problem for scenario in self.scenarios for problem in scenario.undefined)]
        return sorted(dict.fromkeys(found), key=lambda problem: (problem.file, problem.line))


class Compiler:
    def __init__(
        self,
        paper: bool = False,
        predicates: Callable[[tuple[Path, ...]], Iterable[Definition]] = lambda _folders: (),
        is_python_step: Callable[[str, Step], bool] = lambda _file, _step: False,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._timeout = timeout
        self._paper, self._predicates, self._is_python_step = paper, predicates, is_python_step
        self._advice: dict[tuple[object, ...], Advice] = {}

    def compile(self, paths: Iterable[Path]) -> Compilation:
        result = Compilation()
        found = [find_files(path, ".feature") for path in paths]
        result.malformed += [problem for each in found for problem in each.near_misses]
        for path in dict.fromkeys(file for each in found for file in each.files):
            folders = steps_folders(path)
            if folders not in result.glossaries:
                result.glossaries[folders] = self.glossary(folders)
                result.malformed += result.glossaries[folders].problems
            self.add(read_document(path), result.glossaries[folders], result)
        return result

    def compile_document(self, document: Document, glossary: Glossary) -> Compilation:
        """Compile one document, which need not be on disk. The glossary's own problems are left to the caller."""
        result = Compilation()
        self.add(document, glossary, result)
        return result

    def glossary(self, folders: tuple[Path, ...]) -> Glossary:
        glossary = read_glossary(folders, self._predicates(folders))
        for document in glossary.documents:
            glossary.problems += self.lost_lines(document, glossary)
        return glossary

    def lost_lines(self, document: Document, glossary: Glossary) -> list[Problem]:
        """Report the steps and headings that Gherkin took for description."""
        reader = StepReader(replace(glossary, used=set()), partial(self._is_python_step, document.file))
        language = document.language or "en"

        def is_step(text: str) -> bool:
            for role in get_args(Role):
                with contextlib.suppress(StepError):
                    return bool(reader.read(Step(0, "", text, role, text, language=language)).parts)
            return False

        return [
            problem for each in document.descriptions for problem in lost_lines(each, document.file, language, is_step)
        ]

    def add(self, document: Document, glossary: Glossary, result: Compilation) -> None:
        result.documents.append(document)
        lost = self.lost_lines(document, glossary)
        result.malformed += [*document.problems, *lost]
        sources = [replace(each, malformed=True) for each in document.scenarios] if lost else document.scenarios
        reader = StepReader(glossary, partial(self._is_python_step, document.file))
        result.scenarios += [self._scenario(each, reader, glossary, result.malformed) for each in sources]

    def _scenario(
        self, written: ScenarioSource, reader: StepReader, glossary: Glossary, errors: list[Problem]
    ) -> Scenario:
        known_errors, undefined, parsed_steps = len(errors), [], []
        meanings: dict[Formula, Formula] = {}
        for step in written.steps:
            try:
                if len(step.text) > MAX_STEP_LENGTH:
                    raise StepError(f"a step can have at most {MAX_STEP_LENGTH} characters", code="step-too-long")
                parsed = reader.read(step)
                for part in parsed.parts:
                    if isinstance(part, FormulaStep):
                        meanings |= reader.meanings_in(part.formula)
            except Undefined as error:
                parsed = ParsedStep(step)
                undefined.append(_undefined(written, step, error, self._advise(error, glossary)))
            except StepError as error:
                parsed = ParsedStep(step)
                span = error.span if error.line else written.span_of(step, step.text, 0)
                errors.append(Problem(written.file, error.line or step.line, str(error), span=span, code=error.code))
            parsed_steps.append(parsed)
        mode, stages = Mode.PLAINEST, tuple[Stage, ...]()
        try:
            stages = to_stages(with_turns(parsed_steps))
            mode = self._mode(written, stages)
        except StepError as error:
            errors.append(Problem(written.file, error.line or written.line, str(error), code=error.code))
        compiled = not (written.malformed or undefined or len(errors) > known_errors)
        return Scenario(written, tuple(parsed_steps), mode, stages, compiled, meanings, tuple(undefined), self._timeout)

    def _mode(self, written: ScenarioSource, stages: tuple[Stage, ...]) -> Mode:
        tags = {tag.lower() for tag in written.tags}
        if "@always" in tags and ("@possible" in tags or any(isinstance(stage, StatedFormula) for stage in stages)):
            raise StepError(
                "@always asks for every way, so it cannot go with @possible or a stated formula", code="always-conflict"
            )
        own = [stage for stage in stages if not stage.step.background]
        if "@always" in tags and not any(isinstance(stage, Act) for stage in own):
            seeks = [
                each.step
                for n, each in enumerate(own)
                if isinstance(each, Goal)
                and (each.step.role != "given" or not all(isinstance(earlier, Goal) for earlier in own[:n]))
            ]
            if seeks:
                raise StepError(
                    "@always with no action looks at each screen, so only its Given can search",
                    seeks[0].line,
                    code="always-conflict",
                )
        if self._paper:
            return Mode.PAPER
        return Mode.ALWAYS if "@always" in tags else Mode.POSSIBLE if "@possible" in tags else Mode.PLAINEST

    def _advise(self, error: Undefined, glossary: Glossary) -> Advice:
        step = error.step
        key = step.phrase, step.role, step.language, bool(step.table), step.doc_string is None, id(glossary)
        if key not in self._advice and len(self._advice) < MAX_ADVISED:
            self._advice[key] = advice_for(step, error.refusal, glossary)
        return self._advice.get(key, Advice(error.refusal.token, error.refusal.hint))


def _undefined(written: ScenarioSource, step: Step, error: Undefined, advice: Advice) -> Problem:
    """Report a step that is not understood, at the word in the way if that is in its own line."""

    def span_of(words: Token | Mended | None) -> Span | None:
        if words is None or error.step.phrase != step.phrase:
            return None
        return written.span_of(step, step.phrase[words.start : words.end], words.start)

    span, mended = span_of(advice.token) or written.span_of(step, step.text, 0), span_of(advice.fix)
    fix = Fix(mended, advice.fix.words) if mended and advice.fix else None
    return Problem(written.file, step.line, str(error), code=error.code, span=span, advice=advice.text, fix=fix)
