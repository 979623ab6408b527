"""Finding the way through a site of many pages."""

import pytest

from gherkin2ltl_runner.drivers.web.driver import WebDriver
from tests.helpers import compiled, verdicts, way, write

SIGN_IN = """<form onsubmit="document.cookie = 'member=1'; location = '/club'; return false">
<label>Username <input required></label> <label>Password <input type=password required></label> <button>Sign in</button></form>"""
MENU = """<script>document.write(document.cookie ? "<a href=/write>Write</a>" : "<a href=/door>Sign in</a>")</script>"""
ROOMS = ["attic", "barn", "cellar", "den", "eaves", "foyer"]


def links(*names, folder=""):
    return " ".join(f"<a href={folder}/{name}>{name}</a>" for name in names)


@pytest.fixture
def run(site, browser, tmp_path):
    def run(pages, *scenarios, **settings):
        site.pages.update({path: f"<!doctype html><h1>{path}</h1>{body}" for path, body in pages.items()})
        url, file = site.url + next(iter(pages))[1:], tmp_path / "a.feature"
        write(file, "Feature: F\n" + "".join(f"Scenario: {n}\n{steps}\n" for n, steps in enumerate(scenarios)))
        return verdicts(compiled(file), tmp_path, url, WebDriver(url, browser), **settings)

    return run


def test_a_visitor_does_not_count_on_what_a_member_saw(run):
    pages = {f"/{name}": MENU + links("club", *ROOMS) for name in ("club", *ROOMS)}
    pages |= {"/door": SIGN_IN, "/write": "Draft"}
    values = {"Username": "ada", "Password": "open-sesame"}
    _, second = run(pages, 'Then I can find "Nothing"', 'When I tap "Write"', values=values, max_actions=20)
    assert (second.status, len(way(second))) == ("passed", 5)
    assert second.actions <= 11  # the way, and the look for a plainer one


def test_pages_come_before_anchors_and_files(run):
    clutter = "".join(f"<a href=#{room} id={room}>{room}</a> <a href=/{room}.csv>{room} table</a>" for room in ROOMS)
    pages = {"/hall": clutter + links("stairs"), "/stairs": clutter + links("roof"), "/roof": "Weathercock"}
    [result] = run(pages, 'Then I can find "Weathercock"')
    assert (result.status, result.actions) == ("passed", 2)


def test_rows_that_lead_to_alike_pages_are_all_looked_behind(run):
    def table(folder, *names):
        return "<table>" + "".join(f"<tr><td>{links(name, folder=folder)}<td>{links('map')}" for name in names)

    pages = {"/house": table("/rooms", *ROOMS), "/map": ""} | {f"/rooms/{room}": f"{room}." for room in ROOMS}
    for room in ("attic", "foyer"):
        [result] = run(
            pages | {f"/rooms/{room}": "Treasure"}, f'Then I can find "Treasure"\nAnd I do not see "{room}."'
        )
        assert result.status == "passed", result.message


def test_a_site_of_one_script_is_searched_by_its_queries(run):
    page = """<script>const query = new URLSearchParams(location.search), id = query.get("id") ?? "hall", task = query.get("do")
    document.title = `${id} [Our house]`
    const link = (name, id, task) => `<a href="/wiki.php?id=${id}${task ? `&do=${task}` : ""}">${name}</a> `
    document.write(`<h2>${id} ${task ?? ""}</h2>`, task == "join" ? "<p>Membership form</p>" : "",
        ...ROOMS.map((room) => link(room, room)), ...["source", "history", "backlinks", "join"].map((each) => link(each, id, each)))
    </script>""".replace("ROOMS", str(ROOMS))
    form, room = run({"/wiki.php": page}, 'Then I can find "Membership form"', 'Then I can reach the "barn" page')
    assert (form.status, room.status) == ("passed", "passed")
    assert form.actions <= 14  # each of the ten names once, and the look for a plainer way


@pytest.mark.parametrize(
    ("label", "saves", "status"), [("Keyword", True, "passed"), ("Keyword", False, "failed"), ("Tag", True, "failed")]
)
def test_a_field_that_shows_the_name_wins_over_one_that_has_it_as_its_id(run, label, saves, status):
    form = """<label>{} <input id={}></label> <button onclick="this.after('{}')">Save</button>""".format
    pages = {"/hall": links("issue"), "/issue": form("Topics", "keyword", "Refused") + links("more")}
    pages["/more"] = form(label, "new", "Stored" * saves)
    steps = 'When I type "x" into "Keyword"\nAnd I tap "Save"\nThen I see "Stored"'
    [result] = run(pages, steps, timeout=0.5)
    assert (result.status, "by its id" in result.message) == (status, label == "Tag")
    assert status == "failed" or run(pages, steps, frozen=True)[0].status == "passed"


