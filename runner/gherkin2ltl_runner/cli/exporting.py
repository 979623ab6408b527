"""`gherkin2ltl export`."""

from pathlib import Path

from gherkin2ltl.errors import SpecError, UsageError
from gherkin2ltl.language.compiler import Mode
from gherkin2ltl.language.lowering.stages import StatedFormula
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.running import exit_code, unrunnable
from gherkin2ltl_runner.cli.selection import compile_paths
from gherkin2ltl_runner.execution.scenario.run import run_scenario
from gherkin2ltl_runner.execution.verdict.result import Status
from gherkin2ltl_runner.factory import equip
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.reports.console import print_result
from gherkin2ltl_runner.reports.export import to_pytest
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def export_witness(path: Path, out: Path, settings: Settings, secrets: Secrets) -> Exit:
    compilation = compile_paths([path], settings)
    if problems := [
        *compilation.problems,
        *unrunnable(compilation.scenarios),
    ]:
        raise SpecError(problems)
    if len(compilation.scenarios) != 1:
        raise UsageError(f"{path} has {len(compilation.scenarios)} scenarios; pick one, as FILE:LINE")
    [scenario] = compilation.scenarios
    if scenario.mode != Mode.PLAINEST or any(isinstance(stage, StatedFormula) for stage in scenario.stages):
        raise UsageError("export takes a plain scenario: with no @always, @possible or stated formula")
    worker = equip(settings.model_copy(update={"frozen": True}), secrets)
    session = worker.context.session
    try:
        worker.wants_locators = True
        result = run_scenario(scenario, worker)
    finally:
        worker.close()
    if result.status != Status.PASSED:
        print_result(Printer(secrets), result)
        return exit_code([result])
    write_atomically(out, to_pytest(result, session.trace, settings, secrets))
    print(f"Wrote {out}")
    return Exit.PASSED
