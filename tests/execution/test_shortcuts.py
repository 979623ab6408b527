"""Skipping time, skipping resets and running side by side change no verdict."""

import json
import os
import threading
import time

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS, Handler
from tests.helpers import verdict, write

TOAST = "setTimeout(() => out.innerHTML = '<p role=alert>Saved</p>', 400); setTimeout(() => out.innerHTML = '', 490)"
SAVE = "fetch('/api/200/save', {method: 'POST'})"
SLOW_SAVE = "fetch('/api/200/save', {method: 'PUT'})"
# The page's own clock is ours to move, and the document's timeline is not.
NEEDS_REAL_TIME = """const began = document.timeline.currentTime;
    setTimeout(() => requestAnimationFrame(() => out.textContent = document.timeline.currentTime - began > 350 ? 'Saved' : 'Too soon'), 450)"""


@pytest.fixture(scope="module")
def driver(site, browser):
    return WebDriver(site.url + "page", browser)


@pytest.fixture
def run(site, driver, tmp_path):
    def run(on_tap, outcome='I see "Saved"', **settings):
        site.pages["/page"] = (
            f"<!doctype html><button id=b>Go</button><div id=out></div><script>b.onclick = () => {{ {on_tap} }}</script>"
        )
        before = driver.seconds_skipped
        result = verdict(tmp_path, site.url + "page", f'When I tap "Go"\nThen {outcome}', driver=driver, **settings)
        return result, driver.seconds_skipped - before

    return run


def test_a_toast_that_is_skipped_past_was_seen(run):
    result, skipped = run(TOAST)
    assert (result.status, skipped > 0, result.resets) == ("passed", True, 1)


@pytest.mark.parametrize(("request_", "is_read"), [("fetch('/slow?0.2')", False), (SLOW_SAVE, True)])
def test_before_another_action_only_a_pending_write_is_watched(site, driver, tmp_path, monkeypatch, request_, is_read):
    seen, read = [], driver.read
    monkeypatch.setattr(driver, "read", lambda options: seen.append(read(options)) or seen[-1])
    monkeypatch.setattr(Handler, "do_PUT", lambda handler: time.sleep(0.2) or handler.do_POST())
    site.pages[
        "/page"
    ] = f"""<button onclick="out.append('Sent'); {request_}.then(() => out.textContent = 'Done')">Go</button>
        <button onclick="out.append(' twice')">More</button><p id=out></p>"""
    steps = 'When I tap "Go"\nAnd I tap "More"\nThen I see "Done twice"'
    assert verdict(tmp_path, site.url + "page", steps, driver=driver).status == "passed"
    assert any(widget.text == "Sent" for reading in seen for widget in reading.screen.widgets) == is_read


def test_the_pages_clocks_agree_after_a_skip(run):
    check = """const [date, now] = [Date.now(), performance.now()];
        setTimeout(() => { const spans = [new Date() - date, performance.now() - now, new Event('x').timeStamp - now];
        out.textContent = spans.every((span) => span > 3990) && new Date() instanceof Date ? 'Saved' : spans }, 4000)"""
    result, skipped = run(check)
    assert (result.status, skipped > 0, result.resets) == ("passed", True, 1), result.message


@pytest.mark.parametrize(
    ("outcome", "settings"),
    [('I see "Saved" within 3 seconds', {}), ('I see "Saved" for 100 ms', {}), ('I see "Saved"', {"real_time": True})],
)
def test_time_is_real_where_a_step_or_the_setting_says_so(run, outcome, settings):
    result, skipped = run("setTimeout(() => out.textContent = 'Saved', 400)", outcome, **settings)
    assert (result.status, skipped) == ("passed", 0)


def test_a_timer_beyond_the_timeout_is_not_run(run):
    result, _ = run("setTimeout(() => {}, 200); setTimeout(() => out.textContent = 'Saved', 5000)", timeout=0.5)
    assert (result.status, result.resets) == ("failed", 2)


