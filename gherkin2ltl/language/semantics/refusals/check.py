"""Runs the error productions on a parsed sentence, and supplies the tests that their patterns name."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from gherkin2ltl.language.ir.steps import Target
from gherkin2ltl.language.lexicon import keys, pos
from gherkin2ltl.language.lexicon.pos import WordClass, WordList
from gherkin2ltl.language.semantics import browser, descriptions, frames, locators, unquoted
from gherkin2ltl.language.semantics.actions import ACTIONS
from gherkin2ltl.language.semantics.assertions import OBSERVATIONS
from gherkin2ltl.language.semantics.frames import Slot
from gherkin2ltl.language.semantics.refusals.catalog import catalog, refusal
from gherkin2ltl.language.syntax.nodes import Node, Outline, QuotedTextUnknown
from gherkin2ltl.language.syntax.parser import UnsupportedWording
from gherkin2ltl.language.syntax.patterns import Pattern, PatternCompiler

# `:name` tests a node's text. Each list of classes.toml is one too, and with a star it also takes plurals.
_WORD_TESTS: dict[str, Callable[[str], object]] = {
    **{words.value: words.has for words in WordList},
    **{f"{words.value}*": words.has_any_form for words in WordList},
    **{kind.name: kind.has for kind in WordClass},
    "lower": str.islower,
    "title": str.istitle,
    "small": lambda text: text[:1].islower(),
    "capital": lambda text: text[:1].isupper(),
    "letters": lambda text: text.replace("-", "").isalpha(),
    "plural_word": lambda text: pos.singular(text) != text,
    "thing": pos.is_thing,
    "goes_by_a_name": pos.goes_by_a_name,
    "field_name": lambda text: WordList.FIELDS.has_any_form(text.rpartition(" ")[2]),
    "status": lambda text: text in ("status", "state", "priority"),  # "the status is Healthy", unlike '"Save" is Red'
    "personal_name": unquoted.is_a_personal_name,
    "noun_name": lambda text: unquoted.class_of_subject(text) == WordClass.NOUN,
    "unknown_name": lambda text: unquoted.class_of_subject(text) == WordClass.UNKNOWN,
    "amount": unquoted.AN_AMOUNT.fullmatch,
    "key": keys.is_key,
    "modifier_key": lambda text: text.lower() in keys.MODIFIERS,
    "address": locators.is_address,
    "selector": locators.looks_like_selector,
    "tag": locators.is_a_tag,
    "masked": locators.is_masked,
    "says_something": descriptions.says_something,
}
# These test the node itself.
_NODE_TESTS: dict[str, Callable[[Node], object]] = {
    "action": lambda clause: clause.name in ACTIONS or clause.name == "paste",
    "assertion": lambda clause: clause.name in OBSERVATIONS and clause.name not in ACTIONS,
    "of_the_browser": lambda clause: clause.name in browser.RULES,
    "wants_a_control": lambda clause: Slot.CONTROL in frames.frame_of(clause).slot,
    "has_a_subject": lambda clause: Slot.SUBJECT in frames.frame_of(clause).slot,
    "fits_its_verb": frames.fits_its_verb,
    "blank": lambda node: node.is_blank,
    "plural": locators.is_plural,
    "sort": locators.sort_of,
    "describes": descriptions.only_describes,
    "as_on_screen": unquoted.is_as_on_screen,
    "sentence_case": unquoted.is_in_sentence_case,
    "repeats_its_field": unquoted.repeats_its_field,
    "another_label": descriptions.is_another_label,
}
# `key=a,b` tests whether one of these is among a node's values for the key.
_FEATURES: dict[str, Callable[[Node], list[str]]] = {
    "noun": lambda widget: [locators.noun_of(widget) or "none"],
    "role": lambda widget: [_role_of(widget) or "none"],
    "has": lambda widget: _details_of(locators.target_of(widget)),
    "head": lambda word: [unquoted.head_of(word.up) or "none"],
    "state": lambda node: [locators.state_of(node)],
}


class _Section(NamedTuple):
    context: Pattern
    productions: list[tuple[str, Pattern]]


def check(sentence: Node) -> None:
    """Raise UnsupportedWording for the first production that matches."""
    for context, productions in _candidates(sentence.outline()):
        for node in context([sentence]):
            for code, pattern in productions:
                if found := pattern([node]):
                    raise refusal(code, found[0])


@lru_cache(maxsize=20_000)
def _candidates(outline: Outline) -> list[_Section]:
    """List the productions that could match a sentence with these words, whatever is inside its quotes."""
    candidates = []
    for context, productions in _sections():
        try:
            nodes = context([outline])
        except (QuotedTextUnknown, UnsupportedWording):
            candidates.append(_Section(context, productions))
            continue
        if nodes and (possible := [each for each in productions if any(_may_match(each[1], node) for node in nodes)]):
            candidates.append(_Section(context, possible))
    return candidates


def _may_match(pattern: Pattern, node: Node) -> bool:
    try:
        return bool(pattern([node]))
    except (QuotedTextUnknown, UnsupportedWording):
        return True


@cache
def _sections() -> list[_Section]:
    tests = {name: _on_text(test) for name, test in _WORD_TESTS.items()} | _NODE_TESTS
    compiler = PatternCompiler(tests, _FEATURES, {"stray": unquoted.stray_words}, catalog().named_patterns)
    return [
        _Section(
            compiler.compile(context), [(each.code, compiler.compile(each.pattern)) for each in rows if each.pattern]
        )
        for context, rows in catalog().sections
    ]


def _on_text(test: Callable[[str], object]) -> Callable[[Node], object]:
    return lambda node: test(node.text)


def _role_of(widget: Node) -> str | None:
    # Most widgets have no word that could give them a role, and then their quoted text need not be read.
    return None if widget.names.isdisjoint(("noun", "role", "cell", "ordinal")) else locators.target_of(widget).role


def _details_of(target: Target) -> list[str]:
    return [name for name in Target.__annotations__ if getattr(target, name)]
