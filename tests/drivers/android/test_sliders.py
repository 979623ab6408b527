"""A slider goes to the value that a person means, or the step says why it cannot."""

import pytest

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from tests.drivers.android.apps import Sizes
from tests.helpers import compiled, feature, verdicts

SAVE = 'When I set "Size" to "{}"\nAnd I tap "Save"\nThen I see "Saved at 34"'
REFUSED = "error"


def run(tmp_path, toolkit, switches, steps):
    driver = AndroidDriver(
        SimulatedDevice(Sizes, dict.fromkeys(switches.split(), "") | {"toolkit": toolkit}, VirtualClock())
    )
    return verdicts(compiled(feature(tmp_path, steps)), tmp_path, "sample:notes", driver, timeout=1)[0]


@pytest.mark.parametrize(
    ("toolkit", "switches", "value", "status", "words"),
    [
        ("react-native", "", "34", "passed", ""),
        ("react-native", "no-figure", "34", REFUSED, "only its step"),
        ("react-native", "", "35", REFUSED, "from 34 to 36"),
        ("views", "newest", "34", "passed", ""),
        ("views", "newest no-figure", "34", "passed", ""),
        ("flutter", "", "34", "passed", ""),
        ("flutter", "newest", "34", "passed", ""),
        ("flutter", "newest", "60", "failed", "it is at 50"),
        ("flutter", "no-figure", "34", REFUSED, "only a percentage"),
        ("flutter", "no-figure", "60%", "passed", ""),
        ("compose", "right-to-left", "34", "passed", ""),
        ("views", "shows-one-more", "35", REFUSED, "announces 42 while the screen shows 43"),
        ("views", "", "35", "failed", "did not go to 35"),
        ("views", "ignores-fingers", "34", "failed", "did not go to 34: it is at 20"),
        ("views", "newest ignores-fingers", "34", "failed", "did not go to 34: it is at 20"),
        ("flutter", "newest ignores-fingers", "34", "failed", "did not go to 34"),
    ],
)
def test_setting(tmp_path, toolkit, switches, value, status, words):
    result = run(tmp_path, toolkit, switches, SAVE.format(value))
    assert (result.status, words in result.message) == (status, True), result.message


@pytest.mark.parametrize("toolkit", ["views", "flutter", "react-native"])
@pytest.mark.parametrize(("value", "status"), [("20", "passed"), ("5", "failed"), ("25", "failed")])
def test_its_value_is_neither_its_step_nor_its_percentage(tmp_path, toolkit, value, status):
    result = run(tmp_path, toolkit, "newest", f'Then the "Size" field is "{value}"')
    assert result.status == status, result.message


@pytest.mark.parametrize("toolkit", ["flutter", "react-native"])
@pytest.mark.parametrize("value", ["20", "5", "25"])
def test_a_value_that_nothing_tells_is_not_judged(tmp_path, toolkit, value):
    result = run(tmp_path, toolkit, "no-figure", f'Then the "Size" field is "{value}"')
    assert (result.status, "does not tell" in result.message) == ("inconclusive", True), result.message
