"""Actions and observations back into steps that the grammar reads the same way."""

from gherkin2ltl.language.meaning import LAST, Action, Target
from gherkin2ltl.language.tokens import quote
from gherkin2ltl.language.verbs import Verb

_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", LAST: "last"}
_NOUNS = {"radio": "radio button", "select": "dropdown", "group": "section", "file": "field"}


def describe_target(target: Target) -> str:
    noun = _NOUNS.get(target.role or "", target.role)
    words = ["the", _ordinal(target.nth)] if target.nth else ["the"] if noun else []
    if target.name is None:
        words.append(noun or "element")
    elif target.selector:
        words = [*(words or ["the"]), "element with the selector", quote(target.name)]
    elif target.partial:
        words = [*(words or ["the"]), noun or "element", "containing", quote(target.name)]
    elif noun == "row":
        words += ["row with", quote(target.name)]
    else:
        words += [quote(target.name), *([noun] if noun else [])]
    return " ".join([*words, "in", describe_target(target.inside)] if target.inside else words)


def _ordinal(nth: int) -> str:
    ending = "th" if nth % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(nth % 10, "th")
    return _ORDINALS.get(nth, f"{nth}{ending}")


def describe(action: Action) -> str:
    verb, value = action.verb, action.value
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
    if value and verb in (Verb.TAP, Verb.DOUBLE_TAP, Verb.LONG_PRESS):
        return "{} at {}%, {}%".format(sentence, *value.split(","))
    return sentence
