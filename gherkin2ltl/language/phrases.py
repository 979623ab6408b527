"""Reads one step with the built-in grammar."""

from dataclasses import replace

from gherkin2ltl.language import browsing, qualifiers, senses, tenses, wildcards
from gherkin2ltl.language.actions import ACTIONS
from gherkin2ltl.language.documents import Step, StepError
from gherkin2ltl.language.grammar import Guess, Node, parse
from gherkin2ltl.language.meaning import MYSELF, Do, Expect, Part, Stated
from gherkin2ltl.language.observations import OBSERVATIONS
from gherkin2ltl.language.timing import with_timing
from gherkin2ltl.language.tokens import unclosed_quote
from gherkin2ltl.logic.parsing import FormulaError, parse_formula

_TAKE_AN_ARGUMENT = ("fill_table", "fill_form", "see_table")


def read_phrase(step: Step) -> list[Part] | None:
    """The step's meaning, or None if the grammar would have to guess."""
    try:
        return meaning_of(step)
    except Guess:
        return None


def meaning_of(step: Step) -> list[Part]:
    """Raises Guess, with the word that is in the way."""
    if quote := unclosed_quote(step.phrase):
        raise StepError(f"the quotation mark in {quote} has no partner")
    try:
        return _read(parse(step.phrase), step)
    except Guess as guess:
        try:
            return _read(parse(step.phrase, capitals_are_names=True), step)
        except Guess:
            raise guess from None


def _read(sentence: Node, step: Step) -> list[Part]:
    nodes = list(sentence)
    if "formula" in sentence.names:
        if extra := next((node for node in nodes if node.name != "formula"), None):
            raise Guess(extra)
        return [_stated(step)]
    if actions := [node for node in nodes if node.name in ACTIONS or node.name == "paste"]:
        tenses.check_action(actions[0], sentence, step.role)
    else:
        tenses.check_statement(sentence)
    description = wildcards.check(sentence)
    parts: list[Do | Expect] = []
    for node in nodes:
        senses.check(node, step.role)
        if node.name in browsing.RULES:
            parts.append(browsing.read(node, sentence, step))
        elif node.name in ACTIONS:
            parts += qualifiers.acted(ACTIONS[node.name](node, step), node, sentence)
        elif node.name in OBSERVATIONS:
            expectations = qualifiers.observed(OBSERVATIONS[node.name](node, step), node, sentence)
            for expect in expectations:
                senses.require_legible(expect.observation, node)
            parts += expectations
    if (step.table or step.doc_string is not None) and not sentence.get(*_TAKE_AN_ARGUMENT):
        raise StepError("this step has no use for the table or doc string under it, which would go unchecked")
    if "times" in sentence and (len(sentence.all(*ACTIONS)) > 1 or len(sentence.deep("widget")) > 1 < len(parts)):
        raise Guess(sentence["times"], "It may repeat the last action or all of them. Give each its own step.")
    if description:
        parts[0] = replace(parts[0], description=(*parts[0].description, *description))
    if actors := sentence.deep("person") or sentence.deep("myself"):
        parts = [replace(part, who=actors[0].text if actors[0].name == "person" else MYSELF) for part in parts]
    return tenses.in_time(with_timing([*parts], sentence, qualifiers.is_denial(sentence)), sentence)


def _stated(step: Step) -> Stated:
    if step.doc_string is None:
        raise StepError("put the formula in a doc string under this step")
    try:
        return Stated(parse_formula(step.doc_string))
    except FormulaError as error:
        line, column = step.doc_string_at
        raise StepError(error.reason, line + error.line, column + error.column - 1) from None
