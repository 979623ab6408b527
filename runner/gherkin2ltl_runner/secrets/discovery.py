"""Finds the secrets in the settings, in the scenarios, and in what is typed or visited."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import parse_qsl, unquote

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document, Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ApiRequest, Source
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, FormulaStep, Part, Target
from gherkin2ltl.language.ir.values import StoredItem
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.semantics.resolver import StepReader, Undefined
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.secrets.credentials import basic_auth, extra_headers
from gherkin2ltl_runner.secrets.heuristics import credentials_in_addresses, is_opaque, names_a_credential
from gherkin2ltl_runner.secrets.redaction import REFERENCE, Secrets
from gherkin2ltl_runner.settings import Settings

MIN_REMNANT = 4  # characters. Masking fewer would garble ordinary words
_CAPABILITY = re.compile(r"key|token|secret|password|credential", re.IGNORECASE)
_TYPING = (Verb.TYPE, Verb.SET)


def add_credentials(settings: Settings, secrets: Secrets) -> None:
    """Add the secrets that the settings give or name."""
    secrets.add_from_environment(
        _references([*settings.values.values(), *settings.header.values(), settings.basic_auth])
    )
    secrets.add_from_environment(filter(names_a_credential, re.findall(r"\$\{?(\w+)", settings.reset or "")))
    for name, value in settings.values.items():
        if _is_for_a_secret(name):
            secrets.add_password(value)
    for text in (settings.app, settings.server, settings.model_url, settings.reset, *settings.browser_arg):
        for credential in (*_credentials_in(text), *map(unquote, re.findall(r"(?i)[?&]\w*key=([^&\s]+)", text or ""))):
            secrets.add_stored(credential)
    if login := basic_auth(settings):
        secrets.add_password(login[1])
        secrets.add_password(":".join(login))  # as its header has it, in base64
    state = settings.read_storage_state() or {"cookies": [], "origins": []}
    stored = [*state["cookies"], *(item for origin in state["origins"] for item in origin["localStorage"])]
    for value in (*(item["value"] for item in stored), *extra_headers(settings).values()):
        secrets.add_stored(value)
    for credential in _credentials_among(settings.capabilities):
        secrets.add(credential)


def add_secrets_in(documents: Iterable[Document], glossaries: Iterable[Glossary], secrets: Secrets) -> None:
    """Add the secrets of all steps, selected or not: one scenario may show what another types, and reports quote files."""
    glossaries = list(glossaries) or [Glossary()]
    steps = [step for document in documents for written in document.scenarios for step in written.steps]
    defined = [step for glossary in glossaries for definition in glossary.definitions for step in definition.steps]
    secrets.add_from_environment(_references(text for step in (*steps, *defined) for text in _texts_of_step(step)))
    for reader in map(StepReader, glossaries):
        for step in {tuple(_texts_of_step(step)): step for step in steps}.values():
            with contextlib.suppress(Undefined, StepError):
                _add_secrets_of_parts(reader.read(step).parts, secrets)


def add_secrets_of(scenario: Scenario, secrets: Secrets) -> None:
    _add_secrets_of_parts((part for _, part in scenario.parts), secrets)


def _add_secrets_of_parts(parts: Iterable[Part], secrets: Secrets) -> None:
    """Go by a field's name, since the run may end before it sees the field."""
    for part in parts:
        texts = _texts_of_part(part)
        secrets.add_from_environment(_references(texts))
        for credential in (each for text in texts for each in _credentials_in(text) if is_opaque(each)):
            secrets.add_stored(credential)
        match part:
            case ActionPart(Action(Verb.SET_COOKIE | Verb.SET_STORAGE, value=str(item))):
                secrets.add_stored(StoredItem.read(item).value)
            case ActionPart(Action(Verb.SEND_REQUEST, value=str(request))):
                for credential in _credentials_sent(ApiRequest.read(request)):
                    secrets.add_stored(credential)
            case ActionPart(Action(Verb.REMEMBER_OTP, value=str(source))):
                secrets.add_password(Source.read(source).key)
            case Expect(observation) if observation.kind == AssertionKind.RESPONSE:
                if any(map(names_a_credential, observation.items)):
                    secrets.add_stored(observation.value or "")
            case ActionPart(Action(verb, Target(str(name)), str(value), described=False)) if verb in _TYPING:
                if _is_for_a_secret(name):
                    secrets.add_password(value)
            case Expect(observation) if observation.kind in (AssertionKind.COOKIE, AssertionKind.STORAGE):
                secrets.add_stored(observation.value or "")


