import pytest

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.printing.english import claim
from tests.language.semantics.test_phrases import read


@pytest.mark.parametrize("kind", sorted(set(AssertionKind) - {AssertionKind.PREDICATE}))
def test_a_rows_example_asserts_it_and_is_read_back(kind):
    [expect] = read(kind.example)
    assert expect.observation.kind == kind
    assert atoms.read_atom(atoms.observation_atom(expect.observation)) == expect.observation
    assert all(word in claim(expect) for word in kind.example.split('"')[1::2])
