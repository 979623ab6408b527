"""Reads numbers as apps show them and people write them."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NUMBER = re.compile(
    r"""(?P<minus>(?<![\w.,])[-−–](?:[$€£¥₹]\s?)?)?
        (?P<digits>\d{1,3}(?:['’\ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)? | \d+(?:[.,]\d+)* | (?<![\w.])\.\d+)""",
    re.VERBOSE,
)


def numbers_in(text: str) -> list[Decimal]:
    return [number for match in NUMBER.finditer(text) if (number := _read(match)) is not None]


@lru_cache(maxsize=1000)
def read_number(text: str) -> Decimal | None:
    """Read a text that is just one number, with at most a currency or a per cent sign."""
    match = NUMBER.search(text)
    around = text[: match.start()] + text[match.end() :] if match else ""
    return _read(match) if match and re.fullmatch(r"[\s+$€£¥₹%]*", around) else None


def _read(match: re.Match[str]) -> Decimal | None:
    digits = re.sub(r"[^\d.,]", "", match["digits"])
    # A lone comma before three digits groups thousands, and a lone point never does: 1,234 and 1.234 as in English.
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})|\d+,\d+", digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif not re.fullmatch(r"\d*\.?\d+", digits):
        return None  # a date or a version
    is_negative = match["minus"] or is_in_brackets(match.string, *match.span())
    return -Decimal(digits) if is_negative else Decimal(digits)


def is_in_brackets(text: str, start: int, end: int) -> bool:
    """Return whether it is a negative amount as accountants write it: ($20) or (20.00), but not "Cart (2)"."""
    opening, closing = (
        re.search(r"\([$€£¥₹]? ?$", text[max(start - 3, 0) : start]),
        re.match(r" ?[$€£¥₹]?\)", text[end:]),
    )
    amount = opening[0] + text[start:end] + closing[0] if opening and closing else ""
    return re.fullmatch(r"\([$€£¥₹] ?[\d.,' ]+\)|\([\d.,' ]+( ?[$€£¥₹]|[.,]\d\d)\)", amount) is not None
