"""Whether a screen is the app at work, so that what it does not show means something."""

from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui import lexicon
from gherkin2ltl_runner.gui.names import fold
from gherkin2ltl_runner.gui.screen import Motion, Screen

MAX_ERROR_PAGE = 12  # texts. A page with more has content, whatever its heading says


def is_loading(screen: Screen) -> bool:
    says_so = (lexicon.means("loading", fold(w.text)) for w in screen.widgets if w.text and not w.concealed)
    return screen.motion == Motion.LOADING or screen.busy or any(says_so)


def has_broken_down(screen: Screen, before: Screen | None) -> bool:
    """An error has taken the place of the content. A script that fails and leaves the page as it was does not count."""
    now = {widget.text for widget in screen.widgets if widget.text and not widget.message}
    if not screen.threw and len(now) > MAX_ERROR_PAGE:
        return False
    earlier = {widget.text for widget in before.widgets if widget.text} if before else set()
    says_so = any(lexicon.mentions("breakdown", fold(text)) for text in now - earlier)
    is_replaced = len(earlier & now) * 2 <= len(earlier)
    if not screen.threw:
        return says_so and is_replaced
    is_inert = not any(widget.verbs - {Verb.SCROLL} for widget in screen.widgets)
    stayed = before is not None and before.url == screen.url
    return (says_so and (before is None or bool(earlier - now))) or (
        is_replaced and bool(earlier) and (is_inert or stayed)
    )
