"""A browser for looking at our own pages."""

import pytest
from playwright.sync_api import expect, sync_playwright

from gherkin2ltl_runner.drivers.web.browser import find_chromium
from tests.apps.server import BROWSER_ARGS, NODE_TOOLS

PATIENCE = 60_000  # milliseconds; only a failing test waits this long


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=PATIENCE)
    program = find_chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, channel=None if program else "chrome", args=BROWSER_ARGS
        )


@pytest.fixture
def page(chromium):
    context = chromium.new_context(
        viewport={"width": 1280, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    page, errors = context.new_page(), []
    page.on("pageerror", errors.append)
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def serious_faults(page):
    """What axe-core finds on the page, in light and in dark."""

    def find():
        page.evaluate((NODE_TOOLS / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
        faults = []
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
            serious = (each for each in found if each["impact"] in ("serious", "critical"))
            faults += [(scheme, each["id"], each["nodes"][0]["html"][:200]) for each in serious]
        return faults

    return find
