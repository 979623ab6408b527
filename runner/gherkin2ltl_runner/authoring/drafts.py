"""Compiles a file while it is being typed."""

import threading
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from gherkin2ltl.errors import Problem, SpecError, UsageError
from gherkin2ltl.language.compiler import Compilation, Compiler, Scenario
from gherkin2ltl.language.frontend.definitions import Glossary, steps_folders
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step, parse_document, read_document
from gherkin2ltl.language.ir.steps import ActionPart
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.authoring.keywords import openings_of
from gherkin2ltl_runner.authoring.project import Project
from gherkin2ltl_runner.checking import problems_in
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.discovery import add_secrets_in
from gherkin2ltl_runner.selection import compiler_for


class Checked(NamedTuple):
    scenario: Scenario | None  # at the cursor
    problems: list[Problem]


class Drafts:
    def __init__(self, project: Project, runner: Runner, compiler: Compiler | None = None) -> None:
        self._project, self._runner = project, runner
        self._compiler = compiler or compiler_for(runner.settings)
        self._lock = threading.RLock()  # z3's default context serves one thread at a time
        self._sound: dict[Hashable, set[Hashable]] = {}

    def glossary(self, name: str) -> Glossary:
        with self._lock:
            return self._compiler.glossary(steps_folders(self._project.path(name)))

    def check(self, name: str, text: str, line: int, screens: Sequence[Screen] = ()) -> Checked:
        """Find the problems, and the scenario at a line. One that was sound and reads the same is not compiled again."""
        document = parse_document(text, str(self._project.path(name)))
        if name.endswith(".steps"):  # a definition is an outline with no examples
            return Checked(None, [each for each in document.problems if each.code != "no-examples"])
        with self._lock:
            glossary, current = self.glossary(name), _written_at(document, text, line)
            context = (tuple(glossary.definitions), bool(screens))  # more screens only make more names known
            sound = self._sound.get(context, set())
            due = [each for each in document.scenarios if each is current or wording_of(each) not in sound]
            compilation = self._compile(replace(document, scenarios=due), glossary)
            problems = problems_in(compilation, screens)
            lines = {problem.line for problem in problems}
            faulty = {wording_of(each) for each in due if lines & {each.line, *(step.line for step in each.steps)}}
            faulty |= {wording_of(each.written) for each in compilation.scenarios if not each.compiled}
            self._sound = {context: set(map(wording_of, document.scenarios)) - faulty}
        return Checked(next((each for each in compilation.scenarios if each.written is current), None), problems)

    def to_run(self, name: str, text: str, line: int) -> Scenario:
        scenario, problems = self.check(name, text, line)
        errors = [problem for problem in problems if problem.severity == "error"]
        if scenario is None and not errors:
            raise UsageError("there is no scenario to run in this file")
        if scenario is None or not (scenario.compiled or scenario.undefined):
            nearest = min(errors, key=lambda problem: abs(problem.line - line))
            raise UsageError(f"line {nearest.line}: {nearest.message}")
        return self._runnable(name, scenario)

    def up_to(self, name: str, text: str, line: int) -> Scenario:
        """Compile the steps of the scenario down to a line, or just the launch if there are none."""
        scenario = self.check(name, text, line).scenario
        if scenario is None:
            return self.of_steps(name, ())
        steps = [step for step in scenario.written.steps if step.line <= line]
        return self.of_steps(name, steps, tuple(tag for tag in scenario.written.tags if tag.startswith("@app=")))

    def of_steps(self, name: str, steps: Sequence[Step], tags: tuple[str, ...] = ()) -> Scenario:
        file = str(self._project.path(name))
        written = ScenarioSource(file, 1, "", "", tags, tuple(steps) or (step_of("I launch the app"),))
        with self._lock:
            compilation = self._compile(Document(file, [written]), self.glossary(name))
        for problem in compilation.problems:
            raise UsageError(problem.message)
        return self._runnable(name, compilation.scenarios[0])

    def _compile(self, document: Document, glossary: Glossary) -> Compilation:
        compilation = Compilation(malformed=list(glossary.problems))
        self._compiler.add(document, glossary, compilation)
        return compilation

    def _runnable(self, name: str, scenario: Scenario) -> Scenario:
        try:
            self._runner.preflight(Compilation([scenario], [Document(scenario.written.file, [scenario.written])]))
        except SpecError as error:
            raise UsageError(f"line {error.problems[0].line}: {error.problems[0].message}") from None
        for _, action in scenario.actions:
            file = self._project.path(name).parent / (action.value or "")
            if action.verb == Verb.ATTACH and not self._project.contains(file):
                raise UsageError(f"the studio attaches only files inside the project, and {action.value} is not")
        return scenario

    def mask_secrets(self) -> None:
        """Register the secrets of every file, since the live app may show what another scenario types."""
        for name in self._project.names():
            add_secrets_in([read_document(self._project.path(name))], [], self._runner.secrets)


def _written_at(document: Document, text: str, line: int) -> ScenarioSource | None:
    """Find the scenario that a line is in, after or tags. In an outline, that is the row at the line, or else the first."""
    openings, lines = openings_of(text, "scenario", "scenario_outline"), text.split("\n")
    if 0 < line <= len(lines) and lines[line - 1].lstrip().startswith("@"):
        line += len([*takewhile(lambda words: words.strip()[:1] in ("@", "#", ""), lines[line - 1 :])])
    above = enumerate(lines[:line], 1)
    heading = max((number for number, words in above if words.lstrip().startswith(openings)), default=0)
    rows = [each for each in document.scenarios if each.line == line]
    return next(iter(rows or [each for each in document.scenarios if each.line >= heading]), None)


def wording_of(written: ScenarioSource) -> Hashable:
    """Return a key that is equal for scenarios that compile alike, wherever they stand."""
    steps = ((s.role, s.phrase, s.background, s.table, s.doc_string, s.language) for s in written.steps)
    return written.tags, written.malformed, *steps


def step_of(sentence: str) -> Step:
    return Step(1, "When", sentence, "when", sentence)


def leading_navigation(scenario: Scenario, navigation: Collection[str]) -> list[int]:
    """List the lines of the opening steps that only led to another screen, on the way to the next action."""
    own = [parsed for parsed in scenario.parsed_steps if not parsed.step.background]
    actions = list(takewhile(lambda parsed: parsed.parts and isinstance(parsed.parts[0], ActionPart), own))
    return [parsed.step.line for parsed in takewhile(lambda parsed: parsed.step.text in navigation, actions[:-1])]
