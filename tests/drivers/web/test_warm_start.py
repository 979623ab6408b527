"""Static files stay from one scenario to the next, and nothing else does."""

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.drivers.web.profile import Profile
from gherkin2ltl_runner.gui.session.session import Session
from tests.helpers import verdict

FOR_AN_HOUR = {"Cache-Control": "max-age=3600"}
# Each finds what it stored on an earlier visit, and then stores it.
HOARDER = """<!doctype html><script src=/app.js></script><p id=out></p><script type=module>
const database = await new Promise((done) => { indexedDB.open("shop").onsuccess = ({target}) => done(target.result) });
database.close();
const files = await navigator.storage.getDirectory();
const found = {
  cookie: document.cookie.includes("seen"), local: localStorage.seen, session: sessionStorage.seen, name: window.name,
  database: database.version > 1, caches: await caches.has("shop"), files: !(await files.keys().next()).done,
  worker: await navigator.serviceWorker.getRegistration(), history: history.length > 2,
};
document.cookie = "seen=1"; localStorage.seen = sessionStorage.seen = window.name = "1";
await new Promise((done) => { indexedDB.open("shop", 2).onsuccess = ({target}) => done(target.result.close()) });
await Promise.all([caches.open("shop"), files.getFileHandle("a", {create: true}), navigator.serviceWorker.register("/faults.js")]);
out.textContent = `Found: ${Object.keys(found).filter((key) => found[key]).join(" ") || "nothing"}. User: ${localStorage.user} ${document.cookie}.`;
</script>"""


@pytest.mark.parametrize("is_signed_in", [False, True])
def test_nothing_stored_reaches_the_next_scenario_but_a_static_file(site, browser, tmp_path, is_signed_in):
    site.pages |= {"/hoarder": HOARDER, "/app.js": ""}
    site.headers["/app.js"] = FOR_AN_HOUR
    site.headers["/hoarder"] = {"Cross-Origin-Opener-Policy": "same-origin"} if is_signed_in else {}
    site.requests.clear()
    state = {
        "cookies": [{"name": "id", "value": "7", "url": site.url}],
        "origins": [{"origin": site.url.rstrip("/"), "localStorage": [{"name": "user", "value": "ada"}]}],
    }
    driver = WebDriver(site.url + "hoarder", browser, Profile(state if is_signed_in else None))
    user = "ada id=7; seen=1" if is_signed_in else "undefined seen=1"
    kept = 'When I reload the page\nThen I see "cookie local session name database caches files worker"'
    for steps in (kept, f'Then I see "Found: nothing. User: {user}."') * 2:
        result = verdict(tmp_path, site.url + "hoarder", steps, driver=driver)
        assert result.status == "passed", result.message
    assert site.requests.count("/app.js") == 1


@pytest.mark.parametrize(
    ("loads", "headers"),
    [
        ("fetch('/data').then((answer) => answer.text()).then(eval)", FOR_AN_HOUR),
        (
            "fetch('/data').then((answer) => answer.text()).then(eval)",
            {"Last-Modified": "Mon, 01 Jan 2001 00:00:00 GMT"},
        ),
        ("document.write('<script src=/data><\\/script>')", FOR_AN_HOUR | {"Vary": "Cookie"}),
        ("document.write('<script src=/data><\\/script>')", {"Cache-Control": "private, max-age=3600"}),
        ("document.write('<iframe src=/data></iframe>')", FOR_AN_HOUR),
    ],
)
def test_no_other_answer_is_taken_from_the_cache(site, browser, loads, headers):
    site.pages["/page"] = f"<!doctype html><p id=out></p><script>{loads}</script>"
    site.headers["/data"] = headers
    session = Session(WebDriver(site.url + "page", browser))
    for name in ("Ada", "Kit"):
        site.pages["/data"] = f"out.textContent = '{name}'"
        assert name in " ".join(session.reset().screen.passages)


def test_a_shared_worker_does_not_hold_the_launch_up(site, browser):
    site.pages["/page"] = "<!doctype html><p>Hello</p><script>new SharedWorker('/faults.js')</script>"
    assert Session(WebDriver(site.url + "page", browser)).reset().screen.motion in ("still", "unknown")
