"""The command line, behave, pytest and the API agree, and `merge` joins their results."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gherkin2ltl import Gherkin2LtlError
from gherkin2ltl_runner import run, run_text
from tests.front_ends.suite import VERDICTS, verdicts_in, write_project
from tests.helpers import ROOT, command, write


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_project(tmp_path)


def under_pytest(folder, *arguments):
    plugins = "-p gherkin2ltl_runner.pytest_plugin -p xdist.plugin --strict-markers"
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": plugins}
    return command(folder, *arguments, program="pytest", env=env)


def test_the_api_gives_typed_results(project):
    result = run()
    assert {each.name: (each.status, each.ok) for each in result.scenarios} == VERDICTS == verdicts_in(Path("out.json"))
    wrong = result.scenarios[1]
    assert (bool(result), bool(wrong), wrong.failed_line, wrong.way) == (False, False, 9, ('I tap "New note"',))
    assert run(tags="@smoke or @skip")


def test_a_text_runs_with_the_projects_steps_and_keeps_its_secrets(project, monkeypatch):
    monkeypatch.setenv("CODE", "No notes yet")
    assert run_text('Given I have 1 notes\nThen I see "1 note"')
    result = run_text('Scenario: S\nWhen I type "${CODE}" into "Title"\nThen I see "Unicorn"')
    assert (result.ok, "${CODE}" in str(result), "No notes yet" in repr(result)) == (False, True, False)
    with pytest.raises(Gherkin2LtlError, match="the nearest is 'frozen'"):
        run_text('Then I see "Notes"', frozn=True)
    with pytest.raises(Gherkin2LtlError):
        run_text("")


def test_behave_agrees(project):
    done = command(project, program="behave")
    assert (done.returncode, verdicts_in(project / "out.json")) == (1, VERDICTS), done.output
    assert "2 scenarios passed, 4 failed, 1 error, 3 skipped" in done.stdout
    assert command(project, "-n", "Known bug|Left out", program="behave").returncode == 0
    assert command(project, "-n", "Mended bug", program="behave").returncode == 1


def test_pytest_agrees_on_two_workers_and_selects_as_it_does_its_own_tests(project):
    done = under_pytest(project, "--gherkin2ltl", "features", "-n", 2)
    assert "5 failed, 2 passed, 1 skipped, 2 xfailed" in done.stdout, done.output
    assert verdicts_in(project / "out.json") == VERDICTS
    done = under_pytest(project, "--gherkin2ltl", "features", "--lf", "-k", "Seeded or Saving", "-m", "not smoke")
    assert (done.returncode, verdicts_in(project / "out.json")) == (1, {"Seeded 3": ("failed", False)})
    assert 'line 12: Then I see "2 notes"' in done.stdout


def test_pytest_reports_a_malformed_or_misnamed_file(project):
    write(project / "features/a.feature", 'Feature: F\nScenario: S\nThen I see "Notes"\nnonsense')
    write(project / "features/b.feature.txt", 'Feature: F\nScenario: S\nThen I see "Notes"')
    write(project / "out.json", "the last run's")
    done = under_pytest(project, "--gherkin2ltl")
    assert (done.returncode, "a.feature:4: error" in done.stdout, "b.feature.txt:1" in done.stdout) == (2, True, True)
    assert not (project / "out.json").exists()


def test_without_its_flag_the_plugin_collects_and_imports_nothing(project):
    ours = "[name for name in sys.modules if name.startswith('gherkin2ltl')]"
    write(project / "test_a.py", f"import sys\ndef test_a():\n    assert len({ours}) == 2")
    assert "= 1 passed in" in under_pytest(project).stdout


def test_merged_shards_agree_and_none_may_be_missing(project):
    for number in (1, 2):
        run(shard=f"{number}/2", json=f"{number}.json")
    done = command(project, "merge", "2.json", "1.json", "--junit", "all.xml", "--report", "all.html")
    assert (done.returncode, [*verdicts_in(project / "out.json").items()]) == (2, [*VERDICTS.items()])
    junit = ElementTree.parse(project / "all.xml").getroot()
    assert [junit.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["10", "4", "1", "3"]
    assert "broken on purpose" in (project / "all.html").read_text()
    assert "no results of shard 2/2" in command(project, "merge", "1.json").stderr


@pytest.mark.parametrize(("status", "ok", "code"), [("skipped", True, 0), ("skipped", False, 1), ("fine", True, 2)])
def test_a_merge_is_green_only_if_every_result_is(project, status, ok, code):
    run(tags="@skip", json="1.json")
    data = json.loads((project / "1.json").read_text())
    data["scenarios"][0] |= {"status": status, "ok": ok}
    assert command(project, "merge", write(project / "1.json", json.dumps(data))).returncode == code


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_agrees_outside_the_checkout(tmp_path, source):
    def call(*words):
        env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYTEST"))}
        return subprocess.run(words, cwd=project, env=env, capture_output=True, text=True)

    project, uv, venv = write_project(tmp_path / "project"), Path(sys.executable).with_name("uv"), tmp_path / "venv"
    package = f"git+{ROOT.as_uri()}@{call('git', '-C', ROOT, 'rev-parse', 'HEAD').stdout.strip()}"
    if source == "wheel":
        call(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT).check_returncode()
        [package] = tmp_path.glob("*.whl")
    call(uv, "venv", "--python", sys.executable, venv).check_returncode()
    done = call(uv, "pip", "install", "--python", venv, "-c", ROOT / "constraints.txt", package, "pytest-xdist")
    assert done.returncode == 0, done.stderr
    for program, *words in (["gherkin2ltl", "run"], ["behave"], ["pytest", "--gherkin2ltl", "features", "-n", "2"]):
        done = call(venv / "bin" / program, *words)
        assert (done.returncode != 0, verdicts_in(project / "out.json")) == (True, VERDICTS), done.stdout
        (project / "out.json").unlink()


@pytest.mark.parametrize("has_hooks", [False, True])
def test_max_seconds_stops_a_scenario_that_needs_no_search(project, has_hooks):
    if not has_hooks:
        (project / "features/environment.py").unlink()
    steps = 'When I tap "New note"\nAnd I tap "Text note"\nThen I see "Save"'
    [late], [next_one] = run_text(steps, max_seconds=1e-6).scenarios, run_text(steps, max_seconds=600).scenarios
    assert (late.status, late.actions, "Raise --max-seconds" in late.message) == ("inconclusive", 1, True)
    assert next_one.status == "passed"
