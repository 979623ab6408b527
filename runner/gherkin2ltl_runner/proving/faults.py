"""Plans the faults for a scenario, from what its actions did on the sound app."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.stages import Act, Check, Goal, Outcomes
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.proof import FaultKind
from gherkin2ltl_runner.execution.verdict.refusals import is_ignored
from gherkin2ltl_runner.gui.model.effects import Request
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.tampering import Answer, ChangeValue, DelayAnswers, Exchange, LoseWrites, Tampering
from gherkin2ltl_runner.gui.text.wording import seconds
from gherkin2ltl_runner.secrets.redaction import Secrets, resolved

LATENESS = 0.5  # seconds past a deadline, so that no reading leaves it in doubt
# An outcome is meant to outlast these, or they only look. It rightly holds without them.
_NEVER_DEAD = (Verb.RELOAD, Verb.RESTART, Verb.LAUNCH, Verb.ROTATE, Verb.PAUSE_RESUME, Verb.WAIT, Verb.REMEMBER)
_ON_THE_WAY = (*_NEVER_DEAD, Verb.SCROLL, Verb.OPEN, Verb.BACK)  # from the tested action to its outcome


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    action: int  # the number of the written action that it starts with, from 0
    step: Step
    clause: str
    counts: bool  # the scenario sets out to test this, so it must not survive
    tampering: Tampering | None = None
    obstacle: str = ""  # why it cannot be injected


class WrittenAction(NamedTuple):
    """Holds a written action as it was taken, and the outcomes between it and the next."""

    step: Step
    action: Action
    position: Position
    checks: Sequence[Check]

    @property
    def is_set_up(self) -> bool:
        return self.step.role == "given" or self.step.background


def written_actions(scenario: Scenario, trace: Sequence[Position]) -> list[WrittenAction]:
    acts: list[tuple[Act, list[Check]]] = []
    for stage in scenario.stages:
        if isinstance(stage, Act):
            acts.append((stage, []))
        elif isinstance(stage, Outcomes | Goal) and acts:
            acts[-1][1].extend(check for check in stage.checks if check.step.role != "given")
    taken = (position for position in trace if position.is_written)
    return [WrittenAction(act.step, act.action, at, checks) for (act, checks), at in zip(acts, taken, strict=False)]


def typed_value(written: WrittenAction, secrets: Secrets) -> str:
    """Return what the action typed. A secret gives nothing, since one with a letter changed would not be masked."""
    action, widget = resolved(written.action, written.position.remembered), written.position.widget
    is_typing = action.verb == Verb.TYPE or (action.verb == Verb.SET and widget and Verb.TYPE in widget.verbs)
    value = action.value or ""
    is_secret = secrets.mask(value) != value or (widget is not None and widget.rules.kind == "password")
    return value if is_typing and not (action.described or is_secret) else ""


def altered(value: str) -> str:
    """Change one character, and keep the value's form: a number stays a number, and an address an address."""
    found = re.search(r"[^\W\d_]", value) or re.search(r"\d(?=\.\d+$)|\d(?=\D*$)", value)
    if not found:
        return value + "x"
    old = found[0]
    new = str(int(old) - 1 if int(old) > 1 else int(old) + 1) if old.isdecimal() else "q" if old in "xX" else "x"
    return value[: found.start()] + (new.upper() if old.isupper() else new) + value[found.end() :]


