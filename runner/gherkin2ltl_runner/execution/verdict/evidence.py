"""Finds a pass that shows nothing, because its outcomes were already so before their actions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Expect, Target
from gherkin2ltl.language.ir.verbs import Trait, Verb
from gherkin2ltl.language.lowering.stages import Check
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.semantics.elaborate import read_phrase
from gherkin2ltl_runner.execution.verdict.assumptions import Assumption, Edit, Reason
from gherkin2ltl_runner.gui.actions.overlays import is_dismissal
from gherkin2ltl_runner.gui.assertions.evaluation import hint_for
from gherkin2ltl_runner.gui.locators.screen_names import page_of
from gherkin2ltl_runner.gui.model.screen import Screen, Widget
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text import lexicon
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, fold
from gherkin2ltl_runner.oracle.messages import rests_on
from gherkin2ltl_runner.search.forms.filler import is_search

# After these, the point of an outcome is that it has survived.
_SURVIVED = (
    Verb.DISMISS,
    Verb.RELOAD,
    Verb.RESTART,
    Verb.LAUNCH,
    Verb.OPEN,
    Verb.BACK,
    Verb.ROTATE,
    Verb.PAUSE_RESUME,
    Verb.WAIT,
)
_ABOUT_NO_CHANGE = (AssertionKind.RUNNING, AssertionKind.AWAKE, AssertionKind.ERRORS)
_BEFORE_STILL = ("is", "are", "am", "should", "must", "can")
_AS_BEFORE = {"de": "wie zuvor", "es": "como antes", "fr": "comme avant", "pt": "como antes"}


class Met(NamedTuple):
    """Pairs outcomes that follow one another with the position at which the runner stopped looking for them."""

    checks: Sequence[Check]
    position: Position


def lacking_evidence(trace: Sequence[Position], met: Sequence[Met]) -> Iterator[Assumption]:
    """Yield an assumption if no outcome shows anything, and one for each thing that disappears without having shown."""
    outcomes = [(check, position) for checks, position in met for check in checks]
    if unseen := [each for check, position in outcomes if (each := _never_there(trace, check, position))]:
        yield from unseen
        return
    yield from filter(None, (_only_in_a_tooltip(trace, check, position) for check, position in outcomes))
    # That a Background has signed in is no evidence for what the scenario is about.
    own = [(check, at) for check, at in outcomes if not check.step.background and check.step.role != "given"]
    if own and not any(_shows_something(trace, check.expect, position) for check, position in own):
        (step, expect), position = own[-1]
        acted = _action_to_credit(trace, expect, position)
        assert acted.action
        still = with_still(step)
        message = (
            f"This was already so before line {acted.line} ({describe(acted.action)}), and would pass if that did nothing.\n"
            "Check something that the action changes. If nothing should change, "
            + (f"write: {still}" if still else 'say "still" in the step that checks it.')
        )
        yield Assumption(Reason.SHOWS_NOTHING, step.line, message, Edit("replace", step.line, still) if still else None)


def _shows_something(trace: Sequence[Position], expect: Expect, position: Position) -> bool:
    observation, acted = expect.observation, _action_to_credit(trace, expect, position)
    if expect.stays or (expect.absent and expect.lasting is not None) or _is_about_work(expect):
        return True
    if observation.compares_with_before or observation.kind in _ABOUT_NO_CHANGE:
        return True
    before = acted.previous
    if before is None or acted.action is None or acted.added or _rebuilds_the_screen(acted, position):
        return True
    since = trace[_index_of(trace, acted) : _index_of(trace, position) + 1]
    screens = list({id(reading.screen): reading.screen for each in since for reading in each.readings}.values())
    if acted is not _action_before(trace, position):  # a dialog that opened over it took nothing away
        screens = [screen.uncovered for screen in screens if not screen.veiled]
    if not all(is_met(expect, position, screen) for screen in (before, *screens)):
        return True
    if expect.absent:  # it may have been out of view in a long list, which nobody had scrolled through
        return before.partial and any(position.observes(observation, each.survey or each.screen) for each in trace)
    if observation.kind not in (AssertionKind.SHOWN, AssertionKind.EITHER):
        return False

    def places(screen: Screen) -> Counter[str]:
        return Counter(widget.place for widget in position.evaluate(observation, screen).widgets)

    old = places(before)
    return any(places(screen) - old for screen in screens)  # the words also came somewhere new


def is_met(expect: Expect, position: Position, screen: Screen) -> bool:
    """Return whether the outcome surely holds on one screen. What is under a dialog is not absent."""
    return position.evaluate(expect.observation, screen.uncovered if expect.absent else screen).holds == (
        not expect.absent
    )


def _action_to_credit(trace: Sequence[Position], expect: Expect, position: Position) -> Position:
    """Find the action that an outcome follows or, if that was in a dialog which hid the outcome, the one that opened it."""
    acted = _action_before(trace, position)
    if not expect.absent and _only_closes(acted):  # that the page is in sight again is the point
        return acted
    if acted.action and (acted.action.verb, acted.action.value) == (Verb.KEY, "Enter"):
        typing = _action_before(trace, trace[_index_of(trace, acted) - 1])
        acted = typing if _filters_as_typed(typing, expect) else acted

    def is_hidden(screen: Screen) -> bool:
        if screen.veiled:  # the platform does not say what is under the dialog
            return not position.screen.veiled and not position.observes(expect.observation, screen)
        return not is_met(expect, position, screen) and is_met(expect, position, screen.uncovered)

    while acted.previous is not None and is_hidden(acted.previous) and (at := _index_of(trace, acted)):
        acted = _action_before(trace, trace[at - 1])
    return acted


def _filters_as_typed(typing: Position, expect: Expect) -> bool:
    """Return whether it typed a query, which may do its work before Enter. An echo or a suggestion is no such work."""
    if not (typing.action and typing.action.value and typing.widget and is_search(typing.widget)) or typing.added:
        return False
    if _rests_on(
        expect, typing, lambda widget: bool(typing.screen.enclosing(widget, "select")) or widget.role == "option"
    ):
        return False
    names = expect.observation.target.names if expect.observation.target else ()
    return expect.absent or not any(find_words(name, typing.action.value) for name in names)


def _rests_on(expect: Expect, position: Position, among: Callable[[Widget], bool]) -> bool:
    """Return whether an outcome shows there, and would not without those widgets."""
    shows = partial(is_met, expect, position)
    return not expect.absent and shows(position.screen) and rests_on(shows, position.screen, among)


def _only_in_a_tooltip(trace: Sequence[Position], check: Check, position: Position) -> Assumption | None:
    """Doubt words that the pointer brought up on its way to a tap. A tooltip such as "Copied!" is the app's answer."""
    acted, (step, expect) = _action_before(trace, position), check
    if not (acted.action and acted.action.verb == Verb.TAP and acted.widget and acted.previous):
        return None
    if not any(Verb.HOVER in each.verbs for each in (acted.widget, *acted.previous.ancestors(acted.widget))):
        return None
    name = (expect.observation.target or Target()).name or ""

    def is_a_hint(widget: Widget) -> bool:
        is_an_answer = lexicon.means("fleeting", fold(widget.text)) or (
            lexicon.mentions("notice", fold(name)) and as_name(widget.text).rstrip("!.") == as_name(name).rstrip("!.")
        )
        return widget.tooltip and not is_an_answer

    if not _rests_on(expect, position, is_a_hint):
        return None
    message = (
        "This showed only in a tooltip, which the pointer opens even if the tap does nothing.\n"
        'Check something that the tap changes. To check the tooltip, write "I hover over" in place of "I tap".'
    )
    return Assumption(Reason.ONLY_ON_HOVER, step.line, message)


