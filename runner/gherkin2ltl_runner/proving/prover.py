"""Proves scenarios: a control run, a replay for each fault, the steps for the survivors, and a closing control run."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gherkin2ltl.errors import SpecError, UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.definitions import steps_folders
from gherkin2ltl.language.frontend.gherkin import Document
from gherkin2ltl.language.lowering.stages import Outcomes
from gherkin2ltl_runner.execution.verdict.assumptions import Reason
from gherkin2ltl_runner.execution.verdict.expectations import is_tagged, left_out
from gherkin2ltl_runner.execution.verdict.proof import Fate, Mutant, Offer, Proof, ProofStatus
from gherkin2ltl_runner.execution.verdict.result import Result, Status, skipped
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.proving.faults import Fault, FaultPlan, WrittenAction, written_actions
from gherkin2ltl_runner.proving.offers import Draft, drafts, reloads
from gherkin2ltl_runner.proving.replays import Replay, Replayer
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.selection import compiler_for

MAX_DRAFTS = 3  # that are run for one survivor
_ON_A_SOCKET = "messages on a WebSocket"
_UNSTEADY = (
    "It passed before the faults, but not after them, so a red run may not have been their doing.\n"
    "If the app keeps state on a server, give --reset a command that restores it."
)


class Progress(NamedTuple):
    """Says which replay is about to start."""

    scenario: Scenario
    replay: int  # from 1
    doing: str


class ProofRecord(NamedTuple):
    proofs: Sequence[Proof]
    seconds: float
    interrupted: bool


def prove_all(
    runner: Runner,
    scenarios: Sequence[Scenario],
    on_proof: Callable[[Proof], None] = lambda _: None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> ProofRecord:
    """Prove the scenarios on `jobs` workers. After Ctrl-C the record says so, and holds the proofs so far."""
    proofs: dict[int, Proof] = {}  # by the id of the scenario

    def each(scenario: Scenario, worker: Worker) -> Result:
        proof = prove_one(runner, scenario, worker, on_progress)
        proofs[id(proof.control.scenario)] = proof
        return proof.control

    def proof_of(result: Result) -> Proof:
        status = ProofStatus.SKIPPED if result.status == Status.SKIPPED else ProofStatus.NOT_PASSING
        return proofs.get(id(result.scenario)) or Proof(result, status, message=result.message)

    record = runner.run(scenarios, lambda result: on_proof(proof_of(result)), each)
    return ProofRecord([*map(proof_of, record.results)], record.seconds, record.interrupted)


def prove_one(
    runner: Runner, scenario: Scenario, worker: Worker, on_progress: Callable[[Progress], None] = lambda _: None
) -> Proof:
    """Find which faults one scenario would notice, in this thread. It changes no witness."""
    if is_tagged(scenario.written, "@skip") or is_tagged(scenario.written, "@xfail"):
        return Proof(left_out(scenario), ProofStatus.SKIPPED)
    began = time.monotonic()
    with Replayer.on(runner, worker) as replayer:
        try:
            proof = _Prover(runner, replayer, scenario, on_progress).prove()
        except UsageError as error:  # its witness is damaged
            proof = Proof(
                Result(scenario, Status.ERROR, message=str(error)), ProofStatus.NOT_PASSING, message=str(error)
            )
    return replace(proof, replays=replayer.count, seconds=time.monotonic() - began)


class _Survivor(NamedTuple):
    fault: Fault
    drafts: list[Draft]
    seen_red: Draft | None  # the one that was tried where the faulty run ended, if it failed there


class _Prover:
    def __init__(
        self, runner: Runner, replayer: Replayer, scenario: Scenario, on_progress: Callable[[Progress], None]
    ) -> None:
        self._runner, self._replayer, self._on_progress = runner, replayer, on_progress
        self._given, self._scenario = scenario, replace(scenario, mode=Mode.PLAINEST)  # one way shows what it checks
        self._mutants: dict[int, Mutant] = {}  # by the id of the fault
        self._seen_red: set[Draft] = set()
        self._passing: dict[Draft, bool] = {}  # on the sound app
        self._ends_on_a_sound_pass = False

    def prove(self) -> Proof:
        replayer, scenario = self._replayer, self._scenario
        witness = replayer.stored_witness(self._given) if scenario.compiled else None
        if replayer.blocks_writes and witness and witness.effects and witness.effects.writes:
            return _needing_a_reset(
                skipped(scenario), [each for some in witness.effects.writes.values() for each in some]
            )
        replayer.adopt(scenario, witness)
        self._tell("the sound app")
        control = replayer.first(scenario)
        if replayer.blocks_writes and (writes := _writes_held_back(control)):
            return _needing_a_reset(control.result, writes)
        if not control.result.has_held:
            return Proof(control.result, ProofStatus.NOT_PASSING, message=control.result.message)
        actions = written_actions(scenario, control.trace)
        faults = FaultPlan(actions, control.exchanges, self._runner.secrets, replayer.settings.ignore).faults()
        if not faults:
            return Proof(control.result, ProofStatus.NO_FAULTS, message="It has no action that could be broken.")
        if any(each.position.effects and each.position.effects.accepted_writes for each in actions):
            control = replayer.with_reload(control)
        survivors = [each for fault in faults if (each := self._try(fault, actions, control))]
        for survivor in survivors:
            if draft := next(
                (each for each in survivor.drafts if self._holds_up(each, survivor, control.result)), None
            ):
                offer = Offer(draft[0].line - 1, tuple(f"{step.keyword} {step.text}" for step in draft))
                self._mutants[id(survivor.fault)] = replace(self._mutants[id(survivor.fault)], offer=offer)
        return self._close(control)

    def _tell(self, doing: str) -> None:
        self._on_progress(Progress(self._given, self._replayer.count + 1, doing))

    def _faulty(self, scenario: Scenario, fault: Fault, doing: str) -> tuple[Fate, Replay]:
        self._tell(doing)
        self._ends_on_a_sound_pass = False
        replay = self._replayer.faulty(scenario, fault)
        result = replay.result
        if not replay.has_met_its_fault or result.status == Status.ERROR or result.reason == Reason.UNSTEADY:
            return Fate.UNDECIDED, replay
        # `has_held` is the oracle's answer. That an evidence rule would lower it is no merit of the sentences.
        return (Fate.SURVIVED if fault.counts else Fate.PREPARES) if result.has_held else Fate.CAUGHT, replay

    def _try(self, fault: Fault, actions: Sequence[WrittenAction], control: Replay) -> _Survivor | None:
        """Replay with a fault, and note its fate."""
        mutant = self._mutants[id(fault)] = Mutant(
            fault.kind, fault.step, fault.clause, Fate.UNDECIDED, None, fault.obstacle
        )
        if fault.obstacle:
            return None
        fate, replay = self._faulty(self._scenario, fault, f"{fault.kind} at line {fault.step.line}")
        result, mutant = replay.result, replace(mutant, fate=fate)
        if fate == Fate.CAUGHT:
            mutant = replace(mutant, caught_at=result.step.line if result.step else None, message=result.message)
        elif fate == Fate.UNDECIDED:
            mutant = replace(
                mutant, message="The app did not send that request again." if result.has_held else result.message
            )
        self._mutants[id(fault)] = mutant
        return self._survivor(fault, actions, control, replay) if fate == Fate.SURVIVED else None

    def _survivor(self, fault: Fault, actions: Sequence[WrittenAction], control: Replay, replay: Replay) -> _Survivor:
        """Draft steps against a fault. Trying one while the faulty app is still open saves a replay."""
        if control.reloaded and fault.tampering:
            replay = self._replayer.with_reload(replay)
        found = list(dict.fromkeys(drafts(self._scenario, actions, fault, control, replay, self._runner.secrets)))
        due = (each for each in found if reloads(each) == bool(replay.reloaded))
        draft = min(due, key=lambda each: each not in self._seen_red, default=None)  # one edit may serve several
        edited = draft and self._with_steps(draft)
        last = edited.stages[-1] if edited else None
        checks = (
            [each for each in last.checks if draft and each.step == draft[-1]] if isinstance(last, Outcomes) else []
        )
        if not (draft and checks and self._replayer.goes_red(checks)):
            return _Survivor(fault, found[:MAX_DRAFTS], None)
        self._seen_red.add(draft)
        return _Survivor(fault, [*dict.fromkeys([draft, *found])][:MAX_DRAFTS], draft)

    def _holds_up(self, draft: Draft, survivor: _Survivor, control: Result) -> bool:
        """Return whether the steps catch the fault, and pass on the sound app."""
        edited = self._with_steps(draft)
        if edited is None or self._passing.get(draft) is False:
            return False
        if draft != survivor.seen_red and not self._catches(edited, draft, survivor.fault):
            return False
        if draft not in self._passing:
            self._passing[draft] = self._passes(edited, control)
        return self._passing[draft]

    def _with_steps(self, draft: Draft) -> Scenario | None:
        written, compiler = self._scenario.written, compiler_for(self._replayer.settings)
        document = Document(written.file, [replace(written, steps=(*written.steps, *draft))])
        compilation = compiler.compile_document(document, compiler.glossary(steps_folders(Path(written.file))))
        try:
            edited = replace(self._runner.preflight(compilation, allow_undefined=False)[0], mode=Mode.PLAINEST)
        except SpecError:  # nothing may follow a stated formula, for one
            return None
        self._replayer.adopt(edited, self._replayer.copied_witness(self._scenario))
        return edited

    def _catches(self, edited: Scenario, draft: Draft, fault: Fault) -> bool:
        fate, replay = self._faulty(edited, fault, f"a new step against {fault.kind} at line {fault.step.line}")
        step = replay.result.step
        return fate == Fate.CAUGHT and replay.result.status == Status.FAILED and step is not None and step in draft

    def _passes(self, edited: Scenario, control: Result) -> bool:
        self._tell("a new step on the sound app")
        result = self._replayer.sound(edited).result
        self._ends_on_a_sound_pass = result.has_held
        return result.has_held and result.reason in (None, control.reason)

    def _close(self, control: Replay) -> Proof:
        """Check that the sound app still passes, unless the run of an offer has just shown that."""
        mutants = tuple(self._mutants.values())
        if not self._ends_on_a_sound_pass:
            self._tell("the sound app again")
            closing = self._replayer.sound(self._scenario).result
            if not closing.has_held:
                doubted = (replace(each, fate=Fate.UNDECIDED) if each.fate == Fate.CAUGHT else each for each in mutants)
                first = closing if closing.status == Status.ERROR else control.result
                return Proof(first, ProofStatus.UNDECIDED, tuple(doubted), f"{_UNSTEADY}\n{closing.message}")
        fates = {mutant.fate for mutant in mutants}
        status = ProofStatus.UNDECIDED if Fate.UNDECIDED in fates else ProofStatus.PROVED
        return Proof(control.result, ProofStatus.WEAK if Fate.SURVIVED in fates else status, mutants)


def _writes_held_back(control: Replay) -> list[str]:
    """List what the written actions tried to write. A message on a socket cannot be blocked, so it was sent once."""
    effects = [each.effects for each in control.trace if each.effects and each.line is not None]
    blocked = [str(request) for each in effects for request in each.blocked if request.is_write]
    return [*blocked, _ON_A_SOCKET] if any(each.socket_messages for each in effects) else blocked


def _needing_a_reset(result: Result, writes: Sequence[str]) -> Proof:
    writes = tuple(dict.fromkeys(writes))
    message = (
        f"Each replay would send {', '.join(writes)}, and nothing would undo that.\n"
        "Give --reset a command that restores the app's data. If the data is disposable, pass --no-read-only."
    )
    return Proof(result, ProofStatus.NEEDS_RESET, message=message, writes=writes)
