"""The date and time pickers that each toolkit opens."""

import calendar
import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial

from gherkin2ltl_runner.samples.toolkit import App, Handler, Page, View, button, icon, line, row, rows, text


def _closing_buttons(app: App, accept: Handler) -> View:
    return line(button("Cancel", app.back), button("OK", accept))


class DatePicker:
    """A calendar (Views, WebView), wheels (React Native), or a calendar with a text mode (Compose, Flutter)."""

    def __init__(self, app: App, chosen: date, on_pick: Callable[[date], object]) -> None:
        self._app, self._chosen, self._month, self._on_pick = app, chosen, chosen.replace(day=1), on_pick
        self._toolkit = app.switches.get("toolkit", "views")
        self._mode = "wheels" if self._toolkit == "react-native" else "calendar"
        app.fields |= {
            "month": f"{chosen:%b}",
            "day": f"{chosen:%d}",
            "year": f"{chosen:%Y}",
            "Enter date": f"{chosen:%m/%d/%Y}",
        }
        app.show(self._draw)

    def _draw(self) -> Page:
        views = {"calendar": self._calendar, "years": self._years, "text": self._text, "wheels": self._wheels}[
            self._mode
        ]()
        return Page("", views, is_dialog=True, is_native=self._toolkit not in ("compose", "flutter"))

    def _switch_to(self, mode: str) -> Handler:
        return partial(setattr, self, "_mode", mode)

    def _calendar(self) -> list[View]:
        if self._toolkit in ("compose", "flutter"):
            name = "Switch to input" if self._toolkit == "flutter" else "Switch to text input mode"
            top = [text("Select date"), icon(name, self._switch_to("text"))]
        else:
            top = [
                View(
                    "TextView",
                    f"{self._chosen:%Y}",
                    id="android:id/date_picker_header_year",
                    on_tap=self._switch_to("years"),
                ),
                View("ImageButton", "", "Previous month", "android:id/prev", on_tap=partial(self._turn, -1)),
                View("ImageButton", "", "Next month", "android:id/next", on_tap=partial(self._turn, 1)),
            ]
        days = [
            View(
                "android.view.View",
                str(day.day),
                f"{day:%d %B %Y}",
                checked=day == self._chosen,
                on_tap=partial(setattr, self, "_chosen", day),
            )
            for day in calendar.Calendar().itermonthdates(self._month.year, self._month.month)
            if day.month == self._month.month
        ]
        weeks = [line(*days[first : first + 7]) for first in range(0, len(days), 7)]
        return [line(*top), *weeks, _closing_buttons(self._app, self._accept)]

    def _turn(self, months: int) -> None:
        year, month = divmod(self._month.year * 12 + self._month.month - 1 + months, 12)
        self._month = date(year, month + 1, 1)

    def _years(self) -> list[View]:
        def choose(year: int) -> None:
            self._chosen = self._chosen.replace(year=year, day=min(self._chosen.day, 28))
            self._month, self._mode = self._chosen.replace(day=1), "calendar"

        return [rows(*(row(str(year), partial(choose, year)) for year in range(2015, 2050)))]

    def _text(self) -> list[View]:
        """Compose takes digits alone, and adds the slashes itself. Both show the format only in an empty field."""
        fields = self._app.fields

        def on_digits(typed: str) -> None:
            if re.fullmatch(r"\d{0,8}", typed):
                fields["Enter date"] = "/".join(filter(None, (typed[:2], typed[2:4], typed[4:])))

        entry = self._app.entry("Enter date")
        entry.attributes = {**entry.attributes, "hint": "Enter date" + "\nmm/dd/yyyy" * (not fields["Enter date"])}
        entry.on_text = on_digits if self._toolkit == "compose" else entry.on_text
        return [text("Select date"), entry, _closing_buttons(self._app, self._accept)]

    def _wheels(self) -> list[View]:
        wheels = [
            View(
                "NumberPicker",
                children=[replace(self._app.entry(part), id="android:id/numberpicker_input", attributes={})],
                attributes={"scrollable": "true"},
            )
            for part in ("month", "day", "year")
        ]
        return [line(*wheels), _closing_buttons(self._app, self._accept)]

    def _accept(self) -> None:
        fields = self._app.fields
        with contextlib.suppress(ValueError):  # the dialog stays open
            if self._mode == "text":
                self._chosen = datetime.strptime(fields["Enter date"], "%m/%d/%Y").date()
            elif self._mode == "wheels":
                self._chosen = datetime.strptime("{year} {month} {day}".format_map(fields), "%Y %b %d").date()
            self._app.back()
            self._on_pick(self._chosen)


class TimePicker:
    """A clock face, which has a text mode. Android's own chooses AM or PM with a spinner, the others with two buttons."""

    def __init__(self, app: App, chosen: time, on_pick: Callable[[time], object]) -> None:
        self._app, self._on_pick, self._is_typing = app, on_pick, False
        self._is_native = app.switches.get("toolkit") not in ("compose", "flutter")
        app.fields |= {"Hour": f"{chosen:%I}", "Minute": f"{chosen:%M}", "half": f"{chosen:%p}"}
        app.show(self._draw)

    def _draw(self) -> Page:
        app, halves = self._app, {half: partial(self._app.fields.__setitem__, "half", half) for half in ("AM", "PM")}
        if not self._is_typing:
            name = "Switch to text input mode" + " for the time input." * self._is_native
            views = [
                text("{Hour}:{Minute} {half}".format_map(app.fields)),
                icon(name, partial(setattr, self, "_is_typing", True)),
            ]
        elif self._is_native:
            half = View(
                "Spinner",
                id="android:id/am_pm_spinner",
                children=[text(app.fields["half"])],
                on_tap=lambda: app.menu(halves),
            )
            views = [line(app.entry("Hour"), app.entry("Minute"), half)]
        else:
            views = [line(app.entry("Hour"), app.entry("Minute"), *(button(*each) for each in halves.items()))]
        return Page(
            "Select time", [*views, _closing_buttons(app, self._accept)], is_dialog=True, is_native=self._is_native
        )

    def _accept(self) -> None:
        with contextlib.suppress(ValueError):
            chosen = datetime.strptime("{Hour}:{Minute} {half}".format_map(self._app.fields), "%I:%M %p").time()
            self._app.back()
            self._on_pick(chosen)
