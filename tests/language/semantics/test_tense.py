"""Words about time, each on an app that does what they say and on one that does not."""

from functools import partial

import pytest

from gherkin2ltl_runner.samples import SAMPLES
from gherkin2ltl_runner.samples.toolkit import App, Page, button, text
from tests.helpers import compiled, feature, verdict


class Wizard(App):
    package = "org.example.wizard"
    bugs = ("skips", "unlocks")

    def start(self):
        self.state = {"stage": "Start", "locked": True}
        self.show(self._draw, ".MainActivity")

    def _draw(self):
        save = button("Save", lambda: None, enabled=not self.state["locked"])
        return Page("Wizard", [text(self.state["stage"]), button("Go", self._go), save])

    def _go(self):
        self.state = {
            "stage": "Start" if "skips" in self.switches else "Step 1",
            "locked": "unlocks" not in self.switches,
        }
        self.later(1.5, partial(self.state.update, stage="Step 2", locked=True))


@pytest.mark.parametrize(
    ("steps", "bug", "status"),
    [
        ('When I tap "Go"\nThen I see "Step 2"\nAnd "Step 1" was shown', "", "passed"),
        ('When I tap "Go"\nThen I see "Step 2"\nAnd "Step 1" was shown', "?bug=skips", "failed"),
        ('When I tap "Go"\nThen I saw "Step 2"', "", "passed"),
        ('When I tap "Go"\nThen I see "Step 2"\nAnd "Step 1" is shown', "", "failed"),
        ('When I tapped "Go"\nThen I see "Step 2"\nAnd "Step 1" was shown', "", "failed"),
        ('When I tap "Go"\nThen "Save" stays disabled for 3 seconds', "", "passed"),
        ('When I tap "Go"\nThen "Save" stays disabled for 3 seconds', "?bug=unlocks", "failed"),
        ('When I tap "Go"\nThen "Save" is not enabled for 3 seconds', "?bug=unlocks", "failed"),
        ('When I tap "Go"\nThen "Save" is disabled for 3 seconds', "?bug=unlocks", "passed"),
    ],
)
def test_the_verdict(tmp_path, monkeypatch, steps, bug, status):
    monkeypatch.setitem(SAMPLES, "wizard", Wizard)
    assert verdict(tmp_path, f"sample:wizard{bug}", steps).status == status


def test_stays_keeps_the_outline_that_names_its_witness(tmp_path):
    steps = [f'When I tap "Go"\nThen "Save" {verb} disabled for 3 seconds' for verb in ("stays", "is")]
    assert len({compiled(feature(tmp_path, each))[0].skeleton for each in steps}) == 1
