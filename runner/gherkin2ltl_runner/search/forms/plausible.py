"""Chooses a value that a person might enter, by what the field says about itself.

Domains are reserved ones (RFC 2606), telephone numbers are fictional (555-01xx) and card numbers are test numbers, so
nothing reaches a real person.
"""

import datetime
import re
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from gherkin2ltl_runner.gui.model.screen import Widget
from gherkin2ltl_runner.gui.text.matching import fold, id_words

if TYPE_CHECKING:
    from faker import Faker

_BY_TYPE = {"email": "email", "url": "url", "tel": "phone", "password": "password", "date": "date", "time": "time"}
_BY_TYPE |= {"month": "month", "week": "week", "datetime-local": "moment", "color": "color"}
_NUMERIC_TYPES = ("number", "range", "numeric", "decimal")
# The first that fits wins.
_BY_WORDS = {
    "words": r"search|filter",
    "email": r"e-?mail",
    "pin": r"\bpin\b|\botp\b|verification code",
    "password": r"pass(word|phrase|code)",
    "username": r"user ?name|\blogin\b|handle|nickname|\bslug\b",
    "phone": r"phone|mobile|\btel\b",
    "url": r"\burl\b|web ?site|homepage",
    "card": r"card ?n(umber|o)|credit card|cc number",
    "cvc": r"\bcv[cv]|security code|cc csc",
    "expiry": r"expir|cc exp",
    "iban": r"\biban\b",
    "postcode": r"\bzip|post(al)? ?code",
    "birthday": r"birth|\bdob\b|\bbday",
    "date": r"\bdate\b|check[ -]?(in|out)|arrival|departure|deadline|\bdue\b",
    "time": r"\btime\b",
    "year": r"\byear\b",
    "age": r"\bage\b",
    "first name": r"(first|given) ?name|forename",
    "last name": r"(last|family) ?name|surname",
    "company": r"company|organi[sz]ation|employer",
    "street": r"street|address",
    "city": r"city|town",
    "country": r"country",
    "state": r"\bstate\b|province",
    "amount": r"amount|price|salary|income|cost|budget|total|weight|height|deduction|\bbid\b|deposit",
    "count": r"quantity|\bqty|count\b|number of|how many|guests|seats|adults|children|nights|rating|percent|timeout|\b(min|max)",
    "name": r"\bname\b",
    "paragraph": r"message|comment|description|\bbio\b|about|notes?\b|review|feedback|body|details",
}
_MAKERS: dict[str, Callable[["Faker", datetime.date], object]] = {
    "email": lambda fake, _: fake.safe_email(),
    "url": lambda fake, _: f"https://{fake.safe_domain_name()}/{fake.word()}",
    "phone": lambda fake, _: f"20255501{fake.random_int(10, 99)}",
    "password": lambda fake, _: (
        f"{fake.word().title()}{fake.random_int(10, 99)}{fake.lexify('????')}!Q{fake.random_digit()}x"
    ),
    "pin": lambda fake, _: fake.random_int(1023, 9876),
    "username": lambda fake, _: f"{fake.first_name().lower()}{fake.random_int(100, 999)}",
    "card": lambda _fake, _: "4242424242424242",
    "cvc": lambda fake, _: fake.random_int(100, 999),
    "expiry": lambda _fake, today: f"12/{(today.year + 3) % 100}",
    "iban": lambda _fake, _: "GB82WEST12345698765432",
    "postcode": lambda fake, _: fake.random_int(10001, 99950),
    "birthday": lambda fake, _: datetime.date(
        fake.random_int(1970, 1995), fake.random_int(1, 12), fake.random_int(13, 28)
    ),
    # The middle of next year, so that a stored way does not go out of date next week.
    "date": lambda fake, today: datetime.date(today.year + 1, 6, fake.random_int(13, 28)),
    "time": lambda fake, _: f"{fake.random_int(10, 16)}:30",
    "moment": lambda _fake, today: f"{today.year + 1}-06-15T10:30",
    "month": lambda _fake, today: f"{today.year + 1}-06",
    "week": lambda _fake, today: f"{today.year + 1}-W24",
    "color": lambda fake, _: fake.hex_color(),
    "year": lambda fake, _: fake.random_int(2005, 2020),
    "age": lambda fake, _: fake.random_int(25, 55),
    "first name": lambda fake, _: fake.first_name(),
    "last name": lambda fake, _: fake.last_name(),
    "name": lambda fake, _: f"{fake.first_name()} {fake.last_name()}",
    "company": lambda fake, _: f"{fake.last_name()} Ltd",
    "street": lambda fake, _: f"{fake.random_int(1, 99)} {fake.street_name()}",
    "city": lambda fake, _: fake.city(),
    "country": lambda fake, _: fake.random_element(["Canada", "France", "Japan"]),
    "state": lambda fake, _: fake.state(),
    "amount": lambda fake, _: fake.random_int(2, 9) * 10,
    "count": lambda fake, _: fake.random_int(2, 4),
    "paragraph": lambda fake, _: fake.sentence(8, variable_nb_words=False),
    "words": lambda fake, _: f"{fake.safe_color_name()} {fake.word(part_of_speech='noun')}".capitalize(),
}
# For a field that has refused the first value: what other countries write. 07700 900xxx is fictional too.
OTHER_FORMATS = {
    "postcode": ("SW1A 1AA", "75001", "K1A 0B1", "2000", "1012 AB"),
    "phone": ("+12025550143", "202-555-0143", "07700900123", "+447700900123"),
}
NUMERIC_KINDS = ("year", "age", "amount", "count")
DATE_KINDS = ("date", "birthday")
_FAKER_LOCK = Lock()


def kind_of(field: Widget) -> str:
    context = fold(" ".join([field.label, field.hint, field.nearby, field.rules.purpose.replace("-", " ")]))
    by_words = kind_named(context) or kind_named(" ".join(map(id_words, field.ids)))
    if field.rules.kind in _NUMERIC_TYPES:
        return by_words if by_words in (*NUMERIC_KINDS, "pin", "cvc", "postcode", "card", "phone") else "count"
    by_type = _BY_TYPE.get(field.rules.kind)
    if by_type and (by_type, by_words) not in (("date", "birthday"), ("password", "pin"), ("password", "cvc")):
        return by_type
    return by_words or ("paragraph" if field.rules.kind == "textarea" else "words")


def kind_named(words: str) -> str | None:
    return next((kind for kind, pattern in _BY_WORDS.items() if re.search(pattern, words)), None)


@cache
def _faker() -> "Faker":
    from faker import Faker  # slow to import, and most runs fill in nothing

    return Faker("en_US")


def plausible(kind: str, seed: str, today: datetime.date) -> str:
    with _FAKER_LOCK:
        _faker().seed_instance(seed)
        return str(_MAKERS[kind](_faker(), today))
