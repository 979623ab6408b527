"""Pages that flicker, take things back or break down. Each broken page has a twin that works."""

import json

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, feature, verdict, way

ROW = "<ul><li>Milk</ul>"
TOAST = "<div class=toast>Saved</div>"


def timeline(start="", **later):
    """What the page shows before Go is tapped, and at each time in milliseconds after it."""
    changes = "".join(f"setTimeout(() => o.innerHTML = `{html}`, {at[1:]});" for at, html in later.items())
    return (
        f"<h1>App</h1><button id=b>Go</button><div id=o>{start}</div><script>b.onclick = () => {{{changes}}}</script>"
    )


def on_tap(script):
    return f"<h1>App</h1><a href=#x>Home</a><button id=b>Go</button><div id=o>{ROW}</div><script>b.onclick = () => {{{script}}}</script>"


GONE = '"Loading" disappears within 1.5 seconds'
NO_MILK = 'I do not see "Milk"'
CASES = {
    "a spinner that comes late and stays": (timeline(_200="Loading", _2400="Done"), GONE, "failed", "Too late"),
    "one that comes after the screen has settled": (timeline(_600="Loading", _2400="Done"), GONE, "failed", "Too late"),
    "one that does so before another step": (timeline(_0="Asked", _600="Loading", _2400="Done"), f'{GONE}\nWhen I tap "Go"', "failed", "Too late"),
    "one that goes in time": (timeline(_550="Loading", _700="Done"), GONE, "passed", ""),
    "a row that is back too late": (timeline(_0=ROW, _250="", _2000=ROW), 'I see "Milk" within 1 second', "failed", "Too late"),
    "one that leaves after the deadline": (timeline(_0=ROW, _1200="", _1500=ROW), 'I see "Milk" within 1 second', "failed", "not for good"),
    "one that is back in time": (timeline(_0=ROW, _250="", _600=ROW), 'I see "Milk" within 2 seconds', "passed", ""),
    "a row that a timer takes back": (timeline(_0=ROW, _700=""), 'I see "Milk"\nAnd I see "App"', "failed", "took it back"),
    "a text that a timer takes back": (timeline(_0="<p>Milk</p>", _700=""), 'I see "Milk"', "failed", "took it back"),
    "a count that a timer takes back": (timeline("Likes: 0", _0="Likes: 1", _700="Likes: 0"), '"Likes" is 1', "failed", "took it back"),
    "a status that turns into an error": (timeline(_0="<p role=status>Saved</p>", _700="<p role=status>Offline</p>"), 'I see "Saved"', "failed", "took it back"),
    "a status that fades": (timeline(_0="<p role=status>Kept</p>", _700=""), 'I see "Kept"', "passed", ""),
    "a toast that fades": (timeline(_0=TOAST, _700=""), 'I see "Saved" within 2 seconds\nAnd I do not see "Error"', "passed", ""),
    "one outcome that makes way for the next": (timeline(_0="Step 1", _900="Step 2"), 'I see "Step 1"\nAnd I see "Step 2"', "passed", ""),
    "a brief text": (timeline(_600="Flash", _900=""), 'I see "Flash" for 1 second', "failed", "It held for between"),
    "one that lasts": (timeline(_0="Flash", _2000=""), 'I see "Flash" for 500 ms', "passed", ""),
    "a page that throws and says so": (on_tap("document.body.innerHTML = '<h1>Application error</h1>'; throw Error()"), NO_MILK, "failed", "An error had"),
    "a part that throws and says so": (on_tap("o.innerHTML = 'Oops! <button>Retry</button>'; throw Error()"), NO_MILK, "failed", "An error had"),
    "an error that may have harmed nothing": (on_tap("o.innerHTML = ''; throw Error()"), NO_MILK, "inconclusive", "a script threw"),
    "a list that is still loading": (on_tap("o.innerHTML = '<progress></progress>'"), NO_MILK, "inconclusive", "still loading"),
    "a bar that shows a figure": (on_tap("o.innerHTML = '<progress value=1></progress>'"), NO_MILK, "passed", ""),
    "a line about loading the thing": (timeline(_0="<p>Loading Milk…</p>", _700="<p>None</p>"), 'I see "Milk"', "failed", "took it back"),
    "a line about loading": (timeline(_0="<p>Loading Milk…</p>", _700="<p>None</p>"), 'I see "Loading"', "passed", ""),
    "an alert that is retracted": (timeline(_0="<p role=alert>Saved</p>", _300="<p role=alert>Could not save</p>"), 'I see "Saved"', "failed", ""),
    "a status that goes back": (timeline("<p role=status>0 items</p>", _0="<p role=status>1 item</p>", _700="<p role=status>0 items</p>"), 'I see "1 item"', "failed", "took it back"),
    "a line that leaves a log": (timeline(_0="<p aria-live=polite>Hello</p>", _700=""), 'I see "Hello"', "failed", "took it back"),
    "a button that says so for a moment": (timeline(_0="<button>Copied!</button>", _700="<button>Copy</button>"), 'I see "Copied!"', "passed", ""),
    "a rollback by an interval": (on_tap("o.append('Eggs'); let n = 0; const i = setInterval(() => ++n > 8 && (o.innerHTML = '', clearInterval(i)), 100)"), 'I see "Eggs"', "failed", "took it back"),
    "an error page after a further step": (timeline(ROW, _0="Something went wrong"), f'I wait 0 seconds\nThen {NO_MILK}', "failed", "An error had"),
    "an empty result that is sorry": (timeline(ROW, _0="Oops, no results"), NO_MILK, "passed", ""),
    "what comes after its forbidden time": (timeline(_1800="Hint"), 'I do not see "Hint" for 500 ms\nAnd I see "Hint" within 4 seconds', "passed", ""),
    "what comes within it": (timeline(_600="Hint"), 'I do not see "Hint" for 2 seconds\nAnd I see "Hint" within 4 seconds', "failed", '"Hint" appeared'),
    "a row under a dialog": (on_tap("document.body.insertAdjacentHTML('beforeend', '<dialog id=d style=inset:0;margin:0;width:90%;height:50%>Sure?</dialog>'); d.showModal()"), NO_MILK, "failed", "still there"),
    "a list that has loaded": (timeline(ROW, _0="Loading…", _700="<ul><li>Eggs</ul>"), NO_MILK, "passed", ""),
}  # fmt: skip


