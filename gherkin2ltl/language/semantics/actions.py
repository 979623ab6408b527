"""The meaning of each action rule in phrases.lark."""

import re
from collections.abc import Callable
from dataclasses import replace

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.steps import Action, ActionPart, AssertionKind, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lexicon import keys
from gherkin2ltl.language.lexicon.pos import WordClass, class_of, is_kind, is_listed, singular
from gherkin2ltl.language.semantics import locators, quantities
from gherkin2ltl.language.semantics.locators import CONTAINERS
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

Meaning = list[ActionPart | Expect]

# With these, mere words may well be no screen: "I open the drawer", "I am in the admin group".
_LOOSE_VERBS = ("open ", "load ", "view ", "access ", "be in ", "be at ", "switch ", "get ", "return ")
_A_POSITION = re.compile(r"(position |place )?[\d.]+%?|(top|bottom|start|end)( of .*)?")
_TABLE_HEADERS = frozenset({"field", "name", "label", "key", "input"})


def _do(verb: Verb, target: Target | None = None, value: str | None = None) -> Meaning:
    return [ActionPart(Action(verb, target, value))]


def target_of(widget: Node) -> Target:
    if locators.is_plural(widget):
        raise UnsupportedWording(
            widget["noun"], "An action takes one widget. Name each, or say which: the first, the last."
        )
    return locators.target_of(widget)


def _targets(node: Node) -> list[Target]:
    listed = node.get("listed") or node
    first, *others = listed.all("widget")
    for widget in others:
        if "sort" in widget or (locators.is_unquoted(widget) and widget.text[0].islower()):
            raise UnsupportedWording(widget)  # it may be a verb: 'I tap "New" and post "Hello"'
    return locators.targets_of(listed) if others else [target_of(first)]


def _widget(node: Node) -> Target | None:
    return target_of(widget) if (widget := node.get("widget", "noun_first")) else None


