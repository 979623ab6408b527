"""Reads one step with the built-in grammar."""

import contextlib
import re
from dataclasses import replace

from gherkin2ltl.errors import Span
from gherkin2ltl.language.frontend.gherkin import Step, StepError
from gherkin2ltl.language.ir.steps import MYSELF, ActionPart, Expect, FormulaStep, Part
from gherkin2ltl.language.semantics import browser, descriptions, modifiers, server, tense
from gherkin2ltl.language.semantics.actions import ACTIONS
from gherkin2ltl.language.semantics.assertions import OBSERVATIONS
from gherkin2ltl.language.semantics.refusals.catalog import refusal
from gherkin2ltl.language.semantics.refusals.check import check
from gherkin2ltl.language.semantics.time_bounds import with_timing
from gherkin2ltl.language.syntax.lexer import unclosed_quote
from gherkin2ltl.language.syntax.nodes import Node
from gherkin2ltl.language.syntax.parser import SERVER_STEP, UnsupportedWording, parse
from gherkin2ltl.logic.parsing import FormulaError, parse_formula

_TAKE_AN_ARGUMENT = ("fill_table", "fill_form", "see_table")
_MAY_REACH_THE_SERVER = re.compile(r"request|server|mail|one-time|anew", re.IGNORECASE)  # else its grammar stays unread


def read_phrase(step: Step) -> list[Part] | None:
    """Return the step's meaning, or None if the grammar would have to guess."""
    try:
        return meaning_of(step)
    except UnsupportedWording:
        return None


def meaning_of(step: Step) -> list[Part]:
    """Return the step's meaning, or raise UnsupportedWording with the word that is in the way."""
    if quote := unclosed_quote(step.phrase):
        raise StepError(f"the quotation mark in {quote} has no partner", code="unclosed-quote")
    try:
        return _read(parse(step.phrase), step)
    except UnsupportedWording as first_refusal:
        with contextlib.suppress(UnsupportedWording):
            return _read(parse(step.phrase, capitals_are_names=True), step)
        if _MAY_REACH_THE_SERVER.search(step.phrase):
            with contextlib.suppress(UnsupportedWording):
                return _read(parse(step.phrase, SERVER_STEP), step)
        raise first_refusal from None


def _read(sentence: Node, step: Step) -> list[Part]:
    if "formula" in sentence:
        if extra := next((node for node in sentence if node.name != "formula"), None):
            raise refusal("formula-alone", extra)
        return [_stated(step)]
    sentence.name = step.role.title()  # so that a refusal can depend on the keyword
    check(sentence)
    parts: list[ActionPart | Expect] = []
    for node in sentence:
        if node.name in server.RULES:
            parts += server.read(node, step)
        elif node.name in browser.RULES:
            parts.append(browser.read(node, sentence, step))
        elif node.name in ACTIONS:
            parts += modifiers.acted(ACTIONS[node.name](node, step), sentence)
        elif node.name in OBSERVATIONS:
            parts += modifiers.observed(OBSERVATIONS[node.name](node, step), node, sentence)
    has_an_argument = step.table or step.doc_string is not None
    if has_an_argument and not (sentence.get(*_TAKE_AN_ARGUMENT) or server.takes_an_argument(sentence)):
        raise StepError(
            "this step has no use for the table or doc string under it, which would go unchecked",
            code="unused-argument",
        )
    if "times" in sentence and (len(sentence.all(*ACTIONS)) > 1 or len(sentence.deep("widget")) > 1 < len(parts)):
        raise refusal("repeats-which", sentence["times"])
    if description := descriptions.described_nouns(sentence):
        parts[0] = replace(parts[0], description=(*parts[0].description, *description))
    if actors := sentence.deep("person") or sentence.deep("myself"):
        parts = [replace(part, who=actors[0].text if actors[0].name == "person" else MYSELF) for part in parts]
    return tense.in_time(with_timing([*parts], sentence, modifiers.is_denial(sentence)), sentence)


def _stated(step: Step) -> FormulaStep:
    if step.doc_string is None:
        raise StepError("put the formula in a doc string under this step", code="needs-a-formula")
    try:
        return FormulaStep(parse_formula(step.doc_string))
    except FormulaError as error:
        line, column = step.doc_string_at
        start = column + error.column - 2
        raise StepError(error.reason, line + error.line, Span(start, start + 1), "formula-syntax") from None
