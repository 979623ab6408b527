"""The meaning of the words that pick a widget or name a screen."""

import re
from dataclasses import replace

from gherkin2ltl.language.amounts import ORDINALS, ordinal_of, position_of
from gherkin2ltl.language.grammar import Guess, Node
from gherkin2ltl.language.meaning import EVERY, LAST, Fit, Target
from gherkin2ltl.language.word_classes import WordClass, class_of, is_listed, singular

__all__ = ["ORDINALS"]

CONTAINERS = frozenset({"row", "form", "dialog", "list", "group"})

_NO_ROLE = frozenset({"label", "message", "element"})
_STATE_WORDS = {"ticked": "checked", "on": "checked", "selected": "checked", "active": "checked", "current": "checked"}
_STATE_WORDS |= {"unticked": "unchecked", "off": "unchecked", "unselected": "unchecked", "blank": "empty"}
_STATE_WORDS |= {"clickable": "enabled", "out": "disabled", "inactive": "disabled"}
_ARIA_ROLES = {"textbox": "field", "searchbox": "field", "combobox": "select", "switch": "checkbox", "img": "image"}
_ARIA_ROLES |= {"listitem": "row", "menuitem": "option", "table": "list", "alertdialog": "dialog"}
_ARIA_ROLES |= {role: role for role in ("button", "link", "checkbox", "radio", "tab", "option", "heading", "image")}
_ARIA_ROLES |= {role: role for role in ("row", "list", "form", "dialog")}
_OF_THE_BROWSER = re.compile(r"[Tt]he ((current|page|browser|window|tab|document)('s)? )*(URL|url|title|clipboard)")
_PATH_OR_ID = re.compile(r"\(*\.?//.+|/html/.+|[\w.]+:id/\w+|(css|xpath)=.+")
_CSS_DETAIL = re.compile(r"[#.][A-Za-z_][\w-]*|\[[\w-]+([~|^$*]?=[^\]]+)?\]|:[a-z-]+(\([^)]*\))?")
_CSS_TAG = re.compile(r"a|button|div|span|input|select|textarea|form|table|t[drh]|tbody|[uo]l|li|p|h\d|img|label|nav")


def looks_like_selector(name: str) -> bool:
    """A name such as "#save". It is tried as a selector and as a name, since ".NET" may be either."""
    if _PATH_OR_ID.fullmatch(name):
        return True
    has_detail = not {"#", ".", "["}.isdisjoint(name)
    return has_detail and all(map(_CSS_TAG.fullmatch, re.findall(r"[^\s>+~]+", _CSS_DETAIL.sub(" ", name))))


def is_address(text: str) -> bool:
    return re.match(r"[a-z][\w+.-]*:\S|[/#?]|www\.|\$\{\w+\}/", text, re.IGNORECASE) is not None


def noun_of(widget: Node) -> str | None:
    noun = widget.get("noun")
    return next(iter(noun)).name.lower() if noun else None


def is_plural(widget: Node) -> bool:
    noun = widget.get("noun")
    return noun is not None and noun.text.lower().endswith("s") and not noun.plain.endswith("s")


def is_unquoted(widget: Node) -> bool:
    """Just words, as in "the current time": no quotes and no widget noun say that they name a widget."""
    return "words" in widget and "noun" not in widget


def require_on_screen(widget: Node) -> None:
    """What the browser keeps beside the page must not be looked for as a label on it."""
    if _OF_THE_BROWSER.fullmatch(widget.text):
        raise Guess(widget.tokens[-1], "This step reads only what is on the page. If it is a label, put it in quotes.")


def sort_of(widget: Node) -> str | None:
    """ "product", of "3 products" or "3 product rows": plain nouns that stand for the rows of a list."""
    words = widget.get("words")
    if words is None or noun_of(widget) not in (None, "row") or not words.text.islower():
        return None
    *first, last = words.text.split()
    is_plain = class_of(last) == WordClass.NOUN and all(is_listed(word, "places") for word in first)  # "search results"
    return " ".join([*first, singular(last)]) if is_plain and not is_listed(singular(last), "measures") else None


def state_of(node: Node) -> str:
    word = node.plain.split()[-1]
    return _STATE_WORDS.get(word, word)


