"""The meaning of the words that pick a widget or name a screen."""

import re
from dataclasses import replace
from itertools import takewhile

from gherkin2ltl.language.ir.steps import EVERY, LAST, MatchMode, Target
from gherkin2ltl.language.lexicon.pos import is_kind, is_listed, is_thing, singular
from gherkin2ltl.language.semantics.descriptions import require_own_words
from gherkin2ltl.language.semantics.quantities import ORDINALS, ordinal_of, position_of
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

__all__ = ["ORDINALS"]

CONTAINERS = frozenset({"row", "form", "dialog", "list", "group"})
STATUSES = frozenset({"status", "state", "priority"})  # "the status is Healthy", unlike '"Save" is Red'

_NO_ROLE = frozenset({"label", "message", "element"})
_STATE_WORDS = {"ticked": "checked", "on": "checked", "selected": "checked", "active": "checked", "current": "checked"}
_STATE_WORDS |= {"unticked": "unchecked", "off": "unchecked", "unselected": "unchecked", "blank": "empty"}
_STATE_WORDS |= {"focus": "focused", "clickable": "enabled", "out": "disabled", "inactive": "disabled"}
_ARIA_ROLES = {"textbox": "field", "searchbox": "field", "combobox": "select", "switch": "checkbox", "img": "image"}
_ARIA_ROLES |= {"listitem": "row", "menuitem": "option", "table": "list", "alertdialog": "dialog"}
_ARIA_ROLES |= {role: role for role in ("button", "link", "checkbox", "radio", "tab", "option", "heading", "image")}
_ARIA_ROLES |= {role: role for role in ("row", "list", "form", "dialog")}
_OF_THE_BROWSER = re.compile(r"[Tt]he ((current|page|browser|window|tab|document)('s)? )*(URL|url|title|clipboard)")
_COMPOUND = re.compile(
    r"\w+ name|(first|second) class\b|first (aid|time)\b|second hand\b|third party\b|(first|last) page\b"
    r"|last (minute|night|week|month|quarter|year)\b"
)
_PATH_OR_ID = re.compile(r"\(*\.?//.+|/html/.+|[\w.]+:id/\w+|(css|xpath)=.+")
_CSS_DETAIL = re.compile(r"[#.][A-Za-z_][\w-]*|\[[\w-]+([~|^$*]?=[^\]]+)?\]|:[a-z-]+(\([^)]*\))?")
_CSS_POSITION = re.compile(r"\w:(nth|first|last|only)-(last-)?(child|of-type)\b")
_CSS_TAG = re.compile(r"a|button|div|span|input|select|textarea|form|table|t[drh]|tbody|[uo]l|li|p|h\d|img|label|nav")


def looks_like_selector(name: str) -> bool:
    """A name such as "#save". It is tried as a selector and as a name, since ".NET" may be either."""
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
    """Just words, as in "the current time": no quotes and no widget noun say that they name a widget."""
    return "words" in widget and "noun" not in widget


def require_on_screen(widget: Node) -> None:
    """What the browser keeps beside the page must not be looked for as a label on it."""
    if _OF_THE_BROWSER.fullmatch(widget.text):
        raise UnsupportedWording(
            widget.tokens[-1], "This step reads only what is on the page. If it is a label, put it in quotes."
        )


def sort_of(widget: Node) -> str | None:
    """ "product", of "3 products" or "3 product rows": plain nouns that stand for the rows of a list."""
    words = widget.get("words")
    if words is None or noun_of(widget) not in (None, "row") or not words.text.islower():
        return None
    *first, last = words.text.split()
    is_plain = is_thing(last) and all(is_listed(word, "places") for word in first)  # "search results"
    return " ".join([*first, singular(last)]) if is_plain else None


def state_of(node: Node) -> str:
    word = node.plain.split()[-1]
    return _STATE_WORDS.get(word, word)


def fit_of(owner: Node) -> MatchMode | None:
    if fit := owner.get("fit"):
        return MatchMode.START if "STARTS" in fit else MatchMode.END
    return MatchMode.WHOLE if "exactly" in owner else None


def target_of(widget: Node) -> Target:
    if cell := widget.get("cell"):
        return within(_cell(cell), container_of(widget))
    if "ordinal" in widget and is_unquoted(widget) and (sort := sort_of(widget)):
        return _one_of_a_sort(widget, sort)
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
        raise UnsupportedWording(named)  # "in 2 rows"
    if named and named.name == "words" and is_plural(widget) and named.plain.split()[0] == "9":
        raise UnsupportedWording(named)  # "the last 3 rows"
    if code := widget.get("code"):
        name = code.text
    if "named" in widget and noun in ("field", "select") and "value" in widget["named"].plain:
        raise UnsupportedWording(widget["named"].tokens[-1], 'For a value, write: the "…" field contains "…"')
    if noun in ("message", "alert") and "quoted" in widget and "tap" not in widget.sentence:
        require_own_words(widget)
    if noun == "group" and widget["noun"].plain == "footer" and named:
        raise UnsupportedWording(
            widget["noun"], 'That may be the footer of something. Write "the footer", or name the section.'
        )
    if name is None and "noun" in widget:
        _require_any_will_do(widget)
        if noun == "row" and "beside" in widget:  # 'the row for "Milk"'
            return replace(container_of(widget) or Target(), nth=nth, state=_adjective(widget))
    if "ordinal" in widget:
        _require_one_of_many(widget)
    if noun == "alert" and name is not None:
        noun = "message"  # the words matter, not how they are shown
    if name is None and noun in (*_NO_ROLE, "group") and "role" not in widget:
        if not is_listed(widget["noun"].text, "landmarks"):
            raise UnsupportedWording(widget["noun"], "Quote the words that it shows.")
        name = widget["noun"].text  # "the footer", "the display"
    if name is not None and not name.strip():
        raise UnsupportedWording(named)
    if "sort" in widget and noun == "group" and "named" not in widget:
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


