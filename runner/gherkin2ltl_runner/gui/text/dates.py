"""The days that a step names, as a field takes them and as a screen shows them."""

import contextlib
import datetime
import re

from gherkin2ltl.language.ir.steps import DAYS
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text.matching import find_words

# As in "dd/mm/yyyy", "TT.MM.JJJJ" and "jj/mm/aaaa".
_LAYOUT = re.compile(r"\b(dd|mm|tt|jj|yyyy|jjjj|aaaa)([-./])(dd|mm)\2(dd|tt|yyyy|jjjj|aaaa|yy)\b", re.IGNORECASE)
_CODES = {"dd": "%d", "tt": "%d", "jj": "%d", "mm": "%m", "yy": "%y", "yyyy": "%Y", "jjjj": "%Y", "aaaa": "%Y"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b", re.IGNORECASE)
_DATE = re.compile(r"(?:[^\W\d]+,? )?(\d{1,4})[-./, ]+(\d\d?)(?:st|nd|rd|th)?[-./, ]+(\d{1,4})")


def today(screen: Screen) -> datetime.date:
    return screen.backstage.today or datetime.date.today()


def _day(word: str, screen: Screen) -> datetime.date:
    return today(screen) + datetime.timedelta(DAYS[word])


def to_type(word: str, field: Widget, screen: Screen) -> str:
    """In the layout that the field asks for, or else as in 2030-12-31."""
    asked = _LAYOUT.search(f"{field.hint} {field.label} {field.help}") if field.rules.kind != "date" else None
    layout = re.sub(r"\w+", lambda part: _CODES[part[0].lower()], asked[0]) if asked else "%Y-%m-%d"
    return _day(word, screen).strftime(layout)


def is_in(word: str, text: str, screen: Screen) -> bool:
    """With its year, in any of the usual layouts. Whether 03/04 is in March or April, a screen does not say."""
    day = _day(word, screen)
    ending = "th" if 4 <= day.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    spellings = {day.isoformat(), f"{day:%Y/%m/%d}"}
    for d, m in ((str(day.day), str(day.month)), (f"{day:%d}", f"{day:%m}")):
        spellings |= {f"{d}{mark}{m}{mark}{day.year}" for mark in "/.-"} | {f"{m}/{d}/{day.year}"}
        for nth in (d, d + ending):
            for month in (f"{day:%B}", f"{day:%b}", f"{day:%b}."):
                spellings |= {f"{nth} {month} {day.year}", f"{month} {nth}, {day.year}", f"{month} {nth} {day.year}"}
    return any(find_words(spelling, text) for spelling in spellings)


def _readings(text: str) -> set[datetime.date]:
    """Each day that the text can mean. One that is no date, or names its month in another language, means none."""
    month = _MONTH.search(text)
    if not (found := _DATE.fullmatch(_MONTH.sub(lambda name: str(_MONTHS.index(name[1].lower()) + 1), text.strip()))):
        return set()
    first, second, third = map(int, found.groups())
    orders = [(first, second, third)] if first > 999 else [(third, second, first), (third, first, second)]
    days = set()
    for year, *rest in orders:
        if year > 999 and (not month or _MONTHS.index(month[1].lower()) + 1 == rest[0]):
            with contextlib.suppress(ValueError):
                days.add(datetime.date(year, *rest))
    return days


def is_date(text: str) -> bool:
    return bool(_readings(text))


def is_another_date(shown: str, wanted: str) -> bool:
    """Or no day at all, as when a mask has put the digits in the wrong places."""
    has_the_shape = is_date(shown) or bool(_DATE.fullmatch(shown) and re.search(r"\d{4}", shown))
    return has_the_shape and _readings(shown).isdisjoint(_readings(wanted))
