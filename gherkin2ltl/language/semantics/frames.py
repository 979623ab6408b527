"""Words that the grammar takes in one sense, and the widgets with which they can have no other.

"The dialog is closed" says that it is gone, and '"Ticket 7" is closed' does not.
"""

import re
from collections.abc import Callable

from gherkin2ltl.language.ir.steps import AssertionKind, Observation
from gherkin2ltl.language.lexicon import keys
from gherkin2ltl.language.lexicon.pos import is_kind
from gherkin2ltl.language.semantics.locators import (
    CONTAINERS,
    is_address,
    is_unquoted,
    looks_like_selector,
    noun_of,
    state_of,
)
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

_CONTROLS = ("button", "link", "checkbox", "radio", "option", "tab", "row", "field", "select")
_NO_CONTROLS = (*CONTAINERS - {"row"}, "message", "alert", "image")
_LACK_THE_STATE = {
    **dict.fromkeys(("enabled", "disabled", "focused"), _NO_CONTROLS),
    **dict.fromkeys(("checked", "unchecked"), (*_NO_CONTROLS, "select", "label")),
    **dict.fromkeys(("valid", "invalid", "required", "optional"), (*_NO_CONTROLS, "button", "link", "row", "tab")),
}
_COME_AND_GO = ("dialog", "alert", "message", "form")
_MY_NAME = re.compile(r"my (user ?)?(name|email)\b(?! \w*(field|button|link))")
_MASKED = re.compile(r"((new|old|current|your|confirm|repeat) )*(password|passcode|passphrase|pin)( confirmation)?")


def check(node: Node, role: str) -> None:
    if sense := _SENSES.get(node.name):
        sense(node, role)


def require_legible(observation: Observation, node: Node) -> None:
    """A password field has its value whether it shows that or dots, so "shows" would check nothing."""
    field, words = observation.target, observation.value
    if field and observation.aspect == AssertionKind.SHOWN:
        words, field = field.name, field.inside
    elif observation.aspect != AssertionKind.VALUE:
        return
    if not field or field.role not in (None, "field") or not _MASKED.fullmatch((field.name or "").lower()):
        return
    looks = [token for token in node.tokens if token.shape in ("see", "show", "display", "visible", "appear")]
    if looks and re.search(r"\w", words or ""):
        raise UnsupportedWording(
            looks[0], 'It may show dots. For its value, write "contains". For the dots, check its "type" attribute.'
        )


def _is_a_field(widget: Node) -> bool:
    name = widget.get("quoted", "words")
    if noun := noun_of(widget):
        return noun in ("field", "select")
    return name is not None and is_kind(name.text.rpartition(" ")[2], "fields")


def _require_a_control(node: Node, _role: str) -> None:
    """The "Books" category takes no text or file, and is no dropdown."""
    for widget in node.all("widget"):
        if "sort" in widget and "noun" not in widget:
            raise UnsupportedWording(widget["sort"], 'Name the field, as in: the "…" field')


def _selecting(node: Node, role: str) -> None:
    _require_a_control(node, role)
    _only_for("select", "field", "radio", "button", *CONTAINERS)(node, role)
    option = node["option"]
    if re.fullmatch(r"(the )?(option|item) 9", option.plain):
        raise UnsupportedWording(
            option, 'For a position, write "the second option". For what it says, put that in quotes.'
        )
    if re.search(r"\b(also|too|as well)\b", node.sentence.plain):
        raise UnsupportedWording(node, "Selecting replaces the choice. To add to it, tap or check the option.")


def _seeking(node: Node, role: str) -> None:
    if node.name == "reach" and (sort := node["place"].get("sort")):
        raise UnsupportedWording(sort, 'If that is a screen, write: I can reach the "…" screen')
    if role == "then" and not re.search(r"\b(can|able|not|never|should find)\b", node.sentence.plain):
        raise UnsupportedWording(
            node, 'Write "can" to let the runner search. For an outcome, write "I see" or "I am on".'
        )


def _searching(node: Node, role: str) -> None:
    _require_a_control(node, role)
    where = node.get("widget")
    if where and noun_of(where) is None and not re.search("search|find|filter|query|[#.]", where.text.lower()):
        raise UnsupportedWording(where, 'If that is the field to search with, write: … in the "…" field')