def _pointing(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        point = node.get("point")
        if point and not all(part.text.endswith("%") and 0 <= quantities.amount_of(part) <= 100 for part in point):
            raise StepError('give a point as two percentages of the widget, as in: I tap "Board" at 30%, 70%')
        at = ",".join(str(quantities.amount_of(part)) for part in point) if point else None
        source = locators.place_of(node["source"]["widget"]) if "source" in node else None
        targets = _targets(node) if "listed" in node else list(map(target_of, node.all("widget")))
        if verb == Verb.LONG_PRESS and locators.is_unquoted(node["widget"]) and keys.is_key(node["widget"].text):
            raise UnsupportedWording(node["widget"], "A key cannot be held. For a chord, write: I press Shift+Tab")
        return [ActionPart(Action(verb, locators.within(target, source), at)) for target in targets]

    return meaning


def _named_clearly(verb: Verb) -> Callable[[Node, Step], Meaning]:
    """For verbs that people also use loosely: "I select all aspects", "I check my mail"."""

    def meaning(node: Node, _step: Step) -> Meaning:
        for widget in node.all("widget"):
            is_switched = node.plain.startswith(("turn", "switch")) and not widget.plain.startswith(("the ", "my "))
            if locators.is_unquoted(widget) and not widget.text[0].isupper() and not is_switched:
                raise UnsupportedWording(widget["words"], name=widget["words"])
            if node.plain.startswith(("enable", "disable")) and locators.noun_of(widget) in ("button", "link", "field"):
                raise UnsupportedWording(node, "The app does that, and not its user.")
            is_a_choice = (verb == Verb.TAP and widget.plain.endswith("Q")) or is_listed(
                widget.tokens[-1].text, "choices"
            )
            if "sort" in widget and "noun" not in widget and not is_a_choice:
                raise UnsupportedWording(widget["sort"])  # 'I disable the space "Team"'
        return [
            ActionPart(Action(Verb.CHECK if (verb, t.role) == (Verb.TAP, "checkbox") else verb, t))
            for t in _targets(node)
        ]

    return meaning


def _press(node: Node, _step: Step) -> Meaning:
    widget = node["widget"]
    target = target_of(widget)
    name = target.name or ""
    is_bare = "words" in widget and keys.squeezed(name) != "menu"  # "I press Delete", and not 'I press "Delete"'
    is_a_key = keys.is_chord(name) or keys.squeezed(name) in (keys.KEYS if is_bare else keys.PLAIN_KEYS)
    if (
        is_a_key
        and target == Target(name, inside=target.inside)
        and (is_bare or not target.inside or target.inside.role == "field")
    ):
        return _do(Verb.KEY, target.inside, _key_named(name))
    if is_bare and target.role is None and name.lower() in keys.MODIFIERS:
        raise UnsupportedWording(widget, "Give the whole chord, as in: I press Shift+Tab")
    return _do(Verb.TAP, target)


def _key_named(name: str) -> str:
    if (key := keys.key_named(name)) is None:
        known = ", ".join(sorted({key for key in keys.KEYS.values() if not key[1:].isdigit()}))
        raise StepError(f"the key in {name!r} is not a letter, a digit, F1 to F12 or one of {known}")
    return key


def _key(node: Node, _step: Step) -> Meaning:
    named = node.get("keyname") or node["value"]
    if re.search("tab|arrow", named.plain) and node.plain.startswith(("tap", "click")) and "key" not in node.plain:
        raise UnsupportedWording(named)  # "I click the tab", "I tap the left arrow"
    target = _widget(node)
    if target and target.role in CONTAINERS:
        target = Target(role="field", inside=target, state="focused")
    return _do(Verb.KEY, target, _key_named(named.text))


def _field_of(widget: Node) -> Target | None:
    """Where text goes, "the title" and "the message" are the names of fields."""
    if widget.names <= {"noun", "inside"} and is_listed(widget["noun"].text, "fields"):
        return Target(widget["noun"].text, inside=locators.container_of(widget))
    return _field(target_of(widget))


def _field(target: Target | None) -> Target | None:
    if target and target.role in CONTAINERS and (target.role in ("dialog", "row") or target.name is None):
        return Target(role="field", inside=target)  # "into the prompt"
    return replace(target, role=None) if target and target.role in CONTAINERS else target


def day_of(day: Node) -> str:
    if day.text.istitle() and day.tokens[0].start > 0 and len(day.tokens) == 1:
        raise UnsupportedWording(day)  # "Today" is on the screen, so the step is read a second time
    return day.plain.removesuffix(" date").removesuffix("'s").replace("the current", "today")


def _input(value: Node) -> str:
    if value.name == "nothing" and value.text[0].isupper():
        raise UnsupportedWording(value)
    return "" if value.name == "nothing" else day_of(value) if value.name == "day" else value.text


def _refuse_old_text(node: Node) -> None:
    """In 'I replace "Milk" with "Tea" in "Name"', the first quotes hold text and name no field."""
    roles = ("field", "select", None) if node.plain.startswith("replace") else ("field", "select")
    for place in node.sentence.all("throughout"):
        if node["widget"].is_quoted and locators.place_of(place["widget"]).role in roles:
            raise UnsupportedWording(node["widget"], 'Give the whole new value, as in: I fill in "Name" with "Tea"')


def _entering(verb: Verb) -> Callable[[Node, Step], Meaning]:
    def meaning(node: Node, _step: Step) -> Meaning:
        if entries := node.all("entry"):
            if new := next((entry for entry in entries if entry.plain.startswith("a ")), None):
                raise UnsupportedWording(new["words"])  # 'I write a note "Milk"' makes a note
            return [
                ActionPart(Action(verb, Target(entry["words"].text), entry["quoted_value"].text)) for entry in entries
            ]
        values = node.all("value", "quoted_value", "wish", "nothing", "day")
        fields = node.all("widget", "noun_first")
        if len(values) == 1 and fields and fields[0].text.lower() == values[0].text and not values[0].is_quoted:
            raise UnsupportedWording(values[0])  # "I type email into Email"
        if node.plain.startswith(("replace Q", "change Q")):
            _refuse_old_text(node)
        targets = list(map(_field_of, fields)) or [None]
        return [
            ActionPart(Action(verb, target, _input(value), described=value.name in ("wish", "day")))
            for value, target in zip(values, targets, strict=True)
        ]

    return meaning


def _select(node: Node, _step: Step) -> Meaning:
    option, target = node["option"], target_of(node["widget"])
    if target.role in ("list", "field"):
        target = replace(target, role=None if target.name else "select")
    if ordinal := option.get("ordinal"):
        if target.role in CONTAINERS:
            raise UnsupportedWording(ordinal)
        quantities.ordinal_of(ordinal)
        return [ActionPart(Action(Verb.SELECT, target, ordinal.text, described=True))]
    value = option.all("value", "words", "quoted_value")[0]
    is_a_field = is_kind(node["widget"].tokens[-1].text, "fields")
    if not value.is_quoted and locators.is_unquoted(node["widget"]) and " as " in node.plain and not is_a_field:
        raise UnsupportedWording(value)
    if "NUMBER" in value and "OPTION" in option and option.tokens[0] is value.tokens[0]:
        raise UnsupportedWording(value, "That says how many, and not which. Name each option.")
    describes = class_of(value.text) == WordClass.MODIFIER or value.text in ("next", "previous", "new", "current")
    if (
        describes
        and value.text.islower()
        and not value.is_quoted
        and option.plain.startswith("the ")
        and "sort" not in option
    ):
        raise UnsupportedWording(value, name=value)  # "the cheapest option"
    if target.role in CONTAINERS:
        if not value.text.strip():
            raise UnsupportedWording(value)
        return _do(Verb.TAP, Target(value.text, inside=target))
    return _do(Verb.SELECT, target, value.text)


def _select_kind(node: Node, _step: Step) -> Meaning:
    """ "I select the express shipping method" and "I pick the colour red" name an option and its field."""
    field, option = node.all("of_a_kind", "one_kind")[0], node.all("words", "value")[0]
    word = option.tokens[0].text
    if "one_kind" in node and option.is_quoted:
        return [ActionPart(Action(Verb.TAP, Target(option.text)), description=(field.text,))]
    if "one_kind" in node and word.islower() and not is_listed(word, "colours"):
        raise UnsupportedWording(option, name=option)
    if "of_a_kind" in node and class_of(field.tokens[0].text) != WordClass.NOUN:
        raise UnsupportedWording(field)
    return _do(Verb.SELECT, Target(field.text), option.text)


def _search(node: Node, _step: Step) -> Meaning:
    field = _widget(node)
    if field is None or (field.role in CONTAINERS and "search" not in (field.name or "").lower()):
        field = Target("search", "field", partial=True, inside=field)
    elif field.role in CONTAINERS:
        field = replace(field, role=None)  # "the search bar"
    return _do(Verb.TYPE, field, node["quoted_value"].text) + _do(Verb.KEY, value="Enter")


def _form(node: Node) -> Target | None:
    form = _widget(node)
    if form and form.role != "form":
        raise UnsupportedWording(node["widget"])
    return form


def field_rows(step: Step) -> list[tuple[str, str]]:
    """A table of fields and values: two columns, or a row of names above a row of values."""
    rows = step.table
    if rows and len(rows[0]) == 2:
        has_header = rows[0][0].lower() in _TABLE_HEADERS and rows[0][1].lower() == "value"
        return [(name, value) for name, value in rows[has_header:]]
    if len(rows) == 2:
        return list(zip(rows[0], rows[1], strict=True))
    raise StepError("this step needs a table under it: a row for each field, with its name and then its value")


def _fill_table(node: Node, step: Step) -> Meaning:
    target = _widget(node)
    if step.doc_string is not None and target:
        return _do(Verb.TYPE, target, step.doc_string)
    description: tuple[str, ...] = ()
    if target and locators.is_unquoted(node["widget"]) and _are_plain_nouns(node["widget"]["words"]):
        description, inside = (target.name or "",), target.inside  # "I fill in the shipping address:"
    elif target and target.role in ("group", "dialog"):
        inside = target
    else:
        form = _form(node)
        inside = form if form and (form.name or form.nth) else form and form.inside
    entries = [ActionPart(Action(Verb.SET, Target(name, inside=inside), value)) for name, value in field_rows(step)]
    if not entries or not all(entry.action.target and entry.action.target.name for entry in entries):
        raise StepError("each row of this table needs the name of a field")
    return [replace(entries[0], description=description), *entries[1:]]


def _are_plain_nouns(words: Node) -> bool:
    return all(class_of(token.text) in (WordClass.NOUN, WordClass.LABEL) for token in words.tokens)


def _fill_form(node: Node, step: Step) -> Meaning:
    has_values = step.table or step.doc_string is not None
    return _fill_table(node, step) if has_values else _do(Verb.FILL_FORM, _form(node))


def _direction(node: Node) -> str | None:
    words = node["direction"].plain.split() if "direction" in node else []
    named = [word for word in words if word in ("up", "down", "left", "right", "top", "bottom", "end")]
    return named[-1].replace("end", "bottom") if named else None


def _is_a_purpose(sought: Node, gesture: Node) -> bool:
    """As in "I pull down to refresh" and "I scroll down to load more", unlike "I scroll to reviews"."""
    widget = sought["widget"]
    word = widget.tokens[0].text
    if not (locators.is_unquoted(widget) and word.islower() and sought.text == f"to {widget['words'].text}"):
        return False
    is_a_place = all(is_listed(token.text, "places") or is_listed(token.text, "parts") for token in widget.tokens)
    if is_a_place or singular(word) != word:
        return False
    is_a_verb = is_listed(word, "commands") or is_listed(word, "verbs")
    return not gesture.plain.startswith("scroll") or ("direction" in gesture and is_a_verb)


def _scroll(node: Node, _step: Step) -> Meaning:
    target = _widget(node)
    if sought := node.get("sought"):
        if _is_a_purpose(sought, node):
            raise UnsupportedWording(
                sought, "That may say why, and not where to. Leave it out, or put the name in quotes."
            )
        return _do(Verb.SCROLL, locators.within(target_of(sought["widget"]), target))
    return _do(Verb.SCROLL, target, None if "into view" in node.plain else _direction(node) or "down")


def _swipe(node: Node, _step: Step) -> Meaning:
    direction, target = _direction(node) or "", _widget(node)
    on_screen = target is not None and target == Target(target.name) and target.name in ("screen", "page")
    return _do(Verb.SWIPE, None if on_screen else target, direction)


def _drag(node: Node, _step: Step) -> Meaning:
    source, destination = map(target_of, node.all("widget"))
    goal = node.all("widget")[1]
    is_a_position = locators.is_unquoted(goal) and _A_POSITION.fullmatch(goal["words"].text)
    if is_a_position or (goal.is_quoted and (source.role == "field" or goal.text.endswith("%"))):
        raise UnsupportedWording(
            goal.get("words", "quoted"), 'A drag ends on a widget. For a slider, write: I set "Volume" to "50"'
        )
    return [ActionPart(Action(Verb.DRAG, source, to=destination))]


def destination_of(node: Node) -> str:
    """The name of the screen in a rule with a place. Mere words name one only in "the basket" and "Settings"."""
    place = node["place"]
    name, words = locators.screen_name(place), place.get("words")
    if words is None or words.tokens[-1] is not place.tokens[-1] or is_listed(name, "places"):
        return name
    if words.text == place.text:
        is_a_screen = name[0].isupper() or locators.is_address(name)  # and not "I go to add a translation"
    else:
        *first, head = (each.text for each in words.tokens)
        is_a_place = is_kind(head, "places") and all(class_of(each) == WordClass.NOUN for each in first)
        is_a_title = all(each[0].isupper() or is_kind(each, "places") for each in (*first, head))
        is_a_screen = place.plain.startswith(("the ", "my ")) and (
            (is_a_place and bool(first)) or (is_a_title and not node.plain.startswith(_LOOSE_VERBS))
        )
    if not is_a_screen:
        raise UnsupportedWording(words, name=words)
    return name


def _go(node: Node, _step: Step) -> Meaning:
    place = node["place"]
    name = locators.screen_name(place)
    if "screen" not in place and (locators.is_address(name) or "URL" in place):
        return _do(Verb.OPEN, value=name)
    if "TAB" in place and node.plain.startswith("open"):
        return _do(Verb.TAP, Target(name, "tab"))
    return [Expect(Observation(AssertionKind.SCREEN, value=destination_of(node)), sought=True, travels=True)]


def _running(node: Node, step: Step) -> Meaning:
    """As an outcome it must not start the app, which would hide a crash."""
    starts = step.role == "given" or (step.role == "when" and node.text.endswith("ed"))
    return _do(Verb.LAUNCH) if starts else [Expect(Observation(AssertionKind.RUNNING))]


def _unfold(node: Node, _step: Step) -> Meaning:
    widget = node["widget"]
    noun = "row" if "ordinal" in widget and locators.sort_of(widget) else locators.noun_of(widget)
    if noun not in ("select", "link", "row", "tab") and not (noun == "group" and widget["noun"].plain == "menu"):
        raise UnsupportedWording(widget)
    target = target_of(widget)
    return _do(Verb.TAP, replace(target, role=None) if noun == "group" else target)


def _remember(node: Node, _step: Step) -> Meaning:
    locators.require_on_screen(node["widget"])
    return _do(Verb.REMEMBER, _widget(node), node["quoted_value"].text)


def _plain(verb: Verb) -> Callable[[Node, Step], Meaning]:
    return lambda node, _: _do(verb, _widget(node), value.text if (value := node.get("quoted_value")) else None)


ACTIONS: dict[str, Callable[[Node, Step], Meaning]] = {
    # A rule that is named after its verb, with at most a widget and a quoted value, needs no entry of its own.
    **{verb.value: _plain(verb) for verb in Verb},
    "tap": _pointing(Verb.TAP),
    "tapped": _pointing(Verb.TAP),
    "press": _press,
    "choose": _named_clearly(Verb.TAP),
    "double_tap": _pointing(Verb.DOUBLE_TAP),
    "long_press": _pointing(Verb.LONG_PRESS),
    "hover": _pointing(Verb.HOVER),
    "key": _key,
    "type": _entering(Verb.TYPE),
    "typed": _entering(Verb.TYPE),
    "set": _entering(Verb.SET),
    "clear": _named_clearly(Verb.CLEAR),
    "clear_focused": _plain(Verb.CLEAR),
    "select": _select,
    "select_kind": _select_kind,
    "check": _named_clearly(Verb.CHECK),
    "uncheck": _named_clearly(Verb.UNCHECK),
    "search": _search,
    "attach": lambda node, _: _do(Verb.ATTACH, _field(_widget(node)) or Target(role="file"), node["quoted_value"].text),
    "fill_table": _fill_table,
    "fill_form": _fill_form,
    "submit": lambda node, _: _do(Verb.SUBMIT, _form(node)),
    "scroll": _scroll,
    "swipe": _swipe,
    "drag": _drag,
    "remember": _remember,
    "go": _go,
    "unfold": _unfold,
    "running": _running,
    "rotate": lambda node, _: _do(Verb.ROTATE, value=o.plain.split()[0] if (o := node.get("orientation")) else None),
    "wait": lambda node, _: _do(Verb.WAIT, value=f"{quantities.seconds_of(node['duration']):g}"),
    "settle": lambda _node, _step: _do(Verb.WAIT, value="0"),  # a screen is only ever read once it has settled
}
