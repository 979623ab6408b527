"""A result told step by step: how each step fared, and the pictures that belong to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.steps import ActionPart, Expect
from gherkin2ltl.language.lowering.stages import Goal
from gherkin2ltl.language.printing.by_step import parts_by_step
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status, WayStep
from gherkin2ltl_runner.gui.assertions.evaluate import evaluate
from gherkin2ltl_runner.gui.assertions.evaluation import View
from gherkin2ltl_runner.gui.locators.resolve import find, scope
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget
from gherkin2ltl_runner.gui.text.matching import find_words
from gherkin2ltl_runner.gui.text.wording import nearest
from gherkin2ltl_runner.reports.pictures import Gallery, Picture
from gherkin2ltl_runner.reports.text import step_statuses
from gherkin2ltl_runner.reports.timeline import Chart, charts_of

_FOUND = "What was there"
_LAST_CAPTIONS = {Status.PASSED: "At the end", Status.NOT_FOUND: "The nearest screen that the runner saw"}


class Slide(NamedTuple):
    number: int
    picture: Picture
    caption: str
    added: bool = False
    is_last: bool = False


@dataclass
class Row:
    step: Step
    status: Status
    slide: Slide | None = None  # of its own action, or of the screen on which it was judged
    added: list[Slide] = field(default_factory=list)  # the runner's actions on the way to it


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
    lines = _lines_of_way(result)
    rows = [Row(step, status) for step, status in step_statuses(result)]
    for row in (row for row in rows if slides and row.status != Status.SKIPPED):
        own = [slide for slide, line in zip(slides, lines, strict=False) if line == row.step.line]
        later = [slide for slide, line in zip(slides, lines, strict=False) if line > row.step.line]
        row.added = [slide for slide in own if slide.added]
        written = [slide for slide in own if not slide.added]
        row.slide = (*written, *later, slides[-1])[0] if row.status == Status.PASSED else slides[-1]
    return ScenarioView(result, slides, rows, meanings_of(result.scenario), list(charts_of(result)))


def meanings_of(scenario: Scenario) -> list[Meaning]:
    pairs = zip(read_back(scenario), parts_by_step(scenario), strict=True)
    return [Meaning(reading.step, reading.text, part.formula) for reading, part in pairs]


def _lines_of_way(result: Result) -> list[int]:
    """An action that the runner added belongs to the next goal, or else to the next step."""
    goals = [stage.step.line for stage in result.scenario.stages if isinstance(stage, Goal)]
    end = result.step.line if result.step else max((step.line for step in result.scenario.written.steps), default=0)
    lines: list[int] = []
    for at, step in enumerate(result.way):
        done = next((each.line for each in reversed(result.way[:at]) if each.line), 0)
        coming = next((each.line for each in result.way[at:] if each.line), end)
        lines.append(step.line or next((line for line in goals if done < line < coming), coming))
    return lines


def slides_of(
    way: Sequence[WayStep], last: Frame | None, gallery: Gallery, caption: str = _FOUND, marked: Sequence[Box] = ()
) -> list[Slide]:
    """The screen before each action, with the widget that it touches; then the last screen."""
    slides = [
        Slide(number, gallery.add(step.before, [*filter(None, [step.before.touched])]), step.text, step.added)
        for number, step in enumerate(way)
    ]
    return [*slides, Slide(len(slides), gallery.add(last, marked), caption, is_last=True)] if last else slides


def _concerned(result: Result, screen: Screen) -> list[Box]:
    """What the step that did not pass speaks of, or else what comes nearest to it."""
    parts = [part for parsed in result.scenario.parsed_steps if parsed.step == result.step for part in parsed.parts]
    candidates = (
        each for part in reversed(parts) if isinstance(part, ActionPart | Expect) for each in _candidates(screen, part)
    )
    return [widget.box for widget in next(filter(None, candidates), ())]


def _candidates(screen: Screen, part: ActionPart | Expect) -> Iterator[list[Widget]]:
    """From the closest match to the loosest."""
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
