"""Starts the apps that exploring is measured on."""

import contextlib
import tempfile
from pathlib import Path

from tests.apps.server import TODOMVC, django_admin, serve

NAMES = ["sample:notes", "sample:chess", "sample:tax", "sample:scores", "todomvc", "django"]
SIGN_IN = ['I type "ada" into "Username"', 'I type "s3cret-Tulip" into "Password"', 'I tap "Log in"']


@contextlib.contextmanager
def started(name):
    """Gives its settings, and the steps that each test starts with."""
    if name == "todomvc":
        with serve(TODOMVC / "backbone") as site:
            yield {"app": site.url}, []
    elif name == "django":
        with tempfile.TemporaryDirectory() as folder, django_admin(Path(folder)) as (url, reset):
            yield {"app": url, "reset": reset}, SIGN_IN
    else:
        yield {"app": name}, []
