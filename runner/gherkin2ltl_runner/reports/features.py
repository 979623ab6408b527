"""Groups results under their features and rules, with the descriptions, tags and examples as written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from textwrap import dedent
from typing import Any, NamedTuple

from gherkin.parser import Parser

from gherkin2ltl.language.frontend.gherkin import ScenarioSource
from gherkin2ltl_runner.execution.verdict.result import Result

Node = Mapping[str, Any]  # of Gherkin's syntax tree


class Heading(NamedTuple):
    keyword: str
    name: str
    description: str = ""
    tags: tuple[str, ...] = ()


class Example(NamedTuple):
    """Holds one row of an outline."""

    heading: Heading
    cells: list[tuple[str, str]]  # under their columns' names


class Origin(NamedTuple):
    """Says where in its file a scenario stands."""

    feature: Heading
    rule: Heading | None
    scenario: Heading
    line: int  # of the scenario's heading, which an outline's rows share
    example: Example | None = None


@dataclass
class Section:
    """Holds a rule's scenarios, or those of a feature that are under no rule."""

    rule: Heading | None
    groups: list[list[Result]] = field(default_factory=list)  # a scenario alone, or the rows of an outline


class Feature(NamedTuple):
    heading: Heading
    file: str
    results: list[Result]
    sections: list[Section]


def by_feature(results: Sequence[Result]) -> list[Feature]:
    files: dict[str, list[Result]] = {}
    for result in results:
        files.setdefault(result.scenario.written.file, []).append(result)
    return [Feature(_origin(own[0]).feature, file, own, list(_sections(own))) for file, own in files.items()]


def _sections(results: list[Result]) -> Iterator[Section]:
    for rule, members in groupby(results, key=lambda result: _origin(result).rule):
        yield Section(rule, [list(rows) for _, rows in groupby(members, key=lambda result: _origin(result).line)])


def _origin(result: Result) -> Origin:
    return origin_of(result.scenario.written)


def origin_of(written: ScenarioSource) -> Origin:
    """Find a scenario's headings. One from no file, such as steps that Python code runs, has only its name."""
    alone = Origin(Heading("Feature", written.feature), None, Heading("Scenario", written.name), written.line)
    return _origins(written.source).get(written.line, alone)


@lru_cache(maxsize=1024)
def _origins(source: str) -> dict[int, Origin]:
    feature: Node = Parser().parse(source).get("feature") or {"children": []}
    origins = {}
    for rule, scenario in _scenarios(feature):
        line = scenario["location"]["line"]
        origins[line] = origin = Origin(_heading(feature), _heading(rule) if rule else None, _heading(scenario), line)
        for examples in scenario["examples"]:
            for row in examples["tableBody"]:
                cells = list(zip(_values(examples["tableHeader"]), _values(row), strict=True))
                origins[row["location"]["line"]] = origin._replace(example=Example(_heading(examples), cells))
    return origins


def _scenarios(parent: Node, rule: Node | None = None) -> Iterator[tuple[Node | None, Node]]:
    for child in parent["children"]:
        if "rule" in child:
            yield from _scenarios(child["rule"], child["rule"])
        elif "scenario" in child:
            yield rule, child["scenario"]


def _heading(node: Node) -> Heading:
    tags = tuple(tag["name"] for tag in node["tags"])
    return Heading(node["keyword"], node["name"], dedent(node["description"]).strip(), tags)


def _values(row: Node) -> list[str]:
    return [cell["value"] for cell in row["cells"]]
