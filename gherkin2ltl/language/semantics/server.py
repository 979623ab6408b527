"""Works out the meaning of each rule in server.lark."""

import json
import re
from collections.abc import Callable
from urllib.parse import quote

import jmespath
from jmespath.exceptions import JMESPathError

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.server import ANY_METHOD, FORM, JSON, TYPED_OTP, ApiRequest, Source
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.semantics import quantities
from gherkin2ltl.language.semantics.actions import field_rows
from gherkin2ltl.language.syntax.nodes import Node

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
_REFERENCE = re.compile(r"(\$\{[^{}]+\})")
Meaning = list[ActionPart | Expect]


def read(clause: Node, step: Step) -> Meaning:
    for name in ("recipient", "subject", "wording"):
        if len(clause.all(name)) > 1:
            raise StepError(f"this step gives the email's {name} twice", code="said-twice")
    if any(word.is_blank for word in clause.words) and clause.name != "response":
        raise StepError("this step has quotes with nothing in them", code="empty-quotes")
    return RULES[clause.name](clause, step)


def takes_an_argument(sentence: Node) -> bool:
    """Return whether a request's body is the table or doc string under the step."""
    return any("quoted_value" not in body for body in sentence.deep("json_body", "form_body"))


def _text(clause: Node, name: str) -> str:
    return node.words[-1].text if (node := clause.get(name)) else ""


def _send(clause: Node, step: Step) -> Meaning:
    method, bodies = _method(clause), clause.all("json_body", "form_body")
    if len(bodies) > (method not in ("GET", "HEAD")):
        raise StepError(f"a {method} request cannot have {'two bodies' if bodies[1:] else 'a body'}", code="bad-body")
    headers, body = {}, None
    if bodies:
        headers["content-type"], body = (
            (JSON, _json(bodies[0], step)) if "json_body" in clause else (FORM, _form(bodies[0], step))
        )
    headers |= dict(_header(each["quoted_value"].text) for each in clause.all("header"))
    request = ApiRequest(method, clause["request_address"].text, tuple(headers.items()), body)
    return [ActionPart(Action(Verb.SEND_REQUEST, value=str(request)))]


def _method(clause: Node) -> str:
    method = _text(clause, "method").upper()
    if method and method not in METHODS:
        raise StepError(f"{method} is not one of the methods: {', '.join(METHODS)}", code="bad-method")
    return method or ANY_METHOD


def _header(text: str) -> tuple[str, str]:
    if not (header := re.fullmatch(r"([\w-]+): *(.+)", text)):
        raise StepError('write a header as "Name: value"', code="bad-header")
    return header[1].lower(), header[2]


def _json(body: Node, step: Step) -> str:
    text = _text(body, "quoted_value") or step.doc_string
    if text is None:
        raise StepError("put the JSON in single quotes, or in a doc string under this step", code="bad-body")
    try:
        json.loads(_REFERENCE.sub("1", text))
    except (ValueError, RecursionError) as error:
        raise StepError(f"this is not valid JSON: {error}", code="bad-body") from None
    return text


def _form(body: Node, step: Step) -> str:
    """Encode a table. A text is taken to be encoded already, but for what no form can hold, such as a space."""
    text = _text(body, "quoted_value") or step.doc_string
    if text is None:
        return "&".join(f"{_encoded(name)}={_encoded(value)}" for name, value in field_rows(step))
    fields = re.split(r"&|\n", text.strip())
    if not all("=" in field for field in fields):
        raise StepError('write a form as "name=value&other=value", or as a table under this step', code="bad-body")
    return "&".join(_encoded(field, safe="=%+@[]") for field in fields)


def _encoded(text: str, safe: str = "@") -> str:
    """Encode all but each ${NAME}, whose value is encoded when it is known."""
    return "".join(piece if at % 2 else quote(piece, safe) for at, piece in enumerate(_REFERENCE.split(text)))


def _path(clause: Node) -> str:
    path = _text(clause, "path")
    try:
        jmespath.compile(_REFERENCE.sub("1", path))
    except JMESPathError:
        raise StepError(f'"{path}" is not a JMESPath, such as "id" or "items[0].title"', code="bad-path") from None
    return path


def _check(observation: Observation, absent: bool = False) -> Meaning:
    """Make an outcome under any keyword: no search may bring it about."""
    return [Expect(observation, absent, awaited=True)]


def _status(clause: Node, _step: Step) -> Meaning:
    status = quantities.whole_number_of(clause["NUMBER"])
    if not 200 <= status <= 599:
        raise StepError("a response has a status from 200 to 599", code="out-of-range")
    return _check(Observation(AssertionKind.RESPONSE_STATUS, None, "=", str(status)))


def _response(clause: Node, _step: Step) -> Meaning:
    operator, paths = ("=", (_path(clause),)) if "path" in clause else ("~", ())
    if not paths and clause["quoted_value"].is_blank:
        raise StepError("every response contains the empty text", code="empty-quotes")
    operator = f"!{operator}" if "denial" in clause else operator
    return _check(Observation(AssertionKind.RESPONSE, None, operator, clause["quoted_value"].text, paths))


def _own_request(clause: Node, _step: Step) -> Meaning:
    shape = str(ApiRequest(_method(clause), clause["request_address"].text))
    return _check(Observation(AssertionKind(clause.name), None, "=", shape), "no_such" in clause)


def _which_email(clause: Node) -> Source:
    return Source(to=_text(clause, "recipient"), subject=_text(clause, "subject"), containing=_text(clause, "wording"))


def _email(clause: Node, _step: Step) -> Meaning:
    if "no_such" in clause and "within" not in clause.sentence:
        raise StepError("say how long to wait for it, as in: no email arrives within 3 seconds", code="needs-a-time")
    return _check(Observation(AssertionKind.EMAIL, value="", items=_which_email(clause).lines), "no_such" in clause)


def _remember(verb: Verb, clause: Node, name: str = "") -> ActionPart:
    key = _path(clause) if "path" in clause else _text(clause, "label") or _text(clause, "quoted_value")
    return ActionPart(
        Action(verb, value=str(_which_email(clause)._replace(name=name or _text(clause, "alias"), key=key)))
    )


def _only_remember(clause: Node, _step: Step) -> Meaning:
    return [_remember(Verb(clause.name), clause)]


def _use(source: Verb, name: str, verb: Verb) -> Callable[[Node, Step], Meaning]:
    """Make a rule that remembers a value and uses it by its name, so that no atom or witness holds the value."""

    def rule(clause: Node, _step: Step) -> Meaning:
        field = _text(clause, "field_name")
        target = Target(field, "field" if "A_FIELD" in clause else None) if field else None
        return [_remember(source, clause, name), ActionPart(Action(verb, target, f"${{{name}}}"))]

    return rule


RULES: dict[str, Callable[[Node, Step], Meaning]] = {
    "send_request": _send,
    "load_anew": lambda _clause, _step: [ActionPart(Action(Verb.LOAD_ANEW))],
    "response_status": _status,
    "response": _response,
    "request": _own_request,
    "accepted": _own_request,
    "email": _email,
    "remember_response": _only_remember,
    "remember_link": _only_remember,
    "remember_code": _only_remember,
    "remember_otp": _only_remember,
    "open_link": _use(Verb.REMEMBER_LINK, "the email's link", Verb.OPEN),
    "type_code": _use(Verb.REMEMBER_CODE, "the email's code", Verb.TYPE),
    "type_otp": _use(Verb.REMEMBER_OTP, TYPED_OTP, Verb.TYPE),
}
