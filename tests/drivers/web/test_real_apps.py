"""Other people's apps: TodoMVC with its real bugs, and Django's admin."""

import os

import pytest

from tests.apps.server import PAGES, TODOMVC, django_admin, serve
from tests.helpers import compiled, verdicts, way, write

TODO = compiled(PAGES.with_name("todomvc.feature"))
ADDED, FILTERS, DRAFT, EDITED, _ = TODO
TIMEOUT = 5 if "TEST_FIREFOX" in os.environ else 1  # Firefox can take seconds to load a page in a new context
SIGN_IN = """
Feature: Admin
  Background:
    Given I type "ada" into "Username"
    And I type "${PASSWORD}" into "Password"
    And I tap "Log in"
"""


def on_todomvc(example, scenarios, folder, open_page):
    with serve(TODOMVC / example) as server:
        return verdicts(scenarios, folder, server.url, open_page(server.url), timeout=TIMEOUT)


def test_backbone_has_none_of_the_bugs(tmp_path, open_page):
    assert [each.message for each in on_todomvc("backbone", TODO, tmp_path, open_page) if each.status != "passed"] == []


@pytest.mark.parametrize("example", ["angularjs", "mithril", "vanillajs"])
def test_the_lost_draft_is_found_in_four_actions(tmp_path, open_page, example):
    added, draft = on_todomvc(example, [ADDED, DRAFT], tmp_path, open_page)
    assert (added.status, draft.status) == ("passed", "failed"), added.message
    assert [step.added for step in draft.way] == [True, True, False, False], way(draft)
    assert "was empty" in draft.message


@pytest.mark.parametrize(
    ("example", "scenario"), [("backbone_marionette", EDITED), ("knockoutjs_require", FILTERS), ("dijon", FILTERS)]
)
def test_the_other_bugs_are_found(tmp_path, open_page, example, scenario):
    [result] = on_todomvc(example, [scenario], tmp_path, open_page)
    assert (result.status, result.step) == ("failed", scenario.written.steps[-1])


@pytest.fixture
def admin(tmp_path, open_page, monkeypatch):
    monkeypatch.setenv("PASSWORD", "s3cret-Tulip")
    with django_admin(tmp_path) as (url, reset):

        def run(steps, **settings):
            scenarios = compiled(write(tmp_path / "admin.feature", f"{SIGN_IN}  Scenario: Test\n{steps}"))
            return verdicts(scenarios, tmp_path, url, open_page(url), reset=reset, **settings)[0]

        yield run
    assert "logout" not in (tmp_path / "django.log").read_text()


def test_the_runner_finds_add_group_by_itself(admin):
    result = admin(
        'When I tap "Add group"\nAnd I type "Cooks" into "Name"\nAnd I tap "Save"\nThen I see "was added successfully"'
    )
    assert result.status == "passed", result.message
    assert [step.text for step in result.way if step.added] == ['I tap "Groups"']


@pytest.mark.parametrize("allow", [[], ["password", "delete selected"]], ids=["with care", "after detours"])
def test_the_add_user_form_is_passed_with_the_real_validators(admin, allow):
    result = admin('Given I see "was added successfully"', avoid=["group", "groups"], allow=allow)
    assert result.status == "passed", result.message
    assert [step.text.rpartition(" into ")[2] for step in result.way[4:]] == [
        '"Username:"',
        '"Password:"',
        '"Password confirmation:"',
        'I tap "Save"',
    ]
