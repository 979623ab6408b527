"""A run that stops before its end still saves a trace that gives its verdict. `verdict` audits each one."""

from dataclasses import replace

import pytest

from gherkin2ltl_runner.drivers.recording import Recording, RecordingDriver
from tests.helpers import verdict

DARK, OOPS = {"role": "checkbox", "label": "Dark"}, {"role": "text", "label": "Oops"}
EXITS = [{"role": "button", "label": label, "to": "dead end"} for label in ("Left", "Right")]
SCREENS = {
    "home": {"name": "Home", "widgets": [{"role": "button", "label": "Go on", "to": "last"}, DARK]},
    "last": {"name": "Last", "widgets": [OOPS, *EXITS]},
    "dead end": {"name": "Dead end", "widgets": []},
}


class Site(RecordingDriver):
    """Shows the screen "Last" as `change` makes it, given the number of runs that have come to it."""

    def __init__(self, change):
        super().__init__(Recording(format="gherkin2ltl-recording/1", start="home", screens=SCREENS))
        self._change, self._shown_at = change, []

    def reset(self):
        super().reset()
        self._shown_at.append(False)

    def read(self, options):
        reading = super().read(options)
        if reading.screen.title != "Last":
            return reading
        self._shown_at[-1] = True
        return reading._replace(screen=self._change(reading.screen, sum(self._shown_at)))


@pytest.mark.parametrize(
    ("change", "status", "reason"),
    [
        (lambda screen, _: replace(screen, widgets=()), "passed", None),
        (lambda screen, _: screen, "failed", "not-met"),
        (lambda screen, _: replace(screen, widgets=(), busy=True), "inconclusive", "undecided"),
    ],
    ids=["sound", "broken", "loading for ever"],
)
def test_an_invariant(tmp_path, change, status, reason):
    result = verdict(tmp_path, "site.json", 'Then I still do not see "Oops"', "@always", driver=Site(change))
    assert (result.status, result.reason) == (status, reason), result.message


def with_no_oops(folder, is_missing, steps, tags=""):
    site = Site(lambda screen, runs: replace(screen, widgets=()) if is_missing(runs) else screen)
    return verdict(folder, "site.json", f'When I tap "Go on"\nThen I see "Oops"\n{steps}', tags, driver=site)


def test_a_step_that_held_and_fails_on_a_replay(tmp_path):
    result = with_no_oops(tmp_path, lambda runs: runs > 1, 'And I can find "Dark"')
    assert (result.reason, "This step held at first" in result.message) == ("unsteady", True)


def test_another_way_that_fails_only_once(tmp_path):
    """Which run tries the other way is the search's choice, so the fault is put in each in turn."""
    results = [with_no_oops(tmp_path / str(run), run.__eq__, "", "@always") for run in range(2, 10)]
    assert {result.reason for result in results if "This failed once" in result.message} == {"unsteady"}
