"""Times checking as you type against a cold `check`, and a report of 1,000 scenarios in a browser."""

import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from gherkin2ltl_runner.authoring.live import LiveApp
from gherkin2ltl_runner.drivers.web.browser import find_chromium
from gherkin2ltl_runner.reports.html import to_html
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.api import Api
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, compiled, verdicts, write


def suite(count):
    """Write a feature in which every tenth scenario fails."""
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


def _as_result_of(scenario, result):
    """Copy a result for this scenario, with a last screen of its own, as a real run would have."""
    widgets = result.last.screen.widgets
    screen = replace(result.last.screen, widgets=(replace(widgets[0], text=scenario.written.name), *widgets[1:]))
    step = result.step and scenario.written.steps[-1]
    return replace(result, scenario=scenario, step=step, last=result.last._replace(screen=screen))


def reporting(root):
    # Running them all would take minutes, so 50 real results stand for 20 scenarios each.
    scenarios = compiled(write(root / "b.feature", suite(1000)))
    real = verdicts(scenarios[:50], root, "sample:notes", timeout=0.2)
    results = [_as_result_of(scenario, real[number % 50]) for number, scenario in enumerate(scenarios)]
    for count in (250, 500, 1000):
        seconds = timed(lambda count=count: write(root / "report.html", to_html(results[:count], [], "", Secrets())))
        print(f"{count:>5} scenarios: {(root / 'report.html').stat().st_size / 1e6:.2f} MB, written in {seconds:.1f} s")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_ARGS).new_page()
        print(f"opens in {timed(lambda: page.goto((root / 'report.html').as_uri())):.2f} s")
        for words in ("note 77", "memo", ""):
            seconds = timed(lambda words=words: (page.get_by_role("searchbox").fill(words), page.screenshot()))
            print(f"searching for {words!r}, and drawing the page: {seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for size in (10, 100, 1000):
            checking(Path(folder), size)
        reporting(Path(folder))
