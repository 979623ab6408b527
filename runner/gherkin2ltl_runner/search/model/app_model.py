"""Learns a map of an app, after SwiftHand (Choi, Necula and Sen, 2013).

Screens that look alike are hopefully taken for one place. When one move there turns out to have two results, the
stored steps are searched for a feature that tells the cases apart, and the place is split by it. What nothing
explains, such as a pop-up at a random time, stays a move with several results.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from gherkin2ltl_runner.gui.model.screen import Screen, digest
from gherkin2ltl_runner.search.model.addresses import address_of, area_of, patterns_of

MAX_SPLITS = 3  # features that one abstract state is split by
MAX_CASES = 8  # values of one feature; more would be noise

Place = tuple[str, ...]  # an abstract state, its mode, and the value of each feature that it is split by
Data = frozenset[str]  # the kinds of write that the app has had since its reset
USER = "a user"  # starts the kind of write that says who has signed in, and sorts before most


def user_in(data: Iterable[str]) -> str:
    return " ".join(sorted(kind for kind in data if kind.startswith(USER)))


class Effect(IntEnum):
    """Says what a move does to the app's data, as far as can be told."""

    NONE = 0
    SETS = 1
    COUNTS = 2  # a tap that stays on its screen and changes it
    SUBMITS = 3


class RefinedState(NamedTuple):
    state: str
    features: tuple[tuple[str, str], ...] = ()
    mode: str = ""  # a surface shows nothing of its state, so the words around it stand in for that

    @property
    def wording(self) -> str:
        return dict(self.features).get("1 wording", "")

    @property
    def user(self) -> str:
        return user_in(name.removeprefix("wrote ") for name, _ in self.features)


class Transition(NamedTuple):
    source: RefinedState
    move: str
    label: str
    kind: str
    result: RefinedState
    effect: Effect = Effect.NONE


@dataclass(slots=True)
class Evidence:
    screen: Screen  # the last that the transition led to
    controls: str  # of that screen's abstract state
    changed: bool  # whether anything on the screen did
    count: int = 1
    fresh: bool = True  # seen by this process, and not only stored by an earlier one


@dataclass(slots=True)
class Record:
    """Counts how a label, a kind of row, or all moves of a state have fared."""

    tries: int = 0
    inert: int = 0
    left: int = 0  # tries that led to another state
    results: set[str] = field(default_factory=set)


