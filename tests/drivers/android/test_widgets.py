"""Where the toolkits' widgets, and Appium, do not do what one would expect. On the simulated device."""

import pytest

from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples.booking import Booking
from tests.drivers.android.apps import Order, Shopping
from tests.helpers import compiled, feature, verdicts


class SlowKeyboard(SimulatedDevice):
    def press_keyboard_action(self, action):
        """Appium switches keyboards, sleeps, and switches back (runInImeContext in appium-adb)."""
        self.clock.sleep(0.8)
        super().press_keyboard_action(action)
        self.clock.sleep(0.2)


class Klingon(SimulatedDevice):
    def source(self):
        return super().source().replace("January", "Jar")


@pytest.fixture
def expect(tmp_path):
    def expect(steps, status, words="", app=Order, device=SlowKeyboard, **switches):
        driver = AndroidDriver(device(app, {k.replace("_", "-"): v for k, v in switches.items()}, VirtualClock()))
        [result] = verdicts(compiled(feature(tmp_path, steps)), tmp_path, "sample:notes", driver, timeout=5)
        assert (result.status, words in result.message) == (status, True), result.message

    return expect


def test_a_number_field_gets_only_what_a_person_could_type(expect):
    steps = 'When I type "{}" into "Amount"\nThen the "Amount" field is "{}"'
    expect(steps.format("12.5", "12.5"), "passed")
    expect(steps.format("12.5", "12.5"), "failed", whole_numbers="")
    expect(steps.format("1a2", "12"), "passed")


def test_half_stars_are_not_stars(expect):
    steps = 'When I set "Rating" to "4"\nAnd I tap "Rate"\nThen I see "Rated 4 stars"'
    expect(steps, "passed", figure="")
    expect(steps, "error", "only its step")
    expect('When I tap "Rating" at 40%, 50%\nThen the "Rating" field is "4"', "inconclusive")
    expect('When I tap "Rating" at 40%, 50%\nThen the "Rating" field is "4"', "failed", figure="")


def test_a_short_option_is_typed_in_full(expect):
    steps = 'When I select "NY" from "State"\nThen I see "New York"'
    expect(steps, "passed")
    expect(steps, "failed", no_offers="")


def test_a_wheel_of_numbers_is_no_date_picker(expect):
    expect('When I set "Guests" to "4"\nThen I see "Order"', "error", "wheel")


DATE = 'When I tap "Book"\nAnd I set "Date" to "{}"\nAnd I set "Date" to "{}"\nThen the "Date" field is "{}"'


@pytest.mark.parametrize(
    ("first", "then"), [("2030-01-15", "2043-12-24"), ("2030-12-31", "2030-12-01"), ("2030-12-31", "2031-01-01")]
)
def test_wheels_that_carry_into_the_next_are_set_again(expect, first, then):
    expect(DATE.format(first, then, then), "passed", app=Booking, toolkit="react-native")


def test_a_calendar_in_an_unknown_language_is_not_blamed(expect):
    expect(DATE.format(*["2030-01-20"] * 3), "error", "unknown language", app=Booking, device=Klingon)


@pytest.mark.parametrize("toolkit", ["views", "react-native"], ids=["a calendar", "wheels"])
@pytest.mark.parametrize("locale", ["de-DE", "fr-FR", "pl-PL", "ru-RU", "ja-JP"])
def test_a_date_is_picked_in_the_devices_language(expect, locale, toolkit):
    def device(*given):
        made = SlowKeyboard(*given)
        made.system.locale = locale
        return made

    steps = DATE.format("2030-03-24", "2031-10-05", "2031-10-05")
    expect(steps, "passed", app=Booking, device=device, toolkit=toolkit)
    expect(steps, "failed", app=Booking, device=device, toolkit=toolkit, day_early="")


