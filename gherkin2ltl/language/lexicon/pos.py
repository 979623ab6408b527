"""Classifies English words. The class decides whether a word may stand, unquoted, where the grammar takes any.

A word that is only description is left out of the formula, so it must be on a list of nouns that can be. A word before a
widget's noun is looked for on the screen, so it may be unknown, but it must not say how, where or how many.
"""

import re
import tomllib
from enum import Enum, StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files

from gherkin2ltl.language.lexicon.stemming import PLURAL, plain_forms


class WordClass(Enum):
    FUNCTION = auto()  # a negation, quantifier, preposition, pronoun or the like
    MODIFIER = auto()  # an adjective, participle or adverb
    LABEL = auto()  # an adjective or verb that often begins a widget's name
    NOUN = auto()
    UNKNOWN = auto()  # to the dictionary

    def has(self, word: str) -> bool:
        return class_of(word) is self


class WordList(StrEnum):
    """Names the lists in data/classes.toml, which says what each holds."""

    FUNCTION = auto()
    NOUNS = auto()
    LABELS = auto()
    COMMANDS = auto()
    MODIFIERS = auto()
    REVERSING = auto()
    PLACES = auto()
    TITLED = auto()
    FURNITURE = auto()
    THINGS = auto()
    COUNTED = auto()
    PEOPLE = auto()
    PROGRAMS = auto()
    GIVEN_NAMES = auto()
    FIELDS = auto()
    CHOICES = auto()
    COLOURS = auto()
    FIGURES = auto()
    SHAPES = auto()
    WISHES = auto()
    ABOUT_VALUES = auto()
    PARTS = auto()
    LANDMARKS = auto()
    VERBS = auto()

    def has(self, word: str) -> bool:
        return word.lower() in _lists()[self]

    def has_any_form(self, word: str) -> bool:
        """Return whether it has the word or its singular."""
        return self.has(word) or self.has(singular(word.lower()))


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


def is_thing(word: str) -> bool:
    """Return whether it is something that an app keeps a list of."""
    return goes_by_a_name(singular(word.lower())) or any(
        each.has_any_form(word) for each in (WordList.THINGS, WordList.PEOPLE, WordList.COUNTED)
    )


def is_person(word: str) -> bool:
    """Return whether it may be the subject of a step. In software, "the importer" or "the loader" is a program."""
    is_no_person = WordList.PROGRAMS.has_any_form(word) or WordList.FURNITURE.has_any_form(word)
    return WordList.PEOPLE.has(word) or (word in _dictionary("persons") and not is_no_person)


def goes_by_a_name(word: str) -> bool:
    """Return whether, beside a name, it can only be the named thing. A word on any other list may be something else."""
    word = word.lower()
    is_listed_anywhere = any(word in each for each in _lists().values())
    return WordList.TITLED.has(word) or (word in _dictionary("concrete") and not is_listed_anywhere)


def _is_noun(word: str) -> bool:
    return word in _lists()["nouns"] or word in _dictionary("nouns")


def is_in_dictionary(word: str) -> bool:
    word = word.lower()
    return (
        _is_noun(singular(word)) or word in _dictionary("modifiers") or any(word in each for each in _lists().values())
    )


@lru_cache(maxsize=10_000)
def singular(word: str) -> str:
    """Return the singular of a known noun in lower case. Any other word stays as it is."""
    if word in _IRREGULAR_PLURALS or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word == "news":
        return _IRREGULAR_PLURALS.get(word, word)
    return next(filter(_is_noun, plain_forms(word, PLURAL)), word)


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
