"""When two pieces of text are the same name, and when words are found in a text."""

import re
import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans("‘’‚“”„‐–—−", "'''\"\"\"----")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai, Khmer, Japanese, Chinese…
_LETTER = rf"[^\W_{_UNSPACED}]"
_GROUPER = "\0"  # stands for the no-break space in 1 250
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
    """A name, and the same without a sign that stands apart at either end ("+ Add", "Next ›") or an "(optional)"."""
    name = as_name(text)
    return {name, re.sub(r"^[^\w\s]+ | [^\w\s]+$| \((optional|required)\)$", "", name)} - {""}


@lru_cache(maxsize=100_000)
def id_words(identifier: str) -> str:
    """`com.app:id/btn_save` is "save"."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", " ", identifier.rpartition("/")[2])
    words = spaced.lower().split()
    noise = {"btn", "button", "id", "txt", "et", "tv", "iv", "img", "input", "field", "fab", "action", "cb", "js"}
    return " ".join([word for word in words if word not in noise] or words)


@lru_cache(maxsize=10_000)
def _words_pattern(words: str, in_ascii: bool) -> re.Pattern[str]:
    phrase = as_name(words)
    letter = r"[^\W_]" if in_ascii else _LETTER  # the wide ranges take milliseconds to compile
    body = re.sub(r"(?<=\d)\\ (?=\d)", f"[ {_GROUPER}]", re.escape(phrase))
    before = f"(?<!{letter})" if re.match(_LETTER, phrase) else ""
    after = f"(?!{letter})" if re.search(_LETTER + "$", phrase) else ""
    if re.match(r"[$€£¥₹]? ?\d", phrase):  # 5 is not in 1.5, nor $5 in -$5
        before += rf"(?<!\d[.,{_GROUPER}])(?<!\W-)(?<!^-)"
    if phrase[-1:].isdigit():
        after += rf"(?![.,{_GROUPER}]\d)"
    return re.compile(before + body + after)


def find_words(words: str, text: str) -> re.Match[str] | None:
    """Whole words only, except in scripts that have no spaces."""
    grouped = text if text.isascii() else re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3})", _GROUPER, text)
    folded = fold(grouped)
    return _words_pattern(words, folded.isascii()).search(folded) if words.strip() else None


def stands_apart(words: str, text: str) -> bool:
    """With no other word up against them: "Milk" does in "Milk (2)" and "2 × Milk", and not in "Oat Milk"."""
    found = find_words(words, text)
    if found is None:
        return False
    before, after = found.string[: found.start()], found.string[found.end() :]
    return not re.search(r"[^\W\d]{2}[ -]$", before) and not re.match(r"[ -][^\W\d]{2}", after)


def letters(text: str) -> str:
    """For the names of screens, where "Log in", "login" and "log-in" are one."""
    return re.sub(r"[\W_]", "", fold(text)) or fold(text)


@lru_cache(maxsize=100_000)
def stems(text: str) -> frozenset[str]:
    """Rough word stems. They steer the search and never decide a match."""
    words = re.findall(r"[^\W\d_]{2,}", fold(text).replace("colour", "color"))
    small = {"the", "and", "for", "with", "your", "you", "to", "of", "in", "on", "is", "are", "was", "my", "as", "it"}
    return frozenset(re.sub(r"(?<=\w{3})(ing|ed|es|s|e)$", "", word) for word in words if word not in small)
