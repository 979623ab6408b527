"""Builds the intent that starts the app, from the capabilities that Appium's own launch reads (ensureAppStarts)."""

import shlex
from collections.abc import Mapping
from typing import Any

SHAPE_THE_LAUNCH = ("appActivity", "intentAction", "intentCategory", "intentFlags", "optionalIntentArguments")
LAUNCHER_FLAGS = "0x10200000"  # a new task, or the app's own as it was left


def launch_intents(package: str, capabilities: Mapping[str, Any], resumes: bool) -> list[str]:
    """List arguments for `am start`, to be tried in turn: an activity may be named without its leading dot.

    A task comes back as it was only for the intent that started it, and not under flags that clear it.
    """
    activity = str(capabilities["appActivity"]).rpartition("/")[2]
    names = [activity] if "." in activity else []
    names += [] if activity.startswith(".") else [f".{activity}"]
    rest = (
        f"-a {capabilities.get('intentAction') or 'android.intent.action.MAIN'}"
        f" -c {capabilities.get('intentCategory') or 'android.intent.category.LAUNCHER'}"
        f" -f {LAUNCHER_FLAGS if resumes else capabilities.get('intentFlags') or LAUNCHER_FLAGS}"
        f" {capabilities.get('optionalIntentArguments') or ''}"
    )
    return [f"-n {shlex.quote(f'{package}/{name}')} {rest}".strip() for name in names]


def link_intent(package: str, url: str) -> str:
    """Return the arguments for `am start` that open a link as a browser or a mail app does, but only in this app."""
    return f"-a android.intent.action.VIEW -c android.intent.category.BROWSABLE -d {shlex.quote(url)} -p {package}"
