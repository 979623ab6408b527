"""Runs a suite's Playwright tests as a plan in JSON says, with a new context for each and no test framework to start."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from playwright.sync_api import sync_playwright

plan = json.loads(Path(sys.argv[1]).read_text("utf-8"))
suite = import_module(f"{__package__}.{plan['suite']}")


def reset():
    if plan["reset"]:
        subprocess.run(plan["reset"], shell=True, check=True)


def run(browser, test):
    context = browser.new_context(**plan["context"])
    page = context.new_page()
    page.goto(plan["app"], wait_until="domcontentloaded")
    getattr(suite, test["function"])(page, **test["row"])
    context.close()


def work(readers, others=(), helpers=()):
    """Take readers from a queue that all workers share. Once the helpers are done, run the others, each after a reset."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**plan["launch"])
        for test in readers:
            run(browser, test)
        for helper in helpers:
            helper.result()
        for test in others:
            reset()
            run(browser, test)


if plan["workers"] is None:
    work([], plan["tests"])
else:
    queue = iter([test for test in plan["tests"] if test["reads"]])
    reset()
    with ThreadPoolExecutor() as pool:
        helpers = [pool.submit(work, queue) for _ in range(plan["workers"] - 1)]
        work(queue, [test for test in plan["tests"] if not test["reads"]], helpers)
