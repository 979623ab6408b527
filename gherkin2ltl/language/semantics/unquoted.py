"""Tells which words with no quotes can be taken for a name. refusals/names.rules refuses the others."""

import re

from gherkin2ltl.language.lexicon.pos import WordClass, WordList, class_of, is_thing, singular
from gherkin2ltl.language.semantics.frames import Slot, frame_of
from gherkin2ltl.language.semantics.locators import noun_of
from gherkin2ltl.language.syntax.nodes import Node

AN_AMOUNT = re.compile(r"(~|[<>≥≤!]=?)[$€£]?\d.*|[$€£]?\d+(\+|ish|[kKx]|[-–]\d{1,3})")  # "10+", "<5", "5-10"
# Before these, words in lower case tend to say what is in it, and not what it is called: "the product image".
_CONTENTS = ("image", "row", "heading", "label")
_HEADS = {"option": "option", "select_kind": "option", "column": "field", "place": "screen"}


def head_of(words: Node) -> str | None:
    """Return the noun that follows a name and so marks its end, such as "button" or "screen"."""
    owner = words.up
    if owner.name == "screen" or "SCREEN" in owner:
        return "screen"
    return noun_of(owner) or (_HEADS.get(owner.name) if words.last < owner.last else None)


def is_as_on_screen(word: Node) -> bool:
    """Return whether it has a capital or the like. A capital at the start of a step shows nothing."""
    return not word.text[0].islower() and not (word.token.start == 0 and word.text.istitle())


def is_in_sentence_case(words: Node) -> bool:
    """Return whether it is a label as the screen has it, with no article: "Retrieve quote", "Assign to me"."""
    first, *rest = (word.text for word in words.words)
    if not rest or "noun" in words.up or words.up.first < words.first or not is_as_on_screen(words.word(words.first)):
        return False
    ends_well = class_of(rest[-1]) == WordClass.NOUN or rest[-1] in ("me", "us")
    is_plain = all(word in ("to", "a", "my") or class_of(word) != WordClass.FUNCTION for word in rest[:-1])
    is_lower_case = all(word.isalpha() and word.islower() for word in rest)
    return first.isalpha() and is_lower_case and ends_well and is_plain and _must_be_found(words.up)


def _must_be_found(owner: Node) -> bool:
    clauses = (clause for clause in owner.sentence if Slot.FOUND in frame_of(clause).slot)
    return any(widget.first == owner.first for clause in clauses for widget in clause.all("widget"))


def stray_words(words: Node) -> list[Node]:
    """List the words in lower case that describe a widget, as "the product" does, and cannot be taken for its label."""
    owner, noun, (*leading, head) = words.up, noun_of(words.up), words.words
    plain = [word for word in (*leading, head) if word.text.isalpha() and not is_as_on_screen(word)]
    if owner.name not in ("widget", "entry") or noun not in (None, *_CONTENTS) or not plain:
        return []
    article = words.shape_before if words.first > owner.first else None
    is_bare, first = article is None and noun is None and owner.name == "widget", words.word(words.first).text
    if is_bare and ("idiom" in words or WordList.COMMANDS.has_any_form(first) or WordList.LABELS.has_any_form(first)):
        return [word for word in plain if word.first > words.first and WordClass.LABEL.has(word.text)]  # "add to cart"
    if is_bare and not leading and WordClass.UNKNOWN.has(head.text):
        return []
    if owner.name == "widget" and is_thing(head.text) and _is_counted(words):
        return [word for word in leading if not WordList.PLACES.has(word.text)]  # "search results"
    if article == "a" or ("ordinal" in owner and head.text != "name"):
        return plain
    heads = [WordList.FIELDS] if owner.name == "entry" or noun else [WordList.FIELDS, WordList.PLACES, WordList.PARTS]
    is_a_label = noun is None and WordClass.NOUN.has(head.text) and not _is_one_of_many(head.text)
    may_end_it = (is_a_label and _must_be_found(owner)) or any(each.has_any_form(head.text) for each in heads)
    return ([] if may_end_it else [head]) + [word for word in leading if not _may_narrow(word.text)]


def _is_one_of_many(noun: str) -> bool:
    """Return whether each such thing has a name of its own, as "the product" and "the user" have."""
    return any(
        each.has_any_form(noun) for each in (WordList.TITLED, WordList.THINGS, WordList.PEOPLE, WordList.COUNTED)
    )


def _is_counted(words: Node) -> bool:
    owner, noun = words.up, noun_of(words.up)
    last = (owner["noun"] if noun == "row" else words).words[-1].text
    is_one = owner.shape_before in ("9", "one", "another", "more", "no") or "every" in owner or "ordinal" in owner
    return noun in (None, "row") and (singular(last) != last or is_one)


def _may_narrow(word: str) -> bool:
    """Return whether it is like "order" in "the order total". "The Teapot price" is the price of something else."""
    return word.islower() and (class_of(word) in (WordClass.NOUN, WordClass.LABEL) or word in ("of", "per"))


def repeats_its_field(value: Node) -> bool:
    """Return whether a value only repeats its field's name, as in "I type email into Email"."""
    field = value.up.get("widget", "noun_first")
    return field is not None and field.text.lower() == value.text


def _first_letters(subject: str) -> str:
    return re.split(r"[\W\d_]", subject)[0]


def is_a_personal_name(subject: str) -> bool:
    return any(each.has(_first_letters(subject)) for each in (WordList.GIVEN_NAMES, WordList.PEOPLE))


def class_of_subject(subject: str) -> WordClass:
    """Classify the word that a subject begins with. Only one that is unknown can be a person's name."""
    word = _first_letters(subject)
    is_a_key = word.lower() in ("ctrl", "cmd", "alt", "meta") and WordClass.UNKNOWN.has(word)
    return WordClass.FUNCTION if is_a_key else class_of(word)
