"""Running scenarios as the product does, in this process or as a user's command."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

from gherkin2ltl import parse_formula
from gherkin2ltl.language.compiler import Compilation, Compiler
from gherkin2ltl_runner.execution.verdict.audit import audit
from gherkin2ltl_runner.gui.assertions.user_predicates import definitions_in
from gherkin2ltl_runner.reports.machine import to_trace
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

ROOT = Path(__file__).parents[1]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
    return path


def feature(folder, steps, tags=""):
    """One scenario, whose first step is on line 3."""
    return write(
        folder / "features" / "test.feature",
        f"Feature: Test\n{tags and tags + chr(10)}Scenario: Test\n{textwrap.dedent(steps).strip()}\n",
    )


def compiled(path, paper=False):
    compilation = Compiler(paper, definitions_in).compile([path])
    assert not compilation.problems, compilation.problems
    return compilation.scenarios


def verdicts(scenarios, root, app, driver=None, **settings):
    """A driver that is passed in stays open, for the next test."""
    with Runner(Settings(root=root, app=app, **settings)) as runner:
        runner.preflight(Compilation(list(scenarios)))
        worker = runner.worker(driver)
        return [audited(runner.run_one(scenario, worker)) for scenario in scenarios]


def audited(result):
    """The saved trace, judged offline against the saved formula, must give the run's own verdict."""
    assert "gherkin2ltl itself failed" not in result.message, result.message
    if result.status in ("passed", "failed", "inconclusive"):
        formula = parse_formula(Secrets().mask_atom(str(result.scenario.judged_formula)))
        decision, _ = audit(formula, to_trace(result, Secrets()).splitlines(), "trace")
        assert (decision.status, decision.reason) == (result.status, result.reason), result.message
    return result


def verdict(root, app, steps, tags="", **settings):
    return verdicts(compiled(feature(root, steps, tags)), root, app, **settings)[0]


def way(result):
    return [step.text for step in result.way]


def command(folder, *arguments, program="gherkin2ltl", env=None, timeout=300):
    environment = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"} | (env or {})
    words = [Path(sys.executable).with_name(program), *map(str, arguments)]
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, timeout=timeout)
    done.output = done.stdout + done.stderr
    assert "Traceback" not in done.output.replace("Traceback (of failed substep)", ""), done.output
    return done
