"""Implements `gherkin2ltl prove`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.cli.running import exit_code
from gherkin2ltl_runner.execution.verdict.proof import Proof, ProofStatus
from gherkin2ltl_runner.files import discard, require_writable, write_atomically
from gherkin2ltl_runner.proving.prover import Progress, prove_all
from gherkin2ltl_runner.reports.html import proofs_html
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.proofs import print_proof, print_proof_summary, proofs_to_json
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

_REPORTS_OF_RUN = ("json_file", "junit", "report", "messages", "traces", "playwright_traces")


def prove_features(
    paths: Sequence[Path] | None, json_file: Path | None, report: Path | None, settings: Settings, secrets: Secrets
) -> Exit:
    printer, aside = Printer(secrets), Printer(secrets, stderr=True)

    def tell(progress: Progress) -> None:
        aside.line((f"  {progress.scenario.written.name}, replay {progress.replay}: {progress.doing}", "dim"))
        sys.stderr.flush()

    if report and report == json_file:
        raise UsageError(f"{report}: two reports cannot go to one file")
    for path in filter(None, (json_file, report)):
        require_writable(path)
        discard(path)  # an early end must not leave a green one behind
    with Runner(settings.model_copy(update=dict.fromkeys(_REPORTS_OF_RUN)), secrets) as runner:
        record = prove_all(runner, runner.load(paths), lambda proof: print_proof(printer, proof), tell)
    if json_file:
        write_atomically(json_file, proofs_to_json(record.proofs, secrets))
    print_proof_summary(printer, record.proofs, record.seconds)
    if report:
        write_atomically(report, proofs_html(record.proofs, settings.app or "", secrets, record.interrupted))
        printer.line((f"Report: {report}", "dim"))
    return Exit.INTERRUPTED if record.interrupted else max(map(_exit_code, record.proofs), default=Exit.PASSED)


def _exit_code(proof: Proof) -> Exit:
    if proof.status == ProofStatus.NEEDS_RESET:
        return Exit.BAD_SPEC
    return Exit.PASSED if proof.is_green else max(Exit.NOT_PASSED, exit_code([proof.control]))
