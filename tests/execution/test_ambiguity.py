"""Steps that fit two pages are neither blamed on the app nor passed."""

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import verdict, way

NEW_PAGE = 'When I type "Menu" into "Title"\nAnd I tap "Save"\nThen I see "Created"'
MODERATOR = 'When I tap "Edit"\nAnd I check "Moderator"\nAnd I tap "Save"\nThen I see "Updated"'


def form(field, says):
    return f"""<form onsubmit="this.after('{says}'); return false">{field} <button>Save</button></form>"""


def pages(creates="Created"):
    return {
        "/hall": "<a href=/home>Title page</a> <a href=/all>All</a>",
        "/home": form("<label>Title <input value=Home></label>", "Updated"),
        "/all": "<a href=/drafts>Drafts</a>",
        "/drafts": form("<label>Title <input></label>", creates),
    }


def forum(comment="<label>Comment <input></label>", updates="Updated"):
    return {
        "/hall": "<a href=/topic>Topic to edit</a> <a href=/staff>Staff</a>",
        "/topic": "<a href=/comment>Edit</a>",
        "/comment": comment,
        "/staff": "<a href=/members>Members</a>",
        "/members": "<a href=/member>Edit</a>",
        "/member": form("<label><input type=checkbox> Moderator</label>", updates),
    }


@pytest.fixture
def run(site, browser, tmp_path):
    def run(bodies, steps, **settings):
        site.pages.update({path: f"<!doctype html><h1>{path}</h1>{body}" for path, body in bodies.items()})
        url = site.url + "hall"
        return verdict(tmp_path, url, steps, driver=WebDriver(url, browser), timeout=0.5, **settings)

    return run


def test_steps_that_hold_only_on_another_page_are_inconclusive(run, tmp_path):
    result = run(forum(), MODERATOR)
    assert (result.status, way(result)[0]) == ("inconclusive", 'I tap "Topic to edit"'), result.message
    assert result.message.startswith("Line 3 fits two pages")
    assert '"Members"' in result.message
    assert not list(tmp_path.glob("witnesses/**/*.json"))


@pytest.mark.parametrize(("finds", "status"), [("Emma", "inconclusive"), ("Nothing", "failed")])
def test_a_given_that_names_two_pages_is_checked_on_the_other(run, site, finds, status):
    search = "<title>Books</title><input aria-label=Find oninput=\"o.value = '{}'\"><output id=o></output>".format
    folded = f"<details><summary>Tools</summary>{search(finds)}</details>"
    bodies = {
        "/hall": "<a href=/list>Books</a> <a href=/setup>Setup</a>",
        "/list": search("No fields"),
        "/setup": folded,
    }
    assert run(bodies, 'Then I can find "Tools"').status == "passed"  # so that the map has both
    result = run(bodies, 'Given I am on the "Books" page\nWhen I type "Em" into "Find"\nThen I see "Emma"')
    assert result.status == status, result.message


def test_an_outcome_that_fails_is_checked_on_a_second_page_that_the_map_has(run):
    tag = "<button onclick=\"this.after('{}')\">Archive</button>".format
    bodies = {
        "/hall": "<a href=/pick>Pick</a> <a href=/all>All</a>",
        "/pick": tag("Picked"),
        "/all": "<a href=/tags>Tags</a>",
    }
    bodies["/tags"] = f"<p>Every tag</p>{tag('Old menu')}"
    assert run(bodies, 'Then I can find "Unicorn"').status == "not_found"  # so that the map has both
    assert run(bodies, 'When I tap "Archive"\nThen I see "Old menu"').reason == "two-pages"
    assert run(bodies, 'When I tap "Archive"\nThen I see "New menu"').status == "failed"


def test_a_step_that_fits_two_fields_blames_the_app_only_if_it_once_fitted_one(run):
    signing = "<form><h2>{}</h2><label>Email <input></label></form>".format
    steps = 'When I type "ada" into "Email"\nThen the "Email" field contains "ada"'
    result = run({"/hall": signing("Log in") + signing("Join")}, steps)
    assert (result.status, result.reason) == ("inconclusive", "ambiguous")
    assert 'I type "ada" into "Email" in the "Join" form' in result.message
    assert run({"/hall": signing("Log in")}, steps).status == "passed"
    assert run({"/hall": signing("Log in") * 2}, steps).status == "failed"


def test_a_form_that_adds_beats_one_that_edits(run):
    result = run(pages(), NEW_PAGE)
    assert (result.status, way(result)[:2]) == ("passed", ['I tap "All"', 'I tap "Drafts"']), result.message


@pytest.mark.parametrize(
    ("bodies", "steps"),
    [
        (pages(creates="Refused"), NEW_PAGE),
        (forum(updates="Refused"), MODERATOR),
        (forum(comment="Internal server error"), MODERATOR),
    ],
)
def test_a_fault_on_the_page_that_fits_or_an_error_page_still_fails(run, bodies, steps):
    assert run(bodies, steps).status == "failed"


def test_a_page_that_a_step_or_a_witness_has_chosen_still_fails(run):
    assert run(pages(), f'When I tap "Title page"\n{NEW_PAGE}').status == "failed"
    only_one = {"/home": pages()["/home"].replace("Updated", "Created"), "/drafts": ""}
    assert run(pages() | only_one, NEW_PAGE).status == "passed"
    assert run(pages(), NEW_PAGE).status == "failed"


def test_a_page_that_a_step_has_opened_still_fails_if_the_runner_only_unfolded_it(run):
    folded = f"<details><summary>More</summary>{pages()['/home']}</details> <a href=/drafts>Drafts</a>"
    result = run(pages() | {"/home": folded}, f'Given I tap "Title page"\n{NEW_PAGE}')
    assert (result.status, way(result)[1]) == ("failed", 'I tap "More"'), result.message


@pytest.mark.parametrize(("reset", "status"), [(None, "failed"), ("true", "inconclusive")])
def test_steps_write_a_second_time_only_if_a_command_undoes_it(run, reset, status):
    edit = """<button onclick="fetch('/api/200', {method: 'POST'}).then(() => location = '/comment')">Edit</button>"""
    assert run(forum() | {"/topic": edit}, MODERATOR, reset=reset).status == status
