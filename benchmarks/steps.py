"""Counts the real steps that the grammar reads right, and those that it guesses at.

    python -m benchmarks.steps STEPS.tsv [--wrong]

The file is tab-separated, with the columns text, kind, also, target, value and why_domain. A step is read right when
its kind agrees and the labelled target and value are within what was extracted.
"""

import csv
import sys
from pathlib import Path

from gherkin2ltl.language.frontend.definitions import Glossary
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.printing.json import summary
from gherkin2ltl.language.semantics.resolver import ParsedStep, StepReader


def read(text):
    step = Step(1, "When", text, "when", text)
    try:
        return summary(StepReader(Glossary()).read(step))
    except StepError:
        return summary(ParsedStep(step))


def is_right(row, kind, target, value):
    extracted = f"{target or ''} {value or ''}".lower()
    return kind in (row["kind"], row["also"]) and all(row[key].lower() in extracted for key in ("target", "value"))


def main():
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    plain = [row for row in rows if row["kind"] != "domain"]
    knowing = [row for row in rows if row["why_domain"] in ("app", "setup")]
    missed = [row for row in plain if not is_right(row, *read(row["text"]))]
    guessed = [row for row in knowing if read(row["text"])[0] not in ("undefined", row["also"])]
    if "--wrong" in sys.argv:
        for row in missed + guessed:
            print(f"{row['kind']:9} {row['text']}  ->  {read(row['text'])}")
    print(f"GUI steps read right: {len(plain) - len(missed)} of {len(plain)} ({1 - len(missed) / len(plain):.1%})")
    print(f"app and setup steps guessed at: {len(guessed)} of {len(knowing)} ({len(guessed) / len(knowing):.1%})")


if __name__ == "__main__":
    main()
