import os

import pytest
from hypothesis import settings

from gherkin2ltl_runner.drivers.web.browser import BrowserThread
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.apps.server import BROWSER_ARGS, serve
from tests.drivers.android.stack import real_appium

pytest_plugins = ["tests.apps.answering", "tests.pages"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def site():
    with serve() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    firefox = os.environ.get("TEST_FIREFOX")  # its program, under `make test-firefox`
    thread = BrowserThread(firefox, [] if firefox else BROWSER_ARGS, None, False, "firefox" if firefox else "chromium")
    yield thread
    thread.close()


@pytest.fixture
def open_page(browser):
    """Gives a driver for an address, on the module's browser."""
    yield lambda url: WebDriver(url, browser)
    for context in browser.call(browser.browser()).contexts:
        browser.call(context.close())


@pytest.fixture(scope="module")
def appium(tmp_path_factory):
    with real_appium(tmp_path_factory.mktemp("appium")) as stack:
        yield stack
