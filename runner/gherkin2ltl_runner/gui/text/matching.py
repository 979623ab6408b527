"""Decides when two texts are the same name, and when words are found in a text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import unquote, urlsplit

from gherkin2ltl.language.ir.steps import MatchMode
from gherkin2ltl.language.lexicon.numbers import is_in_brackets
from gherkin2ltl.language.lexicon.stemming import stem

_PLAIN = str.maketrans("‘’‚“”„‐–—−", "'''\"\"\"----")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai, Khmer, Japanese, Chinese…
_LETTER = rf"[^\W_{_UNSPACED}]"
_GROUPER = "\0"  # stands for the no-break space in 1 250
_GLYPHS = ("So", "Co")
_STARS = "★☆⭐✩✭✮✯⯨⯪"
_SMALL_WORDS = frozenset(
    {"the", "and", "for", "with", "your", "you", "to", "of", "in", "on", "is", "are", "was", "my", "as", "it"}
    | {"this", "that", "these", "from", "our", "has", "have", "been", "will", "want", "sure", "please", "every"}
)
_MINUS_BEFORE = re.compile(r"(?<![\w%$€£¥₹])(-([a-z]{0,2}[$€£¥₹] ?|(usd|eur|gbp|chf) ?)?|[$€£¥₹] ?-)$")
_MINUS_AFTER = re.compile(r"(?<=[.,]\d\d)-(?!\S)")


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """Drop what does not matter: case, spacing, curly quotes, Unicode form and icon glyphs."""
    if not text.isascii():
        text = _regular(text)
        bare = "".join(" " if unicodedata.category(char) in _GLYPHS else char for char in text)
        text = bare if bare.strip() else text
    return " ".join(text.casefold().split())


def _regular(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return "".join(char for char in text if unicodedata.category(char) != "Cf" and char not in "\ufe0e\ufe0f")


@lru_cache(maxsize=10_000)
def symbols(text: str) -> str:
    """Pick out the emoji, stars and ticks. A step may leave out the screen's, but those that it has count."""
    return "" if text.isascii() else "".join(char for char in _regular(text) if unicodedata.category(char) == "So")


def fold_keeping_symbols(text: str) -> str:
    if text.isascii():
        return fold(text)
    return " ".join("".join(" " if unicodedata.category(c) == "Co" else c for c in _regular(text)).casefold().split())


def _with_symbols_as_words(text: str) -> str:
    spaced = (f" {char} " if unicodedata.category(char) == "So" else char for char in fold_keeping_symbols(text))
    return " ".join("".join(spaced).split())


def is_same(wanted: str, shown: str) -> bool:
    return fold(wanted) == fold(shown) and symbols(wanted) in ("", symbols(shown))


def is_same_name(wanted: str, name: str) -> bool:
    return as_name(name) == as_name(wanted) and symbols(wanted) in ("", symbols(name))


@lru_cache(maxsize=100_000)
def as_name(text: str) -> str:
    return _without_ending(fold(text))


def _without_ending(folded: str) -> str:
    return re.sub(r"(\s*(:|\*|\.\.\.))+$", "", folded) or folded


def spellings(text: str) -> set[str]:
    """Give a name with and without a sign at either end ("+ Add", "Next ›") or an "(optional)"."""
    name = as_name(text)
    return {name, re.sub(r"^[^\w\s]+ | [^\w\s]+$| \((optional|required)\)$", "", name)} - {""}


