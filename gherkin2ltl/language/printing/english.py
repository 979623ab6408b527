"""A scenario read back in plain English, so that a product owner can confirm it.

The sentences are made from the atoms of the formula, and not from the step's own words.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import (
    OPPOSITE_OPERATORS,
    Action,
    ActionPart,
    AssertionKind,
    Expect,
    MatchMode,
    Observation,
    PythonStep,
    Target,
)
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.stages import Act, Gap, Goal, Outcomes, Stage, StatedFormula
from gherkin2ltl.language.lowering.to_ltl import EVENTUALLY_SECONDS
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.syntax.lexer import quote

_BEFORE_ACTING = {
    Gap.NONE: "It may only wait, scroll and hover first.",
    Gap.FREE: "It may first search for a screen where it can.",
    Gap.HELD: "It may first search, as long as the Given still holds.",
}
_AMOUNTS = {"=": "exactly", "!=": "not", ">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
_TEXTS = {"=": ("is", "is not"), "~": ("contains", "does not contain")}
_FITS = {MatchMode.START: ("starts with", "does not start with"), MatchMode.END: ("ends with", "does not end with")}
_HOLDERS = {
    AssertionKind.FILE: "the downloaded file",
    AssertionKind.CLIPBOARD: "the clipboard",
    AssertionKind.COOKIE: "the cookie",
}
_HOLDERS |= {AssertionKind.STORAGE: "the local storage item"}
_SINCE = "since before the last action"


class StepParaphrase(NamedTuple):
    step: Step
    sentences: tuple[str, ...]  # none if the step was not understood

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def read_back(scenario: Scenario) -> list[StepParaphrase]:
    sentences: dict[int, list[str]] = defaultdict(list)
    for stage in scenario.stages:
        for step, sentence in _stage(stage, scenario):
            sentences[step.line].append(sentence)
    for parsed in scenario.parsed_steps:
        said = sentences[parsed.step.line]
        nouns = [noun for part in parsed.parts if isinstance(part, ActionPart | Expect) for noun in part.description]
        if nouns:
            said.append(f"Only description, and not checked: {', '.join(dict.fromkeys(nouns))}.")
        if parsed.parts == (PythonStep(),):
            said.append("Your own Python code runs.")
    return [StepParaphrase(step, _without_repeats(sentences[step.line])) for step in scenario.written.steps]


def _without_repeats(sentences: list[str]) -> tuple[str, ...]:
    runs: list[tuple[str, int]] = []
    for sentence in sentences:
        times = runs.pop()[1] if runs and runs[-1][0] == sentence else 0
        runs.append((sentence, times + 1))
    return tuple(sentence if times == 1 else f"{times} times: {sentence}" for sentence, times in runs)


def _stage(stage: Stage, scenario: Scenario) -> Iterator[tuple[Step, str]]:
    aims = scenario.mode in (Mode.PAPER, Mode.POSSIBLE)
    if isinstance(stage, Goal):
        for index, (step, expect) in enumerate(stage.checks):
            limit = f", in at most {expect.steps} steps" if expect.steps is not None else ""
            limit += f", within {expect.within:g} s" if expect.within is not None else ""
            opening = "It searches until, at the same time," if index else "The runner searches until"
            yield step, f"{opening} {claim(expect)}{limit}."
    elif isinstance(stage, Act):
        gap = Gap.FREE if scenario.mode == Mode.PAPER and stage.gap == Gap.NONE else stage.gap
        is_always_possible = stage.action.verb.has(Trait.WITHOUT_APP) or stage.action.verb.has(Trait.OF_THE_BROWSER)
        first = "" if is_always_possible else f" {_BEFORE_ACTING[gap]}"
        yield stage.step, f"The runner will {_doing(stage.action)}.{first}"
    elif isinstance(stage, Outcomes):
        for step, expect in stage.checks:
            yield step, f"Checks that {claim(expect)}{_when(expect, scenario.timeout)}. {_looking(expect, aims)}"
    elif isinstance(stage, StatedFormula):
        yield stage.step, f"The runner may search for any way that satisfies {scenario.expanded(stage.formula)}."


def _doing(action: Action) -> str:
    sentence = describe(action)
    words = sentence.removeprefix("I ") if sentence.startswith("I ") else f"see to it that {sentence}"
    if action.verb in (Verb.TYPE, Verb.SET) and action.described:
        return f"{words} (it works out the value)"
    return f"{words} (it makes up values for the empty fields)" if action.verb == Verb.FILL_FORM else words


def _when(expect: Expect, timeout: float) -> str:
    if expect.lasting == 0:
        return ", if only for a moment"
    if expect.within is not None:
        start = f", within {expect.within:g} s of the action"
    else:
        start = f", waiting up to {EVENTUALLY_SECONDS if expect.eventually else timeout:g} s for that"
    return start if expect.lasting is None else f"{start}, and that this lasts {expect.lasting:g} s"


def _looking(expect: Expect, aims: bool) -> str:
    appearing = "It fails if the opposite becomes true, even briefly. " if expect.must_not_appear else ""
    if aims:
        return f"{appearing}The runner may search for a way to make it so."
    return f"{appearing}The runner may only {'wait' if expect.absent else 'wait, scroll and hover'}."


def claim(expect: Expect) -> str:
    """What must be so, as a clause."""
    observation = atoms.read_atom(atoms.observation_atom(expect.observation))
    assert isinstance(observation, Observation)
    return _clause(observation, expect.absent)


def _clause(observation: Observation, absent: bool) -> str:
    target, value, operator = observation.target, observation.value or "", observation.operator
    thing, place = (describe_target(target), f" in {describe_target(target)}") if target else ("", "")
    be, items = "is not" if absent else "is", [quote(item) for item in observation.items]
    match observation.aspect:
        case AssertionKind.SHOWN if target:
            return _shown(target, absent)
        case AssertionKind.SCREEN | AssertionKind.ACTIVITY:
            return f"the {observation.aspect} {be} named {quote(value)}"
        case AssertionKind.URL | AssertionKind.TITLE:
            return f"the {'URL' if observation.aspect == AssertionKind.URL else 'title'} {_text(observation, absent)}"
        case AssertionKind.VALUE:
            return f"the value of {thing} {_text(observation, absent)}"
        case AssertionKind.ATTRIBUTE if not value and operator.endswith("~"):
            return f"{thing} {'lacks' if operator == '!~' else 'has'} the attribute {items[0]}"
        case AssertionKind.ATTRIBUTE:
            return f"the attribute {items[0]} of {thing} {_text(observation, absent)}"
        case AssertionKind.NUMBER:
            return f"the number in {thing} is {_AMOUNTS[OPPOSITE_OPERATORS[operator] if absent else operator]} {value}"
        case AssertionKind.CHANGE:
            return f"the change in {thing} {_SINCE} is {_AMOUNTS[operator]} {value}"
        case AssertionKind.COUNT if target:
            return f"the count of {_counted(target)} is {_AMOUNTS[operator]} {value}"
        case AssertionKind.COUNT_CHANGE if target:
            return f"the change {_SINCE} in the count of {_counted(target)} is {_AMOUNTS[operator]} {value}"
        case AssertionKind.STATE:
            return f"{thing} is not {value}" if absent else f"{thing} is there and is {value}"
        case AssertionKind.ORDER:
            return f"{', then '.join(items)} are shown in this order{place}"
        case AssertionKind.ONLY:
            return f"the screen shows {' and '.join(items)}{place}, and no other row or text of that kind"
        case AssertionKind.EITHER if operator == "=":
            return f"the value of {thing} is {' or '.join(items)}"
        case AssertionKind.EITHER:
            return f"at least one of {', '.join(items)} is shown{place}"
        case AssertionKind.RANK:
            return f"{thing} is {'the last' if value == 'last' else f'number {value}'} in its list"
        case AssertionKind.DATE:
            return f"{value}'s date {be} {f'the value of {thing}' if operator == '=' else f'shown{place}'}"
        case AssertionKind.UNCHANGED:
            return f"the screen {be} as it was before the last action"
        case AssertionKind.AWAKE:
            return f"the app {be} keeping the device awake"
        case AssertionKind.RUNNING:
            return "the app is in front, and has not crashed"
        case AssertionKind.DOWNLOAD:
            return f"{f'the file {quote(value)}' if value else 'a file'} {be} downloaded"
        case AssertionKind.FILE | AssertionKind.CLIPBOARD | AssertionKind.COOKIE | AssertionKind.STORAGE:
            holder = " ".join([_HOLDERS[observation.aspect], *items])
            return f"{holder} {_text(observation, absent)}" if value or operator != "~" else f"{holder} {be} there"
        case AssertionKind.TABS:
            return f"the number of open tabs is {_AMOUNTS[operator]} {value}"
        case AssertionKind.NEW_TAB:
            return f"{'no' if absent else 'a'} new tab has opened"
        case AssertionKind.ERRORS:
            return f"the page has had {'no' if absent else 'an'} error"
        case AssertionKind.PREDICATE:
            return f"the Python observation {quote(value)} {be} true"
    raise AssertionError(f"{observation} has no target")


def _shown(target: Target, absent: bool) -> str:
    if target.sort and not target.nth:
        return f"the screen has {'no' if absent else 'some'} {_counted(target)}"
    place = describe_target(target.inside) if target.inside else "the screen"
    own = Target(target.name, target.role, target.partial, target.selector, target.nth, None, target.fit, target.state)
    thing = f"the words {quote(own.name or '')}" if own == Target(own.name) else describe_target(own)
    return f"{place} {'does not show' if absent else 'shows'} {thing}"


def _counted(target: Target) -> str:
    place = f" in {describe_target(target.inside)}" if target.inside else ""
    if target.sort:
        return f"rows that stand for a {target.sort}{place} (by their list's name or class, or else of the only list)"
    return f"matches for {describe_target(target)}"


def _text(observation: Observation, absent: bool) -> str:
    is_negative = absent != observation.operator.startswith("!")
    verbs = _FITS.get(observation.fit or MatchMode.WHOLE) or _TEXTS[observation.operator[-1]]
    return f"{verbs[is_negative]} {quote(observation.value) if observation.value else 'empty'}"
