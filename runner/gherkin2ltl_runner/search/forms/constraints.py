"""Reads a field's constraints from its attributes, and from the words of help texts and error messages."""

import datetime
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import OPPOSITE_OPERATORS
from gherkin2ltl.language.lexicon.numbers import numbers_in
from gherkin2ltl_runner.gui.model.screen import Widget
from gherkin2ltl_runner.gui.text.matching import fold
from gherkin2ltl_runner.search.forms.validation_messages import mention

CLASSES = {"upper": "A-Z", "lower": "a-z", "digit": "0-9", "symbol": "!@#$%&*?", "letter": "A-Za-z"}

_N = r"[$€£]?-?\d[\d,]*(?:\.\d+)?"
_DATE = r"\d{4}-\d\d-\d\d"
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8, "ten": 10}
_OPERATORS = {
    ">=": r"at least|minimum(?: \w+)?(?: of| is|:)?|min\.?:?|(?:greater|more|later) than or equal to|on or after|no (?:less|fewer|earlier) than",
    "<=": r"at most|maximum(?: \w+)?(?: of| is|:)?|max\.?:?|less than or equal to|on or before|no (?:more|longer|later) than|up to",
    ">": r"(?:greater|more|higher|larger|longer|later|older|bigger) than|above|over|after|exceed",
    "<": r"(?:less|fewer|lower|smaller|shorter|earlier|younger) than|below|under|before",
    "=": r"exactly|match|same as|equal(?: to)?",
    "!=": r"differ(?:ent)? from",
}
_COMPARISON = re.compile("|".join(rf"\b(?P<o{index}>{words})(?!\w)" for index, words in enumerate(_OPERATORS.values())))
_NEGATION = re.compile(r"\b(cannot|can't|not|never)\b(?! (less|more)\b)")
_CLASS_WORDS = {
    "upper": r"upper[ -]?case|capital",
    "lower": r"lower[ -]?case",
    "digit": r"digits?|numbers?|numerals?",
    "symbol": r"symbols?|special|punctuation",
    "letter": r"(?<!case )(?<!capital )letters?",
}
_KINDS = {
    "email": r"valid e-?mail|e-?mail address|an '@'",
    "url": r"valid (url|web ?site|link)|enter a url",
    "integer": r"whole number|integer",
    "number": r"(be|enter) a (valid )?number|numeric value|not a number|be numeric",
    "date": r"valid date|yyyy",
    "phone": r"valid (phone|mobile|telephone)",
}


class Constraint(NamedTuple):
    """Limits a field's length, amount, date, field, multiple, has, only, pattern, starts, ends, lacks, kind or example."""

    about: str
    operator: str
    value: str
    source: str  # the words that a person is shown if it cannot be met


def from_attributes(field: Widget) -> Iterator[Constraint]:
    rules = field.rules
    for operator, limit, name in ((">=", rules.low, "min"), ("<=", rules.high, "max")):
        if re.fullmatch(f"{_DATE}|{_N}", limit):
            yield Constraint("date" if re.fullmatch(_DATE, limit) else "amount", operator, limit, f"{name}={limit}")
    for operator, size, name in ((">=", rules.min_length, "minlength"), ("<=", rules.max_length, "maxlength")):
        if size:
            yield Constraint("length", operator, str(size), f"{name}={size}")
    if rules.kind in ("number", "range") and rules.step != "any":
        base = rules.low if re.fullmatch(_N, rules.low) else "0"
        step = rules.step if re.fullmatch(r"\d*\.?\d+", rules.step) and Decimal(rules.step) else "1"
        yield Constraint("multiple", base, step, f"step={step}")
    if rules.pattern:
        yield Constraint("pattern", "=", rules.pattern, f"pattern={rules.pattern}")


def from_words(message: str, others: Sequence[Widget], today: datetime.date) -> Iterator[Constraint]:
    for sentence in re.split(r"(?<=[a-z)\d])[.;] (?=[A-Z])|\n", message):
        text = re.sub(r"\(it has \d+\)|\(you are currently.*\)", "", fold(sentence))
        text = re.sub(r"\b(two|three|four|five|six|eight|ten)\b", lambda word: str(_COUNTS[word[0]]), text)
        found = [*_limits(text, others, today), *_characters(text, sentence), *_forms(text, sentence, today)]
        yield from (Constraint(about, operator, value, sentence.strip()) for about, operator, value in found)


