"""Reads a scenario back in plain English, so that a product owner can confirm it.

The sentences are made from the atoms of the formula, and not from the step's own words.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.server import ANY_METHOD, ApiRequest, Source
from gherkin2ltl.language.ir.steps import (
    OPPOSITE_OPERATORS,
    Action,
    ActionPart,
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
from gherkin2ltl.language.printing.server import which_email
from gherkin2ltl.language.syntax.lexer import quote

_BEFORE_ACTING = {
    Gap.NONE: "It may only wait, scroll and hover first.",
    Gap.FREE: "It may first search for a screen where it can.",
    Gap.HELD: "It may first search, as long as the Given still holds.",
}
_AMOUNTS = {"=": "exactly", "!=": "not", ">": "more than", ">=": "at least", "<": "less than", "<=": "at most"}
_TEXTS = {"=": ("is", "is not"), "~": ("contains", "does not contain")}
_FITS = {MatchMode.START: ("starts with", "does not start with"), MatchMode.END: ("ends with", "does not end with")}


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
        is_always_possible = bool(stage.action.verb.traits & (Trait.WITHOUT_APP | Trait.OF_THE_BROWSER | Trait.SETS_UP))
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
    """Say what must be so, as a clause."""
    observation = atoms.read_atom(atoms.observation_atom(expect.observation))
    assert isinstance(observation, Observation)
    english, operator = observation.kind.english, observation.operator
    if english.absent and expect.absent:
        template = english.absent
    elif english.exact and operator == "=":
        template = english.exact
    elif english.bare and not observation.value and operator.endswith("~"):
        template = english.bare
    else:
        template = english.usual
    return template.format_map(_Words(observation, expect.absent))


class _Words:
    """Supplies the fields of the English templates in ir/assertions.py."""

    def __init__(self, observation: Observation, absent: bool) -> None:
        self._observation, self._absent, self._target = observation, absent, observation.target or Target()
        self._is_negative = absent != observation.operator.startswith("!")
        items = [quote(item) for item in observation.items]
        self.items, self.in_order = ", ".join(items), ", then ".join(items)
        self.all_items, self.any_item = " and ".join(items), " or ".join(items)
        self.named = f" {self.items}" if items else ""
        self.value = observation.value or ""
        self.quoted = quote(self.value)
        self.position = "the last" if self.value == "last" else f"number {self.value}"
        self.thing = describe_target(self._target)
        self.place = f" in {self.thing}" if observation.target else ""
        self.be = "is not" if absent else "is"
        self.has = "lacks" if self._is_negative else "has"

    def __getitem__(self, field: str) -> str:
        return str(getattr(self, field))

    @property
    def at(self) -> str:
        return f" at {self.items}" if self.items else ""

    @property
    def request(self) -> str:
        method, address, *_ = ApiRequest.read(self.value)
        return f"a{'' if method == ANY_METHOD else f' {method}'} request to {quote(address)}"

    @property
    def which(self) -> str:
        return which_email(Source.read(self._observation.items))

    @property
    def amount(self) -> str:
        operator = self._observation.operator
        return f"{_AMOUNTS[OPPOSITE_OPERATORS[operator] if self._absent else operator]} {self.value}"

    @property
    def matches(self) -> str:
        verbs = _FITS.get(self._observation.fit or MatchMode.WHOLE) or _TEXTS[self._observation.operator[-1]]
        return f"{verbs[self._is_negative]} {self.quoted if self.value else 'empty'}"

    @property
    def shown(self) -> str:
        target = self._target
        if target.sort and not target.nth:
            return f"the screen has {'no' if self._absent else 'some'} {self.counted}"
        place = describe_target(target.inside) if target.inside else "the screen"
        own = replace(target, inside=None, sort=None)
        thing = f"the words {quote(own.name or '')}" if own == Target(own.name) else describe_target(own)
        return f"{place} {'does not show' if self._absent else 'shows'} {thing}"

    @property
    def counted(self) -> str:
        sort, inside = self._target.sort, self._target.inside
        if not sort:
            return f"matches for {self.thing}"
        place = f" in {describe_target(inside)}" if inside else ""
        return f"rows that stand for a {sort}{place} (by their list's name or class, or else of the only list)"
