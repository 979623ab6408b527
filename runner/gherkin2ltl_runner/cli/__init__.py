"""Defines the command line. A command imports what it needs when it runs, so `compile` loads no browser or solver."""

import gc
import io
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from gherkin2ltl.errors import SpecError, UsageError
from gherkin2ltl_runner.cli import apps, merging, monitoring, serving, specs, studio, witnesses
from gherkin2ltl_runner.cli.exits import Exit
from gherkin2ltl_runner.gui.driver import DeviceError
from gherkin2ltl_runner.reports.printer import Printer

COLLECT_AFTER = 100_000  # new objects. A large suite is millions that stay, and each collection scans them again

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    studio.studio,
    serving.lsp,
    serving.mcp,
    specs.compile_,
    specs.check,
    apps.run,
    apps.prove,
    merging.merge,
    monitoring.monitor,
    specs.phrases,
    apps.inspect,
    apps.init,
    apps.doctor,
    apps.explore,
    apps.reduce,
    apps.export,
):
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(witnesses.commands, name="witnesses")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("gherkin2ltl"))
        raise typer.Exit


@app.callback()
def _about(
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True)] = False,
) -> None:
    """Test Android and web apps from Given/When/Then, with no step code."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(COLLECT_AFTER)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # CI cancels a job with it
    try:
        app()
    except SpecError as error:
        Printer(apps.SECRETS, stderr=True).problems(error.problems)
        sys.exit(Exit.BAD_SPEC)
    except (UsageError, DeviceError) as error:
        Printer(apps.SECRETS, stderr=True).line(("error", "bold red"), f": {error}")
        sys.exit(Exit.BAD_SPEC if isinstance(error, UsageError) else Exit.ENVIRONMENT)
    finally:
        gc.freeze()  # or the interpreter would scan every object several times more as it ends
