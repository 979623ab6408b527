"""What kind of word an English word is. This decides whether it may stand, unquoted, where the grammar takes any word.

A word that is only description is left out of the formula, so it must be on a list of nouns that can be. A word before a
widget's noun is looked for on the screen, so it may be unknown, but it must not say how, where or how many.
"""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files


class WordClass(Enum):
    FUNCTION = auto()  # a negation, quantifier, preposition, pronoun or the like
    MODIFIER = auto()  # an adjective, participle or adverb
    LABEL = auto()  # an adjective or verb that often begins a widget's name
    NOUN = auto()
    UNKNOWN = auto()  # to the dictionary


_MODIFYING = re.compile(
    r"(un|non)-.+|\w{3,}(ed|ly|ing|est|able|ible|less|ful|ish|most)|.+-(\w+ed|out|off|up|through|only|free)"
)
_IRREGULAR_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman"}


def _read(name: str) -> str:
    return files(__package__).joinpath("data", name).read_text("utf-8")


@cache
def _lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in tomllib.loads(_read("classes.toml")).items()}


@cache
def _dictionary(name: str) -> frozenset[str]:
    return frozenset(_read(f"{name}.txt").split())


def is_listed(word: str, name: str) -> bool:
    """Whether it is in that list of words/classes.toml."""
    return word.lower() in _lists()[name]


def is_kind(word: str, *names: str) -> bool:
    """Whether it, or its singular, is in one of those lists."""
    return any(is_listed(word, name) or is_listed(singular(word.lower()), name) for name in names)


def is_thing(word: str) -> bool:
    """Whether it is something that an app keeps a list of."""
    return goes_by_a_name(singular(word.lower())) or is_kind(word, "things", "people", "counted")


def is_person(word: str) -> bool:
    """Whether it may be the subject of a step. In software, "the importer" or "the loader" is a program."""
    return is_listed(word, "people") or (word in _dictionary("persons") and not is_kind(word, "programs", "furniture"))


def goes_by_a_name(word: str) -> bool:
    """Whether, beside a name, it can only be the named thing. A word that any other list has may be something else."""
    word = word.lower()
    is_listed_anywhere = any(word in each for each in _lists().values())
    return is_listed(word, "titled") or (word in _dictionary("concrete") and not is_listed_anywhere)


def _is_noun(word: str) -> bool:
    return word in _lists()["nouns"] or word in _dictionary("nouns")


def is_in_dictionary(word: str) -> bool:
    word = word.lower()
    return (
        _is_noun(singular(word)) or word in _dictionary("modifiers") or any(word in each for each in _lists().values())
    )


@lru_cache(maxsize=10_000)
def singular(word: str) -> str:
    """Of a word in lower case. Any other word than a known noun's plural stays as it is."""
    if word in _IRREGULAR_PLURALS or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word == "news":
        return _IRREGULAR_PLURALS.get(word, word)
    stems = (word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word), re.sub("ves$", "f", word))
    return next((stem for stem in stems if stem != word and _is_noun(stem)), word)


@lru_cache(maxsize=10_000)
def class_of(word: str) -> WordClass:
    word, lists = word.lower().replace("’", "'"), _lists()
    if word in lists["function"] or word.endswith("n't"):
        return WordClass.FUNCTION
    if word in lists["modifiers"] or singular(word) in lists["modifiers"]:
        return WordClass.MODIFIER
    if word in lists["nouns"]:
        return WordClass.NOUN
    if word in lists["labels"]:
        return WordClass.LABEL
    if _is_noun(singular(word)):
        return WordClass.NOUN
    if word in lists["commands"]:
        return WordClass.LABEL
    parts = [class_of(part) for part in word.split("-") if part] if "-" in word else []
    if parts and set(parts) == {WordClass.NOUN}:
        return WordClass.NOUN
    if word in _dictionary("modifiers") or _MODIFYING.fullmatch(word):
        return WordClass.MODIFIER
    return (
        WordClass.MODIFIER
        if parts[:1] == [WordClass.FUNCTION] or WordClass.MODIFIER in parts[-1:]
        else WordClass.UNKNOWN
    )
