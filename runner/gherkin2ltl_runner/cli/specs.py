"""Implements the commands that need no app: `compile`, `check` and `phrases`."""

import gc
import json
import textwrap
from enum import StrEnum, auto
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl.errors import Problem, UsageError
from gherkin2ltl.language.compiler import Compilation, Scenario
from gherkin2ltl.language.printing.by_step import PASSES_WHEN, parts_by_step
from gherkin2ltl.language.printing.catalog import all_examples
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl.language.printing.json import problem_json, to_json
from gherkin2ltl.logic.formula import has_time_bounds
from gherkin2ltl.logic.printing import to_dot, to_latex, to_spot
from gherkin2ltl_runner.cli.apps import Paths
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.options import MODEL, with_settings
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.selection import compile_paths, project_glossary, require_some
from gherkin2ltl_runner.settings import Settings


class Notation(StrEnum):
    TEXT = auto()
    ENGLISH = auto()
    JSON = auto()
    SPOT = auto()
    LATEX = auto()
    DOT = auto()


class Listing(StrEnum):
    TEXT = auto()
    JSON = auto()


@with_settings("template", "tags", "timeout")
def compile_(
    settings: Settings, paths: Paths = None, notation: Annotated[Notation, typer.Option("--format")] = Notation.TEXT
) -> None:
    """Print each scenario's formula, and which step gave which part."""
    gc.disable()  # it makes no cycles, and a large suite is millions of objects to scan
    compilation, printer = compile_paths(paths, settings), Printer()
    if notation == Notation.JSON:
        print(json.dumps(to_json(compilation), indent=2 if len(compilation.scenarios) < 500 else None))
    else:
        for scenario in (each for each in compilation.scenarios if each.compiled):
            _print_scenario(scenario, notation, printer, compilation)
        Printer(stderr=True).problems(compilation.problems)
    require_some(compilation, settings)
    raise typer.Exit(Exit.BAD_SPEC if compilation.problems else Exit.PASSED)


def _print_scenario(scenario: Scenario, notation: Notation, printer: Printer, compilation: Compilation) -> None:
    written = scenario.written
    if notation == Notation.ENGLISH:
        printer.line((f"Scenario: {written.name}", "bold"), (f"  {written.file}:{written.line}", "dim"))
        for reading in read_back(scenario):
            said = "".join(f"\n{' ' * 11}{sentence}" for sentence in reading.sentences)
            printer.line(
                (f"{reading.step.line:>5}  ", "dim"),
                (reading.step.keyword, "bold"),
                f" {reading.step.text}",
                (said, "cyan"),
            )
        printer.line(f"  {PASSES_WHEN[scenario.mode]}\n")
    elif notation == Notation.DOT:
        printer.line(to_dot(scenario.formula, written.name))
    elif notation == Notation.LATEX:
        printer.line(
            f"% {written.file}:{written.line} {' '.join(written.name.split())}\n\\[ {to_latex(scenario.formula)} \\]"
        )
    elif notation == Notation.SPOT:
        try:
            if has_time_bounds(scenario.skeleton):  # only the timeout may turn into an atom
                raise UsageError("Spot has no time bounds")
            printer.line(to_spot(scenario.judged_formula))
        except UsageError as error:
            compilation.malformed.append(Problem(written.file, written.line, str(error), code="not-for-spot"))
    else:
        lines: list[str | tuple[str, str]] = [
            (f"Scenario: {written.name}", "bold"),
            (f"  {written.file}:{written.line}\n", "dim"),
        ]
        for step, formula in parts_by_step(scenario):
            lines += [(f"{step.line:>5}  ", "dim"), (step.keyword, "bold"), f" {step.text}\n"]
            lines += [(textwrap.indent(formula, " " * 11) + "\n", "cyan")]
        lines += [f"    where {atom} is {meaning}\n" for atom, meaning in scenario.meanings.items()]
        printer.line(*lines, f"  {PASSES_WHEN[scenario.mode]}\n")


@with_settings("template", "tags", "cache", *MODEL)
def check(
    settings: Settings, paths: Paths = None, listing: Annotated[Listing, typer.Option("--format")] = Listing.TEXT
) -> None:
    """Find problems in the feature files, with no app."""
    from gherkin2ltl_runner.checking import all_problems

    compilation = compile_paths(paths, settings)
    require_some(compilation, settings)
    problems = all_problems(
        compilation, settings, is_whole_project=not settings.tags and not _has_other_features(compilation)
    )
    errors = sum(problem.severity == "error" for problem in problems)
    if listing == Listing.JSON:
        print(json.dumps({"problems": list(map(problem_json, problems))}, indent=2))
    else:
        Printer().problems(problems)
        counts = ((len(compilation.scenarios), "scenario"), (errors, "error"), (len(problems) - errors, "warning"))
        print(", ".join(f"{count} {noun}{'' if count == 1 else 's'}" for count, noun in counts))
    raise typer.Exit(Exit.BAD_SPEC if errors else Exit.PASSED)


def _has_other_features(compilation: Compilation) -> bool:
    """Return whether the folders hold features that were not checked, which may use a definition."""
    files = {Path(document.file).resolve() for document in compilation.documents}
    return any(other not in files for folder in {file.parent for file in files} for other in folder.glob("*.feature"))


@with_settings()
def phrases(
    settings: Settings, markdown: Annotated[bool, typer.Option("--markdown", help="As a page of the manual.")] = False
) -> None:
    """List the sentences that one can write, with the team's own."""
    printer = Printer()
    for section, group in groupby(all_examples(), key=lambda example: example.section):
        printer.line((f"## {section}\n\n```" if markdown else section, "bold"))
        for example in group:
            text, margin = example.text.ljust(50 if example.note else 0), "" if markdown else "  "
            printer.line(
                margin + text,
                (example.note and f" # {example.note}", "dim"),
                *(f"\n{margin}  {line}" for line in example.argument),
            )
        printer.line("```\n" if markdown else "")
    glossary = project_glossary(settings)
    if glossary.definitions and not markdown:
        printer.line(("This project's own", "bold"))
        for definition in glossary.definitions:
            printer.line(f"  {definition.phrase:<50}", (f" # {definition.file}:{definition.line}", "dim"))
