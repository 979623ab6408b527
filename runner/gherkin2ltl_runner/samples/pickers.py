"""Simulates the date and time pickers that each toolkit opens."""

import calendar
import contextlib
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial

from gherkin2ltl_runner.gui.text import months
from gherkin2ltl_runner.samples.toolkit import App, Handler, Page, View, button, icon, line, row, rows, text


def _closing_buttons(app: App, accept: Handler) -> View:
    return line(button("Cancel", app.back), button("OK", accept))


def wheel(app: App, part: str, on_blur: Handler) -> View:
    """Make a wheel, in which what is typed counts only once it loses the focus (NumberPicker.java)."""
    entry = replace(app.entry(part), id="android:id/numberpicker_input", attributes={}, on_blur=on_blur)
    return View("NumberPicker", children=[entry], attributes={"scrollable": "true"})


class DatePicker:
    """Shows a calendar (Views, WebView), wheels (React Native), or a calendar with a text mode (Compose, Flutter)."""

    def __init__(self, app: App, chosen: date, on_pick: Callable[[date], object]) -> None:
        self._app, self._chosen, self._month, self._on_pick = app, chosen, chosen.replace(day=1), on_pick
        self._toolkit = app.switches.get("toolkit", "views")
        self._language = app.system.language if months.names(app.system.language, "wide") else "en"
        self._short_names = months.names(self._language, "abbreviated")
        self._mode = "wheels" if self._toolkit == "react-native" else "calendar"
        app.fields["Enter date"] = f"{chosen:%m/%d/%Y}"
        self._set_wheels()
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
                f"{day:%d} {months.names(self._language, 'wide')[day.month - 1]} {day.year}",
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
        """Draw the text mode. Compose takes digits alone, and adds the slashes. Only an empty field shows the format."""
        fields = self._app.fields

        def on_digits(typed: str) -> None:
            if re.fullmatch(r"\d{0,8}", typed):
                fields["Enter date"] = "/".join(filter(None, (typed[:2], typed[2:4], typed[4:])))

        entry = self._app.entry("Enter date")
        entry.attributes = {
            **entry.attributes,
            "hint": "Enter date" if fields["Enter date"] else "Enter date\nmm/dd/yyyy",
        }
        entry.on_text = on_digits if self._toolkit == "compose" else entry.on_text
        return [text("Select date"), entry, _closing_buttons(self._app, self._accept)]

    def _wheels(self) -> list[View]:
        wheels = [wheel(self._app, part, self._take_wheels) for part in ("month", "day", "year")]
        return [line(*wheels), _closing_buttons(self._app, self._accept)]

    def _set_wheels(self) -> None:
        day = self._chosen
        self._app.fields |= {"month": self._short_names[day.month - 1], "day": f"{day:%d}", "year": f"{day:%Y}"}

    def _take_wheels(self) -> None:
        """Read the wheels. One that goes from end to end carries into the next (DatePickerSpinnerDelegate.java)."""
        old, fields = self._chosen, self._app.fields
        month, day = months.number_of(fields["month"], [self._language]) or old.month, int(fields["day"])
        year = int(fields["year"]) + {(12, 1): 1, (1, 12): -1}.get((old.month, month), 0)
        last = calendar.monthrange(year, month)[1]
        carry = {(last, 1): 1, (1, last): -1}.get((old.day, day))
        self._chosen = old + timedelta(carry) if carry else date(year, month, min(day, last))
        self._set_wheels()

    def _accept(self) -> None:
        fields = self._app.fields
        with contextlib.suppress(ValueError):  # the dialog stays open
            if self._mode == "text":
                self._chosen = datetime.strptime(fields["Enter date"], "%m/%d/%Y").date()
            elif self._mode == "wheels":
                self._take_wheels()  # DatePickerDialog.java clears the focus first
            self._app.back()
            self._on_pick(self._chosen)


class TimePicker:
    """Shows Material's (Views), wheels (React Native), or a clock face with a text mode: Android's own in a WebView."""

    def __init__(self, app: App, chosen: time, on_pick: Callable[[time], object]) -> None:
        self._app, self._on_pick, self._toolkit = app, on_pick, app.switches.get("toolkit", "views")
        self._is_material = self._toolkit == "views"  # with 24 hours, it opens in text mode (MaterialTimePicker.java)
        self._is_typing, self._selected = self._is_material, "Hour"
        hour = f"{chosen:%H}" if self._is_material else f"{chosen:%I}"
        app.fields |= {"Hour": hour, "Minute": f"{chosen:%M}", "half": f"{chosen:%p}"}
        self._taken = dict(app.fields)  # by the wheels
        app.show(self._draw)

    def _draw(self) -> Page:
        app, is_native = self._app, self._toolkit not in ("compose", "flutter")
        if self._toolkit == "react-native":
            parts = ("Hour", "Minute", "half")
            views = [line(*(wheel(app, part, lambda: self._taken.update(app.fields)) for part in parts))]
        elif self._is_typing:
            views = [line(self._part("Hour"), self._part("Minute"), *self._halves())]
            if is_native:
                views.append(icon("Switch to clock mode for the time input.", dict))
        else:
            name = "Switch to text input mode" + (" for the time input." if is_native else "")
            views = [
                text("{Hour}:{Minute} {half}".format_map(app.fields)),
                icon(name, partial(setattr, self, "_is_typing", True)),
            ]
        return Page("Select time", [*views, _closing_buttons(app, self._accept)], is_dialog=True, is_native=is_native)

    def _part(self, name: str) -> View:
        """Draw the hour or the minute. In Material's, only the selected part is a field (ChipTextInputComboView.java)."""
        if self._is_material and name != self._selected:
            select = partial(setattr, self, "_selected", name)
            return View("android.view.View", self._app.fields[name], checked=False, on_tap=select)
        return self._app.entry(name)

    def _halves(self) -> list[View]:
        app, halves = self._app, {half: partial(self._app.fields.__setitem__, "half", half) for half in ("AM", "PM")}
        if self._toolkit == "webview":
            shown = [text(app.fields["half"])]
            return [View("Spinner", id="android:id/am_pm_spinner", children=shown, on_tap=lambda: app.menu(halves))]
        return [] if self._is_material else [button(*each) for each in halves.items()]

    def _accept(self) -> None:
        """Hand the time over. The wheels are read before they lose the focus (TimePickerDialog.java)."""
        parts = self._taken if self._toolkit == "react-native" else self._app.fields
        with contextlib.suppress(ValueError):
            written = "%H:%M %p" if self._is_material else "%I:%M %p"
            chosen = datetime.strptime("{Hour}:{Minute} {half}".format_map(parts), written).time()
            self._app.back()
            self._on_pick(chosen)
