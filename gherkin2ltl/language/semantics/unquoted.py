"""The checks on every place where the grammar takes any word. A word that no list or rule here allows is refused."""

import re

from gherkin2ltl.language.lexicon.pos import (
    WordClass,
    class_of,
    goes_by_a_name,
    is_kind,
    is_listed,
    is_thing,
    singular,
)
from gherkin2ltl.language.semantics import descriptions
from gherkin2ltl.language.semantics.locators import STATUSES, is_plural, noun_of
from gherkin2ltl.language.syntax.lexer import CHORD, Token
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

# Small words that are at home inside a name: "add to cart", "sign up", "select all", "remember me".
_LINKING = frozenset({"in", "on", "to", "of", "from", "for", "as", "my", "a", "via", "per"})
_PARTICLES = frozenset({"in", "on", "up", "out", "off", "down", "all", "more", "less", "me", "us", "again", "now"})
_CONTROLS = frozenset({"button", "link", "tab", "option", "checkbox", "radio", "field", "select", "screen"})
_CONTROL_NAMES = frozenset({"all", "more", "less", "up", "down", "about", "like", "plus", "minus", "on", "off"})
# Alone before a noun, these point at a widget and do not name it.
_POINTING = frozenset(
    {"current", "default", "final", "first", "initial", "last", "middle", "old", "parent", "primary", "secondary"}
)
# Before these, words in lower case tend to say what is in it, and not what it is called: "the product image".
_CONTENTS = frozenset({"image", "row", "heading", "label"})
_SOME_SCREEN = frozenset({"destination", "index", "landing", "main", "source", "start", "target"})
_NO_LABELS = frozenset({"action", "enter", "escape", "home", "main", "mouse", "power", "recents", "shift", "volume"})
_AN_AMOUNT = re.compile(r"(~|[<>≥≤!]=?)[$€£]?\d.*|[$€£]?\d+(\+|ish|[kKx]|[-–]\d{1,3})")  # "10+", "<5", "5-10"
_SWITCH_VALUES = frozenset({"on", "off", "yes", "no", "true", "false"})
_NO_NAMES = (WordClass.MODIFIER, WordClass.FUNCTION)
_NOT_ON_SCREEN = frozenset({"cookie", "api", "database", "variable", "attribute"})
# Under these rules a widget must be found by its name, so words that only describe it cannot pass.
_ACT_ON_IT = ("tap", "press", "hover", "double_tap", "long_press", "key", "expand", "collapse", "check", "uncheck")
_USE_ITS_VALUE = ("type", "typed", "set", "select", "holds", "compared", "changed", "dated", "one_of", "remember")


def check(sentence: Node) -> list[str]:
    """Raises Guess at the first word that may not stand where it does. Returns what was only description."""
    messages = sentence.deep("MESSAGE") if sentence.names.isdisjoint(("type", "typed", "set")) else []
    described = [noun.text for noun in (*messages, *_named_alerts(sentence))]
    if not sentence.deep("WORD"):
        return described
    must_be_found = {
        each.tokens[0] for node in sentence.all(*_ACT_ON_IT, *_USE_ITS_VALUE) for each in node.all("widget")
    }
    for owner in sentence.walk():
        noun = "screen" if owner.name == "screen" or "SCREEN" in owner else noun_of(owner)
        for node in owner:
            if node.name == "sort":
                described.append(descriptions.sort(node, owner))
            elif node.name == "nickname":
                described.append(descriptions.nickname(node, owner))
            elif node.name == "words" and "noun" in owner and _follows_of(node, owner["noun"]):
                _title(node, owner)
            elif node.name == "words" and owner.tokens[0] in must_be_found and _is_in_sentence_case(node, owner):
                continue
            elif node.name == "words" and owner.name != "nickname":
                _name(node, noun or _noun_after(node, owner))
                _require_a_name(node, owner, noun, owner.tokens[0] in must_be_found)
            elif node.name == "value" and "WORD" in node and owner.name != "select_kind":
                _literal(node, owner)
            elif node.name == "WORD" and owner.name == "wish" and not is_listed(node.text, "wishes"):
                raise UnsupportedWording(node, "The runner cannot make that up. Give the value, in quotes.")
    return described


def _named_alerts(sentence: Node) -> list[Node]:
    """Their words are checked, and not how they are shown."""
    widgets = sentence.deep("widget") if sentence.deep("ALERT") else []
    is_told = "holds" in sentence and "CONTAINS" in sentence["holds"]
    return [each["noun"] for each in widgets if noun_of(each) == "alert" and (is_told or "quoted" in each)]


