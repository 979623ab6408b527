"""Defines what an agent can ask for. Each public method is a tool, and its docstring is what the agent reads."""

import contextlib
import io
import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from urllib.parse import urljoin

from gherkin2ltl.errors import Problem, SpecError, UsageError
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import parse_document
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.catalog import all_examples
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl_runner.authoring.drafts import Drafts
from gherkin2ltl_runner.authoring.keywords import openings_of
from gherkin2ltl_runner.authoring.live import LiveApp, View
from gherkin2ltl_runner.authoring.project import Project
from gherkin2ltl_runner.checking import known_screens
from gherkin2ltl_runner.drivers import is_web
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.gui.model.origins import origin_of, own_origins
from gherkin2ltl_runner.mcp.screens import describe_screen
from gherkin2ltl_runner.proving.prover import prove_all
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.proofs import print_proof, print_proof_summary
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets, resolved
from gherkin2ltl_runner.selection import compiler_for
from gherkin2ltl_runner.settings import Settings

DRAFT = "features/draft.feature"  # the name under which a text is compiled. Nothing is written there
PER_SECTION = 4  # phrases, when none is asked for
FEW = 10  # scenarios, up to which each pass is named


class Tools:
    def __init__(self, settings: Settings, secrets: Secrets) -> None:
        self._runner = Runner(settings, secrets)  # it owns the `start` command, which outlives each run
        self._settings, self._secrets = settings.model_copy(update={"start": None}), secrets
        self._project = Project(settings.root)
        self._drafts = Drafts(self._project, self._runner)
        self._live: LiveApp | None = None
        self._saved: dict[str, str] = {}

    def phrases(self, about: str = "") -> str:
        """List the sentences that a step can be: a few of each kind, or all that have a word, such as "select" or "row"."""
        own = self._drafts.glossary(DRAFT).definitions
        lines = [] if about else ["These are a few of each kind. Give `about` a heading or a word for the rest."]
        lines += [f"{each.phrase}  # the project's own" for each in own if about.casefold() in each.phrase.casefold()]
        for section, group in groupby(all_examples(), key=lambda example: example.section):
            found = [each for each in group if about.casefold() in f"{section} {each.text} {each.note}".casefold()]
            lines += [f"## {section}"] if found else []
            for each in found if about else found[:PER_SECTION]:
                lines += [each.text + (f"  # {each.note}" if each.note else ""), *each.argument]
        return "\n".join(lines) or f"No phrase has {about!r}. Call it with no word to see the kinds."

    def check(self, text: str = "", file: str = "") -> str:
        """Find the problems in a text (steps, scenarios or a feature) or a .feature file, with no app.

        If it has one scenario and no errors, this also says how each step is read.
        """
        name, text = self._source(text, file)
        screens = known_screens(self._settings)
        scenario, problems = self._drafts.check(name, text, 1, screens)
        lines = [
            describe_problem(each, text if each.file == str(self._project.path(name)) else "") for each in problems
        ]
        if scenario and scenario.compiled and len(parse_document(text, name).scenarios) == 1:
            lines += [
                f"{each.step.keyword} {each.step.text}\n  {' '.join(each.sentences)}" for each in read_back(scenario)
            ]
        return "\n".join(lines if problems else ["No problems.", *lines])

    def screen(self, about: str = "") -> str:
        """Show the app's screen as the steps that it takes, and its texts. This starts the app if need be.

        With `about`, show only the widgets that have those words, with each action and check that fits them.
        """
        live = self._started()
        frame = live.frame(live.watch(live.view.version).frame)
        return describe_screen(frame.screen, about) if frame else self.restart()

    def try_step(self, step: str) -> str:
        """Take a step on the screen as it is, such as: I tap "Save". Several go on lines of their own.

        A check, such as I see "Saved", says whether it holds. The answer shows the screen after the last step.
        """
        live = self._started()
        lines = [line.strip() for line in step.strip().split("\n")]
        keyed = (
            line if re.match(r'(Given|When|Then|And|But|\*) |[|#]|"""|$', line) else f"When {line}" for line in lines
        )
        (scenario, *_), before = self._compile("\n".join(keyed)), live.frame(live.view.frame)
        live.perform(scenario)
        frame = live.frame(live.view.frame)
        if frame is None or (before and before.screen.content == frame.screen.content):
            return "Done. The screen is as it was."
        return f"Done.\n{describe_screen(frame.screen)}"

    def restart(self) -> str:
        """Reset the app to its clean state, launch it, and show its first screen."""
        live = self._app()
        live.play(self._drafts.of_steps(DRAFT, ()), "starting")
        frame = live.frame(_when_idle(live).frame)
        if live.view.problem or frame is None:
            raise UsageError(live.view.problem or "the app did not start")
        return describe_screen(frame.screen)

    def run(self, text: str = "", file: str = "") -> str:
        """Run scenarios, each from a reset app, and give the verdicts with their reasons.

        Give a text (steps, scenarios or a feature), or a file, FILE:LINE or folder of the project, or neither for all.
        After a text, `screen` shows where its last scenario ended.
        """
        if not text:
            with self._own_runner() as runner:
                return _verdicts(runner.run(self._load(runner, file)).results)
        scenarios, live, results = self._compile(text), self._app(), []
        for scenario in scenarios:
            earlier = live.view.verdict
            live.run(scenario, DRAFT, text, is_saved=False)
            if (verdict := _when_idle(live).verdict) is None or verdict is earlier:
                raise UsageError(live.view.problem)
            results.append(verdict.result)
        return _verdicts(results)

    def save(self, file: str, text: str) -> str:
        """Write a new .feature file in the project, such as features/cart.feature, or rewrite one that you saved."""
        text = _as_feature(text, Path(file).stem).rstrip() + "\n"
        self._compile(text, file)
        self._project.save(file, text, self._saved.get(file))
        self._saved[file] = text
        return f"Saved {file}. Run the file once: that stores the ways found in witnesses/, for later runs to replay."

    def prove(self, file: str) -> str:
        """Break the app under each passing scenario of a file, FILE:LINE or folder, and say which faults it misses.

        Where it can, the answer gives the steps that would notice them.
        """
        with self._own_runner() as runner, contextlib.redirect_stdout(io.StringIO()) as printed:
            record, printer = prove_all(runner, self._load(runner, file)), Printer(self._secrets)
            print_proof_summary(printer, record.proofs, record.seconds)
            for proof in sorted(record.proofs, key=lambda each: each.is_green):
                print_proof(printer, proof)
        return printed.getvalue().strip()

    def close(self) -> None:
        self._close_app()
        self._runner.close()

    def _source(self, text: str, file: str) -> tuple[str, str]:
        if text:
            return file or DRAFT, _as_feature(text)
        if not file or (stored := self._project.read(file)) is None:
            raise UsageError(f"give a text, or one of the project's files: {', '.join(self._project.names())}")
        return file, stored

    def _compile(self, text: str, name: str = DRAFT) -> list[Scenario]:
        text = _as_feature(text)
        document = parse_document(text, str(self._project.path(name)))
        compilation = compiler_for(self._settings).compile_document(document, self._drafts.glossary(name))
        try:
            scenarios = self._runner.preflight(compilation, allow_undefined=False)
        except SpecError as error:
            raise UsageError("\n".join(describe_problem(each, text) for each in error.problems)) from None
        if not scenarios:
            raise UsageError("there is no scenario in this text")
        return self._within_limits(scenarios)

    def _load(self, runner: Runner, file: str) -> list[Scenario]:
        path = self._project.root / file
        if not self._project.contains(path):
            raise UsageError(f"{file} is not inside {self._project.root}")
        return self._within_limits(runner.load([Path(os.path.relpath(path))] if file else None))

    def _within_limits(self, scenarios: list[Scenario]) -> list[Scenario]:
        """Refuse a step that attaches a file from outside the project, or opens another site."""
        for scenario in scenarios:
            for problem in self._oversteps(scenario):
                raise UsageError(f"{scenario.written.file}: {problem}")
        return scenarios

    def _oversteps(self, scenario: Scenario) -> Iterator[str]:
        app = self._settings.app or ""
        for step, action in scenario.actions:
            value, folder = resolved(action, {}).value or "", Path(scenario.written.file).parent
            if action.verb == Verb.ATTACH and ("${" in value or not self._project.contains(folder / value)):
                yield f"{step.text}: this server attaches only files inside the project"
            if action.verb in (Verb.OPEN, Verb.OPEN_TAB) and is_web(app) and not _is_of_the_app(value, app):
                yield f"{step.text}: this server opens only the app's own addresses"

    def _app(self) -> LiveApp:
        if self._live is None:
            self._runner.start_app()
            self._drafts.mask_secrets()
            self._live = LiveApp(self._settings, self._secrets)
        return self._live

    def _started(self) -> LiveApp:
        if not self._app().view.frame:
            self.restart()
        return self._app()

    def _own_runner(self) -> Runner:
        """Make a runner as the command line does. It needs the device to itself."""
        self._close_app()
        self._runner.start_app()
        return Runner(self._settings, self._secrets)

    def _close_app(self) -> None:
        if self._live:
            self._live.close()
        self._live = None


