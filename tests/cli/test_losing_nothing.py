"""Whatever goes wrong in a run, each scenario is accounted for and no secret gets out."""

import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.execution.scenario.run import run_scenario
from gherkin2ltl_runner.execution.scenario.steps import StepExecutor
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.files import require_writable, write_atomically
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.helpers import command, compiled, feature, write

SAVING = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "1 note"'
REPORTS = ["--json", "out.json", "--junit", "out.xml"]


def results(folder):
    return json.loads((folder / "out.json").read_text())["scenarios"]


def test_a_bug_of_ours_costs_one_scenario(tmp_path, monkeypatch):
    first, second = compiled(feature(tmp_path, f'{SAVING}\nScenario: Other\nThen I see "Notes"'))
    monkeypatch.setattr(StepExecutor, "act", lambda *_: 1 / 0)
    worker = Worker(Settings(root=tmp_path, app="sample:notes"), Secrets())
    broken, other = run_scenario(first, worker), run_scenario(second, worker)
    assert (broken.status, "ZeroDivisionError" in broken.message, other.status) == ("error", True, "passed")


@pytest.mark.parametrize("front", ["run", "behave"])
def test_a_signal_stops_a_run_that_is_stuck_and_the_rest_is_skipped(tmp_path, front):
    write(tmp_path / "steps/ours.py", "import gherkin2ltl_runner.behave_steps")
    feature(tmp_path, f"{SAVING}\nScenario: Other\n{SAVING}")
    with socket.create_server(("127.0.0.1", 0)) as silent:  # an Appium server that never answers
        silent.settimeout(60)
        given = {"app": "android:a.b", "server": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        given |= {"json": "out.json", "junit": "out.xml"}
        words = ["gherkin2ltl", "run", *(f"--{key}={value}" for key, value in given.items())]
        if front == "behave":
            words = ["behave", "features", *(f"-D{key}={value}" for key, value in given.items())]
        program = Path(sys.executable).with_name(words[0])
        with (
            subprocess.Popen([program, *words[1:]], cwd=tmp_path, stdout=subprocess.DEVNULL) as process,
            silent.accept()[0],
        ):
            process.send_signal(signal.SIGTERM)
            assert process.wait(20) != 0
    assert [each["status"] for each in results(tmp_path)] == ["skipped", "skipped"]
    junit = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (junit.get("skipped"), len(junit.findall(".//skipped"))) == ("2", 2)


def test_a_signal_ends_the_reset_command(tmp_path):
    feature(tmp_path, SAVING)
    words = ["run", "--app", "sample:notes", "--reset", "touch began; exec sleep 60", *REPORTS]
    with subprocess.Popen([Path(sys.executable).with_name("gherkin2ltl"), *words], cwd=tmp_path) as process:
        while not (tmp_path / "began").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 130
    assert [(each["status"], each["resets"], each["seconds"] > 0) for each in results(tmp_path)] == [
        ("skipped", 1, True)
    ]


def test_a_malformed_feature_leaves_no_green_report_of_the_last_run(tmp_path):
    feature(tmp_path, SAVING)
    assert command(tmp_path, "run", "--app", "sample:notes", *REPORTS).returncode == 0
    feature(tmp_path, f"{SAVING}\nnonsense")
    assert command(tmp_path, "run", "--app", "sample:notes", *REPORTS).returncode == 2
    assert [*tmp_path.glob("out.*"), *tmp_path.glob(".gherkin2ltl/*.html")] == []


@pytest.mark.parametrize("option", ["--json", "--junit", "--report", "--traces"])
def test_a_report_path_is_checked_before_the_app_starts(tmp_path, option):
    feature(tmp_path, SAVING)
    done = command(
        tmp_path, "run", "--app", "sample:notes", "--reset", "touch began", option, "features/test.feature/x"
    )
    assert (done.returncode, "cannot be written" in done.stderr, (tmp_path / "began").exists()) == (2, True, False)


def test_a_report_that_fails_does_not_cost_the_others(tmp_path):
    feature(tmp_path, SAVING)
    done = command(tmp_path, "run", "--app", "sample:notes", "--reset", "mkdir -p out.json", *REPORTS)
    assert (done.returncode, "out.json: cannot be written" in done.stderr) == (2, True)
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("tests") == "1"


def test_a_cache_that_cannot_be_written_is_a_warning(tmp_path):
    feature(tmp_path, SAVING)
    done = command(tmp_path, "run", "--app", "sample:notes", "--cache", "features/test.feature/cache", *REPORTS)
    assert (done.returncode, "Warning: the cache" in done.stderr, results(tmp_path)[0]["status"]) == (0, True, "passed")


def test_a_failed_write_leaves_no_temporary_file(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(UsageError, match="No space"):
        write_atomically(tmp_path / "out.json", "{}")
    assert list(tmp_path.iterdir()) == []


def test_a_report_sent_to_a_stream_that_is_a_file_keeps_what_is_there(tmp_path):
    log = write(tmp_path / "build.log", "earlier\n")
    before = log.read_text()
    with log.open("a") as stream:  # as after `--json /dev/stdout >> build.log`
        path = Path(f"/dev/fd/{stream.fileno()}")
        require_writable(path)
        write_atomically(path, "{}")
    assert log.read_text() == before + "{}"


def test_a_verdict_can_be_audited_from_the_command_line(tmp_path):
    late = 'When I play\nThen I see "Computer played" within {} seconds'.format
    write(
        tmp_path / "steps/a.steps",
        'Feature: W\nScenario: I play\nWhen I tap "Board" at 55%, 80%\nAnd I tap "Board" at 55%, 55%',
    )
    feature(tmp_path, "\nScenario: Next\n".join(map(late, (4, 2, 3))))
    command(tmp_path, "run", "--app", "sample:chess?reply=2.995", "--traces", "traces", *REPORTS)
    audits = [command(tmp_path, "monitor", each["formula"], each["trace"]) for each in results(tmp_path)]
    assert [each["status"] for each in results(tmp_path)] == ["passed", "failed", "inconclusive"]
    assert [(each.stdout.partition(",")[0], each.returncode) for each in audits] == [
        ("true", 0),
        ("false", 1),
        ("unknown", 1),
    ]


def test_strict_allows_no_note_and_verbose_tells_the_actions(tmp_path):
    feature(tmp_path, 'Given I rotate the device\nThen I can find "1 note"')
    assert command(tmp_path, "run", "--app", "sample:notes").returncode == 0
    done = command(tmp_path, "run", "--app", "sample:notes", "--strict", "-v", *REPORTS)
    assert (done.returncode, results(tmp_path)[0]["status"]) == (1, "inconclusive")
    assert "I rotate the device" in done.stderr


@pytest.fixture
def behave(tmp_path):
    def behave(hooks, steps, *more):
        write(tmp_path / "features/steps/ours.py", "import gherkin2ltl_runner.behave_steps")
        write(
            tmp_path / "features/environment.py",
            f"SAVE = '''When I type \"Tea\" into \"Title\"\nAnd I tap \"Save\"'''\n{hooks}",
        )
        feature(tmp_path, steps)
        done = command(tmp_path, "-D", "app=sample:notes", "-D", "json=out.json", *more, program="behave")
        return done.returncode, [(each["name"], each["status"]) for each in results(tmp_path)]

    return behave


@pytest.mark.parametrize(("count", "code", "status"), [("1 note", 0, "passed"), ("0 notes", 1, "failed")])
@pytest.mark.parametrize("hook", ["before", "after"])
def test_a_scenario_hooks_steps_run(behave, hook, count, code, status):
    check = f'Then I see "{count}"'
    if hook == "before":
        outcome = behave("def before_scenario(context, _): context.execute_steps(SAVE)", check)
    else:
        outcome = behave(f"def after_scenario(context, _): context.execute_steps('{check}')", SAVING)
    assert outcome == (code, [("Test", status)])


def test_a_feature_hooks_steps_run_and_the_reset_after_them_is_reported(behave, tmp_path):
    hook = "def before_feature(context, _): context.execute_steps(SAVE + '\\nThen I see \"{}\"')".format
    assert behave(hook("0 notes"), 'Then I see "Notes"')[0] == 1
    assert behave(hook("1 note"), 'Then I see "0 notes"') == (0, [("Test", "passed")])
    assert "Background" in results(tmp_path)[0]["warnings"][0]


def test_a_scenario_that_behave_retries_is_reported_once(behave, tmp_path):
    hooks = """from behave.contrib.scenario_autoretry import patch_scenario_with_autoretry
def before_feature(_, feature): patch_scenario_with_autoretry(feature.scenarios[0], max_attempts=2)"""
    assert behave(hooks, SAVING, "-D", "reset=test -e once || ! touch once") == (0, [("Test", "passed")])
    assert "ran this scenario again" in results(tmp_path)[0]["warnings"][0]
