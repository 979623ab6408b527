"""An action's own work is recorded and awaited, and the page's background work is neither."""

import pytest

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, blank_ids
from gherkin2ltl_runner.gui.model.screen import LoadState
from gherkin2ltl_runner.gui.session.session import Session
from tests.twins import Twins, runner

POST = "fetch('/api/{}', {{method: 'POST', body: JSON.stringify({})}})".format
SAVE = POST("200/save", "{}")
HOPS = {
    "a timer": "setTimeout(go, 50)",
    "an interval that is cleared at its first tick": "const id = setInterval(() => { clearInterval(id); go() }, 50)",
    "a frame": "requestAnimationFrame(go)",
    "an idle callback": "requestIdleCallback(go)",
    "a posted message": "const {port1, port2} = new MessageChannel(); port1.onmessage = go; port2.postMessage(0)",
    "a posted task": "scheduler.postTask(go)",
    "await": "(async () => { await (await fetch('/faults.js')).text(); await null; go() })()",
    "an XMLHttpRequest": "const x = new XMLHttpRequest(); x.onload = go; x.open('GET', '/faults.js'); x.send()",
    "a worker": "worker.onmessage = go; worker.postMessage(0)",
    "the database": "indexedDB.open('shop').onsuccess = go",
}
WORKER = "const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(() => postMessage(0), 50)'])));"


@pytest.fixture(scope="module")
def tap(site, browser):
    """Load a page with a script, tap its button, and give the session."""
    driver = WebDriver(site.url + "page", browser)

    def tap(on_tap, on_load="", name="Go", skips_time=False):
        site.pages["/page"] = f"""<!doctype html><button id=b>Go</button> <a href="#next">Next</a><p id=out></p>
            <script>b.onclick = () => {{ {on_tap} }}; {on_load}</script>"""
        session = Session(driver)
        session.skips_time = skips_time
        session.reset()
        session.act(Action(Verb.TAP, Target(name)))
        return session

    return tap


def writes(session):
    return [str(request) for request in session.here.cause.effects.writes]


@pytest.mark.parametrize("hop", HOPS)
def test_a_cause_is_carried_through(tap, hop):
    """The same hop in a loop that the load began is background."""
    loop = f"setInterval(() => {{ const go = () => {POST('200/poll', '{}')}; {HOPS[hop]} }}, 70)"
    if hop in ("a worker", "a posted message"):
        loop = loop.replace("worker", "other")
    session = tap(f"const go = () => {SAVE}; {HOPS[hop]}", WORKER + WORKER.replace("worker", "other") + loop)
    assert writes(session) == ["POST /api/*/save"]
    assert session.here.effects.accepted_writes


def test_the_record_has_statuses_errors_and_changed_keys_but_no_values(tap):
    session = tap(
        f"""localStorage.basket = 'secret'; document.cookie = 'seen=secret'; {POST("403/orders/17?token=secret", "'secret'")};
        fetch('/api/0/lost', {{method: 'PUT'}}).catch(() => {{}}); setTimeout(() => missing(), 150)""",
        "localStorage.theme = 'dark'; document.cookie = 'old=1'; setInterval(() => elsewhere(), 40)",
    )
    effects = session.here.effects
    assert [(str(each), each.status) for each in effects.requests] == [
        ("POST /api/*/orders/*", 403),
        ("PUT /api/*/lost", NO_ANSWER),
    ]
    assert (
        session.here.sent <= effects.requests[0].sent <= effects.requests[0].answered <= session.here.readings[-1].end
    )
    assert effects.errors == ("ReferenceError: missing is not defined",)
    assert (effects.storage, effects.cookies, "secret" in repr(effects)) == ({"basket"}, {"seen"}, False)


