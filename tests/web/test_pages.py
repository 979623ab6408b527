"""What the web driver makes of the things that pages do."""

import pytest

from gherkin2ltl.language.examples import examples
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict

SAID = "document.body.append(Object.assign(document.createElement('p'), {{textContent: {}}}))".format
DONE = SAID("'Done'")
PASSING = {
    "shadow DOM": (
        f"""<div id=host><b>slotted</b></div><script>host.attachShadow({{mode: "closed"}}).innerHTML = `<slot></slot><button onclick="{DONE}">Go</button>`</script>""",
        'When I tap "Go"\nThen I see "Done"\nAnd I see "slotted"',
    ),
    "a frame": (
        '<p>Outer</p><iframe style="margin: 90px" src="/index.html"></iframe>',
        'When I tap "New note"\nAnd I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "1 item left"',
    ),
    "a pop-up": (
        """<button onclick="window.open('/help')">Go</button>""",
        'When I tap "Go"\nThen I am on the "Help" screen\nWhen I go back\nThen I see "Go"',
    ),
    "native dialogs": (
        f"""<button onclick="alert('Hello'); confirm('Sure?') && {SAID("prompt('Name?')")}">Go</button>""",
        'When I tap "Go"\nThen I see "Sure?"\nWhen I accept the dialog\nAnd I type "Ada" into the prompt\nAnd I accept the dialog\nThen I see "Ada"',
    ),
    "an alert": (
        f"""<button onclick="alert('Hello'); {DONE}">Go</button>""",
        'When I tap "Go"\nThen I see "Hello"\nAnd I see "Done"\nAnd I accept the dialog',
    ),
    "hover by style": (
        f"""<style>li ul {{display: none}} li:hover ul {{display: block}}</style><ul><li>File<ul><li><button onclick="{DONE}">Go</button></ul></ul>""",
        'Then I do not see "Go"\nWhen I tap "Go"\nThen I see "Done"',
    ),
    "hover by script": (
        f"""<button>Start</button><div onmouseenter="go.hidden = false">File <button id=go hidden onclick="{DONE}">Go</button></div>""",
        'When I tap "Start"\nAnd I tap "Go"\nThen I see "Done"',
    ),
    "the browser's own validation": (
        "<form><label>Email <input required></label><button>Go</button></form>",
        'When I tap "Go"\nThen I see "Please fill out this field"\nAnd the "Email" field is invalid',
    ),
    "words across markup": (
        "<p><b>1</b> item <i>le</i>ft</p><a href=#a>All</a><a href=#b>Active</a><table><tr><td>Total<td>5</table>",
        'Then I see "1 item left"\nAnd I see "Active"\nAnd I see "Total 5"\nAnd I do not see "AllActive"',
    ),
    "hidden text": (
        """<p>Shown</p><p style="opacity: 0">A1</p><p style="position: absolute; left: -999px">A2</p><details><summary>More</summary>A3</details>
        <div style="height: 0; overflow: hidden"><p>A4</p></div><p style="position: absolute; clip: rect(0,0,0,0)">A5</p><p style="visibility: hidden">A6</p>""",
        'Then I see "Shown"\nAnd I do not see "A1", "A2", "A3", "A4", "A5" and "A6"',
    ),
    "names": (
        f"""<button id=btn_save onclick="{DONE}"><svg width=9 height=9></svg></button><button>✏️ Edit…</button><label>E-mail: * <input></label>
        <a href=/help>Help</a><a href=/help>Help</a><a href=#x>Go</a><button>Go</button><span onclick="1">保存する</span>""",
        'When I tap "save"\nAnd I tap "EDIT"\nAnd I type "a" into "e-mail"\nAnd I tap "Go"\nThen I see "保存"\nAnd I see "Done"\nAnd I tap "Help"',
    ),
    "a slow page": ('<a href="/slow?0.7">Go</a>', 'When I tap "Go"\nThen I am on the "Slow page" screen'),
    "a long poll and an animation": (
        "<p id=tick></p><button>Go</button><script>fetch('/slow?20'); setInterval(() => tick.textContent = Date.now(), 5)</script>",
        'When I tap "Go"\nThen I see "Go"',
    ),
    "a late start": (
        f"""<script>setTimeout(() => document.write(`<button onclick="{DONE}">Go</button>`), 700)</script>""",
        'When I tap "Go"\nThen I see "Done"',
    ),
    "a modal layer": (
        f"""<button onclick="ask.showModal()">Delete</button><dialog id=ask>Sure? <button onclick="{DONE}">Delete</button></dialog>""",
        'When I tap "Delete"\nAnd I tap "Delete"\nThen I see "Done"',
    ),
    "a remembered value": (
        '<p>Total: <span id=n>1,980</span></p><button onclick="n.textContent = `2,000`">Go</button>',
        'When I remember "Total" as "old"\nAnd I tap "Go"\nThen "Total" rose by 20\nAnd "Total" is greater than "${old}"',
    ),
    "a wake lock": (
        """<button onclick="navigator.wakeLock.request().catch(() => {})">Go</button>""",
        "Then the device does not stay awake",
    ),
}
FAILING = {
    "a slow page against a deadline": (
        '<a href="/slow?1.2">Go</a>',
        'When I tap "Go"\nThen I see "Slow page" within 500 ms',
        "Too late",
    ),
    "two equal matches": (
        "<ul><li>Milk <button>Go</button><li>Eggs <button>Go</button></ul>",
        'When I tap "Go"',
        'I tap "Go" in the row with "Eggs"',
    ),
    "a disabled button": (
        "<button>Start</button><button disabled>Go</button>",
        'When I tap "Start"\nAnd I tap "Go"',
        "it is disabled",
    ),
    "a wrong order": ("<p>Eggs</p><p>Milk</p><p>Eggs again</p>", 'Then "Milk" comes before "Eggs"', "in that order"),
    "another row": ("<ul><li>Milk 2<li>Eggs 6</ul>", 'Then I see "6" in the row with "Milk"', "elsewhere"),
    "part of a number": ("<p>Total 5.50, was -5</p>", 'Then I see "5"', "was not on the screen"),
    "an optimistic message": (
        """<button onclick="s.textContent = 'Saved'; fetch('/slow?0.3').then(() => s.textContent = '')">Go</button><p id=s></p>""",
        'When I tap "Go"\nThen I see "Saved"',
        "was not on the screen",
    ),
}
ON_A_PHONE_ONLY = ("the activity is", "the device stays awake")
BEFORE = {
    "I accept": "Ask",
    "I dismiss": "Ask",
    "I go back": "Help",
    '"Total" rose': "More",
    "the screen is unch": "Save",
}


