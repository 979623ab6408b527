"""Reads one step with the built-in grammar."""

from dataclasses import replace

from gherkin2ltl.language import widgets
from gherkin2ltl.language.actions import ACTIONS
from gherkin2ltl.language.documents import Step, StepError
from gherkin2ltl.language.grammar import Guess, Node, parse
from gherkin2ltl.language.meaning import Do, Expect, Part, Stated
from gherkin2ltl.language.observations import OBSERVATIONS, negated
from gherkin2ltl.language.tokens import unclosed_quote
from gherkin2ltl.logic.parsing import FormulaError, parse_formula

MAX_REPEATS = 500
_OF_TIME = ("within", "lasting", "steps", "times", "awaited", "eventually", "later")
_TAKE_AN_ARGUMENT = ("fill_table", "fill_form", "see_table")


def read_phrase(step: Step) -> list[Part] | None:
    """The step's meaning, or None if the grammar would have to guess."""
    if quote := unclosed_quote(step.phrase):
        raise StepError(f"the quotation mark in {quote} has no partner")
    tree = parse(step.phrase)
    if tree is None:
        return None
    if "formula" in tree:
        return [_stated(step)]
    parts: list[Part] = []
    try:
        for node in tree:
            if node.name in ACTIONS:
                parts += ACTIONS[node.name](node, step)
            elif node.name in OBSERVATIONS:
                parts += _observed(node, tree, step)
        parts = with_timing(parts, tree)
    except Guess:
        return None
    if (step.table or step.doc_string is not None) and not tree.get(*_TAKE_AN_ARGUMENT):
        raise StepError("this step has no use for the table or doc string under it, which would go unchecked")
    return parts


def _stated(step: Step) -> Stated:
    if step.doc_string is None:
        raise StepError("put the formula in a doc string under this step")
    try:
        return Stated(parse_formula(step.doc_string))
    except FormulaError as error:
        line, column = step.doc_string_at
        raise StepError(error.reason, line + error.line, column + error.column - 1) from None


def _observed(node: Node, sentence: Node, step: Step) -> list[Expect]:
    expectations = OBSERVATIONS[node.name](node, step)
    negations = len(sentence.all("no")) + len(node.all("no"))
    if negations > 1 or (negations and any(expect.sought or expect.fades for expect in expectations)):
        if node.name != "find":
            raise Guess
        expectations = [replace(expect, sought=False) for expect in expectations]  # "I cannot find": it is not here
    sight = node.get("sight")
    if (sight and "EITHER" in sight and not (negations or node.name == "see_none")) or (negations and "none" in node):
        raise Guess  # 'I see "A" or "B"' is not a list of things to see
    if negations:
        expectations = [negated(expect) for expect in expectations]
    return [replace(expect, eventually=True) for expect in expectations] if "eventually" in node else expectations


def with_timing(parts: list[Part], sentence: Node) -> list[Part]:
    """Apply "later", "3 times", "within 2 seconds" and the like to a step's meaning."""
    if sentence.names.isdisjoint(_OF_TIME):
        return parts
    words = {node.name: node for node in sentence}
    acts = any(isinstance(part, Do) for part in parts)
    judges = any(isinstance(part, Expect) for part in parts)
    if any(len(sentence.all(name)) > 1 for name in ("within", "lasting", "steps", "times")):
        raise Guess
    if words.keys() & {"within", "lasting", "steps", "awaited"} and not judges:
        raise Guess
    if "times" in words:
        if not acts:
            raise Guess
        count = widgets.times_of(words["times"])
        if not 1 <= count <= MAX_REPEATS:
            raise StepError(f"a step can be repeated from 1 to {MAX_REPEATS} times")
        parts = parts * count
    if isinstance(parts[0], Do) and ("later" in words or ("eventually" in words and not judges)):
        parts = [replace(parts[0], later=True), *parts[1:]]
    return [_timed(part, words, acts) if isinstance(part, Expect) else part for part in parts]


def _timed(expect: Expect, words: dict[str, Node], after_action: bool) -> Expect:
    if "within" in words:
        expect = replace(expect, within=widgets.seconds_of(words["within"]["duration"]))
    if "lasting" in words:
        seconds = widgets.seconds_of(words["lasting"]["duration"])
        if expect.sought:
            raise Guess
        expect = replace(expect, within=seconds) if "awaited" in words else replace(expect, lasting=seconds)
    if "steps" in words:
        if not expect.sought:
            raise StepError('a number of steps bounds a search. Write: I can find "…" within 4 steps')
        expect = replace(expect, steps=widgets.whole_number_of(words["steps"]["NUMBER"]))
    if "awaited" in words or "eventually" in words or ("later" in words and not after_action):
        expect = replace(expect, eventually=expect.within is None, awaited=expect.awaited or "awaited" in words)
    return expect
