"""Steps about the browser itself. Each has a twin that must not pass."""

import json

import pytest

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, feature, verdict, write


def says(expression):
    return f"<h1>App</h1><p id=o></p><script>o.textContent = {expression}</script>"


def does(script):
    return f"<h1>App</h1><button id=b>Go</button><p id=o></p><script>b.onclick = async () => {{{script}}}</script>"


GO = 'When I tap "Go"\n'
SAVE_FILE = "Object.assign(document.createElement('a'), {download: 'r.csv', href: URL.createObjectURL(new Blob(['Ada']))}).click()"
FETCH = does("o.textContent = 'Status ' + await fetch('/export').then((r) => r.status, () => 'none')")
TAB = '<a target=_blank href="/terms">Go</a><p>Checkout</p>'
# The page, the steps up to the last, a last step that holds, and one that does not.
CASES = {
    "cookie": (says("'Hi ' + document.cookie"), 'Given the cookie "id" is "k7"\n', 'I see "Hi id=k7"', 'the cookie "id" is "k8"'),
    "cookie set by the app": (does("document.cookie = 'a=b'"), GO, 'the cookie "a" is "b"', 'the cookie "a" does not exist'),
    "storage": (says("'Hi ' + localStorage.t"), 'Given the local storage item "t" is "x1"\n', 'I see "Hi x1"', 'the local storage item "u" exists'),
    "download": (does(SAVE_FILE), GO, 'the file "r.csv" is downloaded', 'the file "s.csv" is downloaded'),
    "its contents": (does(SAVE_FILE), GO, 'the downloaded file contains "Ada"', 'the downloaded file does not contain "Ada"'),
    "no download": (does(""), GO, "no file is downloaded", 'the downloaded file does not contain "Ada"'),
    "clipboard": (does("navigator.clipboard.writeText('abc')"), GO, 'the clipboard contains "abc"', 'the clipboard is "ab"'),
    "paste": ("<label>Name <input></label>", 'When I copy "Ada" to the clipboard\nAnd I paste into "Name"\n', '"Name" is "Ada"', '"Name" is empty'),
    "errors": (does("setTimeout(() => boom(), 600)"), GO, 'I see "App"', "there are no page errors"),
    "no errors": (does(""), GO, "there are no page errors", "a new tab opens"),
    "right click": ("<p id=o oncontextmenu=\"o.append(' Rename')\">Budget</p>", 'When I right click "Budget"\n', 'I see "Rename"', 'I do not see "Rename"'),
    "tabs": (TAB, f"{GO}Then a new tab opens\nWhen I switch to the previous tab\n", 'I see "Checkout"', 'I see "Refunds"'),
    "closing a tab": (TAB, f'{GO}And I switch to the browser tab "Terms"\nAnd I close the tab\n', "1 tab is open", "2 tabs are open"),
    "window": (says("'Width ' + innerWidth"), "Given the window is 390 by 844\n", 'I see "Width 390"', 'I see "Width 1280"'),
    "device": (says("'Touch ' + ('ontouchstart' in window)"), 'Given the device is "Pixel 7"\n', 'I see "Touch true"', 'I see "Touch false"'),
    "place and date": (
        says("new Date().toLocaleDateString() + ' ' + new Date().getTimezoneOffset()"),
        'Given the locale is "de-DE"\nAnd today is "2030-02-01"\nAnd the time zone is "Asia/Tokyo"\n', 'I see "1.2.2030 -540"', 'I see "2/1/2030"',
    ),
    "dark mode": (says("'Dark ' + matchMedia('(prefers-color-scheme: dark)').matches"), "Given the device is in dark mode\n", 'I see "Dark true"', 'I see "Dark false"'),
    "offline": (FETCH, f"Given I am offline\n{GO}", 'I see "Status none"', 'I see "Status 200"'),
    "online again": (FETCH, f"When I go offline\nAnd I go online\n{GO}", 'I see "Status 200"', 'I see "Status none"'),
    "a failing request": (FETCH, f'Given requests to "/exp*t" fail with status 503\n{GO}', 'I see "Status 503"', 'I see "Status 200"'),
    "a slow request": (FETCH, f'Given requests to "/export" take 600 ms\n{GO}', 'I see "Status 200"', 'I see "Status 200" within 300 ms'),
}  # fmt: skip


@pytest.fixture(scope="module")
def run(site, browser):
    site.pages["/terms"] = "<title>Terms</title><p>Refunds</p>"
    shared = WebDriver(site.url + "page", browser)

    def run(folder, html, steps, driver=shared, timeout=1, **settings):
        site.pages["/page"] = f"<!doctype html>{html}"
        return verdict(folder, site.url + "page", steps, driver=driver, timeout=timeout, **settings)

    return run


