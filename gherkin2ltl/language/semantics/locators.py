"""Works out the meaning of the words that pick a widget or name a screen."""

import re
from dataclasses import replace
from itertools import takewhile

from gherkin2ltl.language.ir.steps import EVERY, LAST, MatchMode, Target
from gherkin2ltl.language.lexicon.pos import WordList, is_thing, singular
from gherkin2ltl.language.semantics.quantities import ordinal_of, position_of
from gherkin2ltl.language.syntax.nodes import Node

CONTAINERS = frozenset({"row", "form", "dialog", "list", "group"})

_NO_ROLE = frozenset({"label", "message", "element"})
_STATE_WORDS = {"ticked": "checked", "on": "checked", "selected": "checked", "active": "checked", "current": "checked"}
_STATE_WORDS |= {"unticked": "unchecked", "off": "unchecked", "unselected": "unchecked", "blank": "empty"}
_STATE_WORDS |= {"focus": "focused", "clickable": "enabled", "out": "disabled", "inactive": "disabled"}
_ARIA_ROLES = {"textbox": "field", "searchbox": "field", "combobox": "select", "switch": "checkbox", "img": "image"}
_ARIA_ROLES |= {"listitem": "row", "menuitem": "option", "table": "list", "alertdialog": "dialog"}
_ARIA_ROLES |= {role: role for role in ("button", "link", "checkbox", "radio", "tab", "option", "heading", "image")}
_ARIA_ROLES |= {role: role for role in ("row", "list", "form", "dialog")}
_MASKED = re.compile(r"((new|old|current|your|confirm|repeat) )*(password|passcode|passphrase|pin)( confirmation)?")
_COMPOUND = re.compile(
    r"\w+ name|(first|second) class\b|first (aid|time)\b|second hand\b|third party\b|(first|last) page\b"
    r"|last (minute|night|week|month|quarter|year)\b"
)
_PATH_OR_ID = re.compile(r"\(*\.?//.+|/html/.+|[\w.]+:id/\w+|(css|xpath)=.+")
_CSS_DETAIL = re.compile(r"[#.][A-Za-z_][\w-]*|\[[\w-]+([~|^$*]?=[^\]]+)?\]|:[a-z-]+(\([^)]*\))?")
_CSS_POSITION = re.compile(r"\w:(nth|first|last|only)-(last-)?(child|of-type)\b")
_CSS_TAG = re.compile(r"a|button|div|span|input|select|textarea|form|table|t[drh]|tbody|[uo]l|li|p|h\d|img|label|nav")


def looks_like_selector(name: str) -> bool:
    """Return whether it is like "#save". That is tried as a selector and as a name, since ".NET" may be either."""
    if _PATH_OR_ID.fullmatch(name):
        return True
    if name.startswith(("#", ".", "[")) and _CSS_POSITION.search(name):
        return True
    has_detail = not {"#", ".", "["}.isdisjoint(name)
    return has_detail and all(map(_CSS_TAG.fullmatch, re.findall(r"[^\s>+~]+", _CSS_DETAIL.sub(" ", name))))


def is_a_tag(name: str) -> bool:
    return len(name) > 1 and _CSS_TAG.fullmatch(name) is not None


def is_address(text: str) -> bool:
    return re.match(r"[a-z][\w+.-]*:\S|[/#?]|www\.|\$\{\w+\}/", text, re.IGNORECASE) is not None


def noun_of(widget: Node) -> str | None:
    return min(widget["noun"].names).lower() if "noun" in widget.names else None


def is_plural(widget: Node) -> bool:
    noun = widget.get("noun")
    return noun is not None and noun.text.lower().endswith("s") and not noun.plain.endswith("s")


def is_unquoted(widget: Node) -> bool:
    """Return whether it is just words, as "the current time" is, with no quotes and no widget's noun."""
    return "words" in widget and "noun" not in widget


def is_masked(name: str) -> bool:
    """Return whether a field of that name may show dots for its value."""
    return _MASKED.fullmatch(name.lower()) is not None


def sort_of(widget: Node) -> str | None:
    """Return the plain nouns that stand for a list's rows: "product", of "3 products" or "3 product rows"."""
    words = widget.get("words")
    if words is None or noun_of(widget) not in (None, "row") or not words.text.islower():
        return None
    *first, last = words.text.split()
    is_plain = is_thing(last) and all(WordList.PLACES.has(word) for word in first)  # "search results"
    return " ".join([*first, singular(last)]) if is_plain else None


def state_of(node: Node) -> str:
    word = node.plain.split()[-1]
    return _STATE_WORDS.get(word, word)


def fit_of(owner: Node) -> MatchMode | None:
    if fit := owner.get("fit"):
        return MatchMode.START if "STARTS" in fit else MatchMode.END
    return MatchMode.WHOLE if "exactly" in owner else None


