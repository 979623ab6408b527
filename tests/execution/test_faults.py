"""Green means the app works: every scenario passes on the healthy app, and none under its fault."""

from pathlib import Path

import pytest

from tests.helpers import compiled, verdicts

FEATURE = Path(__file__).parents[1] / "apps" / "faults.feature"
SCENARIOS = compiled(FEATURE)
FAULTS = [(tag[1:], each) for each in SCENARIOS for tag in each.written.tags if tag != "@always"]
STATUS_UNDER = {
    "no-licence": {"not_found"},
    "two-saves": {"inconclusive"},
    "slow-first-time": {"failed", "inconclusive"},
}


@pytest.fixture
def run(site, open_page, tmp_path):
    def run(scenarios, *faults, **settings):
        site.faults, site.requests = set(faults), []
        results = verdicts(scenarios, tmp_path, site.url, open_page(site.url), timeout=2, ways=5, **settings)
        assert "/logout" not in site.requests
        return results

    return run


def test_the_healthy_app_passes_and_its_witnesses_replay_with_no_search(run, tmp_path):
    assert [(each.status, each.message) for each in run(SCENARIOS) if each.status != "passed"] == []
    stored = {path: path.stat().st_mtime_ns for path in (tmp_path / "witnesses").iterdir()}
    replays = run(SCENARIOS[:-1], frozen=True)
    assert {(each.status, each.resets) for each in replays} == {("passed", 1)}
    assert stored == {path: path.stat().st_mtime_ns for path in (tmp_path / "witnesses").iterdir()}


@pytest.mark.parametrize(("fault", "scenario"), FAULTS, ids=[fault for fault, _ in FAULTS])
def test_a_scenario_does_not_pass_under_its_fault(run, fault, scenario):
    [result] = run([scenario], fault, max_actions=60 if fault == "no-licence" else 500)
    assert result.status in STATUS_UNDER.get(fault, {"failed"}), result.message


@pytest.mark.parametrize("fault", ["counts-one-less", "dead-save", "error-flashes"])
@pytest.mark.long
def test_the_papers_template_passes_the_same_broken_apps(run, fault):
    scenario = next(each for each in compiled(FEATURE, paper=True) if f"@{fault}" in each.written.tags)
    [result] = run([scenario], fault)
    assert result.status == "passed", result.message


def test_a_stored_witness_fails_a_regression_with_no_search(run):
    run(SCENARIOS[:1])
    [result] = run(SCENARIOS[:1], "counts-one-less")
    assert (result.status, result.step.text, result.resets) == ("failed", 'I see "1 item left"', 1)
    assert '"0 items left"' in result.message
