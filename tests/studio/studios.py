"""A studio that serves from a thread of this process, and what an author does in it."""

import contextlib
import threading

from playwright.sync_api import expect

from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from gherkin2ltl_runner.studio.server import Studio
from tests.apps.server import BROWSER_ARGS


@contextlib.contextmanager
def studio(root, app="sample:notes", port=0, **settings):
    server = Studio(Settings(root=root, app=app, browser_arg=BROWSER_ARGS, **settings), Secrets(), port)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield server
    finally:
        server.shut_down()
        thread.join()


def enter(page, server):
    page.goto(server.address)
    wait_until_idle(page)


def wait_until_idle(page):
    expect(page.locator("#more")).to_be_enabled()


def reload(page):
    page.reload()
    wait_until_idle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def point_at(page, name, nth=0):
    wait_until_idle(page)
    page.locator("#screen").get_by_role("button", name=name).nth(nth).click()
    expect(page.locator("#offers")).to_be_visible()


def pick(page, sentence, words=None):
    if words:
        page.get_by_label(sentence).fill(words)
        page.keyboard.press("Enter")
    else:
        page.locator("#offers").get_by_role("button", name=sentence, exact=True).click()


def choose(page, sentence, words=None):
    """Pick an offer, and wait until its step is written."""
    pick(page, sentence, words)
    expect(page.locator(".cm-activeLine")).to_contain_text(sentence.replace("…", words or "…"))


def tap(page, name):
    point_at(page, f"{name} (")
    choose(page, f'I tap "{name}"')


def type_line(page, text):
    page.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text(text)


def save(page):
    press(page, "Save")


def text_in(page):
    return page.evaluate("[...document.querySelectorAll('.cm-line')].map((line) => line.textContent).join('\\n')")


def run(page, status):
    with page.expect_response(lambda answer: answer.url.endswith("watch") and answer.json().get("verdict")):
        page.get_by_role("button", name="Run scenario").click()
    expect(page.locator("#result h2 .status")).to_have_text(status)
