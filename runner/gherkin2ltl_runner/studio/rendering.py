"""Renders the live app's screens and verdicts as the data that the page shows. All that comes from the app is masked."""

from typing import Any

from gherkin2ltl_runner.authoring.edits import edits_for_proof, edits_for_verdict
from gherkin2ltl_runner.authoring.live import Verdict
from gherkin2ltl_runner.authoring.offers import can_be_pointed_at
from gherkin2ltl_runner.execution.verdict.result import Frame
from gherkin2ltl_runner.gui.model.screen import AppState, Screen, Widget
from gherkin2ltl_runner.oracle.sentences import on_screen
from gherkin2ltl_runner.reports import html
from gherkin2ltl_runner.reports.pictures import address_of, area_of
from gherkin2ltl_runner.reports.text import step_statuses
from gherkin2ltl_runner.secrets.redaction import Secrets

Answer = dict[str, Any]


def frame_data(number: int, frame: Frame, screen: Screen, secrets: Secrets) -> Answer:
    """Render a frame, whose `screen` may have more messages. A widget with no area floats over the picture."""
    areas = [(w, area_of(w.box, screen)) for w in screen.widgets if can_be_pointed_at(w)]
    shown = [(w, area) for w, area in areas if area or _floats(screen, w)]
    return {
        "number": number,
        "picture": address_of(frame, secrets),
        "size": screen.size,
        "alt": secrets.mask(on_screen(frame.screen)),
        "is_in_app": screen.presence == AppState.IN_APP,
        "is_frozen": frame.picture is None and {area is None for w, area in shown if w.verbs} == {True},
        "touched": frame.touched and area_of(frame.touched, screen),
        "widgets": [{"index": w.index, "name": secrets.mask(w.name), "role": w.role, "area": at} for w, at in shown],
    }


def _floats(screen: Screen, widget: Widget) -> bool:
    return not widget.box.area and any(
        each.message and not each.box.area for each in (widget, *screen.ancestors(widget))
    )


def verdict_data(verdict: Verdict, secrets: Secrets) -> Answer:
    result, proof = verdict.result, verdict.proof
    is_proof = proof is not None and result.has_held
    edits = edits_for_proof(proof, verdict.text) if proof else edits_for_verdict(result, verdict.text)
    if not proof and result.edit and secrets.mask(result.edit.text) != result.edit.text:
        edits = iter(())  # it would write a secret into a file
    return {
        "number": verdict.number,
        "file": verdict.file,
        "text": verdict.text,
        "name": result.scenario.written.name,
        "status": result.status,
        "message": secrets.mask(result.message),
        "steps": [] if is_proof else [(step.line, status) for step, status in step_statuses(result)],
        "story": html.proof_part(proof, secrets) if proof else html.result_part(result, secrets),
        "proof": proof and {"status": proof.status, "message": secrets.mask(proof.message)},
        "edits": [edit._asdict() | {"settles": True} for edit in edits if secrets.mask(edit.shown) == edit.shown],
    }
