"""Charts the judged trace: after each action that has outcomes, when their atoms held."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.lowering.stages import Act, Check, Outcomes
from gherkin2ltl.logic.formula import Atom, atoms_of
from gherkin2ltl.logic.monitor import Sample
from gherkin2ltl_runner.execution.verdict.result import Result

MIN_SPAN = 0.05  # seconds across a chart
ROOM = 1.06  # the chart runs on a little past its last moment


class Stretch(NamedTuple):
    value: str  # true, false or unknown
    start: float
    end: float


class Lane(NamedTuple):
    line: int
    atom: str
    wanted: str
    stretches: list[Stretch]
    deadline: float | None


class Chart(NamedTuple):
    """Holds one action's lanes. Times are seconds since the action was sent."""

    action: str
    lanes: list[Lane]
    decided: float | None  # when the verdict was, if that is on this chart
    span: float

    @property
    def ticks(self) -> list[float]:
        """List at most five round times for the axis."""
        power = 10.0 ** math.floor(math.log10(self.span))
        step = next(each * power for each in (0.2, 0.5, 1, 2) if self.span < 5 * each * power)
        return [round(step * number, 3) for number in range(int(self.span / step) + 1)]


def charts_of(result: Result) -> Iterator[Chart]:
    judgement = result.judgement
    if judgement is None or not judgement.samples:
        return
    samples, stages = judgement.samples, result.scenario.stages
    decisive = samples[-1 if judgement.decided_at is None else judgement.decided_at]
    windows, at = _split_at_actions(samples), 0
    for index, stage in enumerate(stages):
        if result.step and stage.step.line > result.step.line and not isinstance(stage, Outcomes):
            return
        if isinstance(stage, Act):
            wanted = {atom.name for atom in atoms_of(atoms.action_formula(stage.action))}
            at = next((n for n in range(at + 1, len(windows)) if wanted <= windows[n][0].atoms), len(windows))
        elif isinstance(stage, Outcomes) and at < len(windows):
            before = stages[index - 1] if index else None
            is_last = index == len(stages) - 1 or any(check.step == result.step for check in stage.checks)
            if isinstance(before, Act):
                yield _chart(before.step.text, stage, windows[at], decisive)
            elif before is None or is_last:  # after a search, only the end of the trace is known to be theirs
                yield _chart(
                    "the last action" if before else "the launch", stage, windows[-1 if before else 0], decisive
                )


def _split_at_actions(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Split the samples at each action. The runner's looks stay with the action before them."""
    windows: list[list[Sample]] = []
    for sample in samples:
        is_written = any(atom.startswith("[action") for atom in sample.atoms)
        if not windows or (sample.sent is not None and (is_written or atoms.LOOK.name not in sample.atoms)):
            windows.append([])
        windows[-1].append(sample)
    return windows


def _chart(action: str, outcomes: Outcomes, samples: list[Sample], decisive: Sample) -> Chart:
    origin = samples[0].earliest if samples[0].sent is None else samples[0].sent
    lanes = [_lane(check, samples, origin) for check in outcomes.checks]
    ends = [MIN_SPAN, samples[-1].time - origin, *(lane.deadline or 0 for lane in lanes)]
    decided = decisive.time - origin if any(sample is decisive for sample in samples) else None
    return Chart(action, lanes, decided, max(ends) * ROOM)


def _lane(check: Check, samples: list[Sample], origin: float) -> Lane:
    expect, atom = check.expect, atoms.observation_atom(check.expect.observation)
    lasting = "" if expect.lasting is None else f" for {expect.lasting:g} s"
    within = "" if expect.within is None else f" within {expect.within:g} s"
    wanted = f"must be {'false' if expect.absent else 'true'}{within}{lasting}"
    return Lane(check.step.line, atom.name, wanted, _stretches(atom, samples, origin), expect.within)


def _stretches(atom: Atom, samples: list[Sample], origin: float) -> list[Stretch]:
    """List the stretches of each value. Between two samples that differ, the value is unknown."""

    def value(sample: Sample) -> str:
        return "unknown" if atom.name in sample.unknown else "true" if atom.name in sample.atoms else "false"

    pieces = [Stretch("unknown", origin, samples[0].time)]
    for one, other in pairwise(samples):
        change = other.time if value(one) == value(other) else max(other.earliest, one.time)
        pieces.append(Stretch(value(one), one.time, change))
        if change < other.time:
            pieces.append(Stretch("unknown", change, other.time))
    pieces.append(Stretch(value(samples[-1]), samples[-1].time, samples[-1].time))
    runs = [list(run) for _, run in groupby(pieces, key=lambda piece: piece.value)]
    return [Stretch(run[0].value, run[0].start - origin, run[-1].end - origin) for run in runs]
