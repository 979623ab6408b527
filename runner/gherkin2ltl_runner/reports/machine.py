"""Results as JSON and as JUnit XML."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gherkin2ltl_runner.execution.results import Result, Status
from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.text import account

JSON_FORMAT = "gherkin2ltl-results/1"
_JUNIT_ERRORS = (Status.ERROR, Status.UNDEFINED)


def to_json(results: Sequence[Result], secrets: Secrets) -> str:
    scenarios = secrets.mask_all([_scenario(result) for result in results], keep=frozenset({"status"}))
    return json.dumps({"format": JSON_FORMAT, "scenarios": scenarios}, indent=2) + "\n"


def _scenario(result: Result) -> dict[str, Any]:
    written = result.scenario.written
    return {
        "file": written.file,
        "line": written.line,
        "name": written.name,
        "status": result.status.value,
        "failed_line": result.step.line if result.step else None,
        "message": result.message,
        "warnings": result.warnings,
        "actions": result.actions,
        "resets": result.resets,
        "seconds": round(result.seconds, 3),
        "way": [{"text": step.text, "added": step.added} for step in result.way],
        "timings": [timing._asdict() for timing in result.timings],
    }


def to_junit(results: Sequence[Result], secrets: Secrets) -> str:
    root = Element("testsuites", _counts(results))
    for file, group in groupby(results, key=lambda result: result.scenario.written.file):
        members = list(group)
        feature = safe(members[0].scenario.written.feature or file, secrets)
        suite = SubElement(root, "testsuite", _counts(members), name=feature)
        for result in members:
            written, text = result.scenario.written, safe("\n".join(account(result)), secrets)
            place = {"file": safe(file, secrets), "line": str(written.line), "time": f"{result.seconds:.3f}"}
            case = SubElement(suite, "testcase", place, classname=feature, name=safe(written.name, secrets))
            if result.status == Status.PASSED:
                SubElement(case, "system-out").text = text
            else:
                tag, message = (
                    "error" if result.status in _JUNIT_ERRORS else "failure",
                    result.message.partition("\n")[0],
                )
                SubElement(case, tag, type=result.status.value, message=safe(message, secrets)).text = text
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _counts(results: Sequence[Result]) -> dict[str, str]:
    errors = sum(result.status in _JUNIT_ERRORS for result in results)
    failures = sum(result.status != Status.PASSED for result in results) - errors
    seconds = sum(result.seconds for result in results)
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors), "time": f"{seconds:.3f}"}
