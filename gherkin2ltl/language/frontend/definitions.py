"""Reads the team's own phrases: those defined in `steps/*.steps`, and Python predicates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.frontend.discovery import find_files, relative_to_cwd
from gherkin2ltl.language.frontend.gherkin import PLACEHOLDER, Document, Step, StepError, read_document
from gherkin2ltl.language.frontend.i18n import TAG, Translation, translation_of
from gherkin2ltl.language.syntax.lexer import QUOTED, Token, escape, tidy, tokenize, unescape

_QUOTED_TEXT = r'(?:\\.|[^"\\])*'


def normal_form(phrase: str) -> str:
    """Rewrite a phrase with one kind of quote and of space. What is inside quotes stays."""
    phrase = tidy(phrase)
    tokens = {token.start: token for token in tokenize(phrase, frozenset())}.values()
    return " ".join(_normal_word(token, phrase[token.start : token.end]) for token in tokens)


def _normal_word(token: Token, written: str) -> str:
    is_quoted = token.shape == QUOTED and not written.startswith("{")  # a definition may take JSON
    return f'"{escape(token.text)}"' if is_quoted else written.replace("’", "'")


@dataclass(frozen=True)
class Definition:
    phrase: str
    file: str
    line: int
    steps: tuple[Step, ...] = ()  # a Python predicate has none

    @cached_property
    def parameters(self) -> list[str]:
        return PLACEHOLDER.findall(self.phrase)

    @cached_property
    def key(self) -> str:
        """Return a key that is equal for two phrases that match the same steps."""
        return PLACEHOLDER.sub("<>", normal_form(self.phrase)).casefold()

    @cached_property
    def cue(self) -> str:
        """Return a word that every matching step has."""
        return max(re.findall(r"[a-z]+", PLACEHOLDER.sub(" ", self.phrase.lower())), key=len, default="")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pieces = re.split(r'("<[^<>]+>"|<[^<>]+>)', normal_form(self.phrase))
        wildcards = {'"': f'"({_QUOTED_TEXT})"', "<": rf'("{_QUOTED_TEXT}"|[^"]+?)'}
        regex = "".join(wildcards[piece[0]] if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
        return re.compile(regex, re.IGNORECASE)

    def match(self, normal_step: str) -> dict[str, str] | None:
        found = self._pattern.fullmatch(normal_step)
        if found is None:
            return None
        values = (value[1:-1] if re.fullmatch(f'"{_QUOTED_TEXT}"', value) else value for value in found.groups())
        return {name: unescape(value) for name, value in zip(self.parameters, values, strict=False)}


@dataclass
class Glossary:
    definitions: list[Definition] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    used: set[Definition] = field(default_factory=set)
    translations: list[Translation] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # that a definition could be added to, with their languages

    def add(self, definition: Definition) -> None:
        if twin := next((other for other in self.definitions if other.key == definition.key), None):
            message = f"the phrase '{definition.phrase}' is already defined at {twin.file}:{twin.line}"
            self.problems.append(Problem(definition.file, definition.line, message, code="duplicate-definition"))
        else:
            self.definitions.append(definition)

    def may_match(self, phrase: str) -> bool:
        """Rule out most steps quickly, to spare them the real match."""
        lower = phrase.lower()
        return any(definition.cue in lower for definition in self.definitions)

    def matches(self, phrase: str) -> list[tuple[Definition, dict[str, str]]]:
        """List the definitions that match. One with no placeholders wins over those that have some."""
        normal = normal_form(phrase)
        found = [(each, values) for each in self.definitions if (values := each.match(normal)) is not None]
        return [match for match in found if not match[0].parameters] or found

    def named(self, atom: str) -> Definition | None:
        """Find the definition that a bare atom names: `userMoved` names "userMoved", or "user moved"."""
        return next((each for each in self.definitions if _letters(each.phrase) == _letters(atom)), None)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def read_glossary(folders: Iterable[Path], predicates: Iterable[Definition] = ()) -> Glossary:
    glossary = Glossary()
    found = [find_files(folder, ".steps") for folder in folders if folder.is_dir()]
    glossary.problems += [problem for each in found for problem in each.near_misses]
    for path in sorted(path for each in found for path in each.files):
        glossary.documents.append(document := read_document(path))
        if document.language and not any(TAG in written.tags for written in document.scenarios):
            glossary.files[document.file] = document.language
        # A definition is an outline whose examples are the steps that use it.
        glossary.problems += [problem for problem in document.problems if problem.code != "no-examples"]
        for written in document.scenarios:
            if not tidy(written.name):
                glossary.problems.append(
                    Problem(
                        written.file, written.line, "a definition needs a name: its phrase", code="unnamed-definition"
                    )
                )
            elif TAG in written.tags:
                try:
                    glossary.translations.append(translation_of(written))
                except StepError as error:
                    glossary.problems.append(Problem(written.file, written.line, str(error), code=error.code))
            elif written.steps:
                glossary.add(Definition(written.name, written.file, written.line, written.steps))
    for predicate in predicates:
        glossary.add(predicate)
    return glossary


def steps_folders(feature: Path) -> tuple[Path, ...]:
    """List each `steps` folder beside the file or above it, up to the project's root."""
    found = []
    for folder in feature.absolute().parents:
        if (folder / "steps").is_dir():
            found.append(folder / "steps")
        if folder == Path.cwd() or (folder / "pyproject.toml").exists() or (folder / ".git").exists():
            break
    found = found or [folder for folder in [Path.cwd() / "steps"] if folder.is_dir()]
    return tuple(map(relative_to_cwd, found))