def test_a_field_taken_by_its_id_is_not_blamed_while_pages_are_left_unseen(run):
    form = """<label>Topics <input id=keyword></label> <button>Save</button>"""
    pages = {"/hall": links("issue"), "/issue": form + links(*ROOMS)} | {f"/{room}": links("hall") for room in ROOMS}
    [result] = run(
        pages, 'When I type "x" into "Keyword"\nAnd I tap "Save"\nThen I see "Stored"', max_actions=5, timeout=0.5
    )
    assert (result.status, "by its id" in result.message) == ("inconclusive", True)


def test_the_row_that_a_goal_names_is_opened_and_not_deleted(run):
    row = """<tr><td><button onclick="closest('tr').remove()">Delete</button><td><a href=/site/room{1}>{0}</a>""".format
    pages = {"/site/": "<table>" + "".join(row(room, n) for n, room in enumerate(ROOMS))}
    pages |= {f"/site/room{n}": f"<label>Room name <input value={room}></label>" for n, room in enumerate(ROOMS)}
    [result] = run(pages, 'Given the "Room name" field contains "eaves"\nThen I see "Room name"')
    assert (result.status, result.actions) == ("passed", 1)


def test_the_menu_of_the_row_that_a_step_names_is_opened_first(run):
    menu = """<button aria-expanded=false onclick="this.nextSibling.hidden ^= 1">Actions</button><a hidden href=/form>Edit</a>"""
    table = "<table>" + "".join(f"<tr><td>{room}<td>{menu}" for room in ROOMS)
    scenarios = [f'When I tap "Edit" in the row with "{room}"\nThen I see "Draft"' for room in ("den", "barn")]
    results = run({"/hall": table, "/form": "Draft"}, *scenarios)
    assert [(result.status, result.actions) for result in results] == [("passed", 2)] * 2


def test_a_page_that_shows_a_part_of_the_goal_is_leafed_through(run):
    diary = """<p>One day at a time</p><script>const day = +location.search.slice(5)
    document.write(`<p>${["Friday", "Thursday", "Wednesday"][day]}</p> <a href="?day=${day + 1}">Earlier</a>`)</script>"""
    pages = {f"/{room}": links(*ROOMS) for room in ROOMS}
    steps = 'Given I see "One day at a time"\nAnd I see "Thursday"\nWhen I tap "Earlier"\nThen I see "Wednesday"'
    [result] = run({"/diary": diary + links(*ROOMS), **pages}, steps)
    assert (result.status, result.actions) == ("passed", 2)


def test_the_next_page_of_a_list_comes_before_its_rows_are_exhausted(run):
    rows = links(*(room + wing for room in ROOMS for wing in "ew"), folder="/rooms")
    listing = f"""<script>document.write(location.search ? "Teapot" : "{rows} <a href=?page=2>Older</a>")</script>"""
    pages = {"/hall": listing} | {f"/rooms/{room}{wing}": links("hall") for room in ROOMS for wing in "ew"}
    [result] = run(pages, 'Then I can find "Teapot"')
    assert result.status == "passed"
    assert result.actions < len(ROOMS)


def test_a_manual_is_left_for_the_pages_that_are_worked_in(run):
    chapters = [f"/doc/{room}/{side}/index" for room in ROOMS for side in ("east", "west")]
    contents = "".join(f"<a href={path}>{path.replace('/', ' ')}</a> " for path in chapters)
    menu = contents + links(*ROOMS, folder="/tools")
    pages = {"/hall": menu} | dict.fromkeys(chapters, menu)
    pages |= {f"/tools/{room}": f"{menu} <label>Key {room[::-1]} <input></label>" for room in ROOMS}
    pages["/tools/foyer"] += "<label>Colour <input></label>"
    [result] = run(pages, 'When I type "red" into "Colour"')
    assert result.status == "passed"
    assert result.actions <= len(chapters)


def test_a_link_that_lengthens_its_own_address_is_not_followed_for_ever(run):
    pages = {"/doc/" + "more/" * depth: f"<p>{'ab' * depth}</p><a href=more/>More</a>" for depth in range(30)}
    [result] = run(pages, 'Then I can find "Weathercock"')
    assert result.status == "not_found"
    assert result.actions < 20


def test_a_link_with_most_of_a_goals_words_stands_out_from_those_with_one(run):
    pages = {"/hall": links(*ROOMS, folder="/forum") + "<a href=/forum/me>Heritage tomato varieties</a>"}
    pages |= {f"/forum/{room}": links("hall") for room in ROOMS} | {"/forum/me": "Forum tomato varieties"}
    [result] = run(pages, 'Then I can find "Forum tomato varieties"')
    assert (result.status, result.actions) == ("passed", 1)


