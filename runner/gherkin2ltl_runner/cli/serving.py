"""Implements `gherkin2ltl lsp` and `gherkin2ltl mcp`, which an editor or a coding agent starts."""

from importlib.util import find_spec
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.apps import SECRETS
from gherkin2ltl_runner.cli.options import DEVICE, MODEL, SEARCH, with_settings
from gherkin2ltl_runner.settings import Settings


def _require_extra(extra: str, module: str) -> None:
    if not find_spec(module):
        raise UsageError(f"this needs an extra. Install gherkin2ltl as before, with [{extra}] after its name or path")


def lsp(_stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:  # editors add it unasked
    """Serve an editor: problems as you type, fixes, completion, meanings and definitions."""
    _require_extra("lsp", "pygls")
    from gherkin2ltl_runner.lsp.server import server

    server.start_io()


@with_settings(*DEVICE, *SEARCH, "ways", "strict", "witnesses", *MODEL)
def mcp(settings: Settings) -> None:
    """Serve a coding agent: the phrases, the screen, and checking, running and proving scenarios."""
    _require_extra("mcp", "mcp")
    from gherkin2ltl_runner.mcp.server import serve

    serve(settings, SECRETS)
