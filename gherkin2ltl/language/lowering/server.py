"""Ties the steps that reach past the screen to their neighbours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import Source
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Part
from gherkin2ltl.language.ir.verbs import READS_MAIL, Trait, Verb

_OF_A_RESPONSE = (AssertionKind.RESPONSE_STATUS, AssertionKind.RESPONSE)
_TAKEN_FOR_A_WIDGET = re.compile(r"response( status| code| status code| body)?")
Parts = Sequence[tuple[Step, Part]]


def in_context(parts: Parts) -> Iterator[tuple[Step, Part]]:
    """Let a request be refused if its status is checked, show what a Given has seeded, and say which "the email" is."""
    seeding: Step | None = None
    email, is_stale, has_sent = Source(), False, False
    for at, (step, part) in enumerate(parts):
        verb, kind = _verb_of(part), _kind_of(part)
        is_of_the_response = kind in _OF_A_RESPONSE or verb == Verb.REMEMBER_RESPONSE
        if seeding and not (is_of_the_response or (verb == Verb.SEND_REQUEST and step.role == "given")):
            yield seeding, ActionPart(Action(Verb.LOAD_ANEW))
            seeding = None
        if isinstance(part, Expect):
            _check_its_subject(step, part, has_sent, is_stale)
            email = Source.read(part.observation.items) if kind == AssertionKind.EMAIL and not part.absent else email
        elif isinstance(part, ActionPart) and verb == Verb.SEND_REQUEST:
            seeding, is_stale, has_sent = step if step.role == "given" else None, False, True
            if _has_its_status_checked(parts[at + 1 :]):
                part = replace(part, action=replace(part.action, verb=Verb.TRY_REQUEST))
        elif isinstance(part, ActionPart) and verb in READS_MAIL:
            source = Source.read(part.action.value or "")
            source = email._replace(name=source.name, key=source.key) if source.email == Source() else source
            part = replace(part, action=replace(part.action, value=str(source)))
        elif verb and not verb.has(Trait.REMEMBERS):
            is_stale = True
        yield step, part
    if seeding:
        yield seeding, ActionPart(Action(Verb.LOAD_ANEW))


def _verb_of(part: Part) -> Verb | None:
    return part.action.verb if isinstance(part, ActionPart) else None


def _kind_of(part: Part) -> AssertionKind | None:
    return part.observation.kind if isinstance(part, Expect) else None


def _has_its_status_checked(following: Parts) -> bool:
    checks = takewhile(bool, (_kind_of(part) for _, part in following if _verb_of(part) != Verb.REMEMBER_RESPONSE))
    return AssertionKind.RESPONSE_STATUS in checks


def _check_its_subject(step: Step, expect: Expect, has_sent: bool, is_stale: bool) -> None:
    """Refuse a check that seems to be about something other than it is."""
    target = expect.observation.target
    if is_stale and expect.observation.kind in _OF_A_RESPONSE:
        raise StepError(
            'this is about a request that a step sends, so it must follow one. For an action\'s own request, write: a POST request to "/…" is accepted',
            step.line,
            code="needs-a-request",
        )
    if has_sent and not is_stale and target and not target.role and _TAKEN_FOR_A_WIDGET.fullmatch(target.name or ""):
        raise StepError(
            f'this would look for "{target.name}" on the screen. Write: the server\'s response has the status 200, or: the server\'s response contains "…"',
            step.line,
            code="response-or-widget",
        )
