"""Runs a formula on a run's trace. This is the only source of true, false and unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

from gherkin2ltl.logic.formula import Atom, Formula, has_time_bounds
from gherkin2ltl.logic.monitor import Sample, ThreeValuedMonitor, Verdict
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.oracle.sampler import Sampler, Sampling
from gherkin2ltl_runner.oracle.unobservable import delay_in_sending
from gherkin2ltl_runner.oracle.valuation import Offered, Valuation


@dataclass(frozen=True)
class Judgement:
    formula: Formula
    holds: bool | None  # None: the readings cannot decide
    samples: list[Sample]  # their times count from the first one's action
    screens: list[Screen]  # one for each sample
    decided_at: int | None  # the sample after which no continuation could change the verdict
    next_time_bound: float  # on the session's clock
    is_watching: bool  # it may hold only because the trace ends before a window does


def judge(
    formula: Formula,
    trace: Sequence[Position],
    start: int = 0,
    sampling: Sampling = Sampling.OUTCOMES,
    also: Sequence[Atom] = (),
    offered: Offered | None = None,
    noted: Sequence[Atom] = (),
) -> Judgement:
    """Judge the trace from `start` on, sampling it for the atoms that the formula awaits and those in `also`.

    Those in `noted` are written down too, for whoever reads the trace, but make no position of their own.
    """
    valuation = Valuation(trace, offered, unsurveyed=sampling == Sampling.CHANGES)

    def judged(allows_for_sending: bool) -> Judgement:
        monitor = ThreeValuedMonitor(formula)
        awaited = list({*monitor.awaited(), *also})
        samples: list[Sample] = []
        screens, decided_at = [], None
        sampler = Sampler(trace, valuation, awaited.copy, noted, allows_for_sending)
        for sample, screen in sampler.samples(start, sampling):
            if monitor.step(sample) != Verdict.PENDING and decided_at is None:
                decided_at = len(samples)
            samples.append(sample)
            screens.append(screen)
            awaited[:] = {*monitor.awaited(), *also}
        next_bound = trace[start].sent + monitor.next_time_bound()
        return Judgement(formula, monitor.finish(), samples, screens, decided_at, next_bound, monitor.is_watching())

    judgement = judged(allows_for_sending=False)
    # An app is not late by the time that its action took to reach it. Wider dates can only turn false into unknown.
    if judgement.holds is False and any(map(delay_in_sending, trace[start:])) and has_time_bounds(formula):
        return judged(allows_for_sending=True)
    return judgement


def holds_on(formula: Formula, samples: Sequence[Sample]) -> bool | None:
    """Judge another formula over the same atoms on a judgement's samples."""
    monitor = ThreeValuedMonitor(formula)
    for sample in samples:
        monitor.step(sample)
    return monitor.finish()
