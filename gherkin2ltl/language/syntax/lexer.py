"""Cuts a step into tokens, each with a *shape*: the plain form that the grammar is written in.

`The user clicked "Save" twice.` has the shape `the user click Q twice`. Steps of one shape share one parse.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from gherkin2ltl.language.lexicon import keys
from gherkin2ltl.language.lexicon.pos import is_person
from gherkin2ltl.language.lexicon.stemming import INFLECTED, plain_forms

QUOTED, NUMBER, ORDINAL, CHORD, CAPITALISED, OTHER = "Q", "9", "9th", "K", "N", "_"

_CLOSED = r"(?=[\s,.:;!?)]|$|['’]s\b)"
_TOKEN = re.compile(
    rf"""(?=\S) (?:
         (?P<chord>(?=[acmos][hlmoet])(?:{keys.CHORD}))
       | (?P<letters>[a-z]+(?!\S))  # most tokens, so it comes early
       | (?P<xpath>"\(?\.?//(?:[^\[\]"]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"{_CLOSED})  # it may hold bare quotes
       | (?<=the[ ])"(?P<quoted_ordinal>\d+(?:st|nd|rd|th))"(?=[ ]")  # as an outline's example is: the "2nd" "Delete" button
       | (?P<quoted>"[^"\\]*"{_CLOSED} | "(?:\\.|[^\\])*?"{_CLOSED} | ".*?"{_CLOSED} | [“”„].*?[”“"]{_CLOSED} | ['‘’].*?['’]{_CLOSED}
                    | «.*?» | `.*?`)
       | (?P<braced>\{{[^{{}}]+\}}{_CLOSED})
       | (?P<ordinal>\d+(?:st|nd|rd|th)\b)
       | (?P<number>[-+−]?[$€£¥₹]?\d(?:[\d.,]*\d)?(?:%|\s?[€$£](?!\S))?(?=[\s,]|$|(?:ms|s|secs?|min)\b))
       | (?P<word>,|[^\s,]+(?:,[^\s,]+)*))""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_PLAINLY_QUOTED = re.compile(r'\w+(?: \w+| "[\w ]*")*')
_CONTRACTION = re.compile(r"(.+?)(n['’]t|['’](?:m|ve|re|ll))|(can)(not)", re.IGNORECASE)
_IRREGULAR = {
    form: plain
    for plain, forms in {
        "be": "am is are was were been being 'm 're",
        "have": "has had having 've",
        "do": "does did",
        "will": "wo 'll",
        "can": "ca could",
        "not": "n't",
        "a": "an",
        "see": "saw seen seeing",
        "go": "goes went gone",
        "choose": "chose chosen",
        "write": "wrote written",
        "show": "shown",
        "hold": "held",
        "hide": "hid hidden",
        "rise": "rose risen",
        "fall": "fell fallen",
        "grow": "grew grown",
        "become": "became",
        "come": "came",
        "get": "got",
        "find": "found",
        "take": "took taken",
        "bring": "brought",
        "say": "said",
        "send": "sent",
        "lead": "led",
        "begin": "began begun",
        "keep": "kept",
    }.items()
    for form in forms.split()
}


class Token(NamedTuple):
    shape: str
    text: str  # as written, without quotes
    start: int
    end: int


def tidy(step: str) -> str:
    """Strip a step of spaces, and of the full stop or colon at its end."""
    step = step.strip()
    return step[:-1].rstrip() if step[1:].endswith((".", ":", "!")) else step


def quote(text: str) -> str:
    return f'"{escape(text)}"'


def escape(text: str) -> str:
    return re.sub(r'\\(?=[\\"]|$)|"', r"\\\g<0>", text)


def unescape(text: str) -> str:
    return re.sub(r'\\([\\"])', r"\1", text) if "\\" in text else text


def unclosed_quote(step: str) -> str | None:
    if _PLAINLY_QUOTED.fullmatch(step):
        return None
    words = (match[0] for match in _TOKEN.finditer(tidy(step)) if match.lastgroup == "word")
    return next((word for word in words if re.fullmatch(r'["“][^"”]*|[^\d"“]*["”]', word)), None)


def tokenize(step: str, vocabulary: frozenset[str]) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(step):
        kind, text, (start, end) = match.lastgroup, match[0], match.span()
        if kind in ("letters", "word"):
            tokens += _of_a_word(text, start, vocabulary)
        elif kind in ("xpath", "quoted"):
            tokens.append(Token(QUOTED, unescape(text[1:-1].strip() if text[0] == "«" else text[1:-1]), start, end))
        elif kind == "quoted_ordinal":
            tokens.append(Token(ORDINAL, match[kind], start, end))
        elif kind == "braced":  # as in {Save} and {'Save'}
            tokens.append(Token(QUOTED, re.sub(r"""^(['"])(.*)\1$""", r"\2", text[1:-1]), start, end))
        else:
            tokens.append(Token({"ordinal": ORDINAL, "chord": CHORD}.get(kind or "", NUMBER), text, start, end))
    return tokens


@lru_cache(maxsize=50_000)
def _of_a_word(word: str, start: int, vocabulary: frozenset[str]) -> tuple[Token, ...]:
    if contraction := _CONTRACTION.fullmatch(word):
        pieces = [piece for piece in contraction.groups() if piece]
    elif re.fullmatch(r"(double|long|re|log|sign|drop|pop|pre|check|mouse|text)-\w+", word, re.IGNORECASE):
        pieces = [word.replace("-", "")]
    else:
        pieces = [word]
    return tuple(Token(_shape(piece, vocabulary), word, start, start + len(word)) for piece in pieces)


@lru_cache(maxsize=10_000)
def _shape(word: str, vocabulary: frozenset[str]) -> str:
    lower = word.lower().replace("’", "'")
    if lower in _IRREGULAR:
        return _IRREGULAR[lower]
    stems = [lower, *plain_forms(lower, INFLECTED)]
    stems += [stem[:-1] for stem in stems[1:] if re.search(r"([pgtln])\1$", stem)]  # tapped, dragging
    known = (stem for stem in stems if stem in vocabulary and (stem == lower or len(stem) > 2 or stem == "go"))
    return next(known, None) or (CAPITALISED if word[0].isupper() else "user" if is_person(word) else OTHER)
