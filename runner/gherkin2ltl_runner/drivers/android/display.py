"""Keeps the device's screen as it was last read, and aims touches and scrolls by it."""

from collections.abc import Callable

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.android import dumps
from gherkin2ltl_runner.drivers.android.device import AndroidDevice
from gherkin2ltl_runner.drivers.android.dumps import Dump
from gherkin2ltl_runner.drivers.android.nodes import Point, height, holds, overlap, width
from gherkin2ltl_runner.gui.driver import NotActionable, Reading, ReadOptions
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget
from gherkin2ltl_runner.gui.session.stability import settle

REACTION = 2.0  # seconds for which a widget may not respond before an action counts as having had no effect
POLL = 0.05
MAX_SCROLLS = 30
INSET = 0.15  # of a widget, on each side: a swipe starts inside it, and one page overlaps the next
SYSTEM_EDGE = 0.08  # of the screen, on each side, where a swipe is Back, Home or the notification shade
_SPOTS = [(x, y) for y in (0.5, 0.2, 0.8) for x in (0.5, 0.3, 0.1, 0.7, 0.9)]  # of a widget, the best first


class Display:
    def __init__(self, device: AndroidDevice) -> None:
        self.device, self.clock = device, device.clock
        self.dump = Dump()
        self.is_outdated = True  # something was done since the last reading
        self.is_stuck = False  # a list says that it has more, and does not move
        self.is_reusable = False  # the last reading came after the last input, and has not been reported yet
        self._source, self._read_at = "", 0.0

    @property
    def screen(self) -> Screen:
        return self.dump.screen

    def refresh(self) -> Dump:
        self._fetch()
        return self._parse(ReadOptions())

    def _fetch(self) -> None:
        self._read_at = self.clock.now()
        self._source, self.is_reusable = self.device.source(), True

    def _parse(self, options: ReadOptions) -> Dump:
        device = self.device
        self.dump = dumps.read(self._source, device.package, options.selectors, options.attributes, device.max_depth)
        self.is_outdated = False
        return self.dump

    def read(self, options: ReadOptions) -> float:
        """Bring `dump` up to date for a report, and return when it was read.

        A gesture that checks its own effect ends with a reading. That one is reported, once, to save a call.
        """
        if not self.is_reusable:
            self._fetch()
        self.is_reusable = False
        self._parse(options)
        return self._read_at

    def current(self) -> Dump:
        return self.refresh() if self.is_outdated else self.dump

    def wait_for(self, test: Callable[[Screen], object], seconds: float = REACTION) -> bool:
        give_up = self.clock.now() + seconds
        while True:
            is_last = self.clock.now() >= give_up
            if test(self.refresh().screen):
                return True
            if is_last:
                return False
            self.clock.sleep(POLL)

    def changes(self, action: Callable[[], object], seconds: float = REACTION) -> bool:
        """Run the action, and return whether the screen changed. If it did, wait until it has settled."""
        before = self.current()
        action()
        if not self.wait_for(
            lambda screen: screen.content != before.screen.content or self.dump.toasts != before.toasts, seconds
        ):
            return False
        self.settle()
        return True

    def settle(self) -> None:
        def reading() -> Reading:
            return Reading(self.screen, self._read_at, self.clock.now())

        def read() -> Reading:
            self.refresh()
            return reading()

        settle(read, self.clock, REACTION, reading())

    def counterpart(self, widget: Widget) -> Widget | None:
        """Find the same widget on the current screen. Typing may have taken its name, or moved it in the tree."""
        alike = [other for other in self.current().screen.widgets if other.role == widget.role]
        in_place = [other for other in alike if other.handle == widget.handle]
        named = [other for other in alike if other.name == widget.name]
        return next(
            iter([other for other in in_place if other in named] or (named if len(named) == 1 else in_place)), None
        )

    def tap(self, widget: Widget) -> None:
        self.device.tap(self.point_on(widget))
        self.is_outdated, self.is_reusable = True, False

    def point_on(self, widget: Widget) -> Point:
        """Choose where to tap: clear of other windows, and if possible of other controls, such as a row's button."""
        popups = [box for first, box in self.dump.popups if widget.index < first]
        # Android has left out what is wholly hidden, so a window that is over all of this widget lets touches through.
        covers = [box for box in (*self.dump.covers, *popups) if overlap(box, widget.box) != widget.box]
        free = [p for p in (widget.box.point(*spot) for spot in _SPOTS) if not any(holds(box, p) for box in covers)]
        if not free:
            raise NotActionable(f'"{widget.name}" is covered by another window')
        rivals = [other.box for other in self.screen.widgets[widget.index + 1 :] if Verb.TAP in other.verbs]
        return next((point for point in free if not any(holds(box, point) for box in rivals)), free[0])

    def area_of(self, widget: Widget | None) -> Box:
        """Return the area to swipe in. It is inset, since a finger lands on the very edge of what Appium is given."""
        screen = Box(0, 0, *self.screen.size)
        inside = _inset(widget.box if widget else screen, INSET)
        safe = overlap(inside, _inset(screen, SYSTEM_EDGE))
        return safe if safe.area else inside

    def scroll(self, scroller: Widget | None, direction: str) -> bool:
        """Scroll by one page, and return whether anything moved. The default is the largest list with more that way."""
        screen = self.current().screen
        scrollers = [each for each in screen.widgets if Verb.SCROLL in each.verbs]
        if scroller:  # it may be a group in a list, or around one
            near = (*screen.contents(scroller), *screen.ancestors(scroller)) if scroller in screen.widgets else ()
            scroller = next((each for each in near if Verb.SCROLL in each.verbs), scroller)
        else:
            scroller = max(scrollers, key=lambda each: (_may_have_more(each, direction), each.box.area), default=None)
        # Pulling a list that is at its top would refresh it, or close its sheet.
        if scroller and direction in ("up", "down") and not _may_have_more(scroller, direction):
            return False
        has_more = scroller is not None and direction in (scroller.more or ())
        area = self.area_of(scroller)
        # Where the finger lands, a map, a slider or an inner list may keep the gesture for itself.
        for lane in (area, *_other_lanes(area, direction)) if has_more else (area,):
            for _ in range(MAX_SCROLLS):  # a text that is taller than the screen reads the same while it scrolls
                goes_on = self.device.scroll(lane, direction)
                if self.wait_for(lambda now: _layout(now) != _layout(screen), REACTION / 4 if has_more else 0):
                    return True
                if not goes_on:
                    break
        self.is_stuck |= has_more
        return False

    def scroll_to(
        self, test: Callable[[Screen], object], scroller: Callable[[Screen], Widget | None], first: str = "down"
    ) -> bool:
        for direction in (first, "up" if first == "down" else "down"):
            for _ in range(MAX_SCROLLS):
                if test(self.screen):
                    return True
                if not ((found := scroller(self.screen)) and self.scroll(found, direction)):
                    break
        return bool(test(self.screen))


def _may_have_more(scroller: Widget, direction: str) -> bool:
    return scroller.more is None or direction in scroller.more


def _inset(box: Box, share: float) -> Box:
    across, down = int(width(box) * share), int(height(box) * share)
    return Box(box.left + across, box.top + down, box.right - across, box.bottom - down)


def _other_lanes(area: Box, direction: str) -> list[Box]:
    """List two more areas to scroll in: a strip along one side, and the half that starts in the middle."""
    x, y = area.point()
    side = area._replace(right=area.left + 2) if direction in ("up", "down") else area._replace(bottom=area.top + 2)
    start = {"down": {"bottom": y}, "up": {"top": y}, "right": {"right": x}, "left": {"left": x}}[direction]
    return [side, area._replace(**start)]


def _layout(screen: Screen) -> object:
    return screen.content, [(widget.box, widget.more) for widget in screen.widgets]
