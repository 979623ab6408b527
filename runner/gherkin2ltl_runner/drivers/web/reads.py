"""Tells a request that reads from one that writes. Many apps load their data by POST, and what is unknown is a write."""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from playwright.async_api import Request

from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.model.screen import digest

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# Where one address serves many calls, a field says which is meant.
_SELECTOR = re.compile(r"_?(method|action|op|operation(_?name)?|cmd|command|type|event|intent|doc_id)", re.IGNORECASE)
_WRITING = re.compile(
    r"\b(delet|remov|destroy|eras|purg|archiv|creat|add|insert|updat|edit|sav|set|send|submit|cancel|approv|logout)e?d?\b"
)
_SEARCH = re.compile(r"/_?search/?$")  # a list that is filtered or sorted sends fields that its first load did not
_GRAPHQL = re.compile(r"(\s|#.*\n)*+(\{|(query|mutation|subscription|fragment)\b[^{]*\{)")
_MUTATION = re.compile(r"(^|\})(\s|,|#.*\n)*+mutation\b")
_OPERATION = re.compile(r"(?:^|\})(?:\s|,|#.*\n)*+(query|mutation)\b\s*(\w*)")


class ReadShapes:
    """Remembers the shapes of the requests that loading a page or following a link has sent."""

    def __init__(self) -> None:
        self._known: set[str] = set()

    def learn(self, request: Request) -> None:
        """Take it for a read from now on, unless its own words say otherwise: a link may delete, and then lead on."""
        if request.method == "POST" and request.resource_type in ("xhr", "fetch") and not _says_it_writes(request):
            self._known.add(_shape(request))

    def is_write(self, request: Request) -> bool:
        """Classify a request, which need not have been sent yet."""
        if request.method in SAFE_METHODS:
            return False
        calls = _calls(request)
        documents = _documents(calls)
        if any(map(_MUTATION.search, documents)):
            return True
        if request.method == "POST" and _SEARCH.search(urlsplit(request.url).path) and not _says_it_writes(request):
            return False
        return not (documents and len(documents) == len(calls)) and _shape(request) not in self._known


def operation_of(request: Request) -> str:
    """Name a GraphQL request by its mutations, or else by its queries. Any other request has no such name."""
    documents = _documents(_calls(request)) if request.method == "POST" else []
    names = sorted({" ".join(found).strip() for each in documents for found in _OPERATION.findall(each)})
    return ", ".join([name for name in names if name.startswith("mutation")] or names)


def has_only_errors(body: bytes) -> bool:
    """Return whether a GraphQL answer, or one of a batch, has errors and no data."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return False
    answers = (each for each in (parsed if isinstance(parsed, list) else [parsed]) if isinstance(each, dict))
    failed = (each.get("data") for each in answers if each.get("errors"))
    return any(not isinstance(data, dict) or all(value is None for value in data.values()) for data in failed)


def _documents(calls: list[dict[str, Any]]) -> list[str]:
    queries = (call.get("query") for call in calls)
    return [query for query in queries if isinstance(query, str) and _GRAPHQL.match(query)]


def _calls(request: Request) -> list[dict[str, Any]]:
    """Parse the body as one set of fields, or a batch of them. A body of any other kind stands for itself."""
    body = (request.post_data_buffer or b"").decode(errors="replace")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        is_form = "urlencoded" in request.headers.get("content-type", "")
        data = dict(parse_qsl(body, keep_blank_values=True)) if is_form else body
    return [
        call if isinstance(call, dict) else {"method": call} for call in (data if isinstance(data, list) else [data])
    ]


def _says_it_writes(request: Request) -> bool:
    url = urlsplit(request.url)
    calls = [dict(parse_qsl(url.query)), *_calls(request)]
    chosen = [str(value)[:100] for call in calls for name, value in call.items() if _SELECTOR.fullmatch(name)]
    text = " ".join([url.path.rstrip("/").rpartition("/")[2], *chosen])
    return _WRITING.search(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower()) is not None


def _shape(request: Request) -> str:
    """Digest the method, the address without its ids, and the names of the fields."""
    url = urlsplit(request.url)
    calls = [dict(parse_qsl(url.query, keep_blank_values=True)), *_calls(request)]
    fields = [[(name, call[name] if _SELECTOR.fullmatch(name) else None) for name in sorted(call)] for call in calls]
    return digest(request.method, url.netloc, blank_ids(request.url), fields)
