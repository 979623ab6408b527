"""Pins what thousands of sentences mean, or the word at which they are refused.

sentences.tsv has a step on each line, and then its reading. To pin another, add its line with no reading. After a
change that is meant to alter readings, run `python -m tests.language.corpus`, and review the diff.
"""

from dataclasses import fields
from enum import Enum
from pathlib import Path

from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir import atoms
from gherkin2ltl.language.ir.steps import ActionPart
from gherkin2ltl.language.semantics.elaborate import meaning_of
from gherkin2ltl.language.syntax.parser import UnsupportedWording

FILE = Path(__file__).with_name("sentences.tsv")


def pinned():
    """Map each step, with its keyword, to its pinned reading."""
    return dict(line.partition("\t")[::2] for line in FILE.read_text("utf-8").splitlines())


def step_of(line):
    keyword, _, text = line.partition(" ")
    return Step(1, keyword, text, keyword.lower(), text)


def reading(line):
    step = step_of(line)
    try:
        return "; ".join(map(_shown, meaning_of(step)))
    except StepError as error:
        return f"error: {error}"
    except UnsupportedWording as refusal:
        return f"refused at: {step.text[refusal.token.start :]}" if refusal.token else "refused"


def _shown(part):
    """Give a part's atoms, and each other field that is not at its default."""
    is_an_action = isinstance(part, ActionPart)
    formula = atoms.action_formula(part.action) if is_an_action else atoms.observation_atom(part.observation)
    words = [str(formula).replace(" & ", " ")]
    for field in fields(part)[1:]:
        value = getattr(part, field.name)
        if value is True:
            words.append(field.name)
        elif value is not field.default and value != ():
            text = value.name if isinstance(value, Enum) else ",".join(value) if isinstance(value, tuple) else value
            words.append(f"{field.name}={text}")
    return " ".join(words)
