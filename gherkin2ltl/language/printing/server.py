"""Writes the actions that reach past the screen as steps that the grammar reads the same way."""

from gherkin2ltl.language.ir.server import FORM, JSON, ApiRequest, Source
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.syntax.lexer import escape, quote

_BODIES = {("content-type", JSON), ("content-type", FORM)}


def describe_server_action(verb: Verb, value: str) -> str:
    if not verb.has(Trait.REMEMBERS):
        return _sending(ApiRequest.read(value))
    source = Source.read(value)
    label = {Verb.REMEMBER_LINK: " {}", Verb.REMEMBER_CODE: " after {}"}.get(verb, "{}")
    key = label.format(quote(source.key)) if source.key else ""
    return verb.sentence.format(key=key, which=which_email(source), name=quote(source.name))


def which_email(source: Source) -> str:
    """Write the words after "an email" that say which is meant."""
    details = {"to": source.to, "with the subject": source.subject, "containing": source.containing}
    return "".join(f" {words} {quote(value)}" for words, value in details.items() if value)


def _sending(request: ApiRequest) -> str:
    payloads = []
    if request.body is not None:
        payloads.append(f"the form {quote(request.body)}" if request.is_a_form else f"the JSON {_json(request.body)}")
    headers = (each for each in request.headers if request.body is None or each not in _BODIES)
    payloads += [f"the header {quote(f'{name}: {value}')}" for name, value in headers]
    sentence = Verb.SEND_REQUEST.sentence.format(method=request.method, address=quote(request.address))
    return f"{sentence} with {' and '.join(payloads)}" if payloads else sentence


def _json(text: str) -> str:
    line = " ".join(each.strip() for each in text.splitlines())
    return f'"{escape(line)}"' if set(line) & set("'‘’\\") else f"'{line}'"
