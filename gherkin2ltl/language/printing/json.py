"""Prints a compilation as JSON."""

from typing import Any

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Compilation, Scenario
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, ActionPart, Expect, FormulaStep, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.printing.english import read_back
from gherkin2ltl.language.printing.gherkin import describe_target
from gherkin2ltl.language.semantics.resolver import ParsedStep

_VERB_KINDS = {Verb.SET: "type", Verb.SWIPE: "scroll", Verb.OPEN: "navigate", Verb.EXPAND: "tap", Verb.COLLAPSE: "tap"}
Summary = tuple[str, str | None, str | None]


def to_json(compilation: Compilation) -> dict[str, Any]:
    return {
        "scenarios": [_scenario(scenario) for scenario in compilation.scenarios],
        "problems": [problem_json(problem) for problem in compilation.problems],
    }


def problem_json(problem: Problem) -> dict[str, Any]:
    message = f"{problem.message}\n{problem.advice}".rstrip()
    return {"file": problem.file, "line": problem.line, "severity": problem.severity, "message": message}


def _scenario(scenario: Scenario) -> dict[str, Any]:
    written = scenario.written
    return {
        "file": written.file,
        "line": written.line,
        "name": written.name,
        "tags": list(written.tags),
        "formula": str(scenario.formula) if scenario.compiled else None,
        "where": {str(atom): str(meaning) for atom, meaning in scenario.meanings.items()},
        "english": [{"line": r.step.line, "text": r.step.text, "reading": r.text} for r in read_back(scenario)],
        "steps": [_step(parsed) for parsed in scenario.parsed_steps],
    }


def _step(parsed: ParsedStep) -> dict[str, Any]:
    kind, target, value = summary(parsed)
    return {"line": parsed.step.line, "text": parsed.step.text, "kind": kind, "target": target, "value": value}


def summary(parsed: ParsedStep) -> Summary:
    """Give a step's kind, target and value. A step with several parts goes by its first."""
    if not parsed.parts or parsed.definition:
        return ("defined" if parsed.parts else "undefined"), None, None
    part = parsed.parts[0]
    if isinstance(part, ActionPart):
        return _action(part.action)
    if isinstance(part, Expect):
        return _expectation(part)
    return ("formula" if isinstance(part, FormulaStep) else "python"), None, None


def _name(target: Target | None) -> str | None:
    if target is None:
        return None
    return target.name or target.sort or _name(target.inside) or describe_target(target).removeprefix("the ")


def _action(action: Action) -> Summary:
    kind = _VERB_KINDS.get(action.verb, action.verb.value)
    if action.verb == Verb.OPEN:
        return kind, action.value, None
    if action.verb == Verb.KEY:
        return kind, action.value, action.value
    return kind, _name(action.target), _name(action.to) or action.value


def _expectation(expect: Expect) -> Summary:
    kind, value = expect.observation.kind, expect.observation.value
    target = _name(expect.observation.target)
    summaries: dict[AssertionKind, Summary] = {
        AssertionKind.SHOWN: ("hidden" if expect.absent else "shown", target, None),
        AssertionKind.SCREEN: ("navigate" if expect.travels else "screen", value, None),
        AssertionKind.ACTIVITY: ("screen", value, None),
        AssertionKind.URL: ("value", "URL", value),
        AssertionKind.TITLE: ("value", "title", value),
        AssertionKind.VALUE: ("value", target, value or None),
        AssertionKind.NUMBER: ("value", target, value or None),
        AssertionKind.STATE: (value or "", target, None),
    }
    return summaries.get(kind, (kind.value, target, value))
