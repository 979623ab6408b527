"""Turns what the compiler, a verdict or a proof advises into edits that one click applies."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.errors import Problem, UsageError
from gherkin2ltl.language.frontend.gherkin import ScenarioSource, Step
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.authoring.keywords import keywords_of
from gherkin2ltl_runner.execution.verdict.proof import Fate, Proof
from gherkin2ltl_runner.execution.verdict.result import Result
from gherkin2ltl_runner.files import write_atomically

_TABLE = re.compile(r"(?m)^\[tool\.gherkin2ltl\].*\n")


class OfferedEdit(NamedTuple):
    """Puts `becomes` in place of one line of the file. With no line, it is of the settings or the witness."""

    label: str
    shown: str  # what is new
    line: int = 0
    was: str = ""
    becomes: str = ""


def mend_for(problem: Problem, line: str) -> OfferedEdit | None:
    if not problem.fix:
        return None
    (start, end), words = problem.fix
    mended = line[:start] + words + line[end:]
    return OfferedEdit(f"Write: {mended.strip()}", mended.strip(), problem.line, line, mended)


def edits_for_verdict(result: Result, text: str) -> Iterator[OfferedEdit]:
    edit, written = result.edit, result.scenario.written
    if edit is None:
        return
    if edit.kind == "ignore":
        yield OfferedEdit(
            f"Ignore {quote(edit.text)} in every scenario", f"pyproject.toml: ignore = [{quote(edit.text)}]"
        )
    elif edit.kind == "update-witness":
        yield OfferedEdit("That is meant: update the witness", "--update-witnesses")
    elif step := _own_step(written, edit.line, text):
        was, keywords = text.split("\n")[edit.line - 1], keywords_of(text)
        indent = _indent(was)
        if edit.kind == "replace":
            becomes = was[: step.column - 1] + edit.text
            yield OfferedEdit(f"Write: {edit.text}", becomes.strip(), edit.line, was, becomes)
        else:  # the step that follows may have said "And"
            new = keywords["given" if step.role == "given" else "when"][-1] + edit.text
            becomes = f"{indent}{new}\n{indent}{keywords[step.role][-1]}{step.text}"
            yield OfferedEdit(f"Add before it: {edit.text}", new, edit.line, was, becomes)


def edits_for_proof(proof: Proof, text: str) -> Iterator[OfferedEdit]:
    """Offer each set of steps that catches a fault, after the scenario's last step and its table or doc string."""
    written, survivors, lines = proof.scenario.written, proof.with_fate(Fate.SURVIVED), text.split("\n")
    last = written.steps[-1]
    if written.row or last.background:  # the steps were tried on one row only, or would go into every scenario
        return
    end = _last_line(last, lines)
    for offer in filter(None, dict.fromkeys(mutant.offer for mutant in survivors)):
        becomes = "\n".join([lines[end - 1], *(_indent(lines[last.line - 1]) + step for step in offer.steps)])
        label = "Add this step" if len(offer.steps) == 1 else "Add these steps"
        yield OfferedEdit(label, "\n".join(offer.steps), end, lines[end - 1], becomes)


def _own_step(written: ScenarioSource, line: int, text: str) -> Step | None:
    """Find the step at a line, unless an outline's values have been filled into it."""
    steps = (step for step in written.steps if step.line == line)
    return next((step for step in steps if text.split("\n")[line - 1].rstrip().endswith(step.text)), None)


def _last_line(step: Step, lines: list[str]) -> int:
    if step.doc_string is None and not step.table:
        return step.line
    below = [(number, line.strip()) for number, line in enumerate(lines, 1) if number > step.line]
    if step.table:
        return [number for number, line in below if line.startswith("|")][len(step.table) - 1]
    fence = next(line[:3] for _, line in below if line.startswith(('"""', "```")))
    return [number for number, line in below if line.startswith(fence)][1]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def add_to_ignore(root: Path, entry: str) -> None:
    """Add an entry to the `ignore` setting in pyproject.toml, and leave the rest of the file as it is."""
    path, literal = root / "pyproject.toml", json.dumps(entry, ensure_ascii=False)
    refusal = UsageError(f"add {literal} to `ignore` under [tool.gherkin2ltl] in {path} yourself")
    try:
        text = path.read_bytes().decode()
        wanted = tomllib.loads(text)
        table = wanted["tool"]["gherkin2ltl"]
        table["ignore"] = [entry, *table.get("ignore", [])]
        if header := _TABLE.search(text):
            before, after, newline = text[: header.end()], text[header.end() :], "\r\n" if "\r" in header[0] else "\n"
            listed = re.sub(r"(?m)^\s*ignore\s*=\s*\[", lambda found: f"{found[0]}{literal}, ", after, count=1)
            for edited in (before + listed, f"{before}ignore = [{literal}]{newline}{after}"):
                if tomllib.loads(edited) == wanted:
                    return write_atomically(path, edited)
    except (OSError, KeyError, ValueError):
        raise refusal from None
    raise refusal
