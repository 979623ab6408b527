from gherkin2ltl.language.syntax import grammar_tables
from gherkin2ltl.language.syntax.grammar_tables import tables_of


def test_kept_tables_serve_only_their_own_grammar_and_only_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(grammar_tables, "FOLDER", tmp_path)
    fresh = tables_of('start: "a" "b"?', ["start"])
    (kept,) = tmp_path.iterdir()
    assert tables_of('start: "a" "b"?', ["start"]) == fresh != tables_of('start: "a" "c"?', ["start"])
    kept.write_text(kept.read_text()[:20])
    assert tables_of('start: "a" "b"?', ["start"]) == fresh
    monkeypatch.setattr(grammar_tables, "FOLDER", tmp_path / "missing")
    assert tables_of('start: "a" "b"?', ["start"]) == fresh
