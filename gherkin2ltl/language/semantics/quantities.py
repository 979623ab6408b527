"""Reads the counts, ordinals, comparisons and durations in a step."""

import re
from decimal import Decimal

from gherkin2ltl.language.ir.steps import LAST
from gherkin2ltl.language.lexicon.numbers import read_number
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.syntax.nodes import Node

_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_COMPARISONS = {"MORE": ">", "LESS": "<", "AT_LEAST": ">=", "AT_MOST": "<=", "EXACTLY": "="}


def ordinal_of(node: Node) -> int:
    if node.plain == "last":
        return LAST
    nth = ORDINALS.index(node.plain) + 1 if node.plain in ORDINALS else int(node.text[:-2])
    return _position(nth, node)


def position_of(number: Node) -> int:
    """Read the 2 of "row 2"."""
    return _position(whole_number_of(number), number)


def _position(nth: int, node: Node) -> int:
    if not 0 < nth < 10**6:
        raise refusal("from-one", node)
    return nth


def amount_of(node: Node) -> Decimal:
    amount = Decimal(_NUMBERS.index(node.plain)) if node.plain in _NUMBERS else read_number(node.text)
    if amount is None:
        raise refusal("not-a-number", node)
    return amount


def whole_number_of(node: Node) -> int:
    amount = amount_of(node)
    if amount < 0 or amount != int(amount) or re.search(r"[%$€£¥₹]|\.\d{3}", node.text):
        raise refusal("not-a-number", node)
    return int(amount)


def times_of(owner: Node) -> int:
    return whole_number_of(owner["NUMBER"]) if "NUMBER" in owner else 1 + (owner["TIMES"].plain == "twice")


def seconds_of(duration: Node) -> float:
    amount, unit = duration
    count = {"a": Decimal(1), "half a": Decimal("0.5")}.get(amount.plain) or amount_of(amount)
    scale = 60 if unit.plain.startswith("min") else Decimal("0.001") if unit.plain[0] == "m" else 1
    # Nobody waits for a fraction of a millisecond, or writes 1.5 seconds as 1.500 ms.
    if found := re.fullmatch(r"([1-9]\d{0,2})[.](\d{3})" if scale < 1 else r"([1-9]\d{0,2}),(\d{3})", amount.text):
        small = Decimal(f"{found[1]}.{found[2]}").normalize()
        raise refusal("thousands-or-decimals", amount, small=f"{small:f}", large=found[1] + found[2])
    if count < 0:
        raise refusal("not-a-number", amount)
    return float(count * scale)


def operator_of(owner: Node) -> str:
    comparison = owner.get("comparison")
    return _COMPARISONS[next(iter(comparison)).name] if comparison else "="


def mirrored(operator: str) -> str:
    """Return the operator for the same comparison of the negated amounts."""
    return operator.translate(str.maketrans("<>", "><"))