def fit_of(owner: Node) -> Fit | None:
    if fit := owner.get("fit"):
        return Fit.START if "STARTS" in fit else Fit.END
    return Fit.WHOLE if "exactly" in owner else None


def target_of(widget: Node) -> Target:
    if cell := widget.get("cell"):
        return within(_cell(cell), container_of(widget))
    noun, named = noun_of(widget), widget.get("quoted", "selector") or widget.get("words")
    name, nth = named.text if named else None, _nth(widget)
    if named and named.name == "words" and "ordinal" in widget and _begins_the_name(widget["ordinal"], named):
        name, nth = f"{widget['ordinal'].text} {name}", None
    if (
        named
        and named.name == "words"
        and noun
        and widget.tokens[0] is named.tokens[0]
        and next(iter(named)).name == "NUMBER"
    ):
        raise Guess(named)  # "in 2 rows"
    if named and named.name == "words" and is_plural(widget) and named.plain.split()[0] == "9":
        raise Guess(named)  # "the last 3 rows"
    if code := widget.get("code"):
        name = code.text
    if "named" in widget and noun in ("field", "select") and "value" in widget["named"].plain:
        raise Guess(widget["named"].tokens[-1], 'For a value, write: the "…" field contains "…"')
    if noun == "alert" and name is not None:
        noun = "message"  # the words matter, not how they are shown
    if name is None and noun in (*_NO_ROLE, "group") and "role" not in widget:
        if noun in ("message", "element") or widget["noun"].plain == "text":
            raise Guess(widget["noun"], "Quote the words that it shows.")
        name = widget["noun"].text  # "the footer", "the display"
    if name is not None and not name.strip():
        raise Guess(named)
    if "sort" in widget and noun in CONTAINERS and "named" not in widget:
        noun = "element"  # 'the policy group "Tax"' is no part of the layout
    selector = "selector" in widget or looks_like_selector(name or "")
    # A list goes by its heading, so one "with" some words holds them.
    holds_them = noun == "list" and "named" in widget and widget["named"].plain == "with"
    target = Target(
        name,
        None if noun in _NO_ROLE or selector else noun,
        ("partial" in widget or holds_them) and not selector,
        selector,
        nth,
        container_of(widget),
        fit_of(widget),
        _adjective(widget),
    )
    return _with_role(target, widget["role"]) if "role" in widget else target


def _begins_the_name(ordinal: Node, words: Node) -> bool:
    return words.text.lower().startswith("name") or (ordinal.text.istitle() and ordinal.tokens[0].start > 0)


def _nth(widget: Node) -> int | None:
    if number := widget.get("NUMBER"):  # "row 2"
        if noun_of(widget) not in CONTAINERS and "number" not in widget.plain:
            raise Guess(number)
        return position_of(number)
    if "every" in widget:
        _require_lower_case(widget["every"])
        return EVERY
    return ordinal_of(widget["ordinal"]) if "ordinal" in widget else None


def _adjective(widget: Node) -> str | None:
    adjective = widget.get("adjective")
    if adjective is None:
        return None
    _require_lower_case(adjective)
    if "words" in widget and adjective.plain in ("valid", "invalid", "empty") and "noun" not in widget:
        raise Guess(adjective)  # "the invalid password" is a value
    if noun_of(widget) in (*CONTAINERS - {"row"}, *_NO_ROLE - {"element"}, "image", "alert") and state_of(
        adjective
    ) not in ("expanded", "collapsed"):
        raise Guess(adjective)
    if noun_of(widget) == "row" and state_of(adjective) == "empty":
        raise Guess(adjective)
    return state_of(adjective)


def _require_lower_case(word: Node) -> None:
    """With a capital it is a name, as in "the All tab". The step is then read a second time."""
    if word.text[0].isupper() and word.tokens[0].start > 0:
        raise Guess(word)


def _with_role(target: Target, role: Node) -> Target:
    word = next(iter(role)).text.lower()
    if word in _ARIA_ROLES:
        return replace(target, role=_ARIA_ROLES[word])
    if not re.fullmatch("[a-z]+", word):
        raise Guess(role.tokens[-1])
    holder = Target(f"[role={word}]", selector=True, inside=target.inside)
    return replace(target, role=None, inside=holder) if target.name else replace(holder, nth=target.nth)


