"""The Android driver under the real Appium server and UiAutomator2 driver, on a stand-in device."""

import json
import time

import pytest

from tests.apps.server import free_port
from tests.drivers.android.on_device import HangUp, Refusal
from tests.drivers.android.stack import flags
from tests.drivers.contract import CONTRACT, ON_ANDROID
from tests.helpers import ROOT, command, compiled, feature

SAVING = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"\nAnd I see "1 note"'
NINE = [
    s
    for name in ("chess", "notes")
    for s in compiled(ROOT / f"features/{name}.feature")
    if "@farlead" in str(s.written.tags)
]
BUGS = {3: "resets-on-pause", 4: "sleeps", 5: "forgets-settings", 7: "old-moves", 8: "no-black", 9: "saves-on-cancel"}


@pytest.mark.parametrize(("steps", "status"), CONTRACT + ON_ANDROID)
def test_the_drivers_contract(on, steps, status):
    result = on("notes", steps)
    assert result.status == status, result.message


@pytest.mark.parametrize("scenario", NINE, ids=lambda each: each.written.name)
def test_the_nine_scenarios_with_each_bug_off_and_on(on, scenario):
    number = int(scenario.written.tags[-1].rpartition(".")[2])
    sample = "chess" if number < 8 else "notes"
    healthy = on(sample, scenario)
    assert healthy.status == "passed", healthy.message
    if number in BUGS:
        assert on(f"{sample}?bug={BUGS[number]}", scenario).status == "failed"


def test_the_opponents_time_is_measured(on):
    scenario = next(each for each in compiled(ROOT / "features/chess.feature") if "@timing" in each.written.tags)
    assert on("chess?reply=2", scenario).status == "passed"
    slow = on("chess?reply=4", scenario, timeout=3)
    assert slow.status == "failed"
    assert slow.timings[0].earliest > 3
    assert f"between {slow.timings[0].earliest:.2f} and" in slow.message


def test_a_crash_on_the_way_fails_with_the_log(on):
    result = on(
        "notes?bug=crash-on-export",
        'When I tap "More options"\nAnd I tap "Settings"\nAnd I tap "Backup"\nAnd I tap "Export notes"\nThen I do not see "Error"',
    )
    assert (result.status, result.step.line) == ("failed", 6)
    assert "storage is not mounted" in result.message


def refuse(name, message):
    def fault(_handler):
        raise Refusal(name, message)

    return fault


def done_then(error):
    def fault(handler):
        handler()
        raise error

    return fault


def die(device):
    return lambda _handler: (device.instrumentation.set(), time.sleep(0.5), done_then(HangUp())(lambda: None))


def shown_once(xml):
    return lambda _handler: f'<hierarchy width="1080" height="1920">{xml}</hierarchy>'


def error_dialog(title):
    node = '<node class="android.widget.{}" package="android" text="{}" resource-id="android:id/{}" bounds="[0,{}][9,{}]" showing-hint="false"/>'
    inside = node.format("TextView", title, "alertTitle", 1900, 1905) + node.format(
        "Button", "Wait", "aerr_wait", 1910, 1915
    )
    return shown_once(f'<node package="android" bounds="[0,0][1080,1920]">{inside}</node>')


FAILURES = {
    "the on-device server dies": lambda device: device.fail_once("click", die(device), skip=2),
    "a hang-up after the tap has run": lambda device: device.fail_once("click", done_then(HangUp()), skip=2),
    "a hang-up on a reading": lambda device: device.fail_once("source", done_then(HangUp()), skip=6),
    "no root node": lambda device: device.fail_once(
        "source", refuse("unknown error", "Timed out after 10000ms waiting for the root AccessibilityNodeInfo"), skip=6
    ),
    "a stale element": lambda device: device.fail_once(
        "/value", refuse("stale element reference", "Cached elements do not exist in DOM anymore")
    ),
    "an illegal character": lambda device: device.fail_once(
        "source", refuse("unknown error", "java.lang.IllegalArgumentException: Illegal character (d83d)"), skip=4
    ),
    "a splash screen": lambda device: device.fail_once("source", shown_once("")),
    "a secure window": lambda device: device.fail_once(
        "screenshot", refuse("unknown error", "Failed to capture a screenshot")
    ),
    "System UI is not responding": lambda device: device.fail_once(
        "source", error_dialog("System UI isn't responding"), skip=3
    ),
}


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize(("sample", "status"), [("notes", "passed"), ("notes?bug=dead-save", "failed")])
def test_a_failing_device_changes_no_verdict(appium, on, tmp_path, failure, sample, status):
    known_way = 'When I tap "New note"\nAnd I tap "Text note"\n' + SAVING.replace("When", "And")
    result = on(sample, known_way, prepare=FAILURES[failure], report=tmp_path / "report.html")
    assert result.status == status, result.message
    assert appium.device.faults == []
    assert len(appium.device.device.app.notes) == (status == "passed")  # no tap was sent twice