@pytest.fixture(scope="module")
def run(site, browser):
    driver = WebDriver(site.url + "page", browser)

    def run(folder, html, steps, tags="", timeout=3, **settings):
        site.pages["/page"] = f"<!doctype html><meta charset=utf-8>{html}"
        return verdict(folder, site.url + "page", steps, tags, driver=driver, timeout=timeout, **settings)

    return run


@pytest.mark.parametrize("name", CASES)
def test_outcomes_over_time(run, tmp_path, name):
    html, outcome, status, words = CASES[name]
    result = run(tmp_path, html, f'When I tap "Go"\nThen {outcome}', timeout=3 if "seconds" in outcome else 1.5)
    assert (result.status, words in result.message) == (status, True), result.message


@pytest.mark.parametrize(
    ("html", "outcome", "status"),
    [
        (timeline(_600="Flash", _900=""), 'I see "Flash" for 1 second', "not_found"),
        (timeline(_0="<ul><li>Eggs</ul>"), 'I do not see "Error" in the row with "Milk"', "not_found"),
        (timeline(_0=ROW, _700=""), 'I see "Milk"', "not_found"),
        ("<button onclick=\"n.append('I')\">Go</button><p id=n></p>", 'I see "II" for 300 ms', "passed"),
    ],
)
def test_possible_has_the_same_judge(run, tmp_path, html, outcome, status):
    result = run(tmp_path, html, f'When I tap "Go"\nThen {outcome}', "@possible", timeout=1, max_actions=12)
    assert result.status == status, result.message


@pytest.mark.parametrize(("comes", "status"), [(2000, "passed"), (0, "not_found")])
def test_a_formula_may_forbid_at_first_what_it_asks_for_later(run, tmp_path, comes, status):
    html = f"<p id=o>Hello</p><script>setTimeout(() => o.textContent = 'Ready', {comes})</script>"
    steps = 'Then the formula holds:\n"""\nG[0,1s] ![text ~ "Ready"] & F [text ~ "Ready"]\n"""'
    assert run(tmp_path, html, steps, max_actions=10).status == status


@pytest.mark.parametrize(("comes", "status"), [(9000, "passed"), (700, "not_found")])
def test_a_window_that_must_stay_clean_is_watched_to_its_end(run, tmp_path, comes, status):
    steps = 'When I tap "Go"\nThen the formula holds:\n"""\nG[0,1500ms] ![text ~ "Error"]\n"""'
    assert run(tmp_path, timeline(**{f"_{comes}": "Error"}), steps, max_actions=10).status == status


MENU = (
    """<button onclick="o.innerHTML = `<button onclick='o.textContent = 42'>Go</button>`">Open</button><p id=o></p>"""
)
BANNER = (
    "<dialog id=d>We use cookies <button onclick='d.close()'>Dismiss</button></dialog><script>d.showModal()</script>"
)


