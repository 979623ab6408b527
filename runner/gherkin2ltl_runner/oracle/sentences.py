"""Words, for a product owner, what was on the screen when a step did not pass."""

from dataclasses import replace

from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Expect, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe, describe_target
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.gui.actions.resolve import Ambiguous, NoSuchOption
from gherkin2ltl_runner.gui.assertions.evaluation import Evaluation, hint_for, subject
from gherkin2ltl_runner.gui.driver import NotActionable
from gherkin2ltl_runner.gui.locators.collections import caption_of
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, find, row_name
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import AppState, Box, Screen, Widget, passages
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.gui.text.wording import MAX_LISTED, listed
from gherkin2ltl_runner.secrets.redaction import resolved


def name_of(screen: Screen) -> str:
    names = screen_names(screen)
    return f"the {quote(names[0])} screen" if names else "the screen"


def on_screen(screen: Screen) -> str:
    if screen.presence == AppState.CRASHED:
        return f"The app had crashed: {screen.crash}"
    if screen.presence == AppState.BLANK:
        return "The screen was blank."
    if screen.presence == AppState.MISSING:
        return f"The server had no page at {screen.url}, and showed: {listed(_texts(screen))}."
    if screen.presence == AppState.DENIED:
        return f"The server refused access to {screen.url}, and showed: {listed(_texts(screen))}."
    if screen.presence == AppState.OUTSIDE:
        return f"The app had been left for {name_of(screen)}."
    name = name_of(screen)
    return f"{name[0].upper()}{name[1:]} showed: {listed(_texts(screen))}."


def _texts(screen: Screen) -> list[str]:
    """List the texts. A sentence stays whole, and things that merely stand on one line do not run together."""
    return passages(
        replace(widget, box=Box(), glue=widget.glue if widget.role == "text" else None) for widget in screen.widgets
    )


def no_target(action: Action, error: NotActionable, screen: Screen) -> str:
    target, reason = action.target, str(error)
    others = [w for w in find(screen, target) if not w.is_container] if target else []
    if target and others and not find(screen, target, action.verb) and not isinstance(error, NoSuchOption):
        why = "it is disabled" if not others[0].enabled else "something covers it, or it does not take that action"
        reason = f"{describe_target(target)} is there, but {why}"
    hint = "" if others or not target else hint_for(screen, target)
    return f"This step could not be done: {reason}.{hint}\n{on_screen(screen)}"


def ambiguity(error: Ambiguous, screen: Screen, action: Action | None = None) -> str:
    lines = [f"{error} on {name_of(screen)}. Say which one:"]
    for widget in error.matches[:MAX_LISTED]:
        verb = action.verb if action else Verb.HOVER
        target = describe_widget(screen, widget, verb) or error.target
        target = (_by_its_place(screen, widget, error.target, verb) if target.nth else None) or target
        choice = describe(Action(action.verb, target, action.value, action.to, action.described)) if action else None
        lines.append(f"  {choice or describe_target(target)}  ({_whereabouts(screen, widget)})")
    if len(error.matches) > MAX_LISTED:
        lines.append(f"  and {len(error.matches) - MAX_LISTED} more")
    return "\n".join(lines)


def _by_its_place(screen: Screen, widget: Widget, target: Target, verb: Verb) -> Target | None:
    """Narrow a target to the named form, dialog or section that has this one of its matches alone."""
    for outer in (each for each in screen.ancestors(widget) if each.role in ("form", "dialog", "group")):
        headings = (each.text for each in screen.contents(outer) if each.role == "heading")
        for name in filter(None, (outer.label, next(headings, ""), caption_of(screen, outer))):
            if find(screen, narrowed := replace(target, inside=Target(name, outer.role)), verb) == [widget]:
                return narrowed
    return None


def _whereabouts(screen: Screen, widget: Widget) -> str:
    before = next((other.text for other in reversed(screen.widgets[: widget.index]) if other.text), None)
    beside = row_name(screen, widget) or before
    return f"a {widget.role}" + (f" near {listed([beside])}" if beside else "")


def instead(expect: Expect, evaluation: Evaluation, position: Position) -> str:
    """Say what was so, where an outcome did not hold."""
    screen = position.survey or position.screen
    if screen.presence == AppState.CRASHED or (expect.absent and screen.presence != AppState.IN_APP):
        return on_screen(screen)
    reason, before = evaluation.reason, position.cause.previous
    if expect.absent and evaluation.holds and expect.observation.kind == AssertionKind.SHOWN:
        if before is None or position.observes(expect.observation, before.uncovered):
            reason = f"{_subject(expect, position)} is still {_where(evaluation, screen)}."
        else:
            reason = f"{appearance(expect, position, screen, was_there=False)}."
    return f"{reason}\n{_news(position.cause)}{on_screen(screen)}"


def appearance(expect: Expect, position: Position, screen: Screen, was_there: bool) -> str:
    """Begin a sentence on something that showed on this screen, though it must not."""
    if was_there:
        return f"{_subject(expect, position)} went, and came back"
    return f"{_subject(expect, position)} appeared {_where(position.evaluate(expect.observation, screen), screen)}"


def _subject(expect: Expect, position: Position) -> str:
    observation = resolved(expect.observation, position.remembered)
    return subject(observation.target) if observation.target and observation.kind == AssertionKind.SHOWN else "It"


def _where(evaluation: Evaluation, screen: Screen) -> str:
    is_listed = any(each.role == "row" or screen.enclosing(each, "row") for each in evaluation.widgets)
    return "in the list" if is_listed else "on the screen"


def _news(acted: Position) -> str:
    """List what the action brought to a long page, which is the best clue and would not be listed otherwise."""
    before, after = acted.previous, acted.last_read
    if before is None or len(texts := _texts(after)) <= MAX_LISTED or name_of(before) != name_of(after):
        return ""
    old = set(_texts(before.uncovered))
    new = [text for text in texts if text not in old]
    return f"New after the action: {listed(new)}.\n" if new else ""