def test_a_time_out_and_an_expired_session_lead_to_a_clean_start(appium, on):
    quick = {"uiautomator2ServerReadTimeout": 1000, "newCommandTimeout": 3}
    late = on("notes", SAVING, quick, lambda device: device.fail_once("/value", lambda _handler: time.sleep(1.5)))
    assert late.status == "passed", late.message
    time.sleep(4)
    expired = on("notes", SAVING, quick)
    assert (expired.status, expired.resets) == ("passed", 2)


def test_an_anr_fails_the_scenario(on):
    def freeze(device):
        def fault(handler):
            device.log.put(
                "01-01 00:00:00.000  600  700 E ActivityManager: ANR in org.example.notes (org.example.notes/.MainActivity)"
            )
            time.sleep(0.3)
            device.fail_once("source", error_dialog("Notes isn't responding"))

        device.fail_once("click", fault)

    result = on("notes", 'When I tap "New note"\nThen I do not see "Error"', prepare=freeze)
    assert result.status == "failed"
    assert "ANR in org.example.notes" in result.message


def run_cli(tmp_path, app, server, *more):
    feature(tmp_path, SAVING)
    return command(tmp_path, "run", "--app", app, "--server", server, *flags(), *more)


def test_what_is_missing_comes_with_its_cure(appium, drivers, tmp_path):
    drivers("none")
    appium.device.install("notes")
    cases = {
        "Start one with `appium`": ("android:org.example.notes", f"http://127.0.0.1:{free_port()}"),
        "Leave /wd/hub out": ("android:org.example.notes", appium.url + "/wd/hub"),
        "Install": ("android:org.example.absent", appium.url),
        "adb devices": ("android:org.example.notes", appium.url, "--device", "unplugged"),
    }
    for cure, arguments in cases.items():
        done = run_cli(tmp_path, *arguments)
        assert (done.returncode, cure in done.output) == (3, True), done.output
    appium.device.unknown.clear()
    appium.device.fail_once(
        "pm clear",
        refuse("", "SecurityException: PID 1 does not have permission android.permission.CLEAR_APP_USER_DATA"),
    )
    appium.device.faults *= 3  # adb tries again
    done = run_cli(tmp_path, "android:org.example.notes", appium.url)
    assert (done.returncode, "forbids clearing" in done.output) == (3, True), done.output


@pytest.mark.long
def test_two_devices_give_the_verdicts_of_one_and_take_over_from_each_other(appium, drivers, tmp_path):
    drivers("none")
    more = "".join(
        f'Scenario: {n}\nWhen I tap "New note"\nThen I see "{text}"\n'
        for n, text in enumerate(["Sketch", "Video", "Checklist"])
    )
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "more.feature").write_text(f"Feature: More\n{more}")
    for breaks in (False, True):
        for device in appium.devices:
            device.install("notes")
        for _ in range(20 * breaks):
            appium.devices[1].fail_once("click", done_then(HangUp()))
        devices = [word for device in appium.devices for word in ("--device", device.udid)]
        run_cli(
            tmp_path,
            "android:org.example.notes",
            appium.url,
            "--jobs",
            2,
            *devices,
            "--timeout",
            1,
            "--json",
            "out.json",
        )
        statuses = [each["status"] for each in json.loads((tmp_path / "out.json").read_text())["scenarios"]]
        assert statuses == ["passed", "failed", "passed", "passed"]
        assert all("POST /appium/gestures/click" in device.http_calls for device in appium.devices)


@pytest.mark.parametrize(
    ("sample", "steps", "broken"),
    [
        ("notes?toolkit=flutter", SAVING, "notes?toolkit=flutter&bug=dead-save"),
        ("notes", 'When I tap "Help"\nThen I do not see "Billing"\nAnd I see "Writing"', "Billing"),
        ("booking", 'When I set "Tip" to "35"\nThen I see "35%"', "booking?bug=stuck-slider"),
    ],
    ids=["typing", "an absence", "a slider"],
)
@pytest.mark.long
def test_an_export_runs_alone(appium, drivers, tmp_path, sample, steps, broken):
    drivers("none")
    appium.device.install(sample)
    feature(tmp_path, steps)
    options = ["--app", f"android:{appium.device.device.package}", "--server", appium.url, *flags(appActivity=".Main")]
    command(tmp_path, "run", *options)
    command(tmp_path, "export", "features/test.feature", "--out", "test_exported.py", *options)
    assert "1 passed" in (output := command(tmp_path, "-q", "--tb=line", program="pytest").stdout), output
    script = tmp_path / "test_exported.py"
    if broken == "Billing":  # what is below the fold is not absent
        script.write_text(script.read_text().replace("Billing", "Troubleshooting"))
    else:
        appium.device.install(broken)
    assert "1 failed" in command(tmp_path, "-q", "--tb=no", program="pytest").stdout
