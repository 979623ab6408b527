"""The report of one run on a small web shop: its map, and what each step caused."""

import re
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from gherkin2ltl_runner.reports.html import to_html
from gherkin2ltl_runner.reports.screen_graph import ScreenGraph
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.runner import Runner
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS
from tests.helpers import audited, command, compiled, feature, verdicts, write
from tests.reports.maps import follow_shortest_arrows
from tests.reports.test_report_page import card

HOME = "<a href=/shop>Home</a>"
PAGES = {
    "/shop": "<h1>Shop</h1><a href=/tea>Tea</a> <a href=/basket>Basket</a> <a href=/wizard/1>Join</a> <a href=/orders>Orders</a>",
    "/tea": """<h1>Tea</h1><button onclick="localStorage.item = 1; location = '/basket'">Add to basket</button>""",
    "/basket": "<h1>Basket</h1><p id=p></p><script>p.innerHTML = localStorage.item ? '<a href=/checkout>Checkout</a>' : 'Empty'</script>",
    "/checkout": "<h1>Checkout</h1><a href=/terms>Terms</a>",
    "/terms": "<h1>Terms</h1>",
    "/wizard/1": "<h1>Join us</h1><a href=/wizard/2>Next</a>",
    "/wizard/2": "<h1>Join us</h1><a href=/wizard/3>Next</a>",
    "/wizard/3": "<h1>Join us</h1><p>That is all</p>",
    "/orders": "<h1>Orders</h1><ul><li><a href=/orders/1>Monday</a><li><a href=/orders/2>Friday</a></ul>",
    "/orders/1": "<h1>Order 1</h1><script>history.replaceState(0, '', '/orders/1/lines')</script>",
    "/orders/2": "<h1>Order 2</h1><script>history.replaceState(0, '', '/orders/2/lines')</script>",
}
PEOPLE = """<h1>People</h1><ul><li>Emma <button>Delete</button><li>Noah</ul><label>Name <input></label><p id=said></p>
<button>Save</button> <button onclick="fetch('/api/500/people', {method: 'POST'})">Invite</button>
<button onclick="null.sort()">Sort</button> <button onclick="said.textContent = 'Sent'; %s">Send</button>"""
SENDS = "fetch('/api/200/mail', {method: 'POST'}).then(() => said.textContent = 'Delivered')"
FEATURE = """
    Feature: Shop
      Scenario: Buying
        When I tap "Tea"
        And I tap "Add to basket"
        And I tap "Checkout"
        And I tap "Terms"
        And I go back
        Then I am on the "Checkout" page
      Scenario: Joining
        When I tap "Join"
        Then I see "Join us"
      Scenario: Lost
        Then I can find "Unicorn"
      Scenario: Deleting
        Given I open "/people"
        When I tap "Delete"
        Then I do not see "Emma"
      Scenario: Saving
        Given I open "/people"
        When I type "Ada" into "Name"
        And I tap "Save"
        Then I see "Ada"
      Scenario: Inviting
        Given I open "/people"
        When I tap "Invite"
        Then I see "Invited"
      Scenario: Sorting
        Given I open "/people"
        When I tap "Sort"
        Then I see "Sorted"
      Scenario: Sending
        Given I open "/people"
        When I tap "Send"
        Then I see "Delivered"
"""


@pytest.fixture(scope="module")
def run(site, browser, tmp_path_factory):
    root, app = tmp_path_factory.mktemp("shop"), site.url + "shop"
    site.pages |= {path: page + HOME for path, page in PAGES.items()} | {"/people": PEOPLE % SENDS}
    with Runner(Settings(root=root, app=app, timeout=0.3, max_actions=40, real_time=True)) as runner:
        worker = runner.worker(WebDriver(app, browser))
        scenarios = runner.load([write(root / "features/shop.feature", FEATURE)])
        results = [audited(runner.run_one(scenario, worker)) for scenario in scenarios]
        html = to_html(results, [worker.context.app_model], app, runner.secrets)
        yield SimpleNamespace(
            results={result.scenario.written.name: result for result in results},
            graph=ScreenGraph([worker.context.app_model], results),
            again=lambda name: runner.run_one(next(each for each in scenarios if each.written.name == name), worker),
            session=worker.context.session,
            report=write(root / "report.html", html).as_uri(),
        )


@pytest.fixture
def report(page, run):
    page.goto(run.report)
    return page


def test_the_map_takes_the_way_that_fills_the_basket_and_never_goes_back(report):
    labels = report.locator(".arrow.shortest > title").all_text_contents()
    assert 'tap "Add to basket", tap "Checkout"' in labels  # the shortest way to the basket finds it empty
    assert "go back" not in report.locator(".atlas").text_content()


@pytest.mark.long
def test_the_maps_shortest_ways_replay(run):
    ends = follow_shortest_arrows(run.graph, run.session)
    assert len(ends) == len(run.graph.nodes) - 1
    assert [wanted for wanted, _ in ends] == [reached for _, reached in ends]


def test_a_wizards_pages_are_apart_a_lists_items_are_one_and_the_untested_are_listed(report):
    unvisited = report.locator(".unvisited-list li").all_inner_texts()
    assert sorted(re.sub(r"Order \d", "Order", name) for name in unvisited) == [
        "Join us (/wizard/2)",
        "Join us (/wizard/3)",
        "Order",
        "Orders",
    ]
    report.locator(".unvisited-list").get_by_role("button", name="/wizard/3").click()
    expect(report.locator(".places > :visible")).to_contain_text("Join us (/wizard/3)")
    way = report.locator(".places > :visible .way li").all_inner_texts()
    assert way[-3:] == ['I tap "Join"', 'I tap "Next"', 'I tap "Next"']  # after a write, if it was only seen after one
    report.locator(".node", has=report.get_by_text("Checkout", exact=True)).press("Enter")
    way = ['I tap "Tea"', 'I tap "Add to basket"', 'I tap "Checkout"']
    expect(report.locator(".places > :visible .way li")).to_have_text(way)