def _attaching(node: Node, role: str) -> None:
    _require_a_control(node, role)
    if re.search(r" (as|for) Q$", node.plain) and re.search(r"\w\.\w{2,4}$", node["widget"].text):
        raise UnsupportedWording(node["widget"], "A file keeps its name.")


def _keying(node: Node, _role: str) -> None:
    link = node["widget"].previous_token if "widget" in node else None
    if link and link.shape == "to" and node.tokens[0].shape != "send":  # "I press Escape to close"
        raise UnsupportedWording(link, 'That says why. Leave it out, or say where: … in "…"')


def _pressing(node: Node, _role: str) -> None:
    """In 'I hold "Shift" and click "Milk"', quotes do not make a widget of the key."""
    widget = node["widget"]
    name = widget.get("quoted", "words")
    is_held = "hold" in node.plain.split()
    in_a_row = any(noun_of(place["widget"]) == "row" for place in widget.all("inside")) or "beside" in widget
    if in_a_row and "words" in widget and "noun" not in widget and widget["words"].text.lower() in ("delete", "insert"):
        raise UnsupportedWording(
            widget, f'For a button, write "tap". For the key, write: the {widget["words"].text} key'
        )
    goes_on = node.next_token is not None and node.next_token.shape == "and"
    if name and name.text.lower() in keys.MODIFIERS and (is_held or (goes_on and widget.is_quoted)):
        raise UnsupportedWording(
            name, 'A key cannot be held. Write "I press Shift+Tab", or for a widget "tap" or "long press".'
        )


def _typing(node: Node, role: str) -> None:
    verb = next(token.shape for token in node.tokens if token.shape not in ("Q", "be", "have", "get"))
    if verb == "paste":
        raise UnsupportedWording(
            node, 'Pasting is not typing. Write two steps: I copy "…" to the clipboard, I paste into "…"'
        )
    if verb == "add":
        raise UnsupportedWording(node, 'Typing replaces the value. Give all of it, as in: I fill in "Name" with "…"')
    widgets = node.all("widget")
    if "times" in node.sentence:
        raise UnsupportedWording(node.sentence["times"], "Typing replaces the value. Give all of it.")
    if node.plain.startswith("replace Q") and widgets and widgets[0].is_quoted and not _is_a_field(widgets[0]):
        raise UnsupportedWording(
            widgets[0], 'Give the field and its whole new value, as in: I fill in "Name" with "Tea"'
        )
    _require_a_control(node, role)
    if verb in ("put", "insert", "provide", "introduce") and not ("entry" in node or any(map(_is_a_field, widgets))):
        raise UnsupportedWording(node, 'If that is typing, write: I type "…" into "…"')
    for widget in widgets:
        link = widget.previous_token.shape if widget.previous_token else ""
        # 'I type "Hello" in French', 'I write "Hello" to "Bob"'
        is_loose = (link == "to" and verb == "write") or (link in ("in", "on", "as", "for") and is_unquoted(widget))
        if is_loose and node.name == "type" and not _is_a_field(widget):
            raise UnsupportedWording(widget, 'If that is a field, write: … into the "…" field')


def _only_for(*nouns: str | None) -> Callable[[Node, str], None]:
    def sense(node: Node, _role: str) -> None:
        if odd := next((each for each in node.all("widget") if noun_of(each) not in (None, "element", *nouns)), None):
            raise UnsupportedWording(
                odd["noun"], f'The runner cannot {node.tokens[0].shape} that. To click it, write "tap".'
            )

    return sense


def _clearing(node: Node, role: str) -> None:
    _only_for("field", "select", *["group"] * (" bar" in node.plain))(node, role)
    if any(noun_of(place["widget"]) == "field" for place in node.deep("inside")):
        raise UnsupportedWording(node.deep("inside")[0], 'That clears all of it. Write: I clear the "…" field')
    if node.tokens[0].shape in ("empty", "erase") and not all(map(_is_a_field, node.all("widget"))):
        raise UnsupportedWording(node, 'If that is a field, write: I clear "…"')


def _checking(node: Node, role: str) -> None:
    _only_for(*_CONTROLS)(node, role)
    if re.match(r"check(ed)? (my|our|his|her|their|your) Q$", node.plain):
        raise UnsupportedWording(node, 'That may mean looking at it. For a box, write: I check the "…" checkbox')