def _is_of_the_app(address: str, app: str) -> bool:
    # A browser reads a backslash as a slash, and a remembered value could be any address.
    is_plain = not re.search(r"\\|^\s|^/?\$\{|^///", address)
    return is_plain and origin_of(urljoin(app, address)) in own_origins(app)


def _when_idle(live: LiveApp) -> View:
    view = live.view
    while view.activity != "idle":
        view = live.watch(view.version)
    return view


def _as_feature(text: str, name: str = "Draft") -> str:
    """Put the headings that are missing before steps or scenarios."""

    def has(*kinds: str) -> bool:
        openings = openings_of(text, *kinds)
        return any(line.lstrip().startswith(openings) for line in text.split("\n"))

    if has("feature"):
        return text
    return f"Feature: {name}\n" + ("" if has("scenario", "scenario_outline") else f"Scenario: {name}\n") + text


def describe_problem(problem: Problem, text: str = "") -> str:
    """Word a problem. Given its file's text, quote the line, since an agent cannot count to it."""
    lines = text.split("\n")
    place = lines[problem.line - 1].strip() if text and problem.line <= len(lines) else f"{problem.file}:{problem.line}"
    return f"{place}\n  {problem.severity}: {problem.message}\n{textwrap.indent(problem.advice, '  ')}".rstrip()


def _verdicts(results: Sequence[Result]) -> str:
    """Give the tally first, then what is not green. In a long run, a plain pass is only counted."""
    counts = Counter(result.status for result in results)
    lines = [", ".join(f"{count} {status}" for status, count in counts.items())] if len(results) > 1 else []
    for result in sorted(results, key=lambda each: each.is_green):
        written = result.scenario.written
        if len(results) <= FEW or result.warnings or not result.is_green:
            place = "" if written.file.endswith(Path(DRAFT).name) else f" ({written.file}:{written.line})"
            lines += [f"{result.status}: {written.name}{place}", *(f"  {line}" for line in account(result))]
    if Status.FAILED in counts:
        lines.append("A run stops at one failure, and judges absences last. Run a text, then `screen`, to see it all.")
    return "\n".join(lines)