def test_a_scenario_is_never_retried_into_a_pass(run):
    result, _ = run(NEEDS_REAL_TIME, timeout=1)
    assert (result.status, "`real-time = true`" in result.message) == ("inconclusive", True), result.message
    assert run(NEEDS_REAL_TIME, real_time=True)[0].status == "passed"


def test_a_write_is_not_sent_twice_without_a_reset(run, site):
    site.requests.clear()
    result, _ = run(f"setTimeout(() => {SAVE}, 450)", timeout=0.6)
    assert (result.status, site.requests.count("POST /api/200/save")) == ("failed", 1)
    assert "real-time" in result.warnings[-1]


def test_a_witness_keeps_its_effects_and_an_old_one_stays_as_it_is(run, tmp_path):
    page = f"{SAVE}.then(() => out.textContent = 'Saved')"
    run(page)
    (path,) = tmp_path.glob("witnesses/*.json")
    stored = json.loads(path.read_text())
    assert stored["effects"] == {"only_reads": False, "writes": {"1": ["POST /api/*/save"]}}
    path.write_text(old := json.dumps({key: stored[key] for key in ("format", "scenario", "formula", "gaps")}))
    assert [run(page, frozen=frozen)[0].status for frozen in (True, False)] == ["passed", "passed"]
    assert path.read_text() == old


class Shop:
    """Runs a suite on a page whose stock is taken by a POST, and put back by the reset command."""

    def __init__(self, site, folder):
        self.site, self.folder, self.log = site, folder, folder / "resets"
        self.set_page()

    def set_page(self, on_peek=""):
        self.site.pages[
            "/shop"
        ] = f"""<!doctype html><button id=look>Look</button><button id=peek>Peek</button><button id=take>Take</button><p id=out></p>
            <script>look.onclick = () => fetch('/slow?0.3').then(() => out.textContent = 'Looked');
            peek.onclick = async () => {{ {on_peek}; out.textContent = 'Peeked' }}; take.onclick = () => {SAVE}.then(() => out.textContent = 'Taken')</script>"""

    def run(self, names, **settings):
        said = {"Look": "Looked", "Peek": "Peeked", "Take": "Taken"}
        scenarios = (
            f'Scenario: {name} {n}\nWhen I tap "{name}"\nThen I see "{said[name]}"\n'
            for n, name in enumerate(names.split())
        )
        path = write(self.folder / "features" / "shop.feature", "Feature: Shop\n" + "".join(scenarios))
        self.log.write_text("")
        self.site.requests.clear()
        given = {"app": self.site.url + "shop", "reset": f'echo reset >> "{self.log}"', "browser_arg": BROWSER_ARGS}
        self.threads = set()
        with Runner(Settings(root=self.folder, **given, **settings)) as runner:
            record = runner.run(runner.load([path]), lambda _: self.threads.add(threading.get_ident()))
        assert [result.status for result in record.results] == ["passed"] * len(record.results)
        return len(self.log.read_text().split())


def test_reset_is_skipped_only_after_a_scenario_that_wrote_nothing(site, tmp_path):
    assert Shop(site, tmp_path).run("Look Peek Take Look Take") == 2


@pytest.mark.long
def test_always_reset_skips_none(site, tmp_path):
    assert Shop(site, tmp_path).run("Look Peek Look", always_reset=True) == 3


@pytest.mark.long
def test_readers_run_side_by_side_and_their_claim_is_checked(site, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    shop, suite = Shop(site, tmp_path), "Take Look Look Look Look Peek Look Look"
    assert (shop.run("Take Look Peek"), len(shop.threads)) == (2, 1)
    assert (shop.run(suite, frozen=True), len(shop.threads), site.requests.count("/slow?0.3")) == (1, 2, 6)
    shop.set_page(on_peek=f"await {SAVE}; await fetch('/slow?1.5')")
    assert shop.run(suite, frozen=True) > 1
    assert site.requests.count("/slow?0.3") > 6  # what ran beside the write has run again
