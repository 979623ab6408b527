"""The checks on every place where the grammar takes any word. They see to it that no word is swallowed."""

import re

from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.tokens import CHORD, QUOTED, Token
from gherkin2ltl.language.widgets import noun_of
from gherkin2ltl.language.word_classes import WordClass, class_of, is_listed, singular

# Small words that are at home inside a name: "add to cart", "sign up", "select all", "remember me".
_LINKING = frozenset({"in", "on", "to", "of", "from", "for", "as", "my", "a", "via", "per"})
_PARTICLES = frozenset({"in", "on", "up", "out", "off", "down", "all", "more", "less", "me", "us", "again", "now"})
_CONTROLS = frozenset({"button", "link", "tab", "option", "checkbox", "radio", "field", "select", "screen"})
_CONTROL_NAMES = frozenset({"all", "more", "less", "up", "down", "about", "like", "plus", "minus", "on", "off"})
# Alone before a noun, these point at a widget and do not name it.
_POINTING = frozenset(
    {"current", "default", "final", "first", "initial", "last", "middle", "old", "parent", "primary", "secondary"}
)
_NAMING = (WordClass.NOUN, WordClass.LABEL, WordClass.UNKNOWN)
_NOT_ON_SCREEN = frozenset({"cookie", "api", "database", "variable", "attribute", "class"})


def check(sentence: Node) -> list[str]:
    """Raises Guess at the first word that may not stand where it does. Returns what was only description."""
    for actor in sentence.all("person"):
        _person(actor)
    described = [
        noun.text for noun in (*sentence.deep("MESSAGE"), *sentence.deep("A_LIST"))
    ]  # how words are shown is not checked
    if not sentence.deep("WORD"):
        return described
    for owner in sentence.walk():
        noun = "screen" if owner.name == "screen" or "SCREEN" in owner else noun_of(owner)
        for node in owner:
            if node.name == "sort":
                described.append(_description(node, owner))
            elif node.name == "nickname":
                described.append(_nickname(node))
            elif node.name == "words" and noun == "list" and owner["noun"].tokens[0].start < node.tokens[0].start:
                _title(node)
            elif node.name == "words" and owner.name != "nickname":
                _name(node, noun or _noun_after(node, owner))
            elif node.name == "value" and "WORD" in node:
                _literal(node)
            elif node.name == "WORD" and owner.name == "wish" and class_of(node.text) not in _NAMING:
                raise Guess(node)
    return described


def _noun_after(words: Node, owner: Node) -> str | None:
    is_followed = words.tokens[-1] is not owner.tokens[-1]
    return {"option": "option", "column": "field", "place": "screen"}.get(owner.name) if is_followed else None


def _description(words: Node, owner: Node) -> str:
    """Words that only say what sort of thing is named, as in 'the product "Teapot"'."""
    follows_the_name = words.previous_token is not None and words.previous_token.shape == QUOTED
    nouns = [(token, singular(token.text.lower())) for token in words.tokens]
    for token, word in nouns:
        if class_of(word) != WordClass.NOUN or word in _NOT_ON_SCREEN:
            raise Guess(token)
    for token, word in nouns:
        # The "Milk" price is not "Milk", and nor are the "Milk" remove button or the "Milk" reviews page.
        is_another_thing = is_listed(word, "properties") or is_listed(word, "commands") or word != token.text.lower()
        if is_another_thing and (follows_the_name or owner.name == "screen"):
            raise Guess(token)
        is_before_a_noun = words.tokens[-1] is not owner.tokens[-1] and (owner.name == "screen" or "noun" in owner)
        if is_before_a_noun and follows_the_name and not is_listed(word, "things"):
            raise Guess(token)
        if is_listed(word, "parts") and (is_before_a_noun or token is not words.tokens[-1]):
            raise Guess(token, f"To say where it is, write: … in the {word}")
    is_bare = words.tokens[0] is owner.tokens[0] and owner.previous_token and owner.previous_token.shape == "and"
    if is_bare and is_listed(words.tokens[0].text, "verbs"):
        raise Guess(words)  # I see "Milk" and tap "Buy"
    return words.text


