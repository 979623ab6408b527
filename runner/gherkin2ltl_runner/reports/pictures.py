"""Turns screens into pictures: a screenshot where there is one, or else a sketch of the masked widgets."""

import base64
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from gherkin2ltl_runner.execution.verdict.result import Frame
from gherkin2ltl_runner.gui.model.screen import Box, Screen, digest
from gherkin2ltl_runner.oracle.sentences import on_screen
from gherkin2ltl_runner.reports.rendering import render
from gherkin2ltl_runner.secrets.redaction import Secrets


class Area(NamedTuple):
    """Holds a box in percent of its picture."""

    left: float
    top: float
    width: float
    height: float


class Picture(NamedTuple):
    style: str  # the CSS class that has it as a background
    size: tuple[int, int]
    alt: str
    marks: list[Area]
    is_sketch: bool

    @property
    def is_tall(self) -> bool:
        return self.size[0] < self.size[1]


class Gallery:
    """Keeps one page's pictures as CSS backgrounds, so that each is stored once and decoded only when shown."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._addresses: dict[str, Markup] = {}
        self._styles: dict[bytes | tuple[Screen, int], str] = {}

    def add(self, frame: Frame, marked: Sequence[Box] = ()) -> Picture:
        """Add a frame's picture. If all that is marked lies outside its screenshot, sketch that part of the page."""
        screen, marked = frame.screen, [box for box in marked if box.area]
        if marked and not any(area_of(box, screen) for box in marked) and _scrolled_to(marked[0], screen):
            frame = frame._replace(picture=None)
        top = 0 if frame.picture or not marked else _scrolled_to(marked[0], screen)
        key = frame.picture or (screen, top)
        if (style := self._styles.get(key)) is None:
            address = address_of(frame, self._secrets, top)
            style = self._styles[key] = f"p{digest(address)[:12]}"
            self._addresses[style] = address
        marks = [area for box in marked if (area := area_of(box, screen, top))]
        return Picture(style, screen.size, on_screen(screen), marks, frame.picture is None)

    def css(self) -> Markup:
        rules = (f'.{style}{{background-image:url("{address}")}}' for style, address in self._addresses.items())
        return Markup("\n".join(rules))


def media_type(picture: bytes) -> str:
    return "image/png" if picture[1:4] == b"PNG" else "image/jpeg"


def address_of(frame: Frame, secrets: Secrets, top: int = 0) -> Markup:
    """Return a data: URL, with nothing in it that could end a CSS string or an HTML attribute."""
    if frame.picture:
        return Markup(f"data:{media_type(frame.picture)};base64,{base64.b64encode(frame.picture).decode()}")
    height = frame.screen.size[1]
    shown = [
        w
        for w in frame.screen.widgets
        if not (w.concealed or w.covered) and w.box.bottom >= top and w.box.top <= top + height
    ]
    sketch = str(render("sketch.svg", secrets, screen=frame.screen, widgets=shown, top=top))
    return Markup("data:image/svg+xml," + quote(re.sub(r">\s+<", "><", sketch), safe=" =:/,'"))


def area_of(box: Box, screen: Screen, top: int = 0) -> Area | None:
    """Return the part of the box that is in the picture, if any is."""
    width, height = screen.size
    seen = Box(max(box.left, 0), max(box.top - top, 0), min(box.right, width), min(box.bottom - top, height))
    if not seen.area:
        return None
    shares = seen.left / width, seen.top / height, (seen.right - seen.left) / width, (seen.bottom - seen.top) / height
    return Area(*(round(100 * share, 2) for share in shares))


def _scrolled_to(box: Box, screen: Screen) -> int:
    height = screen.size[1]
    return 0 if 0 <= box.point()[1] < height else box.point()[1] - height // 2
