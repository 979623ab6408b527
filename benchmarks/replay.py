"""Times `run --frozen` against the same steps in hand-written Playwright: whole processes, in turn, on real apps."""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.harness import ROOT, scenarios_in, table
from gherkin2ltl_runner.drivers.web.browser import find_chromium
from gherkin2ltl_runner.drivers.web.profile import DEFAULT_WINDOW
from gherkin2ltl_runner.execution.workers.schedule import browsers_for
from tests.apps.server import BROWSER_ARGS, TODOMVC, free_port, serve, wait_for_port
from tests.helpers import write

HERE, BIN = Path(__file__).parent, Path(sys.executable).parent
APPS = ("mlflow", "directus", "shop", "todomvc")
SIZES = {"small": ["--tags", "not @more"], "large": []}
SIDES = {
    "playwright": "Playwright",
    "run": "`run --frozen`",
    "workers": "Playwright with workers",
    "behave": "Ours under behave",
}
RATIOS = (("run", "playwright"), ("run", "workers"), ("behave", "playwright"))
INSTALL_SECONDS = 900


class App(NamedTuple):
    url: str
    reset: str | None = None
    storage_state: str | None = None


@contextlib.contextmanager
def started(name, installs):
    """Start an app from its script, which installs it under `installs` the first time."""
    if name == "todomvc":
        with serve(TODOMVC / "backbone") as site:
            yield App(site.url)
        return
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    installs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=installs) as folder, Path(folder, "log").open("w") as log:
        server = subprocess.Popen(["bash", HERE / name / "serve.sh", str(port), folder], stdout=log, stderr=log)
        try:
            wait_for_port(port, server, INSTALL_SECONDS)
            while name == "directus" and not Path(folder, "reset").exists():  # it is seeded once it listens
                assert server.poll() is None, "the server has ended"
                time.sleep(0.1)
            yield {
                "mlflow": App(url, f"{folder}/reset"),
                "directus": App(f"{url}admin/content", f"{folder}/reset", f"{folder}/state.json"),
                "shop": App(url, f"sh {HERE / 'shop/reset.sh'} {folder}"),
            }[name]
        finally:
            server.terminate()
            server.wait()


def timed(folder, *words):
    began = time.monotonic()
    done = subprocess.run(words, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    seconds = time.monotonic() - began
    print(f"{seconds:6.1f} s:", Path(words[0]).name, *words[1:], file=sys.stderr)
    return seconds


def write_project(folder, name, app):
    settings = {"app": app.url, "reset": app.reset, "storage-state": app.storage_state, "browser-arg": BROWSER_ARGS}
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items() if value]
    write(folder / "pyproject.toml", "\n".join(["[tool.gherkin2ltl]", *lines]))
    write(folder / "features/steps/steps.py", "import gherkin2ltl_runner.behave_steps")
    shutil.copy(HERE / "replayed" / f"{name}.feature", folder / "features")


def tests_of(name, size):
    """List the Playwright function for each scenario, with its row of examples."""
    path = HERE / "replayed" / f"{name}.feature"
    lines = path.read_text("utf-8").splitlines()
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    tests = []
    for written in (each.written for each in scenarios_in(path)):
        if size == "large" or "@more" not in written.tags:
            row = written.line - 1
            names = cells[row - int(written.row.partition(".")[2])] if written.row else []
            function = written.name.partition(" #")[0].lower().replace(" ", "_")
            values = dict(zip(names, cells[row], strict=True))
            tests.append({"function": function, "row": values, "reads": "@reads" in written.tags})
    return tests


def commands(folder, name, app, size):
    """Return the command line of each side."""
    tests, (width, height) = tests_of(name, size), DEFAULT_WINDOW
    plan = {
        "suite": name,
        "app": app.url,
        "reset": app.reset,
        "tests": tests,
        "launch": {"executable_path": find_chromium(), "args": BROWSER_ARGS},
        "context": {"viewport": {"width": width, "height": height}, "storage_state": app.storage_state},
    }
    write(folder / "alone.json", json.dumps(plan | {"workers": None}))
    write(folder / "workers.json", json.dumps(plan | {"workers": browsers_for(sum(each["reads"] for each in tests))}))
    return {
        "playwright": [sys.executable, "-m", "benchmarks.replayed", "alone.json"],
        "run": [BIN / "gherkin2ltl", "run", "--frozen", *SIZES[size]],
        "workers": [sys.executable, "-m", "benchmarks.replayed", "workers.json"],
        "behave": [BIN / "behave", "-Dfrozen=true", *SIZES[size]],
    }


def measure(name, app, size, options):
    """Return a row of the table. The first run, which is not timed, stores the witnesses and warms the server."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep / name if options.keep else Path(scratch)
        write_project(folder, name, app)
        tests = tests_of(name, size)
        if len(list(folder.glob("witnesses/*.json"))) < len(set(map(str, tests))):  # equal rows share one
            timed(folder, BIN / "gherkin2ltl", "run", *SIZES[size])
        sides = {side: words for side, words in commands(folder, name, app, size).items() if side in options.sides}
        rounds = [{side: timed(folder, *words) for side, words in sides.items()} for _ in range(options.rounds)]
    seconds = [f"{median(each[side] for each in rounds):.1f}" if side in sides else "" for side in SIDES]
    ratios = [
        f"{median(each[ours] / each[theirs] for each in rounds):.2f}" if {ours, theirs} <= sides.keys() else ""
        for ours, theirs in RATIOS
    ]
    return [name, len(tests), *seconds, *ratios]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--apps", nargs="+", choices=APPS, default=APPS)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES), help="6 or 30, for single-page apps")
    parser.add_argument("--sides", nargs="+", choices=SIDES, default=list(SIDES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--running", nargs="+", action="append", default=[], metavar="WORD", help="APP URL [RESET [STORAGE_STATE]]"
    )
    parser.add_argument("--installs", type=Path, default=ROOT / ".tools/apps", help="where the apps are installed")
    parser.add_argument("--keep", type=Path, help="a folder in which witnesses are kept for the next time")
    return parser.parse_args()


def main():
    options, rows = parse_options(), []
    running = {name: App(*rest) for name, *rest in options.running}
    for name in options.apps:
        with contextlib.nullcontext(running[name]) if name in running else started(name, options.installs) as app:
            sizes = options.sizes if len(tests_of(name, "large")) > len(tests_of(name, "small")) else ["small"]
            rows += [measure(name, app, size, options) for size in sizes]
    table(["App", "Scenarios", *SIDES.values(), *(f"{SIDES[a]}, over {SIDES[b]}" for a, b in RATIOS)], rows)


if __name__ == "__main__":
    main()
