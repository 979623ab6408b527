"""Times a searching action, against a bare Playwright click and wait on the same links of the same app.

    python -m benchmarks.search_actions URL [LINKS]

The search's time is all of a choice: planning, the tap, settling, reading and learning. The bare wait ends once no
request is under way and the page has not changed for a tenth of a second. The app's data is left alone.
"""

import contextlib
import sys
import time
from random import Random
from statistics import median

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import sync_playwright

from benchmarks.harness import table
from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl.language.lowering.segments import OFFERED
from gherkin2ltl.logic.formula import Eventually
from gherkin2ltl_runner.drivers.web.browser import find_chromium
from gherkin2ltl_runner.execution.workers.worker import Worker
from gherkin2ltl_runner.search.block import Block
from gherkin2ltl_runner.search.environment import Environment
from gherkin2ltl_runner.search.goal_search import GoalSearch
from gherkin2ltl_runner.search.objective import Objective
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS

QUIET = """() => new Promise((done) => {
  let timer = setTimeout(done, 100)
  const again = () => { clearTimeout(timer); timer = setTimeout(done, 100) }
  new MutationObserver(again).observe(document, {childList: true, subtree: true})
  setTimeout(done, 5000)
})"""
LINK = "(url) => [...document.links].find((link) => link.href == url && link.checkVisibility())"


def searched(url, count):
    """Return the page, the address and the seconds of each link that a search taps."""
    worker = Worker(Settings(app=url, browser_arg=BROWSER_ARGS), Secrets(), remembers=False)
    worker.begin(None, lambda: None)
    session, taps = worker.context.session, []
    session.skips_time = True
    session.reset()
    env = Environment(worker.context, Objective(Eventually(OFFERED), Block(Action(Verb.TAP, Target("Nowhere")))))
    search = GoalSearch(env, session.reset, Random(0), worker.options)
    while len(taps) < count and session.actions < 4 * count:
        began, actions = time.monotonic(), session.actions
        if not search.step():
            break
        if session.actions == actions + 1 and (widget := session.here.widget) and widget.link:
            taps.append((session.here.previous.url, widget.link, time.monotonic() - began))
    worker.close()
    return taps


def takes_a_click(link):
    """Return False if a welcome dialog, which the search had closed, lies over it."""
    with contextlib.suppress(PlaywrightTimeout):
        link.click(trial=True, timeout=500)
        return True
    return False


def clicked(taps):
    """Yield the search's seconds and a bare click's, for each link that is there when its page is opened."""
    with sync_playwright() as playwright:
        page, pending = playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_ARGS).new_page(), set()
        page.on("request", lambda request: pending.add(request))
        page.on("requestfinished", lambda request: pending.discard(request))
        page.on("requestfailed", lambda request: pending.discard(request))

        def wait():
            page.wait_for_load_state()
            limit = time.monotonic() + 5  # a request that a navigation cut off may never report its end
            while (page.evaluate(QUIET) or pending) and time.monotonic() < limit:
                pass
            pending.clear()

        for source, address, seconds in taps:
            if page.url != source:
                page.goto(source)
                wait()
            if (link := page.evaluate_handle(LINK, address).as_element()) and takes_a_click(link):
                began = time.monotonic()
                link.click()
                wait()
                yield seconds, time.monotonic() - began


def main():
    ours, bare = zip(*clicked(searched(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 15)), strict=True)
    table(
        ["Links", "Searching, median", "Bare, median", "Ratio of the sums"],
        [[len(ours), f"{median(ours):.2f} s", f"{median(bare):.2f} s", f"{sum(ours) / sum(bare):.2f}"]],
    )


if __name__ == "__main__":
    main()
