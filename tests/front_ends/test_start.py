"""The `start` setting, with a real server behind a simulated app."""

import shlex
import socket
import sys
from urllib.request import urlopen

import pytest

from gherkin2ltl import Gherkin2LtlError
from gherkin2ltl_runner import run_text
from tests.front_ends.suite import verdicts_in
from tests.helpers import command, feature, write

PYTHON = shlex.quote(sys.executable)
STEPS = 'Then I see "Notes"'


@pytest.fixture
def port(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def settings(port):
    """The server is a child of the shell, and slow. The reset fails unless it answers."""
    url = f"http://127.0.0.1:{port}/"
    return {
        "app": "sample:notes",
        "start": f"sleep 0.3; {PYTHON} -m http.server {port} --bind 127.0.0.1; true",
        "start-url": url,
        "reset": f"{PYTHON} -c 'import socket; socket.create_connection((\"127.0.0.1\", {port}))'",
    }


def assert_stopped(port):
    with pytest.raises(OSError, match="refused"):
        urlopen(f"http://127.0.0.1:{port}/")


def test_the_app_is_started_awaited_and_stopped(port):
    assert run_text(STEPS, **settings(port))
    assert_stopped(port)
    assert not run_text(STEPS, **settings(port) | {"start": ""})


def test_behave_starts_it_too(port, tmp_path):
    write(tmp_path / "features/steps/ours.py", "import gherkin2ltl_runner.behave_steps")
    feature(tmp_path, STEPS)
    done = command(tmp_path, *(f"-D{name}={value}" for name, value in settings(port).items()), program="behave")
    assert done.returncode == 0, done.output
    assert_stopped(port)


@pytest.mark.parametrize(
    ("start", "words"), [("echo no database; exit 4", "exit code 4.*\nno database"), ("sleep 60", "did not answer")]
)
def test_an_app_that_does_not_start_is_an_error_in_the_reports(port, tmp_path, start, words):
    with pytest.raises(Gherkin2LtlError, match=words):
        run_text(STEPS, **settings(port) | {"start": start, "start-timeout": 1, "json": "out.json"})
    assert [*verdicts_in(tmp_path / "out.json").values()] == [("error", False)]


def test_a_server_that_was_there_before_is_not_taken_for_the_app(port, tmp_path):
    with socket.create_server(("127.0.0.1", port)), pytest.raises(Gherkin2LtlError, match="may be an old build"):
        run_text(STEPS, **settings(port) | {"start": "touch began"})
    assert not (tmp_path / "began").exists()
