"""Finds all that `check` reports: the compiler's problems, z3's, and names that the app has never shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Compilation
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import ActionPart, Expect, Part
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lint import rules
from gherkin2ltl_runner.factory import assistant_for
from gherkin2ltl_runner.gui.locators.screen_names import screen_names
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.gui.text.matching import as_name, find_words, letters
from gherkin2ltl_runner.gui.text.wording import listed, nearest
from gherkin2ltl_runner.search.model.store import MapStore
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


def all_problems(compilation: Compilation, settings: Settings, is_whole_project: bool) -> list[Problem]:
    proposals = _proposals(compilation, settings)
    return [
        replace(problem, advice=f"{problem.advice}\n{proposals[problem]}") if proposals.get(problem) else problem
        for problem in problems_in(compilation, known_screens(settings), is_whole_project)
    ]


def known_screens(settings: Settings) -> list[Screen]:
    """List the screens on the project's stored map."""
    return MapStore(settings.root / settings.cache, "", Secrets()).stored_screens()


def problems_in(compilation: Compilation, screens: Sequence[Screen], is_whole_project: bool = False) -> list[Problem]:
    """List a compilation's problems in order. `screens` are those that the app has shown, if any are known."""
    problems = [
        *compilation.problems,
        *rules.check(compilation, is_whole_project),
        *(_unseen_names(compilation, screens) if screens else ()),
    ]
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line))


def _proposals(compilation: Compilation, settings: Settings) -> dict[Problem, str | None]:
    assistant = assistant_for(settings, Secrets())
    if assistant is None:
        return {}
    from gherkin2ltl_runner.assist.defining import propose_definition

    steps = {
        problem: next(step for step in scenario.written.steps if step.line == problem.line)
        for scenario in compilation.scenarios
        for problem in scenario.undefined
    }
    return {problem: propose_definition(assistant.model, step) for problem, step in steps.items()}


def _unseen_names(compilation: Compilation, screens: Sequence[Screen]) -> Iterator[Problem]:
    names = {name for screen in screens for name in screen.by_name}
    titles = {name for screen in screens for name in screen_names(screen)}
    texts = "\n".join({text for screen in screens for text in screen.passages})
    for scenario in compilation.scenarios:
        typed = " | ".join(action.value or "" for _, action in scenario.actions if action.verb in (Verb.TYPE, Verb.SET))
        for step, part in scenario.parts:
            name = _name_in(part)
            if isinstance(part, Expect) and step.role != "given" and part.observation.kind == AssertionKind.SHOWN:
                continue  # the search, which draws the map, does not look for outcomes
            if not name or as_name(name) in names or letters(name) in map(letters, titles):
                continue
            if not (find_words(name, texts) or find_words(name, typed)):
                near = nearest(name, sorted({widget.name for each in screens for widget in each.widgets} | titles))
                yield Problem(
                    scenario.written.file,
                    step.line,
                    f'"{name}" has never been seen in the app',
                    "warning",
                    span=scenario.written.span_of(step, f'"{name}"') or scenario.written.span_of(step, name),
                    advice=f"The nearest names seen: {listed(near)}" if near else "",
                    code="unseen-name",
                )


def _name_in(part: Part) -> str | None:
    if isinstance(part, Expect) and part.observation.kind in (AssertionKind.SCREEN, AssertionKind.ACTIVITY):
        return part.observation.value
    target = (
        part.action.target
        if isinstance(part, ActionPart)
        else part.observation.target
        if isinstance(part, Expect)
        else None
    )
    is_literal = target and not (target.selector or target.partial or "${" in (target.name or ""))
    return target.name if target and is_literal else None