@pytest.mark.parametrize(
    ("name", "sentences", "caused"),
    [
        ("Deleting", r'"Delete" did nothing: it sent no request.* "Emma" is still in the list\.', "Nothing happened"),
        ("Saving", r'"Save" did nothing.* "Ada" was only typed into "Name"', "Nothing happened"),
        ("Inviting", r'"Invite" ran into an error on the server \(POST /api/\*/people answered 500\)', "500 POST /api"),
        ("Sorting", r'"Sort" ran into an error in the page \(TypeError', "page error TypeError"),
    ],
)
def test_a_failure_opens_with_its_cause_and_the_step_shows_it(run, report, name, sentences, caused):
    result = run.results[name]
    assert (result.status, bool(re.match(sentences, result.message))) == ("failed", True), result.message
    failure = card(report, name)
    expect(failure.locator(".steps .caused")).to_contain_text(caused)
    failure.locator(".steps").get_by_role("button", name="I tap").click()
    expect(failure.locator(".shown .caused")).to_contain_text(caused)


def test_a_sound_step_shows_its_request_and_no_trouble_and_the_pass_says_where(run, report, serious_faults):
    sending = card(report, "Sending")
    sending.locator("> summary").click()
    sending.get_by_role("button", name='I tap "Send"').click()
    expect(sending.locator(".shown .caused")).to_have_text("200 POST /api/*/mail")
    expect(sending.locator(".steps .caused")).to_have_count(0)
    expect(sending.locator(".tested-on")).to_have_text('Tested on "People" (/people).')
    assert 'Tested on "Shop" (/shop), ending on "Checkout" (/checkout).' in account(run.results["Buying"])
    assert serious_faults() == []


def test_a_failure_names_the_write_that_has_gone(run, site):
    site.pages["/people"] = PEOPLE % ""
    result = run.again("Sending")
    assert result.message.startswith('"Send" sent nothing to be saved, though it used to (POST /api/*/mail).')


def test_a_report_counts_screens_one_way(run, report):
    counts = re.findall(r"(\d+) screens", report.locator("body").text_content())
    assert counts == [str(report.locator(".map .node").count())]


@pytest.mark.long
def test_a_not_found_that_the_given_causes_blames_the_given(page, site, tmp_path):
    site.pages |= {path: page + HOME for path, page in PAGES.items()}
    scenarios = compiled(feature(tmp_path, 'Given I am on the "Shop" page\nWhen I tap "Monday"'))
    results = verdicts(scenarios, tmp_path, site.url + "shop", max_actions=40, timeout=0.3, browser_arg=BROWSER_ARGS)
    page.goto(write(tmp_path / "report.html", to_html(results, [], "", Secrets())).as_uri())
    expect(page.locator(".verdict.not_found")).to_contain_text('later I tap "Monday"')
    assert not re.search("budget|max-actions|a bug", page.inner_text("main"))


@pytest.mark.long
def test_playwrights_trace_is_kept_on_request_for_what_is_not_green(page, site, tmp_path):
    site.pages["/traced"] = PEOPLE % SENDS
    feature(
        tmp_path, 'When I tap "Send"\nThen I see "Delivered"\nScenario: B\nWhen I tap "Invite"\nThen I see "Invited"'
    )
    options = ["--app", site.url + "traced", "--timeout", 1, *(f"--browser-arg={each}" for each in BROWSER_ARGS)]
    done = command(tmp_path, "run", *options, "--report", "out/report.html", "--playwright-traces", "kept traces")
    (trace,) = tmp_path.rglob("*.zip")
    assert "raw page data" in done.stdout
    with ZipFile(trace) as archive:
        requests = archive.read("trace.network").decode()
    assert ("/api/500/people" in requests, "/api/200/mail" in requests) == (True, False)
    page.goto((tmp_path / "out/report.html").as_uri())
    link = page.get_by_role("link", name="Playwright")
    assert link.evaluate("(link) => link.href") == trace.as_uri()
    expect(link.locator("..")).to_contain_text("raw page data")


@pytest.mark.long
def test_a_copied_finding_fails_while_its_fault_is_there_and_a_broken_page_is_one_finding(page, site, tmp_path):
    tools = """<h1>Tools</h1><a href=/broken>Report</a> <button onclick="%s">Sort</button>
    <button onclick="fetch('/notes.txt')">Load</button>"""
    site.pages["/tools"], app = tools % "null.sort()", site.url + "tools"
    options = [f"--browser-arg={each}" for each in BROWSER_ARGS]
    command(tmp_path, "explore", "--app", app, "--out", "out", "--max-actions", 12, *options)
    page.goto((tmp_path / "out/report.html").as_uri())
    kinds = page.locator(".card > summary > .status").all_inner_texts()
    assert sorted(kinds) == ["crash", "failed request", "page error"]
    copied = [
        page.locator(".card pre").nth(kinds.index(kind)).inner_text() for kind in ("failed request", "page error")
    ]
    scenarios = compiled(write(tmp_path / "copied.feature", "\n".join(["Feature: F", *copied])))

    def statuses():
        return {each.status for each in verdicts(scenarios, tmp_path, app, timeout=1, browser_arg=BROWSER_ARGS)}

    assert statuses() == {"failed"}
    site.pages |= {"/tools": tools % "", "/notes.txt": "Milk"}
    assert statuses() == {"passed"}
