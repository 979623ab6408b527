"""Checks only the scenarios that an edit has changed, since merely parsing a long file takes longer than a keystroke."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gherkin2ltl.errors import Problem
from gherkin2ltl_runner.authoring.keywords import keywords_of

_UNPARSED = ("gherkin-syntax", "wrong-language", "file-too-large")  # with these, nothing else was looked at
_NAMES_A_LINE = re.compile(r"\bline \d")


class Block(NamedTuple):
    """Holds a heading with its tags, and all up to the next."""

    start: int  # the number of lines before it
    text: str
    is_scenario: bool
    context: int  # how many other headings, such as a Rule or a Background, come before it

    @property
    def lines(self) -> range:
        return range(self.start + 1, self.start + self.text.count("\n") + 1)


class IncrementalCheck:
    """Keeps the problems of one file's blocks. `check` finds those of any text, as that file."""

    def __init__(self, file: str, check: Callable[[str], list[Problem]]) -> None:
        self._file, self._check = file, check
        self._shared: list[str] = []  # the blocks that are no scenarios, on which each scenario depends
        self._known: dict[tuple[int, str], list[Problem]] = {}  # their lines count from the block's start
        self._elsewhere: list[Problem] = []

    def problems(self, text: str) -> list[Problem]:
        blocks = split(text)
        shared = [block.text for block in blocks if not block.is_scenario]
        if shared != self._shared:
            self._shared, self._known = shared, {}
        due = [block for block in blocks if not block.is_scenario or (block.context, block.text) not in self._known]
        if any((block.context, block.text) not in self._known for block in due):
            found = self._check_blocks(due)
            if len(due) < len(blocks) and any(map(_names_a_line, found)):  # it would be a line of the excerpt
                due, found = blocks, self._check_blocks(blocks)
            if any(problem.code in _UNPARSED and problem.file == self._file for problem in found):
                return found
            self._keep(due, found)
        known = {(block.context, block.text): self._known[block.context, block.text] for block in blocks}
        self._known = {key: found for key, found in known.items() if not any(map(_names_a_line, found))}
        placed = (replace(each, line=each.line + b.start) for b in blocks for each in known[b.context, b.text])
        return [*self._elsewhere, *placed]

    def _check_blocks(self, blocks: Sequence[Block]) -> list[Problem]:
        lines = [line for block in blocks for line in block.lines]
        return [
            replace(each, line=lines[min(each.line, len(lines)) - 1]) if each.file == self._file else each
            for each in self._check("".join(block.text for block in blocks))
        ]

    def _keep(self, blocks: Sequence[Block], found: list[Problem]) -> None:
        self._elsewhere = [each for each in found if each.file != self._file]
        fresh: dict[int, list[Problem]] = {block.start: [] for block in blocks}
        starts = {line: block.start for block in blocks for line in block.lines}
        for each in (each for each in found if each.file == self._file):
            fresh[starts[each.line]].append(replace(each, line=each.line - starts[each.line]))
        self._known |= {(block.context, block.text): fresh[block.start] for block in blocks}


def _names_a_line(problem: Problem) -> bool:
    return _NAMES_A_LINE.search(f"{problem.message} {problem.advice}") is not None


def split(text: str) -> list[Block]:
    """Cut a file before each heading that is in no doc string."""
    keywords, text = keywords_of(text), text + "\n"
    scenario = "|".join(map(re.escape, (*keywords["scenario"], *keywords["scenario_outline"])))
    other = "|".join(map(re.escape, (*keywords["rule"], *keywords["background"])))
    pattern = (
        rf'(?m)^[ \t]*("""|```)[\s\S]*?(?:^[ \t]*\1|\Z)'
        rf"|^(?:[ \t]*@.*\n(?:[ \t]*(?:[@#].*)?\n)*+)?[ \t]*(?:({scenario})|{other}):"
    )
    cuts = [(0, False), *((each.start(), bool(each[2])) for each in re.finditer(pattern, text) if not each[1])]
    blocks, start, context = [], 0, 0
    for (first, is_scenario), (end, _) in zip(cuts, [*cuts[1:], (len(text), False)], strict=True):
        blocks.append(Block(start, text[first:end], is_scenario, context))
        start, context = start + text.count("\n", first, end), context + (not is_scenario)
    return blocks
