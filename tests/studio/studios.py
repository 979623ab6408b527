"""A studio that serves from a thread of this process."""

import contextlib
import threading

from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.server import Studio
from tests.apps.server import BROWSER_ARGS


@contextlib.contextmanager
def studio(root, app="sample:notes", port=0, **settings):
    server = Studio(Settings(root=root, app=app, browser_arg=BROWSER_ARGS, **settings), Secrets(), port)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield server
    finally:
        server.shut_down()
        thread.join()
