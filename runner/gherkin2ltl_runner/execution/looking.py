"""Looking: waiting, scrolling and hovering, the actions that change no data."""

import contextlib
from collections.abc import Callable

from gherkin2ltl.language.meaning import Action
from gherkin2ltl.language.verbs import Verb
from gherkin2ltl_runner.gui.driver import NotDone
from gherkin2ltl_runner.gui.screen import Presence, Screen
from gherkin2ltl_runner.gui.session import MAX_SCROLLS, Session
from gherkin2ltl_runner.gui.targets import describe_widget

MAX_HOVERS = 10
Test = Callable[[Screen], bool]


def wait_for(session: Session, test: Test, until: float) -> bool:
    while not test(session.here.last_read):
        if session.screen.presence == Presence.CRASHED or session.here.readings[-1].start >= until:
            return False
        session.wait(until, test)
    return True


def look_for(session: Session, test: Test, until: float) -> bool:
    """What is further down on a phone comes first. On the web, where all is read at once, waiting does."""
    if test(session.here.last_read) or (session.screen.partial and _scroll_for(session, test)):
        return True
    scrolled = session.screen.content if session.screen.partial else None
    if wait_for(session, test, until):
        return True
    return (session.screen.content != scrolled and _scroll_for(session, test)) or _hover_for(session, test)


def _scroll_for(session: Session, test: Test) -> bool:
    for direction in ("down", "up") if session.screen.partial else ("bottom",):
        for _ in range(MAX_SCROLLS if session.screen.partial else 3):
            before = session.screen
            if not any(Verb.SCROLL in widget.verbs for widget in before.widgets):
                return False
            _try(session, Action(Verb.SCROLL, value=direction))
            if test(session.here.last_read):
                return True
            if session.screen.content == before.content:
                break
    return False


def _hover_for(session: Session, test: Test) -> bool:
    screen = session.screen
    for widget in [widget for widget in screen.widgets if Verb.HOVER in widget.verbs][:MAX_HOVERS]:
        inside = next((each for each in screen.contents(widget) if each.text), widget)
        if target := describe_widget(screen, inside, Verb.HOVER):
            _try(session, Action(Verb.HOVER, target))
            if test(session.here.last_read):
                return True
    return False


def _try(session: Session, action: Action) -> None:
    with contextlib.suppress(NotDone):
        session.act(action, added=True)
