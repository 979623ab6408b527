"""Fills in a step's request, and reads its response."""

import contextlib
import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote as percent_encoded

import jmespath

from gherkin2ltl.language.ir.server import ApiRequest
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.backend.markup import read_html
from gherkin2ltl_runner.gui.model.messages import Response
from gherkin2ltl_runner.secrets.heuristics import credentials_inside, is_opaque
from gherkin2ltl_runner.secrets.redaction import HIDDEN, REFERENCE, Secrets, filled

MAX_QUOTED = 200  # characters of a response in a message
MAX_SEARCHED = 20_000  # characters of one that is searched for credentials. A longer one is not quoted
MOVED_FOR_GOOD = 301  # a write is then sent again as a GET, and so is lost
_PASSWORD_FIELD = re.compile(r"""<input\b[^>]*\btype=["']?password""", re.IGNORECASE)


def filled_in(request: ApiRequest, remembered: Mapping[str, str]) -> ApiRequest:
    """Replace each ${NAME}, encoded as its place requires. One that begins the address may be a whole address."""

    def fill(text: str, encode: Callable[[str], str]) -> str:
        return REFERENCE.sub(lambda name: encode(filled(name[0], remembered)), text)

    escape = partial(percent_encoded, safe="")
    base = found[0] if (found := REFERENCE.match(request.address)) else ""
    return ApiRequest(
        request.method,
        filled(base, remembered) + fill(request.address.removeprefix(base), escape),
        tuple((name, filled(value, remembered)) for name, value in request.headers),
        request.body and fill(request.body, escape if request.is_a_form else lambda value: json.dumps(value)[1:-1]),
    )


def _data_of(response: Response) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(response.body)
    return None


def text_of(response: Response) -> str:
    """Return a page's text without its markup, and JSON without its escapes for letters."""
    if (data := _data_of(response)) is not None:
        return json.dumps(data, ensure_ascii=False)
    return " ".join(read_html(response.body)[0].split()) if response.is_a_page else response.body


def value_at(response: Response, path: str) -> str | None:
    """Return the value at a JMESPath as text, or None if the response has none there."""
    with contextlib.suppress(ValueError):  # as when a function is given the wrong type
        if (value := jmespath.search(path, _data_of(response))) is not None:
            return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return None


def refusal_in(response: Response, method: str) -> str:
    """Say what shows that the server may not have done as asked, whatever its status says. Return "" if nothing does."""
    data, is_a_write = _data_of(response), method not in ("GET", "HEAD")
    if response.final_status >= 400:
        return "It was refused."
    if isinstance(data, dict) and (
        data.get("error") or data.get("errors") or data.get("ok") is False or data.get("success") is False
    ):
        return "Its body tells of an error."
    if response.is_redirected and response.is_a_page and _PASSWORD_FIELD.search(response.body):
        return "It led to a page that asks for a password."
    if is_a_write and response.status == MOVED_FOR_GOOD:
        return "Its address has moved."
    if is_a_write and response.status == 200 and response.is_a_page and response.body.strip():
        return "It was answered with a page, as a form with errors is."
    return ""


def describe_response(response: Response) -> str:
    """Give its status and how it begins, without anything that may be a credential."""
    led_to = f", and led to {response.path} ({response.final_status})" if response.is_redirected else ""
    text = text_of(response)
    if not text.strip() or len(text) > MAX_SEARCHED:
        return f"The server answered {response.status}{led_to}."
    secrets = Secrets()
    for credential in credentials_inside(text):
        secrets.add_stored(credential)
    text = re.sub(r"[\w.+/=-]+", lambda word: HIDDEN if is_opaque(word[0]) else word[0], secrets.mask(text))
    shown = text if len(text) <= MAX_QUOTED else text[:MAX_QUOTED].rpartition(" ")[0] + " …"
    return f"The server answered {response.status}{led_to}: {shown}"


def name_of(request: ApiRequest) -> str:
    return f"{request.method} {quote(request.address)}"
