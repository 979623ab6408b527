"""Which nouns may stand beside a quoted name and be left out of the formula.

Only those that can mean nothing but the named thing itself may. The "Cart" badge is not "Cart", nor is the "Email" error
"Email", and no list could hold all such nouns. So the lists hold the harmless ones, with the dictionary's concrete nouns.
"""

import re

from gherkin2ltl.language.lexicon.pos import WordClass, class_of, goes_by_a_name, is_kind, is_listed, is_thing
from gherkin2ltl.language.syntax.lexer import QUOTED, Token
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

_SHOW_A_THING = ("ROW", "LINK", "IMAGE", "OPTION", "TAB", "HEADING")
_OF_A_SCREEN = frozenset({"detail", "details", "profile"})  # the "Ada" profile page goes by "Ada"
_TIDINGS = frozenset({"error", "success", "warning", "welcome", "hello", "thanks", "sorry", "oops", "congratulations"})
_OF_A_DATE = frozenset({"date", "time", "last"})  # "Date created" is a label
_SENTENCE_WORDS = 4  # few labels are as long


def sort(words: Node, owner: Node) -> str:
    """Words that only say what sort of thing is named, as in 'the product "Teapot"'."""
    before = words.previous_token
    follows_the_name = before is not None and before.shape == QUOTED
    for token in words.tokens:
        if not _may_describe(token, words, owner, follows_the_name):
            raise UnsupportedWording(token, _instead(token, follows_the_name))
    if before and before.shape == "and" and words.tokens[0] is owner.tokens[0]:
        raise UnsupportedWording(words, 'That may be a verb. Give it its own step, or put "the" before it.')
    return words.text


def _may_describe(token: Token, words: Node, owner: Node, follows_the_name: bool) -> bool:
    word = token.text.lower()
    if owner.name == "screen" and word in _OF_A_SCREEN:
        return True
    is_a_choice = owner.name == "option" or not owner.sentence.names.isdisjoint(("choose", "check", "uncheck"))
    if (
        is_a_choice
        and ("noun" not in owner or "OPTION" in owner["noun"])
        and is_listed(words.tokens[-1].text, "choices")
    ):
        return token is words.tokens[-1] or is_listed(word, "fields") or is_thing(word)
    if len(words.tokens) > 1 and token is not words.tokens[-1]:
        return is_listed(word, "titled") and goes_by_a_name(words.tokens[-1].text)  # "the product category"
    if "noun" in owner and "MESSAGE" in owner["noun"] and says_something(owner["quoted"].text):
        # As in: the login message "You are in"
        return is_kind(word, "commands", "places", "fields") and owner["noun"].plain == "message"
    if "noun" in owner and "named" not in owner:  # the "Teapot" product link, and not the "Teapot" product button
        noun = owner["noun"]
        is_its_own = noun.plain == "group" or not noun.names.isdisjoint(_SHOW_A_THING)
        return (is_its_own and goes_by_a_name(word)) or (word == "menu" and noun.plain in ("button", "link"))
    if follows_the_name or owner.name == "screen":
        return goes_by_a_name(word)
    return goes_by_a_name(word) or any(
        is_listed(word, name) for name in ("things", "people", *["fields"] * is_a_choice)
    )


def _instead(token: Token, follows_the_name: bool) -> str:
    word = token.text
    if class_of(word) != WordClass.NOUN:
        return ""
    if is_listed(word, "parts"):
        return f"To say where it is, write: … in the {word}"
    if is_listed(word, "fields") and not follows_the_name:
        return f'For a value, write: "{word.capitalize()}" is "…"'
    return (
        f'The runner cannot tell what "{word}" picks out, and will not leave it out. If it is the named thing itself, '
        'drop the word. If it belongs to that thing, quote what it shows: "…" in the row with "…"'
    )


def nickname(words: Node, owner: Node) -> str:
    """What a writer calls a control whose label is also given: 'the logout button with the text "Bye"'."""
    label = re.findall(r"\w+", owner["quoted"].text.lower())
    is_a_label = "named" not in owner or owner["named"].plain not in ("of", "for", "with", "have")
    for token in words.tokens:
        word = token.text.lower()
        is_an_alias = is_listed(word, "commands") and not owner["noun"].names.isdisjoint(("BUTTON", "LINK"))
        if not (word in label or (is_a_label and is_an_alias) or (is_thing(word) and "ROW" in owner["noun"])):
            raise UnsupportedWording(token, _instead(token, follows_the_name=True))
    return words.text


def require_own_words(widget: Node) -> None:
    """The "Saved" message says "Saved". The "Email" error, and the error for "Email", say something else."""
    noun, name = widget["noun"], widget["quoted"]
    link = widget["named"].plain if "named" in widget else None
    is_about = name.tokens[0].start < noun.tokens[0].start or link in ("for", "of") or widget.plain.endswith(" of Q")
    if link == "for" or (is_about and not says_something(name.text)):
        raise UnsupportedWording(
            noun, f'That may be what it is about, and not what it says. Write: the {noun.text} "its own words"'
        )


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
