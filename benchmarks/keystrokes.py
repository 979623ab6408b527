"""Times a keystroke in the language server, from the edit to its diagnostics over stdio, beside a cold `check`."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol.types import Position, Range

from benchmarks.harness import table
from tests.helpers import write
from tests.lsp.test_lsp import Editor

SCENARIO = 'Scenario: {0}\n  When I type "Note {0}" into "Title"\n  And I tap "Save {0}"\n  Then I see "Note {0}"\n\n'
TYPED = '  And I do not see "Error"'


def seconds(work, *arguments, **options):
    began = time.monotonic()
    work(*arguments, **options)
    return time.monotonic() - began


def row(count, root):
    text = "Feature: Many\n" + "".join(map(SCENARIO.format, range(count)))
    write(root / "features/a.feature", text)
    check = [Path(sys.executable).with_name("gherkin2ltl"), "check"]
    cold = statistics.median(seconds(subprocess.run, check, cwd=root, check=True, capture_output=True) for _ in "123")
    editor = Editor(root)
    assert editor.open(text) == []
    places = (Position(5 * (count // 2) + 5, column) for column in range(len(TYPED)))  # a blank line, half way down
    keys = [seconds(editor.edit, Range(place, place), key) for place, key in zip(places, TYPED, strict=True)]
    editor.close()
    mean = statistics.mean(keys)
    return [count, f"{cold * 1000:.0f}", f"{mean * 1000:.0f}", f"{max(keys) * 1000:.0f}", f"1/{cold / mean:.0f}"]


if __name__ == "__main__":
    rows = []
    for count in (10, 1000):
        with tempfile.TemporaryDirectory() as temporary:
            rows.append(row(count, Path(temporary)))
    table(["Scenarios", "Cold `check`, ms", "Mean keystroke, ms", "Slowest, ms", "Mean over `check`"], rows)
