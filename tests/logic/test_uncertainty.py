import itertools
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl import parse_formula
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic.monitor import Sample, ThreeValuedMonitor
from gherkin2ltl.logic.relaxation import relax
from tests.logic.generators import ATOMS, formulas, holds, random_trace


def variations(formula):
    return formula, ltl.Always(ltl.Or(formula, ltl.Atom("r"))), ltl.Eventually(ltl.And(formula, ltl.Atom("r")))


def verdict(formula, samples):
    monitor = ThreeValuedMonitor(formula)
    for sample in samples:
        monitor.step(sample)
    return monitor.finish()


def blurred(trace, rng):
    """Samples of which the trace is one filling."""
    return [
        Sample(
            frozenset(atoms),
            time,
            time - rng.choice([0, 0, 0.25, 1]),
            rng.choice([None, sent]),
            frozenset(rng.sample(ATOMS, rng.random() < 0.4)),
        )
        for atoms, time, sent in trace
    ]


def fillings(samples, rng):
    """Every way to fill in the atoms, each with dates of its own."""
    open_atoms = [(index, atom) for index, sample in enumerate(samples) for atom in sample.unknown]
    for values in itertools.product([False, True], repeat=len(open_atoms)):
        true, trace, time = set(itertools.compress(open_atoms, values)), [], -9.0
        for index, sample in enumerate(samples):
            dates = [sample.earliest, (sample.earliest + sample.time) / 2, sample.time]
            time = max(time, rng.choice(dates), sample.earliest if sample.sent is None else sample.sent)
            atoms = sample.atoms - sample.unknown | {atom for at, atom in true if at == index}
            trace.append((atoms, time, time if sample.sent is None else sample.sent))
        yield trace


@settings(max_examples=300)
@given(formulas(), st.integers(0, 10_000))
def test_true_or_false_stands_for_every_way_of_filling_in(formula, seed):
    rng = random.Random(seed)
    for whole in variations(formula):
        samples = blurred(random_trace(rng, 6), rng)
        if (decided := verdict(whole, samples)) is not None:
            assert {holds(whole, trace) for _ in range(3) for trace in fillings(samples, rng)} == {decided}


@settings(max_examples=200)
@given(formulas(), st.integers(0, 10_000))
def test_with_nothing_uncertain_the_verdict_is_the_definitions(formula, seed):
    trace = random_trace(random.Random(seed), 7)
    samples = [Sample(frozenset(atoms), time, time, sent) for atoms, time, sent in trace]
    assert [verdict(whole, samples) for whole in variations(formula)] == [holds(w, trace) for w in variations(formula)]


@settings(max_examples=400)
@given(formulas(), st.integers(0, 10_000))
def test_a_trace_that_satisfies_a_formula_satisfies_its_relaxation(formula, seed):
    trace = random_trace(random.Random(seed), 7)
    for whole in (*variations(formula), ltl.Not(formula)):
        assert not ltl.has_time_bounds(relax(whole))
        assert holds(relax(whole), trace) or not holds(whole, trace)


def test_a_deadline_inside_a_date_is_unknown():
    samples = [Sample(frozenset(), 0, 0, 0), Sample(frozenset("p"), 1.1, 0.9)]
    assert [verdict(parse_formula(f"F[0,{ms}ms] p"), samples) for ms in (800, 1000, 1200)] == [False, None, True]


def test_many_choices_side_by_side_do_not_multiply():
    names = [f"p{number}" for number in range(40)]
    formula = parse_formula("X(" + " & ".join(f"F[0,9s] G {name}" for name in names) + ")")
    samples = [Sample(frozenset(names[:count]), count / 10, count / 10) for count in range(42)]
    assert (verdict(formula, samples), verdict(formula, samples[:-2])) == (True, False)


def test_a_nested_until_does_not_grow_with_the_trace():
    samples = [Sample(frozenset(), 0, 0)] * 3000
    assert verdict(parse_formula("G((F p U F q) U (F r R F p))"), [*samples, Sample(frozenset("pq"), 0, 0)]) is True
