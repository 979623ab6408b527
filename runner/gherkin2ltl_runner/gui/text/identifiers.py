"""Tells an id or a class that someone named from one that a tool made up, which changes with the next build."""

import re
from functools import lru_cache

from gherkin2ltl_runner.gui.text.matching import id_words

MIN_WORD = 3  # letters, on average. Random letters in both cases fall into shorter pieces
_OF_A_TOOL = re.compile(
    r"(css|sc|jsx|svelte|emotion|astro|mui|radix|headlessui|mantine|rc|ng)[-_]|(jss|ember)\d|react-aria|_|.*[:«]"
)
_HASH = re.compile(r"[a-z]\d+[a-z]|(?<![a-z\d])\d+[a-z]{2}|[a-z]\d{3}", re.IGNORECASE)
_SHORT_WORDS = ("ok", "up", "go", "no", "to", "cc")


@lru_cache(maxsize=100_000)
def is_generated(identifier: str) -> bool:
    """Return whether it has a tool's prefix or a hash, or says nothing, as the "p-2" of a style does."""
    own = identifier.rpartition("/")[2]
    words = [word for word in re.findall(r"[^\W\d]+", id_words(own)) if word not in _SHORT_WORDS]
    is_wordless = sum(map(len, words)) < MIN_WORD * len(words) or not any(map(str.isalpha, own))
    return bool(_OF_A_TOOL.match(own) or _HASH.search(own) or is_wordless)
