"""What users stored with the first release, and wrote against it. The files here were made by it: never remake them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gherkin2ltl_runner.execution.ways.witness_store import WitnessFile
from gherkin2ltl_runner.secrets.redaction import Secrets
from tests.helpers import command, compiled, write

HERE = Path(__file__).parent


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(HERE / "project", tmp_path / "project")


def witnesses(project):
    return {path.name: path.read_bytes() for path in (project / "witnesses").iterdir()}


@pytest.mark.parametrize("flags", [["--frozen"], []])
def test_its_witnesses_replay_and_stay_untouched(project, flags):
    done = command(project, "run", "--json", "out.json", *flags)
    results = json.loads((project / "out.json").read_text())
    assert (done.returncode, results["format"]) == (0, "gherkin2ltl-results/1"), done.output
    assert [each["resets"] for each in results["scenarios"] if "whatever" not in each["name"]] == [1] * 20
    assert witnesses(project) == witnesses(HERE / "project")
    fields = "file line name status failed_line message warnings actions resets seconds way timings"
    assert results["scenarios"][0].keys() >= set(fields.split())


def test_its_witnesses_replay_under_behave(project):
    done = command(project, "-D", "frozen=true", program="behave")
    assert (done.returncode, "21 scenarios passed" in done.stdout) == (0, True), done.output


def test_a_witness_outlives_a_more_exact_reading_of_its_steps(tmp_path):
    """That release dropped the "only", and so gave the scenario another key."""
    shutil.copytree(HERE / "reread", tmp_path, dirs_exist_ok=True)
    run = ("run", "--app", "sample:notes", "--frozen")
    assert command(tmp_path, "witnesses", "prune").returncode == command(tmp_path, *run).returncode == 0
    feature = tmp_path / "features/a.feature"
    write(feature, feature.read_text().replace("Milk", "Tea"))
    assert "There is no stored witness" in command(tmp_path, *run).output


def test_its_map_still_spares_a_search(project):
    write(project / "new.feature", 'Feature: F\nScenario: S\nThen I can find "Export notes"')
    command(project, "run", "new.feature", "--json", "out.json")
    [result] = json.loads((project / "out.json").read_text())["scenarios"]
    assert (result["status"], result["actions"]) == ("passed", len(result["way"]))


def test_each_phrase_of_its_manual_keeps_its_witness(tmp_path):
    keys = json.loads((HERE / "keys.json").read_text())
    scenarios = compiled(write(tmp_path / "a.feature", "Feature: F\n" + "".join(f"Scenario: S\n{s}\n" for s in keys)))
    assert dict(zip(keys, (WitnessFile(tmp_path, s, Secrets()).path.name for s in scenarios), strict=True)) == keys


def test_a_program_that_uses_its_api_runs(project):
    done = subprocess.run([sys.executable, "program.py"], cwd=project, capture_output=True, text=True)
    assert done.stdout.split() == ["Formula", "FormulaError", "Gherkin2LtlError", "Monitor", "Verdict", "parse_formula"]


@pytest.mark.parametrize("line", (HERE / "flags.txt").read_text().splitlines(), ids=lambda line: line.split()[0])
def test_its_commands_keep_their_flags(tmp_path, line):
    name, *flags = line.split()
    assert set(flags) <= set(command(tmp_path, name, "--help").stdout.replace(",", " ").split())
