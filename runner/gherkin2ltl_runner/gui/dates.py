"""The days that a step can name in a word, as a field takes them and as a screen shows them."""

import datetime
import re

from gherkin2ltl.language.meaning import DAYS
from gherkin2ltl_runner.gui.names import find_words
from gherkin2ltl_runner.gui.screen import Screen, Widget

# As in "dd/mm/yyyy", "TT.MM.JJJJ" and "jj/mm/aaaa".
_LAYOUT = re.compile(r"\b(dd|mm|tt|jj|yyyy|jjjj|aaaa)([-./])(dd|mm)\2(dd|tt|yyyy|jjjj|aaaa|yy)\b", re.IGNORECASE)
_CODES = {"dd": "%d", "tt": "%d", "jj": "%d", "mm": "%m", "yy": "%y", "yyyy": "%Y", "jjjj": "%Y", "aaaa": "%Y"}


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