def test_a_search_box_is_not_blamed(run):
    page = """<form><input name=q> <button>Search</button><script>
    if (location.search) document.write("<p>No results. You must try other words.</p>")</script></form>"""
    [result] = run({"/hall": page}, 'Then I can find "Weathercock"', max_actions=12)
    assert (result.status, "form" in result.message) == ("not_found", False), result.message


def test_a_page_that_differs_when_opened_by_its_address_is_walked_to(run):
    roof = """<button onclick="this.outerHTML = '<p>Weathercock<p>North'">Hatch</button>
    <script>if (!document.referrer) document.querySelector("button").remove()</script>"""
    pages = {"/hall": links("stairs"), "/stairs": links("roof"), "/roof": links("stairs") + roof}
    results = run(pages, 'Then I can find "Weathercock"', 'Then I can find "North"', max_actions=15)
    assert [result.status for result in results] == ["passed", "passed"]


def test_links_of_one_name_in_a_list_may_lead_to_different_sections(run):
    sections = ["/orders/", "/stock/"]
    table = "".join(
        f"<tr><td>Part {n}<td><a href={each}>Show</a> <a href=/hall>Top</a>" for n, each in enumerate(sections)
    )
    orders = links("hall") + links(*ROOMS, folder="/orders")
    pages = {"/hall": f"<table>{table}</table>", "/orders/": orders, "/stock/": links("hall") + "<p>Teapot"}
    [result] = run(pages | {f"/orders/{room}": orders for room in ROOMS}, 'Then I can find "Teapot"')
    assert result.status == "passed"
    assert result.actions < 2 + len(ROOMS)  # the first section is not exhausted


@pytest.mark.parametrize("link", ["<a href=/other>Deutsch</a>", "<a href=/other?lang=de>DE</a>"])
def test_the_language_is_switched_only_by_a_step(run, link):
    pages, name = {"/hall": link, "/other": "Willkommen"}, link.partition(">")[2].removesuffix("</a>")
    results = run(pages, 'Then I can find "Willkommen"', f'When I tap "{name}"\nThen I see "Willkommen"')
    assert [result.status for result in results] == ["not_found", "passed"]


def test_a_number_in_a_title_is_not_counted_up_to(run):
    paging = " ".join(f"<a href=/page{n}>{n}</a>" for n in range(1, 9))
    pages = {"/hall": links("list"), "/list": f"<p>Invoice 2041</p> <a href=/invoice>Open invoice</a> {paging}"}
    pages |= {f"/page{n}": f"<p>Invoice 30{n}</p> {paging}" for n in range(1, 9)}
    pages["/invoice"] = "<p>Invoice 2041</p><button>Remind</button>"
    [result] = run(pages, 'Given I see "Invoice 2041"\nWhen I tap "Remind"')
    assert (result.status, result.actions) == ("passed", 3)


@pytest.mark.parametrize(("name", "status"), [("Search…", "passed"), ("Search:", "failed"), ("Search", "inconclusive")])
def test_punctuation_tells_two_fields_of_one_name_apart(run, name, status):
    page = """<input placeholder="Search…" oninput="this.after('Found')"> <label>Search: <input></label>"""
    [result] = run({"/hall": page}, f'When I type "x" into "{name}"\nThen I see "Found"', timeout=0.5)
    assert result.status == status, result.message


@pytest.mark.parametrize(
    ("outcome", "allow", "status"),
    [("Export", [], "passed"), ("Delete", [], "not_found"), ("Delete", ["delete"], "passed")],
)
def test_a_form_is_not_filled_in_with_a_risky_option(run, outcome, allow, status):
    page = """<form onsubmit="this.after(`Done: ${job.value}. `); return false"><label>Action <select id=job>
    <option>---<option>Delete selected users<option>Export selected users</select></label> <button>Go</button></form>"""
    [result] = run({"/hall": page}, f'Given I see "Done: {outcome} selected users"', allow=allow, max_actions=40)
    assert result.status == status, result.message


@pytest.mark.parametrize(("allow", "status"), [([], "not_found"), (["save"], "passed")])
def test_the_password_that_a_scenario_signs_in_with_is_not_changed(run, allow, status):
    club = """<form onsubmit="this.after('Locked out'); return false"><label>New <input type=password required></label>
    <label>Again <input type=password required></label> <button>Save</button></form>"""
    steps = 'Given I type "ada" into "Username"\nAnd I type "x" into "Password"\nAnd I tap "Sign in"\n'
    [result] = run(
        {"/door": SIGN_IN, "/club": club}, steps + 'Then I can find "Locked out"', allow=allow, max_actions=40
    )
    assert (result.status, "Save" in result.message) == (status, not allow), result.message
