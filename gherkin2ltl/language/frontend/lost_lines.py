"""Finds the steps and headings that Gherkin reads as description.

Description is free text, so a bullet, a number, emphasis or a slip in front of a step drops it, and the scenario passes
without it. Under a Scenario or a Background, where steps belong, a keyword is enough to suspect a line. Elsewhere
prose is the rule ("When a card is declined, we keep the basket."), and it takes more.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from gherkin2ltl.errors import Fix, Problem, Span
from gherkin2ltl.language.frontend.dialects import DIALECTS
from gherkin2ltl.language.lexicon.pos import WordList

LOST_STEP, LOST_HEADING, LOST_TAG = "step-in-description", "heading-in-description", "tag-in-description"
MAX_DECORATIONS = 30  # in front of one line
MAX_LINE_LENGTH = 5_000  # what follows says nothing about the kind of line

_DECORATION = re.compile(
    r"""
      </?\w[^<>]*> | \{\w[^{}]*\} | &\w+; | \[[^\]]{0,3}\]   # HTML, Jira's macros, check boxes
    | (?:[a-z]|[ivx]{1,4}|h\d|bq)[.)] | o\s                  # a) iv. h3. and Word's hollow bullet
    | [^\W\d_]{1,12}[ -]?\d+\s*[:.)\]–—-]                    # Step 1: AC-2.
    | \d+ | \s+ | [\W_]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|p|li|span|br|h\d)\b[^<>]*>|\{color[^{}]*\}|[*_`~+|]+")
_AFTER_KEYWORD = re.compile(rf"(?:{_MARKUP.pattern}|[\s:,.\u200b-\u200f\u2060\ufeff-])*")
_TRAILING_MARKUP = re.compile(rf"(?:{_MARKUP.pattern}|\s){{1,9}}+$")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»')
_WORD = re.compile(r"[^\W\d_]+")
_ORDINARY_WORDS = frozenset({"the", "they", "them", "than", "give", "gives", "ten", "hen", "thin", "wren", "whew"})
_WISH = re.compile(r"I(?:['’]d| want| need| would| can| should| wish| have to| think)\b")  # as user stories have it
_PRECONDITION = re.compile(
    r"(?:pre-?(?:condition|requisite)s?[*_]*:|assuming(?: that)? )[\s*_]*(\S+ .+)", re.IGNORECASE
)
_THIRD_PERSON = re.compile(r"(?:(?:the|an?) )?(?P<subject>\w+) (?P<verb>\w+s) ", re.IGNORECASE)
_MORE_COMMANDS = frozenset({"enter", "launch", "navigate", "scroll", "visit"})  # besides the lexicon's


class Line(NamedTuple):
    number: int
    text: str
    is_whole: bool = True  # False if it shares its line in the file with other text


class Description(NamedTuple):
    """Holds the free text under one heading."""

    lines: tuple[Line, ...]
    takes_steps: bool  # its heading is a Scenario's or a Background's
    is_continued: bool = False  # by an And or a But that has no earlier step to go on from


# Whether the text, without a keyword, is a step that would run.
IsStep = Callable[[str], bool]


class _Keyword(NamedTuple):
    text: str  # as Gherkin wants it, with the space that most languages put after it
    role: str  # given, when, then or and


class _StepLine(NamedTuple):
    keyword: _Keyword
    text: str
    is_exact: bool  # the keyword is spelt as it should be, capital included

    @property
    def mended(self) -> str:
        return self.keyword.text + self.text


class _HeadingLine(NamedTuple):
    mended: str
    kind: str  # scenario; or example, background or rule, with which prose starts too


def lost_lines(description: Description, file: str, language: str, is_step: IsStep) -> Iterator[Problem]:
    """Report each line that its author meant to be run, with the line mended."""
    lines = description.lines
    steps = [_as_step(line.text, language) for line in lines]
    is_under_a_heading = False
    for index, (line, step) in enumerate(zip(lines, steps, strict=True)):
        is_last = index + 1 == len(lines)
        if heading := _as_heading(line.text, language):
            # A scenario's heading may stand above steps that Gherkin did read, and gave to the Background.
            has_steps = description.takes_steps and heading.kind == "example" if is_last else steps[index + 1]
            if has_steps or heading.kind == "scenario":
                is_under_a_heading = True
                message = "this looks like a heading, but Gherkin reads it as description"
                yield _problem(file, line, LOST_HEADING, message, heading.mended)
        elif step and (description.takes_steps or is_under_a_heading):
            needs_only_its_heading = is_under_a_heading and step.mended == line.text.strip()
            if not needs_only_its_heading and _is_lost_among_steps(step, lines, index, is_step):
                message = "this looks like a step, but Gherkin reads it as description"
                yield _problem(file, line, LOST_STEP, message, step.mended)
        elif step:
            if _is_lost_in_prose(steps, index, is_step):
                message = 'this step is under no scenario: is the "Scenario:" line above it missing or mistyped?'
                yield _problem(file, line, LOST_STEP, message, step.mended)
        elif is_last and (tags := _as_tags(line.text)):
            yield _problem(file, line, LOST_TAG, "this looks like a tag, but Gherkin reads it as description", tags)
        elif (description.takes_steps or is_under_a_heading) and not _lone_keyword(line.text, language):
            yield from _without_a_keyword(description, index, file, language, is_step)


def _without_a_keyword(
    description: Description, index: int, file: str, language: str, is_step: IsStep
) -> Iterator[Problem]:
    """Report a line among steps that has no keyword, if its wording or its neighbours show it to be a step."""
    line = description.lines[index]
    words = next((text for text in _undecorated(line.text) if text[:1].isalpha() or _QUOTED.match(text)), "")
    words = _without_closing_markup(words)
    if index and (keyword := _lone_keyword(description.lines[index - 1].text, language)):
        message = "this step's keyword is on the line above, so Gherkin reads both as description"
        advice = f"Write them on one line:\n    {keyword.text}{words}"
        yield Problem(file, line.number, message, code=LOST_STEP, advice=advice)
        return
    is_continued = description.is_continued and index + 1 == len(description.lines)
    if text := _as_bare_step(line.text, is_step) or (words if is_continued else None):
        message = "this looks like a step, but it has no keyword, so Gherkin reads it as description"
        given = next(each for each in DIALECTS[language]["given"] if each != "* ")
        yield _problem(file, line, LOST_STEP, message, given + text)


def keyword_fix(line: str, language: str) -> Fix | None:
    """Mend a line that would be a step, but for a slip in its keyword or something in front of it."""
    step = _as_step(line, language)
    if step is None or step.mended == line.strip():
        return None
    return Fix(Span(len(line) - len(line.lstrip()), len(line.rstrip())), step.mended)


def _problem(file: str, line: Line, code: str, message: str, mended: str) -> Problem:
    if not line.is_whole:
        return Problem(file, line.number, message, code=code, advice=f"Give it a line of its own:\n    {mended}")
    span = Span(len(line.text) - len(line.text.lstrip()), len(line.text.rstrip()))
    if mended == line.text.strip():
        return Problem(file, line.number, message, code=code, span=span)
    advice = f"Write it as:\n    {mended}\nIf it is only a remark, start it with #."
    return Problem(file, line.number, message, code=code, span=span, advice=advice, fix=Fix(span, mended))


def _is_lost_among_steps(step: _StepLine, lines: tuple[Line, ...], index: int, is_step: IsStep) -> bool:
    if is_step(step.text):
        return True
    if step.keyword.role == "and":
        return step.is_exact or _QUOTED.search(step.text) is not None or step.text.startswith("I ")
    wraps_a_sentence = (
        index > 0 and lines[index - 1].text.rstrip()[-1].isalpha() and lines[index].text.strip()[0].islower()
    )
    return not (wraps_a_sentence and step.text.endswith(".") and not _QUOTED.search(step.text))


def _is_lost_in_prose(steps: list[_StepLine | None], index: int, is_step: IsStep) -> bool:
    """Take a line for a step if it would run, or if it stands in a Given, When, Then of several lines."""
    step = steps[index]
    assert step
    if not step.is_exact and step.keyword.role == "and":
        return False
    if is_step(step.text):
        return True
    if _is_a_sentence(step.text) or step.keyword.role == "and":
        return False
    # Several languages start a user story with their word for When: "Als klant wil ik…".
    if step.is_exact and step.keyword.role != "when" and _QUOTED.search(step.text):
        return True
    neighbours = (*steps[max(index - 1, 0) : index], *steps[index + 1 : index + 2])
    return any(
        each and each.keyword.role != step.keyword.role and each.is_exact and not _is_a_sentence(each.text)
        for each in neighbours
        if step.is_exact
    )


def _is_a_sentence(text: str) -> bool:
    """Return whether the text has clauses or a full stop, as prose has and steps seldom do."""
    return re.search(r"[,;，。]|[.!?](\s|$)", _QUOTED.sub("", text)) is not None


def _undecorated(line: str) -> Iterator[str]:
    """Yield the line, and what is left of it as each bullet, number or mark in front is taken off."""
    text = unicodedata.normalize("NFC", line[:MAX_LINE_LENGTH].strip())
    for _ in range(MAX_DECORATIONS):
        yield text
        if not (decoration := _DECORATION.match(text)):
            return
        text = text[decoration.end() :]


def _without_closing_markup(text: str) -> str:
    return _TRAILING_MARKUP.sub("", text)


def _as_step(line: str, language: str) -> _StepLine | None:
    keywords = _step_keywords(language)
    for text in _undecorated(line):
        for keyword in keywords:
            if (rest := _after(keyword.text, text)) is not None:
                return _StepLine(keyword, rest, text.startswith((keyword.text.strip(), keyword.text.strip().upper())))
        if step := _as_mistyped_step(text, language):
            return step
    return None


def _lone_keyword(line: str, language: str) -> _Keyword | None:
    """Find a keyword that has a line to itself, as when a table's cells are pasted."""
    words = {_without_closing_markup(text.rstrip(":*_ ")) for text in _undecorated(line)}
    return next(
        (each for each in _step_keywords(language) if words & {each.text.strip(), each.text.strip().upper()}), None
    )


def _after(keyword: str, text: str) -> str | None:
    """Return what follows the keyword, in any letter case, or None if the text does not start with it."""
    word = keyword.strip()
    if _folded(text[: len(word)]) != _folded(word):
        return None
    rest = text[len(word) :]
    gap = _AFTER_KEYWORD.match(rest)
    assert gap
    if keyword.endswith(" ") and (re.match(r"-\w", rest) or not (gap[0] or rest.startswith(("I ", '"')))):
        return None
    return _without_closing_markup(rest[gap.end() :]) or None


def _as_mistyped_step(text: str, language: str) -> _StepLine | None:
    """Read a first word that is one slip from a keyword, or is the English keyword in another language's file."""
    word = _WORD.match(text)
    if not word or (folded := _folded(word[0])) in _ORDINARY_WORDS or not (rest := _after(f"{word[0]} ", text)):
        return None
    own = [keyword for keyword in _step_keywords(language) if keyword.role != "and"]
    for keyword in own:
        wanted = _folded(keyword.text.strip())
        # Many ordinary words are one letter from a keyword in some language, so there a slip needs a quoted name.
        is_near = len(wanted) > 3 and OSA.distance(folded, wanted) == 1 and (language == "en" or _QUOTED.search(rest))
        if is_near:
            return _StepLine(keyword, rest, is_exact=False)
    return next((_StepLine(keyword, rest, is_exact=True) for keyword in own if keyword.role == folded), None)


def _as_bare_step(line: str, is_step: IsStep) -> str | None:
    for marks, text in enumerate(map(_without_closing_markup, _undecorated(line))):
        if precondition := _PRECONDITION.match(text):
            return precondition[1]
        has_quotes = _QUOTED.search(text) is not None
        if text.startswith("See ") and not has_quotes:  # a reference, as to a ticket
            return None
        if _is_worded_as_a_step(text, stands_out=has_quotes or marks > 0):
            return text
        is_prose = text.endswith(".") and not has_quotes and not text.startswith("I ")
        if not is_prose and (text[:1].isalpha() or _QUOTED.match(text)) and is_step(text):
            return text
    return None


def _is_worded_as_a_step(text: str, stands_out: bool) -> bool:
    """Return whether it is one clause that says what someone is or does, even if the grammar does not know it.

    A summary of the scenario is often worded alike ("Add two numbers", "The user pays by card"). So an order, or what a
    third person does, counts only if it `stands_out` by a list's mark or a quoted name.
    """
    if _is_a_sentence(text.removesuffix(".") if stands_out or text.startswith("I ") else text):
        return False
    if text.startswith("I "):
        return not _WISH.match(text)
    if (clause := _THIRD_PERSON.match(text)) and WordList.PEOPLE.has(clause["subject"]):
        return stands_out or clause["verb"] in ("is", "has")
    first, _, rest = text.lower().partition(" ")
    return (
        stands_out
        and bool(rest)
        and (WordList.COMMANDS.has(first) or WordList.VERBS.has(first) or first in _MORE_COMMANDS)
    )


def _as_tags(line: str) -> str | None:
    texts = map(_without_closing_markup, _undecorated(line))
    return next((text for text in texts if re.fullmatch(r"@\S+(\s+@\S+)*", text)), None)


def _as_heading(line: str, language: str) -> _HeadingLine | None:
    for text in _undecorated(line):
        head, colon, name = _MARKUP.sub("", text).replace("：", ":").partition(":")
        if not colon:  # "Scenario 2 - Refunds"
            head, _, name = re.sub(r"\s[–—-]\s|(?<=\d)[.)]\s", ":", head, count=1).partition(":")
        word = _folded(re.sub(r"[\s#(]*\d[\d.\s)]*[a-z]?$|\s+[A-Z]$", "", head.strip()))
        for keyword, mended, kind in _heading_keywords(language):
            if word == keyword or (colon and len(keyword) > 7 and OSA.distance(word, keyword, score_cutoff=1) <= 1):
                return _HeadingLine(f"{mended}: {name.strip()}".strip(), kind)
    return None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


@cache
def _step_keywords(language: str) -> list[_Keyword]:
    """List the longest first, since one may start with another."""
    roles = {"given": "given", "when": "when", "then": "then", "and": "and", "but": "and"}
    keywords = [_Keyword(text, role) for key, role in roles.items() for text in DIALECTS[language][key] if text != "* "]
    return sorted(keywords, key=lambda keyword: -len(keyword.text))


@cache
def _heading_keywords(language: str) -> list[tuple[str, str, str]]:
    """List each heading's word, folded, with the keyword to write and its kind. English ones count too."""
    own = DIALECTS[language]
    keywords = []
    for dialect in (own, DIALECTS["en"]):
        for kind in ("scenarioOutline", "scenario", "background", "rule"):
            for word in dialect[kind]:
                is_example = kind == "scenario" and word == dialect[kind][0] and len(dialect[kind]) > 1
                mended = word if dialect is own else own[kind][-1]
                keywords.append((_folded(word), mended, "example" if is_example else kind.removesuffix("Outline")))
    return keywords