def add_secrets_at(position: Position, secrets: Secrets, is_made_up: Callable[[str], bool]) -> None:
    """Add a token in the page's address, what went into a password field, and what a field kept of a secret."""
    for credential in filter(is_opaque, _credentials_in(position.screen.url)):
        secrets.add(credential)
    action, field = position.action, position.widget
    if not (action and action.value and field):
        return
    was_given = not action.described and not (position.added and is_made_up(action.value))
    if field.rules.kind == "password" and action.verb in _TYPING and was_given:
        secrets.add_password(action.value)
    if (name := REFERENCE.fullmatch(action.value)) and name[1] not in position.remembered:
        for value in (w.value for w in position.screen.widgets if (w.handle, w.name) == (field.handle, field.name)):
            if value and value != field.value and len(value) >= MIN_REMNANT:  # it may be cut short or regrouped
                secrets.add(value, name[0])


def unset_secrets(scenario: Scenario, already_remembered: Iterable[str] = ()) -> Iterator[Problem]:
    remembered: set[str] = set(already_remembered)
    for parsed in scenario.parsed_steps:
        unset: list[str] = []
        for part in parsed.parts:
            unset += [name for name in _references(_texts_of_part(part)) if name not in remembered]
            if isinstance(part, ActionPart) and part.action.verb.has(Trait.REMEMBERS):
                value = part.action.value or ""
                remembered.add(value if part.action.verb == Verb.REMEMBER else Source.read(value).name)
        for name in dict.fromkeys(name for name in unset if name not in os.environ):
            message = f"${{{name}}} is not set in the environment, and no step before has remembered it"
            yield Problem(scenario.written.file, parsed.step.line, message, code="unset-secret")


def typing_in(scenario: Scenario) -> list[Action]:
    return [action for _, action in scenario.actions if action.verb in _TYPING and not action.described]


def _is_for_a_secret(field_name: str) -> bool:
    is_a_key = re.search(r"(token|secret|(api|access|private) key)$", as_name(field_name))
    return bool(is_a_key) or lexicon.mentions("password", as_name(field_name))


def _references(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in REFERENCE.findall(text or "")))


def _texts_of_step(step: Step) -> list[str | None]:
    return [step.text, step.doc_string, *(cell for row in step.table for cell in row)]


def _texts_of_part(part: Part) -> list[str | None]:
    match part:
        case ActionPart(action):
            return [action.value, *(name for each in (action.target, action.to) if each for name in each.names)]
        case Expect(observation):
            return [observation.value, *observation.items, *(observation.target.names if observation.target else ())]
        case FormulaStep(formula):
            return [str(formula)]
    return []


def _credentials_in(text: str | None) -> list[str]:
    return [unquote(text[start:end]) for start, end in credentials_in_addresses(text)] if text else []


def _credentials_sent(request: ApiRequest) -> Iterator[str]:
    """Yield the values of the headers and fields whose names say that they are secret."""
    body = request.body or ""
    fields = parse_qsl(body) if request.is_a_form else re.findall(r'"([^"]+)"\s*:\s*"((?:\\.|[^"\\])*)"', body)
    for name, value in (*request.headers, *fields):
        if names_a_credential(name.rstrip("0123456789")) or _is_for_a_secret(name) or name == "cookie":
            yield value


def _credentials_among(capabilities: object) -> Iterator[str]:
    for name, value in capabilities.items() if isinstance(capabilities, dict) else ():
        if isinstance(value, str) and _CAPABILITY.search(name):
            yield value
        yield from _credentials_among(value)
