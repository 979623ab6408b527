"""Prints masked text to the terminal."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.text import Text

from gherkin2ltl.errors import Problem
from gherkin2ltl_runner.secrets.redaction import Secrets

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def safe(text: str, secrets: Secrets) -> str:
    """Mask secrets, and spell out control characters, which would steer a terminal and break XML."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], secrets.mask(text))


class Printer:
    def __init__(self, secrets: Secrets | None = None, stderr: bool = False) -> None:
        self._secrets = secrets or Secrets()
        self.told: set[str] = set()  # the notes that a run prints only once
        self._console = Console(stderr=stderr, soft_wrap=True, highlight=False)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Print a line. Each part is text, or text and its style."""
        styled = [(part, "") if isinstance(part, str) else part for part in parts]
        if self._console.is_terminal:
            self._console.print(Text.assemble(*((safe(text, self._secrets), style) for text, style in styled)))
        else:
            self._console.file.write(safe("".join(text for text, _ in styled), self._secrets) + "\n")

    def problems(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            severity = (problem.severity, "bold red" if problem.severity == "error" else "bold yellow")
            self.line((f"{problem.file}:{problem.line}: ", "bold"), severity, f": {problem.message}")
            source = "".join(_lines_of(problem.file)[problem.line - 1 : problem.line]).replace("\t", " ").rstrip()
            if source.strip() and len(source) < 300:
                column = problem.span_in(source).start + 1
                self.line(f"    {source}\n", ("    " + "^".rjust(column), "bold green"))
            for line in problem.advice.splitlines():
                self.line(f"    {line}")
            self.annotate(problem.file, problem.line, problem.severity, "gherkin2ltl", problem.message)

    def annotate(self, file: str, line: int, severity: str, title: str, message: str) -> None:
        """Print a note that shows beside the line in a pull request, if this is GitHub Actions."""
        if os.environ.get("GITHUB_ACTIONS") == "true":
            file, title, message = (_for_github(safe(text, self._secrets)) for text in (file, title, message))
            file, title = (text.replace(":", "%3A").replace(",", "%2C") for text in (file, title))
            self._console.file.write(f"::{severity} file={file},line={line},title={title}::{message}\n")


def _for_github(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


@cache
def _lines_of(file: str) -> list[str]:
    try:
        return Path(file).read_text("utf-8-sig", "replace").split("\n") if Path(file).stat().st_size < 10**7 else []
    except OSError:
        return []
