"""Adds the option --gherkin2ltl to pytest. Every pytest run imports this module, so it imports nothing else."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gherkin2ltl")
    group.addoption("--gherkin2ltl", action="store_true", help="Collect each scenario of a feature file as a test.")
    group.addoption(
        "--gherkin2ltl-set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="Override a setting of [tool.gherkin2ltl]. Repeatable.",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("gherkin2ltl"):
        from gherkin2ltl_runner.pytest_run import PytestRun

        config.pluginmanager.register(PytestRun(config))