def _limits(text: str, others: Sequence[Widget], today: datetime.date) -> Iterator[tuple[str, str, str]]:
    ranges = rf"(?:between|from) ({_DATE}|{_N}) (?:and|to) ({_DATE}|{_N})|(?<![\d-])(\d+) ?(?:-|to) ?(\d+)(?![\d-])"
    if span := re.search(ranges, text):
        low, high = (end for end in span.groups() if end)
        if not re.search(r"format|like|e\.g|example|0-9", text):
            yield from _limit(">=", low, text[span.end() :], text, today)
            yield from _limit("<=", high, text[span.end() :], text, today)
        return
    if tail := re.search(
        rf"({_DATE}|{_N})((?: \w+){{0,2}}?) or (more|older|over|above|later|greater|higher|longer)|({_N})\+", text
    ):
        yield from _limit(">=", tail[1] or tail[4], tail[2] or "", text, today)
    if tail := re.search(rf"({_DATE}|{_N})((?: \w+){{0,2}}?) or (less|fewer|younger|under|below|earlier|lower)", text):
        yield from _limit("<=", tail[1], tail[2], text, today)
    comparisons = list(_COMPARISON.finditer(text))
    for found in comparisons:
        operator, rest = list(_OPERATORS)[int((found.lastgroup or "o0")[1:])], text[found.end() :]
        if _NEGATION.search(text[: found.start()]) and not re.search(r"(do|does|did) ?n[o']t $", text[: found.start()]):
            operator = OPPOSITE_OPERATORS[operator]
        named = [(match.start(), -len(match[0]), other) for other in others if (match := mention(other, rest))]
        if number := re.match(rf":? ?(?:be )?({_DATE}|{_N}|today|zero)", rest):
            limit = {"today": today.isoformat(), "zero": "0"}.get(number[1], number[1])
            yield from _limit(operator, limit, rest[number.end() :], text, today)
        elif named:
            yield "field", operator, min(named, key=lambda each: each[:2])[2].name
    if not comparisons and (size := re.search(r"\b(\d+)([ -](?:digit|character|letter)s?\b)", text)):
        yield from _limit("=", size[1], size[2], text, today)


def _limit(operator: str, limit: str, after: str, text: str, today: datetime.date) -> Iterator[tuple[str, str, str]]:
    if re.fullmatch(_DATE, limit):
        yield "date", operator, limit
        return
    number = numbers_in(limit)[0]
    counted = next((name for name, words in _CLASS_WORDS.items() if re.match(rf"[ -]({words})", after)), None)
    if counted and re.search(r"\b(contain|include|ha(ve|s)|needs?|with)\b", text) and number <= 4:
        yield "has", counted, str(number)
    elif re.match(r"[ -](char|letter|digit)", after) or re.search(r"\b(length|too (short|long))\b", text):
        yield "length", operator, str(number)
        if re.match(r"[ -]digit", after):
            yield "only", "=", CLASSES["digit"]
    elif re.match(r" words", after):
        yield from [("has", "space", str(number))] if operator in (">", ">=") else []
    elif re.match(r" days? (from|in advance|ahead|after today)", after):
        yield "date", operator, (today + datetime.timedelta(int(min(number, Decimal(9999))))).isoformat()
    else:
        yield "amount", operator, str(number)


def _characters(text: str, original: str) -> Iterator[tuple[str, str, str]]:
    named = [name for name, words in _CLASS_WORDS.items() if re.search(rf"\b({words})", text)]
    if re.search(r"\bonly\b", text) and (named or "alphanumeric" in text):
        allowed = "".join(CLASSES[name] for name in named or ("letter", "digit"))
        yield "only", "=", allowed + (" " if "space" in text else "")
    elif _NEGATION.search(text) or re.search(r"\b(no|without)\b", text):
        yield from [("lacks", "=", " ")] if "space" in text else []
        yield from [("lacks", "=", CLASSES["digit"])] if re.search(r"contain (any )?(digits|numbers)", text) else []
        yield from [("has", "letter", "1")] if "entirely numeric" in text else []
    elif re.search(r"\b(contain|include|needs?|have|add|requires?|at least (one|1)|with an?|mix)\b", text):
        yield from (("has", name, "1") for name in named if not re.search(rf"\d+[ -]({_CLASS_WORDS[name]})", text))
    for about, verb in (("starts", "start|begin"), ("ends", "end")):
        affix = re.search(rf"(?:{verb})s? (?:with|in) [\"“']?([^\s\"”',]+)", original)
        if affix and affix[1] not in ("a", "an") and not _NEGATION.search(text):
            yield about, "=", affix[1].rstrip(".")


def _forms(text: str, original: str, today: datetime.date) -> Iterator[tuple[str, str, str]]:
    yield from (("kind", "=", kind) for kind, words in _KINDS.items() if re.search(words, text))
    if layout := re.search(r"(dd|mm|yyyy)([/.-])(dd|mm)\2(dd|yyyy)", text):
        yield "layout", "=", layout[0]
    elif shape := re.search(
        r"(?i:format|form|like|e\.g\.,?|example|such as):? [\"“']?([^\s\"”',]+(?: [A-Z\d]{2,}\b)*)", original
    ):
        example = shape[1].rstrip(".)")
        yield from [("example", "=", example)] if re.search(r"[\d#@]|[A-Z]{2}", example) else []
    if multiple := re.search(rf"(?:multiples?|steps?|increments?) of ({_N})|divisible by ({_N})|\b(even)\b", text):
        size = numbers_in(multiple[1] or multiple[2] or "2")[0]
        yield from [("multiple", "0", str(size))] if size > 0 else []
    if when := re.search(r"\b(future|past|positive|negative)\b", text):
        operator = ">" if when[1] in ("future", "positive") else "<"
        operator = OPPOSITE_OPERATORS[operator] if _NEGATION.search(text) else operator
        yield ("date", operator, today.isoformat()) if when[1] in ("future", "past") else ("amount", operator, "0")