class AppModel:
    def __init__(self) -> None:
        self.evidence: dict[Transition, Evidence] = {}
        self.unsaved: dict[Transition, None] = {}
        self.retracted: list[Transition] = []
        self.edges: dict[Place, dict[str, dict[Place, Evidence]]] = {}
        self.tried: dict[str, dict[str, Evidence]] = {}  # by abstract state, whatever its features
        self.labels: dict[str, Record] = defaultdict(Record)
        self.kinds: dict[tuple[str, str], Record] = defaultdict(Record)
        self.states: dict[str, Record] = defaultdict(Record)
        self.latest: dict[str, Transition] = {}  # of each move that has led to another state, from anywhere
        self.names: dict[str, Screen] = {}  # a screen for each abstract state
        self.pages: dict[str, dict[str, Transition]] = {}  # by address and user: the latest that led there
        self.users: dict[str, str] = {}  # who was signed in when each abstract state was last seen
        self.patterns: Counter[str] = Counter()  # of those addresses, and the names of the links to them
        self.plain_pages: Counter[str] = Counter()  # by area and by section: those that had no field of a new name
        self.within: dict[tuple[str, str], Evidence] = {}  # moves that stay in their state, by the wording before them
        self.wordings: set[str] = set()
        self.homes: Counter[str] = Counter()  # for each control's name, the pages or else the states that offer it
        # These are not stored.
        self.writers: set[str] = set()  # the moves that have been seen to write data
        self.of_control: dict[str, Transition] = {}  # the latest of each control, whatever layers were open
        self.beneath: dict[str, tuple[RefinedState, Evidence]] = {}  # what each dialog or menu was opened over
        self.first_offered: set[str] = set()  # the controls seen before data was changed, or at a page's first visit
        self.visited: set[str] = set()  # the paths of those pages
        self.data_under: dict[object, set[Data]] = defaultdict(set)  # for each address, or state and move
        self._offered: dict[str, set[str]] = defaultdict(set)  # the names on each of those homes
        self._fields: set[str] = set()
        self._splits: dict[str, tuple[str, ...]] = {}
        self._leaving: dict[str, dict[Transition, None]] = defaultdict(dict)
        self._entering: dict[str, dict[Transition, None]] = defaultdict(dict)

    def place(self, refined: RefinedState) -> Place:
        splits = self._splits.get(refined.state)
        return (refined.state, refined.mode, *(_case(refined, splits) if splits else ()))

    def page(self, address: str, state: str) -> Transition | None:
        """Return where a link on that state should lead. A user sees at least what a visitor does."""
        by_user = self.pages.get(address, {})
        return by_user.get(self.users.get(state, "")) or by_user.get("")

    def is_in_the_frame(self, name: str) -> bool:
        """Return whether most of the known pages, and at least three, offer a control of that name."""
        return self.homes[name] > max(2, len(self._offered) / 2)

    def comes_by_chance(self, state: str) -> bool:
        """Return whether a move that has led to the state has also led elsewhere."""
        return any(
            other.move == step.move and other.result.state not in (state, step.source.state)
            for step in self._entering.get(state, ())
            for other in self._leaving[step.source.state]
        )

    def changes(self) -> list[str]:
        """List the moves that change the app's state, first those that submit something."""
        effects = {step.move: step.effect for step, seen in self.evidence.items() if seen.changed and step.effect}
        return sorted(effects, key=lambda move: -effects[move])

    def record(self, step: Transition, seen: Evidence) -> None:
        state = step.source.state
        earlier = self.tried.setdefault(state, {}).get(step.move)
        if seen.fresh:
            self.unsaved[step] = None
            if earlier and not earlier.fresh:
                self._retract_contradicted(step)
        if earlier is None:
            for record in (self.labels[step.label], self.kinds[state, step.kind], self.states[state]):
                record.tries += 1
                record.inert += not seen.changed
                record.left += step.result.state != state
        self.labels[step.label].results |= self._outcome(step, seen.screen)
        self.kinds[state, step.kind].results.add(seen.controls)
        if step.result.state != state:
            self.latest[step.move] = step
        if step.result.state not in self.names:
            self.names[step.result.state] = seen.screen
            names = {widget.name for widget in seen.screen.widgets if widget.verbs}
            offered = self._offered[
                address_of(seen.screen.url).partition("?")[0].replace("/#/", "/") or step.result.state
            ]
            self.homes.update(names - offered)
            offered |= names
        self.users |= {state: step.source.user, step.result.state: step.result.user}
        self.wordings |= {step.source.wording, step.result.wording}
        if known := self.evidence.get(step):
            known.screen, known.changed, known.fresh = seen.screen, seen.changed, known.fresh or seen.fresh
            known.count += seen.fresh
        evidence = self.tried[state][step.move] = self.evidence.setdefault(step, seen)
        if step.result.state == state:
            self.within[step.source.wording, step.move] = evidence
        if link := re.search(r" \w+://[^/ ]*(/\S*)$", step.label):
            if link[1] not in self.pages:
                self._count_page(link[1], step.label[: link.start()], seen.screen)
            self.pages.setdefault(link[1], {})[step.result.user] = step
        self._leaving[state][step] = self._entering[step.result.state][step] = None
        results = self.edges.setdefault(self.place(step.source), {}).setdefault(step.move, {})
        is_surprise = bool(results) and self.place(step.result) not in results
        results[self.place(step.result)] = evidence
        if is_surprise:
            self._relearn(state)

    def _count_page(self, address: str, link: str, screen: Screen) -> None:
        patterns = patterns_of(address, screen.home_urls)
        self.patterns.update((*patterns, link))
        fields = {widget.name for widget in screen.widgets if widget.role in ("field", "select")}
        if fields <= self._fields:
            self.plain_pages.update({area_of(address, screen.home_urls), patterns[0]})
        self._fields |= fields

    def _outcome(self, step: Transition, after: Screen) -> set[str]:
        """Identify a move's result. A menu goes by what it reveals, and not by the page under it."""
        before = self.names.get(step.source.state)
        if before and after.capabilities.has_addresses and address_of(after.url) == address_of(before.url):
            revealed = {(w.name, address_of(w.link)) for w in after.widgets if w.verbs}
            revealed -= {(w.name, address_of(w.link)) for w in before.widgets if w.verbs}
            return {digest(sorted(revealed))} if revealed else set()
        return {step.result.state if step.result.state != step.source.state else ""}

    def _retract_contradicted(self, step: Transition) -> None:
        """Drop the stored results of a move that now leads elsewhere, since the app has changed."""
        state, place = step.source.state, self.place(step.source)
        stored = [old for old in self._leaving[state] if old.move == step.move and self.place(old.source) == place]
        if any(self.evidence[old].fresh or old.result.state == step.result.state for old in stored):
            return
        for old in stored:
            del self.evidence[old], self._leaving[state][old], self._entering[old.result.state][old]
            self.retracted.append(old)
        self.edges.get(place, {}).pop(step.move, None)

    def _relearn(self, first: str) -> None:
        """Split a state anew, and then the states upstream whose moves that makes ambiguous."""
        queue = [first]
        for state in queue:
            splits = self._best_splits(state)
            if splits != self._splits.get(state, ()):
                upstream = [step.source.state for step in self._entering[state]]
                stale = {self.place(step.source) for each in {state, *upstream} for step in self._leaving[each]}
                self._splits[state] = splits
                self._rebuild(stale, dict.fromkeys([state, *upstream]))
                queue += [each for each in dict.fromkeys(upstream) if each not in queue]

    def _rebuild(self, stale: set[Place], states: Iterable[str]) -> None:
        for place in stale:
            self.edges.pop(place, None)
        for state in states:
            for step in self._leaving[state]:
                results = self.edges.setdefault(self.place(step.source), {}).setdefault(step.move, {})
                results[self.place(step.result)] = self.evidence[step]

    def _best_splits(self, state: str) -> tuple[str, ...]:
        by_move: dict[tuple[str, str], list[tuple[RefinedState, Place]]] = defaultdict(list)
        for step in self._leaving[state]:
            by_move[step.move, step.source.mode].append(
                (step.source, (state, step.result.mode) if step.result.state == state else self.place(step.result))
            )
        torn = [cases for cases in by_move.values() if len({result for _, result in cases}) > 1]
        values = Counter(name for name, _ in {each for step in self._leaving[state] for each in step.source.features})
        candidates = sorted({name for cases in torn for source, _ in cases for name, _ in source.features})
        candidates = [name for name in candidates if values[name] <= MAX_CASES]
        splits: tuple[str, ...] = ()
        while torn and candidates and len(splits) < MAX_SPLITS:
            left = {name: [cases for cases in torn if not _explains((*splits, name), cases)] for name in candidates}
            best = min(candidates, key=lambda name: len(left[name]))
            if len(left[best]) == len(torn):
                break
            splits, torn = (*splits, best), left[best]
        return splits


def _case(refined: RefinedState, splits: tuple[str, ...]) -> tuple[str, ...]:
    known = dict(refined.features)
    return tuple(known.get(name, "") for name in splits)


def _explains(splits: tuple[str, ...], cases: list[tuple[RefinedState, Place]]) -> bool:
    results: dict[tuple[str, ...], Place] = {}
    return all(results.setdefault(_case(source, splits), result) == result for source, result in cases)