def _one_of_a_sort(widget: Node, sort: str) -> Target:
    """As in "the first product"."""
    nth, place = ordinal_of(widget["ordinal"]), container_of(widget)
    if widget["words"].text != sort or "adjective" in widget:
        raise UnsupportedWording(widget["words"])  # "the first products"
    if nth == LAST and place is None:
        raise UnsupportedWording(
            widget["ordinal"], 'That may mean the latest. For the end of a list, add "in the list".'
        )
    return Target(role="row", nth=nth, inside=place, sort=sort)


def _require_any_will_do(widget: Node) -> None:
    """A noun with no name stands for any widget of its role, so nothing else may be meant to pick one."""
    noun, owner = noun_of(widget), widget.tokens[0].shape
    if widget["noun"].plain == "logo" and "role" not in widget:
        raise UnsupportedWording(widget["noun"], 'Any image would do. Give its name, as in: the "…" image')
    if noun == "row" and owner in ("my", "our", "his", "her", "their", "your", "this"):
        raise UnsupportedWording(widget, 'Say which, as in: the row with "…"')
    if beside := widget.get("beside"):
        is_its_row = noun == "row" and beside.tokens[0].shape in ("for", "of")
        if not is_its_row and noun in (*CONTAINERS, "tab", "heading", "option"):
            raise UnsupportedWording(
                beside, 'For its name, write: the "…" list. For its place, write: … in the row with "…"'
            )


def _require_one_of_many(widget: Node) -> None:
    """'The last "Remove" button' is the last of that name. 'The last row "Milk"' may be the last row of all."""
    kind, name = widget.get("sort", "noun"), widget.get("quoted")
    if kind and name and kind.next_token is name.tokens[0] and noun_of(widget) in (None, "row", "message", "option"):
        raise UnsupportedWording(
            widget["ordinal"], 'For its place in a list, write: "…" is first. Otherwise write: the first "…"'
        )


def _begins_the_name(ordinal: Node, words: Node) -> bool:
    is_a_compound = _COMPOUND.match(f"{ordinal.text} {words.text}".lower()) is not None
    return is_a_compound or (ordinal.text.istitle() and ordinal.tokens[0].start > 0)


def _nth(widget: Node) -> int | None:
    if number := widget.get("NUMBER"):  # "row 2"
        is_a_position = "number" in widget.plain and noun_of(widget) not in CONTAINERS  # "table 4" may be its name
        if not is_a_position and not widget["noun"].plain.endswith(("row", "list item")):
            raise UnsupportedWording(number)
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
        raise UnsupportedWording(adjective)  # "the invalid password" is a value
    if noun_of(widget) in (*CONTAINERS - {"row"}, *_NO_ROLE - {"element"}, "image", "alert") and state_of(
        adjective
    ) not in ("expanded", "collapsed"):
        raise UnsupportedWording(adjective)
    if noun_of(widget) == "row" and state_of(adjective) == "empty":
        raise UnsupportedWording(adjective)
    return state_of(adjective)


def _require_lower_case(word: Node) -> None:
    """With a capital it is a name, as in "the All tab". The step is then read a second time."""
    if word.text[0].isupper() and word.tokens[0].start > 0:
        raise UnsupportedWording(word)


def _with_role(target: Target, role: Node) -> Target:
    if role.previous_token and role.previous_token.shape == "the":  # 'the role of "Bob"'
        raise UnsupportedWording(role)
    word = next(iter(role)).text.lower()
    if word in _ARIA_ROLES:
        return replace(target, role=_ARIA_ROLES[word])
    if not re.fullmatch("[a-z]+", word):
        raise UnsupportedWording(role.tokens[-1])
    holder = Target(f"[role={word}]", selector=True, inside=target.inside)
    return replace(target, role=None, inside=holder) if target.name else replace(holder, nth=target.nth)


