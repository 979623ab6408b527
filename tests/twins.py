"""A page that works, and the one edit that breaks it."""

from typing import NamedTuple

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict

TIMEOUT = 0.8  # for both twins, so that the broken one cannot go red by the clock alone
# "Start" gives the scenario a first action, so that what follows is not searched for.
OPENING = """<!doctype html><html lang=en><p><button>Start</button> <output id=out></output></p>
<script>const say = (text) => { out.textContent = text }, $$ = (selector) => [...document.querySelectorAll(selector)]</script>"""


class Twins(NamedTuple):
    html: str
    steps: str
    sound: str  # a piece of the page
    faulty: str  # what the broken page has in its place
    says: str = ""  # in the message for the broken page


def runner(site, browser):
    driver = WebDriver(site.url + "page", browser)

    def run(folder, html, steps, timeout=2):
        site.pages["/page"] = OPENING + html
        steps = f'When I tap "Start"\n{steps}'
        return verdict(folder, site.url + "page", steps, driver=driver, timeout=timeout, max_actions=10)

    return run


def check(run, folder, twins, broken):
    assert twins.sound in twins.html
    if broken:
        result = run(folder, twins.html.replace(twins.sound, twins.faulty, 1), twins.steps, timeout=TIMEOUT)
        is_red = result.status == "failed" or result.reason == "ambiguous"
        assert (is_red, twins.says in result.message) == (True, True), result.message
    else:
        result = run(folder, twins.html, twins.steps, timeout=TIMEOUT)
        # A page may be static, so that its outcome holds all along: the broken twin shows that the steps can fail.
        assert result.reason == "shows-nothing" or result.status == "passed", result.message
