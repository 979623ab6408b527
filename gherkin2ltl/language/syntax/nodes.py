"""Joins a parse tree, which steps of one shape share, to the words of one step."""

from collections.abc import Iterator

from gherkin2ltl.language.syntax.chart_parser import Tree
from gherkin2ltl.language.syntax.lexer import QUOTED, Token


class Node:
    """Covers the tokens `first` to `last`. `plain` is their shapes, and `names` are those of its children."""

    __slots__ = ("_parent", "_step", "_tokens", "_tree", "first", "last", "name", "names", "plain")

    def __init__(self, tree: Tree, step: str, tokens: list[Token], parent: "Node | None" = None) -> None:
        self._tree, self._step, self._tokens, self._parent = tree, step, tokens, parent
        self.name, self.names, self.plain = tree.name, tree.names, tree.plain
        self.first, self.last = tree.first, tree.last

    def _child(self, tree: Tree) -> "Node":
        return self.__class__(tree, self._step, self._tokens, self)

    def __iter__(self) -> Iterator["Node"]:
        return map(self._child, self._tree.children)

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __getitem__(self, name: str) -> "Node":
        return self._child(self._tree.first_children[name])

    def all(self, *names: str) -> list["Node"]:
        """List its children of those names."""
        if self.names.isdisjoint(names):
            return []
        return [self._child(tree) for tree in self._tree.children if tree.name in names]

    def get(self, *names: str) -> "Node | None":
        """Return its first child of one of those names."""
        if self.names.isdisjoint(names):
            return None
        return self[names[0]] if len(names) == 1 else self.all(*names)[0]

    def deep(self, *names: str) -> list["Node"]:
        """List its descendants of those names, in the step's order."""
        found: list[Node] = []
        for tree in () if self._tree.descendants.isdisjoint(names) else self._tree.children:
            if tree.name in names:
                found.append(self._child(tree))
            if not tree.descendants.isdisjoint(names):
                found += self._child(tree).deep(*names)
        return found

    @property
    def up(self) -> "Node":
        """Return its parent. The sentence is its own."""
        return self._parent or self

    @property
    def sentence(self) -> "Node":
        return self._parent.sentence if self._parent else self

    def stretch(self, first: int, last: int) -> list["Node"]:
        """Make a child of any run of the sentence's tokens, or none if there is no such run."""
        if not 0 <= first <= last < len(self._tokens):
            return []
        return [self._child(Tree("", first, last, " ".join([each.shape for each in self._tokens[first : last + 1]])))]

    def word(self, index: int) -> "Node":
        return self._child(Tree("", index, index, self._tokens[index].shape))

    @property
    def words(self) -> list["Node"]:
        return [self.word(index) for index in range(self.first, self.last + 1)]

    @property
    def leaf(self) -> "Node":
        """Find the innermost rule or terminal that covers its first word."""
        node = self.sentence
        while inner := next((child for child in node if child.first <= self.first <= child.last), None):
            node = inner
        return node

    @property
    def token(self) -> Token:
        """Return its first token."""
        return self._tokens[self.first]

    @property
    def span(self) -> tuple[int, int]:
        return self._tokens[self.first].start, self._tokens[self.last].end

    @property
    def shape_before(self) -> str:
        return self._tokens[self.first - 1].shape if self.first else ""

    @property
    def text(self) -> str:
        """Return it as written. Of quoted text, that is what is inside the quotes."""
        first, last = self._tokens[self.first], self._tokens[self.last]
        return first.text if first is last else " ".join(self._step[first.start : last.end].split())

    @property
    def is_quoted(self) -> bool:
        return self.plain == QUOTED

    @property
    def is_blank(self) -> bool:
        """Return whether it is quotes with nothing in them. An outline knows that much."""
        return self.is_quoted and not self.token.text.strip()

    @property
    def unquoted_words(self) -> list[str]:
        return [token.text for token in self._tokens[self.first : self.last + 1] if token.shape != QUOTED]

    def outline(self) -> "Outline":
        outline = Outline(self._tree, self._step, self._tokens)
        outline.name = self.name
        words = [token.text if token.shape != QUOTED else not token.text.strip() for token in self._tokens]
        outline.key = (self._tree, self.name, *words)
        return outline


class QuotedTextUnknown(Exception):
    """Signals that an answer depends on what is inside the quotes."""


class Outline(Node):
    """Stands for all the sentences that differ only inside their quotes, so that work on it can be cached."""

    __slots__ = ("key",)
    key: tuple[object, ...]

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outline) and self.key == other.key

    @property
    def text(self) -> str:
        if QUOTED in self.plain:
            raise QuotedTextUnknown
        return super().text
