"""Implements `gherkin2ltl export`."""

from pathlib import Path

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode
from gherkin2ltl.language.lowering.stages import ExternalStep, StatedFormula
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.running import exit_code
from gherkin2ltl_runner.execution.verdict.result import Status
from gherkin2ltl_runner.reports.console import print_result
from gherkin2ltl_runner.reports.export.writing import Export
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def export_witness(path: Path, out: Path, settings: Settings, secrets: Secrets) -> Exit:
    with Runner(settings.model_copy(update={"frozen": True}), secrets) as runner:
        scenario, *others = runner.load([path], allow_undefined=False)
        if others:
            raise UsageError(f"{path} has {len(others) + 1} scenarios; pick one, as FILE:LINE")
        if scenario.mode != Mode.PLAINEST or any(isinstance(s, StatedFormula | ExternalStep) for s in scenario.stages):
            raise UsageError("export takes a plain scenario: with no @always, @possible, stated formula or Python step")
        export = Export(out, settings, secrets)
        worker = runner.worker()
        worker.wants_locators = True
        result = runner.run_one(scenario, worker)
        if result.status != Status.PASSED:
            print_result(Printer(secrets), result)
            return exit_code([result]) or Exit.NOT_PASSED
        worker.close()  # the test needs the device
        variables = export.write(scenario.written.name, worker.context.session.trace)
    print(f"Wrote {out}" + (f". It reads {', '.join(variables)} from the environment" if variables else ""))
    return Exit.PASSED
