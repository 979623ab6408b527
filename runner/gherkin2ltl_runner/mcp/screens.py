"""Words a screen for an agent, as the sentences that it takes."""

from collections.abc import Iterator
from itertools import groupby

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.authoring.offers import Offer, actions_for, can_be_pointed_at, offers_for, offers_for_screen
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, passages

MAX_OPTIONS = 8  # of a drop-down, in the overview
MAX_TEXT = 120  # characters of a passage, in the overview
MAX_CONTROLS = 150  # that are worded at once
FIRST_ACTIONS = 50  # the rest come after the texts, so that a long menu cannot crowd those out


def describe_screen(screen: Screen, about: str = "") -> str:
    """Give one action for each control, and the texts; or all that is offered for the widgets with some words."""
    widgets = [widget for widget in screen.widgets if can_be_pointed_at(widget)]
    if about:
        found = [each for each in widgets if about.casefold() in f"{each.name}\n{each.readable}".casefold()]
        offers = (offer for widget in found[:MAX_CONTROLS] for offer in offers_for(screen, widget))
        return "\n".join(dict.fromkeys(_line(offer) for offer in offers)) or f"Nothing here has {quote(about)}."
    controls = [each for each in widgets if each.verbs - {Verb.SCROLL} and each.role not in ("text", "heading")]
    firsts = (next(actions_for(screen, widget), None) for widget in controls[:MAX_CONTROLS])
    actions = list(dict.fromkeys(_line(offer, MAX_OPTIONS) for offer in firsts if offer))
    if len(controls) > MAX_CONTROLS:
        actions.append(f"# and {len(controls) - MAX_CONTROLS} more controls: name one in `about`")
    names = {widget.readable for widget in controls if widget.enabled and widget.name == widget.readable}
    texts = [text for text in dict.fromkeys(_texts(screen)) if text not in names]
    lines = [offer.sentence for offer in offers_for_screen(screen) if offer.kind == "check" and not offer.asks]
    lines += [f"# {screen.url}"] if screen.url else []
    lines += [] if screen.presence == AppState.IN_APP else [f"# This is no working screen: {screen.presence}"]
    lines += ["## Actions", *actions[:FIRST_ACTIONS], "## Texts, to see or tap", *texts]
    return "\n".join(lines + (["## More actions", *actions[FIRST_ACTIONS:]] if actions[FIRST_ACTIONS:] else []))


def _texts(screen: Screen) -> Iterator[str]:
    """List the passages, with those of one row on one line, so that a price stays with its product."""
    for row, widgets in groupby(screen.widgets, key=lambda each: screen.enclosing(each, "row")):
        texts = [_shortened(" ".join(text.split())) for text in passages(widgets)]
        yield from [" | ".join(texts)] if row and texts else texts


def _line(offer: Offer, limit: int | None = None) -> str:
    choices = [*map(quote, offer.choices[:limit]), *(["…"] if limit and len(offer.choices) > limit else [])]
    return offer.sentence + (f"  # {', '.join(choices)}" if choices else "")


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"
