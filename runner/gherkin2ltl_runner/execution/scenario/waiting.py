"""Looks for something by waiting, scrolling and hovering, the actions that change no data."""

import contextlib
from collections.abc import Callable, Sequence

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.context import counterpart
from gherkin2ltl_runner.gui.driver import Gesture, NotActionable
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, hover_spot
from gherkin2ltl_runner.gui.model.screen import AppState, LoadState, Screen, Widget
from gherkin2ltl_runner.gui.scrolling.pager import MAX_SCROLLS, directions_of, lists_on
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.gui.session.stability import AT_WORK

MAX_HOVERS = 10
MAX_TOOLTIPS = 20
Test = Callable[[Screen], bool]


def wait_for(session: Session, test: Test, until: float) -> bool:
    while not test(session.here.last_read):
        if session.screen.presence == AppState.CRASHED or session.here.readings[-1].start >= until:
            return False
        session.wait(until, test)
    return True


def look_for(session: Session, test: Test, until: float) -> bool:
    """Scroll, wait and hover until the test holds. Scrolling comes first, unless the app is known to be at work."""
    if test(session.here.last_read):
        return True
    if any(each.scrolled for each in lists_on(session.screen)):
        wait_for(session, lambda screen: test(screen) or screen.motion in (LoadState.STILL, LoadState.UNKNOWN), until)
    if test(session.here.last_read) or (session.screen.partial and _scroll_for(session, test)):
        return True
    scrolled = session.screen.content if session.screen.partial else None
    if wait_for(session, test, until):
        return True
    return (session.screen.content != scrolled and _scroll_for(session, test)) or _hover_for(session, test)


def look_for_a_control(session: Session, test: Test, until: float) -> bool:
    """Look as for anything else, but first read the tooltips of icons, beginning with those that have just come."""
    screen, before = session.screen, session.here.cause.previous
    if not test(session.here.last_read) and screen.motion not in AT_WORK:
        old = {each.handle for each in before.widgets if each.enabled} if before else set()
        spots = (hover_spot(screen, each) for each in screen.widgets if Verb.HOVER in each.verbs)
        icons = [each for each in spots if Verb.TAP in each.verbs and not (each.has_words or each.concealed)]
        icons.sort(key=lambda icon: icon.handle in old)
        began = session.clock.now()
        if _hover_over(session, [icon for icon in icons if icon.enabled][:MAX_TOOLTIPS], test):
            return True
        until += session.clock.now() - began
    return look_for(session, test, until)


def _scroll_for(session: Session, test: Test) -> bool:
    screen = session.here.last_read
    lists = lists_on(screen) if screen.partial else []
    if any(each.scrolled for each in lists):
        session.seek(lists, test)
        return test(session.here.last_read)
    if not screen.partial:  # a page may load more at its bottom
        page = [each for each in screen.widgets if Verb.SCROLL in each.verbs][-1:]
        return any(_scroll(session, each, "bottom", test, 3) for each in page)
    return any(_scroll(session, each, way, test, MAX_SCROLLS) for each in lists for way in directions_of(each))


def _scroll(session: Session, scroller: Widget, direction: str, test: Test, times: int) -> bool:
    """Scroll until the test holds. Each scroll is a step of the trace, so that an exported test can repeat it."""
    for _ in range(times):
        before = session.here.last_read
        now = counterpart(before, scroller)
        if now is None or (before.partial and now.more is not None and direction not in now.more):
            break
        with contextlib.suppress(NotActionable):
            gestures = [Gesture(Verb.SCROLL, now if before.partial else None, direction)]
            session.act(Action(Verb.SCROLL, value=direction), True, lambda _gesture: gestures)  # noqa: B023
        if test(session.here.last_read):
            return True
        if session.here.last_read.content == before.content and (
            not before.partial or session.here.last_read == before
        ):
            break
    return False


def _hover_for(session: Session, test: Test) -> bool:
    return _hover_over(
        session, [each for each in session.screen.widgets if Verb.HOVER in each.verbs][:MAX_HOVERS], test
    )


def _hover_over(session: Session, widgets: Sequence[Widget], test: Test) -> bool:
    screen = session.screen
    for widget in widgets:
        if target := describe_widget(screen, hover_spot(screen, widget), Verb.HOVER):
            _try(session, Action(Verb.HOVER, target))
            if test(session.here.last_read):
                return True
    return False


def _try(session: Session, action: Action) -> None:
    with contextlib.suppress(NotActionable):
        session.act(action, added=True)
