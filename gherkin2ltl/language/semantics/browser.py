"""Works out the meaning of each rule in browser.lark."""

import datetime
import re
import zoneinfo
from collections.abc import Callable

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import OF_THE_BROWSER, AssertionKind
from gherkin2ltl.language.ir.steps import OPPOSITE_OPERATORS, Action, ActionPart, Expect, Observation
from gherkin2ltl.language.ir.values import Delay, Failure, StoredItem, WindowSize
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.semantics import locators, quantities
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.nodes import Node

PASTE = "Control+v"
SLOW_SECONDS = 3.0  # of a request that "is slow"
MAX_DELAY_SECONDS = 600
WINDOW_SIDES = range(100, 8001)
_SECRET_SETTERS = {AssertionKind.COOKIE: Verb.SET_COOKIE, AssertionKind.STORAGE: Verb.SET_STORAGE}


def read(node: Node, sentence: Node, step: Step) -> ActionPart | Expect:
    """Read a clause. One that says how things are sets them so under Given, and only some can also be checked."""
    if node.name in _OBSERVATIONS:
        expect = _observed(node, sentence)
        return _arranged(expect, node) if step.role == "given" else expect
    if node.name == "paste":
        return ActionPart(Action(Verb.KEY, locators.target_of(node["widget"]), PASTE))
    value = _VALUES.get(node.name, _quoted)(node)
    return ActionPart(Action(Verb(node.name), value=value))


def _quoted(node: Node) -> str | None:
    return value.text if (value := node.get("quoted_value")) else None


def _is_literal(value: str) -> bool:
    return "${" not in value


def _stored(node: Node) -> str:
    if "=" in node["stored_name"].text:
        raise StepError('the name of a cookie or a stored item cannot have a "=" in it', code="bad-stored-name")
    return str(StoredItem(node["stored_name"].text, node["quoted_value"].text))


def _size(node: Node) -> str:
    size = re.fullmatch(r"(\d{1,6}) ?(?:x|×|by) ?(\d{1,6})(?: ?(?:px|pixels))?", node["size"].text, re.IGNORECASE)
    if size is None:
        raise refusal("give-a-size", node["size"])
    if not all(int(side) in WINDOW_SIDES for side in size.groups()):
        raise StepError(
            f"a window's sides can be from {WINDOW_SIDES[0]} to {WINDOW_SIDES[-1]} pixels", code="out-of-range"
        )
    return str(WindowSize(int(size[1]), int(size[2])))


def _date(node: Node) -> str:
    text = node["quoted_value"].text
    if not _is_literal(text):
        return text
    try:
        moment = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise StepError(
            f'"{text}" is not a date in ISO form, such as "2030-12-31" or "2030-12-31T14:30"', code="bad-date"
        ) from None
    return moment.isoformat() if ":" in text else moment.date().isoformat()


def _locale(node: Node) -> str:
    text = node["quoted_value"].text.replace("_", "-")
    if _is_literal(text) and not re.fullmatch(r"[a-z]{2,3}(-\w{2,8})*", text):
        raise StepError(f'"{text}" is not a language tag, such as "de" or "de-DE"', code="bad-locale")
    return text if _is_literal(text) else node["quoted_value"].text


def _time_zone(node: Node) -> str:
    text, known = node["quoted_value"].text, zoneinfo.available_timezones()
    if _is_literal(text) and known and text not in known:
        raise StepError(f'"{text}" is not the name of a time zone, such as "Europe/Berlin"', code="bad-time-zone")
    return text


def _failure(node: Node) -> str:
    status = quantities.whole_number_of(node["status"]["NUMBER"]) if "status" in node else 0
    if "status" in node and not 400 <= status <= 599:
        raise StepError("a request fails with a status from 400 to 599", code="out-of-range")
    return str(Failure(status, node["quoted_value"].text))


def _delay(node: Node) -> str:
    seconds = quantities.seconds_of(node["duration"]) if "duration" in node else SLOW_SECONDS
    if seconds > MAX_DELAY_SECONDS:
        raise StepError(f"a request can be delayed by up to {MAX_DELAY_SECONDS} seconds", code="out-of-range")
    return str(Delay(seconds, node["quoted_value"].text))


def _tab(node: Node) -> str:
    which = node.get("WHICH_TAB", "FIRST_TAB")
    return which.plain.replace("original", "first") if which else f"={_quoted(node)}"


def _observed(node: Node, sentence: Node) -> Expect:
    kind, value = AssertionKind(node.name), _quoted(node)
    names = tuple(name.text for name in node.all("stored_name"))
    negations = [*sentence.all("no"), *node.all("no", "no_such")]
    if kind == AssertionKind.TABS:
        return Expect(
            Observation(kind, None, quantities.operator_of(node), str(quantities.whole_number_of(node["NUMBER"])))
        )
    if kind == AssertionKind.DOWNLOAD:
        return Expect(Observation(kind, value="".join(names)), absent=bool(negations))
    if value is None:
        return Expect(Observation(kind, value="", items=names), absent=bool(negations))
    operator = "~" if "CONTAINS" in node and value else "="
    return Expect(Observation(kind, None, OPPOSITE_OPERATORS[operator] if negations else operator, value, names))


def _arranged(expect: Expect, node: Node) -> ActionPart | Expect:
    observation = expect.observation
    if observation.kind == AssertionKind.CLIPBOARD and not observation.operator.startswith("!"):
        return ActionPart(Action(Verb.COPY, value=observation.value))
    if observation.kind in _SECRET_SETTERS and observation.operator == "=":
        return ActionPart(Action(_SECRET_SETTERS[observation.kind], value=_stored(node)))
    return expect


_VALUES: dict[str, Callable[[Node], str]] = {
    "set_cookie": _stored,
    "set_storage": _stored,
    "resize": _size,
    "set_date": _date,
    "set_locale": _locale,
    "set_time_zone": _time_zone,
    "set_theme": lambda node: node["THEME"].plain,
    "fail_requests": _failure,
    "delay_requests": _delay,
    "turn_to_tab": _tab,
}
_OBSERVATIONS = frozenset(kind.value for kind in OF_THE_BROWSER)
RULES = _OBSERVATIONS | {"paste", *(verb.value for verb in Verb if verb.has(Trait.OF_THE_BROWSER))}
