"""Finds a typed value in a request's address or body, and puts another in its place."""

import json
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

MIN_WORD = 3  # letters. A shorter value, or a number, counts only as the whole of a field
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PART = re.compile(r"(?<=\r\n\r\n).*?(?=\r\n--)", re.DOTALL)


def changed_address(url: str, old: str, new: str) -> str:
    parts = urlsplit(url)
    query = _changed_form(parts.query, old, new)
    return url if query == parts.query else parts._replace(query=query).geturl()


def changed_body(body: bytes, content_type: str, old: str, new: str) -> bytes:
    """Change the value in JSON, a form or plain text. Return any other body as it is."""
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return body
    if "multipart/" in content_type:
        has_a_file = re.search(r'filename="[^"]', text)  # whose contents the browser does not hand over
        return body if has_a_file else _PART.sub(lambda part: _changed_text(part[0], old, new), text).encode()
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return (_changed_form if "urlencoded" in content_type else _changed_text)(text, old, new).encode()
    changed = _changed_json(data, old, new)
    return body if changed == data else json.dumps(changed).encode()


def _changed_form(text: str, old: str, new: str) -> str:
    fields = parse_qsl(text, keep_blank_values=True)
    changed = [(name, _changed_text(value, old, new)) for name, value in fields]
    return text if changed == fields else urlencode(changed)


def _changed_json(data: Any, old: str, new: str) -> Any:
    if isinstance(data, dict):
        return {name: _changed_json(value, old, new) for name, value in data.items()}
    if isinstance(data, list):
        return [_changed_json(value, old, new) for value in data]
    if isinstance(data, str):
        return _changed_text(data, old, new)
    is_the_number = type(data) in (int, float) and _NUMBER.fullmatch(old) and data == float(old)
    return type(data)(float(new)) if is_the_number else data


def _changed_text(text: str, old: str, new: str) -> str:
    if sum(map(str.isalpha, old)) < MIN_WORD:
        return new if text == old else text
    return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _match: new, text)
