"""Setting the date and time pickers that a field opens. They are known by Android's ids and by their English words."""

import re
from datetime import date, datetime, time
from functools import partial

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.drivers.android import choices, fields, keys
from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.gui.driver import NoEffect
from gherkin2ltl_runner.gui.screen import Screen, Widget

_TO_TEXT_MODE = re.compile(r"Switch to (text )?input.*")
_FORMAT = re.compile(r"(?i)\b([dmy]{1,4})([./-])([dmy]{1,4})\2([dmy]{1,4})\b")
_YEAR, _WHEEL = "android:id/date_picker_header_year", "android:id/numberpicker_input"


def is_picker(screen: Screen) -> bool:
    return fields.dialog_of(screen) is not None and bool(_mode_switch(screen) or _with_id(screen, _YEAR, _WHEEL))


def pick(display: Display, name: str, value: str) -> None:
    """The picker of the field with that name is open."""
    moment = _moment(value)
    if moment is None:
        display.handset.press(keys.BACK)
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
    dialog, button = fields.dialog_of(display.screen), choices.accept_button(display.screen)
    if button:
        display.changes(lambda: display.tap(button))
    if dialog and fields.dialog_of(display.screen) == dialog and choices.accept_button(display.screen):
        raise NoEffect(f'the picker of "{name}" did not take {value}')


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
    """Into the picker's nth field. They often have no names."""
    entry = _only(_entries(display.current().screen)[nth:], "field for it")
    fields.fill(display, fields.focus(display, entry) or entry, text)


def _type_time(display: Display, moment: time) -> None:
    halves = [w for w in display.screen.widgets if (w.value or w.name).upper() in ("AM", "PM") and Verb.TAP in w.verbs]
    _enter(display, 0, f"{moment:%I}" if halves else f"{moment:%H}")
    _enter(display, 1, f"{moment:%M}")
    half = "AM" if moment.hour < 12 else "PM"
    if len(_entries(display.screen)) > 2:
        _enter(display, 2, half)
    elif halves and halves[0].role == "select":
        closed, spinner = display.dump, fields.present(display, halves[0])
        display.changes(lambda: display.tap(spinner))
        choices.choose(display, spinner, half, closed)
    elif halves:
        display.tap(fields.present(display, _only([w for w in halves if w.name.upper() == half], half)))
        display.refresh()


def _type_date(display: Display, day: date) -> None:
    _enter(display, 0, "")  # the format shows only in an empty field
    words = " ".join(f"{widget.text} {widget.label} {widget.hint}" for widget in display.screen.widgets)
    if not (written := _FORMAT.search(words)):
        raise NoEffect("the picker does not say how to write a date")
    codes = {"d": "%d", "m": "%m", "y": "%Y"}
    parts = [day.strftime(codes[part[0].lower()]) for part in written.group(1, 3, 4)]
    try:
        _enter(display, 0, written[2].join(parts))
    except NoEffect:  # Compose takes digits alone
        _enter(display, 0, "".join(parts))


def _turn_wheels(display: Display, day: date) -> None:
    shown = [entry.value or "" for entry in _entries(display.screen)]
    parts = ["%Y" if re.fullmatch(r"\d{4}", each) else "%d" if each.isdecimal() else "%b" for each in shown]
    if sorted(parts) != ["%Y", "%b", "%d"]:
        raise NoEffect("the picker has no wheels for the year, the month's name and the day")
    for part in ("%Y", "%b", "%d"):  # the day comes last, as it depends on the others
        _enter(display, parts.index(part), day.strftime(part))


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
        shown = _month_shown(display.screen)
        if shown in (None, day.replace(day=1)):
            break
        arrow = _with_id(display.screen, "android:id/next" if shown and shown < day else "android:id/prev")
        display.changes(partial(display.tap, _only(arrow, f"{day:%B %Y}")))
    display.tap(_only(named(f"{day:%d %B %Y}"), f"day {day:%d %B %Y}"))
    display.refresh()


def _month_shown(screen: Screen) -> date | None:
    days = (widget.label for widget in screen.widgets if re.fullmatch(r"15 [A-Z][a-z]+ \d{4}", widget.label))
    try:
        return datetime.strptime(next(days, ""), "%d %B %Y").date().replace(day=1)
    except ValueError:
        return None
