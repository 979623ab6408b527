"""Pages through the lists that show only a part of their rows: to find something, or to read them whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.gui.actions.context import ActionContext, counterpart
from gherkin2ltl_runner.gui.driver import Gesture
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.scrolling.merge import Node, by_overlap, by_position, flattened

MAX_SCROLLS = 30  # of a finger, or loads of a list that grows: an endless feed has no bottom
MAX_SECONDS = 60.0  # of paging through a list that says where it is, at some ten pages a second
_FAR_CORNER = "99999999,99999999"
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


def lists_on(screen: Screen) -> list[Widget]:
    """List the scrollers that may have more to show, the largest first."""
    found = [widget for widget in screen.widgets if Verb.SCROLL in widget.verbs and widget.more != frozenset()]
    return sorted(found, key=lambda widget: -widget.box.area)


def directions_of(scroller: Widget) -> list[str]:
    """List the directions in which it may scroll, now or after scrolling the other way."""
    across = bool(scroller.more and scroller.more & {"left", "right"})
    down = scroller.more is None or bool(scroller.more & {"up", "down"})
    return (["down", "up"] if down else []) + (["right", "left"] if across else [])


class Pager:
    """Scrolls one list, and keeps track of it."""

    def __init__(self, context: ActionContext, scroller: Widget) -> None:
        self._context, self.list = context, scroller
        self.is_cut_short = False  # it has more than could be reached

    def scroll(self, way: str) -> bool:
        """Scroll once, and return whether the list moved."""
        if way in _OPPOSITE and self.list.more is not None and way not in self.list.more:
            return False
        before = self._context.screen
        self._context.do(Gesture(Verb.SCROLL, self.list, way))
        after = self._context.screen
        now = counterpart(after, self.list) or replace(self.list, more=None if self.list.more is None else frozenset())
        self.list = now if Verb.SCROLL in now.verbs else replace(now, more=frozenset())
        return after.content != before.content or [w.box for w in after.widgets] != [w.box for w in before.widgets]

    def sweep(self, direction: str) -> Iterator[Screen]:
        """Yield each further page in one direction."""
        for _ in range(MAX_SCROLLS):
            if not self.scroll(direction):
                self.is_cut_short |= direction in (self.list.more or ())
                return
            yield self._context.screen
        self.is_cut_short = True

    def tour(self) -> Iterator[Screen]:
        """Yield every page of a list that says where it is, from its start, line by line."""
        context, give_up = self._context, self._context.clock.now() + MAX_SECONDS
        if self._is_a_canvas():
            yield context.screen
            return
        if self.list.scrolled != (0, 0):
            self.scroll("0,0")
        most, loads = len(context.screen.widgets), 0
        while context.clock.now() < give_up and loads <= MAX_SCROLLS:
            yield context.screen
            if not self._has_more():
                return
            if "right" not in (self.list.more or ()) and self.list.scrolled and self.list.scrolled[0]:
                self.scroll(f"0,{self.list.scrolled[1]}")
                self.scroll("onwards")
            elif not self.scroll("right" if "right" in (self.list.more or ()) else "onwards"):
                break
            loads += len(context.screen.widgets) > most + 2
            most = max(most, len(context.screen.widgets))
        self.is_cut_short = True

    def _is_a_canvas(self) -> bool:
        """Return whether it scrolls both ways, and holds the very same things at its far corner. Then all is drawn."""
        if not {"right", "down"} <= (self.list.more or frozenset()):
            return False
        before = self._context.screen.content
        self.scroll(_FAR_CORNER)
        return not self._has_more() and self._context.screen.content == before

    def _has_more(self) -> bool:
        """Return whether the list goes on. At its end, wait while it may be loading more."""

        def has_more(screen: Screen) -> bool:
            self.list = counterpart(screen, self.list) or self.list
            return bool((self.list.more or frozenset()) & {"right", "down"})

        return self._context.comes(has_more)


def seek(context: ActionContext, scrollers: Iterable[Widget], test: Callable[[Screen], object]) -> bool:
    """Scroll until the test holds. If it never does, a list that says where it was is put back there."""
    for scroller in scrollers:
        pager = Pager(context, scroller)
        if scroller.scrolled is None:
            if any(test(page) for direction in directions_of(scroller) for page in pager.sweep(direction)):
                return True
        elif any(map(test, pager.tour())) or test(context.screen):
            return True
        else:
            pager.scroll("{},{}".format(*scroller.scrolled))
    return False


class FullScroll:
    """Builds one screen with all that scrolling brings in. The lists are left scrolled as they were, or nearly."""

    def __init__(self, context: ActionContext) -> None:
        self._context = context
        self._is_whole = True
        self._read: dict[tuple[str, str], list[Node]] = {}

    def screen(self) -> Screen:
        start = self._context.screen
        page = next((each for each in lists_on(start) if each.scrolled and not start.children(each)), None)
        roots = self._all_in(page, None) if page else self._nodes(start, None, nested=False)
        return replace(start, widgets=flattened(roots), truncated=not self._is_whole or start.truncated)

    def _nodes(self, screen: Screen, parent: Widget | None, nested: bool) -> list[Node]:
        nodes = []
        for widget in screen.children(parent):
            # Inside a list, only one that says that it has more is worth the time.
            has_more = Verb.SCROLL in widget.verbs and (widget.more or (widget.more is None and not nested))
            if has_more and screen.children(widget):
                key = widget.handle, next((each.text for each in screen.contents(widget) if each.text), "")
                if key not in self._read:
                    self._read[key] = self._all_in(widget, widget)
                nodes.append(Node(widget, self._read[key]))
            else:
                nodes.append(Node(widget, self._nodes(screen, widget, nested)))
        return nodes

    def _all_in(self, scroller: Widget, parent: Widget | None) -> list[Node]:
        pager = Pager(self._context, scroller)

        def items(screen: Screen) -> list[Node]:
            now = parent and counterpart(screen, pager.list)
            self._is_whole &= not screen.truncated and (parent is None or now is not None)
            return self._nodes(screen, now, nested=True) if now or parent is None else []

        if scroller.scrolled is not None:
            nodes = by_position((items(page), pager.list) for page in pager.tour())
            pager.scroll("{},{}".format(*scroller.scrolled))
        else:
            forwards, *others = directions_of(scroller)[::2]
            before = len(list(pager.sweep(_OPPOSITE[forwards])))
            pages = [items(self._context.screen), *map(items, pager.sweep(forwards))]
            for _ in range(len(pages) - 1 - before):
                pager.scroll(_OPPOSITE[forwards])
            nodes = by_overlap(pages)
            self._is_whole &= not others
        self._is_whole &= not pager.is_cut_short
        return nodes
