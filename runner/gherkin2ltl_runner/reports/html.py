"""Renders the report, one HTML file that works offline, and the parts of it that the studio shows."""

import base64
import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib import parse

from markupsafe import Markup

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import ScenarioSource
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.proof import Fate, Proof, ProofStatus
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.gui.model.effects import blank_ids
from gherkin2ltl_runner.reports.drawing import draw_map
from gherkin2ltl_runner.reports.features import by_feature, origin_of
from gherkin2ltl_runner.reports.pictures import Gallery, address_of
from gherkin2ltl_runner.reports.rendering import render, render_part
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph
from gherkin2ltl_runner.reports.story import meanings_of, slides_of, story_of
from gherkin2ltl_runner.reports.text import cost, counted, way_lines
from gherkin2ltl_runner.search.model.app_model import AppModel
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.suites.findings import Finding

STATIC = files(__package__) / "static"
_CHECKS = {"crash": [], "ANR": [], "page error": ["Then there are no page errors"]}  # a crash fails any scenario


class Explored(NamedTuple):
    """Holds what `explore` has to report."""

    summary: str
    findings: Sequence[Finding]
    suspicions: Sequence[Finding]
    set_up: Sequence[str]  # the Given lines that each way starts with

    def check_for(self, finding: Finding) -> list[str] | None:
        """Give the steps that make a finding's way go red for as long as the fault is there. None if no step can."""
        effects = finding.way[-1].effects if finding.way else None
        if finding.kind == "failed request" and effects:  # a step can check only what the last action itself sent
            method, address, *_ = finding.detail.split()
            path = blank_ids(address.rstrip(":"))
            if any((each.method, each.path) == (method, path) for each in effects.requests):
                return [f"Then a {method} request to {quote(path)} is accepted"]
        return _CHECKS.get(finding.kind)

    def as_scenario(self, finding: Finding) -> str:
        """Write a finding as a scenario that fails or, if no step can check it, as just its way."""
        way = way_lines([step._replace(added=False) for step in finding.way])
        steps, checks = [*self.set_up, *way] or ["When I launch the app"], self.check_for(finding)
        if checks is None:
            return "\n".join(steps)
        return "\n  ".join([f"Scenario: {finding.kind}: {finding.detail.partition(chr(10))[0]}", *steps, *checks])


def to_html(
    results: Sequence[Result],
    maps: Sequence[AppModel],
    app: str,
    secrets: Secrets,
    interrupted: bool = False,
    folder: Path = Path(),
) -> str:
    """Render a run's report. Its links to other files are relative to `folder`."""
    return _page(results, ScreenGraph(maps, results), app, secrets, interrupted=interrupted, folder=folder)


def proofs_html(proofs: Sequence[Proof], app: str, secrets: Secrets, interrupted: bool = False) -> str:
    controls = [proof.control for proof in proofs]
    return _page(controls, ScreenGraph([]), app, secrets, proofs=proofs, interrupted=interrupted)


def exploration_html(exploration: Explored, graph: ScreenGraph, app: str, secrets: Secrets) -> str:
    return _page([], graph, app, secrets, exploration)


def _page(
    results: Sequence[Result],
    graph: ScreenGraph,
    app: str,
    secrets: Secrets,
    exploration: Explored | None = None,
    proofs: Sequence[Proof] = (),
    interrupted: bool = False,
    folder: Path = Path(),
) -> str:
    gallery, script = Gallery(secrets), _static("parts.js", "report.js")
    by_control = {id(proof.control): proof for proof in proofs}

    def proof_of(result: Result) -> Proof | None:
        return by_control.get(id(result))

    def status_of(result: Result) -> Status | ProofStatus:
        return (proof_of(result) or result).status

    counts = Counter(map(status_of, results))
    return render(
        "report.html",
        secrets,
        app=app,
        date=datetime.now().astimezone(),
        total=_total(results, proofs),
        interrupted=interrupted,
        results=results,
        is_proof=bool(proofs),
        proof_of=proof_of,
        status_of=status_of,
        gist_of=lambda result: _gist(result, proof_of(result)),
        link_to=lambda path: parse.quote(Path(os.path.relpath(path, folder)).as_posix()) if path else "",
        wanting=[each for each in results if not (proof_of(each) or each).is_green and status_of(each) != "skipped"],
        warned=[each for each in results if status_of(each) == Status.PASSED and each.warnings],
        counts={status: counts[status] for status in (*Status, *ProofStatus) if counts[status]},
        features=by_feature(results),
        tags=sorted({tag for result in results for tag in result.scenario.written.tags}),
        exploration=exploration,
        graph=graph,
        map=_atlas(graph, gallery, secrets, links=not exploration) if len(graph.nodes) > 1 else "",
        gallery=gallery,
        anchor=_anchor,
        origin_of=origin_of,
        story_of=story_of,
        slides_of=slides_of,
        style=_static("parts.css", "report.css"),
        script=script,
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _total(results: Sequence[Result], proofs: Sequence[Proof]) -> str:
    if proofs:
        replays = sum(proof.replays for proof in proofs)
        return f"{counted(replays, 'replay')}, {sum(proof.seconds for proof in proofs):.1f} s"
    return cost(sum(r.actions for r in results), sum(r.resets for r in results), sum(r.seconds for r in results))


def _gist(result: Result, proof: Proof | None) -> str:
    """Say in one line why a scenario needs attention."""
    if proof and (survivors := proof.with_fate(Fate.SURVIVED)):
        return f"It still passes if {', or if '.join(mutant.fault for mutant in survivors)}."
    message = (proof and proof.message) or result.message
    if result.status == Status.PASSED and not proof:
        message = result.warnings[0]
    where = f" (line {result.step.line}: {result.step.keyword} {result.step.text})" if result.step else ""
    return message.partition("\n")[0] + where


def result_part(result: Result, secrets: Secrets) -> str:
    gallery = Gallery(secrets)
    return _with_pictures(render_part("scenario.html", "scenario", secrets, story_of(result, gallery)), gallery)


def proof_part(proof: Proof, secrets: Secrets) -> str:
    return render_part("scenario.html", "faults", secrets, proof)


def meaning_part(scenario: Scenario, secrets: Secrets) -> str:
    return render_part("scenario.html", "meaning", secrets, meanings_of(scenario))


def atlas_part(graph: ScreenGraph, secrets: Secrets) -> str:
    gallery = Gallery(secrets)
    return _with_pictures(_atlas(graph, gallery, secrets, links=False), gallery)


def _atlas(graph: ScreenGraph, gallery: Gallery, secrets: Secrets, links: bool) -> Markup:
    """Render the map. With `links`, each screen links to the scenarios on this page that visit it."""
    picture = map_picture(graph, secrets)
    return render("map.html", secrets, graph=graph, picture=picture, gallery=gallery, anchor=links and _anchor)


def map_picture(graph: ScreenGraph, secrets: Secrets) -> Markup:
    return render("map.svg", secrets, drawing=draw_map(graph), thumbnail=lambda frame: address_of(frame, secrets))


def _with_pictures(part: Markup, gallery: Gallery) -> str:
    return Markup("{}<style>{}</style>").format(part, gallery.css())


def _anchor(written: ScenarioSource) -> str:
    return re.sub(r"[^\w./-]+", "-", written.file) + f":{written.line}"


def _static(*names: str) -> Markup:
    return Markup("\n".join((STATIC / name).read_text("utf-8") for name in names))
