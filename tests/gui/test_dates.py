"""Dates as screens write them, in the runner's languages."""

from datetime import date

import pytest

from gherkin2ltl_runner.gui.model.browser_state import BrowserState
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text import dates

WRITTEN = [
    "5 March 2030",
    "Mar 5th, 2030",
    "Tuesday, Mar. 5, 2030",
    "5. März 2030",
    "Di., 05. März 2030",
    "5 mars 2030",
    "5 de marzo de 2030",
    "mar, 5 mar 2030",
    "terça-feira, 5 de março de 2030",
]


@pytest.mark.parametrize("text", WRITTEN)
def test_a_date_with_a_months_name_means_one_day(text):
    assert dates.days_meant(text) == {date(2030, 3, 5)}
    assert not dates.is_another_date(text, "2030-03-05")
    assert dates.is_another_date(text, "2030-05-03")


@pytest.mark.parametrize("text", WRITTEN)
@pytest.mark.parametrize(
    ("today", "is_shown"), [(date(2030, 3, 5), True), (date(2030, 5, 3), False), (date(2030, 4, 5), False)]
)
def test_today_is_found_by_its_months_name(text, today, is_shown):
    assert dates.is_in("today", f"Due: {text}.", Screen(browser_state=BrowserState(today=today))) == is_shown


@pytest.mark.parametrize(
    ("language", "in_april", "in_march"),
    [("en-GB", True, None), ("fr", True, None), ("en-us", None, True), ("en", True, True), ("?", True, True)],
)
def test_the_pages_language_settles_the_order_of_day_and_month(language, in_april, in_march):
    def is_today(text, *today):
        return dates.is_in(
            "today", text, Screen(language=language, browser_state=BrowserState(today=date(2030, *today)))
        )

    assert (is_today("03/04/2030", 4, 3), is_today("03/04/2030", 3, 4)) == (in_april, in_march)
    assert is_today("04/13/2030", 4, 13) and is_today("13/04/2030", 4, 13) and is_today("04/04/2030", 4, 4)
    assert is_today("03/04/2030", 4, 4) is False


@pytest.mark.parametrize("text", ["5 Marching 2030", "March 2030", "31 Februar 2030", "Room 2030"])
def test_other_texts_are_no_dates(text):
    assert not dates.is_date(text)
