"""Reads feature files into plain scenarios with gherkin-official, and catches the slips that it lets pass."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from gherkin.errors import CompositeParserException, ParserError, ParserException
from gherkin.parser import Parser

from gherkin2ltl.errors import Problem, Span
from gherkin2ltl.immutable import immutable
from gherkin2ltl.language.frontend.dialects import (
    DIALECTS,
    count_step_lines,
    declared_language,
    language_of_feature_line,
)
from gherkin2ltl.language.frontend.lost_lines import Description, Line, keyword_fix
from gherkin2ltl.language.syntax.lexer import escape

MAX_FILE_BYTES = 10_000_000
MAX_STEPS_IN_FILE = 500_000  # with outlines and backgrounds written out

Role = Literal["given", "when", "then"]
_ROLES: Mapping[str, Role] = {"Context": "given", "Action": "when", "Outcome": "then"}
_Ast = Mapping[str, Any]


class StepError(Exception):
    """Reports a step that is understood and wrong. Line 0 is the step's own."""

    def __init__(self, message: str, line: int = 0, span: Span | None = None, code: str = "invalid-step") -> None:
        super().__init__(message)
        self.line, self.span, self.code = line, span, code


@immutable
class Step:
    line: int
    keyword: str
    text: str
    role: Role
    phrase: str  # the text, with the quotes inside example values escaped
    column: int = 0  # of the text
    background: bool = False
    table: tuple[tuple[str, ...], ...] = ()
    doc_string: str | None = None
    doc_string_at: tuple[int, int] = (0, 0)
    language: str = "en"  # of its file; "" if that is not known

    def filled(self, values: Mapping[str, str]) -> "Step":
        """Replace each <placeholder>, once: a value is never searched for more."""
        if not values:
            return self
        names = re.compile("<(" + "|".join(map(re.escape, values)) + ")>")

        def fill(text: str) -> str:
            return names.sub(lambda match: values[match[1]], text)

        def fill_phrase(match: re.Match[str]) -> str:
            in_quotes = len(re.findall(r'(?<!\\)"', self.phrase[: match.start()])) % 2
            return escape(values[match[1]]) if in_quotes else values[match[1]]

        return replace(
            self,
            text=fill(self.text),
            phrase=names.sub(fill_phrase, self.phrase),
            table=tuple(tuple(map(fill, row)) for row in self.table),
            doc_string=None if self.doc_string is None else fill(self.doc_string),
        )

    @property
    def placeholders(self) -> list[str]:
        return PLACEHOLDER.findall("\n".join([self.text, *(cell for row in self.table for cell in row)]))


# It would turn the step into description.
_ODD_SPACE = re.compile(r"(?m)^([^\S\n]*(?:Given|When|Then|And|But|\*))[^\S \n]")
PLACEHOLDER = re.compile(r"<([^<>\s](?:[^<>\n]*[^<>\s])?)>")


@immutable
class ScenarioSource:
    """Holds a scenario, or one row of an outline, with its Background."""

    file: str
    line: int
    name: str
    feature: str
    tags: tuple[str, ...]
    steps: tuple[Step, ...]
    malformed: bool = False
    source: str = field(default="", repr=False, compare=False)  # of the whole file, as Gherkin's parser got it
    rule: str = ""
    row: str = ""  # of an outline: "#1.3" is the third row of its first examples

    def span_of(self, step: Step, words: str, offset: int | None = None) -> Span | None:
        """Find a step's words in its line: at `offset` in the step, unless an outline's values have moved them."""
        if not self.source or not words:
            return None
        line, first = self.source.split("\n", step.line)[step.line - 1], step.column - 1
        if offset is not None and line.startswith(step.phrase[:offset] + words, first):
            return Span(first + offset, first + offset + len(words))
        found = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)").search(line, first)
        return Span(*found.span()) if found else None


