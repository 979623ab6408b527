"""The learnt map as a person thinks of it: one node for each screen, whatever state it is in."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import urlsplit

from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, Screen
from gherkin2ltl_runner.search.model.abstraction import blurred
from gherkin2ltl_runner.search.model.app_model import AppModel

_AWAY = {AppState.CRASHED: "Crash", AppState.OUTSIDE: "Outside the app", AppState.BLANK: "Blank screen"}


@dataclass(eq=False)
class Node:
    number: int
    frame: Frame
    name: str = ""
    moves: dict["Node", dict[str, None]] = field(default_factory=dict)  # the sentences that lead to each other node
    visitors: dict[int, Result] = field(default_factory=dict)  # by the result's id

    @property
    def has_crashed(self) -> bool:
        return self.frame.screen.presence == AppState.CRASHED

    @property
    def is_in_app(self) -> bool:
        return self.frame.screen.presence == AppState.IN_APP


class ScreenGraph:
    def __init__(self, models: Iterable[AppModel], results: Sequence[Result] = (), start: Screen | None = None) -> None:
        """The results add their ways, and say which screens the features visit."""
        self._nodes: dict[Hashable, Node] = {}
        self.starts = {self._node(Frame(start, None)): None} if start else {}
        self._has_features = bool(results)
        for result in results:
            self._add_way(result)
        for model in models:
            self._add_model(model)
        self._name_nodes()

    @property
    def nodes(self) -> list[Node]:
        return list(self._nodes.values())

    @property
    def screens(self) -> list[Node]:
        """Without the crashes, and the places outside the app."""
        return [node for node in self.nodes if node.is_in_app]

    @property
    def unvisited(self) -> list[Node]:
        return list(filter(self.is_unvisited, self.nodes))

    def is_unvisited(self, node: Node) -> bool:
        return self._has_features and node.is_in_app and not node.visitors

    def route(self, result: Result) -> list[Node]:
        frames = [step.before for step in result.way]
        return [self._node(frame) for frame in (*frames, result.last) if frame and result.status != Status.NOT_FOUND]

    def _node(self, frame: Frame) -> Node:
        node = self._nodes.setdefault(_identity(frame.screen), Node(len(self._nodes), frame))
        if frame.picture and not node.frame.picture:
            node.frame = frame
        return node

    def _add_way(self, result: Result) -> None:
        nodes = self.route(result)
        self.starts |= dict.fromkeys(nodes[:1])
        for node in nodes:
            node.visitors[id(result)] = result
        for step, (source, target) in zip(result.way, pairwise(nodes), strict=False):
            _connect(source, target, step.text)

    def _add_model(self, model: AppModel) -> None:
        nodes = {state: self._node(Frame(screen, None)) for state, screen in model.names.items()}
        # The model keeps the screens that moves led to, so it lacks a first screen that none leads back to.
        start = next(iter(self.starts), None)
        for step in model.evidence:
            if source := nodes.get(step.source.state, start):
                self.starts = self.starts or {source: None}
                sentence = step.move if step.move.startswith("I ") else "I fill in the form"
                _connect(source, nodes[step.result.state], sentence)

    def _name_nodes(self) -> None:
        openers = {target: min(moves, key=len) for node in self.nodes[::-1] for target, moves in node.moves.items()}
        for node in self.nodes:
            node.name = _title(node.frame.screen) or _name_by_opener(node, openers.get(node, ""))
        counts = Counter(node.name for node in self.nodes)
        for node in self.nodes:
            if counts[node.name] > 1 and (address := _address(node.frame.screen)):
                node.name += f" ({address})"


def _connect(source: Node, target: Node, sentence: str) -> None:
    if source is not target:
        source.moves.setdefault(target, {})[sentence] = None


def is_same_screen(one: Screen, other: Screen) -> bool:
    return _identity(one) == _identity(other)


def _identity(screen: Screen) -> Hashable:
    if screen.presence in _AWAY:
        return screen.presence, blurred(screen.crash)
    title = _title(screen)
    controls = frozenset(blurred(widget.name) for widget in screen.widgets if widget.verbs and not title)
    return blurred(title), blurred(_address(screen)), controls


def _title(screen: Screen) -> str:
    """Empty for a menu, or another screen that does not say what it is."""
    if screen.presence in _AWAY:
        return _AWAY[screen.presence]
    if dialogs := [widget for widget in screen.widgets if widget.role == "dialog"]:
        texts = (w for w in screen.contents(dialogs[-1]) if w.role in ("heading", "text") and w.text)
        return dialogs[-1].label or next((w.name for w in texts if not screen.enclosing(w, "row")), "")
    return screen.heading or screen.title or (screen_names(screen)[0] if screen.activity else "")


def _address(screen: Screen) -> str:
    url = urlsplit(screen.url)
    route = url.fragment.partition("?")[0].strip("!/")
    return screen.activity.rpartition(".")[2] or url.path + (f"#{route}" if route else "")


def _name_by_opener(node: Node, opener: str) -> str:
    screen = node.frame.screen
    if any(widget.role == "dialog" for widget in screen.widgets) and (names := re.findall(r'"(.+?)"', opener)):
        return "Long-press menu" if opener.startswith("I long press") else f"{names[-1]} menu"
    return next((widget.name for widget in screen.widgets if widget.readable and not widget.message), "No title")
