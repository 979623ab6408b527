"""Replaying stored witnesses under behave, against the same five TodoMVC scenarios with Playwright steps of their own."""

import json
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.harness import table
from tests.apps.server import BROWSER_ARGS, PAGES, TODOMVC, serve
from tests.helpers import command, write

ENVIRONMENT = f"""
import shutil
from playwright.sync_api import sync_playwright

def before_all(context):
    context.playwright = sync_playwright().start()
    context.browser = context.playwright.chromium.launch(executable_path=shutil.which("chromium"), args={BROWSER_ARGS})

def before_scenario(context, scenario):
    context.page = context.browser.new_page()
    context.page.goto(context.config.userdata["app"])

def after_scenario(context, scenario):
    context.page.close()

def after_all(context):
    context.browser.close()
    context.playwright.stop()
"""
STEPS = """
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


def timed(folder, url):
    began = time.monotonic()
    done = command(folder, "features", "-D", f"app={url}", program="behave")
    assert done.returncode == 0, done.output
    return time.monotonic() - began


def main():
    with tempfile.TemporaryDirectory() as scratch, serve(TODOMVC / "backbone") as site:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        write(ours / "features/steps/steps.py", "import gherkin2ltl_runner.behave_steps")
        write(ours / "pyproject.toml", f"[tool.gherkin2ltl]\nbrowser-arg = {json.dumps(BROWSER_ARGS)}")
        write(theirs / "features/steps/steps.py", STEPS)
        write(theirs / "features/environment.py", ENVIRONMENT)
        for folder in (ours, theirs):
            shutil.copy(PAGES.with_name("todomvc.feature"), folder / "features")
            timed(folder, site.url)
        ratio = median(timed(ours, site.url) / timed(theirs, site.url) for _ in range(9))
    table(["Replay", "Ratio"], [["five TodoMVC witnesses, over Playwright steps", f"{ratio:.2f}"]])


if __name__ == "__main__":
    main()
