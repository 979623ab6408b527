"""The studio, used through a browser."""

import re

import pytest
from playwright.sync_api import expect

from gherkin2ltl_runner.authoring.keywords import keywords_of
from tests.apps.server import free_port
from tests.helpers import feature, write
from tests.studio.studios import choose, enter, point_at, save, studio, type_line

SECRET = "Tr0ub4dor"
HOSTILE = "<img src=x onerror=alert(1)>"
BASKET = """<!doctype html><title>Basket</title><h1>Basket</h1><p>&lt;img src=x onerror=alert(1)></p>
<ul><li>Tea <button onclick="this.parentNode.remove(); total.textContent = '£3'">Remove</button></li>
<li>Milk <button onclick="this.parentNode.remove(); total.textContent = '£2'">Remove</button></li></ul>
<dl><dt>Total</dt><dd id=total>£5</dd></dl><label>Code <input oninput="said.textContent = 'Wrong: ' + value"></label><p id=said></p>"""


def test_a_scenario_is_recorded_by_pointing_and_finds_a_bug_on_the_android_sample(page, serious_faults, tmp_path):
    with studio(tmp_path, "sample:notes?bug=saves-on-cancel") as server:
        enter(page, server)
        for name in ("New note", "Text note"):
            point_at(page, name)
            choose(page, f'I tap "{name}"')
        point_at(page, "Title")
        choose(page, 'I type "…" into "Title"', "Draft")
        point_at(page, "Cancel")
        expect(page.locator("#navigation")).to_contain_text("The first 2 steps")
        assert serious_faults() == []
        choose(page, 'I tap "Cancel"')
        page.get_by_role("button", name="Drop").click()
        expect(page.locator("#notice")).to_contain_text("Dropped the first 2 steps")
        expect(page.locator("#screen img")).to_have_attribute("alt", re.compile('^The "Notes" screen'))
        expect(page.locator("#more")).to_be_enabled()

        page.locator(".cm-content").press("Control+End")
        page.keyboard.type("    Then I do not s")
        page.get_by_role("option", name="I do not see").first.click()
        page.keyboard.type("Dr")
        page.get_by_role("option", name="Draft").click()  # a name that the app has shown
        expect(page.locator("#meaning .current")).to_contain_text('[text ~ "Draft"]')
        page.keyboard.press("Control+Enter")
        expect(page.locator(".cm-line.failed")).to_have_text('Then I do not see "Draft"')
        expect(page.locator("#editor .verdict")).to_contain_text('"Draft" appeared in the list')
        expect(page.locator("#result .by-runner")).to_have_count(2)
        assert serious_faults() == []
        assert not (tmp_path / "witnesses").exists()

        page.get_by_role("tab", name="Map").click()
        expect(page.locator("#map .node").first).to_contain_text("Notes")
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        save(page)
        expect(page.locator("#saved")).to_have_text("Saved")
    assert (tmp_path / "features/first.feature").read_text().splitlines()[2:] == [
        "  Scenario: A new scenario",
        '    When I type "Draft" into "Title"',
        '    And I tap "Cancel"',
        '    Then I do not see "Draft"',
    ]


def test_on_the_web_it_names_the_row_keeps_text_as_text_and_masks_a_secret(page, site, tmp_path, monkeypatch):
    monkeypatch.setenv("CODE", SECRET)
    site.pages["/basket"], answers = BASKET, []
    page.on("requestfinished", lambda request: answers.append(request) if "/api/" in request.url else None)
    with studio(tmp_path, site.url + "basket") as server:
        enter(page, server)
        page.locator("#screen").hover()
        with page.expect_response("**/api/perform") as scrolling:
            page.mouse.wheel(0, 300)
        assert scrolling.value.json() == {"sentence": "I scroll down"}
        point_at(page, "Remove", nth=1)
        choose(page, 'I tap "Remove" in the row with "Milk"')
        point_at(page, "£2")
        choose(page, '"Total" is "£2"')
        point_at(page, HOSTILE)
        choose(page, f'I see "{HOSTILE}"')
        point_at(page, "Code (field)")
        choose(page, 'I type "…" into "Code"', "${CODE}")
        point_at(page, "Wrong")
        choose(page, 'I see "Wrong: ${CODE}"')
        assert page.locator("#screen img").get_attribute("src").startswith("data:image/svg")  # not a photograph
        save(page)
        expect(page.locator("#saved")).to_have_text("Saved")
        page.get_by_role("button", name="Run scenario").click()
        expect(page.locator("#result h2 .status")).to_have_text("passed")
        assert page.locator("img").count() == 1
        assert [each.url for each in answers[:] if SECRET in each.response().text()] == []
    assert len(list((tmp_path / "witnesses").iterdir())) == 1


def test_a_search_is_watched_and_stopped_and_the_app_can_be_played_to_the_cursor(page, tmp_path):
    feature(tmp_path, 'When I tap "Dark theme"\nThen I can find "Unicorn"')
    with studio(tmp_path, max_actions=10**6, strategy="random") as server:
        enter(page, server)
        page.get_by_role("button", name="Run scenario").click()
        expect(page.locator("#log")).to_contain_text("searching")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("button", name="Run scenario")).to_be_enabled()
        expect(page.locator(".cm-line.judged")).to_have_count(0)
        page.locator(".cm-content").fill('Feature: F\nScenario: S\nWhen I tap "Search"\nThen I frobnicate')
        expect(page.locator("#problems")).to_contain_text("problem")
        expect(page.locator("#meaning .verdict.error")).to_contain_text("not understood")
        page.locator(".cm-line", has_text="Search").click()
        page.get_by_role("button", name="Play to cursor").click()
        expect(page.locator("#screen img")).to_have_attribute("alt", re.compile('^The "Search" screen'))