def _cell(cell: Node) -> Target:
    """A column with no name goes by its number, as "#2" or "#last"."""
    row, column = cell.get("row"), cell["column"]
    number = _number_of(column)
    name = column.all("quoted", "words")[0].text if number is None else "#last" if number == LAST else f"#{number}"
    if not name.strip() or (row and "quoted" in row and not row["quoted"].text.strip()):
        raise Guess(cell)
    in_row = Target(row["quoted"].text if "quoted" in row else None, "row", nth=_number_of(row)) if row else None
    return Target(name, "column", inside=in_row)


def _number_of(line: Node) -> int | None:
    return (
        position_of(line["NUMBER"]) if "NUMBER" in line else ordinal_of(line["ordinal"]) if "ordinal" in line else None
    )


def targets_of(owner: Node) -> list[Target]:
    """Of a list such as 'the "A" and "B" buttons in the form', whose last noun and place hold for all."""
    widgets = owner.all("widget")
    targets = list(map(target_of, widgets))
    if len(widgets) > 2 and "both" in owner.plain.split():
        raise Guess(widgets[0])
    if len(widgets) > 1 and widgets[0].plain.startswith("both "):
        targets[0] = replace(targets[0], nth=None)
    for index in reversed(range(len(targets) - 1)):
        target, later = targets[index], targets[index + 1]
        if _may_be_one_name(widgets[index], widgets[index + 1], is_seen=owner.name == "sight"):
            raise Guess(widgets[index + 1].previous_token, "That may be one name or two. Put each name in quotes.")
        if target.role in CONTAINERS and "named" in widgets[index] and widgets[index + 1].plain.startswith("Q"):
            raise Guess(widgets[index + 1], 'For both in one row, write: I see "…" in the row with "…"')
        is_a_thing = noun_of(widgets[index + 1]) not in (None, *CONTAINERS)
        if target.inside and later.inside is None and not is_a_thing:
            raise Guess(widgets[index + 1], "That may be a second place or a second thing. Give each its own step.")
        if target.inside is None:
            target = replace(target, inside=later.inside)
        if "noun" not in widgets[index] and not target.selector and is_plural(widgets[-1]):
            target = replace(target, role=later.role)
        if target.state and later.state is None and is_plural(widgets[-1]):
            raise Guess(widgets[index]["adjective"])  # it may or may not hold for those that follow
        targets[index] = target
    return targets


def _may_be_one_name(first: Node, second: Node, is_seen: bool) -> bool:
    """As in "the Save and Close button". Whoever sees "Milk and Eggs" sees both, so that does not matter."""
    runs_on = is_unquoted(first) and "words" in second and second["words"].tokens[0] is second.tokens[0]
    return runs_on and not is_plural(second) and not (is_seen and is_unquoted(second))


def container_of(owner: Node) -> Target | None:
    if beside := owner.get("beside"):
        if not beside["quoted"].text.strip():
            raise Guess(beside["quoted"])
        if beside.plain.startswith("of ") and noun_of(owner) == "image" and owner.names.isdisjoint(("quoted", "words")):
            raise Guess(beside, 'Write the "…" image for its name, or the image in the row with "…" for its place.')
        return Target(beside["quoted"].text, "row")
    place = owner.get("inside", "part_of")
    return place_of(place["widget"]) if place else None


def place_of(widget: Node) -> Target:
    if re.search(r"\b(seconds?|minutes?|ms)\b", widget.plain) and "ordinal" not in widget:
        raise Guess(widget)  # a deadline in words that the grammar lacks must not turn into a place
    words = widget.get("words")
    if words and words.tokens[0] is widget.tokens[0] and next(iter(words)).name == "NUMBER":
        raise Guess(words)  # "under 50 cents"
    if (
        words
        and words.text == widget.text
        and words.text.isalpha()
        and words.text.islower()
        and not is_listed(words.text, "places")
    ):
        raise Guess(words, name=words)  # "in stock", "on time"
    return target_of(widget)


def within(target: Target, container: Target | None) -> Target:
    if container is None:
        return target
    return replace(target, inside=within(target.inside, container) if target.inside else container)


def screen_name(place: Node) -> str:
    place = place.get("screen") or place
    named = place.get("quoted", "words")
    if named and not named.text.strip():
        raise Guess(named)
    return named.text if named else "home"
