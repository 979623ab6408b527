"""Where Android and Appium do not do what one would expect of them. Under the real Appium server."""

import pytest
from appium.webdriver import Remote

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers import open_driver
from gherkin2ltl_runner.gui.session.session import Session
from gherkin2ltl_runner.settings import Settings
from tests.drivers.android.apps import Oddities, Order, Sizes
from tests.drivers.android.on_device import Refusal
from tests.drivers.android.stack import CAPABILITIES
from tests.drivers.android.stand_in import write_apk
from tests.drivers.contract import BOOKING
from tests.helpers import verdict

HELP = 'When I tap "More options"\nAnd I tap "Help"\n'
WRITE = 'When I tap "New note"\nAnd I tap "Text note"\nAnd I type "Milk" into "Title"\n'
SAVE = WRITE + 'And I tap "Save"\nThen I see "Milk"'


def expect(result, status, words=""):
    assert (result.status, words in result.message) == (status, True), result.message


def test_a_scroll_starts_inside_its_list(on):
    expect(on("notes", HELP + 'Then I see "Troubleshooting"'), "passed")
    expect(on("notes", HELP + 'Then I do not see "Troubleshooting"'), "failed")


@pytest.mark.parametrize("way", ["left", "right"])
def test_a_swipe_starts_on_its_row_and_clear_of_the_back_gesture(on, way):
    expect(on(Oddities, f'When I tap "Inbox"\nAnd I swipe {way} on "Invoice"\nThen I see "Swiped {way}"'), "passed")


def test_nothing_is_absent_from_a_list_that_does_not_move(on):
    def jam(device):
        device.device.scroll = lambda *_: False

    expect(on("notes", HELP + 'Then I do not see "Troubleshooting"', prepare=jam), "inconclusive")


def test_scrolling_goes_on_past_a_text_that_is_taller_than_the_screen(on):
    def lengthen(device):
        for _ in range(4):
            device.fail_once("scroll", lambda _handler: True)

    expect(on("notes", HELP + 'Then I see "Troubleshooting"', prepare=lengthen), "passed")


def test_typing_reaches_a_flutter_field(on):
    expect(on("notes?toolkit=flutter", SAVE), "passed")


def test_a_field_that_listens_only_to_a_keyboard_gets_its_text(on):
    expect(on(Oddities, 'When I tap "Fields"\nAnd I type "12 4" into "PIN"\nThen the "PIN" field is "12 4"'), "passed")


def test_a_number_field_drops_the_keys_that_it_does_not_take(on):
    expect(on(Order, 'When I type "1a2" into "Amount"\nThen the "Amount" field is "12"'), "passed")


def test_a_text_that_ends_in_a_backslash_and_n_presses_no_enter(on):
    steps = 'When I tap "Fields"\nAnd I type "C:\\\\n" into "Path"\nThen I see "Nothing yet"\nAnd the "Path" field contains "n"'
    expect(on(Oddities, steps), "passed")


def test_a_named_activity_is_started_as_the_launcher_would(appium, on):
    expect(
        on("notes", HELP + 'And I pause and resume the app\nThen I see "Writing"', {"appActivity": ".MainActivity"}),
        "passed",
    )
    starts = [call for call in appium.device.adb_calls if "am start" in call]
    assert ["category.LAUNCHER" in call and "action.MAIN" in call for call in starts] == [True, True]


def test_a_launch_takes_its_intent_from_the_capabilities(appium, on):
    intent = {
        "intentAction": "org.example.GO",
        "intentFlags": "0x10008000",
        "optionalIntentArguments": "--ez demo true",
    }
    expect(on("notes", HELP + 'And I pause and resume the app\nThen I see "Writing"', intent), "passed")
    first, resumed = [call for call in appium.device.adb_calls if "am start" in call]
    assert all(part in first for part in ("-a org.example.GO", "-f 0x10008000", "--ez demo true")), first
    assert resumed == first.replace("0x10008000", "0x10200000")  # those flags would have cleared the task