def _cell(cell: Node) -> Target:
    """A column with no name goes by its number, as "#2" or "#last"."""
    row, column = cell.get("row"), cell["column"]
    number = _number_of(column)
    if column.text.lower().endswith("columns"):
        raise UnsupportedWording(column.tokens[-1], 'Name one column at a time, as in: the "Price" column')
    name = column.all("quoted", "words")[0].text if number is None else "#last" if number == LAST else f"#{number}"
    if not name.strip() or (row and "quoted" in row and not row["quoted"].text.strip()):
        raise UnsupportedWording(cell)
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
        raise UnsupportedWording(widgets[0])
    if len(widgets) > 1 and widgets[0].plain.startswith("both "):
        targets[0] = replace(targets[0], nth=None)
    if len(widgets) > 1 and is_plural(widgets[0]) and widgets[0]["noun"].next_token in widgets[0].tokens:
        for index in takewhile(lambda each: widgets[each].plain.startswith("Q"), range(1, len(widgets))):
            if "noun" not in widgets[index]:  # 'the disabled buttons "A" and "B"'
                targets[index] = replace(targets[0], name=targets[index].name, inside=targets[index].inside)
    for index in reversed(range(len(targets) - 1)):
        target, later = targets[index], targets[index + 1]
        if _may_be_one_name(widgets[index], widgets[index + 1], is_seen=owner.name == "sight"):
            raise UnsupportedWording(
                widgets[index + 1].previous_token, "That may be one name or two. Put each name in quotes."
            )
        if target.role in CONTAINERS and "named" in widgets[index] and widgets[index + 1].plain.startswith("Q"):
            raise UnsupportedWording(widgets[index + 1], 'For both in one row, write: I see "…" in the row with "…"')
        is_a_thing = noun_of(widgets[index + 1]) not in (None, *CONTAINERS)
        if target.inside and later.inside is None and not is_a_thing:
            raise UnsupportedWording(
                widgets[index + 1], "That may be a second place or a second thing. Give each its own step."
            )
        if target.inside is None:
            target = replace(target, inside=later.inside)
        if "noun" not in widgets[index] and not target.selector and is_plural(widgets[-1]):
            target = replace(target, role=later.role)
        if target.state and later.state is None and is_plural(widgets[-1]):
            raise UnsupportedWording(widgets[index]["adjective"])  # it may or may not hold for those that follow
        targets[index] = target
    return targets


def _may_be_one_name(first: Node, second: Node, is_seen: bool) -> bool:
    """As in "the Save and Close button". Whoever sees "Milk and Eggs" sees both, so that does not matter."""
    runs_on = is_unquoted(first) and "words" in second and second["words"].tokens[0] is second.tokens[0]
    return runs_on and not is_plural(second) and not (is_seen and is_unquoted(second))


def container_of(owner: Node) -> Target | None:
    if beside := owner.get("beside"):
        if not beside["quoted"].text.strip():
            raise UnsupportedWording(beside["quoted"])
        if beside.plain.startswith("of ") and noun_of(owner) == "image" and owner.names.isdisjoint(("quoted", "words")):
            raise UnsupportedWording(
                beside, 'Write the "…" image for its name, or the image in the row with "…" for its place.'
            )
        if beside.plain == "of Q" and (beside["quoted"].text.isdigit() or owner.plain == "9 of Q"):
            raise UnsupportedWording(beside, "Quote it all as the screen shows it.")  # '"3" of "10"'
        return Target(beside["quoted"].text, "row")
    place = owner.get("inside", "part_of")
    if place and place.name == "part_of" and noun_of(place["widget"]) not in CONTAINERS:
        raise UnsupportedWording(place, "Only a row, list, form, dialog or section has parts that can be named.")
    if place and place.plain.startswith("under "):
        # Of an action's target or what "is listed", it says where that belongs and not what it follows.
        belongs = place["widget"].is_quoted and re.search(r"\b(tap|click|press|listed)\b", owner.sentence.plain)
        if noun_of(place["widget"]) not in ("heading", "tab", "group") and not belongs:
            raise UnsupportedWording(place, 'Write "in" for what it belongs to, or "below" for what it follows.')
        if noun_of(place["widget"]) == "heading":
            return replace(place_of(place["widget"]), role=None)  # with no role, it stands for what it heads
    return place_of(place["widget"]) if place else None


def place_of(widget: Node) -> Target:
    if re.search(r"\b(seconds?|minutes?|ms)\b", widget.plain) and "ordinal" not in widget:
        raise UnsupportedWording(widget)  # a deadline in words that the grammar lacks must not turn into a place
    words = widget.get("words")
    if words and words.tokens[0] is widget.tokens[0] and next(iter(words)).name == "NUMBER":
        raise UnsupportedWording(words)  # "under 50 cents"
    if words and is_unquoted(widget):
        is_an_event = widget.previous_token and widget.previous_token.shape == "on" and words.text == widget.text
        is_a_place = is_kind(words.tokens[-1].text, "places", "parts") or (
            not widget.names.isdisjoint(("every", "ordinal")) and sort_of(widget)
        )
        if is_an_event or not is_a_place:
            raise UnsupportedWording(words, name=words)  # "in stock", "in French", "on login"
    return target_of(widget)


def within(target: Target, container: Target | None) -> Target:
    if container is None:
        return target
    return replace(target, inside=within(target.inside, container) if target.inside else container)


def screen_name(place: Node) -> str:
    place = place.get("screen") or place
    named = place.get("quoted", "words")
    if named and not named.text.strip():
        raise UnsupportedWording(named)
    return named.text if named else "home"