def _nickname(words: Node) -> str:
    """What a writer calls a control whose name is also given: 'the logout button with the text "Bye"'."""
    for token in words.tokens:
        is_plain = class_of(token.text) == WordClass.NOUN or is_listed(token.text, "commands")
        if not is_plain and (token is words.tokens[0] or token.shape not in _PARTICLES):
            raise Guess(token)
    return words.text


def _name(words: Node, noun: str | None) -> None:
    """A name with no quotes. `noun` is what follows it and so marks its end, such as "button" or "screen"."""
    tokens = words.tokens
    if noun in ("message", "label") and tokens[-1].text.islower() and is_listed(tokens[-1].text, "parts"):
        raise Guess(tokens[-1])  # "the dialog title"
    for index, token in enumerate(tokens):
        if singular(token.text.lower()) in _NOT_ON_SCREEN and noun not in _CONTROLS:
            raise Guess(token)
        is_an_amount = index == 0 and re.fullmatch(r"[~<>≥≤]\d+|\d+(\+|ish|[-–]\d+)", token.text)  # "10+ products"
        if len(tokens) > 1 and (is_an_amount or token.shape == CHORD):
            raise Guess(token, name=words)
        is_last = index == len(tokens) - 1
        if not (_may_begin(token, noun, is_last) if index == 0 else _may_follow(token, noun, is_last)):
            raise Guess(token, name=words)
    if re.search(r"e-?mail sent|sent e-?mail", words.text.lower()):
        raise Guess(tokens[0])


def _title(words: Node) -> None:
    """In "the list of published documents", all the words say which list, and it goes by them."""
    for token in words.tokens:
        if class_of(token.text) == WordClass.FUNCTION and token.text not in _LINKING:
            raise Guess(token, name=words)


def _is_as_on_screen(token: Token) -> bool:
    """A capital at the start of a step shows nothing."""
    return not token.text[0].islower() and not (token.start == 0 and token.text.istitle())


def _may_begin(token: Token, noun: str | None, is_alone: bool) -> bool:
    if _is_as_on_screen(token):
        return True
    word, kind = token.text.lower(), class_of(token.text)
    if kind == WordClass.FUNCTION:
        return noun in _CONTROLS and word in _CONTROL_NAMES and (is_alone or word in ("about", "more"))
    if kind == WordClass.MODIFIER:
        return token.text[0].isupper() and (noun is None or noun in _CONTROLS)
    if kind == WordClass.LABEL and is_alone and token.text.islower():
        is_a_pointer = word in _POINTING or (word in ("next", "previous", "new") and noun not in ("button", "link"))
        return not is_a_pointer and (noun in _CONTROLS or noun is None or is_listed(word, "commands"))
    return True


def _may_follow(token: Token, noun: str | None, is_last: bool) -> bool:
    word = token.text
    if _is_as_on_screen(token) or (word in _LINKING and not is_last):
        return True
    if word in _PARTICLES:
        return noun is not None or word in ("up", "out", "all", "more", "me", "us")
    return class_of(word) != WordClass.FUNCTION and (noun is not None or class_of(word) != WordClass.MODIFIER)


def _literal(value: Node) -> None:
    """A value, which with no quotes might be a word about the value: "whitespace", "something"."""
    token = value.tokens[0]
    if not token.text.islower() or token.text in ("on", "off", "no"):
        return
    if class_of(token.text) == WordClass.FUNCTION or is_listed(token.text, "about_values"):
        raise Guess(token, name=value)


def _person(actor: Node) -> None:
    """ "Alice taps" has a subject; "Nobody taps", "Quickly tap" and "Middle click" have none."""
    token, verb = actor.tokens[0], actor.next_token
    kind = class_of(token.text)
    is_a_command = verb is not None and verb.text == verb.shape and class_of(verb.text) != WordClass.FUNCTION
    is_a_key = token.text.lower() in ("ctrl", "cmd", "alt", "meta")
    if not actor.is_quoted and (
        kind == WordClass.FUNCTION or (is_a_command and (kind != WordClass.UNKNOWN or is_a_key))
    ):
        raise Guess(token)
