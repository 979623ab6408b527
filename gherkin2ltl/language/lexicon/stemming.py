"""Takes the endings off English words, for the lexer, the word lists and the search alike."""

import re
from collections.abc import Iterator

# Each ending, with what takes its place in the plain form.
Endings = tuple[tuple[str, str], ...]
PLURAL: Endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
INFLECTED: Endings = (("ies", "y"), ("ied", "y"), *PLURAL[:2], ("d", ""), ("ed", ""), ("ing", "e"), ("ing", ""))
_LONGEST_FIRST: Endings = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("e", ""))


def plain_forms(word: str, endings: Endings, shortest: int = 0) -> Iterator[str]:
    """Propose what a word may be without each ending that it has, where that leaves at least `shortest` letters."""
    for ending, plain in endings:
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            yield word.removesuffix(ending) + plain


def stem(word: str) -> str:
    """Cut a word to a rough stem that its forms share, with no dictionary: "sav" for "save", "saved" and "saving"."""
    return next(plain_forms(word, _LONGEST_FIRST, shortest=3), word)


def in_either_number(text: str) -> str:
    """Make a regular expression for a text with each of its words in the singular or the plural."""

    def forms(word: re.Match[str]) -> str:
        singulars = [word[0], *plain_forms(word[0], PLURAL, shortest=2)]
        plurals = [
            each.removesuffix(plain) + end for each in singulars for end, plain in PLURAL if each.endswith(plain)
        ]
        return f"(?:{'|'.join(sorted({*singulars, *plurals}))})"

    return re.sub(r"\w{2,}", forms, re.escape(text))