@dataclass
class Document:
    file: str
    scenarios: list[ScenarioSource] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    behave_problems: list[Problem] = field(default_factory=list)  # we read it, but behave will not
    language: str | None = None  # None if it has no Feature
    descriptions: list[Description] = field(default_factory=list)  # the compiler looks through them for lost steps


def read_document(path: Path) -> Document:
    file = str(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            return Document(
                file,
                problems=[Problem(file, 1, f"the file is over {MAX_FILE_BYTES // 10**6} MB", code="file-too-large")],
            )
        data = path.read_bytes()
        text = data.decode("utf-8-sig")
    except OSError as error:
        return Document(
            file, problems=[Problem(file, 1, f"cannot read the file: {error.strerror}", code="unreadable-file")]
        )
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return Document(
            file, problems=[Problem(file, line, "the file is not UTF-8: save it as UTF-8", code="not-utf-8")]
        )
    document = parse_document(text, file)
    if path.suffix != ".feature" and path.suffix.lower() == ".feature":
        message = "behave will not find this file: write its .feature in lower case"
        document.behave_problems.append(Problem(file, 1, message, "warning", code="not-for-behave"))
    if data.startswith(b"\xef\xbb\xbf"):
        message = "behave will not read a file that starts with a byte-order mark: save it as plain UTF-8"
        document.behave_problems.append(Problem(file, 1, message, "warning", code="not-for-behave"))
    return document


def parse_document(text: str, file: str) -> Document:
    document, text = Document(file), re.sub(r"\r\n?", "\n", text)
    for odd in islice(_ODD_SPACE.finditer(text), 1):
        message = "behave needs a plain space after a step's keyword"
        document.behave_problems.append(
            Problem(file, text.count("\n", 0, odd.end()) + 1, message, "warning", code="not-for-behave")
        )
    text = _ODD_SPACE.sub(r"\1 ", text)
    if count_step_lines(text, declared_language(text)) > MAX_STEPS_IN_FILE:
        return Document(file, problems=[_too_many_steps(file)])
    try:
        feature = Parser().parse(text).get("feature")
    except ParserError as error:
        errors = error.errors if isinstance(error, CompositeParserException) else [error]
        document.problems += _language_problem(file, text) or [_syntax_problem(file, text, each) for each in errors]
        return document
    if feature and _count_steps(feature) > MAX_STEPS_IN_FILE:
        document.problems.append(_too_many_steps(file))
    elif feature:
        document.language = feature["language"]
        _Reader(document, text, feature).read()
    return document


def _count_steps(parent: _Ast, background: int = 0) -> int:
    """Count a feature's steps with outlines and backgrounds written out, without writing them out."""
    total = 0
    for child in parent["children"]:
        if "rule" in child:
            total += _count_steps(child["rule"], background)
        elif "background" in child:
            background += len(child["background"]["steps"])
        else:
            rows = sum(len(examples["tableBody"]) for examples in child["scenario"]["examples"])
            total += (background + len(child["scenario"]["steps"])) * max(rows, 1)
    return total


def _too_many_steps(file: str) -> Problem:
    return Problem(file, 1, f"the file comes to more than {MAX_STEPS_IN_FILE} steps: split it", code="file-too-large")


def _language_problem(file: str, text: str) -> list[Problem]:
    """Name the one cause of all syntax errors, if the file is not in the language that Gherkin reads it in."""
    found, declared = language_of_feature_line(text), declared_language(text)
    if found is None or declared not in DIALECTS or found.keyword in DIALECTS[declared]["feature"]:
        return []
    written, read = DIALECTS[found.language]["name"], DIALECTS[declared]["name"]
    message = f'this file is in {written}, but is read as {read}: make "# language: {found.language}" its first line'
    return [Problem(file, found.number, message, code="wrong-language")]


def _syntax_problem(file: str, text: str, error: ParserError) -> Problem:
    assert isinstance(error, ParserException)
    message = re.sub(r"^\(\d+:\d+\): ", "", str(error))
    line, fix = error.location["line"], None
    if found := re.match(r"expected: (.*), got '(.*)'", message, re.DOTALL):
        wanted = "a step, a table row or a new scenario" if "#StepLine" in found[1] else "Gherkin"
        wanted = '"Feature:"' if "#FeatureLine" in found[1] else wanted
        message = f"expected {wanted} here, not {found[2][:60]!r}"
        fix = (
            keyword_fix(text.split("\n", line)[line - 1], declared_language(text)) if "#StepLine" in found[1] else None
        )
    elif message.startswith("unexpected end of file"):
        message = "the file ends too soon: is a doc string left open, or a tag left without its scenario?"
    advice = f"Write it as:\n    {fix.text}" if fix else ""
    return Problem(file, line, message, code="gherkin-syntax", advice=advice, fix=fix)


class _Reader:
    def __init__(self, document: Document, source: str, feature: _Ast) -> None:
        self._document, self._source, self._lines, self._feature = document, source, source.split("\n"), feature
        self._outline_keywords = DIALECTS[feature["language"]]["scenarioOutline"]

    def read(self) -> None:
        self._document.scenarios += self._children(self._feature, (), (), malformed=False)

    def _children(
        self, parent: _Ast, tags: tuple[str, ...], background: tuple[Step, ...], malformed: bool
    ) -> Iterator[ScenarioSource]:
        tags += _tags(parent)
        self._note_description(parent, takes_steps=False)
        for child in parent["children"]:
            before = len(self._document.problems)
            if "rule" in child:
                scenarios = self._children(child["rule"], tags, background, malformed)
                yield from (replace(each, rule=child["rule"]["name"]) for each in scenarios)
            elif "background" in child:
                self._note_name(child["background"])
                background += self._steps(child["background"], background, is_background=True)
                malformed |= len(self._document.problems) > before
            else:
                rows = list(self._scenarios(child["scenario"], tags, background))
                faulty = malformed or len(self._document.problems) > before
                yield from (replace(row, malformed=True) for row in rows) if faulty else rows

    def _scenarios(self, node: _Ast, tags: tuple[str, ...], background: tuple[Step, ...]) -> Iterator[ScenarioSource]:
        line, steps = node["location"]["line"], self._steps(node, background, is_background=False)
        if not steps:
            self._problem("no-steps", line, "this scenario has no steps, so it would test nothing")
        whole = background + steps if steps else ()
        file, feature = self._document.file, self._feature["name"]
        scenario = ScenarioSource(file, line, node["name"], feature, tags + _tags(node), whole, source=self._source)
        is_outline = node["keyword"] in self._outline_keywords
        if (is_outline or node["examples"]) and not any(examples["tableBody"] for examples in node["examples"]):
            self._problem("no-examples", line, "this outline has no rows of examples, so it would test nothing")
        if not node["examples"]:
            yield scenario
        elif not is_outline:
            self._behave_problem(line, 'behave takes "Examples" only under "Scenario Outline"')
        for count, examples in enumerate(node["examples"], 1):
            for number, text, _ in self._note_description(examples, takes_steps=False):
                if text.count("|") > 1:
                    message = 'Gherkin reads this row as description: a row starts with "|"'
                    self._problem("row-in-description", number, message)
            if examples["tableBody"]:
                rows = enumerate(self._rows(scenario, examples, steps), 1)
                yield from (replace(row, row=f"#{count}.{index}") for index, row in rows)

    def _rows(self, outline: ScenarioSource, examples: _Ast, steps: tuple[Step, ...]) -> Iterator[ScenarioSource]:
        columns, *rows = self._table([examples["tableHeader"], *examples["tableBody"]])
        for step in steps:
            for name in dict.fromkeys(step.placeholders):
                if name not in columns and not re.fullmatch(r"/?(b|i|p|a|em|div|span|script|br ?/?)", name):
                    known = ", ".join(f"<{column}>" for column in columns)
                    message = f"<{name}> is not a column of the examples, which has {known}"
                    self._problem("unknown-placeholder", step.line, message, outline.span_of(step, f"<{name}>"))
        for row, source in zip(rows, examples["tableBody"], strict=True):
            values = dict(reversed(list(zip(columns, row, strict=True))))
            yield replace(
                outline,
                line=source["location"]["line"],
                name=Step(0, "", outline.name, "given", "").filled(values).text,
                tags=outline.tags + _tags(examples),
                steps=tuple(step if step.background else step.filled(values) for step in outline.steps),
            )

    def _steps(self, node: _Ast, earlier: tuple[Step, ...], is_background: bool) -> tuple[Step, ...]:
        is_continued = not earlier and any(step["keywordType"] == "Conjunction" for step in node["steps"][:1])
        self._note_description(node, takes_steps=True, is_continued=is_continued)
        # With nothing to go by, "*" and "And" read as When, under which observations are judged, not sought.
        role: Role = earlier[-1].role if earlier else "given" if is_background else "when"
        steps: list[Step] = []
        for step in node["steps"]:
            if step["keywordType"] == "Unknown" and not steps and not is_background:
                role = "when"
            role = _ROLES.get(step["keywordType"], role)
            line, column, text = step["location"]["line"], step["location"]["column"], step["text"]
            doc = step.get("docString")
            if doc and doc["delimiter"] == "```":
                self._behave_problem(doc["location"]["line"], 'behave takes doc strings only between """')
            steps.append(
                Step(
                    line,
                    step["keyword"].strip(),
                    text,
                    role,
                    text,
                    column + len(step["keyword"]),
                    is_background,
                    self._table(step["dataTable"]["rows"]) if "dataTable" in step else (),
                    doc["content"] if doc else None,
                    (doc["location"]["line"], doc["location"]["column"]) if doc else (0, 0),
                    self._feature["language"],
                )
            )
        return tuple(steps)

    def _table(self, rows: Iterable[_Ast]) -> tuple[tuple[str, ...], ...]:
        table = []
        for row in rows:
            line = row["location"]["line"]
            text = self._lines[line - 1].rstrip()
            if not text.endswith("|") and not re.search(r"\|\s*#[^|]*$", text):
                message = 'this row does not end with "|", so its last cell would be lost'
                self._problem("open-row", line, message, Span(len(text) - 1, len(text)))
            table.append(tuple(cell["value"] for cell in row["cells"]))
        return tuple(table)

    def _note_description(self, node: _Ast, takes_steps: bool, is_continued: bool = False) -> list[Line]:
        """Keep a heading's description with its line numbers, which Gherkin's tree lacks."""
        number = node["location"]["line"]
        # A word processor's soft line break ends no line for Gherkin, so a step after one becomes part of the name.
        lines = [Line(number, text, is_whole=False) for text in node["name"].splitlines()[1:]]
        for text in filter(str.strip, node["description"].split("\n")):
            following = range(number + 1, len(self._lines) + 1)
            number = next((n for n in following if text.split() == self._lines[n - 1].split()), number)
            lines += [Line(number, part, is_whole=part == text) for part in text.splitlines()]
        if lines := [line for line in lines if line.text.strip()]:
            self._document.descriptions.append(Description(tuple(lines), takes_steps, is_continued))
        return lines

    def _note_name(self, background: _Ast) -> None:
        """Keep a Background's name too, since it needs none, and a step is easily written there."""
        if name := background["name"].strip():
            line = Line(background["location"]["line"], name, is_whole=False)
            self._document.descriptions.append(Description((line,), takes_steps=False))

    def _problem(self, code: str, line: int, message: str, span: Span | None = None) -> None:
        self._document.problems.append(Problem(self._document.file, line, message, span=span, code=code))

    def _behave_problem(self, line: int, message: str) -> None:
        self._document.behave_problems.append(
            Problem(self._document.file, line, message, "warning", code="not-for-behave")
        )


def _tags(node: _Ast) -> tuple[str, ...]:
    return tuple(tag["name"] for tag in node["tags"])
