"""Counts the controls that get their right name, and the dialogs recognised, in page sources from real devices.

    python -m benchmarks.screens FOLDER [-v]

screens.json has a model's labels for each file: its toolkit, whether it shows a dialog, and the controls that are not
named by the first words in them. For those it gives, by position in the file, the node whose words a person would
use, or null if the source has no such words (a bare icon). A control is a node that is clickable, checkable or a field.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.harness import table
from gherkin2ltl_runner.drivers.android import dumps
from gherkin2ltl_runner.drivers.android.nodes import box_of, class_of, has, parse, words_of
from gherkin2ltl_runner.gui.text.matching import as_name


def is_control(node):
    takes_input = any(has(node, flag) for flag in ("clickable", "long-clickable", "checkable"))
    return box_of(node).area > 0 and (takes_input or "EditText" in class_of(node))


def first_words(node):
    """Return a node's own words, or else those of the first thing in it that is not a control too."""
    own = node.get("content-desc") if "EditText" in class_of(node) else ""  # a field's text may be its value
    return (
        own or words_of(node) or next(filter(None, (first_words(child) for child in node if not is_control(child))), "")
    )


def score(path, labels):
    source = path.read_text("utf-8")
    nodes = list(parse(source).iter())
    screen, counts = dumps.read(source, nodes[1].get("package")).screen, Counter()
    for position, node in enumerate(nodes):
        if not is_control(node):
            continue
        named_by = labels.get("names", {}).get(str(position), position)
        name = "" if named_by is None else first_words(nodes[named_by]).split("\n")[0]
        names = {each for w in screen.widgets if w.box == box_of(node) and w.verbs for each, _ in w.names()}
        counts.update(controls=1, nameable=bool(name), named=bool(name) and as_name(name) in names)
        if name and as_name(name) not in names and "-v" in sys.argv:
            print(f"{path.name}, node {position}: {name!r} is not among {sorted(names)}")
    is_dialog, says_dialog = labels.get("dialog", False), any(widget.role == "dialog" for widget in screen.widgets)
    counts.update(
        screens=1, dialogs=is_dialog, recognised=is_dialog and says_dialog, false=says_dialog and not is_dialog
    )
    return counts


def main():
    totals = defaultdict(Counter)
    for name, labels in json.loads(Path(__file__).with_suffix(".json").read_text()).items():
        totals[labels["toolkit"]].update(score(Path(sys.argv[1], name), labels))
    rows = [
        [
            toolkit,
            *(each[key] for key in ("screens", "controls", "nameable")),
            f"{each['named']} ({each['named'] / each['nameable']:.0%})",
            f"{each['recognised']} of {each['dialogs']}",
            each["false"],
        ]
        for toolkit, each in sorted(totals.items())
    ]
    table(
        ["Toolkit", "Screens", "Controls", "A person could name", "Named", "Dialogs recognised", "False dialogs"], rows
    )


if __name__ == "__main__":
    main()
