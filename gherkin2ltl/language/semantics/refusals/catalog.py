"""Reads the error productions in the .rules files.

    $name = PATTERN         names a pattern, for the rest of this file and those after it
    == PATTERN              picks, from the sentence, the nodes that the productions below are tried on
    code: hint              opens a refusal. With no hint, it adds to the earlier one of that code
      When I ^paste "x"     is an example, which the tests run. The caret marks the word that is in the way
        PATTERN             leads from one of those nodes to that word, if the wording is wrong

A pattern can go on over further lines that are indented by four. The first production that matches wins. In a hint,
{word} stands for the words in the way.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gherkin2ltl.language.syntax.nodes import Node
from gherkin2ltl.language.syntax.parser import UnsupportedWording

FAMILIES = ("sentences", "names", "verbs", "widgets", "actions", "assertions", "meanings")


class Production(NamedTuple):
    code: str
    example: str
    pattern: str  # empty if the code raises it


class Section(NamedTuple):
    context: str
    productions: list[Production]


@dataclass
class Catalog:
    hints: dict[str, str] = field(default_factory=dict)
    named_patterns: dict[str, str] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)


@cache
def catalog() -> Catalog:
    found, code = Catalog(), ""
    for family in FAMILIES:
        text = files(__package__).joinpath(f"{family}.rules").read_text("utf-8")
        for entry in re.findall(r"(?m)^[^#\n].*(?:\n    .*)*", text):
            if entry.startswith("$"):
                name, _, pattern = entry.partition(" = ")
                found.named_patterns[name] = pattern
            elif entry.startswith("=="):
                found.sections.append(Section(entry.removeprefix("=="), []))
            elif entry.startswith(" "):
                example, _, pattern = entry.strip().partition("\n")
                found.sections[-1].productions.append(Production(code, example, pattern))
            else:
                code, _, hint = entry.partition(":")
                found.hints.setdefault(code, hint.strip())
    return found


def refusal(code: str, at: Node, **details: str) -> UnsupportedWording:
    """Make the refusal of that code, pointing at a node."""
    hint = catalog().hints[code].format(word=at.text, Word=at.text.capitalize(), **details)
    return UnsupportedWording(code, hint, at)
