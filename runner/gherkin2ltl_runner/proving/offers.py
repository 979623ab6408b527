"""Drafts the steps that might catch a fault, from how the screens of a sound and a faulty run differ.

A draft is only a guess. The prover runs it both ways before it becomes an offer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.dialects import DIALECTS
from gherkin2ltl.language.frontend.gherkin import Role, Step, StepError
from gherkin2ltl.language.ir.steps import Expect, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl.language.semantics.elaborate import read_phrase
from gherkin2ltl.language.syntax.lexer import quote
from gherkin2ltl_runner.execution.verdict.evidence import is_met
from gherkin2ltl_runner.gui.locators.resolve import describe_widget, row_name
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.proving.faults import Fault, WrittenAction, typed_value
from gherkin2ltl_runner.proving.replays import Replay
from gherkin2ltl_runner.secrets.redaction import Secrets

RELOAD = "I reload the page"
MAX_TEXT = 60  # characters of a text that is quoted from the screen
MAX_DIFFERENCES = 30  # between two screens, that are looked at
Draft = tuple[Step, ...]


def drafts(
    scenario: Scenario, actions: Sequence[WrittenAction], fault: Fault, sound: Replay, faulty: Replay, secrets: Secrets
) -> Iterator[Draft]:
    """Yield steps to add at the scenario's end, those nearest to its own words first."""
    views = [(False, sound.trace[-1], faulty.trace[-1])]
    if sound.reloaded and faulty.reloaded:
        views.append((True, sound.reloaded, faulty.reloaded))
    own = list(_in_its_own_words(scenario, actions, fault, secrets))
    candidates = [(view, *each) for each in own for view in views]
    for view in views:
        texts = islice(_differences(view[1].screen, view[2].screen), MAX_DIFFERENCES)
        candidates += [(view, check, _expects(check)) for check in (_step(scenario, text) for text in texts)]
    for (is_reloaded, right, wrong), check, expects in candidates:
        if (
            expects
            and _all_met(expects, right)
            and not _all_met(expects, wrong)
            and secrets.mask(check.text) == check.text
        ):
            yield _appended(scenario, [_step(scenario, RELOAD, "when"), check] if is_reloaded else [check])


def reloads(draft: Draft) -> bool:
    return draft[0].text == RELOAD


def _all_met(expects: Sequence[Expect], position: Position) -> bool:
    return all(is_met(expect, position, position.last_read) for expect in expects)


def _in_its_own_words(
    scenario: Scenario, actions: Sequence[WrittenAction], fault: Fault, secrets: Secrets
) -> Iterator[tuple[Step, list[Expect]]]:
    """Yield the scenario's outcomes again, then tied to the rows that it acts on, and then checks of what it typed."""
    checks = [check for written in reversed(actions[fault.action :]) for check in written.checks]
    for parsed in (parsed for parsed in reversed(scenario.parsed_steps) if any(c.step is parsed.step for c in checks)):
        expects = [part for part in parsed.parts if isinstance(part, Expect)]
        if len(expects) == len(parsed.parts) and not (parsed.step.table or parsed.step.doc_string):
            yield parsed.step, expects
    touched = [(each.position.previous, each.position.widget) for each in actions]
    rows = dict.fromkeys(name for screen, widget in touched if screen and widget and (name := row_name(screen, widget)))
    seen = [target.name for _, expect in checks if (target := expect.observation.target) and target.name]
    texts = [f"I see {quote(name)} in the row with {quote(row)}" for name in seen for row in rows if row != name]
    for written in (actions[fault.action], *reversed(actions)):
        if value := typed_value(written, secrets):
            texts.append(f"I see {quote(value)}")
            if written.action.target:
                texts.append(f"{describe_target(replace(written.action.target, role='field'))} is {quote(value)}")
    texts += [f"I do not see {quote(row)}" for row in rows]
    for step in (_step(scenario, text) for text in dict.fromkeys(texts)):
        yield step, _expects(step)


def _differences(sound: Screen, faulty: Screen) -> Iterator[str]:
    """Yield checks of what only one of two screens shows. A figure may be a time or an id, so words come first."""
    states = {(widget.place, widget.name): widget.checked for widget in faulty.widgets}
    for widget in (each for each in sound.widgets if each.checked is not None):
        if states.get((widget.place, widget.name)) == (not widget.checked):
            target = describe_widget(sound, widget, Verb.CHECK) or Target(widget.name)
            yield f"{describe_target(target)} is {'checked' if widget.checked else 'unchecked'}"
    right, wrong = _texts(sound), _texts(faulty)
    checks = [f"I see {quote(text)}" for text in right if text not in wrong]
    checks += [f"I do not see {quote(text)}" for text in wrong if text not in right]
    yield from sorted(checks, key=lambda check: any(map(str.isdigit, check)))


def _texts(screen: Screen) -> dict[str, None]:
    shown = (widget.text for widget in screen.widgets if not (widget.concealed or widget.covered))
    return dict.fromkeys(
        text for text in shown if 1 < len(text) <= MAX_TEXT and text.isprintable() and "${" not in text
    )


def _step(scenario: Scenario, text: str, role: Role = "then") -> Step:
    return Step(0, "", text, role, text, language=scenario.written.steps[-1].language)


def _expects(step: Step) -> list[Expect]:
    try:
        return [part for part in read_phrase(step) or () if isinstance(part, Expect)]
    except StepError:
        return []


def _appended(scenario: Scenario, steps: Sequence[Step]) -> Draft:
    """Give steps the lines and keywords that they would have after the scenario's last."""
    appended = [scenario.written.steps[-1]]
    for step in steps:
        last = appended[-1]
        keywords = DIALECTS[last.language or "en"]["and" if step.role == last.role else step.role]
        keyword = next(each for each in keywords if each != "* ").strip()
        appended.append(replace(step, line=last.line + 1, keyword=keyword, background=False))
    return tuple(appended[1:])
