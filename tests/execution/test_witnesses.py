"""When a way is stored, where, and who replays it."""

import json

from tests.helpers import command, verdict

APP, BROKEN = "sample:notes", "sample:notes?bug=dead-save"
SAVING = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "1 note"'
FINDING = 'Then I can find "Version"'


def stored(root):
    return {path.relative_to(root / "witnesses").parent.as_posix(): path for path in root.glob("witnesses/**/*.json")}


def spoil(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"gaps": [['I tap "Gone"']]}))
    return path.read_text()


def test_a_repair_at_one_window_size_leaves_the_witness_of_another(tmp_path):
    verdict(tmp_path, APP, FINDING)
    wide = spoil(stored(tmp_path)["."])
    assert verdict(tmp_path, APP, FINDING, window="400x800").status == "passed"
    assert (stored(tmp_path).keys(), stored(tmp_path)["."].read_text()) == ({".", "at-400x800"}, wide)
    assert verdict(tmp_path, APP, FINDING, window="400x800", frozen=True).status == "passed"


def test_a_witness_serves_every_size_that_it_fits(tmp_path):
    verdict(tmp_path, APP, FINDING)
    assert verdict(tmp_path, APP, FINDING, window="400x800", frozen=True).status == "passed"
    verdict(tmp_path, APP, FINDING, window="400x800")
    assert stored(tmp_path).keys() == {"."}


def test_the_witness_of_a_size_is_borrowed_and_pruned(tmp_path):
    verdict(tmp_path, APP, FINDING, window="400x800")
    assert verdict(tmp_path, APP, FINDING, frozen=True).status == "passed"
    assert "0 removed, 1 in use" in command(tmp_path, "witnesses", "prune").output
    verdict(tmp_path, APP, SAVING)
    assert "1 removed, 1 in use" in command(tmp_path, "witnesses", "prune").output


def test_a_failure_at_the_first_run_replays_frozen(tmp_path):
    assert verdict(tmp_path, BROKEN, SAVING).status == "failed"
    assert verdict(tmp_path, BROKEN, SAVING, frozen=True).status == "failed"
    assert verdict(tmp_path, APP, SAVING, frozen=True).status == "passed"


def test_the_way_of_a_failure_binds_no_later_search_and_replaces_no_pass(tmp_path):
    verdict(tmp_path, BROKEN, SAVING)
    spoil(path := stored(tmp_path)["."])
    assert verdict(tmp_path, APP, SAVING).warnings == []
    passing = path.read_text()
    assert (verdict(tmp_path, BROKEN, SAVING).status, path.read_text()) == ("failed", passing)


def test_strict_gives_the_same_verdict_twice(tmp_path):
    verdict(tmp_path, APP, FINDING)
    spoil(stored(tmp_path)["."])
    statuses = [verdict(tmp_path, APP, FINDING, strict=strict).status for strict in (True, True, False, True)]
    assert statuses == ["inconclusive", "inconclusive", "passed", "passed"]
