"""What the page can ask for. Each call takes the fields of a JSON object, and answers with one."""

from dataclasses import replace
from typing import Any

from gherkin2ltl.errors import Problem, UsageError
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl_runner.authoring import offers
from gherkin2ltl_runner.authoring.drafts import Drafts, keywords_of, leading_navigation, step_of
from gherkin2ltl_runner.authoring.live import LiveApp, Verdict
from gherkin2ltl_runner.authoring.project import Conflict, Project
from gherkin2ltl_runner.execution.verdict.result import Frame
from gherkin2ltl_runner.gui.model.screen import AppState, digest
from gherkin2ltl_runner.oracle.sentences import on_screen
from gherkin2ltl_runner.reports import html
from gherkin2ltl_runner.reports.pictures import address_of, area_of
from gherkin2ltl_runner.reports.text import step_statuses
from gherkin2ltl_runner.secrets.redaction import HIDDEN, Secrets
from gherkin2ltl_runner.settings import Settings

Answer = dict[str, Any]


class Api:
    """Every public method is a call. Whatever comes from the app is masked; the files' own text is left as it is."""

    def __init__(self, settings: Settings, secrets: Secrets, live: LiveApp) -> None:
        self._settings, self._secrets, self._live = settings, secrets, live
        self._project = Project(settings.root)
        self._drafts = Drafts(self._project, live.runner)
        self._drafts.mask_secrets()

    def project(self) -> Answer:
        app = self._secrets.mask(self._settings.app or "")
        return {"id": digest(self._project.root), "app": app, "files": self._project.names()}

    def read(self, file: str) -> Answer:
        return {"text": self._project.read(file)}

    def save(self, file: str, text: str, base: str | None) -> Answer:
        try:
            self._project.save(file, text, base)
        except Conflict as conflict:
            return {"conflict": {"message": str(conflict), **vars(conflict)}}
        return {}

    def check(self, file: str, text: str, line: int) -> Answer:
        # With no map, nearly every name would be one that has never been seen.
        scenario, problems = self._drafts.check(file, text, line, self._live.screens if self._live.mapped else ())
        lines, own = text.split("\n"), str(self._project.path(file))
        return {
            "keywords": keywords_of(text),
            "problems": [self._placed(problem, lines, problem.file == own) for problem in problems],
            "scenario": scenario
            and {
                "name": scenario.written.name,
                "meaning": html.meaning_part(scenario, self._secrets),
                "navigation": leading_navigation(scenario, self._live.navigation),
            },
        }

    def _placed(self, problem: Problem, lines: list[str], is_here: bool) -> Answer:
        line = min(problem.line, len(lines)) if is_here else 1
        start, end = (problem if is_here else replace(problem, span=None)).span_in(lines[line - 1])
        message = self._secrets.mask(f"{problem.message if is_here else problem}\n{problem.advice}".rstrip())
        return {"line": line, "start": start, "end": end, "severity": problem.severity, "message": message}

    def words(self, file: str) -> Answer:
        """For completion."""
        return {
            "phrases": [example._asdict() for example in examples()],
            "definitions": [definition.phrase for definition in self._drafts.glossary(file).definitions],
            "names": self._secrets.mask_all(offers.names_on(self._live.screens)),
        }

    def watch(self, version: int, frame: int, verdict: int) -> Answer:
        """The page says which frame and verdict it has, and gets them only if they are new."""
        view = self._live.watch(version)
        answer = self._secrets.mask_all({"problem": view.problem, "log": view.log})
        answer |= {"version": view.version, "activity": view.activity, "actions": view.actions}
        if view.frame != frame:
            shown = self._live.frame(view.frame)
            answer["frame"] = shown and self._frame(view.frame, shown)
        if view.verdict and view.verdict.number != verdict:
            answer["verdict"] = self._verdict(view.verdict)
        return dict(answer)

    def _frame(self, number: int, frame: Frame) -> Answer:
        screen, mask = frame.screen, self._secrets.mask
        areas = [(w, area_of(w.box, screen)) for w in screen.widgets if offers.can_be_pointed_at(w)]
        return {
            "number": number,
            "picture": address_of(frame, self._secrets),
            "size": screen.size,
            "alt": mask(on_screen(screen)),
            "is_in_app": screen.presence == AppState.IN_APP,
            "touched": frame.touched and area_of(frame.touched, screen),
            "widgets": [{"index": w.index, "name": mask(w.name), "role": w.role, "area": at} for w, at in areas if at],
        }

    def _verdict(self, verdict: Verdict) -> Answer:
        result = verdict.result
        return {
            "number": verdict.number,
            "file": verdict.file,
            "text": verdict.text,
            "name": result.scenario.written.name,
            "status": result.status,
            "message": self._secrets.mask(result.message),
            "steps": [(step.line, status) for step, status in step_statuses(result)],
            "story": html.result_part(result, self._secrets),
        }

    def offers(self, frame: int, widget: int | None = None, point: tuple[int, int] = (50, 50)) -> Answer:
        shown = self._live.frame(frame)
        if shown is None or not 0 <= (widget or 0) <= len(shown.screen.widgets) - (widget is not None):
            raise UsageError("the screen has changed. Point again")
        screen = shown.screen
        found = (
            offers.offers_for_screen(screen)
            if widget is None
            else offers.offers_for(screen, screen.widgets[widget], point)
        )
        # A secret with a name is written as ${NAME}. One with none cannot be written at all.
        masked = self._secrets.mask_all([offer._asdict() for offer in found], keep=frozenset({"kind"}))
        pairs = zip(found, masked, strict=True)
        return {"offers": [new for old, new in pairs if new["sentence"].count(HIDDEN) == old.sentence.count(HIDDEN)]}

    def perform(self, file: str, sentence: str, words: str | None = None) -> Answer:
        sentence = sentence if words is None else offers.filled_in(sentence, words)
        self._live.perform(self._drafts.of_steps(file, [step_of(sentence)]))
        return {"sentence": sentence}

    def play(self, file: str, text: str = "", line: int = 0) -> Answer:
        """With no line, it only starts the app afresh."""
        self._live.play(self._drafts.up_to(file, text, line), "playing" if line else "starting")
        return {}

    def run(self, file: str, text: str, line: int) -> Answer:
        self._drafts.mask_secrets()
        self._live.run(self._drafts.to_run(file, text, line), file, text, is_saved=self._project.read(file) == text)
        return {}

    def stop(self) -> Answer:
        self._live.stop()
        return {}

    def map(self) -> Answer:
        graph = self._live.graph
        return {"map": html.atlas_part(graph, self._secrets) if len(graph.nodes) > 1 else None}
