"""Checking as you type against a cold `check`, and a report of 1,000 scenarios in a browser."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from gherkin2ltl_runner.gui.secrets import Secrets
from gherkin2ltl_runner.reports.html import to_html
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.api import Api
from gherkin2ltl_runner.studio.live import LiveApp
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, compiled, verdicts, write


def suite(count):
    """Every tenth scenario fails."""
    scenario = '  Scenario: Note {0}\n    When I type "Note {0}" into "Title"\n    And I tap "Save"\n    Then I see "{1} {0}"\n'
    return "Feature: Notes\n" + "\n".join(scenario.format(n, "Note" if n % 10 else "Memo") for n in range(count))


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def checking(root, count):
    text = suite(count)
    write(root / "a.feature", text)
    cold = statistics.median(timed(lambda: command(root, "check", "a.feature")) for _ in range(3))
    settings, secrets = Settings(root=root, app="sample:notes"), Secrets()
    api = Api(settings, secrets, LiveApp(settings, secrets))
    api.check("a.feature", text, 4)
    typed = 'And I see "Note saved" within 2 seconds'  # at the top, so that every other scenario moves down
    drafts = [text.replace('"Memo 0"\n', f'"Memo 0"\n    {typed[:end]}\n', 1) for end in range(1, len(typed) + 1)]
    warm = [timed(lambda draft=draft: api.check("a.feature", draft, 6)) for draft in drafts]
    middle = statistics.median(warm)
    print(
        f"{count:>5} scenarios: cold {cold:.2f} s; a keystroke {middle:.3f} s ({middle / cold:.3f} of it), at worst {max(warm):.3f} s"
    )


def reporting(root):
    results = verdicts(compiled(write(root / "b.feature", suite(1000))), root, "sample:notes", timeout=0.2)
    for count in (250, 500, 1000):
        seconds = timed(lambda count=count: write(root / "report.html", to_html(results[:count], [], "", Secrets())))
        print(f"{count:>5} scenarios: {(root / 'report.html').stat().st_size / 1e6:.2f} MB, written in {seconds:.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_ARGS).new_page()
        print(f"opens in {timed(lambda: page.goto((root / 'report.html').as_uri())):.2f} s")
        for words in ("note 77", "memo", ""):
            seconds = timed(lambda words=words: (page.get_by_role("searchbox").fill(words), page.screenshot()))
            print(f"searching for {words!r}, and drawing the page: {seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for size in (10, 100, 1000):
            checking(Path(folder), size)
        reporting(Path(folder))
