"""Renders results as Cucumber Messages, one JSON envelope a line, for Cucumber's own formatters and services."""

import base64
import json
import platform
import time
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from gherkin.ast_builder import AstBuilder
from gherkin.parser import Parser
from gherkin.pickles.compiler import Compiler
from gherkin.stream.id_generator import IdGenerator

from gherkin2ltl.language.frontend.gherkin import Step
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.pictures import media_type
from gherkin2ltl_runner.reports.text import account, step_statuses, step_times, why_not
from gherkin2ltl_runner.secrets.redaction import Secrets

PROTOCOL_VERSION = "34.2.1"
_PHRASES = "phrases"  # the id of the one step definition, which stands for the whole grammar
_STATUSES = {Status.PASSED: "PASSED", Status.UNDEFINED: "UNDEFINED", Status.SKIPPED: "SKIPPED"}  # the rest: FAILED
_TEXTS = frozenset({"data", "name", "description", "text", "value", "content", "message"})  # may hold a secret

Envelope = dict[str, Any]


def to_messages(results: Sequence[Result], secrets: Secrets) -> str:
    return "".join(json.dumps(_masked(envelope, secrets)) + "\n" for envelope in _envelopes(results, secrets))


def _envelopes(results: Sequence[Result], secrets: Secrets) -> Iterator[Envelope]:
    yield {"meta": _meta()}
    ids, pickles = IdGenerator(), dict[tuple[str, int], Any]()
    written = [result.scenario.written for result in results]
    for file, source in {each.file: each.source for each in written if each.source}.items():
        uri = file.replace("\\", "/")
        document: Any = {**Parser(AstBuilder(ids)).parse(source), "uri": uri}
        yield {"source": {"uri": uri, "data": source, "mediaType": "text/x.cucumber.gherkin+plain"}}
        yield {"gherkinDocument": document}
        lines = dict(_lines_by_id(document))
        pickles |= {(file, lines[each["astNodeIds"][-1]]): each for each in _PickleCompiler(ids).compile(document)}
    places = [(each.file, each.line) for each in written]
    cases = [(pickles[place], result) for place, result in zip(places, results, strict=True) if place in pickles]
    yield from ({"pickle": pickle} for pickle, _ in cases)
    pattern = {"source": "^.*$", "type": "REGULAR_EXPRESSION"}
    yield {"stepDefinition": {"id": _PHRASES, "pattern": pattern, "sourceReference": {"uri": "gherkin2ltl"}}}
    began = min((result.finished - result.seconds for result in results), default=time.time())
    yield {"testRunStarted": {"id": "run", "timestamp": _time(began)}}
    yield from ({"testCase": _test_case(pickle, result)} for pickle, result in cases)
    for pickle, result in cases:
        yield from _execution(pickle, result, secrets)
    success = all(result.is_green for result in results)
    yield {"testRunFinished": {"testRunStartedId": "run", "success": success, "timestamp": _time(time.time())}}


class _PickleCompiler(Compiler):
    def _interpolate(self, name: Any, variable_cells: Any, value_cells: Any) -> Any:
        """Fill in placeholders as the runner does. Gherkin's own method takes a column's name for a regular expression."""
        values = {column["value"]: cell["value"] for column, cell in zip(variable_cells, value_cells, strict=True)}
        return name and Step(0, "", name, "given", "").filled(values).text


def _meta() -> Envelope:
    return {
        "protocolVersion": PROTOCOL_VERSION,
        "implementation": {"name": "gherkin2ltl", "version": version("gherkin2ltl")},
        "runtime": {"name": platform.python_implementation(), "version": platform.python_version()},
        "os": {"name": platform.system()},
        "cpu": {"name": platform.machine()},
    }


def _lines_by_id(node: Any) -> Iterator[tuple[str, int]]:
    if isinstance(node, dict) and "id" in node:
        yield node["id"], node["location"]["line"]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _lines_by_id(child)


def _test_case(pickle: Any, result: Result) -> Envelope:
    undefined = {problem.line for problem in result.scenario.undefined}
    steps = [
        {
            "id": f"step-{pickle_step['id']}",
            "pickleStepId": pickle_step["id"],
            "stepDefinitionIds": [] if step.line in undefined else [_PHRASES],
            "stepMatchArgumentsLists": [] if step.line in undefined else [{"stepMatchArguments": []}],
        }
        for pickle_step, step in zip(pickle["steps"], result.scenario.written.steps, strict=False)
    ]
    return {"id": f"case-{pickle['id']}", "pickleId": pickle["id"], "testSteps": steps, "testRunStartedId": "run"}


def _execution(pickle: Any, result: Result, secrets: Secrets) -> Iterator[Envelope]:
    attempt, now = f"attempt-{pickle['id']}", result.finished - result.seconds
    yield {
        "testCaseStarted": {"id": attempt, "testCaseId": f"case-{pickle['id']}", "attempt": 0, "timestamp": _time(now)}
    }
    statuses, seconds = step_statuses(result), step_times(result)
    last = next((step for step, status in reversed(statuses) if status != Status.SKIPPED), None)
    for pickle_step, (step, status) in zip(pickle["steps"], statuses, strict=False):
        about = {"testCaseStartedId": attempt, "testStepId": f"step-{pickle_step['id']}"}
        yield {"testStepStarted": {**about, "timestamp": _time(now)}}
        now += seconds[step.line]
        outcome: Envelope = {
            "status": "SKIPPED" if status == Status.XFAILED else _STATUSES.get(status, "FAILED"),
            "duration": _time(seconds[step.line]),
        }
        if step is last:
            yield from ({"attachment": about | each} for each in _attachments(result, secrets))
        if step is last and status != Status.PASSED:
            outcome["message"] = why_not(result)
        yield {"testStepFinished": {**about, "testStepResult": outcome, "timestamp": _time(now)}}
    yield {"testCaseFinished": {"testCaseStartedId": attempt, "willBeRetried": False, "timestamp": _time(now)}}


def _attachments(result: Result, secrets: Secrets) -> Iterator[Envelope]:
    if result.status == Status.PASSED and (lines := account(result)):
        body = secrets.mask("\n".join(lines))
        yield {"body": body, "contentEncoding": "IDENTITY", "mediaType": "text/x.cucumber.log+plain"}
    if result.status != Status.PASSED and result.last and (picture := result.last.picture):
        yield {
            "body": base64.b64encode(picture).decode(),
            "contentEncoding": "BASE64",
            "mediaType": media_type(picture),
        }


def _time(seconds: float) -> dict[str, int]:
    return {"seconds": int(seconds), "nanos": int(seconds % 1 * 10**9)}


def _masked(data: Any, secrets: Secrets, key: str = "") -> Any:
    """Mask only the texts: a password such as "1" must not change an id."""
    if isinstance(data, dict):
        return {name: _masked(value, secrets, name) for name, value in data.items()}
    if isinstance(data, list):
        return [_masked(item, secrets) for item in data]
    return secrets.mask(data) if key in _TEXTS and isinstance(data, str) else data