def test_an_activity_may_be_named_without_its_dot(on):
    expect(on("notes", 'Then I see "0 notes"', {"appActivity": "ui.MainActivity"}), "passed")


ENTER = 'When I tap "Fields"\nAnd I type "tea" into "{}"\nAnd I press Enter\nThen I see "{}"'


def test_enter_is_the_keyboards_action_key(on):
    expect(on(Oddities, ENTER.format("Query", "Searched")), "passed")
    expect(on(Oddities, ENTER.format("Idle", "Searched")), "failed")


def test_enter_is_not_judged_if_the_action_is_unknown_and_the_key_does_nothing(on):
    def no_shell(device):
        def refuse(_handler):
            raise Refusal("", "Can't find service: input_method")

        device.fail_once("dumpsys input_method", refuse)

    expect(on(Oddities, ENTER.format("Path", "Submitted"), prepare=no_shell), "passed")
    expect(on(Oddities, ENTER.format("Query", "Searched"), prepare=no_shell), "error", "adb_shell")


def test_a_material_slider_is_read_though_it_is_marked_invisible(on):
    steps = 'When I set "Size" to "34"\nAnd I tap "Save"\nThen I see "Saved at 34"'
    expect(on(Sizes, steps, prepare=lambda device: device.install(Sizes, newest="")), "passed")


def test_a_deep_tree_is_read_whole_or_judged_incomplete(on):
    steps = 'When I tap "Deep"\nThen I do not see "Error"'
    expect(on(Oddities, steps), "failed")
    expect(on(Oddities, steps, {"settings": {"snapshotMaxDepth": 60}}), "inconclusive")


def test_a_users_settings_are_added_to_ours(appium, on):
    expect(on(Oddities, 'Then I see "Deep"', {"settings": {"snapshotMaxDepth": 60}}), "passed")
    assert appium.device.on_device.settings.items() >= {"snapshotMaxDepth": 60, "waitForIdleTimeout": 0}.items()


def test_a_keyboard_hides_nothing(appium, on):
    steps = 'When I type "a" into "Email"\nThen I do not see "Tip"'
    expect(on("booking", steps, {"hideKeyboard": False}, prepare=lambda device: device.device.rotate(True)), "failed")
    assert "shell input keyevent 111" in appium.device.adb_calls


def test_a_locked_orientation_fails_its_step(on):
    result = on(
        "notes", HELP + "And I rotate the device", prepare=lambda device: setattr(device, "locks_rotation", True)
    )
    expect(result, "failed", "locked")
    assert result.resets == 1


def test_a_link_that_no_screen_takes_fails_its_step(on):
    expect(on("notes", HELP + 'And I open "other://x"\nThen I do not see "Error"'), "failed", "no screen for the link")


def test_a_link_is_opened_only_if_a_browser_could_open_it(appium, on):
    expect(on("notes", HELP + 'And I open "notes://about"\nThen I see "Version 1.4"'), "passed")
    expect(on("notes", HELP + 'And I open "internal://about"\nThen I see "Unknown link"'), "failed", "no screen")


def test_a_link_reaches_the_app_whole(appium, drivers):
    appium.device.install("notes")
    driver, opened, url = drivers("org.example.notes"), [], "notes://find?q=it's $HOME&page=2; ls"
    driver.reset()
    appium.device.device.open_link = opened.append
    driver.device.open_link(url)
    assert opened == [url]


@pytest.mark.parametrize(
    "settings", [{}, {"settings": {"enableMultiWindows": False}}], ids=["every window", "one window"]
)
def test_a_frozen_app_fails_with_its_anr(on, settings):
    def freeze(device):
        device.fail_once("click", lambda _handler: device.freeze())

    expect(on("notes", HELP + 'Then I see "Writing"', settings, freeze), "failed", "ANR in org.example.notes")


def test_a_compose_field_goes_by_its_label(on):
    steps = 'When I tap "New note"\nAnd I tap "Text note"\nAnd I fill in the form\nAnd I tap "Save"\nThen I see "Given title"'
    expect(on("notes?toolkit=compose", steps, values={"Title": "Given title"}), "passed")