def test_a_frozen_replay_closes_only_the_banners_that_are_named(run, tmp_path):
    steps = 'When I tap "Go"\nThen I see "42"'
    assert way(run(tmp_path, MENU, steps)) == ['I tap "Open"', 'I tap "Go"']
    assert run(tmp_path, MENU + BANNER, steps, frozen=True, timeout=0.3).status == "not_found"
    for name in ("Dismiss", "We use cookies"):
        result = run(tmp_path, MENU + BANNER, steps, frozen=True, dismiss=[name], strict=True)
        assert (result.status, 'asks: I tap "Dismiss"' in result.warnings[0]) == ("passed", True)
    assert "not on the stored way" in run(tmp_path, MENU + BANNER, steps).warnings[0]


def test_a_banner_is_dismissed_between_written_steps_but_never_to_make_it_absent(run, tmp_path):
    html, steps = (
        MENU + BANNER.replace("d.showModal()", "onclick = () => (onclick = null, d.showModal())"),
        'When I tap "Open"\nAnd I tap "Go"',
    )
    assert run(tmp_path, html, f'{steps}\nThen I see "42"', dismiss=["Dismiss"]).status == "passed"
    assert (
        run(tmp_path, html, f'{steps}\nThen I do not see "cookies"', dismiss=["Dismiss"], timeout=0.3).status
        == "failed"
    )


@pytest.mark.parametrize(
    ("script", "warns"),
    [
        ("n.textContent = '1 items'", True),
        ("n.after('1 items'); fetch('/x', {method: 'POST'})", True),
        ("n.after('1 items'); localStorage.n = 1", True),
        ("n.after('1 items')", False),
    ],
)
def test_a_search_is_seen_to_change_data_whatever_its_buttons_say(run, tmp_path, script, warns):
    html = f'<p id=n>0 items</p><button onclick="{script}">Hm</button>'
    result = run(tmp_path, html, 'Then I can find "1 items"', read_only=False)
    assert (result.status, any("changed data" in each for each in result.warnings)) == ("passed", warns)


def test_a_password_is_a_secret_however_it_was_given(site, tmp_path):
    site.pages[
        "/gate"
    ] = """<form onsubmit="o.textContent = w.value == 'hunter2x' ? 'Inside' : 'No ' + w.value; return false">
        <label>Magic word <input id=w type=password></label><button>Log in</button></form><p id=o></p>"""
    feature(
        tmp_path,
        'Then I can find "Inside"\nScenario: Literal\nWhen I type "s3same" into "Magic word" and press Enter\nThen I see "Inside"',
    )
    flags = [
        "run",
        f"--app={site.url}gate",
        "--timeout=0.3",
        "--json=out.json",
        "--junit=out.xml",
        "--traces=traces",
        "-v",
    ]
    flags += [f"--browser-arg={each}" for each in BROWSER_ARGS]
    output = "".join(
        command(tmp_path, *flags, "--values=Magic word=hunter2x", *more).output
        for more in ([], ["--frozen", "features/test.feature:2"])
    )
    [replayed] = json.loads((tmp_path / "out.json").read_text())["scenarios"]
    assert (replayed["status"], '"No ***"' in output) == ("passed", True)
    files = b"".join(p.read_bytes() for p in tmp_path.rglob("*") if p.is_file() and p.suffix != ".feature")
    assert [word for word in ("hunter2x", "s3same") if word in output or word.encode() in files] == []
    assert "${values.Magic word}" in command(tmp_path, *flags, "features/test.feature:2").output


def test_a_frozen_witness_keeps_its_risky_sounding_action_unless_avoid_names_it(run, tmp_path):
    page = """<button onclick="next.hidden = false">Publish</button>
    <button id=next hidden onclick="out.textContent = 'Shared'">Share</button><p id=out></p>"""
    steps = 'When I tap "Share"\nThen I see "Shared"'
    assert run(tmp_path, page, steps, allow=["publish"]).status == "passed"
    assert run(tmp_path, page, steps, frozen=True).status == "passed"
    assert run(tmp_path, page, steps, frozen=True, avoid=["publish"], timeout=0.3).status == "not_found"


def test_a_failure_on_a_long_page_names_what_the_action_brought(run, tmp_path):
    page = "".join(f"<p>Entry {number}</p>" for number in range(30))
    page += """<button onclick="this.textContent = 'Stuck'">Add</button>"""
    result = run(tmp_path, page, 'When I tap "Add"\nThen I see "Added"', timeout=0.3)
    assert result.status == "failed" and 'New after the action: "Stuck".' in result.message


@pytest.mark.parametrize(
    ("first", "name", "reason"), [("5", "", None), ("", "", "ambiguous"), ("5", "Tea", "ambiguous")]
)
def test_a_blank_row_for_one_more_record_is_no_rival(run, tmp_path, first, name, reason):
    page = f"""<table><tr><th>Item<th>Price<tr><td>Milk<td><input value="{first}" oninput="out.textContent = 'Changed'">
    <tr><td>{name}<td><input></table><p id=out></p>"""
    assert run(tmp_path, page, 'When I set "Price" to "7"\nThen I see "Changed"', timeout=0.5).reason == reason
