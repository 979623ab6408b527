"""Works out what a control or a screen is like, from its looks alone."""

import re
from collections.abc import Iterator

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.model.screen import LoadState, Screen, Widget
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name
from gherkin2ltl_runner.search.cues import Cue
from gherkin2ltl_runner.search.forms.filler import is_search
from gherkin2ltl_runner.search.model.addresses import (
    address_of,
    is_a_file,
    is_same_page,
    page_parameters,
    without_anchor,
)

MANY = 10  # controls: more than a screen offers while it is loading
_TO_A_LANGUAGE = re.compile(r"[/?&_](set)?(lang|language|locale)[/=]")


def has_layer(screen: Screen) -> bool:
    """Return whether a dialog or a menu is open over the page."""
    return screen.veiled or any(widget.covered or widget.role == "dialog" for widget in screen.widgets)


def is_unfinished(screen: Screen) -> bool:
    """Return whether more is about to show. A timer on a page that is full of controls is only a carousel or a poll."""
    if screen.motion == LoadState.EXPECTED:
        return screen.busy or sum(bool(each.verbs) for each in screen.widgets) <= MANY
    return screen.motion not in (LoadState.STILL, LoadState.UNKNOWN)


def typing_traits(field: Widget, types_a_given: bool) -> list[str]:
    traits: list[str] = [Cue.SEARCHES] if is_search(field) else []
    return [*traits, "types a Given's words"] if types_a_given else traits


def tap_traits(screen: Screen, widget: Widget) -> Iterator[str]:
    name = as_name(widget.name)
    yield from (kind.replace("_", " ") for kind in ("goes_on", "answers") if lexicon.means(kind, name))
    kinds = ("opens_more", "creates", "edits", "ends_things", "searches", "signs_in")
    yield from (kind.replace("_", " ") for kind in kinds if lexicon.mentions(kind, name))
    form = screen.enclosing(widget, "form") if widget.submits else None
    facts = {
        Cue.TURNS_BACK: lexicon.turns_back(name),
        Cue.RARE: _may_be_an_ornament(screen, widget),
        "has a long name": len(name.split()) > 4,
        "has a name of one word": len(name.split()) == 1,
        "has figures": any(map(str.isdigit, name)),
        "far down a phone's screen": not screen.capabilities.has_addresses and widget.index > 14,
        "at the end of a phone's screen": not screen.capabilities.has_addresses
        and widget.index > len(screen.widgets) - 3,
        Cue.LANGUAGE: lexicon.means("languages", name) or bool(_TO_A_LANGUAGE.search(widget.link)),
        "has no words": not any(map(str.isalpha, name)),
        Cue.COLLAPSED: widget.expanded is False,
        Cue.EXPANDED: widget.expanded or (widget.expanded is None and _may_hide_the_menus(screen, name)),
        "in a message": widget.message,
        Cue.SAME_PAGE: _is_another_view(screen, widget),
        Cue.ANCHOR: is_anchor(screen, widget),
        Cue.FILE: is_a_file(address_of(widget.link)),
        Cue.EMPTY_FORM: form is not None and any(each.value == "" for each in screen.contents(form)),
    }
    yield from (trait for trait, holds in facts.items() if holds)


def _may_be_an_ornament(screen: Screen, widget: Widget) -> bool:
    """Return whether it is an unknown icon inside another control, which most likely gets its taps."""
    is_unknown = widget.is_inferred and not (widget.text or widget.label or widget.icon)
    return is_unknown and any(Verb.TAP in outer.verbs for outer in screen.ancestors(widget))


def is_anchor(screen: Screen, widget: Widget) -> bool:
    return widget.link != without_anchor(widget.link) == without_anchor(screen.url)


def _may_hide_the_menus(screen: Screen, name: str) -> bool:
    """Return whether it toggles a sidebar on a page whose links show their words, so that the sidebar is likely open."""
    return lexicon.means("folds_away", name) and sum(bool(each.link and each.text) for each in screen.widgets) > 2


def _is_another_view(screen: Screen, widget: Widget) -> bool:
    """Return whether a link only sorts, filters or turns this page."""
    if not widget.link or "#" in widget.link or not is_same_page(widget.link, screen.url):
        return False
    links = [each.link for each in screen.widgets if each.link]
    return page_parameters(widget.link, links) == page_parameters(screen.url, links)