def _only_closes(acted: Position) -> bool:
    name = as_name(acted.widget.name) if acted.widget else ""
    action = acted.action
    is_a_gesture = action is not None and (
        action.verb == Verb.DISMISS or (action.verb, action.value) == (Verb.KEY, "Escape")
    )
    return is_a_gesture or lexicon.turns_back(name) or lexicon.means("closes_an_interruption", name)


def _action_before(trace: Sequence[Position], position: Position) -> Position:
    """Find the last action that could have changed anything, going back past scrolling and the like."""

    def only_looks(each: Position) -> bool:
        verb = each.action.verb if each.action else None
        closes_an_alert = each.widget is not None and each.widget.message and "ok" in each.widget.ids
        only_reads = verb is not None and (verb == Verb.SCROLL or verb.has(Trait.REMEMBERS))
        return each.anchor is not None or only_reads or closes_an_alert or is_dismissal(each)

    return next((each for each in reversed(trace[: _index_of(trace, position) + 1]) if not only_looks(each)), trace[0])


def _index_of(trace: Sequence[Position], position: Position) -> int:
    return next(index for index, each in enumerate(trace) if each is position)


def _rebuilds_the_screen(acted: Position, after: Position) -> bool:
    assert acted.action and acted.previous
    verb = acted.action.verb
    if verb == Verb.TURN_TO_USER:  # its `previous` is what that user last saw, if anything
        return not acted.previous.widgets
    return verb in _SURVIVED or verb.has(Trait.OF_THE_BROWSER) or page_of(acted.previous) != page_of(after.screen)


def _is_about_work(expect: Expect) -> bool:
    """Return whether it waits for a sign of work to go, which a quick app may never show."""
    target = expect.observation.target or Target()
    says_so = any(lexicon.means(kind, as_name(target.name or "")) for kind in ("loading", "busy"))
    return expect.fades and (expect.awaited or target.role == "progress" or says_so)


def _never_there(trace: Sequence[Position], check: Check, position: Position) -> Assumption | None:
    step, expect = check
    target = expect.observation.target
    if not expect.fades or target is None or _is_about_work(expect):
        return None
    so_far = trace[: _index_of(trace, position) + 1]
    screens = (
        screen for each in reversed(so_far) for screen in (each.survey, *(r.screen for r in each.readings)) if screen
    )
    if any(position.evaluate(expect.observation, screen.uncovered).holds is not False for screen in screens):
        return None
    hint = hint_for(_action_before(trace, position).previous or position.screen, target)
    message = (
        f"Nothing disappeared: {describe_target(target)} was never there.{hint}\n"
        'Name what was there. If it should never show, write "I still do not see".'
    )
    return Assumption(Reason.SHOWS_NOTHING, step.line, message)


def with_still(step: Step) -> str | None:
    """Reword a step to say that nothing should change. Return None if it is a defined phrase."""
    if step.language in _AS_BEFORE:
        return f"{step.text} {_AS_BEFORE[step.language]}"
    words, meaning = step.text.split(" "), read_phrase(step)
    after_a_verb = [at for at in range(1, len(words)) if words[at - 1] in _BEFORE_STILL]
    candidates = [" ".join([*words[:at], "still", *words[at:]]) for at in (*after_a_verb, *range(1, len(words)))]
    for text in (*candidates, f"{step.text} as before") if meaning else ():
        parts = read_phrase(replace(step, text=text, phrase=text))
        if parts == meaning and any(isinstance(part, Expect) and part.stays for part in parts or ()):
            return text
    return None
