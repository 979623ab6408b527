import json
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT, command, feature, write

SAVING = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "1 note"'


def results(folder):
    return json.loads((folder / "out.json").read_text())["scenarios"]


def run(folder, app="sample:notes", *more, **how):
    return command(folder, "run", "--app", app, "--json", "out.json", *more, **how)


def test_a_run_writes_the_contracts_json_and_a_witness_that_a_rerun_leaves_alone(tmp_path):
    feature(tmp_path, SAVING)
    assert run(tmp_path).returncode == 0
    [result] = results(tmp_path)
    assert result.keys() >= {
        "file",
        "line",
        "name",
        "status",
        "failed_line",
        "message",
        "warnings",
        "reason",
        "edit",
        "actions",
        "resets",
        "seconds",
    }
    assert [(step["text"], step["added"]) for step in result["way"]] == [
        ('I tap "New note"', True),
        ('I tap "Text note"', True),
        ('I type "Milk" into "Title"', False),
        ('I tap "Save"', False),
    ]
    [witness] = (tmp_path / "witnesses").iterdir()
    written = witness.stat().st_mtime_ns
    assert run(tmp_path, "sample:notes", "--frozen").returncode == 0
    assert (results(tmp_path)[0]["actions"], results(tmp_path)[0]["resets"], witness.stat().st_mtime_ns) == (
        4,
        1,
        written,
    )


def test_a_failure_names_the_step_the_way_and_what_was_there(tmp_path):
    feature(tmp_path, SAVING)
    done = run(tmp_path, "sample:notes?bug=dead-save", "--junit", "junit.xml", env={"GITHUB_ACTIONS": "true"})
    assert done.returncode == 1
    for words in (
        'line 5: Then I see "1 note"',
        'When I tap "New note"  # added',
        'The "Text note" screen showed',
        "::error file=features/test.feature,line=5,",
    ):
        assert words in done.stdout
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//failure").get("type") == "failed"


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["run"], 2, "--app"),
        (["run", "--app", "sample:nothing"], 2, "there are notes"),
        (["run", "--app", "sample:notes?bug=typo"], 2, "bug=dead-save"),
        (["run", "--app", "localhost:8000"], 2, "http://"),
        (["run", "--app", "features/test.feature.json"], 2, "no such file"),
        (["run", "--app", "sample:notes", "--tags", "@none"], 2, "no scenario was selected"),
        (["run", "--app", "sample:notes", "--tags", "@a and"], 2, "not a tag expression"),
        (["run", "--app", "sample:notes", "--strategy", "luck"], 2, "planner"),
        (["run", "--app", "sample:notes", "--shard", "3/2"], 2, "from 1 to 2"),
        (["run", "--app", "sample:notes", "--jobs", "2", "--reset", "true"], 2, "{worker}"),
        (["run", "--app", "sample:notes", "--frozen"], 1, "no stored witness"),
        (["run", "--app", "sample:notes", "--reset", "echo no database >&2; false"], 3, "no database"),
        (["run", "missing.feature", "--app", "sample:notes"], 2, "no such file"),
        (["monitor", "p U", "features/test.feature"], 2, "ends too soon"),
        (["monitor", "p", "features/test.feature"], 2, "test.feature:1"),
    ],
)
def test_a_bad_call_gets_its_exit_code_and_a_cure(tmp_path, arguments, code, words):
    feature(tmp_path, SAVING)
    done = command(tmp_path, *arguments)
    assert (done.returncode, words in done.output) == (code, True), done.output


def test_settings_come_from_pyproject_and_a_typo_there_is_named(tmp_path):
    feature(tmp_path, SAVING)
    write(tmp_path / "pyproject.toml", '[tool.gherkin2ltl]\napp = "sample:notes"\nmax-actions = 1')
    assert "used up its budget" in command(tmp_path, "run").stdout
    assert command(tmp_path, "run", "--max-actions", 200).returncode == 0
    write(tmp_path / "pyproject.toml", "[tool.gherkin2ltl]\ntimout = 1")
    assert "the nearest is 'timeout'" in command(tmp_path, "run").stderr


