"""Times a user's first suite: explore, reduce, then run it ten times.

python -m benchmarks.first_suite [APP...]
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks import apps
from benchmarks.harness import table
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command

ACTIONS, RUNS, HOUR = 120, 10, 3600


def measure(name):
    with apps.started(name) as (settings, set_up), tempfile.TemporaryDirectory() as folder:
        options = [
            f"--{key}={value}" for key, value in (*settings.items(), *(("browser-arg", a) for a in BROWSER_ARGS))
        ]

        def succeeds(*words):
            return command(folder, *words, *options, timeout=HOUR).returncode == 0

        assert succeeds("explore", "--out=explored", f"--max-actions={ACTIONS}", *(f"--set-up={s}" for s in set_up))
        assert succeeds("reduce", "explored", "--out=reduced", "--json=reduced.json")
        after = json.loads(Path(folder, "reduced.json").read_text())
        kept = [f"{after[key]} of {after['before'][key]}" for key in ("actions", "screens", "transitions", "blocks")]
        return [name, *kept, f"{sum(succeeds('run', 'reduced') for _ in range(RUNS))} of {RUNS}"]


if __name__ == "__main__":
    table(
        ["App", "Actions kept", "Screens", "Transitions", "Blocks", "Runs passed"],
        map(measure, sys.argv[1:] or apps.NAMES),
    )
