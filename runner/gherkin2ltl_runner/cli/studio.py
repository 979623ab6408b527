"""Implements `gherkin2ltl studio`."""

import contextlib
import threading
import webbrowser
from importlib.util import find_spec
from typing import Annotated

import typer

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.apps import SECRETS
from gherkin2ltl_runner.cli.options import DEVICE, MODEL, SEARCH, with_settings
from gherkin2ltl_runner.settings import Settings


@with_settings(*DEVICE, *SEARCH, "ways", "strict", "witnesses", *MODEL)
def studio(
    settings: Settings,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Where to listen (default 8377, if it is free).")
    ] = None,
    opens: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")] = True,
) -> None:
    """Write, record and run scenarios in a web page, beside the live app."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise UsageError(
            "the studio needs its extra. Install gherkin2ltl as before, with [studio] after its name or path"
        )
    from gherkin2ltl_runner.studio.server import Studio

    server = Studio(settings, SECRETS, port)
    print(f"The studio is at {server.address}\nPress Ctrl-C to stop it.", flush=True)
    if opens:
        # A browser in the terminal would hold this thread until it quits.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.serve()
