import sqlite3

from tests.helpers import verdict


def test_a_full_disk_leaves_the_map_as_it_was(tmp_path, monkeypatch):
    verdict(tmp_path, "sample:notes", 'Then I can find "Settings"')
    path, connect = tmp_path / ".gherkin2ltl/map-1.sqlite", sqlite3.connect
    before = path.read_bytes()

    def connect_with_no_room(*arguments, **options):
        database = connect(*arguments, **options)
        if arguments[0] == path:
            database.execute("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_with_no_room)
    assert verdict(tmp_path, "sample:notes", 'Then I can find "Export notes"').status == "passed"
    assert path.read_bytes() == before
