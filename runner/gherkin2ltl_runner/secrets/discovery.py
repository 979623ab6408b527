"""Finds the secrets in the settings, in the scenarios, and in what is typed."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document
from gherkin2ltl.language.ir.steps import Action, ActionPart, AssertionKind, Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.secrets.credentials import basic_auth, extra_headers
from gherkin2ltl_runner.secrets.redaction import REFERENCE, Secrets
from gherkin2ltl_runner.settings import Settings

MIN_STORED = 3  # characters of a cookie's or a stored item's value
MIN_REMNANT = 4  # characters. Masking fewer would garble ordinary words
_CREDENTIAL = re.compile(r"key|token|secret|password|credential", re.IGNORECASE)


def add_credentials(settings: Settings, secrets: Secrets) -> None:
    secrets.add_from_environment(REFERENCE.findall(" ".join(settings.values.values())))
    for name, value in settings.values.items():
        if lexicon.mentions("password", as_name(name)):
            secrets.add_password(value)
    for url in (settings.app, settings.server, settings.model_url):
        for credential in re.findall(r"://[^/:@]*:([^/@]+)@|[?&]\w*(?:key|token)=([^&]+)", url or "", re.IGNORECASE):
            secrets.add(unquote("".join(credential)))
    secrets.add_from_environment(REFERENCE.findall(" ".join([settings.basic_auth or "", *settings.header.values()])))
    if login := basic_auth(settings):
        secrets.add_password(login[1])
    for value in extra_headers(settings).values():
        _add_stored(value, secrets)
    state = settings.read_storage_state() or {"cookies": [], "origins": []}
    for stored in (*state["cookies"], *(item for origin in state["origins"] for item in origin["localStorage"])):
        _add_stored(stored["value"], secrets)
    for credential in _credentials(settings.capabilities):
        secrets.add(credential)


def _add_stored(value: str, secrets: Secrets) -> None:
    """A flag such as "1" or "en" is not worth garbling every message for."""
    if len(value) >= MIN_STORED and value not in ("true", "false", "null"):
        secrets.add_password(value)


def _credentials(capabilities: object) -> Iterator[str]:
    for name, value in capabilities.items() if isinstance(capabilities, dict) else ():
        if isinstance(value, str) and _CREDENTIAL.search(name):
            yield value
        yield from _credentials(value)


def add_secrets_in(documents: Iterable[Document], glossaries: Iterable[Glossary], secrets: Secrets) -> None:
    """Before any scenario runs, since one may show what only a later one types."""
    steps = [step for document in documents for written in document.scenarios for step in written.steps]
    steps += [step for glossary in glossaries for definition in glossary.definitions for step in definition.steps]
    secrets.add_from_environment(set(REFERENCE.findall(repr(steps))))


def unset_secrets(scenario: Scenario, already_remembered: Iterable[str] = ()) -> Iterator[Problem]:
    remembered: set[str | None] = set(already_remembered)
    for parsed in scenario.parsed_steps:
        for name in dict.fromkeys(REFERENCE.findall(repr(parsed.parts))):
            if name not in remembered and name not in os.environ:
                message = f"${{{name}}} is not set in the environment, and no step before has remembered it"
                yield Problem(scenario.written.file, parsed.step.line, message, code="unset-secret")
        remembered |= {
            part.action.value
            for part in parsed.parts
            if isinstance(part, ActionPart) and part.action.verb == Verb.REMEMBER
        }


def typing_in(scenario: Scenario) -> list[Action]:
    actions = (part.action for parsed in scenario.parsed_steps for part in parsed.parts if isinstance(part, ActionPart))
    return [action for action in actions if action.verb in (Verb.TYPE, Verb.SET) and not action.described]


def add_passwords_of(scenario: Scenario, secrets: Secrets) -> None:
    """Going by the field's name, since the run may end before it sees the field. Stored values count too."""
    for part in (part for parsed in scenario.parsed_steps for part in parsed.parts):
        if isinstance(part, ActionPart) and part.action.verb in (Verb.SET_COOKIE, Verb.SET_STORAGE):
            _add_stored((part.action.value or "").partition("=")[2], secrets)
        elif isinstance(part, Expect) and part.observation.aspect in (AssertionKind.COOKIE, AssertionKind.STORAGE):
            _add_stored(part.observation.value or "", secrets)
    for action in typing_in(scenario):
        if action.target and lexicon.mentions("password", as_name(action.target.name or "")):
            secrets.add_password(action.value or "")


def add_typed_secrets(position: Position, secrets: Secrets, is_made_up: Callable[[str], bool]) -> None:
    """What goes into a password field, and what a field has kept of a secret that it cut short or regrouped."""
    action, field = position.action, position.widget
    if not (action and action.value and field):
        return
    was_given = not action.described and not (position.added and is_made_up(action.value))
    if field.rules.kind == "password" and action.verb in (Verb.TYPE, Verb.SET) and was_given:
        secrets.add_password(action.value)
    if (name := REFERENCE.fullmatch(action.value)) and name[1] not in position.remembered:
        for value in (w.value for w in position.screen.widgets if (w.handle, w.name) == (field.handle, field.name)):
            if value and value != field.value and len(value) >= MIN_REMNANT:
                secrets.add(value, name[0])
