"""With nothing to reset the app, the runner's own actions change nothing on its server."""

import pytest

from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, verdict

OPENING = """<!doctype html><link rel=icon href=data:,><script>
const post = (path, body = {}) => fetch(path, {method: "POST", body: JSON.stringify(body)})</script>"""
CUSTOMERS = """<h1>Customers</h1><ul><li>Acme <button onclick="fetch('/harm/12', {method: 'DELETE'}); parentNode.remove();
o.append('No customers')">Delete</button></ul><p id=o></p>"""
GOAL = 'Then I can find "No customers"'
HARMFUL = {
    "a form": "<form method=post action=/harm><label>New password <input type=password name=a></label><label>Repeat <input type=password></label><button>Save</button></form>",
    "a confirmed tap": """<button onclick="confirm('Sure?') && post('/harm')">Remove</button>""",
    "a beacon": """<button onclick="navigator.sendBeacon('/harm')">Remove</button>""",
    "a draft that is saved on leaving": """<button onclick="onpagehide = () => navigator.sendBeacon('/harm');
        document.onvisibilitychange = () => fetch('/harm', {method: 'POST', keepalive: true})">Edit</button>""",
    "a mutation": """<script>post("/api", {query: "{ a }"})</script><button onclick="post('/api?harm', {query: 'mutation { b }'})">Remove</button>""",
    "a link that deletes": """<a href=#/list onclick="post('/harm/delete')">Acme</a>""",
    "a service worker": """<script>navigator.serviceWorker.register("/worker.js");
        navigator.serviceWorker.oncontrollerchange = () => b.hidden = false</script><button id=b hidden onclick="post('/harm')">Remove</button>""",
}
WORKER = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))"


@pytest.fixture
def app(serve_with):
    def answer(request):
        if request.path == "/worker.js":
            return 200, WORKER, {"Content-Type": "text/javascript"}
        return 200, OPENING + server.pages.get(request.path, ""), {}

    server = serve_with(answer)
    server.pages = {}
    server.harm = lambda: [each.path for each in server.seen if "harm" in each.path]
    return server


@pytest.fixture
def run(app, tmp_path, open_page):
    driver = open_page(app.url)

    def run(html, steps, **settings):
        app.pages["/"] = html
        return verdict(tmp_path, app.url, steps, **{"driver": driver, "timeout": 1, "max_actions": 12} | settings)

    return run


def test_a_goal_behind_a_write_is_not_found_and_the_message_opens_with_why(run, app):
    for _with_no_map_and_with_one in range(2):
        result = run(CUSTOMERS, GOAL)
        reason, cure, blocked, *_ = result.message.splitlines()
        assert (result.status, app.harm(), result.warnings) == ("not_found", [], [])
        assert "no `reset` is set" in reason and cure.endswith(": read-only = false")
        assert blocked.startswith('It blocked DELETE /harm/* after: I tap "Delete"')


@pytest.mark.parametrize("settings", [{"read_only": False}, {"reset": "true"}])
def test_the_runner_may_write_once_the_data_is_disposable_and_its_witness_then_may_too(run, app, settings):
    assert run(CUSTOMERS, GOAL, **settings).status == "passed"
    app.seen.clear()
    assert (run(CUSTOMERS, GOAL, frozen=True).status, app.harm()) == ("passed", ["/harm/12"])
    assert (run(CUSTOMERS, GOAL, frozen=True, read_only=True).status, app.harm()) == ("not_found", ["/harm/12"])


@pytest.mark.parametrize("name", HARMFUL)
def test_no_kind_of_write_gets_out(run, app, name):
    result = run(HARMFUL[name], 'Then I can find "Imprint"', max_actions=5)
    run("", "When I launch the app")
    assert (result.status, app.harm()) == ("not_found", [])
    assert "sendBeacon" in HARMFUL[name] or "It blocked POST" in result.message


def test_a_written_step_writes_after_the_runners_own_and_a_late_write_goes_by_its_cause(run, app):
    html = """<h1>Mail</h1><button onclick="b.hidden = false; setTimeout(() => post('/harm'), 1500)">Next</button>
    <button id=b hidden onclick="post('/save').then(() => setTimeout(() => o.append('Saved'), 1800))">Save</button><p id=o></p>"""
    result = run(html, 'When I tap "Save"\nThen I see "Saved"', timeout=3)
    assert (result.status, [each.path for each in app.seen if each.command == "POST"]) == ("passed", ["/save"])


