"""Defines the few views and the back stack that the sample apps are built from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, NamedTuple

Handler = Callable[[], object]


class SliderTrack(NamedTuple):
    share: float  # how far along the thumb is
    step: int  # the same in steps, counted from 0
    is_newest: bool  # Material's and Flutter's newest give the thumb a node of its own


@dataclass
class View:
    kind: str
    text: str = ""
    description: str = ""
    id: str = ""
    checked: bool | None = None
    selected: bool | None = None  # of a tab
    enabled: bool = True
    attributes: Mapping[str, str] = field(default_factory=dict)
    children: Sequence["View"] = ()
    side_by_side: bool = False
    height: int = 120
    on_tap: Handler | None = None
    on_long_press: Handler | None = None
    on_text: Callable[[str], object] | None = None
    on_enter: Handler | None = None
    on_blur: Handler | None = None  # of a field: another one takes the focus
    action_only: int = 0  # of a field: on_enter hears this action of the keyboard's, and no hardware key
    on_touch: Callable[[float, float], object] | None = None
    on_stroke: Callable[[str], object] | None = None
    track: SliderTrack | None = None  # of a slider
    link: str = ""  # of a text: the words that take a tap
    suggestions: Sequence["View"] = ()  # of a field: they drop down while it has the focus


def text(words: str, id: str = "") -> View:
    return View("TextView", words, id=id)


def button(caption: str, on_tap: Handler, enabled: bool = True) -> View:
    return View("Button", caption, on_tap=on_tap, enabled=enabled)


def icon(description: str, on_tap: Handler) -> View:
    return View("ImageButton", description=description, on_tap=on_tap)


def line(*views: View) -> View:
    return View("LinearLayout", children=views, side_by_side=True)


def row(title: str, on_tap: Handler, *more: View, on_long_press: Handler | None = None) -> View:
    children = (text(title, "android:id/title"), *more)
    return View("LinearLayout", children=children, side_by_side=True, on_tap=on_tap, on_long_press=on_long_press)


def slider(value: int, on_change: Callable[[int], object], values: range = range(101), is_newest: bool = False) -> View:
    def snap(number: float) -> object:
        return on_change(min(values, key=lambda each: abs(each - number)))

    step = values.index(value)
    return View(
        "SeekBar",
        f"{value}.0",
        track=SliderTrack(step / (len(values) - 1), step, is_newest),
        on_text=lambda typed: snap(float(typed)),
        on_touch=lambda across, _down: snap(values[0] + across * (values[-1] - values[0])),
    )


def tabs(names: Sequence[str], current: str, on_open: Callable[[str], object]) -> View:
    def tab(name: str) -> View:
        is_open = name == current
        return View("LinearLayout", "", name, selected=is_open, on_tap=None if is_open else partial(on_open, name))

    return line(*map(tab, names))


def text_with_link(words: str, link: str, on_tap: Handler) -> View:
    """Make one line with a link in it, which starts at the left edge and is as wide as its words."""
    start, end = words.index(link) / len(words), (words.index(link) + len(link)) / len(words)
    return View(
        "TextView",
        words,
        attributes={"text-has-clickable-span": "true"},
        link=link,
        on_touch=lambda across, _down: start <= across < end and on_tap(),
    )


def rows(*views: View) -> View:
    return View("androidx.recyclerview.widget.RecyclerView", id="list", children=views)


class Page(NamedTuple):
    """Describes one window. A dialog or a menu keeps the activity beneath it."""

    title: str
    views: Sequence[View]
    actions: Sequence[View] = ()
    is_dialog: bool = False
    is_sheet: bool = False  # a dialog that rises from the bottom edge
    is_native: bool = False  # Android draws it, whatever the app's toolkit


@dataclass
class Window:
    activity: str
    draw: Callable[[], Page]
    number: int
    on_pause: Handler | None = None
    scrolled: int = 0
    package: str = ""  # if it is not the app's own


@dataclass
class System:
    """Holds what an app can learn of its device."""

    offline: bool = False
    dark: bool = False
    locale: str = "en-US"
    clipboard: str = ""

    @property
    def language(self) -> str:
        return self.locale.replace("_", "-").partition("-")[0]


class App:
    package: ClassVar[str]
    bugs: ClassVar[tuple[str, ...]] = ()
    numbers: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self, data: dict[str, Any], switches: Mapping[str, str], now: Callable[[], float], system: System
    ) -> None:
        """Start the app's process. `data` outlives it, as an app's files do."""
        self.data, self.switches, self.now, self.system = data, switches, now, system
        self.stack: list[Window] = []
        self.toasts: list[str] = []
        self.timers: list[tuple[float, Handler]] = []
        self.fields: dict[str, str] = {}
        self.errors: dict[str, str] = {}
        self._windows_opened = 0

    def start(self) -> None:
        raise NotImplementedError

    def open_link(self, url: str) -> None:
        self.toast("Unknown link")

    @property
    def keeps_screen_on(self) -> bool:
        return False

    def show(self, draw: Callable[[], Page], activity: str = "", on_pause: Handler | None = None) -> Window:
        self._windows_opened += 1
        self.stack.append(Window(activity or self.stack[-1].activity, draw, self._windows_opened, on_pause))
        return self.stack[-1]

    def back(self) -> None:
        window = self.stack.pop()
        if window.on_pause:
            window.on_pause()

    def toast(self, message: str) -> None:
        self.toasts.append(message)

    def later(self, seconds: float, handler: Handler) -> None:
        self.timers.append((self.now() + seconds, handler))

    def _closing(self, handler: Handler) -> Handler:
        def close_first() -> None:
            self.back()
            handler()

        return close_first

    def menu(self, items: Mapping[str, Handler], title: str = "") -> None:
        self.show(
            lambda: Page(
                title, [rows(*(row(name, self._closing(then)) for name, then in items.items()))], is_dialog=True
            )
        )

    def ask(self, question: str, yes: str, then: Handler) -> None:
        buttons = line(button("Cancel", self.back), button(yes, self._closing(then)))
        self.show(lambda: Page("", [text(question), buttons], is_dialog=True))

    def info(self, activity: str, title: str, *paragraphs: str) -> Handler:
        return partial(self.show, lambda: Page(title, [text(paragraph) for paragraph in paragraphs]), activity)

    def switch(self, title: str, default: bool = False, store: dict[str, Any] | None = None) -> View:
        values = self.data if store is None else store
        is_on = values.get(title, default)
        return row(
            title,
            lambda: values.update({title: not is_on}),
            View("Switch", id="android:id/switch_widget", checked=is_on),
        )

    def spinner(self, title: str, options: Sequence[str]) -> View:
        choices = {option: partial(self.data.__setitem__, title, option) for option in options}
        shown = text(self.data.get(title, options[0]), "android:id/text1")
        return line(text(title), View("Spinner", children=[shown], on_tap=lambda: self.menu(choices)))

    def entry(self, hint: str, input_type: int = 1, on_enter: Handler | None = None) -> View:
        value = self.fields.get(hint, "")
        attributes = {"hint": hint, "showing-hint": str(not value).lower(), "input-type": str(input_type)}
        attributes |= {"error": self.errors[hint]} if hint in self.errors else {}

        def on_text(typed: str) -> None:
            self.fields[hint] = typed
            self.errors.pop(hint, None)

        return View("EditText", value or hint, attributes=attributes, on_text=on_text, on_enter=on_enter)
