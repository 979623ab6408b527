"""Starting a session, installing and clearing: on someone's own phone, behind a gateway, and in a cloud."""

import base64
import contextlib
import json
import socket
import subprocess
import sys
import time
import warnings

import pytest

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.cli.doctor import examine
from gherkin2ltl_runner.drivers import appium_device, open_driver
from gherkin2ltl_runner.execution.workers.pool import settings_for_workers
from gherkin2ltl_runner.gui.driver import DeviceError, SessionLost
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import free_port
from tests.drivers.android.relay import relay_to
from tests.drivers.android.stack import CAPABILITIES, flags
from tests.drivers.android.stand_in import write_apk
from tests.helpers import command, compiled, feature, verdict, verdicts

NOTES = "android:org.example.notes"
# Appium would need aapt2 and apksigner without these.
KNOWN = CAPABILITIES | {"appPackage": "org.example.notes", "appActivity": ".MainActivity", "noSign": True}
SAVE = (
    'When I tap "New note"\nAnd I tap "Text note"\nAnd I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"'
)
BAD_GATEWAY = 502, b"<html><h1>502 Bad Gateway</h1></html>"
NOT_A_SUCCESS = {
    "a gateway's page": BAD_GATEWAY,
    "a cloud's own words": (404, b"The test with session id 1 has already finished"),
    "a sign-in page": (200, b"<html>Sign in to the VPN</html>"),
    "an error of the old protocol": (200, b'{"sessionId": "1", "status": 13, "value": {"message": "Terminated"}}'),
    "a page that is not UTF-8": (503, "Dienst nicht verfügbar".encode("latin-1")),
}


@pytest.fixture
def device(appium, drivers):
    drivers("none")
    appium.device.install("notes")
    yield appium.device
    unknown, appium.device.unknown = appium.device.unknown, []
    appium.device.install("notes")
    assert unknown == []


@pytest.fixture
def relay(appium):
    with relay_to(appium.url) as relay:
        yield relay


def driver_for(server, app=NOTES, capabilities=None, **settings):
    settings = Settings(app=str(app), server=server, capability=KNOWN | (capabilities or {}), **settings)
    return contextlib.closing(open_driver(settings))


def reset(*given, **settings):
    with driver_for(*given, **settings) as driver:
        driver.reset()


def has_new_build(device):
    return "dead-save" in device.device._switches


def test_an_app_on_a_phone_keeps_its_data_unless_it_may_be_cleared(appium, device):
    device.model, device.device._data["notes"] = "Pixel 8", ["Mine"]
    with pytest.raises(DeviceError, match="clear-data = true"):
        reset(appium.url, capabilities={"appium:options": {"noReset": False}})  # Appium itself would clear it
    assert device.device._data == {"notes": ["Mine"]}
    reset(appium.url, clear_data=True)
    assert device.device._data == {"notes": []}


def test_a_test_only_build_is_installed_and_cleared_on_a_phone_that_lacks_the_app(appium, device, tmp_path):
    device.model, device.key = "Pixel 8", None
    reset(appium.url, write_apk(tmp_path / "new.apk", "notes?bug=dead-save"))
    assert has_new_build(device)
    assert "shell pm clear org.example.notes" in device.adb_calls


