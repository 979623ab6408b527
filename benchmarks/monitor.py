"""Measures the monitor against reelay on G(p -> F{0,N} q): events a second, and memory over a million events."""

import time
import tracemalloc
from random import Random

import reelay

from benchmarks.harness import table
from gherkin2ltl import Monitor, Verdict, parse_formula

EVENTS = 1_000_000


def trace():
    """Make the events. q comes at least every eighth, so that the formula stays undecided to the end."""
    rng = Random(0)
    return [(rng.random() < 0.3, rng.random() < 0.3 or index % 8 == 7) for index in range(EVENTS)]


def rate(step, events):
    began = time.process_time()
    for event in events:
        step(event)
    return len(events) / (time.process_time() - began)


def ours(bound):
    return Monitor(parse_formula(f"G(p -> F{{0,{bound}}} q)"))


def theirs():
    pattern = "not ((not {q}) since[10:] ({p} and not {q}))"
    return reelay.discrete_timed_monitor(pattern=pattern, condense=False)


def main():
    events = trace()
    sets = [{name for name, holds in zip("pq", event, strict=True) if holds} for event in events]
    dicts = [{"p": p, "q": q} for p, q in events]
    runs = [(rate(theirs().update, dicts), rate(ours(10).step, sets), rate(ours(100_000).step, sets)) for _ in range(3)]
    peer, small, large = map(max, zip(*runs, strict=True))
    monitor, held = ours(100_000), []
    tracemalloc.start()
    for part in (sets[:100_000], sets[100_000:]):
        assert {monitor.step(event) for event in part} == {Verdict.PENDING}
        del part
        held.append(tracemalloc.get_traced_memory()[0])
    rows = [
        ["events a second, over reelay's", f"{small / peer:.1f}"],
        ["with a bound of 100,000, over a bound of 10", f"{large / small:.2f}"],
        ["memory after 1,000,000 events, over 100,000", f"{held[1] / held[0]:.2f}"],
    ]
    table(["The monitor", "Ratio"], rows)


if __name__ == "__main__":
    main()
