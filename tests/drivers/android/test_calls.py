"""What the driver saves in calls to the device, and that no reading is the staler for it."""

import pytest

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples import open_sample
from tests.drivers.contract import BOOKING, CONTRACT, ON_ANDROID
from tests.helpers import compiled, feature, verdicts

INPUTS = "launch stop tap double_tap long_press drag swipe scroll set_text type_keys press press_keyboard_action rotate"
INPUTS += " open_link hide_keyboard set_offline set_dark_mode"
WRITE = 'When I tap "New note"\nAnd I tap "Text note"\nAnd I type "Milk" into "Title"\n'


class Counting(SimulatedDevice):
    def __init__(self, sample):
        super().__init__(*open_sample(sample), VirtualClock())
        self.readings, self.last_input = 0, 0.0
        for name in INPUTS.split():
            setattr(self, name, self._timed(getattr(self, name)))

    def _timed(self, send):
        def timed(*arguments):
            answer = send(*arguments)
            self.last_input = self.clock.now()
            return answer

        return timed

    def source(self):
        self.readings += 1
        return super().source()


class Audited(AndroidDriver):
    last_start = -1.0

    def read(self, options):
        reading = super().read(options)
        assert self.device.last_input <= reading.start, "it was read before the last input"
        assert self.last_start < reading.start, "it was reported before"
        self.last_start = reading.start
        return reading


def run(tmp_path, driver, steps):
    return verdicts(compiled(feature(tmp_path, steps)), tmp_path, "sample:notes", driver)[0].status


@pytest.mark.parametrize(
    ("sample", "steps", "status"),
    [
        *(("notes", steps, status) for steps, status in CONTRACT + ON_ANDROID),
        *(("booking", steps, "passed") for steps, _ in BOOKING.values()),
        ("notes", WRITE + 'And I rotate the device\nAnd I pause and resume the app\nThen I see "Save"', "passed"),
    ],
)
def test_each_reported_reading_is_new_and_follows_the_last_input(tmp_path, sample, steps, status):
    assert run(tmp_path, Audited(Counting(sample)), steps) == status


def test_a_replay_reads_twice_for_each_action_and_sleeps_through_an_old_toast(tmp_path):
    device, steps = Counting("notes"), WRITE + 'And I tap "Save"\nThen I see "Milk"'
    driver = AndroidDriver(device)
    run(tmp_path, driver, steps)
    device.readings = 0
    assert run(tmp_path, driver, steps) == "passed"
    assert device.readings <= 2 * 5 + 3  # the launch and four actions; the toast's end, finding the field, its focus
