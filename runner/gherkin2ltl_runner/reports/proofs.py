"""Renders what `prove` found, for the console and as JSON."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gherkin2ltl_runner.execution.verdict.proof import Fate, Mutant, Proof, ProofStatus
from gherkin2ltl_runner.reports.machine import identity_of
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.reports.text import counted
from gherkin2ltl_runner.secrets.redaction import Secrets

FORMAT = "gherkin2ltl-proof/1"
_CODES = frozenset({"status", "kind", "file"})  # programs read these, so they are masked apart or not at all
_COLOURS = {ProofStatus.PROVED: "green", ProofStatus.WEAK: "red"}
_MARKS = {
    Fate.CAUGHT: ("notices", "green"),
    Fate.SURVIVED: ("MISSES", "bold red"),
    Fate.UNDECIDED: ("unknown", "yellow"),
}


def print_proof(printer: Printer, proof: Proof) -> None:
    written = proof.scenario.written
    printer.line(
        (f"{proof.status:<12}", f"bold {_COLOURS.get(proof.status, 'yellow')}"),
        f" {written.name}  ",
        (f"{written.file}:{written.line}, {counted(proof.replays, 'replay')}, {proof.seconds:.1f} s", "dim"),
    )
    for mutant in proof.with_fate(*_MARKS):
        mark, style = _MARKS[mutant.fate]
        red = f"  (red at line {mutant.caught_at})" if mutant.fate == Fate.CAUGHT and mutant.caught_at else ""
        printer.line((f"    {mark:<8}", style), f" line {mutant.step.line}: {mutant.fault}", (red, "dim"))
        if mutant.fate == Fate.UNDECIDED and not proof.message:
            printer.line(" " * 13 + mutant.message.partition("\n")[0])
        if mutant.fate == Fate.SURVIVED:
            message = "\n".join([f"It still passes if {mutant.fault}.", *_advice([mutant])])
            printer.annotate(written.file, mutant.step.line, "error", f"{mutant.kind}: {written.name}", message)
    for line in (*_advice(proof.with_fate(Fate.SURVIVED)), *proof.message.splitlines()):
        printer.line(f"    {line}")
    if preparations := proof.with_fate(Fate.PREPARES):
        printer.line(("    These steps only prepare, so it may pass if:", "dim"))
        for mutant in preparations:
            printer.line((f"        line {mutant.step.line}: {mutant.fault}", "dim"))
    sys.stdout.flush()


def _advice(survivors: Sequence[Mutant]) -> list[str]:
    lines = []
    for offer in dict.fromkeys(mutant.offer for mutant in survivors):
        helped = [mutant for mutant in survivors if mutant.offer == offer]
        which = " and ".join(f"{mutant.kind} at line {mutant.step.line}" for mutant in helped)
        if len(helped) == len(survivors):
            which = "that" if len(helped) == 1 else "those"
        if offer:
            lines += [
                f"To notice {which}, add after line {offer.after_line}:",
                *(f"    {step}" for step in offer.steps),
            ]
        else:
            lines.append(
                f"No step on the last screen was seen to notice {which}. Go to where the result shows, and check it."
            )
    return lines


def print_proof_summary(printer: Printer, proofs: Sequence[Proof], seconds: float) -> None:
    counts = Counter(proof.status for proof in proofs)
    tally = ", ".join(f"{counts[status]} {status}" for status in ProofStatus if counts[status])
    caught, tried = (sum(len(proof.with_fate(*fates)) for proof in proofs) for fates in ([Fate.CAUGHT], _MARKS))
    printer.line()
    printer.line(
        (f"{counted(len(proofs), 'scenario')}: {tally}. Noticed {caught} of {counted(tried, 'fault')}.", "bold"),
        (f"  ({counted(sum(proof.replays for proof in proofs), 'replay')}, {seconds:.1f} s)", "dim"),
    )


def proofs_to_json(proofs: Sequence[Proof], secrets: Secrets) -> str:
    scenarios = [secrets.mask_all(_scenario(proof, secrets), keep=_CODES) for proof in proofs]
    return json.dumps({"format": FORMAT, "scenarios": scenarios}, indent=2) + "\n"


def _scenario(proof: Proof, secrets: Secrets) -> dict[str, Any]:
    return {
        **identity_of(proof.scenario.written, secrets),
        "status": proof.status.value,
        "ok": proof.is_green,
        "message": proof.message,
        "mutants": [*map(_mutant, proof.with_fate(Fate.CAUGHT, Fate.SURVIVED))],
        "preparations": [*map(_mutant, proof.with_fate(Fate.PREPARES))],
        "undecided": [*map(_mutant, proof.with_fate(Fate.UNDECIDED))],
        "writes": list(proof.writes),
        "replays": proof.replays,
        "seconds": round(proof.seconds, 3),
    }


def _mutant(mutant: Mutant) -> dict[str, Any]:
    offer = mutant.offer
    return {
        "kind": mutant.kind.value,
        "line": mutant.step.line,
        "caught": mutant.fate == Fate.CAUGHT,
        "fault": mutant.fault,
        "caught_at": mutant.caught_at,
        "message": mutant.message,
        "offer": offer and {"after_line": offer.after_line, "steps": list(offer.steps)},
    }
