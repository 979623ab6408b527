"""Who does it, and whether it is done, under way or only possible.

The grammar reads every word in its plain form, so these checks see to it that no ending or auxiliary is lost.
"""

import re
from dataclasses import replace

from gherkin2ltl.language.ir.steps import ActionPart, AssertionKind, Expect, Part, Precondition
from gherkin2ltl.language.lexicon.pos import WordClass, class_of, is_listed
from gherkin2ltl.language.semantics.modifiers import negated
from gherkin2ltl.language.syntax.lexer import QUOTED, Token, quote
from gherkin2ltl.language.syntax.parser import Node, UnsupportedWording

# "It is showing" is "it shows". "It is loading" is not "it has loaded".
_STATIVE = frozenset(
    {"show", "display", "contain", "include", "say", "read", "have", "match", "run", "stay", "remain"}
    | {"see", "notice", "observe", "wait", "expect", "verify", "check"}
)
# "I can see it" is "I see it". "It can be empty" is not "it is empty".
_ABILITY = re.compile(
    r"(can|able|unable)( (not|never|no longer|now|still|also|only|just|then|already|eventually|to))* "
    r"(be see|see|view|notice|observe|find|reach|get to|go to|navigate to|tap|click|press|touch|verify|confirm)\b"
)
_STAYING = re.compile(r"\b(stay|remain|still|never|not (be )?(hide|missing|absent|invisible))\b")
_SHOWED = re.compile(r"\b((was|were|been) (\w+ )?(shown|displayed|visible|seen|present)|saw|appeared|showed)\b")
_EVER = re.compile(r"\b(had (not )?been|(was|were|has|had) never|never (have )?(been|saw|appeared|showed))\b")
_ACTED = re.compile(r"^(\w+ ){0,3}(\w+ed|went|chose|wrote|held|did|was)\b")
_ADDING = re.compile(r"\b(also|too|as well)\b")
_DEADLINES = ("within", "later", "eventually")
_AUXILIARIES = frozenset({"can", "able", "unable", "to"})
_KEYS = frozenset({"ctrl", "cmd", "alt", "meta"})


def check_statement(sentence: Node) -> None:
    tokens = sentence.tokens
    for index, token in enumerate(tokens):
        if token.text == token.shape and token.shape not in _AUXILIARIES:
            continue
        if token.shape in _AUXILIARIES:
            _check_auxiliary(tokens, index)
        elif token.text.lower() == "seen" and "have" in sentence.plain.partition("see")[0].split():
            raise UnsupportedWording(token, "That may be about an earlier screen. Say what is on this one.")
        elif token.text.endswith("ing") and token.shape.islower() and not token.shape.endswith("ing"):
            is_a_fit = token.shape in ("start", "begin", "end") and " with " in sentence.plain
            is_a_name = any(token is each.tokens[0] for each in (*sentence.deep("WORD"), *sentence.deep("IDIOM")))
            if not (token.shape in _STATIVE or is_a_fit or is_a_name):
                raise UnsupportedWording(
                    token, "That says it is under way. Say what is on the screen meanwhile, or how it ends."
                )
    _check_staying(sentence)
    if "person" in sentence:
        # '"Milk" is in "Cart"' and '"Email" gets an error' are not about people.
        is_passive = re.match(
            r"[QN]( \w+)*? (be (?!able|not able|unable)|get |receive |land |stay |remain )", sentence.plain
        )
        _check_person(sentence["person"], must_be_known="at" in sentence or is_passive is not None)


def _check_staying(sentence: Node) -> None:
    """A deadline is met by the first look, which says nothing of what "stays" or is "still" so at its end."""
    if not (found := _STAYING.search(sentence.plain)) or "awake" in sentence:  # to stay awake is one state
        return
    token = sentence.tokens[sentence.plain[: found.start()].count(" ")]
    if not sentence.names.isdisjoint(("later", "eventually") if found[0] == "never" else _DEADLINES):
        raise UnsupportedWording(token, "Say for how long, as in: … for 5 seconds")
    if re.search("not (stay|remain)", sentence.plain):
        raise UnsupportedWording(token, 'Say what it becomes, and "within" what time.')


