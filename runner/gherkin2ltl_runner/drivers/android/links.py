"""Taps a link inside a text. Android says that a text has links, but not where, so the place is estimated."""

import math
import textwrap
from functools import partial

from gherkin2ltl_runner.drivers.android.display import Display
from gherkin2ltl_runner.drivers.android.nodes import Point, height, width
from gherkin2ltl_runner.gui.driver import NoEffect
from gherkin2ltl_runner.gui.model.screen import Widget

# Body text of 14 sp on a phone that is 400 dp wide, as shares of the screen's shorter side.
LINE_HEIGHT = 19 / 400
LETTER_WIDTH = 6.8 / 400


def tap_link(display: Display, text: Widget, words: str) -> None:
    for point in _guesses(text, words, min(display.screen.size)):
        if display.changes(partial(display.device.tap, point)):
            return
    raise NoEffect(f'"{words}" was tapped in "{text.name}", and nothing happened: it may not be a link')


def _guesses(text: Widget, words: str, screen: int) -> list[Point]:
    """List where the words' middle may be: if the lines start at the left edge, and if they are centred."""
    box, letter = text.box, screen * LETTER_WIDTH
    most_lines = max(round(height(box) / (screen * LINE_HEIGHT)), 1)
    lines = _wrapped(text.text, width(box) / letter)
    if len(lines) > most_lines:  # the letters are narrower than usual
        lines = _wrapped(text.text, len(text.text) / most_lines + (len(words) if most_lines > 1 else 0))
    longest = max(map(len, lines))
    if len(lines) > 1 or width(box) < 1.4 * longest * letter:  # the box is as wide as its text
        letter = width(box) / longest
    offset = max(" ".join(lines).casefold().rfind(words.casefold()), 0) + len(words) / 2
    for number, line in enumerate(lines):
        if offset <= len(line) or number == len(lines) - 1:
            y, slack = box.point(down=(number + 0.5) / len(lines))[1], width(box) - len(line) * letter
            return list(dict.fromkeys((int(box.left + indent + offset * letter), y) for indent in (0, slack / 2)))
        offset -= len(line) + 1
    return []


def _wrapped(text: str, letters: float) -> list[str]:
    return [line for paragraph in text.split("\n") for line in textwrap.wrap(paragraph, math.ceil(letters)) or [""]]
