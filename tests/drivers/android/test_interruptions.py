"""Android's own dialogs, over a launch and after it. On the simulated device."""

from functools import partial

import pytest

from gherkin2ltl_runner.drivers.android.capabilities import is_emulator
from gherkin2ltl_runner.drivers.android.driver import AndroidDriver
from gherkin2ltl_runner.drivers.simulated import SimulatedDevice
from gherkin2ltl_runner.gui.driver import VirtualClock
from gherkin2ltl_runner.samples import open_sample
from gherkin2ltl_runner.samples.notes import PERMISSIONS
from gherkin2ltl_runner.samples.toolkit import App, Page, View, button, text
from tests.helpers import compiled, feature, verdicts

SAVE = (
    'When I tap "New note"\nAnd I tap "Text note"\nAnd I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"'
)


def named(caption, id, on_tap=None):
    return View("Button", caption, id=id, on_tap=on_tap)


OLD_TARGET = (  # DeprecatedTargetSdkVersionDialog.java
    "android",
    text("This app was built for an older version of Android."),
    named("Check for update", "android:id/button3"),
    named("OK", "android:id/button1"),
)
FULL_SCREEN = (
    "com.android.systemui",
    text("Vollbildmodus wird angezeigt", "com.android.systemui:id/immersive_cling_title"),
    named("Verstanden", "com.android.systemui:id/ok"),
)
QUESTION = (
    "com.android.systemui",
    text("Allow USB debugging?"),
    named("Cancel", "android:id/button2"),
    named("Allow", "android:id/button1"),
)
OF_ANOTHER_APP = ("org.example.bank", text("Transfer ready"), named("OK", "android:id/button1"))


class Interrupted(SimulatedDevice):
    """Shows its dialog so many readings after each launch."""

    def __init__(self, sample, dialog, readings):
        super().__init__(*open_sample(sample), VirtualClock())
        self.dialog, self.readings, self.left = dialog, readings, -1

    def launch(self):
        super().launch()
        self.left = self.readings

    def source(self):
        if self.left == 0:
            self.show_system_dialog(*self.dialog)
        self.left -= 1
        return super().source()


def run(tmp_path, driver, steps=SAVE):
    return verdicts(compiled(feature(tmp_path, steps)), tmp_path, "sample:notes", driver, max_actions=20)[0]


@pytest.mark.parametrize(("sample", "status"), [("notes", "passed"), ("notes?bug=dead-save", "failed")])
@pytest.mark.parametrize(("dialog", "readings"), [(OLD_TARGET, 0), (OLD_TARGET, 1), (FULL_SCREEN, 0), (FULL_SCREEN, 5)])
def test_a_notice_of_androids_changes_no_verdict(tmp_path, dialog, readings, sample, status):
    result = run(tmp_path, AndroidDriver(Interrupted(sample, dialog, readings)))
    assert result.status == status, result.message


@pytest.mark.parametrize(("dialog", "closer"), [(QUESTION, "Cancel"), (OF_ANOTHER_APP, "Transfer ready")])
def test_any_other_dialog_is_named_and_left_unless_dismiss_names_it(tmp_path, dialog, closer):
    result = run(tmp_path, AndroidDriver(Interrupted("notes", dialog, 0)))
    assert (result.status, dialog[1].text in result.message, "--dismiss" in result.message) == ("error", True, True)
    assert run(tmp_path, AndroidDriver(Interrupted("notes", dialog, 0), [closer])).status == "passed"


class Gallery(App):
    package = "org.example.gallery"

    def start(self):
        self.access = "none"
        self.show(lambda: Page("Gallery", [text(f"Access: {self.access}"), button("Import", self._ask)]), ".Main")

    def _ask(self):
        """The order of grant_permissions.xml in the permission controller."""
        answers = {"allow_selected": "Allow limited access", "allow_all": "Allow all", "deny": "Don't allow"}
        buttons = [
            named(
                caption, f"{PERMISSIONS}:id/permission_{id}_button", self._closing(partial(setattr, self, "access", id))
            )
            for id, caption in answers.items()
        ]
        self.show(lambda: Page("", [text("Access photos?"), *buttons], is_dialog=True)).package = PERMISSIONS


@pytest.mark.parametrize(("verb", "access"), [("accept", "allow_all"), ("dismiss", "deny")])
def test_accepting_a_request_for_photos_grants_it_in_full(tmp_path, verb, access):
    steps = f'When I tap "Import"\nAnd I {verb} the dialog\nThen I see "Access: {access}"'
    result = run(tmp_path, AndroidDriver(SimulatedDevice(Gallery, {}, VirtualClock())), steps)
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    ("serial", "maker", "model", "expected"),
    [
        ("emulator-5554", "Google", "Any", True),
        ("10.0.0.7:5555", "Google", "sdk_gphone64_x86_64", True),
        ("127.0.0.1:6555", "Genymobile", "Galaxy S23", True),
        ("localhost:5555", "Google", "Pixel 8", False),
        (None, None, None, False),
    ],
)
def test_a_device_is_physical_unless_it_says_otherwise(serial, maker, model, expected):
    assert is_emulator({"deviceUDID": serial, "deviceManufacturer": maker, "deviceModel": model}) == expected
