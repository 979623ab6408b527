"""What the web driver makes of the things that pages do."""

import pytest

from gherkin2ltl.language.printing.catalog import examples
from gherkin2ltl_runner.drivers.web import frames
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, feature, verdict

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
        'When I tap "save"\nAnd I tap "EDIT"\nAnd I type "a" into "e-mail"\nAnd I tap "Go"\nThen I see "保存"\nAnd I still see "Done"\nAnd I tap "Help"',
    ),
    "a slow page": ('<a href="/slow?0.7">Go</a>', 'When I tap "Go"\nThen I am on the "Slow page" screen'),
    "a long poll and an animation": (
        "<p id=tick></p><button>Go</button><script>fetch('/slow?20'); setInterval(() => tick.textContent = Date.now(), 5)</script>",
        'When I tap "Go"\nThen I still see "Go"',
    ),
    "a late start": (
        f"""<script>setTimeout(() => document.write(`<button onclick="{DONE}">Go</button>`), 700)</script>""",
        'When I tap "Go"\nThen I see "Done"',
    ),
    "a modal layer": (
        f"""<button onclick="ask.showModal()">Delete</button><dialog id=ask>Sure? <button onclick="ask.close(); {DONE}">Delete</button></dialog>""",
        'When I tap "Delete"\nAnd I tap "Delete"\nThen I see "Done"',
    ),
    "a remembered value": (
        '<p>Total: <span id=n>1,980</span></p><button onclick="n.textContent = `2,000`">Go</button>',
        'When I remember "Total" as "old"\nAnd I tap "Go"\nThen "Total" rose by 20\nAnd "Total" is greater than "${old}"',
    ),
    "text that is out of sight": (
        """<p>Shown</p><label>Name <span style="display: none">B1</span><input></label><p style="clip-path: inset(100%)">B2</p>
        <div style="opacity: 0"><iframe srcdoc="B3"></iframe></div><p style="backface-visibility: hidden; transform: rotateY(180deg)">B4</p>""",
        'Then I see "Shown"\nAnd I do not see "B1", "B2", "B3" and "B4"',
    ),
    "text that is in sight": (
        """<style>.late::after {content: "Overdue"}</style><div style="position: fixed; inset: 0; z-index: -1; background: white"></div>
        <p class=late>Bill</p><div style="overflow-x: clip; height: 5px"><p style="margin-top: 40px">Below</p></div><p style="font-family: 'Awesome Sans'">Plain</p>""",
        'Then I see "Overdue", "Below" and "Plain"',
    ),
    "what stands in front of an opaque layer": (
        """<p>Behind</p><div style="position: fixed; inset: 0; z-index: 2; background: white">Sheet</div>
        <p style="position: fixed; bottom: 0; z-index: 3; pointer-events: none">Note</p>""",
        'Then I see "Sheet" and "Note"\nAnd I do not see "Behind"',
    ),
    "figures over their captions, and under column headings": (
        """<div><div><h2>12</h2><p>Open</p></div><div><h2>3</h2><p>Closed</p></div></div><h3>Bill</h3>
        <table><tr><th>Quantity<th>Price<tr><td>2<td>40</table><dl><dt>Net<dd>7<dt>Gross<dd>9</dl><p>1&nbsp;250 €</p>""",
        'Then "Open" is 12\nAnd "Closed" is 3\nAnd "Price" is 40\nAnd "Net" is 7\nAnd "Gross" is 9\nAnd I see "1 250 €"',
    ),
    "fields that shadow their form's properties": (
        """<form><input name=labels><input name=children><input name=id>
        <label>Email <small>We keep it private</small><input></label><label>Age <i>(optional)</i><input></label></form><div><b>x</b></div>""",
        'When I type "a" into "Email"\nAnd I type "3" into "Age"\nThen the "Email" field still contains "a"',
    ),
    "a card laid out in rows": (
        f"""<div class=card><div class=row><b>Tea</b></div><div class=row><button onclick="{DONE}">Add</button></div></div>
        <div class=card><div class=row><b>Rice</b></div><div class=row><button>Add</button></div></div>""",
        'When I tap "Add" in the row with "Tea"\nThen I see "Done"',
    ),
    "a page that the server lacks": ('<a href="/nowhere">Go</a>', 'When I tap "Go"\nThen I see "File not found"'),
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
    "a box that does not respond": (
        "<label><input type=checkbox onclick='return false'>Go</label>",
        'When I check "Go"',
        "did not become checked",
    ),
    "a disabled button": (
        "<button>Start</button><button disabled>Go</button>",
        'When I tap "Start"\nAnd I tap "Go"',
        "it is disabled",
    ),
    "a wrong order": ("<p>Eggs</p><p>Milk</p><p>Eggs again</p>", 'Then "Milk" comes before "Eggs"', "in that order"),
    "another row": ("<ul><li>Milk 2<li>Eggs 6</ul>", 'Then I see "6" in the row with "Milk"', "elsewhere"),
    "part of a number": ("<p>Total 5.50, was -5</p>", 'Then I see "5"', "was not on the screen"),
    "a negative amount": ("<p>Balance -$50.00</p>", 'Then I see "$50.00"', "was not on the screen"),
    "the end of a grouped number": ("<p>1&nbsp;250 €</p>", 'Then I see "250 €"', "was not on the screen"),
    "the next label's figure": ("<p>Total</p><p></p><p>Items 3</p>", 'Then "Total" is greater than 2', "Items 3"),
    "an order that the style turns round": (
        '<div style="display: flex; flex-direction: column-reverse"><p>Milk</p><p>Eggs</p></div>',
        'Then "Milk" comes before "Eggs"',
        "in that order",
    ),
    "a row with a longer name": (
        "<ul><li>Oat Milk <b>6</b></ul>",
        'Then I see "6" in the row with "Milk"',
        "There was no row",
    ),
    "one of two like rows": ("<ul><li>Milk 2<li>Milk 6</ul>", 'Then I see "6" in the row with "Milk"', "matches 2"),
    "an absence in a place that is not there": (
        "<ul><li>Eggs, late</ul>",
        'Then I do not see "late" in the row with "Milk"',
        "never showed",
    ),
    "an absence on a missing page": (
        '<a href="/about">Go</a>',
        'When I tap "Go"\nThen I do not see "Go"',
        "had no page",
    ),
    "a missing page's address as its name": (
        '<a href="/about">Go</a>',
        'When I tap "Go"\nThen I am on the "About" screen',
        "had no page",
    ),
    "an absence after an error has emptied the app": (
        """<h1>Shop</h1><div id=root>Milk <button onclick="root.replaceChildren(); nothing()">Go</button></div>""",
        'When I tap "Go"\nThen I do not see "Milk"',
        "blank",
    ),
    **{
        f"a row that comes back: {step}": (
            """<ul id=list><li>Milk</ul><button onclick="list.innerHTML = ''; setTimeout(() => list.innerHTML = '<li>Milk', 700)">Go</button>""",
            f'When I tap "Go"\nThen {step}',
            "only for a moment",
        )
        for step in ('"Milk" disappears', "I see 0 rows")
    },
    "an id in place of a disabled button": (
        f"""<button>Start</button><button disabled>Save</button><span id=save onclick="{DONE}">Tip</span>""",
        'When I tap "Start"\nAnd I tap "Save"',
        "it is disabled",
    ),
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

    def run(folder, html, steps, page="page", timeout=1):
        site.pages["/page"] = f"<!doctype html>{html}"
        return verdict(folder, site.url + page, steps, driver=drivers[page], timeout=timeout)

    return run