def _follows_of(words: Node, noun: Node) -> bool:
    link = words.previous_token
    return link is not None and link is noun.next_token and link.shape == "of"


def _noun_after(words: Node, owner: Node) -> str | None:
    is_followed = words.tokens[-1] is not owner.tokens[-1]
    return (
        {"option": "option", "select_kind": "option", "column": "field", "place": "screen"}.get(owner.name)
        if is_followed
        else None
    )


def _is_in_sentence_case(words: Node, owner: Node) -> bool:
    """With no article, "Retrieve quote" and "Assign to me" are labels as the screen has them."""
    first, *rest = (token.text for token in words.tokens)
    if not rest or "noun" in owner or owner.tokens[0] is not words.tokens[0] or not _is_as_on_screen(words.tokens[0]):
        return False
    ends_well = class_of(rest[-1]) == WordClass.NOUN or rest[-1] in ("me", "us")
    is_plain = all(word in ("to", "a", "my") or class_of(word) != WordClass.FUNCTION for word in rest[:-1])
    return first.isalpha() and all(word.isalpha() and word.islower() for word in rest) and ends_well and is_plain


def _name(words: Node, noun: str | None) -> None:
    """A name with no quotes. `noun` is what follows it and so marks its end, such as "button" or "screen"."""
    tokens = words.tokens
    idioms = {token for idiom in words.all("idiom") for token in idiom.tokens}
    if noun in ("message", "label") and tokens[-1].text.islower() and is_listed(tokens[-1].text, "parts"):
        raise UnsupportedWording(tokens[-1])  # "the dialog title"
    for index, token in enumerate(tokens):
        if singular(token.text.lower()) in _NOT_ON_SCREEN and noun not in _CONTROLS:
            raise UnsupportedWording(token)
        is_an_amount = index == 0 and _AN_AMOUNT.fullmatch(token.text)
        if len(tokens) > 1 and (is_an_amount or token.shape == CHORD):
            raise UnsupportedWording(token, name=words)
        if noun is None and index > 1 and tokens[index - 1].text in ("for", "of", "on") and token.text.istitle():
            raise UnsupportedWording(tokens[index - 1], name=words)  # "Delete for Milk"
        if index and re.fullmatch(r"\(.*|.*\)|[x×]\d+|\d+[x×]", token.text):  # "Save (twice)"
            raise UnsupportedWording(token, name=words)
        if re.search(r"\w['’]s$|s['’]$", token.text):  # "Bob's row"
            raise UnsupportedWording(token, 'For what belongs to something, write: … in the row with "…"')
        is_last = index == len(tokens) - 1
        may_stand = _may_begin(token, noun, is_last) if index == 0 else _may_follow(token, noun, is_last)
        if not may_stand and not (noun and token in idioms):
            raise UnsupportedWording(token, name=words)
    # An email that was sent is on no screen, unlike an email address.
    is_a_letter = re.search(r"e-?mail (sent|subject|body|content)|(sent|confirmation) e-?mail", words.text.lower())
    if is_a_letter or '"' in words.text:
        raise UnsupportedWording(tokens[0])


def _require_a_name(words: Node, owner: Node, noun: str | None, must_be_found: bool) -> None:
    """Words in lower case may describe a widget, as "the product" does. Only some can be taken for its label."""
    if noun and words.text.islower() and not _may_name(words, owner, noun):
        raise UnsupportedWording(words, name=words)
    if owner.name not in ("widget", "entry") or noun not in (None, *_CONTENTS):
        return
    tokens, before = words.tokens, words.previous_token
    plain = [token for token in tokens if token.text.isalpha() and not _is_as_on_screen(token)]
    if not plain:
        return
    article = before.shape if before and words.tokens[0] is not owner.tokens[0] else None
    head, is_bare = tokens[-1].text, article is None and noun is None and owner.name == "widget"
    if is_bare and ("idiom" in words or is_kind(tokens[0].text, "commands", "labels")):  # "add to cart"
        odd = [each for each in plain if each is not tokens[0] and class_of(each.text) == WordClass.LABEL]
    elif is_bare and len(tokens) == 1 and class_of(head) == WordClass.UNKNOWN:
        odd = []
    elif owner.name == "widget" and is_thing(head) and _is_counted(words, owner, noun):
        odd = [each for each in tokens[:-1] if not is_listed(each.text, "places")]  # "search results"
    elif article == "a" or ("ordinal" in owner and head != "name"):
        odd = plain
    else:
        heads = ("fields",) if owner.name == "entry" or noun else ("fields", "places", "parts")
        is_a_label = must_be_found and noun is None and class_of(head) == WordClass.NOUN and not _is_one_of_many(head)
        odd = [] if is_a_label or is_kind(head, *heads) else [tokens[-1]]
        odd += [each for each in tokens[:-1] if not _may_narrow(each)]
    if odd and noun is None and "ordinal" in owner:
        raise UnsupportedWording(odd[0], 'Say what kind of widget it is, as in: the first row, the first "…" link')
    if odd:
        raise UnsupportedWording(odd[0], name=words)