def _tapping(node: Node, _role: str) -> None:
    verb, (*earlier, last) = node.tokens[0].shape, node.all("widget") or [node]
    place = last.get("inside", "beside")
    if place and any(each.names.isdisjoint(("inside", "beside")) for each in earlier):
        raise UnsupportedWording(place, "That may be where the last one is, or where all are. Give each its own step.")
    if own := next((each for each in node.all("widget") if _MY_NAME.match(each.plain)), None):
        raise UnsupportedWording(own, "The runner does not know it. Give it in quotes.")
    if verb.startswith("focus") and not _is_a_field(node["widget"]):
        raise UnsupportedWording(node, 'A tap would do more than focus it. For a field, write: I tap the "…" field')
    if verb == "follow" and ("sort" in node["widget"] or noun_of(node["widget"]) not in (None, "link", "button")):
        raise UnsupportedWording(node["widget"].get("sort", "noun"))  # 'I follow the user "Ada"'


def _is_bare(place: Node) -> bool:
    """Nothing in it says that it is a screen."""
    is_named = not place.names.isdisjoint(("screen", "TAB", "URL")) or place.plain.endswith(" view")
    return not is_named and not is_address(place.text)


def _going(node: Node, role: str) -> None:
    verb, place = node.tokens[0], node["place"]
    is_mine = "myself" in node.sentence and verb.text == verb.shape and "will" not in node.sentence.plain
    is_a_command = is_mine and verb.shape in ("go", "navigate", "visit", "open") and " back " not in node.plain
    if role == "then" and not is_a_command:
        raise UnsupportedWording(
            verb, 'Under Then the runner would go there itself. For an outcome, write: I am on the "…" screen'
        )
    if re.search(r"\b(try|attempt) to ", node.sentence.plain) and not is_address(place.text):
        raise UnsupportedWording(
            verb, 'The runner would search until it got there. Write the action, as in: I open "/admin"'
        )
    # 'I switch to "German"', 'I open an account "Savings"'
    if (verb.shape in ("switch", "load", "get") and _is_bare(place)) or place.tokens[0].shape == "a":
        raise UnsupportedWording(place, 'If that is a screen, write: I go to the "…" screen')
    if re.fullmatch(r"[\w.-]+\.(com|org|net|io|html)(/\S*)?", place.text) and not is_address(place.text):
        raise UnsupportedWording(place, 'Begin an address with "https://" or "/".')


def _being_at(node: Node, _role: str) -> None:
    place, person = node["place"], node.sentence.get("person")
    if sort := place.get("sort"):  # 'I am in the "Sales" team'
        raise UnsupportedWording(sort, 'If that is a screen, write: I am on the "…" screen')
    link = place.previous_token.shape if place.previous_token else ""
    if person and person.is_quoted and node.tokens[0].shape == "be" and link != "to":
        raise UnsupportedWording(person, 'For a name on that screen, write "I see". For a person, write "lands on".')
    is_a_part = place.tokens[-1].shape in ("section", "view", "area") or is_kind(place.tokens[-1].text, "places")
    is_loose = link == "in" or (link != "to" and "words" in place)  # 'in "Berlin"', "on Android"
    if is_loose and _is_bare(place) and not is_a_part:
        raise UnsupportedWording(place, 'If that is a screen, write: I am on the "…" screen')


def _scrolling(node: Node, _role: str) -> None:
    direction, sought = node.get("direction"), node.get("sought")
    if "widget" in node and "slider" in node["widget"].plain:
        raise UnsupportedWording(node, 'For a slider, write: I set "Volume" to "50"')
    if not sought:
        return
    is_a_swipe = node.tokens[0].shape != "scroll" and not re.match("until|till|to (see|find)", sought.plain)
    is_a_place = "noun" in sought["widget"] or (direction and direction.plain == "up" and "Q" not in sought.plain)
    if is_a_swipe and not is_a_place:  # 'I swipe right to "Archive"'
        raise UnsupportedWording(sought, 'That may say why, and not where to. Leave it out, or write "I scroll to …"')
    if direction and re.search("left|right", direction.plain):
        raise UnsupportedWording(
            direction, 'The runner picks the direction. Write "I scroll to …", or the gesture alone.'
        )


