from tests.language.corpus import pinned, reading


def test_no_pinned_sentence_changes_its_reading():
    corpus = pinned()
    changed = [f"{line}\n  was {was}\n  now {now}" for line, was in corpus.items() if (now := reading(line)) != was]
    assert len(corpus) > 3000
    assert not changed, "\n".join([*changed[:20], "If that is meant, run: python -m tests.language.corpus"])
