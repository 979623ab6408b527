"""Finds what a scenario's steps that reach past the screen need of the settings."""

import contextlib
from collections.abc import Iterator
from urllib.parse import urljoin, urlsplit

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ApiRequest
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Observation, Part
from gherkin2ltl.language.ir.verbs import READS_MAIL, Verb
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.model.origins import advice_to_list, origin_of, own_origins
from gherkin2ltl_runner.secrets.redaction import REFERENCE
from gherkin2ltl_runner.settings import Settings

_NO_MAILBOX = (
    "this step needs a mailbox. Have the app send its mail to 127.0.0.1:1025 over SMTP, "
    "and add to the settings: mail-port = 1025"
)


def lines_that_read_mail(scenario: Scenario) -> list[int]:
    return [parsed.step.line for parsed in scenario.parsed_steps if any(map(_reads_mail, parsed.parts))]


def _reads_mail(part: Part) -> bool:
    if isinstance(part, Expect):
        return part.observation.kind == AssertionKind.EMAIL
    return isinstance(part, ActionPart) and part.action.verb in READS_MAIL


def server_problems(scenario: Scenario, settings: Settings) -> Iterator[Problem]:
    file = scenario.written.file
    if settings.app and not settings.mail_port:
        yield from (Problem(file, line, _NO_MAILBOX, code="no-mailbox") for line in lines_that_read_mail(scenario)[:1])
    for line, part in ((parsed.step.line, part) for parsed in scenario.parsed_steps for part in parsed.parts):
        match part:
            case ActionPart(Action(Verb.SEND_REQUEST, value=str(request))):
                if origin := _foreign_origin(ApiRequest.read(request).address, settings):
                    yield Problem(file, line, advice_to_list(origin), code="foreign-origin")
            case Expect(Observation(AssertionKind.REQUEST | AssertionKind.ACCEPTED, value=str(request))):
                address = ApiRequest.read(request).address
                if (shape := _shape_of(address)) != address:
                    message = (
                        f"an action's requests are known by their paths, with * for each id. Write: {quote(shape)}"
                    )
                    yield Problem(file, line, message, code="not-a-path")


def _foreign_origin(address: str, settings: Settings) -> str | None:
    """Return the address's origin if it is sure to be refused. The driver checks each request again."""
    if settings.app is None or "{worker}" in f"{settings.app} {settings.request_origins}":
        return None
    with contextlib.suppress(ValueError):
        origin = origin_of(urljoin(settings.app, address))
        if "${" not in origin and origin not in {*own_origins(settings.app), *map(origin_of, settings.request_origins)}:
            return origin
    return None


def _shape_of(address: str) -> str:
    with contextlib.suppress(ValueError):
        address = urlsplit(REFERENCE.sub("*", address)).path
    segments = ("*" if "*" in each else each for each in address.removeprefix("/").split("/"))
    return blank_ids(f"http://app/{'/'.join(segments)}")
