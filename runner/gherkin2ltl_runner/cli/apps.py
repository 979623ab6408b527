"""Declares the commands that drive an app."""

from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl_runner.cli.options import DEVICE, MODEL, SEARCH, START, with_settings
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH...", help="Feature files or folders (default features). FILE:LINE picks a scenario."),
]
SECRETS = Secrets()  # one for the process, so that even its last error message is masked


@with_settings(
    *DEVICE,
    *SEARCH,
    "ways",
    "tags",
    "template",
    "frozen",
    "update_witnesses",
    "strict",
    "ignore",
    "always_reset",
    "jobs",
    "shard",
    "witnesses",
    "json",
    "junit",
    "report",
    "messages",
    "traces",
    "playwright_traces",
    *MODEL,
)
def run(settings: Settings, paths: Paths = None) -> None:
    """Find a way through each scenario, judge it, and store its witness."""
    from gherkin2ltl_runner.drivers import browser_started_early

    with browser_started_early(settings):
        from gherkin2ltl_runner.cli.running import run_features

        raise typer.Exit(run_features(paths, settings, SECRETS))


@with_settings(*DEVICE, *SEARCH, "tags", "frozen", "ignore", "jobs", "shard", "witnesses", *MODEL)
def prove(
    settings: Settings,
    paths: Paths = None,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each fault and its fate as JSON.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write them as an HTML report.")] = None,
) -> None:
    """Replay each passing scenario with faults put into the app, and say which it would notice."""
    from gherkin2ltl_runner.cli.proving import prove_features

    raise typer.Exit(prove_features(paths, json, report, settings, SECRETS))


@with_settings(*DEVICE, *SEARCH)
def inspect(
    settings: Settings,
    after: Annotated[list[str] | None, typer.Option(metavar="STEP", help="A step to take first. Repeatable.")] = None,
) -> None:
    """Print what the runner sees on a screen, with the sentences that would act on it."""
    from gherkin2ltl_runner.cli.inspecting import inspect_app

    raise typer.Exit(inspect_app(after or [], settings, SECRETS))


def init(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")] = Path(),
    app: Annotated[str, typer.Option(metavar="APP", help="The app to test.")] = "sample:notes",
) -> None:
    """Write a starter project that passes at once."""
    from gherkin2ltl_runner.cli.starter import write_starter

    write_starter(folder, app)


Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write the feature file.")]


@with_settings(*DEVICE, *SEARCH, "json", "report", *MODEL)
def explore(
    settings: Settings,
    out: Out,
    set_up: Annotated[
        list[str] | None, typer.Option(metavar="STEP", help="A step to start each test with. Repeatable.")
    ] = None,
    unusual: Annotated[bool, typer.Option("--unusual", help="Spend half the budget on unusual inputs.")] = False,
) -> None:
    """Crawl an app with no spec, and write what it does as scenarios, with what looks wrong."""
    from gherkin2ltl_runner.cli.suites import explore_app

    raise typer.Exit(explore_app(out, set_up or [], unusual, settings, SECRETS))


@with_settings(*DEVICE, "seed", "json")
def reduce(settings: Settings, folder: Annotated[Path, typer.Argument(metavar="DIR")], out: Out) -> None:
    """Make an explored suite small, and keep what it covers."""
    from gherkin2ltl_runner.cli.suites import reduce_suite

    raise typer.Exit(reduce_suite(folder, out, settings, SECRETS))


@with_settings(*DEVICE, "witnesses")
def export(
    settings: Settings,
    scenario: Annotated[Path, typer.Argument(metavar="FILE[:LINE]", help="One scenario that has a stored witness.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The pytest file to write.")],
) -> None:
    """Turn a witness into a pytest file for Playwright or Appium that runs without this package."""
    from gherkin2ltl_runner.cli.exporting import export_witness

    raise typer.Exit(export_witness(scenario, out, settings, SECRETS))


@with_settings(*(name for name in DEVICE if name not in ("reset", *START, "timeout", "dismiss", "verbose")))
def doctor(
    settings: Settings,
    device_check: Annotated[
        bool, typer.Option("--device-check", help="Try each gesture and reading on the device's Settings app.")
    ] = False,
) -> None:
    """Check each link from here to the app, and say how to mend the first that is broken. It clears nothing."""
    from gherkin2ltl_runner.cli.doctor import examine

    raise typer.Exit(examine(settings, device_check, SECRETS))