@pytest.mark.parametrize(
    ("on_load", "on_tap", "is_write"),
    [
        ("", "{query: 'query Books { books { id } }'}", False),
        ("{query: '{ books }'}", "{query: 'mutation { burn }'}", True),
        ("", "[{query: '{ books }'}, {query: '# x\\nmutation { burn }'}]", True),
        ("", "{query: 'books'}", True),
        ("{method: 'list', page: 1}", "{method: 'list', page: 2}", False),
        ("{method: 'list', page: 1}", "{method: 'burn', page: 1}", True),
        ("{filter: ''}", "{title: 'Emma'}", True),
    ],
)
def test_a_post_is_a_read_if_it_is_a_query_or_a_load_sends_its_like(tap, request, on_load, on_tap, is_write):
    address = f"200/case{request.node.callspec.indices['on_tap']}"
    session = tap(POST(address, on_tap), on_load and POST(address, on_load))
    assert [each.is_write for each in session.here.effects.requests] == [is_write]


def test_what_following_a_link_sends_is_a_read(tap):
    session = tap("", f"onhashchange = () => {POST('200/rows', '{}')}", name="Next")
    assert [each.is_write for each in session.here.effects.requests] == [False]


def test_late_work_goes_on_the_record_of_its_action(tap):
    session = tap(f"out.textContent = 'Undo'; setTimeout(() => {SAVE}, 3000)", skips_time=True)
    assert (writes(session), session.screen.motion) == ([], LoadState.EXPECTED)
    session.wait(session.clock.now() + 5, lambda screen: screen.motion == LoadState.STILL)
    assert writes(session) == ["POST /api/*/save"]
    assert not session.here.effects.requests


def test_a_poll_that_an_action_starts_does_not_hold_it_up(tap):
    session = tap(
        "const poll = () => fetch('/faults.js').then(() => setTimeout(poll, 250 + Math.random())); poll()",
        skips_time=True,
    )
    assert session.screen.motion == LoadState.EXPECTED
    assert len(session.here.effects.requests) <= 3


def test_ids_are_blanked_and_words_are_not():
    paths = "/v2/orders/17/9f1c2d3e-77aa-4b1c-8d2e-0123456789ab/ada@example.org/registered-models/01HZX3K9Q8WJ5T?key=1"
    assert blank_ids(paths) == "/v2/orders/*/*/*/registered-models/*"


PEOPLE = """<label>Filter <input id=q></label> <label><input type=checkbox id=last> Late names</label><p id=chips></p><ul id=list></ul>
    <script>const all = ["Abe", "Kit", "Zoe"], found = () => all.filter((name) => name.includes(q.value) && (!last.checked || name > "M"));
    const draw = () => list.innerHTML = found().map((name) => `<li>${name} <button onclick="say('Viewing ${name}')">View</button>`).join("");
    draw(); %s</script>"""
FILTERED = (
    'And I type "Zoe" into "Filter"\nAnd I tap the first "View"\nThen I see "Viewing"\nAnd I do not see "Viewing Abe"'
)
DEBOUNCES = {
    "a timer that is set anew": "let due; q.oninput = () => { chips.textContent = 'Searching'; clearTimeout(due); due = setTimeout(draw, 1200) }",
    "an interval, as in RxJS": "let due; q.oninput = () => { clearInterval(due); due = setInterval(() => { clearInterval(due); draw() }, 300) }",
    "a timer that renews itself, as in lodash": """let at, due; const check = () => { const left = at + 800 - Date.now(); due = left > 0 ? setTimeout(check, left) : draw() };
        q.oninput = () => { at = Date.now() + 100; due ||= setTimeout(check, 800) }""",
}
ORDERS = """<style>.bar {height: 18px; background: #ddd; animation: pulse 1s infinite} @keyframes pulse {to {opacity: .4}}</style>
    <button id=b>Orders</button><div id=list>Cancelled orders are kept</div><script>const rows = ["Paid", "Sent"], show = () => list.textContent = rows.join(" ");
    b.onclick = () => { list.innerHTML = "<div class=bar></div>"; %s }</script>"""
