"""Finds the best parse of a few words under an ambiguous grammar, top-down, with a chart.

Lark reads the grammar. Its own Earley parser takes some forty times as long on a step, and cannot be told that a
wildcard costs more on one word than on another.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gherkin2ltl.language.syntax.grammar_tables import Rule, tables_of

WILDCARD = "WORD"


@dataclass(frozen=True, eq=False)
class Tree:
    """Covers the words `first` to `last` with a rule or terminal. Names that start with "_" are left out."""

    name: str
    first: int
    last: int
    plain: str  # those words
    children: tuple["Tree", ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(child.name for child in self.children)

    @cached_property
    def first_children(self) -> dict[str, "Tree"]:
        return {child.name: child for child in reversed(self.children)}

    @cached_property
    def descendants(self) -> frozenset[str]:
        return self.names.union(*(child.descendants for child in self.children))


@dataclass
class _Prefix:
    """Holds the alternatives of a rule that begin alike, as a trie."""

    following: dict[str, "_Prefix"] = field(default_factory=dict)
    ending: Rule | None = None


class _Parse(NamedTuple):
    score: int  # the priorities of its rules, less the cost of its wildcards
    earliness: int  # of equal scores, the alternative that is written first wins
    trees: tuple[Tree, ...]


class Grammar:
    """Holds a grammar with no empty rule, and no left recursion but a rule's own, as `*` and `+` make."""

    def __init__(self, source: str, starts: list[str]) -> None:
        terminals, rules = tables_of(source, starts)
        self.terminals = {each.name: re.compile(f"(?:{each.pattern}) ") for each in terminals}
        self.priorities = {each.name: each.priority for each in terminals}
        self.rules: dict[str, _Prefix] = {}
        for rule in rules:
            prefix = self.rules.setdefault(rule.origin, _Prefix())
            for symbol in rule.expansion:
                prefix = prefix.following.setdefault(symbol, _Prefix())
            prefix.ending = rule

    def parse(self, words: Sequence[str], costs: Sequence[int], start: str) -> Tree | int:
        """Return the best tree, or the index of the first word that cannot follow those before it."""
        chart = _Chart(self, words, costs)
        whole = chart.parses(start, 0).get(len(words))
        return whole.trees[0] if whole else chart.furthest


class _Chart:
    def __init__(self, grammar: Grammar, words: Sequence[str], costs: Sequence[int]) -> None:
        self._grammar, self._costs = grammar, costs
        self._text = "".join(f"{word} " for word in words)
        self._offsets = list(accumulate((len(word) + 1 for word in words), initial=0))
        self._known: list[dict[str, dict[int, _Parse]]] = [{} for _ in self._offsets]
        self.furthest = 0

    def parses(self, symbol: str, start: int) -> dict[int, _Parse]:
        """Map each place where the symbol can end to its best parse."""
        best = self._known[start].get(symbol)
        if best is None:
            best = self._known[start][symbol] = {}
            if symbol in self._grammar.rules:
                self._expand(symbol, start, best)
            else:
                self._scan(symbol, start, best)
        return best

    def _tree(self, name: str, start: int, end: int, children: tuple[Tree, ...] = ()) -> Tree:
        return Tree(name, start, end - 1, self._text[self._offsets[start] : self._offsets[end] - 1], children)

    def _scan(self, terminal: str, start: int, best: dict[int, _Parse]) -> None:
        if found := self._grammar.terminals[terminal].match(self._text, self._offsets[start]):
            end = start + found[0].count(" ")
            trees = () if terminal.startswith("_") else (self._tree(terminal, start, end),)
            best[end] = _Parse(
                -self._costs[start] if terminal == WILDCARD else self._grammar.priorities[terminal], 0, trees
            )
            self.furthest = max(self.furthest, end)

    def _expand(self, symbol: str, start: int, best: dict[int, _Parse]) -> None:
        alternatives = self._grammar.rules[symbol]
        found: dict[int, _Parse] = {}

        def complete(prefix: _Prefix, at: int, so_far: _Parse) -> None:
            for rule, end, (score, _, trees) in self._continue(prefix, {at: so_far}):
                rank = score + rule.priority, -rule.order
                if end not in found or rank > found[end][:2]:
                    name = rule.name
                    found[end] = _Parse(*rank, trees if name[0] == "_" else (self._tree(name, start, end, trees),))

        complete(alternatives, start, _Parse(0, 0, ()))  # `best` is still empty, so a left recursion ends here
        for end in range(start, len(self._offsets)) if symbol in alternatives.following else ():
            if end in found:
                complete(alternatives.following[symbol], end, found[end])
        best |= found

    def _continue(self, prefix: _Prefix, reached: dict[int, _Parse]) -> Iterator[tuple[Rule, int, _Parse]]:
        """Yield the ways to finish a prefix. `reached` has its best parse for each place where it can end."""
        if prefix.ending:
            yield from ((prefix.ending, end, parse) for end, parse in reached.items())
        for symbol, longer in prefix.following.items():
            further: dict[int, _Parse] = {}
            for middle, left in reached.items():
                for end, right in self.parses(symbol, middle).items():
                    if end not in further or left.score + right.score > further[end].score:
                        further[end] = _Parse(left.score + right.score, 0, left.trees + right.trees)
            if further:
                yield from self._continue(longer, further)
