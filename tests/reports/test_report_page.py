"""The HTML report, read in a browser."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from gherkin2ltl.language.compiler import Compiler
from gherkin2ltl_runner.execution.scenario.run import run_scenario
from gherkin2ltl_runner.execution.verdict.proof import Fate, FaultKind, Mutant, Offer, Proof, ProofStatus
from gherkin2ltl_runner.execution.verdict.result import Frame, Result, Status
from gherkin2ltl_runner.factory import equip
from gherkin2ltl_runner.gui.model.screen import Box, Screen, Widget
from gherkin2ltl_runner.reports.html import proofs_html, to_html
from gherkin2ltl_runner.reports.pictures import Gallery
from gherkin2ltl_runner.reports.text import account
from gherkin2ltl_runner.secrets.redaction import Secrets
from gherkin2ltl_runner.settings import Settings
from tests.apps.server import BROWSER_ARGS
from tests.helpers import command, compiled, feature, verdict, verdicts, write

NOTES = '''
    @notes
    Feature: Keeping notes
      People expect to find what they wrote.

      Background:
        Given I am on the "Notes" screen

      Rule: Only what is saved is kept
        Leaving the editor throws the words away.

        @smoke
        Scenario: Cancelling
          When I type "Draft" into "Title"
          And I tap "Cancel"
          Then I am on the "Notes" screen within 2 seconds
          And I do not see "Draft"

        Scenario Outline: Saving <title>
          When I fill in the following:
            | Title | <title> |
          And I tap "Save"
          Then I see "<shown>" within 1 second

          Examples: Groceries
            | title | shown |
            | Eggs  | Eggs  |
            | Tea   | Teas  |

      Rule: The rest
        Scenario: Stated
          Then the formula holds:
            """
            F [screen ~ "Search"]
            """
        Scenario: Warned
          Then I can find "1 note"
        Scenario: Lost
          When I tap "Serch"
        Scenario: Unknown
          When I frobnicate
        Scenario: Unsure
          Then I see "Notes"
        Scenario: Broken
          Then I see "Notes"
        Scenario: Foreseen
          Then I see "Notes"
        Scenario: Cut off
          Then I see "Notes"
'''


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root, app = tmp_path_factory.mktemp("report"), "sample:notes?bug=saves-on-cancel"
    *scenarios, unsure, broken, foreseen, cut_off = Compiler().compile([write(root / "notes.feature", NOTES)]).scenarios
    worker = equip(Settings(root=root, app=app, max_actions=80), Secrets())
    results = [run_scenario(scenario, worker) for scenario in scenarios]
    results += [
        Result(unsure, Status.INCONCLUSIVE, unsure.written.steps[-1], "The same way gave different results."),
        Result(broken, Status.ERROR, message="the device is offline"),
        Result(foreseen, Status.XFAILED),
        Result(cut_off, Status.SKIPPED),
    ]
    assert {result.status for result in results} == set(Status)
    return write(root / "report.html", to_html(results, [worker.context.app_model], app, Secrets())).as_uri()


def card(page, name):
    return page.locator(".card").filter(has=page.locator("summary b", has_text=name))


def shown(page):
    return page.locator(".card:visible > summary b").all_inner_texts()


def test_it_documents_the_feature_and_is_accessible_at_any_width(page, serious_faults, report):
    page.goto(report)
    for words in (
        "People expect to find",
        "Rule: The rest",
        "Leaving the editor",
        "@smoke",
        "Examples: Groceries",
        "shown: Teas",
    ):
        assert words in page.inner_text("main")
    assert page.locator("#attention a").all_inner_texts() == [
        "Cancelling",
        "Saving Tea",
        "Lost",
        "Unknown",
        "Unsure",
        "Broken",
        "Warned",
    ]
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    expect(card(page, "Saving Tea").locator("table")).to_have_text("TitleTea")
    expect(card(page, "Stated").locator(".steps pre")).to_have_text('F [screen ~ "Search"]')
    expect(card(page, "Lost")).to_contain_text("Search")
    assert serious_faults() == []
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_scenarios_are_found_by_words_status_tag_and_link(page, report):
    page.goto(report)
    page.get_by_role("searchbox").fill("EDITOR tea")  # the rule's description, and a cell
    assert shown(page) == ["Saving Tea"]
    page.get_by_role("searchbox").fill("")
    page.get_by_label("1 with notes").check()
    page.get_by_label("2 failed").check()
    assert shown(page) == ["Cancelling", "Saving Tea", "Warned"]
    page.get_by_label("Tag").select_option("@smoke")
    assert shown(page) == ["Cancelling"]
    page.goto(report + card(page, "Saving Eggs").locator(".footer a").first.get_attribute("href"))
    expect(card(page, "Saving Eggs").locator(".steps")).to_be_in_viewport()


def test_a_failure_has_its_picture_first_and_pictures_turn_without_moving_the_page(page, report):
    page.goto(report)
    failure = card(page, "Cancelling")
    caption = failure.locator(".shown figcaption")
    expect(failure.locator(".shown .shot")).to_have_attribute(
        "aria-label", re.compile('"Notes" screen showed.*"Draft"')
    )
    expect(failure.locator(".shown .mark")).to_have_count(1)
    failure.get_by_role("button", name='And I tap "Cancel"').click()
    expect(caption).to_contain_text('I tap "Cancel"')
    layout = "[scrollY, document.body.scrollHeight]"
    before = page.evaluate(layout)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(caption).to_contain_text('added I tap "Text note"')
    assert page.evaluate(layout) == before
    expect(failure.locator(".timeline")).to_contain_text(re.compile(r"simulated time\s+The verdict was decided at"))
    expect(failure.locator(".lane").last).to_have_attribute("aria-label", re.compile("true from"))
    assert "true" not in card(page, "Saving Tea").locator(".lane").get_attribute("aria-label")
    expect(card(page, "Saving Tea").locator(".lane .deadline")).to_have_count(1)


def test_on_the_web_the_wrong_value_is_marked_on_a_screenshot(page, serious_faults, site, tmp_path):
    site.pages["/bill"] = (
        '<h1>Bill</h1><dl><dt>Total</dt><dd style="position:fixed;left:640px;top:400px;margin:0">£5</dd></dl>'
    )
    scenarios = compiled(feature(tmp_path, 'Then "Total" is "£6"\nScenario: B\nThen I see "Receipt"'))
    results = verdicts(scenarios, tmp_path, site.url + "bill", timeout=0.2, browser_arg=BROWSER_ARGS)
    html = to_html(results, [], site.url, Secrets())
    assert html.count("data:image/jpeg") == 1  # both failures show the same screen
    page.goto(write(tmp_path / "report.html", html).as_uri())
    picture, mark = (page.locator(selector).first.bounding_box() for selector in (".shot", ".mark"))
    assert picture["width"] > 600
    assert (mark["x"] - picture["x"]) / picture["width"] == pytest.approx(0.5, abs=0.01)
    assert (mark["y"] - picture["y"]) / picture["height"] == pytest.approx(0.5, abs=0.01)
    assert serious_faults() == []


def test_what_is_marked_below_a_screenshot_is_shown_on_a_sketch():
    far = Box(0, 2000, 100, 2020)
    frame = Frame(Screen((Widget(0, "text", "Total", box=far),)), b"a screenshot")
    picture = Gallery(Secrets()).add(frame, [far])
    assert (picture.is_sketch, len(picture.marks)) == (True, 1)


def test_an_explorations_map_agrees_with_its_text_and_a_finding_is_a_scenario(page, tmp_path):
    feature(tmp_path, 'When I go to the "About" screen\nThen I see "Licence"')
    app = "sample:notes?bug=crash-on-export"
    done = command(tmp_path, "explore", "--app", app, "--out", "out", "--max-actions", 300)
    ElementTree.parse(tmp_path / "out/map.svg")
    page.goto((tmp_path / "out/report.html").as_uri())
    names = page.locator(".node > title").all_text_contents()
    assert len(set(names)) == len(names)
    assert {"Font size menu", "Backup", "Crash"} <= set(names)
    count = f"{len(set(names) - {'Crash', 'Outside the app'})} screens"
    assert (count in done.stdout, count in page.inner_text("header"), count in page.inner_text(".atlas")) == (True,) * 3
    unvisited = page.locator(".node.unvisited > title").all_text_contents()
    assert ("Backup" in unvisited, "About" in unvisited) == (True, False)

    width = page.locator(".map").bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator(".map").bounding_box()["width"] > width
    page.locator(".node", has=page.get_by_text("Backup", exact=True)).press("Enter")
    expect(page.locator(".places > :visible")).to_contain_text('I tap "Export notes" → Crash')

    page.get_by_role("button", name="Copy as a scenario").first.click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    path = write(tmp_path / "copied.feature", "Feature: F\n" + page.evaluate("navigator.clipboard.readText()"))
    assert [verdicts(compiled(path), tmp_path, each)[0].status for each in (app, "sample:notes")] == [
        "failed",
        "passed",
    ]


def test_nothing_is_cut_and_the_size_grows_linearly(tmp_path):
    result = verdict(tmp_path, "sample:notes", 'When I tap "Search"\nThen I see "Unicorn"', timeout=0.1)
    assert to_html([replace(result, way=result.way * 60)], [], "", Secrets()).count("<figure") == 61

    def page_of(count):
        places = (replace(result.scenario.written, line=1000 + number) for number in range(count))
        return to_html(
            [replace(result, scenario=replace(result.scenario, written=each)) for each in places], [], "", Secrets()
        )

    small, middle, large = map(page_of, (20, 70, 120))
    assert large.count("What was there") == 120
    assert len(large) - len(middle) == pytest.approx(len(middle) - len(small), rel=0.01)


def open_report(page, folder, results, **options):
    page.goto(write(folder / "report.html", to_html(results, [], "", Secrets(), **options)).as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")


def test_each_goal_has_the_actions_that_reached_it_and_its_own_picture(page, tmp_path):
    steps = 'Given I am on the "Settings" screen\nAnd I am on the "About" screen\nThen I see "Licence"\nAnd I can find "Text note"'
    open_report(page, tmp_path, [verdict(tmp_path, "sample:notes", steps)])
    rows = page.locator(".steps > li").all_inner_texts()
    goals = [number for number, row in enumerate(rows) if "I am on" in row]
    assert [rows[number - 1] for number in goals] == ['added I tap "Settings"', 'added I tap "About"']
    for name in ("Settings", "About"):
        page.get_by_role("button", name=f'I am on the "{name}" screen').click()
        expect(page.locator(".shown .shot")).to_have_attribute("aria-label", re.compile(f'^The "{name}" screen'))


def test_search_goes_by_each_scenarios_own_status_and_filters_outlive_back(page, report):
    page.goto(report)
    page.get_by_role("searchbox").fill("passed")
    assert shown(page) == ["Saving Eggs", "Stated", "Warned"]
    page.get_by_role("searchbox").fill("not_found")
    assert shown(page) == ["Lost"]
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("not_found")
    expect(page.locator(".card:visible > summary b")).to_have_text(["Lost"])


def test_the_top_tells_rows_apart_and_steps_show_their_lines_and_times(page, report):
    page.goto(report)
    expect(page.locator("#attention li", has_text="Saving Tea")).to_contain_text("shown: Teas")
    expect(page.locator("#attention li", has_text="Cancelling")).to_contain_text('"Draft" appeared in the list')
    passed = card(page, "Saving Eggs")
    passed.locator("> summary").click()
    expect(passed.locator(".steps .time")).to_contain_text(re.compile(r"It took between [\d.]+ and [\d.]+ of 1 second"))
    numbers = "(steps) => steps.map((step) => getComputedStyle(step, '::before').content)"
    assert passed.locator(".steps [data-number]").evaluate_all(numbers) == ['"6"', '"19"', '"21"', '"22"']
    expect(page.locator(".interrupted")).to_have_count(0)


def test_a_crash_is_no_expectation_and_an_interrupted_run_says_so(page, tmp_path):
    result = verdict(tmp_path, "sample:notes?bug=crash-on-export", 'When I tap "Export notes"')
    page.set_viewport_size({"width": 390, "height": 740})
    open_report(page, tmp_path, [result], interrupted=True)
    expect(page.locator("header")).to_contain_text("The run was interrupted")
    assert page.locator("#attention .quiet").inner_text().startswith("The app crashed")
    frame, crash = (page.locator(each).bounding_box() for each in (".canvas", ".node.crash"))
    assert frame["x"] <= crash["x"] < crash["x"] + crash["width"] <= frame["x"] + frame["width"]


def test_on_a_phone_a_step_brings_its_picture_into_view_and_a_picture_enlarges(page, report, serious_faults):
    page.set_viewport_size({"width": 360, "height": 600})
    page.goto(report)
    failure = card(page, "Cancelling")
    step = failure.get_by_role("button", name='And I tap "Cancel"')
    step.evaluate("(step) => step.scrollIntoView()")
    expect(failure.locator(".shown .shot")).not_to_be_in_viewport()
    step.click()
    expect(failure.locator(".shown .shot")).to_be_in_viewport(ratio=0.8)
    width = failure.locator(".shown .shot").bounding_box()["width"]
    failure.locator(".shown .shot").click()
    assert page.get_by_role("dialog").locator(".shot").bounding_box()["width"] > 1.3 * width
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_new_or_repaired_way_is_shown_as_a_difference(page, tmp_path):
    steps = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"'
    new, replayed = (verdict(tmp_path, "sample:notes", steps) for _ in range(2))
    assert account(new)[1:] == ["The way to line 3 is new:", '  + I tap "New note"', '  + I tap "Text note"']
    assert replayed.way_changes == []
    (witness,) = tmp_path.glob("witnesses/*.json")
    witness.write_text(witness.read_text().replace("Text note", "Plain note"))
    repaired = verdict(tmp_path, "sample:notes", steps)
    difference = ['  I tap "New note"', '- I tap "Plain note"', '+ I tap "Text note"']
    assert account(repaired)[1:5] == ["The way to line 3 differs from the stored one:", *(f"  {d}" for d in difference)]
    open_report(page, tmp_path, [repaired])
    assert page.locator(".change .difference > *").all_text_contents() == difference


def test_an_inconclusive_verdict_shows_its_edit(page, tmp_path):
    open_report(
        page,
        tmp_path,
        [verdict(tmp_path, "sample:notes", 'When I rotate the device\nAnd I swipe up\nThen I see "Notes"')],
    )
    expect(page.locator(".edit del")).to_have_text('- Then I see "Notes"')
    expect(page.locator(".edit ins")).to_have_text('+ Then I still see "Notes"')


@pytest.mark.long
def test_prove_reports_the_faults_that_each_scenario_notices(page, serious_faults, tmp_path):
    steps = 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see'
    feature(tmp_path, f'{steps} "Milk"\nScenario: Loose\n{steps} "1 note"')
    done = command(tmp_path, "prove", "--app", "sample:notes", "--report", "out.html")
    page.goto((tmp_path / "out.html").as_uri())
    assert page.locator(".card > summary > .status").all_inner_texts() == ["proved", "proved"], done.output
    expect(card(page, "Loose").locator(".faults li", has_text="notices")).to_contain_text('I tap "Save"')
    expect(card(page, "Loose").locator(".faults li", has_text="only prepares")).to_contain_text('I type "Milk"')
    assert serious_faults() == []


def test_a_weak_scenario_opens_with_what_it_misses_and_the_steps_to_paste(page, serious_faults, tmp_path):
    control = verdict(tmp_path, "sample:notes", 'When I type "Milk" into "Title"\nAnd I tap "Save"\nThen I see "Milk"')
    typing, saving, seeing = control.scenario.written.steps
    offer = Offer(seeing.line, ("When I reload the page", 'Then I see "<b>Milk</b>"'))
    mutants = (
        Mutant(FaultKind.DEAD_ACTION, typing, "nothing is typed", Fate.CAUGHT, seeing.line),
        Mutant(FaultKind.LOST_WRITE, saving, "the server stores nothing", Fate.SURVIVED, offer=offer),
        Mutant(FaultKind.LATE, saving, "the server is late", Fate.SURVIVED),
    )
    html = proofs_html([Proof(control, ProofStatus.WEAK, mutants)], "notes", Secrets())
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(write(tmp_path / "proof.html", html).as_uri())
    expect(page.locator(".card > summary")).to_contain_text("notices 1 of 3 faults")
    expect(page.locator(".faults li")).to_have_text(
        [re.compile(each, re.DOTALL) for each in ("misses.*after line 5", "misses.*No step", "notices.*red at line.5")]
    )
    assert page.locator(".faults pre").inner_text() == "\n".join(offer.steps)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_faults() == []
