"""Times pytest, the Python API and the MCP server beside `gherkin2ltl run`, as they replay the same witnesses."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import table
from tests.apps.server import BROWSER_ARGS
from tests.mcp.test_mcp import connected

ROUNDS = 3
BIN = Path(sys.executable).parent
COMMANDS = {
    "run": [BIN / "gherkin2ltl", "run"],
    "pytest": [BIN / "pytest", "-p", "gherkin2ltl_runner.pytest_plugin", "--gherkin2ltl", "features"],
    "API": [sys.executable, "-c", "import gherkin2ltl_runner; assert gherkin2ltl_runner.run()"],
}
FRONT_ENDS = ("pytest", "API", "MCP call", "MCP session")
ENVIRONMENT = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # other plugins' start is not ours to count
SCENARIO = 'Scenario: {0}\nWhen I type "Note {0}" into "Title"\nAnd I tap "Save"\nThen I see "Note {0}"\n'
PAGE = "<label>Title <input id=t></label><button onclick='p.append(t.value); t.value=``'>Save</button><p id=p></p>"
SUITES = {"web-small": ("web", 5), "sample-small": ("", 5), "sample-large": ("", 300)}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def processor_time():
    return os.times().children_user + os.times().children_system


def seconds(command, folder, clock=time.monotonic):
    began = clock()
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)
    return clock() - began


def mcp_seconds(folder, count, clock):
    """Time a session that calls `run` once. The call's time is that, less the time of a session with no call."""
    began = clock()
    with connected(folder):
        pass
    idle, began = clock() - began, clock()
    with connected(folder) as call:
        assert call("run").startswith(f"{count} passed")
    whole = clock() - began
    return {"MCP session": whole, "MCP call": whole - idle}


def row(is_web, count, folder):
    (folder / "index.html").write_text(PAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        app = f"http://127.0.0.1:{server.server_port}/" if is_web else "sample:notes"
        (folder / "pyproject.toml").write_text(f"[tool.gherkin2ltl]\napp = {app!r}\nbrowser-arg = {[*BROWSER_ARGS]}")
        (folder / "features").mkdir()
        for first in range(0, count, 10):
            scenarios = map(SCENARIO.format, range(first, min(first + 10, count)))
            (folder / f"features/{first}.feature").write_text("Feature: Notes\n" + "".join(scenarios))
        seconds(COMMANDS["run"], folder)  # stores the witnesses
        seconds([*COMMANDS["pytest"], "--collect-only"], folder)  # fills pytest's cache of compiled modules
        clock = time.monotonic if is_web else processor_time  # the simulated device never waits
        rounds = [{name: seconds(command, folder, clock) for name, command in COMMANDS.items()} for _ in range(ROUNDS)]
        rounds = [each | mcp_seconds(folder, count, clock) for each in rounds]
        server.shutdown()
    median = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    return [f"{median['run']:.1f}", *(f"{median[name] / median['run']:.2f}" for name in FRONT_ENDS)]


if __name__ == "__main__":
    rows = []
    for suite in sys.argv[1:] or SUITES:
        with tempfile.TemporaryDirectory() as temporary:
            rows.append([suite, SUITES[suite][1], *row(*SUITES[suite], Path(temporary))])
    table(["Suite", "Scenarios", "Seconds under `run`", *(f"{name}, over `run`" for name in FRONT_ENDS)], rows)
