"""Puts a value into a control, by the keys and clicks that its pattern takes."""

import contextlib
import re

from playwright.async_api import Keyboard, Page

from gherkin2ltl_runner.drivers.web.frames import Element
from gherkin2ltl_runner.drivers.web.keyboard import type_keys
from gherkin2ltl_runner.drivers.web.pointer import Pointer
from gherkin2ltl_runner.drivers.web.sliding import slide, verify
from gherkin2ltl_runner.gui.driver import NoEffect, NotActionable

KEYSTROKES = 3  # the last characters go as key presses, for pages that listen for keys; the rest go at once
PACE = 30  # ms between the keys of a number or a date: a field that is redrawn after each key loses faster ones
MAX_CALENDAR_PAGES = 1200
MAX_LOOKS = 20  # at a calendar that has yet to open or turn its page
_LIKE_A_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}\b.*|.*[^\W\d]{3}.*\b\d{4}")


async def enter(pointer: Pointer, field: Element, text: str, commits: bool) -> None:
    keyboard = pointer.page.keyboard
    plan = await field.call("startTyping", text=text)
    match plan["how"]:
        case "text":
            await _type(pointer.page, text, PACE if commits else 0)
            if _LIKE_A_DATE.fullmatch(text) and await _finish_date(pointer, field, text, commits):
                return  # the focus would open the picker again
        case "editor":  # it has a selection of its own, and would answer a typed bracket with another
            await keyboard.press("ControlOrMeta+a")
            if text:
                await _insert_and_type(pointer.page, text, keyed=int(text[-1].isalnum()))
            else:
                await keyboard.press("Backspace")
        case "segments":
            for segment in plan["segments"]:
                await field.other(segment["handle"]).call("focus")
                await _fill_segment(keyboard, segment["keys"])
        case "slider":
            await slide(pointer, field, text)
        case "range":
            await verify(field, text)
        case "calendar":
            if (await field.call("calendarStep", text=text))["month"] is None:
                await pointer.click(field)
            if not await _pick_date(pointer, field, text):
                raise NoEffect(f"it takes no typing, and no calendar in it leads to {text}")
            return
    if commits:
        with contextlib.suppress(NotActionable):  # leaving it may remove it
            await field.call("keepsOnLeaving")


async def _type(page: Page, text: str, pace: float = 0) -> None:
    if not text:
        await page.keyboard.press("Delete")
        return
    # A field that reformats as it goes must get each key. A line break must not become Enter.
    keyed = len(text) if len(text) <= 20 and any(map(str.isdigit, text)) else KEYSTROKES
    keyed = min(keyed, len(text.rpartition("\n")[2].rpartition("\t")[2]))
    await _insert_and_type(page, text, keyed, pace)


async def _insert_and_type(page: Page, text: str, keyed: int, pace: float = 0) -> None:
    """Insert the text at once, but for its last `keyed` characters, which go as key presses."""
    if text[: len(text) - keyed]:
        await page.keyboard.insert_text(text[: len(text) - keyed])
    await type_keys(page, text[len(text) - keyed :], pace)


async def _fill_segment(keyboard: Keyboard, keys: str) -> None:
    if keys:
        await keyboard.type(keys)
    else:
        for _ in "yyyy":
            await keyboard.press("Backspace")


async def _finish_date(pointer: Pointer, field: Element, text: str, commits: bool) -> bool:
    """Give a mask or a picker an ISO date in its own format, and return whether the field is a picker."""
    now = await field.call("typed", text=text)
    is_picker, has_format = now["hasCalendar"], now["hasFormat"]
    if now["asShown"] and is_picker and not has_format and await _pick_date(pointer, field, text):
        return True
    is_as_typed = re.split(r"\D", now["value"]) == re.split(r"\D", text)  # a mask may have its own separators
    is_mangled = not is_as_typed and (has_format or len(now["value"]) == len(text))
    if now["asShown"] and has_format and not (is_picker or is_mangled):
        is_picker = not (await field.call("keepsOnLeaving"))["keeps"]
    if now["asShown"] and (is_mangled or (is_picker and has_format)):
        await field.call("startTyping", text=text)
        await pointer.page.keyboard.press("Backspace")
        await _type(pointer.page, now["asShown"])
    if commits and is_picker and has_format and await _lags(field, text) and await _pick_date(pointer, field, text):
        return True
    if is_picker:  # it takes what was typed once it loses the focus
        await pointer.close_popup(field, by_key=False)
    return bool(is_picker)


async def _lags(field: Element, text: str) -> bool:
    """Return whether its calendar is open and has not followed the typing."""
    with contextlib.suppress(NotActionable):  # the date is not in the calendar's format
        step = await field.call("calendarStep", text=text)
        return bool(step.get("handle")) and not step["isChosen"]
    return False


async def _pick_date(pointer: Pointer, field: Element, text: str) -> bool:
    shown, waited = None, 0
    for _ in range(MAX_CALENDAR_PAGES):
        step = await field.call("calendarStep", text=text)
        if step["month"] in (None, shown):
            if (waited := waited + 1) > MAX_LOOKS:
                break
            continue
        if not step["handle"]:
            break
        try:
            await pointer.click(field.other(step["handle"]))
        except NotActionable:  # the page of the calendar was still turning
            if (waited := waited + 1) > MAX_LOOKS:
                break
            continue
        if step["isDay"]:
            if (await field.call("typed", text=text))["staysOpen"]:
                await pointer.close_popup(field, by_key=False)
            return True
        shown, waited = step["month"], 0
    return False
