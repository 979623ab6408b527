"""Answers the page's calls. Each takes the fields of a JSON object, and answers with one."""

from collections.abc import Sequence
from dataclasses import replace

from gherkin2ltl.errors import Problem, UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl_runner.authoring import offers
from gherkin2ltl_runner.authoring.drafts import Drafts, leading_navigation, step_of
from gherkin2ltl_runner.authoring.edits import add_to_ignore, mend_for
from gherkin2ltl_runner.authoring.keywords import keywords_of
from gherkin2ltl_runner.authoring.live import LiveApp
from gherkin2ltl_runner.authoring.offers import Offer
from gherkin2ltl_runner.authoring.passwords import reference_to
from gherkin2ltl_runner.authoring.project import Conflict, Project
from gherkin2ltl_runner.gui.model.screen import Screen, Widget, digest
from gherkin2ltl_runner.reports import html
from gherkin2ltl_runner.secrets.redaction import HIDDEN, REFERENCE, Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.rendering import Answer, frame_data, verdict_data

_LEFT_OUT = "`gherkin2ltl run` and behave look only in features/, so they leave this file out unless it is named"


class Api:
    """Has a public method for each call. Whatever comes from the app is masked; the files' own text is left as it is."""

    def __init__(self, settings: Settings, secrets: Secrets, live: LiveApp) -> None:
        self._settings, self._secrets, self._live = settings, secrets, live
        self._project = Project(settings.root)
        self._drafts = Drafts(self._project, live.runner)
        self._drafts.mask_secrets()

    def project(self) -> Answer:
        app = self._secrets.mask(self._settings.app or "")
        return {"id": digest(self._project.root), "app": app, "files": self._project.names()}

    def read(self, file: str) -> Answer:
        text = self._project.read(file)
        return {"text": text, "keywords": keywords_of(text or "")}

    def place(self, name: str) -> Answer:
        return {"file": self._project.place_for(name)}

    def save(self, file: str, text: str, base: str | None) -> Answer:
        try:
            self._project.save(file, text, base)
        except Conflict as conflict:
            return {"conflict": {"message": str(conflict), **vars(conflict)}}
        if self._live.view.activity != "running" or self._live.view.verdict:  # or else once that has its verdict
            self._live.witnesses.keep(file, text)
        return {}

    def check(self, file: str, text: str, line: int) -> Answer:
        # With no map, nearly every name would be one that has never been seen.
        scenario, problems = self._drafts.check(file, text, line, self._live.screens if self._live.mapped else ())
        lines, own = text.split("\n"), str(self._project.path(file))
        if self._project.is_left_out(file):
            problems = [Problem(own, 1, _LEFT_OUT, "warning", code="left-out"), *problems]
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
        mend = mend_for(problem, lines[line - 1]) if is_here else None
        place = {"line": line, "start": start, "end": end}
        return place | {"severity": problem.severity, "message": message, "mend": mend and mend._asdict()}

    def words(self, file: str) -> Answer:
        """List what the editor completes."""
        return {
            "phrases": [example._asdict() for example in examples()],
            "definitions": [definition.phrase for definition in self._drafts.glossary(file).definitions],
            "names": self._secrets.mask_all(offers.names_on(self._live.screens)),
        }

    def watch(self, version: int, frame: int, verdict: int) -> Answer:
        """Wait for news. The page says which frame and verdict it has, and gets them only if they are new."""
        view = self._live.watch(version)
        answer = self._secrets.mask_all({"problem": view.problem, "log": view.log, "doing": view.doing})
        answer |= {name: getattr(view, name) for name in ("version", "activity", "actions", "is_stopped")}
        if view.frame != frame:
            shown = self._live.frame(view.frame)
            answer["frame"] = shown and frame_data(view.frame, shown, self._screen(view.frame), self._secrets)
        if (view.verdict.number if view.verdict else 0) != verdict:
            answer["verdict"] = view.verdict and verdict_data(view.verdict, self._secrets)
            if view.verdict and self._project.read(view.verdict.file) == view.verdict.text:
                self._live.witnesses.keep(view.verdict.file, view.verdict.text)
        return dict(answer)

    def _screen(self, frame: int) -> Screen:
        if (shown := self._live.frame(frame)) is None:
            raise UsageError("the screen has changed. Point again")
        return self._live.aftermath.with_messages(shown.screen)

    def _widget(self, screen: Screen, index: int) -> Widget:
        if not 0 <= index < len(screen.widgets):
            raise UsageError("the screen has changed. Point again")
        return screen.widgets[index]

    def offers(self, file: str, frame: int, widget: int | None = None, point: tuple[int, int] = (50, 50)) -> Answer:
        screen = self._screen(frame)
        if widget is None:
            found, gestures = offers.offers_for_screen(screen), []
        else:
            chosen = self._widget(screen, widget)
            found, gestures = offers.offers_for(screen, chosen, point), offers.gestures_for(screen, chosen)
        found = offers.with_deadline(found, self._live.aftermath)
        return {"offers": self._writable(found, file), "gestures": self._writable(gestures, file)}

    def _writable(self, found: Sequence[Offer], file: str) -> list[Answer]:
        """Write a secret that has a name as ${NAME}, and leave out each offer with one that has none."""
        found = [
            each._replace(choices=self._project.attachments(file)) if each.asks == "File" else each for each in found
        ]
        masked = self._secrets.mask_all([offer._asdict() for offer in found], keep=frozenset({"kind", "asks"}))
        pairs = zip(found, masked, strict=True)
        return [new for old, new in pairs if new["sentence"].count(HIDDEN) == old.sentence.count(HIDDEN)]

    def destination(self, frame: int, widget: int, sentence: str) -> Answer:
        screen = self._screen(frame)
        return {"sentence": self._secrets.mask(offers.with_destination(screen, sentence, self._widget(screen, widget)))}

    def perform(self, file: str, sentence: str, words: str | None = None, is_secret: bool = False) -> Answer:
        answer = {}
        if words and is_secret and not REFERENCE.search(words):
            words = reference_to(words)
            answer["note"] = (
                f"The step says {words}, and this studio knows it until it ends. "
                f"Set the variable {words[2:-1]} wherever the scenario is run."
            )
        sentence = sentence if words is None else offers.filled_in(sentence, words)
        self._live.perform(self._drafts.of_steps(file, [step_of(sentence)]))
        return answer | {"sentence": sentence}

    def launch(self, file: str, text: str) -> Answer:
        """Start the app, unless another tab has."""
        scenario = self._drafts.up_to(file, text, 0)
        if self._live.view.version == 0:
            self._live.play(scenario, "starting")
        return {}

    def play(self, file: str, text: str = "", line: int = 0) -> Answer:
        """Start the app afresh, and take the steps down to a line."""
        self._live.play(self._drafts.up_to(file, text, line), "playing" if line else "starting")
        return {}

    def drop(self, file: str, text: str, line: int) -> Answer:
        """Find which of the opening steps may go."""
        scenario = self._drafts.to_run(file, text, line)
        written, lines = scenario.written, leading_navigation(scenario, self._live.navigation)
        if not (lines and scenario.compiled):
            raise UsageError("no step can be dropped while the scenario has a problem")

        def without(dropped: Sequence[int]) -> Scenario:
            return self._drafts.of_steps(
                file, [each for each in written.steps if each.line not in dropped], written.tags
            )

        may_replay = self._live.may_replay
        found = self._live.try_dropping(scenario, lines, without)
        return {"lines": list(found.lines), "message": self._secrets.mask(found.message), "may_replay": may_replay}

    def run(self, file: str, text: str, line: int) -> Answer:
        self._drafts.mask_secrets()
        self._live.run(self._drafts.to_run(file, text, line), file, text, is_saved=self._project.read(file) == text)
        return {}

    def prove(self, file: str, text: str, line: int) -> Answer:
        self._drafts.mask_secrets()
        self._live.prove(self._drafts.to_run(file, text, line), file, text, is_saved=self._project.read(file) == text)
        return {}

    def settle(self, verdict: int) -> Answer:
        """Make the change to the settings or the witness that a verdict offers, and run its scenario again."""
        last = self._live.view.verdict
        if not (last and last.number == verdict and (edit := last.result.edit)):
            raise UsageError("that verdict is an old one. Run the scenario again")
        if edit.kind == "ignore":
            add_to_ignore(self._project.root, edit.text)
            self._live.ignore(edit.text)
        is_saved = self._project.read(last.file) == last.text
        self._live.run(last.result.scenario, last.file, last.text, is_saved, edit.kind == "update-witness")
        return {}

    def stop(self) -> Answer:
        self._live.stop()
        return {}

    def map(self) -> Answer:
        graph = self._live.graph
        return {"map": html.atlas_part(graph, self._secrets) if len(graph.nodes) > 1 else None}
