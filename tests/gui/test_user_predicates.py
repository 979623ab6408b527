from tests.helpers import compiled, feature, verdicts, write


def test_each_folder_keeps_its_own_observation_of_a_phrase(tmp_path):
    for team, answer in (("a", False), ("b", True)):
        feature(tmp_path / team, 'When I tap "New note"\nThen the books balance')
        write(
            tmp_path / team / "steps/ours.py",
            f'from gherkin2ltl_runner import observation\n@observation("the books balance")\ndef _(screen): return {answer}',
        )
    results = verdicts(compiled(tmp_path), tmp_path, "sample:notes")
    assert [each.status for each in results] == ["failed", "passed"]