def target_of(widget: Node) -> Target:
    inside = container_of(widget)
    if cell := widget.get("cell"):
        return within(_cell(cell), inside)
    nth = _position_of(widget) or (EVERY if "every" in widget else None)
    if "ordinal" in widget and is_unquoted(widget) and (sort := sort_of(widget)):  # "the first product"
        return Target(role="row", nth=nth, inside=inside, sort=sort)
    noun, named = noun_of(widget), widget.get("quoted", "selector", "code") or widget.get("words")
    name, state = named.text if named else None, state_of(widget["adjective"]) if "adjective" in widget else None
    if named and named.name == "words" and "ordinal" in widget and _begins_the_name(widget["ordinal"], named):
        name, nth = f"{widget['ordinal'].text} {name}", None
    if name is None and noun == "row" and "beside" in widget:  # 'the row for "Milk"'
        return replace(inside or Target(), nth=nth, state=state)
    if name is None and noun in (*_NO_ROLE, "group") and "role" not in widget:
        name = widget["noun"].text  # "the footer", "the display"
    # An alert's words matter, and not how they are shown. 'The policy group "Tax"' is no part of the layout.
    is_only_a_sort = (noun == "alert" and named) or (noun == "group" and "sort" in widget and "named" not in widget)
    selector = "selector" in widget or looks_like_selector(name or "")
    role = None if noun in _NO_ROLE or is_only_a_sort or selector else noun
    # A list goes by its heading, so one "with" some words holds them.
    partial = "partial" in widget or (noun == "list" and "named" in widget and widget["named"].plain == "with")
    target = Target(name, role, partial and not selector, selector, nth, inside, fit_of(widget), state)
    return _with_role(target, widget["role"]) if "role" in widget else target


def _begins_the_name(ordinal: Node, words: Node) -> bool:
    is_a_compound = _COMPOUND.match(f"{ordinal.text} {words.text}".lower()) is not None
    return is_a_compound or (ordinal.text.istitle() and ordinal.first > 0)


def _position_of(owner: Node) -> int | None:
    if "NUMBER" in owner:  # "row 2"
        return position_of(owner["NUMBER"])
    return ordinal_of(owner["ordinal"]) if "ordinal" in owner else None


def _with_role(target: Target, role: Node) -> Target:
    word = next(iter(role)).text.lower()
    if word in _ARIA_ROLES:
        return replace(target, role=_ARIA_ROLES[word])
    holder = Target(f"[role={word}]", selector=True, inside=target.inside)
    return replace(target, role=None, inside=holder) if target.name else replace(holder, nth=target.nth)


def _cell(cell: Node) -> Target:
    """Make the target for a cell. A column with no name goes by its number, as "#2" or "#last"."""
    row, number = cell.get("row"), _position_of(cell["column"])
    if number is None:
        name = cell["column"].all("quoted", "words")[0].text
    else:
        name = "#last" if number == LAST else f"#{number}"
    in_row = Target(row["quoted"].text if "quoted" in row else None, "row", nth=_position_of(row)) if row else None
    return Target(name, "column", inside=in_row)


def targets_of(owner: Node) -> list[Target]:
    """Read a list such as 'the "A" and "B" buttons in the form', whose last noun and place hold for all."""
    widgets = owner.all("widget")
    targets = list(map(target_of, widgets))
    if len(widgets) < 2:
        return targets
    if widgets[0].plain.startswith("both "):
        targets[0] = replace(targets[0], nth=None)
    if is_plural(widgets[0]) and widgets[0]["noun"].last < widgets[0].last:
        for index in takewhile(lambda each: widgets[each].plain.startswith("Q"), range(1, len(widgets))):
            if "noun" not in widgets[index]:  # 'the disabled buttons "A" and "B"'
                targets[index] = replace(targets[0], name=targets[index].name, inside=targets[index].inside)
    for index in reversed(range(len(targets) - 1)):
        target, later = targets[index], targets[index + 1]
        shares_the_noun = "noun" not in widgets[index] and not target.selector and is_plural(widgets[-1])
        role = later.role if shares_the_noun else target.role
        targets[index] = replace(target, role=role, inside=target.inside or later.inside)
    return targets


def container_of(owner: Node) -> Target | None:
    if beside := owner.get("beside"):
        return Target(beside["quoted"].text, "row")
    if not (place := owner.get("inside", "part_of")):
        return None
    container = target_of(place["widget"])
    if place.plain.startswith("under ") and noun_of(place["widget"]) == "heading":
        return replace(container, role=None)  # with no role, it stands for what it heads
    return container


def within(target: Target, container: Target | None) -> Target:
    if container is None:
        return target
    return replace(target, inside=within(target.inside, container) if target.inside else container)


def screen_name(place: Node) -> str:
    named = (place.get("screen") or place).get("quoted", "words")
    return named.text if named else "home"