@pytest.mark.long
def test_an_exported_script_leaves_a_phones_data_alone(appium, device, tmp_path):
    feature(tmp_path, 'Then I see "0 notes"')
    options = ["--app", NOTES, "--server", appium.url, *flags(appActivity=".Main")]
    command(tmp_path, "run", *options)
    for name, leave in (("test_careful.py", []), ("test_allowed.py", ["--clear-data"])):
        command(tmp_path, "export", "features/test.feature", "--out", name, *options, *leave)
    device.model, device.device._data["mine"] = "Pixel 8", True
    script = [sys.executable, "-m", "pytest", "-q"]
    careful = subprocess.run([*script, "test_careful.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (careful.returncode, "clear_data" in careful.stdout, "mine" in device.device._data) == (1, True, True)
    assert subprocess.run([*script, "test_allowed.py"], cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.long
def test_an_install_has_the_time_that_its_capability_gives(appium, device, tmp_path):
    apk = write_apk(tmp_path / "new.apk", "notes", seconds=1)
    old = device.device
    with pytest.raises(DeviceError, match="timed out after 300ms"):
        reset(appium.url, apk, {"androidInstallTimeout": 300})
    give_up = time.monotonic() + 5
    while device.device is old and time.monotonic() < give_up:  # it goes on, and would replace the next test's app
        time.sleep(0.05)


def test_the_log_is_read_whatever_the_capabilities_say(appium, device, tmp_path):
    quiet = {"skipLogcatCapture": True, "logcatFormat": "brief", "logcatFilterSpecs": ["*:S"]}
    reset(appium.url, capabilities=quiet)
    assert "logcat -v threadtime" in device.adb_calls


def test_an_old_on_device_server_is_refused(appium, device, tmp_path):
    device.has_old_server = True
    result = verdict(tmp_path, NOTES, 'Then I do not see "Error"', server=appium.url, capability=KNOWN)
    assert (result.status, "7.2.0" in result.message) == ("error", True), result.message


@pytest.mark.parametrize(
    "answer",
    [pytest.param(name, marks=[pytest.mark.long] if number else []) for number, name in enumerate(NOT_A_SUCCESS)],
)
def test_a_tap_that_was_not_answered_with_success_is_not_taken_for_done(relay, device, tmp_path, answer):
    device.install("notes?bug=crash-on-export")
    steps = (
        'When I tap "More options"\nAnd I tap "Settings"\nAnd I tap "Backup"\n'
        'And I double tap "Export notes"\nThen I do not see "Error"'
    )
    relay.answers["doubleClickGesture"] = NOT_A_SUCCESS[answer]
    result = verdict(tmp_path, NOTES, steps, server=relay.url, capability=KNOWN)
    assert (result.status, "crashed" in result.message, relay.answers) == ("failed", True, {}), result.message


@pytest.mark.parametrize("answer", NOT_A_SUCCESS)
def test_only_a_success_starts_a_session(relay, answer):
    relay.answers["POST /session"] = NOT_A_SUCCESS[answer]
    with pytest.raises(DeviceError, match="in Appium's place"):
        reset(relay.url)


def test_each_session_installs_the_build_that_the_capability_names(relay, device, tmp_path):
    apk = write_apk(tmp_path / "new.apk", "notes?bug=dead-save")
    with driver_for(relay.url, NOTES, {"app": str(apk)}) as driver:
        driver.reset()
        assert has_new_build(device)
        relay.answers["clearApp"] = BAD_GATEWAY
        with pytest.raises(SessionLost):
            driver.reset()
        device.install("notes")  # a grid may hand out another device
        driver.reset()
        assert has_new_build(device)


@pytest.mark.long
def test_an_install_that_a_gateway_dropped_does_not_leave_the_old_build_to_be_tested(relay, device, tmp_path):
    apk = write_apk(tmp_path / "new.apk", "notes?bug=dead-save")
    relay.answers["installApp"] = BAD_GATEWAY
    assert verdict(tmp_path, str(apk), SAVE, server=relay.url, capability=KNOWN, timeout=0.5).status == "failed"


@pytest.mark.long
def test_a_session_that_a_cloud_has_ended_is_replaced(relay, device, tmp_path):
    with driver_for(relay.url) as driver:
        driver.reset()
        relay.answers["/log"] = NOT_A_SUCCESS["a cloud's own words"]
        [result] = verdicts(compiled(feature(tmp_path, SAVE)), tmp_path, NOTES, driver)
    assert (result.status, relay.answers) == ("passed", {}), result.message


def test_a_cloud_installs_the_build_that_was_uploaded(relay, device, tmp_path):
    device.model, relay.uploads["bs://1f2e"] = "Pixel 8", write_apk(tmp_path / "new.apk", "notes?bug=dead-save")
    reset(relay.url, NOTES, {"app": "bs://1f2e"})
    assert has_new_build(device)


def test_an_upload_given_as_the_app_is_told_its_form():
    with pytest.raises(UsageError, match="--capability app=bs://1f2e"):
        open_driver(Settings(app="bs://1f2e"))


def test_a_session_that_stays_in_a_queue_is_not_a_missing_server(monkeypatch):
    monkeypatch.setattr("gherkin2ltl_runner.drivers.android.connection.QUEUE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(DeviceError, match="no free device"):
        reset(f"http://127.0.0.1:{silent.getsockname()[1]}", capabilities={"androidInstallTimeout": 1})


def test_a_local_server_is_not_asked_through_a_proxy(appium, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    assert appium_device(NOTES, Settings(server=appium.url), {}).server_version().startswith("3.")


def test_a_user_and_key_in_the_address_are_sent_without_a_warning(relay):
    with warnings.catch_warnings(action="error"):
        appium_device(NOTES, Settings(server=relay.url.replace("//", "//ada:k%2Fey@")), {}).server_version()
    assert relay.logins == {f"Basic {base64.b64encode(b'ada:k/ey').decode()}"}


def test_only_a_grid_hands_out_devices(appium, relay):
    with pytest.raises(UsageError, match="needs 2 devices"):
        settings_for_workers(Settings(app=NOTES, server=appium.url, jobs=2))
    relay.answers["/status"] = 200, json.dumps({"value": {"ready": True, "nodes": []}}).encode()
    assert len(settings_for_workers(Settings(app=NOTES, server=relay.url, jobs=2))) == 2


def test_doctor_starts_the_given_build_and_reports_no_earlier_crash(appium, device, tmp_path, capsys):
    lines = ["FATAL EXCEPTION: main", "Process: org.example.notes, PID: 1"]
    device.old_log = [f"01-01 00:00:00.000  1  1 E AndroidRuntime: {line}" for line in lines]
    device.fail_once("am start", lambda _handler: "Status: ok")  # the app takes a moment to come to the front
    device.fail_once("source", lambda read: (read(), device.device.launch())[0], skip=1)
    apk = write_apk(tmp_path / "new.apk", "notes?bug=dead-save")
    code = examine(Settings(app=str(apk), server=appium.url, capability=KNOWN), False, Secrets())
    assert (code, has_new_build(device)) == (0, True), capsys.readouterr().out
    assert not [call for call in device.adb_calls if "pm clear" in call or "uninstall" in call]


@pytest.mark.long
def test_doctor_uninstalls_nothing_and_says_what_a_run_would_refuse(appium, device, tmp_path, capsys):
    device.model = "Pixel 8"
    assert examine(Settings(app=NOTES, server=appium.url, capability=KNOWN), False, Secrets()) == 0
    assert "clear-data = true" in capsys.readouterr().out
    apk = write_apk(tmp_path / "new.apk", "notes?bug=dead-save", key="release")
    assert examine(Settings(app=str(apk), server=appium.url, capability=KNOWN), False, Secrets()) == 3
    assert ("adb uninstall" in capsys.readouterr().out, has_new_build(device)) == (True, False)
