"""Joins the JSON results of several runs into one set of reports. They are masked already, and have no pictures."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from gherkin2ltl.errors import UsageError
from gherkin2ltl.language.compiler import Mode, Scenario
from gherkin2ltl.language.frontend.gherkin import ScenarioSource, Step
from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status, WayStep
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.model.screen import Screen
from gherkin2ltl_runner.reports.machine import JSON_FORMAT, results_json
from gherkin2ltl_runner.reports.text import way_lines
from gherkin2ltl_runner.reports.writing import RunRecord, write_reports
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

Entry = dict[str, Any]  # one scenario, as it stands in the file


class _Step(BaseModel):
    line: int
    keyword: str
    text: str


class _Action(BaseModel):
    text: str
    added: bool


class _Scenario(BaseModel):
    file: str
    line: int
    name: str
    status: Status
    failed_line: int | None
    message: str
    warnings: list[str]
    actions: int
    resets: int
    seconds: float
    way: list[_Action]
    # The first release wrote none of these.
    ok: bool = False
    feature: str = ""
    rule: str = ""
    row: str = ""
    tags: list[str] = []
    steps: list[_Step] = []


class _File(BaseModel):
    scenarios: list[_Scenario]
    shard: str | None = Field(None, pattern=r"^[1-9]\d{0,3}/[1-9]\d{0,3}$")


class ResultsFile(NamedTuple):
    entries: list[Entry]
    shard: str | None


def parse_results(text: str, origin: str) -> ResultsFile:
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or data.get("format") != JSON_FORMAT:
            raise UsageError(f"{origin}: this is not in the format {JSON_FORMAT}, which `run --json` writes")
        shard = _File.model_validate(data).shard
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise UsageError(f"{origin}: these results are damaged ({place}: {error.errors()[0]['msg']})") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{origin}:{error.lineno}: this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{origin}: these results are damaged") from None
    return ResultsFile(data["scenarios"], shard)


def read_all_shards(paths: Sequence[Path]) -> list[Entry]:
    """Read the files, and refuse them if a shard is missing: the rest could look green."""
    parts = [parse_results(_read(path), str(path)) for path in dict.fromkeys(paths)]
    given = {part.shard for part in parts if part.shard}
    totals = sorted({int(shard.partition("/")[2]) for shard in given})
    if missing := [f"{n}/{total}" for total in totals for n in range(1, total + 1) if f"{n}/{total}" not in given]:
        raise UsageError(f"there are no results of shard {', '.join(missing[:10])}")
    if not (entries := [entry for part in parts for entry in part.entries]):
        raise UsageError("these files hold no scenario")
    return entries


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None


def write_merged(entries: Sequence[Entry], settings: Settings, shard: str | None = None) -> RunRecord:
    """Write the JSON, JUnit and HTML reports that the settings ask for. The JSON keeps each entry as it came."""
    pairs = sorted(((_Scenario.model_validate(each), each) for each in entries), key=lambda p: (p[0].file, p[0].line))
    results = [_result(scenario) for scenario, _ in pairs]
    record = RunRecord(results, seconds=sum(result.seconds for result in results))
    if settings.json_file:
        write_atomically(settings.json_file, results_json([entry for _, entry in pairs], shard))
    write_reports(record, settings.model_copy(update=dict.fromkeys(("json_file", "messages", "traces"))), Secrets())
    return record


def _result(entry: _Scenario) -> Result:
    steps = tuple(Step(each.line, each.keyword, each.text, "when", each.text) for each in entry.steps)
    written = ScenarioSource(
        entry.file, entry.line, entry.name, entry.feature, tuple(entry.tags), steps, rule=entry.rule, row=entry.row
    )
    way = way_lines([WayStep(each.text, each.added, Frame(Screen(), None)) for each in entry.way])
    told = ["The way:", *(f"  {line}" for line in way)] if way and entry.status != Status.PASSED else []
    return Result(
        Scenario(written, (), Mode.PLAINEST),
        entry.status,
        next((step for step in steps if step.line == entry.failed_line), None),
        "\n".join([entry.message, *told]),
        entry.warnings,
        entry.actions,
        entry.resets,
        entry.seconds,
        left_out=entry.ok and entry.status == Status.SKIPPED,
    )
