import pytest

from gherkin2ltl.language.syntax.nodes import QuotedTextUnknown
from gherkin2ltl.language.syntax.parser import parse
from gherkin2ltl.language.syntax.patterns import PatternCompiler

SENTENCE = parse('I tapped "Edit" in the "Milk" row and then the Save button')
COMPILER = PatternCompiler({"capital": lambda node: node.text.istitle()}, {}, {}, {"$placed": "[inside]"})


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("tap widget quoted", ["Edit"]),
        ("..quoted", ["Edit", "Milk"]),
        ("..noun #-1", ["button"]),
        ("..widget [<inside] noun", ["row"]),
        ("tap widget !$placed", ["the Save button"]),
        ("tap widget $placed @next words :capital", ["Save"]),
        ("(..words | myself)", ["Save", "I"]),
        ('tap @first "tap" ~/ed$/', ["tapped"]),
        ("..words @before", ["the"]),
        ("..words @rest /button$/", ["Save button"]),
        ("myself @before", []),
        ("* name=tap widget #3", []),
    ],
)
def test_a_pattern_finds_its_nodes(pattern, found):
    assert [node.text for node in COMPILER.compile(pattern)([SENTENCE])] == found


def test_an_outline_knows_only_whether_quotes_are_empty():
    one, other, blank = (parse(f'I tap "{name}"').outline() for name in ("A", "B", ""))
    assert one == other != blank
    with pytest.raises(QuotedTextUnknown):
        COMPILER.compile("..quoted :capital")([one])
