"""Tells a result step by step: how each step fared, what it caused, and the pictures that belong to it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import ActionPart, Expect
from gherkin2ltl.language.printing.by_step import parts_by_step
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl_runner.execution.verdict.causes import went_wrong
from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status, WayStep
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.locators.resolve import find, scope
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, Effects, Request
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget
from gherkin2ltl_runner.gui.text.matching import find_words
from gherkin2ltl_runner.gui.text.wording import nearest
from gherkin2ltl_runner.reports.pictures import Gallery, Picture
from gherkin2ltl_runner.reports.text import counted, step_statuses, time_taken
from gherkin2ltl_runner.reports.timeline import Chart, charts_of

_FOUND = "What was there"
_LAST_CAPTIONS = {Status.PASSED: "At the end", Status.NOT_FOUND: "The nearest screen that the runner saw"}


class Consequence(NamedTuple):
    """Holds one thing that an action caused, as the page words it."""

    tone: str  # a status, for its colour
    label: str
    text: str


class Slide(NamedTuple):
    number: int
    picture: Picture
    caption: str
    added: bool = False
    is_last: bool = False
    caused: Sequence[Consequence] = ()
    cause: str = ""  # on the last slide: the action that `caused` tells of

    @property
    def troubles(self) -> list[Consequence]:
        return [each for each in self.caused if each.tone in ("failed", "warning")]


@dataclass
class Row:
    step: Step
    status: Status
    slide: Slide | None = None  # of its own action, or of the screen on which it was judged
    added: list[Slide] = field(default_factory=list)  # the runner's actions on the way to it
    own: list[Slide] = field(default_factory=list)  # its written actions
    time: str = ""  # what was measured, if it has a deadline


class Meaning(NamedTuple):
    step: Step
    english: str
    formula: str


class ScenarioView(NamedTuple):
    result: Result
    slides: list[Slide]
    rows: list[Row]
    meanings: list[Meaning]
    charts: list[Chart]


def story_of(result: Result, gallery: Gallery) -> ScenarioView:
    marked = _concerned(result, result.last.screen) if result.last else []
    slides = slides_of(result.way, result.last, gallery, _LAST_CAPTIONS.get(result.status, _FOUND), marked)
    lines = [step.line or 0 for step in result.way]
    times = {each.line: time_taken(each) for each in result.timings if each.latest is not None}
    rows = [Row(step, status, time=times.get(step.line, "")) for step, status in step_statuses(result)]
    for row in (row for row in rows if slides and row.status != Status.SKIPPED):
        own = [slide for slide, line in zip(slides, lines, strict=False) if line == row.step.line]
        later = [slide for slide, line in zip(slides, lines, strict=False) if line > row.step.line]
        row.added = [slide for slide in own if slide.added]
        row.own = [slide for slide in own if not slide.added]
        row.slide = (*row.own, *later, slides[-1])[0] if row.status == Status.PASSED else slides[-1]
    return ScenarioView(result, slides, rows, meanings_of(result.scenario), list(charts_of(result)))


def meanings_of(scenario: Scenario) -> list[Meaning]:
    pairs = zip(read_back(scenario), parts_by_step(scenario), strict=True)
    return [Meaning(reading.step, reading.text, part.formula) for reading, part in pairs]


def slides_of(
    way: Sequence[WayStep], last: Frame | None, gallery: Gallery, caption: str = _FOUND, marked: Sequence[Box] = ()
) -> list[Slide]:
    """Picture the screen before each action, with the widget that it touches, and then the last screen."""
    slides = [
        Slide(
            number,
            gallery.add(step.before, [*filter(None, [step.before.touched])]),
            step.text,
            step.added,
            caused=_caused_by(step),
        )
        for number, step in enumerate(way)
    ]
    if last:
        final = Slide(len(slides), gallery.add(last, marked), caption, is_last=True)
        written = next((slide for slide in reversed(slides) if not slide.added), None)
        slides.append(final._replace(caused=written.caused, cause=written.caption) if written else final)
    return slides


def _caused_by(step: WayStep) -> list[Consequence]:
    """List an action's requests and page errors, what went wrong first. Like ones are told once, with their count."""
    if step.did_nothing:
        detail = (
            "It sent no request, and the screen stayed as it was." if step.effects else "The screen stayed as it was."
        )
        return [Consequence("warning", "Nothing happened", detail)]
    effects = step.effects or Effects()
    found = [Consequence("failed", "page error", error) for error in effects.errors]
    found += [_of_request(each) for each in sorted(effects.requests, key=lambda each: not each.is_write)]
    found += [Consequence("warning", "blocked", str(each)) for each in effects.blocked]
    if effects.socket_messages:
        found.append(Consequence("skipped", "socket", f"{counted(effects.socket_messages, 'message')} sent"))
    counts = Counter(sorted(found, key=lambda each: each.tone != "failed"))
    return [each._replace(text=f"{each.text} ({n} times)") if n > 1 else each for each, n in counts.items()]


def _of_request(request: Request) -> Consequence:
    label = {None: "no answer", NO_ANSWER: "failed"}.get(request.status, str(request.status))
    if request.is_planned:
        return Consequence("skipped", label, f"{request}, as a step planned")
    return Consequence(
        "passed" if request.is_accepted else "failed" if went_wrong(request) else "skipped", label, str(request)
    )


def _concerned(result: Result, screen: Screen) -> list[Box]:
    """Find what the step that did not pass speaks of, or else what comes nearest to it."""
    parts = [part for step, part in result.scenario.parts if step == result.step]
    candidates = (
        each for part in reversed(parts) if isinstance(part, ActionPart | Expect) for each in _candidates(screen, part)
    )
    return [widget.box for widget in next(filter(None, candidates), ())]


def _candidates(screen: Screen, part: ActionPart | Expect) -> Iterator[list[Widget]]:
    """Yield the widgets that a part may mean, from the closest match to the loosest."""
    target = part.action.target if isinstance(part, ActionPart) else part.observation.target
    if target is None:
        return
    widgets, name = scope(screen, target.inside), target.name or ""
    if isinstance(part, Expect):
        yield evaluate(part.observation, View(screen)).widgets
    yield find(screen, target)
    yield [widget for widget in widgets if name and find_words(name, widget.readable)]
    near = nearest(name, (widget.readable for widget in widgets if widget.readable), limit=1)
    yield [widget for widget in widgets if widget.readable in near]
    yield find(screen, target.inside) if target.inside else []
