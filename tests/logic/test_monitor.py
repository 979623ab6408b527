import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gherkin2ltl import Monitor, Verdict, parse_formula
from gherkin2ltl.logic import formula as ltl
from gherkin2ltl.logic import monitor as monitor_module
from tests.logic.generators import formulas, holds, random_trace


def agree(formula, trace):
    monitor, decided = Monitor(formula), Verdict.PENDING
    for length, (atoms, time, sent) in enumerate(trace, 1):
        verdict = monitor.step(atoms, time=time, sent=sent)
        expected = holds(formula, trace[:length])
        assert monitor.finish() == expected, (formula, trace[:length])
        assert verdict in (Verdict.PENDING, Verdict.TRUE if expected else Verdict.FALSE)
        assert decided in (Verdict.PENDING, verdict)
        decided = verdict


@settings(max_examples=600)
@given(formulas(), st.integers(0, 10_000))
def test_the_monitor_agrees_with_the_definition_on_every_prefix(formula, seed):
    rng = random.Random(seed)
    # Under G and F, many runs of one bounded operator are open at once.
    for whole in (formula, ltl.Always(ltl.Or(formula, ltl.Atom("r"))), ltl.Eventually(ltl.And(formula, ltl.Atom("r")))):
        agree(whole, random_trace(rng, 9))


def test_emptying_the_cache_changes_no_verdict(monkeypatch):
    monkeypatch.setattr(monitor_module, "MAX_CACHED_MOVES", 3)
    agree(parse_formula("G(p -> F{1,5}[0,3s] q)"), random_trace(random.Random(1), 40))


def test_a_missed_step_bound_is_known_at_its_last_position():
    monitor = Monitor(parse_formula("G(p -> F{0,100000} q)"))
    monitor.step({"p"})
    assert {monitor.step({"p"}) for _ in range(99_999)} == {Verdict.PENDING}
    assert monitor.step(set()) == Verdict.FALSE


def test_a_deadline_is_closed_despite_floating_point():
    monitor = Monitor(parse_formula("F[0,300ms] q"))
    monitor.step(set(), time=0.1)
    assert monitor.step({"q"}, time=0.4) == Verdict.TRUE


def test_time_counts_from_when_the_action_was_sent():
    assert Monitor(parse_formula("F[0,2s] q")).step({"q"}, time=3, sent=0) == Verdict.FALSE


def test_time_may_not_run_backwards():
    monitor = Monitor(parse_formula("F[0,2s] q"))
    monitor.step(set(), time=1)
    with pytest.raises(ValueError, match="backwards"):
        monitor.step(set(), time=0.5)