@pytest.fixture(scope="module")
def run(site, browser):
    site.pages["/help"] = "<h1>Help</h1><p>Version 2</p>"
    drivers = {page: WebDriver(site.url + page, browser) for page in ("page", "shop.html")}

    def run(folder, html, steps, page="page"):
        site.pages["/page"] = f"<!doctype html>{html}"
        return verdict(folder, site.url + page, steps, driver=drivers[page], timeout=1)

    return run


@pytest.mark.parametrize("name", PASSING)
def test_what_passes(run, tmp_path, name):
    result = run(tmp_path, *PASSING[name])
    assert result.status == "passed", result.message


@pytest.mark.parametrize("name", FAILING)
def test_what_fails_and_why(run, tmp_path, name):
    html, steps, words = FAILING[name]
    result = run(tmp_path, html, steps)
    assert (result.status, words in result.message) == ("failed", True), result.message


@pytest.mark.parametrize(
    "example", [each for each in examples() if not each.text.startswith(ON_A_PHONE_ONLY)], ids=lambda each: each.text
)
def test_every_example_phrase_runs(run, tmp_path, example):
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "photo.png").write_bytes(b"")
    opening = "".join(f'When I tap "{name}"\n' for start, name in BEFORE.items() if example.text.startswith(start))
    result = run(tmp_path, "", "\n".join([f"{opening}Then {example.text}", *example.argument]), page="shop.html")
    assert result.status == "passed", result.message


def test_the_runner_stays_off_what_is_risky(run, site, tmp_path):
    buttons = ["Log out", "Delete my account", "Pay now", "Send", "Call us"]
    html = "".join(f"""<button onclick="fetch('/risky')">{name}</button>""" for name in buttons)
    html += f"""<a href="{site.url.replace("127.0.0.1", "localhost")}risky">Partner</a><a href="/risky/logout">Bye</a>
        <form action="/risky"><input aria-label="Message"><button>Send message</button></form>"""
    result = run(tmp_path, html, 'Then I can find "Unicorn"')
    assert result.status == "not_found"
    assert '"Log out"' in result.message
    assert not [path for path in site.requests if "risky" in path]