@pytest.mark.parametrize(("content", "words"), [("{", "damaged"), ('{"format": "gherkin2ltl-witness/2"}', "newer")])
def test_a_witness_that_cannot_be_read_is_not_overwritten(tmp_path, content, words):
    feature(tmp_path, SAVING)
    run(tmp_path)
    [witness] = (tmp_path / "witnesses").iterdir()
    witness.write_text(content)
    done = run(tmp_path)
    assert (done.returncode, words in done.stdout, witness.read_text()) == (2, True, content)


def test_a_stale_way_is_repaired_unless_frozen(tmp_path):
    feature(tmp_path, SAVING)
    run(tmp_path)
    [witness] = (tmp_path / "witnesses").iterdir()
    good = witness.read_text()
    witness.write_text(good.replace("Text note", "Memo"))
    assert (run(tmp_path, "sample:notes", "--frozen").returncode, results(tmp_path)[0]["status"]) == (1, "not_found")
    assert ("repaired" in run(tmp_path).stdout, witness.read_text()) == (True, good)


def test_shards_and_jobs_share_out_the_same_verdicts(tmp_path):
    more = [ROOT / "features/notes.feature", ROOT / "features/chess.feature", "--tags", "not @always"]
    run(tmp_path, "sample:notes?bug=no-black", *more)
    serial = sorted((each["name"], each["status"]) for each in results(tmp_path))
    sharded = []
    for shard in ("1/2", "2/2"):
        run(tmp_path, "sample:notes?bug=no-black", *more, "--shard", shard, "--jobs", 3, "--witnesses", "others")
        sharded += [(each["name"], each["status"]) for each in results(tmp_path)]
    assert sorted(sharded) == serial
    assert [name for name, status in serial if status != "passed"] == ["The sketch palette has black"]


def test_ctrl_c_keeps_the_results_so_far(tmp_path):
    write(tmp_path / "features/a.feature", "Feature: A\n" + f"Scenario: S\n{SAVING}\n" * 50)
    words = [
        Path(sys.executable).with_name("gherkin2ltl"),
        "run",
        "--app",
        "sample:notes",
        "--json",
        "out.json",
        "--reset",
        "sleep 0.2",
    ]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate()[0]
    assert process.returncode == 130
    statuses = [each["status"] for each in results(tmp_path)]
    assert (len(statuses), statuses[0], statuses[-1]) == (50, "passed", "skipped")


def test_monitor_judges_a_trace(tmp_path):
    lines = [{"time": 0, "atoms": ["p"]}, {"time": 2.5, "atoms": ['[text~"A"]']}]
    write(tmp_path / "trace.jsonl", "\n".join(map(json.dumps, lines)))
    late, timely = (command(tmp_path, "monitor", f'G(p -> F[0,{n}s] [text ~ "A"])', "trace.jsonl") for n in (2, 3))
    assert (late.returncode, late.stdout, timely.returncode) == (1, "false, decided at line 2\n", 0)


def test_compile_loads_no_solver_browser_or_appium(tmp_path):
    feature(tmp_path, SAVING)
    done = command(tmp_path, "compile", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "X(added U ([action = type]" in done.stdout
    assert not re.findall(r"\| +(z3|playwright|appium|faker|openai)$", done.stderr, re.MULTILINE)


def test_check_knows_the_names_on_the_map(tmp_path):
    feature(tmp_path, 'When I check "Dark theme"\nThen I see "Settings"')
    run(tmp_path)
    feature(tmp_path, 'When I check "Dark them"\nThen I see "Settings"')
    done = command(tmp_path, "check")
    assert '"Dark them" has never been seen' in done.stdout
    assert 'The nearest names seen: "Dark theme"' in done.stdout
    assert done.stdout.count("never been seen") == 1
