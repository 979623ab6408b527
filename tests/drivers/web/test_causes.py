"""An action's own work is recorded and awaited, and the page's background work is neither."""

import pytest

from gherkin2ltl.language.ir.steps import Action, Target
from gherkin2ltl.language.ir.verbs import Verb
from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.gui.model.effects import NO_ANSWER, blank_ids
from gherkin2ltl_runner.gui.model.screen import LoadState
from gherkin2ltl_runner.gui.session.session import Session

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
