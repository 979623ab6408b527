"""What can be recorded by pointing, and which steps may then be dropped."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.helpers import write
from tests.studio.studios import choose, enter, pick, point_at, press, run, save, studio, tap, text_in, wait_until_idle

GESTURES = """<!doctype html><title>Board</title><h1>Board</h1><script>const say = (words) => { said.textContent = words }</script>
<p><button onclick="say(confirm('Really?') ? 'Deleted' : 'Kept')">Delete</button>
<button onclick="say('Hello ' + prompt('Your name'))">Greet</button>
<button onclick="setTimeout(say, 600, 'Exported')">Export</button></p>
<p ondblclick="say('Editing')">Milk</p><p onmouseover="say('A tip')">Help</p>
<p><input type=checkbox id=gift> <label for=gift>Gift wrap</label> <label><input type=radio checked> Post</label></p>
<p draggable=true ondragstart="event.dataTransfer.setData('text', 'x')">Card</p>
<section ondragover="event.preventDefault()" ondrop="event.preventDefault(); say('Moved')"><h2>Done</h2></section>
<label>Photo <input type=file onchange="say('Got ' + files[0].name)"></label>
<label>Password <input type=password oninput="say(value.length + ' letters')"></label><p id=said></p>"""
PLANS = {
    "/shop": "<h1>Shop</h1><a href=/plans>Plans</a>",
    "/plans": "<h1>Plans</h1><a href=/basic>Basic</a> <a href=/premium>Premium</a>",
    "/basic": "<h1>Basic</h1><button onclick=\"this.after('Thanks')\">Subscribe</button>",
    "/premium": "<h1>Premium</h1><button onclick=\"this.after('Thanks')\">Subscribe</button>",
}


def see(page, text):
    point_at(page, f"{text} (")
    choose(page, f'I see "{text}"')


@pytest.mark.long
def test_dialogs_gestures_files_and_a_deadline_are_recorded_and_then_pass(page, site, tmp_path, serious_faults):
    site.pages["/gestures"] = GESTURES
    write(tmp_path / "features/photo.txt", "x")
    with studio(tmp_path, site.url + "gestures") as server:
        enter(page, server)
        tap(page, "Delete")
        expect(page.locator("#floating")).to_contain_text("Really?")
        point_at(page, "OK (")
        assert serious_faults() == []
        choose(page, "I accept the dialog")
        see(page, "Deleted")
        tap(page, "Greet")
        point_at(page, "Your name (field)")
        choose(page, 'I type "…" into "Your name"', "Ada")
        point_at(page, "OK (")
        choose(page, "I accept the dialog")
        see(page, "Hello Ada")
        for name, sentence, shown in [
            ("Milk", 'I double tap "Milk"', "Editing"),
            ("Help", 'I hover over "Help"', "A tip"),
        ]:
            point_at(page, name)
            choose(page, sentence)
            see(page, shown)
        point_at(page, "Post (radio)")
        expect(page.locator("#offers")).not_to_contain_text("uncheck")
        page.keyboard.press("Escape")
        point_at(page, "Gift wrap (text)")
        choose(page, 'I check "Gift wrap"')
        point_at(page, "Card")
        pick(page, 'I drag "Card" to "…"')
        page.locator("#screen").get_by_role("button", name="Done").click()
        expect(page.locator(".cm-activeLine")).to_contain_text('I drag "Card" to "Done"')
        see(page, "Moved")
        point_at(page, "Photo (file)")
        expect(page.locator("#attachments option")).to_have_text(["photo.txt"])
        choose(page, 'I attach "…" to "Photo"', "photo.txt")
        see(page, "Got photo.txt")
        tap(page, "Export")
        point_at(page, "Exported")
        timed = page.locator("#offers").get_by_role("button", name="within")
        took, limit = map(
            float, re.search(r"within (\d+) seconds?\sit took ([\d.]+) s", timed.inner_text()).groups()[::-1]
        )
        assert 0.6 <= took < limit
        timed.click()
        run(page, "passed")


@pytest.mark.long
def test_a_typed_password_is_written_as_a_variable(page, site, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {**os.environ, "PASSWORD": "another one"})
    site.pages["/gestures"] = GESTURES
    with studio(tmp_path, site.url + "gestures") as server:
        enter(page, server)
        point_at(page, "Password (field)")
        pick(page, 'I type "…" into "Password"', "Tr0ub4dor")
        expect(page.locator("#notice")).to_contain_text("Set the variable PASSWORD_2")
        see(page, "9 letters")
        save(page)
        run(page, "passed")
        assert 'I type "${PASSWORD_2}" into "Password"' in text_in(page)
        assert "Tr0ub4dor" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert [each for each in tmp_path.rglob("*") if each.is_file() and b"Tr0ub4dor" in each.read_bytes()] == []


@pytest.mark.long
def test_drop_keeps_the_step_that_chooses_the_place(page, site, tmp_path):
    site.pages |= PLANS
    with studio(tmp_path, site.url + "shop") as server:
        enter(page, server)
        for name in ("Plans", "Premium", "Subscribe"):
            tap(page, name)
        press(page, "Drop")
        expect(page.locator("#notice")).to_contain_text(re.compile("Dropped the first step.*next stays.*Basic"))
        assert text_in(page).splitlines()[3:] == ['    When I tap "Premium"', '    And I tap "Subscribe"']
        expect(page.locator("#screen img")).to_have_attribute("alt", re.compile("Premium.*Thanks"))
        expect(page.locator("#navigation")).to_be_hidden()


@pytest.mark.long
def test_a_toast_can_be_pointed_at_on_android_until_the_next_action(page, tmp_path):
    with studio(tmp_path) as server:
        enter(page, server)
        tap(page, "New note")
        tap(page, "Text note")
        point_at(page, "Title")
        choose(page, 'I type "…" into "Title"', "Milk")
        tap(page, "Save")
        wait_until_idle(page)
        server._live._session.clock.sleep(10)
        with page.expect_response(lambda answer: answer.url.endswith("watch") and answer.json().get("frame")):
            pass
        see(page, "Note saved")
        run(page, "passed")
