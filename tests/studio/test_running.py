"""Running in the studio: stopping, witnesses, and the edits that problems, verdicts and proofs offer."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from gherkin2ltl.errors import UsageError
from gherkin2ltl_runner.authoring.edits import add_to_ignore
from tests.helpers import feature, write
from tests.proving.notes_site import serve_notes
from tests.studio.studios import enter, press, run, save, studio, text_in, type_line, wait_until_idle

FORM = """<h1>Profile</h1><label>Name <input></label><button>Save</button>
<button onclick="fetch('/api/500/log', {method: 'POST'}); this.after('Sent')">Send</button>
<button onclick="for (;;);">Hang</button>"""
POST = "fetch('/api/200/star', {method: 'POST'})"
TICKING = "<h1>Clock</h1><button>Start</button><p id=tick></p><script>n = 0; setInterval(() => tick.textContent = ++n, 200)</script>"


def fill(page, steps):
    page.locator(".cm-content").fill(f"Feature: Test\nScenario: Test\n{steps}")


def test_slips_are_mended_and_verdicts_settled_with_one_click(page, tmp_path, serious_faults):
    feature(tmp_path, 'Then I see "Notes"')
    with studio(tmp_path) as server:
        enter(page, server)
        for slip, mended in [
            ('Then I se "Total"', 'Then I see "Total"'),
            ('then I see "Total"', 'Then I see "Total"'),
            ('Thn I see "Total"', 'Then I see "Total"'),
            ("Then I see 2 rwos", "Then I see 2 rows"),
        ]:
            fill(page, f"When I go back\n{slip}")
            press(page, f"Write: {mended}")
            assert text_in(page).endswith(f"back\n{mended}")
        fill(page, "#\n" * 30 + 'When I type "Tea" into "Title"\nThen I see "Text note"')
        run(page, "inconclusive")
        assert serious_faults() == []
        expect(page.locator("#editor .verdict button")).to_be_in_viewport(ratio=1)
        page.locator("#result .verdict + .edit").get_by_role("button", name='Write: I still see "Text note"').click()
        run(page, "passed")


def test_run_takes_the_scenario_under_a_tag_and_saving_keeps_its_witness(page, tmp_path):
    feature(tmp_path, "Then there are no page errors")
    with studio(tmp_path) as server:
        enter(page, server)
        page.get_by_role("button", name="Run scenario").click()
        expect(page.locator("#notice")).to_contain_text("which a sample does not offer")
        type_line(page, '@new\nScenario: Tagged\nWhen I type "Tea" into "Title"\nAnd I tap "Save"\nThen I see "Tea"\n')
        expect(page.locator("#notice")).to_be_hidden()
        page.locator(".cm-line", has_text="@new").click()
        run(page, "passed")
        expect(page.locator("#result h2")).to_contain_text("Tagged")
        assert not (tmp_path / "witnesses").exists()
        save(page)
        expect(page.locator("#saved")).to_have_text("Saved")
    (witness,) = (tmp_path / "witnesses").iterdir()
    assert "Text note" in witness.read_text()


@pytest.mark.long
def test_stop_says_so_and_ends_a_run_against_a_hanging_app(page, site, tmp_path, monkeypatch):
    monkeypatch.setattr("gherkin2ltl_runner.drivers.web.driver.UNRESPONSIVE_AFTER", 600)
    site.pages["/form"] = FORM.replace("for (;;);", "navigator.sendBeacon('/api/200/hanging'); for (;;);")
    feature(tmp_path, 'Then I see "Profile"')
    with studio(tmp_path, site.url + "form") as server:
        enter(page, server)
        run(page, "passed")
        fill(page, 'When I tap "Hang"\nThen I see "Done"')
        page.get_by_role("button", name="Run scenario").click()
        while "POST /api/200/hanging" not in site.requests:
            page.wait_for_timeout(50)
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#activity")).to_contain_text("Stopped.")
        expect(page.locator("#result")).to_contain_text("no verdict")
        press(page, "Restart app")
        wait_until_idle(page)


@pytest.mark.long
def test_a_dead_button_is_named_and_a_refused_request_is_ignored_with_one_click(page, site, tmp_path):
    site.pages["/form"] = FORM
    settings = write(tmp_path / "pyproject.toml", "[tool.gherkin2ltl]\ntimeout = 1  # ours\n")
    feature(tmp_path, 'When I type "Ada" into "Name"\nAnd I tap "Save"\nThen I see "Ada"')
    with studio(tmp_path, site.url + "form", timeout=1) as server:
        enter(page, server)
        run(page, "failed")
        expect(page.locator("#editor .verdict")).to_contain_text(
            re.compile('"Save" did nothing.*only typed into', re.DOTALL)
        )
        fill(page, 'When I tap "Send"\nThen I see "Sent"')
        run(page, "inconclusive")
        page.locator("#editor").get_by_role("button", name="Ignore").click()
        expect(page.locator("#result h2 .status")).to_have_text("passed")
    assert re.fullmatch(r'\[tool.gherkin2ltl]\nignore = \[".*/api/.*"]\ntimeout = 1  # ours\n', settings.read_text())


@pytest.mark.long
def test_a_hover_is_added_and_a_witness_updated_with_one_click(page, site, tmp_path):
    tip = """<p onmouseenter="this.after('Edit')">Tea</p>"""
    site.pages["/tips"] = star = f"""<h1>Tips</h1>{tip}<button onclick="{POST}; this.after('Starred')">Star</button>"""
    feature(tmp_path, 'When I tap "Star"\nThen I see "Starred"')
    with studio(tmp_path, site.url + "tips", timeout=1) as server:
        enter(page, server)
        run(page, "passed")
        site.pages["/tips"] = star.replace(POST, "")
        run(page, "inconclusive")
        press(page, "That is meant: update the witness")
        expect(page.locator("#result h2 .status")).to_have_text("passed")
        fill(page, 'When I tap "Star"\nThen I see "Starred"\nAnd I see "Edit"')
        run(page, "inconclusive")
        page.locator("#editor").get_by_role("button", name="Add before it").click()
        assert re.search(r'"Starred"\nWhen I hover over .*\nThen I see "Edit"$', text_in(page))
        run(page, "passed")


def test_ignore_joins_the_list_that_is_there_or_changes_nothing(tmp_path):
    path = write(tmp_path / "pyproject.toml", '[tool.gherkin2ltl]\nignore = [\n  "a",\n]\n[tool.other]\nignore = []\n')
    add_to_ignore(tmp_path, 'b "c"')
    assert tomllib.loads(path.read_text())["tool"] == {
        "gherkin2ltl": {"ignore": ['b "c"', "a"]},
        "other": {"ignore": []},
    }
    path.write_text(text := '[tool]\ngherkin2ltl = { app = "x" }\n')
    with pytest.raises(UsageError, match="yourself"):
        add_to_ignore(tmp_path, "b")
    assert path.read_text() == text


@pytest.mark.long
def test_a_ticking_page_leaves_the_scroll_and_the_focus_alone_and_the_toolbar_still(page, site, tmp_path):
    site.pages["/ticking"] = TICKING
    feature(tmp_path, 'Then I see "Clock"' + '\nAnd I see "Start"' * 12)
    with studio(tmp_path, site.url + "ticking") as server:
        enter(page, server)
        expect(page.locator("#meaning .current")).to_be_visible()
        start = page.locator("#screen").get_by_role("button", name="Start")
        start.focus()
        page.evaluate("document.querySelector('#meaning').scrollTop = 20")
        for _ in range(3):
            with page.expect_response("**/api/check"):
                pass
        expect(start).to_be_focused()
        assert page.evaluate("document.querySelector('#meaning').scrollTop") == 20
        top = page.locator("#editor").bounding_box()["y"]
        type_line(page, "And I frobnicate\n" * 12)
        expect(page.locator("#problems")).to_contain_text("12 problems")
        assert page.locator("#editor").bounding_box()["y"] == top


@pytest.mark.long
def test_a_proof_offers_the_steps_that_notice_a_lost_write(page, tmp_path, serious_faults):
    feature(tmp_path, 'When I type "Milk" into "Note"\nAnd I tap "Add"\nThen I see "Milk" in the list')
    with serve_notes(tmp_path) as notes, studio(tmp_path, notes.url, reset=notes.reset, timeout=0.5) as server:
        enter(page, server)
        press(page, "Would this notice?")
        expect(page.locator("#result")).to_contain_text("Not always")
        expect(page.locator("#result li").first).to_contain_text(re.compile("misses.*Add these steps", re.DOTALL))
        assert "--frozen" not in page.inner_text("#result")
        assert serious_faults() == []
        press(page, "Add these steps")
        expect(page.get_by_role("button", name="Add these steps")).to_be_disabled()
        assert text_in(page).splitlines()[5:] == ["When I reload the page", 'Then I see "Milk" in the list']
        press(page, "Would this notice?")
        expect(page.locator("#result")).to_contain_text("Yes.")


@pytest.mark.long
def test_with_no_reset_the_studios_own_searches_send_no_writes(page, site, tmp_path):
    post = "fetch('/api/200/{}', {{method: 'POST'}})".format
    site.pages["/lobby"] = (
        f'<h1>Lobby</h1><button onclick="{post("star")}">Star</button><button onclick="{post("x")}">Terms</button>'
    )
    feature(tmp_path, 'When I tap "Terms of use"\nThen I see "Version"')
    with studio(tmp_path, site.url + "lobby", max_actions=8, timeout=0.5) as server:
        enter(page, server)
        site.requests.clear()
        run(page, "not found")
        press(page, "Would this notice?")
        expect(page.locator("#result")).to_contain_text("must pass first")
        assert [each for each in site.requests if each.startswith("POST")] == []
        fill(page, 'When I tap "Star"\nThen I still see "Lobby"')
        run(page, "passed")
    assert "POST /api/200/star" in site.requests