NONE_CANCELLED = 'And I tap "Orders"\nThen I do not see "Cancelled"\nWhen I tap "Start"'
TWINS = {
    **{
        f"a debounce by {name}": Twins(PEOPLE % script, FILTERED, "name.includes(q.value)", "true", "Viewing Abe")
        for name, script in DEBOUNCES.items()
    },
    "a debounce after a tap that shows something": Twins(
        PEOPLE % "last.onchange = () => { chips.textContent = 'From M'; setTimeout(draw, 800) }",
        'And I check "Late names"\nAnd I tap the first "View"\nThen I see "Viewing"\nAnd I do not see "Viewing Abe"',
        'name > "M"',
        "true",
        "Viewing Abe",
    ),
    "an autosave": Twins(
        "<label>Notes <input id=n></label><script>n.value = localStorage.n ?? ''; n.oninput = () => setTimeout(() => localStorage.n = n.value, 800)</script>",
        'And I type "Rope" into "Notes"\nAnd I reload the page\nThen the "Notes" field contains "Rope"',
        "localStorage.n = n.value",
        "0",
    ),
    "late hydration": Twins(
        "<button id=b>Join</button><script>onload = () => setTimeout(() => requestIdleCallback(() => b.onclick = () => say('Welcome')), 1100)</script>",
        'And I tap "Join"\nThen I see "Welcome"\nAnd I do not see "nobody"',
        "Welcome",
        "Welcome nobody",
    ),
    "grey bars while a worker reads": Twins(
        ORDERS % f"{WORKER.replace('50', '600')} worker.onmessage = show; worker.postMessage(0)", NONE_CANCELLED, "Sent", "Cancelled"
    ),
    "grey bars until a timer": Twins(ORDERS % "setTimeout(show, 1100)", NONE_CANCELLED, "Sent", "Cancelled", "is still on the screen"),
    "polls that overlap": Twins(
        "<button onclick=\"say('Archived')\">Archive</button><script>setInterval(() => fetch('/slow?0.6'), 250)</script>",
        'And I wait 0.3 seconds\nAnd I tap "Archive"\nThen I see "Archived"\nAnd I do not see "Error"',
        "Archived",
        "Archived Error",
    ),
    "a toast's own button": Twins(
        """<button id=b>Delete</button><div id=t></div><script>b.onclick = () => { say("Gone");
        t.innerHTML = `<p role=alert>Deleted <button onclick="say('Restored')">Undo</button>`; setTimeout(() => t.innerHTML = "", 1800) }</script>""",
        'And I tap "Delete"\nThen I see "Deleted"\nWhen I tap "Undo"\nThen I see "Restored"\nAnd I do not see "nothing"',
        "say('Restored')",
        "say('Restored nothing')",
    ),
    "a message that an animation fades in and out": Twins(
        """<style>#t {opacity: 0} #t.on {animation: flash .9s} @keyframes flash {20%, 80% {opacity: 1}}</style>
        <button onclick="t.className = 'on'">Save</button><p id=t role=alert>Saved</p>""",
        'And I tap "Save"\nThen I see "Saved"',
        "t.className = 'on'",
        "",
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
def run(site, browser):
    return runner(site, browser)


@pytest.mark.parametrize("name", TWINS)
def test_an_action_waits_for_its_own_work(run, tmp_path, name):
    html, steps, sound, faulty, says = TWINS[name]
    assert sound in html
    passed, broken = (
        run(tmp_path / kind, page, steps) for kind, page in (("a", html), ("b", html.replace(sound, faulty, 1)))
    )
    assert passed.status == "passed", passed.message
    assert (broken.status in ("failed", "inconclusive"), says in broken.message) == (True, True), broken.message


def test_the_first_reading_after_a_reload_is_not_of_the_old_page(run, tmp_path):
    html = "<button onclick=\"say('Milk')\">Add</button>"
    result = run(tmp_path, html, 'And I tap "Add"\nAnd I reload the page\nThen I see "Milk"', timeout=0.5)
    assert (result.status, "for a moment" in result.message) == ("failed", False), result.message


def test_an_endless_redirect_is_named(run, site, tmp_path):
    site.pages["/loop"] = "<script>location.replace('/loop')</script>"
    result = run(tmp_path, "<a href=/loop>Account</a>", 'And I tap "Account"\nThen I see "Account"', timeout=10)
    assert (result.status, "redirects without end, at /loop" in result.message) == ("failed", True), result.message
