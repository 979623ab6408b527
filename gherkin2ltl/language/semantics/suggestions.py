"""Advises the author of a step that is not understood: the word in the way, and what to write instead.

A sentence is offered only if it is the step itself, mended. A merely similar one would mean something else.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, pairwise
from typing import NamedTuple

from gherkin.dialect import Dialect
from rapidfuzz import process
from rapidfuzz.distance import OSA

from gherkin2ltl.language.frontend.definitions import Glossary, normal_form
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.lexicon.pos import WordClass, WordList, class_of, is_in_dictionary
from gherkin2ltl.language.semantics.resolver import StepReader
from gherkin2ltl.language.syntax.lexer import QUOTED, Token, quote, tidy, tokenize
from gherkin2ltl.language.syntax.nodes import Node
from gherkin2ltl.language.syntax.parser import NoParse, UnsupportedWording, is_known, vocabulary

MAX_TRIED = 3  # mendings of each kind; each costs a parse
MAX_QUOTINGS = 4
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
_KINDS = {
    WordClass.FUNCTION: "The runner cannot read {} here, and will not leave it out.",
    WordClass.MODIFIER: "The runner cannot check {}, and will not leave it out.",
}


class Mended(NamedTuple):
    """Holds a step that is understood, and the edit that made it: `words` in place of `start` to `end`."""

    step: str
    start: int
    end: int
    words: str


class Advice(NamedTuple):
    token: Token | None  # the word that is in the way
    text: str
    fix: Mended | None = None  # never one that leaves a word out


def advice_for(step: Step, refusal: UnsupportedWording, glossary: Glossary) -> Advice:
    """Give the refusal's hint, then the step respelt, shortened or quoted, and last a definition to fill in."""
    mender, token, lines, fix = _Mender(step, glossary), refusal.token, [refusal.hint], None
    if respelt := next(mender.respellings(), None):
        token, fix = respelt
        lines = ["Did you mean:", f"  {fix.step}"]
    elif refusal.at or isinstance(refusal, NoParse):
        needless = next(mender.omissions(token if refusal.at else None), None)
        if isinstance(refusal, NoParse):
            token = needless[0] if needless else mender.suspect(token)
            if needless and (kind := _KINDS.get(class_of(needless[0].text))):
                lines = [kind.format(quote(needless[0].text))]
        if needless and _only_narrows(needless[0].text):
            lines += [f"If {quote(needless[0].text)} does not matter, write:", f"  {needless[1].step}"]
        if fix := mender.quoted(refusal.at):
            lines += ["If those are the screen's own words, write:", f"  {fix.step}"]
    lines += _definition(step, glossary, "Or say")
    is_english = step.language == "en" or not isinstance(refusal, NoParse)
    return Advice(token if is_english else None, "\n".join(lines), fix)


def _only_narrows(word: str) -> bool:
    """Return whether the step is weaker without the word, and not the opposite."""
    is_reversing = WordList.REVERSING.has(word) or re.match(r"un|non|dis", word.lower())
    return class_of(word) not in (WordClass.FUNCTION, WordClass.NOUN) and not is_reversing