def _is_one_of_many(noun: str) -> bool:
    """As "the product" and "the user" are: each has a name of its own."""
    return is_kind(noun, "titled", "things", "people", "counted")


def _may_name(words: Node, owner: Node, noun: str) -> bool:
    """Whether words in lower case can be a name before that noun."""
    first = words.tokens[0].text
    if noun == "screen":
        return words.text not in _SOME_SCREEN and not owner.plain.startswith("a ")
    if noun == "group" and owner["noun"].plain == "bar":
        return first in ("navigation", "search", "menu", "tab")  # and not "the progress bar" or "the address bar"
    if noun == "row":
        return True
    if is_plural(owner):  # "3 social links"
        return is_kind(first, "commands", "fields") or "idiom" in words
    is_no_label = is_listed(words.text, "parts") or (noun == "button" and not _NO_LABELS.isdisjoint(words.text.split()))
    return not is_no_label


def _is_counted(words: Node, owner: Node, noun: str | None) -> bool:
    last = (owner["noun"] if noun == "row" else words).tokens[-1].text
    before = owner.previous_token
    is_one = before is not None and before.shape in ("9", "one", "another", "more", "no")
    return noun in (None, "row") and (
        singular(last) != last or not owner.names.isdisjoint(("every", "ordinal")) or is_one
    )


def _may_narrow(token: Token) -> bool:
    """As in "the order total", and not "the Teapot price", which is the price of something else."""
    word = token.text
    return word.islower() and (class_of(word) in (WordClass.NOUN, WordClass.LABEL) or word in ("of", "per"))


def _title(words: Node, owner: Node) -> None:
    """In "the list of published documents", all the words say which list, and it goes by them."""
    if noun_of(owner) != "list":
        raise UnsupportedWording(words, name=words)
    for token in words.tokens:
        if class_of(token.text) == WordClass.FUNCTION and token.text not in _LINKING:
            raise UnsupportedWording(token, name=words)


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
        return not is_a_pointer and (noun in (None, *_CONTROLS, "list", "element") or is_listed(word, "commands"))
    return True


def _may_follow(token: Token, noun: str | None, is_last: bool) -> bool:
    word = token.text
    if _is_as_on_screen(token) or (word in _LINKING and not is_last):
        return True
    if word in _PARTICLES:
        return noun is not None or word in ("up", "out", "all", "more", "me", "us")
    return class_of(word) != WordClass.FUNCTION and (noun is not None or class_of(word) != WordClass.MODIFIER)


def _literal(value: Node, owner: Node) -> None:
    """With no quotes, a word might be about the value and not the value: "whitespace", "something"."""
    word = value.text
    is_a_status = word.istitle() and "widget" in owner and owner["widget"].tokens[-1].text in STATUSES
    is_judged = owner.name in ("holds", "set") and not is_a_status and class_of(word) in _NO_NAMES
    if _AN_AMOUNT.fullmatch(word) or (is_judged and word.lower() not in _SWITCH_VALUES):
        raise UnsupportedWording(value, name=value)
    if word in _SWITCH_VALUES or not word.replace("-", "").isalpha():
        return
    follows_its_name = owner.name in ("key", "attribute") or owner.plain.split()[1:2] == ["as"]  # "as username root"
    if owner.name == "type" and goes_by_a_name(word) and not is_listed(word, "titled"):  # "I type sushi"
        return
    is_a_word = word.islower() and (not follows_its_name or class_of(word) == WordClass.FUNCTION)
    if is_a_word or (is_listed(word, "about_values") and owner.name != "key"):
        raise UnsupportedWording(value, name=value)
