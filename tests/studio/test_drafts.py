"""No text is lost: between tabs, to Undo, to a reload, or to changes on disk."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from gherkin2ltl_runner.authoring.merging import merge
from gherkin2ltl_runner.authoring.project import Project
from gherkin2ltl_runner.gui.model.screen import digest
from tests.helpers import write
from tests.studio.studios import choose, enter, pick, point_at, press, reload, save, studio, tap, text_in, type_line

TWO = 'Feature: F\n\n  Scenario: One\n    Then I see "Notes"\n\n  Scenario: Two\n    Then I see "Notes"\n'


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "features/a.feature", TWO)


@pytest.fixture
def server(tmp_path, path, page):
    with studio(tmp_path) as server:
        enter(page, server)
        yield server
        for each in page.context.pages:  # their polls would hold up the server's end
            each.close()


def new_tab(page, server):
    tab = page.context.new_page()
    enter(tab, server)
    return tab


def is_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def test_each_tab_keeps_its_own_draft_and_a_closed_tabs_is_offered(page, server, path):
    other = new_tab(page, server)
    type_line(page, "# first")
    type_line(other, "# second")
    save(other)
    is_saved(other)
    reload(page)
    assert text_in(page) == TWO + "# first"
    expect(page.locator("#saved")).to_have_text("Not saved, and changed elsewhere")
    type_line(other, " more")
    other.close()
    press(page, "Switch to it")
    expect(page.locator(".cm-content")).to_contain_text("# second more")
    press(page, "Switch to it")
    expect(page.locator(".cm-content")).to_contain_text("# first")
    press(page, "Discard draft")
    press(page, "Discard")
    is_saved(page)
    assert text_in(page) == path.read_text() == TWO + "# second"


def test_a_draft_from_an_earlier_release_is_taken_over(page, server, tmp_path):
    stored = [
        f"gherkin2ltl-draft/1 {digest(tmp_path.resolve())} features/a.feature",
        json.dumps({"base": TWO, "text": "# old"}),
    ]
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", stored)
    reload(page)
    assert text_in(page) == "# old"


def test_undo_does_not_take_back_a_change_made_elsewhere(page, server, path):
    path.write_text(theirs := TWO.replace("One", "Theirs"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".cm-content")).to_contain_text("Theirs")
    page.locator(".cm-content").press("Control+z")
    with page.expect_response("**/api/save"):
        save(page)
    assert path.read_text() == text_in(page) == theirs
    expect(page.locator(".cm-content")).to_contain_text("Theirs")


def test_two_new_scenarios_combine_and_a_deleted_file_is_not_called_saved(page, server, path):
    type_line(page, '  Scenario: Mine\n    Then I see "Notes"\n')
    mine = text_in(page).removeprefix(TWO)
    path.write_text(theirs := TWO + '\n  Scenario: Theirs\n    Then I see "Notes"\n')
    save(page)
    press(page, "Combine both")
    is_saved(page)
    page.locator(".cm-content").press("Control+z")
    assert path.read_text() == text_in(page) == theirs + mine
    path.unlink()
    expect(page.locator("#saved")).to_have_text("Not saved: the file was deleted")
    save(page)
    press(page, "Save it again")
    is_saved(page)
    assert path.read_text() == theirs + mine


@pytest.mark.parametrize(
    ("theirs", "ours", "combined"),
    [
        ("|Scenario: T|Then a", "|Scenario: O|Then a", "|Scenario: T|Then a|Scenario: O|Then a"),
        ("|@new|Scenario: T", "|And b", "|And b|@new|Scenario: T"),
        (" edited", "|Scenario: O", " edited|Scenario: O"),
        ("|And b", "|And b", "|And b"),
        ("|And b", "|And c", None),  # neither author has seen both steps in one scenario
        (" one", " other", None),
    ],
)
def test_edits_at_one_place_combine_only_if_one_is_a_new_scenario(theirs, ours, combined):
    def text(end):
        return f"Feature: F|Scenario: S|Then a{end}|".replace("|", "\n")

    assert merge(text(""), text(theirs), text(ours)) == (combined and text(combined))


def test_a_recorded_step_goes_where_it_was_chosen(page, server, path, tmp_path):
    write(tmp_path / "features/b.feature", TWO)
    page.locator(".cm-line", has_text="I see").first.click()
    path.write_text(TWO.replace("F\n", "F\n  Why\n  it\n  matters\n"))
    reload(page)
    tap(page, "New note")
    expect(page.locator("#destination")).to_have_text("into “One”")
    held = []
    page.route("**/api/perform", lambda route: held.append(route))
    point_at(page, "Text note")
    with page.expect_request("**/api/perform"):
        pick(page, 'I tap "Text note"')
    page.locator("#files").select_option("features/b.feature")
    is_saved(page)
    held[0].continue_()
    expect(page.locator("#notice")).to_contain_text("written in features/a.feature")
    assert text_in(page) == TWO
    page.locator("#files").select_option("features/a.feature")
    expect(page.locator(".cm-content")).to_contain_text("Text note")
    assert '"Notes"\n    When I tap "New note"\n    And I tap "Text note"\n\n  Scenario: Two' in text_in(page)


def test_a_new_file_goes_where_it_is_run_and_a_double_click_adds_one_scenario(page, server, tmp_path):
    press(page, "New file")
    page.get_by_label("Its name").fill("checkout")
    press(page, "Create")
    expect(page.locator("#files")).to_have_value("features/checkout.feature")
    page.get_by_role("button", name="New scenario").dblclick()
    save(page)
    is_saved(page)
    assert (tmp_path / "features/checkout.feature").read_text().count("Scenario") == 1
    write(tmp_path / "stray.feature", TWO)
    reload(page)
    page.locator("#files").select_option("stray.feature")
    expect(page.locator("#problems")).to_have_text(re.compile("[1-9].* problem"))
    page.locator(".cm-line").first.click()
    expect(page.locator("#meaning")).to_contain_text("look only in features/")


@pytest.mark.parametrize(
    ("wanted", "placed"),
    [
        ("shop/pay.feature", "features/shop/pay.feature"),
        ("features/pay", "features/pay.feature"),
        ("words.steps", "features/steps/words.steps"),
    ],
)
def test_a_new_files_name_is_completed(tmp_path, wanted, placed):
    write(tmp_path / "pyproject.toml", "")
    (tmp_path / "features/steps").mkdir(parents=True)
    assert Project(tmp_path).place_for(wanted) == placed


class Monkey:
    """Makes edits that each add a word of their own, and knows in which tab, or on disk, each word must be."""

    MOVES = ("type", "type", "record", "save", "save", "undo", "reload", "edit_on_disk")

    def __init__(self, tabs, path, seed):
        self.tabs, self.path, self.rng = tabs, path, Random(seed)
        self.unsaved, self.on_disk = {tab: set() for tab in tabs}, set()

    def move(self, number):
        tab = self.rng.choice(self.tabs)
        getattr(self, self.rng.choice(self.MOVES))(tab, f"w{number}x")
        assert self.on_disk <= self.words("".join(each.read_text() for each in self.path.parent.iterdir()))
        for each in self.tabs:
            assert self.unsaved[each] <= self.words(text_in(each))

    @staticmethod
    def words(text):
        return set(re.findall(r"w\d+x", text))

    def type(self, tab, word):
        type_line(tab, self.rng.choice([f"\n  Scenario: {word}\n", f"# {word}\n"]))
        self.unsaved[tab].add(word)

    def record(self, tab, word):
        press(tab, "Other steps…")
        choose(tab, 'I do not see "…"', word)
        self.unsaved[tab].add(word)

    def undo(self, tab, _word):
        """Only the tab's own edits may go."""
        before = self.words(text_in(tab))
        tab.locator(".cm-content").press("Control+z")
        gone = before - self.words(text_in(tab))
        assert gone <= self.unsaved[tab] | getattr(tab, "saved", set())
        self.unsaved[tab] -= gone
        self.on_disk -= gone

    def reload(self, tab, _word):
        reload(tab)

    def edit_on_disk(self, _tab, word):
        self.path.write_text(self.path.read_text() + f"\n  Scenario: {word}\n")
        self.on_disk.add(word)

    def save(self, tab, _word):
        with tab.expect_response("**/api/save") as answer:
            save(tab)
        if conflict := answer.value.json().get("conflict"):
            press(tab, "Save mine as a copy" if conflict["combined"] is None else "Combine both")
        is_saved(tab)
        if tab.locator("#files").input_value() != "features/a.feature":
            tab.locator("#files").select_option("features/a.feature")
            expect(tab).to_have_url(re.compile(r"a\.feature$"))
        tab.saved = getattr(tab, "saved", set()) | self.unsaved[tab]
        self.on_disk |= self.unsaved[tab]
        self.unsaved[tab] = set()


@pytest.mark.long
def test_no_text_is_lost_whatever_two_tabs_and_the_disk_do(page, server, path):
    monkey = Monkey([page, new_tab(page, server)], path, seed=1)
    for each in monkey.tabs:  # the editor draws only the lines that are in view
        each.set_viewport_size({"width": 1280, "height": 2400})
    for number in range(25):
        monkey.move(number)
    assert len(monkey.on_disk) > 3
