import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.apps.forms import CONTRADICTORY, FORMS, LATER_FORMS, NEEDED, TEXT, page
from tests.helpers import verdict, way


@pytest.fixture(scope="module")
def run(site, browser):
    driver = WebDriver(site.url + "form", browser)

    def run(folder, html, steps='Then I can find "All done"', **settings):
        site.pages["/form"] = html
        return verdict(folder, site.url + "form", steps, driver=driver, **{"max_actions": 80} | settings)

    return run


@pytest.mark.parametrize("name", [*FORMS, "product"])
def test_a_form_is_passed_with_no_help(run, tmp_path, name):
    result = run(tmp_path, (FORMS | LATER_FORMS)[name])
    assert result.status == "passed", result.message


def test_contradictory_constraints_are_named(run, tmp_path):
    result = run(tmp_path, CONTRADICTORY)
    assert result.status == "not_found"
    assert all(words in result.message for words in ('field "Level"', "Must be at least 50", "Must be at most 10")), (
        result.message
    )


def test_a_pinned_value_is_used_and_needless_fields_are_dropped(run, tmp_path):
    form = page("inline", ("Name", TEXT), ("Invite", TEXT, "v === 'sesame'", "No"), ("City", TEXT))
    assert way(run(tmp_path, form, values={"invite": "sesame"})) == ['I type "sesame" into "Invite"', 'I tap "Submit"']


def test_steps_can_leave_the_values_to_the_runner(run, tmp_path):
    form = page(
        "inline",
        ("Contact", TEXT, "v.endsWith('.example.com') || /@example/.test(v)", "No"),
        ("Sum", TEXT, "v > 100", "No"),
        ("City", TEXT, *NEEDED),
    )
    steps = 'When I type a valid email into "Contact"\nAnd I type a number greater than 100 into "Sum"\nAnd I fill in the form\nAnd I submit the form\nThen I see "All done"'
    result = run(tmp_path, form, steps)
    assert result.status == "passed", result.message


def test_a_score_of_26_events_is_planned_in_a_browser(run, tmp_path):
    buttons = "".join(
        f'<button onclick="n.textContent -= {-worth}">{name}</button>'
        for name, worth in (("Free throw", 1), ("Basket", 2), ("Long shot", 3), ("Undo", -1))
    )
    result = run(tmp_path, f"<p>Score: <b id=n>0</b></p>{buttons}", 'Given "Score" is 77', max_actions=200)
    assert (result.status, len(result.way)) == ("passed", 26)
