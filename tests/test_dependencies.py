"""What the lower bounds in pyproject.toml are there for. `make test-lowest` runs these at those bounds."""

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import command, verdict

PAGE = """<!doctype html><button id=load hidden>Load</button><p id=out></p><script>
load.onclick = () => fetch("/data").then((answer) => answer.text()).catch(() => "No network").then((text) => { out.textContent = text })
navigator.serviceWorker.register("/worker.js")
navigator.serviceWorker.oncontrollerchange = () => { load.hidden = false }
</script>"""
WORKER = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))"


def test_going_offline_reaches_a_service_worker(site, browser, tmp_path):
    site.pages |= {"/page": PAGE, "/worker.js": WORKER, "/data": "Loaded from server"}
    steps = 'When I tap "Load"\nThen I see "Loaded from server"\nWhen I go offline\nAnd I tap "Load"\nThen I see "No network"'
    result = verdict(tmp_path, site.url + "page", steps, driver=WebDriver(site.url + "page", browser))
    assert result.status == "passed", result.message


def test_a_missing_argument_is_named_with_no_warning_from_a_library(tmp_path):
    done = command(tmp_path, "monitor")
    assert (done.returncode, "Missing argument" in done.stderr, "Warning" in done.stderr) == (2, True, False)
