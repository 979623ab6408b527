"""Writes an exported test, and its helpers beside it."""

from collections.abc import Sequence
from pathlib import Path

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.drivers import is_android, is_web
from gherkin2ltl_runner.files import write_atomically
from gherkin2ltl_runner.gui.session.trace import Position
from gherkin2ltl_runner.reports.export.dialect import Dialect
from gherkin2ltl_runner.reports.export.literals import Literals
from gherkin2ltl_runner.reports.export.script import HELPERS, Script
from gherkin2ltl_runner.reports.export.vendoring import helper_files
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings


class Export:
    def __init__(self, out: Path, settings: Settings, secrets: Secrets) -> None:
        """Raise UsageError if this app has no export, or the helpers in that folder are not ours."""
        self._out, self._settings, self._secrets = out, settings, secrets
        self._dialect = _dialect_for(settings.app or "")(Literals(secrets))
        self._helpers = {out.parent / HELPERS / name: text for name, text in helper_files(*self._dialect.files).items()}
        for path, text in self._helpers.items():
            if path.exists() and path.read_text("utf-8", "replace") != text:
                raise UsageError(
                    f"{path} was edited, or is of another version. Move it away, or export to another folder"
                )

    def write(self, title: str, trace: Sequence[Position]) -> list[str]:
        """Write the test for a passed run, and return the environment variables that it needs."""
        script = Script(self._dialect, self._secrets, self._out)
        test = script.write(title, trace, self._settings)
        for path, text in (self._helpers | {self._out: test}).items():
            write_atomically(path, text)
        return script.variables(test)


def _dialect_for(app: str) -> type[Dialect]:
    if is_web(app):
        from gherkin2ltl_runner.reports.export.web import Web

        return Web
    if app.startswith("android:"):
        from gherkin2ltl_runner.reports.export.android import Android

        return Android
    raise UsageError("export needs a web app or android:PACKAGE" + (", not an APK" if is_android(app) else ""))
