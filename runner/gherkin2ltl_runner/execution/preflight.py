"""Refuses, before a run, the steps that need an unset secret or that the app's platform cannot do."""

from collections.abc import Iterable, Iterator

from gherkin2ltl.errors import Problem
from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import ActionPart, Expect
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.stages import Act
from gherkin2ltl_runner.drivers import is_web, platform_of
from gherkin2ltl_runner.execution.server_needs import server_problems
from gherkin2ltl_runner.secrets.discovery import unset_secrets
from gherkin2ltl_runner.settings import Settings

_NAMES: dict[Verb | AssertionKind, str] = {
    Verb.TURN_TO_USER: "several users",
    Verb.COPY: "the clipboard",
    AssertionKind.CLIPBOARD: "the clipboard",
    Verb.SEND_REQUEST: "a browser's session to send the request with",
    Verb.REMEMBER_LINK: "a browser to open the link in",
    AssertionKind.REQUEST: "a record of the app's requests",
    AssertionKind.ACCEPTED: "a record of the app's requests",
}


def problems_of(scenario: Scenario, settings: Settings, remembered: Iterable[str] = ()) -> list[Problem]:
    """List what keeps a scenario from running here. `remembered` names the values that earlier steps have kept."""
    return [
        *unset_secrets(scenario, remembered),
        *(list(_unsupported(scenario, settings)) or server_problems(scenario, settings)),
    ]


def _unsupported(scenario: Scenario, settings: Settings) -> Iterator[Problem]:
    if settings.app is None:
        return
    platform = platform_of(settings.app)
    name, lacks = platform.name, platform.lacks
    if is_web(settings.app) and settings.engine != "chromium":
        name, lacks = settings.engine, frozenset({Verb.COPY, AssertionKind.CLIPBOARD})
    parts = [(parsed.step, part) for parsed in scenario.parsed_steps for part in parsed.parts]
    needs: list[tuple[int, Verb | AssertionKind]] = [
        (s.line, p.action.verb) for s, p in parts if isinstance(p, ActionPart)
    ]
    needs += [(step.line, part.observation.kind) for step, part in parts if isinstance(part, Expect)]
    turns = (each for each in scenario.stages if isinstance(each, Act) and each.action.verb == Verb.TURN_TO_USER)
    needs += [(turn.step.line, turn.action.verb) for turn in turns][-1:]
    for line, need in dict.fromkeys(needs):
        if need in lacks:
            what = _NAMES.get(need) or f'"{need.replace("_", " ")}"'
            yield Problem(
                scenario.written.file,
                line,
                f"this step needs {what}, which {name} does not offer",
                code="unsupported-step",
            )