def _swiping(node: Node, _role: str) -> None:
    if re.search("top|bottom|end|bit|little", node["direction"].plain):
        raise UnsupportedWording(
            node["direction"], 'A swipe goes up, down, left or right. To get somewhere, write "scroll".'
        )
    if node.tokens[0].shape == "pull" and "widget" in node and noun_of(node["widget"]) in ("select", "group"):
        raise UnsupportedWording(node, 'To open it, write "I open" or "I expand".')


def _dragging(node: Node, _role: str) -> None:
    if (sort := node["widget"].get("sort")) and sort.text == "file":
        raise UnsupportedWording(
            sort, 'For a file on the disk, write: I attach "…" to "…". For a row, leave out "file".'
        )


def _existing(node: Node, _role: str) -> None:
    if sorts := node.deep("sort"):  # 'there is a user "Bob"'
        raise UnsupportedWording(sorts[0], 'That may be about the app\'s data. For the screen, write: I see "…"')


def _counting(node: Node, _role: str) -> None:
    last = node["widget"].tokens[-1]
    verb = next((t for t in node.tokens if t.start > last.start and t.shape in ("open", "load")), None)
    if verb and (verb.shape == "load" or noun_of(node["widget"]) not in _COME_AND_GO):
        raise UnsupportedWording(verb, 'Write "are shown", or else "are expanded".')


def _appearing(node: Node, _role: str) -> None:
    seen = node["sight"]
    after = (token for token in node.tokens if token.start > seen.tokens[-1].start)
    verb = next((token for token in after if token.shape in ("open", "close", "load") and token.text.islower()), None)
    if folded := next((each for each in seen.deep("SELECT") if each.plain.endswith((" list", " menu"))), None):
        raise UnsupportedWording(
            folded.tokens[-1], 'Write "the dropdown" for the control, or "is expanded" for its list.'
        )
    names = (each.text.lower() for widget in seen.all("widget") for each in widget.all("quoted", "words"))
    if "hide" in node.plain.split() and any(map(_MASKED.fullmatch, names)):
        raise UnsupportedWording(
            node.tokens[-1], 'For dots, check its "type" attribute. If it is gone, write "I do not see".'
        )
    if node.name == "hidden" and node.plain.endswith("hide from Q"):
        raise UnsupportedWording(
            node["widget"], 'For a person, write: "…" does not see "…". For a place, name its kind.'
        )
    for widget in seen.all("widget") if verb else ():
        is_a_popup = noun_of(widget) in _COME_AND_GO or re.search("menu|drawer", widget.plain)
        if verb and verb.shape == "load":
            raise UnsupportedWording(
                verb, 'The runner sees that it is shown, and not that it has loaded. Write "is shown".'
            )
        if not is_a_popup:
            raise UnsupportedWording(verb, 'Write "is shown" or "disappears", or else "is expanded" or "is collapsed".')


def _state(node: Node, _role: str) -> None:
    state = node["STATE"]
    for widget in node.all("widget"):
        noun = noun_of(widget)
        is_a_switch = noun == "checkbox" and re.search("switch|toggle", widget["noun"].plain)
        if is_a_switch and state.plain in ("enabled", "disabled"):
            raise UnsupportedWording(
                state, 'Of a switch, that has two meanings. Write "on" or "off", "clickable" or "greyed out".'
            )
        if state.plain == "inactive" and noun != "button":
            raise UnsupportedWording(state, 'Write "disabled" or "not selected".')
        if state.plain in ("on", "off") and node.tokens[0].shape == "see" and noun != "checkbox":
            raise UnsupportedWording(state)  # 'I see "20%" off'
        if noun == "field" and state.plain.endswith("selected"):
            raise UnsupportedWording(state, 'Write "focused", or for a checkbox "checked".')
        if noun in _LACK_THE_STATE.get(state_of(state), ()):
            raise UnsupportedWording(
                state, f"That is no state of such a {widget['noun'].text}. Name the control that has it."
            )


def _valued_unless(*nouns: str) -> Callable[[Node, str], None]:
    def sense(node: Node, _role: str) -> None:
        if odd := next((each for each in node.all("widget") if noun_of(each) in nouns), None):
            raise UnsupportedWording(
                odd["noun"], "That has no such value. Say what is in it, how many, or what state it is in."
            )

    return sense


