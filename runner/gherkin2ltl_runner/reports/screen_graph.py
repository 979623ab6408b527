"""Builds the map as a person thinks of it: one node for each screen, with the shortest way to it that replays."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status
from gherkin2ltl_runner.gui.locators.resolve import describe_widget
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget
from gherkin2ltl_runner.search.model.abstraction import abstract_state
from gherkin2ltl_runner.search.model.addresses import address_of
from gherkin2ltl_runner.search.model.app_model import AppModel, RefinedState
from gherkin2ltl_runner.search.model.refinement import History
from gherkin2ltl_runner.search.model.screens import ScreenIdentity, short_address, title_of

_BACK = describe(Action(Verb.BACK))
_SENTENCE = re.compile(r'I (?:"(?:\\.|[^"\\])*"|(?!, I ).)+')  # a move may be several, joined by commas
_INCIDENTAL = ("1 wording", "~")  # the features that say nothing of what the app holds

Sentences = tuple[str, ...]


@dataclass(eq=False)
class Node:
    number: int
    frame: Frame
    name: str = ""
    moves: dict["Node", dict[str, None]] = field(default_factory=dict)  # the sentences that lead to each other node
    visitors: dict[int, Result] = field(default_factory=dict)  # by the result's id
    way: Sentences | None = None  # the shortest from the start, if one is known that replays
    parent: "Node | None" = None  # the last node whose own way that one goes on from

    @property
    def has_crashed(self) -> bool:
        return self.frame.screen.presence == AppState.CRASHED

    @property
    def is_in_app(self) -> bool:
        return self.frame.screen.presence == AppState.IN_APP

    @property
    def way_from_parent(self) -> Sentences:
        return (self.way or ())[len(self.parent.way or ()) if self.parent else 0 :]


@dataclass(eq=False)
class _Visit:
    """Pairs a node with one state of the app. A move that worked with a full basket says nothing of an empty one."""

    node: Node
    screen: Screen
    written: frozenset[str]  # the kinds of write that the app has had
    results: dict[Sentences, dict["_Visit", None]] = field(default_factory=dict)  # of each move
    like: "_Visit | None" = None  # for a point of one scenario's way: the same state on the learnt map


class ScreenGraph:
    def __init__(self, models: Iterable[AppModel], results: Sequence[Result] = (), start: Screen | None = None) -> None:
        """Join the learnt maps and the results' ways. The results also say which screens the features visit."""
        models = list(models)
        known = [screen for model in models for screen in model.names.values()]
        self._identity = ScreenIdentity([*known, *(screen for result in results for _, screen in result.places)])
        self._nodes: dict[Hashable, Node] = {}
        self._read: dict[int, tuple[Screen, Node]] = {}  # by the screen's id
        self._visits: dict[tuple[Hashable, Node], _Visit] = {}
        self._seen_as: dict[Hashable, dict[Node, Screen]] = defaultdict(dict)  # by refined state, wording and state
        self._landings: dict[str, dict[frozenset[str], _Visit]] = defaultdict(dict)  # by address, and what was written
        self._starts: list[_Visit] = []
        self._has_features = bool(results)
        if start:
            self._start_at(self._visit(_state_at(start, models), start))
        for result in results:
            self._add_way(result)
        for model in models:
            self._add_model(model)
        self._add_links()
        self._find_ways()
        self._name_nodes()

    @property
    def nodes(self) -> list[Node]:
        return list(self._nodes.values())

    @property
    def starts(self) -> list[Node]:
        return list(dict.fromkeys(visit.node for visit in self._starts))

    @property
    def screens(self) -> list[Node]:
        """List the nodes other than crashes and places outside the app."""
        return [node for node in self.nodes if node.is_in_app]

    @property
    def unvisited(self) -> list[Node]:
        return list(filter(self.is_unvisited, self.nodes))

    def is_unvisited(self, node: Node) -> bool:
        return self._has_features and node.is_in_app and not node.visitors

    def node_of(self, screen: Screen) -> Node | None:
        return self._nodes.get(self._identity.of(screen))

    def route(self, result: Result) -> list[Node]:
        """List the node before each action of a result's way, and then the last."""
        frames = [step.before for step in result.way]
        return [self._node(frame) for frame in (*frames, result.last) if frame and result.status != Status.NOT_FOUND]

    def _node(self, frame: Frame) -> Node:
        if id(frame.screen) not in self._read:
            node = self._nodes.setdefault(self._identity.of(frame.screen), Node(len(self._nodes), frame))
            self._read[id(frame.screen)] = frame.screen, node
        _, node = self._read[id(frame.screen)]
        if frame.picture and not node.frame.picture:
            node.frame = frame
        return node

    def _visit(self, state: RefinedState, screen: Screen) -> _Visit:
        node = self._node(Frame(screen, None))
        for key in (state, (state.state, state.wording), state.state):
            self._seen_as[key][node] = screen
        features = tuple(each for each in state.features if not each[0].startswith(_INCIDENTAL))
        written = frozenset(name for name, _ in features if name.startswith("wrote "))
        return self._visits.setdefault((state._replace(features=features), node), _Visit(node, screen, written))

    def _start_at(self, visit: _Visit) -> None:
        self._starts.append(visit)
        self._note_landing(visit.screen.url, visit)

    def _note_landing(self, url: str, visit: _Visit) -> None:
        if url:
            self._landings[address_of(url)].setdefault(visit.written, visit.like or visit)

    def _add_way(self, result: Result) -> None:
        for node in self.route(result):
            node.visitors[id(result)] = result
        mapped = (self._visit(state, screen) for state, screen in result.places)
        points = [
            _Visit(like.node, screen, like.written, like=like)
            for like, (_, screen) in zip(mapped, result.places, strict=True)
        ]
        if points:
            self._start_at(points[0])
        for step, (source, target) in zip(result.way, pairwise(points), strict=False):
            source.results[step.text,] = {target: None}
            self._connect(source, target, step.text)

    def _add_model(self, model: AppModel) -> None:
        targets = {step: self._visit(step.result, seen.screen) for step, seen in model.evidence.items()}
        for target in targets.values():
            if not any(widget.role == "dialog" for widget in target.screen.widgets):
                self._note_landing(target.screen.url, target)
        for address, steps in model.pages.items():  # a link may be redirected
            for step in (step for step in steps.values() if step in targets):
                self._note_landing(address, targets[step])
        for step, target in targets.items():
            screens = self._seen_as[step.source] or self._seen_as[step.source.state]
            if len(screens) != 1:  # the map does not tell on which screen this move was made
                continue
            source = self._visit(step.source, next(iter(screens.values())))
            if not step.move.startswith("I "):  # the map keeps neither what was typed nor how long it waited
                self._connect(source, target, "I wait" if step.move == "wait" else "I fill in the form")
            elif not _only_returns(step.move, target.node):
                self._connect(source, target, step.move)
                # Of pages that read alike, such as a wizard's, the search's history only hints at which one it was on.
                if len(self._seen_as[step.source.state, step.source.wording]) == 1:
                    source.results.setdefault(tuple(_SENTENCE.findall(step.move)), {})[target] = None

    def _connect(self, source: _Visit, target: _Visit, sentence: str) -> None:
        if source.screen.url != target.screen.url:
            self._note_landing(target.screen.url, target)
        if source.node is not target.node and not _only_returns(sentence, target.node):
            source.node.moves.setdefault(target.node, {})[sentence] = None

    def _links(self, screen: Screen) -> Iterator[tuple[Widget, dict[frozenset[str], _Visit]]]:
        """Yield the links to known pages. The search tries a link once, however many pages have it."""
        for widget in screen.widgets:
            is_usable = widget.link and Verb.TAP in widget.verbs and widget.enabled and not widget.leaves_app
            if is_usable and (landings := self._landings.get(address_of(widget.link))):
                yield widget, landings

    def _add_links(self) -> None:
        for node in self.nodes:
            for widget, landings in self._links(node.frame.screen):
                target = next(iter(landings.values())).node
                if target is not node and target not in node.moves and (tap := _tap(node.frame.screen, widget)):
                    node.moves[target] = {tap: None}

    def _find_ways(self) -> None:
        """Search breadth-first from the start, by moves that have had just one result in that state of the app."""
        ways: dict[_Visit, Sentences] = dict.fromkeys(self._starts, ())
        queue = list(ways)
        for visit in queue:
            if visit.node.way is None or len(ways[visit]) < len(visit.node.way):
                visit.node.way = ways[visit]
            moves = [*visit.results.items(), *(visit.like.results.items() if visit.like else ())]
            for sentences, (target, *others) in moves:
                if target not in ways and not others:
                    ways[target] = ways[visit] + sentences
                    queue.append(target)
            for widget, landings in self._links(visit.screen):
                landing = landings.get(visit.written)
                if landing and landing not in ways and (tap := _tap(visit.screen, widget)):
                    ways[landing] = (*ways[visit], tap)
                    queue.append(landing)
        by_way = {node.way: node for node in reversed(self.nodes) if node.way is not None}
        for node in self.nodes:
            beginnings = (node.way[:length] for length in reversed(range(len(node.way)))) if node.way else ()
            node.parent = next((by_way[each] for each in beginnings if each in by_way), None)

    def _name_nodes(self) -> None:
        openers = {target: min(moves, key=len) for node in self.nodes[::-1] for target, moves in node.moves.items()}
        for node in self.nodes:
            node.name = title_of(node.frame.screen) or _name_by_opener(node, openers.get(node, ""))
        counts = Counter(node.name for node in self.nodes)
        for node in self.nodes:
            if counts[node.name] > 1 and (address := short_address(node.frame.screen)):
                node.name += f" ({address})"


def _state_at(start: Screen, models: Sequence[AppModel]) -> RefinedState:
    """Find the state in which the searches began on this screen. Steps that set the app up may have written to it."""
    clean = History([]).refine(start, abstract_state(start, ()))
    sources = (step.source for model in models for step in model.evidence if step.source.state == clean.state)
    return min(sources, key=lambda source: len(source.features), default=clean)


def _only_returns(sentence: str, target: Node) -> bool:
    """Return whether a move is "back" within the app: where that leads depends on how one came."""
    return sentence == _BACK and target.is_in_app


def _tap(screen: Screen, link: Widget) -> str | None:
    target = describe_widget(screen, link, Verb.TAP)
    return describe(Action(Verb.TAP, target)) if target else None


def is_same_screen(one: Screen, other: Screen) -> bool:
    identity = ScreenIdentity()
    return identity.of(one) == identity.of(other)


def _name_by_opener(node: Node, opener: str) -> str:
    screen = node.frame.screen
    if any(widget.role == "dialog" for widget in screen.widgets) and (names := re.findall(r'"(.+?)"', opener)):
        return "Long-press menu" if opener.startswith("I long press") else f"{names[-1]} menu"
    return next((widget.name for widget in screen.widgets if widget.readable and not widget.message), "No title")
