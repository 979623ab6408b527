"""`gherkin2ltl doctor`, with each link broken in turn."""

import pytest

from gherkin2ltl_runner.cli.doctor import examine
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS, free_port
from tests.drivers.android import apps
from tests.drivers.android.stack import CAPABILITIES

NOTES = "android:org.example.notes"


@pytest.fixture
def doctor(capsys):
    def doctor(device_check=False, **settings):
        code = examine(Settings(**settings), device_check, Secrets())
        output = capsys.readouterr().out
        links = [" ".join(line.split()[:2]) for line in output.splitlines() if line.startswith(("ok", "BROKEN"))]
        return code, links, output

    return doctor


def test_it_passes_a_working_setup_and_clears_nothing(appium, doctor):
    appium.device.install("notes")
    code, links, output = doctor(app=NOTES, server=appium.url, capability=CAPABILITIES | {"noReset": False})
    assert (code, links) == (0, ["ok Appium", "ok driver", "ok device", "ok app"]), output
    assert not [call for call in appium.device.adb_calls if "pm clear" in call]


@pytest.mark.parametrize(
    ("change", "link", "cure"),
    [
        (lambda url: {"server": f"http://127.0.0.1:{free_port()}"}, "Appium", "Start one with `appium`"),
        (lambda url: {"server": f"{url}/wd/hub"}, "Appium", "Leave /wd/hub out"),
        (lambda url: {"capability": {"automationName": "Espresso"}}, "driver", "appium driver install"),
        (lambda url: {"device": ["unplugged"]}, "device", "adb devices"),
        (lambda url: {"app": "android:org.example.absent"}, "app", "absent is not installed"),
    ],
    ids=["no server", "an old path", "no driver", "no device", "no app"],
)
def test_it_stops_at_the_first_broken_link(appium, doctor, change, link, cure):
    code, links, output = doctor(
        **{"app": NOTES, "server": appium.url, "capability": CAPABILITIES} | change(appium.url)
    )
    assert (code, links[-1], cure in output) == (3, f"BROKEN {link}", True), output
    assert all(each.startswith("ok") for each in links[:-1])


def test_the_device_check_tells_a_gesture_that_works_from_one_that_does_not(appium, doctor):
    appium.device.install(apps.Settings)
    device = appium.device.device
    device.double_tap = device.tap
    code, _, output = doctor(True, app=NOTES, server=appium.url, capability=CAPABILITIES | {"appActivity": ".Ours"})
    results = {cells[1].strip(): cells[2].strip() for line in output.splitlines() if len(cells := line.split("|")) > 4}
    assert (code, [check for check, result in results.items() if result == "FAILED"]) == (1, ["double tap"]), output
    assert list(results.values()).count("ok") == 18, output
    assert (device._data, "Topic" in output) == ({}, False)
    assert not [call for call in appium.device.adb_calls if "pm clear" in call or "install" in call]


def test_it_checks_a_browser_and_a_site(site, doctor):
    assert doctor(app=site.url, browser_arg=BROWSER_ARGS)[:2] == (0, ["ok browser", "ok app"])
    assert doctor(app=site.url, browser="/nowhere/chrome")[:2] == (3, ["BROKEN browser"])
    down = f"http://127.0.0.1:{free_port()}/"
    assert doctor(app=down, browser_arg=BROWSER_ARGS)[:2] == (3, ["ok browser", "BROKEN app"])
