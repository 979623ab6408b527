"""The reset command, and what it starts."""

import os
import signal

import pytest

from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.gui.session import reset


def test_a_server_that_it_starts_runs_on_and_is_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(reset, "MAX_RESET_SECONDS", 5)
    reset.run_reset_command(f"sleep 20 & echo $! > {tmp_path}/pid", lambda: None)
    os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)  # raises if it has gone


def test_an_interrupted_command_is_ended_with_all_that_it_started(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reading_end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)

    def interrupt():
        if (tmp_path / "started").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reset.run_reset_command(f"(touch {tmp_path}/started; sleep 3; echo alive) > {pipe}; true", interrupt)
    os.set_blocking(reading_end, True)
    with os.fdopen(reading_end) as output:
        assert output.read() == ""


def test_a_failure_is_told_in_the_commands_own_words():
    with pytest.raises(DeviceError, match="exit code 3: no database"):
        reset.run_reset_command("echo no database >&2; exit 3", lambda: None)
