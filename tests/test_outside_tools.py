"""Outside tools: Spot checks the monitor, and actionlint the starter workflows. Run by `make test-oracles`."""

import json
import random
import subprocess

import pytest
from hypothesis import given, settings

from gherkin2ltl import Monitor
from gherkin2ltl.logic.printing import to_spot
from tests.helpers import ROOT, command
from tests.logic.generators import formulas, random_trace

pytestmark = pytest.mark.oracle
TOOLS = ROOT / ".tools" / "oracles" / "bin"
# Spot is GPL, so it runs in a process of its own.
ORACLE = """
import json, sys, buddy, spot
for line in sys.stdin:
    formula, traces = json.loads(line)
    automaton = spot.ltlf_to_mtdfa(spot.formula(formula)).as_twa(True)
    verdicts = []
    for trace in traces:
        state = automaton.get_init_state_number()
        for atoms in trace:
            letter = buddy.bddtrue
            for name in map(str, automaton.ap()):
                variable = automaton.register_ap(name)
                letter &= buddy.bdd_ithvar(variable) if name.strip('"') in atoms else buddy.bdd_nithvar(variable)
            onward = [] if state is None else [edge.dst for edge in automaton.out(state) if edge.cond & letter != buddy.bddfalse]
            state = onward[0] if onward else None
        verdicts.append(state is not None and automaton.state_is_accepting(state))
    print(json.dumps(verdicts), flush=True)
"""


def test_spot_agrees_with_the_monitor():
    rng, pipe = random.Random(0), subprocess.PIPE
    with subprocess.Popen([TOOLS / "python", "-c", ORACLE], stdin=pipe, stdout=pipe, text=True) as spot:

        @settings(max_examples=500)
        @given(formulas(timed=False))
        def agree(formula):
            traces = [[sorted(atoms) for atoms, _, _ in random_trace(rng, rng.randint(1, 8))] for _ in range(10)]
            print(json.dumps([to_spot(formula), traces]), file=spot.stdin, flush=True)
            monitors = [Monitor(formula) for _ in traces]
            for monitor, trace in zip(monitors, traces, strict=True):
                for atoms in trace:
                    monitor.step(atoms)
            assert [monitor.finish() for monitor in monitors] == json.loads(spot.stdout.readline())

        agree()


def test_the_starter_workflows_pass_actionlint(tmp_path):
    command(tmp_path, "init")
    workflows = list((tmp_path / ".github" / "workflows").iterdir())
    done = subprocess.run([TOOLS / "actionlint", *workflows], capture_output=True, text=True)
    assert (len(workflows), done.returncode) == (2, 0), done.stdout
