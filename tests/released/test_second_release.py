"""What users stored with the second release. The files in second/ were made by it: never remake them."""

import json
import shutil
from pathlib import Path

import pytest

from tests.apps.server import BROWSER_ARGS, TODOMVC, serve
from tests.helpers import command, compiled, verdicts, write

STORED = Path(__file__).with_name("second")


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(STORED, tmp_path / "project")


def witnesses(folder):
    return {path.name: path.read_bytes() for path in (folder / "witnesses").iterdir()}


def test_its_witnesses_replay_and_stay_untouched(project):
    done = command(project, "run", "--frozen")
    assert (done.returncode, "6 passed" in done.stdout) == (0, True), done.output
    assert witnesses(project) == witnesses(STORED)


def test_its_web_witnesses_replay_and_stay_untouched(project):
    web = project / "web"
    with serve(TODOMVC / "backbone") as site:
        results = verdicts(compiled(web / "features"), web, site.url, frozen=True, browser_arg=BROWSER_ARGS)
    assert [result.status for result in results] == ["passed"] * 5
    assert witnesses(web) == witnesses(STORED / "web")


def test_its_map_still_spares_a_search(project):
    write(project / "new.feature", 'Feature: F\nScenario: S\nThen I can find "Black"')
    command(project, "run", "new.feature", "--json", "out.json")
    [result] = json.loads((project / "out.json").read_text())["scenarios"]
    assert (result["status"], result["actions"]) == ("passed", len(result["way"]))


@pytest.mark.parametrize(("results", "answer"), [("results.json", "true"), ("failed.json", "false")])
def test_its_traces_give_their_verdicts_offline(project, results, answer):
    scenario = json.loads((project / results).read_text())["scenarios"][-1]
    assert command(project, "monitor", scenario["formula"], scenario["trace"]).stdout.startswith(f"{answer},")
