"""`gherkin2ltl run`."""

import time
from collections.abc import Sequence
from pathlib import Path

from gherkin2ltl.errors import Problem, SpecError
from gherkin2ltl.language.compiler import Compilation, Compiler, Scenario
from gherkin2ltl.language.frontend.gherkin import Document, ScenarioSource, Step
from gherkin2ltl.language.ir.steps import PythonStep
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.selection import compile_paths, project_glossary, require_some, shard_of
from gherkin2ltl_runner.execution.preflight import unsupported
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.execution.workers.pool import WorkerPool, settings_for_workers
from gherkin2ltl_runner.factory import assistant_for, equip
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in
from gherkin2ltl_runner.reports.console import print_result, print_summary
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.progress import DataNotice
from gherkin2ltl_runner.reports.writing import check_paths, report_path, write_reports
from gherkin2ltl_runner.secrets.discovery import add_secrets_in, unset_secrets
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def run_features(paths: Sequence[Path] | None, settings: Settings, secrets: Secrets) -> Exit:
    began, printer = time.monotonic(), Printer(secrets)
    compilation = compile_paths(paths, settings)
    require_some(compilation, settings)
    add_secrets_in(compilation.documents, compilation.glossaries.values(), secrets)
    scenarios = shard_of(compilation.scenarios, settings.shard)
    if problems := [
        *compilation.malformed,
        *unrunnable(scenarios),
        *(p for each in scenarios for p in unsupported(each, settings)),
    ]:
        raise SpecError(dict.fromkeys([*compilation.problems, *problems]))
    check_paths(settings, secrets)
    notice = DataNotice(settings, secrets)
    notice.before_the_run()
    assistant = assistant_for(settings, secrets)
    workers = [
        equip(each, secrets, assistant=assistant) for each in settings_for_workers(settings)[: max(len(scenarios), 1)]
    ]
    pool, interrupted = WorkerPool(workers, lambda result: print_result(printer, result)), False
    try:
        pool.run(scenarios)
    except KeyboardInterrupt:
        interrupted = True
    finally:
        results = pool.results(scenarios)
        try:
            print_summary(printer, results, time.monotonic() - began)
            notice.after_the_run(workers)
        finally:
            write_reports(results, workers, settings, secrets)
    if (interrupted or settings.report or exit_code(results)) and report_path(settings).exists():
        printer.line((f"{'Interrupted. ' * interrupted}Report: {report_path(settings)}", "dim"))
    return Exit.INTERRUPTED if interrupted else exit_code(results)


def _python_steps_in(scenario: Scenario) -> list[Problem]:
    message = "this step is defined in Python, so its scenario runs only under behave. Leave it out with --tags"
    foreign = (parsed.step for parsed in scenario.parsed_steps if parsed.parts == (PythonStep(),))
    return [Problem(scenario.written.file, step.line, message, code="python-step") for step in foreign]


def unrunnable(scenarios: Sequence[Scenario]) -> list[Problem]:
    return [problem for each in scenarios for problem in (*_python_steps_in(each), *unset_secrets(each))]


def exit_code(results: Sequence[Result]) -> Exit:
    def code(result: Result) -> Exit:
        if result.status in (Status.ERROR, Status.UNDEFINED):
            return Exit.ENVIRONMENT if result.device_lost else Exit.BAD_SPEC
        return Exit.PASSED if result.status == Status.PASSED else Exit.NOT_PASSED

    return max(map(code, results), default=Exit.PASSED)


def scenario_of(texts: Sequence[str], option: str, settings: Settings) -> Scenario:
    """Steps from the command line, as a scenario's Given."""
    steps = tuple(
        Step(line, "Given", text, "given", text) for line, text in enumerate(texts or ["I launch the app"], 1)
    )
    compiler, compilation = Compiler(predicates=definitions_in), Compilation()
    glossary = project_glossary(settings)
    compiler.add(Document(option, [ScenarioSource(option, 1, option, "", (), steps)]), glossary, compilation)
    if problems := [*glossary.problems, *compilation.problems, *unset_secrets(compilation.scenarios[0])]:
        raise SpecError(problems)
    return compilation.scenarios[0]