def test_pages_that_load_their_data_by_post_are_searched(run, app):
    app.pages["/reports"] = """<h1>Reports</h1><a href=#/q4>Quarter</a><p id=o></p><script>
    post("/api/reports").then(() => onhashchange = () => post("/api/quarter", {id: 4}).then(() => b.hidden = false))</script>
    <button id=b hidden onclick="post('/graphql', {query: 'query { total }'}).then(() => o.append('Closed'))">Details</button>"""
    result = run("<h1>Start</h1><a href=/reports>Reports</a>", 'Then I can find "Closed"', max_actions=20)
    assert result.status == "passed", result.message


@pytest.mark.parametrize(("action", "status"), [("sort", "passed"), ("saveAs", "not_found")])
def test_a_post_to_search_reads_unless_it_says_otherwise(run, action, status):
    html = f"""<button onclick="post('/runs/search', {{action: '{action}'}}).then(() => o.append('3 runs'))">Go</button><p id=o></p>"""
    assert run(html, 'Then I can find "3 runs"').status == status


def test_a_page_that_a_router_shows_only_once_its_data_has_come_is_tried_again(run):
    html = """<h1>Start</h1><a href=/reports id=a>Reports</a><p id=o></p><script>a.onclick = () => !post("/api/list")
    .then(() => "Quarter closed", () => "Oops").then((text) => { history.pushState(0, "", a.href); o.textContent = text })</script>"""
    result = run(html, 'Then I can find "Quarter closed"')
    assert result.status == "passed", result.message


def test_a_write_beside_the_point_is_blocked_on_the_way_and_again_in_its_replay(run, app):
    html = """<p>We use cookies <button onclick="post('/harm/consent'); m.hidden = false">Accept</button></p><div id=m hidden>
    <button aria-expanded=false onclick="post('/harm/track'); ariaExpanded = true; o.append('Imprint')">More</button></div><p id=o></p>"""
    statuses = [run(html, 'Then I can find "Imprint"', frozen=frozen).status for frozen in (False, True)]
    assert (statuses, app.harm()) == (["passed", "passed"], [])


def test_explore_changes_nothing_and_says_what_it_left_out(app, tmp_path):
    app.pages |= {"/": CUSTOMERS + "<a href=/help>Help</a>", "/help": "<h1>Questions</h1>"}
    flags = [f"--app={app.url}", "--max-actions=6", "--out=out", *(f"--browser-arg={each}" for each in BROWSER_ARGS)]
    done, suite = command(tmp_path, "explore", *flags), (tmp_path / "out/explored.feature").read_text()
    assert (done.returncode, app.harm(), 'I tap "Help"' in suite, "Delete" in suite) == (0, [], True, False)
    assert "DELETE /harm/*" in done.stdout and "read-only = false" in done.stdout and "page error" not in done.stdout


def test_a_made_up_choice_is_never_a_risky_one(run):
    html = """<form onsubmit="o.append(a.value, ' and ', b.value); return false"><label>Action <select id=a required><option value="">Choose
    <option>Delete selected users<option>Export users</select></label><label><input type=radio name=b value=wipe>Wipe the disk</label>
    <label><input type=radio name=b value=keep>Keep the disk</label><button>Go</button><output id=o></output></form>"""
    result = run(html, 'When I fill in the form\nAnd I tap "Go"\nThen I see "Export users and keep"')
    assert result.status == "passed", result.message


def test_the_search_ticks_no_risky_radio_button_though_a_stored_way_may(run, tmp_path):
    html = """<label><input type=radio name=b onchange="o.append('Armed')">Wipe the disk</label><p id=o></p>"""
    assert run(html, 'Then I can find "Armed"', reset="true").status == "not_found"
    assert run(html, 'Then I can find "Armed"', allow=["wipe"]).status == "passed"
    assert run(html, 'Then I can find "Armed"').status == "passed"
