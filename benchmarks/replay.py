"""Replaying stored witnesses under behave, against the same scenarios with Playwright steps of their own.

The subjects are TodoMVC, and a django-oscar shop if a Python that has it is given: python -m benchmarks.replay [PYTHON]
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.harness import table
from gherkin2ltl_runner.drivers.web.browser import find_chromium
from tests.apps.server import BROWSER_ARGS, PAGES, TODOMVC, free_port, serve, wait_for_port
from tests.helpers import command, write

SHOP = Path(__file__).with_name("shop")
ENVIRONMENT = f"""
import subprocess
from playwright.sync_api import sync_playwright

def before_all(context):
    context.playwright = sync_playwright().start()
    context.browser = context.playwright.chromium.launch(executable_path={find_chromium()!r}, args={BROWSER_ARGS})

def before_scenario(context, scenario):
    if reset := context.config.userdata.get("reset"):
        subprocess.run(reset, shell=True, check=True)
    context.page = context.browser.new_page()
    context.page.goto(context.config.userdata["app"])

def after_scenario(context, scenario):
    context.page.close()

def after_all(context):
    context.browser.close()
    context.playwright.stop()
"""
TODOMVC_STEPS = """
from behave import given, step, then
from playwright.sync_api import expect

@step('I type "{text}" into "{field}" and press Enter')
def add(context, text, field):
    fill(context, text, field)
    enter(context)

@step('I type "{text}" into "{field}"')
def fill(context, text, field):
    context.page.get_by_placeholder(field).fill(text)

@step("I press Enter")
def enter(context):
    context.page.keyboard.press("Enter")

@given('I see "Active"')
def one_todo(context):
    add(context, "Tea", "What needs to be done?")

@step('I tap "destroy" in the row with "{text}"')
def destroy(context, text):
    row = context.page.get_by_role("listitem").filter(has_text=text)
    row.hover()
    row.locator(".destroy").click()

@step('I tap "{name}"')
def tap(context, name):
    context.page.get_by_role("link", name=name).click()

@step('I double tap "{text}"')
def edit(context, text):
    context.page.get_by_text(text).dblclick()

@step("I clear the focused field")
def clear(context):
    context.page.locator(":focus").fill("")

@then('I see the "{name}" link')
def link(context, name):
    expect(context.page.get_by_role("link", name=name)).to_be_visible()

@then('I see "{text}"')
def see(context, text):
    expect(context.page.get_by_text(text)).to_be_visible()

@then('I do not see "{text}"')
def absent(context, text):
    expect(context.page.get_by_text(text)).to_be_hidden()

@then('the "{field}" field contains "{text}"')
def contains(context, field, text):
    expect(context.page.get_by_placeholder(field)).to_have_value(text)
"""
SHOP_STEPS = """
from behave import step, then
from playwright.sync_api import expect

def open_basket(page):
    if not page.url.endswith("/basket/"):
        page.get_by_role("link", name="View basket").first.click()

@step('I search for "{words}"')
def search(context, words):
    context.page.get_by_placeholder("Search").fill(words)
    context.page.keyboard.press("Enter")

@step('I click "{name}" in the row with "{text}"')
def click_in_row(context, name, text):
    context.page.get_by_role("article").filter(has_text=text).get_by_role("button", name=name).click()
    context.page.wait_for_load_state()

@step('I click "{name}"')
def click(context, name):
    open_basket(context.page)
    context.page.get_by_text(name, exact=True).click()

@step('I type "{text}" into "Quantity"')
def quantity(context, text):
    open_basket(context.page)
    context.page.locator("[name$=quantity]").fill(text)

@step('I type "{text}" into "Code"')
def code(context, text):
    open_basket(context.page)
    context.page.get_by_text("I have a voucher code").click()
    context.page.locator("[name=code]").fill(text)

@then('I should see "{text}"')
def see(context, text):
    expect(context.page.get_by_text(text).first).to_be_visible()

@then('"{name}" is "{value}"')
def total(context, name, value):
    expect(context.page.get_by_role("row").filter(has_text=name)).to_contain_text(value)
"""
PAIRS = int(os.environ.get("PAIRS", 9))


def timed(folder, options):
    began = time.monotonic()
    done = command(folder, "features", *options, program="behave", timeout=900)
    assert done.returncode == 0, done.output
    return time.monotonic() - began


def ratio(feature, steps, **settings):
    options = [f"-D{name}={value}" for name, value in settings.items()]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        write(ours / "features/steps/steps.py", "import gherkin2ltl_runner.behave_steps")
        write(ours / "pyproject.toml", f"[tool.gherkin2ltl]\nbrowser-arg = {json.dumps(BROWSER_ARGS)}")
        write(theirs / "features/steps/steps.py", steps)
        write(theirs / "features/environment.py", ENVIRONMENT)
        for folder in (theirs, ours):
            shutil.copy(feature, folder / "features")
            timed(folder, options)
        return f"{median(timed(ours, options) / timed(theirs, options) for _ in range(PAIRS)):.2f}"


@contextlib.contextmanager
def shop(python):
    port, path = free_port(), f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        words = ["sh", SHOP / "serve.sh", str(port), folder]
        server = subprocess.Popen(
            words, env=os.environ | {"PATH": path}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            wait_for_port(port, server, seconds=300)
            yield {"app": f"http://127.0.0.1:{port}/", "reset": f"sh {SHOP / 'reset.sh'} {folder}"}
        finally:
            server.terminate()
            server.wait()


def main():
    with serve(TODOMVC / "backbone") as site:
        rows = [["five of TodoMVC", ratio(PAGES.with_name("todomvc.feature"), TODOMVC_STEPS, app=site.url)]]
    for python in sys.argv[1:]:
        with shop(python) as settings:
            rows.append(["five of the shop", ratio(SHOP / "shop.feature", SHOP_STEPS, **settings)])
    table(["Witnesses", "Time, over that of Playwright steps"], rows)


if __name__ == "__main__":
    main()