class FaultPlan:
    def __init__(
        self, actions: Sequence[WrittenAction], exchanges: Sequence[Exchange], secrets: Secrets, ignored: Sequence[str]
    ) -> None:
        self._actions, self._exchanges, self._secrets, self._ignored = actions, exchanges, secrets, ignored
        self._tested = set(self._tested_actions())
        self._unclaimed = [each for each in exchanges if each.is_write]

    def faults(self) -> list[Fault]:
        kinds = (self._dead_action, self._lost_write, self._changed_value, self._late)
        return [fault for number in range(len(self._actions)) for kind in kinds if (fault := kind(number))]

    def _tested_actions(self) -> Iterator[int]:
        """Yield the numbers of the actions that an outcome is about, and of each `When` that writes."""
        actions = self._actions
        for number, written in enumerate(actions):
            if not written.is_set_up and self._writes(number):
                yield number
            is_the_end = number == len(actions) - 1 and not written.checks  # a formula or Python code may check it
            if is_the_end or any(not check.expect.stays and not check.step.background for check in written.checks):
                yield self._cause_of_outcomes(number)

    def _cause_of_outcomes(self, last: int) -> int:
        number = last
        while number and _leads_on(self._actions[number].action.verb):
            earlier = self._actions[number - 1]
            if earlier.checks or (earlier.is_set_up and not self._actions[last].is_set_up):
                break
            number -= 1
        return number

    def _requests(self, number: int) -> list[Request]:
        effects = self._actions[number].position.effects
        accepted = (each for each in (effects.requests if effects else ()) if each.is_accepted and not each.is_planned)
        return [each for each in accepted if not is_ignored(str(each), self._ignored)]

    def _writes(self, number: int) -> list[str]:
        return [str(each) for each in self._requests(number) if each.is_write]

    def _is_under_test(self, number: int) -> bool:
        return number in self._tested or not self._actions[number].is_set_up

    def _dead_action(self, number: int) -> Fault | None:
        step, action, *_ = self._actions[number]
        if action.verb in (*_NEVER_DEAD, Verb.SCROLL) or action.verb.has(Trait.SETS_UP):
            return None
        return Fault(
            FaultKind.DEAD_ACTION, number, step, f"nothing happens when {describe(action)}", number in self._tested
        )

    def _lost_write(self, number: int) -> Fault | None:
        if not (shapes := self._writes(number)):
            return None
        answers = [(shape, answer) for shape in shapes if (answer := self._claim_answer(number, shape))]
        return Fault(
            FaultKind.LOST_WRITE,
            number,
            self._actions[number].step,
            f"the server answers {' and '.join(dict.fromkeys(shapes))} as usual, but stores nothing",
            self._is_under_test(number),
            LoseWrites(answers),
            "" if len(answers) == len(shapes) else "The page left before the server's answer could be copied.",
        )

    def _claim_answer(self, number: int, shape: str) -> Answer | None:
        """Take the answer to the first such write from that action on. A debounce may have put it after the next."""
        for exchange in self._unclaimed:
            if exchange.action >= number and exchange.shape == shape:
                self._unclaimed.remove(exchange)
                return exchange.answer
        return None

    def _changed_value(self, number: int) -> Fault | None:
        written = self._actions[number]
        value = typed_value(written, self._secrets)
        own = {str(each) for later in range(number, len(self._actions)) for each in self._requests(later)}
        carriers = [
            each for each in self._exchanges if each.action >= number and value in each.values and each.shape in own
        ]
        if not carriers:
            return None
        first = next((each for each in carriers if each.is_write), carriers[0])
        shapes = frozenset(
            each.shape for each in carriers if each.action == first.action and each.is_write == first.is_write
        )
        clause = f"{quote(value)} reaches the server as {quote(altered(value))}"
        tampering = ChangeValue(shapes, value, altered(value))
        return Fault(FaultKind.CHANGED_VALUE, number, written.step, clause, self._is_under_test(number), tampering)

    def _late(self, number: int) -> Fault | None:
        written, shapes = self._actions[number], frozenset(map(str, self._requests(number)))
        deadlines = [check.expect.within for check in written.checks if check.expect.within is not None]
        if not (deadlines and shapes):
            return None
        delay = DelayAnswers(shapes, max(deadlines) + LATENESS)
        return Fault(
            FaultKind.LATE, number, written.step, f"the server answers after {seconds(delay.seconds)}", True, delay
        )


def _leads_on(verb: Verb) -> bool:
    return verb in _ON_THE_WAY or verb.has(Trait.OF_THE_BROWSER) or verb.has(Trait.OF_THE_SERVER)
