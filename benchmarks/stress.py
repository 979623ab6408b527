"""Replays witnesses while every core is busy, and reads the stored files after runs that were killed at random."""

import contextlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from benchmarks.harness import ROOT, table
from tests.apps.server import BROWSER_ARGS, PAGES, serve
from tests.helpers import command, compiled, verdicts

REPLAYS, KILLS = 200, 50
RUN = ["run", "--app", "sample:notes", "--json", "out.json", "--junit", "out.xml", "--report", "out.html"]


@contextlib.contextmanager
def busy_cores():
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def replays_under_load(folder):
    scenarios = [each for each in compiled(PAGES.with_name("faults.feature")) if "@always" not in each.written.tags]
    with serve() as site:

        def statuses(chosen, *faults, frozen=True):
            site.faults, site.requests = set(faults), []
            return [each.status for each in verdicts(chosen, folder, site.url, frozen=frozen, browser_arg=BROWSER_ARGS)]

        assert set(statuses(scenarios, frozen=False)) == {"passed"}
        with busy_cores():
            healthy = statuses(list(islice(cycle(scenarios), REPLAYS)))
            broken = [statuses([each], tag[1:])[0] for each in scenarios for tag in each.written.tags]
    return {"the healthy app": Counter(healthy), "under each fault": Counter(broken)}


def read_every_file(folder):
    """Raises if one is damaged."""
    for path in folder.rglob("*.json"):
        json.loads(path.read_text("utf-8"))
    for path in folder.glob("*.xml"):
        ElementTree.parse(path)
    for path in folder.glob("*.html"):
        assert path.read_text("utf-8").rstrip().endswith("</html>")
    for path in folder.rglob("*.sqlite"):
        with contextlib.closing(sqlite3.connect(path)) as database:
            assert database.execute("pragma integrity_check").fetchall() == [("ok",)]


def kills(folder):
    """Kill runs at random moments. Each starts with no witnesses, and sometimes no map, so that it has files to write."""
    shutil.copytree(ROOT / "steps", folder / "steps")
    shutil.copy(ROOT / "features/notes.feature", folder)
    began, rng, killed = time.monotonic(), Random(0), 0
    assert command(folder, *RUN, "notes.feature").returncode == 0
    whole_run = time.monotonic() - began
    while killed < KILLS:
        for name in ("witnesses", ".gherkin2ltl")[: rng.randint(1, 2)]:
            shutil.rmtree(folder / name, ignore_errors=True)
        words = [Path(sys.executable).with_name("gherkin2ltl"), *RUN, "notes.feature"]
        try:
            subprocess.run(words, cwd=folder, capture_output=True, timeout=rng.uniform(0, whole_run))
        except subprocess.TimeoutExpired:
            killed += 1
            read_every_file(folder)
    assert command(folder, *RUN, "notes.feature").returncode == 0
    return killed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        table(["Kills", "Damaged files"], [[kills(Path(one)), "none"]])
        tallies = replays_under_load(Path(other))
    table(
        ["Replays under load", "Verdicts"],
        [[name, ", ".join(f"{count} {status}" for status, count in each.items())] for name, each in tallies.items()],
    )
