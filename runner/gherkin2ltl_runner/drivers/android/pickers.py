"""Sets the date and time pickers that a field opens. They are known by ids, or else by English words."""

import re
from datetime import date, datetime, time
from functools import partial

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import fields, keys
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.scales import is_on_line
from gherkin2ltl_runner.gui.actions.combobox import confirm_button
from gherkin2ltl_runner.gui.driver import NoEffect, Unverifiable
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.text import dates, months

_TO_TEXT_MODE = re.compile(r"Switch to (text )?input.*")
_FROM_TEXT_MODE = re.compile(r"Switch to (calendar( input mode)?|clock mode.*|dial picker mode)")
_FORMAT = re.compile(r"(?i)\b([dmy]{1,4})([./-])([dmy]{1,4})\2([dmy]{1,4})\b")
_YEAR, _WHEEL = "android:id/date_picker_header_year", "android:id/numberpicker_input"


def is_picker(screen: Screen) -> bool:
    return fields.dialog_of(screen) is not None and bool(
        _mode_switch(screen)
        or _with_id(screen, _YEAR, _WHEEL)
        or any(_FROM_TEXT_MODE.fullmatch(widget.name) for widget in screen.widgets)
    )


def pick(display: Display, name: str, value: str) -> None:
    """Set the open picker to a date or a time, and confirm it. `name` is that of its field."""
    moment = _moment(value)
    if len(_with_id(display.screen, _WHEEL)) == 1:
        raise _cannot_set("is one wheel, and has no date or time")
    if moment is None:
        display.device.press(keys.BACK)
        raise NoEffect(f'"{name}" opens a picker. Write a date as 2031-03-24, or a time as 18:30')
    if switch := _mode_switch(display.screen):
        display.changes(lambda: display.tap(switch))
    if isinstance(moment, time):
        _type_time(display, moment)
    elif _with_id(display.screen, _YEAR):
        _tap_date(display, moment)
    elif _with_id(display.screen, _WHEEL):
        _turn_wheels(display, moment)
    else:
        _type_date(display, moment)
    dialog, button = fields.dialog_of(display.screen), confirm_button(display.screen)
    if button:
        display.changes(lambda: display.tap(button))
    if dialog and fields.dialog_of(display.screen) == dialog and confirm_button(display.screen):
        raise NoEffect(f'the picker of "{name}" did not take {value}')


def _cannot_set(reason: str) -> Unverifiable:
    return Unverifiable(f"the picker {reason}\nSet it by tapping its parts.")


def _moment(value: str) -> date | time | None:
    for written in ("%Y-%m-%d", "%H:%M", "%I:%M %p"):
        try:
            moment = datetime.strptime(value.strip(), written)
        except ValueError:
            continue
        return moment.date() if "%Y" in written else moment.time()
    return None


def _mode_switch(screen: Screen) -> Widget | None:
    return next(
        (w for w in screen.widgets if _TO_TEXT_MODE.fullmatch(w.name) or "android:id/toggle_mode" in w.ids), None
    )


def _with_id(screen: Screen, *ids: str) -> list[Widget]:
    return [widget for widget in screen.widgets if set(ids) & set(widget.ids)]


def _entries(screen: Screen) -> list[Widget]:
    dialog = fields.dialog_of(screen)
    return [widget for widget in screen.contents(dialog) if widget.role == "field"] if dialog else []


def _only(widgets: list[Widget], what: str) -> Widget:
    if not widgets:
        raise NoEffect(f"the picker has no {what}")
    return widgets[0]


def _enter(display: Display, nth: int, text: str) -> None:
    """Type into the picker's nth field. The fields often have no names."""
    entries = _entries(display.current().screen)
    if nth >= len(entries):
        raise _cannot_set("has no field to type in")
    fields.fill(display, fields.focus(display, entries[nth]) or entries[nth], text)


def _leave_wheel(display: Display) -> None:
    """Move the focus to another wheel. A wheel takes what was typed only as it loses the focus."""
    if idle := [wheel for wheel in _with_id(display.screen, _WHEEL) if not wheel.focused]:
        fields.focus(display, idle[0])


def _field_for(display: Display, part: int) -> int:
    """Return the index of the hour's (0) or the minute's (1) field. In Material's picker, a tap must open it."""
    entries, widgets = _entries(display.current().screen), display.screen.widgets
    if len(entries) != 1:
        return part
    box = entries[0].box
    figures = [w for w in widgets if Verb.TAP in w.verbs and w.text.isdecimal() and is_on_line(w.box, box)]
    hour, minute = [w for w in figures if w.box.right <= box.left], [w for w in figures if w.box.left >= box.right]
    if not (hour or minute):
        raise _cannot_set("does not show its hour and its minute side by side")
    if wanted := minute if part else hour:
        display.changes(lambda: display.tap(wanted[0]))
    return 0


