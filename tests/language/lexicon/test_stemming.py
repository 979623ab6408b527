import re

import pytest

from gherkin2ltl.language.lexicon.pos import singular
from gherkin2ltl.language.lexicon.stemming import in_either_number, stem

NOUNS = [("item", "items"), ("box", "boxes"), ("entry", "entries"), ("shelf", "shelves"), ("note", "notes")]


@pytest.mark.parametrize(("one", "many"), NOUNS)
def test_a_noun_is_known_in_either_number(one, many):
    assert singular(many) == singular(one) == one
    assert re.fullmatch(in_either_number(f"{one} left"), f"{many} left")
    assert re.fullmatch(in_either_number(f"{many} left"), f"{one} left")
    assert not re.fullmatch(in_either_number(f"{one} left"), f"{one}ful left")


def test_the_forms_of_a_word_share_a_stem_and_short_words_keep_theirs():
    assert len({stem(word) for word in ("save", "saves", "saved", "saving")}) == 1
    assert [stem(word) for word in ("red", "bus", "king")] == ["red", "bus", "king"]