def test_a_dead_app_is_explained_and_the_editor_still_works(page, tmp_path):
    feature(tmp_path, 'Then I see "Notes"')
    with studio(tmp_path, f"http://127.0.0.1:{free_port()}/") as server:
        page.goto(server.address)
        expect(page.locator("#trouble")).to_contain_text("Start it")
        expect(page.locator("#more")).to_be_disabled()
        expect(page.locator("#meaning")).to_contain_text('[text ~ "Notes"]')
        page.get_by_role("button", name="Run scenario").click()
        expect(page.locator("#editor .verdict.error")).to_contain_text("Start it")


def test_a_draft_outlives_a_reload_a_lost_connection_and_a_restart(page, tmp_path):
    path, port = feature(tmp_path, 'Then I see "Notes"'), free_port()
    with studio(tmp_path, port=port) as server:
        enter(page, server)
        type_line(page, "# one")
        page.reload()
        expect(page.locator(".cm-content")).to_contain_text("# one")
        page.context.set_offline(True)
        expect(page.locator("#connection")).to_contain_text("lost")
        page.context.set_offline(False)
        expect(page.locator("#connection")).to_be_hidden()
    type_line(page, " two")
    save(page)
    expect(page.locator("#connection")).to_contain_text("lost")
    with studio(tmp_path, port=port) as server:
        expect(page.locator("#connection")).to_contain_text("new address")
        enter(page, server)
        save(page)
        expect(page.locator("#saved")).to_have_text("Saved")
    assert path.read_text().endswith("# one two")


def test_a_change_made_elsewhere_is_never_overwritten(page, serious_faults, tmp_path):
    path = write(tmp_path / "a.feature", "")
    path.write_bytes(b'Feature: Old\r\nScenario: S\r\nThen I see "Notes"\r\n')
    with studio(tmp_path) as server:
        enter(page, server)
        type_line(page, "# mine")
        path.write_bytes(theirs := path.read_bytes().replace(b"Old", b"New"))
        save(page)
        expect(page.locator("#conflict pre")).to_contain_text("+Feature: New")
        assert (path.read_bytes(), serious_faults()) == (theirs, [])
        page.get_by_role("button", name="Combine both").click()
        expect(page.locator("#saved")).to_have_text("Saved")
        assert path.read_bytes() == theirs + b"# mine"

        type_line(page, " again")
        path.write_bytes(theirs + b"# theirs")
        save(page)
        expect(page.locator("#conflict")).to_be_visible()
        expect(page.get_by_role("button", name="Combine both")).to_be_hidden()
        page.get_by_role("button", name="Save mine as a copy").click()
        expect(page.locator("#files")).to_have_value("a-copy.feature")
    assert path.read_bytes() == theirs + b"# theirs"
    assert (tmp_path / "a-copy.feature").read_text().endswith("# mine again")


@pytest.mark.parametrize(
    ("before", "kind", "after"),
    [
        ("Scenario: S\n  Given a^\n  Then b", "action", "Scenario: S\n  Given a\n  When X\n  Then b"),
        (
            "Scenario: S^\n  Then a\n    | 1 |\n\nScenario: T",
            "check",
            "Scenario: S\n  Then a\n    | 1 |\n  And X\n\nScenario: T",
        ),
        ('Scenario: S\n When a\n """\n Then^\n """', "check", 'Scenario: S\n When a\n """\n Then\n """\n Then X'),
        ("Background:^\n  Why\n", "action", "Background:\n  Why\n  Given X\n"),
        ("Scenario: S\n  When a\n  And ^", "check", "Scenario: S\n  When a\n  Then X"),
        ("# language: de\nSzenario: S\n  Wenn a^", "action", "# language: de\nSzenario: S\n  Wenn a\n  Und X"),
    ],
)
def test_a_recorded_step_goes_after_the_cursor_with_the_keyword_that_fits(scripts, before, kind, after):
    assert scripts(before, kind) == after


@pytest.fixture(scope="module")
def scripts(chromium, tmp_path_factory):
    """Inserts the step "X" at the ^."""
    script = """async ([text, cursor, kind, keywords]) => {
        const [{ EditorState }, gherkin] = await Promise.all([import("./codemirror.js"), import("./gherkin.js")]);
        gherkin.setKeywords(keywords);
        const state = EditorState.create({ doc: text });
        const { end, ...changes } = gherkin.newStep(state.doc, state.doc.lineAt(cursor).number, kind, "X");
        return state.update({ changes }).newDoc.toString();
    }"""
    with studio(tmp_path_factory.mktemp("project")) as server, chromium.new_page() as page:
        page.goto(server.address + "codemirror-licences.txt")
        yield lambda text, kind: page.evaluate(
            script, [text.replace("^", ""), text.index("^"), kind, keywords_of(text)]
        )
