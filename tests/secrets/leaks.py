"""Encodes secrets as apps do, and looks for them by decoding, which is not how the redactor does it."""

import base64
import contextlib
import html
import json
import re
from urllib.parse import quote, quote_plus, unquote_plus

ENCODINGS = {
    "plain": lambda text: text,
    "url": lambda text: quote(text, safe=""),
    "form": quote_plus,
    "url twice": lambda text: quote(quote(f"a={text}")),
    "lower-case url": lambda text: re.sub("%..", lambda found: found[0].lower(), quote(text)),
    "html": html.escape,
    "html numbers": lambda text: re.sub(r"\W", lambda found: f"&#{ord(found[0])};", text),
    "json": json.dumps,
    "json in json": lambda text: json.dumps(json.dumps({"a": f"\n{text}"}).replace("/", r"\/")),
    **{
        f"base64 after {n}": lambda text, n=n: base64.b64encode(f"{'u' * n}:{text}!!".encode()).decode()
        for n in range(3)
    },
    "base64 for urls": lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
    "base64 in a url": lambda text: quote(base64.b64encode(text.encode()), safe=""),
}


def leaked(secrets, output):
    """Name the secrets of which a word of 8 or more characters can be read in the output."""
    plain = html.unescape(unquote_plus(unquote_plus(output.replace("+", "%252B"))))
    readings = [output, plain]
    for run in set(re.findall(r"[\w+/-]{11,}", plain, re.ASCII)):
        for start in range(4):
            with contextlib.suppress(ValueError):
                readings.append(base64.urlsafe_b64decode(run[start:][: (len(run) - start) // 4 * 4]).decode("latin-1"))
    text = "\n".join(readings).lower()
    return [
        name for name, value in secrets.items() if any(w in text for w in re.findall("[a-z0-9]{8,}", value.lower()))
    ]
