"""Asks a model to review an exploration's pictures (VisionDroid), and for hints that fields lack (HintDroid)."""

import io
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw
from rapidfuzz import fuzz

from gherkin2ltl.language.ir.steps import Action
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe
from gherkin2ltl_runner.assist import replies
from gherkin2ltl_runner.assist.assistant import Assistant, harmless
from gherkin2ltl_runner.execution.scenario.way import way_of
from gherkin2ltl_runner.execution.verdict.result import Frame
from gherkin2ltl_runner.gui.actions.resolve import submit_button
from gherkin2ltl_runner.gui.locators.resolve import describe_widget
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.search.forms.filler import forms_on
from gherkin2ltl_runner.search.forms.validation_messages import is_complaint
from gherkin2ltl_runner.suites.exploring import Exploration
from gherkin2ltl_runner.suites.findings import UNNAMED, Finding

MAX_REVIEWS = 30
MAX_HINT_TRIES = 2
PICTURE_SIZE = (512, 512)
_HINT_EXAMPLES = {
    "email address": "name@example.com",
    "phone number": "Ten digits, with the area code",
    "search query": "Search by name",
    "amount price": "Amount in dollars",
    "date of birth": "YYYY-MM-DD",
    "zip postal code": "Five-digit ZIP code",
}


def suspicions(assistant: Assistant, exploration: Exploration) -> list[Finding]:
    found, asked = [], set[tuple[str, str]]()
    for episode in exploration.episodes:
        for feature in _features(episode):
            for count, (step, following) in enumerate(pairwise(feature), 1):
                key = (step.previous.content if step.previous else "", str(step.action))
                if (
                    key in asked
                    or len(asked) >= MAX_REVIEWS
                    or not (step.action and step.widget and step.picture and following.picture)
                ):
                    continue
                asked.add(key)
                earlier = [describe(each.action) for each in feature[:count] if each.action]
                pictures = [
                    _marked(step.picture, step.screen, step.widget.box),
                    _marked(following.picture, step.screen, None),
                ]
                reply = assistant.model.ask("review", replies.Review, pictures, steps=earlier[-4:])
                if reply and not reply.as_expected:
                    way = way_of(episode[1 : episode.index(step) + 1])
                    detail = f"after {earlier[-1]}, a model expected: {reply.expected}\nIt saw: {reply.happened}"
                    found.append(Finding("suspicion", detail, (), way, Frame(step.screen, following.picture)))
    return found


def _features(episode: Sequence[Position]) -> Iterator[list[Position]]:
    """Cut an episode wherever the app is back on its first screen. Each part keeps the next picture, to show its end."""
    start = 1
    for index, position in enumerate(episode[1:], 1):
        if position.screen.heading == episode[0].screen.heading or index == len(episode) - 1:
            yield list(episode[start : index + 2])
            start = index + 1


def _marked(picture: bytes, screen: Screen, box: Box | None) -> bytes:
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    if box and box.area:
        ImageDraw.Draw(image).rectangle(
            [edge * image.width / screen.size[0] for edge in box], outline="red", width=max(image.width // 200, 2)
        )
    image.thumbnail(PICTURE_SIZE)
    data = io.BytesIO()
    image.save(data, "JPEG")
    return data.getvalue()


def propose_hints(assistant: Assistant, exploration: Exploration) -> None:
    """Add a hint to each finding of a field with none, if the app accepts a value that follows it."""
    screens = [position.screen for episode in exploration.episodes for position in episode]
    examples = _HINT_EXAMPLES | {
        w.label or w.name: w.hint for screen in screens for w in screen.widgets if w.hint and w.role == "field"
    }
    for finding in exploration.findings:
        screen = finding.last.screen if finding.last else Screen()
        bare = [w for w in screen.widgets if w.role == "field" and not (w.label or w.hint)]
        field = next((w for w in bare if w.name in finding.detail), next(iter(bare), None))
        if finding.kind != UNNAMED[1] or field is None:
            continue
        alike = sorted(examples.items(), key=lambda example: -fuzz.token_set_ratio(example[0], field.name))[:3]
        refusal = None
        for _ in range(MAX_HINT_TRIES):
            reply = assistant.model.ask(
                "hint", replies.Hint, examples=dict(alike), refusal=refusal, **assistant.context(screen, field)
            )
            value = harmless(reply.value) if reply else None
            if reply is None or value is None:
                break
            error = _complaint_about(exploration, finding, screen, field, value)
            if error is None:
                finding.detail += (
                    f'\nA model proposes the hint "{reply.hint}". The app took "{value}", which follows it.'
                )
                break
            refusal = {"hint": reply.hint, "value": value, "error": error}


def _complaint_about(
    exploration: Exploration, finding: Finding, screen: Screen, field: Widget, value: str
) -> str | None:
    context = exploration.coverage.worker.context
    form = next((form for form in forms_on(screen) if field in form), [field])
    button = submit_button(form)
    entries = context.filler.entries(screen, form, context.safety)
    actions = context.filler.actions(screen, [(each, value if each is field else usual) for each, usual in entries])
    if button and context.safety.permits(screen, button) and (target := describe_widget(screen, button, Verb.TAP)):
        actions.append(Action(Verb.TAP, target))
    run = exploration.coverage.replay([*finding.actions, *actions])
    if len(run.actions) < len(finding.actions) + len(actions):
        return "the form could not be sent"
    return next(
        (text for text in context.session.screen.passages if text not in screen.passages and is_complaint(text)), None
    )