@pytest.mark.parametrize("name", PASSING)
def test_what_passes(run, tmp_path, name):
    result = run(tmp_path, *PASSING[name])
    assert result.status == "passed", result.message


@pytest.mark.parametrize("name", FAILING)
def test_what_fails_and_why(run, tmp_path, name):
    html, steps, words = FAILING[name]
    result = run(tmp_path, html, steps)
    status = "inconclusive" if "Say which one" in result.message else "failed"
    assert (result.status, words in result.message) == (status, True), result.message


@pytest.mark.parametrize(
    "example", [each for each in examples() if not each.text.startswith(ON_A_PHONE_ONLY)], ids=lambda each: each.text
)
def test_every_example_phrase_runs(run, tmp_path, example):
    (tmp_path / "features").mkdir()
    (tmp_path / "features" / "photo.png").write_bytes(b"")
    opening = "".join(f'When I tap "{name}"\n' for start, name in BEFORE.items() if example.text.startswith(start))
    result = run(tmp_path, "", "\n".join([f"{opening}Then {example.text}", *example.argument]), page="shop.html")
    assert result.status == "passed", result.message


def test_a_large_page_is_read_again_when_it_changes(run, tmp_path):
    rows = "".join(f"<tr><td>Item {n}<td><button onclick='pick({n})'>Open</button>" for n in range(800))
    script = "const pick = (n) => setTimeout(() => { out.textContent = `Opened ${n}`; setTimeout(() => last.value = n, 200) }, 200)"
    html = f"<table>{rows}</table><p id=out></p><label>Last <input id=last></label><script>{script}</script>"
    result = run(
        tmp_path,
        html,
        'When I tap "Open" in the row with "Item 790"\nThen I see "Opened 790"\nAnd "Last" is 790',
        timeout=20,
    )
    assert result.status == "passed", result.message


