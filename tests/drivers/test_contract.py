"""One suite over the drivers. The Appium driver runs it in android/test_appium.py."""

import json

import pytest

from gherkin2ltl_runner.drivers.simulated import simulated_driver
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.drivers.contract import CONTRACT, NAVIGATION, ON_ANDROID
from tests.helpers import verdict


@pytest.fixture(scope="module")
def simulated():
    return simulated_driver("notes")


@pytest.fixture(scope="module")
def web(site, browser):
    return WebDriver(site.url, browser)


@pytest.mark.parametrize(("steps", "status"), CONTRACT + ON_ANDROID)
def test_the_simulated_device(tmp_path, simulated, steps, status):
    result = verdict(tmp_path, "sample:notes", steps, driver=simulated)
    assert result.status == status, result.message


@pytest.mark.parametrize(("steps", "status"), CONTRACT)
def test_a_browser(tmp_path, site, web, steps, status):
    result = verdict(tmp_path, site.url, steps, driver=web, timeout=0.5)
    assert result.status == status, result.message


@pytest.mark.parametrize(("steps", "status"), NAVIGATION)
def test_a_recording(tmp_path, steps, status):
    screens = {
        "main": {"widgets": [{"role": "button", "label": "More options", "to": "menu"}]},
        "menu": {
            "widgets": [{"role": "button", "label": "Settings"}, {"role": "button", "label": "About", "to": "about"}]
        },
        "about": {"name": "About", "back": "main", "widgets": [{"role": "text", "label": "Version 1.4"}]},
    }
    path = tmp_path / "app.json"
    path.write_text(
        json.dumps({"format": "gherkin2ltl-recording/1", "name": "Notes", "start": "main", "screens": screens})
    )
    result = verdict(tmp_path, str(path), steps)
    assert result.status == status, result.message
