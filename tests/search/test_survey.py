"""Near before far, on generated apps, and stopping early."""

from random import Random

import pytest

from benchmarks.generated import made_up_word
from benchmarks.harness import run, scenarios_from
from gherkin2ltl_runner.drivers.recording import Recording, RecordingDriver
from gherkin2ltl_runner.search.policy.survey import HEAD_START, WINDOW

DEPTH = 2


class Watched(RecordingDriver):
    visited = frozenset()

    def read(self, options):
        reading = super().read(options)
        self.visited |= {reading.screen.title}
        return reading


def app(seed, lure_depth, target="Treasure"):
    """Build two dull buttons that lead to the target, beside a tree of buttons that the prior likes."""
    rng, screens = Random(seed), {}

    def add(widgets, back):
        name = str(len(screens))
        screens[name] = {"name": made_up_word(rng), "widgets": widgets, "back": back}
        return name

    def lure(parent, depth):
        for _ in range(2 if depth else 0):
            child = add([{"role": "text", "label": made_up_word(rng)}], parent)
            screens[parent]["widgets"].append({"role": "button", "label": f"{made_up_word(rng)} settings", "to": child})
            lure(child, depth - 1)

    at = add([], None)
    lure(at, lure_depth)
    for _ in range(DEPTH):
        child = add([], at)
        screens[at]["widgets"].append(
            {"role": "button", "label": f"{made_up_word(rng)} 7 of the 12 old ones", "to": child}
        )
        at = child
    screens[at]["widgets"].append({"role": "button", "label": target})
    return Watched(Recording.model_validate({"format": "gherkin2ltl-recording/1", "start": "0", "screens": screens}))


def search(driver, step, seed=0):
    return run(scenarios_from(f"Feature: F\nScenario: S\n{step}"), "a.json", driver=driver, seed=seed)[0]


def test_on_the_page_that_a_given_names_its_name_lures_no_more():
    lures = [{"role": "button", "label": f"Bookmark {each}"} for each in ("this", "all")]
    screens = {
        "0": {"name": "Books", "widgets": [*lures, {"role": "button", "label": "Find", "to": "1"}]},
        "1": {"name": "Books", "widgets": [{"role": "button", "label": "Find by year"}], "back": "0"},
    }
    driver = Watched(Recording.model_validate({"format": "gherkin2ltl-recording/1", "start": "0", "screens": screens}))
    assert search(driver, 'Given I am on the "Books" screen\nWhen I tap "Find by year"').actions == 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lure_depth", [6, 9])
def test_a_target_is_found_within_a_bound_that_only_near_screens_set(seed, lure_depth):
    screens = 2 ** (DEPTH + WINDOW + 1) + DEPTH  # that lie no deeper than that, of up to 1,025
    near = screens + screens // 4  # tries: of the way to each, and of Back on the shallow ones
    driver = app(seed, lure_depth)
    result = search(driver, 'Then I can find "Treasure"', seed)
    assert result.status == "passed"
    assert len(driver.visited) <= 2 * near + HEAD_START


def test_a_slip_in_a_name_stops_the_search_early_and_is_mended_first():
    driver = app(0, 8, "Export notes")
    result = search(driver, 'When I tap "Exprot notes"')
    assert (result.status, len(driver.visited) < 2**8) == ("not_found", True)  # of twice as many
    first, mended = result.message.splitlines()[:2]
    assert (first.startswith('There is no "Exprot notes"'), mended.strip()) == (True, 'I tap "Export notes"')


def test_a_given_that_pins_the_page_is_named_with_the_step_that_frees_it():
    steps = 'Given I am on the "Settings" screen\nWhen {}I tap "New note"'.format
    [pinned] = run(scenarios_from(f"Feature: F\nScenario: S\n{steps('')}"), "sample:notes", max_actions=60)
    assert (pinned.status, pinned.message.splitlines()[1].strip()) == ("not_found", 'later I tap "New note"')
    assert run(scenarios_from(f"Feature: F\nScenario: S\n{steps('later ')}"), "sample:notes")[0].status == "passed"


@pytest.mark.parametrize("seed", range(3))
def test_a_goal_that_the_map_leads_to_is_gone_to_at_once_however_many_tries_lure(seed):
    feature = 'Feature: F\nScenario: A\nThen I can find "Treasure"\nScenario: B\nWhen I tap "Treasure"'
    _, second = run(scenarios_from(feature), "a.json", driver=app(seed, 9), seed=seed)
    assert second.actions == DEPTH + 1
