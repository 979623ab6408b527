"""Finds a pass that stands on a refusal: an action's request failed or its script threw, and no step expects that."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.assertions import Trait as AssertionTrait
from gherkin2ltl.language.ir.steps import Expect, Target
from gherkin2ltl.language.ir.verbs import Trait
from gherkin2ltl.language.lowering.to_ltl import is_met_by_nothing
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.execution.verdict.evidence import Met, is_met
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, Request, blank_ids
from gherkin2ltl_runner.gui.model.screen import LoadState
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.oracle.messages import TROUBLE

_LIST_OF_ERRORS = re.compile(r"err|valid|danger|feedback|message", re.IGNORECASE)  # in a class or an id
_NORMAL_AT_A_LOAD = (401, 404)  # nobody is signed in yet, or an optional file is missing


def refusals(trace: Sequence[Position], met: Sequence[Met], ignored: Sequence[str]) -> Iterator[Assumption]:
    """Yield an assumption for each action that was refused, judging it by the first outcomes that follow it."""
    places = {id(position): index for index, position in enumerate(trace)}
    for index, acted in enumerate(trace):
        if acted.effects is None or acted.anchor is not None:
            continue
        outcomes = next((each for each in met if places[id(each.position)] >= index), Met((), trace[-1]))
        is_judged_here = outcomes.position.cause is acted and any(_asks_for_nothing(c.expect) for c in outcomes.checks)
        if acted.line or is_judged_here:  # how a screen was reached matters only to an absence on it
            action = _Action(trace[: places[id(outcomes.position)] + 1], index, outcomes, ignored)
            if assumption := action.refusal():
                yield assumption


def is_ignored(text: str, ignored: Sequence[str]) -> bool:
    """Return whether an entry of the `ignore` setting is in a request's or an error's text. `*` stands for anything."""
    patterns = {*ignored, *(blank_ids(entry) for entry in ignored if entry.startswith(("/", "http:", "https:")))} - {
        "/"
    }
    return any(fnmatchcase(text.casefold(), f"*{each.casefold().replace('[', '[[]')}*") for each in patterns)


class _Action:
    """Holds one action, the trace up to the outcomes that follow it, and those outcomes."""

    def __init__(self, trace: Sequence[Position], index: int, outcomes: Met, ignored: Sequence[str]) -> None:
        self._trace, self._acted, self._since, self._ignored = trace, trace[index], trace[index:], ignored
        self._checks, self._judged = outcomes
        self._expects = [check.expect for check in self._checks]

    def refusal(self) -> Assumption | None:
        effects = self._acted.effects
        assert effects
        refused = [each for each in effects.requests if each.status is not None and not each.is_accepted]
        for request in refused:
            if not (request.is_planned or is_ignored(str(request), self._ignored)) and self._stands_on(request):
                answer = "errors" if request.has_only_errors else request.status
                how = "failed" if request.status == NO_ANSWER else f"was answered with {answer}"
                return self._assume(f"{request.call} {how}", request.path)
        if self._judged.last_read.motion == LoadState.LOADING:  # so the page has not just called the request off
            for request in (each for each in effects.writes if each.status is None and not each.is_planned):
                if not is_ignored(str(request), self._ignored):
                    return self._assume(f"{request} had no answer within the timeout", request.path)
        # A script may throw on a refusal that the scenario expects.
        if not any(each.is_planned or self._is_told(each) for each in refused):
            return next((self._assume(f"a script threw {quote(error)}", error) for error in self._errors()), None)
        return None

    def _assume(self, what: str, entry: str) -> Assumption:
        line = self._acted.line or self._checks[0].step.line
        message = (
            f"The outcomes held, but {'in this step' if self._acted.line else 'as the page loaded'} {what}.\n"
            f"If that is meant, check what the app says of it. If it does not matter, add {quote(entry)} to `ignore`."
        )
        return Assumption(Reason.REFUSED, line, message, Edit("ignore", line, entry))

    def _stands_on(self, request: Request) -> bool:
        if self._is_retried(request) or self._is_told(request):
            return False
        if _is_a_breakdown(request):
            return True
        if request.is_write:
            return any(self._claims_success(expect, request) for expect in self._expects)
        # A list that was refused is as empty as one with nothing in it. What was just deleted is rightly not found.
        assert self._acted.effects
        is_normal = self._acted.effects.accepted_writes or (
            not self._acted.line and request.status in _NORMAL_AT_A_LOAD
        )
        return (
            not is_normal
            and self._judged.cause is self._acted
            and bool(self._expects)
            and all(map(_asks_for_nothing, self._expects))
        )

    def _is_retried(self, request: Request) -> bool:
        """Return whether the same request was then accepted, as after a new token or a corrected password."""
        positions = self._since[:1] if _is_a_breakdown(request) else self._since
        later = (each for position in positions if position.effects for each in position.effects.requests)
        sent_after = request.answered or request.sent
        return any(each.call == request.call and each.is_accepted and each.sent >= sent_after for each in later)

    def _is_told(self, request: Request) -> bool:
        """Return whether an outcome is the app's report of the refusal."""
        answers = [expect for expect in self._expects if not expect.absent and not self._came_before(expect, request)]
        if any(map(_tells_of_trouble, answers)):
            return True
        if _is_a_breakdown(request) or not request.is_write:
            return False
        # A refusal may be worded in any way, as "Unknown name" is, so long as nothing says that all went well.
        is_a_complaint = any(lexicon.mentions("complaint", words) for each in answers for words in _words_of(each))
        is_a_complaint &= not any(map(self._repeats_input, answers))
        return bool(answers) and (
            is_a_complaint or not any(self._claims_success(each, request) for each in self._expects)
        )

    def _claims_success(self, expect: Expect, request: Request) -> bool:
        """Return whether the action brought the outcome whatever the answer, or the outcome is good news."""
        before = self._acted.previous
        if expect.observation.kind.has(AssertionTrait.OF_THE_SERVER):
            return not expect.absent
        if before is not None and is_met(expect, self._judged, before):
            return False
        if expect.absent or expect.observation.kind.has(AssertionTrait.NUMERIC) or self._repeats_input(expect):
            return True
        if self._came_before(expect, request) or self._is_a_record(expect):
            return True
        return any(lexicon.mentions("notice", each) for each in _words_of(expect))

    def _is_a_record(self, expect: Expect) -> bool:
        """Return whether it shows only in rows of data. A quick answer leaves no reading to tell which came first."""
        screen, widgets = self._judged.screen, self._judged.evaluate(expect.observation).widgets
        return bool(widgets) and all(
            (each.role == "row" or screen.enclosing(each, "row"))
            and not (each.message or each.live or _LIST_OF_ERRORS.search(each.place))
            for each in widgets
        )

    def _came_before(self, expect: Expect, request: Request) -> bool:
        """Return whether the outcome held on the last screen that was read before the answer."""
        answered = request.answered or request.sent
        early = [each.screen for position in self._since for each in position.readings if each.end < answered]
        screen = early[-1] if early else self._acted.previous
        return screen is not None and is_met(expect, self._judged, screen)

    def _repeats_input(self, expect: Expect) -> bool:
        actions = (each.action for each in self._trace if each.action and each.action.verb.has(Trait.CHANGES_DATA))
        return any(fold(action.value or "") in _words_of(expect) for action in actions)

    def _errors(self) -> list[str]:
        """List what the action's scripts threw, without what the app also throws whenever it loads."""
        acted, launch = self._acted, self._trace[0].effects
        expects_one = any(each.observation.kind == AssertionKind.ERRORS and not each.absent for each in self._expects)
        if (
            not (acted.effects and acted.action and acted.line)
            or acted.action.verb.has(Trait.WITHOUT_APP)
            or expects_one
        ):
            return []
        if any(not expect.absent and _tells_of_trouble(expect) for expect in self._expects):
            return []
        usual = launch.errors if launch else ()
        return [error for error in acted.effects.errors if error not in usual and not is_ignored(error, self._ignored)]


def _is_a_breakdown(request: Request) -> bool:
    return request.status is not None and (request.status == NO_ANSWER or request.status >= 500)


def _asks_for_nothing(expect: Expect) -> bool:
    """Return whether a list that failed to load would meet it, as it would an absence or "No orders yet"."""
    return is_met_by_nothing(expect) or any(
        lexicon.means("empty_list", each.rstrip(".!")) for each in _words_of(expect)
    )


def _words_of(expect: Expect) -> list[str]:
    observation = expect.observation
    if observation.kind.has(AssertionTrait.OF_THE_SERVER):  # an address or a subject is no report by the app
        return []
    words = ((observation.target or Target()).name, observation.value, *observation.items)
    return [fold(each) for each in words if each]


def _tells_of_trouble(expect: Expect) -> bool:
    return any(lexicon.mentions(kind, words) for words in _words_of(expect) for kind in TROUBLE)
