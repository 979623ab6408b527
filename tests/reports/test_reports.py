"""Reports and exports, from a page that shows hostile text and a secret."""

import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from gherkin2ltl_runner.drivers.web.browser import find_chromium
from tests.apps.server import BROWSER_ARGS, free_port, wait_for_port
from tests.helpers import command, feature, write

SECRET = "Tr0ub4dor&3 x"
PAGE = r"""<!doctype html><h1 id=top></h1><label>Code <input id=code></label>
<button onclick="said.textContent = 'Wrong: ' + code.value.toUpperCase(); location.hash = encodeURIComponent(code.value)">Check</button>
<p id=said></p><script>document.getElementById("top").textContent = "<img src=x onerror=alert(1)>]]>[bold]\x1b[2J\x07\ud800 {{7*7}}"</script>"""


@pytest.fixture
def project(site, tmp_path):
    site.pages["/hostile"] = PAGE
    write(tmp_path / "pyproject.toml", f"[tool.gherkin2ltl]\ntimeout = 0.5\nbrowser-arg = {json.dumps(BROWSER_ARGS)}")
    write(tmp_path / "steps/steps.py", "import gherkin2ltl_runner.behave_steps")
    return tmp_path


def test_app_text_stays_text_and_no_secret_is_anywhere(site, project, browser):
    typing = 'When I type "${CODE}" into "Code"\nAnd I tap "Check"\n'
    steps = f'{typing}Then I see "Right" within 0.3 seconds\nScenario: B\n{typing}Then I can find "Right"\nScenario: C\n{typing}Then I see "Wrong"'
    feature(project, steps)
    files = ["--json", "out.json", "--junit", "out.xml", "--report", "out.html"]
    done = command(project, "run", "--app", site.url + "hostile", "--max-actions", 15, *files, env={"CODE": SECRET})
    exported = command(
        project,
        "export",
        "features/test.feature:10",
        "--app",
        site.url + "hostile",
        "--out",
        "t.py",
        env={"CODE": SECRET},
    )
    assert (done.returncode, exported.returncode) == (1, 0), done.output + exported.output
    assert "Wrong: ${CODE}" in done.stdout
    assert "\x1b" not in done.output
    for content in (done.output.encode(), *(path.read_bytes() for path in project.rglob("*") if path.is_file())):
        assert b"tr0ub4dor" not in content.lower()
    assert "<img src=x" in ElementTree.parse(project / "out.xml").find(".//failure").text

    async def look():
        page = await (await browser.browser()).new_page()
        await page.goto((project / "out.html").as_uri())
        counts = [await page.locator(selector).count() for selector in ("img", ".blamed", ".lane .deadline")]
        return counts, await page.locator(".card > summary > .status").all_inner_texts(), await page.inner_text("body")

    counts, statuses, text = browser.call(look())
    assert (counts, statuses) == ([0, 2, 1], ["failed", "not found", "passed"])
    assert "<img src=x onerror=alert(1)>" in text


def test_behave_attaches_a_screenshot_for_its_json_and_for_allure(site, project):
    feature(project, 'Then I see "Unicorn"')
    formats = ["-f", "json", "-o", "out.json", "-f", "allure_behave.formatter:AllureFormatter", "-o", "allure"]
    assert command(project, "features", "-D", f"app={site.url}", *formats, program="behave").returncode == 1
    assert "image/jpeg" in (project / "out.json").read_text()
    assert list((project / "allure").glob("*.jpeg"))


def test_two_browsers_on_a_playwright_server_give_the_serial_verdicts(site, project):
    feature(project, 'Then I see "Notes"\nScenario: B\nThen I see "Unicorn"\nScenario: C\nThen I can find "Version"')
    port = free_port()
    words = [sys.executable, "-m", "playwright", "run-server", "--host", "127.0.0.1", "--port", str(port), "--unsafe"]
    with subprocess.Popen(words, start_new_session=True, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for_port(port, server)
            done = command(
                project,
                "run",
                "--app",
                site.url,
                "--server",
                f"ws://127.0.0.1:{port}/",
                "--browser",
                find_chromium(headed=True),
                "--jobs",
                2,
                "--json",
                "out.json",
            )
        finally:
            os.killpg(server.pid, signal.SIGTERM)
    statuses = [each["status"] for each in json.loads((project / "out.json").read_text())["scenarios"]]
    assert statuses == ["passed", "failed", "passed"], done.output


def test_an_app_that_is_not_running_is_an_error_with_a_cure_and_no_credentials(project):
    feature(project, 'Then I see "Notes"')
    done = command(project, "run", "--app", f"http://ada:hunter2@127.0.0.1:{free_port()}/")
    assert (done.returncode, "Start it" in done.output) == (3, True)
    assert "hunter2" not in done.output + (project / ".gherkin2ltl/report.html").read_text()
