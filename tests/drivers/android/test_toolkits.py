"""The same scenarios over the same apps, drawn as each toolkit would draw them."""

import pytest

from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.simulated import simulated_driver
from gherkin2ltl_runner.gui.driver import Gesture
from gherkin2ltl_runner.samples.shapes import SHAPES
from tests.drivers.contract import BOOKING, CONTRACT, ON_ANDROID
from tests.helpers import verdict

# An app in these toolkits is one activity. React Native has no way to mark a field invalid.
NOT_IN = {"the activity is": set(SHAPES), "is invalid": {"react-native"}}
ON_NOTES = [
    (toolkit, steps, status)
    for toolkit in list(SHAPES)[1:]
    for steps, status in CONTRACT + ON_ANDROID
    if not any(words in steps and toolkit in toolkits for words, toolkits in NOT_IN.items())
]


@pytest.mark.parametrize(("toolkit", "steps", "status"), ON_NOTES)
def test_the_drivers_contract(tmp_path, toolkit, steps, status):
    result = verdict(tmp_path, f"sample:notes?toolkit={toolkit}", steps, timeout=1)
    assert result.status == status, result.message


@pytest.mark.parametrize("toolkit", SHAPES)
@pytest.mark.parametrize("control", BOOKING)
def test_a_control_works_and_its_bug_is_found(tmp_path, toolkit, control):
    steps, bug = BOOKING[control]
    healthy = verdict(tmp_path, f"sample:booking?toolkit={toolkit}", steps, timeout=1)
    assert healthy.status == "passed", healthy.message
    if bug:
        assert verdict(tmp_path, f"sample:booking?toolkit={toolkit}&bug={bug}", steps, timeout=1).status == "failed"


@pytest.mark.parametrize("toolkit", SHAPES)
@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('I select "Martian" from "Cuisine"', "could not be done"),
        ('I set "Tip" to "generous"', "takes a number"),
        ('I set "Tip" to "150"', "did not go to 150: it is at 100"),
        ('I set "Date" to "next Friday"', "Write a date as"),
    ],
)
def test_what_a_control_cannot_take_fails_its_step(tmp_path, toolkit, step, message):
    result = verdict(tmp_path, f"sample:booking?toolkit={toolkit}", f'When I tap "Book"\nAnd {step}', timeout=1)
    assert (result.status, message in result.message) == ("failed", True), result.message


def test_an_app_is_left_before_a_restart_so_that_it_can_save(tmp_path):
    steps = 'When I type "Draft" into "Title"\nAnd I restart the app\nThen I see "Draft"'
    assert verdict(tmp_path, "sample:notes", steps).status == "passed"


def test_a_rotation_turns_the_device_from_where_it_is():
    driver = simulated_driver("notes")
    driver.reset()
    driver.perform(Gesture(Verb.ROTATE))
    driver.device.rotate(False)  # as a phone's launcher does
    driver.perform(Gesture(Verb.ROTATE))
    assert driver.device.size == (1920, 1080)


BOOK = 'And I tap "Reserve"\nAnd I tap "Confirm"\n'
COPY = 'When I tap "Book"\n' + BOOK + 'And I tap "Bookings"\n{}Then the clipboard contains "Any food"'


@pytest.mark.parametrize(
    ("app", "steps", "status"),
    [
        ("booking", "When I go offline\n" + BOOK + 'Then I see "You are offline"', "passed"),
        ("booking?bug=books-offline", "When I go offline\n" + BOOK + 'Then I see "You are offline"', "failed"),
        ("booking", 'Given the device is in dark mode\nWhen I tap "Bookings"\nThen I see "Theme: dark"', "passed"),
        ("booking", 'When I tap "Bookings"\nThen I see "Theme: dark"', "failed"),
        ("booking", COPY.format('And I tap "Any food in town, 2030-01-15 at 19:00"\n'), "passed"),
        ("booking", COPY.format(""), "failed"),
    ],
)
def test_the_network_dark_mode_and_the_clipboard(tmp_path, app, steps, status):
    result = verdict(tmp_path, f"sample:{app}", steps, timeout=1)
    assert result.status == status, result.message


@pytest.mark.parametrize("verb", [Verb.RESTART, Verb.PAUSE_RESUME])
def test_a_rotation_outlasts_a_visit_to_the_launcher(verb):
    driver = simulated_driver("notes")
    driver.reset()
    driver.perform(Gesture(Verb.ROTATE))
    driver.perform(Gesture(verb))
    assert driver.device.size == (1920, 1080)


@pytest.mark.parametrize("toolkit", SHAPES)
@pytest.mark.parametrize(("words", "status"), [("0 notes", "inconclusive"), ("Error", "passed")])
def test_what_a_dialog_hides_is_not_absent(tmp_path, toolkit, words, status):
    steps = f'When I tap "New note"\nThen I do not see "{words}"'
    result = verdict(tmp_path, f"sample:notes?toolkit={toolkit}", steps, timeout=1)
    assert result.status == status, result.message
