"""Recognises credentials that nobody has named: by their look, in an address, or inside a stored value."""

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

MIN_OPAQUE = 12  # characters
MIN_INNER = 8  # characters of a value inside JSON, under a name that says nothing
_CREDENTIAL = re.compile(
    r"(token|secret|passw(or)?d|passphrase|credential|signature|(api|access|private|auth|client|license) ?key)s?$"
    r"|\b(pwd|pass|jwt|sig|auth|authorization|bearer|otp|sid|saml ?response)$|sess(ion)? ?(id|key)$"
)
_MAYBE_CREDENTIAL = re.compile(r"(key|code|session|ticket)$")  # as in ?code=SAVE10 and ?key=name
_NAME = r"([\w.\[\]-]{1,60})"
_IN_ADDRESSES = (
    re.compile(rf"(?:[?&#;]|\\u0026){_NAME}=([^\s&#?\"'<>\\]*[^\s&#?\"'<>\\.,:;)])"),
    re.compile(rf"(?i)%(?:3F|26|23){_NAME}%3D((?:(?!%26|%23|%3F)[^\s&#\"'<>\\])+)"),  # an address inside another
)
_USER_INFO = re.compile(r"://[^\s/:@\"']*:([^\s/?#\"']+)@")


def is_opaque(value: str) -> bool:
    """Say whether a value looks generated, so that no ordinary text has it by chance."""
    has_both = re.search(r"\d", value) and re.search(r"[A-Za-z]{2}", value)
    return len(value) >= MIN_OPAQUE and bool(has_both) and not re.search(r"[\s@]", value)


def names_a_credential(name: str) -> bool:
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+", " ", name).lower().strip()
    return _CREDENTIAL.search(words) is not None


def credentials_in_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Yield where the text has the password of an address, or the value of a parameter such as access_token."""
    if "@" in text:
        yield from (match.span(1) for match in _USER_INFO.finditer(text))
    if "=" in text or "%" in text:
        for match in (match for pattern in _IN_ADDRESSES for match in pattern.finditer(text)):
            if names_a_credential(match[1]) or (_MAYBE_CREDENTIAL.search(match[1].lower()) and is_opaque(match[2])):
                yield match.span(2)


def credentials_inside(value: str) -> Iterator[str]:
    """Yield the parts of a secret that may get out by themselves: "Bearer …", and what its JSON holds."""
    if found := re.fullmatch(r"(?i)(?:bearer|basic|token) +(\S+)", value):
        yield found[1]
    if (plain := unquote(value)) != value:  # as cookies are
        yield plain
    with contextlib.suppress(ValueError):
        if found := re.fullmatch(r"(?:base64-)?(ey[\w+/-]+)=*", plain):  # a JSON object in base64
            plain = base64.urlsafe_b64decode(found[1] + "==").decode()
    with contextlib.suppress(ValueError, RecursionError):
        if plain.lstrip().startswith(("{", "[", '"')):
            yield from _in_json(json.loads(plain), "")


def _in_json(data: object, name: str) -> Iterator[str]:
    """Leave out plain words, phrases, dates and mail addresses, which the app's screens may well show."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _in_json(value, name if names_a_credential(name) and key == "value" else key)
    elif isinstance(data, list):
        for item in data:
            yield from _in_json(item, name)
    elif isinstance(data, str | int) and not isinstance(data, bool):
        text = str(data)
        is_ordinary = len(text) < MIN_INNER or re.fullmatch(r"[^\W\d_]{,15}|[\d:.TZ+-]+|.*[\s@].*", text, re.DOTALL)
        if names_a_credential(name) or not is_ordinary:
            yield text
        yield from credentials_inside(text)