def _holding(node: Node, role: str) -> None:
    verb, before = node.get("CONTAINS"), node["value"].previous_token
    _valued_unless("image", "checkbox", *(() if verb or "fit" in node else ("list", "form", "dialog")))(node, role)
    if noun_of(node["widget"]) == "link" and is_address(node["value"].text):
        raise UnsupportedWording(node["value"], 'For where it leads, write: I see a link to "…"')
    if verb and verb.plain == "be label" and noun_of(node["widget"]) not in ("button", "link", "tab"):
        raise UnsupportedWording(verb.tokens[-1], 'A label is not a value. Write: I see the "…" field')
    name = node["widget"].text.lower().removeprefix("the ") if is_unquoted(node["widget"]) else ""
    is_off_screen = (name == "email" and verb) or (name in ("location", "address") and is_address(node["value"].text))
    if is_off_screen or (name in ("date", "time", "language") and role == "given"):
        raise UnsupportedWording(node["widget"]["words"], name=node["widget"]["words"])
    if noun_of(node["widget"]) == "alert" and (only := node.deep("only")):
        raise UnsupportedWording(only[0], 'For all that it says, write "is".')
    if re.search(r" (become|change to) [^ ]+$", node.plain) and _may_be_the_old_text(node["widget"], node["value"]):
        raise UnsupportedWording(
            node["widget"], 'If those words are replaced, write: I see "…" instead of "…". For a value, write "is".'
        )
    if before and before.shape == "get":
        raise UnsupportedWording(before, 'For a value, write "is".')
    if "equal" in node.plain.split() and _are_two_labels(node["widget"], node["value"]):
        raise UnsupportedWording(
            node["value"], 'To compare with another value, remember it first. For these words, write "is".'
        )


def _may_be_the_old_text(widget: Node, value: Node) -> bool:
    """As in '"Draft" changes to "Published"', unlike '"Status" changes to "Published"' and '"Likes" becomes 2'."""
    name = widget.get("quoted")
    if name is None or _is_a_field(widget) or looks_like_selector(name.text):
        return noun_of(widget) in ("button", "link", "tab") and "words" in widget
    is_a_figure = not re.search(r"[^\W\d]", value.text) and not re.search(r"\d", name.text)
    return noun_of(widget) in ("button", "link", "tab") or not is_a_figure


def _are_two_labels(widget: Node, value: Node) -> bool:
    """As "Total" and "Subtotal" are, or "Confirm password" and "Password". "Name" and "New name" need not be."""
    name = widget.get("quoted", "words")
    if name is None or not re.fullmatch(r"[A-Z][A-Za-z ]*", value.text):
        return False
    own, other = name.text.lower().split(), value.text.lower().split()
    are_figures = all(any(is_kind(word, "figures") for word in words[-1:]) for words in (own, other))
    return are_figures or (own[1:] == other and own[0] in ("confirm", "repeat", "retype"))


def _changing(node: Node, _role: str) -> None:
    places = [place["widget"] for place in (*node.sentence.all("throughout"), *node["widget"].all("inside"))]
    moves = noun_of(node["widget"]) in ("row", "dialog", "image") or any(noun_of(each) == "list" for each in places)
    if moves and "SAME" not in node:
        raise UnsupportedWording(
            node.get("RISE", "FALL"), 'That compares a number. For a position, write: "…" comes before "…"'
        )


_SENSES: dict[str, Callable[[Node, str], None]] = {
    "type": _typing,
    "set": _typing,
    "clear": _clearing,
    "check": _checking,
    "uncheck": _only_for(*_CONTROLS),
    "choose": _only_for(*_CONTROLS, "image"),
    "search": _searching,
    "attach": _attaching,
    "select": _selecting,
    "key": _keying,
    "press": _pressing,
    "long_press": _pressing,
    "tap": _tapping,
    "typed": _typing,
    "drag": _dragging,
    "go": _going,
    "at": _being_at,
    "there": _existing,
    "count": _counting,
    "scroll": _scrolling,
    "swipe": _swiping,
    "shown": _appearing,
    "gone": _appearing,
    "hidden": _appearing,
    "state": _state,
    "holds": _holding,
    "compared": _valued_unless("list", "row", "form", "dialog", "image"),
    "empty": _valued_unless("row", "form", "dialog", "image", "checkbox", "radio", "link", "tab"),
    "find": _seeking,
    "reach": _seeking,
    "changed": _changing,
}
