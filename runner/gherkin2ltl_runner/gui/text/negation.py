"""Decides whether a person who reads some widgets would say that they see certain words there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gherkin2ltl_runner.gui.model.screen import Box, Widget, passages
from gherkin2ltl_runner.gui.text.matching import all_words

# In English, German, Spanish, French and Portuguese. Only helping verbs and the like may stand between a negation and
# the words, so that "Milk" is still seen in "Could not delete Milk".
_NEGATION = (
    r"not|\w+n't|cannot|never|no|no longer|non|un(?=-)|nothing|none|neither|nor|without|(unable|failed|yet) to"
    r"|nicht|nie|nichts|kein(e[mnrs]?)?|ohne|nunca|sin|nada|pas|jamais|aucune?|rien|sans|não|sem|nenhuma?"
)
_BETWEEN = (
    r"be|been|being|get|is|are|was|were|has|have|yet|an?|any|the|\w+ly"
    r"|mehr|se|ha|sido|fue|está|ser|pudo|été|être|pu|encore|foi|ainda"
)
_NEGATED_BEFORE = re.compile(rf"(?<![\w.-])({_NEGATION})( ({_BETWEEN}))*[ -]$")
# In the middle of a sentence "no" is also Portuguese for "in the", and short for "number".
_MAY_BE_NO_NEGATION = re.compile(
    r"(?<!\w)(?!(is|are|was|were|be|has|have|had|with|and|but|or|found|got|still|\w+ed|\w+ly|a[uú]n|todavía|que|y) )"
    r"[^\W\d]+ no $"
)
_NEGATED_CLAUSE = re.compile(  # "We could not get it saved", but also "Don't forget your saved items"
    r"\b(not|\w+n't|cannot|never|(unable|failed) to)( (?!(and|but|so|or) )[^\W\d]+){1,6} $"
)
_NONE_WAS = re.compile(rf"\bno( [^\W\d]+){{1,2}}( ({_BETWEEN}))* $")  # "No changes were saved"
_NOTHING_FOR = re.compile(  # "No results for", which goes on to repeat the query
    r"\b((no|0)( [^\W\d]+){1,3}|nothing( found)?|(not|\w+n't) find( [^\W\d]+){0,3}) (for|match\w*):? [\"'“‘]?$"
    r"|\b(keine|aucune?|sin|nenhuma?)( [^\W\d]+){1,3} (für|pour|para):? [\"'„«]? ?$"
)
_PARTICIPLE = re.compile(r"\w{2,}ed|found|sent|made|paid|done|taken|shown|sold")
_NEGATED_AFTER = re.compile(r" ?[:?] (no|false|nein|non|não)[.!]?$")
_CONTEXT = 80  # characters; a negation is never further off

# A plain space groups thousands only inside one piece of text: the cells "1" and "200 €" are not 1 200 €.
_THOUSANDS_BEFORE = re.compile(r"(?<![\w.,:/-])\d{1,3}( \d{3})* $")
_THOUSANDS_AFTER = re.compile(r" \d{3}(?!\d)")


def affirms(words: str, text: str) -> bool | None:
    """Return whether the text has the words, neither negated ("Not paid") nor as a part of a number ("1 200").

    None means that they may be negated.
    """
    negated = {_is_negated(found) for found in all_words(words, text) if not _splits_a_number(found)}
    return False in negated or (None if None in negated else False)


def sees(words: str, widgets: Sequence[Widget], lines: Iterable[str] | None = None) -> bool | None:
    """Return whether the widgets affirm the words. Pass their passages as `lines`, if those are at hand."""
    having = [line for line in (passages(widgets) if lines is None else lines) if any(all_words(words, line))]
    if not having or any(affirms(words, line) for line in having):
        return bool(having)
    # What spoils a match may be a neighbour that merely stands on the same line.
    values = {affirms(words, line) for line in (*having, *_apart(widgets))}
    return True in values or (None if None in values else False)


def denials(words: str, widgets: Sequence[Widget]) -> list[str]:
    """List the sentences in which the words are, or may be, negated."""
    return [line for line in _apart(widgets) if any(_is_negated(each) is not False for each in all_words(words, line))]


def _apart(widgets: Sequence[Widget]) -> Iterable[str]:
    yield from passages(replace(widget, box=Box()) for widget in widgets)


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - _CONTEXT, 0) : found.start()]


def _is_negated(found: re.Match[str]) -> bool | None:
    before, is_participle = _before(found), _PARTICIPLE.fullmatch(found[0]) is not None
    if _NEGATED_BEFORE.search(before) or _NEGATED_AFTER.match(found.string, found.end()):
        if found[0][0].isdigit():  # "No 5" is a number
            return False
        return None if _MAY_BE_NO_NEGATION.search(before) else True
    if is_participle and _NONE_WAS.search(before):
        return True
    return None if _NOTHING_FOR.search(before) or (is_participle and _NEGATED_CLAUSE.search(before)) else False


def _splits_a_number(found: re.Match[str]) -> bool:
    is_a_later_group = re.match(r"\d{3}(?!\d)", found[0]) and _THOUSANDS_BEFORE.search(_before(found))
    is_an_earlier_group = re.search(r"(?<![\d.,])\d{1,3}$", found[0]) and _THOUSANDS_AFTER.match(
        found.string, found.end()
    )
    return bool(is_a_later_group or is_an_earlier_group)
