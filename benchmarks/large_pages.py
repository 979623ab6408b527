"""Times a step on a table of 20,000 rows, against the same step on one of 2,000."""

import time
from statistics import median

from benchmarks.harness import table
from gherkin2ltl.language.ir.assertions import AssertionKind
from gherkin2ltl.language.ir.steps import Action, Observation, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.browser import BrowserThread
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.gui.session.session import Session
from tests.apps.server import BROWSER_ARGS, serve

ROW = """<tr><td>Item {0}<td>x<td><button onclick="out.textContent = 'Opened {0}'">Open</button>""".format
SIZES = (2_000, 20_000)


def step_seconds(session, row):
    """Time a tap in a late row, and the check of the message under the table."""
    began = time.monotonic()
    position = session.act(Action(Verb.TAP, Target("Open", inside=Target(f"Item {row}", "row"))))
    assert position.observes(Observation(AssertionKind.SHOWN, Target(f"Opened {row}")))
    return time.monotonic() - began


def main():
    browser, seconds = BrowserThread(None, BROWSER_ARGS, None, headed=False), []
    with serve() as site:
        session = Session(WebDriver(site.url + "table", browser), timeout=60)
        for size in SIZES:
            site.pages["/table"] = f"<!doctype html><table>{''.join(map(ROW, range(size)))}</table><p id=out>"
            session.reset()
            seconds.append(median(step_seconds(session, size - 100 - n) for n in range(3)))
    browser.close()
    rows = [[f"{size:,}", f"{each:.1f}", f"{each / seconds[0]:.1f}"] for size, each in zip(SIZES, seconds, strict=True)]
    table(["Rows", "Seconds for a step", "Ratio"], rows)


if __name__ == "__main__":
    main()