def in_time(parts: list[Part], sentence: Node) -> list[Part]:
    """What the tense adds to a step, and what "stays", "also" and "instead" do."""
    words = " ".join([token.text for token in sentence.tokens if token.shape != QUOTED]).lower()
    timed: list[Part] = []
    for part in parts:
        if isinstance(part, ActionPart):
            is_past, adds = bool(_ACTED.search(words)), bool(_ADDING.search(words))
            timed.append(replace(part, is_past=is_past, adds=adds) if is_past or adds else part)
        elif not isinstance(part, Expect) or part.sought:
            timed.append(part)
        elif part.lasting and not part.absent and re.search(r"\b(stay|remain|still|not)\b", sentence.plain):
            timed += [part, *_unbroken(part, sentence)]
        else:
            timed.append(_looking_back(part, words) if part.observation.aspect == AssertionKind.SHOWN else part)
    return timed


def _unbroken(expect: Expect, sentence: Node) -> list[Expect]:
    """A button that is enabled for a moment, and then disabled for long enough, has not stayed disabled."""
    if expect.observation.is_quantified or expect.observation.aspect not in (
        AssertionKind.STATE,
        AssertionKind.VALUE,
        AssertionKind.NUMBER,
    ):
        return []
    return [Expect(negated(expect, sentence).observation, absent=True, lasting=expect.lasting, is_implied=True)]


def _looking_back(expect: Expect, words: str) -> Expect:
    if _EVER.search(words) and not expect.fades:
        expect = replace(expect, presumes=Precondition.ONE_ACTION)
    if expect.absent:
        return expect
    if re.search(r"\binstead\b(?! of)", words):
        return replace(expect, presumes=Precondition.AN_ABSENCE)
    return replace(expect, is_past=True) if _SHOWED.search(words) and "still" not in words else expect


def _check_auxiliary(tokens: list[Token], index: int) -> None:
    token, shapes = tokens[index], [each.shape for each in tokens]
    if token.shape == "to":
        if shapes[index - 1] == "have" and not {"not", "never", "longer"}.isdisjoint(shapes[:index]):
            raise UnsupportedWording(tokens[index - 1], "That says it need not be so, which no screen can contradict.")
    elif token.text.islower() and not _ABILITY.match(" ".join(shapes[index:])):
        raise UnsupportedWording(token, "That says what is possible. Say what is so, or try it in a When step.")


def check_action(action: Node, sentence: Node, role: str) -> None:
    """`action` is the sentence's first."""
    lead = sentence.tokens[: sentence.tokens.index(action.tokens[0])]
    auxiliaries = {token.shape: token for token in lead if token.shape != QUOTED}
    if "be" in auxiliaries and not any(token.text.endswith("ing") for token in action.tokens[:2]):
        raise UnsupportedWording(auxiliaries["be"], "That is done to the subject, and not by it. Write it as: I …")
    if role == "then" and (action.name in ("tapped", "typed") or "have" in auxiliaries):
        raise UnsupportedWording(action, "Under Then this would do it, and not check that it was done.")
    if "person" in sentence:
        _check_person(sentence["person"], must_be_known=role == "then")  # 'Then "Reset" clears "Name"'


def _check_person(person: Node, must_be_known: bool) -> None:
    """ "Alice taps" has a subject; "Nobody taps", "Quickly tap" and "System opens" have none."""
    token, before = person.tokens[0], person.previous_token
    name = re.split(r"[\W\d_]", token.text)[0]
    if (before and is_listed(before.shape, "people")) or is_listed(name, "given_names") or is_listed(name, "people"):
        return
    is_a_word = not person.is_quoted and (class_of(name) != WordClass.UNKNOWN or name.lower() in _KEYS)
    if is_a_word and class_of(name) != WordClass.NOUN:
        raise UnsupportedWording(token)
    if is_a_word or must_be_known:
        name = quote(token.text)
        raise UnsupportedWording(
            token, f"For a person, write: the user {name} …. For what is on the screen, write: I see {name} …"
        )
