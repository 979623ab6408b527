"""Implements `gherkin2ltl witnesses`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.options import with_settings
from gherkin2ltl_runner.files import project_files
from gherkin2ltl_runner.reports.printer import Printer
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.selection import compile_paths
from gherkin2ltl_runner.settings import Settings

commands = typer.Typer(help="Look after the stored witnesses.", no_args_is_help=True, rich_markup_mode=None)


@commands.command()
@with_settings("witnesses")
def prune(
    settings: Settings,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
) -> None:
    """Remove the witnesses that no scenario in the project uses."""
    from gherkin2ltl_runner.execution.ways.witness_store import witness_paths

    folder, printer = settings.root / settings.witnesses, Printer()
    used = _used_keys(settings, folder)
    stored = [path for path in witness_paths(folder) if _is_a_witness(path)]
    unused = [path for path in stored if _key(path) not in used]
    for path in unused:
        try:
            if not dry_run:
                path.unlink()
        except OSError as error:
            raise UsageError(f"{path}: cannot be removed: {error.strerror}") from None
        printer.line(f"{'unused' if dry_run else 'removed'}  {settings.witnesses / path.relative_to(folder)}")
    printer.line(f"{len(unused)} {'unused' if dry_run else 'removed'}, {len(stored) - len(unused)} in use.")


def _used_keys(settings: Settings, folder: Path) -> set[str]:
    """Collect the witness keys of every feature file in the project, whatever the tags, and under both templates."""
    from gherkin2ltl_runner.execution.ways.witness_store import WitnessFile

    if not (paths := project_files(settings.root, ".feature")):
        raise UsageError(f"there are no feature files in {settings.root}, so nothing was removed")
    keys = set()
    for template in ("default", "paper"):
        compilation = compile_paths(paths, settings.model_copy(update={"tags": None, "template": template}))
        if compilation.problems:
            Printer(stderr=True).problems(compilation.problems)
            raise UsageError("nothing was removed, since it is not known which witnesses those scenarios use")
        keys |= {_key(WitnessFile(folder, scenario, Secrets()).source) for scenario in compilation.scenarios}
    return keys


def _key(path: Path) -> str:
    return path.stem.rpartition("-")[2]


def _is_a_witness(path: Path) -> bool:
    """Return whether a file is a witness in this release's format. Any other is left alone."""
    from gherkin2ltl_runner.execution.ways.witness_store import FORMAT

    try:
        return bool(json.loads(path.read_text("utf-8-sig"))["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError):
        return False
