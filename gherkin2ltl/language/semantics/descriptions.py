"""Tells which nouns may stand beside a quoted name and be left out of the formula.

Only those that can mean nothing but the named thing itself may. The "Cart" badge is not "Cart", nor is the "Email" error
"Email", and no list could hold all such nouns. So the lists hold the harmless ones, with the dictionary's concrete nouns.
"""

import re

from gherkin2ltl.language.lexicon.pos import WordClass, WordList, class_of, goes_by_a_name, is_thing
from gherkin2ltl.language.syntax.lexer import QUOTED
from gherkin2ltl.language.syntax.nodes import Node

_SHOW_A_THING = ("ROW", "LINK", "IMAGE", "OPTION", "TAB", "HEADING")
_OF_A_SCREEN = frozenset({"detail", "details", "profile"})  # the "Ada" profile page goes by "Ada"
_TIDINGS = frozenset({"error", "success", "warning", "welcome", "hello", "thanks", "sorry", "oops", "congratulations"})
_OF_A_DATE = frozenset({"date", "time", "last"})  # "Date created" is a label
_SENTENCE_WORDS = 4  # few labels are as long


def described_nouns(sentence: Node) -> list[str]:
    """List the nouns that are only description. A message's words are checked, and not how they are shown."""
    nouns = sentence.deep("MESSAGE") if sentence.names.isdisjoint(("type", "typed", "set")) else []
    for noun in (alert.up for alert in sentence.deep("ALERT")):
        is_told = "holds" in sentence and "CONTAINS" in sentence["holds"]
        if noun.up.name == "widget" and (is_told or "quoted" in noun.up):
            nouns.append(noun)
    return [each.text for each in (*nouns, *(sentence.deep("sort", "nickname") if sentence.deep("WORD") else ()))]


def only_describes(word: Node) -> bool:
    """Return whether a word of a `sort` or a `nickname` can be left out."""
    return _is_a_sort(word) if word.up.name == "sort" else _is_a_nickname(word.text.lower(), word.up.up)


def _is_a_sort(node: Node) -> bool:
    """Return whether it only says what sort of thing is named, as in 'the product "Teapot"'."""
    word, words, owner, noun = node.text.lower(), node.up, node.up.up, node.up.up.get("noun")
    last, is_last = words.word(words.last).text, node.last == words.last
    if owner.name == "screen" and word in _OF_A_SCREEN:
        return True
    is_a_choice = owner.name == "option" or not owner.sentence.names.isdisjoint(("choose", "check", "uncheck"))
    if is_a_choice and (noun is None or "OPTION" in noun) and WordList.CHOICES.has(last):
        return is_last or WordList.FIELDS.has(word) or is_thing(word)
    if not is_last:
        return WordList.TITLED.has(word) and goes_by_a_name(last)  # "the product category"
    if noun and "MESSAGE" in noun and says_something(owner["quoted"].text):  # the login message "You are in"
        topics = (WordList.COMMANDS, WordList.PLACES, WordList.FIELDS)
        return noun.plain == "message" and any(each.has_any_form(word) for each in topics)
    if noun and "named" not in owner:  # the "Teapot" product link, and not the "Teapot" product button
        is_its_own = noun.plain == "group" or not noun.names.isdisjoint(_SHOW_A_THING)
        return (is_its_own and goes_by_a_name(word)) or (word == "menu" and noun.plain in ("button", "link"))
    may_lead = WordList.THINGS.has(word) or WordList.PEOPLE.has(word) or (is_a_choice and WordList.FIELDS.has(word))
    return goes_by_a_name(word) or (may_lead and words.shape_before != QUOTED and owner.name != "screen")


def _is_a_nickname(word: str, owner: Node) -> bool:
    """Return whether a writer may call a control so and also give its label: 'the logout button with the text "Bye"'."""
    is_a_label = "named" not in owner or owner["named"].plain not in ("of", "for", "with", "have")
    is_an_alias = WordList.COMMANDS.has(word) and not owner["noun"].names.isdisjoint(("BUTTON", "LINK"))
    if (is_a_label and is_an_alias) or (is_thing(word) and "ROW" in owner["noun"]):
        return True
    return word in re.findall(r"\w+", owner["quoted"].text.lower())


def is_another_label(value: Node) -> bool:
    """Return whether a value is likely the label of another field, as "Subtotal" is beside "Total"."""
    name = value.up["widget"].get("quoted", "words")
    if name is None or not re.fullmatch(r"[A-Z][A-Za-z ]*", value.text):
        return False
    own, other = name.text.lower().split(), value.text.lower().split()
    are_figures = all(any(map(WordList.FIGURES.has_any_form, words[-1:])) for words in (own, other))
    return are_figures or (own[1:] == other and own[0] in ("confirm", "repeat", "retype"))


def says_something(text: str) -> bool:
    words = re.findall(r"[^\W\d]+(?:'\w+)?", text.lower())
    is_addressed = "your" in words[1:] or (words[1:2] == ["to"] and words[0].endswith("ed"))  # "Copied to clipboard"
    if is_addressed or len(words) >= _SENTENCE_WORDS or text.endswith((".", "!", "?", "…")):
        return True
    # "Saved", "Invalid password" and "Is required", unlike "Email" and "Date of birth".
    return any(
        word in _TIDINGS
        or word in ("invalid", "incorrect", "wrong", "successful", "complete", "sent", "done", "loading", "you")
        or word in ("is", "are", "was", "not", "no", "too", "must", "cannot", "please")
        or (
            word.endswith(("ed", "n't"))
            and class_of(word) != WordClass.NOUN
            and word == words[-1]
            and words[0] not in _OF_A_DATE
        )
        for word in words
    )
