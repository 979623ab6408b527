"""When two pieces of text are the same name, and when words are found in a text."""

import re
import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans("‘’‚“”„–—−", "'''\"\"\"---")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai, Khmer, Japanese, Chinese…
_LETTER = rf"[^\W_{_UNSPACED}]"
_GLYPHS = ("So", "Co")


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """Without what does not matter: case, spacing, curly quotes, Unicode form and icon glyphs."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
        text = "".join(char for char in text if unicodedata.category(char) != "Cf" and char not in "\ufe0e\ufe0f")
        bare = "".join(" " if unicodedata.category(char) in _GLYPHS else char for char in text)
        text = bare if bare.strip() else text
    return " ".join(text.casefold().split())


@lru_cache(maxsize=100_000)
def as_name(text: str) -> str:
    folded = fold(text)
    return re.sub(r"(\s*(:|\*|\.\.\.))+$", "", folded) or folded


def spellings(text: str) -> set[str]:
    """A name, and the same without a sign that stands apart at either end, as in "+ Add" or "Next ›"."""
    name = as_name(text)
    return {name, re.sub(r"^[^\w\s]+ | [^\w\s]+$", "", name)} - {""}


@lru_cache(maxsize=100_000)
def id_words(identifier: str) -> str:
    """`com.app:id/btn_save` is "save"."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", " ", identifier.rpartition("/")[2])
    words = spaced.lower().split()
    noise = {"btn", "button", "id", "txt", "et", "tv", "iv", "img", "input", "field", "fab", "action", "cb", "js"}
    return " ".join([word for word in words if word not in noise] or words)


@lru_cache(maxsize=10_000)
def _words_pattern(words: str) -> re.Pattern[str]:
    phrase = as_name(words)
    before = f"(?<!{_LETTER})" if re.match(_LETTER, phrase) else ""
    after = f"(?!{_LETTER})" if re.search(_LETTER + "$", phrase) else ""
    if phrase[:1].isdigit():  # 5 is not in 1.5 or in -5
        before += r"(?<!\d[.,])(?<!\W-)(?<!^-)"
    if phrase[-1:].isdigit():
        after += r"(?![.,]\d)"
    return re.compile(before + re.escape(phrase) + after)


def find_words(words: str, text: str) -> re.Match[str] | None:
    """Whole words only, except in scripts that have no spaces."""
    return _words_pattern(words).search(fold(text)) if words.strip() else None


def letters(text: str) -> str:
    """For the names of screens, where "Log in", "login" and "log-in" are one."""
    return re.sub(r"[\W_]", "", fold(text)) or fold(text)


@lru_cache(maxsize=100_000)
def stems(text: str) -> frozenset[str]:
    """Rough word stems. They steer the search and never decide a match."""
    words = re.findall(r"[^\W\d_]{2,}", fold(text).replace("colour", "color"))
    small = {"the", "and", "for", "with", "your", "you", "to", "of", "in", "on", "is", "are", "was", "my", "as", "it"}
    return frozenset(re.sub(r"(?<=\w{3})(ing|ed|es|s|e)$", "", word) for word in words if word not in small)
