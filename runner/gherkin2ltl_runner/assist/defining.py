"""Asks a model to define a step that is not understood."""

from gherkin2ltl.language.frontend.definitions import Glossary, normal_form
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl.language.semantics.resolver import StepReader
from gherkin2ltl_runner.assist import replies
from gherkin2ltl_runner.assist.client import Model

_STARTS = (
    'I tap "S',
    'I type "Milk" into "Name"',
    'I select "',
    'I check "',
    "I go to",
    'I see "Milk"',
    "I do not see",
)


def propose_definition(model: Model, step: Step) -> str | None:
    """Return a model's definition as advice, or None unless every step of it compiles."""
    phrases = [next(each.text for each in examples() if each.text.startswith(start)) for start in _STARTS]
    reply = model.ask("definition", replies.Steps, step=step.text, phrases=phrases)
    if reply is None or not all(text.isprintable() and "${" not in text for text in reply.steps):
        return None
    try:
        for text in reply.steps:
            StepReader(Glossary()).read(Step(0, "*", text, "when", text))
    except StepError:
        return None
    lines = [f"  Scenario: {normal_form(step.text)}", *(f"    * {text}" for text in reply.steps)]
    return "\n".join(["A model, which has not seen your app, proposes:", *lines])
