"""Reads the grammar's examples. The tests run them, and `phrases` and the manual's page print them."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gherkin2ltl.language.ir.assertions import AssertionKind


class Example(NamedTuple):
    section: str
    text: str
    note: str
    argument: tuple[str, ...]  # the lines of a table or doc string


def all_examples() -> tuple[Example, ...]:
    """Return the examples of all three files, and that of any assertion which they leave out."""
    listed = (*examples(), *examples("browser_examples.txt"), *examples("server_examples.txt"))
    texts = {"", *(example.text for example in listed)}
    others = [Example("More checks", kind.example, "", ()) for kind in AssertionKind if kind.example not in texts]
    return (*listed, *others)


@cache
def examples(file: str = "examples.txt") -> tuple[Example, ...]:
    """Read a file of examples: by default, those that are about the screen and so hold on one page."""
    found: list[Example] = []
    section = ""
    for line in files(__package__).joinpath(file).read_text("utf-8").splitlines():
        if line.startswith("# "):
            section = line[2:]
        elif line.startswith(" "):
            found[-1] = found[-1]._replace(argument=(*found[-1].argument, line.strip()))
        elif line:
            text, _, note = line.partition(" -- ")
            found.append(Example(section, text, note, ()))
    return tuple(found)