@pytest.mark.parametrize("name", CASES)
def test_a_step_and_its_twin(run, tmp_path, name):
    """In one run: it must get past the step that holds, and fail at the one that does not."""
    html, opening, holds, twin = CASES[name]
    result = run(tmp_path, html, f"{opening}Then {holds}\nAnd {twin}", timeout=2 if "slow" in name else 1)
    assert (result.status, result.step and result.step.text) == ("failed", twin), result.message


def test_what_a_scenario_set_up_does_not_reach_the_next(run, tmp_path):
    page = says("[innerWidth, navigator.onLine, document.cookie || 'none', new Date().getFullYear() < 2090].join(' ')")
    run(
        tmp_path,
        page,
        'Given the window is 390 by 844\nAnd the cookie "a" is "b"\nAnd today is "2099-01-01"\nAnd I am offline',
    )
    assert run(tmp_path, page, 'Then I see "1280 true none true"').status == "passed"


def test_a_failure_that_no_request_met_is_no_pass(run, tmp_path):
    result = run(tmp_path, FETCH, f'Given requests to "/exports" fail\n{GO}Then I see "Status"')
    assert (result.status, 'no request went to "/exports"' in result.message) == ("inconclusive", True)


CHAT = """<label>Message <input id=m></label><button id=b>Send</button><p id=me></p><p id=o></p><script>
    b.onclick = () => {{ o.textContent = m.value; localStorage.me = me.textContent = 'Sender'; {} }};
    me.textContent = localStorage.me ?? '';
    setInterval(async () => {{ const text = await (await fetch('/inbox')).text(); if (text) o.textContent = text; }}, 100)</script>"""


@pytest.mark.parametrize(("delivery", "status"), [("fetch('/deliver')", "passed"), ("", "failed")])
def test_each_named_user_has_a_browser_of_their_own(run, site, tmp_path, delivery, status):
    class Inbox(dict):
        def __getitem__(self, path):
            return "Hi" * ("/deliver" in site.requests) if path == "/inbox" else super().__getitem__(path)

    site.requests, site.pages = [], Inbox(site.pages | {"/inbox": "", "/deliver": ""})
    steps = 'Given I open "/page"\nWhen Alice types "Hi" into "Message"\nAnd she taps "Send"\nThen Bob sees "Hi"'
    result = run(tmp_path, CHAT.format(delivery), f'{steps}\nWhen Bob reloads the page\nThen he does not see "Sender"')
    assert result.status == status, result.message


def test_one_name_is_one_person_and_with_two_there_is_no_i(tmp_path):
    def scenario(steps):
        compilation = Compiler().compile([feature(tmp_path, steps)])
        return compilation.problems or compilation.scenarios[0].formula

    assert scenario('When Alice taps "A"\nThen I see "B"') == scenario('When I tap "A"\nThen I see "B"')
    assert 'say which of them "I" is' in scenario('When Alice taps "A"\nAnd Bob taps "A"\nThen I see "B"')[0].message


def test_one_who_only_watches_me_is_no_second_user(tmp_path):
    result = verdict(tmp_path, "sample:notes", 'When I tap "New note"\nThen Bob sees "Sketch"')
    assert (result.reason, '"I" and Bob were run as one user' in result.message) == ("one-user", True)


def test_two_roles_in_one_browser_are_no_pass(tmp_path):
    steps = 'When the teacher taps "New note"\nThen {} sees "Sketch"'
    results = [
        verdict(tmp_path, "sample:notes", steps.format(each)) for each in ("the pupil", "the teacher", "the user")
    ]
    assert [(each.status, each.reason) for each in results] == [("inconclusive", "one-user"), *[("passed", None)] * 2]


def test_a_storage_state_signs_in_and_stays_secret(site, tmp_path):
    site.pages["/me"] = says("'Hello ' + document.cookie + ' ' + localStorage.token")
    cookie = {"name": "id", "value": "c00kie-value", "domain": "127.0.0.1", "path": "/"}
    origin = {"origin": site.url.rstrip("/"), "localStorage": [{"name": "token", "value": "t0ken-value"}]}
    write(tmp_path / "state.json", json.dumps({"cookies": [cookie], "origins": [origin]}))
    feature(tmp_path, 'Then I see "Unicorn"')
    flags = [f"--app={site.url}me", "--timeout=0.2", *(f"--browser-arg={each}" for each in BROWSER_ARGS)]
    assert '"Hello id=*** ***"' in command(tmp_path, "run", *flags, "--storage-state=state.json").stdout
    done = command(tmp_path, "run", *flags, "--storage-state=features/test.feature")
    assert (done.returncode, "not a storage state" in done.stderr) == (2, True)


def test_a_step_that_the_platform_lacks_is_refused_before_the_run(tmp_path):
    feature(tmp_path, 'Given the cookie "a" is "b"\nWhen Alice taps "Save"\nThen Bob sees "Saved"')
    done = command(tmp_path, "run", "--app", "sample:notes", "--reset", "touch began")
    assert (done.returncode, (tmp_path / "began").exists()) == (2, False)
    assert 'feature:3: error: this step needs "set cookie"' in done.stderr and "needs several users" in done.stderr
