"""Writes actions and targets as steps that the grammar reads the same way."""

import re

from gherkin2ltl.language.ir.steps import EVERY, LAST, Action, MatchMode, Target
from gherkin2ltl.language.ir.values import Delay, Failure, Spot, StoredItem, WindowSize
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.printing.server import describe_server_action
from gherkin2ltl.language.syntax.lexer import quote

_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", LAST: "last"}
_NOUNS = {"radio": "radio button", "select": "dropdown", "group": "section", "file": "field"}
_FITS = {
    None: "containing",
    MatchMode.START: "starting with",
    MatchMode.END: "ending with",
    MatchMode.WHOLE: "with exactly",
}


def describe_target(target: Target) -> str:
    place = f" in {describe_target(target.inside)}" if target.inside else ""
    if target.role == "column" and (number := re.fullmatch(r"#(\d+|last)", target.name or "")):
        return f"the {_ordinal(LAST if number[1] == 'last' else int(number[1]))} column{place}"
    noun = target.sort or _NOUNS.get(target.role or "", target.role)
    if target.name is None:
        words = [noun or "element"]
    elif target.selector:
        words = ["element with the selector", quote(target.name)]
    elif target.partial or target.fit:
        words = [noun or "element", _FITS[target.fit], quote(target.name)]
    elif noun == "row":
        words = ["row with", quote(target.name)]
    else:
        words = [quote(target.name), *([noun] if noun else [])]
    words = [target.state, *words] if target.state else words
    if target.nth:
        words = ["every", *words] if target.nth == EVERY else ["the", _ordinal(target.nth), *words]
    elif words != [quote(target.name or "")]:
        words = ["the", *words]
    return " ".join(words) + place


def _ordinal(nth: int) -> str:
    ending = "th" if nth % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(nth % 10, "th")
    return _ORDINALS.get(nth, f"{nth}{ending}")


def describe(action: Action) -> str:
    verb, value = action.verb, action.value
    if verb.has(Trait.OF_THE_SERVER):
        return describe_server_action(verb, value or "")
    if verb.has(Trait.OF_THE_BROWSER) and (sentence := _with_parts(verb, value or "")):
        return sentence
    target = describe_target(action.target) if action.target else None
    match verb:
        case Verb.KEY:
            key = value if value in ("Enter", "Tab", "Escape") else f"the {quote(value or '')} key"
            return f"I press {key}" + (f" in {target}" if target else "")
        case Verb.WAIT:
            return f"I wait {value or 1} second{'' if value in (None, '1') else 's'}"
        case Verb.SCROLL | Verb.SWIPE if value:
            direction = f"to the {value}" if value in ("top", "bottom") else value
            return f"I {verb} {direction}" + (f" on {target}" if target else "")
        case Verb.ROTATE:
            return "I rotate the device" + (f" to {value}" if value else "")
        case Verb.TYPE if target is None:
            return f"I type {quote(value or '')}"
        case Verb.SELECT if action.described:
            return f"I select the {value} option from {target}"
    sentence = verb.sentence.format(
        target=target or "the focused field",
        value=value if action.described else quote(value or ""),
        to=describe_target(action.to) if action.to else "",
    )
    if verb in (Verb.TAP, Verb.DOUBLE_TAP, Verb.LONG_PRESS) and (spot := Spot.read(value)):
        sentence = f"{sentence} at {spot.x}%, {spot.y}%"
    return (
        sentence
        if action.seconds is None
        else f"{sentence} for {action.seconds:g} second{'' if action.seconds == 1 else 's'}"
    )


def _with_parts(verb: Verb, value: str) -> str | None:
    """Write the step for a verb whose value has parts, or is not quoted."""
    match verb:
        case Verb.SET_COOKIE | Verb.SET_STORAGE:
            item = StoredItem.read(value)
            return verb.sentence.format(name=quote(item.name), value=quote(item.value))
        case Verb.FAIL_REQUESTS:
            status, address = Failure.read(value)
            return f"I make requests to {quote(address)} fail" + (f" with status {status}" if status else "")
        case Verb.DELAY_REQUESTS:
            seconds, address = Delay.read(value)
            return f"requests to {quote(address)} take {seconds:g} seconds"
        case Verb.TURN_TO_TAB:
            title = value.partition("=")[2]
            return f"I switch to the browser tab {quote(title)}" if title else verb.sentence.format(value=value)
        case Verb.RESIZE:
            return verb.sentence.format(value="{} by {}".format(*WindowSize.read(value)))
        case Verb.SET_THEME:
            return verb.sentence.format(value=value)
    return None
