"""Parses a step with phrases.lark, into a tree whose leaves are the step's own words."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

from gherkin2ltl.language.lexicon.pos import WordClass, class_of
from gherkin2ltl.language.syntax.chart_parser import Grammar, Tree
from gherkin2ltl.language.syntax.lexer import CAPITALISED, QUOTED, Token, tidy, tokenize

MAX_WORDS = 60  # outside quotes. Parsing is cubic, and no GUI step comes near this
_COST_OF_GRAMMAR = 20  # more than the priorities of any reading's rules


class UnsupportedWording(Exception):
    """Acting on the step would mean guessing what it says."""

    def __init__(self, at: "Token | Node | None" = None, hint: str = "", name: "Node | None" = None) -> None:
        """`at` is the word that is in the way. `name` is words that would be understood if they were in quotes."""
        super().__init__(hint)
        self.token = at.tokens[0] if isinstance(at, Node) else at
        self.hint, self.name = hint, name


class NoParse(UnsupportedWording):
    """Its token is only where the parser stopped."""


class Node:
    __slots__ = ("_root", "_shape", "_step", "_tokens", "name", "names", "plain")

    def __init__(self, shape: Tree, step: str, tokens: list[Token], root: Tree) -> None:
        self._shape, self._step, self._tokens, self._root = shape, step, tokens, root
        self.name, self.names = shape.name, shape.names  # its own, and its children's
        self.plain = shape.plain

    def __iter__(self) -> Iterator["Node"]:
        return iter([Node(child, self._step, self._tokens, self._root) for child in self._shape.children])

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> "Node":
        return Node(self._shape.first_children[name], self._step, self._tokens, self._root)

    def all(self, *names: str) -> list["Node"]:
        if self.names.isdisjoint(names):
            return []
        return [
            Node(child, self._step, self._tokens, self._root) for child in self._shape.children if child.name in names
        ]

    def get(self, *names: str) -> "Node | None":
        if self.names.isdisjoint(names):
            return None
        return self[names[0]] if len(names) == 1 else self.all(*names)[0]

    def deep(self, name: str) -> list["Node"]:
        """Its descendants of that name, at any depth."""
        found = self._shape.descendants.get(name)
        return [Node(each, self._step, self._tokens, self._root) for each in found] if found else []

    def walk(self) -> Iterator["Node"]:
        """Itself and all its descendants, in the step's order."""
        yield self
        for child in self:
            yield from child.walk()

    @property
    def tokens(self) -> list[Token]:
        return self._tokens[self._shape.first : self._shape.last + 1]

    @property
    def sentence(self) -> "Node":
        return Node(self._root, self._step, self._tokens, self._root)

    @property
    def previous_token(self) -> Token | None:
        return self._tokens[self._shape.first - 1] if self._shape.first else None

    @property
    def next_token(self) -> Token | None:
        return next(iter(self._tokens[self._shape.last + 1 :]), None)

    @property
    def text(self) -> str:
        """As written; of quoted text, what is inside the quotes."""
        first, last = self._tokens[self._shape.first], self._tokens[self._shape.last]
        return first.text if first is last else " ".join(self._step[first.start : last.end].split())

    @property
    def is_quoted(self) -> bool:
        return self.plain == QUOTED


def parse(step: str, start: str = "start", capitals_are_names: bool = False) -> Node:
    """Raises NoParse. With `capitals_are_names`, the "All" of "the All tab" is no word of the grammar."""
    step = tidy(step)
    tokens = tokenize(step, vocabulary())
    if len(tokens) > 2 * MAX_WORDS or sum(token.shape != QUOTED for token in tokens) > MAX_WORDS:
        raise NoParse(hint=f"A step can have at most {MAX_WORDS} words outside its quotes, and as many names.")
    if capitals_are_names:
        tokens[1:] = [token._replace(shape=CAPITALISED) if _is_name(token) else token for token in tokens[1:]]
    shape = _parse_shape(tuple([(t.shape, 1 if t.shape == QUOTED else _cost(t.text)) for t in tokens]), start)
    if isinstance(shape, int):
        raise NoParse(tokens[shape] if shape < len(tokens) else None)
    return Node(shape, step, tokens, shape)


def _is_name(token: Token) -> bool:
    return token.shape[0].islower() and token.shape != "i" and token.text[0].isupper() and "'" not in token.text


def is_known(word: str) -> bool:
    """Whether the grammar has it, in any form."""
    return all(token.shape[0].islower() for token in tokenize(word, vocabulary()))


@lru_cache(maxsize=20_000)
def _parse_shape(words: tuple[tuple[str, int], ...], start: str) -> Tree | int:
    return _grammar().parse([shape for shape, _ in words], [cost for _, cost in words], start)


@lru_cache(maxsize=10_000)
def _cost(word: str) -> int:
    """Of taking the word as a part of a name. A word such as "only" is one only if there is no other reading."""
    return _COST_OF_GRAMMAR if class_of(word) in (WordClass.FUNCTION, WordClass.MODIFIER) and word.islower() else 1


@cache
def _source() -> str:
    return "".join(
        files(__package__).joinpath("grammar", name).read_text("utf-8") for name in ("phrases.lark", "browser.lark")
    )


@cache
def _grammar() -> Grammar:
    return Grammar(_source(), ["start", "timing"])


@cache
def vocabulary() -> frozenset[str]:
    rules = re.sub(r"(?m)^//.*", "", _source())
    literals = " ".join(re.findall(r'"[^"\n]*"|/[^/\n]+/', rules))
    words = {*re.findall(r"[a-z]+(?:'s|-[a-z]+)?", literals), ",", "=", "<", ">", "<=", ">="}
    # Some terminals spell a word in two pieces, as in /long ?press/.
    return frozenset(words | {"longpress", "longtap", "longclick", "mouseover"})
