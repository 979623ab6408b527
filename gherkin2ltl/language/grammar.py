"""Parses a step with phrases.lark, into a tree whose leaves are the step's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import accumulate

from lark import Lark, Tree, UnexpectedInput
from lark import Token as Terminal
from lark.lexer import PatternRE, TerminalDef

from gherkin2ltl.language.tokens import QUOTED, Token, tidy, tokenize

MAX_WORDS = 60  # outside quotes. Earley parsing is cubic, and no GUI step comes near this


class Guess(Exception):
    """The step parses, but acting on it would mean guessing what it says."""


@dataclass(frozen=True)
class _Shape:
    """A rule or a terminal over the tokens `first` to `last`, shared by all steps of one shape."""

    name: str
    first: int
    last: int
    children: tuple["_Shape", ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(child.name for child in self.children)


class Node:
    __slots__ = ("_shape", "_step", "_tokens", "name")

    def __init__(self, shape: _Shape, step: str, tokens: list[Token]) -> None:
        self._shape, self._step, self._tokens = shape, step, tokens
        self.name = shape.name

    def __iter__(self) -> Iterator["Node"]:
        return (Node(child, self._step, self._tokens) for child in self._shape.children)

    def __contains__(self, name: str) -> bool:
        return name in self._shape.names

    def __getitem__(self, name: str) -> "Node":
        return self.all(name)[0]

    @property
    def names(self) -> frozenset[str]:
        """Of its children."""
        return self._shape.names

    def all(self, *names: str) -> list["Node"]:
        return [Node(child, self._step, self._tokens) for child in self._shape.children if child.name in names]

    def get(self, *names: str) -> "Node | None":
        return None if self._shape.names.isdisjoint(names) else self.all(*names)[0]

    @property
    def text(self) -> str:
        """As written; of quoted text, what is inside the quotes."""
        first, last = self._tokens[self._shape.first], self._tokens[self._shape.last]
        return first.text if first is last else " ".join(self._step[first.start : last.end].split())

    @property
    def plain(self) -> str:
        return " ".join(token.shape for token in self._tokens[self._shape.first : self._shape.last + 1])

    @property
    def is_quoted(self) -> bool:
        return self.plain == QUOTED


def parse(step: str, start: str = "start") -> Node | None:
    step = tidy(step)
    tokens = tokenize(step, _vocabulary())
    if len(tokens) > MAX_WORDS:
        return None
    shape = _parse_shape(tuple([token.shape for token in tokens]), start)
    return Node(shape, step, tokens) if shape else None


@lru_cache(maxsize=20_000)
def _parse_shape(words: tuple[str, ...], start: str) -> _Shape | None:
    try:
        tree = _parser().parse("".join(f"{word} " for word in words), start)
    except UnexpectedInput:
        return None
    index_at = {offset: index for index, offset in enumerate(accumulate((len(w) + 1 for w in words), initial=0))}

    def convert(node: Tree[Terminal] | Terminal) -> _Shape:
        if isinstance(node, Terminal):
            first = index_at[node.start_pos or 0]
            return _Shape(node.type, first, first + node.count(" ") - 1)
        children = tuple(map(convert, node.children))
        named = tuple(child for child in children if not child.name.startswith("_"))
        return _Shape(str(node.data), children[0].first, children[-1].last, named)

    return convert(tree)


def _whole_words(terminal: TerminalDef) -> None:
    terminal.pattern = PatternRE(f"(?:{terminal.pattern.to_regexp()}) ")


@cache
def _source() -> str:
    return files(__package__).joinpath("phrases.lark").read_text("utf-8")


@cache
def _parser() -> Lark:
    return Lark(_source(), start=["start", "timing"], keep_all_tokens=True, edit_terminals=_whole_words)


@cache
def _vocabulary() -> frozenset[str]:
    rules = re.sub(r"(?m)^//.*", "", _source())
    literals = " ".join(re.findall(r'"[^"\n]*"|/[^/\n]+/', rules))
    words = {*re.findall(r"[a-z]+(?:'s)?", literals), ",", "<", ">", "<=", ">="}
    # Some terminals spell a word in two pieces, as in /long ?press/.
    return frozenset(words | {"longpress", "longtap", "longclick", "mouseover"})
