"""Collects what an exploration finds wrong, each with a short way that shows it again."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.execution.scenario.way import way_of
from gherkin2ltl_runner.execution.verdict.result import Frame, WayStep
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.session import WAIT
from gherkin2ltl_runner.oracle.sentences import name_of
from gherkin2ltl_runner.search.context import OutOfBudget
from gherkin2ltl_runner.search.shrinking import Forecast, Way, shrink
from gherkin2ltl_runner.suites.coverage import CoverageRecorder

MAX_FINDINGS = 50
SHRINKING_ACTIONS = 300  # for each finding
UNNAMED = ("unnamed control", "field with no hint")


@dataclass
class Finding:
    kind: str
    detail: str
    actions: Way
    way: list[WayStep] = field(default_factory=list)
    last: Frame | None = None
    replays: bool = False

    @property
    def key(self) -> tuple[str, str]:
        """Identify the fault, whatever values brought it on."""
        return self.kind, re.sub(r"\d+|'[^']*'", "", self.detail) if self.kind not in UNNAMED else self.detail


def unnamed_on(screen: Screen) -> Iterator[tuple[str, str]]:
    """Yield the kind and the detail of each control that a screen reader could not announce."""
    for widget in screen.widgets:
        is_control = widget.verbs & {Verb.TAP, Verb.TYPE} and widget.role not in ("text", "row") and not widget.message
        if is_control and not (
            widget.text or widget.label or widget.hint or (widget.nearby and screen.capabilities.labels_by_position)
        ):
            known_as = f' ("{widget.name}" by its id)' if widget.name and not widget.nearby else ""
            yield UNNAMED[widget.role == "field"], f"a {widget.role}{known_as} on {name_of(screen)}"


class Findings:
    def __init__(self, coverage: CoverageRecorder) -> None:
        self._coverage, self._session = coverage, coverage.worker.context.session
        self._found: dict[tuple[str, str], Finding] = {}
        self._limit = 0

    def __iter__(self) -> Iterator[Finding]:
        return iter(sorted(self._found.values(), key=lambda finding: finding.kind in UNNAMED))

    def _here(self, actions: Sequence[Action]) -> list[Finding]:
        screen = self._session.screen
        seen = [(each.kind, each.detail) for each in self._session.incidents()]
        if screen.crash and not any(detail == screen.crash for _, detail in seen):
            # The request for a page that the server failed on is that crash, and no second finding.
            seen = [*(each for each in seen if not screen.crash.endswith(each[1])), ("crash", screen.crash)]
        return [
            Finding(kind, detail, tuple(each for each in actions if each != WAIT))
            for kind, detail in (*seen, *unnamed_on(screen))
        ]

    def look(self, actions: Sequence[Action]) -> None:
        """Note what is wrong on the screen that these actions led to from the start."""
        for finding in self._here(actions):
            known = self._found.get(finding.key)
            if (known is None and len(self._found) < MAX_FINDINGS) or (
                known and len(finding.actions) < len(known.actions)
            ):
                self._found[finding.key] = self._illustrated(finding)

    def _illustrated(self, finding: Finding) -> Finding:
        trace = self._session.trace
        return replace(
            finding,
            way=way_of(trace[self._coverage.start_index + 1 :]),
            last=Frame(trace[-1].screen, self._coverage.worker.picture()),
        )

    def shrink_all(self) -> None:
        for key, finding in list(self._found.items()):
            self._limit = self._session.actions + SHRINKING_ACTIONS + len(finding.actions)
            with contextlib.suppress(OutOfBudget):
                if (shown := self._shows(key, finding.actions)) is not None:
                    self._shrink_inputs(key, shrink(shown, partial(self._shows, key), self._foresee))

    def _foresee(self, way: Way) -> Forecast:
        return self._coverage.worker.context.tree.forecast(self._coverage.start_node, way)

    def _shows(self, key: tuple[str, str], way: Way) -> Way | None:
        """Replay the way, and keep it if the finding comes up on it."""
        if self._session.actions > self._limit:
            raise OutOfBudget
        taken: list[Way] = []

        def has_not_shown() -> bool:
            done = way[
                : sum(bool(p.action) and not p.added for p in self._session.trace[self._coverage.start_index + 1 :])
            ]
            for finding in self._here(done):
                if finding.key == key and not taken:
                    self._found[key] = replace(self._illustrated(finding), replays=True)
                    taken.append(done)
            return not taken

        self._coverage.replay(way, has_not_shown)
        if not way:
            has_not_shown()
        return taken[0] if taken else None

    def _shrink_inputs(self, key: tuple[str, str], way: Way) -> None:
        """Cut each typed value down for as long as the fault stays."""
        for index in (index for index, action in enumerate(way) if action.verb == Verb.TYPE and key[0] not in UNNAMED):
            size = len(way[index].value or "") // 2
            while size and index < len(way):
                value = way[index].value or ""
                for shorter in dict.fromkeys((value[:-size], value[size:])):
                    candidate = (*way[:index], replace(way[index], value=shorter), *way[index + 1 :])
                    if shorter and self._shows(key, candidate) is not None:
                        way = candidate
                        break
                else:
                    size //= 2
