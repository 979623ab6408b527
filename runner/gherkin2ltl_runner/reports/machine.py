"""Renders results as JSON and as JUnit XML."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gherkin2ltl.language.frontend.gherkin import ScenarioSource
from gherkin2ltl.logic.traces import to_lines
from gherkin2ltl_runner.execution.verdict.audit import header_of
from gherkin2ltl_runner.execution.verdict.result import Result, Status
from gherkin2ltl_runner.reports.printer import safe
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.secrets.redaction import Secrets

JSON_FORMAT = "gherkin2ltl-results/1"
_MASKED_APART = frozenset({"status", "reason", "file", "formula", "trace", "playwright_trace"})  # programs read these
_JUNIT_ERRORS = (Status.ERROR, Status.UNDEFINED)
_JUNIT_SKIPS = (Status.SKIPPED, Status.XFAILED)


def to_json(results: Sequence[Result], secrets: Secrets, shard: str | None = None) -> str:
    scenarios = [secrets.mask_all(_scenario(result, secrets), keep=_MASKED_APART) for result in results]
    return results_json(scenarios, shard)


def results_json(scenarios: Sequence[dict[str, Any]], shard: str | None) -> str:
    return json.dumps({"format": JSON_FORMAT, "shard": shard, "scenarios": scenarios}, indent=2) + "\n"


def to_trace(result: Result, secrets: Secrets) -> str:
    """Render the judged trace, masked as the formula is, so that the two still fit."""
    samples = result.judgement.samples if result.judgement else []
    mask = cache(secrets.mask_atom)
    masked = (s._replace(atoms=frozenset(map(mask, s.atoms)), unknown=frozenset(map(mask, s.unknown))) for s in samples)
    return "".join(to_lines(masked, header_of(result, secrets)))


def identity_of(written: ScenarioSource, secrets: Secrets) -> dict[str, Any]:
    """Give the keys that name a scenario in JSON. A password that is a plain word stays in a path, which must open."""
    return {"file": secrets.mask(written.file, passwords=False), "line": written.line, "name": written.name}


def _scenario(result: Result, secrets: Secrets) -> dict[str, Any]:
    written = result.scenario.written
    return {
        **identity_of(written, secrets),
        "status": result.status.value,
        "reason": result.reason and result.reason.value,
        "failed_line": result.step.line if result.step else None,
        "message": result.message,
        "edit": result.edit and result.edit._asdict(),
        "warnings": result.warnings,
        "actions": result.actions,
        "resets": result.resets,
        "seconds": round(result.seconds, 3),
        "way": [{"text": step.text, "added": step.added} for step in result.way],
        "timings": [timing._asdict() for timing in result.timings],
        "formula": secrets.mask_atom(str(result.scenario.judged_formula)) if result.scenario.compiled else None,
        "ok": result.is_green,
        "feature": written.feature,
        "rule": written.rule,
        "row": written.row,
        "tags": list(written.tags),
        "steps": [{"line": step.line, "keyword": step.keyword, "text": step.text} for step in written.steps],
        **({"playwright_trace": str(result.playwright_trace)} if result.playwright_trace else {}),
        **({"trace": str(result.trace_file)} if result.trace_file else {}),
    }


def to_junit(results: Sequence[Result], secrets: Secrets) -> str:
    root, taken = Element("testsuites", _counts(results)), set[tuple[str, str]]()
    for file, group in groupby(results, key=lambda result: result.scenario.written.file):
        members = list(group)
        feature = safe(members[0].scenario.written.feature or file, secrets)
        suite = SubElement(root, "testsuite", _counts(members), name=feature)
        for result in members:
            written, text = result.scenario.written, safe("\n".join(account(result)), secrets)
            place = {"file": safe(file, secrets), "line": str(written.line), "time": f"{result.seconds:.3f}"}
            name = safe(case_name(written), secrets)
            if (feature, name) in taken:  # GitLab shows only the first case of a name
                name += f" ({place['file']}:{written.line})"
            taken.add((feature, name))
            case = SubElement(suite, "testcase", place, classname=feature, name=name)
            if result.status == Status.PASSED:
                SubElement(case, "system-out").text = text
            elif result.status in _JUNIT_SKIPS:
                SubElement(case, "skipped", type=result.status.value, message=safe(result.message, secrets))
            else:
                tag, message = (
                    "error" if result.status in _JUNIT_ERRORS else "failure",
                    result.message.partition("\n")[0],
                )
                SubElement(case, tag, type=result.status.value, message=safe(message, secrets)).text = text
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def case_name(written: ScenarioSource) -> str:
    """Name a case as Cucumber does: "Rule - Outline - #1.3" is the third row of the first examples."""
    return " - ".join(filter(None, [written.rule, written.name, written.row]))


def _counts(results: Sequence[Result]) -> dict[str, str]:
    errors = sum(result.status in _JUNIT_ERRORS for result in results)
    skipped = sum(result.status in _JUNIT_SKIPS for result in results)
    failures = sum(result.status != Status.PASSED for result in results) - errors - skipped
    counts = {"tests": len(results), "failures": failures, "errors": errors, "skipped": skipped}
    return {name: str(count) for name, count in counts.items()} | {"time": f"{sum(r.seconds for r in results):.3f}"}
