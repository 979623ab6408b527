"""Joins a run of the behave command to a Runner: its settings, the app's start, @skip and @xfail, and the reports."""

import contextlib
import sys
import traceback
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from behave.runner import ModelRunner
from rapidfuzz.distance import OSA

from gherkin2ltl.errors import Gherkin2LtlError
from gherkin2ltl.language.compiler import Compilation
from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Document, read_document
from gherkin2ltl_runner.app_server import interrupt_on_sigterm
from gherkin2ltl_runner.execution.verdict.expectations import with_xfail
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.reports.console import annotate
from gherkin2ltl_runner.reports.printer import Printer, safe
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import KEYS, load_settings
from gherkin2ltl_runner.under_behave.bridge import Bridge
from gherkin2ltl_runner.under_behave.lost_lines import require_whole_suite
from gherkin2ltl_runner.under_behave.matching import glossary_of, register

MIN_SLIP = 6  # letters in a setting's name. One letter off a shorter name is as likely the user's own data


def join() -> None:
    """Define our steps, and take part in the behave run that is loading the caller."""
    folder = register()
    callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(sys._getframe(1)))
    behave = next((each for each in callers if isinstance(each, ModelRunner)), None)
    if behave:
        _BehaveRun(behave, folder)


class _BehaveRun(Bridge):
    def __init__(self, behave: Any, folder: Path) -> None:
        super().__init__(behave, lambda compilation, known: self._runner.preflight(compilation, remembered=known))
        self._folder = folder
        self._documents: dict[str, Document] = {}
        self._failure: Gherkin2LtlError | None = None  # of the set-up. Each built-in step fails with it
        behave.run_model = partial(self._run_model, behave.run_model)
        if not behave.config.dry_run:
            with contextlib.suppress(Gherkin2LtlError):  # now, since behave ends at a file that it cannot parse
                self._runner.discard_reports()

    @cached_property
    def _runner(self) -> Runner:
        return Runner(load_settings(_settings_in(self.behave.config.userdata)))

    @cached_property
    def worker(self) -> Worker:
        if self._failure:
            raise self._failure
        self._runner.check_report_paths()
        return self._runner.worker()

    @property
    def glossary(self) -> Glossary:
        return glossary_of(self._folder)

    def document(self, file: str) -> Document:
        """Read the file ourselves, so that a scenario means the same as under `gherkin2ltl run`."""
        if file not in self._documents:
            self._documents[file] = read_document(Path(file))
        return self._documents[file]

    def masked(self, text: str) -> str:
        return safe(text, self._runner.secrets) if "_runner" in vars(self) else text

    def on_result(self, result: Result) -> None:
        if result.status in (Status.PASSED, Status.UNDEFINED) and (lines := account(result)):
            self._say(f"{result.scenario.written.name}:", *lines)

    def on_failure(self, result: Result) -> None:
        if not with_xfail(result).is_green:
            with contextlib.redirect_stdout(sys.__stdout__):
                annotate(Printer(self._runner.secrets), result)

    def _say(self, *lines: str) -> None:
        print(self.masked("\n".join(f"      {line}" for line in lines)), file=sys.__stderr__, flush=True)

    def _run_model(self, run_model: Any, *arguments: Any) -> bool:
        behave = self.behave
        require_whole_suite(behave, self.glossary)
        if behave.config.dry_run:
            return bool(run_model(*arguments))
        interrupt_on_sigterm()
        selected = [s for feature in behave.features for s in feature.walk_scenarios() if s.should_run(behave.config)]
        for scenario in selected:
            if "skip" in map(str.lower, scenario.effective_tags):
                scenario.skip()
            else:
                scenario.run = partial(self._run_scenario, scenario, scenario.run)
        try:
            self._set_up()
            return bool(run_model(*arguments))
        finally:
            if "_runner" in vars(self):
                self._finish(selected)

    def _set_up(self) -> None:
        try:
            documents = [self.document(feature.filename) for feature in self.behave.features]
            self._runner.preflight(Compilation(documents=documents, glossaries={(): self.glossary}))
            self._runner.start_app()  # before the hooks, which may need it
        except Gherkin2LtlError as error:
            self._failure = error

    def _run_scenario(self, scenario: Any, run: Any, behave: Any) -> bool:
        """Run one attempt, record its result, and return whether behave should count it as failed."""
        place = scenario.filename, scenario.line
        self.earlier_attempt = self.results.pop(place, None)
        has_failed = run(behave)
        outcome = self.result_of(scenario)
        self.results[place] = result = with_xfail(outcome)
        if result.status == Status.XFAILED:
            self._say("It is tagged @xfail, so this failure counts as skipped.")
            for step in (step for step in scenario.all_steps if step.status.has_failed()):
                step.status = type(step.status).skipped
            scenario.set_status("skipped")
            return False
        if result.status != outcome.status:
            self._say(result.message)
            scenario.error_message = result.message
            scenario.set_status("failed")
            return True
        return bool(has_failed)

    def _finish(self, selected: list[Any]) -> None:
        results = [self.results.get((each.filename, each.line)) or self.result_of(each) for each in selected]
        with self._runner as runner:
            try:
                runner.report(runner.record(results, self.behave.aborted))
            except Gherkin2LtlError as error:
                sys.exit(self.masked(f"error: {error}"))


def _settings_in(userdata: Mapping[str, str]) -> dict[str, str]:
    """Pick the settings, and what is a slip away from one, out of -D, which also carries the user's own data."""
    given = {}
    for key, value in userdata.items():
        name = key.replace("-", "_")
        near = [known for known in KEYS if OSA.distance(name, known) == 1 and name != f"{known}s"]
        if name in KEYS or any(len(known) >= MIN_SLIP for known in near):
            given[key] = value
        elif near:
            print(f"Warning: -D {key} is no setting of gherkin2ltl's; the nearest is {near[0]!r}", file=sys.__stderr__)
    return given
