"""The report: one HTML file that works offline. The studio shows its parts."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from typing import NamedTuple

from markupsafe import Markup

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import ScenarioSource
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.drawing import draw_map
from gherkin2ltl_runner.reports.features import by_feature, origin_of
from gherkin2ltl_runner.reports.pictures import Gallery, address_of
from gherkin2ltl_runner.reports.rendering import render, render_part
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph
from gherkin2ltl_runner.reports.story import meanings_of, slides_of, story_of
from gherkin2ltl_runner.reports.text import way_lines
from gherkin2ltl_runner.search.model.app_model import AppModel
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.suites.findings import Finding

STATIC = files(__package__) / "static"


class Explored(NamedTuple):
    """What `explore` has to report."""

    summary: str
    findings: Sequence[Finding]
    suspicions: Sequence[Finding]
    set_up: Sequence[str]  # the Given lines that each way starts with

    def as_scenario(self, finding: Finding) -> str:
        way = way_lines([step._replace(added=False) for step in finding.way])
        steps = [*self.set_up, *way] or ["When I launch the app"]
        return "\n  ".join([f"Scenario: {finding.kind}: {finding.detail.partition(chr(10))[0]}", *steps])


def to_html(results: Sequence[Result], maps: Sequence[AppModel], app: str, secrets: Secrets) -> str:
    return _page(results, ScreenGraph(maps, results), app, secrets)


def exploration_html(exploration: Explored, graph: ScreenGraph, app: str, secrets: Secrets) -> str:
    return _page([], graph, app, secrets, exploration)


def _page(
    results: Sequence[Result], graph: ScreenGraph, app: str, secrets: Secrets, exploration: Explored | None = None
) -> str:
    gallery, script = Gallery(secrets), _static("parts.js", "report.js")
    counts = Counter(result.status for result in results)
    return render(
        "report.html",
        secrets,
        app=app,
        date=datetime.now().astimezone(),
        results=results,
        counts={status: counts[status] for status in Status if counts[status]},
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


def result_part(result: Result, secrets: Secrets) -> str:
    gallery = Gallery(secrets)
    return _with_pictures(render_part("scenario.html", "scenario", secrets, story_of(result, gallery)), gallery)


def meaning_part(scenario: Scenario, secrets: Secrets) -> str:
    return render_part("scenario.html", "meaning", secrets, meanings_of(scenario))


def atlas_part(graph: ScreenGraph, secrets: Secrets) -> str:
    gallery = Gallery(secrets)
    return _with_pictures(_atlas(graph, gallery, secrets, links=False), gallery)


def _atlas(graph: ScreenGraph, gallery: Gallery, secrets: Secrets, links: bool) -> Markup:
    """With `links`, the scenarios that visit a screen are on the same page."""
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
