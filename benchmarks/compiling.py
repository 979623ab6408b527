"""Times the compiling of many scenarios, against Gherkin's own parser."""

import gc
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from gherkin.parser import Parser

from benchmarks.harness import scenarios_in, table

SCENARIO = """
  Scenario: Number {0}
    Given I am on the "List {0}" screen
    When I type "Item {0}" into the "Name {0}" field
    And the user clicks the "Save {0}" button
    Then I should see "Saved {0}" within 2 seconds
    And I do not see "Error {0}"
"""


def seconds(work):
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def measure(count, folder):
    """Time the compiler and the parser. No two steps are the same, so nothing but their shape is cached."""
    path, text = (
        folder / f"{count}.feature",
        "Feature: Many\n" + "".join(SCENARIO.format(count + n) for n in range(count)),
    )
    path.write_text(text)
    return seconds(lambda: [str(each.formula) for each in scenarios_in(path)]), seconds(lambda: Parser().parse(text))


def command_seconds(command, path):
    """Return the processor time of a whole command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    program = [sys.executable, "-m", "gherkin2ltl_runner.cli", command, path.name]
    subprocess.run(program, cwd=path.parent, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2])


if __name__ == "__main__":
    gc.disable()  # as the command does; the parser gains by it too
    with tempfile.TemporaryDirectory() as scratch:
        measure(1, Path(scratch))  # builds the grammar
        rounds = [(*measure(10_000, Path(scratch)), measure(1000, Path(scratch))[0]) for _ in range(5)]
        checking, compiling = (command_seconds(each, Path(scratch, "1000.feature")) for each in ("check", "compile"))
    rows = [
        ["10,000 scenarios, over Gherkin's parser", f"{median(large / parser for large, parser, _ in rounds):.1f}"],
        ["10,000 scenarios, over 1,000", f"{median(large / small for large, _, small in rounds):.1f}"],
        ["`check` over `compile`, on 1,000 scenarios", f"{checking / compiling:.1f}"],
    ]
    table(["Compiling", "Ratio"], rows)