class _Mender:
    def __init__(self, step: Step, glossary: Glossary) -> None:
        self._step, self._text = step, tidy(step.phrase)
        self._reader = StepReader(replace(glossary, used=set()))
        self._words = [token for token in tokenize(self._text, frozenset()) if token.shape != QUOTED]
        self._own_words = {word for each in glossary.definitions for word in re.findall(r"\w+", each.phrase.lower())}

    def _with(self, first: Token, last: Token, words: str) -> Mended | None:
        """Replace those tokens, and return the step if it is then understood."""
        before, after = self._text[: first.start], self._text[last.end :]
        text = before + words + after if words else f"{before}{after.lstrip()}".strip()
        try:
            self._reader.read(replace(self._step, text=text, phrase=text))
        except StepError:
            return None
        return Mended(text, first.start, last.end, words)

    def respellings(self) -> Iterator[tuple[Token, Mended]]:
        for token in self._unknown_words()[:MAX_TRIED]:
            word = token.text.lower()
            known = [each for each in (*sorted(self._own_words), *sorted(vocabulary())) if each[0] == word[0]]
            if word.endswith("s"):  # the grammar lists its nouns in the singular
                known += [f"{each}s" for each in known if is_in_dictionary(f"{each}s")]
            near = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=MAX_TRIED)
            for other, _, _ in near:
                if mended := self._with(token, token, other):
                    yield token, mended

    def _unknown_words(self) -> list[Token]:
        """List the words that may be slips, and so none that is known in any way: "hardly" is no slip for "hard"."""
        words = [each for each in self._words if each.text.isalpha() and len(each.text) > 1]
        words = [
            each
            for each in words
            if each.text.lower() not in self._own_words and (each.text.islower() or each.start == 0)
        ]
        return [
            each
            for each in words
            if not (
                is_in_dictionary(each.text)
                or (is_known(each.text) and each.text.endswith(("s", "ed", "ing")))
                or each.text.lower() in vocabulary()
            )
        ]

    def _qualifiers(self) -> list[Token]:
        kinds = (WordClass.MODIFIER, WordClass.LABEL, WordClass.FUNCTION)
        words = [each for each in self._words if each.text.islower() and class_of(each.text) in kinds]
        return [each for each in words if not is_known(each.text)]

    def omissions(self, token: Token | None) -> Iterator[tuple[Token, Mended]]:
        suspects = [token] if token else self._qualifiers()
        for suspect in suspects[:MAX_TRIED]:
            if suspect.shape != QUOTED and (mended := self._with(suspect, suspect, "")):
                yield suspect, mended

    def suspect(self, stopped_at: Token | None) -> Token | None:
        """Pick the word to point at. A name may take in more before the parser stops, so the first strange one wins."""
        return min([*self._qualifiers(), *filter(None, [stopped_at])], key=lambda each: each.start, default=None)

    def quoted(self, at: Node | None) -> Mended | None:
        """Find the step's quoted form: the step with runs of its bare words in quotes, if it is then understood."""
        for runs in islice(self._runs(at), MAX_QUOTINGS):
            if any(WordClass.FUNCTION.has(end.text) and end.text.islower() for run in runs for end in run):
                continue
            gaps = ["", *(self._text[one[1].end : other[0].start] for one, other in pairwise(runs))]
            names = [quote(self._text[first.start : last.end]) for first, last in runs]
            if mended := self._with(runs[0][0], runs[-1][1], "".join(map(str.__add__, gaps, names))):
                return mended
        return None

    def _runs(self, at: Node | None) -> Iterator[list[tuple[Token, Token]]]:
        """Propose what to quote: the name that is in the way, its whole widget, every name, or all of them as one."""
        if at is None:  # nothing parsed, so try the end of the step, from each capital on
            if not _QUOTED.search(self._text):
                yield from ([(word, self._words[-1])] for word in self._words[1:] if word.text[0].isupper())
            return
        names = [each for each in at.sentence.deep("words", "value", "address") if not each.is_quoted]
        runs = [(name.token, name.words[-1].token) for name in names]
        for name, run in zip(names, runs, strict=True):
            if name.first <= at.last and at.first <= name.last:
                yield [run]
                if name.up.name == "widget" and QUOTED not in name.up.plain:
                    yield [(name.token, name.up.words[-1].token)]
        if len(runs) > 1 and at.first <= names[-1].last and names[0].first <= at.last:
            if not _QUOTED.search(self._text, runs[0][0].start, runs[-1][1].end) and at.plain == "and":
                yield [(runs[0][0], runs[-1][1])]  # "the Save and Close button"
            yield runs


def _definition(step: Step, glossary: Glossary, verb: str) -> list[str]:
    """Write a definition for the step that compiles as it stands: at the end of the team's file, or as a new one."""
    file, language = next(iter(glossary.files.items()), ("steps/words.steps", step.language or "en"))
    dialect = Dialect.for_name(language)
    assert dialect
    numbers = count(1)
    phrase = _QUOTED.sub(lambda _match: f'"<value{next(numbers)}>"', normal_form(step.phrase))
    values = re.findall(r'"<value\d+>"', phrase)
    keywords = dialect.then_keywords if step.role == "then" else dialect.when_keywords
    if step.table and step.role != "then":
        texts = ["I fill in the following:"]
    elif step.table or step.doc_string is not None:
        keywords, texts = dialect.then_keywords, ["I see the following:"]
    elif step.role == "then":
        # The step may say the opposite, so this must not pass until it has been edited.
        texts = [f'I see {value} in "…"' for value in values] or ['I see "…"']
    else:
        texts = [*(f'I type {value} into "…"' for value in values), 'I tap "…"']
    body = [keywords[-1] + texts[0], *(dialect.and_keywords[-1] + text for text in texts[1:])]
    heading = [] if language == "en" else [f"# language: {language}"]
    heading.append(f"{dialect.feature_keywords[0]}: Our words")
    where = f"at the end of {file}" if glossary.files else f"in a new file, {file}"
    return [
        f"{verb} what it means, {where}, with your own steps in place of these:",
        *(f"  {line}" for line in heading if not glossary.files),
        f"  {dialect.scenario_keywords[-1]}: {phrase}",
        *(f"    {line}" for line in body),
    ]
