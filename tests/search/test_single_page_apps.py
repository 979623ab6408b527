"""Finding the way in apps of dialogs, drawers, modes and editions."""

from pathlib import Path

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict, way

BOAT = """When I type "Skua" into "Vessel name"
And I tap "Choose berth"
And I tap "West quay"
And I tap "Register"
Then I see "West quay" in the row with "Skua\""""
PACKET = 'Given I see "New packet"\nWhen I type "Sorrel" into "Plant"\nAnd I tap "Store"\nThen I see "Sorrel"'
TREE = """Given I tap "Bramley"
When I tap "Relabel"
And I type "Old faithful" into "Label"
And I tap "Keep"
Then I see "Old faithful\""""


def page(name):
    return (Path(__file__).parent / "pages" / f"{name}.html").read_text("utf-8")


@pytest.fixture
def run(site, browser, tmp_path):
    def run(html, steps, max_actions=30):
        site.pages["/app"] = html
        url = site.url + "app"
        return verdict(tmp_path, url, steps, driver=WebDriver(url, browser), timeout=0.5, max_actions=max_actions)

    return run


def test_a_big_dialog_does_not_hold_up_pages_that_differ_only_in_a_parameter(run):
    result = run(
        page("stockroom"), 'When I type "Ochre" into "shade"\nAnd I tap "Put away"\nThen I see "Stocked Ochre"'
    )
    assert (result.status, way(result)[:2]) == ("passed", ['I tap "paints"', 'I tap "New entry"']), result.message


@pytest.mark.parametrize(("stores", "status"), [("boats.push(b)", "passed"), ("0", "failed")])
def test_the_blank_drawer_is_taken_and_not_a_rows_own(run, stores, status):
    result = run(page("boats").replace("boats.push(b)", stores), BOAT)
    assert (result.status, way(result)[0]) == (status, 'I tap "Another"'), result.message


@pytest.mark.parametrize(
    ("condition", "status"), [('if (what == "shed") names.shed', "failed"), ("names[what]", "passed")]
)
def test_the_page_that_a_given_opened_comes_first_though_the_map_knows_another(run, condition, status):
    html = page("orchard").replace('if (what == "shed") names.shed', condition)
    assert run(html, 'Given I tap "Sheds"\nWhen I tap "Relabel"\nThen I see "Label"').status == "passed"
    result = run(html, TREE)
    assert (result.status, way(result)[1]) == (status, 'I tap "Open tree drop-down"'), result.message


@pytest.mark.parametrize(("condition", "status"), [("if (beta) seeds", "failed"), ("seeds", "passed")])
def test_another_edition_is_never_on_the_way(run, condition, status):
    html = page("seed_bank").replace("if (beta) seeds", condition).replace("Try the new beta", "New packet screens")
    result = run(html, PACKET, max_actions=60)
    assert (result.status, way(result)[0]) == (status, 'I tap "Stock"'), result.message


def test_a_step_may_ask_for_another_edition(run):
    assert run(page("seed_bank"), f'Given I tap "Try the new beta"\n{PACKET}').status == "passed"


def test_a_gate_that_is_remembered_is_no_other_edition(run):
    html = """<script>const draw = () => document.body.innerHTML = localStorage.met
        ? "<a href=#/a>Barn</a> <a href=#/b>Loft</a> <p>Hay" : "<button onclick='localStorage.met = 1; draw()'>Begin</button>"
    onload = draw</script>"""
    result = run(html, 'Then I can find "Hay"')
    assert (result.status, way(result)) == ("passed", ['I tap "Begin"']), result.message


def test_known_pages_are_read_again_under_a_mode_that_swaps_the_menus(run):
    html = """<body><script>const draw = () => document.body.innerHTML = `
        <button onclick="localStorage.mode = ''; draw()">Plants</button> <button onclick="localStorage.mode = 1; draw()">Stock</button>
        <a href=#/barn>Barn</a> ${localStorage.mode ? "<a href=#/pens>Pens</a>" : "<a href=#/beds>Beds</a>"}
        <h1>${location.hash}</h1> ${localStorage.mode && location.hash == "#/barn" ? "<p>Goat" : ""}`
    onhashchange = draw; draw()</script>"""
    result = run(html, 'Then I can find "Goat"', max_actions=20)
    assert (result.status, sorted(way(result))) == ("passed", ['I tap "Barn"', 'I tap "Stock"']), result.message


def test_sections_of_a_page_are_opened_once_each_and_not_in_every_combination(run):
    sections = "".join(f"<details><summary>Part {c}</summary><button>Ring {c}</button></details>" for c in "abcde")
    result = run(
        f"{sections}<details><summary>Rest</summary><details><summary>Last</summary>Owl", 'Then I can find "Owl"'
    )
    assert (result.status, result.actions <= 12 + 2) == ("passed", True), result.message
