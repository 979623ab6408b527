"""Writes the days that a step names as a field takes them, and finds them as a screen shows them."""

import contextlib
import datetime
import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from gherkin2ltl.language.ir.steps import DAYS
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import months
from gherkin2ltl_runner.gui.text.matching import find_words

# As in "dd/mm/yyyy", "TT.MM.JJJJ" and "jj/mm/aaaa".
_LAYOUT = re.compile(r"\b(dd|mm|tt|jj|yyyy|jjjj|aaaa)([-./])(dd|mm)\2(dd|tt|yyyy|jjjj|aaaa|yy)\b", re.IGNORECASE)
_CODES = {"dd": "%d", "tt": "%d", "jj": "%d", "mm": "%m", "yy": "%y", "yyyy": "%Y", "jjjj": "%Y", "aaaa": "%Y"}
_DATE = re.compile(r"(?:[^\W\d]+(?:-feira)?\.?,? )?(\d{1,4})[-./, ]+(\d\d?)(?:st|nd|rd|th)?[-./, ]+(\d{1,4})")


def today(screen: Screen) -> datetime.date:
    return screen.browser_state.today or datetime.date.today()


def _day(word: str, screen: Screen) -> datetime.date:
    return today(screen) + datetime.timedelta(DAYS[word])


def to_type(word: str, field: Widget, screen: Screen) -> str:
    """Write the day in the layout that the field asks for, or else as in 2030-12-31."""
    asked = _LAYOUT.search(f"{field.hint} {field.label} {field.help}") if field.rules.kind != "date" else None
    layout = re.sub(r"\w+", lambda part: _CODES[part[0].lower()], asked[0]) if asked else "%Y-%m-%d"
    return _day(word, screen).strftime(layout)


def is_in(word: str, text: str, screen: Screen) -> bool | None:
    """Return whether the text has the day with its year, in any usual layout.

    03/04 may be in March or April. None means that it is the day only against the order of the page's language.
    """
    day = _day(word, screen)
    ending = "th" if 4 <= day.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    words = set(re.findall(r"[^\W\d]+", text))
    named = {word + dot for word in words if months.number_of(word) == day.month for dot in ("", ".")}
    spellings = {day.isoformat(), f"{day:%Y/%m/%d}"}
    day_first, month_first = set(), set()
    for d, m in ((str(day.day), str(day.month)), (f"{day:%d}", f"{day:%m}")):
        spellings |= {f"{d}{mark}{m}{mark}{day.year}" for mark in ".-"}
        day_first.add(f"{d}/{m}/{day.year}")
        month_first.add(f"{m}/{d}/{day.year}")
        for month in named:
            spellings |= {f"{d}. {month} {day.year}", f"{d} de {month} de {day.year}"}
            for nth in (d, d + ending):
                spellings |= {f"{nth} {month} {day.year}", f"{month} {nth}, {day.year}", f"{month} {nth} {day.year}"}
    found = {each for each in spellings | day_first | month_first if find_words(each, text)}
    if not found or found & spellings or day.day > 12:
        return bool(found)
    order = _order_in(screen.language)
    return order is None or bool(found & (day_first if order == "dm" else month_first)) or None


@cache
def _order_in(language: str) -> Literal["dm", "md"] | None:
    """Return the order of day and month in a language. Plain "en" has none, since the whole world writes it."""
    if language.lower() in ("", "en"):
        return None
    from babel import Locale, UnknownLocaleError

    try:
        pattern = Locale.parse(language.replace("-", "_")).date_formats["short"].pattern
    except (UnknownLocaleError, ValueError):
        return None
    return "dm" if pattern.find("d") < pattern.find("M") else "md"


def days_meant(text: str, languages: Sequence[str] = months.LANGUAGES) -> set[datetime.date]:
    """Return each day that the whole text can mean. It may name its month in any of these languages."""
    if not re.search(r"\d{4}", text):  # Babel is loaded only for what may be a date
        return set()
    in_figures, month = months.with_number(text.strip().replace(" de ", " "), languages)
    if not (found := _DATE.fullmatch(in_figures)):
        return set()
    first, second, third = map(int, found.groups())
    orders = [(first, second, third)] if first > 999 else [(third, second, first), (third, first, second)]
    days = set()
    for year, *rest in orders:
        if year > 999 and month in (None, rest[0]):
            with contextlib.suppress(ValueError):
                days.add(datetime.date(year, *rest))
    return days


def is_date(text: str) -> bool:
    return bool(days_meant(text))


def is_another_date(shown: str, wanted: str) -> bool:
    """Return whether `shown` is another day, or an impossible one, as when a mask has misplaced the digits."""
    has_the_shape = is_date(shown) or bool(_DATE.fullmatch(shown) and re.search(r"\d{4}", shown))
    return has_the_shape and days_meant(shown).isdisjoint(days_meant(wanted))
