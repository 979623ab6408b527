"""The meaning of the parts that sentences share: widgets, screens, amounts and times."""

import re
from dataclasses import replace
from decimal import Decimal

from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.meaning import LAST, Target
from gherkin2ltl.language.numbers import read_number

CONTAINERS = frozenset({"row", "form", "dialog", "list", "group"})

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_COMPARISONS = {"MORE": ">", "LESS": "<", "AT_LEAST": ">=", "AT_MOST": "<=", "EXACTLY": "="}
_NO_ROLE = frozenset({"label", "message", "element"})
# An unquoted name that starts with one of these describes a widget, and is not what the widget says.
_DESCRIPTIVE = re.compile(r"(empty|invalid|valid|correct|wrong|same|following|all|only|new|other|relevant)\b")
_NOT_ON_SCREEN = re.compile(r"\b(cookie|api|database|variable|attribute|class|e-?mail sent|sent e-?mail)s?\b")
_PATH_OR_ID = re.compile(r"\(*\.?//.+|/html/.+|[\w.]+:id/\w+|(css|xpath)=.+")
_CSS_DETAIL = re.compile(r"[#.][A-Za-z_][\w-]*|\[[\w-]+([~|^$*]?=[^\]]+)?\]|:[a-z-]+(\([^)]*\))?")
_CSS_TAG = re.compile(r"a|button|div|span|input|select|textarea|form|table|t[drh]|tbody|[uo]l|li|p|h\d|img|label|nav")


def looks_like_selector(name: str) -> bool:
    """A name such as "#save". It is tried as a selector and as a name, since ".NET" may be either."""
    if _PATH_OR_ID.fullmatch(name):
        return True
    has_detail = not {"#", ".", "["}.isdisjoint(name)
    return has_detail and all(map(_CSS_TAG.fullmatch, re.findall(r"[^\s>+~]+", _CSS_DETAIL.sub(" ", name))))


def noun_of(widget: Node) -> str | None:
    noun = widget.get("noun")
    return next(iter(noun)).name.lower() if noun else None


def is_unquoted(widget: Node) -> bool:
    """Just words, as in "the current time": no quotes and no widget noun say that they name a widget."""
    return "words" in widget and "noun" not in widget


def trailing_words(widget: Node) -> str:
    """Words after the quotes that are no widget's noun, as in 'the "New" badge'."""
    is_trailing = "descriptor" in widget and next(each.name for each in widget.all("quoted", "descriptor")) == "quoted"
    return widget["descriptor"].text if is_trailing else ""


def target_of(widget: Node) -> Target:
    noun, named = noun_of(widget), widget.get("quoted", "selector") or widget.get("words")
    name = named.text if named else None
    nth = ordinal_of(widget["ordinal"]) if "ordinal" in widget else None
    if "NUMBER" in widget:  # "row 2"
        nth = whole_number_of(widget["NUMBER"])
        if nth == 0 or (noun not in CONTAINERS and "number" not in widget.plain):
            raise Guess
    if (described := widget.get("descriptor", "words")) and _NOT_ON_SCREEN.search(described.text.lower()):
        raise Guess
    if named and named.name == "words":
        if nth is not None and named.text.lower().startswith("name"):
            name, nth = f"{widget['ordinal'].text} {name}", None
        elif _DESCRIPTIVE.match(named.text) and noun not in ("button", "link", "field", "tab"):
            raise Guess
    if noun == "alert" and name is not None:
        noun = "message"  # the words matter, not how they are shown
    if name is None and noun in (*_NO_ROLE, "group"):
        if noun in ("message", "element") or widget["noun"].plain == "text":
            raise Guess
        name = widget["noun"].text  # "the footer", "the display"
    if name is not None and not name.strip():
        raise Guess
    selector = "selector" in widget or looks_like_selector(name or "")
    role = None if noun in _NO_ROLE or selector else noun
    return Target(name, role, "partial" in widget and not selector, selector, nth, container_of(widget))


def container_of(owner: Node) -> Target | None:
    if beside := owner.get("beside"):
        return Target(beside["quoted"].text, "row")
    if "inside" not in owner:
        return None
    if re.search(r"\b(seconds?|minutes?|ms)\b", owner["inside"].plain) and "ordinal" not in owner["inside"]["widget"]:
        raise Guess  # a deadline in words that the grammar lacks must not turn into a place
    return target_of(owner["inside"]["widget"])


def within(target: Target, container: Target | None) -> Target:
    if container is None:
        return target
    return replace(target, inside=within(target.inside, container) if target.inside else container)


def screen_name(place: Node) -> str:
    place = place.get("screen") or place
    named = place.get("quoted", "words")
    if named and named.name == "words" and re.match(r"(same|previous|next|correct|right)\b", named.text.lower()):
        raise Guess
    return named.text if named else "home"


def is_address(text: str) -> bool:
    return re.match(r"[a-z][\w+.-]*:\S|[/#?]|www\.|\$\{\w+\}/", text, re.IGNORECASE) is not None


def ordinal_of(node: Node) -> int:
    if node.plain == "last":
        return LAST
    nth = ORDINALS.index(node.plain) + 1 if node.plain in ORDINALS else int(node.text[:-2])
    if nth == 0:
        raise Guess
    return nth


def amount_of(node: Node) -> Decimal:
    amount = Decimal(_NUMBERS.index(node.plain)) if node.plain in _NUMBERS else read_number(node.text)
    if amount is None:
        raise Guess
    return amount


def whole_number_of(node: Node) -> int:
    amount = amount_of(node)
    if amount < 0 or amount != int(amount):
        raise Guess
    return int(amount)


def times_of(owner: Node) -> int:
    return whole_number_of(owner["NUMBER"]) if "NUMBER" in owner else 1 + (owner["TIMES"].plain == "twice")


def seconds_of(duration: Node) -> float:
    amount, unit = duration
    count = {"a": Decimal(1), "half a": Decimal("0.5")}.get(amount.plain) or amount_of(amount)
    if count < 0:
        raise Guess
    return float(count * (60 if unit.plain.startswith("min") else Decimal("0.001") if unit.plain[0] == "m" else 1))


def operator_of(owner: Node) -> str:
    comparison = owner.get("comparison")
    return _COMPARISONS[next(iter(comparison)).name] if comparison else "="
