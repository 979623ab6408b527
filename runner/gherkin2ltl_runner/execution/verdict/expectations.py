"""Applies the tags @skip and @xfail."""

from dataclasses import replace

from gherkin2ltl.language.compiler import Scenario
from gherkin2ltl.language.frontend.gherkin import ScenarioSource
from gherkin2ltl_runner.execution.verdict.result import Result, Status


def is_tagged(written: ScenarioSource, tag: str) -> bool:
    return tag in map(str.lower, written.tags)


def left_out(scenario: Scenario, reason: str = "It is tagged @skip.") -> Result:
    """Make the result of a scenario that the project itself has asked to skip."""
    return Result(scenario, Status.SKIPPED, message=reason, left_out=True)


def with_xfail(result: Result) -> Result:
    """Turn an @xfail scenario's failure green, and its pass red. Any other status shows nothing, and stays."""
    if not is_tagged(result.scenario.written, "@xfail"):
        return result
    if result.status == Status.PASSED:
        return replace(result, status=Status.FAILED, message="It passes, but is tagged @xfail. Remove the tag.")
    return replace(result, status=Status.XFAILED) if result.status == Status.FAILED else result