@pytest.mark.parametrize("toolkit", ["compose", "flutter"])
def test_a_dialog_is_known_in_any_toolkit(on, toolkit):
    saved = 'When I tap "New note"\nAnd I tap "Text note"\nAnd I tap "Save"\n'
    steps = saved + 'And I long press "Untitled"\nAnd I tap "Delete"\nAnd I accept the dialog\nThen I see "0 notes"'
    expect(on(f"notes?toolkit={toolkit}", steps), "passed")


def test_another_apps_notification_is_no_toast(on):
    def notify(device):
        device.fail_once("click", lambda tap: (device.device.notify("Error syncing mail"), tap())[1])

    expect(on("notes", 'When I tap "New note"\nThen I do not see "Error"', prepare=notify), "passed")


@pytest.mark.parametrize("ticker", ["", "New mail"])
def test_a_tap_that_brings_a_new_window_and_a_new_toast_takes_four_calls(appium, drivers, monkeypatch, ticker):
    appium.device.install(Oddities)
    session, calls, execute = Session(drivers(Oddities.package)), [], Remote.execute
    session.reset()
    if ticker:
        appium.device.fail_once("click", lambda tap: (tap(), appium.device.device.notify(ticker))[0])
    monkeypatch.setattr(Remote, "execute", lambda *given: calls.append(given[1]) or execute(*given))
    screen = session.act(Action(Verb.TAP, Target("Sync"))).screen
    toasts = [widget.text for widget in screen.widgets if widget.message]
    assert (len(calls), screen.activity, toasts) == (4, ".SyncActivity", [] if ticker else ["Synced"]), calls


def test_a_text_switcher_is_no_switch(on):
    expect(on(Oddities, 'When I tap "Ticker"\nThen I see "Score 3"\nAnd I see 0 checkboxes'), "passed")


def test_a_web_email_field_is_filled_with_an_address(on):
    steps = 'When I tap "Fields"\nAnd I type a valid value into "Contact"\nThen the "Contact" field contains "example"'
    expect(on(Oddities, steps), "passed")


@pytest.mark.parametrize("control", ["a suggestion, tapped", "a link in a text", "a slider"])
def test_a_control_that_takes_more_than_a_tap(on, control):
    expect(on("booking", BOOKING[control][0]), "passed")


def test_words_for_a_slider_fail_their_step(on):
    expect(on("booking", 'When I tap "Book"\nAnd I type "much" into "Tip"'), "failed", "takes a number")


@pytest.mark.parametrize("key", ["debug", "release"])
def test_an_apk_replaces_the_installed_build(appium, drivers, tmp_path, key):
    drivers("none")
    appium.device.install("notes")
    apk = write_apk(tmp_path / "new.apk", "notes?bug=dead-save", key)
    known = {"appPackage": "org.example.notes", "appActivity": ".MainActivity"}  # or Appium would need aapt2
    result = verdict(tmp_path, str(apk), SAVE, server=appium.url, capability=CAPABILITIES | known, timeout=0.5)
    expect(result, "failed", "Milk")


def test_the_network_and_dark_mode_are_left_as_they_were_found(appium, drivers):
    drivers("none")
    device = appium.device
    device.install("booking")
    device.radios["data"], device.night = False, "auto"
    capabilities = CAPABILITIES | {"language": "de", "locale": "DE"}
    driver = open_driver(Settings(app="android:org.example.booking", server=appium.url, capability=capabilities))
    try:
        driver.reset()
        driver.device.set_offline(True)
        driver.device.set_dark_mode(True)
        driver.device.set_clipboard("Grüße")
        system = device.device.system
        assert (system.offline, system.dark, system.locale, driver.device.clipboard()) == (
            True,
            True,
            "de-DE",
            "Grüße",
        )
    finally:
        driver.close()
        device.locale = "en-US"
    assert (device.radios, device.night, device.unknown) == ({"wifi": True, "data": False}, "auto", [])