def _type_time(display: Display, moment: time) -> None:
    halves = [w for w in display.screen.widgets if (w.value or w.name).upper() in ("AM", "PM") and Verb.TAP in w.verbs]
    _enter(display, _field_for(display, 0), f"{moment:%I}" if halves else f"{moment:%H}")
    _enter(display, _field_for(display, 1), f"{moment:%M}")
    half = "AM" if moment.hour < 12 else "PM"
    if len(_entries(display.screen)) > 2:
        _enter(display, 2, half)
    elif halves and halves[0].role == "select":
        display.changes(lambda: display.tap(fields.present(display, halves[0])))
        options = [w for w in reversed(display.screen.widgets) if w.name.upper() == half and Verb.TAP in w.verbs]
        display.changes(lambda: display.tap(_only(options, half)))
        if (fields.present(display, halves[0]).value or "").upper() != half:
            raise NoEffect(f"the picker did not take {half}")
    elif halves:
        display.tap(fields.present(display, _only([w for w in halves if w.name.upper() == half], half)))
        display.refresh()
    _leave_wheel(display)


def _type_date(display: Display, day: date) -> None:
    _enter(display, 0, "")  # the format shows only in an empty field
    words = " ".join(f"{widget.text} {widget.label} {widget.hint}" for widget in display.screen.widgets)
    if not (written := _FORMAT.search(words)):
        raise _cannot_set("does not say in English how to write a date")
    codes = {"d": "%d", "m": "%m", "y": "%Y"}
    parts = [day.strftime(codes[part[0].lower()]) for part in written.group(1, 3, 4)]
    try:
        _enter(display, 0, written[2].join(parts))
    except NoEffect:  # Compose takes digits alone
        _enter(display, 0, "".join(parts))


def _languages(display: Display) -> tuple[str, ...]:
    """List the languages that a picker may be in: the device's, or one that the app has chosen."""
    return display.device.language(), *months.LANGUAGES


def _turn_wheels(display: Display, day: date) -> None:
    def part_of(text: str) -> str:
        return "year" if re.fullmatch(r"\d{4}", text) else "day" if text.isdecimal() else "month"

    def shown() -> list[str]:
        return [entry.value or "" for entry in _entries(display.screen)]

    parts, languages = list(map(part_of, shown())), _languages(display)
    if sorted(parts) != ["day", "month", "year"]:
        raise _cannot_set("has no wheels for the year, the month's name and the day")
    if not (month := months.abbreviation(day.month, shown()[parts.index("month")], languages)):
        raise _cannot_set("names its months in an unknown language")
    for _ in range(len(parts)):  # a wheel that goes from one end to the other carries into the next
        for part, text in (("year", f"{day:%Y}"), ("month", month), ("day", f"{day:%d}")):  # the day depends on both
            _enter(display, parts.index(part), text)
        _leave_wheel(display)
        now = dict(zip(parts, shown(), strict=False))
        if dates.days_meant(f"{now.get('day')} {now.get('month')} {now.get('year')}", languages) == {day}:
            return
    raise _cannot_set(f"does not stay at {day}, which may be out of its range")


def _tap_date(display: Display, day: date) -> None:
    def named(text: str) -> list[Widget]:
        return [w for w in display.screen.widgets if text in (w.text, w.label) and _YEAR not in w.ids and w.enabled]

    def list_of(screen: Screen) -> Widget | None:
        return next((widget for widget in reversed(screen.widgets) if Verb.SCROLL in widget.verbs), None)

    header = _with_id(display.screen, _YEAR)[0]
    if header.text != str(day.year):
        display.changes(lambda: display.tap(header))
        display.scroll_to(
            lambda _screen: named(str(day.year)), list_of, "down" if str(day.year) > header.text else "up"
        )
        display.changes(lambda: display.tap(_only(named(str(day.year)), f"year {day.year}")))
    for _ in range(12):
        days = _days_shown(display)
        if not days:
            raise _cannot_set("names its months in an unknown language")
        month = sorted(days)[len(days) // 2].replace(day=1)
        if month == day.replace(day=1):
            break
        arrow = _with_id(display.screen, "android:id/next" if month < day else "android:id/prev")
        display.changes(partial(display.tap, _only(arrow, f"month {day:%Y-%m}")))
    display.tap(_only([cell for cell in _days_shown(display).get(day, []) if cell.enabled], f"day {day}"))
    display.refresh()


def _days_shown(display: Display) -> dict[date, list[Widget]]:
    """Map each day of a calendar to its cells, which are described as "15 January 2030" (SimpleMonthView.java)."""
    days: dict[date, list[Widget]] = {}
    for widget in display.screen.widgets:
        for day in dates.days_meant(widget.label, _languages(display)):
            days.setdefault(day, []).append(widget)
    return days
