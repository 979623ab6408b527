"""Finds nodes in a parse tree with patterns, much as CSS or XPath finds them in a document.

A pattern is a row of steps. Each takes the nodes that the step before it gave, and moves from them or keeps some.

    Moves                                        Tests
    widget,entry  the children of those names    "open|load"  its plain form is that, as a whole
    *             all the children               /re/         its plain form has that in it
    ..inside      the descendants of that name   ~/re/        its text as written has that in it
    <  <tap       the parent, if of that name    :fields,key  it passes one of those named tests
    @first        a move of `_MOVES` below       noun=row     it has one of those values for the feature
    #1  #-1       the first or the last so far   [pattern]    the pattern finds something from it
    .             the node itself                !step        the step finds nothing from it

`(a | b)` gives what `a` finds and then what `b` does, and `$name` stands for a named pattern. So
`clear widget noun=field [inside] noun` is the noun of each field that is cleared and has a place.
"""

import re
from collections.abc import Callable, Mapping

from gherkin2ltl.language.syntax.nodes import Node

Pattern = Callable[[list[Node]], list[Node]]
Test = Callable[[Node], object]
Move = Callable[[Node], list[Node]]

_PIECE = re.compile(r'~?/(?:\\.|[^/\\])*/|"[^"]*"|[()\[\]|!]|[^\s()\[\]|!]+')
_MOVES: dict[str, Move] = {
    "sentence": lambda node: [node.sentence],
    "words": lambda node: node.words,
    "first": lambda node: [node.word(node.first)],
    "last": lambda node: [node.word(node.last)],
    "before": lambda node: node.up.stretch(node.first - 1, node.first - 1),  # the word before it
    "after": lambda node: node.up.stretch(node.last + 1, node.last + 1),
    "lead": lambda node: node.up.stretch(0, node.first - 1),  # all that is before it, as one node
    "rest": lambda node: node.up.stretch(node.first, node.sentence.last),  # it and all that follows
    "previous": lambda node: [each for each in node.up.all(node.name) if each.first < node.first],  # of its name
    "next": lambda node: [each for each in node.up.all(node.name) if each.first > node.first],
    "leaf": lambda word: [word.leaf],
}
_TESTS: dict[str, Test] = {
    "leading": lambda node: node.first == node.up.first,
    "trailing": lambda node: node.last == node.up.last,
}


class PatternCompiler:
    """Turns patterns into functions, with the caller's own tests, features and moves beside those above."""

    def __init__(
        self,
        tests: Mapping[str, Test],
        features: Mapping[str, Callable[[Node], list[str]]],
        moves: Mapping[str, Move],
        named_patterns: Mapping[str, str],
    ) -> None:
        self._tests, self._moves = {**_TESTS, **tests}, {**_MOVES, **moves}
        self._features = {"name": lambda node: [node.name], **features}
        self._named: dict[str, Pattern] = {}
        for name, source in named_patterns.items():
            self._named[name] = self.compile(source)

    def compile(self, source: str) -> Pattern:
        return self._alternatives(["", *reversed(_PIECE.findall(source))], until="")

    def _alternatives(self, pieces: list[str], until: str) -> Pattern:
        rows: list[list[Pattern]] = [[]]
        while (piece := pieces.pop()) != until:
            if piece == "|":
                rows.append([])
            else:
                rows[-1].append(self._step(piece, pieces))
        alternatives = [_in_turn(row) for row in rows]
        if len(alternatives) == 1:
            return alternatives[0]
        return lambda nodes: [found for each in alternatives for found in each(nodes)]

    def _step(self, piece: str, pieces: list[str]) -> Pattern:
        match piece[0]:
            case "(":
                return self._alternatives(pieces, until=")")
            case "[":
                inner = self._alternatives(pieces, until="]")
                return lambda nodes: [node for node in nodes if inner([node])]
            case "!":
                step = self._step(pieces.pop(), pieces)
                return lambda nodes: [node for node in nodes if not step([node])]
            case "$":
                return self._named[piece]
            case "#":
                index = int(piece[1:])
                return lambda nodes: nodes[index - 1 : index] if index > 0 else nodes[index:][:1]
        if test := self._test(piece):
            return lambda nodes: list(filter(test, nodes))
        move = self._move(piece)
        return lambda nodes: move(nodes[0]) if len(nodes) == 1 else [found for node in nodes for found in move(node)]

    def _test(self, piece: str) -> Test | None:
        match piece[0]:
            case '"':
                return lambda node: re.fullmatch(piece[1:-1], node.plain)
            case "/":
                return lambda node: re.search(piece[1:-1], node.plain)
            case "~":
                return lambda node: re.search(piece[2:-1], node.text)
            case ":":
                tests = [self._tests[name] for name in piece[1:].split(",")]
                return tests[0] if len(tests) == 1 else lambda node: any(test(node) for test in tests)
        key, _, listed = piece.partition("=")
        if not listed:
            return None
        feature, values = self._features[key], frozenset(listed.split(","))
        return lambda node: not values.isdisjoint(feature(node))

    def _move(self, piece: str) -> Move:
        names = piece.lstrip(".<").split(",")
        if piece.startswith("@"):
            return self._moves[piece[1:]]
        if piece.startswith("<"):
            return lambda node: [node.up] if piece == "<" or node.up.name in names else []
        if piece.startswith(".."):
            return lambda node: node.deep(*names)
        if piece == ".":
            return lambda node: [node]
        return list if piece == "*" else lambda node: node.all(*names)


def _in_turn(steps: list[Pattern]) -> Pattern:
    def pattern(nodes: list[Node]) -> list[Node]:
        for step in steps:
            if not (nodes := step(nodes)):
                break
        return nodes

    return steps[0] if len(steps) == 1 else pattern
