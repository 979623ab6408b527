"""The search ends in a verdict on apps that do not behave the same twice."""

from dataclasses import replace
from random import Random

import pytest

from benchmarks.generated import generate
from benchmarks.harness import run, scenarios_from
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.recording import RecordedWidget, RecordingDriver
from gherkin2ltl_runner.gui.model.screen import LoadState

CHANGES = ("history", "loading", "controls", "texts", "routes")


class ChangingApp(RecordingDriver):
    """A generated app, half of whose screens may be different on each visit."""

    def __init__(self, recording, changes, rng):
        super().__init__(recording)
        self._changes, self._rng, self._original = changes, rng, dict(recording.screens)
        self._unsteady = rng.sample(sorted(self._original), len(self._original) // 2)
        self._overrides = {}

    def reset(self):
        super().reset()
        self._arrive()

    def perform(self, gesture):
        super().perform(gesture)
        if gesture.verb != Verb.WAIT:
            self._arrive()

    def read(self, options):
        reading = super().read(options)
        return reading._replace(screen=replace(reading.screen, **self._overrides))

    def _arrive(self):
        rng, screen = self._rng, self._original[self._at].model_copy(deep=True)
        changes = [each for each in self._changes if self._at in self._unsteady and rng.random() < 0.5]
        self._overrides = {"can_go_back": "history" not in changes}
        if "loading" in changes:
            self._overrides["motion"] = LoadState.UNKNOWN
        if "controls" in changes:
            del screen.widgets[rng.randrange(len(screen.widgets))]
            screen.widgets.append(RecordedWidget(role=rng.choice(["field", "button"]), label=rng.choice("ABC")))
        if "texts" in changes:
            screen.widgets.append(RecordedWidget(role="text", label=f"{rng.randrange(9)} visitors"))
        if "routes" in changes:
            screen.back = rng.choice(screen.widgets).to = rng.choice(sorted(self._original))
        self._recording.screens[self._at] = screen
        self._screens.pop(self._at, None)


@pytest.mark.parametrize("changes", [("history",), ("loading", "routes"), CHANGES], ids="+".join)
def test_a_search_never_ends_in_an_error(changes):
    statuses = set()
    for seed in range(32, 36):
        steady, facts = generate(8, seed)
        goal = max(facts)[1]
        scenarios = scenarios_from(
            f'Feature: F\nScenario: There\nThen I can find "{goal}"\nScenario: Nowhere\nThen I can find "nothing at all"\n'
            f'Scenario: Onward\nGiven I see "{goal}"\nWhen I go back\nThen I do not see "{goal}"'
        )
        app = ChangingApp(steady._recording, changes, Random(seed))
        results = run(scenarios, "generated.json", driver=app, seed=seed, max_actions=80)
        assert [(seed, each.message) for each in results if each.status == "error"] == []
        assert results[1].status == "not_found"
        statuses.add(results[0].status)
    assert "passed" in statuses
