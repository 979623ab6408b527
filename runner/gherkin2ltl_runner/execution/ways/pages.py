"""Names the page on which a gap ended, and compares it with the one that a witness has stored."""

import re
from urllib.parse import urlsplit

from pydantic import BaseModel

from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.secrets.redaction import Secrets


class Page(BaseModel):
    place: str  # the address with its ids blanked, or the activity
    heading: str = ""

    def is_like(self, other: "Page", start: "Page") -> bool:
        """Go by the heading, unless there is none or the page has an address of its own, under which it may be renamed."""
        if self.place == other.place and self.place != start.place and "*" not in self.place:
            return True
        if self.heading and other.heading:
            return _without_figures(self.heading) == _without_figures(other.heading)
        return self.place == other.place


def page_at(screen: Screen, secrets: Secrets) -> Page:
    route = urlsplit(screen.url).fragment
    place = blank_ids(screen.url) + (f"#{blank_ids(route)}" if route else "") if screen.url else screen.activity
    return Page(place=secrets.mask(place), heading=secrets.mask(screen.heading))


def _without_figures(heading: str) -> str:
    return re.sub(r"\d+", "", as_name(heading))