@lru_cache(maxsize=100_000)
def id_words(identifier: str) -> str:
    """Turn an id into words: `com.app:id/btn_save` is "save"."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", " ", identifier.rpartition("/")[2])
    words = spaced.lower().split()
    noise = {"btn", "button", "id", "txt", "et", "tv", "iv", "img", "input", "field", "fab", "action", "cb", "js"}
    return " ".join([word for word in words if word not in noise] or words)


@lru_cache(maxsize=10_000)
def _words_pattern(words: str, in_ascii: bool) -> re.Pattern[str]:
    phrase = _without_ending(_with_symbols_as_words(words)) if symbols(words) else as_name(words)
    letter = r"[^\W_]" if in_ascii else _LETTER  # the wide ranges take milliseconds to compile
    body = re.sub(r"(?<=\d)\\ (?=\d)", f"[ {_GROUPER}]", re.escape(phrase))
    before = f"(?<!{letter})" if re.match(_LETTER, phrase) else ""
    after = f"(?!{letter})" if re.search(_LETTER + "$", phrase) else ""
    if phrase[:1].isdigit():  # 5 is not in 1.5
        before += rf"(?<!\d[.,'{_GROUPER}])"
    if phrase[-1:].isdigit():
        after += rf"(?![.,'{_GROUPER}]\d)"
    if first := symbols(phrase[:1]):  # three stars are not in five
        before += f"(?<![{_STARS if first in _STARS else first}] )"
    if last := symbols(phrase[-1:]):
        after += f"(?! [{_STARS if last in _STARS else last}])"
    return re.compile(before + body + after)


def all_words(words: str, text: str) -> Iterator[re.Match[str]]:
    """Find the words whole, except in scripts that have no spaces, and a number only with its sign."""
    if not words.strip():
        return
    grouped = text if text.isascii() else re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3})", _GROUPER, text)
    folded = _with_symbols_as_words(grouped) if symbols(words) else fold(grouped)
    if as_name(words).partition(" ")[0] in folded or symbols(words):  # spares most texts the pattern
        yield from filterfalse(_lacks_its_minus, _words_pattern(words, folded.isascii()).finditer(folded))


def _lacks_its_minus(found: re.Match[str]) -> bool:
    if not re.match(r"[$€£¥₹]? ?\d", found[0]):
        return False
    text, (start, end) = found.string, found.span()
    has_minus = _MINUS_BEFORE.search(text, max(start - 8, 0), start) or _MINUS_AFTER.match(text, end)
    return bool(has_minus) or is_in_brackets(text, start, end)


def find_words(words: str, text: str) -> re.Match[str] | None:
    return next(all_words(words, text), None)


def fits(words: str, text: str, fit: MatchMode) -> bool:
    """Return whether the text starts with the words, ends with them, or is just they."""
    if fit == MatchMode.WHOLE:
        return is_same(words, text)
    side = str.startswith if fit == MatchMode.START else str.endswith
    return side(fold(text), fold(words)) and side(symbols(text), symbols(words))


def stands_apart(words: str, text: str) -> bool:
    """Return whether no other word touches them: "Milk" stands apart in "2 × Milk", and not in "Oat Milk"."""
    found = find_words(words, text)
    if found is None:
        return False
    before, after = found.string[: found.start()], found.string[found.end() :]
    return not re.search(r"[^\W\d]{2}[ -]$", before) and not re.match(r"[ -][^\W\d]{2}", after)


def is_url(wanted: str, url: str) -> bool | None:
    """Return whether the address is the wanted one, in full or from its path on, with or without its query.

    A route such as `#/login` is part of the address. Any other fragment may be, so leaving it out gives None.
    """
    url, wanted = unquote(url), unquote(wanted).rstrip("/")
    local, parts = re.sub(r"^\w+://[^/]*", "", url), urlsplit(url)
    route = parts.fragment.partition("?")[0]
    if url and wanted in (each.rstrip("/") for each in (url, local, f"{parts.path}#{route}")):
        return True
    if not url or wanted != parts.path.rstrip("/"):
        return False
    if not route.strip("/!"):
        return True
    return False if route.startswith(("/", "!")) else None


def letters(text: str) -> str:
    """Keep only letters and digits, so that the screens "Log in", "login" and "log-in" are one."""
    return re.sub(r"[\W_]", "", fold(text)) or fold(text)


@lru_cache(maxsize=100_000)
def stems(text: str) -> frozenset[str]:
    """Cut words to rough stems, which steer the search and never decide a match."""
    words = re.findall(r"[^\W\d_]{2,}", fold(text).replace("colour", "color"))
    return frozenset(stem(word) for word in words if word not in _SMALL_WORDS)
