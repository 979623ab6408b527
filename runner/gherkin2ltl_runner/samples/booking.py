"""Simulates a table booking, with one of each control that takes more than a tap."""

from dataclasses import replace
from datetime import date, time
from functools import partial

from gherkin2ltl_runner.samples.pickers import DatePicker, TimePicker
from gherkin2ltl_runner.samples.toolkit import (
    App,
    Handler,
    Page,
    View,
    button,
    line,
    row,
    rows,
    slider,
    tabs,
    text,
    text_with_link,
)

CITIES = ["Lisbon", "Liverpool", "London", "Lyon", "Madrid"]
CUISINES = [
    *("Any", "Basque", "Cajun", "Danish", "Ethiopian", "French", "Greek", "Hungarian"),
    *("Indian", "Japanese", "Korean", "Lebanese", "Mexican", "Nepalese", "Peruvian", "Thai"),
]
EMAIL = 0xD1  # the input type of a web form's email field


class Booking(App):
    package = "org.example.booking"
    bugs = ("deaf-email", "dead-cuisine", "dead-link", "stuck-slider", "day-early", "books-offline")

    def start(self) -> None:
        self._tab, self._tip, self._date, self._time = "Book", 10, date(2030, 1, 15), time(19)
        self.show(self._main, ".MainActivity")

    def _main(self) -> Page:
        title = "Tischreservierung" if self.system.locale.startswith("de") else "Table booking"
        bar = tabs(["Book", "Bookings"], self._tab, partial(setattr, self, "_tab"))
        return Page(title, [bar, *(self._form() if self._tab == "Book" else self._bookings())])

    def _bookings(self) -> list[View]:
        made = self.data.get("bookings", [])
        copy = partial(setattr, self.system, "clipboard")
        theme = text(f"Theme: {'dark' if self.system.dark else 'light'}")
        return [theme, rows(*(row(each, partial(copy, each)) for each in made)) if made else text("Nothing is booked")]

    def _form(self) -> list[View]:
        email, city = self.entry("Email", EMAIL), self.entry("City")
        if "deaf-email" in self.switches:
            email.on_text = lambda _typed: None
        typed = self.fields.get("City", "").lower()
        matches = [name for name in CITIES if typed and name.lower().startswith(typed) and name.lower() != typed]
        city.suggestions = [row(name, partial(self.fields.__setitem__, "City", name)) for name in matches]
        if "dead-cuisine" in self.switches:
            self.data.pop("Cuisine", None)
        terms = self.info(".TermsActivity", "Terms", "A table is held for 15 minutes")
        return [
            email,
            replace(city, kind="AutoCompleteTextView"),
            self.spinner("Cuisine", CUISINES),
            self._read_only("Date", f"{self._date}", lambda: DatePicker(self, self._date, self._set_date)),
            self._read_only(
                "Time", f"{self._time:%H:%M}", lambda: TimePicker(self, self._time, partial(setattr, self, "_time"))
            ),
            line(text("Tip"), slider(self._tip, self._set_tip, range(0, 101, 5)), text(f"{self._tip}%")),
            text_with_link(
                "By booking you accept our terms", "our terms", dict if "dead-link" in self.switches else terms
            ),
            button("Reserve", lambda: self.show(self._summary)),
        ]

    def _read_only(self, hint: str, value: str, on_tap: Handler) -> View:
        return View("EditText", value, attributes={"hint": hint, "showing-hint": "false"}, on_tap=on_tap)

    def _set_date(self, chosen: date) -> None:
        self._date = date.fromordinal(chosen.toordinal() - ("day-early" in self.switches))

    def _set_tip(self, tip: int) -> None:
        self._tip = self._tip if "stuck-slider" in self.switches else tip

    def _summary(self) -> Page:
        what = f"{self.data.get('Cuisine', 'Any')} food in {self.fields.get('City') or 'town'}"
        when = f"{self._date} at {self._time:%H:%M}"
        details = [
            text(what),
            text(when),
            text(f"Tip: {self._tip}%"),
            text(f"Receipt to {self.fields.get('Email') or 'nobody'}"),
        ]
        buttons = line(button("Cancel", self.back), button("Confirm", partial(self._book, f"{what}, {when}")))
        return Page("Your table", [*details, buttons], is_dialog=True, is_sheet=True)

    def _book(self, booking: str) -> None:
        self.back()
        if self.system.offline and "books-offline" not in self.switches:
            self.toast("You are offline")
        else:
            self.data.setdefault("bookings", []).append(booking)
            self.toast("Table booked")
