"""Declares the options that stand for settings. A command names those that it takes, and gets the Settings."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from gherkin2ltl_runner.settings import load_settings

_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "app": (str, "APP", "A URL, android:PACKAGE, an .apk, sample:NAME or a recording's .json."),
    "server": (
        str,
        "URL",
        "The Appium server (default http://127.0.0.1:4723), or a Playwright server's ws:// address.",
    ),
    "capability": (list[str], "NAME=VALUE", "An Appium capability. Repeatable."),
    "device": (list[str], "UDID", "An Android device; one for each job. Repeatable."),
    "clear_data": (bool, "", "Allow erasing the data of an app that is already on a physical Android device."),
    "engine": (str, "NAME", "chromium (default), firefox or webkit."),
    "browser": (str, "PROGRAM", "The browser's program."),
    "storage_state": (Path, "FILE", "Start with these cookies and local storage, as Playwright saves them."),
    "basic_auth": (str, "USER:PASSWORD", "For HTTP basic authentication, at the app's origin only."),
    "header": (list[str], "NAME=VALUE", "A header for each request to the app's origin. Repeatable."),
    "ignore_https_errors": (bool, "", "Accept a self-signed or otherwise invalid certificate."),
    "emulate": (str, "DEVICE", 'A device by its name in Playwright, such as "Pixel 7".'),
    "window": (str, "WxH", "The window's size (default 1280x800)."),
    "locale": (str, "TAG", "The browser's language, such as de-DE."),
    "time_zone": (str, "NAME", "The browser's time zone, such as Europe/Berlin."),
    "browser_arg": (list[str], "FLAG", "A flag for the browser. Repeatable."),
    "headed": (bool, "", "Show the browser's window."),
    "reset": (str, "COMMAND", "A shell command that restores state on a server, run before each launch."),
    "start": (str, "COMMAND", "A shell command that starts the app. It is stopped at the end."),
    "start_url": (str, "URL", "What must answer once the app has started (default the app's address)."),
    "start_timeout": (float, "SECONDS", "How long to wait for that answer (default 60)."),
    "always_reset": (bool, "", "Run the reset command even after a scenario that sent no write."),
    "real_time": (bool, "", "Wait for a page's timers and animations, instead of running them at once."),
    "request_origins": (list[str], "ORIGIN", "Where a step's request or an email's link may go, besides the app."),
    "mail_port": (str, "PORT", "Receive the app's mail over SMTP on this port of 127.0.0.1."),
    "timeout": (float, "SECONDS", "How long to look for an outcome (default 5)."),
    "seed": (int, "N", "The same seed gives the same search."),
    "strategy": (str, "NAME", "planner (default), farlead or random."),
    "max_actions": (int, "N", "The budget of a scenario's search, or of an exploration (default 2000)."),
    "max_seconds": (float, "SECONDS", "The same budget in seconds (default none)."),
    "read_only": (bool, "", "On the web, block the writes of the runner's own actions (the default, with no --reset)."),
    "episode_length": (int, "N", "For farlead and random: actions between restarts (default 30)."),
    "ways": (int, "N", "How many ways @always tries (default 12)."),
    "allow": (list[str], "WORDS", "Let the runner use controls with these words, against its care rules. Repeatable."),
    "avoid": (list[str], "WORDS", "Keep the runner off controls with these words. Repeatable."),
    "values": (list[str], "FIELD=VALUE", "What the runner types into a field of that name. Repeatable."),
    "tags": (str, "EXPR", 'Select scenarios, as in "@smoke and not @slow".'),
    "template": (str, "paper", "Use the FARLEAD paper's translation, under which any witness passes."),
    "frozen": (bool, "", "Only replay stored witnesses, with no search or repair. @always still tries other ways."),
    "update_witnesses": (bool, "", "Accept that a scenario now acts on another page, or sends no write."),
    "strict": (bool, "", "Count a pass that has a note as inconclusive."),
    "ignore": (list[str], "TEXT", "An address or an error text whose failure puts no pass in doubt. Repeatable."),
    "dismiss": (list[str], "NAME", "A banner, or its button, to close whenever it is in the way. Repeatable."),
    "verbose": (bool, "", "Say what the runner is doing, and why."),
    "jobs": (int, "N", "Run this many browsers or devices at once (default: several only for scenarios that read)."),
    "shard": (str, "I/N", "Run only the I-th of N parts of the scenarios."),
    "witnesses": (Path, "DIR", "Where witnesses are stored (default witnesses)."),
    "cache": (Path, "DIR", "Where the map and the last report are kept (default .gherkin2ltl)."),
    "json": (Path, "FILE", "Write the results as JSON."),
    "junit": (Path, "FILE", "Write the results as JUnit XML."),
    "report": (Path, "FILE", "Write an HTML report, with screenshots."),
    "messages": (Path, "FILE", "Write the results as Cucumber Messages."),
    "traces": (Path, "DIR", "Write each scenario's judged trace, for `gherkin2ltl monitor`."),
    "playwright_traces": (
        Path,
        "DIR",
        "Keep Playwright's trace of each scenario that is not green. It has raw page data, secrets included.",
    ),
    "model_url": (str, "URL", "An OpenAI-compatible endpoint, to turn the language model on."),
    "model": (str, "NAME", "The model at that endpoint."),
    "model_calls": (int, "N", "The most calls to the model in a run (default 200)."),
    "model_timeout": (float, "SECONDS", "How long to wait for the model (default 30)."),
}
_WEB = ("engine", "browser", "browser_arg", "headed", "storage_state", "emulate", "window", "locale", "time_zone")
_ACCESS = ("basic_auth", "header", "ignore_https_errors")
START = ("start", "start_url", "start_timeout")
DEVICE = (
    "app",
    "server",
    "capability",
    "device",
    "clear_data",
    *_WEB,
    *_ACCESS,
    "reset",
    *START,
    "request_origins",
    "mail_port",
    "timeout",
    "real_time",
    "dismiss",
    "verbose",
)
SEARCH = (
    "seed",
    "strategy",
    "max_actions",
    "max_seconds",
    "read_only",
    "episode_length",
    "allow",
    "avoid",
    "values",
    "cache",
)
MODEL = ("model_url", "model", "model_calls", "model_timeout")
Command = Callable[..., None]


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Replace the command's `settings` parameter with these options."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in names}
            command(settings=load_settings(given), **arguments)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "settings"]
        parameters = [*own, *map(_parameter, names)]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    kind, metavar, description = _OPTIONS[name]
    flag = name.replace("_", "-")
    flags = [f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}"]
    if name == "verbose":
        flags.append("-v")
    option = typer.Option(*flags, metavar=metavar or None, help=description)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )
