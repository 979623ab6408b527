"""Builds a page with one button, and runs steps on it."""

import json

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict

GO, TYPE = 'When I tap "Go"\n', 'When I type "Tea" into "Item"\nAnd I tap "Go"\n'


def page(script, html=""):
    return f"""<h1>App</h1>{html}<button id=b>Go</button><button onclick="m.textContent = 'Version 2'">About</button>
    <div id=o></div><p id=m></p><script>
    const say = (text) => {{ o.textContent = text }}, post = (status) => fetch(`/api/${{status}}/x`, {{method: 'POST'}});
    b.onclick = async () => {{ {script} }}</script>"""


def graphql(document, status=200, answer=None):
    body = json.dumps({"query": f"{document} {{id}}"})
    return f"await (await fetch('/api/{status}/graphql?{json.dumps(answer or {})}', {{method: 'POST', body: '{body}'}})).text();"


def runner(site, browser):
    driver = WebDriver(site.url + "page", browser)

    def run(folder, html, steps, timeout=1.5, **settings):
        site.pages["/page"] = f"<!doctype html><meta charset=utf-8>{html}"
        return verdict(folder, site.url + "page", steps, driver=driver, timeout=timeout, max_actions=20, **settings)

    return run
