"""Parses a step with phrases.lark, into a tree whose leaves are the step's own words."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from gherkin2ltl.language.lexicon.pos import WordClass, class_of
from gherkin2ltl.language.syntax.chart_parser import Grammar, Tree
from gherkin2ltl.language.syntax.lexer import CAPITALISED, QUOTED, Token, tidy, tokenize
from gherkin2ltl.language.syntax.nodes import Node

MAX_WORDS = 60  # outside quotes. Parsing is cubic, and no GUI step comes near this
SERVER_STEP = "server_step"  # the start of server.lark, which has a vocabulary of its own
_COST_OF_GRAMMAR = 20  # more than the priorities of any reading's rules
_NO_PHRASE_FITS = 'No phrase fits. `gherkin2ltl phrases` lists them. Put each name in quotes, as in: I tap "Save"'


class UnsupportedWording(Exception):
    """Refuses a step, since acting on it would mean guessing what it says. `token` is the word that is in the way."""

    def __init__(self, code: str, hint: str, at: Node | None = None) -> None:
        super().__init__(hint)
        self.code, self.hint, self.at = code, hint, at
        self.token = at.token if at else None


class NoParse(UnsupportedWording):
    """Refuses a step that no phrase fits. Its token is only where the parser stopped."""

    def __init__(self, token: Token | None = None, hint: str = _NO_PHRASE_FITS) -> None:
        super().__init__("no-such-phrase", hint)
        self.token = token


def parse(step: str, start: str = "start", capitals_are_names: bool = False) -> Node:
    """Parse a step, or raise NoParse. With `capitals_are_names`, the "All" of "the All tab" is a name."""
    step = tidy(step)
    tokens = tokenize(step, vocabulary(start == SERVER_STEP))
    if len(tokens) > 2 * MAX_WORDS or sum(token.shape != QUOTED for token in tokens) > MAX_WORDS:
        raise NoParse(hint=f"A step can have at most {MAX_WORDS} words outside its quotes, and as many names.")
    if capitals_are_names:
        tokens[1:] = [token._replace(shape=CAPITALISED) if _is_name(token) else token for token in tokens[1:]]
    shape = _parse_shape(tuple([(t.shape, 1 if t.shape == QUOTED else _cost(t.text)) for t in tokens]), start)
    if isinstance(shape, int):
        raise NoParse(tokens[shape] if shape < len(tokens) else None)
    return Node(shape, step, tokens)


def _is_name(token: Token) -> bool:
    return token.shape[0].islower() and token.shape != "i" and token.text[0].isupper() and "'" not in token.text


def is_known(word: str) -> bool:
    """Return whether the grammar has the word, in any form."""
    return all(token.shape[0].islower() for token in tokenize(word, vocabulary()))


@lru_cache(maxsize=20_000)
def _parse_shape(words: tuple[tuple[str, int], ...], start: str) -> Tree | int:
    return _grammar(start == SERVER_STEP).parse([shape for shape, _ in words], [cost for _, cost in words], start)


@lru_cache(maxsize=10_000)
def _cost(word: str) -> int:
    """Price a word as a part of a name. A word such as "only" is one only if there is no other reading."""
    return _COST_OF_GRAMMAR if class_of(word) in (WordClass.FUNCTION, WordClass.MODIFIER) and word.islower() else 1


def _source(of_the_server: bool) -> str:
    names = ("phrases.lark", "browser.lark", *(["server.lark"] if of_the_server else []))
    return "".join(files(__package__).joinpath("grammar", name).read_text("utf-8") for name in names)


@cache
def _grammar(of_the_server: bool) -> Grammar:
    return Grammar(_source(of_the_server), [SERVER_STEP] if of_the_server else ["start", "timing"])


@cache
def vocabulary(of_the_server: bool = False) -> frozenset[str]:
    rules = re.sub(r"(?m)^//.*", "", _source(of_the_server))
    literals = " ".join(re.findall(r'"[^"\n]*"|/[^/\n]+/', rules))
    words = {*re.findall(r"[a-z]+(?:'s|-[a-z]+)?", literals), ",", "=", "<", ">", "<=", ">="}
    # Some terminals spell a word in two pieces, as in /long ?press/.
    return frozenset(words | {"longpress", "longtap", "longclick", "mouseover"})