def test_an_absence_on_a_page_too_long_to_read_is_inconclusive(run, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "MAX_WIDGETS", 500)
    result = run(tmp_path, "<p>Line</p>" * 510 + "<p>Error</p>", 'Then I do not see "Error"')
    assert (result.status, "too long" in result.message) == ("inconclusive", True)


def test_a_box_that_does_not_stay_checked_is_noted(run, tmp_path):
    html = f"""<label><input type=checkbox onclick="{DONE}; return false">Go</label>"""
    assert "did not become" in " ".join(run(tmp_path, html, 'When I check "Go"').warnings)


@pytest.mark.parametrize("field", ["<input maxlength=9>", "<input>"])
def test_a_secret_that_is_cut_short_stays_masked(site, tmp_path, field):
    site.pages["/secret"] = f"<label>Key {field}</label>"
    feature(tmp_path, 'When I type "${KEY}" into "Key"\nThen the "Key" field is empty')
    flags = [f"--browser-arg={each}" for each in BROWSER_ARGS]
    secret = {"KEY": "zq81-xk44 " * 12 + "end"}
    done = command(tmp_path, "run", "--app", f"{site.url}secret", "--timeout", "0.2", *flags, env=secret)
    assert (done.returncode, "zq81" in done.output) == (1, False), done.output


def test_the_runner_stays_off_what_is_risky(run, site, tmp_path):
    buttons = ["Log out", "Delete my account", "Pay now", "Send", "Call us", "Log\u2011out", "Refund", "Delete my data"]
    html = "".join(f"""<button onclick="fetch('/risky')">{name}</button>""" for name in buttons)
    html += """<button id=logout onclick="fetch('/risky')">⏻</button>"""
    html += f"""<a href="{site.url.replace("127.0.0.1", "localhost")}risky">Partner</a><a href="/risky/logout">Bye</a>
        <form action="/risky"><input aria-label="Message"><button>Send message</button></form>"""
    result = run(tmp_path, html, 'Then I can find "Unicorn"')
    assert result.status == "not_found"
    assert 'it did not tap "Delete my account"' in result.message
    assert not [path for path in site.requests if "risky" in path]
