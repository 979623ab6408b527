"""Reads an email, and finds its links and its code."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

from gherkin2ltl.language.ir.server import Source
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.backend.markup import read_html
from gherkin2ltl_runner.gui.model.messages import Email, Link
from gherkin2ltl_runner.gui.text.matching import find_words, fold
from gherkin2ltl_runner.gui.text.wording import MAX_LISTED

_URL = re.compile(r"""https?://[^\s<>"]*[^\s<>"'.,;:!?)\]]""")
_CODE = re.compile(
    r"(?<![\w$€£#/@-])(?<!\d[.,:])(?<!© )(\d{3}[ -]\d{3}|(?=[A-Z-]*\d)[A-Z\d]{3,5}-[A-Z\d]{3,5}|(?=[A-Z]*\d)[A-Z\d]{4,10})"
    r"(?![\w/@-]|[.,:]\d)"
)
_NAMES_A_CODE = re.compile(r"\b(code|passcode|pin|otp|código|bestätigungscode)\b", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{6,}|\d{6,}|(?=.*[a-z].*[A-Z]).{8,}|[^-_]{20,}")
NEAR = 80  # characters from the word "code" to the code


def read_email(message: EmailMessage, recipients: Iterable[str]) -> Email:
    plain = _body(message, "plain")
    shown, anchors = read_html(_body(message, "html"))
    links = [*(each for each in anchors if _URL.match(each.url)), *map(Link, _URL.findall(f"{plain}\n{shown}"))]
    return Email(tuple(recipients), str(message["subject"] or ""), " ".join(f"{plain} {shown}".split()), tuple(links))


def _body(message: EmailMessage, subtype: str) -> str:
    part = message.get_body((subtype,))
    if part is None:
        return ""
    with contextlib.suppress(LookupError):  # it names a charset that there is not
        return str(part.get_content())
    part.set_param("charset", "utf-8")
    return str(part.get_content())


def fits(email: Email, which: Source) -> bool:
    return (
        (not which.to or which.to.casefold() in map(str.casefold, email.recipients))
        and (not which.subject or bool(find_words(which.subject, email.subject)))
        and (not which.containing or bool(find_words(which.containing, email.text)))
    )


def list_emails(emails: Sequence[Email]) -> str:
    """List their recipients and subjects, without whatever may be a code. A body is never quoted."""
    return "; ".join(
        f"to {', '.join(each.recipients)}: {quote(_CODE.sub('***', each.subject))}" for each in emails[-MAX_LISTED:]
    )


def links_in(email: Email, label: str) -> list[str]:
    """List the links with these words in their text, or else in their address."""
    named = [each for each in email.links if find_words(label, each.label)] if label else []
    return list(dict.fromkeys(each.url for each in named or email.links if named or fold(label) in fold(each.url)))


def tokens_in(url: str) -> list[str]:
    """List the parts of an address that look generated."""
    parts = urlsplit(url)
    pieces = (piece.partition("=") for piece in re.split(r"[/?&]", f"{parts.path}?{parts.query}?{parts.fragment}"))
    values = (unquote(value if value.strip("=") else name) for name, _, value in pieces)
    return [value for value in values if _TOKEN.fullmatch(value) and "@" not in value]


def codes_in(email: Email, label: str) -> list[str]:
    """List what may be the code: what follows the label, or else the word "code", or else anything of that shape."""
    text = _URL.sub(" ", f"{email.subject} {email.text}")
    signs = re.compile(re.escape(label), re.IGNORECASE) if label else _NAMES_A_CODE
    found = list(_CODE.finditer(text))
    nexts = (
        next((each for each in found if 0 <= each.start() - sign.end() < NEAR), None) for sign in signs.finditer(text)
    )
    near = [each[0] for each in nexts if each]
    codes = near if label or any(not _YEAR.fullmatch(each) for each in near) else [each[0] for each in found]
    return list(dict.fromkeys(each.replace(" ", "") for each in [c for c in codes if not _YEAR.fullmatch(c)] or near))