@pytest.mark.parametrize(
    ("outcome", "status"),
    [
        ('I see "Rated" for 2 seconds', "passed"),
        ('I see "Rated" for 3 seconds', "inconclusive"),
        ('I see "Rated" for 4 seconds', "failed"),
        ('"Rated" disappears within 1 second', "failed"),
        ('"Rated" disappears within 3 seconds', "inconclusive"),
        ('"Rated" disappears within 4 seconds', "passed"),
        ('"Rated" is shown for at most 3 seconds', "inconclusive"),
        ('I still see "Nothing yet" for 3 seconds', "passed"),
    ],
)
def test_a_toast_shows_for_2_seconds_or_for_3_and_a_half(expect, outcome, status):
    expect(f'When I tap "Rate"\nThen {outcome}', status, "toast" * (status == "inconclusive"))


def test_an_earlier_toast_that_may_have_gone_is_not_seen(expect):
    steps = 'When I tap "Rate"\nAnd I wait 3 seconds\nAnd I tap "{}"\n{}Then I see "Rated"'
    expect(steps.format("Nothing", ""), "inconclusive", "toast")
    expect(steps.format("Rate", "And I wait 1 second\n"), "passed")


@pytest.mark.parametrize(
    ("delay", "limit", "status"), [("0", 2, "passed"), ("0", 0.5, "inconclusive"), ("2", 0.5, "failed")]
)
def test_appiums_own_wait_does_not_make_an_app_late(expect, delay, limit, status):
    steps = f'When I type "tea" into "Query"\nAnd I press Enter\nThen I see "Found" within {limit} seconds'
    expect(steps, status, delay=delay)


ADD = 'When I type "Milk" into "Item"\nAnd I press Enter\n'


@pytest.mark.parametrize(
    ("steps", "bug"),
    [
        (ADD + 'And I type "Eggs" into "Item"\nAnd I press Enter\nThen I see "Eggs"', "takes-one"),
        (ADD + 'And I type "Eggs" into "Item"\nThen the "Item" field is "Eggs"', "takes-one"),
        ('When I type "Milk" into "Item"\nThen the "Item" field is "Milk"', "deaf"),
        (ADD + 'Then the "Code" field is still disabled', "unlocked"),
    ],
    ids=["after Enter", "its value after Enter", "a text that is turned down", "disabled"],
)
def test_a_flutter_field_is_what_the_app_has_and_not_what_the_bridge_says(expect, steps, bug):
    expect(steps, "passed", app=Shopping, toolkit="flutter")
    expect(steps, "failed", app=Shopping, toolkit="flutter", **{bug: ""})


def test_flutters_read_only_field_takes_no_text(expect):
    steps = 'When I type "Aldi" into "Shop"\nThen the "Shop" field is "Aldi"'
    expect(steps, "failed", "focus", app=Shopping, toolkit="flutter")


@pytest.mark.parametrize(("switches", "status"), [({}, "passed"), ({"open": ""}, "passed"), ({"stuck": ""}, "failed")])
def test_what_offers_to_collapse_is_expanded(expect, switches, status):
    steps = 'When I expand "Details"\nThen "Details" is expanded\nAnd I see "Aisle 3"'
    if "open" in switches:
        steps = steps.replace("I see", "I still see")
    expect(steps, status, app=Shopping, **switches)


@pytest.mark.parametrize(
    ("outcome", "status"),
    [
        ('the "Amount" field is optional', "inconclusive"),
        ('the "Amount" field is required', "inconclusive"),
        ('"Rate" is not selected', "inconclusive"),
        ('"Rate" is collapsed', "inconclusive"),
        ('"Rate" is focused', "inconclusive"),
        ('"Rate" is disabled', "failed"),
        ('the "Price" field is required', "failed"),
    ],
)
def test_a_state_that_android_does_not_tell_is_not_judged(expect, outcome, status):
    expect(f'When I tap "Nothing"\nThen {outcome}', status, "does not tell" * (status == "inconclusive"))
