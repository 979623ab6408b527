"""Keeps the map between runs, in SQLite. It is only a hint, so a store that cannot be used is passed over."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from gherkin2ltl_runner.gui.model.capabilities import Capabilities
from gherkin2ltl_runner.gui.model.screen import Screen, digest
from gherkin2ltl_runner.search.forms.validation_messages import ValidationFailure
from gherkin2ltl_runner.search.model.app_model import AppModel, Evidence, Transition
from gherkin2ltl_runner.secrets.redaction import Secrets

FILE_NAME = "map-1.sqlite"  # another format gets another file, so that versions can share a folder
_SCHEMA = """
CREATE TABLE IF NOT EXISTS screens (key TEXT PRIMARY KEY, screen TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, app TEXT NOT NULL, step TEXT NOT NULL, screen TEXT NOT NULL,
    controls TEXT NOT NULL, changed INTEGER NOT NULL, count INTEGER NOT NULL, UNIQUE (app, step));
CREATE TABLE IF NOT EXISTS lessons (app TEXT NOT NULL, lesson TEXT NOT NULL, UNIQUE (app, lesson));
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: other tables than ours
_SCREEN, _TRANSITION, _FAILURE = TypeAdapter(Screen), TypeAdapter(Transition), TypeAdapter(ValidationFailure)


class MapStore:
    def __init__(self, folder: Path, app: str, secrets: Secrets) -> None:
        self._path, self._app, self._secrets = folder / FILE_NAME, digest(app), secrets
        self._loaded_up_to = 0

    def load(self, app_model: AppModel, capabilities: Capabilities) -> list[ValidationFailure]:
        """Add what has been stored since the last call, by this worker or any other."""
        if not self._path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, step, key, screens.screen, controls, changed, count FROM steps"
                " JOIN screens ON key = steps.screen WHERE app = ? AND id > ? ORDER BY id",
                (self._app, self._loaded_up_to),
            )
            screens: dict[str, Screen] = {}
            for self._loaded_up_to, text, key, screen, controls, changed, count in rows:
                step = _TRANSITION.validate_json(text)
                if step not in app_model.evidence:
                    screens[key] = screens.get(key) or replace(_screen(screen), capabilities=capabilities)
                    app_model.record(
                        step, Evidence(screens[key], controls, bool(changed), max(int(count), 1), fresh=False)
                    )
            rows = database.execute("SELECT lesson FROM lessons WHERE app = ? ORDER BY rowid", (self._app,))
            return [_FAILURE.validate_json(text) for (text,) in rows]
        return []

    def save(self, app_model: AppModel, failures: list[ValidationFailure]) -> None:
        steps = [(step, app_model.evidence[step]) for step in app_model.unsaved if step in app_model.evidence]
        if not steps:
            return
        screens = {seen.screen.content: seen.screen for _, seen in steps}
        with self._transaction() as database:
            database.executemany(
                "DELETE FROM steps WHERE app = ? AND step = ?",
                [(self._app, self._text(step)) for step in app_model.retracted],
            )
            database.executemany(
                "INSERT OR REPLACE INTO screens VALUES (?, ?)",
                [
                    (key, self._text(_SCREEN.dump_python(each, mode="json", exclude_defaults=True)))
                    for key, each in screens.items()
                ],
            )
            database.executemany(
                "INSERT OR REPLACE INTO steps (app, step, screen, controls, changed, count) VALUES (?, ?, ?, ?, ?, ?)",
                [(self._app, self._text(step), s.screen.content, s.controls, s.changed, s.count) for step, s in steps],
            )
            database.execute("DELETE FROM screens WHERE key NOT IN (SELECT screen FROM steps)")
            database.executemany(
                "INSERT OR IGNORE INTO lessons VALUES (?, ?)", [(self._app, self._text(each)) for each in failures]
            )
        app_model.unsaved.clear()
        app_model.retracted.clear()

    def stored_screens(self) -> list[Screen]:
        """Return the screens of every app in the store."""
        if self._path.exists():
            with self._transaction() as database:
                return [_screen(text) for (text,) in database.execute("SELECT screen FROM screens")]
        return []

    def _text(self, data: object) -> str:
        return json.dumps(self._secrets.mask_all(data, keep=frozenset({"role", "verbs", "presence", "motion"})))

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        folder = self._path.parent
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if folder.name == ".gherkin2ltl" and not (folder / ".gitignore").exists():  # any other is the user's own
                (folder / ".gitignore").write_text("*\n")
        # If it cannot even be opened, the caller works on an empty one.
        try:
            database = sqlite3.connect(self._path, timeout=30)
            database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            self._discard_if_damaged(error)
            database = sqlite3.connect(":memory:")
            database.executescript(_SCHEMA)
        try:
            with database:
                yield database
        except (sqlite3.Error, ValueError, TypeError) as error:
            self._discard_if_damaged(error)
        finally:
            database.close()

    def _discard_if_damaged(self, error: Exception) -> None:
        """Delete a store whose content is at fault. A full disk, a lock or a lack of rights says nothing about that."""
        code = getattr(error, "sqlite_errorcode", None)
        if code is None or code & 0xFF in _DAMAGE:  # the low byte is the primary code
            with contextlib.suppress(OSError):
                self._path.unlink()


def _screen(text: str) -> Screen:
    screen = _SCREEN.validate_json(text)
    if any(
        w.index != index or not -1 <= (-1 if w.parent is None else w.parent) < index
        for index, w in enumerate(screen.widgets)
    ):
        raise ValueError("the widgets do not form a tree")
    return screen
